/* The Sweep chart: a line for each series of runs, along the setting that varies most. */
#include "ui/charts/plot.h"

#include "gpu/model/titles.h"

#include <glib/gi18n.h>
#include <math.h>

#define BEST_HEIGHT 230.0F
#define X_AXIS_ROOM 42.0F
#define X_TICK_SPACING 80.0F
#define Y_TICK_SPACING 40.0F
#define SIDE_ROOM 28.0F /* keeps the first and last points off the frame's edges */
#define DASH_LENGTH 7.0F
#define LOG_X_RANGE 8
#define LOG_Y_RANGE 30
/* With more, figures would lie across other lines. */
#define MAX_LABELLED_POINTS 16
#define MAX_LABELLED_SERIES 2

typedef struct {
  const WgPlotRun *run;
  guint series;
  double x;
  WgPoint at;
} SweepPoint;

typedef struct {
  WgPlot *plot;
  const WgFactor *across;
  GArray *points;        /* of SweepPoint, by series and then along x */
  GPtrArray *categories; /* what lies at x = 0, 1, 2... if it is not a constant; borrowed strings */
  WgAxis x;
  WgAxis y;
  WgRect frame;
} Lines;

static gboolean
is_named (const WgFactor *factor, const char *name)
{
  if (factor->kind != WG_FACTOR_CONSTANT)
    return g_str_equal (name, factor->kind == WG_FACTOR_BLOCK ? "block" : "options");

  g_auto (GStrv) names = g_strsplit (factor->name, " = ", -1);
  return g_strv_contains ((const char *const *) names, name);
}

/* The most runs that one line along @factor would join. */
static guint
count_longest_series (const WgPlot *plot, const WgFactor *factor)
{
  g_auto (GStrv) names = wg_factors_name_series (plot->factors, factor);
  guint n_series, longest = 0;
  g_autofree guint *series = wg_factors_number_groups ((const char *const *) names, &n_series);
  g_autofree guint *lengths = g_new0 (guint, n_series);

  for (guint i = 0; i < plot->n_runs; i++) {
    lengths[series[i]] += factor->values[i] != NULL;
    longest = MAX (longest, lengths[series[i]]);
  }
  return MIN (longest, factor->n_distinct);
}

static const WgFactor *
choose_across (const WgPlot *plot)
{
  const WgFactor *best = NULL;
  guint longest = 1;

  for (guint i = 0; i < plot->factors->factors->len; i++) {
    const WgFactor *factor = plot->factors->factors->pdata[i];
    if (factor->kind < WG_FACTOR_CONSTANT || factor->kind > WG_FACTOR_OPTIONS || factor->n_distinct < 2 ||
        (plot->chart->across != NULL && !is_named (factor, plot->chart->across)))
      continue;

    guint length = count_longest_series (plot, factor);
    if (length > longest) {
      best = factor;
      longest = length;
    }
  }
  return best;
}

static double
find_x (Lines *lines, guint run)
{
  guint category = lines->categories->len;

  if (lines->across->kind == WG_FACTOR_CONSTANT)
    return lines->across->numbers[run];
  if (!g_ptr_array_find_with_equal_func (lines->categories, lines->across->values[run], g_str_equal,
                                         &category))
    g_ptr_array_add (lines->categories, lines->across->values[run]);
  return category;
}

static int
compare_points (const void *a, const void *b)
{
  const SweepPoint *first = a, *second = b;

  if (first->series != second->series)
    return first->series < second->series ? -1 : 1;
  return (first->x > second->x) - (first->x < second->x);
}

