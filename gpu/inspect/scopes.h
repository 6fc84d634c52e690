/* The source's variables and scopes, laid over the simulator's code for a -G build. Only the user's own
 * functions have any. */
#pragma once

#include "gpu/compile/dwarf-details.h"
#include "gpu/engine/sim/code/code.h"

#define WG_NO_SCOPE UINT32_MAX

typedef enum {
  WG_STORAGE_NONE, /* the compiler does not say where it is */
  WG_STORAGE_REGISTERS,
  WG_STORAGE_FRAME,
  WG_STORAGE_CONSTANT, /* or a parameter of the kernel that it never changes */
} WgStorage;

typedef struct {
  const char *name;
  const WgDwarfEntry *type;
  uint32_t bytes;
  uint32_t line;  /* of its declaration; 0 for a parameter */
  uint32_t index; /* among all */
  WgStorage storage;
  uint32_t frame_offset;
  uint8_t *constant;
} WgSourceVariable;

/* A function, a call that was inlined, or what lies between two braces. */
typedef struct {
  uint32_t parent;
  uint32_t function;    /* the scope of the nearest function or inlined call, which may be this one */
  uint32_t level;       /* how many inlined calls it lies in */
  const char *name;     /* of that function */
  WgPtxSpan code;       /* in the module's text */
  GPtrArray *variables; /* of WgSourceVariable, in the order of their declarations */
} WgSourceScope;

/* At an instruction, a variable or a piece of one takes the value of a register, or a constant. */
typedef struct {
  const WgSourceVariable *variable;
  gboolean is_before; /* the instruction runs; otherwise after */
  WgSlot slot;        /* WG_NO_SLOT for the constant */
  uint64_t constant;
  uint32_t offset;
  uint32_t bytes;
} WgBinding;

typedef struct {
  uint32_t scope;
  gboolean has_line; /* of its own, and not one that it borrows from a neighbour */
  GArray *bindings;  /* of WgBinding, or NULL */
} WgInstructionScope;

typedef struct {
  const WgPtxFunction *function;
  uint32_t first_scope;
  uint32_t end_scope;
  WgInstructionScope *instructions; /* NULL if the kernel cannot reach the function */
  GPtrArray *in_frame;              /* of WgSourceVariable */
} WgRoutineScopes;

/* Immutable. */
typedef struct {
  WgDwarf *dwarf;
  GArray *scopes;            /* of WgSourceScope; each comes after its parent */
  GPtrArray *variables;      /* of WgSourceVariable */
  WgRoutineScopes *routines; /* for each of the code's */
  uint32_t n_routines;
} WgScopes;

/* @code must keep its registers (see WgLayout), and outlive the result. */
WgScopes *wg_scopes_new (const WgCode *code);
void wg_scopes_free (WgScopes *self);

void wg_instruction_scope_bind (WgInstructionScope *info, WgBinding binding);

/* The slot of register @index of the PTX function. The carry flag comes before them all. */
static inline WgSlot
wg_routine_get_register (const WgRoutine *routine, uint32_t index)
{
  return g_array_index (routine->registers, WgSlot, 1 + index);
}

static inline const WgSourceScope *
wg_scopes_get (const WgScopes *self, uint32_t index)
{
  return &g_array_index (self->scopes, WgSourceScope, index);
}

static inline gboolean
wg_scope_holds (const WgSourceScope *self, const WgPtxInstruction *instruction)
{
  return instruction->span.start >= self->code.start && instruction->span.start < self->code.end;
}
