/* The Roofline chart: each run's arithmetic rate against its operations a byte, under what its GPU can do. */
#include "gpu/model/estimate.h"
#include "ui/charts/describe.h"
#include "ui/charts/roofs.h"
#include "ui/scene/font.h"

#include <glib/gi18n.h>
#include <math.h>

#define BEST_HEIGHT 270.0F
#define X_AXIS_ROOM 42.0F
#define X_TICK_SPACING 70.0F
#define Y_TICK_SPACING 40.0F
#define MAX_LABEL_SHIFTS 16
#define MAX_SHIFTS_TO_CLEAR_ROOFS 9
#define MAX_LABELLED_RUNS 64
#define ROOM_FOR_NAMES 14 /* the axis goes on to this many times the rightmost point */
#define SECTOR_BYTES 32
#define LARGEST_WORK 1e30

typedef struct {
  double flops;
  double bytes;
  gboolean flops_are_declared; /* by the header's work line, and not counted */
  gboolean bytes_are_declared;
} Work;

/* The estimate has counted both. Without one, the header's operations stand in, with the sectors that the
 * simulator counted; and where it has not seen even the header's bytes, as for a library, those. */
static Work
read_work (const WgReport *report)
{
  const WgEstimate *estimate = report->estimate;
  WgReading sectors = wg_measure_read (WG_MEASURE_SECTORS, report);
  double counted_bytes = sectors.known ? sectors.value * SECTOR_BYTES : 0;
  Work work = { .flops_are_declared = estimate == NULL || estimate->flops <= 0,
                .bytes_are_declared = estimate == NULL && counted_bytes < report->work_bytes };

  work.flops = work.flops_are_declared ? report->work_flops : estimate->flops;
  work.bytes = estimate != NULL ? estimate->bytes.l1 : MAX (counted_bytes, report->work_bytes);
  return work;
}

static double
get_intensity (const WgPlotRun *run)
{
  Work work = read_work (run->report);

  return work.flops / work.bytes;
}

static WgPoint
place (const WgRoofs *roofs, const WgPlotRun *run)
{
  return (WgPoint){ wg_axis_place (&roofs->x, get_intensity (run)),
                    wg_axis_place (&roofs->y, run->reading.value) };
}

/* Why a run that has a time has no place on the chart; or NULL. */
static const char *
find_obstacle (const WgReport *report)
{
  Work work = read_work (report);

  if (work.flops < 1 && report->estimate != NULL)
    return _ ("it does no floating-point operations, so compare its time or its bandwidth");
  if (work.flops < 1)
    return _ ("it has no estimate, and no “// work:” line declares its operations");
  if (work.bytes < 1 || work.bytes >= LARGEST_WORK || work.flops >= LARGEST_WORK)
    return _ ("it has no traffic to global memory to set its operations against");
  return NULL;
}

/* Sets each run's reading to the rate of the operations that place it. Returns the first reason why a run has
 * a time but no place, or NULL. */
static char *
read_rates (WgPlot *plot)
{
  char *example = NULL;
  guint n_unplaced = 0;

  for (WgPlotRun *run = plot->runs; run < plot->runs + plot->n_runs; run++)
    run->reading = wg_measure_read_best (WG_MEASURE_TIME, run->report);
  wg_plot_note_absences (plot);

  for (WgPlotRun *run = plot->runs; run < plot->runs + plot->n_runs; run++) {
    const char *obstacle = run->reading.known ? find_obstacle (run->report) : NULL;

    if (obstacle != NULL && n_unplaced++ == 0)
      example = g_strdup_printf (_ ("“%s” has no place on a Roofline: %s."), run->name, obstacle);
    run->reading = wg_reading_make_rate (obstacle == NULL ? read_work (run->report).flops : 0, run->reading);
  }

  if (example != NULL)
    wg_plot_add_note (plot, "%s", example);
  if (n_unplaced > 1)
    wg_plot_add_note (plot, ngettext ("Nor has %u more run.", "Nor have %u more runs.", n_unplaced - 1),
                      n_unplaced - 1);
  return example;
}

