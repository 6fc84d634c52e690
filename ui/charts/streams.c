/* Draws the tracks, their bars, the axis and the legend. As in the other charts, what is measured is filled,
 * and what is estimated is hatched. */
#include "ui/charts/streams.h"

#include "gpu/model/estimate-words.h"
#include "ui/charts/axis.h"
#include "ui/charts/chart-file.h"
#include "ui/charts/measure.h"
#include "ui/scene/font.h"
#include "ui/scene/palette.h"

#include <glib/gi18n.h>

/* In logical pixels at the usual size of text. */
#define TEXT 12.0F
#define NAME_ROOM 104.0F
#define END_ROOM 24.0F
#define TRACK 30.0F
#define NARROW_TRACK 18.0F
#define AXIS_ROOM 26.0F
#define LEGEND_ROOM 24.0F
#define TICK_SPACING 100.0F
#define LEAST_BAR 2.0F
#define HEADING_TEXT 19.0F
#define HEADING_ROOM 76.0F

#define SLIDE_TEXT_SCALE 1.25F
#define MAX_WIDE_TRACKS 10
/* Further streams share the last. */
#define MAX_TRACKS 33
/* Less overlap than this is not worth a word. */
#define LEAST_GAIN 1.05

typedef struct {
  const WgExecution *execution;
  WgScene *scene;
  const WgPalette *palette;
  float scale;
  WgSpan shown;
  GArray *streams; /* of uint32_t: those that have work, ascending */
  WgRect frame;    /* of all the tracks; the host's is the first */
  float track;     /* the height of one */
} Chart;

static const WgRuntimeCall *
get_call (const WgExecution *execution, guint index)
{
  return &g_array_index (execution->calls, WgRuntimeCall, index);
}

static gboolean
is_work (const WgCallPlacement *placement)
{
  return placement->task != WG_TASK_NONE && placement->task != WG_TASK_EVENT;
}

/* In words */

WgSpan
wg_streams_chart_get_extent (const WgExecution *execution)
{
  WgSpan extent = { G_MAXDOUBLE, 0 };
  for (guint i = 0; i < execution->calls->len; i++) {
    const WgCallPlacement *placement = &get_call (execution, i)->placement;
    if (is_work (placement))
      extent = (WgSpan){ MIN (extent.start_ms, placement->host.start_ms),
                         MAX (extent.end_ms, placement->gpu.end_ms) };
  }
  return extent.end_ms > extent.start_ms ? extent : (WgSpan){ 0 };
}

char *
wg_streams_chart_format_length (double length_ms, WgTimeSource source)
{
  if (source == WG_TIME_UNKNOWN)
    return g_strdup (_ ("time not known"));
  if (source == WG_TIME_MEASURED)
    return wg_measure_format_ms (length_ms);
  g_autofree char *time = wg_estimate_format_ms (length_ms);
  return g_strconcat ("≈\u00a0", time, NULL);
}

char *
wg_streams_chart_summarize (const WgExecution *execution)
{
  double serial_ms = 0;
  gboolean has_unknown = FALSE;
  gboolean has_measured = FALSE;
  for (guint i = 0; i < execution->calls->len; i++) {
    const WgCallPlacement *placement = &get_call (execution, i)->placement;
    serial_ms += is_work (placement) ? placement->gpu.end_ms - placement->gpu.start_ms : 0;
    has_unknown |= is_work (placement) && placement->source == WG_TIME_UNKNOWN;
    has_measured |= placement->source == WG_TIME_MEASURED;
  }

  WgSpan extent = wg_streams_chart_get_extent (execution);
  double length_ms = extent.end_ms - extent.start_ms;
  g_autofree char *length = wg_streams_chart_format_length (length_ms, WG_TIME_ESTIMATED);
  g_autofree char *serial = wg_streams_chart_format_length (serial_ms, WG_TIME_ESTIMATED);
  GString *text = g_string_new (NULL);
  g_string_printf (text, _ ("On the %s this work would take %s."), execution->host->device_name, length);
  g_string_append_c (text, ' ');
  if (serial_ms > length_ms * LEAST_GAIN)
    g_string_append_printf (text, _ ("With no overlap it would take %s."), serial);
  else
    g_string_append (text, _ ("Overlap saves next to nothing of that."));
  g_string_append_printf (text, " %s",
                          has_measured
                              ? _ ("Kernels were timed one by one; the copies and the overlap are estimates.")
                              : _ ("All times are estimates."));
  g_string_append_printf (text, " %s", _ ("What host code does between its calls is left out."));
  if (has_unknown)
    g_string_append_printf (text, " %s", _ ("So is the time of the work that is marked “?”."));
  if (execution->n_calls > execution->calls->len)
    g_string_append_printf (text, " %s", _ ("Only the program’s first calls are counted."));
  return g_string_free (text, FALSE);
}

