/* The Compare chart: a bar for each run, with its spread and how it stands against a baseline. */
#include "ui/charts/describe.h"
#include "ui/charts/plot.h"
#include "ui/charts/ratios.h"
#include "ui/scene/font.h"

#include <glib/gi18n.h>
#include <math.h>

#define LEAST_PITCH 17.0F
#define BEST_PITCH 24.0F
#define ROOMY_PITCH 96.0F
#define ROOMY_HEIGHT 440.0F /* a few bars spread over this much, which fills a slide */
#define LEAST_PITCH_OVER_COUNTS 44.0F
#define GREATEST_THICKNESS 104.0F
#define GREATEST_TEXT 20.0F
#define WIDTH_A_TEXT_SIZE 45.0F /* larger text would leave the bars no room */
#define OUTLIER_RATIO 5
#define BROKEN_TAIL 44.0F /* how far a broken bar runs past the end of the axis */
#define TICK_ROOM 22.0F
#define TICK_SPACING 80.0F
#define LEAST_BAR_ROOM 260.0F

typedef struct {
  const WgPlotRun *run;
  guint rank; /* decides the order */
  guint device;
  const char *figure; /* these belong to the scene */
  const char *ratio;
  const char *detail; /* at the right: a rate, an estimate's limit or a second count */
} Row;

typedef struct {
  WgPlot *plot;
  WgRatios ratios;
  WgMeasure tie_breaker; /* a second count, shown as the detail */
  gboolean has_current;
  Row *rows;
  guint n_rows;
  float pitch;
  float text_size;
  float detail_size;
  float names_width;
  float details_width;
  WgAxis axis;
  double longest; /* a bar of a greater value is broken */
} Bars;

/* The first other count that tells apart two runs whose bars are equal, or WG_N_MEASURES. */
static WgMeasure
find_tie_breaker (const WgPlot *plot)
{
  if (wg_measure_is_timed (plot->measure))
    return WG_N_MEASURES;

  /* The newest pair comes first. */
  for (guint later = plot->n_runs; later-- > 0;) {
    for (guint earlier = later; earlier-- > 0;) {
      const WgPlotRun *a = &plot->runs[later], *b = &plot->runs[earlier];
      if (!a->reading.known || !b->reading.known || a->reading.value != b->reading.value)
        continue;

      WgMeasure count = wg_measure_find_difference (a->report, b->report);
      if (count != WG_N_MEASURES)
        return count;
    }
  }
  return WG_N_MEASURES;
}

static char *
format_count (WgMeasure measure, const WgReport *report)
{
  WgReading reading = wg_measure_read (measure, report);
  g_autofree char *figure = wg_measure_format_reading (measure, reading);

  /* Translators: the name of a count and its figure, such as "Bank Passes: 640". */
  return reading.known ? g_strdup_printf (_ ("%s: %s"), wg_measure_get_name (measure), figure) : NULL;
}

static char *
format_detail (const Bars *bars, const WgPlotRun *run)
{
  WgMeasure measure = bars->plot->measure;

  if (run->reading.estimated)
    return wg_describe_limit (run->report->estimate);
  if (measure == WG_MEASURE_TIME)
    return wg_measure_format_rate (run->report);
  if (wg_measure_is_timed (measure))
    return wg_measure_format_ms (run->report->timing->median_ms);
  return bars->tie_breaker != WG_N_MEASURES ? format_count (bars->tie_breaker, run->report) : NULL;
}

static void
write_row (const Bars *bars, Row *row)
{
  WgPlot *plot = bars->plot;
  const WgPlotRun *run = row->run;
  gboolean is_measured = wg_measure_is_timed (plot->measure) && !run->reading.estimated;
  g_autofree char *figure = wg_measure_format_reading (plot->measure, run->reading);
  g_autofree char *detail = format_detail (bars, run);
  g_autoptr (GString) ratio = g_string_new (wg_ratios_format (&bars->ratios, run));

  for (WgCaveat caveat = 0; is_measured && caveat < WG_N_CAVEATS; caveat++)
    if (wg_caveat_applies (caveat, run->report))
      g_string_append_printf (ratio, " %s", wg_caveat_get_mark (caveat));

  row->figure = wg_scene_printf (plot->scene, "%s", figure);
  row->ratio = wg_scene_printf (plot->scene, "%s", ratio->str);
  row->detail = wg_scene_printf (plot->scene, "%s", detail != NULL ? detail : "");
}

