/* The runs that a chart of times has no place for, and what it says about them. */
#include "ui/charts/plot.h"

#include <glib/gi18n.h>

/* Among estimates, a run that has none keeps its place if it can say why. */
static gboolean
has_reason (const WgReport *report)
{
  return report->why_no_estimate != NULL || report->failure != NULL || wg_report_has_errors (report);
}

void
wg_plot_leave_out_untimed (WgPlot *self)
{
  gboolean shows_estimates =
      self->chart->kind != WG_CHART_TIMELINE && wg_measure_any_estimate (self->reports);
  gboolean shows_gpu_runs = shows_estimates || self->measure != WG_MEASURE_ESTIMATE;
  guint before = self->n_runs;

  for (WgPlotRun *run = self->runs; run < self->runs + self->n_runs; run++) {
    if (run->report->engine == WG_ENGINE_GPU)
      run->shown = shows_gpu_runs;
    else
      run->shown = shows_estimates && (run->report->estimate != NULL || has_reason (run->report));
  }
  wg_plot_drop_hidden (self);

  guint left_out = before - self->n_runs;
  if (left_out > 0)
    wg_plot_add_note (self,
                      ngettext ("%u run of the simulator is left out: it has counts, but no time.",
                                "%u runs of the simulator are left out: they have counts, but no times.",
                                left_out),
                      left_out);
}

void
wg_plot_explain_lack_of_times (WgPlot *self)
{
  const GPtrArray *reports = self->chart->reports;
  const WgReport *latest = reports->pdata[reports->len - 1];

  if (self->chart->kind == WG_CHART_TIMELINE) {
    wg_plot_add_emptiness (self, _ ("No Timeline Without a GPU"),
                           _ ("Only a GPU can time allocation and copies. Open results that “warpglass sweep "
                              "--round-trip” made on a machine with one."));
  } else if (has_reason (latest)) {
    g_autofree char *reason = wg_measure_explain_absence (WG_MEASURE_ESTIMATE, latest);

    wg_plot_add_emptiness (self, _ ("No Estimate"), reason);
  } else {
    wg_plot_add_emptiness (
        self, _ ("No Estimate"),
        _ ("These results hold no estimates. Run the kernels again to get some, or chart a "
           "count such as sectors."));
  }
}
