/* Prices each op, and follows the assembler where it merges loads, unrolls loops and drops short branches. */
#include "gpu/estimate/schedule.h"

#include "gpu/engine/sim/alu/matrices.h"
#include "gpu/estimate/expansion.h"

#define VECTOR_BYTES 16
#define UNROLLED_COPIES 4
#define MAX_UNROLLED_INSTRUCTIONS 48
#define MAX_PREDICATED_INSTRUCTIONS 7
/* Those that do not hold loaded values. */
#define OTHER_REGISTERS 12
/* A load can put its value where its address was. */
#define FEWEST_LOADS_AHEAD 10
#define MAX_LOOKS_AROUND 256
/* In plain instructions: how long a warp waits for a product of tiles, and longer than L1 for a sample. */
#define TILE_DEPTH 6
#define SAMPLE_DEPTH 15

typedef struct {
  WgSchedule *schedule;
  const WgLoops *loops;
  const WgCode *code;
  const WgLaunch *launch;
  const WgHardware *hardware;
  const double *ns;
  const WgRegisterFacts *registers; /* of the function in hand */
} Planner;

static const WgSegment *
get_segment (const Planner *self, uint32_t index)
{
  return &g_array_index (self->code->segments, WgSegment, index);
}

static WgOpPlan *
get_plan (const Planner *self, const WgOp *op)
{
  return &self->schedule->ops[wg_code_index_op (self->code, op)];
}

static void
price (const Planner *self, WgOpPlan *plan, WgExpansion expansion)
{
  const double *ns = self->ns;
  const double busy_ns[WG_N_FIXED_UNITS] = {
    [WG_UNIT_ISSUE] = expansion.instructions * ns[WG_COST_ISSUE],
    [WG_UNIT_FLOAT] = expansion.floats * ns[WG_COST_FLOAT],
    [WG_UNIT_MULTIPLY] = expansion.multiplies * ns[WG_COST_MULTIPLY],
    [WG_UNIT_INTEGER] = expansion.integers * ns[WG_COST_INTEGER],
    [WG_UNIT_SPECIAL] = expansion.specials * ns[WG_COST_SPECIAL],
    [WG_UNIT_DOUBLE] = expansion.doubles * ns[WG_COST_DOUBLE],
  };
  double longest_ns = 0;
  for (WgUnit unit = 0; unit < WG_N_FIXED_UNITS; unit++) {
    plan->busy_ns[unit] = (float) busy_ns[unit];
    longest_ns = MAX (longest_ns, busy_ns[unit]);
  }

  double latency_ns = expansion.depth * ns[WG_COST_ARITHMETIC_LATENCY];
  if (!expansion.is_serial)
    latency_ns += expansion.specials > 0  ? ns[WG_COST_SPECIAL_LATENCY]
                  : expansion.doubles > 0 ? ns[WG_COST_DOUBLE_LATENCY]
                                          : 0;
  /* While a slow unit works, the warp can give the others something to do. */
  plan->issue_ns = (float) (WG_N_SCHEDULERS * (busy_ns[WG_UNIT_ISSUE] + longest_ns) / 2);
  plan->latency_ns = (float) MAX (latency_ns, WG_N_SCHEDULERS * busy_ns[WG_UNIT_DOUBLE]);
  plan->instructions = expansion.instructions;
  plan->flops = expansion.flops;
  plan->is_double = expansion.doubles > 0;
  plan->is_serial = expansion.is_serial;
}

static void
scale (WgOpPlan *plan, float factor)
{
  for (WgUnit unit = 0; unit < WG_N_FIXED_UNITS; unit++)
    plan->busy_ns[unit] *= factor;
  plan->issue_ns *= factor;
  plan->instructions *= factor;
}

static gboolean
is_same_register (const WgPtxOperand *a, const WgPtxOperand *b)
{
  return a->kind == b->kind &&
         (a->kind == WG_PTX_REGISTER ? a->index == b->index
                                     : a->kind == WG_PTX_VARIABLE && a->variable == b->variable);
}

