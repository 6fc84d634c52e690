/* The Timeline chart: one pass through a whole program, in a track for the host and one for the GPU. */
#include "ui/charts/plot.h"
#include "ui/scene/font.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_GPUS 2
#define TRACK_LABEL_ROOM 48.0F
#define TICK_ROOM 22.0F
#define TICK_SPACING 90.0F
#define WORDS_HEIGHT 64.0F /* a trip's heading, and the remarks above and below its tracks */
#define LEAST_TRACK 22.0F
#define GREATEST_TRACK 140.0F
#define LEAST_SPAN 3.0F

typedef struct {
  const WgPlotRun *run;
  const WgRoundTrip *trip;
  const char *memory;
} TripRow;

typedef struct {
  WgPlot *plot;
  WgAxis axis;
  float track; /* the height of one */
  WgColour colours[WG_N_STEPS];
} Tracks;

static const char *const host_steps[WG_N_STEPS] = {
  N_ ("cudaMalloc"),
  N_ ("cudaMemcpy in"),
  N_ ("launch"),
  N_ ("cudaMemcpy out: waits, then copies"),
};

static const char *const gpu_steps[WG_N_STEPS] = {
  N_ ("allocation"),
  N_ ("host to GPU"),
  N_ ("kernel"),
  N_ ("GPU to host"),
};

static gboolean
has_trip (const WgPlotRun *run)
{
  return run->reading.known && !run->reading.estimated &&
         (run->report->timing->pageable.measured || run->report->timing->pinned.measured);
}

/* The current run or else the latest, and the same run on another GPU. */
static gboolean
choose_runs (WgPlot *plot)
{
  g_auto (GStrv) names =
      wg_factors_name_series (plot->factors, wg_factors_find (plot->factors, WG_FACTOR_DEVICE));
  guint chosen = plot->n_runs, n_shown = 1;

  for (guint i = 0; i < plot->n_runs; i++)
    if (has_trip (&plot->runs[i]) &&
        (chosen == plot->n_runs || plot->runs[chosen].report != plot->chart->current))
      chosen = i;
  if (chosen == plot->n_runs)
    return FALSE;

  for (guint i = 0; i < plot->n_runs; i++) {
    WgPlotRun *run = &plot->runs[i];
    gboolean is_twin = n_shown < MAX_GPUS && has_trip (run) && g_str_equal (names[i], names[chosen]) &&
                       !g_str_equal (run->report->device_name, plot->runs[chosen].report->device_name);

    run->shown = i == chosen || is_twin;
    n_shown += is_twin;
  }
  wg_plot_drop_hidden (plot);
  return TRUE;
}

static double
find_end (const WgRoundTrip *trip)
{
  double end_ms = 0;

  for (WgStep step = 0; step < WG_N_STEPS; step++)
    end_ms = MAX (end_ms, MAX (trip->host[step].end_ms, trip->gpu[step].end_ms));
  return end_ms;
}

static WgRect
place_span (const Tracks *tracks, WgSpan span, float y)
{
  float start = wg_axis_place (&tracks->axis, MAX (span.start_ms, 0) / 1e3);
  float end = wg_axis_place (&tracks->axis, MAX (span.end_ms, 0) / 1e3);

  return (WgRect){ start, y, MAX (end - start - 1, LEAST_SPAN), tracks->track - 4 };
}

static void
add_span (const Tracks *tracks, const TripRow *trip, WgStep step, gboolean on_host, float y)
{
  WgPlot *plot = tracks->plot;
  WgSpan span = on_host ? trip->trip->host[step] : trip->trip->gpu[step];
  if (span.end_ms <= span.start_ms)
    return;

  WgRect rect = place_span (tracks, span, y);
  WgColour hue = tracks->colours[step];
  WgColour fill = on_host && step != WG_STEP_LAUNCH ? wg_palette_fill (plot->palette, hue) : hue;
  g_autofree char *time = wg_measure_format_ms (span.end_ms - span.start_ms);
  g_autofree char *words = g_strdup_printf ("%s, %s", _ ((on_host ? host_steps : gpu_steps)[step]), time);
  WgLabel label = { .text = words,
                    .at = wg_rect_centre (rect),
                    .align = 0.5F,
                    .size = WG_PLOT_SMALL_TEXT,
                    .colour = wg_colour_ink (fill) };

  wg_scene_fill (plot->scene, rect, MIN (3, rect.width / 2), fill);
  if (!wg_plot_try_label (plot, label, wg_rect_inset (rect, 2))) {
    label.text = time;
    wg_plot_try_label (plot, label, wg_rect_inset (rect, 2));
  }
  wg_plot_add_hit (plot, (WgRect){ rect.x - 1, rect.y, rect.width + 2, rect.height }, trip->run, words);
}

/* Centred on @x, as far as the tracks' ends allow. */
static void
add_remark (const Tracks *tracks, const char *text, float x, float y)
{
  WgPlot *plot = tracks->plot;
  WgLabel label = { .text = text,
                    .size = WG_PLOT_SMALL_TEXT,
                    .max_width = tracks->axis.end - tracks->axis.start,
                    .colour = plot->palette->dim };
  float width = wg_font_label_bounds (&label).width;

  label.at = (WgPoint){ CLAMP (x - width / 2, tracks->axis.start, tracks->axis.end - width), y };
  wg_plot_add_backed_label (plot, label);
}

