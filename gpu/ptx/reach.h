/* The part of a module that one kernel can reach. */
#pragma once

#include "gpu/ptx/module.h"

/* Of the runtime's functions that kernels can call. */
#define WG_DEVICE_RUNTIME_PREFIX "__cudaCDP2"

typedef struct {
  GPtrArray *functions; /* of WgPtxFunction, the kernel first; only those with a body */
  /* Those whose address it takes. If it calls through a pointer, which may come from another launch, those
   * whose address is taken anywhere. */
  GPtrArray *targets;
  GPtrArray *variables; /* of WgPtxVariable: global, constant and shared, in the order of the text */
  gboolean calls_through_pointer;
  gboolean may_recurse;
  gboolean prints;
  gboolean uses_heap; /* it calls malloc or free, or the runtime, as in order to launch a kernel */
  gboolean uses_grid_barrier;
  gboolean uses_textures;
  gboolean uses_surfaces;
  /* It holds a product and a sum that the assembler is free to fuse, which changes their rounding. */
  gboolean may_fuse;
} WgReach;

WgReach *wg_reach_new (const WgPtxModule *module, const WgPtxFunction *entry);
void wg_reach_free (WgReach *self);

/* The function or register that a call goes to; NULL for any other instruction. */
const WgPtxOperand *wg_instruction_get_callee (const WgPtxInstruction *instruction);
gboolean wg_instruction_calls (const WgPtxInstruction *instruction, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgReach, wg_reach_free)
