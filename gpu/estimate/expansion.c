/* PTX is not machine code: a division becomes a dozen instructions, and much of an address's arithmetic none.
 * The counts here are those of CUDA 13's assembler for small kernels of one operation each. */
#include "gpu/estimate/expansion.h"

enum {
  I32 = 1 << 0, /* and narrower */
  I64 = 1 << 1,
  F32 = 1 << 2, /* and halves */
  F64 = 1 << 3,
  PRED = 1 << 4,
  ANY = 0x1F,
};

typedef struct {
  const char *opcodes; /* between spaces */
  uint32_t types;
  const char *modifier; /* that it must have, or NULL */
  WgExpansion expansion;
} Row;

/* The first row that fits counts. */
/* clang-format off */
static const Row rows[] = {
  /*                                              all  flt  mul  int  sfu  dbl  depth serial flops */
  { " mov cvta ",             ANY,  NULL,       { 0 } },
  { " neg abs ",         F32 | F64, NULL,       { 0 } },
  { " not ",                  PRED, NULL,       { 0 } },
  { " add sub mul ",          F32,  NULL,       { 1,   1,   0,   0,   0,   0,   1, .flops = 1 } },
  { " fma mad ",              F32,  NULL,       { 1,   1,   0,   0,   0,   0,   1, .flops = 2 } },
  { " add sub mul ",          F64,  NULL,       { 1,   0,   0,   0,   0,   1,   0, .flops = 1 } },
  { " fma mad ",              F64,  NULL,       { 1,   0,   0,   0,   0,   1,   0, .flops = 2 } },
  { " div ",                  F32,  "approx",   { 5,   3,   0,   1,   1,   0,   3, .flops = 1 } },
  { " div ",                  F32,  "full",     { 7,   4,   0,   2,   1,   0,   4, .flops = 1 } },
  { " div ",                  F32,  NULL,       { 12,  5,   1,   1,   2,   0,   14, TRUE, 1 } },
  { " div ",                  F64,  NULL,       { 21,  0,   3,   5,   1,   9,   32, TRUE, 1 } },
  { " rcp sqrt ",             F32,  "rn",       { 11,  4,   1,   3,   1,   0,   14, TRUE, 1 } },
  { " rcp rsqrt ",            F64,  "ftz",      { 1,   0,   0,   0,   1,   0,   0, .flops = 1 } },
  { " rcp sqrt rsqrt ",       F64,  NULL,       { 19,  0,   3,   4,   1,   8,   30, TRUE, 1 } },
  { " sin cos ",              F32,  NULL,       { 2,   1,   0,   0,   1,   0,   1, .flops = 1 } },
  { " rcp sqrt rsqrt ex2 lg2 ", F32, "ftz",     { 1,   0,   0,   0,   1,   0,   0, .flops = 1 } },
  { " rcp sqrt rsqrt ex2 lg2 ", F32, NULL,      { 4,   2,   0,   1,   1,   0,   5, .flops = 1 } },
  { " tanh ",                 F32,  NULL,       { 1,   0,   0,   0,   1,   0,   0, .flops = 1 } },
  { " setp set ",             F64,  NULL,       { 1,   0,   0,   0,   0,   1,   1 } },
  { " min max ",              F64,  NULL,       { 5,   0,   1,   3,   0,   1,   3 } },
  { " popc clz bfind brev ",  ANY,  NULL,       { 1,   0,   0,   0,   1,   0,   0 } },
  { " add sub neg ",          I32,  NULL,       { 1,   0, .3F, .5F,   0,   0,   1 } },
  { " shl ",                  I32,  NULL,       { 1,   0, .5F, .5F,   0,   0,   1 } },
  { " add sub neg ",          I64,  NULL,       { 2,   0, .5F, 1.5F,  0,   0,   2 } },
  { " mul mad ",              I32,  "lo",       { 1,   0,   1,   0,   0,   0,   1 } },
  { " mul mad mul24 mad24 ",  I32,  NULL,       { 1,   0,   2,   0,   0,   0,   1.5F } },
  { " mul mad ",              I64,  "lo",       { 4,   0,   4,   1,   0,   0,   3 } },
  { " mul mad ",              I64,  NULL,       { 8,   0,   9,   3,   0,   0,   6 } },
  { " div rem ",              I32,  NULL,       { 16,  0,   7,   8,   3,   0,   22 } },
  { " div rem ",              I64,  NULL,       { 70,  0,  36,  36,   3,   0,   80, TRUE } },
  { " min max ",              I64,  NULL,       { 4,   0,   0,   4,   0,   0,   3 } },
  { " setp selp and or xor not shl shr bfe bfi ", I64 | F64, NULL,
                                                { 2,   0,   0,   2,   0,   0,   1.5F } },
  { " bfe bfi ",              I32,  NULL,       { 2,   0,   0,   2,   0,   0,   2 } },
};
/* clang-format on */

