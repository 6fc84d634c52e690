/* Questions about parsed PTX. */
#include "gpu/ptx/module.h"

static const struct {
  const char *name;
  uint32_t bytes;
} types[] = {
  [WG_PTX_NO_TYPE] = { "", 0 },      [WG_PTX_PRED] = { "pred", 1 },   [WG_PTX_B8] = { "b8", 1 },
  [WG_PTX_B16] = { "b16", 2 },       [WG_PTX_B32] = { "b32", 4 },     [WG_PTX_B64] = { "b64", 8 },
  [WG_PTX_B128] = { "b128", 16 },    [WG_PTX_U8] = { "u8", 1 },       [WG_PTX_U16] = { "u16", 2 },
  [WG_PTX_U32] = { "u32", 4 },       [WG_PTX_U64] = { "u64", 8 },     [WG_PTX_S8] = { "s8", 1 },
  [WG_PTX_S16] = { "s16", 2 },       [WG_PTX_S32] = { "s32", 4 },     [WG_PTX_S64] = { "s64", 8 },
  [WG_PTX_F16] = { "f16", 2 },       [WG_PTX_F16X2] = { "f16x2", 4 }, [WG_PTX_BF16] = { "bf16", 2 },
  [WG_PTX_BF16X2] = { "bf16x2", 4 }, [WG_PTX_F32] = { "f32", 4 },     [WG_PTX_F64] = { "f64", 8 },
};

static const char *const space_names[] = {
  [WG_SPACE_GLOBAL] = "global", [WG_SPACE_SHARED] = "shared",   [WG_SPACE_CONSTANT] = "const",
  [WG_SPACE_LOCAL] = "local",   [WG_SPACE_PARAMETER] = "param",
};

static void
clear_module (void *module)
{
  WgPtxModule *self = module;

  g_free (self->text);
  g_ptr_array_unref (self->functions);
  g_ptr_array_unref (self->variables);
  g_hash_table_unref (self->sections);
  g_ptr_array_unref (self->sources);
  g_array_unref (self->lines);
  g_ptr_array_unref (self->storage);
}

WgPtxModule *
wg_ptx_module_ref (WgPtxModule *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
wg_ptx_module_unref (WgPtxModule *self)
{
  g_atomic_rc_box_release_full (self, clear_module);
}

const WgPtxFunction *
wg_ptx_module_find_function (const WgPtxModule *self, const char *name)
{
  for (uint32_t i = 0; i < self->functions->len; i++) {
    const WgPtxFunction *function = self->functions->pdata[i];
    if (g_str_equal (function->name, name))
      return function;
  }
  return NULL;
}

WgPtxType
wg_ptx_type_from_name (const char *name)
{
  for (WgPtxType type = WG_PTX_PRED; type < G_N_ELEMENTS (types); type++)
    if (name[0] == types[type].name[0] && g_str_equal (name, types[type].name))
      return type;
  return WG_PTX_NO_TYPE;
}

uint32_t
wg_ptx_type_bytes (WgPtxType type)
{
  return types[type].bytes;
}

uint64_t
wg_ptx_literal_bits (const WgPtxOperand *literal, WgPtxType type)
{
  union {
    uint64_t bits;
    float as_float;
    double as_double;
  } from = { .bits = literal->value }, to = { .bits = 0 };

  if (type == WG_PTX_F32 && literal->kind != WG_PTX_FLOAT)
    to.as_float = literal->kind == WG_PTX_DOUBLE ? (float) from.as_double : (float) literal->value;
  else if (type == WG_PTX_F64 && literal->kind != WG_PTX_DOUBLE)
    to.as_double = literal->kind == WG_PTX_FLOAT ? from.as_float : (double) literal->value;
  else
    return from.bits;
  return to.bits;
}

gboolean
wg_ptx_instruction_has (const WgPtxInstruction *self, const char *modifier)
{
  return g_strv_contains (self->modifiers, modifier);
}

gboolean
wg_ptx_instruction_is_barrier (const WgPtxInstruction *self)
{
  return (g_str_equal (self->opcode, "bar") || g_str_equal (self->opcode, "barrier")) &&
         !wg_ptx_instruction_has (self, "warp");
}

WgPtxType
wg_ptx_instruction_type (const WgPtxInstruction *self)
{
  WgPtxType last = WG_PTX_NO_TYPE;

  for (const char *const *modifier = self->modifiers; *modifier != NULL; modifier++) {
    WgPtxType type = wg_ptx_type_from_name (*modifier);
    if (type != WG_PTX_NO_TYPE)
      last = type;
  }
  return last;
}

WgSpace
wg_ptx_instruction_space (const WgPtxInstruction *self)
{
  for (const char *const *modifier = self->modifiers; *modifier != NULL; modifier++) {
    /* What follows "::", as in shared::cta, only narrows the space. */
    size_t length = strcspn (*modifier, ":");

    for (WgSpace space = 0; space < G_N_ELEMENTS (space_names); space++)
      if (strlen (space_names[space]) == length && strncmp (*modifier, space_names[space], length) == 0)
        return space;
  }
  return WG_SPACE_GENERIC;
}

uint32_t
wg_ptx_instruction_parts (const WgPtxInstruction *self)
{
  if (wg_ptx_instruction_has (self, "v2"))
    return 2;
  if (wg_ptx_instruction_has (self, "v4"))
    return 4;
  return wg_ptx_instruction_has (self, "v8") ? 8 : 1;
}

uint64_t
wg_ptx_function_locate_parameter (const WgPtxFunction *self, uint32_t index)
{
  uint64_t offset = 0;
  for (uint32_t i = 0; i <= index && i < self->n_parameters; i++) {
    const WgPtxVariable *parameter = self->parameters[i];
    uint64_t alignment = MAX (MAX (parameter->alignment, wg_ptx_type_bytes (parameter->type)), 1);
    offset = (offset + alignment - 1) / alignment * alignment + (i < index ? parameter->bytes : 0);
  }
  return offset;
}
