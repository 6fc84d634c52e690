/* A device profile as text. docs/formats.md has the keys. */
#pragma once

#include "gpu/model/costs.h"

/* Fills in @device, whose strings and costs then live as long as the process. @id also names the file in an
 * error. @order, unless NULL, gets a built-in profile's place in the list. */
gboolean wg_profile_parse (const char *text, const char *id, WgDevice *device, uint32_t *order,
                           GError **error);
char *wg_profile_format (const WgDevice *device);

/* What every SM of one compute capability has, and so no profile needs to say. */
typedef struct {
  uint32_t compute_capability;
  uint32_t f32_lanes;
  uint32_t f64_lanes;
  uint32_t l1_kib; /* with shared memory */
} WgArchitecture;

/* NULL for one that is not known. */
const WgArchitecture *wg_architecture_find (uint32_t compute_capability);
