/* Tries changes of the code. Each says which ops it is about, and what it would leave of their figures. */
#include "gpu/estimate/remedies.h"

#include "gpu/estimate/cache.h"
#include "gpu/estimate/sample.h"

#include <glib/gi18n.h>

#define LEAST_GAIN 1.15
#define MOST_REMEDIES 4
#define WASTEFUL 1.5
/* Of its uses of each value, a tile or a few registers can save all but about this share. */
#define LEFT_BY_REUSE 0.25
#define TILE_PASSES 0.75
#define LEAST_REUSE 8
#define FEW_LANES 20

void
wg_adviser_settle (const WgAdviser *self, WgDemand *changed)
{
  const WgDemand *before = self->demand;
  WgFigures sum = wg_demand_sum (changed);
  double n_warps = (double) changed->n_blocks * changed->block_warps;
  double fixed_ns = MIN (before->hardware->ns[WG_COST_BLOCK_LATENCY], before->latency_ns);
  double wait_share = sum.wait_ns / n_warps /
                      MAX (self->sum.wait_ns / (double) before->n_blocks / before->block_warps, DBL_MIN);
  double busy_ns = wg_times_join_units (sum.busy_ns, WG_N_SM_UNITS) / (double) changed->n_blocks;
  double was_busy_ns = wg_times_join_units (self->sum.busy_ns, WG_N_SM_UNITS) / (double) before->n_blocks;

  changed->latency_ns = fixed_ns + (before->latency_ns - fixed_ns) * wait_share;
  changed->alone_ns = before->alone_ns * wg_times_overlap (changed->latency_ns, busy_ns) /
                      wg_times_overlap (before->latency_ns, was_busy_ns);
  changed->longest_ns *= changed->alone_ns / before->alone_ns;
}

/* A launch is offered only if a sample of it keeps within its arrays. Its gain is then that sample's. */
static void
try_launch (const WgAdviser *self, WgRemedy *remedy, uint32_t blocks_per_sm)
{
  g_autoptr (WgLaunch) launch = wg_launch_copy (self->demand->launch);
  g_auto (WgDemand) tried = { 0 };
  launch->grid = remedy->grid;
  launch->block = remedy->block;
  remedy->has_launch = wg_demand_init_sampled (&tried, launch, blocks_per_sm, self->demand->hardware,
                                               self->demand->cancellable, NULL) &&
                       !tried.has_bad_access;
  if (remedy->has_launch)
    remedy->gain = self->times->total_ns / wg_times_find (&tried).total_ns;
}

void
wg_adviser_offer (const WgAdviser *self, WgRemedy remedy, const WgDemand *changed)
{
  remedy.gain = self->times->total_ns / wg_times_find (changed).total_ns;
  if (remedy.has_launch && remedy.gain >= LEAST_GAIN)
    try_launch (self, &remedy, changed->blocks_per_sm);
  if (remedy.gain >= LEAST_GAIN)
    g_array_append_val (self->estimate->remedies, remedy);
  else
    g_free (remedy.message);
}

static void
scale_units (WgFigures *sum, WgUnit first, WgUnit last, double factor)
{
  for (WgUnit unit = first; unit <= last; unit++)
    sum->busy_ns[unit] *= factor;
}

/* Each of these returns whether it has changed @work. */
typedef gboolean (*Change) (const WgAdviser *self, WgWork *work);

static gboolean
coalesce (const WgAdviser *self, WgWork *work)
{
  WgFigures *sum = &work->sum;
  if (work->space != WG_SPACE_GLOBAL || work->is_atomic || sum->cost <= WASTEFUL * sum->fewest)
    return FALSE;

  const double *ns = self->demand->hardware->ns;
  double sectors = MIN (sum->fewest, sum->bytes.l2 / WG_SECTOR_BYTES);
  sum->busy_ns[WG_UNIT_L1] =
      MAX (sum->fewest * WG_SECTOR_BYTES / WG_LINE_BYTES, sum->runs) * ns[WG_COST_PASS];
  sum->busy_ns[work->writes ? WG_UNIT_SEND : WG_UNIT_FETCH] =
      sectors * ns[work->writes ? WG_COST_SEND : WG_COST_FETCH];
  sum->busy_ns[WG_UNIT_L2] = sectors * ns[work->writes ? WG_COST_L2_WRITE : WG_COST_L2_SECTOR];
  sum->busy_ns[WG_UNIT_MEMORY] *= MIN (sum->bytes.threads / MAX (sum->bytes.device_memory, 1), 1);
  return TRUE;
}

