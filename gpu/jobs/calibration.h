/* Makes a GPU's profile: times the microbenchmarks, and finds the costs with which their estimates agree. */
#pragma once

#include "gpu/jobs/job.h"
#include "gpu/model/costs.h"

/* Sets @costs->benchmark_us from the GPU that @options choose, and returns that GPU. Both of these block. */
const WgDevice *wg_calibration_measure (WgCosts *costs, const WgJobOptions *options,
                                        GCancellable *cancellable, GError **error);
/* Sets the costs from those times. It needs no GPU. */
gboolean wg_calibration_fit (WgCosts *costs, const WgDevice *device, const WgEngineOptions *options,
                             GCancellable *cancellable, GError **error);
