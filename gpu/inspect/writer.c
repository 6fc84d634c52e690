/* Watches one byte while a block runs. */
#include "gpu/inspect/writer.h"

typedef struct {
  uint64_t address;
  gboolean is_shared;
  uint64_t block;
  uint64_t end_clock;
  WgWrite found;
} Watch;

static void
watch_store (Watch *self, const WgBlock *block, const WgWarp *warp, const WgOp *op, uint32_t lanes,
             uint64_t clock)
{
  uint64_t addresses[WG_WARP_LANES];

  wg_warp_list_addresses (warp, op, addresses);
  WG_FOR_EACH_LANE (lane, wg_warp_guard (warp, op, lanes)) {
    if (self->address - addresses[lane] < (uint64_t) op->parts * op->part_bytes)
      self->found = (WgWrite){ block->log.block, wg_warp_thread (warp, 1U << lane), clock };
  }
}

static void
run_segment (WgBlock *block, WgWarp *warp, WgLaneGroup group)
{
  Watch *self = wg_replay_get_user_data (block);
  const WgSegment *segment = wg_block_segment (block, group.segment);
  uint64_t clock = wg_debuggee_read_clock (block, segment);

  for (const WgOp *op = segment->ops; op < segment->last; op++, clock++) {
    if (block->log.block == self->block && clock >= self->end_clock)
      block->state = WG_BLOCK_ABANDONED;
    else if (op->kind == WG_OP_STORE || op->kind == WG_OP_ATOMIC)
      watch_store (self, block, warp, op, group.lanes, clock);
    wg_warp_run_op (block, warp, op, group.lanes);
  }
}

static void
on_begin (WgBlock *block, void *user_data)
{
  const Watch *self = user_data;
  block->run_segment = !self->is_shared || block->log.block == self->block ? run_segment : NULL;
}

gboolean
wg_writer_find (const WgDebuggee *debuggee, uint32_t array, uint64_t offset, uint64_t block, uint64_t clock,
                WgWrite *write, GCancellable *cancellable, GError **error)
{
  const WgPlace *place = &debuggee->layout->places[array];
  Watch watch = {
    place->address + offset, place->space == WG_SPACE_SHARED, block, clock, { .thread = WG_NO_THREAD }
  };

  /* The run has counted the stores to each array. */
  const GArray *counters = debuggee->run->report->arrays;
  gboolean is_input = !watch.is_shared && array < counters->len &&
                      debuggee->run->report->blocks_checked == wg_dim3_volume (debuggee->launch->grid) &&
                      g_array_index (counters, WgArrayCounters, array).writes == 0;
  if (!is_input && !wg_debuggee_replay (debuggee, block, on_begin, NULL, &watch, cancellable, error))
    return FALSE;
  *write = watch.found;
  return TRUE;
}
