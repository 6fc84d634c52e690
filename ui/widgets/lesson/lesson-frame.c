/* Runs the mended launch with state objects of its own, and keeps the two pictures in step. While a
 * question is open, it shows what is given in their place. */
#include "ui/widgets/lesson/lesson-frame.h"

#include "gpu/base/error.h"
#include "ui/base/object.h"
#include "ui/lessons/givens.h"
#include "ui/lessons/prose.h"
#include "ui/views/base/timeline.h"
#include "ui/widgets/lesson/pair-heading.h"

struct _WgLessonFrame {
  AdwBin parent_instance;

  GtkStack *stack;
  AdwStatusPage *cover;
  AdwBin *givens;
  WgSceneArea *givens_area;
  GtkLabel *original_caption;
  GtkLabel *mended_caption;
  AdwBin *original;
  AdwBin *mended;

  WgGuide *guide;
  WgDocument *mended_document; /* NULL, like the rest of that side, until two pictures are first shown */
  WgRunController *runs[WG_N_SIDES];
  WgPlayback *playbacks[WG_N_SIDES];
  WgCanvas *canvases[WG_N_SIDES];
  WgViewState seen[WG_N_SIDES];
  gboolean comparing;
  gboolean following; /* a change that is being passed on must not come back */
  gboolean placing;   /* the mended picture is yet to be put at the step's selection and playhead */
};

G_DEFINE_FINAL_TYPE (WgLessonFrame, wg_lesson_frame, ADW_TYPE_BIN)

enum {
  PROP_PICTURE = 1
};

/* The pictures always share their camera. They share a playhead and a selection once the user moves one,
 * since two kernels reach the step's own moment at different times. */
static void
follow (WgLessonFrame *self, WgSide from, gboolean moved)
{
  WgPlayback *leader = self->playbacks[from];
  WgPlayback *follower = self->playbacks[1 - from];
  const WgViewState *lead = wg_playback_get_view (leader);
  const WgViewState *own = wg_playback_get_view (follower);
  const WgStage *stage = wg_playback_get_stage (follower);
  WgViewState view = *lead;

  view.playhead = own->playhead;
  if (moved && stage != NULL && wg_playback_get_stage (leader) != NULL) {
    wg_views_fit_to_run (stage->run, &view);
    wg_timeline_seek (stage, &view, wg_timeline_position (wg_playback_get_stage (leader), lead));
  } else {
    view.selection = own->selection;
  }

  self->following = TRUE;
  if (!wg_view_state_equal (&view, own))
    wg_playback_set_view (follower, &view);
  self->following = FALSE;
}

static void
share_scale (WgLessonFrame *self)
{
  for (WgSide side = 0; side < WG_N_SIDES; side++)
    wg_canvas_set_partner (self->canvases[side], self->comparing ? self->playbacks[1 - side] : NULL);
}

static void
show_headings (WgLessonFrame *self)
{
  const WgLessonStep *step = wg_guide_get_state (self->guide)->step;
  uint32_t page = wg_playback_get_view (self->playbacks[WG_SIDE_ORIGINAL])->view->page;
  if (!self->comparing || step == NULL || self->runs[WG_SIDE_MENDED] == NULL)
    return;

  wg_pair_heading_show (self->original_caption, step, self->runs, page, WG_SIDE_ORIGINAL);
  wg_pair_heading_show (self->mended_caption, step, self->runs, page, WG_SIDE_MENDED);
}

static WgScene *
draw_givens (const WgViewport *viewport, void *user_data)
{
  WgLessonFrame *self = user_data;
  WgPlayback *playback = self->playbacks[WG_SIDE_ORIGINAL];
  const WgLessonStep *step = self->guide != NULL ? wg_guide_get_state (self->guide)->step : NULL;
  const WgReport *report =
      step != NULL ? wg_run_controller_get_fresh_report (self->runs[WG_SIDE_ORIGINAL]) : NULL;
  if (report == NULL)
    return wg_scene_new (viewport->width, viewport->height, wg_palette_get (viewport)->background);

  const WgStage *stage = wg_playback_get_stage (playback);
  return wg_givens_draw (step, report, stage != NULL && stage->run->report == report ? stage : NULL,
                         wg_playback_get_view (playback), viewport);
}

