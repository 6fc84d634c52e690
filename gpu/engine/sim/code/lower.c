/* Lowers one PTX instruction to ops. What the table here does not list is the ALU's, or is refused. */
#include "gpu/engine/sim/code/decoder.h"

typedef struct {
  const char *modifier;
  uint8_t variant;
} Variant;

static gboolean
has (const WgDecoder *self, const char *modifier)
{
  return wg_ptx_instruction_has (self->instruction, modifier);
}

/* The first of @variants, which end with a NULL modifier, that the instruction names. */
static uint8_t
choose_variant (WgDecoder *self, const Variant *variants)
{
  for (; variants->modifier != NULL; variants++) {
    if (has (self, variants->modifier))
      return variants->variant;
  }
  self->refused = TRUE;
  return 0;
}

static void
add_operand (WgDecoder *self, WgOp *op, uint32_t index, WgPtxType type)
{
  wg_decoder_add_source (self, op, wg_decoder_source (self, wg_decoder_operand (self, index), type));
}

static gboolean
is_integer (WgPtxType type)
{
  return type >= WG_PTX_B8 && type <= WG_PTX_S64;
}

static WgDataFlow
find_data_flow (const char *opcode, const WgAluForm *form)
{
  if (g_str_equal (opcode, "selp"))
    return WG_FLOW_SELECTS;

  gboolean resizes = g_str_equal (opcode, "cvt") && is_integer (form->operands[0].type) &&
                     is_integer (form->operands[1].type);
  return form->n_operands == 2 && (g_str_equal (opcode, "mov") || resizes) ? WG_FLOW_COPIES
                                                                           : WG_FLOW_COMPUTES;
}

static WgSpread
find_spread (const WgDecoder *self, const WgOp *op)
{
  static const char *const by_bit[] = { "mov", "and", "or",  "not",  "shl",  "shr",
                                        "shf", "bfe", "bfi", "prmt", "selp", NULL };
  static const char *const upwards[] = { "add", "sub", "neg", "xor", NULL };
  const char *opcode = self->instruction->opcode;

  if (g_strv_contains (by_bit, opcode) || op->flow == WG_FLOW_COPIES)
    return WG_SPREAD_BY_BIT;
  return is_integer (op->type) && (g_strv_contains (upwards, opcode) || has (self, "lo")) ? WG_SPREAD_UPWARDS
                                                                                          : WG_SPREAD_ALL;
}

static void
watch_divisor (WgDecoder *self, uint32_t divisor)
{
  const WgInput *input = wg_decoder_find_input (self, divisor);
  if (input != NULL && input->kind == WG_INPUT_CONSTANT && input->bits != 0)
    return;

  /* What follows the division has already been put aside, and must go on waiting for it. */
  GArray *epilogue = self->epilogue;
  g_autoptr (GArray) none = g_array_new (FALSE, FALSE, sizeof (WgOp));
  WgOp op = wg_decoder_begin (self, WG_OP_DIVISOR);
  op.part_bytes = wg_ptx_type_bytes (wg_ptx_instruction_type (self->instruction));
  wg_decoder_add_source (self, &op, divisor);
  self->epilogue = none;
  wg_decoder_emit (self, op);
  self->epilogue = epilogue;
}

/* With -G, "add.u64 %rd1, %SP, 32" takes the address of a local variable. This returns @offset with its tag.
 */
static uint32_t
tag_local (WgDecoder *self, uint32_t offset)
{
  const WgVariable *variable =
      wg_kernel_find_local (self->code->layout->launch->kernel, self->flow->function, self->instruction);
  GArray *locals = self->code->locals;
  if (variable == NULL || self->instruction->line_index == 0)
    return offset;

  guint index = 0;
  while (index < locals->len && g_array_index (locals, WgLocal, index).variable != variable)
    index++;
  if (index == WG_MAX_LOCALS)
    return offset;
  if (index == locals->len) {
    WgLocal local = { variable, (uint32_t) (self->routine - self->code->routines),
                      wg_decoder_find_in_frame (self, variable->variable).offset +
                          (uint32_t) variable->offset };
    g_array_append_val (locals, local);
  }
  return wg_decoder_constant (self, WG_WIDTH_64,
                              ((uint64_t) (index + 1) << WG_LOCAL_TAG_SHIFT) +
                                  (uint64_t) self->instruction->operands[2].value);
}