static gboolean
is_in_loop (const Planner *self, const WgLoop *loop, const WgPtxInstruction *instruction)
{
  for (uint32_t at = loop->first; at <= loop->last; at++) {
    const WgSegment *segment = get_segment (self, at);
    if (instruction >= segment->instructions && instruction < segment->instructions + segment->n_instructions)
      return TRUE;
  }
  return FALSE;
}

static gboolean
is_division (const WgPtxInstruction *instruction)
{
  return instruction->n_operands == 3 &&
         (wg_instruction_is (instruction, "div") || wg_instruction_is (instruction, "rem"));
}

static gboolean
reuses_divisor (const Planner *self, uint32_t index, const WgPtxInstruction *division)
{
  if (!is_division (division))
    return FALSE;
  const WgPtxOperand *divisor = &division->operands[2];
  const WgPtxInstruction *definition = wg_operand_find_definition (divisor, self->registers);
  uint32_t loop = self->loops->innermost[index];
  if (divisor->kind != WG_PTX_REGISTER || (loop != WG_NO_LOOP && definition != NULL &&
                                           !is_in_loop (self, wg_loops_get (self->loops, loop), definition)))
    return TRUE;

  for (const WgPtxInstruction *earlier = get_segment (self, index)->instructions; earlier < division;
       earlier++) {
    if (is_division (earlier) && is_same_register (&earlier->operands[2], divisor))
      return TRUE;
  }
  return FALSE;
}

static gboolean
is_access (const WgOp *op)
{
  return op->kind >= WG_OP_LOAD && op->kind <= WG_OP_ATOMIC;
}

static const WgPtxOperand *
find_address (const WgOp *access)
{
  const WgPtxOperand *operand = access->instruction->operands;
  while (operand->kind != WG_PTX_ADDRESS)
    operand++;
  return operand;
}

static WgSpace
get_space (const WgOp *access)
{
  return wg_ptx_instruction_space (access->instruction);
}

static gboolean
have_one_base (const WgOp *a, const WgOp *b)
{
  return is_same_register (&find_address (a)->items[0], &find_address (b)->items[0]);
}

static gboolean
passes_stores (const WgSegment *segment, const WgOp *load, gboolean is_repeated)
{
  if (wg_ptx_instruction_has (load->instruction, "nc") || get_space (load) == WG_SPACE_CONSTANT)
    return TRUE;
  for (const WgOp *op = load - MIN (load - segment->ops, MAX_LOOKS_AROUND);
       op < (is_repeated ? segment->last : load); op++) {
    gboolean may_meet = is_access (op) && op->kind != WG_OP_LOAD &&
                        (get_space (op) == get_space (load) || get_space (op) == WG_SPACE_GENERIC ||
                         get_space (load) == WG_SPACE_GENERIC);
    if (may_meet && (!have_one_base (op, load) || op->offset == load->offset))
      return FALSE;
  }
  return !load->traits.is_strong || !load->is_poll;
}

static gboolean
is_on_matrices (const WgOp *op)
{
  return op->instruction != NULL &&
         g_strv_contains ((const char *[]){ "wmma", "mma", "ldmatrix", "stmatrix", NULL },
                          op->instruction->opcode);
}

static gboolean
is_plain_shared_load (const WgOp *op)
{
  return op->kind == WG_OP_LOAD && !is_on_matrices (op) && get_space (op) == WG_SPACE_SHARED &&
         op->parts == 1 && op->part_bytes >= 4 && op->guard == WG_NO_SLOT && !op->is_poll;
}

/* The assembler joins neighbouring shared loads if it can prove that they are aligned as one. */
static void
merge_shared_loads (const Planner *self, const WgSegment *segment, const WgOp *first)
{
  uint32_t zero_bits =
      wg_operand_count_zero_bits (&find_address (first)->items[0], self->registers, self->launch);
  uint64_t bytes = MIN (VECTOR_BYTES, (uint64_t) 1 << zero_bits);
  const WgOp *others[VECTOR_BYTES];
  uint32_t n_others = 0;

  const WgOp *end = first + MIN (segment->last - first, MAX_LOOKS_AROUND);
  for (const WgOp *op = first + 1; op < end && n_others < bytes / first->part_bytes - 1; op++) {
    if (op->kind == WG_OP_STORE && get_space (op) == WG_SPACE_SHARED)
      break;
    if (is_plain_shared_load (op) && have_one_base (op, first) && op->offset / bytes == first->offset / bytes)
      others[n_others++] = op;
  }
  for (uint32_t i = 0; i < n_others && bytes > first->part_bytes; i++) {
    get_plan (self, first)->merged_bytes = (uint8_t) bytes;
    get_plan (self, others[i])->is_free = TRUE;
  }
}

