/* A plot's runs, and the labels, markers, hits and grids that every chart draws with. */
#include "ui/charts/plot.h"

#include "ui/charts/describe.h"
#include "ui/scene/font.h"

#include <math.h>

#define SIDE_MARGIN 24.0F
#define END_MARGIN 14.0F
#define LABEL_CLEARANCE 2.0F

static void
name_runs (WgPlot *self)
{
  g_clear_pointer (&self->factors, wg_factors_free);
  g_strfreev (self->names);

  g_ptr_array_set_size (self->reports, 0);
  for (guint i = 0; i < self->n_runs; i++)
    g_ptr_array_add (self->reports, (void *) self->runs[i].report);

  self->factors = wg_factors_new (self->reports);
  if (wg_measure_is_timed (self->measure) && self->measure != WG_MEASURE_ESTIMATE)
    wg_factors_mark_estimates (self->factors);
  self->names = wg_factors_name_runs (self->factors);
  for (guint i = 0; i < self->n_runs; i++)
    self->runs[i].name = self->names[i];
}

WgPlot *
wg_plot_new (const WgChart *chart, const WgViewport *viewport, WgMeasure measure)
{
  WgPlot *self = g_new0 (WgPlot, 1);

  self->chart = chart;
  self->palette = wg_palette_get (viewport);
  self->scene = wg_scene_new (viewport->width, viewport->height, self->palette->background);
  self->measure = measure;
  self->area = (WgRect){ SIDE_MARGIN, END_MARGIN, MAX (viewport->width - 2 * SIDE_MARGIN, 1),
                         viewport->height - 2 * END_MARGIN };
  self->notes = g_ptr_array_new_with_free_func (g_free);
  self->taken = g_array_new (FALSE, FALSE, sizeof (WgRect));
  self->reports = g_ptr_array_new ();

  self->n_runs = chart->reports->len;
  self->runs = g_new0 (WgPlotRun, self->n_runs + 1);
  for (guint i = 0; i < self->n_runs; i++) {
    const WgReport *report = chart->reports->pdata[i];

    self->runs[i] = (WgPlotRun){ report, i, NULL, wg_measure_read_best (measure, report), TRUE };
  }
  name_runs (self);
  return self;
}

void
wg_plot_free (WgPlot *self)
{
  g_clear_pointer (&self->scene, wg_scene_free);
  wg_factors_free (self->factors);
  g_strfreev (self->names);
  g_ptr_array_unref (self->reports);
  g_ptr_array_unref (self->notes);
  g_array_unref (self->taken);
  g_free (self->runs);
  g_free (self->emptiness);
  g_free (self);
}

void
wg_plot_drop_hidden (WgPlot *self)
{
  guint kept = 0;

  for (guint i = 0; i < self->n_runs; i++)
    if (self->runs[i].shown)
      self->runs[kept++] = self->runs[i];
  if (kept == self->n_runs)
    return;

  self->n_runs = kept;
  name_runs (self);
}

void
wg_plot_ask_for_height (WgPlot *self, float height)
{
  self->best_height = self->scene->height - self->area.height + height;
}

void
wg_plot_take_top (WgPlot *self, float height)
{
  self->area.y += height;
  self->area.height -= height;
}

WgRect
wg_plot_add_label (WgPlot *self, WgLabel label)
{
  WgRect bounds = wg_font_label_bounds (&label);

  if (label.colour == 0)
    label.colour = self->palette->text;
  wg_scene_add_label (self->scene, label);
  g_array_append_val (self->taken, bounds);
  return bounds;
}

static gboolean
is_clear (const WgPlot *self, WgRect rect)
{
  for (guint i = self->taken->len; i-- > 0;)
    if (wg_rect_overlaps (rect, g_array_index (self->taken, WgRect, i)))
      return FALSE;
  return TRUE;
}

gboolean
wg_plot_try_label (WgPlot *self, WgLabel label, WgRect within)
{
  WgRect bounds = wg_font_label_bounds (&label);
  WgRect padded = { bounds.x - 2 * LABEL_CLEARANCE, bounds.y - LABEL_CLEARANCE,
                    bounds.width + 4 * LABEL_CLEARANCE, bounds.height + 2 * LABEL_CLEARANCE };

  if (!wg_rect_contains (within, (WgPoint){ bounds.x, bounds.y }) ||
      !wg_rect_contains (within, (WgPoint){ bounds.x + bounds.width, bounds.y + bounds.height }) ||
      !is_clear (self, padded))
    return FALSE;

  wg_plot_add_label (self, label);
  return TRUE;
}

WgRect
wg_plot_add_backed_label (WgPlot *self, WgLabel label)
{
  WgRect bounds = wg_plot_add_label (self, label);

  wg_scene_fill (self->scene, wg_rect_inset (bounds, -LABEL_CLEARANCE), 0, self->palette->background);
  return bounds;
}

WgColour
wg_plot_get_series_colour (const WgPlot *self, guint series)
{
  return self->palette->hues[series % WG_N_HUES];
}