static void
lower_computation (WgDecoder *self)
{
  WgAluForm form;
  if (has (self, "tf32")) {
    wg_decoder_lower_tf32 (self);
    return;
  }
  if (!wg_alu_decode (self->instruction, &form)) {
    self->refused = TRUE;
    return;
  }

  WgOp op = wg_decoder_begin (self, WG_OP_COMPUTE);
  op.compute = form.run;
  op.call.modes = form.modes;
  op.type = form.operands[0].type;
  op.flow = find_data_flow (self->instruction->opcode, &form);
  op.spread = find_spread (self, &op);
  for (uint32_t i = 0; i < form.n_operands; i++) {
    const WgAluOperand *operand = &form.operands[i];
    if (i < form.n_results)
      wg_decoder_add_result (self, &op, wg_decoder_result (self, operand->operand, operand->type));
    else
      wg_decoder_add_source (self, &op, wg_decoder_source (self, operand->operand, operand->type));
  }

  const char *opcode = self->instruction->opcode;
  if (g_str_equal (opcode, "add") && op.type == WG_PTX_U64)
    op.call.slots[2] = tag_local (self, op.call.slots[2]);
  if ((g_str_equal (opcode, "div") || g_str_equal (opcode, "rem")) && is_integer (op.type))
    watch_divisor (self, op.call.slots[2]);
  wg_decoder_emit (self, op);
}

/* bra label  or  brx.idx index, labels */
static void
lower_jump (WgDecoder *self)
{
  gboolean is_table = g_str_equal (self->instruction->opcode, "brx");
  const WgPtxOperand *label = wg_decoder_operand (self, is_table ? 1 : 0);
  if (label->kind != WG_PTX_LABEL) {
    self->refused = TRUE;
    return;
  }

  WgOp op = wg_decoder_begin (self, is_table ? WG_OP_JUMP_TABLE : WG_OP_JUMP);
  op.n_targets = is_table ? label->n_items : 1;
  uint32_t *targets = wg_decoder_allocate (self, op.n_targets * sizeof (uint32_t));
  for (uint32_t i = 0; i < op.n_targets; i++)
    targets[i] = self->routine->first_segment +
                 self->flow->basic_block_at[(is_table ? &label->items[i] : label)->index];
  op.targets = targets;
  if (is_table)
    add_operand (self, &op, 0, WG_PTX_U32);
  wg_decoder_emit (self, op);
}

static uint32_t
find_frame_parts (WgDecoder *self, const WgPtxOperand *list, WgFramePart *parts)
{
  for (uint32_t i = 0; i < list->n_items; i++) {
    if (list->items[i].kind == WG_PTX_VARIABLE)
      parts[i] = wg_decoder_find_in_frame (self, list->items[i].variable);
    else
      self->refused = TRUE;
  }
  return list->n_items;
}

/* call {(returns),} function {, (arguments)} {, prototype} */
static void
lower_call (WgDecoder *self)
{
  uint32_t function = wg_decoder_operand (self, 0)->kind == WG_PTX_LIST ? 1 : 0;
  const WgPtxOperand *returns = wg_decoder_operand (self, 0);
  const WgPtxOperand *arguments = wg_decoder_operand (self, function + 1);
  WgFramePart *parts = wg_decoder_allocate (self, (returns->n_items + arguments->n_items) * sizeof *parts);

  WgOp op = wg_decoder_begin (self, WG_OP_CALL);
  op.arguments = parts;
  op.n_arguments = arguments->kind == WG_PTX_LIST ? find_frame_parts (self, arguments, parts) : 0;
  op.n_returns = find_frame_parts (self, returns, parts + op.n_arguments);
  add_operand (self, &op, function, WG_PTX_U64);
  wg_decoder_emit (self, op);
}

static void
lower_return (WgDecoder *self)
{
  wg_decoder_emit (self, wg_decoder_begin (self, WG_OP_RETURN));
}

static void
lower_exit (WgDecoder *self)
{
  wg_decoder_emit (self, wg_decoder_begin (self, WG_OP_EXIT));
}

static void
lower_trap (WgDecoder *self)
{
  wg_decoder_emit (self, wg_decoder_begin (self, WG_OP_TRAP));
}

