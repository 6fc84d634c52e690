/* The kernels of device code that nvcc has compiled already. */
#pragma once

#include "gpu/compile/kernel.h"

typedef struct {
  WgPtxModule *module;
  GBytes *cubin;
  char *log;                 /* with what ptxas says of each kernel */
  WgPtxModule *debug_module; /* the same code built with -G; this and the next may be NULL */
  WgDwarf *dwarf;
  uint32_t architecture;
  gboolean uses_device_runtime; /* then no GPU can load the machine code */
} WgDeviceCode;

/* NULL if @code has no such kernel. */
WgKernel *wg_kernel_new_built (const WgDeviceCode *code, const char *symbol);