static const WgExpansion nothing = { 0 };
static const WgExpansion plain = { 1, .integers = 1, .depth = 1 };
static const WgExpansion special = { 1, .specials = 1 };
static const WgExpansion elsewhere = { 1 }; /* an access or a branch, whose unit and wait depend on the run */
static const WgExpansion short_division = { 8, .multiplies = 4, .integers = 4.5F, .depth = 9 };
static const WgExpansion signs = { 6, .multiplies = 1, .integers = 4.5F, .depth = 3 };

static uint32_t
classify (WgPtxType type)
{
  if (type == WG_PTX_PRED || type == WG_PTX_F64)
    return type == WG_PTX_PRED ? PRED : F64;
  return type >= WG_PTX_F16 ? F32 : wg_ptx_type_bytes (type) > 4 ? I64 : I32;
}

static gboolean
is_one_of (const WgPtxInstruction *instruction, const char *opcodes)
{
  size_t length = instruction == NULL ? 0 : strlen (instruction->opcode);
  for (const char *at = opcodes; length > 0 && (at = strstr (at + 1, instruction->opcode)) != NULL;) {
    if (at[-1] == ' ' && at[length] == ' ')
      return TRUE;
  }
  return FALSE;
}

static WgExpansion
expand_conversion (const WgPtxInstruction *self)
{
  WgPtxType from = wg_ptx_instruction_type (self);
  WgPtxType to = WG_PTX_NO_TYPE;
  for (const char *const *modifier = self->modifiers; to == WG_PTX_NO_TYPE && *modifier != NULL; modifier++)
    to = wg_ptx_type_from_name (*modifier);

  uint32_t classes = classify (from) | classify (to);
  if (classes & F64)
    return (WgExpansion){ 1, .specials = 1, .doubles = 1 };
  if ((classes & F32) == 0)
    return from == WG_PTX_S32 && classify (to) == I64 ? plain : nothing;
  if (classes == F32)
    return from == to && !wg_ptx_instruction_has (self, "sat") ? special : plain;
  return to == WG_PTX_F32 && wg_ptx_type_bytes (from) == 4 ? plain : special;
}

/* Whether one of its sources is made for it alone, by one of these @opcodes. */
static gboolean
has_own_source (const WgPtxInstruction *self, const WgRegisterFacts *registers, const char *opcodes)
{
  for (uint32_t i = 1; i < self->n_operands; i++) {
    if (is_one_of (wg_operand_find_definition (&self->operands[i], registers), opcodes) &&
        registers[self->operands[i].index].n_uses == 1)
      return TRUE;
  }
  return FALSE;
}

/* In a chain of such @opcodes, every second one is. */
static gboolean
is_second_in_chain (const WgPtxInstruction *self, const WgRegisterFacts *registers, const char *opcodes)
{
  gboolean is_merged = FALSE;
  for (uint32_t n_steps = 0; n_steps < WG_WARP_LANES && has_own_source (self, registers, opcodes);
       n_steps++) {
    const WgPtxInstruction *first = wg_operand_find_definition (&self->operands[1], registers);
    self = is_one_of (first, opcodes) || self->n_operands < 3
               ? first
               : wg_operand_find_definition (&self->operands[2], registers);
    is_merged = !is_merged;
  }
  return is_merged;
}

/* One machine instruction adds three numbers, shifts or multiplies and adds, combines three sets of bits, or
 * compares and combines. The second of such a pair costs nothing. */