/* opcode d{|p}, a {, b, c}, members */
static void
emit_exchange (WgDecoder *self, WgExchangeKind exchange, WgPtxType result, WgPtxType source)
{
  uint32_t n_operands = self->instruction->n_operands;
  WgOp op = wg_decoder_begin (self, WG_OP_EXCHANGE);
  op.variant = exchange;
  op.type = result;
  op.is_signed = source == WG_PTX_S32;
  self->refused |= !has (self, "sync") || n_operands == 0 || n_operands > 5;
  if (self->refused)
    return;

  gboolean has_results = exchange != WG_EXCHANGE_SYNC;
  for (uint32_t part = 0; part < 2; part++) {
    const WgPtxOperand *operand = wg_decoder_part (self, has_results ? 0 : n_operands, part);
    wg_decoder_add_result (self, &op, wg_decoder_result (self, operand, part == 0 ? result : WG_PTX_PRED));
  }
  add_operand (self, &op, n_operands - 1, WG_PTX_B32);
  for (uint32_t i = 1; i + 1 < n_operands; i++)
    add_operand (self, &op, i, i == 1 ? source : WG_PTX_B32);
  wg_decoder_emit (self, op);
}

static void
lower_shuffle (WgDecoder *self)
{
  static const Variant variants[] = {
    { "up", WG_EXCHANGE_SHUFFLE_UP },
    { "down", WG_EXCHANGE_SHUFFLE_DOWN },
    { "bfly", WG_EXCHANGE_SHUFFLE_BUTTERFLY },
    { "idx", WG_EXCHANGE_SHUFFLE_INDEX },
    { NULL },
  };
  self->refused |= self->instruction->n_operands != 5;
  emit_exchange (self, choose_variant (self, variants), WG_PTX_B32, WG_PTX_B32);
}

static void
lower_vote (WgDecoder *self)
{
  static const Variant variants[] = {
    { "all", WG_EXCHANGE_VOTE_ALL },
    { "any", WG_EXCHANGE_VOTE_ANY },
    { "uni", WG_EXCHANGE_VOTE_UNIFORM },
    { "ballot", WG_EXCHANGE_BALLOT },
    { NULL },
  };
  emit_exchange (self, choose_variant (self, variants), wg_ptx_instruction_type (self->instruction),
                 WG_PTX_PRED);
}

static void
lower_match (WgDecoder *self)
{
  static const Variant variants[] = { { "any", WG_EXCHANGE_MATCH_ANY },
                                      { "all", WG_EXCHANGE_MATCH_ALL },
                                      { NULL } };
  emit_exchange (self, choose_variant (self, variants), WG_PTX_B32,
                 wg_ptx_instruction_type (self->instruction));
}

static void
lower_reduction (WgDecoder *self)
{
  static const Variant variants[] = {
    { "add", WG_EXCHANGE_ADD },
    { "min", WG_EXCHANGE_MINIMUM },
    { "max", WG_EXCHANGE_MAXIMUM },
    { "and", WG_EXCHANGE_AND },
    { "or", WG_EXCHANGE_OR },
    { "xor", WG_EXCHANGE_XOR },
    { NULL },
  };
  WgPtxType type = wg_ptx_instruction_type (self->instruction);
  self->refused |= type == WG_PTX_F32;
  emit_exchange (self, choose_variant (self, variants), type, type);
}

/* Unless the kernel asks for more, a cluster is one block. Cooperative groups reach this under -G. */
static void
lower_cluster_barrier (WgDecoder *self)
{
  self->refused |= self->code->layout->launch->kernel->entry->has_clusters;
  if (has (self, "arrive"))
    return;

  WgOp op = wg_decoder_begin (self, WG_OP_BARRIER);
  op.variant = WG_BARRIER_SYNC;
  wg_decoder_add_result (self, &op, wg_decoder_new_value (self, WG_WIDTH_PREDICATE));
  wg_decoder_add_source (self, &op, wg_decoder_constant (self, WG_WIDTH_32, 0));
  wg_decoder_add_source (self, &op, wg_decoder_constant (self, WG_WIDTH_32, 0));
  wg_decoder_emit (self, op);
}

