/* Combines the units' busy times with the warps' latency, wave by wave.
 *
 * Things that overlap take as long as the longest of them, and somewhat longer where two are alike, since
 * each then leaves the other idle at times. (aⁿ + bⁿ)^(1/n) has that shape. */
#include "gpu/estimate/times.h"

#include <math.h>

#define UNITS_POWER 5.0
#define LATENCY_POWER 2.5
/* The busiest of a hundred SMs is this many standard deviations above the mean. */
#define BUSIEST_DEVIATIONS 2.0

/* Where floats have all lanes of an SM, their unit is the scheduler's limit over again. */
static double
find_power (const double *busy_ns, WgUnit unit)
{
  gboolean is_hidden = unit == WG_UNIT_FLOAT
                           ? busy_ns[unit] <= busy_ns[WG_UNIT_ISSUE]
                           : unit == WG_UNIT_ISSUE && busy_ns[unit] < busy_ns[WG_UNIT_FLOAT];
  return is_hidden || busy_ns[unit] <= 0 ? 0 : pow (busy_ns[unit], UNITS_POWER);
}

static double
sum_powers (const double *busy_ns, uint32_t n_units)
{
  double sum = 0;
  for (WgUnit unit = 0; unit < n_units; unit++)
    sum += find_power (busy_ns, unit);
  return sum;
}

double
wg_times_join_units (const double *busy_ns, uint32_t n_units)
{
  return pow (sum_powers (busy_ns, n_units), 1 / UNITS_POWER);
}

double
wg_times_overlap (double latency_ns, double busy_ns)
{
  return pow (pow (MAX (latency_ns, 0), LATENCY_POWER) + pow (busy_ns, LATENCY_POWER), 1 / LATENCY_POWER);
}

WgTimes
wg_times_find (const WgDemand *demand)
{
  const double *ns = demand->hardware->ns;
  WgFigures sum = wg_demand_sum (demand);
  double n_blocks = (double) demand->n_blocks;
  double on_one_sm = ceil (n_blocks / demand->launch->device->n_sms);
  double at_once = MIN (on_one_sm, demand->blocks_per_sm);
  WgTimes self = { .launch_ns = ns[WG_COST_LAUNCH],
                   .block_start_ns = (on_one_sm - 1) * ns[WG_COST_BLOCK_START],
                   .blocks_at_once = (uint32_t) at_once };

  /* The more blocks an SM runs, the more their differences even out. */
  double most_share = MAX (demand->longest_ns / demand->alone_ns, 1 + demand->unevenness);
  double excess = MIN (1 + BUSIEST_DEVIATIONS * demand->unevenness * sqrt (at_once) / on_one_sm, most_share);
  double block_ns[WG_N_SM_UNITS];
  for (WgUnit unit = 0; unit < WG_N_SM_UNITS; unit++) {
    block_ns[unit] = sum.busy_ns[unit] / n_blocks;
    self.busy_ns[unit] = block_ns[unit] * on_one_sm * excess;
  }
  for (WgUnit unit = WG_N_SM_UNITS; unit < WG_N_UNITS; unit++)
    self.busy_ns[unit] = sum.busy_ns[unit];

  /* The atomics with which the last blocks end have nothing left to overlap with. */
  double tail_ns = demand->hot_spot.comes_last ? demand->hot_spot.busy_ns * at_once / on_one_sm : 0;
  double hot_ns = demand->hot_spot.busy_ns - tail_ns;
  double powers = sum_powers (self.busy_ns, WG_N_UNITS) + pow (self.block_start_ns, UNITS_POWER) +
                  pow (hot_ns, UNITS_POWER);
  double busy_ns = pow (powers, 1 / UNITS_POWER);

  /* What is left of a block's own time, when the units' part is taken out again. */
  double own_ns = MIN (wg_times_join_units (block_ns, WG_N_SM_UNITS), demand->alone_ns);
  double waiting_ns =
      pow (pow (demand->alone_ns, LATENCY_POWER) - pow (own_ns, LATENCY_POWER), 1 / LATENCY_POWER);
  double n_waves = floor (on_one_sm / at_once);
  double in_last_wave = on_one_sm - n_waves * at_once;
  double wave_ns = wg_times_overlap (waiting_ns, busy_ns * at_once / on_one_sm);
  double body_ns = n_waves * wave_ns +
                   (in_last_wave > 0 ? wg_times_overlap (waiting_ns, busy_ns * in_last_wave / on_one_sm) : 0);
  double busy_share = pow (busy_ns * at_once / on_one_sm / wave_ns, LATENCY_POWER);
  if (demand->longest_ns > body_ns) {
    busy_share *= body_ns / demand->longest_ns;
    body_ns = demand->longest_ns;
  }

  double tail_share = tail_ns / (body_ns + tail_ns);
  double share_a_power = powers > 0 ? (1 - tail_share) * busy_share / powers : 0;
  for (WgUnit unit = 0; unit < WG_N_UNITS; unit++)
    self.unit_shares[unit] = share_a_power * find_power (self.busy_ns, unit);
  self.block_start_share = share_a_power * pow (self.block_start_ns, UNITS_POWER);
  self.hot_spot_share = share_a_power * pow (hot_ns, UNITS_POWER) + tail_share;
  self.latency_share = (1 - tail_share) * (1 - busy_share);

  /* An empty kernel's time includes that of one block. Device memory is idle while the first blocks start. */
  gboolean uses_memory = sum.bytes.threads > 0;
  self.total_ns = self.launch_ns + tail_ns + MAX (body_ns - ns[WG_COST_BLOCK_LATENCY], 0) +
                  (uses_memory ? ns[WG_COST_STARTUP] + ns[WG_COST_RAMP] * busy_share : 0);
  return self;
}
