/* A compiled kernel. */
#pragma once

#include "gpu/compile/type.h"
#include "gpu/compile/variables.h"
#include "gpu/formats/experiment.h"
#include "gpu/model/device.h"
#include "gpu/ptx/reach.h"

/* Immutable and reference-counted. */
typedef struct WgKernel WgKernel;
struct WgKernel {
  char *name;            /* as the user knows it: "add", "scale<float, 16>" */
  const char *file_name; /* what messages call the main file; interned */
  WgPtxModule *module;   /* a program's kernels share one */
  const WgPtxFunction *entry;
  WgReach *reach;
  GBytes *cubin;         /* the untouched kernel; NULL if only the simulator can run it */
  uint32_t architecture; /* 90 for sm_90 */
  gboolean is_debug;     /* compiled with -G */
  uint32_t registers;    /* ptxas's count */
  uint32_t barriers;     /* of a block's 16; ptxas's count */
  uint32_t static_shared_bytes;
  uint32_t spill_bytes;
  char *warnings;       /* the compiler's, or "" */
  char *hash;           /* of all that decided the above; NULL for a program's kernel */
  GPtrArray *signature; /* a WgType for each of the entry's parameters */
  GArray *variables;    /* a WgVariable for each of the reach's */
  GArray
      *stack_frames; /* a uint32_t for each of the reach's functions: its bytes in the machine code, or 0 */

  WgKernel *unoptimised; /* see wg_kernel_get_unoptimised */
  GArray *locals;        /* of WgVariable; only such a kernel has them */
};

/* Compiles for the architecture nearest to @device's. Kernels are cached by content. Any thread may call. */
WgKernel *wg_kernel_compile (const WgExperiment *experiment, const WgDevice *device, GError **error);
/* The same kernel built with -G, which only the simulator can run; or NULL if there is no such build. The
 * first call for a kernel file's kernel compiles it, from the same @experiment. It belongs to @self. Any
 * thread may call. */
WgKernel *wg_kernel_get_unoptimised (WgKernel *self, const WgExperiment *experiment);
/* The lines of the kernel's own file at which the code of another file's @location was inlined: uint32_t,
 * ascending. */
GArray *wg_kernel_list_callers (const WgKernel *self, WgLocation location);
/* FALSE for a kernel that lies wholly in a library. */
gboolean wg_kernel_has_own_lines (const WgKernel *self);
WgKernel *wg_kernel_ref (WgKernel *self);
void wg_kernel_unref (WgKernel *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgKernel, wg_kernel_unref)