static const char *
name_task (const WgCallPlacement *placement)
{
  switch (placement->task) {
  case WG_TASK_UPLOAD:
    return _ ("host to GPU");
  case WG_TASK_DOWNLOAD:
    return _ ("GPU to host");
  case WG_TASK_KERNEL:
    return _ ("kernel");
  case WG_TASK_EVENT:
    return _ ("event");
  default:
    return _ ("within the GPU");
  }
}

static const char *
name_stream (const Chart *self, uint32_t stream)
{
  return stream == 0 ? _ ("Default stream") : wg_scene_printf (self->scene, _ ("Stream %u"), stream);
}

static const char *
name_call (const Chart *self, const WgRuntimeCall *call)
{
  if (call->location.line == 0)
    return call->name;
  return wg_scene_printf (self->scene, "%s, %s", call->name,
                          wg_location_describe (call->location, self->execution->host->file_name));
}

static const char *
describe_work (const Chart *self, const WgRuntimeCall *call, const char *length)
{
  const WgCallPlacement *placement = &call->placement;
  gboolean crosses = placement->task == WG_TASK_UPLOAD || placement->task == WG_TASK_DOWNLOAD;
  g_autofree char *size = call->bytes == 0 ? NULL : g_format_size (call->bytes);
  const char *memory = placement->is_pageable ? _ ("pageable memory") : _ ("pinned memory");
  g_autofree char *facts = g_strjoin (", ", name_task (placement), size, crosses ? memory : NULL, NULL);
  return wg_scene_printf (self->scene, "%s\n%s\n%s: %s", name_call (self, call), facts,
                          name_stream (self, placement->stream), length);
}

/* Layout */

static int
compare_streams (const void *a, const void *b)
{
  return (*(const uint32_t *) a > *(const uint32_t *) b) - (*(const uint32_t *) a < *(const uint32_t *) b);
}

static GArray *
list_streams (const WgExecution *execution)
{
  GArray *streams = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < execution->calls->len; i++) {
    const WgCallPlacement *placement = &get_call (execution, i)->placement;
    if (is_work (placement) && g_hash_table_add (seen, GUINT_TO_POINTER (placement->stream)))
      g_array_append_val (streams, placement->stream);
  }
  g_array_sort (streams, compare_streams);
  return streams;
}

static guint
count_tracks (const GArray *streams)
{
  return 1 + MIN (streams->len, MAX_TRACKS);
}

static float
choose_track_height (const GArray *streams)
{
  return count_tracks (streams) > MAX_WIDE_TRACKS ? NARROW_TRACK : TRACK;
}

float
wg_streams_chart_measure_height (const WgExecution *execution, float text_scale)
{
  g_autoptr (GArray) streams = list_streams (execution);
  return ((float) count_tracks (streams) * choose_track_height (streams) + AXIS_ROOM + LEGEND_ROOM) *
         text_scale;
}

double
wg_streams_chart_find_share (float x, float width, float text_scale)
{
  return CLAMP ((x - NAME_ROOM * text_scale) / MAX (width - (NAME_ROOM + END_ROOM) * text_scale, 1), 0, 1);
}

/* Times far outside the frame are brought near it, where a float is still exact. */
static float
place_time (const Chart *self, double time_ms)
{
  double share = (time_ms - self->shown.start_ms) / (self->shown.end_ms - self->shown.start_ms);
  return self->frame.x + (float) CLAMP (share, -0.1, 1.1) * self->frame.width;
}

/* The part of it that is in the frame. */
static WgRect
place_bar (const Chart *self, WgSpan span, guint track)
{
  float start = place_time (self, span.start_ms);
  float gap = self->track / 8;
  WgRect bar = { start, self->frame.y + (float) track * self->track + gap,
                 MAX (place_time (self, span.end_ms) - start - 1, LEAST_BAR), self->track - 2 * gap };
  return wg_rect_intersect (bar, wg_rect_inset (self->frame, -LEAST_BAR));
}

/* Drawing */

