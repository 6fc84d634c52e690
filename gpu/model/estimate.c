/* An estimate's life, and the names of its parts. */
#include "gpu/model/estimate.h"

const char *const wg_part_names[] = {
  [WG_PART_LAUNCH] = "launch",
  [WG_PART_BLOCK_LAUNCH] = "block-launch",
  [WG_PART_LATENCY] = "latency",
  [WG_PART_INSTRUCTIONS] = "instructions",
  [WG_PART_SPECIAL_FUNCTIONS] = "special-functions",
  [WG_PART_DOUBLES] = "doubles",
  [WG_PART_TENSOR_CORES] = "tensor-cores",
  [WG_PART_SHARED_MEMORY] = "shared-memory",
  [WG_PART_LOCAL_MEMORY] = "local-memory",
  [WG_PART_ATOMICS] = "atomics",
  [WG_PART_L1] = "l1",
  [WG_PART_L2] = "l2",
  [WG_PART_DEVICE_MEMORY] = "device-memory",
  NULL,
};

const char *const wg_remedy_kind_names[] = {
  [WG_REMEDY_COALESCE] = "coalesce",
  [WG_REMEDY_SPREAD_BANKS] = "spread-banks",
  [WG_REMEDY_FILL_LANES] = "fill-lanes",
  [WG_REMEDY_COMBINE_ATOMICS] = "combine-atomics",
  [WG_REMEDY_KEEP_IN_REGISTERS] = "keep-in-registers",
  [WG_REMEDY_USE_FLOATS] = "use-floats",
  [WG_REMEDY_TILE] = "tile",
  [WG_REMEDY_REUSE_IN_REGISTERS] = "reuse-in-registers",
  [WG_REMEDY_RAISE_OCCUPANCY] = "raise-occupancy",
  [WG_REMEDY_BALANCE_BLOCKS] = "balance-blocks",
  [WG_REMEDY_LARGER_BLOCKS] = "larger-blocks",
  [WG_REMEDY_MORE_BLOCKS] = "more-blocks",
  [WG_REMEDY_FEWER_BLOCKS] = "fewer-blocks",
  NULL,
};

static void
clear_line (void *line)
{
  g_free (((WgLineCost *) line)->note);
}

static void
clear_remedy (void *remedy)
{
  g_free (((WgRemedy *) remedy)->message);
}

WgEstimate *
wg_estimate_new (void)
{
  WgEstimate *self = g_atomic_rc_box_new0 (WgEstimate);
  self->lines = g_array_new (FALSE, TRUE, sizeof (WgLineCost));
  self->remedies = g_array_new (FALSE, TRUE, sizeof (WgRemedy));
  g_array_set_clear_func (self->lines, clear_line);
  g_array_set_clear_func (self->remedies, clear_remedy);
  return self;
}

WgEstimate *
wg_estimate_ref (WgEstimate *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_estimate (void *estimate)
{
  WgEstimate *self = estimate;
  g_free (self->device);
  g_array_unref (self->lines);
  g_array_unref (self->remedies);
}

void
wg_estimate_unref (WgEstimate *self)
{
  g_atomic_rc_box_release_full (self, clear_estimate);
}

const WgLineCost *
wg_estimate_find_line (const WgEstimate *self, WgLocation location)
{
  for (guint i = 0; i < self->lines->len; i++) {
    const WgLineCost *line = &g_array_index (self->lines, WgLineCost, i);
    if (wg_location_equal (line->location, location))
      return line;
  }
  return NULL;
}
