/* Turns PTX operands into values of the width that an op wants, and builds ops from those. */
#include "gpu/engine/sim/code/decoder.h"
#include "gpu/engine/sim/code/moves.h"

#include <inttypes.h>

WgWidth
wg_width_of (WgPtxType type)
{
  if (type == WG_PTX_PRED)
    return WG_WIDTH_PREDICATE;
  return wg_ptx_type_bytes (type) > 4 ? WG_WIDTH_64 : WG_WIDTH_32;
}

static WgWidth
width_of_value (const WgDecoder *self, uint32_t value)
{
  return g_array_index (self->values, WgValue, value).width;
}

uint32_t
wg_decoder_new_value (WgDecoder *self, WgWidth width)
{
  WgValue value = { width, FALSE, self->routine };
  g_array_append_val (self->values, value);
  return self->values->len - 1;
}

static uint32_t
input (WgDecoder *self, WgInputKind kind, WgWidth width, uint64_t bits)
{
  g_autofree char *key = g_strdup_printf ("%d %d %" PRIx64, kind, width, bits);
  void *known = NULL;
  if (g_hash_table_lookup_extended (self->inputs, key, NULL, &known))
    return GPOINTER_TO_UINT (known);

  uint32_t value = wg_decoder_new_value (self, width);
  g_array_index (self->values, WgValue, value).is_input = TRUE;
  g_array_index (self->values, WgValue, value).input = self->code->inputs->len;
  WgInput described = { kind, { value, width }, bits };
  g_array_append_val (self->code->inputs, described);
  g_hash_table_insert (self->inputs, g_steal_pointer (&key), GUINT_TO_POINTER (value));
  return value;
}

uint32_t
wg_decoder_constant (WgDecoder *self, WgWidth width, uint64_t bits)
{
  return input (self, WG_INPUT_CONSTANT, width, bits);
}

static uint32_t
refuse (WgDecoder *self, WgWidth width, const char *name)
{
  self->refused = TRUE;
  self->refused_name = name;
  return wg_decoder_new_value (self, width);
}

WgOp
wg_decoder_begin (WgDecoder *self, WgOpKind kind)
{
  const WgPtxInstruction *instruction = self->instruction;
  return (
      WgOp){ .kind = kind, .guard = WG_NO_SLOT, .line = instruction->line_index, .instruction = instruction };
}

void
wg_decoder_add_source (WgDecoder *self, WgOp *op, uint32_t value)
{
  op->widths[op->n_operands] = width_of_value (self, value);
  op->call.slots[op->n_operands++] = value;
}

void
wg_decoder_add_result (WgDecoder *self, WgOp *op, uint32_t value)
{
  wg_decoder_add_source (self, op, value);
  op->n_results++;
}

static WgOp
make_move (WgDecoder *self, WgAluFunction move, uint32_t result, uint32_t source)
{
  WgOp op = wg_decoder_begin (self, WG_OP_COMPUTE);
  op.compute = move;
  op.flow = WG_FLOW_COPIES;
  op.spread = WG_SPREAD_BY_BIT;
  wg_decoder_add_result (self, &op, result);
  wg_decoder_add_source (self, &op, source);
  return op;
}

static void
append_guarded (WgDecoder *self, WgOp op)
{
  const WgPtxOperand *guard = self->instruction->guard;
  if (guard != NULL) {
    op.guard = self->first_register + guard->index;
    op.inverse = guard->negated ? UINT32_MAX : 0;
  }
  g_array_append_val (self->code->ops, op);
}

void
wg_decoder_emit (WgDecoder *self, WgOp op)
{
  append_guarded (self, op);
  self->refused |= op.kind >= WG_OP_JUMP && self->epilogue->len > 0;
  for (uint32_t i = 0; i < self->epilogue->len; i++)
    append_guarded (self, g_array_index (self->epilogue, WgOp, i));
  g_array_set_size (self->epilogue, 0);
}

void
wg_decoder_emit_move (WgDecoder *self, WgAluFunction move, uint32_t result, uint32_t source)
{
  wg_decoder_emit (self, make_move (self, move, result, source));
}

/* Appends an op that fills a temporary, ahead of the op being built. */
static uint32_t
prepare (WgDecoder *self, WgOp op)
{
  g_array_append_val (self->code->ops, op);
  return op.call.slots[0];
}

static uint32_t
prepare_move (WgDecoder *self, WgAluFunction move, WgWidth width, uint32_t source)
{
  return prepare (self, make_move (self, move, wg_decoder_new_value (self, width), source));
}

