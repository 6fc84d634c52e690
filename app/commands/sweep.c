/* warpglass sweep: runs kernels over some settings, and saves a report for each point. */
#include "gpu/jobs/sweep.h"

#include "app/base/terminal.h"
#include "app/commands/commands.h"
#include "app/commands/options.h"
#include "app/commands/report-text.h"
#include "gpu/base/error.h"
#include "gpu/formats/results.h"
#include "gpu/jobs/library.h"
#include "gpu/model/estimate-words.h"
#include "ui/charts/measure.h"

#include <glib/gi18n.h>

/* The file is written whole each time, which would take longer than quick points do. */
#define SAVE_INTERVAL_US G_USEC_PER_SEC

typedef struct {
  WgOptions options;
  GStrv axes;
  char *output;
  char *title;
  gboolean baseline;
  gboolean brief;

  GFile *file;
  GPtrArray *reports;
  char *point; /* the one that is running */
  int64_t saved_us;
} SweepCommand;

static void
clear_command (SweepCommand *self)
{
  wg_options_clear (&self->options);
  g_strfreev (self->axes);
  g_free (self->output);
  g_free (self->title);
  g_clear_object (&self->file);
  g_ptr_array_unref (self->reports);
  g_free (self->point);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SweepCommand, clear_command)

static gboolean
parse (SweepCommand *self, int *argc, char ***argv, GError **error)
{
  /* clang-format off */
  const GOptionEntry entries[] = {
    { "over", 0, 0, G_OPTION_ARG_STRING_ARRAY, &self->axes, N_("Vary a constant, block, block.x, block.y, block.z or options"), N_("NAME=V1,V2,…") },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &self->output, N_("Save the results here"), N_("RESULTS.json") },
    { "baseline", 0, 0, G_OPTION_ARG_NONE, &self->baseline, N_("Also time cuBLAS or cudaMemcpy, where a header names it"), NULL },
    { "title", 0, 0, G_OPTION_ARG_STRING, &self->title, N_("The heading for charts of these results"), N_("TEXT") },
    { "brief", 0, 0, G_OPTION_ARG_NONE, &self->brief, N_("Leave out advice and the counters of lines and arrays"), NULL },
    G_OPTION_ENTRY_NULL,
  };
  /* clang-format on */
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("KERNEL… -o RESULTS.json"));

  g_option_context_set_summary (context,
                                _ ("Runs each kernel at every combination of the values given with --over."));
  wg_options_add (&self->options, context);
  wg_options_add_header (context);
  wg_options_add_via (context);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!wg_options_parse (context, argc, argv, error))
    return FALSE;

  if (*argc < 2 || self->output == NULL) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_USAGE,
                         _ ("A sweep needs kernels and a JSON file for its results, as in: warpglass sweep "
                            "copy-strided --over STRIDE=1,2,4 -o results.json"));
    return FALSE;
  }

  self->file = wg_options_get_file (self->output);
  return wg_options_check_output (self->output, error) && wg_options_load_header (&self->options, error);
}

static WgSweep *
make_sweep (const SweepCommand *self, int argc, char **argv, GError **error)
{
  g_autoptr (WgSweep) sweep = wg_sweep_new (&self->options.settings, self->title);

  for (int i = 1; i < argc; i++) {
    g_autoptr (GFile) file = wg_library_resolve (argv[i], error);
    if (file == NULL)
      return NULL;

    wg_sweep_add_kernel (sweep, file, NULL);
  }

  for (guint i = 0; self->axes != NULL && self->axes[i] != NULL; i++)
    if (!wg_sweep_add_axis (sweep, self->axes[i], error))
      return NULL;
  if (self->baseline)
    wg_sweep_add_baselines (sweep);
  return g_steal_pointer (&sweep);
}

static char *
describe_estimate (const WgReport *report)
{
  WgReading sectors = wg_measure_read (WG_MEASURE_SECTORS, report);
  g_autofree char *time =
      wg_measure_format_reading (WG_MEASURE_ESTIMATE, wg_measure_read (WG_MEASURE_ESTIMATE, report));
  g_autofree char *count = wg_measure_format_reading (WG_MEASURE_SECTORS, sectors);
  /* Translators: such as "≈ 4.6 µs estimated (Device memory)". The part that limits it is in brackets. */
  g_autofree char *estimate =
      g_strdup_printf (_ ("%s estimated (%s)"), time, wg_part_get_title (report->estimate->limit));
  g_autofree char *moved = sectors.known ? g_strdup_printf (_ ("%s sectors"), count) : NULL;

  return g_strjoin (", ", estimate, moved, NULL);
}