static int
compare_descending (const void *a, const void *b)
{
  double first = *(const double *) a, second = *(const double *) b;

  return (first < second) - (first > second);
}

/* The greatest value that is drawn to scale. Up to a third of the bars lie beyond it, if they are so much
 * longer than all the others that those could not be told apart. Otherwise it is infinite. */
static double
find_longest (const WgPlot *plot)
{
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (double));
  if (plot->chart->scale != WG_SCALE_AUTO || wg_measure_more_is_better (plot->measure))
    return INFINITY;

  for (guint i = 0; i < plot->n_runs; i++)
    if (plot->runs[i].reading.known && plot->runs[i].reading.value > 0)
      g_array_append_val (values, plot->runs[i].reading.value);
  g_array_sort (values, compare_descending);

  for (guint i = 1; i <= values->len / 3; i++)
    if (g_array_index (values, double, i - 1) > OUTLIER_RATIO * g_array_index (values, double, i))
      return g_array_index (values, double, i);
  return INFINITY;
}

static gboolean
is_broken (const Bars *bars, const Row *row)
{
  return row->run->reading.value > bars->longest;
}

static int
compare_rows (const void *a, const void *b)
{
  const Row *first = a, *second = b;

  if (first->rank != second->rank)
    return first->rank < second->rank ? -1 : 1;
  return (first->run > second->run) - (first->run < second->run);
}

/* Libraries come last. With several GPUs, the runs that differ only in that lie together. */
static void
order_rows (Bars *bars)
{
  const WgPlot *plot = bars->plot;
  const WgFactor *device = wg_factors_find (plot->factors, WG_FACTOR_DEVICE);
  g_auto (GStrv) names = wg_factors_name_series (plot->factors, device);
  guint n_groups, n_devices;
  g_autofree guint *groups = wg_factors_number_groups ((const char *const *) names, &n_groups);
  g_autofree guint *devices = wg_factors_number_groups ((const char *const *) device->values, &n_devices);

  for (guint i = 0; i < plot->n_runs; i++) {
    guint rank = (n_devices > 1 ? groups[i] : 0) + (plot->runs[i].report->is_baseline ? n_groups : 0);

    bars->rows[bars->n_rows++] = (Row){ &plot->runs[i], rank, devices[i], "", "", "" };
  }
  qsort (bars->rows, bars->n_rows, sizeof (Row), compare_rows);
}

static float
measure_figures (const Bars *bars, const Row *row)
{
  return 2.5F * WG_PLOT_GAP + wg_font_measure (row->figure, bars->text_size, WG_FONT_BOLD) +
         wg_font_measure (row->ratio, bars->text_size, WG_FONT_PLAIN);
}

static WgAxis
make_axis (const Bars *bars, guint most_ticks)
{
  double min = INFINITY, max = 0;

  for (const Row *row = bars->rows; row < bars->rows + bars->n_rows; row++) {
    if (row->run->reading.known && !is_broken (bars, row)) {
      min = MIN (min, row->run->reading.low);
      max = MAX (max, row->run->reading.high);
    }
  }

  /* A logarithmic axis starts below the least value, so that it too gets a bar. */
  if (bars->plot->chart->scale == WG_SCALE_LOG && min > 0 && max > 0)
    return wg_axis_new_log (min / 1.5, max, most_ticks);
  return wg_axis_new_linear (0, max, most_ticks);
}

/* As long as it can be in @room, while every bar's figures still fit behind it. */
static float
measure_axis (const Bars *bars, float room)
{
  WgAxis unit = bars->axis;
  float length = room - 3 * WG_PLOT_GAP;

  unit.start = 0;
  unit.end = 1;
  for (const Row *row = bars->rows; row < bars->rows + bars->n_rows; row++) {
    if (!row->run->reading.known || row->run->reading.high <= 0)
      continue;

    float left = room - measure_figures (bars, row);
    length = MIN (length, is_broken (bars, row) ? left - BROKEN_TAIL
                                                : left / wg_axis_place (&unit, row->run->reading.high));
  }
  return MAX (length, 1);
}

