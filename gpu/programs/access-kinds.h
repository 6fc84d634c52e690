/* What a kernel's instructions may do to each of its arrays, as far as their text tells. */
#pragma once

#include "gpu/engine/launch.h"

typedef enum {
  WG_MAY_LOAD = 1 << 0,
  WG_MAY_STORE = 1 << 1,
  WG_MAY_BE_ATOMIC = 1 << 2, /* or volatile: meant for memory that others use at the same time */
} WgAccessKinds;

typedef struct {
  WgAccessKinds *by_parameter;
  GHashTable *by_variable;
  WgAccessKinds unknown; /* through pointers that may lead anywhere */
  gboolean has_fences;
  gboolean signals_host; /* a fence or an atomic has the whole system as its scope */
  gboolean uses_clusters;
} WgKernelAccesses;

void wg_kernel_accesses_init (WgKernelAccesses *self, WgKernel *kernel);
void wg_kernel_accesses_clear (WgKernelAccesses *self);
WgAccessKinds wg_kernel_accesses_find (const WgKernelAccesses *self, const WgLaunch *launch, uint32_t array);
