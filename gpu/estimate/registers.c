/* Passes facts through a function's registers, until nothing changes. */
#include "gpu/estimate/registers.h"

#define ALL_BITS 32

/* Whether its first operand is a result. */
static gboolean
has_result (const WgPtxInstruction *instruction)
{
  return instruction->n_operands > 1 && !wg_ptx_instruction_is_barrier (instruction) &&
         (instruction->operands[0].kind == WG_PTX_REGISTER || instruction->operands[0].kind == WG_PTX_LIST);
}

const WgPtxInstruction *
wg_operand_find_definition (const WgPtxOperand *self, const WgRegisterFacts *registers)
{
  return self->kind == WG_PTX_REGISTER && registers[self->index].n_definitions == 1
             ? registers[self->index].definition
             : NULL;
}

static uint32_t
count_zeros (uint64_t value)
{
  return (uint32_t) __builtin_ctzll (value | (uint64_t) 1 << ALL_BITS);
}

uint32_t
wg_operand_count_zero_bits (const WgPtxOperand *self, const WgRegisterFacts *registers,
                            const WgLaunch *launch)
{
  if (self->kind == WG_PTX_REGISTER)
    return registers[self->index].zero_bits;
  if (self->kind == WG_PTX_INTEGER)
    return count_zeros ((uint64_t) self->value);
  if (self->kind == WG_PTX_ADDRESS)
    return MIN (wg_operand_count_zero_bits (&self->items[0], registers, launch),
                count_zeros ((uint64_t) self->value));

  /* The assembler knows where it has put each shared array. */
  for (uint32_t i = launch->n_buffers; self->kind == WG_PTX_VARIABLE && i < launch->n_arrays; i++) {
    if (launch->arrays[i].variable == self->variable)
      return count_zeros (launch->arrays[i].shared_offset + (uint64_t) self->value);
  }
  return 0;
}

gboolean
wg_operand_varies (const WgPtxOperand *self, const WgRegisterFacts *registers)
{
  gboolean varies = self->kind == WG_PTX_REGISTER && registers[self->index].varies;
  if (self->kind == WG_PTX_SPECIAL)
    varies = g_str_has_prefix (self->name, "%tid") || g_str_has_prefix (self->name, "%lane");
  for (uint32_t i = 0; i < self->n_items; i++)
    varies |= wg_operand_varies (&self->items[i], registers);
  return varies;
}

static uint32_t
find_zero_bits (const WgPtxInstruction *instruction, const WgRegisterFacts *registers, const WgLaunch *launch)
{
  uint32_t bits[3] = { 0 };
  for (uint32_t i = 1; i < instruction->n_operands && i <= G_N_ELEMENTS (bits); i++)
    bits[i - 1] = wg_operand_count_zero_bits (&instruction->operands[i], registers, launch);
  const WgPtxOperand *last = &instruction->operands[instruction->n_operands - 1];

  if (wg_instruction_is (instruction, "mov") || wg_instruction_is (instruction, "cvt"))
    return bits[0];
  if (wg_instruction_is (instruction, "add") || wg_instruction_is (instruction, "sub") ||
      wg_instruction_is (instruction, "or") || wg_instruction_is (instruction, "xor") ||
      wg_instruction_is (instruction, "selp"))
    return MIN (bits[0], bits[1]);
  if (wg_instruction_is (instruction, "and"))
    return MAX (bits[0], bits[1]);
  if (wg_instruction_is (instruction, "shl"))
    return bits[0] + (last->kind == WG_PTX_INTEGER ? (uint32_t) last->value % ALL_BITS : 0);
  if (wg_instruction_is (instruction, "mul") && !wg_ptx_instruction_has (instruction, "hi"))
    return bits[0] + bits[1];
  if (wg_instruction_is (instruction, "mad") && !wg_ptx_instruction_has (instruction, "hi"))
    return MIN (bits[0] + bits[1], bits[2]);
  return 0;
}

/* Returns whether that was news. */
static gboolean
weaken (WgRegisterFacts *registers, const WgPtxOperand *result, uint32_t zero_bits, gboolean varies)
{
  gboolean is_news = FALSE;
  for (uint32_t i = 0; i < result->n_items; i++)
    is_news |= weaken (registers, &result->items[i], 0, varies);
  if (result->kind != WG_PTX_REGISTER)
    return is_news;

  WgRegisterFacts *facts = &registers[result->index];
  is_news = zero_bits < facts->zero_bits || (varies && !facts->varies);
  facts->zero_bits = MIN (facts->zero_bits, zero_bits);
  facts->varies |= varies;
  return is_news;
}

static void
count_operand (WgRegisterFacts *registers, const WgPtxInstruction *instruction, const WgPtxOperand *operand,
               gboolean is_result)
{
  for (uint32_t i = 0; i < operand->n_items; i++)
    count_operand (registers, instruction, &operand->items[i], is_result);
  if (operand->kind != WG_PTX_REGISTER)
    return;

  WgRegisterFacts *facts = &registers[operand->index];
  if (is_result) {
    facts->definition = instruction;
    facts->n_definitions++;
    facts->zero_bits = ALL_BITS;
  } else {
    facts->n_uses++;
    facts->n_sums += wg_instruction_is (instruction, "add");
  }
}

WgRegisterFacts *
wg_function_describe_registers (const WgPtxFunction *function, const WgLaunch *launch)
{
  WgRegisterFacts *registers = g_new0 (WgRegisterFacts, function->n_registers + 1);
  const WgPtxInstruction *end = function->instructions + function->n_instructions;
  for (const WgPtxInstruction *instruction = function->instructions; instruction < end; instruction++) {
    for (uint32_t i = 0; i < instruction->n_operands; i++)
      count_operand (registers, instruction, &instruction->operands[i], i == 0 && has_result (instruction));
    if (instruction->guard != NULL)
      count_operand (registers, instruction, instruction->guard, FALSE);
  }

  for (gboolean has_changed = TRUE; has_changed;) {
    has_changed = FALSE;
    for (const WgPtxInstruction *instruction = function->instructions; instruction < end; instruction++) {
      if (!has_result (instruction))
        continue;
      gboolean varies = wg_instruction_is (instruction, "atom") || wg_instruction_is (instruction, "shfl") ||
                        (wg_instruction_is (instruction, "ld") && !function->is_entry);
      for (uint32_t i = 1; i < instruction->n_operands; i++)
        varies |= wg_operand_varies (&instruction->operands[i], registers);
      has_changed |= weaken (registers, &instruction->operands[0],
                             find_zero_bits (instruction, registers, launch), varies);
    }
  }
  return registers;
}
