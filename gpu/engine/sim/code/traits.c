/* Works out what each access is for, from the code around it. */
#include "gpu/engine/sim/code/analysis.h"

#define MAX_COPIES 8

typedef struct {
  const WgOp *start;
  const WgOp *end;
} OpRange;

/* NULL if @op is no jump. */
static const WgOp *
find_target (const WgAnalysis *self, const WgOp *op)
{
  return op->kind == WG_OP_JUMP && op->n_targets == 1
             ? g_array_index (self->decoder->code->segments, WgSegment, op->targets[0]).ops
             : NULL;
}

/* The innermost around @op, or an empty range. A loop is a run of segments that ends by jumping back. */
static OpRange
find_loop (const WgAnalysis *self, const WgOp *op)
{
  for (const WgOp *end = op; end < self->ops + self->n_ops; end++) {
    const WgOp *start = find_target (self, end);
    if (start != NULL && start <= op && start != end)
      return (OpRange){ start, end };
  }
  return (OpRange){ op, op };
}

static gboolean
is_store_to_memory (const WgOp *op)
{
  return op->kind == WG_OP_STORE && wg_ptx_instruction_space (op->instruction) != WG_SPACE_PARAMETER;
}

static gboolean
is_meeting (const WgOp *op)
{
  return op->kind == WG_OP_BARRIER || (op->kind == WG_OP_EXCHANGE && op->variant == WG_EXCHANGE_SYNC);
}

static gboolean
has_op (OpRange range, gboolean (*is_wanted) (const WgOp *))
{
  while (range.start < range.end && !is_wanted (range.start))
    range.start++;
  return range.start < range.end;
}

static gboolean
is_in_quiet_loop (const WgAnalysis *self, const WgOp *load)
{
  OpRange loop = find_loop (self, load);
  return loop.start < loop.end && !has_op (loop, is_store_to_memory);
}

static void
describe_read (const WgAnalysis *self, WgOp *op)
{
  uint8_t uses = 0;
  for (uint32_t part = 0; part < op->n_results; part++) {
    uint8_t part_uses = self->facts[op->call.slots[part]].uses;
    uses |= part_uses;
    if (part_uses == 0 && op->kind == WG_OP_LOAD)
      op->traits.unused_bytes |= ((1U << op->part_bytes) - 1) << part * op->part_bytes;
  }

  if (op->variant != WG_ACCESS_LOAD) {
    op->traits.observes = uses != 0 || op->traits.acquires;
    op->traits.role |= uses & WG_COMPARED ? WG_ROLE_OBSERVES : 0;
  } else if (op->traits.is_strong && (uses & WG_USED_TO_BRANCH)) {
    op->traits.observes = TRUE;
    op->traits.role = is_in_quiet_loop (self, op) ? WG_ROLE_SPINS : WG_ROLE_POLLS;
  } else if ((uses & ~WG_COMPARED) == WG_USED_TO_BRANCH) {
    op->traits.role = WG_ROLE_TESTS;
  }
}

/* What has been done at one address, in the ops so far. */
typedef struct {
  const WgOp *load;  /* the latest */
  WgOp *test;        /* the latest load that only decides a branch */
  gboolean has_spun; /* a loop has waited for the value there to change */
  WgOp *setter;      /* the latest write since then */
  WgOp *chooser;     /* the latest store that may put back what it found */
} History;

/* Whether the function that the nearest call in this @direction from @op names has @pattern in its name. */
static gboolean
is_near_call_of (const WgAnalysis *self, const WgOp *op, int32_t direction, const char *pattern)
{
  while (op > self->ops && op + 1 < self->ops + self->n_ops && op->kind != WG_OP_CALL)
    op += direction;
  const WgPtxOperand *callee = op->kind == WG_OP_CALL ? wg_instruction_get_callee (op->instruction) : NULL;
  return callee != NULL && callee->kind == WG_PTX_FUNCTION &&
         g_regex_match_simple (pattern, callee->function->name, 0, 0);
}

/* Whether @store is of a choice, such as a minimum, between what @load found and something else. */
static gboolean
may_put_back (const WgAnalysis *self, const WgOp *store, const WgOp *load)
{
  const WgOp *choice = self->definitions[store->call.slots[1]];
  if (load == NULL || choice == NULL || store->parts != 1)
    return FALSE;
  if (wg_analysis_find_return_uses (self, choice) != NULL)
    return is_near_call_of (self, choice, -1, "^(_Z\\w*\\d)?[fu]?(min|max)");
  if (choice->kind != WG_OP_COMPUTE ||
      (choice->flow != WG_FLOW_SELECTS && !g_str_equal (choice->instruction->opcode, "min") &&
       !g_str_equal (choice->instruction->opcode, "max")))
    return FALSE;
  return choice->call.slots[1] == load->call.slots[0] || choice->call.slots[2] == load->call.slots[0];
}

/* A thread that chooses again and again for one cell, with no barrier between, is folding others' cells into
 * its own. They do the same, so the values are meant to change. */
