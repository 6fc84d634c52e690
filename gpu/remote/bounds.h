/* The engines and the views take each other's indices on trust. Those that come from another process are held
 * against the launch first. */
#pragma once

#include "gpu/engine/launch.h"
#include "gpu/model/report.h"

size_t wg_bounds_get_entry_bytes (const WgLaunch *launch, WgMap map, uint32_t buffer);
uint64_t wg_bounds_count_entries (const WgLaunch *launch, WgMap map, uint32_t buffer);

/* Whether the launch has such a map, and the region lies inside it. */
gboolean wg_bounds_contain_region (const WgLaunch *launch, uint32_t map, WgRegion region);

/* For the server. These also refuse what would be too much for one reply. */
gboolean wg_bounds_admit_region (const WgLaunch *launch, const WgMaps *maps, uint32_t map, WgRegion region);
gboolean wg_bounds_admit_layer (const WgLaunch *launch, const WgLayer *layer);

/* For the client. */
gboolean wg_bounds_admit_entries (const WgLaunch *launch, WgMap map, const void *entries, uint64_t count);
gboolean wg_bounds_admit_report (const WgLaunch *launch, const WgReport *report);
