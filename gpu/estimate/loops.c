/* Finds the loops in decoded code. Its segments are ordered so that each loop is one run of them. */
#include "gpu/estimate/loops.h"

#define MAX_EXITS 16

static const WgSegment *
get_segment (const WgLoops *self, uint32_t index)
{
  return &g_array_index (self->code->segments, WgSegment, index);
}

static gboolean
is_integer (WgPtxType type)
{
  return type >= WG_PTX_B16 && type <= WG_PTX_S64;
}

gboolean
wg_op_compares_integers (const WgOp *op)
{
  return op->kind == WG_OP_COMPUTE && op->instruction != NULL && op->n_operands >= op->n_results + 2 &&
         g_str_equal (op->instruction->opcode, "setp") &&
         is_integer (wg_ptx_instruction_type (op->instruction));
}

/* Sets the two segments that can come after @index, or WG_NO_SEGMENT. */
static void
find_successors (const WgLoops *self, uint32_t index, uint32_t successors[2])
{
  const WgOp *last = get_segment (self, index)->last;
  gboolean jumps = last->kind == WG_OP_JUMP && last->n_targets == 1;
  gboolean leaves =
      jumps || last->kind == WG_OP_RETURN || last->kind == WG_OP_EXIT || last->kind == WG_OP_TRAP;
  successors[0] = jumps ? last->targets[0] : WG_NO_SEGMENT;
  successors[1] = leaves && last->guard == WG_NO_SLOT ? WG_NO_SEGMENT : get_segment (self, index)->next;
}

/* Lists the comparisons of whole numbers that make up the predicate in @slot. FALSE if it has anything else.
 */
static gboolean
list_exits (WgLoop *loop, const WgSegment *segment, const WgOp *user, uint32_t slot)
{
  const WgOp *op = user;
  while (op > segment->ops && (op[-1].n_results == 0 || op[-1].call.slots[0] != slot))
    op--;
  if (op-- == segment->ops || op->kind != WG_OP_COMPUTE)
    return FALSE;

  gboolean is_test = wg_op_compares_integers (op);
  if (is_test)
    g_ptr_array_add (loop->exits, (void *) op);
  for (uint32_t i = op->n_results + (is_test ? 2 : 0); i < op->n_operands; i++) {
    if (!is_test &&
        (op->widths[i] != WG_WIDTH_PREDICATE || !list_exits (loop, segment, op, op->call.slots[i])))
      return FALSE;
  }
  return TRUE;
}

static void
add_counter (const WgLoops *self, WgLoop *loop, const WgOp *op)
{
  if (op->kind != WG_OP_COMPUTE || !is_integer (op->type) || op->call.slots[0] >= self->code->lasting_bytes)
    return;
  for (guint i = 0; i < loop->counters->len; i++) {
    if (g_array_index (loop->counters, WgSlot, i).slot == op->call.slots[0])
      return;
  }
  g_array_append_vals (loop->counters, &(WgSlot){ op->call.slots[0], op->widths[0] }, 1);
}

static void
describe (const WgLoops *self, uint32_t index)
{
  WgLoop *loop = &g_array_index (self->loops, WgLoop, index);
  loop->is_counted = TRUE;
  gboolean tests_atomic = FALSE;
  gboolean stores = FALSE;
  for (uint32_t at = loop->first; at <= loop->last; at++) {
    const WgSegment *segment = get_segment (self, at);
    uint32_t successors[2];
    find_successors (self, at, successors);
    for (size_t i = 0; i < G_N_ELEMENTS (successors); i++) {
      if (successors[i] != WG_NO_SEGMENT && (successors[i] < loop->first || successors[i] > loop->last))
        loop->is_counted &= self->innermost[at] == index && loop->exits->len < MAX_EXITS &&
                            list_exits (loop, segment, segment->last, segment->last->guard);
    }
    loop->has_barrier |= segment->last->kind == WG_OP_BARRIER;

    for (const WgOp *op = segment->ops; op < segment->last; op++) {
      add_counter (self, loop, op);
      stores |= op->kind == WG_OP_STORE;
      tests_atomic |= op->kind == WG_OP_ATOMIC && (op->traits.role & WG_ROLE_OBSERVES);
      if (self->innermost[at] == index && wg_op_compares_integers (op))
        g_ptr_array_add (loop->tests, (void *) op);
    }
  }

  /* A counter in memory cannot be moved on. Nor can a sort, whose inner loop ends by what earlier rounds
   * stored. */
  loop->is_counted &= !tests_atomic;
  for (uint32_t outer = loop->outer; stores && !loop->is_counted && outer != WG_NO_LOOP;
       outer = wg_loops_get (self, outer)->outer)
    g_array_index (self->loops, WgLoop, outer).is_counted = FALSE;
}

static void
clear_loop (void *loop)
{
  g_array_unref (((WgLoop *) loop)->counters);
  g_ptr_array_unref (((WgLoop *) loop)->tests);
  g_ptr_array_unref (((WgLoop *) loop)->exits);
}

WgLoops *
wg_loops_new (const WgCode *code)
{
  uint32_t n_segments = code->segments->len;
  WgLoops *self = g_new (WgLoops, 1);
  *self = (WgLoops){ code, g_array_new (FALSE, FALSE, sizeof (WgLoop)), g_new (uint32_t, n_segments) };
  g_array_set_clear_func (self->loops, clear_loop);

  /* For each segment, the end of the loop that begins there, or 0. */
  g_autofree uint32_t *ends = g_new0 (uint32_t, n_segments);
  for (uint32_t at = 0; at < n_segments; at++) {
    uint32_t successors[2];
    find_successors (self, at, successors);
    for (size_t i = 0; i < G_N_ELEMENTS (successors); i++) {
      if (successors[i] <= at)
        ends[successors[i]] = at + 1;
    }
  }

  uint32_t current = WG_NO_LOOP;
  for (uint32_t at = 0; at < n_segments; at++) {
    while (current != WG_NO_LOOP && wg_loops_get (self, current)->last < at)
      current = wg_loops_get (self, current)->outer;
    if (ends[at] != 0) {
      WgLoop loop = { at,
                      ends[at] - 1,
                      current,
                      .counters = g_array_new (FALSE, FALSE, sizeof (WgSlot)),
                      .tests = g_ptr_array_new (),
                      .exits = g_ptr_array_new () };
      current = self->loops->len;
      g_array_append_val (self->loops, loop);
    }
    self->innermost[at] = current;
  }
  for (uint32_t i = 0; i < self->loops->len; i++)
    describe (self, i);
  return self;
}

void
wg_loops_free (WgLoops *self)
{
  g_array_unref (self->loops);
  g_free (self->innermost);
  g_free (self);
}