static void
add_remarks (const Tracks *tracks, const TripRow *trip, float top)
{
  WgScene *scene = tracks->plot->scene;
  WgSpan call = trip->trip->host[WG_STEP_LAUNCH], kernel = trip->trip->gpu[WG_STEP_LAUNCH];
  g_autofree char *claimed = wg_measure_format_ms (call.end_ms - call.start_ms);
  g_autofree char *measured = wg_measure_format_ms (kernel.end_ms - kernel.start_ms);
  WgRect above = place_span (tracks, call, top - 4),
         below = place_span (tracks, kernel, top + 2 * tracks->track - 1);

  above.height = below.height = 2;
  wg_scene_fill (scene, above, 0, tracks->plot->palette->text);
  wg_scene_fill (scene, below, 0, tracks->plot->palette->text);
  add_remark (tracks,
              wg_scene_printf (scene, _ ("a host timer that does not synchronise would claim %s"), claimed),
              wg_rect_centre (above).x, above.y - 9);
  add_remark (tracks, wg_scene_printf (scene, _ ("events measure %s"), measured), wg_rect_centre (below).x,
              below.y + 11);
}

static void
add_trip (const Tracks *tracks, const TripRow *trip, float y)
{
  WgPlot *plot = tracks->plot;
  g_autofree char *total = wg_measure_format_ms (find_end (trip->trip));
  g_autofree char *heading = g_strdup_printf (trip->memory, total);
  float top = y + 2 * WG_PLOT_LINE + WG_PLOT_GAP;

  wg_plot_add_backed_label (
      plot,
      (WgLabel){ .text = plot->n_runs > 1 ? wg_scene_printf (plot->scene, "%s · %s", trip->run->name, heading)
                                          : heading,
                 .at = { plot->area.x, y + WG_PLOT_LINE / 2 + 2 },
                 .size = WG_PLOT_TEXT,
                 .max_width = plot->area.width,
                 .font = WG_FONT_BOLD });

  for (guint track = 0; track < 2; track++) {
    float track_top = top + track * tracks->track;

    wg_plot_add_label (
        plot, (WgLabel){ .text = track == 0 ? _ ("Host") : _ ("GPU"),
                         .at = { tracks->axis.start - WG_PLOT_GAP, track_top + tracks->track / 2 - 2 },
                         .align = 1,
                         .size = WG_PLOT_TEXT });
    /* The launch comes last: it is often too short to see, and must not be covered. */
    add_span (tracks, trip, WG_STEP_ALLOCATE, track == 0, track_top);
    add_span (tracks, trip, WG_STEP_UPLOAD, track == 0, track_top);
    add_span (tracks, trip, WG_STEP_DOWNLOAD, track == 0, track_top);
    add_span (tracks, trip, WG_STEP_LAUNCH, track == 0, track_top);
  }
  add_remarks (tracks, trip, top);
}

static guint
list_trips (const WgPlot *plot, TripRow *trips)
{
  guint count = 0;

  for (guint i = 0; i < plot->n_runs; i++) {
    const WgTiming *timing = plot->runs[i].report->timing;

    if (timing->pageable.measured)
      trips[count++] = (TripRow){ &plot->runs[i], &timing->pageable, _ ("Pageable memory: %s in all") };
    if (timing->pinned.measured)
      trips[count++] = (TripRow){ &plot->runs[i], &timing->pinned, _ ("Pinned memory: %s in all") };
  }
  return count;
}

void
wg_plot_timeline (WgPlot *self)
{
  if (!choose_runs (self)) {
    wg_plot_add_emptiness (self, _ ("No Round Trip Measured"),
                           _ ("The Timeline shows allocation, copies and the kernel of a run without errors. "
                              "In a sweep, ask for them with --round-trip."));
    return;
  }

  const WgColour *hues = self->palette->hues;
  const char *const legend[] = { _ ("Allocation"), _ ("Upload"), _ ("Launch and kernel"), _ ("Download"),
                                 NULL };
  Tracks tracks = { .plot = self, .colours = { self->palette->faint, hues[1], hues[0], hues[3] } };
  TripRow trips[2 * MAX_GPUS];
  guint n_trips = list_trips (self, trips);
  double end_ms = 0;
  for (guint i = 0; i < n_trips; i++)
    end_ms = MAX (end_ms, find_end (trips[i].trip));

  wg_plot_add_heading (self, _ ("The launch returns at once; the copy back waits for the kernel"));
  wg_plot_add_legend (self, legend, tracks.colours);
  wg_plot_add_note (self, "%s",
                    _ ("Each pair of lanes is one pass: the host’s clock above, CUDA events below."));
  wg_plot_add_small_print (self);
  self->area.height -= TICK_ROOM;
  wg_plot_ask_for_height (self, n_trips * (WORDS_HEIGHT + 2 * LEAST_TRACK));

  tracks.track =
      floorf (CLAMP ((self->area.height / n_trips - WORDS_HEIGHT) / 2, LEAST_TRACK, GREATEST_TRACK));
  tracks.axis = wg_axis_new_linear (0, end_ms / 1e3, (guint) (self->area.width / TICK_SPACING) + 1);
  tracks.axis.start = self->area.x + TRACK_LABEL_ROOM;
  tracks.axis.end = MAX (self->area.x + self->area.width - WG_PLOT_GAP, tracks.axis.start + 1);

  float pitch = WORDS_HEIGHT + 2 * tracks.track;
  wg_plot_add_x_grid (self, &tracks.axis, WG_MEASURE_TIME, (WgRect){ 0, self->area.y, 0, n_trips * pitch });
  for (guint i = 0; i < n_trips; i++)
    add_trip (&tracks, &trips[i], self->area.y + i * pitch);
}