static void
add_notes (const WgRoofs *roofs)
{
  WgPlot *plot = roofs->plot;
  const WgPlotRun *uncounted = NULL;
  guint n_declared = 0, n_uncounted = 0;
  gboolean shows_caches = wg_roofs_have_caches (roofs);

  for (const WgPlotRun *run = plot->runs; run < plot->runs + plot->n_runs; run++) {
    if (!run->reading.known)
      continue;

    Work work = read_work (run->report);
    shows_caches = shows_caches || wg_roofs_need_caches (roofs, get_intensity (run), run->reading.value);
    n_declared += work.flops_are_declared && !work.bytes_are_declared;
    n_uncounted += work.bytes_are_declared;
    uncounted = work.bytes_are_declared ? run : uncounted;
  }

  if (shows_caches)
    wg_plot_add_note (plot, "%s",
                      _ ("A point above the slope of device memory gets part of its bytes from the caches. "
                         "Reuse in shared memory or registers moves it to the right."));
  if (n_declared > 0)
    wg_plot_add_note (
        plot,
        ngettext ("In %u run the operations are declared work, from the header; the bytes are counted.",
                  "In %u runs the operations are declared work, from the header; the bytes are counted.",
                  n_declared),
        n_declared);
  if (n_uncounted == 1)
    wg_plot_add_note (
        plot,
        _ ("“%s” is placed by its declared work, not by its real traffic, so it may lie too far right."),
        uncounted->name);
  else if (n_uncounted > 1)
    wg_plot_add_note (
        plot,
        ngettext (
            "%u run is placed by its declared work, not by its real traffic, so it may lie too far right.",
            "%u runs are placed by their declared work, not by their real traffic, so they may lie too far right.",
            n_uncounted),
        n_uncounted);
}

static void
add_axes (WgRoofs *roofs)
{
  WgPlot *plot = roofs->plot;
  WgRect *frame = &roofs->frame;
  WgRoofBounds bounds = { .left = INFINITY, .low = INFINITY };

  for (const WgPlotRun *run = plot->runs; run < plot->runs + plot->n_runs; run++) {
    if (!run->reading.known)
      continue;

    bounds.left = MIN (bounds.left, get_intensity (run) / 3);
    bounds.right = MAX (bounds.right, get_intensity (run) * ROOM_FOR_NAMES);
    bounds.low = MIN (bounds.low, MIN (run->reading.value / 1.5, run->reading.low));
    bounds.high = MAX (bounds.high, run->reading.high);
  }
  wg_roofs_widen (roofs, &bounds);

  roofs->y = wg_axis_new_log (bounds.low, bounds.high, (guint) (frame->height / Y_TICK_SPACING) + 1);
  wg_plot_add_y_grid (plot, &roofs->y, WG_MEASURE_FLOPS, frame);
  roofs->x = wg_axis_new_log (bounds.left, bounds.right, (guint) MAX (0, frame->width / X_TICK_SPACING) + 1);
  roofs->x.start = frame->x;
  roofs->x.end = frame->x + frame->width;
  wg_plot_add_x_grid (plot, &roofs->x, WG_MEASURE_AUTO, *frame);
  wg_plot_add_label (
      plot,
      (WgLabel){
          .text = _ (
              "Operations for each byte that the kernel asks global memory for (both axes are logarithmic)"),
          .at = { wg_rect_centre (*frame).x, frame->y + frame->height + X_AXIS_ROOM - WG_PLOT_GAP },
          .align = 0.5F,
          .size = WG_PLOT_SMALL_TEXT + 1,
          .max_width = frame->width });
}

/* Beside its point if there is room, or else further down or up, at the end of a line. */
static gboolean
try_name (const WgRoofs *roofs, const WgPlotRun *run, gboolean may_cover_roofs)
{
  WgPlot *plot = roofs->plot;
  WgPoint point = place (roofs, run);
  g_autofree char *rate = wg_measure_format_reading (WG_MEASURE_FLOPS, run->reading);
  g_autofree char *text = g_strdup_printf (_ ("%s: %s"), run->name, rate);
  WgLabel label = { .text = text,
                    .size = WG_PLOT_SMALL_TEXT + 1,
                    .max_width = roofs->frame.width / 2,
                    .font = run->report == plot->chart->current ? WG_FONT_BOLD : WG_FONT_PLAIN };
  int most_shifts = may_cover_roofs ? MAX_LABEL_SHIFTS : MAX_SHIFTS_TO_CLEAR_ROOFS;

  for (int attempt = 0; attempt < 4 * most_shifts; attempt++) {
    int shifts = attempt / 4 * (attempt % 4 < 2 ? 1 : -1), side = attempt % 2 == 0 ? 1 : -1;

    label.at = (WgPoint){ point.x + side * 2.5F * WG_PLOT_GAP, point.y + shifts * WG_PLOT_GAP };
    label.align = side > 0 ? 0 : 1;
    gboolean covers_roof = wg_roofs_cross (roofs, &label);
    if ((covers_roof && !may_cover_roofs) || !wg_plot_try_label (plot, label, roofs->frame))
      continue;

    if (covers_roof)
      wg_scene_fill (plot->scene, wg_font_label_bounds (&label), 0,
                     wg_colour_fade (plot->palette->background, 0.8));
    wg_scene_add_line (plot->scene, (WgPoint){ point.x + side * (WG_PLOT_MARKER + 2), point.y },
                       (WgPoint){ label.at.x - side * 3, label.at.y }, 1, plot->palette->faint);
    return TRUE;
  }
  return FALSE;
}

