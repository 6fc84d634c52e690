/* Calls and returns. Each lane has its own stack, so lanes may part and meet anywhere. */
#include "gpu/engine/sim/block/block.h"

#include "gpu/engine/engine.h"
#include "gpu/engine/sim/block/values.h"

/* No GPU's stack would hold this many calls. */
#define MAX_DEPTH 4096
/* What CUDA gives a thread for its calls, unless a program asks for more. */
#define DEFAULT_STACK_BYTES 1024

static void
grow_stacks (WgWarp *self, uint32_t needed)
{
  if (needed <= self->stack_bytes)
    return;

  uint32_t bytes = MAX (needed, 2 * self->stack_bytes);
  uint8_t *stacks = g_malloc0_n (WG_WARP_LANES, bytes);
  for (uint32_t lane = 0; lane < WG_WARP_LANES && self->stacks != NULL; lane++)
    memcpy (stacks + (size_t) lane * bytes, wg_warp_stack (self, lane), self->stack_bytes);
  g_free (self->stacks);
  self->stacks = stacks;
  self->stack_bytes = bytes;
}

void
wg_warp_begin_stacks (WgWarp *self, const WgCode *code)
{
  grow_stacks (self, code->entry->frame_bytes);
  if (self->stacks == NULL)
    return;

  memset (self->stacks, 0, (size_t) self->stack_bytes * WG_WARP_LANES);
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++) {
    self->frames[lane] = 0;
    self->stack_tops[lane] = code->entry->frame_bytes;
  }
}

/* A function has one set of registers. A lane that is already inside it must put them aside. */
static gboolean
is_inside (const WgWarp *self, uint32_t lane, uint32_t depth, uint32_t routine)
{
  while (depth-- > 0) {
    if (self->calls[depth][lane].routine == routine)
      return TRUE;
  }
  return FALSE;
}

static uint32_t
saved_bytes (const WgRoutine *routine)
{
  return (routine->registers->len + 1) / 2 * 2 * (uint32_t) sizeof (uint64_t);
}

static void
copy_parts (const WgBlock *block, const WgWarp *self, uint32_t lane, uint32_t to_frame, const WgFramePart *to,
            uint32_t from_frame, const WgFramePart *from, uint32_t count)
{
  uint8_t *stack = wg_warp_stack (self, lane);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t bytes = MIN (to[i].bytes, from[i].bytes);
    memcpy (stack + to_frame + to[i].offset, stack + from_frame + from[i].offset, bytes);
    if (block->values != NULL)
      wg_values_copy_local (block->values, self, lane, to_frame + to[i].offset, from_frame + from[i].offset,
                            bytes);
  }
}

/* The assembler makes room for any calls but those of a recursion. */
static void
check_stack (WgBlock *block, const WgWarp *self, uint32_t lane, uint32_t depth, const WgCallFrame *call)
{
  uint64_t limit =
      block->layout->launch->stack_bytes != 0 ? block->layout->launch->stack_bytes : DEFAULT_STACK_BYTES;
  if (call->saved_registers && call->real_stack_bytes > limit && block->checks != NULL)
    wg_halts_report_stack (&block->log, wg_warp_thread (self, 1U << lane), call->line, depth + 1, limit);
}

static gboolean
enter (WgBlock *block, WgWarp *self, WgLaneGroup group, uint32_t lane, uint32_t index)
{
  const WgOp *op = wg_block_segment (block, group.segment)->last;
  const WgRoutine *routine = &block->code->routines[index];
  WgCallFrame call = {
    .caller = group.segment,
    .routine = index,
    .line = wg_warp_line (self, op),
    .frame = self->frames[lane],
    .stack_top = self->stack_tops[lane],
    .real_stack_bytes = (group.depth == 0 ? 0 : self->calls[group.depth - 1][lane].real_stack_bytes) +
                        routine->real_frame_bytes,
    .saved_registers = is_inside (self, lane, group.depth, index),
  };
  uint32_t frame = call.stack_top + (call.saved_registers ? saved_bytes (routine) : 0);
  if (group.depth == MAX_DEPTH || frame + routine->frame_bytes > WG_MAX_LOCAL_BYTES)
    return FALSE;

  if (group.depth == self->max_depth) {
    self->max_depth = 2 * self->max_depth + 2;
    self->calls = g_realloc_n (self->calls, self->max_depth, sizeof *self->calls);
  }
  self->calls[group.depth][lane] = call;
  self->frames[lane] = frame;
  self->stack_tops[lane] = frame + routine->frame_bytes;
  grow_stacks (self, self->stack_tops[lane]);
  check_stack (block, self, lane, group.depth, &call);
  if (block->values != NULL)
    wg_values_begin_frame (block->values, self, lane, frame, routine->frame_bytes);

  uint8_t *stack = wg_warp_stack (self, lane);
  for (uint32_t i = 0; call.saved_registers && i < routine->registers->len; i++)
    ((uint64_t *) (stack + call.stack_top))[i] =
        wg_slot_get (self->registers, g_array_index (routine->registers, WgSlot, i), lane);
  copy_parts (block, self, lane, frame, routine->parameters, call.frame, op->arguments,
              MIN (op->n_arguments, routine->n_parameters));
  return TRUE;
}

