/* What runs in place of the tools of a project's own build. runtime/hook.c sends them here.
 *
 * In each, @command is the real tool and the words that it was given. They return the exit status, or -1 with
 * @error set. */
#pragma once

#include <gio/gio.h>
#include <stdint.h>

/* The environment for a build, in which nvcc compiles for the device of this compute @capability and programs
 * are linked with the stand-in runtime. It blocks, since that may have to be built first. */
GStrv wg_wrappers_make_environment (uint32_t capability, GCancellable *cancellable, GError **error);
/* @tool is the word with which the hook has sent it to us. */
int wg_wrappers_run (const char *tool, const char *const *command, GError **error);

int wg_wrap_nvcc (const char *const *command, uint32_t capability, GError **error);
int wg_wrap_linker (const char *const *command, const char *runtime_folder, GError **error);
