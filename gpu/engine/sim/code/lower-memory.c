/* Lowers the instructions that reach memory or work on addresses. */
#include "gpu/engine/sim/code/decoder.h"
#include "gpu/engine/sim/code/moves.h"

#define MAX_PARTS 4

static gboolean
has (const WgDecoder *self, const char *modifier)
{
  return wg_ptx_instruction_has (self->instruction, modifier);
}

/* Whether the access is one of cuda::atomic's, which do not race. */
static gboolean
is_ordered (const WgDecoder *self)
{
  return has (self, "relaxed") || has (self, "acquire") || has (self, "release");
}

/* Those that the instruction's own words give. */
static WgTraits
read_traits (const WgDecoder *self, WgAccessKind access)
{
  gboolean skips_l1 = access == WG_ACCESS_LOAD && (has (self, "cg") || has (self, "cv"));
  gboolean is_block_scoped = has (self, "cta") || has (self, "cluster");
  return (WgTraits){
    .role = is_block_scoped                                       ? WG_ROLE_BLOCK_SCOPED
            : access == WG_ACCESS_STORE && has (self, "volatile") ? WG_ROLE_VOLATILE
                                                                  : WG_ROLE_DATA,
    .is_strong = wg_access_kind_is_atomic (access) || has (self, "volatile") || skips_l1,
    .acquires = has (self, "acquire") || has (self, "acq_rel"),
    .releases = has (self, "release") || has (self, "acq_rel"),
    .is_block_scoped = is_block_scoped,
  };
}

static uint8_t
list_banned_spaces (const WgDecoder *self, WgAccessKind access)
{
  uint8_t spaces = WG_HEAP_BIT | (wg_access_kind_writes (access) ? 1U << WG_SPACE_CONSTANT : 0);
  if (access >= WG_ACCESS_ATOMIC)
    spaces |= 1U << WG_SPACE_LOCAL;
  if (wg_ptx_instruction_space (self->instruction) == WG_SPACE_GLOBAL)
    spaces |= 1U << WG_SPACE_SHARED | 1U << WG_SPACE_LOCAL;
  return spaces;
}

static WgOp
begin_access (WgDecoder *self, WgOpKind kind, WgAccessKind access)
{
  WgOp op = wg_decoder_begin (self, kind);
  self->code->has_atomics |= wg_access_kind_is_atomic (access);
  op.variant = access;
  op.traits = read_traits (self, access);
  op.banned_spaces = list_banned_spaces (self, access);
  self->code->has_fences |= op.traits.acquires || op.traits.releases;
  op.type = wg_ptx_instruction_type (self->instruction);
  op.parts = wg_ptx_instruction_parts (self->instruction);
  op.part_bytes = wg_ptx_type_bytes (op.type);
  op.is_signed = op.type >= WG_PTX_S8 && op.type <= WG_PTX_S64;

  gboolean fits = op.part_bytes >= 1 && op.part_bytes <= 8 && op.parts <= MAX_PARTS &&
                  op.parts * op.part_bytes <= WG_MAX_ACCESS_BYTES;
  if (!fits || has (self, "async") || has (self, "bulk") || has (self, "shared::cluster")) {
    self->refused = TRUE;
    op.parts = 1;
  }
  return op;
}

void
wg_decoder_add_address (WgDecoder *self, WgOp *op, const WgPtxOperand *address, WgSpace space)
{
  if (address->kind != WG_PTX_ADDRESS) {
    self->refused = TRUE;
    return;
  }

  WgPtxOperand base = address->items[0];
  gboolean is_shared =
      space == WG_SPACE_SHARED || (base.kind == WG_PTX_VARIABLE && base.variable->space == WG_SPACE_SHARED);
  gboolean is_short = (is_shared || space == WG_SPACE_LOCAL) &&
                      (base.kind != WG_PTX_REGISTER ||
                       wg_width_of (self->flow->function->registers[base.index].type) == WG_WIDTH_32);

  /* A local address that is held in 64 bits is already a generic one. */
  uint64_t window = is_shared ? WG_SHARED_WINDOW : is_short ? WG_LOCAL_WINDOW : 0;
  op->offset = window + (is_short ? (uint32_t) address->value : (uint64_t) address->value);
  wg_decoder_add_source (self, op, wg_decoder_source (self, &base, is_short ? WG_PTX_U32 : WG_PTX_U64));
}

