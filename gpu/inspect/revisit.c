/* Runs a block op by op, and knows a journal's steps by the block's clock. */
#include "gpu/inspect/revisit.h"

typedef struct {
  const WgJournal *journal;
  uint32_t next;
  uint32_t end;
  WgRevisitFunction function;
  void *user_data;
} Revisit;

static void
run_segment (WgBlock *block, WgWarp *warp, WgLaneGroup group)
{
  Revisit *self = wg_replay_get_user_data (block);
  const WgSegment *segment = wg_block_segment (block, group.segment);
  uint64_t clock = wg_debuggee_read_clock (block, segment);

  for (const WgOp *op = segment->ops; op <= segment->last; op++, clock++) {
    while (warp->index == self->journal->warp && self->next < self->end &&
           wg_journal_get_step (self->journal, self->next)->clock <= clock)
      self->next = self->function (self->next, block, self->user_data) ? self->next + 1 : self->end;
    if (op < segment->last)
      wg_warp_run_op (block, warp, op, group.lanes);
  }
  if (self->next == self->end)
    block->state = WG_BLOCK_ABANDONED;
}

static void
on_begin (WgBlock *block, void *user_data)
{
  const Revisit *self = user_data;
  block->run_segment = block->log.block == self->journal->block ? run_segment : NULL;
}

gboolean
wg_revisit_steps (const WgJournal *journal, uint32_t first, uint32_t last, WgRevisitFunction function,
                  void *user_data, GCancellable *cancellable, GError **error)
{
  Revisit self = { journal, first, last + 1, function, user_data };
  return wg_debuggee_replay (journal->debuggee, journal->block, on_begin, NULL, &self, cancellable, error);
}
