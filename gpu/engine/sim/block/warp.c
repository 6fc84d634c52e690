/* The interpreter: runs a warp's groups, segment by segment. */
#include "gpu/engine/sim/block/block.h"
#include "gpu/engine/sim/block/tracer.h"
#include "gpu/engine/sim/block/values.h"

void
wg_warp_add_group (WgWarp *self, WgLaneGroup group)
{
  if (group.lanes == 0)
    return;

  for (WgLaneGroup *other = self->groups; other < self->groups + self->n_groups; other++) {
    if (other->segment == group.segment && other->depth == group.depth && other->state == group.state) {
      other->lanes |= group.lanes;
      return;
    }
  }
  self->groups[self->n_groups++] = group;
}

static void
remove_group (WgWarp *self, uint32_t index)
{
  self->groups[index] = self->groups[--self->n_groups];
}

void
wg_warp_release (WgBlock *block, WgWarp *self, uint32_t index, uint32_t lanes)
{
  WgLaneGroup waiting = self->groups[index];
  self->groups[index].lanes &= ~lanes;
  if (self->groups[index].lanes == 0)
    remove_group (self, index);
  wg_warp_add_group (self, (WgLaneGroup){ wg_block_segment (block, waiting.segment)->next,
                                          lanes & waiting.lanes, waiting.depth });
}

/* The lanes that are furthest behind run first, so that they catch up with the others: those deepest in
 * calls, and of those the ones at the lowest segment. */
static inline gboolean
take_group (WgWarp *self, WgLaneGroup *taken)
{
  const WgLaneGroup *best = NULL;
  for (const WgLaneGroup *group = self->groups; group < self->groups + self->n_groups; group++) {
    if (group->state == WG_LANES_READY && (best == NULL || group->depth > best->depth ||
                                           (group->depth == best->depth && group->segment < best->segment)))
      best = group;
  }
  if (best == NULL)
    return FALSE;

  *taken = *best;
  remove_group (self, (uint32_t) (best - self->groups));
  return TRUE;
}

WG_VECTORIZED static void
blend (uint8_t *restrict to, const uint8_t *restrict from, WgWidth width, uint32_t lanes)
{
  if (width == WG_WIDTH_PREDICATE) {
    *(uint32_t *) to ^= (*(uint32_t *) to ^ *(const uint32_t *) from) & lanes;
  } else if (width == WG_WIDTH_32) {
    for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
      ((uint32_t *) to)[lane] ^=
          (((uint32_t *) to)[lane] ^ ((const uint32_t *) from)[lane]) & -(lanes >> lane & 1);
  } else {
    for (uint64_t lane = 0; lane < WG_WARP_LANES; lane++)
      ((uint64_t *) to)[lane] ^=
          (((uint64_t *) to)[lane] ^ ((const uint64_t *) from)[lane]) & -((uint64_t) lanes >> lane & 1);
  }
}

/* Computes into scratch slots, and keeps only the active lanes' results. */
WG_VECTORIZED static void
compute_for_some (const WgBlock *block, WgWarp *self, const WgOp *op, uint32_t lanes)
{
  WgAluCall call = op->call;
  for (uint32_t i = 0; i < op->n_results; i++)
    call.slots[i] = block->code->scratch + i * wg_width_bytes (WG_WIDTH_64);
  op->compute (self->registers, &call);
  for (uint32_t i = 0; i < op->n_results; i++) {
    uint8_t *result = self->registers + op->call.slots[i];
    if (lanes == self->live && op->widths[i] == WG_WIDTH_32)
      memcpy (result, self->registers + call.slots[i], WG_WARP_LANES * sizeof (uint32_t));
    else if (lanes == self->live && op->widths[i] == WG_WIDTH_64)
      memcpy (result, self->registers + call.slots[i], WG_WARP_LANES * sizeof (uint64_t));
    else
      blend (result, self->registers + call.slots[i], op->widths[i], lanes);
  }
}

WG_HOT void
run_op (WgBlock *block, WgWarp *self, const WgOp *op, uint32_t lanes, WgOverwrite needed)
{
  if (G_LIKELY (op->kind == WG_OP_COMPUTE && op->overwrite >= needed)) {
    op->compute (self->registers, &op->call);
    return;
  }

  lanes = wg_warp_guard (self, op, lanes);
  if (lanes == 0)
    return;
  if (op->kind == WG_OP_COMPUTE)
    compute_for_some (block, self, op, lanes);
  else if (op->kind <= WG_OP_ATOMIC)
    wg_warp_access (block, self, op, lanes);
  else
    wg_warp_run_side_op (block, self, op, lanes);
}