static void
place_columns (Bars *bars)
{
  const WgRect *area = &bars->plot->area;

  for (guint i = 0; i < bars->n_rows; i++) {
    Row *row = &bars->rows[i];

    if (row->run->reading.known)
      write_row (bars, row);
    bars->names_width =
        MAX (bars->names_width, wg_font_measure (row->run->name, bars->text_size, WG_FONT_BOLD) + 2);
    if (*row->detail != '\0')
      bars->details_width =
          MAX (bars->details_width,
               wg_font_measure (row->detail, bars->detail_size, WG_FONT_PLAIN) + 2 * WG_PLOT_GAP);
  }

  bars->names_width = MIN (bars->names_width, area->width * 0.42F);
  if (area->width - bars->names_width - bars->details_width < LEAST_BAR_ROOM)
    bars->details_width = 0;

  float start = roundf (area->x + bars->names_width + 1.5F * WG_PLOT_GAP);
  float room = area->x + area->width - bars->details_width - start;
  bars->axis = make_axis (bars, (guint) MAX (0, room / TICK_SPACING) + 1);
  bars->axis.end = start + measure_axis (bars, room);
  bars->axis.start = start;
}

/* A measurement or a whole count is solid. A count that is scaled up is pale with light stripes, and an
 * estimate is only an outline with hatching. */
static WgCell
style_bar (const Bars *bars, const Row *row)
{
  const WgPlot *plot = bars->plot;
  const WgPalette *palette = plot->palette;
  const WgReading *reading = &row->run->reading;
  gboolean is_library = row->run->report->is_baseline;
  WgColour hue =
      is_library && row->device == 0 ? palette->dim : wg_plot_get_series_colour (plot, row->device);
  gboolean recedes = is_library || (bars->has_current && row->run->report != plot->chart->current);
  WgColour colour = recedes || reading->scaled ? wg_palette_fill (palette, hue) : hue;

  if (reading->estimated)
    return (WgCell){ .fill = wg_colour_mix (palette->background, colour, 0.16),
                     .pattern = WG_HATCHING_LINES,
                     .pattern_colour = colour,
                     .stroke_width = 2,
                     .stroke = colour };
  return (WgCell){ .fill = colour,
                   .pattern = reading->scaled ? WG_HATCHING_LINES : WG_HATCHING_NONE,
                   .pattern_colour = palette->background };
}

/* A slanted gap through @bar, just past the end of the axis. */
static void
add_break (const Bars *bars, WgRect bar)
{
  const float gap = 8, slant = 10, overhang = 3;
  WgPlot *plot = bars->plot;
  float x = bars->axis.end + (BROKEN_TAIL - gap - slant) / 2;
  float top = bar.y - overhang, bottom = bar.y + bar.height + overhang;
  WgPolygon cut = { { { x + slant, top }, { x + slant + gap, top }, { x + gap, bottom }, { x, bottom } },
                    plot->palette->background };

  wg_scene_add_polygon (plot->scene, cut);
  wg_scene_add_line (plot->scene, cut.corners[0], cut.corners[3], 1.5F, plot->palette->text);
  wg_scene_add_line (plot->scene, cut.corners[1], cut.corners[2], 1.5F, plot->palette->text);
}

/* Returns where the bar, or its whisker, ends. */
static float
add_bar (const Bars *bars, const Row *row, float y)
{
  WgPlot *plot = bars->plot;
  const WgReading *reading = &row->run->reading;
  float thickness = roundf (MIN (bars->pitch * 0.66F, GREATEST_THICKNESS));
  float end =
      is_broken (bars, row) ? bars->axis.end + BROKEN_TAIL : wg_axis_place (&bars->axis, reading->value);
  WgCell bar = style_bar (bars, row);

  bar.rect =
      (WgRect){ bars->axis.start, roundf (y - thickness / 2), MAX (end - bars->axis.start, 1), thickness };
  bar.radius = MIN (3, bar.rect.width / 2);
  bar.stroke_width = MIN (bar.stroke_width, bar.rect.width / 2);
  wg_scene_add_cell (plot->scene, bar);
  if (is_broken (bars, row)) {
    add_break (bars, bar.rect);
    return end;
  }

  WgPoint high = { wg_axis_place (&bars->axis, reading->high), y };
  wg_plot_add_whisker (plot, (WgPoint){ wg_axis_place (&bars->axis, reading->low), y }, high,
                       MIN (bars->pitch / 6, 7), plot->palette->text);
  return high.x;
}