static void
describe_choice (const WgAnalysis *self, WgOp *op, History *history)
{
  OpRange loop = find_loop (self, op);
  gboolean is_repeated = history->chooser != NULL && !has_op ((OpRange){ history->chooser, op }, is_meeting);
  if (is_repeated)
    history->chooser->traits.may_put_back = FALSE;
  else if (loop.start == loop.end || has_op (loop, is_meeting) ||
           self->facts[wg_op_get_address (op)].is_chosen)
    op->traits.may_put_back = TRUE;
  history->chooser = op;
}

static void
describe_store (const WgAnalysis *self, WgOp *op, History *history)
{
  if (op->variant == WG_ACCESS_STORE && may_put_back (self, op, history->load))
    describe_choice (self, op, history);

  WgFacts stored = wg_analysis_join_sources (self, op, 1);
  op->traits.data_axes = stored.data_axes & ~self->facts[wg_op_get_address (op)].axes;
  if (op->variant == WG_ACCESS_STORE && history->test != NULL && stored.axes == 0 && !stored.is_chosen)
    op->traits.role = WG_ROLE_SETS;
}

/* Whether, on the way that @test opens, anything but the @atomic has an effect that may not be repeated. */
static gboolean
decides_more (const WgAnalysis *self, const WgOp *test, const WgOp *atomic)
{
  const WgOp *end = atomic;
  for (const WgOp *op = test; op < atomic; op++)
    end = find_target (self, op) != NULL ? MAX (end, find_target (self, op)) : end;

  uint32_t n_atomics = 0;
  for (const WgOp *op = test; op < end; op++) {
    n_atomics +=
        op->kind == WG_OP_ATOMIC || (op->kind == WG_OP_CALL && is_near_call_of (self, op, 1, "[aA]tomic"));
    if (is_store_to_memory (op) && wg_analysis_join_sources (self, op, 1).axes != 0)
      return TRUE;
  }
  return n_atomics > 1;
}

/* With -G, @op passes an argument to the atomic's function, whose result is loaded straight after the call.
 */
static gboolean
is_result_tested (const WgAnalysis *self, const WgOp *op)
{
  while (op->kind != WG_OP_ATOMIC && op->kind != WG_OP_LOAD && op + 1 < self->ops + self->n_ops)
    op++;
  return op->n_results > 0 && (self->facts[op->call.slots[0]].uses & WG_COMPARED);
}

/* Whether a second such @atomic changes nothing. */
static gboolean
is_idempotent (const WgAnalysis *self, const WgOp *atomic)
{
  static const char *const operations[] = { "min", "max", "or", "and" };
  for (size_t i = 0; i < G_N_ELEMENTS (operations); i++)
    if (wg_ptx_instruction_has (atomic->instruction, operations[i]))
      return TRUE;
  return atomic->variant == WG_ACCESS_EXCHANGE && self->facts[atomic->call.slots[2]].axes == 0;
}

/* Whether a stale answer to @test can only cost a needless atomic. So it is if the atomic's own result is
 * tested, and in "if (d < best) atomicMin (&best, d)". */
static gboolean
repeats_test (const WgAnalysis *self, const WgOp *test, const WgOp *op)
{
  gboolean is_call = op->kind != WG_OP_ATOMIC;
  if (is_call && !is_near_call_of (self, op, 1, "[aA]tomic"))
    return FALSE;
  if (is_result_tested (self, op))
    return TRUE;

  gboolean is_repeatable =
      is_call ? is_near_call_of (self, op, 1, "tomic(Min|Max|Or|And)") : is_idempotent (self, op);
  return is_repeatable && !decides_more (self, test, op);
}

static void
excuse_test (const WgAnalysis *self, const History *history, const WgOp *op)
{
  if (history != NULL && history->test != NULL && history->test->traits.role == WG_ROLE_TESTS &&
      repeats_test (self, history->test, op))
    history->test->traits.role = WG_ROLE_POLLS;
}

/* The constant that @value is a copy of, or NULL. Copies of values that were never set can form a circle. */
static const WgInput *
find_constant (const WgAnalysis *self, uint32_t value)
{
  for (uint32_t i = 0; i < MAX_COPIES; i++) {
    const WgOp *definition = self->definitions[value];
    if (definition != NULL && definition->kind == WG_OP_COMPUTE && definition->flow == WG_FLOW_COPIES)
      value = definition->call.slots[1];
  }
  const WgInput *input = wg_decoder_find_input (self->decoder, value);
  return input != NULL && input->kind == WG_INPUT_CONSTANT ? input : NULL;
}

/* The constant that @op adds to an address, or NULL. */
static const WgInput *
find_addend (const WgAnalysis *self, const WgOp *op)
{
  gboolean adds = op != NULL && op->kind == WG_OP_COMPUTE && op->n_operands == 3 &&
                  op->widths[0] == WG_WIDTH_64 && g_str_equal (op->instruction->opcode, "add");
  return adds ? find_constant (self, op->call.slots[2]) : NULL;
}

