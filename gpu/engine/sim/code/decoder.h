/* What the parts of the decoder share. Ops first name values by number; slots.c then gives those slots. */
#pragma once

#include "gpu/engine/sim/code/code.h"
#include "gpu/ptx/flow.h"

/* A PTX register, a temporary of the decoder's, or an input. */
typedef struct {
  WgWidth width;
  gboolean is_input;
  WgRoutine *routine;
  uint32_t input; /* its index among the code's, if it is one */
  uint32_t alias; /* as in WgTraits, for the address of an extern shared array */
} WgValue;

typedef struct {
  WgCode *code;
  GArray *values;         /* of WgValue */
  GHashTable *inputs;     /* from what they hold to their values */
  GPtrArray *wanted;      /* the functions that can be reached, found so far */
  GHashTable *call_lines; /* from each of those functions to the user's line that first led to it */

  /* The function in hand. */
  WgRoutine *routine;
  const WgFlow *flow;
  GHashTable *frame; /* from its variables to their offsets */
  uint32_t first_register;
  uint32_t carry;

  /* The instruction in hand. */
  const WgPtxInstruction *instruction;
  GArray *epilogue; /* ops that must follow the next one */
  gboolean needs_whole_warp;
  gboolean refused;
  const char *refused_name; /* what to blame, if not the instruction */
} WgDecoder;

/* decoder.c */
void wg_decoder_want_function (WgDecoder *self, const WgPtxFunction *function);
WgFramePart wg_decoder_find_in_frame (WgDecoder *self, const WgPtxVariable *variable);
/* Memory that lives as long as the code. */
void *wg_decoder_allocate (WgDecoder *self, size_t bytes);

/* operands.c. An operand that cannot be had refuses the instruction and gives a harmless value. */
WgWidth wg_width_of (WgPtxType type);
uint32_t wg_decoder_new_value (WgDecoder *self, WgWidth width);
uint32_t wg_decoder_constant (WgDecoder *self, WgWidth width, uint64_t bits);
uint32_t wg_decoder_source (WgDecoder *self, const WgPtxOperand *operand, WgPtxType type);
uint32_t wg_decoder_result (WgDecoder *self, const WgPtxOperand *operand, WgPtxType type);
/* Operand @index of the instruction; or with @part, that part of it if it is a list. */
const WgPtxOperand *wg_decoder_operand (WgDecoder *self, uint32_t index);
const WgPtxOperand *wg_decoder_part (WgDecoder *self, uint32_t index, uint32_t part);

WgOp wg_decoder_begin (WgDecoder *self, WgOpKind kind);
void wg_decoder_add_result (WgDecoder *self, WgOp *op, uint32_t value);
void wg_decoder_add_source (WgDecoder *self, WgOp *op, uint32_t value);
/* Appends @op under the instruction's guard. */
void wg_decoder_emit (WgDecoder *self, WgOp op);
void wg_decoder_emit_move (WgDecoder *self, WgAluFunction move, uint32_t result, uint32_t source);

/* lower.c and lower-memory.c: from the instruction in hand to ops. */
gboolean wg_instruction_ends_segment (const WgPtxInstruction *instruction);
void wg_decoder_lower (WgDecoder *self);
void wg_decoder_lower_load (WgDecoder *self);
void wg_decoder_lower_store (WgDecoder *self);
void wg_decoder_lower_atomic (WgDecoder *self);
void wg_decoder_lower_copy (WgDecoder *self);
void wg_decoder_lower_conversion (WgDecoder *self);
void wg_decoder_lower_space_test (WgDecoder *self);

/* Makes @address the op's next source, and sets its offset. */
void wg_decoder_add_address (WgDecoder *self, WgOp *op, const WgPtxOperand *address, WgSpace space);

/* lower-barrier-objects.c */
void wg_decoder_lower_barrier_object (WgDecoder *self);
void wg_decoder_lower_watched_copy (WgDecoder *self);

/* lower-matrices.c */
void wg_decoder_lower_wmma (WgDecoder *self);
void wg_decoder_lower_product (WgDecoder *self);
void wg_decoder_lower_rows (WgDecoder *self);
void wg_decoder_lower_transposition (WgDecoder *self);
void wg_decoder_lower_tf32 (WgDecoder *self);

/* lower-textures.c */
void wg_decoder_lower_texture (WgDecoder *self);
void wg_decoder_lower_surface (WgDecoder *self);

/* traits.c and index-bounds.c: what the code around an op tells the checks. They come before the slots. */
void wg_decoder_find_traits (WgDecoder *self);
void wg_decoder_find_index_bounds (WgDecoder *self);
/* For each value, the op that sets it; NULL if there is none, or more than one. The caller frees the list. */
const WgOp **wg_decoder_list_definitions (const WgDecoder *self);
/* The input that @value is, or NULL. */
const WgInput *wg_decoder_find_input (const WgDecoder *self, uint32_t value);
/* The local variable whose address the instruction takes, or NULL. */
const WgVariable *wg_kernel_find_local (const WgKernel *kernel, const WgPtxFunction *function,
                                        const WgPtxInstruction *instruction);

/* slots.c */
void wg_decoder_assign_slots (WgDecoder *self);

/* families.c */
void wg_decoder_find_families (WgDecoder *self);
