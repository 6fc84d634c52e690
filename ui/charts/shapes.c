/* The Block Shapes chart: a heat map over blockDim.x and blockDim.y, one for each kernel that has several. */
#include "ui/charts/plot.h"
#include "ui/scene/font.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_MAPS 4
#define MAPS_A_ROW 2
#define BEST_CELL_HEIGHT 26.0F
#define LEAST_CELL_WIDTH 24.0F
#define GREATEST_CELL_HEIGHT 340.0F
#define GREATEST_CELL_WIDTH 400.0F
#define GREATEST_CELL_TEXT 20.0F
#define ROW_LABEL_ROOM 108.0F
#define COLUMN_LABEL_ROOM 38.0F
#define MAP_HEADING 20.0F
#define KEY_WIDTH 160.0F
#define KEY_STEPS 32

typedef struct {
  WgPlot *plot;
  GArray *columns; /* of WgDim3 with only x, ascending */
  GArray *rows;    /* of WgDim3 with only y and z, ascending */
  WgReading min;
  WgReading max;
} HeatMap;

/* Marks the runs of the first few series that have more than one shape. Returns how many series have. */
static guint
choose_series (WgPlot *plot)
{
  const WgFactor *block = wg_factors_find (plot->factors, WG_FACTOR_BLOCK);
  g_auto (GStrv) names = wg_factors_name_series (plot->factors, block);
  guint n_series, n_maps = 0;
  g_autofree guint *series = wg_factors_number_groups ((const char *const *) names, &n_series);
  g_autofree const char **first_shapes = g_new0 (const char *, n_series);
  g_autofree guint *maps = g_new0 (guint, n_series); /* from 1; 0 is none */

  /* From the end, so that the latest runs are the ones that get the room. */
  for (guint i = plot->n_runs; i-- > 0;) {
    if (first_shapes[series[i]] == NULL)
      first_shapes[series[i]] = block->values[i];
    else if (maps[series[i]] == 0 && g_strcmp0 (first_shapes[series[i]], block->values[i]) != 0)
      maps[series[i]] = ++n_maps;
  }

  for (guint i = 0; i < plot->n_runs; i++)
    plot->runs[i].shown = maps[series[i]] > 0 && maps[series[i]] <= MAX_MAPS;
  return n_maps;
}

static int
compare_sizes (const void *a, const void *b)
{
  const WgDim3 *first = a, *second = b;

  if (first->z != second->z)
    return first->z < second->z ? -1 : 1;
  if (first->y != second->y)
    return first->y < second->y ? -1 : 1;
  return (first->x > second->x) - (first->x < second->x);
}

static guint
find_size (GArray *sizes, WgDim3 size)
{
  guint index = 0;

  while (index < sizes->len && compare_sizes (&g_array_index (sizes, WgDim3, index), &size) < 0)
    index++;
  if (index == sizes->len || compare_sizes (&g_array_index (sizes, WgDim3, index), &size) != 0)
    g_array_insert_val (sizes, index, size);
  return index;
}

static guint
find_column (const HeatMap *heat, const WgPlotRun *run)
{
  return find_size (heat->columns, (WgDim3){ run->report->block.x, 1, 1 });
}

static guint
find_row (const HeatMap *heat, const WgPlotRun *run)
{
  return find_size (heat->rows, (WgDim3){ run->report->block.y, run->report->block.z, 1 });
}

/* By ratio, so that a few very slow shapes do not make all the good ones look alike. Strong is better. */
static WgColour
choose_fill (const HeatMap *heat, double value)
{
  double position = 0.5;

  if (heat->max.value > heat->min.value)
    position = heat->min.value > 0 ? log (value / heat->min.value) / log (heat->max.value / heat->min.value)
                                   : value / heat->max.value;
  return wg_ramp_colour (heat->plot->palette->ramp,
                         wg_measure_more_is_better (heat->plot->measure) ? position : 1 - position);
}

static void
add_key (const HeatMap *heat)
{
  WgPlot *plot = heat->plot;
  gboolean rises = wg_measure_more_is_better (plot->measure);
  g_autofree char *worst = wg_measure_format_reading (plot->measure, rises ? heat->min : heat->max);
  g_autofree char *best = wg_measure_format_reading (plot->measure, rises ? heat->max : heat->min);
  WgLabel label = { .text = wg_scene_printf (plot->scene, _ ("worst, %s"), worst),
                    .at = { plot->area.x, plot->area.y + WG_PLOT_LINE / 2 },
                    .size = WG_PLOT_SMALL_TEXT,
                    .colour = plot->palette->dim };

  label.at.x = roundf (label.at.x + wg_plot_add_label (plot, label).width + WG_PLOT_GAP);
  for (guint i = 0; i < KEY_STEPS; i++)
    wg_scene_fill (plot->scene,
                   (WgRect){ label.at.x + i * KEY_WIDTH / KEY_STEPS, roundf (label.at.y) - 5,
                             KEY_WIDTH / KEY_STEPS + 1, 10 },
                   0, wg_ramp_colour (plot->palette->ramp, i / (KEY_STEPS - 1.0)));
  label.text = wg_scene_printf (plot->scene, _ ("best, %s"), best);
  label.at.x += KEY_WIDTH + WG_PLOT_GAP;
  wg_plot_add_label (plot, label);
  wg_plot_take_top (plot, WG_PLOT_LINE + WG_PLOT_GAP);
}

