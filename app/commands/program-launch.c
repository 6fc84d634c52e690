/* Runs a whole program, and runs one of its captured launches again for the maps and the trace. */
#include "app/commands/program-launch.h"

#include "app/base/terminal.h"
#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/jobs/library.h"
#include "gpu/jobs/proposal/proposal.h"
#include "gpu/programs/building/build.h"
#include "gpu/programs/execution.h"

#include <glib/gi18n.h>

#define MAX_LISTED_LAUNCHES 20

gboolean
wg_program_launch_recognise (const char *argument)
{
  g_autoptr (GFile) file = wg_library_resolve (argument, NULL);
  /* A pipe can be read only once, and loading the kernel needs that. */
  g_autofree char *source = file != NULL && wg_file_check_plain (file, NULL)
                                ? wg_text_load (file, WG_MAX_SOURCE_BYTES, NULL)
                                : NULL;

  return source != NULL ? wg_source_is_program (source) && wg_source_lacks_header (source)
                        : file != NULL && wg_file_is_executable (file);
}

static char *
list_launches (const WgExecution *execution)
{
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < MIN (execution->launches->len, MAX_LISTED_LAUNCHES); i++) {
    g_autofree char *description = wg_launch_group_describe (execution->launches->pdata[i]);
    g_string_append_printf (list, "\n%4u  %s", i + 1, description);
  }
  return g_string_free (list, FALSE);
}

static const WgLaunch *
choose_launch (const WgExecution *execution, uint32_t number, GError **error)
{
  guint count = execution->launches->len;
  uint32_t index = number > 0 ? number - 1 : wg_execution_find_most_telling (execution);
  const WgLaunchGroup *group = index < count ? execution->launches->pdata[index] : NULL;
  g_autofree char *list = list_launches (execution);

  if (count == 0 && execution->error != NULL)
    g_propagate_error (error, g_error_copy (execution->error));
  else if (count == 0)
    g_set_error_literal (
        error, WG_ERROR, WG_ERROR_USAGE,
        _ ("The program launched no kernel, so there is nothing to draw. If it needs arguments, put them after “--”."));
  else if (number > count)
    g_set_error (error, WG_ERROR, WG_ERROR_USAGE, _ ("--launch cannot be %u. Give a number from 1 to %u:%s"),
                 number, count, list);
  else if (group == NULL || group->launch == NULL)
    g_set_error_literal (
        error, WG_ERROR, WG_ERROR_LIMIT,
        _ ("That launch’s memory was too large to keep. Run the program at a smaller size."));
  else if (number == 0 && count > 1)
    g_printerr (_ ("warpglass: This is launch %u of %u. --launch chooses another:%s\n"), index + 1, count,
                list);
  return group != NULL ? group->launch : NULL;
}

static void
on_launched (void *user_data G_GNUC_UNUSED)
{
  wg_terminal_clear_progress ();
}

WgRun *
wg_program_launch_run (const WgOptions *options, const char *program, const char *const *arguments,
                       uint32_t number, gboolean *has_mistakes, GError **error)
{
  return wg_program_launch_run_keeping (options, program, arguments, number, has_mistakes, NULL, NULL, error);
}

WgRun *
wg_program_launch_run_keeping (const WgOptions *options, const char *program, const char *const *arguments,
                               uint32_t number, gboolean *has_mistakes, WgExecution **kept, uint32_t *index,
                               GError **error)
{
  const WgSettings *settings = &options->settings;
  if (settings->constants != NULL || settings->kernel != NULL || settings->large) {
    g_set_error_literal (
        error, WG_ERROR, WG_ERROR_USAGE,
        _ ("A program chooses its own kernels and sizes. Give it --option=-DNAME=VALUE, and choose a launch with --launch."));
    return NULL;
  }

  GCancellable *interrupt = wg_terminal_get_interrupt ();
  g_autoptr (GFile) file = wg_library_resolve (program, error);
  gboolean is_built = file != NULL && wg_file_is_executable (file);
  g_autofree char *source =
      file != NULL && !is_built ? wg_text_load (file, WG_MAX_SOURCE_BYTES, error) : NULL;
  WgExecutionOptions how = { file,
                             source,
                             (const char *const *) settings->options,
                             arguments,
                             .job = options->job,
                             .observer = { .launched = on_launched } };
  how.job.run.progress = wg_terminal_show_progress;
  /* A budget is for the launch that is drawn. The program itself needs every block's results. */
  how.job.run.budget_s = 0;
  g_autoptr (WgExecution) execution =
      source != NULL || is_built ? wg_execution_run (&how, interrupt, error) : NULL;
  wg_terminal_clear_progress ();
  if (execution == NULL || g_cancellable_set_error_if_cancelled (interrupt, error))
    return NULL;

  const WgLaunch *launch = choose_launch (execution, number, error);
  g_autoptr (WgExperiment) experiment =
      launch != NULL ? wg_job_make_experiment (file, source, launch, settings, error) : NULL;
  if (experiment == NULL)
    return NULL;

  *has_mistakes = wg_execution_has_errors (execution);
  how.job.run.budget_s = options->job.run.budget_s;
  WgRun *run = wg_job_run_captured (experiment, launch, &how.job, interrupt, error);
  wg_terminal_clear_progress ();
  if (run != NULL && kept != NULL) {
    *index = number > 0 ? number - 1 : wg_execution_find_most_telling (execution);
    *kept = g_steal_pointer (&execution);
  }
  return run;
}
