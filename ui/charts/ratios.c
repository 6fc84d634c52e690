/* Chooses baselines, and words the ratios to them. */
#include "ui/charts/ratios.h"

#include "ui/charts/same-work.h"

#include <glib/gi18n.h>

/* Half the time for half the elements is no speed-up. Rates and shares can be compared at any size. */
static gboolean
are_comparable (const WgPlot *plot, const WgPlotRun *a, const WgPlotRun *b)
{
  return a->reading.estimated == b->reading.estimated &&
         (!wg_measure_grows_with_work (plot->measure) || wg_same_work (a->report, b->report));
}

static gboolean
can_be_baseline (const WgPlotRun *run)
{
  return run->reading.known && run->reading.value > 0;
}

/* The first run with a bar that @run can be compared with, other than itself. */
static const WgPlotRun *
find_comparable (const WgPlot *plot, const WgPlotRun *run)
{
  for (const WgPlotRun *other = plot->runs; other < plot->runs + plot->n_runs; other++)
    if (other != run && can_be_baseline (other) && are_comparable (plot, run, other))
      return other;
  return NULL;
}

/* The chosen one; or else the first that the current run can be compared with; or else the first that any
 * can. */
static const WgPlotRun *
find_baseline (const WgPlot *plot, gboolean estimated)
{
  const WgPlotRun *baseline = NULL;

  for (const WgPlotRun *run = plot->runs; run < plot->runs + plot->n_runs; run++) {
    gboolean is_current = run->report == plot->chart->current;
    gboolean is_chosen = run->report == plot->chart->baseline;
    if (!can_be_baseline (run) || run->reading.estimated != estimated ||
        (baseline != NULL && !is_current && !is_chosen))
      continue;

    const WgPlotRun *comparable = find_comparable (plot, run);
    if (is_chosen)
      return comparable != NULL ? run : NULL;
    if (comparable != NULL)
      baseline = MIN (run, comparable);
  }
  return baseline;
}

WgRatios
wg_ratios_make (WgPlot *plot)
{
  return (WgRatios){ plot, find_baseline (plot, FALSE), find_baseline (plot, TRUE) };
}

static const WgPlotRun *
get_baseline_of_kind (const WgRatios *self, const WgPlotRun *run)
{
  return run->reading.estimated ? self->estimated_baseline : self->baseline;
}

/* The baseline; or, for a run of another size, the baseline's kernel at that size. NULL if there is neither.
 */
static const WgPlotRun *
find_baseline_for (const WgRatios *self, const WgPlotRun *run)
{
  const WgPlot *plot = self->plot;
  const WgPlotRun *baseline = get_baseline_of_kind (self, run);

  if (baseline == NULL || are_comparable (plot, run, baseline))
    return baseline;

  const WgReport *chosen = baseline->report;
  for (const WgPlotRun *other = plot->runs; other < plot->runs + plot->n_runs; other++)
    if (g_strcmp0 (other->report->source_sha256, chosen->source_sha256) == 0 &&
        other->report->is_baseline == chosen->is_baseline &&
        g_str_equal (other->report->device_name, chosen->device_name) && can_be_baseline (other) &&
        are_comparable (plot, run, other))
      return other != run || find_comparable (plot, run) != NULL ? other : NULL;
  return NULL;
}

const char *
wg_ratios_format (const WgRatios *self, const WgPlotRun *run)
{
  WgScene *scene = self->plot->scene;
  const WgPlotRun *baseline = find_baseline_for (self, run);
  if (baseline == NULL)
    return "";

  double ratio = run->reading.value / baseline->reading.value;
  if (wg_measure_is_duration (self->plot->measure))
    ratio = 1 / ratio;
  if (run->reading.estimated)
    return wg_scene_printf (scene, "%s%g×", run != baseline ? "≈ " : "", wg_measure_round_estimate (ratio));
  if (ratio > 0 && ratio < 0.1)
    return wg_scene_printf (scene, "%.2g×", ratio);
  return wg_scene_printf (scene, "%.*f×", ratio >= 99.95 ? 0 : ratio >= 9.995 ? 1 : 2, ratio);
}

void
wg_ratios_name_baselines (const WgRatios *self, GString *explanation)
{
  if (self->baseline != NULL) {
    g_string_append (explanation, " · ");
    g_string_append_printf (explanation,
                            wg_measure_is_timed (self->plot->measure) ? _ ("Speed-up against “%s”")
                                                                      : _ ("Ratio to “%s”"),
                            self->baseline->name);
  }
  if (self->estimated_baseline != NULL) {
    g_string_append (explanation, " · ");
    g_string_append_printf (explanation, _ ("Estimated speed-up against “%s”"),
                            self->estimated_baseline->name);
  }
}

void
wg_ratios_add_notes (const WgRatios *self)
{
  WgPlot *plot = self->plot;
  guint n_known = 0, n_estimated = 0, n_without = 0, n_resized = 0;

  for (const WgPlotRun *run = plot->runs; run < plot->runs + plot->n_runs; run++) {
    n_known += can_be_baseline (run);
    n_estimated += can_be_baseline (run) && run->reading.estimated;
  }

  for (const WgPlotRun *run = plot->runs; run < plot->runs + plot->n_runs; run++) {
    guint n_of_its_kind = run->reading.estimated ? n_estimated : n_known - n_estimated;
    if (!can_be_baseline (run) || n_of_its_kind < 2)
      continue;

    const WgPlotRun *baseline = find_baseline_for (self, run);
    n_without += baseline == NULL;
    n_resized += baseline != NULL && baseline != get_baseline_of_kind (self, run);
  }

  if (n_estimated > 0 && n_estimated < n_known)
    wg_plot_add_note (
        plot, "%s",
        _ ("Hatched bars are estimates and solid ones measurements. No speed-up holds one kind against the other."));
  if (n_resized > 0)
    wg_plot_add_note (plot, "%s", _ ("Each run is held against the baseline’s kernel at its own size."));
  if (n_without > 0 && n_without == n_known)
    wg_plot_add_note (plot, "%s", _ ("These runs do different amounts of work, so they get no ratios."));
  else if (n_without > 0)
    wg_plot_add_note (plot, "%s",
                      plot->measure == WG_MEASURE_TIME
                          ? _ ("A bar without a speed-up does another amount of work: compare the rates.")
                          : _ ("A bar without a ratio does another amount of work."));
}
