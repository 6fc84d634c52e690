/* The ops that neither compute, nor reach memory, nor end a segment. Most are there for the checks. */
#include "gpu/engine/checks/bounds.h"
#include "gpu/engine/sim/block/values.h"

static void
read_state (WgBlock *block, WgWarp *self, const WgOp *op, uint32_t lanes)
{
  /* The clock counts instructions. A loop that watches it is getting somewhere. */
  block->has_read_clock |= op->kind == WG_OP_CLOCK;
  WG_FOR_EACH_LANE (lane, lanes) {
    uint64_t bits = op->kind == WG_OP_CLOCK ? block->n_instructions : lanes;
    wg_warp_set (self, op, 0, lane,
                 op->kind == WG_OP_FRAME_ADDRESS ? WG_STACK_ADDRESS + self->frames[lane] + op->offset : bits);
  }
}

static void
check_divisor (WgBlock *block, const WgWarp *self, const WgOp *op, uint32_t lanes)
{
  uint32_t zeros = 0;
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
    zeros |= (uint32_t) (wg_warp_get (self, op, 0, lane) << (64 - 8 * op->part_bytes) == 0) << lane;

  /* A divisor that is undefined has a finding of its own, if the result matters. */
  zeros &= block->values != NULL ? lanes & ~*wg_values_lanes (block->values, self, op->call.slots[0]) : lanes;
  if (zeros != 0)
    wg_halts_report_division (&block->log, wg_warp_thread (self, zeros), wg_warp_line (self, op),
                              wg_lanes_count (zeros));
}

void
wg_warp_run_side_op (WgBlock *block, WgWarp *self, const WgOp *op, uint32_t lanes)
{
  if (op->kind <= WG_OP_CLOCK)
    read_state (block, self, op, lanes);
  else if (op->kind == WG_OP_TEXTURE)
    wg_warp_use_texture (block, self, op, lanes);
  else if (op->kind == WG_OP_DIVISOR && block->checks != NULL)
    check_divisor (block, self, op, lanes);
  else if (op->kind == WG_OP_FENCE && block->checks != NULL)
    wg_fences_fence (block->checks->races.fences, self->index, lanes, self->live,
                     op->traits.is_block_scoped ? WG_SCOPE_BLOCK : WG_SCOPE_DEVICE);
  else if (op->kind == WG_OP_COMMIT && block->values != NULL)
    wg_values_commit (block->values, self, lanes);
  else if (op->kind == WG_OP_WAIT && block->values != NULL)
    wg_values_wait (block->values, self, op, lanes);
}

static void
check_index (WgBlock *block, const WgWarp *self, const WgOp *op, uint32_t lanes)
{
  const WgIndexBound *bound = op->bound;
  const WgInnerAxis *axis = bound->axis;
  WG_FOR_EACH_LANE (lane, lanes) {
    uint64_t offset = wg_warp_get (self, op, bound->operand, lane) + (uint64_t) bound->addend;
    if (offset < axis->stride * axis->count)
      continue;
    WgBadIndex index = { bound->name, axis->is_row, (int64_t) offset / (int64_t) axis->stride, axis->count };
    wg_bounds_report_index (&block->log, wg_warp_thread (self, 1U << lane), op->line, index);
  }
}

void
wg_warp_watch_strictly (WgBlock *block, WgWarp *self, const WgOp *op, uint32_t lanes, uint32_t active)
{
  if (op->bound != NULL)
    check_index (block, self, op, active);

  /* A thread that ends in any other way than by running off the kernel's end has no such line. */
  gboolean ends = op->kind == WG_OP_EXIT || op->kind == WG_OP_TRAP || op->kind == WG_OP_CALL;
  if (ends || (op->kind == WG_OP_JUMP && op->n_targets > 0 && self->depth == 0)) {
    WG_FOR_EACH_LANE (lane, lanes)
      self->jump_lines[lane] = ends ? 0 : op->line;
  }
}
