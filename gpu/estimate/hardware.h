/* The costs that an estimate for one GPU goes by. */
#pragma once

#include "gpu/model/profile.h"

typedef struct {
  const WgDevice *device;
  gboolean is_calibrated;
  gboolean has_measured_sms; /* it is, or its costs are scaled from a GPU with the same kind of SM */
  double ns[WG_N_COSTS];
  double l1_bytes; /* of an SM, with its shared memory */
  /* These follow from the published figures alone. */
  double tile_ns;    /* of an SM's tensor cores, for a product of two 8 × 8 tiles of halves */
  double texture_ns; /* of its texture units, for a warp's samples */
} WgHardware;

/* Takes the costs that were measured on such a GPU, if @device or a built-in profile has them. Otherwise it
 * scales those of the first such profile by the published figures, and fails if @device lacks those. */
gboolean wg_hardware_init (WgHardware *self, const WgDevice *device, GError **error);
/* The scaled costs, even where there are measured ones. */
gboolean wg_hardware_init_scaled (WgHardware *self, const WgDevice *device, GError **error);