static uint32_t
prepare_reading (WgDecoder *self, WgOpKind kind, uint64_t offset)
{
  WgOp op = wg_decoder_begin (self, kind);
  op.offset = offset;
  wg_decoder_add_result (self, &op, wg_decoder_new_value (self, WG_WIDTH_64));
  return prepare (self, op);
}

static uint32_t
fit (WgDecoder *self, uint32_t value, WgWidth width)
{
  WgWidth has = width_of_value (self, value);
  if (has == width)
    return value;
  if (has == WG_WIDTH_PREDICATE || width == WG_WIDTH_PREDICATE)
    return refuse (self, width, NULL);
  return prepare_move (self, width == WG_WIDTH_32 ? wg_move_narrowed : wg_move_widened, width, value);
}

static uint32_t
special_register (WgDecoder *self, const char *name, WgWidth width)
{
  const WgLayout *layout = self->code->layout;
  const WgLaunch *launch = layout->launch;
  uint64_t reserved = wg_place_get_own_address (&layout->places[layout->reserved_shared]);
  const struct {
    const char *name;
    WgInputKind kind;
    uint64_t bits;
  } specials[] = {
    { "%tid.x", WG_INPUT_THREAD_X },
    { "%tid.y", WG_INPUT_THREAD_Y },
    { "%tid.z", WG_INPUT_THREAD_Z },
    { "%ctaid.x", WG_INPUT_BLOCK_X },
    { "%ctaid.y", WG_INPUT_BLOCK_Y },
    { "%ctaid.z", WG_INPUT_BLOCK_Z },
    { "%laneid", WG_INPUT_LANE },
    { "%warpid", WG_INPUT_WARP },
    { "%lanemask_eq", WG_INPUT_LANES_EQUAL },
    { "%lanemask_lt", WG_INPUT_LANES_BELOW },
    { "%lanemask_le", WG_INPUT_LANES_UP_TO },
    { "%lanemask_gt", WG_INPUT_LANES_ABOVE },
    { "%lanemask_ge", WG_INPUT_LANES_FROM },
    { "%ntid.x", WG_INPUT_CONSTANT, launch->block.x },
    { "%ntid.y", WG_INPUT_CONSTANT, launch->block.y },
    { "%ntid.z", WG_INPUT_CONSTANT, launch->block.z },
    { "%nctaid.x", WG_INPUT_CONSTANT, launch->grid.x },
    { "%nctaid.y", WG_INPUT_CONSTANT, launch->grid.y },
    { "%nctaid.z", WG_INPUT_CONSTANT, launch->grid.z },
    { "WARP_SZ", WG_INPUT_CONSTANT, WG_WARP_LANES },
    { "%nwarpid", WG_INPUT_CONSTANT, launch->device->max_sm_threads / WG_WARP_LANES },
    { "%smid", WG_INPUT_CONSTANT, 0 },
    { "%nsmid", WG_INPUT_CONSTANT, launch->device->n_sms },
    { "%gridid", WG_INPUT_CONSTANT, 1 },
    /* A cooperative launch has the address of its grid's barrier in these two. */
    { "%envreg1", WG_INPUT_CONSTANT, launch->is_cooperative ? WG_GRID_BARRIER_ADDRESS >> 32 : 0 },
    { "%envreg2", WG_INPUT_CONSTANT, launch->is_cooperative ? (uint32_t) WG_GRID_BARRIER_ADDRESS : 0 },
    { "%dynamic_smem_size", WG_INPUT_CONSTANT, launch->dynamic_shared_bytes },
    { "%total_smem_size", WG_INPUT_CONSTANT,
      launch->dynamic_shared_bytes + launch->kernel->static_shared_bytes },
    { "%reserved_smem_offset_1", WG_INPUT_CONSTANT, reserved },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (specials); i++) {
    if (g_str_equal (name, specials[i].name))
      return input (self, specials[i].kind, width, specials[i].bits);
  }
  if (g_strv_contains ((const char *const[]){ "%clock", "%clock64", "%globaltimer", NULL }, name))
    return fit (self, prepare_reading (self, WG_OP_CLOCK, 0), width);
  return refuse (self, width, name);
}

