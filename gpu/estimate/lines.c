/* Shares the time out among the source lines, and says what the costly ones do. */
#include "gpu/estimate/explain.h"

#include <glib/gi18n.h>

#define LEAST_SHARE 0.0005
#define LEAST_NOTED_SHARE 0.05
#define WASTEFUL 1.5

double
wg_work_find_share (const WgDemand *demand, const WgTimes *times, const WgFigures *sum, uint32_t op,
                    WgPart *part)
{
  const WgWork *work = &demand->ops[op];
  double shares[WG_N_PARTS] = { 0 };
  for (WgUnit unit = 0; unit < WG_N_UNITS; unit++) {
    if (work->sum.busy_ns[unit] > 0)
      shares[wg_work_find_part (work, unit)] +=
          times->unit_shares[unit] * work->sum.busy_ns[unit] / sum->busy_ns[unit];
  }
  shares[WG_PART_LATENCY] = sum->wait_ns > 0 ? times->latency_share * work->sum.wait_ns / sum->wait_ns : 0;
  shares[WG_PART_ATOMICS] += op == demand->hot_spot.op ? times->hot_spot_share : 0;

  double share = 0;
  *part = WG_PART_INSTRUCTIONS;
  for (WgPart other = 0; other < WG_N_PARTS; other++) {
    share += shares[other];
    *part = shares[other] > shares[*part] ? other : *part;
  }
  return share;
}

static char *
describe_hot_spot (const WgDemand *demand, const WgArray *array)
{
  const WgHotSpot *spot = &demand->hot_spot;
  g_autofree char *element = wg_array_format_element (array, spot->offset);
  return spot->n_addresses == 1
             ? g_strdup_printf (_ ("About %.0f updates go to %s. The GPU makes them one at a time."),
                                spot->updates, element)
             : g_strdup_printf (
                   _ ("About %.0f updates go to a few neighbouring elements of %s. One slice of L2 has to make them all."),
                   spot->updates, array->name);
}

static char *
describe_access (const WgWork *work, const WgArray *array, WgPart part)
{
  const WgFigures *sum = &work->sum;
  double cost = sum->cost / sum->runs;
  double fewest = sum->fewest / sum->runs;
  g_autofree char *asked =
      g_format_size ((guint64) MIN (sum->bytes.threads + sum->bytes.shared_memory, (double) INT64_MAX));
  g_autofree char *moved = g_format_size ((guint64) MIN (sum->bytes.device_memory, (double) INT64_MAX));

  if (work->space == WG_SPACE_CONSTANT)
    return g_strdup_printf (
        _ ("A warp reads %.3g addresses of %s at once, and constant memory serves one at a time."), cost,
        array->name);
  if (work->space == WG_SPACE_SHARED && cost > WASTEFUL * fewest)
    return g_strdup_printf (_ ("A warp takes %.3g passes over the banks for %s, where %.3g would do."), cost,
                            array->name, fewest);
  if (work->space == WG_SPACE_SHARED)
    return g_strdup_printf (_ ("Threads move %s to or from %s, in shared memory."), asked, array->name);
  if (cost > WASTEFUL * fewest && cost - fewest >= 2)
    return g_strdup_printf (_ ("A warp touches %.3g sectors of %s, where %.3g would hold the data."), cost,
                            array->name, fewest);
  if (part == WG_PART_LATENCY)
    return g_strdup_printf (_ ("Warps can do nothing until their values of %s have come."), array->name);
  return g_strdup_printf (work->writes
                              ? _ ("Threads store %s to %s, and %s of that goes on to device memory.")
                              : _ ("Threads load %s from %s, and %s of that comes from device memory."),
                          asked, array->name, moved);
}

