/* Object files that carry their device code as Warpglass needs it. It lies in a section of its own, which the
 * linker joins with the others', so it follows the object through libraries into the program. */
#pragma once

#include "gpu/programs/building/tool.h"
#include "gpu/ptx/link.h"

#include <stdint.h>

#define WG_CODE_SECTION ".warpglass"

typedef struct {
  const GPtrArray *command; /* nvcc, and the options that the build with -G gets too */
  const GPtrArray *own;     /* those that only the real build gets; or NULL */
  const char *source;
  const char *object;
  const char *keep_folder; /* for nvcc's intermediate files; it must be there */
  gboolean is_relocatable;
  gboolean is_debug;      /* the command has -G */
  uint32_t max_registers; /* or 0 */
} WgObjectRecipe;

/* What one object's section holds. */
typedef struct {
  WgPtxUnit ptx;
  uint64_t fingerprint; /* by which the runtime knows it */
  uint32_t max_registers;
} WgObjectCode;

/* Blocks. Returns nvcc's exit status, or -1 with @error set. */
int wg_object_compile (const WgToolPlace *place, const WgObjectRecipe *recipe, const char *log,
                       GError **error);
/* Adds a WgObjectCode, which points into @section, for each object. FALSE if it is not in our form. */
gboolean wg_object_read_codes (const char *section, size_t bytes, GArray *codes);