static gboolean
spread_banks (const WgAdviser *self G_GNUC_UNUSED, WgWork *work)
{
  WgFigures *sum = &work->sum;
  if (work->space != WG_SPACE_SHARED || work->is_atomic || sum->cost <= WASTEFUL * sum->fewest)
    return FALSE;
  sum->busy_ns[WG_UNIT_L1] *= sum->fewest / sum->cost;
  return TRUE;
}

/* Lanes that a small block lacks are another matter. */
static double
find_lane_share (const WgAdviser *self, const WgWork *work)
{
  double lanes_a_warp = (double) wg_dim3_volume (self->demand->launch->block) / self->demand->block_warps;
  return work->sum.runs > 0 ? work->sum.lanes / work->sum.runs / lanes_a_warp : 1;
}

/* What only some lanes do once, such as storing their block's result, cannot be shared out. */
static gboolean
fill_lanes (const WgAdviser *self, WgWork *work)
{
  double share = find_lane_share (self, work);
  if (share * WG_WARP_LANES > FEW_LANES ||
      work->sum.runs <= (double) self->demand->n_blocks * self->demand->block_warps)
    return FALSE;
  scale_units (&work->sum, WG_UNIT_ISSUE, WG_UNIT_L1, share);
  work->sum.wait_ns *= share;
  return TRUE;
}

gboolean
wg_demand_updates_once_a_block (const WgDemand *self)
{
  return self->hot_spot.updates <= WASTEFUL * (double) self->n_blocks * self->hot_spot.n_addresses;
}

static gboolean
combine_atomics (const WgAdviser *self, WgWork *work)
{
  if (work->space == WG_SPACE_GLOBAL && wg_demand_updates_once_a_block (self->demand))
    return FALSE;
  gboolean is_hot = work->line == self->demand->ops[self->demand->hot_spot.op].line &&
                    self->demand->hot_spot.busy_ns > self->sum.busy_ns[WG_UNIT_L2];
  if (!work->is_atomic || (work->space == WG_SPACE_SHARED ? work->sum.cost <= 4 * work->sum.runs : !is_hot))
    return FALSE;
  scale_units (&work->sum, WG_UNIT_L1, WG_UNIT_L2, 1.0 / WG_WARP_LANES);
  return TRUE;
}

static gboolean
keep_in_registers (const WgAdviser *self G_GNUC_UNUSED, WgWork *work)
{
  if (work->space != WG_SPACE_LOCAL || work->sum.bytes.threads == 0)
    return FALSE;
  scale_units (&work->sum, WG_UNIT_L1, WG_UNIT_MEMORY, 0);
  work->sum.wait_ns = 0;
  return TRUE;
}

static gboolean
use_floats (const WgAdviser *self, WgWork *work)
{
  if (work->sum.busy_ns[WG_UNIT_DOUBLE] == 0)
    return FALSE;
  const double *ns = self->demand->hardware->ns;
  work->sum.busy_ns[WG_UNIT_DOUBLE] = work->sum.busy_ns[WG_UNIT_SPECIAL] = 0;
  work->sum.wait_ns *=
      ns[WG_COST_ARITHMETIC_LATENCY] / MAX (ns[WG_COST_DOUBLE_LATENCY], 4 * ns[WG_COST_DOUBLE]);
  return TRUE;
}

/* A tile is read from shared memory instead, where a row's neighbouring values come in one load. */
static gboolean
tile (const WgAdviser *self, WgWork *work)
{
  WgFigures *sum = &work->sum;
  if (work->space != WG_SPACE_GLOBAL || work->writes || self->sum.bytes.shared_memory > 0 ||
      self->sum.bytes.threads < LEAST_REUSE * self->sum.bytes.device_memory || sum->runs == 0)
    return FALSE;
  sum->busy_ns[WG_UNIT_L1] =
      MIN (sum->busy_ns[WG_UNIT_L1], TILE_PASSES * sum->runs * self->demand->hardware->ns[WG_COST_PASS]);
  sum->wait_ns *= LEFT_BY_REUSE;
  scale_units (sum, WG_UNIT_FETCH, WG_UNIT_L2,
               MIN (LEFT_BY_REUSE * sum->bytes.threads / MAX (sum->bytes.l2, 1), 1));
  return TRUE;
}

static gboolean
reuse_in_registers (const WgAdviser *self, WgWork *work)
{
  if (work->space != WG_SPACE_SHARED || work->writes || work->sum.runs == 0 ||
      self->sum.bytes.shared_memory < LEAST_REUSE * self->sum.bytes.threads ||
      self->sum.flops * WG_BANK_BYTES < self->sum.bytes.shared_memory / 2)
    return FALSE;
  scale_units (&work->sum, WG_UNIT_ISSUE, WG_UNIT_L1, LEFT_BY_REUSE);
  work->sum.wait_ns *= LEFT_BY_REUSE;
  return TRUE;
}

