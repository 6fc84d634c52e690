/* The microbenchmarks that calibrate a GPU. Each is a launch whose time depends mostly on one cost. */
#pragma once

#include "gpu/formats/experiment.h"
#include "gpu/model/costs.h"

/* In the order in which they are fitted, so that each depends little on the later ones. */
uint32_t wg_benchmarks_count (void);
WgCost wg_benchmark_get_cost (uint32_t index);
/* With sizes that suit @device. */
WgExperiment *wg_benchmark_load (uint32_t index, const WgDevice *device, GError **error);