/* As in WgTraits. It is 0 too if the kernel has only one such array. */
static uint32_t
find_alias (const WgLaunch *launch, const WgPtxVariable *variable)
{
  uint32_t alias = 0;
  uint32_t count = 0;
  for (const WgLaunchArray *array = launch->arrays; array < launch->arrays + launch->n_arrays; array++) {
    count += wg_launch_array_is_dynamic (array);
    alias = array->variable == variable && wg_launch_array_is_dynamic (array) ? count : alias;
  }
  return count > 1 && alias <= WG_MAX_ALIAS ? alias : 0;
}

static uint32_t
variable_address (WgDecoder *self, const WgPtxOperand *operand, WgWidth width)
{
  const WgPtxVariable *variable = operand->variable;
  const WgPlace *place = wg_layout_find_variable (self->code->layout, variable);
  if (place != NULL) {
    uint32_t address =
        wg_decoder_constant (self, width, wg_place_get_own_address (place) + (uint64_t) operand->value);
    uint32_t alias = variable->is_extern ? find_alias (self->code->layout->launch, variable) : 0;
    if (alias == 0)
      return address;

    /* The names share one constant, so each gets a copy that tells them apart. */
    address = prepare_move (self, width == WG_WIDTH_64 ? wg_move_64 : wg_move_32, width, address);
    g_array_index (self->values, WgValue, address).alias = alias;
    return address;
  }
  if (variable->space != WG_SPACE_LOCAL && variable->space != WG_SPACE_PARAMETER)
    return refuse (self, width, variable->name);

  uint64_t offset = wg_decoder_find_in_frame (self, variable).offset + (uint64_t) operand->value;
  return fit (self, prepare_reading (self, WG_OP_FRAME_ADDRESS, offset), width);
}

uint32_t
wg_decoder_source (WgDecoder *self, const WgPtxOperand *operand, WgPtxType type)
{
  WgWidth width = wg_width_of (type);
  if (operand == NULL)
    return self->carry;

  switch (operand->kind) {
  case WG_PTX_REGISTER: {
    uint32_t value = fit (self, self->first_register + operand->index, width);
    return operand->negated ? prepare_move (self, wg_move_negated, width, value) : value;
  }
  case WG_PTX_SPECIAL:
    return special_register (self, operand->name, width);
  case WG_PTX_INTEGER:
  case WG_PTX_FLOAT:
  case WG_PTX_DOUBLE:
    if (type == WG_PTX_PRED)
      return wg_decoder_constant (self, width, (operand->value != 0) != operand->negated ? UINT32_MAX : 0);
    return wg_decoder_constant (self, width, wg_ptx_literal_bits (operand, type));
  case WG_PTX_VARIABLE:
    return variable_address (self, operand, width);
  case WG_PTX_FUNCTION:
    wg_decoder_want_function (self, operand->function);
    return wg_decoder_constant (
        self, width, wg_function_get_address (self->code->layout->launch->kernel->module, operand->function));
  default:
    return refuse (self, width, NULL);
  }
}

uint32_t
wg_decoder_result (WgDecoder *self, const WgPtxOperand *operand, WgPtxType type)
{
  WgWidth width = wg_width_of (type);
  if (operand == NULL)
    return self->carry;
  if (operand->kind == WG_PTX_SINK)
    return wg_decoder_new_value (self, width);
  if (operand->kind != WG_PTX_REGISTER)
    return refuse (self, width, NULL);

  uint32_t value = self->first_register + operand->index;
  if (width_of_value (self, value) == width)
    return value;
  if (width != WG_WIDTH_32 || width_of_value (self, value) != WG_WIDTH_64)
    return refuse (self, width, NULL);

  /* ld and cvt may name a register that is wider than their type. */
  gboolean is_signed = type >= WG_PTX_S8 && type <= WG_PTX_S64;
  uint32_t narrow = wg_decoder_new_value (self, width);
  WgOp widening = make_move (self, is_signed ? wg_move_widened_signed : wg_move_widened, value, narrow);
  g_array_append_val (self->epilogue, widening);
  return narrow;
}

/* It stands for a missing operand: as a result it is thrown away, and as a source it is refused. */
static const WgPtxOperand sink = { .kind = WG_PTX_SINK };

const WgPtxOperand *
wg_decoder_operand (WgDecoder *self, uint32_t index)
{
  return index < self->instruction->n_operands ? &self->instruction->operands[index] : &sink;
}

const WgPtxOperand *
wg_decoder_part (WgDecoder *self, uint32_t index, uint32_t part)
{
  const WgPtxOperand *operand = wg_decoder_operand (self, index);
  if (operand->kind != WG_PTX_LIST)
    return part == 0 ? operand : &sink;
  return part < operand->n_items ? &operand->items[part] : &sink;
}