static WgColour
get_hue (const Chart *self, WgGpuTask task)
{
  return wg_palette_array (self->palette, task == WG_TASK_UPLOAD     ? 0
                                          : task == WG_TASK_KERNEL   ? 2
                                          : task == WG_TASK_DOWNLOAD ? 1
                                                                     : 3);
}

static WgCell
make_cell (const Chart *self, WgRect rect, const WgCallPlacement *placement)
{
  WgColour hue = get_hue (self, placement->task);
  gboolean is_filled = placement->source == WG_TIME_MEASURED;
  return (WgCell){ rect,
                   MIN (3, rect.width / 2),
                   is_filled ? hue : wg_palette_pale (self->palette, hue),
                   is_filled ? WG_HATCHING_NONE : WG_HATCHING_LINES,
                   wg_colour_fade (hue, 0.4),
                   is_filled ? 0 : MIN (1.25F, rect.width / 2),
                   hue };
}

static gboolean
try_label (const Chart *self, WgRect bar, const char *text, WgColour colour)
{
  if (wg_font_measure (text, TEXT * self->scale, WG_FONT_PLAIN) + 8 > bar.width)
    return FALSE;
  wg_scene_add_label (self->scene,
                      (WgLabel){ text, wg_rect_centre (bar), 0.5F, TEXT * self->scale, .colour = colour });
  return TRUE;
}

static void
add_hit (const Chart *self, WgRect bar, guint index, const char *tooltip)
{
  wg_scene_add_hit (self->scene, (WgHit){ { bar.x - 1, bar.y, bar.width + 2, bar.height },
                                          { WG_PICK_NOTE, .index = index, .tooltip = tooltip } });
}

static void
add_work (const Chart *self, guint index, WgRect bar)
{
  const WgRuntimeCall *call = get_call (self->execution, index);
  const WgCallPlacement *placement = &call->placement;
  WgCell cell = make_cell (self, bar, placement);
  g_autofree char *length =
      wg_streams_chart_format_length (placement->gpu.end_ms - placement->gpu.start_ms, placement->source);
  g_autofree char *size = g_format_size (call->bytes);
  const char *name = call->bytes == 0         ? call->name
                     : placement->is_pageable ? wg_scene_printf (self->scene, _ ("%s pageable"), size)
                                              : size;
  WgColour ink = wg_colour_ink (cell.fill);

  wg_scene_add_cell (self->scene, cell);
  if (!try_label (self, bar, wg_scene_printf (self->scene, "%s, %s", name, length), ink))
    try_label (self, bar, name, ink);
  if (placement->source == WG_TIME_UNKNOWN)
    wg_scene_add_label (self->scene, (WgLabel){ "?",
                                                { bar.x - 2, wg_rect_centre (bar).y },
                                                1,
                                                TEXT * self->scale,
                                                .font = WG_FONT_BOLD,
                                                self->palette->text });
  add_hit (self, bar, index, describe_work (self, call, length));
}

static void
add_host_call (const Chart *self, guint index, WgRect bar)
{
  const WgRuntimeCall *call = get_call (self->execution, index);
  const WgCallPlacement *placement = &call->placement;
  g_autofree char *length =
      wg_streams_chart_format_length (placement->host.end_ms - placement->host.start_ms, WG_TIME_ESTIMATED);
  WgColour fill = call->failure != NULL   ? self->palette->error
                  : placement->host_waits ? self->palette->neutral
                                          : self->palette->faint;

  wg_scene_fill (self->scene, bar, MIN (3, bar.width / 2), fill);
  if (!placement->host_waits ||
      !try_label (self, bar, wg_scene_printf (self->scene, _ ("waits in %s"), call->name),
                  wg_colour_ink (fill)))
    try_label (self, bar, call->name, wg_colour_ink (fill));
  const char *note = placement->host_waits
                         ? wg_scene_printf (self->scene, _ ("The host waits for %s."), length)
                         : call->failure;
  add_hit (self, bar, index,
           note == NULL ? name_call (self, call)
                        : wg_scene_printf (self->scene, "%s\n%s", name_call (self, call), note));
}

static void
add_event_mark (const Chart *self, WgPoint top)
{
  WgPoint tip = { top.x, top.y + 6 };
  wg_scene_add_polygon (self->scene, (WgPolygon){ { { top.x - 4, top.y }, { top.x + 4, top.y }, tip, tip },
                                                  self->palette->text });
}

static void
add_event (const Chart *self, guint index, WgRect bar)
{
  add_event_mark (self, (WgPoint){ bar.x, bar.y - 2 });
  add_hit (self, (WgRect){ bar.x - 3, bar.y - 2, 6, 8 }, index,
           name_call (self, get_call (self->execution, index)));
}