/* The kernel's parameters are known by now, so reading one is moving a constant. */
static gboolean
lower_parameter (WgDecoder *self, const WgOp *load)
{
  const WgPtxOperand *address = wg_decoder_operand (self, 1);
  if (address->kind != WG_PTX_ADDRESS || address->items[0].kind != WG_PTX_VARIABLE)
    return FALSE;

  const WgPlace *place = wg_layout_find_variable (self->code->layout, address->items[0].variable);
  int64_t offset = (int64_t) ((uint64_t) address->value + (uint64_t) address->items[0].value);
  if (place == NULL || place->space != WG_SPACE_PARAMETER || offset < 0 ||
      (uint64_t) offset + (uint64_t) load->parts * load->part_bytes > place->bytes)
    return FALSE;

  WgWidth width = wg_width_of (load->type);
  for (uint32_t part = 0; part < load->parts; part++, offset += load->part_bytes) {
    uint64_t bits = wg_bits_read (place->value + offset, load->part_bytes, load->is_signed);
    wg_decoder_emit_move (self, width == WG_WIDTH_64 ? wg_move_64 : wg_move_32,
                          wg_decoder_result (self, wg_decoder_part (self, 0, part), load->type),
                          wg_decoder_constant (self, width, bits));
  }
  return TRUE;
}

/* ld d, [a] */
void
wg_decoder_lower_load (WgDecoder *self)
{
  WgOp op = begin_access (self, WG_OP_LOAD, is_ordered (self) ? WG_ACCESS_ORDERED_LOAD : WG_ACCESS_LOAD);
  if (self->refused || lower_parameter (self, &op))
    return;

  op.is_poll = has (self, "volatile") || op.variant == WG_ACCESS_ORDERED_LOAD;
  for (uint32_t part = 0; part < op.parts; part++)
    wg_decoder_add_result (self, &op, wg_decoder_result (self, wg_decoder_part (self, 0, part), op.type));
  wg_decoder_add_address (self, &op, wg_decoder_operand (self, 1),
                          wg_ptx_instruction_space (self->instruction));
  wg_decoder_emit (self, op);
}

/* st [a], b */
void
wg_decoder_lower_store (WgDecoder *self)
{
  WgOp op = begin_access (self, WG_OP_STORE, is_ordered (self) ? WG_ACCESS_ORDERED_STORE : WG_ACCESS_STORE);
  wg_decoder_add_address (self, &op, wg_decoder_operand (self, 0),
                          wg_ptx_instruction_space (self->instruction));
  for (uint32_t part = 0; part < op.parts; part++)
    wg_decoder_add_source (self, &op, wg_decoder_source (self, wg_decoder_part (self, 1, part), op.type));
  wg_decoder_emit (self, op);
}

/* atom d, [a], b {, c}  or  red [a], b. A vector is atomic part by part, so each part is an op. */
void
wg_decoder_lower_atomic (WgDecoder *self)
{
  gboolean is_cas = has (self, "cas");
  WgAccessKind access = is_cas ? WG_ACCESS_CAS : has (self, "exch") ? WG_ACCESS_EXCHANGE : WG_ACCESS_ATOMIC;
  WgOp whole = begin_access (self, WG_OP_ATOMIC, access);
  whole.combine = wg_alu_decode_atomic (self->instruction);
  self->refused |= whole.combine == NULL;
  whole.adds_floats = has (self, "add") && (whole.type == WG_PTX_F16 || whole.type == WG_PTX_F32);

  uint32_t address = g_str_equal (self->instruction->opcode, "atom") ? 1 : 0;
  for (uint32_t part = 0; part < whole.parts && !self->refused; part++) {
    WgOp op = whole;
    op.parts = 1;
    wg_decoder_add_result (self, &op,
                           address == 0 ? wg_decoder_new_value (self, wg_width_of (op.type))
                                        : wg_decoder_result (self, wg_decoder_part (self, 0, part), op.type));
    wg_decoder_add_address (self, &op, wg_decoder_operand (self, address),
                            wg_ptx_instruction_space (self->instruction));
    op.offset += (uint64_t) part * op.part_bytes;
    uint32_t operand = wg_decoder_source (self, wg_decoder_part (self, address + 1, part), op.type);
    wg_decoder_add_source (self, &op, operand);
    wg_decoder_add_source (self, &op,
                           is_cas ? wg_decoder_source (self, wg_decoder_operand (self, address + 2), op.type)
                                  : operand);
    wg_decoder_emit (self, op);
  }
}

/* Copies @parts of @type, from @offset bytes into a cp.async's operands; or stores as many zeros. */
static void
emit_copy (WgDecoder *self, WgPtxType type, uint32_t parts, uint32_t offset, gboolean zeros)
{
  WgOp load = wg_decoder_begin (self, WG_OP_LOAD);
  load.type = type;
  load.part_bytes = wg_ptx_type_bytes (type);
  load.parts = parts;
  WgOp store = load;
  store.kind = WG_OP_STORE;
  load.variant = WG_ACCESS_LOAD;
  load.banned_spaces = WG_HEAP_BIT | 1U << WG_SPACE_SHARED | 1U << WG_SPACE_LOCAL;
  store.variant = WG_ACCESS_STORE;
  store.is_async = self->code->has_async_copies = TRUE;

  wg_decoder_add_address (self, &store, wg_decoder_operand (self, 0), WG_SPACE_SHARED);
  for (uint32_t part = 0; part < parts; part++) {
    wg_decoder_add_result (self, &load,
                           zeros ? wg_decoder_constant (self, WG_WIDTH_32, 0)
                                 : wg_decoder_new_value (self, WG_WIDTH_32));
    wg_decoder_add_source (self, &store, load.call.slots[part]);
  }
  if (!zeros) {
    wg_decoder_add_address (self, &load, wg_decoder_operand (self, 1), WG_SPACE_GLOBAL);
    load.offset += offset;
    wg_decoder_emit (self, load);
  }
  store.offset += offset;
  wg_decoder_emit (self, store);
}

