/* Chooses the moments of a view that a web page gets, and has the view draw them. */
#include "ui/web/reel.h"

#include "ui/render/export.h"

#define MAX_STOPS 160
/* A timeline with too many steps of any size has its first few, and then stops at even distances. */
#define FIRST_STOPS 16
#define EVEN_STOPS 16
#define FRAMES_A_SECOND 16
#define MAX_FRAMES 1024
/* A long timeline with few frames is played faster, or it would seem to stand still. */
#define LONGEST_FRAME_S 0.4
/* Tracing another block, or other phases of a long one, adds nothing to the page but takes time. */
#define TRACES_A_BUDGET 200
#define BAR_HEIGHT 32
#define TRANSPORT_WIDTH 140

typedef struct {
  const WgReel *reel;
  WgWebPage *page;
  WgStage *stage;    /* our own reference */
  GPtrArray *frames; /* of JsonObject */
  uint64_t first_cost;
  uint32_t n_traces;
  WgProgress progress;
  guint n_wanted; /* frames, were there no budget */
} Recorder;

static void
recorder_clear (Recorder *self)
{
  g_clear_pointer (&self->stage, wg_stage_unref);
  g_ptr_array_unref (self->frames);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Recorder, recorder_clear)

static WgViewport
get_viewport (const Recorder *self, WgWebLayout layout)
{
  return wg_web_page_get_viewport (self->page, layout, self->reel->other != NULL);
}

static gboolean
load (Recorder *self, WgViewState *state, WgWebLayout layout, GError **error)
{
  WgViewport viewport = get_viewport (self, layout);
  if (g_cancellable_set_error_if_cancelled (self->page->cancellable, error))
    return FALSE;

  g_autoptr (WgStage) previous = self->stage;
  self->stage =
      wg_export_load_stage (previous->run, state, &viewport, previous, self->page->cancellable, error);
  self->n_traces += self->stage != NULL && self->stage->script != previous->script;
  return self->stage != NULL;
}

/* Takes @scene. */
static gboolean
add_scene (JsonArray *scenes, WgScene *scene, WgWebPage *page, GError **error)
{
  g_autofree char *runs = wg_shapes_add_scene (page->shapes, scene, error);

  wg_scene_free (scene);
  if (runs != NULL)
    json_array_add_string_element (scenes, runs);
  return runs != NULL;
}

static JsonArray *
add_list (JsonObject *object, const char *name)
{
  JsonArray *list = json_array_new ();

  json_object_set_array_member (object, name, list);
  return list;
}

uint32_t
wg_reel_find_line (const WgStage *stage, const WgViewState *state)
{
  const WgEvent *event = wg_timeline_find_event (stage, state);

  return event != NULL ? wg_location_get_line_in (event->location, stage->run->launch->kernel->file_name) : 0;
}

static JsonObject *
draw_frame (Recorder *self, WgViewState state, GError **error)
{
  g_autoptr (JsonObject) frame = json_object_new ();
  JsonArray *scenes = add_list (frame, "scenes");
  JsonArray *bars = add_list (frame, "bars");

  for (WgWebLayout layout = 0; layout < WG_N_LAYOUTS; layout++) {
    WgViewport viewport = get_viewport (self, layout);
    WgViewport bar = wg_web_page_get_viewport (self->page, layout, FALSE);
    bar.width -= TRANSPORT_WIDTH;
    bar.height = BAR_HEIGHT;

    if (!load (self, &state, layout, error) ||
        !add_scene (
            scenes,
            wg_view_draw_beside (self->stage, &state, &viewport, self->reel->other, self->reel->other_state),
            self->page, error) ||
        !add_scene (bars, wg_timeline_draw (self->stage, &state, &bar), self->page, error))
      return NULL;
  }

  g_autofree char *caption = wg_view_caption (self->stage, &state);
  json_object_set_string_member (frame, "caption", caption != NULL ? caption : "");
  json_object_set_int_member (frame, "line", wg_reel_find_line (self->stage, &state));
  json_object_set_double_member (frame, "at", wg_timeline_position (self->stage, &state));
  return g_steal_pointer (&frame);
}

static WgViewState
seek (const Recorder *self, double position)
{
  WgViewState state = self->reel->state;

  wg_timeline_seek (self->stage, &state, position);
  return state;
}

