/* Runs a sample of a launch's blocks, and scales what they do up to the grid. */
#pragma once

#include "gpu/estimate/demand.h"

/* The same launch always gives the same result, and takes about a second at most. If its time cannot be told
 * from a sample, the error says why. */
gboolean wg_demand_init_sampled (WgDemand *self, WgLaunch *launch, uint32_t blocks_per_sm,
                                 const WgHardware *hardware, GCancellable *cancellable, GError **error);
