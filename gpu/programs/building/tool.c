/* Starts a build's tools, and waits for them. */
#include "gpu/programs/building/tool.h"

#include "gpu/base/error.h"
#include "gpu/compile/toolkit.h"
#include "gpu/programs/building/cache.h"
#include "gpu/programs/building/child.h"

#include <fcntl.h>
#include <glib/gi18n.h>

#define SIGNAL_STATUS 128

char *
wg_tool_find_nvcc (GError **error)
{
  char *path = wg_toolkit_find_nvcc ();
  if (path == NULL)
    g_set_error_literal (
        error, WG_ERROR, WG_ERROR_COMPILE,
        _ ("A whole program needs nvcc, which was not found. Install the CUDA toolkit and g++, and put nvcc on the PATH or name it in WARPGLASS_NVCC."));
  return path;
}

GPtrArray *
wg_words_new (void)
{
  return g_ptr_array_new_null_terminated (1, g_free, TRUE);
}

void
wg_words_add (GPtrArray *self, ...)
{
  va_list words;
  va_start (words, self);
  for (const char *word = NULL; (word = va_arg (words, const char *)) != NULL;)
    g_ptr_array_add (self, g_strdup (word));
  va_end (words);
}

void
wg_words_add_all (GPtrArray *self, const char *const *words)
{
  for (; words != NULL && *words != NULL; words++)
    g_ptr_array_add (self, g_strdup (*words));
}

GSubprocess *
wg_tool_start (const WgToolPlace *place, const GPtrArray *command, const char *log, GError **error)
{
  GSubprocessFlags flags = log == NULL ? G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE
                           : place->folder != NULL ? G_SUBPROCESS_FLAGS_STDERR_MERGE
                                                   : G_SUBPROCESS_FLAGS_STDIN_INHERIT;
  /* Make hands its job server down in open descriptors. */
  g_autoptr (GSubprocessLauncher) launcher = wg_child_launcher_new (
      flags | (place->folder == NULL ? G_SUBPROCESS_FLAGS_INHERIT_FDS : 0), place->folder != NULL);
  if (place->include_path != NULL)
    g_subprocess_launcher_setenv (launcher, "CPATH", place->include_path, TRUE);
  if (place->folder != NULL) {
    g_autofree char *path = log == NULL ? NULL : g_build_filename (place->folder, log, NULL);
    g_subprocess_launcher_set_cwd (launcher, place->folder);
    if (path != NULL)
      g_subprocess_launcher_take_stdout_fd (launcher,
                                            open (path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    /* So that nothing is left elsewhere if it is stopped. The name is relative, as nvcc hands it to a shell.
     */
    g_subprocess_launcher_setenv (launcher, "TMPDIR", ".", TRUE);
    g_subprocess_launcher_setenv (launcher, "LC_ALL", "C", TRUE);
  }
  return g_subprocess_launcher_spawnv (launcher, (const char *const *) command->pdata, error);
}

int
wg_tool_wait (const WgToolPlace *place, GSubprocess *tool, GError **error)
{
  if (!wg_child_wait (tool, place->cancellable, error))
    return -1;
  return g_subprocess_get_if_exited (tool) ? g_subprocess_get_exit_status (tool)
                                           : SIGNAL_STATUS + g_subprocess_get_term_sig (tool);
}

int
wg_tool_run (const WgToolPlace *place, const GPtrArray *command, const char *log, GError **error)
{
  g_autoptr (GSubprocess) tool = wg_tool_start (place, command, log, error);
  return tool == NULL ? -1 : wg_tool_wait (place, tool, error);
}

gboolean
wg_tool_succeed (const WgToolPlace *place, const GPtrArray *command, GError **error)
{
  int status = wg_tool_run (place, command, "log", error);
  g_autofree char *log = status > 0 ? wg_folder_read (place->folder, "log", NULL) : NULL;
  g_autofree char *text = g_utf8_make_valid (log != NULL ? log : "", -1);
  if (status > 0)
    g_set_error (error, WG_ERROR, WG_ERROR_COMPILE, _ ("nvcc could not build the program:\n%s"),
                 g_strchomp (text));
  return status == 0;
}