void
wg_warp_run_op (WgBlock *block, WgWarp *self, const WgOp *op, uint32_t lanes)
{
  run_op (block, self, op, lanes, lanes == self->live ? WG_OVERWRITE_IF_CONVERGED : WG_OVERWRITE_ALWAYS);
}

static void
trace_segment (WgBlock *block, WgWarp *self, const WgSegment *segment, uint32_t lanes)
{
  for (const WgOp *op = segment->ops; op <= segment->last; op++) {
    uint32_t active = wg_warp_guard (self, op, lanes);
    wg_tracer_begin_op (block->tracer, self, op, lanes);
    if (op != segment->last)
      run_op (block, self, op, lanes, WG_OVERWRITE_ALWAYS);
    wg_tracer_end_op (block->tracer, self, op, active);
  }
}

static void
follow_segment (WgBlock *block, WgWarp *self, const WgSegment *segment, uint32_t lanes)
{
  WgOverwrite needed = lanes == self->live ? WG_OVERWRITE_IF_CONVERGED : WG_OVERWRITE_ALWAYS;
  wg_values_begin_segment (block->values, self, segment, lanes);
  for (const WgOp *op = segment->ops; op <= segment->last; op++) {
    uint32_t active = wg_warp_guard (self, op, lanes);
    if (block->plan->is_strict && (op->bound != NULL || op == segment->last))
      wg_warp_watch_strictly (block, self, op, lanes, active);
    wg_values_begin_op (block->values, self, op, lanes, active);
    if (op != segment->last)
      run_op (block, self, op, lanes, needed);
  }
}

WG_HOT void
run_segment (WgBlock *block, WgWarp *self, WgLaneGroup group, const WgSegment *segment)
{
  block->n_instructions += segment->n_ops + 1;
  self->turn_budget -= (int32_t) segment->n_ops + 1;
  if (block->checks != NULL)
    wg_divergence_observe (&block->checks->divergence, group.segment, self->index, group.lanes,
                           self->threads);
  if (G_UNLIKELY (segment->is_join))
    block->join_visits[group.segment] = (WgJoinVisit){
      block->n_runs,
      block->log.phase,
      wg_warp_thread (self, group.lanes),
    };

  if (G_UNLIKELY (block->run_segment != NULL)) {
    block->run_segment (block, self, group);
    return;
  }
  if (G_UNLIKELY (block->tracer != NULL)) {
    trace_segment (block, self, segment, group.lanes);
    return;
  }
  if (G_UNLIKELY (block->values != NULL)) {
    follow_segment (block, self, segment, group.lanes);
    return;
  }
  if (group.lanes == self->live && segment->n_ops > 0) {
    wg_warp_run_plainly (block, self, segment);
    return;
  }
  for (const WgOp *op = segment->ops, *last = segment->last; op < last; op++)
    run_op (block, self, op, group.lanes, WG_OVERWRITE_ALWAYS);
}

WG_HOT WgLaneGroup
jump (WgBlock *block, WgWarp *self, WgLaneGroup group, const WgOp *op, uint32_t target)
{
  if (target <= group.segment) {
    if (group.segment >= block->outer_loop) {
      block->outer_loop = group.segment;
      block->looping_thread = wg_warp_thread (self, group.lanes);
      block->looping_line = wg_warp_line (self, op);
    }
    if (self->turn_budget < 0) {
      group.state = WG_LANES_YIELDED;
      self->turn_budget = WG_TURN_BUDGET;
    }
  }
  group.segment = target;
  return group;
}

static void
jump_by_table (WgBlock *block, WgWarp *self, WgLaneGroup group, const WgOp *op)
{
  WG_FOR_EACH_LANE (lane, group.lanes) {
    uint64_t index = wg_warp_get (self, op, 0, lane);
    WgLaneGroup one = { group.segment, 1U << lane, group.depth };
    if (index < op->n_targets)
      wg_warp_add_group (self, jump (block, self, one, op, op->targets[index]));
    else
      wg_block_halt (block, WG_HALT_BAD_JUMP, wg_warp_thread (self, one.lanes), wg_warp_line (self, op));
  }
}

