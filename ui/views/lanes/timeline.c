/* Moves the playhead through a warp's steps. */
#include "ui/views/lanes/recording.h"

#include <glib/gi18n.h>
#include <math.h>

#define STEP_S 0.6
#define LONGEST_S 120.0
#define LEAST_PIECE_WIDTH 5
#define NAMED_PIECE_WIDTH 2.2F /* in sizes of the text */
#define STEP_SCALE 0x1p32

static uint32_t
get_phase_start (const WgJournal *journal, uint32_t phase)
{
  return phase < journal->phase_starts->len ? g_array_index (journal->phase_starts, uint32_t, phase)
                                            : journal->n_steps;
}

/* The bar runs from the middle of the first step to that of the last. */
static double
time_to_position (const WgJournal *journal, double time)
{
  return journal->n_steps > 1 ? CLAMP ((time - 0.5) / (journal->n_steps - 1), 0, 1) : 1;
}

double
wg_lanes_get_time (const WgJournal *journal, WgPlayhead playhead)
{
  double start = get_phase_start (journal, playhead.phase);
  double time =
      start + CLAMP (playhead.within, 0, 1) * (get_phase_start (journal, playhead.phase + 1) - start);

  if (playhead.phase == WG_AWAITS_POSITION)
    time = 0.5 + playhead.within * (journal->n_steps - 1.0);
  else if (playhead.phase == WG_AWAITS_STEP)
    time = 0.5 + playhead.within * STEP_SCALE;
  return MAX (MIN (time, journal->n_steps - 0.5), 0);
}

WgPlayhead
wg_lanes_make_playhead (const WgJournal *journal, double time)
{
  uint32_t phase = 0;

  while (phase + 1 < journal->phase_starts->len && get_phase_start (journal, phase + 1) <= time)
    phase++;
  double start = get_phase_start (journal, phase);
  return (WgPlayhead){ journal->block, phase,
                       (time - start) / MAX (get_phase_start (journal, phase + 1) - start, 1) };
}

void
wg_lanes_release (WgViewState *state)
{
  state->selection.location = WG_NOWHERE;
  state->selection.finding = -1;
  state->selection.array = WG_NO_ARRAY;
  wg_lanes_options (state)->visit = 0;
  wg_lanes_options (state)->subject = (WgSubject){ WG_SUBJECT_DEFAULT };
}

static double
get_position (const WgStage *stage, const WgViewState *state)
{
  const WgJournal *journal = wg_lanes_get_moment (stage, state).journal;

  if (state->playhead.phase == WG_AWAITS_POSITION)
    return state->playhead.within;
  double position =
      journal != NULL ? time_to_position (journal, wg_lanes_get_time (journal, state->playhead)) : 0;
  return position > 1 - 1e-12 ? 1 : position;
}

/* A selected element stays, since a picture of its origin is asked for before it is known where that lies. */
static void
seek (const WgStage *stage, WgViewState *state, double position)
{
  const WgJournal *journal = wg_lanes_get_journal (stage, state);

  state->selection.location = WG_NOWHERE;
  state->selection.finding = -1;
  wg_lanes_options (state)->subject = (WgSubject){ WG_SUBJECT_DEFAULT };
  state->playhead = (WgPlayhead){ wg_view_state_focus_block (state), WG_AWAITS_POSITION, position };
  if (journal != NULL)
    state->playhead = wg_lanes_make_playhead (journal, wg_lanes_get_time (journal, state->playhead));
}

static double
get_duration_s (const WgStage *stage, const WgViewState *state)
{
  const WgJournal *journal = wg_lanes_get_moment (stage, state).journal;
  return journal != NULL ? MIN (STEP_S * journal->n_steps, LONGEST_S) : LONGEST_S;
}

static gboolean
advance (const WgStage *stage, WgViewState *state, double seconds)
{
  double position = get_position (stage, state) + seconds / get_duration_s (stage, state);

  wg_lanes_release (state);
  seek (stage, state, MIN (position, 1));
  return position < 1;
}

void
wg_lanes_view_select (const WgStage *stage G_GNUC_UNUSED, WgViewState *state, uint64_t block, uint32_t thread)
{
  wg_lanes_release (state);
  state->selection.block = state->playhead.block = block;
  state->selection.thread = thread;
}

