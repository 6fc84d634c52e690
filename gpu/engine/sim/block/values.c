/* Follows undefined values through registers, and reports those that decide something. */
#include "gpu/engine/sim/block/values.h"

WgValues *
wg_values_new (WgBlock *block)
{
  WgValues *self = g_new0 (WgValues, 1);
  self->block = block;
  self->detours = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) wg_detour_free);
  self->n_slots = block->code->register_bytes / WG_CACHE_LINE_BYTES;
  wg_definedness_resize (&self->shared, block->layout->shared_bytes);
  for (uint32_t i = 0; i < block->n_warps; i++) {
    self->warps[i].lanes = g_new0 (uint32_t, self->n_slots);
    self->warps[i].slots = g_malloc_n (self->n_slots, sizeof *self->warps[i].slots);
  }
  return self;
}

void
wg_values_free (WgValues *self)
{
  for (uint32_t i = 0; i < self->block->n_warps; i++) {
    g_free (self->warps[i].lanes);
    g_free (self->warps[i].slots);
    wg_definedness_resize (&self->warps[i].stacks, 0);
    g_clear_pointer (&self->warps[i].copies, g_array_unref);
  }
  wg_definedness_resize (&self->shared, 0);
  g_hash_table_unref (self->detours);
  g_free (self);
}

/* A variable that has no value is a register that nothing has set. */
static void
undefine_registers (WgValues *self, const WgWarp *warp, const GArray *registers)
{
  WgCause cause = wg_cause_make (&self->block->log, WG_CAUSE_LOCAL, 0, 0);
  for (guint i = 0; registers != NULL && i < registers->len; i++) {
    WgSlot slot = g_array_index (registers, WgSlot, i);
    WG_FOR_EACH_LANE (lane, warp->threads) {
      cause.thread = warp->index * WG_WARP_LANES + lane;
      wg_values_set (self, warp, slot.slot, lane, (WgTaint){ wg_width_get_mask (slot.width), cause });
    }
  }
}

void
wg_values_begin_block (WgValues *self)
{
  const WgBlock *block = self->block;
  self->has_used_local = FALSE;
  memset (self->shared.bytes, 0, block->layout->shared_bytes * sizeof *self->shared.bytes);
  for (const WgWarp *warp = block->warps; warp < block->warps + block->n_warps; warp++) {
    WgWarpValues *values = &self->warps[warp->index];
    memset (values->lanes, 0, self->n_slots * sizeof *values->lanes);
    memset (values->n_commits, 0, sizeof values->n_commits);
    values->stray_lanes = 0;
    g_clear_pointer (&values->copies, g_array_unref);
    WG_FOR_EACH_LANE (lane, warp->threads)
      wg_values_begin_frame (self, warp, lane, 0, block->code->entry->frame_bytes);
    for (uint32_t i = 0; block->plan->is_strict && i < block->code->n_routines; i++)
      undefine_registers (self, warp, block->code->routines[i].registers);
  }
}

void
wg_values_use (WgValues *self, const WgWarp *warp, const WgOp *op, WgCause cause)
{
  if (cause.kind != WG_CAUSE_OVERFLOW)
    wg_undefined_report (&self->block->log, cause, wg_warp_line (warp, op));
}

static void
use_slot (WgValues *self, const WgWarp *warp, const WgOp *op, uint32_t slot, uint32_t lanes)
{
  lanes &= *wg_values_lanes (self, warp, slot) & ~self->warps[warp->index].stray_lanes;
  if (lanes != 0)
    wg_values_use (self, warp, op, wg_values_get (self, warp, slot, wg_lanes_first (lanes)).cause);
}

static WgCause
compute_with (WgValues *self, const WgWarp *warp, const WgOp *op, WgCause cause)
{
  cause.is_computed = TRUE;
  cause.line = cause.line == 0 ? wg_warp_line (warp, op) : cause.line;
  self->has_used_local |= cause.kind == WG_CAUSE_LOCAL;
  return cause;
}

/* The guard of the jump @op is undefined for @lanes. */
static void
begin_detour (WgValues *self, const WgWarp *warp, const WgOp *op, uint32_t lanes)
{
  WgWarpValues *values = &self->warps[warp->index];
  void *key = GUINT_TO_POINTER (self->segment);
  if (!g_hash_table_contains (self->detours, key))
    g_hash_table_insert (self->detours, key, wg_detour_find (self->block->code, self->segment));

  const WgDetour *detour = g_hash_table_lookup (self->detours, key);
  WG_FOR_EACH_LANE (lane, detour == NULL ? 0 : lanes & ~values->stray_lanes) {
    WgCause cause = wg_values_get (self, warp, op->guard, lane).cause;
    values->strays[lane] = (WgStrayLane){ detour, warp->depth, compute_with (self, warp, op, cause) };
    values->stray_lanes |= (uint32_t) (cause.kind != WG_CAUSE_OVERFLOW) << lane;
  }
}

