/* Records the warp that a state asks for, and moves the playhead to where its selection leads. */
#include "ui/views/lanes/recording.h"

#include "gpu/inspect/moment.h"

#define ORIGIN_ROWS 14

static const WgLanesRecording *
get_recording (const WgStage *stage)
{
  return stage->data[WG_LANES_PAGE];
}

static uint64_t
get_block (const WgStage *stage, const WgViewState *state)
{
  return MIN (wg_view_state_focus_block (state), wg_dim3_volume (stage->run->report->grid) - 1);
}

uint32_t
wg_lanes_get_thread (const WgStage *stage, const WgViewState *state)
{
  return state->selection.thread < wg_dim3_volume (stage->run->report->block) ? state->selection.thread : 0;
}

static gboolean
is_of_warp (const WgJournal *journal, const WgStage *stage, const WgViewState *state)
{
  return journal != NULL && journal->block == get_block (stage, state) &&
         journal->warp == wg_lanes_get_thread (stage, state) / WG_WARP_LANES;
}

WgJournal *
wg_lanes_get_journal (const WgStage *stage, const WgViewState *state)
{
  WgJournal *journal = get_recording (stage) != NULL ? get_recording (stage)->journal : NULL;
  return is_of_warp (journal, stage, state) && journal->n_steps > 0 ? journal : NULL;
}

static uint32_t
get_step (const WgJournal *journal, const WgViewState *state)
{
  return (uint32_t) wg_lanes_get_time (journal, state->playhead);
}

WgLanesMoment
wg_lanes_get_moment (const WgStage *stage, const WgViewState *state)
{
  const WgLanesRecording *recording = get_recording (stage);
  const WgJournal *journal = recording != NULL ? recording->journal : NULL;
  if (journal == NULL || journal->steps->len == 0)
    return (WgLanesMoment){ recording };

  uint32_t step =
      CLAMP (get_step (journal, state), journal->first_step, journal->first_step + journal->steps->len - 1);
  uint32_t lane = wg_lanes_get_thread (stage, state) % WG_WARP_LANES;
  return (WgLanesMoment){ recording, journal, step, wg_journal_get_step (journal, step),
                          wg_lanes_have (journal->threads, lane) ? lane : 0 };
}

/* Aims */

static const WgFinding *
get_finding (const WgStage *stage, const WgViewState *state)
{
  const GArray *findings = stage->run->report->findings;
  return (uint32_t) state->selection.finding < findings->len
             ? &g_array_index (findings, WgFinding, state->selection.finding)
             : NULL;
}

static gboolean
asks_about_element (const WgStage *stage, const WgViewState *state)
{
  const WgSelection *selection = &state->selection;
  const WgFinding *finding = get_finding (stage, state);
  const WgLaunch *launch = stage->run->launch;

  return wg_lanes_options (state)->shows_origin &&
         wg_lanes_options (state)->subject.kind == WG_SUBJECT_DEFAULT &&
         (finding == NULL || finding->kind == WG_FINDING_WRONG_RESULT ||
          finding->moment.thread == WG_NO_THREAD) &&
         selection->array < launch->n_arrays &&
         (uint64_t) selection->element < wg_array_count (&launch->arrays[selection->array].array);
}

static WgAim
get_aim (const WgStage *stage, const WgViewState *state)
{
  const WgFinding *finding = get_finding (stage, state);

  if (asks_about_element (stage, state))
    return WG_AIM_ELEMENT;
  if (finding != NULL && finding->moment.thread != WG_NO_THREAD)
    return WG_AIM_FINDING;
  return state->selection.location.line != 0 ? WG_AIM_LINE : WG_AIM_PLAYHEAD;
}

static gboolean
is_at_selected_line (const WgLanesRecording *self, const WgStage *stage, const WgViewState *state)
{
  const WgWarpStep *step = is_of_warp (self->journal, stage, state)
                               ? wg_journal_get_step (self->journal, get_step (self->journal, state))
                               : NULL;
  return step != NULL && wg_lanes_options (state)->visit == 0 &&
         wg_location_equal (step->location, state->selection.location);
}

/* Whether self->aimed is where @state's selection leads. */
static gboolean
has_aim (const WgLanesRecording *self, const WgStage *stage, const WgViewState *state)
{
  const WgSelection *was = &self->state.selection, *now = &state->selection;
  WgAim aim = get_aim (stage, state);

  if (self->journal == NULL || aim != get_aim (stage, &self->state))
    return FALSE;
  if (aim == WG_AIM_ELEMENT)
    return was->array == now->array && was->element == now->element;
  if (aim == WG_AIM_FINDING)
    return was->finding == now->finding;
  return wg_location_equal (was->location, now->location) &&
         wg_lanes_options (state)->visit == wg_lanes_options (&self->state)->visit &&
         is_of_warp (self->journal, stage, state) &&
         wg_lanes_get_thread (stage, state) == wg_lanes_get_thread (stage, &self->state);
}