static gboolean
is_merged (const WgPtxInstruction *self, const WgRegisterFacts *registers, uint32_t type)
{
  static const char logic[] = " and or xor not ";
  if (is_one_of (self, " add sub ") && type == I32)
    return has_own_source (self, registers, " shl mul ") || is_second_in_chain (self, registers, " add sub ");
  if (is_one_of (self, " add sub ") && type == F32)
    return !wg_ptx_instruction_has (self, "rn") && has_own_source (self, registers, " mul ");
  if (is_one_of (self, logic))
    return type == PRED ? has_own_source (self, registers, " setp ")
                        : is_second_in_chain (self, registers, logic);
  return FALSE;
}

/* An index that is scaled only to be added to pointers is scaled by each of those additions. */
static gboolean
is_scaled_index (const WgPtxInstruction *self, const WgRegisterFacts *registers)
{
  if (self == NULL || self->n_operands < 3 || self->operands[0].kind != WG_PTX_REGISTER)
    return FALSE;
  const WgRegisterFacts *result = &registers[self->operands[0].index];
  return result->n_uses == result->n_sums &&
         (wg_instruction_is (self, "mul")
              ? wg_ptx_instruction_has (self, "wide")
              : wg_instruction_is (self, "shl") && classify (wg_ptx_instruction_type (self)) == I64);
}

static WgExpansion
look_up (const WgPtxInstruction *self, uint32_t type)
{
  for (const Row *row = rows; row < rows + G_N_ELEMENTS (rows); row++) {
    if ((row->types & type) && is_one_of (self, row->opcodes) &&
        (row->modifier == NULL || wg_ptx_instruction_has (self, row->modifier)))
      return row->expansion;
  }
  return plain;
}

/* An instruction has room for 32 bits of one constant. Any other is first moved into registers. */
static float
count_constant_moves (const WgPtxInstruction *self)
{
  float count = 0;
  for (const WgPtxOperand *operand = self->operands; operand < self->operands + self->n_operands; operand++) {
    if (operand->kind == WG_PTX_DOUBLE && (uint32_t) operand->value != 0)
      count += 2;
    else if (operand->kind == WG_PTX_FLOAT && operand->value != 0 && wg_instruction_is (self, "mov"))
      count += 0.5F;
  }
  return count;
}

static WgExpansion
expand_integer_division (const WgPtxInstruction *self, gboolean reuses_divisor)
{
  WgExpansion whole = reuses_divisor ? short_division : look_up (self, I32);
  if (wg_ptx_instruction_type (self) == WG_PTX_S32) {
    whole.instructions += signs.instructions;
    whole.multiplies += signs.multiplies;
    whole.integers += signs.integers;
    whole.depth += signs.depth;
  }
  return whole;
}

WgExpansion
wg_instruction_expand (const WgPtxInstruction *self, const WgRegisterFacts *registers,
                       gboolean reuses_divisor)
{
  uint32_t type = classify (wg_ptx_instruction_type (self));
  if (is_one_of (self, " ld ldu st atom red cp bra brx call ret exit bar barrier shfl vote match redux "))
    return elsewhere;
  if (wg_instruction_is (self, "mov") && self->operands[1].kind == WG_PTX_SPECIAL)
    return (WgExpansion){ 1, .depth = 8 };
  if (wg_instruction_is (self, "cvt"))
    return expand_conversion (self);
  if (is_one_of (self, " div rem ") && type == I32)
    return expand_integer_division (self, reuses_divisor);
  if (is_scaled_index (self, registers))
    return nothing;
  for (uint32_t i = 1; wg_instruction_is (self, "add") && i < self->n_operands; i++) {
    const WgPtxInstruction *index = wg_operand_find_definition (&self->operands[i], registers);
    if (is_scaled_index (index, registers) && wg_instruction_is (index, "mul"))
      return look_up (index, I32);
  }

  WgExpansion expansion = look_up (self, type);
  expansion.instructions += count_constant_moves (self);
  return is_merged (self, registers, type) ? (WgExpansion){ .flops = expansion.flops } : expansion;
}
