/* The way in: from a launch to its estimate. docs/estimates.md has the method. */
#pragma once

#include "gpu/engine/launch.h"
#include "gpu/model/estimate.h"
#include "gpu/model/report.h"

/* For a legal launch on its device. Blocks for about a second at most; any thread may call. A kernel that
 * cannot be covered gives an error that says why. */
WgEstimate *wg_launch_estimate (WgLaunch *self, const WgOccupancy *occupancy, GCancellable *cancellable,
                                GError **error);

/* Takes a reference, and adds as advice those of its remedies that no other finding gives. */
void wg_report_set_estimate (WgReport *self, WgEstimate *estimate);