/* An unrolled loop has many ops for one access of the source. */
static WgWork
join_copies (const WgDemand *demand, const WgWork *work)
{
  WgWork all = *work;
  for (const WgWork *other = demand->ops; other < demand->ops + demand->n_ops; other++) {
    if (other != work && other->line == work->line && other->array == work->array &&
        other->writes == work->writes)
      wg_figures_add (&all.sum, &other->sum, 1);
  }
  return all;
}

/* @op is the costliest of its line, and @line has the sums of them all. */
static char *
describe (const WgDemand *demand, uint32_t op, const WgFigures *line, WgPart part)
{
  const WgWork *work = &demand->ops[op];
  const WgArray *array = work->array == WG_NO_ARRAY ? NULL : &demand->launch->arrays[work->array].array;
  double threads = (double) demand->n_blocks * (double) wg_dim3_volume (demand->launch->block);
  double lanes = line->lanes / line->runs;

  if (work->space == WG_SPACE_LOCAL)
    return g_strdup (_ ("A thread’s own array lies in local memory, which is as slow as global memory."));
  if (part == WG_PART_ATOMICS && array != NULL && op == demand->hot_spot.op &&
      demand->hot_spot.busy_ns > work->sum.busy_ns[WG_UNIT_L2])
    return describe_hot_spot (demand, array);
  WgWork access = join_copies (demand, work);
  gboolean computes = part >= WG_PART_INSTRUCTIONS && part <= WG_PART_TENSOR_CORES;
  if (array != NULL && !computes && access.sum.cost > 0)
    return describe_access (&access, array, part);
  if (part == WG_PART_TENSOR_CORES)
    return g_strdup (_ ("It multiplies tiles on the tensor cores."));
  if (part == WG_PART_DOUBLES)
    return g_strdup (_ ("It computes with doubles, for which the GPU has fewer units than for floats."));
  if (part == WG_PART_SPECIAL_FUNCTIONS)
    return g_strdup (_ ("Divisions, roots, sines, powers and conversions share a few slow units."));
  return g_strdup_printf (
      _ ("Machine instructions for each thread: about %.0f, with %.0f of 32 lanes active."),
      MAX (line->instructions * lanes / threads, 1), lanes);
}

typedef struct {
  WgFigures sum;
  double share;
  double part_shares[WG_N_PARTS];
  double op_share;
  uint32_t op; /* the costliest */
} Line;

void
wg_estimate_add_lines (WgEstimate *self, const WgDemand *demand, const WgTimes *times)
{
  WgFigures sum = wg_demand_sum (demand);
  guint n_lines = demand->launch->kernel->module->lines->len;
  g_autofree Line *lines = g_new0 (Line, n_lines);
  for (uint32_t op = 0; op < demand->n_ops; op++) {
    WgPart part = 0;
    double share = wg_work_find_share (demand, times, &sum, op, &part);
    Line *line = &lines[demand->ops[op].line];
    wg_figures_add (&line->sum, &demand->ops[op].sum, 1);
    line->share += share;
    line->part_shares[part] += share;
    line->op = share > line->op_share ? op : line->op;
    line->op_share = MAX (line->op_share, share);
  }

  for (WgLineIndex index = 1; index < n_lines; index++) {
    const Line *line = &lines[index];
    WgLineCost cost = { wg_launch_locate (demand->launch, index), line->share };
    if (line->share < LEAST_SHARE)
      continue;
    for (WgPart part = 0; part < WG_N_PARTS; part++)
      cost.part = line->part_shares[part] > line->part_shares[cost.part] ? part : cost.part;
    cost.note = line->share < LEAST_NOTED_SHARE ? NULL : describe (demand, line->op, &line->sum, cost.part);

    /* A function that is inlined in several places has an index for each. */
    WgLineCost *known = (WgLineCost *) wg_estimate_find_line (self, cost.location);
    if (known == NULL) {
      g_array_append_val (self->lines, cost);
      continue;
    }
    known->share += cost.share;
    known->note = known->note != NULL ? known->note : g_steal_pointer (&cost.note);
    g_free (cost.note);
  }
}
