/* Holds the open lesson and the place in it, and sets the window to each step. */
#include "ui/state/guide.h"

#include "gpu/programs/building/project.h"
#include "ui/base/object.h"
#include "ui/base/task.h"
#include "ui/keys/key-file.h"
#include "ui/lessons/prose.h"
#include "ui/state/step-state.h"

#include <glib/gi18n.h>

#define GROUP "Lesson"

struct _WgGuide {
  GObject parent_instance;

  WgDocument *document;
  WgRunController *runs;
  WgPlayback *playback;
  WgGuideState state;
  WgEngineKind users_engine; /* the user's, while a step that names a device needs the simulator */
  gboolean forces_simulator;

  GCancellable *reading;
  gboolean resuming; /* the lesson that is being read goes on at resume_index */
  uint32_t resume_index;
  gboolean resume_asking;
  WgSide resume_side;
  GCancellable *simulating;
};

G_DEFINE_FINAL_TYPE (WgGuide, wg_guide, G_TYPE_OBJECT)

static void
notify (WgGuide *self)
{
  g_signal_emit_by_name (self, "changed");
}

/* The figures in a step's sentences. They are of the step's own launches, so the sentences stay true whatever
 * the user tries. */

typedef struct {
  WgLesson *lesson; /* keeps the step alive */
  const WgLessonStep *step;
} StepRequest;

static void *
simulate_in_thread (void *input, GCancellable *cancellable, GError **error G_GNUC_UNUSED)
{
  const StepRequest *request = input;
  g_autoptr (WgLesson) lesson = request->lesson;

  /* If the step cannot be run, its figures read "?", and the window's own run says why. */
  return wg_lesson_step_run (request->step, cancellable, NULL);
}

static void
on_simulated (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *user_data)
{
  g_autoptr (GError) cancelled = NULL;
  WgStepRuns *step_runs = wg_task_finish (result, &cancelled);
  if (cancelled != NULL)
    return;

  WgGuide *self = user_data;
  g_clear_object (&self->simulating);
  self->state.step_runs = step_runs;
  notify (self);
}

static void
find_figures (WgGuide *self)
{
  const WgLessonStep *step = self->state.step;
  WgProseSources sources = { 0 };

  g_free (wg_prose_format (step->text, step, NULL, &sources, NULL));
  g_free (wg_prose_format (step->question, step, NULL, &sources, NULL));
  g_free (wg_prose_format (step->answer, step, NULL, &sources, NULL));
  if (!sources.uses_run)
    return;

  self->simulating = g_cancellable_new ();
  StepRequest request = { wg_lesson_ref (self->state.lesson), step };
  wg_task_start (simulate_in_thread, g_memdup2 (&request, sizeof request), g_free,
                 (GDestroyNotify) wg_step_runs_free, self->simulating, on_simulated, self);
}

/* The document and the playback */

static gboolean
shows_own_kernel (WgGuide *self)
{
  GFile *file = wg_document_get_setup (self->document)->file;
  GFile *own = self->state.step->launches[self->state.side].file;

  return file != NULL && own != NULL && g_file_equal (file, own);
}

gboolean
wg_guide_hides_view (WgGuide *self)
{
  return self->state.asking && !self->state.step->asks_with_view;
}

void
wg_guide_place (WgGuide *self, WgPlayback *playback)
{
  const WgLessonStep *step = self->state.step;
  WgViewState state;

  wg_lesson_step_place (step, wg_playback_get_view (self->playback)->view,
                        step->bookmark.playing && wg_playback_may_animate (),
                        wg_playback_get_stage (playback), &state);
  wg_playback_set_view (playback, &state);
}

static void
on_run_changed (WgGuide *self)
{
  WgGuideState *state = &self->state;
  if (!state->placing)
    return;

  if (shows_own_kernel (self)) {
    wg_guide_place (self, self->playback);
    wg_playback_set_playing (self->playback,
                             state->step->bookmark.playing && !state->asking && wg_playback_may_animate ());
  }
  state->placing = wg_run_controller_get_status (self->runs)->preview;
}

/* Takes @setup. */
static void
run_setup (WgGuide *self, WgSetup setup, uint32_t page)
{
  WgBookmark bookmark = { page, self->state.step->bookmark.view, wg_playback_get_pace (self->playback) };

  self->state.placing = TRUE;
  wg_playback_set_playing (self->playback, FALSE);
  wg_document_set_setup (self->document, &setup);
  wg_playback_restore (self->playback, &bookmark);
  wg_setup_clear (&setup);
}

static WgSetup
make_step_setup (WgGuide *self, WgSide side)
{
  WgSetup current = *wg_document_get_setup (self->document);
  const WgSetup *launch = &self->state.step->launches[side];

  if (self->forces_simulator)
    current.engine = self->users_engine;
  return wg_step_state_make_setup (launch, &current);
}