static char *
describe_result (const WgReport *report)
{
  if (wg_measure_read_best (WG_MEASURE_TIME, report).estimated)
    return describe_estimate (report);

  WgMeasure measure = report->engine == WG_ENGINE_GPU ? WG_MEASURE_TIME : WG_MEASURE_SECTORS;
  WgReading reading = wg_measure_read (measure, report);

  if (!reading.known) {
    g_autofree char *reason = wg_measure_explain_absence (measure, report);
    return g_strdup_printf (_ ("%s: %s"), wg_measure_get_verdict (measure, report), reason);
  }

  g_autofree char *figure = wg_measure_format_reading (measure, reading);
  g_autofree char *rate = wg_measure_format_rate (report);
  if (measure == WG_MEASURE_SECTORS)
    return g_strdup_printf (_ ("%s sectors"), figure);
  return g_strjoin (", ", figure, rate, NULL);
}

static WgReport *
abridge (const WgReport *report)
{
  WgReport *copy = wg_report_copy (report);
  guint n_errors = 0;

  while (n_errors < copy->findings->len &&
         wg_finding_kind_is_error (g_array_index (copy->findings, WgFinding, n_errors).kind))
    n_errors++;
  g_array_set_size (copy->findings, n_errors);
  g_array_set_size (copy->lines, 0);
  g_array_set_size (copy->arrays, 0);
  return copy;
}

static void
on_point_started (uint32_t point, uint32_t n_points, const char *description, void *user_data)
{
  SweepCommand *self = user_data;

  g_free (self->point);
  self->point = g_strdup_printf ("[%u/%u] %s", point + 1, n_points, description);
}

static gboolean
on_point_finished (WgReport *report, void *user_data, GError **error)
{
  SweepCommand *self = user_data;
  wg_terminal_speak_to_user (TRUE);
  g_autofree char *result = describe_result (report);
  wg_terminal_speak_to_user (FALSE);
  g_autofree char *line =
      g_strdup_printf ("%s: %s\n", report->is_baseline ? report->title : self->point, result);

  g_ptr_array_add (self->reports, self->brief ? abridge (report) : wg_report_ref (report));
  wg_terminal_clear_progress ();
  wg_terminal_print (line);
  if (self->reports->len == 1 && self->options.job.remote != NULL && report->failure == NULL &&
      self->options.job.engine == WG_ENGINE_AUTO && report->engine != WG_ENGINE_GPU)
    g_printerr (
        _ ("warpglass: “%s” used no GPU for this, so it was simulated there. --engine gpu says why.\n"),
        self->options.job.remote->command);
  if (report->reference_note != NULL)
    wg_report_text_warn_of_reference (report);
  if (self->reports->len > 1 && g_get_monotonic_time () - self->saved_us < SAVE_INTERVAL_US)
    return TRUE;

  self->saved_us = g_get_monotonic_time ();
  return wg_results_save (self->reports, self->file, error);
}

static WgExit
judge (const GPtrArray *reports)
{
  guint n_failed = 0, n_faulty = 0, n_uncompared = 0;

  for (guint i = 0; i < reports->len; i++) {
    const WgReport *report = reports->pdata[i];

    n_failed += report->failure != NULL;
    n_faulty += wg_report_has_errors (report);
    n_uncompared += report->reference_note != NULL;
  }

  if (n_failed == reports->len)
    return WG_EXIT_FAILURE;
  if (n_failed + n_faulty > 0)
    return WG_EXIT_FINDINGS;
  return n_uncompared > 0 ? WG_EXIT_FAILURE : WG_EXIT_CLEAN;
}

int
wg_command_sweep (int argc, char **argv)
{
  static const WgSweepObserver observer = { on_point_started, on_point_finished };
  g_auto (SweepCommand)
      self = { .reports = g_ptr_array_new_with_free_func ((GDestroyNotify) wg_report_unref) };
  g_autoptr (GError) error = NULL;
  g_autoptr (WgSweep) sweep =
      parse (&self, &argc, &argv, &error) ? make_sweep (&self, argc, argv, &error) : NULL;
  if (sweep == NULL)
    return wg_terminal_fail (error);

  wg_terminal_leave_locale ();
  self.options.job.run.progress = wg_terminal_show_progress;
  self.options.job.run.user_data = &self;
  gboolean finished =
      wg_sweep_run (sweep, &self.options.job, &observer, wg_terminal_get_interrupt (), &error);
  wg_terminal_clear_progress ();
  wg_terminal_speak_to_user (TRUE);

  g_autoptr (GError) save_error = NULL;
  if (self.reports->len > 0 && !wg_results_save (self.reports, self.file, &save_error))
    return wg_terminal_fail (save_error);
  if (finished)
    return judge (self.reports);

  wg_terminal_fail (error);
  if (self.reports->len > 0)
    g_printerr (ngettext ("The %u result so far is saved.\n", "The %u results so far are saved.\n",
                          self.reports->len),
                self.reports->len);
  return WG_EXIT_FAILURE;
}