static void
add_figures (const Bars *bars, const Row *row, WgPoint at)
{
  WgPlot *plot = bars->plot;
  WgRect figure = wg_plot_add_backed_label (
      plot, (WgLabel){ .text = row->figure, .at = at, .size = bars->text_size, .font = WG_FONT_BOLD });
  at.x += figure.width + WG_PLOT_GAP;
  if (*row->ratio != '\0')
    wg_plot_add_backed_label (
        plot,
        (WgLabel){ .text = row->ratio, .at = at, .size = bars->text_size, .colour = plot->palette->dim });
  if (bars->details_width > 0 && *row->detail != '\0')
    wg_plot_add_label (plot, (WgLabel){ .text = row->detail,
                                        .at = { plot->area.x + plot->area.width, at.y },
                                        .align = 1,
                                        .size = bars->detail_size,
                                        .colour = plot->palette->dim });
}

static void
add_reason (const Bars *bars, const Row *row, float y)
{
  WgPlot *plot = bars->plot;
  const WgReport *report = row->run->report;
  g_autofree char *reason = wg_measure_explain_absence (plot->measure, report);
  gboolean is_fault = report->failure != NULL || wg_report_has_errors (report);
  WgRect verdict = wg_plot_add_backed_label (
      plot, (WgLabel){ .text = wg_measure_get_verdict (plot->measure, report),
                       .at = { bars->axis.start + WG_PLOT_GAP, y },
                       .size = bars->text_size,
                       .font = WG_FONT_BOLD,
                       .colour = is_fault ? plot->palette->error : plot->palette->dim });
  float x = verdict.x + verdict.width + WG_PLOT_GAP;

  wg_plot_add_backed_label (plot, (WgLabel){ .text = g_strdelimit (reason, "\n", ' '),
                                             .at = { x, y },
                                             .size = WG_PLOT_SMALL_TEXT,
                                             .max_width = MAX (plot->area.x + plot->area.width - x, 1),
                                             .colour = plot->palette->dim });
}

static void
add_row (const Bars *bars, const Row *row, float top)
{
  WgPlot *plot = bars->plot;
  float y = top + bars->pitch / 2;

  wg_plot_add_label (
      plot, (WgLabel){ .text = row->run->name,
                       .at = { plot->area.x + bars->names_width, y },
                       .align = 1,
                       .size = bars->text_size,
                       .max_width = bars->names_width,
                       .font = row->run->report == plot->chart->current ? WG_FONT_BOLD : WG_FONT_PLAIN });
  if (row->run->reading.known)
    add_figures (bars, row, (WgPoint){ add_bar (bars, row, y) + WG_PLOT_GAP, y });
  else
    add_reason (bars, row, y);
  wg_plot_add_hit (
      plot, (WgRect){ plot->area.x - WG_PLOT_GAP, top, plot->area.width + 2 * WG_PLOT_GAP, bars->pitch },
      row->run, NULL);
}

static void
add_heading (const Bars *bars)
{
  WgPlot *plot = bars->plot;
  g_autoptr (GString) explanation = g_string_new (wg_measure_get_explanation (plot->measure));

  if (plot->chart->scale == WG_SCALE_LOG)
    g_string_append_printf (explanation, " · %s", _ ("Logarithmic axis"));
  wg_ratios_name_baselines (&bars->ratios, explanation);
  wg_plot_add_heading (plot, explanation->str);
}

