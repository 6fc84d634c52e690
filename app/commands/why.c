/* `warpglass why`: a launch's estimated time and its reasons, in a moment however large the grid is. */
#include "app/base/terminal.h"
#include "app/commands/commands.h"
#include "app/commands/options.h"
#include "app/commands/report-text.h"
#include "gpu/formats/results.h"

#include <glib/gi18n.h>

/* For the checks, which cover the blocks that fit. */
#define BUDGET_S 0.25

int
wg_command_why (int argc, char **argv)
{
  gboolean as_json = FALSE;
  g_auto (WgOptions) options = { .job = { .run.budget_s = BUDGET_S, .skips_closer_look = TRUE } };
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Write the report as JSON"), NULL },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("KERNEL"));
  g_option_context_set_summary (context, _ ("Estimate a kernel’s time, and say what limits it"));
  wg_options_add (&options, context);
  wg_options_add_header (context);
  wg_options_add_via (context);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  g_autoptr (GError) error = NULL;
  if (!wg_options_parse (context, &argc, &argv, &error))
    return wg_terminal_fail (error);

  if (as_json)
    wg_terminal_leave_locale ();
  g_autoptr (WgExperiment) experiment = wg_options_load_header (&options, &error)
                                            ? wg_options_load_argument (&options, argc, argv, &error)
                                            : NULL;
  g_autoptr (WgRun) run = experiment == NULL ? NULL : wg_options_run (&options, experiment, &error);
  if (run == NULL)
    return wg_options_fail (&options, argv[1], experiment, as_json, error);

  g_autoptr (GPtrArray) reports = g_ptr_array_new ();
  g_ptr_array_add (reports, run->report);
  g_autofree char *text = as_json ? wg_results_to_json (reports) : wg_report_text_format_why (run);
  if (wg_terminal_print (text) != WG_EXIT_CLEAN)
    return WG_EXIT_FAILURE;
  if (wg_report_has_errors (run->report))
    return WG_EXIT_FINDINGS;
  return run->report->estimate != NULL || run->report->timing != NULL ? WG_EXIT_CLEAN : WG_EXIT_FAILURE;
}
