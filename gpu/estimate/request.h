/* One warp's access, while it is priced. */
#pragma once

#include "gpu/estimate/meter.h"

typedef struct {
  WgMeter *meter;
  WgSm *sm;
  WgWarpMeter *warp;
  const WgOp *op;
  uint32_t index; /* the op's */
  const WgOpPlan *plan;
  WgWork *work;
  WgFigures *sum;
  double weight;
  double at_ns;
  uint32_t lanes;
  uint32_t bytes; /* a lane */
  uint64_t addresses[WG_WARP_LANES];
} WgRequest;

/* request-l2.c. Takes an access to global or local memory through the caches, and returns its latency. */
double wg_request_go_through_caches (WgRequest *self, uint32_t array);
/* request-atomics.c. The first returns its latency; the second, the passes that L2 makes. */
double wg_request_price_shared_atomic (WgRequest *self, uint32_t broadcast_passes);
uint32_t wg_request_note_global_atomic (WgRequest *self);
/* The passes over the banks, and the fewest that would do, in @self->sm's last_accesses. */
const WgLastAccess *wg_request_count_passes (const WgRequest *self);

static inline void
wg_request_charge (const WgRequest *self, WgUnit unit, double busy_ns)
{
  wg_meter_charge (self->meter, self->sum, unit, self->weight * busy_ns);
}
