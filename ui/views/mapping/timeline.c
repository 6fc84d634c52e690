/* Mapping's timeline, which plays the blocks of the grid one after another. */
#include "ui/views/mapping/parts.h"

#include "ui/views/common/block-timeline.h"
#include "ui/views/script/caption.h"
#include "ui/views/script/history.h"

#include <glib/gi18n.h>
#include <math.h>

#define BLOCK_S 0.9
#define LONGEST_GRID_S 12.0

static double
count_blocks (const WgStage *stage)
{
  return (double) wg_dim3_volume (stage->run->report->grid);
}

/* Whether the user has stepped to a moment within a block. Such a step selects a thread that makes the access
 * at the playhead, which is how it is recognised. */
static gboolean
is_inside_block (const WgStage *stage, const WgViewState *state)
{
  const WgScript *script = stage->script;
  const WgSelection *selection = &state->selection;
  if (script == NULL || selection->block != state->playhead.block ||
      selection->block != script->trace->request.block || state->playhead.within >= 1)
    return FALSE;

  uint32_t move = wg_script_locate (script, state->playhead).move;
  const WgEvent *event = move != WG_NO_MOVE ? wg_script_move (script, move)->event : NULL;
  return event != NULL && wg_location_equal (event->location, selection->location) &&
         event->warp == selection->thread / WG_WARP_LANES;
}

static double
get_position (const WgStage *stage, const WgViewState *state)
{
  double progress = is_inside_block (stage, state) ? wg_block_timeline.position (stage, state)
                                                   : wg_mapping_block_progress (state);
  double place = (double) wg_stage_position_of (stage, state, state->playhead.block) + progress;
  return MIN (place / count_blocks (stage), 1);
}

static void
seek (const WgStage *stage, WgViewState *state, double position)
{
  double place = position * count_blocks (stage);
  uint64_t whole = MIN ((uint64_t) place, wg_dim3_volume (stage->run->report->grid) - 1);

  state->playhead = (WgPlayhead){ wg_stage_block_at (stage, state, whole), 0,
                                  position >= 1 ? 1 : MIN (place - (double) whole, 1) };
}

static double
get_duration_s (const WgStage *stage, const WgViewState *state G_GNUC_UNUSED)
{
  return MIN (BLOCK_S * count_blocks (stage), LONGEST_GRID_S);
}

/* The picture is about one block, so a selection in another gives way to the block that plays. */
static void
follow_playhead (WgViewState *state)
{
  WgLocation location = state->selection.location;
  if (wg_view_state_focus_block (state) == state->playhead.block)
    return;

  state->selection = wg_selection_none ();
  state->selection.location = location;
}

static gboolean
advance (const WgStage *stage, WgViewState *state, double seconds)
{
  double position = get_position (stage, state) + seconds / get_duration_s (stage, state);

  wg_timeline_seek (stage, state, position);
  follow_playhead (state);
  return position < 1;
}

static gboolean
step_in_grid (const WgStage *stage, WgViewState *state, int32_t direction)
{
  double progress = wg_mapping_block_progress (state);
  uint64_t block = state->playhead.block;
  gboolean finishes_this_one = direction > 0 && progress < 1;

  if (finishes_this_one || wg_stage_find_neighbour (stage, state, direction, &block)) {
    state->playhead = (WgPlayhead){ block, 0, 1 };
    return TRUE;
  }
  if (direction > 0 || progress == 0)
    return FALSE;

  state->playhead = (WgPlayhead){ block, 0, 0 };
  return TRUE;
}

/* Mapping draws blocks whole, so it shows a moment within one by selecting a thread that acts in it. */
static void
select_active_thread (const WgStage *stage, WgViewState *state)
{
  WgCursor cursor = wg_script_locate (stage->script, state->playhead);
  uint32_t thread = state->selection.thread;

  state->selection = wg_selection_none ();
  if (cursor.move == WG_NO_MOVE)
    return;

  const WgEvent *event = wg_script_move (stage->script, cursor.move)->event;
  gboolean acts =
      thread / WG_WARP_LANES == event->warp && wg_lanes_have (event->active, thread % WG_WARP_LANES);
  uint32_t lane = acts ? thread % WG_WARP_LANES : wg_lanes_first (event->active);

  state->selection.block = state->playhead.block;
  state->selection.thread = event->warp * WG_WARP_LANES + lane;
  state->selection.location = event->location;
  if (event->kind != WG_EVENT_BARRIER && event->array == wg_view_state_buffer (state, stage->run) &&
      !wg_lanes_have (event->skipped, lane)) {
    state->selection.array = event->array;
    state->selection.element = wg_event_element (stage->script, event, lane, 0);
  }
}

/* Through the block in focus, and from its ends into its neighbours. */
static gboolean
step_through_grid (const WgStage *stage, WgViewState *state, WgStepUnit unit, int32_t direction)
{
  uint64_t block = wg_view_state_focus_block (state);

  if (block != state->playhead.block)
    state->playhead = (WgPlayhead){ block, 0, 0 };
  if (wg_block_timeline_step (stage, state, unit, direction)) {
    select_active_thread (stage, state);
    return TRUE;
  }
  if (!wg_stage_find_neighbour (stage, state, direction, &block))
    return FALSE;

  state->selection = wg_selection_none ();
  state->playhead =
      direction > 0 ? (WgPlayhead){ block, 0, 0 } : (WgPlayhead){ block, stage->script->phases->len - 1, 1 };
  return TRUE;
}