static void
add_cell (const HeatMap *heat, const WgPlotRun *run, WgRect rect)
{
  WgPlot *plot = heat->plot;
  const WgPalette *palette = plot->palette;
  const WgReading *reading = &run->reading;
  gboolean is_best =
      reading->known && heat->max.value > heat->min.value &&
      reading->value == (wg_measure_more_is_better (plot->measure) ? heat->max.value : heat->min.value);
  WgCell cell = { .rect = wg_rect_inset (rect, MIN (1, MIN (rect.width, rect.height) / 8)),
                  .radius = 3,
                  .fill = reading->known ? choose_fill (heat, reading->value) : palette->panel,
                  .pattern = reading->known ? WG_HATCHING_NONE : WG_HATCHING_LINES,
                  .pattern_colour = palette->neutral,
                  .stroke_width = run->report == plot->chart->current ? 2.5F : 0,
                  .stroke = palette->hues[1] };
  if (reading->known && reading->estimated) {
    cell.pattern = WG_HATCHING_LINES;
    cell.pattern_colour = wg_colour_mix (cell.fill, wg_colour_ink (cell.fill), 0.18);
  }

  gboolean is_fault = run->report->failure != NULL || wg_report_has_errors (run->report);
  g_autofree char *text = reading->known ? wg_measure_format_reading (plot->measure, *reading)
                                         : g_strdup (wg_measure_get_verdict (plot->measure, run->report));
  WgLabel label = { .text = text,
                    .at = wg_rect_centre (rect),
                    .align = 0.5F,
                    .font = is_best ? WG_FONT_BOLD : WG_FONT_PLAIN,
                    .colour = reading->known ? wg_colour_ink (cell.fill)
                              : is_fault     ? palette->error
                                             : palette->dim };

  float size = CLAMP (MIN (rect.height / 3.5F, rect.width / 7), WG_PLOT_SMALL_TEXT + 1, GREATEST_CELL_TEXT);
  label.size = wg_font_fit (text, floorf (size), label.font, rect.width - WG_PLOT_GAP);
  wg_scene_add_cell (plot->scene, cell);
  if (label.size >= WG_PLOT_SMALL_TEXT - 3)
    wg_plot_try_label (plot, label, rect);
  wg_plot_add_hit (plot, rect, run, NULL);
}

static void
add_side_labels (const HeatMap *heat, WgRect first, WgRect within)
{
  WgPlot *plot = heat->plot;
  float bottom = first.y + heat->rows->len * first.height;
  gboolean has_z = g_array_index (heat->rows, WgDim3, heat->rows->len - 1).y != 1;
  WgLabel label = { .text = has_z ? "y × z" : "blockDim.y",
                    .at = { within.x + 1, (first.y + bottom) / 2 },
                    .size = WG_PLOT_SMALL_TEXT + 1 };

  wg_plot_add_label (plot, label);
  label.text = "blockDim.x";
  label.at =
      (WgPoint){ first.x + heat->columns->len * first.width / 2, bottom + COLUMN_LABEL_ROOM - WG_PLOT_GAP };
  label.align = 0.5F;
  wg_plot_add_label (plot, label);

  label.size = WG_PLOT_SMALL_TEXT;
  label.colour = plot->palette->dim;
  for (guint i = 0; i < heat->columns->len + heat->rows->len; i++) {
    gboolean is_column = i < heat->columns->len;
    guint index = is_column ? i : i - heat->columns->len;
    g_autofree char *text =
        wg_dim3_format_size (g_array_index (is_column ? heat->columns : heat->rows, WgDim3, index));

    label.text = text;
    label.align = is_column ? 0.5F : 1;
    label.at = is_column
                   ? (WgPoint){ first.x + (index + 0.5F) * first.width, bottom + WG_PLOT_SMALL_TEXT - 1 }
                   : (WgPoint){ first.x - WG_PLOT_GAP, first.y + (index + 0.5F) * first.height };
    wg_plot_try_label (plot, label, within);
  }
}