/* An error is no answer to a question, so the picture that tells of it is not hidden. */
static void
choose_child (WgLessonFrame *self)
{
  const WgLessonStep *step = wg_guide_get_state (self->guide)->step;
  const WgRunStatus *status = wg_run_controller_get_status (self->runs[WG_SIDE_ORIGINAL]);
  gboolean hides = wg_guide_hides_view (self->guide) &&
                   (status->error == NULL || status->error->code == WG_ERROR_UNFINISHED);

  gtk_stack_set_visible_child_name (self->stack, !hides                      ? "pictures"
                                                 : wg_givens_apply_to (step) ? "givens"
                                                                             : "cover");
  if (hides)
    wg_scene_area_invalidate (self->givens_area);
}

static void
on_view_changed (WgLessonFrame *self, WgPlayback *playback)
{
  WgSide side = playback == self->playbacks[WG_SIDE_ORIGINAL] ? WG_SIDE_ORIGINAL : WG_SIDE_MENDED;
  WgViewState before = self->seen[side];
  WgViewState now = *wg_playback_get_view (playback);

  self->seen[side] = now;
  choose_child (self);
  if (before.view != now.view)
    show_headings (self);
  if (self->comparing)
    share_scale (self);
  if (!self->comparing || self->following || wg_view_state_equal (&before, &now) ||
      wg_guide_get_state (self->guide)->placing || self->placing)
    return;

  memcpy (before.cameras, now.cameras, sizeof now.cameras);
  follow (self, side, !wg_view_state_equal (&before, &now));
}

static void
on_mended_run_changed (WgLessonFrame *self, WgPlayback *playback)
{
  if (self->comparing && self->placing)
    wg_guide_place (self->guide, playback);
  self->placing = FALSE;
  self->seen[WG_SIDE_MENDED] = *wg_playback_get_view (playback);
  if (self->comparing && !wg_guide_get_state (self->guide)->placing)
    follow (self, WG_SIDE_ORIGINAL, FALSE);
}

static void
run_mended (WgLessonFrame *self)
{
  const WgGuideState *state = wg_guide_get_state (self->guide);

  if (!self->comparing || !state->side_by_side)
    return;

  /* The mended launch is only looked at, and on a GPU it would disturb the timing of the original. */
  g_auto (WgSetup) setup = wg_guide_make_setup (self->guide, WG_SIDE_MENDED);
  setup.engine = WG_ENGINE_SIMULATOR;
  setup.remote = NULL;

  WgBookmark bookmark = wg_playback_get_bookmark (self->playbacks[WG_SIDE_ORIGINAL]);
  bookmark.page = bookmark.view.view->page;
  bookmark.playing = FALSE;
  self->placing = TRUE;
  wg_document_set_setup (self->mended_document, &setup);
  wg_playback_restore (self->playbacks[WG_SIDE_MENDED], &bookmark);
}

static void
on_status_changed (WgLessonFrame *self)
{
  choose_child (self);
  show_headings (self);
  g_signal_emit_by_name (self, "runs-changed");
}

static void
watch_canvas (WgLessonFrame *self, WgSide side, WgCanvas *canvas)
{
  self->canvases[side] = canvas;
  self->runs[side] = g_object_ref (wg_panel_get_runs (canvas));
  self->playbacks[side] = g_object_ref (wg_panel_get_playback (canvas));
  g_signal_connect_swapped (self->playbacks[side], "changed", G_CALLBACK (on_view_changed), self);
  g_signal_connect_swapped (self->runs[side], "changed", G_CALLBACK (on_status_changed), self);
}

static void
make_mended_side (WgLessonFrame *self)
{
  self->mended_document = g_object_new (WG_TYPE_DOCUMENT, NULL);
  g_autoptr (WgRunController) runs =
      g_object_new (WG_TYPE_RUN_CONTROLLER, "document", self->mended_document, NULL);
  g_autoptr (WgPlayback) playback = g_object_new (WG_TYPE_PLAYBACK, "runs", runs, NULL);
  WgCanvas *canvas = g_object_new (WG_TYPE_CANVAS, "runs", runs, "playback", playback, NULL);

  watch_canvas (self, WG_SIDE_MENDED, canvas);
  g_signal_connect_swapped (playback, "run-changed", G_CALLBACK (on_mended_run_changed), self);
  adw_bin_set_child (self->mended, GTK_WIDGET (canvas));
}

