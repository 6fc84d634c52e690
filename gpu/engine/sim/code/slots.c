/* Gives each value its slot in a warp's registers.
 *
 * PTX names a new register for nearly every result, and most are used up within their segment. Those are
 * "passing": they share a few slots, which stay in the processor's cache, and since no other lanes can run
 * in mid-segment, they are written without regard to which lanes are active. */
#include "gpu/engine/sim/code/decoder.h"

typedef struct {
  const WgSegment *segment; /* the first that uses it */
  const WgOp *last_use;
  const WgOp *first_access; /* through it, since it was last set in the segment in hand */
  gboolean is_lasting;
  gboolean is_read;
  uint32_t slot;
} Use;

typedef struct {
  WgCode *code;
  const WgValue *values;
  Use *uses;
  GArray *free_slots[WG_N_WIDTHS];
} Allocator;

static void
note_use (Use *use, const WgSegment *segment, const WgOp *op, gboolean sets_all_lanes)
{
  /* Lanes can wait at a segment's last op while others run. */
  gboolean may_wait = op->kind > WG_OP_JUMP_TABLE;
  if (may_wait || (use->segment == NULL ? !sets_all_lanes : use->segment != segment))
    use->is_lasting = TRUE;
  if (use->segment == NULL)
    use->segment = segment;
  use->last_use = op;
}

static void
find_uses (Allocator *self, const WgSegment *segment)
{
  for (const WgOp *op = segment->ops; op <= segment->last; op++) {
    if (op->guard != WG_NO_SLOT)
      note_use (&self->uses[op->guard], segment, op, FALSE);
    for (uint32_t i = op->n_operands; i-- > 0;) {
      note_use (&self->uses[op->call.slots[i]], segment, op, i < op->n_results && op->guard == WG_NO_SLOT);
      self->uses[op->call.slots[i]].is_read |= i >= op->n_results;
    }
  }
}

static uint32_t
take_slot (Allocator *self, WgWidth width)
{
  GArray *free_slots = self->free_slots[width];
  if (free_slots->len == 0) {
    self->code->register_bytes += wg_width_bytes (width);
    return self->code->register_bytes - wg_width_bytes (width);
  }
  uint32_t slot = g_array_index (free_slots, uint32_t, free_slots->len - 1);
  g_array_set_size (free_slots, free_slots->len - 1);
  return slot;
}

static void
release_if_used_up (Allocator *self, uint32_t value, const WgOp *op)
{
  Use *use = &self->uses[value];
  if (!use->is_lasting && use->last_use == op) {
    g_array_append_val (self->free_slots[self->values[value].width], use->slot);
    use->last_use = NULL;
  }
}

/* As a loop's counters do. Such a sum reads each lane before it writes that lane, and only then. */
static gboolean
counts_in_place (const WgOp *op)
{
  return op->kind == WG_OP_COMPUTE && op->instruction != NULL &&
         g_strv_contains ((const char *[]){ "add.s32", "add.s64", NULL }, op->instruction->mnemonic);
}

static WgOverwrite
decide_overwrite (const Allocator *self, const WgOp *op)
{
  WgOverwrite overwrite = op->guard == WG_NO_SLOT ? WG_OVERWRITE_ALWAYS : WG_OVERWRITE_NEVER;
  for (uint32_t result = 0; result < op->n_results; result++) {
    if (self->uses[op->call.slots[result]].is_lasting)
      overwrite = MIN (overwrite, WG_OVERWRITE_IF_CONVERGED);
    for (uint32_t source = op->n_results; source < op->n_operands; source++) {
      if (op->call.slots[source] == op->call.slots[result] && !counts_in_place (op))
        overwrite = WG_OVERWRITE_NEVER;
    }
  }
  return overwrite;
}

static void
share_pattern (Allocator *self, const WgSegment *segment, WgOp *op)
{
  op->pattern_index = (uint32_t) (op - &g_array_index (self->code->ops, WgOp, 0));
  if (op->kind >= WG_OP_LOAD && op->kind <= WG_OP_ATOMIC && op->guard == WG_NO_SLOT) {
    Use *address = &self->uses[op->call.slots[op->n_results]];
    const WgOp *first = address->first_access;
    op->repeats_pattern = first != NULL && first >= segment->ops &&
                          first->parts * first->part_bytes == op->parts * op->part_bytes;
    if (op->repeats_pattern)
      op->pattern_index = first->pattern_index;
    else
      address->first_access = op;
  }
  for (uint32_t i = 0; i < op->n_results; i++)
    self->uses[op->call.slots[i]].first_access = NULL;
}

static void
assign_to_op (Allocator *self, const WgSegment *segment, WgOp *op)
{
  share_pattern (self, segment, op);
  op->overwrite = decide_overwrite (self, op);
  op->can_wait = op->kind == WG_OP_ATOMIC && op->variant == WG_ACCESS_ATOMIC && !op->traits.takes_lock &&
                 !op->traits.is_block_scoped && !self->uses[op->call.slots[0]].is_read;
  for (uint32_t i = 0; i < op->n_results; i++) {
    Use *use = &self->uses[op->call.slots[i]];
    if (use->slot == WG_NO_SLOT)
      use->slot = take_slot (self, op->widths[i]);
  }
  for (uint32_t i = 0; i < op->n_operands; i++) {
    const Use *use = &self->uses[op->call.slots[i]];
    op->uses_up |= (uint8_t) ((!use->is_lasting && use->last_use == op) << i);
    release_if_used_up (self, op->call.slots[i], op);
    op->call.slots[i] = self->uses[op->call.slots[i]].slot;
  }
  if (op->guard != WG_NO_SLOT) {
    release_if_used_up (self, op->guard, op);
    op->guard = self->uses[op->guard].slot;
  }
}

void
wg_decoder_assign_slots (WgDecoder *self)
{
  WgCode *code = self->code;
  g_autofree Use *uses = g_new0 (Use, self->values->len);
  Allocator allocator = { code, &g_array_index (self->values, WgValue, 0), uses };
  for (uint32_t width = 0; width < WG_N_WIDTHS; width++)
    allocator.free_slots[width] = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (uint32_t i = 0; i < code->segments->len; i++)
    find_uses (&allocator, &g_array_index (code->segments, WgSegment, i));

  for (uint32_t i = 0; i < self->values->len; i++) {
    const WgValue *value = &allocator.values[i];
    uses[i].slot = WG_NO_SLOT;
    uses[i].is_lasting |= code->layout->keeps_registers;
    if (uses[i].is_lasting && !value->is_input) {
      WgSlot slot = { take_slot (&allocator, value->width), value->width };
      uses[i].slot = slot.slot;
      g_array_append_val (value->routine->registers, slot);
    }
  }
  code->lasting_bytes = code->register_bytes;

  for (uint32_t i = 0; i < code->inputs->len; i++) {
    WgSlot *input = &g_array_index (code->inputs, WgInput, i).slot;
    input->slot = uses[input->slot].slot = take_slot (&allocator, input->width);
  }
  for (uint32_t i = 0; i < code->segments->len; i++) {
    const WgSegment *segment = &g_array_index (code->segments, WgSegment, i);
    for (const WgOp *op = segment->ops; op <= segment->last; op++)
      assign_to_op (&allocator, segment, (WgOp *) op);
  }

  code->scratch = code->register_bytes;
  code->register_bytes += WG_ALU_MAX_OPERANDS * wg_width_bytes (WG_WIDTH_64);
  for (uint32_t width = 0; width < WG_N_WIDTHS; width++)
    g_array_unref (allocator.free_slots[width]);
}