void
wg_values_begin_segment (WgValues *self, const WgWarp *warp, const WgSegment *segment, uint32_t lanes)
{
  WgWarpValues *values = &self->warps[warp->index];
  self->segment = (uint32_t) (segment - wg_block_segment (self->block, 0));
  WG_FOR_EACH_LANE (lane, lanes & values->stray_lanes) {
    const WgStrayLane *stray = &values->strays[lane];
    if (stray->detour->join != self->segment || stray->depth != warp->depth)
      continue;
    for (guint i = 0; i < stray->detour->results->len; i++) {
      WgSlot slot = g_array_index (stray->detour->results, WgSlot, i);
      wg_values_set (self, warp, slot.slot, lane, (WgTaint){ wg_width_get_mask (slot.width), stray->cause });
    }
    values->stray_lanes &= ~(1U << lane);
  }
}

/* Runs @op in the scratch slots, with every undefined bit of its sources set to @bit. */
static void
run_with (const WgValues *self, WgWarp *warp, const WgOp *op, uint32_t lanes, gboolean bit,
          uint64_t (*results)[WG_WARP_LANES])
{
  WgAluCall call = op->call;
  for (uint32_t i = 0; i < op->n_operands; i++) {
    call.slots[i] = self->block->code->scratch + i * wg_width_bytes (WG_WIDTH_64);
    WG_FOR_EACH_LANE (lane, i < op->n_results ? 0 : lanes) {
      uint64_t bits = wg_values_get (self, warp, op->call.slots[i], lane).bits;
      wg_slot_set (warp->registers, (WgSlot){ call.slots[i], op->widths[i] }, lane,
                   (wg_warp_get (warp, op, i, lane) & ~bits) | (bit ? bits : 0));
    }
  }
  op->compute (warp->registers, &call);
  for (uint32_t i = 0; i < op->n_results; i++) {
    WG_FOR_EACH_LANE (lane, lanes)
      results[i][lane] ^= wg_slot_get (warp->registers, (WgSlot){ call.slots[i], op->widths[i] }, lane);
  }
}

/* What the lane's sources have, all together. A choice passes on only what it chooses. */
static WgTaint
gather (const WgValues *self, const WgWarp *warp, const WgOp *op, uint32_t lane, WgSpread *spread)
{
  *spread = op->spread;
  if (op->flow == WG_FLOW_SELECTS) {
    WgTaint choice = wg_values_get (self, warp, op->call.slots[3], lane);
    *spread = choice.bits != 0 ? WG_SPREAD_ALL : *spread;
    return choice.bits != 0
               ? choice
               : wg_values_get (self, warp, op->call.slots[wg_warp_get (warp, op, 3, lane) ? 1 : 2], lane);
  }

  WgTaint all = { 0 };
  for (uint32_t i = op->n_results; i < op->n_operands; i++) {
    WgTaint source = wg_values_get (self, warp, op->call.slots[i], lane);
    if (source.bits != 0)
      wg_taint_add (&all, source);
  }
  return all;
}

static void
spread_taint (WgValues *self, WgWarp *warp, const WgOp *op, uint32_t lanes)
{
  uint64_t differences[WG_ALU_MAX_OPERANDS][WG_WARP_LANES] = { 0 };
  for (gboolean bit = FALSE; op->spread == WG_SPREAD_BY_BIT && bit <= TRUE; bit++)
    run_with (self, warp, op, lanes, bit, differences);

  WG_FOR_EACH_LANE (lane, lanes) {
    WgSpread spread = WG_SPREAD_ALL;
    WgTaint source = gather (self, warp, op, lane, &spread);
    if (spread != WG_SPREAD_BY_BIT)
      source.cause = compute_with (self, warp, op, source.cause);
    for (uint32_t i = 0; i < op->n_results; i++) {
      uint64_t bits = spread == WG_SPREAD_BY_BIT              ? differences[i][lane]
                      : spread == WG_SPREAD_UPWARDS && i == 0 ? source.bits | -source.bits
                                                              : UINT64_MAX;
      wg_values_set (self, warp, op->call.slots[i], lane,
                     (WgTaint){ bits & wg_width_get_mask (op->widths[i]), source.cause });
    }
  }
}

/* A result is undefined where it depends on what the undefined bits of any lane are. Returns the lanes that
 * it has seen to. */