static gboolean
take_step (const WgStage *stage, WgViewState *state, WgStepUnit unit, int32_t direction)
{
  if (unit != WG_STEP_BY_BLOCK && stage->script != NULL)
    return step_through_grid (stage, state, unit, direction);
  if (!step_in_grid (stage, state, direction))
    return FALSE;

  follow_playhead (state);
  return TRUE;
}

/* The step that writes the buffer that Mapping shows, or failing that the last that reads it. */
static const WgScriptStep *
find_mapped_step (const WgStage *stage, const WgViewState *state)
{
  uint32_t buffer = wg_view_state_buffer (state, stage->run);
  const WgScriptStep *found = NULL;

  for (uint32_t i = 0; buffer != WG_NO_ARRAY && i < stage->script->steps->len; i++) {
    const WgScriptStep *step = wg_script_step (stage->script, i);

    if (step->array == buffer && (found == NULL || found->kind == WG_EVENT_LOAD))
      found = step;
  }
  return found;
}

static const WgEvent *
find_event (const WgStage *stage, const WgViewState *state)
{
  if (is_inside_block (stage, state))
    return wg_block_timeline.find_event (stage, state);

  const WgScriptStep *step = find_mapped_step (stage, state);
  return step != NULL ? wg_script_move (stage->script, step->first_move)->event : NULL;
}

static void
go_to_end (const WgStage *stage, WgViewState *state)
{
  wg_timeline_seek (stage, state, 1);
}

/* The mistakes that Mapping shows are in what the whole grid left behind. */
static void
go_to_finding (const WgStage *stage, WgViewState *state, const WgFinding *finding G_GNUC_UNUSED)
{
  go_to_end (stage, state);
}

/* Digits differ in width, and names on only some of the blocks would seem to mean something. */
static gboolean
all_indices_fit (const WgBar *bar, WgDim3 grid)
{
  uint64_t count = wg_dim3_volume (grid);
  float room = floorf (wg_bar_piece_width (bar, 0, 1 / (double) count)) - 5;

  for (uint64_t block = 0; block < count; block++) {
    g_autofree char *index = wg_dim3_format_index (block, grid);
    if (wg_font_measure (index, bar->text_size, WG_FONT_PLAIN) > room)
      return FALSE;
  }
  return TRUE;
}

static void
draw_blocks (WgBar *bar, const WgStage *stage, const WgViewState *state)
{
  WgDim3 grid = stage->run->report->grid;
  uint64_t count = wg_dim3_volume (grid);
  uint64_t size = wg_bar_choose_group_size (bar, count);
  g_autofree char *last = wg_dim3_format_index (count - 1, grid);
  const char *widest = wg_scene_printf (bar->scene, _ ("block %s"), g_strdelimit (last, "123456789", '0'));

  bar->is_terse = size == 1 && wg_font_measure (widest, bar->text_size, WG_FONT_PLAIN) >
                                   wg_bar_piece_width (bar, 0, 1 / (double) count) - 6;
  gboolean has_indices = size > 1 || all_indices_fit (bar, grid);
  for (uint64_t first = 0; first < count; first += size) {
    uint64_t end = MIN (first + size, count);
    uint64_t block = wg_stage_block_at (stage, state, first);
    g_autofree char *index =
        size == 1 ? wg_dim3_format_index (block, grid) : g_strdup_printf ("%'.0f", (double) end);
    const char *name = size == 1
                           ? wg_scene_printf (bar->scene, _ ("block %s"), index)
                           : wg_scene_printf (bar->scene, ngettext ("%s block", "%s blocks", end), index);

    wg_bar_draw_piece (
        bar, (double) first / (double) count, (double) end / (double) count,
        wg_bar_soften (bar, size == 1 ? wg_palette_block (bar->palette, block, grid) : bar->palette->hues[0]),
        name, has_indices ? index : NULL);
  }
}

static double
place_finding (const WgStage *stage, const WgViewState *state, const WgFinding *finding)
{
  return ((double) wg_stage_position_of (stage, state, finding->moment.block) + 0.5) / count_blocks (stage);
}

const WgTimeline wg_mapping_timeline = {
  .spans_grid = TRUE,
  .still_position = 1,
  .position = get_position,
  .seek = seek,
  .duration_s = get_duration_s,
  .advance = advance,
  .step = take_step,
  .find_event = find_event,
  .go_to_finding = go_to_finding,
  .open = go_to_end,
  .draw = draw_blocks,
  .place_finding = place_finding,
};

char *
wg_mapping_caption (const WgStage *stage, const WgViewState *state)
{
  if (!is_inside_block (stage, state))
    return wg_mapping_caption_block (stage, state);

  WgCursor cursor = wg_script_locate (stage->script, state->playhead);
  return cursor.within == wg_script_move_moment (stage->script, cursor.move)
             ? wg_caption_access (stage->script, &cursor)
             : wg_caption_threads (stage->script, &cursor);
}