static void
gather_points (Lines *lines)
{
  WgPlot *plot = lines->plot;
  g_auto (GStrv) names = wg_factors_name_series (plot->factors, lines->across);
  guint n_series;
  g_autofree guint *series = wg_factors_number_groups ((const char *const *) names, &n_series);
  g_autofree const char **legend = g_new0 (const char *, n_series + 1);

  for (guint i = 0; i < plot->n_runs; i++) {
    SweepPoint point = { &plot->runs[i], series[i], find_x (lines, i) };

    legend[series[i]] = *names[i] != '\0' ? names[i] : wg_title_translate (plot->runs[i].report->title);
    g_array_append_val (lines->points, point);
  }
  g_array_sort (lines->points, compare_points);
  if (n_series > 1)
    wg_plot_add_series_legend (plot, legend, series);
}

static gboolean
wants_log (const Lines *lines, double min, double max, double range)
{
  WgScale scale = lines->plot->chart->scale;

  return min > 0 && (scale == WG_SCALE_LOG || (scale == WG_SCALE_AUTO && max / min >= range));
}

static void
add_y_axis (Lines *lines)
{
  double min = INFINITY, max = 0;
  guint most_ticks = (guint) MAX (0, lines->frame.height / Y_TICK_SPACING) + 1;

  for (guint i = 0; i < lines->points->len; i++) {
    const WgReading *reading = &g_array_index (lines->points, SweepPoint, i).run->reading;

    min = reading->known ? MIN (min, reading->low) : min;
    max = reading->known ? MAX (max, reading->high) : max;
  }

  /* The margin leaves room for a figure above the highest point. */
  lines->y = max > 0 && wants_log (lines, min, max, LOG_Y_RANGE)
                 ? wg_axis_new_log (min, max, most_ticks)
                 : wg_axis_new_linear (0, max * 1.04, most_ticks);
  wg_plot_add_y_grid (lines->plot, &lines->y, lines->plot->measure, &lines->frame);
}

/* Sizes that double read best against themselves, not against 1, 2, 5, 10. */
static WgAxis
make_doubling_axis (double min, double max, guint most_ticks)
{
  WgAxis axis = { .is_log = TRUE, .min = min, .max = max };
  int doublings = (int) lround (log2 (max / min));
  int stride = doublings / (int) CLAMP (most_ticks, 2, WG_AXIS_MAX_TICKS) + 1;

  for (int i = 0; i <= doublings; i += stride)
    axis.ticks[axis.n_ticks++] = ldexp (min, i);
  return axis;
}

static WgAxis
make_x_axis (const Lines *lines)
{
  double min = INFINITY, max = -INFINITY;
  guint most_ticks = (guint) MAX (0, lines->frame.width / X_TICK_SPACING) + 1;
  gboolean doubles = TRUE;

  for (guint i = 0; i < lines->points->len; i++) {
    double x = g_array_index (lines->points, SweepPoint, i).x;
    int exponent;

    min = MIN (min, x);
    max = MAX (max, x);
    doubles = doubles && frexp (x, &exponent) == 0.5;
  }

  if (lines->categories->len > 0)
    return (WgAxis){ .min = -0.25, .max = max + 0.25 };
  if (!wants_log (lines, min, max, doubles ? 2 : LOG_X_RANGE))
    return wg_axis_new_linear (min, MAX (max, min + 2), (guint) MIN (most_ticks, max - min + 1));
  return doubles ? make_doubling_axis (min, max, most_ticks) : wg_axis_new_log (min, max, most_ticks);
}