static void
add_map (const HeatMap *heat, const guint *series, guint which, WgRect rect)
{
  WgPlot *plot = heat->plot;
  WgRect first = { rect.x + ROW_LABEL_ROOM, rect.y,
                   CLAMP ((rect.width - ROW_LABEL_ROOM) / heat->columns->len, 0.1F, GREATEST_CELL_WIDTH),
                   CLAMP ((rect.height - COLUMN_LABEL_ROOM) / heat->rows->len, 0.1F, GREATEST_CELL_HEIGHT) };
  g_autofree gboolean *filled = g_new0 (gboolean, (size_t) heat->columns->len * heat->rows->len);

  add_side_labels (heat, first, rect);
  /* Where a shape was run twice, the later run shows. */
  for (guint i = plot->n_runs; i-- > 0;) {
    guint column = find_column (heat, &plot->runs[i]), row = find_row (heat, &plot->runs[i]);
    if (series[i] != which || filled[row * heat->columns->len + column])
      continue;

    filled[row * heat->columns->len + column] = TRUE;
    add_cell (
        heat, &plot->runs[i],
        (WgRect){ first.x + column * first.width, first.y + row * first.height, first.width, first.height });
  }
}

static void
add_maps (const HeatMap *heat)
{
  WgPlot *plot = heat->plot;
  g_auto (GStrv) names =
      wg_factors_name_series (plot->factors, wg_factors_find (plot->factors, WG_FACTOR_BLOCK));
  guint n_maps;
  g_autofree guint *series = wg_factors_number_groups ((const char *const *) names, &n_maps);
  gboolean fits_beside =
      MAPS_A_ROW * (ROW_LABEL_ROOM + heat->columns->len * 2 * LEAST_CELL_WIDTH) <= plot->area.width;
  guint n_across = n_maps > 1 && fits_beside ? MAPS_A_ROW : 1, n_down = (n_maps + n_across - 1) / n_across;
  float heading = n_maps > 1 ? MAP_HEADING : 0, gap = n_across > 1 ? 2 * WG_PLOT_GAP : 0;
  float width = (plot->area.width + gap) / n_across, height = plot->area.height / n_down;

  wg_plot_ask_for_height (
      plot, n_down * (heading + COLUMN_LABEL_ROOM + MIN (heat->rows->len, 32) * BEST_CELL_HEIGHT));
  for (guint i = 0, map = 0; i < plot->n_runs; i++) {
    if (series[i] != map)
      continue;

    guint across = map % n_across, down = map / n_across;
    WgRect rect = { plot->area.x + across * width, plot->area.y + down * height + heading, width - gap,
                    height - heading };
    if (n_maps > 1)
      wg_plot_add_label (plot, (WgLabel){ .text = names[i],
                                          .at = { rect.x + ROW_LABEL_ROOM, rect.y - heading / 2 },
                                          .size = WG_PLOT_SMALL_TEXT + 1,
                                          .max_width = MAX (rect.width - ROW_LABEL_ROOM, 1),
                                          .font = WG_FONT_BOLD });
    add_map (heat, series, map++, rect);
  }
}

void
wg_plot_shapes (WgPlot *self)
{
  guint n_maps = choose_series (self), n_runs = self->n_runs;
  if (n_maps == 0) {
    wg_plot_add_emptiness (self, _ ("Only One Block Shape So Far"),
                           _ ("This map needs runs of one kernel that differ only in their block. Change the "
                              "block, or set up a sweep over block shapes."));
    return;
  }

  wg_plot_drop_hidden (self);
  g_autoptr (GArray) columns = g_array_new (FALSE, FALSE, sizeof (WgDim3));
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (WgDim3));
  HeatMap heat = { self, columns, rows, { .value = INFINITY }, { 0 } };
  for (guint i = 0; i < self->n_runs; i++) {
    const WgPlotRun *run = &self->runs[i];

    find_column (&heat, run);
    find_row (&heat, run);
    if (run->reading.known && run->reading.value < heat.min.value)
      heat.min = run->reading;
    if (run->reading.known && run->reading.value > heat.max.value)
      heat.max = run->reading;
  }

  wg_plot_add_heading (self, wg_measure_get_explanation (self->measure));
  if (heat.max.value > heat.min.value)
    add_key (&heat);
  wg_plot_note_absences (self);
  if (n_maps > MAX_MAPS)
    wg_plot_add_note (self,
                      ngettext ("Only the latest maps fit; %u run is left out.",
                                "Only the latest maps fit; %u runs are left out.", n_runs - self->n_runs),
                      n_runs - self->n_runs);
  wg_plot_add_small_print (self);
  add_maps (&heat);
}