static void
note_engine (WgGuide *self)
{
  if (!self->forces_simulator)
    self->users_engine = wg_document_get_setup (self->document)->engine;
  self->forces_simulator = self->state.step->launches[self->state.side].profile != NULL;
}

void
wg_guide_put_back (WgGuide *self)
{
  WgGuideState *state = &self->state;
  const WgLessonStep *step = state->step;

  state->side = step->side;
  state->side_by_side = step->side_by_side;

  if (wg_lesson_step_is_text_alone (step)) {
    wg_playback_set_playing (self->playback, FALSE);
    notify (self);
    return;
  }

  /* A chart would give the answer away. */
  uint32_t page = wg_guide_hides_view (self) ? step->bookmark.view.view->page : step->bookmark.page;
  WgSetup setup = make_step_setup (self, state->side);
  note_engine (self);
  run_setup (self, setup, page);
  g_signal_emit_by_name (self, "step-shown", step);
  notify (self);
}

WgSetup
wg_guide_make_setup (WgGuide *self, WgSide side)
{
  const WgSetup *current = wg_document_get_setup (self->document);

  WgSetup setup = make_step_setup (self, side);

  wg_step_state_carry_changes (&setup, &self->state.step->launches[self->state.side], current);
  return setup;
}

void
wg_guide_show (WgGuide *self, WgSide side, gboolean side_by_side)
{
  WgGuideState *state = &self->state;

  state->side_by_side = side_by_side;
  if (side != state->side || !shows_own_kernel (self)) {
    WgSetup setup = wg_guide_make_setup (self, side);
    state->side = side;
    note_engine (self);
    run_setup (self, setup, wg_playback_get_page (self->playback));
  }
  notify (self);
}

WgLessonStep *
wg_guide_capture_step (WgGuide *self)
{
  if (wg_file_is_folder (wg_document_get_setup (self->document)->file)) {
    wg_document_announce (self->document, "%s", _ ("A step of a lesson holds one file, and not a folder"));
    return NULL;
  }
  return wg_run_controller_get_fresh_report (self->runs) != NULL
             ? wg_step_state_capture (self->document, self->runs, self->playback)
             : NULL;
}

/* Steps */

static void
leave_step (WgGuide *self)
{
  wg_task_cancel (&self->simulating);
  g_clear_pointer (&self->state.step_runs, wg_step_runs_free);
  self->state = (WgGuideState){ .lesson = self->state.lesson, .problem = self->state.problem };
}

static void
enter_step (WgGuide *self, uint32_t index, gboolean asking)
{
  WgGuideState *state = &self->state;

  leave_step (self);
  state->index = index;
  state->step = state->lesson->steps->pdata[index];
  state->asking = asking && state->step->question != NULL;
  find_figures (self);
}

gboolean
wg_guide_can_move (WgGuide *self, int32_t direction)
{
  const WgGuideState *state = &self->state;

  if (state->lesson == NULL)
    return FALSE;
  if (direction > 0)
    return state->asking || state->index + 1 < state->lesson->steps->len;
  return state->index > 0 || (state->step->question != NULL && !state->asking);
}

void
wg_guide_move (WgGuide *self, int32_t direction)
{
  WgGuideState *state = &self->state;
  gboolean forward = direction > 0;
  if (!wg_guide_can_move (self, direction))
    return;

  if (state->step->question != NULL && state->asking == forward)
    state->asking = !forward;
  else
    enter_step (self, forward ? state->index + 1 : state->index - 1, forward);
  wg_guide_put_back (self);
}

/* Files */

static void *
read_in_thread (void *file, GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
  return wg_lesson_load (file, error);
}

static void
adopt_lesson (WgGuide *self, WgLesson *lesson)
{
  WgGuideState *state = &self->state;
  gboolean is_same = state->lesson != NULL && g_file_equal (state->lesson->file, lesson->file);
  uint32_t index = self->resuming ? self->resume_index : 0;

  /* Whoever opens their own lesson again has changed it in an editor, and wants to see that step. */
  if (!self->resuming && is_same && g_file_is_native (lesson->file))
    index = state->index;
  g_clear_pointer (&state->lesson, wg_lesson_unref);
  state->lesson = lesson;
  enter_step (self, MIN (index, lesson->steps->len - 1), !self->resuming || self->resume_asking);
  if (!self->resuming) {
    wg_guide_put_back (self);
    return;
  }

  state->side = state->step->has_mended ? self->resume_side : WG_SIDE_ORIGINAL;
  state->side_by_side =
      state->step->side_by_side && state->side == WG_SIDE_ORIGINAL && shows_own_kernel (self);
  if (shows_own_kernel (self))
    g_signal_emit_by_name (self, "step-shown", state->step);
  notify (self);
}

