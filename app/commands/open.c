/* `warpglass [KERNEL | FOLDER | RESULTS.json]`: the window. */
#include "app/base/terminal.h"
#include "app/commands/commands.h"
#include "app/commands/options.h"
#include "app/window/application.h"
#include "gpu/base/error.h"
#include "gpu/jobs/library.h"
#include "gpu/remote/remote.h"
#include "ui/lessons/catalogue.h"

#include <glib/gi18n.h>

/* The window passes over a constant that the header lacks, and explains every other fault itself. */
static void
check_constants (GFile *file, const WgSettings *settings, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (WgExperiment) experiment = wg_experiment_load (file, settings, &failure);
  if (experiment == NULL && g_error_matches (failure, WG_ERROR, WG_ERROR_USAGE))
    g_propagate_error (error, g_steal_pointer (&failure));
}

int
wg_command_open (int argc, char **argv)
{
  if (argc == 1)
    return wg_application_run (NULL);

  g_auto (WgOptions) options = { 0 };
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("[KERNEL | FOLDER | RESULTS.json]"));
  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) file = NULL;

  g_option_context_set_summary (context, _ ("Open the window"));
  wg_options_add (&options, context);
  wg_options_add_via (context);
  if (wg_options_parse (context, &argc, &argv, &error) && argc > 2)
    g_set_error (
        &error, WG_ERROR, WG_ERROR_USAGE,
        _ ("“%s” is not a command, and the window opens one file. “warpglass --help” lists the commands."),
        argv[1]);
  if (error == NULL && argc == 2)
    file = wg_catalogue_resolve (argv[1], &error);
  if (error == NULL && argc == 2 && file == NULL)
    file = wg_library_resolve (argv[1], &error);
  if (file != NULL && options.settings.constants != NULL)
    check_constants (file, &options.settings, &error);
  if (error != NULL)
    return wg_terminal_fail (error);

  const WgJobOptions *job = &options.job;
  /* The window shows what the command prints. */
  if (job->remote != NULL)
    wg_remote_set_talk_function (job->remote, NULL);
  g_auto (WgSetup) setup = {
    .file = g_steal_pointer (&file),
    .engine = job->engine,
    .remote = job->remote,
    .profile = job->profile,
    .seed = job->run.seed,
    .timing = job->timing,
    .skip_timing = job->skip_timing,
    .time_limit_s = job->run.time_limit_s,
    .budget_s = job->run.budget_s,
    .n_threads = job->run.n_threads,
  };
  wg_settings_copy (&options.settings, &setup.settings);
  wg_setup_extract_debug_option (&setup);
  return wg_application_run (&setup);
}