static void
plan_access (const Planner *self, const WgSegment *segment, const WgOp *op)
{
  WgOpPlan *plan = get_plan (self, op);
  const WgPtxOperand *address = find_address (op);
  gboolean is_uniform = !wg_operand_varies (address, self->registers);

  if (op->kind == WG_OP_LOAD)
    plan->passes_stores = passes_stores (segment, op, FALSE);
  if (is_plain_shared_load (op) && !plan->is_free)
    merge_shared_loads (self, segment, op);
  if (op->kind == WG_OP_ATOMIC) {
    const WgPtxOperand *result = &op->instruction->operands[0];
    gboolean is_used = result->kind == WG_PTX_REGISTER && self->registers[result->index].n_uses > 0;
    gboolean adds_one = address[1].kind == WG_PTX_INTEGER && address[1].value == 1;
    gboolean is_word = op->type < WG_PTX_F16 && op->part_bytes == 4;
    plan->is_combined = is_uniform && op->variant == WG_ACCESS_ATOMIC && op->type < WG_PTX_F16 &&
                        (is_word || adds_one) && !wg_ptx_instruction_has (op->instruction, "inc");
    plan->is_count = is_word && adds_one && !is_used && wg_ptx_instruction_has (op->instruction, "add");
  }

  /* A constant at a fixed address is an operand, and a call's arguments stay in registers. */
  plan->is_free |=
      get_space (op) == WG_SPACE_PARAMETER || (get_space (op) == WG_SPACE_CONSTANT && is_uniform);
  gboolean is_operand = get_space (op) != WG_SPACE_CONSTANT || address->items[0].kind != WG_PTX_REGISTER;
  if (plan->is_free && is_operand)
    scale (plan, 0);
}

static void
plan_last_op (const Planner *self, const WgOp *op)
{
  WgOpPlan *plan = get_plan (self, op);
  if (op->kind == WG_OP_BARRIER)
    plan->busy_ns[WG_UNIT_BARRIER] = (float) self->ns[WG_COST_BARRIER];
  if (op->kind == WG_OP_EXCHANGE && op->variant != WG_EXCHANGE_SYNC &&
      op->variant <= WG_EXCHANGE_SHUFFLE_INDEX)
    plan->busy_ns[WG_UNIT_L1] = (float) self->ns[WG_COST_PASS];
  if (op->kind == WG_OP_EXCHANGE)
    plan->latency_ns = (float) self->ns[WG_COST_SHARED_LATENCY];

  gboolean branches =
      op->kind == WG_OP_JUMP ? op->n_targets > 0 && op->guard != WG_NO_SLOT : op->kind < WG_OP_EXIT;
  if (op->kind == WG_OP_JUMP && !branches)
    scale (plan, 0);
  if (branches) {
    plan->latency_ns = (float) self->ns[WG_COST_BRANCH_LATENCY];
    plan->is_serial = TRUE;
  }
}

/* Several ops can come from one instruction. The one that does its work gets its cost. */
static gboolean
is_main_op (const WgSegment *segment, const WgOp *op)
{
  if (op->instruction == NULL || op->kind == WG_OP_DIVISOR)
    return FALSE;
  for (const WgOp *other = op + 1;
       op->kind == WG_OP_COMPUTE && other <= segment->last && other->instruction == op->instruction;
       other++) {
    if (other->kind != WG_OP_COMPUTE)
      return FALSE;
  }
  return op->kind != WG_OP_COMPUTE || op == segment->ops || op[-1].instruction != op->instruction ||
         op[-1].kind == WG_OP_DIVISOR;
}

