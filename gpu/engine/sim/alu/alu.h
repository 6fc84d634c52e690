/* The instructions that only compute: each lane's results follow from that lane's operands.
 *
 * A warp's registers are slots in one piece of memory, each aligned to 32 bytes. A predicate is a uint32_t
 * with a bit for each lane, a 64-bit value is uint64_t[32], and everything else is uint32_t[32]. The upper
 * bits of a narrower operand mean nothing; a narrower result is extended to 32 bits as its type says. */
#pragma once

#include "gpu/ptx/module.h"

#define WG_ALU_MAX_OPERANDS 8

/* Marks a function whose lane loops are compiled twice; the loader picks the one that this processor runs. It
 * would pick before ThreadSanitizer has started. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define WG_VECTORIZED __attribute__ ((target_clones ("arch=x86-64-v3", "default")))
#else
#define WG_VECTORIZED
#endif

typedef struct {
  uint32_t slots[WG_ALU_MAX_OPERANDS]; /* in bytes from the start of the registers; results come first */
  uint32_t modes;                      /* as wg_alu_decode gave them */
} WgAluCall;

/* Computes all 32 lanes, whatever they hold, and never traps. A result never shares a slot with an operand,
 * but for a plain sum of whole numbers.
 */
typedef void (*WgAluFunction) (uint8_t *registers, const WgAluCall *call);

typedef struct {
  const WgPtxOperand *operand; /* never a list; NULL for the carry flag, which is a predicate */
  WgPtxType type;              /* the caller converts literals, negations and wider registers to this */
} WgAluOperand;

typedef struct {
  WgAluFunction run;
  uint32_t modes;
  uint32_t n_results;
  uint32_t n_operands; /* results included */
  WgAluOperand operands[WG_ALU_MAX_OPERANDS];
} WgAluForm;

/* FALSE if @instruction is not in the table, or has a modifier that the table does not give it. */
gboolean wg_alu_decode (const WgPtxInstruction *instruction, WgAluForm *form);

/* What atom and red leave in memory. NULL if @instruction is not a form that the table knows. @other is the
 * second operand of cas. */
typedef uint64_t (*WgAtomicFunction) (uint64_t old, uint64_t operand, uint64_t other, WgSpace space);
WgAtomicFunction wg_alu_decode_atomic (const WgPtxInstruction *instruction);
