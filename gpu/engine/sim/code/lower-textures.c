/* Lowers the instructions on textures and surfaces. What they reach depends on the object, so each is one op.
 */
#include "gpu/engine/sim/code/decoder.h"

static gboolean
has (const WgDecoder *self, const char *modifier)
{
  return wg_ptx_instruction_has (self->instruction, modifier);
}

/* The index of the first of @modifiers that the instruction has, or their count. */
static uint32_t
find_modifier (const WgDecoder *self, const char *const *modifiers)
{
  uint32_t index = 0;
  while (modifiers[index] != NULL && !has (self, modifiers[index]))
    index++;
  return index;
}

/* [handle, {layer, coordinates}] */
static void
add_place (WgDecoder *self, WgOp *op, WgTextureModes *modes, const WgPtxOperand *place)
{
  uint32_t geometry = find_modifier (self, (const char *[]){ "1d", "2d", "3d", "a1d", "a2d", NULL });
  modes->n_axes = geometry % 3 + 1;
  modes->is_layered = geometry >= 3;
  uint32_t count = modes->n_axes + modes->is_layered;
  self->refused |= geometry == 5 || place->kind != WG_PTX_ADDRESS || place->n_items != 2 ||
                   place->items[0].kind != WG_PTX_REGISTER || place->items[1].n_items < count;
  if (self->refused)
    return;

  wg_decoder_add_source (self, op, wg_decoder_source (self, &place->items[0], WG_PTX_U64));
  for (uint32_t i = 0; i < count; i++) {
    gboolean is_whole = modes->has_whole_coordinates || (modes->is_layered && i == 0);
    wg_decoder_add_source (
        self, op, wg_decoder_source (self, &place->items[1].items[i], is_whole ? WG_PTX_S32 : WG_PTX_F32));
  }
}

static void
emit_texture_op (WgDecoder *self, WgOp op, WgTextureModes modes)
{
  op.call.modes = modes.bits;
  self->refused |= self->code->layout->launch->textures == NULL;
  wg_decoder_emit (self, op);
}

/* tex {r, g, b, a}, [handle, {coordinates}] {, level}. An array has one level, so any gives the same. */
void
wg_decoder_lower_texture (WgDecoder *self)
{
  gboolean gathers = g_str_equal (self->instruction->opcode, "tld4");
  WgTextureModes modes = { .action = gathers ? WG_TEXTURE_GATHER : WG_TEXTURE_SAMPLE,
                           .has_whole_coordinates = wg_ptx_instruction_type (self->instruction) == WG_PTX_S32,
                           .channel = find_modifier (self, (const char *[]){ "r", "g", "b", NULL }) };
  self->refused |= has (self, "f16") || has (self, "f16x2") || wg_decoder_operand (self, 0)->n_items != 4 ||
                   self->instruction->n_operands != (has (self, "level")  ? 3
                                                     : has (self, "grad") ? 4
                                                                          : 2);

  WgOp op = wg_decoder_begin (self, WG_OP_TEXTURE);
  op.type = WG_PTX_B32;
  for (uint32_t i = 0; i < 4; i++)
    wg_decoder_add_result (self, &op, wg_decoder_result (self, wg_decoder_part (self, 0, i), op.type));
  add_place (self, &op, &modes, wg_decoder_operand (self, 1));
  emit_texture_op (self, op, modes);
}

/* suld.b {values}, [handle, {coordinates}]  or  sust.b [handle, {coordinates}], {values}. Here x counts
 * bytes. */
void
wg_decoder_lower_surface (WgDecoder *self)
{
  gboolean stores = g_str_equal (self->instruction->opcode, "sust");
  WgTextureModes modes = { .action = stores ? WG_TEXTURE_STORE : WG_TEXTURE_LOAD,
                           .has_whole_coordinates = TRUE,
                           .outside = find_modifier (self, (const char *[]){ "clamp", "zero", NULL }) };
  WgOp op = wg_decoder_begin (self, WG_OP_TEXTURE);
  op.type = wg_ptx_instruction_type (self->instruction);
  op.parts = MIN (wg_ptx_instruction_parts (self->instruction), 4);
  op.part_bytes = wg_ptx_type_bytes (op.type);
  self->refused |= !has (self, "b");

  for (uint32_t i = 0; !stores && i < op.parts; i++)
    wg_decoder_add_result (self, &op, wg_decoder_result (self, wg_decoder_part (self, 0, i), op.type));
  add_place (self, &op, &modes, wg_decoder_operand (self, stores ? 0 : 1));
  for (uint32_t i = 0; stores && i < op.parts; i++)
    wg_decoder_add_source (self, &op, wg_decoder_source (self, wg_decoder_part (self, 1, i), op.type));
  emit_texture_op (self, op, modes);
}