/* Steps from the start, and gives up once there are too many stops. */
static gboolean
step_through (Recorder *self, WgStepUnit unit, GArray *stops, GError **error)
{
  WgViewState state = seek (self, 0);

  g_array_set_size (stops, 0);
  do {
    if (!load (self, &state, WG_LAYOUT_WIDE, error))
      return FALSE;
    g_array_append_val (stops, state);
  } while (stops->len <= MAX_STOPS && wg_timeline_step (self->stage, &state, unit, 1));
  return TRUE;
}

/* Of WgViewState. A page has one size of step: the smallest of which there are not too many. */
static GArray *
list_stops (Recorder *self, GError **error)
{
  g_autoptr (GArray) stops = g_array_new (FALSE, FALSE, sizeof (WgViewState));
  const WgView *view = self->reel->state.view;
  gboolean spans_grid = view->timeline->spans_grid;

  if (spans_grid && wg_dim3_volume (self->stage->run->report->grid) < MAX_STOPS)
    return step_through (self, WG_STEP_BY_BLOCK, stops, error) ? g_steal_pointer (&stops) : NULL;

  for (WgStepUnit unit = MAX (view->step_unit, WG_STEP_BY_LINE); !spans_grid && unit > WG_STEP_BY_BLOCK;
       unit--) {
    if (!step_through (self, unit, stops, error))
      return NULL;
    if (stops->len <= MAX_STOPS)
      return g_steal_pointer (&stops);
  }

  g_array_set_size (stops, MIN (stops->len, FIRST_STOPS));
  double reached =
      stops->len > 0 ? wg_timeline_position (self->stage, &g_array_index (stops, WgViewState, stops->len - 1))
                     : -1;
  for (uint32_t i = 0; i <= EVEN_STOPS; i++) {
    WgViewState state = seek (self, (double) i / EVEN_STOPS);
    if ((double) i / EVEN_STOPS > reached)
      g_array_append_val (stops, state);
  }
  return g_steal_pointer (&stops);
}

static double
get_share_spent (const Recorder *self)
{
  return (double) (self->page->shapes->cost - self->first_cost) / (double) self->reel->budget +
         (double) self->n_traces / TRACES_A_BUDGET;
}

static gboolean
add_frame (Recorder *self, WgViewState state, gboolean is_stop, GError **error)
{
  JsonObject *frame = draw_frame (self, state, error);
  if (frame == NULL)
    return FALSE;

  json_object_set_boolean_member (frame, "stop", is_stop);
  g_ptr_array_add (self->frames, frame);
  wg_progress_report (self->progress,
                      MIN (MAX (get_share_spent (self), (double) self->frames->len / self->n_wanted), 1));
  return TRUE;
}

/* Adds all of @states but the first and the last: the middle one, then those at the quarters, and so on. So
 * wherever the budget runs out, the frames are spread over the whole timeline. */
static gboolean
add_inner_frames (Recorder *self, const GArray *states, gboolean are_stops, GError **error)
{
  for (guint stride = 1U << g_bit_storage (states->len); stride > 0; stride /= 2)
    for (guint i = stride; i + 1 < states->len && get_share_spent (self) < 1; i += 2 * stride)
      if (!add_frame (self, g_array_index (states, WgViewState, i), are_stops, error))
        return FALSE;
  return TRUE;
}

static int
compare_frames (const void *a, const void *b)
{
  double first = json_object_get_double_member (*(JsonObject *const *) a, "at");
  double second = json_object_get_double_member (*(JsonObject *const *) b, "at");

  return (first > second) - (first < second);
}