/* cp.async [shared], [global], bytes {, copied}, where the bytes beyond those copied become zeros. The copy
 * happens at once, and only the checks wait for it. */
void
wg_decoder_lower_copy (WgDecoder *self)
{
  if (has (self, "bulk") || has (self, "mbarrier")) {
    wg_decoder_lower_watched_copy (self);
    return;
  }
  if (has (self, "commit_group") || has (self, "wait_group") || has (self, "wait_all")) {
    WgOp op = wg_decoder_begin (self, has (self, "commit_group") ? WG_OP_COMMIT : WG_OP_WAIT);
    op.offset = (uint64_t) (has (self, "wait_all") ? -1 : wg_decoder_operand (self, 0)->value);
    wg_decoder_emit (self, op);
    return;
  }

  int64_t bytes = wg_decoder_operand (self, 2)->value;
  const WgPtxOperand *copied = wg_decoder_operand (self, self->instruction->n_operands > 3 ? 3 : 2);
  if ((bytes != 4 && bytes != 8 && bytes != 16) || copied->kind != WG_PTX_INTEGER || copied->value > bytes) {
    self->refused = TRUE;
    return;
  }

  gboolean is_partial = copied->value < bytes;
  emit_copy (self, WG_PTX_B32, (uint32_t) bytes / 4, 0, is_partial);
  for (uint32_t offset = 0; is_partial && offset < copied->value; offset++)
    emit_copy (self, WG_PTX_B8, 1, offset, FALSE);
}

/* cvta{.to}.space d, a */
void
wg_decoder_lower_conversion (WgDecoder *self)
{
  WgAluFunction move = wg_move_64;
  if (wg_ptx_instruction_space (self->instruction) == WG_SPACE_SHARED)
    move = has (self, "to") ? wg_move_to_shared : wg_move_from_shared;

  uint32_t source = wg_decoder_source (self, wg_decoder_operand (self, 1), WG_PTX_U64);
  wg_decoder_emit_move (self, move, wg_decoder_result (self, wg_decoder_operand (self, 0), WG_PTX_U64),
                        source);
}

/* Turns @answer round in the lanes whose @address lies in @place. */
static uint32_t
emit_exception (WgDecoder *self, uint32_t answer, uint32_t address, const WgPlace *place)
{
  WgOp op = wg_decoder_begin (self, WG_OP_COMPUTE);
  op.compute = wg_test_except_in_range;
  wg_decoder_add_result (self, &op, wg_decoder_new_value (self, WG_WIDTH_PREDICATE));
  wg_decoder_add_source (self, &op, address);
  wg_decoder_add_source (self, &op, answer);
  wg_decoder_add_source (self, &op, wg_decoder_constant (self, WG_WIDTH_64, place->address));
  wg_decoder_add_source (self, &op, wg_decoder_constant (self, WG_WIDTH_64, place->bytes));
  g_array_append_val (self->code->ops, op);
  return op.call.slots[0];
}

/* isspacep.space p, a. Constants and parameters lie among the global arrays. */
void
wg_decoder_lower_space_test (WgDecoder *self)
{
  static const WgAluFunction tests[WG_SPACE_GENERIC + 1] = {
    [WG_SPACE_GLOBAL] = wg_test_is_global, [WG_SPACE_SHARED] = wg_test_is_shared,
    [WG_SPACE_LOCAL] = wg_test_is_local,   [WG_SPACE_CONSTANT] = wg_test_never,
    [WG_SPACE_PARAMETER] = wg_test_never,
  };
  WgSpace space = wg_ptx_instruction_space (self->instruction);
  self->refused |= tests[space] == NULL;

  uint32_t address = wg_decoder_source (self, wg_decoder_operand (self, 1), WG_PTX_U64);
  uint32_t answer = wg_decoder_new_value (self, WG_WIDTH_PREDICATE);
  wg_decoder_emit_move (self, tests[space], answer, address);

  const WgLayout *layout = self->code->layout;
  WgSpace excepted = space == WG_SPACE_GLOBAL ? WG_SPACE_CONSTANT : space;
  for (uint32_t i = 0; i < layout->n_places && space != WG_SPACE_SHARED; i++) {
    if (layout->places[i].space == excepted)
      answer = emit_exception (self, answer, address, &layout->places[i]);
  }
  wg_decoder_emit_move (self, wg_move_predicate,
                        wg_decoder_result (self, wg_decoder_operand (self, 0), WG_PTX_PRED), answer);
}
