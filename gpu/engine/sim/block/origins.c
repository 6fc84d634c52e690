/* For a trace: which load, if any, each lane of each register was copied from. */
#include "gpu/engine/sim/block/origins.h"

void
wg_origins_init (WgOrigins *self, const WgBlock *block)
{
  /* No slot but a predicate's is smaller than this, so no two start that close to each other. */
  self->n_slots = block->code->register_bytes / wg_width_bytes (WG_WIDTH_32) + 1;
  size_t count = (size_t) self->n_slots * block->n_warps;
  self->lanes = g_malloc_n (count, sizeof *self->lanes);
  for (size_t slot = 0; slot < count; slot++) {
    for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
      self->lanes[slot][lane] = WG_NO_ORIGIN;
  }
}

void
wg_origins_clear (WgOrigins *self)
{
  g_clear_pointer (&self->lanes, g_free);
}

WgOrigin *
wg_origins_of (const WgOrigins *self, const WgWarp *warp, const WgOp *op, uint32_t index)
{
  return self
      ->lanes[(size_t) warp->index * self->n_slots + op->call.slots[index] / wg_width_bytes (WG_WIDTH_32)];
}

/* The source that the lane's result is a copy of, or 0 if it is computed. */
static uint32_t
find_copied (const WgWarp *warp, const WgOp *op, uint32_t lane)
{
  if (op->flow == WG_FLOW_SELECTS)
    return wg_warp_get (warp, op, 3, lane) ? 1 : 2;
  return op->flow == WG_FLOW_COPIES ? 1 : 0;
}

static void
add_inputs (WgInputs *all, const WgInputs *more)
{
  if (more->count > WG_MAX_INPUTS)
    all->count = more->count;

  for (uint32_t i = 0; i < more->count && all->count <= WG_MAX_INPUTS; i++) {
    uint32_t place = 0;

    while (place < all->count && all->events[place] != more->events[i])
      place++;
    if (place < WG_MAX_INPUTS)
      all->events[place] = more->events[i];
    all->count = MAX (all->count, place + 1);
  }
}

uint32_t
wg_origins_follow (WgOrigins *self, const WgWarp *warp, const WgOp *op, uint32_t lanes)
{
  const WgOrigin *sources[WG_ALU_MAX_OPERANDS] = { NULL };
  for (uint32_t i = op->n_results; i < op->n_operands; i++) {
    if (op->widths[i] != WG_WIDTH_PREDICATE)
      sources[i] = wg_origins_of (self, warp, op, i);
  }

  uint32_t computed = 0;
  for (uint32_t result = 0; result < op->n_results; result++) {
    if (op->widths[result] == WG_WIDTH_PREDICATE)
      continue;

    WgOrigin *results = wg_origins_of (self, warp, op, result);
    WG_FOR_EACH_LANE (lane, lanes) {
      uint32_t copied = find_copied (warp, op, lane);
      WgOrigin origin = sources[copied] != NULL ? sources[copied][lane] : WG_NO_ORIGIN;
      for (uint32_t i = op->n_results; copied == 0 && i < op->n_operands; i++) {
        if (sources[i] == NULL || !sources[i][lane].is_data)
          continue;
        origin.is_data = TRUE;
        add_inputs (&origin.inputs, &sources[i][lane].inputs);
      }
      if (op->kind != WG_OP_COMPUTE && copied == 0 && origin.is_data)
        origin.inputs.count = WG_MAX_INPUTS + 1;
      computed |= (uint32_t) (copied == 0 && origin.is_data && result == 0) << lane;
      results[lane] = origin;
    }
  }
  return computed;
}