/* Large enough for the back of the room. */
static void
show_question (WgLessonFrame *self, const WgGuideState *state)
{
  g_autofree char *markup =
      wg_prose_format (state->step->question, state->step, state->step_runs, &(WgProseSources){ 0 }, NULL);
  g_autofree char *text = NULL;

  pango_parse_markup (markup, -1, 0, NULL, &text, NULL, NULL);
  adw_status_page_set_title (self->cover, text);
}

static void
on_guide_changed (WgLessonFrame *self, WgGuide *guide)
{
  const WgGuideState *state = wg_guide_get_state (guide);
  gboolean was_comparing = self->comparing;

  self->comparing = state->side_by_side && !state->asking;
  if (state->asking)
    show_question (self, state);
  choose_child (self);
  if (self->comparing && self->mended_document == NULL)
    make_mended_side (self);
  if (self->comparing && !was_comparing)
    run_mended (self);
  show_headings (self);
  if (!self->comparing && was_comparing)
    wg_run_controller_stop (self->runs[WG_SIDE_MENDED]);
  if (self->comparing != was_comparing)
    share_scale (self);
  gtk_widget_set_visible (GTK_WIDGET (self->mended), self->comparing);
  g_signal_emit_by_name (self, "runs-changed");
}

WgRunController *const *
wg_lesson_frame_get_runs (WgLessonFrame *self)
{
  return self->runs;
}

void
wg_lesson_frame_watch (WgLessonFrame *self, WgGuide *guide, WgDocument *document, WgCanvas *canvas)
{
  self->guide = g_object_ref (guide);
  watch_canvas (self, WG_SIDE_ORIGINAL, canvas);
  g_signal_connect_object (guide, "changed", G_CALLBACK (on_guide_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "changed", G_CALLBACK (run_mended), self, G_CONNECT_SWAPPED);
}

static void
wg_lesson_frame_set_property (GObject *object, guint id G_GNUC_UNUSED, const GValue *value,
                              GParamSpec *spec G_GNUC_UNUSED)
{
  adw_bin_set_child (WG_LESSON_FRAME (object)->original, g_value_get_object (value));
}

static void
wg_lesson_frame_dispose (GObject *object)
{
  WgLessonFrame *self = WG_LESSON_FRAME (object);

  for (WgSide side = 0; side < WG_N_SIDES; side++) {
    if (self->runs[side] == NULL)
      continue;
    g_signal_handlers_disconnect_by_data (self->runs[side], self);
    g_signal_handlers_disconnect_by_data (self->playbacks[side], self);
    wg_run_controller_stop (self->runs[side]);
    g_clear_object (&self->runs[side]);
    g_clear_object (&self->playbacks[side]);
  }
  self->comparing = FALSE;
  g_clear_object (&self->mended_document);
  g_clear_object (&self->guide);
  G_OBJECT_CLASS (wg_lesson_frame_parent_class)->dispose (object);
}

static void
wg_lesson_frame_class_init (WgLessonFrameClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  object_class->set_property = wg_lesson_frame_set_property;
  object_class->dispose = wg_lesson_frame_dispose;
  wg_object_add_signal (class, "runs-changed", G_TYPE_NONE);
  g_object_class_install_property (object_class, PROP_PICTURE,
                                   g_param_spec_object ("picture", NULL, NULL, GTK_TYPE_WIDGET,
                                                        G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));

  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/lesson-frame.ui");
  gtk_widget_class_bind_template_child (widget_class, WgLessonFrame, stack);
  gtk_widget_class_bind_template_child (widget_class, WgLessonFrame, cover);
  gtk_widget_class_bind_template_child (widget_class, WgLessonFrame, givens);
  gtk_widget_class_bind_template_child (widget_class, WgLessonFrame, original_caption);
  gtk_widget_class_bind_template_child (widget_class, WgLessonFrame, mended_caption);
  gtk_widget_class_bind_template_child (widget_class, WgLessonFrame, original);
  gtk_widget_class_bind_template_child (widget_class, WgLessonFrame, mended);
}

static void
wg_lesson_frame_init (WgLessonFrame *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->givens_area = wg_scene_area_new (FALSE, draw_givens, self);
  adw_bin_set_child (self->givens, GTK_WIDGET (self->givens_area));
}
