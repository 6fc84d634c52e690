/* `warpglass run --awkward-sizes`: a line for each size, with the mistakes of those that fail. */
#include "app/commands/awkward.h"

#include "app/base/terminal.h"
#include "app/commands/report-text.h"
#include "gpu/base/error.h"
#include "gpu/formats/results.h"
#include "gpu/jobs/awkward.h"
#include "gpu/jobs/engine-choice.h"

static void
append_errors (GString *text, const WgReport *report)
{
  for (guint i = 0; i < report->findings->len; i++) {
    const WgFinding *finding = &g_array_index (report->findings, WgFinding, i);
    if (wg_finding_kind_is_error (finding->kind))
      wg_report_text_add_finding (text, report, finding);
  }
}

static char *
format_text (const GPtrArray *trials)
{
  GString *text = g_string_new (NULL);
  for (guint i = 0; i < trials->len; i++) {
    const WgTrial *trial = g_ptr_array_index (trials, i);
    g_string_append_printf (text, "%s: %s\n", trial->sizes, wg_trial_outcome_title (trial->outcome));
    if (trial->report != NULL)
      append_errors (text, trial->report);
  }
  g_autofree char *summary = wg_trials_summarise (trials);
  g_string_append_printf (text, "\n%s\n", summary);
  return g_string_free (text, FALSE);
}

WgExit
wg_run_awkward_sizes (const WgOptions *options, const WgExperiment *experiment, gboolean as_json)
{
  WgJobOptions job = options->job;
  job.run.progress = wg_terminal_show_progress;
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) trials =
      wg_try_awkward_sizes (experiment, &options->settings, &job, wg_terminal_get_interrupt (), &error);
  if (trials == NULL)
    return wg_options_fail (options, experiment->file_name, experiment, as_json, error);

  wg_terminal_clear_progress ();
  g_autoptr (GPtrArray) reports = g_ptr_array_new ();
  const char *last_failure = NULL;
  for (guint i = 0; i < trials->len; i++) {
    const WgTrial *trial = g_ptr_array_index (trials, i);
    if (trial->report != NULL)
      g_ptr_array_add (reports, trial->report);
    gboolean is_news = trial->failure != NULL && g_strcmp0 (trial->failure, last_failure) != 0;
    if (is_news && trial->report != NULL)
      wg_report_text_warn_of_reference (trial->report);
    else if (is_news)
      g_printerr ("%s\n", trial->failure);
    last_failure = trial->failure;
  }
  if (reports->len == 0 && !as_json)
    return WG_EXIT_FAILURE;
  gboolean lacks_answer = reports->len < trials->len || wg_trials_count (trials, WG_TRIAL_NOT_COMPARED) > 0;
  g_autoptr (GError) cause =
      reports->len > 0 ? NULL : g_error_new_literal (WG_ERROR, WG_ERROR_USAGE, last_failure);
  g_autoptr (WgReport) failure = cause == NULL ? NULL : wg_report_failure (experiment, &job, cause);
  if (failure != NULL)
    g_ptr_array_add (reports, failure);

  g_autofree char *text = as_json ? wg_results_to_json (reports) : format_text (trials);
  if (wg_terminal_print (text) != WG_EXIT_CLEAN)
    return WG_EXIT_FAILURE;
  if (wg_trials_count (trials, WG_TRIAL_FAILED) > 0)
    return WG_EXIT_FINDINGS;
  return lacks_answer ? WG_EXIT_FAILURE : WG_EXIT_CLEAN;
}