static gboolean
needs_aiming (const WgLanesRecording *self, const WgStage *stage, const WgViewState *state)
{
  WgAim aim = get_aim (stage, state);
  return aim != WG_AIM_PLAYHEAD && (aim != WG_AIM_LINE || !is_at_selected_line (self, stage, state));
}

static void
settle (const WgLanesRecording *self, const WgStage *stage, WgViewState *state)
{
  if (needs_aiming (self, stage, state) && has_aim (self, stage, state) &&
      self->aimed.thread != WG_NO_THREAD) {
    state->selection.block = self->aimed.block;
    state->selection.thread = self->aimed.thread;
    state->playhead = wg_lanes_make_playhead (self->journal, self->aimed.step + 0.5);
  } else if (state->playhead.phase >= WG_AWAITS_STEP && is_of_warp (self->journal, stage, state)) {
    state->playhead =
        wg_lanes_make_playhead (self->journal, wg_lanes_get_time (self->journal, state->playhead));
  }
}

void
wg_lanes_settle (const WgStage *stage, WgViewState *state)
{
  if (state->view == &wg_lanes_view && get_recording (stage) != NULL)
    settle (get_recording (stage), stage, state);
}

static gboolean
has_step (const WgJournal *journal, const WgStage *stage, const WgViewState *state)
{
  return is_of_warp (journal, stage, state) &&
         (journal->n_steps == 0 || wg_journal_get_step (journal, get_step (journal, state)) != NULL);
}

/* The next page is recorded while this one can still be drawn, so that no step has to wait for it. */
static gboolean
needs_next_page (const WgJournal *journal, const WgStage *stage, const WgViewState *state)
{
  return get_aim (stage, state) == WG_AIM_PLAYHEAD &&
         wg_journal_is_near_edge (journal, get_step (journal, state));
}

static gboolean
has_origin (const WgLanesRecording *self, const WgStage *stage, const WgViewState *state)
{
  const WgSubject *was = &wg_lanes_options (&self->state)->subject, *now = &wg_lanes_options (state)->subject;

  if (self->origin == NULL || asks_about_element (stage, state) != asks_about_element (stage, &self->state))
    return FALSE;
  if (asks_about_element (stage, state))
    return has_aim (self, stage, state);
  return memcmp (was, now, sizeof *now) == 0 && get_block (stage, state) == get_block (stage, &self->state) &&
         wg_lanes_get_thread (stage, state) == wg_lanes_get_thread (stage, &self->state) &&
         self->origin_step == get_step (self->journal, state);
}

gboolean
wg_lanes_covers (const WgStage *stage, const WgViewState *state, const WgViewport *viewport G_GNUC_UNUSED)
{
  const WgLanesRecording *self = get_recording (stage);
  if (state->view != &wg_lanes_view || stage->script == NULL || self->problem != NULL)
    return TRUE;

  WgViewState settled = *state;
  settle (self, stage, &settled);
  /* A stage that would move the playhead is loaded again, at no cost, since only a new one is asked to. */
  return wg_view_state_equal (&settled, state) &&
         (!needs_aiming (self, stage, state) || has_aim (self, stage, state)) &&
         has_step (self->journal, stage, state) && !needs_next_page (self->journal, stage, state) &&
         (!wg_lanes_options (state)->shows_origin || has_origin (self, stage, state));
}

/* Loading */

typedef struct {
  WgLanesRecording *recording;
  const WgStage *stage;
  GCancellable *cancellable;
  GError **error;
} Load;

/* Takes @journal. */
static gboolean
set_journal (Load *self, WgJournal *journal)
{
  g_clear_pointer (&self->recording->journal, wg_journal_unref);
  self->recording->journal = journal;
  return journal != NULL;
}

static gboolean
record (Load *self, uint64_t block, uint32_t thread, WgGoal goal)
{
  return set_journal (self, wg_journal_record (self->recording->debuggee, block, thread / WG_WARP_LANES, goal,
                                               self->cancellable, self->error));
}