static void
add_shape (WgScene *scene, WgPoint at, guint shape, float radius, WgColour fill)
{
  float reach = radius * 1.3F, x = at.x, y = at.y;
  float tip = shape == 3 ? -reach : reach;

  /* The square fits inside the circle, so that it cannot hide it. */
  radius += shape == 0 ? 0.75F : -1.25F;
  if (shape < 2)
    wg_scene_fill (scene, (WgRect){ x - radius, y - radius, 2 * radius, 2 * radius }, shape == 0 ? radius : 0,
                   fill);
  else if (shape == 2)
    wg_scene_add_polygon (
        scene,
        (WgPolygon){ { { x, y - reach }, { x + reach, y }, { x, y + reach }, { x - reach, y } }, fill });
  else
    wg_scene_add_polygon (
        scene,
        (WgPolygon){
            { { x - reach, y - tip * 0.7F }, { x + reach, y - tip * 0.7F }, { x, y + tip }, { x, y + tip } },
            fill });
}

void
wg_plot_add_marker (WgPlot *self, WgPoint at, guint series, gboolean hollow)
{
  /* Five shapes and six hues give thirty series that differ, and neighbours differ in both. */
  const guint n_shapes = 5;
  WgRect bounds = wg_rect_inset ((WgRect){ at.x, at.y, 0, 0 }, -WG_PLOT_MARKER);

  add_shape (self->scene, at, series % n_shapes, WG_PLOT_MARKER, wg_plot_get_series_colour (self, series));
  if (hollow)
    add_shape (self->scene, at, series % n_shapes, WG_PLOT_MARKER - 2, self->palette->background);
  g_array_append_val (self->taken, bounds);
}

void
wg_plot_add_whisker (WgPlot *self, WgPoint from, WgPoint to, float reach, WgColour colour)
{
  const float width = 1.5F;
  WgPoint cap = from.x == to.x ? (WgPoint){ reach, 0 } : (WgPoint){ 0, reach };
  const WgPoint ends[] = { from, to };

  /* A range too small to see would look like a blot. */
  if (hypotf (to.x - from.x, to.y - from.y) < 2 * width)
    return;

  wg_scene_add_line (self->scene, from, to, width, colour);
  for (guint i = 0; reach > 0 && i < G_N_ELEMENTS (ends); i++)
    wg_scene_add_line (self->scene, (WgPoint){ ends[i].x - cap.x, ends[i].y - cap.y },
                       (WgPoint){ ends[i].x + cap.x, ends[i].y + cap.y }, width, colour);
}

void
wg_plot_add_hit (WgPlot *self, WgRect rect, const WgPlotRun *run, const char *tooltip)
{
  g_autofree char *text = tooltip != NULL ? g_strdup (tooltip) : wg_describe_run (run->report, run->name);

  wg_scene_add_hit (self->scene,
                    (WgHit){ .rect = rect,
                             .target = { .kind = WG_PICK_NOTE,
                                         .index = run != NULL ? run->index : WG_PLOT_NO_RUN,
                                         .tooltip = wg_scene_printf (self->scene, "%s", text) } });
}

static WgLabel
make_tick_label (WgPlot *self, WgMeasure measure, double tick)
{
  g_autofree char *text =
      measure == WG_MEASURE_AUTO ? g_strdup_printf ("%.10g", tick) : wg_measure_format_tick (measure, tick);

  return (WgLabel){ .text = wg_scene_printf (self->scene, "%s", text),
                    .size = WG_PLOT_SMALL_TEXT,
                    .colour = self->palette->dim };
}

static void
add_rule (WgPlot *self, WgRect rect, gboolean is_zero)
{
  rect.x = floorf (rect.x);
  rect.y = floorf (rect.y);
  wg_scene_fill (self->scene, rect, 0, is_zero ? self->palette->border : self->palette->neutral);
}

void
wg_plot_add_x_grid (WgPlot *self, const WgAxis *axis, WgMeasure measure, WgRect frame)
{
  for (guint i = 0; i < axis->n_ticks; i++) {
    WgLabel label = make_tick_label (self, measure, axis->ticks[i]);

    label.at = (WgPoint){ wg_axis_place (axis, axis->ticks[i]), frame.y + frame.height + WG_PLOT_SMALL_TEXT };
    label.align = 0.5F;
    add_rule (self, (WgRect){ label.at.x, frame.y, 1, frame.height }, axis->ticks[i] == 0);
    wg_plot_try_label (self, label, (WgRect){ 0, 0, self->scene->width, self->scene->height });
  }
}

void
wg_plot_add_y_grid (WgPlot *self, WgAxis *axis, WgMeasure measure, WgRect *frame)
{
  WgLabel labels[WG_AXIS_MAX_TICKS];
  float room = 0;

  for (guint i = 0; i < axis->n_ticks; i++) {
    labels[i] = make_tick_label (self, measure, axis->ticks[i]);
    room = MAX (room, wg_font_label_bounds (&labels[i]).width + WG_PLOT_GAP);
  }

  frame->x += room;
  frame->width -= room;
  axis->start = frame->y + frame->height;
  axis->end = frame->y;
  for (guint i = 0; i < axis->n_ticks; i++) {
    labels[i].at = (WgPoint){ frame->x - WG_PLOT_GAP, wg_axis_place (axis, axis->ticks[i]) };
    labels[i].align = 1;
    add_rule (self, (WgRect){ frame->x, labels[i].at.y, frame->width, 1 }, axis->ticks[i] == 0);
    wg_plot_try_label (self, labels[i], (WgRect){ 0, 0, self->scene->width, self->scene->height });
  }
}
