/* The Why chart: what limits one run, under a headline, in as many columns and as large as there is room for.
 */
#include "gpu/model/estimate-words.h"
#include "gpu/model/titles.h"
#include "ui/charts/plot.h"
#include "ui/charts/why-column.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <math.h>

#define SIDE_MARGIN 24.0F
#define END_MARGIN 12.0F
#define SECTION_GAP 16.0F
#define MAX_EXTRA_GAP 14.0F
#define COLUMN_GAP 32.0F
#define LEFT_COLUMN_SHARE 0.54F
#define TWO_COLUMNS_WIDTH 840.0F
#define TWO_LIVE_COLUMNS_WIDTH 930.0F /* the buttons need room too */
#define HEADLINE_TEXT 24.0F
#define NARROW_HEADLINE_TEXT 18.0F

/* The chart is enlarged until it fills its height, or is only this wide in its own lengths. */
#define LEAST_ENLARGED_WIDTH 680.0F
#define MAX_WINDOW_ZOOM 1.5F
/* A picture shrinks this far before it asks for more height, and further only if it gets none. */
#define SNUG_PICTURE_ZOOM 0.8F
#define MIN_PICTURE_ZOOM 0.2F
#define ZOOM_STEP 0.97F

typedef void (*Section) (WgWhyColumn *column);

const WgReport *
wg_why_get_report (const WgChart *chart)
{
  if (chart->current != NULL || chart->reports->len == 0)
    return chart->current;

  for (guint i = 0; i < chart->reports->len; i++)
    if (wg_why_get_estimate (chart->reports->pdata[i]) != NULL)
      return chart->reports->pdata[i];
  return chart->reports->pdata[0];
}

const WgEstimate *
wg_why_get_estimate (const WgReport *report)
{
  return report == NULL || report->failure != NULL || wg_report_has_errors (report) ? NULL : report->estimate;
}

/* The top of the page */

static char *
format_measured (const WgReport *report)
{
  g_autofree char *time = wg_measure_format_ms (report->timing->median_ms);

  return g_strdup_printf (_ ("Measured: %s"), time);
}

/* A picture is seen without the window, so it says what ran. */
static void
add_launch (WgWhyColumn *self)
{
  const WgReport *report = self->report;
  const char *title = report->label != NULL ? report->label : wg_title_translate (report->title);
  g_autoptr (GString) text = g_string_new (self->chart->title != NULL ? self->chart->title : title);
  g_autofree char *grid = wg_dim3_format_size (report->grid);
  g_autofree char *block = wg_dim3_format_size (report->block);

  g_string_append (text, " · ");
  for (guint i = 0; i < report->constants->len; i++) {
    const WgConstant *constant = &g_array_index (report->constants, WgConstant, i);

    g_string_append_printf (text, "%s = %" PRId64 ", ", constant->name, constant->value);
  }
  g_string_append_printf (text, _ ("grid %s, block %s"), grid, block);
  for (guint i = 0; report->options != NULL && report->options[i] != NULL; i++)
    g_string_append_printf (text, ", %s", report->options[i]);
  wg_why_add_paragraph (self,
                        (WgLabel){ .text = text->str, .size = WG_WHY_TEXT, .colour = self->palette->dim }, 2);
}

static const char *
get_doubt (const WgWhyColumn *self)
{
  const WgTiming *timing = self->report->timing;

  if (timing->warm_cache)
    return _ ("It was measured with L2 warm, but the estimate is for a flushed L2.");
  if (timing->median_ms < self->estimate->low_ms || timing->median_ms > self->estimate->high_ms)
    return _ ("The measured time lies outside that range, so the reasons below may be incomplete.");
  return NULL;
}