static void
add_x_axis (Lines *lines)
{
  WgPlot *plot = lines->plot;
  float bottom = lines->frame.y + lines->frame.height;
  WgLabel label = { .align = 0.5F, .size = WG_PLOT_SMALL_TEXT, .colour = plot->palette->dim };

  lines->x = make_x_axis (lines);
  lines->x.start = lines->frame.x + SIDE_ROOM;
  lines->x.end = lines->frame.x + lines->frame.width - SIDE_ROOM;
  wg_plot_add_x_grid (plot, &lines->x, WG_MEASURE_AUTO, lines->frame);
  for (guint i = 0; i < lines->categories->len; i++) {
    label.text = lines->categories->pdata[i];
    label.at = (WgPoint){ wg_axis_place (&lines->x, i), bottom + WG_PLOT_SMALL_TEXT };
    wg_plot_try_label (plot, label, plot->area);
  }

  if (lines->across->kind != WG_FACTOR_CONSTANT)
    return;

  label.text = lines->across->name;
  if (lines->x.is_log || lines->y.is_log)
    label.text = wg_scene_printf (plot->scene,
                                  !lines->y.is_log  ? _ ("%s (logarithmic)")
                                  : lines->x.is_log ? _ ("%s (both axes are logarithmic)")
                                                    : _ ("%s (the vertical axis is logarithmic)"),
                                  lines->across->name);
  label.at = (WgPoint){ wg_rect_centre (lines->frame).x, bottom + X_AXIS_ROOM - WG_PLOT_GAP };
  label.size = WG_PLOT_SMALL_TEXT + 1;
  label.max_width = lines->frame.width;
  label.colour = plot->palette->text;
  wg_plot_add_label (plot, label);
}

/* Every second series is dashed, so that two which agree can both be seen. */
static void
add_segment (WgPlot *plot, WgPoint from, WgPoint to, guint series)
{
  WgPoint way = { to.x - from.x, to.y - from.y };
  guint n_pieces = series % 2 == 0 ? 1 : (guint) (hypotf (way.x, way.y) / DASH_LENGTH) | 1;

  for (guint i = 0; i < n_pieces; i += 2) {
    float start = (float) i / n_pieces, end = (float) (i + 1) / n_pieces;

    wg_scene_add_line (plot->scene, (WgPoint){ from.x + start * way.x, from.y + start * way.y },
                       (WgPoint){ from.x + end * way.x, from.y + end * way.y }, 2.25F,
                       wg_plot_get_series_colour (plot, series));
  }
}

/* A run without a reading breaks its line. */
static void
add_segments (Lines *lines)
{
  WgPlot *plot = lines->plot;

  for (guint i = 0; i < lines->points->len; i++) {
    SweepPoint *point = &g_array_index (lines->points, SweepPoint, i);
    const WgReading *reading = &point->run->reading;
    WgColour colour = wg_plot_get_series_colour (plot, point->series);

    point->at = (WgPoint){ wg_axis_place (&lines->x, point->x),
                           reading->known ? wg_axis_place (&lines->y, reading->value)
                                          : lines->y.start - WG_PLOT_GAP };
    if (!reading->known)
      continue;

    wg_plot_add_whisker (plot, (WgPoint){ point->at.x, wg_axis_place (&lines->y, reading->low) },
                         (WgPoint){ point->at.x, wg_axis_place (&lines->y, reading->high) },
                         reading->estimated ? WG_PLOT_MARKER - 1 : 0, colour);
    if (i > 0 && point[-1].series == point->series && point[-1].run->reading.known)
      add_segment (plot, point[-1].at, point->at, point->series);
  }
}

static void
add_cross (WgPlot *plot, WgPoint at)
{
  const float reach = WG_PLOT_MARKER - 1;

  for (int side = -1; side <= 1; side += 2)
    wg_scene_add_line (plot->scene, (WgPoint){ at.x - reach, at.y - side * reach },
                       (WgPoint){ at.x + reach, at.y + side * reach }, 2, plot->palette->error);
}

static void
add_point (WgPlot *plot, const SweepPoint *point)
{
  WgRect target = wg_rect_inset ((WgRect){ point->at.x, point->at.y, 0, 0 }, -2 * WG_PLOT_MARKER);

  if (point->run->report == plot->chart->current)
    wg_scene_outline (plot->scene, target, target.width / 2, 1.5F, plot->palette->text);
  if (point->run->reading.known)
    wg_plot_add_marker (plot, point->at, point->series,
                        point->run->reading.estimated || point->run->reading.scaled);
  else
    add_cross (plot, point->at);
  wg_plot_add_hit (plot, target, point->run, NULL);
}