/* bar.sync a {, count}  or  bar.red d, a {, count}, p  or  bar.warp.sync members */
static void
lower_barrier (WgDecoder *self)
{
  static const Variant variants[] = {
    { "sync", WG_BARRIER_SYNC }, { "arrive", WG_BARRIER_ARRIVE }, { "popc", WG_BARRIER_COUNT },
    { "and", WG_BARRIER_ALL },   { "or", WG_BARRIER_ANY },        { NULL },
  };
  if (has (self, "warp")) {
    self->code->has_partial_barriers = TRUE;
    emit_exchange (self, WG_EXCHANGE_SYNC, WG_PTX_B32, WG_PTX_B32);
    return;
  }
  if (has (self, "cluster")) {
    lower_cluster_barrier (self);
    return;
  }

  WgOp op = wg_decoder_begin (self, WG_OP_BARRIER);
  op.variant = choose_variant (self, variants);
  uint32_t n_operands = self->instruction->n_operands;
  uint32_t reduces = op.variant >= WG_BARRIER_COUNT ? 1 : 0;
  WgPtxType result = op.variant == WG_BARRIER_COUNT ? WG_PTX_U32 : WG_PTX_PRED;
  wg_decoder_add_result (
      self, &op, wg_decoder_result (self, wg_decoder_operand (self, reduces ? 0 : n_operands), result));
  add_operand (self, &op, reduces, WG_PTX_U32);
  self->code->has_partial_barriers |= n_operands > 1 + 2 * reduces;
  self->code->has_voting_barriers |= reduces != 0;
  if (n_operands > 1 + 2 * reduces)
    add_operand (self, &op, reduces + 1, WG_PTX_U32);
  else
    wg_decoder_add_source (self, &op, wg_decoder_constant (self, WG_WIDTH_32, 0));
  if (reduces)
    add_operand (self, &op, n_operands - 1, WG_PTX_PRED);
  wg_decoder_emit (self, op);
}

static void
lower_active_mask (WgDecoder *self)
{
  WgOp op = wg_decoder_begin (self, WG_OP_ACTIVE_MASK);
  wg_decoder_add_result (self, &op, wg_decoder_result (self, wg_decoder_operand (self, 0), WG_PTX_B32));
  wg_decoder_emit (self, op);
}

/* Memory is always in order here, so only the checks hear of it. One between proxies orders no threads. */
static void
lower_fence (WgDecoder *self)
{
  if (has (self, "proxy") || has (self, "mbarrier_init"))
    return;

  WgOp op = wg_decoder_begin (self, WG_OP_FENCE);
  op.traits.is_block_scoped = has (self, "cta") || has (self, "cluster");
  self->code->has_fences = TRUE;
  wg_decoder_emit (self, op);
}

static void
lower_hint (WgDecoder *self G_GNUC_UNUSED)
{
}

typedef struct {
  const char *opcode;
  void (*lower) (WgDecoder *self);
  gboolean ends_segment;
} Lowering;

static const Lowering lowerings[] = {
  { "ld", wg_decoder_lower_load },
  { "ldu", wg_decoder_lower_load },
  { "st", wg_decoder_lower_store },
  { "atom", wg_decoder_lower_atomic },
  { "red", wg_decoder_lower_atomic },
  { "cp", wg_decoder_lower_copy },
  { "mbarrier", wg_decoder_lower_barrier_object },
  { "cvta", wg_decoder_lower_conversion },
  { "isspacep", wg_decoder_lower_space_test },
  { "wmma", wg_decoder_lower_wmma },
  { "mma", wg_decoder_lower_product },
  { "ldmatrix", wg_decoder_lower_rows },
  { "stmatrix", wg_decoder_lower_rows },
  { "movmatrix", wg_decoder_lower_transposition },
  { "tex", wg_decoder_lower_texture },
  { "tld4", wg_decoder_lower_texture },
  { "suld", wg_decoder_lower_surface },
  { "sust", wg_decoder_lower_surface },
  { "activemask", lower_active_mask },
  { "membar", lower_fence },
  { "fence", lower_fence },
  { "prefetch", lower_hint },
  { "prefetchu", lower_hint },
  { "nanosleep", lower_hint },
  { "pmevent", lower_hint },
  { "griddepcontrol", lower_hint },
  { "bra", lower_jump, TRUE },
  { "brx", lower_jump, TRUE },
  { "call", lower_call, TRUE },
  { "ret", lower_return, TRUE },
  { "exit", lower_exit, TRUE },
  { "trap", lower_trap, TRUE },
  { "brkpt", lower_trap, TRUE },
  { "bar", lower_barrier, TRUE },
  { "barrier", lower_barrier, TRUE },
  { "shfl", lower_shuffle, TRUE },
  { "vote", lower_vote, TRUE },
  { "match", lower_match, TRUE },
  { "redux", lower_reduction, TRUE },
};

static const Lowering *
find_lowering (const WgPtxInstruction *instruction)
{
  static const Lowering computation = { NULL, lower_computation };
  for (size_t i = 0; i < G_N_ELEMENTS (lowerings); i++) {
    if (g_str_equal (instruction->opcode, lowerings[i].opcode))
      return &lowerings[i];
  }
  return &computation;
}

gboolean
wg_instruction_ends_segment (const WgPtxInstruction *instruction)
{
  return find_lowering (instruction)->ends_segment;
}

void
wg_decoder_lower (WgDecoder *self)
{
  find_lowering (self->instruction)->lower (self);
}
