/* Finds the loads of one line that go through one pointer at fixed offsets, as an unrolled loop makes them;
 * and the sums of products among those. */
#include "gpu/engine/sim/code/decoder.h"

#define MAX_SPREAD ((int64_t) 1 << 24)

static gboolean
is_plain_load (const WgOp *op)
{
  return op->kind == WG_OP_LOAD && op->variant == WG_ACCESS_LOAD && op->guard == WG_NO_SLOT &&
         op->part_bytes >= 4 && op->overwrite != WG_OVERWRITE_NEVER && !op->is_poll &&
         !op->traits.is_strong && op->traits.alias == 0;
}

static gboolean
may_follow (const WgOp *op, const WgOp *head)
{
  int64_t distance = (int64_t) (op->offset - head->offset);
  return is_plain_load (op) && op->pattern_index == head->pattern_index && op->line == head->line &&
         op->parts == head->parts && op->banned_spaces == head->banned_spaces &&
         op->traits.unused_bytes == head->traits.unused_bytes && op->traits.role == head->traits.role &&
         distance > -MAX_SPREAD && distance < MAX_SPREAD && distance % (op->parts * op->part_bytes) == 0;
}

/* Returns the last member. Nothing between them may change memory or the order of accesses. */
static const WgOp *
gather_family (WgCode *code, WgOp *head, const WgOp *end, uint8_t number)
{
  WgRepeats repeats = { 1 };
  WgOp *last = head;
  for (WgOp *op = head + 1; op < end && op->kind <= WG_OP_LOAD && repeats.count < WG_MAX_REPEATS; op++) {
    if (op->kind == WG_OP_LOAD && op->traits.is_strong)
      break;
    if (op->family != 0 || !may_follow (op, head))
      continue;
    int32_t distance = repeats.offsets[repeats.count++] = (int32_t) (op->offset - head->offset);
    repeats.lowest = MIN (repeats.lowest, distance);
    repeats.highest = MAX (repeats.highest, distance);
    op->family = number;
    last = op;
  }

  head->family = number;
  head->repeats = g_memdup2 (&repeats, sizeof repeats);
  g_ptr_array_add (code->storage, (void *) head->repeats);
  return last;
}

static gboolean
is_single_member (const WgOp *op)
{
  return op->family != 0 && op->repeats == NULL && op->parts == 1;
}

/* Whether @ops are two members, and an fma that alone uses them. */
static gboolean
is_term (const WgOp *ops)
{
  const WgOp *sum = &ops[2];
  const uint32_t *slots = sum->call.slots;
  if (!is_single_member (&ops[0]) || !is_single_member (&ops[1]) || sum->kind != WG_OP_COMPUTE ||
      sum->guard != WG_NO_SLOT || sum->instruction == NULL || sum->n_operands != 4 ||
      !g_str_equal (sum->instruction->mnemonic, ops->part_bytes == 4 ? "fma.rn.f32" : "fma.rn.f64"))
    return FALSE;
  uint32_t x = ops[0].call.slots[0];
  uint32_t y = ops[1].call.slots[0];
  return ((slots[1] == x && slots[2] == y) || (slots[1] == y && slots[2] == x)) && slots[3] != x &&
         slots[3] != y && (sum->uses_up & 0x6) == 0x6 && ops[1].part_bytes == ops->part_bytes;
}

/* Whether the term at @ops goes on with the sum of the one before, which nothing else uses. */
static gboolean
continues_sum (const WgOp *ops)
{
  const WgOp *before = ops - WG_TERM_OPS;
  return ops[0].family == before[0].family && ops[1].family == before[1].family &&
         ops[2].call.slots[3] == before[2].call.slots[0] && (ops[2].uses_up & 0x8) != 0;
}

static void
find_sums (const WgSegment *segment)
{
  for (WgOp *op = (WgOp *) segment->ops; op < segment->last; op += MAX (WG_TERM_OPS * op->n_terms, 1)) {
    for (const WgOp *term = op;
         term + WG_TERM_OPS <= segment->last && is_term (term) && (term == op || continues_sum (term));
         term += WG_TERM_OPS)
      op->n_terms++;
  }
}

void
wg_decoder_find_families (WgDecoder *self)
{
  for (guint i = 0; i < self->code->segments->len; i++) {
    const WgSegment *segment = &g_array_index (self->code->segments, WgSegment, i);
    const WgOp *ends[WG_MAX_FAMILIES] = { NULL };
    for (WgOp *op = (WgOp *) segment->ops; op < segment->last; op++) {
      uint8_t number = 1;
      while (number < WG_MAX_FAMILIES && ends[number] != NULL && ends[number] > op)
        number++;
      if (op->family == 0 && is_plain_load (op) && number < WG_MAX_FAMILIES)
        ends[number] = gather_family (self->code, op, segment->last, number);
    }
    find_sums (segment);
  }
}