void
wg_lanes_view_go_to (const WgStage *stage, WgViewState *state, WgStop place)
{
  wg_lanes_view_select (stage, state, place.block, place.thread);

  const WgJournal *journal = wg_lanes_get_journal (stage, state);
  state->playhead = journal != NULL ? wg_lanes_make_playhead (journal, place.step + 0.5)
                                    : (WgPlayhead){ place.block, WG_AWAITS_STEP, place.step / STEP_SCALE };
}

WgJournal *
wg_lanes_view_get_place (const WgStage *stage, const WgViewState *state, WgStop *place)
{
  WgJournal *journal = state->view == &wg_lanes_view ? wg_lanes_get_journal (stage, state) : NULL;
  if (journal == NULL)
    return NULL;

  *place = (WgStop){ journal->block, wg_lanes_get_thread (stage, state),
                     (uint32_t) wg_lanes_get_time (journal, state->playhead) };
  return journal;
}

static gboolean
reaches_out (const WgJournal *journal, uint32_t step)
{
  for (WgEffectKind kind = WG_EFFECT_LOAD; kind <= WG_EFFECT_EXCHANGE; kind++) {
    if (wg_lanes_find_effect (journal, step, kind) != NULL)
      return TRUE;
  }
  return FALSE;
}

/* A search ends at the first step of another page, at the latest. */
static gboolean
move (const WgStage *stage, WgViewState *state, int32_t direction, uint32_t most_level, gboolean needs_access)
{
  WgStop place = { 0 };
  const WgJournal *journal = wg_lanes_view_get_place (stage, state, &place);
  if (journal == NULL)
    return FALSE;

  for (place.step += (uint32_t) direction; place.step < journal->n_steps;
       place.step += (uint32_t) direction) {
    const WgWarpStep *step = wg_journal_get_step (journal, place.step);
    gboolean is_skipped =
        step != NULL && (step->level > most_level || (needs_access && !reaches_out (journal, place.step)));
    if (!is_skipped) {
      wg_lanes_view_go_to (stage, state, place);
      return TRUE;
    }
  }
  return FALSE;
}

gboolean
wg_lanes_view_step_over (const WgStage *stage, WgViewState *state, int32_t direction, gboolean leaves)
{
  const WgWarpStep *from = wg_lanes_get_moment (stage, state).step;
  if (from == NULL || (leaves && from->level == 0) ||
      !move (stage, state, direction, from->level - (leaves ? 1 : 0), FALSE))
    return FALSE;

  /* What is left of a line after its call is no stop of its own. */
  for (const WgWarpStep *step = wg_lanes_get_moment (stage, state).step;
       !leaves && step->arrivals == 0 && step->level == from->level;
       step = wg_lanes_get_moment (stage, state).step) {
    if (!move (stage, state, direction, from->level, FALSE) ||
        wg_lanes_get_moment (stage, state).step == step)
      break;
  }
  return TRUE;
}

static gboolean
step_by_phase (const WgStage *stage, WgViewState *state, int32_t direction)
{
  WgStop place = { 0 };
  const WgJournal *journal = wg_lanes_view_get_place (stage, state, &place);
  if (journal == NULL || place.step == (direction > 0 ? journal->n_steps - 1 : 0))
    return FALSE;

  uint32_t phase = wg_lanes_make_playhead (journal, place.step + (direction > 0 ? 0.5 : -0.5)).phase;
  place.step = MIN (get_phase_start (journal, direction > 0 ? phase + 1 : phase), journal->n_steps - 1);
  wg_lanes_view_go_to (stage, state, place);
  return TRUE;
}

static gboolean
step (const WgStage *stage, WgViewState *state, WgStepUnit unit, int32_t direction)
{
  uint64_t block = wg_view_state_focus_block (state);

  if (unit == WG_STEP_BY_PHASE)
    return step_by_phase (stage, state, direction);
  if (unit != WG_STEP_BY_BLOCK)
    return move (stage, state, direction, UINT32_MAX, unit == WG_STEP_BY_ACCESS);
  if (!wg_stage_find_neighbour (stage, state, direction, &block))
    return FALSE;
  wg_lanes_view_select (stage, state, block, wg_lanes_get_thread (stage, state));
  return TRUE;
}

static const WgEvent *
find_event (const WgStage *stage, const WgViewState *state)
{
  WgLanesMoment moment = wg_lanes_get_moment (stage, state);
  guint n_lines = moment.journal != NULL ? moment.journal->debuggee->launch->kernel->module->lines->len : 0;

  for (guint i = 0; i < n_lines; i++) {
    if (wg_location_equal (moment.recording->lines[i].location, moment.step->location))
      return &moment.recording->lines[i];
  }
  return NULL;
}

