/* The block that a stage shows, and the order in which its blocks play. */
#include "ui/views/base/stage.h"

uint64_t
wg_stage_shown_block (const WgStage *self, const WgViewState *state)
{
  if (state->selection.block == WG_NO_BLOCK && self->trace != NULL)
    return self->trace->request.block;
  return MIN (wg_view_state_focus_block (state), wg_dim3_volume (self->run->report->grid) - 1);
}

static const WgSchedule *
schedule_in_use (const WgStage *self, const WgViewState *state)
{
  return state->hardware_order ? self->schedule : NULL;
}

uint64_t
wg_stage_block_at (const WgStage *self, const WgViewState *state, uint64_t position)
{
  const WgSchedule *schedule = schedule_in_use (self, state);
  uint64_t n_blocks = wg_dim3_volume (self->run->report->grid);

  position = MIN (position, n_blocks - 1);
  return schedule != NULL ? schedule->order[position]
                          : wg_shuffle (position, n_blocks, self->run->seed, FALSE);
}

uint64_t
wg_stage_position_of (const WgStage *self, const WgViewState *state, uint64_t block)
{
  const WgSchedule *schedule = schedule_in_use (self, state);
  uint64_t n_blocks = wg_dim3_volume (self->run->report->grid);

  block = MIN (block, n_blocks - 1);
  return schedule != NULL ? schedule->runs[block].start_rank
                          : wg_shuffle (block, n_blocks, self->run->seed, TRUE);
}

gboolean
wg_stage_find_neighbour (const WgStage *self, const WgViewState *state, int32_t direction, uint64_t *block)
{
  uint64_t position = wg_stage_position_of (self, state, *block);

  if (direction > 0 ? position + 1 >= wg_dim3_volume (self->run->report->grid) : position == 0)
    return FALSE;

  *block = wg_stage_block_at (self, state, direction > 0 ? position + 1 : position - 1);
  return TRUE;
}