/* Above the point and its whisker, and towards the side on which its line falls away. */
static void
add_figure (const Lines *lines, guint index)
{
  const SweepPoint *point = &g_array_index (lines->points, SweepPoint, index);
  WgPlot *plot = lines->plot;
  float rise = 0;

  if (index > 0 && point[-1].series == point->series)
    rise += MAX (0, point->at.y - point[-1].at.y);
  if (index + 1 < lines->points->len && point[1].series == point->series)
    rise -= MAX (0, point->at.y - point[1].at.y);

  g_autofree char *text = wg_measure_format_reading (plot->measure, point->run->reading);
  float whisker_top = wg_axis_place (&lines->y, point->run->reading.high);
  WgLabel label = { .text = text,
                    .at = { point->at.x, MIN (point->at.y - WG_PLOT_LINE, whisker_top - WG_PLOT_SMALL_TEXT) },
                    .align = CLAMP (0.5F - rise / Y_TICK_SPACING, 0, 1),
                    .size = WG_PLOT_SMALL_TEXT };
  if (wg_plot_try_label (plot, label, plot->area))
    return;

  /* At either end of the axis, only one side has room. */
  static const float alignments[] = { 0.5F, 0, 1 };
  for (guint i = 0; i < G_N_ELEMENTS (alignments); i++) {
    label.align = alignments[i];
    if (wg_plot_try_label (plot, label, plot->area))
      return;
  }
}

static gboolean
keep_runs_along (WgPlot *plot, const WgFactor *across)
{
  guint missing = 0;

  for (guint i = 0; i < plot->n_runs; i++) {
    plot->runs[i].shown = across->values[i] != NULL;
    missing += !plot->runs[i].shown;
  }
  if (missing > 0)
    wg_plot_add_note (plot,
                      ngettext ("%u run does not have this setting, and is left out.",
                                "%u runs do not have this setting, and are left out.", missing),
                      missing);
  wg_plot_drop_hidden (plot);
  return missing == 0;
}

void
wg_plot_sweep (WgPlot *self)
{
  const WgFactor *across = choose_across (self);

  /* Dropping runs makes new factors. */
  while (across != NULL && !keep_runs_along (self, across))
    across = choose_across (self);
  if (across == NULL) {
    wg_plot_add_emptiness (
        self, _ ("Nothing Swept Yet"),
        _ ("A line needs runs of one kernel that differ only in a constant, the block or the "
           "compiler’s options. Set up a sweep to make them."));
    return;
  }

  g_autoptr (GArray) points = g_array_new (FALSE, FALSE, sizeof (SweepPoint));
  g_autoptr (GPtrArray) categories = g_ptr_array_new ();
  Lines lines = { .plot = self, .across = across, .points = points, .categories = categories };

  wg_plot_add_heading (self, wg_measure_get_explanation (self->measure));
  gather_points (&lines);
  wg_plot_note_absences (self);
  wg_plot_add_small_print (self);
  wg_plot_ask_for_height (self, BEST_HEIGHT);
  lines.frame = (WgRect){ self->area.x, self->area.y + WG_PLOT_LINE, self->area.width,
                          MAX (self->area.height - WG_PLOT_LINE - X_AXIS_ROOM, 1) };
  add_y_axis (&lines);
  add_x_axis (&lines);
  add_segments (&lines);
  for (guint i = 0; i < points->len; i++)
    add_point (self, &g_array_index (points, SweepPoint, i));

  gboolean is_sparse = points->len <= MAX_LABELLED_POINTS &&
                       g_array_index (points, SweepPoint, points->len - 1).series < MAX_LABELLED_SERIES;
  for (guint i = 0; is_sparse && i < points->len; i++)
    if (g_array_index (points, SweepPoint, i).run->reading.known)
      add_figure (&lines, i);
}