/* Of thousands of bars, those that would lie on the one before are left out. */
static gboolean
is_new (WgRect bar, float *drawn_end)
{
  if (bar.width <= 0 ||
      (bar.width <= LEAST_BAR && bar.x + bar.width < *drawn_end + 1 && bar.x > *drawn_end - 2 * LEAST_BAR))
    return FALSE;
  *drawn_end = bar.x + bar.width;
  return TRUE;
}

static void
add_calls (const Chart *self)
{
  float drawn_ends[2][1 + MAX_TRACKS] = { 0 };
  for (guint pass = 0; pass < 2; pass++) {
    for (guint i = 0; i < self->execution->calls->len; i++) {
      const WgCallPlacement *placement = &get_call (self->execution, i)->placement;
      WgRect host_bar = place_bar (self, placement->host, 0);
      if (pass == 0 && is_new (host_bar, &drawn_ends[0][0]))
        add_host_call (self, i, host_bar);

      /* Events come in the second pass, so that they lie on top. */
      guint position = 0;
      if (!(pass == 0 ? is_work (placement) : placement->task == WG_TASK_EVENT) ||
          !g_array_binary_search (self->streams, &placement->stream, compare_streams, &position))
        continue;
      guint track = MIN (1 + position, MAX_TRACKS);
      WgRect bar = place_bar (self, placement->gpu, track);
      if (is_new (bar, &drawn_ends[pass][track]))
        (pass == 0 ? add_work : add_event) (self, i, bar);
    }
  }
}

static void
add_tracks (const Chart *self)
{
  for (guint track = 0; track < count_tracks (self->streams); track++) {
    WgRect row = { self->frame.x, self->frame.y + (float) track * self->track, self->frame.width,
                   self->track };
    const char *name = track == 0 ? _ ("Host")
                       : track == MAX_TRACKS && self->streams->len > MAX_TRACKS
                           ? _ ("Other streams")
                           : name_stream (self, g_array_index (self->streams, uint32_t, track - 1));
    if (track > 0)
      wg_scene_fill (self->scene, (WgRect){ row.x, row.y + 1, row.width, row.height - 2 }, 0,
                     self->palette->panel);
    wg_scene_add_label (self->scene, (WgLabel){ name,
                                                { row.x - NAME_ROOM * self->scale, wg_rect_centre (row).y },
                                                0,
                                                TEXT * self->scale,
                                                NAME_ROOM * self->scale - 6,
                                                .colour = self->palette->text });
  }
}

/* Its zero is the start of the first work. Once that is out of sight, a tick gives the time since the left
 * edge. */
static void
add_axis (const Chart *self)
{
  double offset_ms = self->shown.start_ms - wg_streams_chart_get_extent (self->execution).start_ms;
  double length_s = (self->shown.end_ms - self->shown.start_ms) / 1e3;
  WgAxis axis = wg_axis_new_linear (
      0, length_s, (guint) CLAMP (self->frame.width / TICK_SPACING / self->scale, 3, WG_AXIS_MAX_TICKS));
  float bottom = self->frame.y + self->frame.height;
  for (guint i = 0; i < axis.n_ticks && axis.ticks[i] <= length_s; i++) {
    float x = place_time (self, self->shown.start_ms + axis.ticks[i] * 1e3);
    g_autofree char *tick = i == 0 && offset_ms > 0 ? wg_measure_format_ms (offset_ms)
                                                    : wg_measure_format_tick (WG_MEASURE_TIME, axis.ticks[i]);
    const char *text = wg_scene_printf (self->scene, "%s%s", i > 0 && offset_ms > 0 ? "+" : "", tick);
    wg_scene_add_line (self->scene, (WgPoint){ x, self->frame.y }, (WgPoint){ x, bottom + 4 }, 1,
                       self->palette->border);
    wg_scene_add_label (self->scene, (WgLabel){ text,
                                                { x, bottom + AXIS_ROOM * self->scale / 2 + 1 },
                                                0.5F,
                                                TEXT * self->scale,
                                                .colour = self->palette->dim });
  }
}

static gboolean
has_work_like (const Chart *self, const WgCallPlacement *sample)
{
  for (guint i = 0; i < self->execution->calls->len; i++) {
    const WgCallPlacement *placement = &get_call (self->execution, i)->placement;
    WgGpuTask task = placement->task == WG_TASK_MEMSET ? WG_TASK_DEVICE_COPY : placement->task;
    if (task == sample->task &&
        (placement->source == WG_TIME_MEASURED) == (sample->source == WG_TIME_MEASURED))
      return TRUE;
  }
  return FALSE;
}

