/* Sums and copies of a launch's demand. */
#include "gpu/estimate/demand.h"

void
wg_demand_clear (WgDemand *self)
{
  g_clear_pointer (&self->ops, g_free);
}

void
wg_demand_init_copy (WgDemand *self, const WgDemand *other)
{
  *self = *other;
  self->ops = g_memdup2 (other->ops, other->n_ops * sizeof *other->ops);
}

void
wg_figures_add (WgFigures *self, const WgFigures *other, double factor)
{
  double *ours = (double *) self;
  const double *theirs = (const double *) other;
  for (size_t i = 0; i < sizeof *self / sizeof *ours; i++)
    ours[i] += factor * theirs[i];
}

WgFigures
wg_demand_sum (const WgDemand *self)
{
  WgFigures sum = { 0 };
  for (uint32_t i = 0; i < self->n_ops; i++)
    wg_figures_add (&sum, &self->ops[i].sum, 1);
  return sum;
}

WgPart
wg_work_find_part (const WgWork *self, WgUnit unit)
{
  if (unit < WG_UNIT_SPECIAL || unit == WG_UNIT_BARRIER)
    return WG_PART_INSTRUCTIONS;
  if (unit == WG_UNIT_TENSOR)
    return WG_PART_TENSOR_CORES;
  if (unit <= WG_UNIT_DOUBLE)
    return unit == WG_UNIT_DOUBLE ? WG_PART_DOUBLES : WG_PART_SPECIAL_FUNCTIONS;
  if (self->space == WG_SPACE_LOCAL)
    return WG_PART_LOCAL_MEMORY;
  if (unit == WG_UNIT_MEMORY)
    return WG_PART_DEVICE_MEMORY;
  if (self->is_atomic)
    return WG_PART_ATOMICS;
  if (unit > WG_UNIT_L1)
    return WG_PART_L2;
  return self->space == WG_SPACE_SHARED || self->joins_threads ? WG_PART_SHARED_MEMORY : WG_PART_L1;
}