static gboolean
aim_at_line (Load *self, const WgViewState *state)
{
  WgLanesRecording *recording = self->recording;
  uint32_t thread = wg_lanes_get_thread (self->stage, state);
  WgGoal goal = { WG_GOAL_VISIT, MAX (wg_lanes_options (state)->visit, 1), thread % WG_WARP_LANES,
                  wg_debuggee_find_code (recording->debuggee, state->selection.location) };
  if (!record (self, get_block (self->stage, state), thread, goal))
    return FALSE;

  /* Where the thread never gets, the picture can show why, if other lanes do. */
  const WgJournal *journal = recording->journal;
  uint32_t step = journal->goal_step;
  for (guint i = 0; step == WG_NO_STEP && journal->n_visits == 0 && i < journal->steps->len; i++)
    step = wg_location_equal (g_array_index (journal->steps, WgWarpStep, i).location, goal.location)
               ? journal->first_step + i
               : step;
  if (step != WG_NO_STEP)
    recording->aimed = (WgStop){ journal->block, thread, step };
  return TRUE;
}

static gboolean
aim_at_finding (Load *self, const WgFinding *finding)
{
  WgLanesRecording *recording = self->recording;
  if (!set_journal (self, wg_moment_record (recording->debuggee, finding, finding->moment, self->cancellable,
                                            self->error)))
    return FALSE;
  if (recording->journal->goal_step != WG_NO_STEP)
    recording->aimed =
        (WgStop){ finding->moment.block, finding->moment.thread, recording->journal->goal_step };
  if (finding->other.thread == WG_NO_THREAD)
    return TRUE;

  recording->other =
      wg_moment_record (recording->debuggee, finding, finding->other, self->cancellable, self->error);
  return recording->other != NULL;
}

static gboolean
aim_at_element (Load *self, const WgViewState *state)
{
  WgLanesRecording *recording = self->recording;
  recording->origin = wg_origin_trace_element (
      recording->debuggee, state->selection.array, (uint64_t) state->selection.element,
      get_block (self->stage, state), ORIGIN_ROWS, self->cancellable, self->error);
  if (recording->origin == NULL)
    return FALSE;

  const WgOriginRow *root =
      recording->origin->len > 0 ? &g_array_index (recording->origin, WgOriginRow, 0) : NULL;
  if (root == NULL || root->thread == WG_NO_THREAD)
    return TRUE;
  recording->aimed = (WgStop){ root->block, root->thread, root->step };
  return record (self, root->block, root->thread, (WgGoal){ WG_GOAL_STEP, root->step });
}

static gboolean
take_aim (Load *self, const WgLanesRecording *previous, const WgViewState *state)
{
  WgLanesRecording *recording = self->recording;
  WgAim aim = get_aim (self->stage, state);

  if (previous != NULL && aim != WG_AIM_PLAYHEAD && has_aim (previous, self->stage, state)) {
    recording->aimed = previous->aimed;
    recording->other = previous->other != NULL ? wg_journal_ref (previous->other) : NULL;
    return TRUE;
  }
  if (!needs_aiming (recording, self->stage, state)) {
    /* So that the line is looked for if the playhead is moved away from it. */
    recording->state.selection.location = WG_NOWHERE;
    return TRUE;
  }
  return aim == WG_AIM_LINE      ? aim_at_line (self, state)
         : aim == WG_AIM_FINDING ? aim_at_finding (self, get_finding (self->stage, state))
                                 : aim_at_element (self, state);
}

/* Which step the playhead means is known only once the warp has been recorded. */
static gboolean
record_playhead (Load *self, const WgViewState *state)
{
  WgLanesRecording *recording = self->recording;

  if (has_step (recording->journal, self->stage, state) &&
      needs_next_page (recording->journal, self->stage, state))
    return record (self, recording->journal->block, wg_lanes_get_thread (self->stage, state),
                   (WgGoal){ WG_GOAL_STEP, get_step (recording->journal, state) });
  for (uint32_t tries = 0; tries < 2 && !has_step (recording->journal, self->stage, state); tries++) {
    uint32_t step = recording->journal != NULL && recording->journal->n_steps > 0
                        ? get_step (recording->journal, state)
                        : 0;
    if (!record (self, get_block (self->stage, state), wg_lanes_get_thread (self->stage, state),
                 (WgGoal){ WG_GOAL_STEP, step }))
      return FALSE;
  }
  return TRUE;
}

/* What the line stores or assigns last in the lane; or an access that misses its array. */
static uint32_t
find_main_effect (const WgJournal *journal, uint32_t step, uint32_t lane)
{
  uint32_t found = WG_NO_EFFECT;

  for (uint32_t i = wg_journal_get_step (journal, step)->first_effect;
       i < wg_journal_end_effect (journal, step); i++) {
    const WgEffect *effect = wg_journal_get_effect (journal, i);
    if (!wg_lanes_have (effect->lanes, lane) || effect->kind == WG_EFFECT_FORGET ||
        effect->kind == WG_EFFECT_BARRIER)
      continue;
    if (wg_effect_is_outside (journal, effect, lane))
      return i;
    found = i;
  }
  return found;
}

