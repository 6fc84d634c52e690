/* Jumps to a source line or a finding, even one in a part of the run that has not been traced yet. */
#include "ui/views/common/block-timeline.h"

#include "ui/views/script/access-cost.h"

/* Marks a playhead whose phase has not been traced yet. Once it has, wg_block_timeline_settle finds the
 * moment of the selected line or finding in it. */
#define AWAITS_TRACE 0x1p-40
/* How many steps of one turn of a line are searched for its most wasteful access. */
#define MOST_STEPS_SEARCHED 16

/* The selected thread's, or else the first warp's. */
static uint32_t
choose_move (const WgScript *script, const WgViewState *state, const WgScriptStep *step)
{
  uint32_t own = wg_script_find_thread_move (script, step, state->selection.thread);

  return own != WG_NO_MOVE ? own : step->first_move;
}

/* The move of a line's turn that wastes the most, looking from the step @first on. That is the one which
 * explains the line's figure in Memory's table. Of those that waste as much, an atomic costs the most. */
static uint32_t
choose_most_wasteful (const WgScript *script, const WgViewState *state, uint32_t first)
{
  const WgScriptStep *start = wg_script_step (script, first);
  uint32_t worst = choose_move (script, state, start);
  uint32_t most = 0;

  for (uint32_t i = first; i < MIN (first + MOST_STEPS_SEARCHED, script->steps->len); i++) {
    const WgScriptStep *step = wg_script_step (script, i);
    if (step->statement != start->statement || !wg_location_equal (step->location, start->location))
      break;

    uint32_t move = choose_move (script, state, step);
    const WgEvent *event = wg_script_move (script, move)->event;
    gboolean is_atomic = event->kind == WG_EVENT_ATOMIC;
    uint32_t rank = 2 * wg_access_cost_count_excess (script, event) + is_atomic;
    if (rank > most) {
      worst = move;
      most = rank;
    }
  }
  return worst;
}

/* The move on @line that is next from the playhead's statement on, going round; or WG_NO_MOVE. */
static uint32_t
find_line (const WgScript *script, const WgViewState *state, WgLocation line)
{
  WgCursor cursor = wg_script_locate (script, state->playhead);
  uint32_t start = cursor.step != NULL ? wg_script_statement (script, cursor.step->statement)->first_step : 0;

  for (uint32_t i = 0; i < script->steps->len; i++) {
    uint32_t index = (start + i) % script->steps->len;

    if (wg_location_is_on (wg_script_step (script, index)->location, line))
      return state->view->shows_one_access ? choose_most_wasteful (script, state, index)
                                           : choose_move (script, state, wg_script_step (script, index));
  }
  return WG_NO_MOVE;
}

/* For a line that only computes, the access that comes after it. */
static uint32_t
find_after_line (const WgScript *script, WgLocation line)
{
  for (uint32_t i = 0; i < script->trace->events->len; i++)
    if (wg_location_is_on (wg_script_event (script, i)->location, line))
      return script->event_moves[i];
  return WG_NO_MOVE;
}

static gboolean
line_touches_memory (const WgReport *report, WgLocation line)
{
  for (uint32_t i = 0; i < report->lines->len; i++) {
    const WgLineCounters *entry = &g_array_index (report->lines, WgLineCounters, i);
    const WgCounters *counters = &entry->counters;

    if (wg_location_equal (entry->location, line))
      return counters->global_load_requests + counters->global_store_requests + counters->atomic_requests +
                 counters->shared_wavefronts >
             0;
  }
  return FALSE;
}

void
wg_block_timeline_go_to_line (const WgStage *stage, WgViewState *state)
{
  const WgScript *script = stage->script;
  WgLocation line = state->selection.location;

  uint32_t move = find_line (script, state, line);
  if (move == WG_NO_MOVE)
    move = find_after_line (script, line);
  uint64_t block = wg_view_state_focus_block (state);
  if (move != WG_NO_MOVE)
    state->playhead = wg_script_move_playhead (script, move);
  /* The trace may still be of the block that was in focus before. */
  state->playhead.block = block;
  if (move != WG_NO_MOVE)
    return;

  /* Only some phases of a long block are traced. A line that is in none of them lies outside the block's
   * loop, so try the last phase, or else the first. */
  uint32_t last = script->phases->len - 1;
  uint32_t phase = wg_script_has_phase (script, last) ? 0 : last;
  if (!wg_script_has_phase (script, phase) && line_touches_memory (stage->run->report, line))
    state->playhead = (WgPlayhead){ state->playhead.block, phase, AWAITS_TRACE };
}

void
wg_block_timeline_settle (const WgStage *stage, WgViewState *state)
{
  const WgScript *script = stage->script;
  const GArray *findings = stage->run->report->findings;

  if (state->playhead.within != AWAITS_TRACE || script == NULL ||
      script->trace->request.block != state->playhead.block ||
      !wg_script_locate (script, state->playhead).in_window)
    return;

  gboolean is_finding = (uint32_t) state->selection.finding < findings->len;
  const WgFinding *finding =
      is_finding ? &g_array_index (findings, WgFinding, state->selection.finding) : NULL;
  uint32_t move = is_finding
                      ? wg_script_find_moment (script, finding->moment, finding->array, finding->offset)
                      : find_line (script, state, state->selection.location);
  if (move != WG_NO_MOVE)
    state->playhead = wg_script_move_playhead (script, move);
  else if (!is_finding && !wg_script_has_phase (script, 0))
    state->playhead.phase = 0;
  else
    state->playhead.within = 0;
}

void
wg_block_timeline_go_to_finding (const WgStage *stage, WgViewState *state, const WgFinding *finding)
{
  if (finding->moment.thread == WG_NO_THREAD)
    return;

  state->playhead = (WgPlayhead){ finding->moment.block, finding->moment.phase, AWAITS_TRACE };
  state->cameras[state->view->page] = (WgCamera){ .zoom = 1 };
  wg_block_timeline_settle (stage, state);
}

/* The grid ends on its last block, which is often cut short by the edge of the data. So this goes to the
 * first block, or to that of the first finding. */
void
wg_block_timeline_open (const WgStage *stage, WgViewState *state)
{

  const GArray *findings = stage->run->report->findings;
  const WgFinding *first = findings->len > 0 ? &g_array_index (findings, WgFinding, 0) : NULL;
  gboolean has_place = first != NULL && first->moment.thread != WG_NO_THREAD;
  state->playhead = (WgPlayhead){ has_place ? first->moment.block : 0, 0, 1 };
  if (state->selection.location.line == 0 && has_place && state->view->shows_one_access &&
      !wg_finding_kind_is_error (first->kind)) {
    state->selection.location = first->moment.location;
    state->playhead.phase = first->moment.phase;
  }
  if (state->selection.location.line != 0 && state->selection.finding < 0)
    state->playhead.within = AWAITS_TRACE;
  wg_block_timeline_settle (stage, state);
}