static void
add_top (WgWhyColumn *self)
{
  const WgTiming *timing = self->report->timing;
  WgLabel headline = { .text = wg_estimate_get_headline (self->estimate),
                       .size = self->width < WG_WHY_NARROW_WIDTH ? NARROW_HEADLINE_TEXT : HEADLINE_TEXT,
                       .font = WG_FONT_BOLD };
  g_autofree char *summary = wg_estimate_format_summary (self->estimate);
  g_autofree char *sentences = g_strjoin (" ", summary, timing != NULL ? get_doubt (self) : NULL, NULL);

  if (!self->chart->is_live)
    add_launch (self);

  float top = self->y;
  if (timing != NULL) {
    g_autofree char *measured = format_measured (self->report);

    wg_why_add_paragraph (self, (WgLabel){ .text = measured, .size = headline.size, .font = WG_FONT_BOLD },
                          1);
    headline.size = self->width < WG_WHY_NARROW_WIDTH ? WG_WHY_TEXT : NARROW_HEADLINE_TEXT;
  }
  wg_why_add_paragraph (self, headline, 3);
  wg_why_add_paragraph (self,
                        (WgLabel){ .text = sentences, .size = WG_WHY_TEXT, .colour = self->palette->dim }, 6);

  g_autofree char *tooltip = g_strconcat (headline.text, "\n", sentences, NULL);
  wg_why_add_hit (self, (WgRect){ self->x, top, self->width, self->y - top }, WG_WHY_N_ROWS, tooltip);
}

static void
add_small_print (WgWhyColumn *self)
{
  const WgTiming *timing = self->report->timing;
  g_autoptr (GString) text = g_string_new (NULL);

  if (timing != NULL) {
    g_autofree char *method = wg_timing_format_method (timing);

    g_string_append_printf (text, _ ("The solid bar is measured on the %s: %s."), self->report->device_name,
                            method);
    g_string_append_c (text, ' ');
  }
  g_string_append (text, timing != NULL
                             ? _ ("All else is estimated.")
                             : _ ("Everything here is estimated from a sample of the blocks, not measured."));
  wg_why_add_remark (self, text->str);
}

/* Layout */

/* @sections ends with NULL. */
static void
add_sections (WgWhyColumn *self, const Section *sections, float gap)
{
  for (; *sections != NULL; sections++) {
    float before = self->y;

    self->y += gap;
    (*sections) (self);
    if (self->y <= before + gap)
      self->y = before;
  }
}

static void
add_two_columns (WgWhyColumn *self, float gap)
{
  WgWhyColumn left = *self, right = *self;

  left.width = floorf ((self->width - COLUMN_GAP) * LEFT_COLUMN_SHARE);
  right.x += left.width + COLUMN_GAP;
  right.width -= left.width + COLUMN_GAP;
  add_sections (&left, (const Section[]){ wg_why_add_parts, wg_why_add_bytes, NULL }, gap);
  add_sections (&right, (const Section[]){ wg_why_add_lines, wg_why_add_remedies, NULL }, gap);
  self->y = MAX (left.y, right.y);
}

/* Draws the whole chart in @scene, and returns the height that it takes there. */
static float
draw (const WgPlot *plot, WgScene *scene, float zoom, float gap)
{
  static const Section in_order[] = { wg_why_add_parts, wg_why_add_bytes, wg_why_add_lines,
                                      wg_why_add_remedies, NULL };
  /* A small window shows only the top, so there the advice comes early. */
  static const Section advice_early[] = { wg_why_add_parts, wg_why_add_remedies, wg_why_add_lines,
                                          wg_why_add_bytes, NULL };
  const WgReport *report = wg_why_get_report (plot->chart);
  WgWhyColumn page = { .chart = plot->chart,
                       .report = report,
                       .estimate = report->estimate,
                       .palette = plot->palette,
                       .scene = scene,
                       .zoom = zoom,
                       .x = SIDE_MARGIN,
                       .y = plot->chart->is_live ? 0 : END_MARGIN,
                       .width = MAX (scene->width / zoom - 2 * SIDE_MARGIN, 1) };

  add_top (&page);
  if (scene->width / zoom >= (plot->chart->is_live ? TWO_LIVE_COLUMNS_WIDTH : TWO_COLUMNS_WIDTH))
    add_two_columns (&page, gap);
  else
    add_sections (&page, page.width < WG_WHY_NARROW_WIDTH && plot->chart->is_live ? advice_early : in_order,
                  gap);
  page.y += gap - WG_WHY_GAP;
  add_small_print (&page);
  return (page.y + END_MARGIN) * zoom;
}