static void
leave_out_overflow (Bars *bars)
{
  WgPlot *plot = bars->plot;
  if (bars->n_rows * LEAST_PITCH <= plot->area.height)
    return;

  plot->area.height -= WG_PLOT_LINE;
  bars->n_rows = (guint) MAX (0, plot->area.height / LEAST_PITCH);

  guint count = plot->n_runs - bars->n_rows;
  g_autofree char *text =
      g_strdup_printf (ngettext ("%u more run does not fit; the CSV table has all.",
                                 "%u more runs do not fit; the CSV table has all.", count),
                       count);
  wg_plot_add_label (plot, (WgLabel){ .text = text,
                                      .at = { plot->area.x, plot->area.y + plot->area.height + TICK_ROOM +
                                                                WG_PLOT_LINE / 2 },
                                      .size = WG_PLOT_SMALL_TEXT,
                                      .font = WG_FONT_BOLD });
}

static void
add_notes (const Bars *bars)
{
  WgPlot *plot = bars->plot;
  guint n_unrelated = plot->chart->n_unrelated;

  wg_ratios_add_notes (&bars->ratios);
  if (isfinite (bars->longest))
    wg_plot_add_note (plot, "%s", _ ("A broken bar runs off the scale: go by its figure."));
  if (n_unrelated > 0)
    wg_plot_add_note (plot,
                      ngettext ("%u unrelated run is left out. Pin it under Runs to show it.",
                                "%u unrelated runs are left out. Pin one under Runs to show it.",
                                n_unrelated),
                      n_unrelated);
}

/* The rows share @height, and their text grows with them. */
static void
size_rows (Bars *bars, float height)
{
  bars->pitch = MIN (height / bars->n_rows, MAX (ROOMY_PITCH, ROOMY_HEIGHT / bars->n_rows));

  float roomy_text =
      floorf (MIN (WG_PLOT_SMALL_TEXT + bars->pitch / 14, bars->plot->area.width / WIDTH_A_TEXT_SIZE));
  bars->text_size =
      bars->pitch < BEST_PITCH - 2 ? WG_PLOT_SMALL_TEXT : CLAMP (roomy_text, WG_PLOT_TEXT, GREATEST_TEXT);
  bars->detail_size = MAX (WG_PLOT_SMALL_TEXT, bars->text_size - 3);
}

void
wg_plot_compare (WgPlot *self)
{
  g_autofree Row *rows = g_new0 (Row, self->n_runs);
  Bars bars = { .plot = self,
                .ratios = wg_ratios_make (self),
                .tie_breaker = find_tie_breaker (self),
                .rows = rows,
                .longest = find_longest (self) };
  gboolean any_known = FALSE;

  for (guint i = 0; i < self->n_runs; i++) {
    bars.has_current = bars.has_current || self->runs[i].report == self->chart->current;
    any_known = any_known || self->runs[i].reading.known;
  }

  add_notes (&bars);
  add_heading (&bars);
  wg_plot_add_small_print (self);
  self->area.height -= TICK_ROOM;
  wg_plot_ask_for_height (self, MAX (self->n_runs * BEST_PITCH, 1.5F * BEST_PITCH));
  order_rows (&bars);
  leave_out_overflow (&bars);
  if (bars.n_rows == 0)
    return;

  float counts_height = wg_measure_is_timed (self->measure) ? 0 : wg_plot_measure_counts (self);
  if (counts_height + self->n_runs * LEAST_PITCH_OVER_COUNTS > self->area.height)
    counts_height = 0;
  size_rows (&bars, self->area.height - counts_height);
  place_columns (&bars);
  if (any_known)
    wg_plot_add_x_grid (self, &bars.axis, self->measure,
                        (WgRect){ 0, self->area.y, 0, bars.pitch * bars.n_rows });
  for (guint i = 0; i < bars.n_rows; i++)
    add_row (&bars, &rows[i], self->area.y + i * bars.pitch);

  /* The ticks' room, which was kept at the bottom, is used right under the bars. */
  self->area.height += TICK_ROOM;
  wg_plot_take_top (self, bars.pitch * bars.n_rows + TICK_ROOM);
  if (counts_height > 0)
    wg_plot_add_counts (self);
  if (bars.n_rows == self->n_runs)
    wg_plot_raise_small_print (self);
}