static int
compare_rates (const void *a, const void *b)
{
  double first = (*(const WgPlotRun *const *) a)->reading.value,
         second = (*(const WgPlotRun *const *) b)->reading.value;

  return (first < second) - (first > second);
}

static void
add_point (const WgRoofs *roofs, const WgPlotRun *run, guint device)
{
  WgPlot *plot = roofs->plot;
  WgPoint at = place (roofs, run);
  g_autofree char *figures = wg_describe_run (run->report, run->name);
  g_autofree char *intensity = g_strdup_printf (_ ("Operations a byte: %.3g"), get_intensity (run));
  g_autofree char *tooltip = g_strjoin ("\n", figures, intensity, NULL);

  if (run->reading.estimated)
    wg_plot_add_whisker (plot, (WgPoint){ at.x, wg_axis_place (&roofs->y, run->reading.low) },
                         (WgPoint){ at.x, wg_axis_place (&roofs->y, run->reading.high) }, WG_PLOT_MARKER - 1,
                         wg_plot_get_series_colour (plot, device));
  wg_plot_add_marker (plot, at, device, run->reading.estimated);
  wg_plot_add_hit (plot, wg_rect_inset ((WgRect){ at.x, at.y, 0, 0 }, -WG_PLOT_GAP), run, tooltip);
}

static void
add_runs (const WgRoofs *roofs, const guint *devices)
{
  WgPlot *plot = roofs->plot;
  g_autoptr (GPtrArray) runs = g_ptr_array_new ();

  for (guint i = 0; i < plot->n_runs; i++) {
    if (plot->runs[i].reading.known) {
      add_point (roofs, &plot->runs[i], devices[i]);
      g_ptr_array_add (runs, &plot->runs[i]);
    }
  }

  wg_roofs_add_labels (roofs);
  /* From the top down, so that the lines to shifted names do not cross. */
  g_ptr_array_sort (runs, compare_rates);
  for (guint i = 0; i < MIN (runs->len, MAX_LABELLED_RUNS); i++)
    if (!try_name (roofs, runs->pdata[i], FALSE))
      try_name (roofs, runs->pdata[i], TRUE);
}

void
wg_plot_roofline (WgPlot *self)
{
  g_autofree char *obstacle = read_rates (self);
  gboolean any = FALSE;

  for (guint i = 0; i < self->n_runs; i++)
    any = any || self->runs[i].reading.known;
  if (!any) {
    wg_plot_add_emptiness (
        self, _ ("No Arithmetic to Place"),
        obstacle != NULL ? obstacle
                         : _ ("The Roofline needs a run without errors that has a time or an estimate."));
    return;
  }

  const WgFactor *device = wg_factors_find (self->factors, WG_FACTOR_DEVICE);
  guint n_devices;
  g_autofree guint *devices = wg_factors_number_groups ((const char *const *) device->values, &n_devices);
  g_autofree const char **legend = g_new0 (const char *, n_devices + 1);
  g_auto (WgRoofs) roofs = wg_roofs_make (self, devices);
  for (guint i = 0; i < self->n_runs; i++)
    legend[devices[i]] = device->values[i];

  wg_plot_add_heading (self, _ ("Memory limits a kernel under a slope, and arithmetic under the flat roof"));
  if (n_devices > 1)
    wg_plot_add_series_legend (self, legend, devices);
  add_notes (&roofs);
  wg_plot_add_small_print (self);
  wg_plot_ask_for_height (self, BEST_HEIGHT);
  roofs.frame = (WgRect){ self->area.x, self->area.y + WG_PLOT_LINE, self->area.width,
                          MAX (self->area.height - WG_PLOT_LINE - X_AXIS_ROOM, 1) };
  add_axes (&roofs);
  wg_roofs_add_lines (&roofs);
  add_runs (&roofs, devices);
}