static float
measure_height (const WgPlot *plot, float zoom, float gap)
{
  g_autoptr (WgScene) trial = wg_scene_new (plot->scene->width, plot->scene->height, 0);

  return draw (plot, trial, zoom, gap);
}

/* The window scrolls, so only a picture is ever made smaller to fit. */
static float
choose_zoom (const WgPlot *plot)
{
  float zoom = MAX (plot->scene->width / LEAST_ENLARGED_WIDTH, 1);
  float least = plot->chart->is_live ? 1 : MIN_PICTURE_ZOOM;

  if (plot->chart->is_live)
    zoom = MIN (zoom, MAX_WINDOW_ZOOM);
  while (zoom > least && measure_height (plot, zoom, SECTION_GAP) > plot->scene->height)
    zoom = MAX (zoom * ZOOM_STEP, least);
  return zoom;
}

/* Two charts side by side have type of one size. */
static float
choose_shared_zoom (const WgPlot *plot)
{
  WgChart other = *plot->chart;
  WgPlot other_plot = *plot;

  other.current = plot->chart->beside;
  other.beside = wg_why_get_report (plot->chart);
  other_plot.chart = &other;
  return MIN (choose_zoom (plot), choose_zoom (&other_plot));
}

static void
add_page (WgPlot *plot)
{
  plot->best_height = measure_height (plot, plot->chart->is_live ? 1 : SNUG_PICTURE_ZOOM, SECTION_GAP);

  /* Some of the height that is left over goes between the sections. */
  gboolean is_paired = wg_why_get_estimate (plot->chart->beside) != NULL;
  float zoom = is_paired ? choose_shared_zoom (plot) : choose_zoom (plot);
  float tight = measure_height (plot, zoom, SECTION_GAP);
  float loose = measure_height (plot, zoom, SECTION_GAP + MAX_EXTRA_GAP);
  float looseness = is_paired ? 0 : CLAMP ((plot->scene->height - tight) / (loose - tight), 0, 1);
  draw (plot, plot->scene, zoom, SECTION_GAP + floorf (looseness * MAX_EXTRA_GAP));
}

static void
explain_absence (WgPlot *plot, const WgReport *report)
{
  if (report == NULL && plot->chart->awaits_run) {
    wg_plot_add_emptiness (plot, _ ("Working It Out…"), _ ("The estimate comes when the run has finished."));
  } else if (report == NULL) {
    wg_plot_add_emptiness (plot, _ ("No Run to Explain"),
                           _ ("Once a kernel has run, this page says what limits its speed."));
  } else if (report->failure != NULL) {
    wg_plot_add_emptiness (plot, _ ("Could Not Run"), report->failure);
  } else if (wg_report_has_errors (report)) {
    wg_plot_add_emptiness (plot, _ ("Mistakes Come First"),
                           _ ("This run has a mistake, so its time would mean little. Mend it, and this page "
                              "says what limits the kernel’s speed."));
  } else {
    g_autofree char *measured = report->timing != NULL ? format_measured (report) : NULL;

    wg_plot_add_emptiness (plot, measured != NULL ? measured : _ ("No Estimate"),
                           report->why_no_estimate != NULL
                               ? report->why_no_estimate
                               : _ ("This run has no estimate. Run the kernel again to get one."));
  }
}

void
wg_plot_why (WgPlot *self)
{
  const WgReport *report = wg_why_get_report (self->chart);

  if (wg_why_get_estimate (report) != NULL)
    add_page (self);
  else
    explain_absence (self, report);
}