static void
on_read (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *user_data)
{
  g_autoptr (GError) error = NULL;
  WgLesson *lesson = wg_task_finish (result, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  WgGuide *self = user_data;
  g_clear_object (&self->reading);
  g_free (self->state.problem);
  self->state.problem = lesson == NULL ? g_strdup (error->message) : NULL;
  if (lesson != NULL)
    adopt_lesson (self, lesson);
  else
    notify (self);
}

void
wg_guide_open (WgGuide *self, GFile *file)
{
  wg_task_cancel (&self->reading);
  self->reading = g_cancellable_new ();
  self->resuming = FALSE;

  wg_task_start (read_in_thread, g_object_ref (file), g_object_unref, (GDestroyNotify) wg_lesson_unref,
                 self->reading, on_read, self);
}

static void
resume (WgGuide *self, GFile *file, uint32_t index, gboolean asking, WgSide side)
{
  wg_guide_open (self, file);
  self->resuming = TRUE;
  self->resume_index = index;
  self->resume_asking = asking;
  self->resume_side = side;
}

void
wg_guide_refresh (WgGuide *self, GFile *file)
{
  const WgGuideState *state = &self->state;

  if (state->lesson != NULL && g_file_equal (state->lesson->file, file))
    resume (self, file, state->index, state->asking, state->side);
}

void
wg_guide_close (WgGuide *self)
{
  wg_task_cancel (&self->reading);
  leave_step (self);
  g_clear_pointer (&self->state.lesson, wg_lesson_unref);
  g_signal_emit_by_name (self, "step-shown", NULL);
  if (self->forces_simulator) {
    WgSetup setup = *wg_document_get_setup (self->document);
    setup.engine = self->users_engine;
    setup.profile = NULL;
    self->forces_simulator = FALSE;
    wg_document_set_setup (self->document, &setup);
  }
  notify (self);
}

void
wg_guide_dismiss_problem (WgGuide *self)
{
  g_clear_pointer (&self->state.problem, g_free);
  notify (self);
}

void
wg_guide_capture (WgGuide *self, GKeyFile *keys)
{
  const WgGuideState *state = &self->state;
  if (state->lesson == NULL)
    return;

  wg_key_file_set_file (keys, GROUP, state->lesson->file);
  g_key_file_set_uint64 (keys, GROUP, "step", state->index);
  g_key_file_set_boolean (keys, GROUP, "asking", state->asking);
  g_key_file_set_boolean (keys, GROUP, "mended", state->side == WG_SIDE_MENDED);
}

void
wg_guide_restore (WgGuide *self, GKeyFile *keys)
{
  g_autoptr (GFile) file = wg_key_file_get_file (keys, GROUP, NULL);

  if (file != NULL)
    resume (self, file, (uint32_t) g_key_file_get_uint64 (keys, GROUP, "step", NULL),
            g_key_file_get_boolean (keys, GROUP, "asking", NULL),
            g_key_file_get_boolean (keys, GROUP, "mended", NULL) ? WG_SIDE_MENDED : WG_SIDE_ORIGINAL);
}

/* The object */

const WgGuideState *
wg_guide_get_state (WgGuide *self)
{
  return &self->state;
}

gboolean
wg_guide_is_settled (WgGuide *self)
{
  return self->reading == NULL && self->simulating == NULL;
}

static void
wg_guide_dispose (GObject *object)
{
  WgGuide *self = WG_GUIDE (object);

  wg_task_cancel (&self->reading);
  leave_step (self);
  g_clear_pointer (&self->state.lesson, wg_lesson_unref);
  g_clear_pointer (&self->state.problem, g_free);
  G_OBJECT_CLASS (wg_guide_parent_class)->dispose (object);
}

static void
wg_guide_finalize (GObject *object)
{
  WgGuide *self = WG_GUIDE (object);

  g_object_unref (self->document);
  g_object_unref (self->runs);
  g_object_unref (self->playback);
  G_OBJECT_CLASS (wg_guide_parent_class)->finalize (object);
}

static void
wg_guide_class_init (WgGuideClass *class)
{
  G_OBJECT_CLASS (class)->dispose = wg_guide_dispose;
  G_OBJECT_CLASS (class)->finalize = wg_guide_finalize;
  wg_object_add_signal (class, "changed", G_TYPE_NONE);
  wg_object_add_signal (class, "step-shown", G_TYPE_POINTER);
}

static void
wg_guide_init (WgGuide *self G_GNUC_UNUSED)
{
}

WgGuide *
wg_guide_new (WgDocument *document, WgRunController *runs, WgPlayback *playback)
{
  WgGuide *self = g_object_new (WG_TYPE_GUIDE, NULL);

  self->document = g_object_ref (document);
  self->runs = g_object_ref (runs);
  self->playback = g_object_ref (playback);
  g_signal_connect_object (playback, "run-changed", G_CALLBACK (on_run_changed), self, G_CONNECT_SWAPPED);
  return self;
}
