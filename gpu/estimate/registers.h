/* Where each of a PTX function's registers is set and used, and what that shows of its value. */
#pragma once

#include "gpu/engine/launch.h"

typedef struct {
  const WgPtxInstruction *definition; /* the last */
  uint32_t n_definitions;
  uint32_t n_uses;
  uint32_t n_sums;    /* of those uses, the additions */
  uint32_t zero_bits; /* at its low end, whatever the thread */
  gboolean varies;    /* it may differ among the lanes of a warp */
} WgRegisterFacts;

/* One for each of the function's registers. */
WgRegisterFacts *wg_function_describe_registers (const WgPtxFunction *function, const WgLaunch *launch);

/* These take any operand, and an address for its base and offset. The first is NULL unless one instruction
 * sets it. */
const WgPtxInstruction *wg_operand_find_definition (const WgPtxOperand *self,
                                                    const WgRegisterFacts *registers);
uint32_t wg_operand_count_zero_bits (const WgPtxOperand *self, const WgRegisterFacts *registers,
                                     const WgLaunch *launch);
gboolean wg_operand_varies (const WgPtxOperand *self, const WgRegisterFacts *registers);

static inline gboolean
wg_instruction_is (const WgPtxInstruction *self, const char *opcode)
{
  return self != NULL && g_str_equal (self->opcode, opcode);
}