/* Such an instruction is cut into tiles. One machine instruction multiplies two, or loads four from shared
 * memory; and the lanes' addresses are worked out once, outside any loop. */
static void
price_tile (const Planner *self, const WgOp *op)
{
  WgOpPlan *plan = get_plan (self, op);
  if (is_access (op))
    price (self, plan, (WgExpansion){ op->parts == 1 && get_space (op) == WG_SPACE_SHARED ? 0.25F : 1 });
  if (op->kind != WG_OP_COMPUTE || op->compute != wg_matrix_multiply)
    return;

  WgMatrixModes modes = { op->call.modes };
  gboolean is_double = modes.product.d == WG_MATRIX_F64;
  price (self, plan, (WgExpansion){ 0.5F, .depth = TILE_DEPTH });
  plan->busy_ns[WG_UNIT_TENSOR] = (float) (is_double ? WG_TILE_LINES * self->ns[WG_COST_DOUBLE]
                                                     : modes.product.depth * self->hardware->tile_ns);
  plan->issue_ns = WG_N_SCHEDULERS * plan->busy_ns[WG_UNIT_TENSOR];
  plan->is_double = is_double;
}

static void
price_texture (const Planner *self, const WgOp *op)
{
  price (self, get_plan (self, op), (WgExpansion){ 1, .depth = SAMPLE_DEPTH });
  get_plan (self, op)->busy_ns[WG_UNIT_L1] = (float) (self->hardware->texture_ns - self->ns[WG_COST_PASS]);
  get_plan (self, op)->passes_stores = TRUE;
}

static void
plan_segment (const Planner *self, uint32_t index)
{
  const WgSegment *segment = get_segment (self, index);
  for (const WgOp *op = segment->ops; op <= segment->last; op++) {
    get_plan (self, op)->is_test = wg_op_compares_integers (op);
    if (is_on_matrices (op))
      price_tile (self, op);
    else if (op->kind == WG_OP_TEXTURE)
      price_texture (self, op);
    else if (is_main_op (segment, op))
      price (self, get_plan (self, op),
             wg_instruction_expand (op->instruction, self->registers,
                                    reuses_divisor (self, index, op->instruction)));
    if (is_access (op))
      plan_access (self, segment, op);
  }
  plan_last_op (self, segment->last);
}

static double
count_instructions (const Planner *self, const WgSegment *segment)
{
  double count = 0;
  for (const WgOp *op = segment->ops; op <= segment->last; op++)
    count += get_plan (self, op)->instructions;
  return count;
}

static gboolean
adds_constant (const WgOp *op)
{
  return op->kind == WG_OP_COMPUTE && op->type < WG_PTX_F16 && wg_instruction_is (op->instruction, "add") &&
         op->instruction->operands[2].kind == WG_PTX_INTEGER;
}

/* The assembler makes four copies of a short loop whose counter has a constant step, unless it is told not
 * to. */
static void
unroll (const Planner *self, uint32_t index)
{
  const WgSegment *segment = get_segment (self, index);
  const WgLoop *loop = wg_loops_get (self->loops, self->loops->innermost[index]);
  if (loop->first != loop->last || !loop->is_counted || loop->exits->len != 1 ||
      self->launch->kernel->is_debug || count_instructions (self, segment) > MAX_UNROLLED_INSTRUCTIONS)
    return;

  const WgOp *test = loop->exits->pdata[0];
  gboolean has_constant_step = FALSE;
  for (const WgOp *op = segment->ops; op < test; op++)
    has_constant_step |= adds_constant (op) && (op->call.slots[0] == test->call.slots[test->n_results] ||
                                                op->call.slots[0] == test->call.slots[test->n_results + 1]);
  uint32_t start = segment->instructions[-1].span.end;
  if (!has_constant_step || g_strstr_len (self->launch->kernel->module->text + start,
                                          segment->last->instruction->span.end - start, "nounroll") != NULL)
    return;

  self->schedule->segments[index].n_copies = UNROLLED_COPIES;
  for (const WgOp *op = segment->ops; op <= segment->last; op++) {
    if (op == test || op == segment->last ||
        (adds_constant (op) && op->call.slots[0] < self->code->lasting_bytes))
      scale (get_plan (self, op), 1.0F / UNROLLED_COPIES);
    if (op->kind == WG_OP_LOAD)
      get_plan (self, op)->passes_stores = passes_stores (segment, op, TRUE);
  }
  get_plan (self, segment->last)->latency_ns /= UNROLLED_COPIES;
}