static uint32_t
spread_across (WgValues *self, WgWarp *warp, const WgOp *op, uint32_t tainted)
{
  uint64_t differences[WG_ALU_MAX_OPERANDS][WG_WARP_LANES] = { 0 };
  for (gboolean bit = FALSE; bit <= TRUE; bit++)
    run_with (self, warp, op, WG_ALL_LANES, bit, differences);
  WgSpread spread = op->spread;
  WgCause cause = gather (self, warp, op, wg_lanes_first (tainted), &spread).cause;
  cause = spread == WG_SPREAD_ACROSS ? compute_with (self, warp, op, cause) : cause;

  for (uint32_t i = 0; i < op->n_results; i++) {
    for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++) {
      uint64_t bits = differences[i][lane];
      bits = spread == WG_SPREAD_ACROSS && bits != 0 ? wg_width_get_mask (op->widths[i]) : bits;
      wg_values_set (self, warp, op->call.slots[i], lane, (WgTaint){ bits, cause });
    }
  }
  return WG_ALL_LANES;
}

/* Whether a sum or a product of two ints does not fit one. */
static gboolean
overflows (const WgWarp *warp, const WgOp *op, uint32_t lane)
{
  const char *opcode = op->instruction->opcode;
  int64_t a = (int32_t) wg_warp_get (warp, op, 1, lane);
  int64_t b = (int32_t) wg_warp_get (warp, op, 2, lane);
  int64_t exact = 0;

  if (g_str_equal (opcode, "add"))
    exact = a + b;
  else if (g_str_equal (opcode, "shl"))
    exact = a * ((int64_t) 1 << (b & 31));
  else if (wg_ptx_instruction_has (op->instruction, "lo") && op->spread == WG_SPREAD_UPWARDS)
    exact = a * b + (op->n_operands > 3 ? (int32_t) wg_warp_get (warp, op, 3, lane) : 0);
  return exact != (int32_t) exact;
}

static void
mark_overflows (WgValues *self, const WgWarp *warp, const WgOp *op, uint32_t lanes)
{
  if (op->n_operands < 3 || (op->type != WG_PTX_S32 && op->type != WG_PTX_B32))
    return;
  WG_FOR_EACH_LANE (lane, lanes) {
    if (overflows (warp, op, lane))
      wg_values_set (self, warp, op->call.slots[0], lane,
                     (WgTaint){ UINT32_MAX, wg_cause_make (&self->block->log, WG_CAUSE_OVERFLOW, 0,
                                                           wg_warp_line (warp, op)) });
  }
}

static void
note_overflows (WgValues *self, const WgWarp *warp, const WgOp *op, uint32_t lanes)
{
  WG_FOR_EACH_LANE (lane, lanes) {
    WgTaint address = wg_values_get (self, warp, op->call.slots[op->n_results], lane);
    self->overflows[lane] =
        address.bits != 0 && address.cause.kind == WG_CAUSE_OVERFLOW ? address.cause.line : 0;
  }
}

void
wg_values_begin_op (WgValues *self, WgWarp *warp, const WgOp *op, uint32_t lanes, uint32_t active)
{
  if (op->kind == WG_OP_JUMP && op->guard != WG_NO_SLOT && (*wg_values_lanes (self, warp, op->guard) & lanes))
    begin_detour (self, warp, op, *wg_values_lanes (self, warp, op->guard) & lanes);
  if (op->guard != WG_NO_SLOT)
    use_slot (self, warp, op, op->guard, lanes);
  /* What an exchange passes on is seen to when its lanes meet, and what a store writes when its place is
   * known. */
  if (op->kind == WG_OP_EXCHANGE)
    return;

  uint32_t tainted = 0;
  uint32_t n_used = op->kind == WG_OP_STORE ? 1 : op->n_operands;
  for (uint32_t i = op->n_results; i < n_used; i++)
    tainted |= *wg_values_lanes (self, warp, op->call.slots[i]) & active;

  gboolean follows_overflows = self->block->plan->follows_overflows;
  if (follows_overflows && op->kind >= WG_OP_LOAD && op->kind <= WG_OP_ATOMIC)
    note_overflows (self, warp, op, active);
  if (tainted != 0 && op->spread >= WG_SPREAD_ACROSS)
    tainted = spread_across (self, warp, op, tainted);
  else if (tainted != 0 && op->kind == WG_OP_COMPUTE)
    spread_taint (self, warp, op, tainted);
  for (uint32_t i = op->n_results;
       tainted != 0 && op->kind != WG_OP_COMPUTE && op->kind != WG_OP_DIVISOR && i < n_used; i++)
    use_slot (self, warp, op, op->call.slots[i], active);

  for (uint32_t i = 0; i < op->n_results; i++)
    *wg_values_lanes (self, warp, op->call.slots[i]) &= ~active | (op->kind == WG_OP_COMPUTE ? tainted : 0);
  if (follows_overflows && op->kind == WG_OP_COMPUTE)
    mark_overflows (self, warp, op, active & ~tainted);
}