/* The stops come first, and what is left of the budget goes to the motion between them. */
static gboolean
add_frames (Recorder *self, double duration_s, GError **error)
{
  g_autoptr (GArray) stops = list_stops (self, error);
  if (stops == NULL)
    return FALSE;

  guint n_intervals = (guint) CLAMP (duration_s * FRAMES_A_SECOND, 1, MAX_FRAMES);
  g_autoptr (GArray) motion = g_array_new (FALSE, FALSE, sizeof (WgViewState));
  for (guint i = 0; i <= n_intervals; i++) {
    WgViewState state = seek (self, (double) i / n_intervals);
    g_array_append_val (motion, state);
  }

  WgViewState last_stop = g_array_index (stops, WgViewState, stops->len - 1);
  gboolean stops_short = wg_timeline_position (self->stage, &last_stop) < 1;
  self->n_wanted = stops->len + motion->len;
  self->n_traces = 0;
  self->first_cost = self->page->shapes->cost;
  if (!add_frame (self, seek (self, 0), TRUE, error) || !add_frame (self, last_stop, TRUE, error) ||
      (stops_short && !add_frame (self, seek (self, 1), FALSE, error)) ||
      !add_inner_frames (self, stops, TRUE, error) || !add_inner_frames (self, motion, FALSE, error))
    return FALSE;

  g_ptr_array_sort (self->frames, compare_frames);
  return TRUE;
}

static gboolean
add_mark (Recorder *self, JsonObject *marks, WgReelMark mark, GError **error)
{
  g_autofree char *name = g_strdup_printf ("%u", mark.number);
  JsonObject *frame = draw_frame (self, mark.state, error);

  if (frame != NULL)
    json_object_set_object_member (marks, name, frame);
  return frame != NULL;
}

/* Gives a reel with no frames and no marks yet, which the page owns. */
static JsonObject *
write_figure (WgWebPage *page)
{
  JsonObject *reel = json_object_new ();

  wg_web_page_write (page,
                     "<figure data-reel='%u'><div class='scene'></div><figcaption></figcaption></figure>\n",
                     json_array_get_length (page->reels));
  add_list (reel, "frames");
  json_object_set_object_member (reel, "marks", json_object_new ());
  json_array_add_object_element (page->reels, reel);
  return reel;
}

gboolean
wg_reel_write (const WgReel *self, WgWebPage *page, WgProgress progress, GError **error)
{
  g_auto (Recorder) recorder = { self, page, wg_stage_ref (self->stage),
                                 g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref),
                                 .progress = progress };
  JsonObject *reel = write_figure (page);
  JsonObject *marks = json_object_get_object_member (reel, "marks");

  if (!add_mark (&recorder, marks, (WgReelMark){ 0, self->state }, error))
    return FALSE;
  double duration_s = wg_timeline_duration_s (recorder.stage, &self->state);
  if (duration_s > 0 && self->budget > 0 && !add_frames (&recorder, duration_s, error))
    return FALSE;
  for (uint32_t i = 0; i < self->n_marks; i++)
    if (!add_mark (&recorder, marks, self->marks[i], error))
      return FALSE;

  json_object_set_double_member (reel, "seconds", MIN (duration_s, LONGEST_FRAME_S * recorder.frames->len));
  for (guint i = 0; i < recorder.frames->len; i++)
    json_array_add_object_element (json_object_get_array_member (reel, "frames"),
                                   json_object_ref (recorder.frames->pdata[i]));
  return TRUE;
}

gboolean
wg_reel_write_still (WgScene *scenes[WG_N_LAYOUTS], uint32_t line, WgWebPage *page, GError **error)
{
  JsonObject *frame = json_object_new ();
  JsonArray *list = add_list (frame, "scenes");
  gboolean written = TRUE;

  json_object_set_object_member (json_object_get_object_member (write_figure (page), "marks"), "0", frame);
  json_object_set_int_member (frame, "line", line);
  for (WgWebLayout layout = 0; layout < WG_N_LAYOUTS; layout++) {
    if (written)
      written = add_scene (list, scenes[layout], page, error);
    else
      wg_scene_free (scenes[layout]);
  }
  return written;
}

gboolean
wg_reel_write_chart (const WgChart *chart, WgWebPage *page, gboolean is_of_pair, GError **error)
{
  WgScene *scenes[WG_N_LAYOUTS];

  for (WgWebLayout layout = 0; layout < WG_N_LAYOUTS; layout++) {
    WgViewport viewport = wg_web_page_get_viewport (page, layout, is_of_pair);

    viewport.height = MAX (viewport.height, wg_chart_get_height (chart, viewport.width));
    scenes[layout] = wg_chart_build (chart, &viewport);
  }
  return wg_reel_write_still (scenes, 0, page, error);
}
