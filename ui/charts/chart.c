/* Picks the runs that belong on a chart, and hands them to its kind. */
#include "ui/charts/chart.h"

#include "ui/charts/plot.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_HEIGHT 4000.0F
#define ANY_WIDTH 960.0F

static const struct {
  const char *id;
  void (*plot) (WgPlot *plot);
  WgMeasure measure; /* the only one that it can show, if so */
} kinds[WG_N_CHART_KINDS] = {
  [WG_CHART_COMPARE] = { "compare", wg_plot_compare },
  [WG_CHART_SWEEP] = { "sweep", wg_plot_sweep },
  [WG_CHART_SHAPES] = { "shapes", wg_plot_shapes },
  [WG_CHART_TIMELINE] = { "timeline", wg_plot_timeline, WG_MEASURE_TIME },
  [WG_CHART_ROOFLINE] = { "roofline", wg_plot_roofline, WG_MEASURE_FLOPS },
  [WG_CHART_WHY] = { "why", wg_plot_why, WG_MEASURE_TIME },
};

const char *
wg_chart_kind_get_id (WgChartKind kind)
{
  return kinds[kind].id;
}

WgChartKind
wg_chart_kind_from_id (const char *id)
{
  WgChartKind kind = 0;

  while (kind < WG_N_CHART_KINDS && !g_str_equal (kinds[kind].id, id))
    kind++;
  return kind;
}

const char *
wg_scale_get_id (WgScale scale)
{
  static const char *const ids[WG_N_SCALES] = { "auto", "linear", "log" };

  return ids[scale];
}

WgScale
wg_scale_from_id (const char *id)
{
  WgScale scale = 0;

  while (scale < WG_N_SCALES && !g_str_equal (wg_scale_get_id (scale), id))
    scale++;
  return scale;
}

static WgPlot *
make_plot (const WgChart *self, const WgViewport *viewport)
{
  WgMeasure measure = kinds[self->kind].measure;
  if (measure == WG_MEASURE_AUTO)
    measure = wg_measure_resolve (self->measure, self->reports);

  WgPlot *plot = wg_plot_new (self, viewport, measure);
  if (self->kind == WG_CHART_WHY) {
    /* It is about one run, from any engine, and has its own reasons for being empty. */
    kinds[self->kind].plot (plot);
    return plot;
  }
  if (wg_measure_is_timed (measure))
    wg_plot_leave_out_untimed (plot);

  if (self->reports->len == 0 && self->awaits_run)
    wg_plot_add_emptiness (plot, _ ("Running…"), _ ("The run is charted here when it has finished."));
  else if (self->reports->len == 0)
    wg_plot_add_emptiness (
        plot, _ ("No Runs Yet"),
        _ ("Run a kernel, then change its block, a constant or its source. Each run is kept "
           "here beside the others."));
  else if (plot->n_runs == 0)
    wg_plot_explain_lack_of_times (plot);
  else
    kinds[self->kind].plot (plot);
  return plot;
}

WgScene *
wg_chart_build (const WgChart *self, const WgViewport *viewport)
{
  g_autoptr (WgPlot) plot = make_plot (self, viewport);

  return g_steal_pointer (&plot->scene);
}

float
wg_chart_get_height (const WgChart *self, float width)
{
  g_autoptr (WgPlot) plot = make_plot (self, &(WgViewport){ .width = width, .height = MAX_HEIGHT });

  return MIN (ceilf (plot->best_height), MAX_HEIGHT);
}

char *
wg_chart_explain_emptiness (const WgChart *self)
{
  g_autoptr (WgPlot) plot = make_plot (self, &(WgViewport){ .width = ANY_WIDTH, .height = ANY_WIDTH });

  return g_steal_pointer (&plot->emptiness);
}

WgReport *
wg_chart_get_report (const WgChart *self, const WgHit *hit)
{
  return hit->target.index < self->reports->len ? self->reports->pdata[hit->target.index] : NULL;
}