static void
call_routine (WgBlock *block, WgWarp *self, WgLaneGroup group, uint64_t index)
{
  const WgSegment *segment = wg_block_segment (block, group.segment);
  WgLineIndex line = wg_warp_line (self, segment->last);
  const WgRoutine *routine = index < block->code->n_routines ? &block->code->routines[index] : NULL;

  switch (routine == NULL ? WG_ROUTINE_UNUSED : routine->kind) {
  case WG_ROUTINE_CODE:
    WG_FOR_EACH_LANE (lane, group.lanes) {
      if (!enter (block, self, group, lane, (uint32_t) index)) {
        wg_block_halt (block, WG_HALT_STACK, wg_warp_thread (self, 1U << lane), line);
        return;
      }
    }
    /* Recursion can go on for ever without a loop. */
    gboolean has_budget = self->turn_budget >= 0;
    self->turn_budget = has_budget ? self->turn_budget : WG_TURN_BUDGET;
    if (block->outer_loop == 0) {
      block->looping_thread = wg_warp_thread (self, group.lanes);
      block->looping_line = line;
    }
    wg_warp_add_group (self, (WgLaneGroup){ routine->first_segment, group.lanes, group.depth + 1,
                                            has_budget ? WG_LANES_READY : WG_LANES_YIELDED });
    break;
  case WG_ROUTINE_PRINTF:
    wg_warp_print (block, self, segment->last, group.lanes);
    wg_warp_add_group (self, (WgLaneGroup){ segment->next, group.lanes, group.depth });
    break;
  case WG_ROUTINE_ASSERT:
    wg_warp_fail_assertion (block, self, segment->last, group.lanes);
    self->live &= ~group.lanes;
    break;
  case WG_ROUTINE_UNUSED:
    wg_block_halt (block, WG_HALT_BAD_JUMP, wg_warp_thread (self, group.lanes), line);
    break;
  default:
    wg_warp_call_runtime (block, self, segment->last, routine->kind, group.lanes);
    wg_warp_add_group (self, (WgLaneGroup){ segment->next, group.lanes, group.depth });
  }
}

void
wg_warp_call (WgBlock *block, WgWarp *self, WgLaneGroup group)
{
  const WgOp *op = wg_block_segment (block, group.segment)->last;
  for (uint32_t rest = group.lanes; rest != 0; rest &= ~group.lanes) {
    uint64_t function = wg_warp_get (self, op, 0, wg_lanes_first (rest));
    group.lanes = 0;
    WG_FOR_EACH_LANE (lane, rest)
      group.lanes |= (uint32_t) (wg_warp_get (self, op, 0, lane) == function) << lane;
    call_routine (block, self, group, function - WG_FUNCTION_ADDRESSES);
  }
}

void
wg_warp_return (WgBlock *block, WgWarp *self, WgLaneGroup group)
{
  if (group.depth == 0) {
    self->live &= ~group.lanes;
    return;
  }

  WG_FOR_EACH_LANE (lane, group.lanes) {
    const WgCallFrame *call = &self->calls[group.depth - 1][lane];
    const WgRoutine *routine = &block->code->routines[call->routine];
    const WgSegment *caller = wg_block_segment (block, call->caller);
    const WgOp *op = caller->last;
    uint8_t *stack = wg_warp_stack (self, lane);

    copy_parts (block, self, lane, call->frame, op->arguments + op->n_arguments, self->frames[lane],
                routine->parameters + routine->n_parameters, MIN (op->n_returns, routine->n_returns));
    for (uint32_t i = 0; call->saved_registers && i < routine->registers->len; i++) {
      WgSlot slot = g_array_index (routine->registers, WgSlot, i);
      wg_slot_set (self->registers, slot, lane, ((const uint64_t *) (stack + call->stack_top))[i]);
      /* Which of their bits were undefined is not saved with them. */
      if (block->values != NULL)
        wg_values_set (block->values, self, slot.slot, lane, (WgTaint){ 0 });
    }
    self->frames[lane] = call->frame;
    self->stack_tops[lane] = call->stack_top;
    wg_warp_add_group (self, (WgLaneGroup){ caller->next, 1U << lane, group.depth - 1 });
  }
}
