/* Starts, waits for and kills process groups. */
#include "gpu/programs/building/child.h"

#include <sys/prctl.h>
#include <unistd.h>

/* Killed processes are gone within this, unless nothing reaps them. */
#define DYING_US (200 * G_TIME_SPAN_MILLISECOND)

static void
set_up_child (void *own_group)
{
  if (own_group != NULL)
    setpgid (0, 0);
  prctl (PR_SET_PDEATHSIG, SIGKILL);
}

GSubprocessLauncher *
wg_child_launcher_new (GSubprocessFlags flags, gboolean own_group)
{
  GSubprocessLauncher *launcher = g_subprocess_launcher_new (flags);
  g_subprocess_launcher_set_child_setup (launcher, set_up_child, GINT_TO_POINTER (own_group), NULL);
  return launcher;
}

/* A child that shares our terminal leads no group, so its own children are found by their parent. */
static void
kill_descendants (pid_t parent)
{
  g_autofree char *folder = g_strdup_printf ("/proc/%d/task", parent);
  g_autoptr (GDir) threads = g_dir_open (folder, 0, NULL);
  for (const char *thread = NULL; threads != NULL && (thread = g_dir_read_name (threads)) != NULL;) {
    g_autofree char *path = g_build_filename (folder, thread, "children", NULL);
    g_autofree char *list = NULL;
    g_file_get_contents (path, &list, NULL, NULL);
    pid_t child = 0;
    for (char *next = list; next != NULL && (child = (pid_t) g_ascii_strtoll (next, &next, 10)) > 0;) {
      kill (child, SIGSTOP);
      kill_descendants (child);
      kill (child, SIGKILL);
    }
  }
}

void
wg_child_kill (GSubprocess *child)
{
  g_autofree char *identifier = g_strdup (g_subprocess_get_identifier (child));
  pid_t id = identifier == NULL ? 0 : (pid_t) g_ascii_strtoll (identifier, NULL, 10);
  if (id > 0) {
    kill (id, SIGSTOP);
    kill_descendants (id);
    kill (-id, SIGKILL);
  }
  g_subprocess_force_exit (child);
  g_subprocess_wait (child, NULL, NULL);

  /* Until they are gone they may still make files, in a folder that the caller is about to remove. */
  for (int64_t end_us = g_get_monotonic_time () + DYING_US;
       id > 0 && kill (-id, 0) == 0 && g_get_monotonic_time () < end_us;)
    g_usleep (G_TIME_SPAN_MILLISECOND);
}

gboolean
wg_child_wait (GSubprocess *child, GCancellable *cancellable, GError **error)
{
  if (g_subprocess_wait (child, cancellable, error))
    return TRUE;
  wg_child_kill (child);
  return FALSE;
}
