/* The maps of a run that another computer holds. A small one is fetched whole, once, and painted here. Of a
 * large one only what is asked for travels. */
#pragma once

#include "gpu/remote/connection.h"

/* They have the server forget the run of that @number when they go. */
WgMaps *wg_remote_maps_new (WgConnection *connection, uint32_t number, WgLaunch *launch, WgResultFlags flags);
/* Fetches all the small ones now, so that their pictures neither wait for the link nor go with it. */
gboolean wg_remote_maps_fetch_small (WgMaps *maps, GCancellable *cancellable, GError **error);

/* A WgEngine's time, for baselines only. */
WgTiming *wg_remote_maps_time (const WgEngine *engine, WgMaps *maps, const WgBaseline *baseline,
                               const WgTimingOptions *timing, const WgEngineOptions *options,
                               GCancellable *cancellable, GError **error);
