/* For a trace: which load, if any, each lane of each register was copied from. */
#pragma once

#include "gpu/engine/sim/block/block.h"
#include "gpu/model/trace.h"

typedef struct {
  WgSource source;
  gboolean is_data; /* it was loaded, or worked out from something that was; an index usually is not */
  WgInputs inputs;
} WgOrigin;

#define WG_NO_ORIGIN ((WgOrigin){ { WG_NO_EVENT, 0 }, FALSE })

typedef struct {
  uint32_t n_slots;
  WgOrigin (*lanes)[WG_WARP_LANES];
} WgOrigins;

void wg_origins_init (WgOrigins *self, const WgBlock *block);
void wg_origins_clear (WgOrigins *self);

/* Those of the op's operand @index, by lane. Predicates have none. */
WgOrigin *wg_origins_of (const WgOrigins *self, const WgWarp *warp, const WgOp *op, uint32_t index);

/* Sets the origins of the results of an op that is not a load. Returns the lanes in which it computed data.
 */
uint32_t wg_origins_follow (WgOrigins *self, const WgWarp *warp, const WgOp *op, uint32_t lanes);