static gboolean
trace_origin (Load *self, const WgViewState *state)
{
  WgLanesRecording *recording = self->recording;
  WgJournal *journal = recording->journal;
  const GPtrArray *variables = recording->debuggee->scopes->variables;
  WgSubject subject = wg_lanes_options (state)->subject;
  uint32_t lane = wg_lanes_get_thread (self->stage, state) % WG_WARP_LANES;
  uint32_t step = recording->origin_step;
  gboolean has_steps = wg_journal_get_step (journal, step) != NULL;
  const WgEffect *chosen =
      subject.kind == WG_SUBJECT_EFFECT ? wg_journal_get_effect (journal, subject.number) : NULL;
  uint32_t effect = chosen != NULL && wg_lanes_have (chosen->lanes, lane) ? subject.number
                    : has_steps ? find_main_effect (journal, step, lane)
                                : WG_NO_EFFECT;

  if (has_steps && subject.kind == WG_SUBJECT_VARIABLE && subject.number < variables->len)
    recording->origin =
        wg_origin_trace_variable (journal, step, variables->pdata[subject.number], subject.offset, lane,
                                  ORIGIN_ROWS, self->cancellable, self->error);
  else if (effect != WG_NO_EFFECT)
    recording->origin =
        wg_origin_trace_effect (journal, effect, lane, ORIGIN_ROWS, self->cancellable, self->error);
  else
    recording->origin = g_array_new (FALSE, FALSE, sizeof (WgOriginRow));
  return recording->origin != NULL;
}

static gboolean
load (Load *self, const WgLanesRecording *previous, WgViewState state)
{
  WgLanesRecording *recording = self->recording;
  const GArray *lines = recording->debuggee->launch->kernel->module->lines;

  recording->lines = g_new0 (WgEvent, lines->len);
  for (guint i = 0; i < lines->len; i++)
    recording->lines[i] =
        (WgEvent){ WG_EVENT_LINE, .location = g_array_index (lines, WgLocation, i), .array = WG_NO_ARRAY };
  if (!take_aim (self, previous, &state))
    return FALSE;
  settle (recording, self->stage, &state);
  if (!record_playhead (self, &state))
    return FALSE;

  recording->state.selection.block = get_block (self->stage, &state);
  recording->state.selection.thread = state.selection.thread;
  recording->origin_step = get_step (recording->journal, &state);
  if (!wg_lanes_options (&state)->shows_origin || recording->origin != NULL)
    return TRUE;
  if (previous == NULL || !is_of_warp (previous->journal, self->stage, &state) ||
      !has_origin (previous, self->stage, &state))
    return trace_origin (self, &state);
  recording->origin = g_array_ref (previous->origin);
  return TRUE;
}

void *
wg_lanes_load (const WgStage *stage, const WgViewState *state, const WgViewport *viewport G_GNUC_UNUSED,
               void *earlier, GCancellable *cancellable, GError **error)
{
  const WgLanesRecording *previous = earlier;
  WgLanesRecording *self = g_new (WgLanesRecording, 1);
  g_autoptr (GError) failure = NULL;

  *self = (WgLanesRecording){ .state = *state, .aimed.thread = WG_NO_THREAD };
  if (previous != NULL) {
    self->debuggee = previous->debuggee != NULL ? wg_debuggee_ref (previous->debuggee) : NULL;
    self->problem = g_strdup (previous->problem);
  }
  if (state->view != &wg_lanes_view || stage->script == NULL || self->problem != NULL)
    return self;

  self->journal = previous != NULL && previous->journal != NULL ? wg_journal_ref (previous->journal) : NULL;
  if (self->debuggee == NULL)
    self->debuggee = wg_debuggee_new (stage->run, &failure);
  if (self->debuggee != NULL && load (&(Load){ self, stage, cancellable, &failure }, previous, *state))
    return self;

  /* Only being stopped is a failure: the other views can still be shown. */
  g_clear_pointer (&self->journal, wg_journal_unref);
  self->problem = g_strdup (failure->message);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    g_clear_pointer (&self, wg_lanes_free);
  return self;
}

void
wg_lanes_free (void *recording)
{
  WgLanesRecording *self = recording;

  g_clear_pointer (&self->origin, g_array_unref);
  g_clear_pointer (&self->other, wg_journal_unref);
  g_clear_pointer (&self->journal, wg_journal_unref);
  g_clear_pointer (&self->debuggee, wg_debuggee_unref);
  g_free (self->lines);
  g_free (self->problem);
  g_free (self);
}