/* @work is the costliest op that the remedy changes. */
static char *
word (const WgAdviser *self, WgRemedyKind kind, const WgWork *work)
{
  const WgLaunch *launch = self->demand->launch;
  const char *name = work->array == WG_NO_ARRAY ? "?" : launch->arrays[work->array].array.name;
  switch (kind) {
  case WG_REMEDY_COALESCE:
    return g_strdup_printf (work->writes
                                ? _ ("let threads that are neighbours in x write neighbouring elements of %s")
                                : _ ("let threads that are neighbours in x read neighbouring elements of %s"),
                            name);
  case WG_REMEDY_SPREAD_BANKS:
    return g_strdup_printf (
        _ ("lanes meet in one bank of %s; pad it, or let neighbouring threads take neighbouring elements"),
        name);
  case WG_REMEDY_FILL_LANES:
    return g_strdup_printf (
        _ ("only %.0f of a warp’s 32 lanes work here; give its threads equal work, or let them share the long pieces"),
        MAX (work->sum.lanes / work->sum.runs, 1));
  case WG_REMEDY_COMBINE_ATOMICS:
    return g_strdup_printf (
        work->space == WG_SPACE_SHARED || self->demand->hot_spot.n_addresses == 1
            ? _ ("updates of %s queue; add up within the warp or the block, and then update it once")
            : _ ("updates of %s queue; let each block update a copy in shared memory, and add that once"),
        name);
  case WG_REMEDY_KEEP_IN_REGISTERS:
    return work->sum.runs == 0
               ? g_strdup (_ (
                     "registers spill to slow local memory; keep fewer values at once, or allow more registers"))
               : g_strdup (_ (
                     "an array lies in slow local memory; do without it, or keep it small and index it by constants"));
  case WG_REMEDY_USE_FLOATS:
    return g_strdup_printf (
        _ ("doubles are slow on the %s; if floats will do, write 0.5f for 0.5 and powf for pow"),
        launch->device->name);
  case WG_REMEDY_TILE:
    return g_strdup_printf (
        _ ("threads load the same values of %s again and again; let each block keep a tile in shared memory"),
        name);
  default:
    return g_strdup_printf (
        _ ("let each thread work out several results, so that a value from %s is used several times"), name);
  }
}

static void
try_change (const WgAdviser *self, WgRemedyKind kind, Change change)
{
  g_auto (WgDemand) changed = { 0 };
  wg_demand_init_copy (&changed, self->demand);
  const WgWork *costliest = NULL;
  double highest = -1;
  for (uint32_t op = 0; op < changed.n_ops; op++) {
    WgPart part = 0;
    double share = change (self, &changed.ops[op])
                       ? wg_work_find_share (self->demand, self->times, &self->sum, op, &part)
                       : -1;
    costliest = share > highest ? &self->demand->ops[op] : costliest;
    highest = MAX (highest, share);
  }
  if (costliest == NULL)
    return;

  if (kind == WG_REMEDY_COMBINE_ATOMICS)
    changed.hot_spot.busy_ns /= WG_WARP_LANES;
  wg_adviser_settle (self, &changed);
  wg_adviser_offer (
      self,
      (WgRemedy){ kind, wg_launch_locate (changed.launch, costliest->line), word (self, kind, costliest) },
      &changed);
}

static int
compare_gains (const WgRemedy *a, const WgRemedy *b)
{
  return (a->gain < b->gain) - (a->gain > b->gain);
}

void
wg_estimate_add_remedies (WgEstimate *self, const WgDemand *demand, const WgTimes *times,
                          const WgOccupancy *occupancy)
{
  static const Change changes[] = {
    [WG_REMEDY_COALESCE] = coalesce,
    [WG_REMEDY_SPREAD_BANKS] = spread_banks,
    [WG_REMEDY_FILL_LANES] = fill_lanes,
    [WG_REMEDY_COMBINE_ATOMICS] = combine_atomics,
    [WG_REMEDY_KEEP_IN_REGISTERS] = keep_in_registers,
    [WG_REMEDY_USE_FLOATS] = use_floats,
    [WG_REMEDY_TILE] = tile,
    [WG_REMEDY_REUSE_IN_REGISTERS] = reuse_in_registers,
  };
  WgAdviser adviser = { self, demand, times, occupancy, wg_demand_sum (demand) };
  for (WgRemedyKind kind = 0; kind < G_N_ELEMENTS (changes); kind++)
    try_change (&adviser, kind, changes[kind]);
  wg_adviser_try_launches (&adviser);

  g_array_sort (self->remedies, (GCompareFunc) compare_gains);
  g_array_set_size (self->remedies, MIN (self->remedies->len, MOST_REMEDIES));
}
