/* Sorts an access by the memory that it reaches, and prices those that stay in the SM. */
#include "gpu/estimate/request.h"

#include "gpu/engine/engine.h"

/* The simulator samples lane by lane. */
#define TEXTURE_EFFORT 200
/* Where we put local memory, which no array's address is near. */
#define LOCAL_START ((uint64_t) 1 << 62)
#define LOCAL_WARP_BYTES ((uint64_t) WG_MAX_LOCAL_BYTES * WG_WARP_LANES)

const WgLastAccess *
wg_request_count_passes (const WgRequest *self)
{
  WgLastAccess *last = &self->sm->last_accesses[self->index];
  uint64_t first =
      self->addresses[wg_lanes_first (self->lanes)] & ~(uint64_t) (MAX (self->bytes, WG_BANK_BYTES) - 1);
  uint32_t differences = last->lanes ^ self->lanes;
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++) {
    int32_t delta = (int32_t) (self->addresses[lane] - first) & -wg_lanes_have (self->lanes, lane);
    differences |= (uint32_t) (delta ^ last->deltas[lane]);
    last->deltas[lane] = delta;
  }
  if (differences == 0)
    return last;

  int64_t offsets[WG_WARP_LANES];
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
    offsets[lane] = last->deltas[lane];
  WgTraffic traffic =
      wg_traffic_count_passes (offsets, self->lanes, self->bytes, wg_op_writes (self->op), NULL);
  last->lanes = self->lanes;
  last->passes = traffic.cost;
  last->fewest = traffic.fewest;
  self->sm->effort += 4;
  return last;
}

static double
price_shared (WgRequest *self)
{
  const double *ns = self->sm->ns;
  self->sum->bytes.shared_memory += self->weight * self->bytes * wg_lanes_count (self->lanes);
  if (self->plan->is_free)
    return ns[WG_COST_SHARED_LATENCY];

  self->bytes = MAX (self->bytes, self->plan->merged_bytes);
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
    self->addresses[lane] &= ~(uint64_t) (self->bytes - 1);
  const WgLastAccess *last = wg_request_count_passes (self);
  if (self->op->kind == WG_OP_ATOMIC)
    return wg_request_price_shared_atomic (self, last->passes);

  self->sum->cost += self->weight * last->passes;
  self->sum->fewest += self->weight * last->fewest;
  wg_request_charge (self, WG_UNIT_L1, last->passes * ns[WG_COST_PASS]);
  return ns[WG_COST_SHARED_LATENCY] + 2 * (last->passes - 1) * ns[WG_COST_PASS];
}

/* The constant cache serves one address at a time. */
static double
price_constant (const WgRequest *self)
{
  const double *ns = self->sm->ns;
  if (self->plan->is_free)
    return self->plan->issue_ns == 0 ? 0 : ns[WG_COST_SHARED_LATENCY];

  uint32_t n_addresses =
      wg_traffic_count_sectors ((const int64_t *) self->addresses, self->lanes, self->bytes).distinct_bytes /
      self->bytes;
  self->sum->cost += self->weight * n_addresses;
  self->sum->fewest += self->weight;
  wg_request_charge (self, WG_UNIT_CONSTANT, n_addresses * ns[WG_COST_CONSTANT]);
  return ns[WG_COST_SHARED_LATENCY] + n_addresses * ns[WG_COST_CONSTANT];
}

/* The GPU interleaves the lanes' local memory word by word, so that one offset in all of them is one line. */
static double
price_local (WgRequest *self, const WgWarp *warp)
{
  uint64_t start = LOCAL_START + (self->meter->place * WG_MAX_WARPS + warp->index) * LOCAL_WARP_BYTES;
  uint32_t n_words = MAX (self->bytes / WG_BANK_BYTES, 1);
  for (uint64_t lane = 0; lane < WG_WARP_LANES; lane++) {
    uint64_t word = (self->addresses[lane] - WG_STACK_ADDRESS) % WG_MAX_LOCAL_BYTES / WG_BANK_BYTES;
    self->addresses[lane] = start + word * WG_LINE_BYTES + lane * WG_BANK_BYTES;
  }

  double latency_ns = 0;
  self->bytes = WG_BANK_BYTES;
  for (uint32_t word = 0; word < n_words; word++) {
    latency_ns = wg_request_go_through_caches (self, self->sm->code->layout->n_places);
    for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
      self->addresses[lane] += WG_LINE_BYTES;
  }
  return latency_ns;
}

double
wg_meter_access (WgMeter *self, const WgWarp *warp, const WgOp *op, uint32_t lanes, double at_ns)
{
  WgSm *sm = self->sm;
  const WgLayout *layout = sm->code->layout;
  uint32_t index = wg_code_index_op (sm->code, op);
  WgRequest request = {
    self,
    sm,
    &self->warps[warp->index],
    op,
    index,
    &sm->schedule->ops[index],
    &sm->ops[index],
    &self->tallies->ops[index],
    self->warps[warp->index].weight,
    at_ns,
    lanes,
    op->parts * op->part_bytes,
  };
  if (op->kind == WG_OP_TEXTURE)
    request.lanes = lanes =
        wg_warp_list_texels (self->block, warp, op, lanes, request.addresses, &request.bytes);
  else
    wg_warp_list_addresses (warp, op, request.addresses);
  sm->effort += op->kind == WG_OP_TEXTURE ? TEXTURE_EFFORT : 2;
  if (lanes == 0)
    return 0;

  uint64_t first = request.addresses[wg_lanes_first (lanes)];
  if (wg_address_is_in (first, WG_LOCAL_WINDOW)) {
    request.work->space = request.plan->is_free ? WG_SPACE_PARAMETER : WG_SPACE_LOCAL;
    return request.plan->is_free ? 0 : price_local (&request, warp);
  }
  uint32_t place = wg_layout_find_address (layout, first);
  if (place == WG_NO_PLACE)
    return 0;

  request.work->space = layout->places[place].space;
  request.work->array = place < layout->launch->n_arrays ? place : WG_NO_ARRAY;
  if (request.work->space == WG_SPACE_SHARED)
    return price_shared (&request);
  return request.work->space == WG_SPACE_GLOBAL ? wg_request_go_through_caches (&request, place)
                                                : price_constant (&request);
}
