/* From what a launch asks of each unit to its time. */
#pragma once

#include "gpu/estimate/demand.h"

typedef struct {
  double total_ns;
  double launch_ns;           /* of that, what an empty kernel takes */
  double busy_ns[WG_N_UNITS]; /* on the busiest SM */
  double block_start_ns;

  /* How much of the time after the launch is owed to each cause. They add up to 1. */
  double unit_shares[WG_N_UNITS];
  double latency_share;
  double block_start_share;
  double hot_spot_share;

  uint32_t blocks_at_once; /* on an SM */
} WgTimes;

WgTimes wg_times_find (const WgDemand *demand);

/* The time that the first @n_units take together. They work side by side, but not perfectly. */
double wg_times_join_units (const double *busy_ns, uint32_t n_units);
/* The same for warps that wait on their results, and units that are busy. */
double wg_times_overlap (double latency_ns, double busy_ns);