/* Runs a segment's last op for the lanes that it takes. Those that go on become groups again. */
static void
leave_segment (WgBlock *block, WgWarp *self, WgLaneGroup group, const WgOp *op)
{
  switch (op->kind) {
  case WG_OP_JUMP:
    wg_warp_add_group (self, jump (block, self, group, op, op->targets[0]));
    break;
  case WG_OP_JUMP_TABLE:
    jump_by_table (block, self, group, op);
    break;
  case WG_OP_CALL:
    wg_warp_call (block, self, group);
    break;
  case WG_OP_RETURN:
    wg_warp_return (block, self, group);
    break;
  case WG_OP_BARRIER:
  case WG_OP_EXCHANGE:
    group.state = op->kind == WG_OP_BARRIER ? WG_LANES_AT_BARRIER : WG_LANES_AT_EXCHANGE;
    wg_warp_add_group (self, group);
    break;
  case WG_OP_TRAP:
    wg_halts_report_assertion (&block->log, self->index, group.lanes, wg_warp_line (self, op), NULL);
    G_GNUC_FALLTHROUGH;
  default:
    self->live &= ~group.lanes;
  }
}

/* Lanes that have only used up their turn may yet come. Otherwise the kernel is wrong, and goes on as it can.
 */
static gboolean
waits_for_warp (WgBlock *block, WgWarp *self, WgLaneGroup group, const WgSegment *segment)
{
  for (const WgLaneGroup *other = self->groups; other < self->groups + self->n_groups; other++) {
    if (other->state == WG_LANES_YIELDED && other->segment < group.segment) {
      group.state = WG_LANES_YIELDED;
      wg_warp_add_group (self, group);
      return TRUE;
    }
  }
  WgLineIndex line = segment->for_whole_warp->line_index;
  wg_halts_report_partial_warp (&block->log, self->index, group.lanes, line != 0 ? line : self->caller_line);
  return FALSE;
}

WG_HOT void
run_group (WgBlock *block, WgWarp *self, WgLaneGroup group)
{
  self->depth = group.depth;
  self->caller_line = group.depth == 0 ? 0 : self->calls[group.depth - 1][wg_lanes_first (group.lanes)].line;

  for (;;) {
    const WgSegment *segment = wg_block_segment (block, group.segment);
    if (G_UNLIKELY (segment->for_whole_warp != NULL) && group.lanes != WG_ALL_LANES &&
        waits_for_warp (block, self, group, segment))
      return;
    run_segment (block, self, group, segment);

    const WgOp *op = segment->last;
    uint32_t taken = op->kind == WG_OP_JUMP && op->n_targets == 0 ? 0 : wg_warp_guard (self, op, group.lanes);
    if (taken == 0) {
      /* A loop that is entered in its middle goes round by falling through. */
      group = jump (block, self, group, op, segment->next);
    } else if (taken == group.lanes && op->kind == WG_OP_JUMP) {
      group = jump (block, self, group, op, op->targets[0]);
    } else {
      uint32_t live = self->live;
      wg_warp_add_group (self, (WgLaneGroup){ segment->next, group.lanes & ~taken, group.depth });
      group.lanes = taken;
      leave_segment (block, self, group, op);
      /* Lanes that exit are no longer waited for. */
      if (op->kind == WG_OP_EXCHANGE || self->live != live)
        wg_warp_exchange (block, self);
      return;
    }

    /* A warp that is in one piece, as most are, goes straight on. */
    if (self->n_groups > 0 || group.state != WG_LANES_READY || block->state != WG_BLOCK_RUNNING) {
      wg_warp_add_group (self, group);
      return;
    }
  }
}

static void
wake_yielded (WgWarp *self)
{
  for (uint32_t i = self->n_groups; i-- > 0;) {
    WgLaneGroup group = self->groups[i];
    if (group.state == WG_LANES_YIELDED) {
      remove_group (self, i);
      group.state = WG_LANES_READY;
      wg_warp_add_group (self, group);
    }
  }
}

WG_VECTORIZED gboolean
wg_warp_run (WgBlock *block, WgWarp *self)
{
  gboolean ran = FALSE;
  WgLaneGroup group;

  wake_yielded (self);
  self->turn_budget = WG_TURN_BUDGET;
  while (block->state == WG_BLOCK_RUNNING && take_group (self, &group)) {
    ran = TRUE;
    /* A loop may also go round after a call or a shuffle, and pass no jump that would end the turn. */
    if (self->turn_budget < -WG_TURN_BUDGET)
      wg_warp_add_group (
          self, jump (block, self, group, wg_block_segment (block, group.segment)->last, group.segment));
    else
      run_group (block, self, group);
  }
  return ran;
}