static void
go_to_line (const WgStage *stage G_GNUC_UNUSED, WgViewState *state)
{
  state->selection.array = WG_NO_ARRAY;
  wg_lanes_options (state)->subject = (WgSubject){ WG_SUBJECT_DEFAULT };
}

static void
go_to_finding (const WgStage *stage G_GNUC_UNUSED, WgViewState *state, const WgFinding *finding)
{
  wg_lanes_options (state)->subject = (WgSubject){ WG_SUBJECT_DEFAULT };
  wg_lanes_options (state)->shows_origin |= finding->kind == WG_FINDING_WRONG_RESULT;
  if (finding->moment.thread != WG_NO_THREAD)
    state->playhead = (WgPlayhead){ finding->moment.block, finding->moment.phase };
}

static void
open_at_start (const WgStage *stage G_GNUC_UNUSED, WgViewState *state)
{
  state->playhead = (WgPlayhead){ state->selection.block != WG_NO_BLOCK ? state->selection.block : 0 };
}

/* The bar */

static void
draw_steps (WgBar *bar, const WgJournal *journal)
{
  gboolean has_names =
      wg_bar_piece_width (bar, 0, 1.0 / journal->n_steps) >= NAMED_PIECE_WIDTH * bar->text_size;

  for (uint32_t i = 0; i < journal->n_steps; i++) {
    const WgWarpStep *step = wg_journal_get_step (journal, i);
    gboolean exchanges = wg_lanes_find_effect (journal, i, WG_EFFECT_EXCHANGE) != NULL;
    WgColour fill = exchanges || reaches_out (journal, i)
                        ? wg_bar_soften (bar, bar->palette->hues[exchanges ? 1 : 0])
                        : bar->palette->neutral;

    wg_bar_draw_piece (bar, time_to_position (journal, i), time_to_position (journal, i + 1), fill, NULL,
                       has_names ? wg_scene_printf (bar->scene, "%u", step->location.line) : NULL);
  }
}

static void
draw (WgBar *bar, const WgStage *stage, const WgViewState *state)
{
  const WgJournal *journal = wg_lanes_get_moment (stage, state).journal;
  if (journal == NULL || journal->n_steps == 1) {
    wg_bar_draw_piece (bar, 0, 1, bar->palette->neutral, NULL, NULL);
    return;
  }
  if (journal->steps->len == journal->n_steps &&
      wg_bar_piece_width (bar, 0, 1.0 / journal->n_steps) >= LEAST_PIECE_WIDTH) {
    draw_steps (bar, journal);
    return;
  }

  uint32_t n_phases = journal->phase_starts->len;
  uint32_t group = (uint32_t) wg_bar_choose_group_size (bar, n_phases);
  for (uint32_t phase = 0; phase < n_phases; phase += group)
    wg_bar_draw_piece (bar, time_to_position (journal, get_phase_start (journal, phase)),
                       time_to_position (journal, get_phase_start (journal, phase + group)),
                       wg_bar_soften (bar, bar->palette->hues[0]), NULL, NULL);
}

static double
place_finding (const WgStage *stage, const WgViewState *state, const WgFinding *finding)
{
  WgLanesMoment moment = wg_lanes_get_moment (stage, state);
  const WgJournal *journal = moment.journal;
  if (journal == NULL || journal->block != finding->moment.block ||
      journal->warp != finding->moment.thread / WG_WARP_LANES)
    return -1;
  if (state->selection.finding >= 0 &&
      finding == &g_array_index (stage->run->report->findings, WgFinding, state->selection.finding))
    return time_to_position (journal, moment.number + 0.5);

  for (uint32_t i = get_phase_start (journal, finding->moment.phase);
       wg_journal_get_step (journal, i) != NULL; i++) {
    const WgWarpStep *step = wg_journal_get_step (journal, i);
    if (wg_location_equal (step->location, finding->moment.location) &&
        wg_lanes_have (step->lanes, finding->moment.thread % WG_WARP_LANES))
      return time_to_position (journal, i + 0.5);
  }
  return -1;
}

const WgTimeline wg_lanes_timeline = {
  .still_position = 0.5,
  .position = get_position,
  .seek = seek,
  .duration_s = get_duration_s,
  .advance = advance,
  .step = step,
  .find_event = find_event,
  .go_to_line = go_to_line,
  .go_to_finding = go_to_finding,
  .open = open_at_start,
  .draw = draw,
  .place_finding = place_finding,
};
