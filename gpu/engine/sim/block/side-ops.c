/* The ops that neither compute, nor reach memory, nor end a segment. Most are there for the checks. */
#include "gpu/engine/checks/bounds.h"
#include "gpu/engine/sim/block/locate.h"
#include "gpu/engine/sim/block/values.h"

#define BULK_WORDS 4
/* About what a lone warp takes. Being prime, it seldom lets a wait end on the very tick that was asked for.
 */
#define TICKS_AN_INSTRUCTION 7
/* More than the warps of a block, which each read the clock once where they pass. */
#define READINGS_BEFORE_WAIT 256
#define LONGEST_SKIP_TICKS 65536

/* The clock counts instructions. One that is read over and over, with no other between, belongs to a loop
 * that only waits, and time then passes faster and faster. */
static uint64_t
read_clock (WgBlock *block, const WgOp *op)
{
  WgDeviceClock *clock = &block->clock;
  clock->n_readings = clock->reader == op ? clock->n_readings + 1 : 0;
  clock->reader = op;
  if (clock->n_readings > READINGS_BEFORE_WAIT)
    clock->skipped_ticks += MIN (clock->n_readings - READINGS_BEFORE_WAIT, LONGEST_SKIP_TICKS);
  /* A loop that watches the clock is getting somewhere. */
  block->has_read_clock = TRUE;
  return TICKS_AN_INSTRUCTION * block->n_instructions + clock->skipped_ticks;
}

static void
read_state (WgBlock *block, WgWarp *self, const WgOp *op, uint32_t lanes)
{
  uint64_t bits = op->kind == WG_OP_CLOCK ? read_clock (block, op) : lanes;
  WG_FOR_EACH_LANE (lane, lanes) {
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

/* The thread copies piece by piece through the scratch slots, by ordinary accesses that the checks see. */
static void
copy_in_bulk (WgBlock *block, WgWarp *self, const WgOp *op, uint32_t lane)
{
  WgOp load = { .kind = WG_OP_LOAD,
                .variant = WG_ACCESS_LOAD,
                .n_results = BULK_WORDS,
                .n_operands = BULK_WORDS + 1,
                .line = op->line,
                .parts = BULK_WORDS,
                .part_bytes = 4,
                .banned_spaces = WG_HEAP_BIT,
                .pattern_index = op->pattern_index,
                .type = WG_PTX_B32,
                .instruction = op->instruction };
  WgOp store = load;
  store.kind = WG_OP_STORE;
  store.variant = WG_ACCESS_STORE;
  store.n_results = 0;
  for (uint32_t i = 0; i <= BULK_WORDS; i++) {
    uint32_t in_store = (i + 1) % (BULK_WORDS + 1);
    load.call.slots[i] = store.call.slots[in_store] = block->code->scratch + i * wg_width_bytes (WG_WIDTH_64);
    load.widths[i] = store.widths[in_store] = i < BULK_WORDS ? WG_WIDTH_32 : WG_WIDTH_64;
  }

  uint64_t to = wg_op_make_address (op, wg_warp_get (self, op, 0, lane));
  uint64_t from = wg_warp_get (self, op, 1, lane) + wg_warp_get (self, op, 2, lane);
  uint64_t bytes = MIN (wg_warp_get (self, op, 3, lane), block->layout->shared_bytes + WG_MAX_ACCESS_BYTES);
  for (uint64_t done = 0; done < bytes && block->state == WG_BLOCK_RUNNING; done += WG_MAX_ACCESS_BYTES) {
    for (uint32_t i = 0; block->values != NULL && i < BULK_WORDS; i++)
      *wg_values_lanes (block->values, self, load.call.slots[i]) = 0;
    wg_warp_set (self, &load, BULK_WORDS, lane, from + done);
    wg_warp_access (block, self, &load, 1U << lane);
    wg_warp_set (self, &store, 0, lane, to + done);
    wg_warp_access (block, self, &store, 1U << lane);
  }
  for (uint32_t i = 0; block->values != NULL && i < BULK_WORDS; i++)
    *wg_values_lanes (block->values, self, load.call.slots[i]) = 0;
}

void
wg_warp_run_side_op (WgBlock *block, WgWarp *self, const WgOp *op, uint32_t lanes)
{
  if (op->kind <= WG_OP_CLOCK)
    read_state (block, self, op, lanes);
  else if (op->kind == WG_OP_TEXTURE)
    wg_warp_use_texture (block, self, op, lanes);
  else if (op->kind == WG_OP_BULK_COPY)
    WG_FOR_EACH_LANE (lane, lanes)
      copy_in_bulk (block, self, op, lane);
  else if (op->kind == WG_OP_DIVISOR && (block->checks != NULL || block->run_segment != NULL))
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
