/* Samples a launch, finds its time, and puts the figures under the names that students see. */
#include "gpu/estimate/estimator.h"

#include "gpu/base/error.h"
#include "gpu/estimate/cache.h"
#include "gpu/estimate/explain.h"
#include "gpu/estimate/sample.h"
#include "gpu/model/estimate-words.h"

#include <glib/gi18n.h>
#include <math.h>

#define NS_A_MS 1e6
#define NS_A_S 1e9
/* The true time is likely within these factors, for a GPU whose kind of SM was measured and for any other. */
#define CALIBRATED_DOUBT 1.25
#define SCALED_DOUBT 1.6
/* What the model leaves out, such as conflicts among registers, mostly slows a kernel down. */
#define SLOWER_BY 1.05
/* Local memory that overflows L2 has been up to three times as slow as the model says. */
#define LOCAL_MEMORY_DOUBT 2
/* Blocks whose work differs by more than this have taken it from each other. */
#define MOST_UNEVENNESS_WITH_TICKETS 1.0
/* A remedy is a finding too if it gains this much. */
#define ADVISED_GAIN 1.3

static gboolean
check_coverage (const WgDemand *demand, const WgTimes *times, GError **error)
{
  const WgLaunch *launch = demand->launch;
  if (demand->retried_spot.updates * demand->hardware->ns[WG_COST_L2_LATENCY] > times->total_ns) {
    WgLocation location = wg_launch_locate (launch, demand->ops[demand->retried_spot.op].line);
    g_set_error (
        error, WG_ERROR, WG_ERROR_UNSUPPORTED,
        _ ("Many threads compete for one address on %s and try again when they lose, so the time depends on the order in which they run."),
        wg_location_describe (location, launch->kernel->file_name));
    return FALSE;
  }
  if (demand->takes_tickets && demand->unevenness > MOST_UNEVENNESS_WITH_TICKETS) {
    g_set_error_literal (
        error, WG_ERROR, WG_ERROR_UNSUPPORTED,
        _ ("The blocks share out their work as they run, so a few of them cannot stand for all."));
    return FALSE;
  }
  return TRUE;
}

/* A part that has several units is as busy as the busiest. */
static void
add_parts (WgEstimate *self, const WgDemand *demand, const WgTimes *times, const WgFigures *sum)
{
  for (WgUnit unit = 0; unit < WG_N_UNITS; unit++) {
    double busy_ms[WG_N_PARTS] = { 0 };
    for (const WgWork *work = demand->ops; sum->busy_ns[unit] > 0 && work < demand->ops + demand->n_ops;
         work++)
      busy_ms[wg_work_find_part (work, unit)] +=
          times->busy_ns[unit] / NS_A_MS * work->sum.busy_ns[unit] / sum->busy_ns[unit];
    for (WgPart part = 0; part < WG_N_PARTS; part++)
      self->busy_ms[part] = MAX (self->busy_ms[part], busy_ms[part]);
  }
  self->busy_ms[WG_PART_ATOMICS] = MAX (self->busy_ms[WG_PART_ATOMICS], demand->hot_spot.busy_ns / NS_A_MS);
  self->busy_ms[WG_PART_BLOCK_LAUNCH] = times->block_start_ns / NS_A_MS;

  /* Shared memory and L1 take turns at one unit, so neither alone shows how long that is idle. */
  double busiest_ms = 0;
  for (WgPart part = 0; part < WG_N_PARTS; part++)
    busiest_ms = MAX (busiest_ms, self->busy_ms[part]);
  for (WgUnit unit = 0; unit < WG_N_UNITS; unit++)
    busiest_ms = MAX (busiest_ms, times->busy_ns[unit] / NS_A_MS);
  double work_ms = (times->total_ns - times->launch_ns) / NS_A_MS;
  self->busy_ms[WG_PART_LATENCY] = MAX (work_ms - busiest_ms, 0);

  for (WgPart part = 0; part < WG_N_PARTS; part++)
    self->limit = self->busy_ms[part] > self->busy_ms[self->limit] ? part : self->limit;
  self->busy_ms[WG_PART_LAUNCH] = times->launch_ns / NS_A_MS;
  self->limit = work_ms < self->busy_ms[WG_PART_LAUNCH] ? WG_PART_LAUNCH : self->limit;
}

static void
add_peaks (WgEstimate *self, const WgDemand *demand, const WgFigures *sum)
{
  const double *ns = demand->hardware->ns;
  double n_sms = demand->launch->device->n_sms;
  self->peak_bytes_per_s = (WgLevels){
    .l1 = n_sms * WG_LINE_BYTES / ns[WG_COST_PASS] * NS_A_S,
    .l2 = WG_SECTOR_BYTES / ns[WG_COST_L2_SECTOR] * NS_A_S,
    .device_memory = demand->launch->device->peak_bytes_per_s,
  };
  WgCost cost = 2 * sum->double_flops > sum->flops ? WG_COST_DOUBLE : WG_COST_FLOAT;
  self->peak_flops_per_s = n_sms * 2 * WG_WARP_LANES / ns[cost] * NS_A_S;
}

