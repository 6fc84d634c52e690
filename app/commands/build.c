/* `warpglass build`: a project's own build, such that what it makes can be given to exec. */
#include "app/base/terminal.h"
#include "app/commands/commands.h"
#include "gpu/base/error.h"
#include "gpu/jobs/engine-choice.h"
#include "gpu/model/profile.h"
#include "gpu/programs/building/wrappers.h"

#include <glib/gi18n.h>
#include <unistd.h>

/* As a shell has them. */
#define STATUS_CANNOT_RUN 126
#define STATUS_NOT_FOUND 127

/* The command takes this process over, and so has its terminal, its signals and its exit status. */
static int
become (char **command, GStrv environment)
{
  signal (SIGPIPE, SIG_DFL);
  environ = environment;
  execvp (command[0], command);
  int number = errno;
  g_printerr ("warpglass: %s: %s\n", command[0], g_strerror (number));
  return number == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}

int
wg_command_build (int argc, char **argv)
{
  g_autofree char *device = NULL;
  /* clang-format off */
  const GOptionEntry entries[] = {
    { "device", 0, 0, G_OPTION_ARG_FILENAME, &device, N_("Compile for this device, and not for the GPU or the default one"), N_("DEVICE") },
    G_OPTION_ENTRY_NULL,
  };
  /* clang-format on */
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("-- COMMAND…"));
  g_option_context_set_summary (context, _ ("Run a project’s own build, so that exec can run what it makes"));
  g_option_context_set_strict_posix (context, TRUE);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  g_autoptr (GError) error = NULL;
  if (!g_option_context_parse (context, &argc, &argv, &error))
    return wg_terminal_fail (error);
  char **command = argv + 1 + (g_strcmp0 (argv[1], "--") == 0);
  if (*command == NULL) {
    g_set_error_literal (&error, WG_ERROR, WG_ERROR_USAGE,
                         _ ("Name the command that builds the project: warpglass build -- make"));
    return wg_terminal_fail (error);
  }

  WgJobOptions options = { device != NULL ? WG_ENGINE_SIMULATOR : WG_ENGINE_AUTO,
                           .profile = device != NULL ? wg_device_find (device, &error) : NULL };
  g_auto (WgEngineChoice) choice = { 0 };
  GStrv environment = error == NULL && wg_engine_choice_init (&choice, &options, &error)
                          ? wg_wrappers_make_environment (choice.device->compute_capability, NULL, &error)
                          : NULL;
  return environment == NULL ? (int) wg_terminal_fail (error) : become (command, environment);
}

int
wg_command_wrap_tool (int argc G_GNUC_UNUSED, char **argv)
{
  g_autoptr (GError) error = NULL;
  int status = wg_wrappers_run (argv[1], (const char *const *) argv + 2, &error);
  return error != NULL ? (int) wg_terminal_fail (error) : status;
}
