/* One launch of a whole program, for a command that takes a kernel. */
#pragma once

#include "app/commands/options.h"
#include "gpu/programs/execution.h"

/* Whether @argument names a file with a main(), and with no header that says how to launch a kernel. */
gboolean wg_program_launch_recognise (const char *argument);

/* Runs the program with @arguments, and then once more its launch of that @number, from 1, as `exec` lists
 * them. With 0 it is the first that has a mistake, or else the first. @has_mistakes is about the whole
 * program. */
WgRun *wg_program_launch_run (const WgOptions *options, const char *program, const char *const *arguments,
                              uint32_t number, gboolean *has_mistakes, GError **error);
/* The same. On success @kept, unless NULL, gets the execution, and @index that of the launch in it. */
WgRun *wg_program_launch_run_keeping (const WgOptions *options, const char *program,
                                      const char *const *arguments, uint32_t number, gboolean *has_mistakes,
                                      WgExecution **kept, uint32_t *index, GError **error);