/* A variable's address may be written out, or moved into a register first. A member's offset may be added in
 * any number of steps. */
static void *
make_key (const WgAnalysis *self, uint32_t value, uint64_t offset)
{
  for (uint32_t i = 0; i < MAX_COPIES && find_addend (self, self->definitions[value]) != NULL; i++) {
    offset += find_addend (self, self->definitions[value])->bits;
    value = self->definitions[value]->call.slots[1];
  }

  const WgInput *constant = find_constant (self, value);
  return GSIZE_TO_POINTER (constant != NULL ? constant->bits + offset
                                            : wg_signature_mix (self->signatures[value], offset));
}

/* The operand that a store or an atomic writes or combines. */
static uint32_t
get_written (const WgOp *op)
{
  return op->call.slots[op->n_results + 1];
}

/* Whether the first use of what @read returns is to compare it with a constant, and not with a thread's turn.
 */
static gboolean
is_compared_with_constant (const WgAnalysis *self, const WgOp *read)
{
  for (const WgOp *op = read + 1; op < self->ops + self->n_ops; op++) {
    for (uint32_t i = op->n_results; i < op->n_operands; i++) {
      if (op->call.slots[i] == read->call.slots[0])
        return wg_analysis_join_sources (self, op, op->n_results).axes ==
               self->facts[read->call.slots[0]].axes;
    }
  }
  return FALSE;
}

/* Whether @op is a loop's wait for a value, by a read or by an atomic that adds or sets no bit. */
static gboolean
is_spin (const WgAnalysis *self, const WgOp *op)
{
  if (op->kind == WG_OP_STORE || !op->traits.is_strong ||
      !(self->facts[op->call.slots[0]].uses & WG_USED_TO_BRANCH))
    return FALSE;
  OpRange loop = find_loop (self, op);
  const WgInput *operand = op->variant == WG_ACCESS_ATOMIC ? find_constant (self, get_written (op)) : NULL;
  return loop.start < loop.end && (op->kind == WG_OP_LOAD || (operand != NULL && operand->bits == 0)) &&
         is_compared_with_constant (self, op);
}

/* To wait for a value, set another, and later set a constant is to take a lock and free it. */
static void
follow_lock (const WgAnalysis *self, WgOp *op, History *history)
{
  gboolean ignores_old_value =
      op->kind == WG_OP_STORE ||
      (op->kind == WG_OP_ATOMIC && op->variant != WG_ACCESS_CAS && !op->traits.observes);
  if (!ignores_old_value) {
    history->has_spun = is_spin (self, op);
    history->setter = NULL;
    return;
  }

  const WgInput *constant = find_constant (self, get_written (op));
  if (history->setter != NULL && constant != NULL &&
      constant != find_constant (self, get_written (history->setter)))
    history->setter->traits.takes_lock = TRUE;
  history->setter = history->has_spun ? op : NULL;
}

static void
describe_access (const WgAnalysis *self, WgOp *op, GHashTable *histories)
{
  void *address = make_key (self, wg_op_get_address (op), op->offset);
  if (!g_hash_table_contains (histories, address))
    g_hash_table_insert (histories, address, g_new0 (History, 1));
  History *history = g_hash_table_lookup (histories, address);

  op->traits.alias = self->facts[wg_op_get_address (op)].alias;
  if (op->kind == WG_OP_STORE)
    describe_store (self, op, history);
  else
    describe_read (self, op);

  if (op->kind == WG_OP_ATOMIC)
    excuse_test (self, history, op);
  if (op->kind == WG_OP_STORE && wg_ptx_instruction_space (op->instruction) == WG_SPACE_PARAMETER)
    excuse_test (self, g_hash_table_lookup (histories, make_key (self, op->call.slots[1], 0)), op);
  if (op->variant == WG_ACCESS_LOAD &&
      (self->facts[op->call.slots[0]].uses & ~WG_COMPARED) == WG_USED_TO_BRANCH)
    *history = (History){ .test = op, .chooser = history->chooser };
  if (op->kind == WG_OP_LOAD)
    history->load = op;
  follow_lock (self, op, history);
}

/* What those are for is known from the start. */
static gboolean
is_on_barrier_object (const WgOp *op)
{
  return g_str_equal (op->instruction->opcode, "mbarrier") ||
         (op->kind == WG_OP_ATOMIC && g_str_equal (op->instruction->opcode, "cp"));
}

void
wg_decoder_find_traits (WgDecoder *self)
{
  g_auto (WgAnalysis) analysis = { 0 };
  wg_analysis_init (&analysis, self);

  g_autoptr (GHashTable) histories = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  for (WgOp *op = analysis.ops; op < analysis.ops + analysis.n_ops; op++)
    if (wg_op_is_access (op) && !is_on_barrier_object (op))
      describe_access (&analysis, op, histories);
}