static void
add_legend (const Chart *self)
{
  static const WgCallPlacement samples[] = {
    { WG_TASK_UPLOAD },   { WG_TASK_KERNEL },      { WG_TASK_KERNEL, .source = WG_TIME_MEASURED },
    { WG_TASK_DOWNLOAD }, { WG_TASK_DEVICE_COPY }, { WG_TASK_EVENT },
  };
  float size = TEXT * self->scale;
  WgPoint at = { self->frame.x,
                 self->frame.y + self->frame.height + (AXIS_ROOM + LEGEND_ROOM / 2) * self->scale };
  for (size_t i = 0; i < G_N_ELEMENTS (samples); i++) {
    const WgCallPlacement *sample = &samples[i];
    if (!has_work_like (self, sample))
      continue;
    const char *text = sample->source == WG_TIME_MEASURED ? _ ("kernel, measured") : name_task (sample);
    WgCell cell = make_cell (self, (WgRect){ at.x, at.y - size / 2, 1.5F * size, size }, sample);
    if (sample->task == WG_TASK_EVENT)
      add_event_mark (self, (WgPoint){ at.x + size, at.y - 3 });
    else
      wg_scene_add_cell (self->scene, cell);
    wg_scene_add_label (self->scene,
                        (WgLabel){ text, { at.x + 2 * size, at.y }, 0, size, .colour = self->palette->text });
    at.x += 3.5F * size + wg_font_measure (text, size, WG_FONT_PLAIN);
  }
}

/* A picture that leaves the window says by itself what it shows. The tracks move into the room below. */
static void
add_heading (Chart *self)
{
  float margin = END_ROOM * self->scale, room = HEADING_ROOM * self->scale;
  const char *note =
      wg_scene_printf (self->scene, _ ("Figures with ≈ are estimates for the %s, not measurements."),
                       self->execution->host->device_name);
  wg_scene_add_label (self->scene, (WgLabel){ _ ("The program’s streams"),
                                              { margin, 0.4F * room },
                                              0,
                                              HEADING_TEXT * self->scale,
                                              .font = WG_FONT_BOLD,
                                              self->palette->text });
  wg_scene_add_label (self->scene, (WgLabel){ note,
                                              { margin, 0.72F * room },
                                              0,
                                              TEXT * self->scale,
                                              self->scene->width - 2 * margin,
                                              .colour = self->palette->dim });

  float spare = self->scene->height - room - wg_streams_chart_measure_height (self->execution, self->scale);
  self->track += CLAMP (spare - 2 * margin, 0, self->frame.height) / (float) count_tracks (self->streams);
  self->frame = (WgRect){ self->frame.x + margin, room + margin / 2, self->frame.width - margin,
                          self->track * (float) count_tracks (self->streams) };
}

WgViewport
wg_streams_chart_get_slide (const WgExecution *execution, const WgViewport *style)
{
  WgViewport slide = *style;
  slide.titled = TRUE;
  slide.text_scale = SLIDE_TEXT_SCALE;
  slide.width = WG_SLIDE_WIDTH;
  slide.height = MAX (WG_SLIDE_HEIGHT, (HEADING_ROOM + END_ROOM) * SLIDE_TEXT_SCALE +
                                           wg_streams_chart_measure_height (execution, SLIDE_TEXT_SCALE));
  return slide;
}

WgScene *
wg_streams_chart_draw (const WgExecution *execution, WgSpan shown, const WgViewport *viewport)
{
  g_autoptr (GArray) streams = list_streams (execution);
  const WgPalette *palette = wg_palette_get (viewport);
  float scale = viewport->text_scale;
  float track = choose_track_height (streams) * scale;
  Chart self = { execution,
                 wg_scene_new (viewport->width, viewport->height, palette->background),
                 palette,
                 scale,
                 shown,
                 streams,
                 { NAME_ROOM * scale, 0, MAX (viewport->width - (NAME_ROOM + END_ROOM) * scale, 1),
                   track * (float) count_tracks (streams) },
                 track };
  if (shown.end_ms <= shown.start_ms)
    return self.scene;

  if (viewport->titled)
    add_heading (&self);
  add_tracks (&self);
  add_axis (&self);
  add_calls (&self);
  add_legend (&self);
  return self.scene;
}