static double
find_active_lanes (const WgDemand *demand, const WgFigures *sum)
{
  double lanes = 0;
  for (const WgWork *work = demand->ops; work < demand->ops + demand->n_ops; work++)
    lanes += work->sum.runs > 0 ? work->sum.instructions * work->sum.lanes / work->sum.runs : 0;
  return sum->instructions > 0 ? lanes / sum->instructions : WG_WARP_LANES;
}

static WgEstimate *
describe (const WgDemand *demand, const WgTimes *times)
{
  const WgDevice *device = demand->launch->device;
  WgFigures sum = wg_demand_sum (demand);
  WgEstimate *self = wg_estimate_new ();
  double doubt =
      (demand->hardware->has_measured_sms ? CALIBRATED_DOUBT : SCALED_DOUBT) + demand->sampling_error;

  self->device = g_strdup (device->name);
  self->calibrated = demand->hardware->is_calibrated;
  self->ms = times->total_ns / NS_A_MS;
  self->low_ms = self->ms * SLOWER_BY / doubt;
  self->high_ms = self->ms * SLOWER_BY * doubt;
  self->bytes = sum.bytes;
  self->flops = sum.flops;
  self->active_lanes = find_active_lanes (demand, &sum);
  self->blocks_sampled = demand->n_sampled;
  self->sms = device->n_sms;
  self->busy_sms = (uint32_t) MIN (demand->n_blocks, device->n_sms);
  self->warps_per_sm = times->blocks_at_once * demand->block_warps;
  self->waves = (double) demand->n_blocks / demand->blocks_per_sm / device->n_sms;
  add_parts (self, demand, times, &sum);
  self->high_ms *= self->limit == WG_PART_LOCAL_MEMORY ? LOCAL_MEMORY_DOUBT : 1;
  add_peaks (self, demand, &sum);
  return self;
}

WgEstimate *
wg_launch_estimate (WgLaunch *self, const WgOccupancy *occupancy, GCancellable *cancellable, GError **error)
{
  WgHardware hardware = { 0 };
  g_auto (WgDemand) demand = { 0 };
  if (self->kernel->is_debug) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_UNSUPPORTED,
                         _ ("The kernel is built with -G, and estimates are for optimised code only."));
    return NULL;
  }
  if (!wg_hardware_init (&hardware, self->device, error) ||
      !wg_demand_init_sampled (&demand, self, occupancy->blocks_per_sm, &hardware, cancellable, error))
    return NULL;

  WgTimes times = wg_times_find (&demand);
  if (!check_coverage (&demand, &times, error))
    return NULL;
  WgEstimate *estimate = describe (&demand, &times);
  wg_estimate_add_lines (estimate, &demand, &times);
  wg_estimate_add_remedies (estimate, &demand, &times, occupancy);
  return estimate;
}

static gboolean
find_finding_kind (const WgReport *report, WgRemedyKind remedy, WgFindingKind *kind)
{
  static const WgFindingKind kinds[WG_N_REMEDY_KINDS] = {
    [WG_REMEDY_FILL_LANES] = WG_FINDING_IDLE_LANES,
    [WG_REMEDY_COMBINE_ATOMICS] = WG_FINDING_ATOMIC_CONTENTION,
    [WG_REMEDY_KEEP_IN_REGISTERS] = WG_FINDING_LOCAL_MEMORY,
    [WG_REMEDY_USE_FLOATS] = WG_FINDING_DOUBLE_PRECISION,
    [WG_REMEDY_LARGER_BLOCKS] = WG_FINDING_SMALL_BLOCKS,
    [WG_REMEDY_MORE_BLOCKS] = WG_FINDING_FEW_BLOCKS,
  };
  *kind = kinds[remedy];
  return !wg_finding_kind_is_error (*kind) &&
         (*kind != WG_FINDING_IDLE_LANES || !wg_report_has_finding (report, WG_FINDING_DIVERGENCE));
}

void
wg_report_set_estimate (WgReport *self, WgEstimate *estimate)
{
  self->estimate = wg_estimate_ref (estimate);
  /* A launch that small is for looking at, and nobody waits for it. */
  if (estimate->limit == WG_PART_LAUNCH)
    return;

  for (guint i = 0; i < estimate->remedies->len; i++) {
    const WgRemedy *remedy = &g_array_index (estimate->remedies, WgRemedy, i);
    WgFindingKind kind = 0;
    if (remedy->gain < ADVISED_GAIN || !find_finding_kind (self, remedy->kind, &kind))
      continue;
    g_autofree char *gain = wg_remedy_format_gain (remedy);
    WgFinding finding = wg_finding_make (kind, remedy->location);
    finding.message = g_strdup_printf (_ ("%s (by an estimate, %s)"), remedy->message, gain);
    wg_report_add_finding (self, finding);
  }
}
