/* `warpglass serve`: the far side of --via, and the process in which `mark` runs a submission. */
#include "app/base/terminal.h"
#include "app/commands/commands.h"
#include "gpu/base/error.h"
#include "gpu/remote/server.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <unistd.h>

#define LINGER_S 5

/* Neither a compiler nor a kernel on a GPU can always be stopped, and no cluster wants one that nobody waits
 * for. */
static void *
end_after_hang_up (void *unused G_GNUC_UNUSED)
{
  struct pollfd input = { STDIN_FILENO, POLLRDHUP };
  while (poll (&input, 1, -1) < 0)
    continue;
  g_usleep (LINGER_S * G_TIME_SPAN_SECOND);
  _exit (WG_EXIT_FAILURE);
}

int
wg_command_serve (int argc, char **argv)
{
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;
  g_option_context_set_summary (context,
                                _ ("Do the jobs of another Warpglass, which starts this through --via"));
  if (!g_option_context_parse (context, &argc, &argv, &error))
    return wg_terminal_fail (error);

  wg_terminal_leave_locale ();
  /* What a library prints must not land in the middle of a message. */
  int output = fcntl (STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  dup2 (STDERR_FILENO, STDOUT_FILENO);
  g_thread_unref (g_thread_new ("hang-up", end_after_hang_up, NULL));
  return wg_serve (STDIN_FILENO, output, NULL, &error) ? WG_EXIT_CLEAN : wg_terminal_fail (error);
}