/* A branch around a few instructions is dropped, and every warp issues them, with its idle lanes turned off.
 */
static void
predicate (const Planner *self, uint32_t index)
{
  const WgOp *branch = get_segment (self, index)->last;
  if (branch->kind != WG_OP_JUMP || branch->n_targets != 1 || branch->targets[0] != index + 2 ||
      self->launch->kernel->is_debug)
    return;
  const WgSegment *skipped = get_segment (self, index + 1);
  double count = count_instructions (self, skipped);
  if (count > MAX_PREDICATED_INSTRUCTIONS || skipped->last->kind != WG_OP_JUMP ||
      skipped->last->guard != WG_NO_SLOT)
    return;

  price (self, get_plan (self, branch), (WgExpansion){ (float) count });
  for (const WgOp *op = skipped->ops; op < skipped->last; op++) {
    WgOpPlan *plan = get_plan (self, op);
    plan->busy_ns[WG_UNIT_ISSUE] = plan->issue_ns = 0;
  }
  self->schedule->segments[index + 1].continues = self->schedule->segments[index + 1].is_predicated = TRUE;
  self->schedule->segments[index + 2].continues =
      self->loops->innermost[index + 2] == self->loops->innermost[index];
}

static gboolean
is_of_function (const WgSegment *segment, const WgPtxFunction *function)
{
  return segment->instructions >= function->instructions &&
         segment->instructions < function->instructions + function->n_instructions;
}

WgSchedule *
wg_schedule_new (const WgLoops *loops, const WgHardware *hardware)
{
  const WgCode *code = loops->code;
  const WgKernel *kernel = code->layout->launch->kernel;
  WgSchedule *schedule = g_new (WgSchedule, 1);
  *schedule = (WgSchedule){ g_new0 (WgOpPlan, code->ops->len), g_new0 (WgSegmentPlan, code->segments->len),
                            MAX (kernel->registers, OTHER_REGISTERS + FEWEST_LOADS_AHEAD) - OTHER_REGISTERS };
  Planner self = { schedule, loops, code, code->layout->launch, hardware, hardware->ns };

  for (guint i = 0; i < kernel->reach->functions->len; i++) {
    const WgPtxFunction *function = kernel->reach->functions->pdata[i];
    g_autofree WgRegisterFacts *registers = wg_function_describe_registers (function, self.launch);
    self.registers = registers;
    for (uint32_t index = 0; index < code->segments->len; index++) {
      if (is_of_function (get_segment (&self, index), function))
        plan_segment (&self, index);
    }
    for (uint32_t index = 0; index < code->segments->len; index++) {
      const WgSegment *segment = get_segment (&self, index);
      if (is_of_function (segment, function) && segment->instructions > function->instructions &&
          loops->innermost[index] != WG_NO_LOOP)
        unroll (&self, index);
    }
  }

  double n_instructions = 1;
  for (uint32_t index = 0; index < code->segments->len; index++) {
    const WgSegment *segment = get_segment (&self, index);
    n_instructions += count_instructions (&self, segment);
    predicate (&self, index);
    for (const WgOp *op = segment->ops; op <= segment->last; op++) {
      for (WgUnit unit = 0; unit < WG_N_FIXED_UNITS; unit++)
        schedule->segments[index].busy_ns[unit] += get_plan (&self, op)->busy_ns[unit];
    }
  }
  schedule->spills_a_instruction = kernel->spill_bytes / 4.0 / n_instructions;
  return schedule;
}

void
wg_schedule_free (WgSchedule *self)
{
  g_free (self->ops);
  g_free (self->segments);
  g_free (self);
}
