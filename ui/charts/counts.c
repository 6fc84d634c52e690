/* A table of all the simulator's counts, for the room that a Compare chart of one of them leaves. */
#include "ui/charts/plot.h"
#include "ui/scene/font.h"

#include <glib/gi18n.h>

#define ROW_HEIGHT 26.0F
#define HEADING_HEIGHT 48.0F
#define COLUMN_GAP 18.0F
#define LEAST_NAMES_WIDTH 110.0F
/* Any wider, and the eye loses its row between the name and the figures. */
#define GREATEST_WIDTH 912.0F

static float
measure_column (WgMeasure measure)
{
  return wg_font_measure (wg_measure_get_name (measure), WG_PLOT_SMALL_TEXT, WG_FONT_BOLD) + COLUMN_GAP;
}

static float
measure_columns (void)
{
  float width = 0;

  for (WgMeasure measure = WG_MEASURE_SECTORS; measure < WG_N_MEASURES; measure++)
    width += measure_column (measure);
  return width;
}

/* Without a @run it is the row of headings. */
static void
add_row (WgPlot *self, const WgPlotRun *run)
{
  WgRect row = { self->area.x, self->area.y, MIN (self->area.width, GREATEST_WIDTH), ROW_HEIGHT };
  float x = row.x + row.width - measure_columns ();
  WgLabel label = { .text = run != NULL ? run->name : _ ("All counts"),
                    .at = { row.x, wg_rect_centre (row).y },
                    .size = WG_PLOT_SMALL_TEXT + 1,
                    .max_width = x - row.x,
                    .font =
                        run == NULL || run->report == self->chart->current ? WG_FONT_BOLD : WG_FONT_PLAIN };

  wg_plot_add_label (self, label);
  label.align = 1;
  label.max_width = 0;
  label.size = run != NULL ? label.size : WG_PLOT_SMALL_TEXT;
  for (WgMeasure measure = WG_MEASURE_SECTORS; measure < WG_N_MEASURES; measure++) {
    WgReading reading = run != NULL ? wg_measure_read (measure, run->report) : (WgReading){ 0 };
    g_autofree char *figure = reading.known ? wg_measure_format_reading (measure, reading) : g_strdup ("–");

    label.text = run != NULL ? figure : wg_measure_get_name (measure);
    label.at.x = x += measure_column (measure);
    label.colour = measure == self->measure ? self->palette->text : self->palette->dim;
    wg_plot_add_label (self, label);
  }

  row = (WgRect){ row.x, roundf (row.y + ROW_HEIGHT), row.width, 1 };
  wg_scene_fill (self->scene, row, 0, run != NULL ? self->palette->neutral : self->palette->border);
  wg_plot_take_top (self, ROW_HEIGHT);
}

float
wg_plot_measure_counts (const WgPlot *self)
{
  guint n_known = 0;

  for (guint i = 0; i < self->n_runs; i++)
    n_known += self->runs[i].reading.known;
  if (n_known == 0 || measure_columns () + LEAST_NAMES_WIDTH > self->area.width)
    return 0;
  return HEADING_HEIGHT + n_known * ROW_HEIGHT;
}

void
wg_plot_add_counts (WgPlot *self)
{
  wg_plot_take_top (self, HEADING_HEIGHT - ROW_HEIGHT);
  add_row (self, NULL);
  for (guint i = 0; i < self->n_runs; i++)
    if (self->runs[i].reading.known)
      add_row (self, &self->runs[i]);
}
