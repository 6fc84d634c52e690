/* Keeps a clock for each warp. An op begins when its sources are there; loads begin as early as the assembler
 * could have put them; and a barrier sets all clocks to the latest. */
#include "gpu/estimate/meter.h"

#include "gpu/estimate/times.h"

/* The simulator makes a call lane by lane. */
#define CALL_EFFORT 100

static WgResult *
get_result (const WgWarpMeter *warp, uint32_t slot)
{
  return &warp->results[slot / WG_CACHE_LINE_BYTES];
}

static WgResult
find_start (const WgWarpMeter *warp, const WgOp *op, uint32_t index)
{
  WgResult start = { warp->floor_ns, index };
  if (op->guard != WG_NO_SLOT && get_result (warp, op->guard)->ready_ns > start.ready_ns)
    start = *get_result (warp, op->guard);
  for (uint32_t i = op->n_results; i < op->n_operands; i++) {
    const WgResult *source = get_result (warp, op->call.slots[i]);
    start = source->ready_ns > start.ready_ns ? *source : start;
  }
  return start;
}

/* Returns its latency, and may put @start off. */
static double
make_access (WgMeter *self, WgWarp *warp, const WgOp *op, uint32_t lanes, WgResult *start)
{
  WgWarpMeter *meter = &self->warps[warp->index];
  const WgSchedule *schedule = self->sm->schedule;
  const WgOpPlan *plan = &schedule->ops[wg_code_index_op (self->sm->code, op)];
  if (wg_op_writes (op)) {
    start->ready_ns = MAX (start->ready_ns, meter->stored_ns);
    meter->stored_ns = op->is_async ? meter->stored_ns : start->ready_ns;
    return wg_meter_access (self, warp, op, lanes, start->ready_ns);
  }

  /* Each load that is under way takes registers. */
  uint32_t n_ahead = CLAMP (schedule->n_loads_ahead / (MAX (op->parts, 1) * MAX (op->part_bytes / 4, 1)), 2,
                            WG_MAX_LOADS_AHEAD);
  double freed_ns = meter->loads_ns[(meter->n_loads - n_ahead) % WG_MAX_LOADS_AHEAD];
  start->ready_ns = MAX (start->ready_ns, MAX (freed_ns, plan->passes_stores ? 0 : meter->stored_ns));
  double latency_ns = wg_meter_access (self, warp, op, lanes, start->ready_ns);
  meter->loads_ns[meter->n_loads++ % WG_MAX_LOADS_AHEAD] = start->ready_ns + latency_ns;
  return latency_ns;
}

static void
time_op (WgMeter *self, WgWarp *warp, const WgOp *op, uint32_t index, uint32_t lanes)
{
  WgWarpMeter *meter = &self->warps[warp->index];
  const WgOpPlan *plan = &self->sm->schedule->ops[index];
  WgResult start = find_start (meter, op, index);
  double latency_ns = plan->latency_ns;
  if (op->kind >= WG_OP_LOAD && op->kind <= WG_OP_ATOMIC && wg_warp_guard (warp, op, lanes) != 0)
    latency_ns = make_access (self, warp, op, wg_warp_guard (warp, op, lanes), &start);
  if (op->kind == WG_OP_TEXTURE && wg_warp_guard (warp, op, lanes) != 0)
    latency_ns += make_access (self, warp, op, wg_warp_guard (warp, op, lanes), &start);

  /* The warp goes on without the data of an asynchronous copy, until it is told to wait. */
  if (op->is_async)
    meter->burst_end_ns = MAX (meter->burst_end_ns, start.ready_ns);
  if (op->kind == WG_OP_WAIT && (int64_t) op->offset <= 0)
    start.ready_ns = MAX (start.ready_ns, meter->burst_end_ns);
  if (start.ready_ns > meter->clock_ns && !op->is_async && (plan->issue_ns > 0 || op->kind == WG_OP_WAIT)) {
    self->tallies->ops[start.cause].wait_ns += meter->weight * (start.ready_ns - meter->clock_ns);
    meter->clock_ns = start.ready_ns;
  }

  if (plan->is_serial) {
    start.ready_ns = meter->clock_ns;
    meter->clock_ns += latency_ns;
  } else {
    meter->clock_ns += plan->issue_ns;
  }
  WgResult result = { start.ready_ns + latency_ns,
                      start.ready_ns - meter->floor_ns > 4 * latency_ns ? start.cause : index };
  for (uint32_t i = 0; i < op->n_results; i++)
    *get_result (meter, op->call.slots[i]) = result;
  if (plan->is_serial && op->kind == WG_OP_COMPUTE)
    meter->floor_ns = meter->clock_ns;
}

static void
begin_segment (WgMeter *self, WgWarp *warp, WgLaneGroup group)
{
  WgWarpMeter *meter = &self->warps[warp->index];
  const WgSegmentPlan *plan = &self->sm->schedule->segments[group.segment];
  meter->weight = self->skipper == NULL ? 1 : wg_skipper_enter (self->skipper, warp, group);
  meter->n_rounds = group.segment == meter->previous ? meter->n_rounds + 1 : 0;
  gboolean follows_exchange = group.segment == meter->previous + 1 &&
                              wg_block_segment (self->block, meter->previous)->last->kind == WG_OP_EXCHANGE;
  if (!plan->continues && !follows_exchange && (plan->n_copies == 0 || meter->n_rounds % plan->n_copies == 0))
    meter->floor_ns = meter->clock_ns;
  meter->previous = group.segment;

  self->tallies->runs[group.segment] += meter->weight;
  self->tallies->lanes[group.segment] += meter->weight * wg_lanes_count (group.lanes);
  for (WgUnit unit = 0; unit < WG_N_FIXED_UNITS; unit++)
    self->busy_ns[unit] += meter->weight * plan->busy_ns[unit];
}

/* An access with no active lane still takes its turn at L1. */
static void
issue_idle_accesses (WgMeter *self, const WgSegment *segment, double weight)
{
  for (const WgOp *op = segment->ops; op < segment->last; op++) {
    uint32_t index = wg_code_index_op (self->sm->code, op);
    if (op->kind >= WG_OP_LOAD && op->kind <= WG_OP_ATOMIC && !self->sm->schedule->ops[index].is_free)
      wg_meter_charge (self, &self->tallies->ops[index], WG_UNIT_L1, weight * self->sm->ns[WG_COST_PASS]);
  }
}

static void
run_segment (WgBlock *block, WgWarp *warp, WgLaneGroup group)
{
  WgMeter *self = block->setup.user_data;
  WgWarpMeter *meter = &self->warps[warp->index];
  const WgSegment *segment = wg_block_segment (block, group.segment);
  double start_ns = meter->clock_ns;

  begin_segment (self, warp, group);
  uint32_t index = wg_code_index_op (block->code, segment->ops);
  for (const WgOp *op = segment->ops; op <= segment->last; op++, index++) {
    self->sm->ops[index].line = wg_warp_line (warp, op);
    time_op (self, warp, op, index, group.lanes);
    if (self->skipper != NULL && self->sm->schedule->ops[index].is_test)
      wg_skipper_watch_test (self->skipper, warp, group.segment, op);
    if (op != segment->last)
      wg_warp_run_op (block, warp, op, group.lanes);
  }

  if (segment->next == group.segment + 1 && self->sm->schedule->segments[segment->next].is_predicated &&
      wg_warp_guard (warp, segment->last, group.lanes) == group.lanes)
    issue_idle_accesses (self, segment + 1, meter->weight);

  /* Even a loop of free instructions must come to the horizon. */
  meter->clock_ns = MAX (meter->clock_ns, start_ns + self->sm->ns[WG_COST_ISSUE]);
  meter->elapsed_ns += meter->weight * (meter->clock_ns - start_ns);
  self->sm->effort += segment->n_ops + (segment->last->kind == WG_OP_CALL ? CALL_EFFORT : 2);
  if (meter->clock_ns > self->sm->horizon_ns && block->state == WG_BLOCK_RUNNING)
    block->state = WG_BLOCK_WAITING;
}

WgMeter *
wg_meter_new (WgSm *sm, uint32_t place, WgWorkingCopy *memory, WgPlan *plan, GError **error)
{
  g_autofree WgMeter *self = g_new0 (WgMeter, 1);
  self->sm = sm;
  self->place = place;
  self->block = wg_block_new (
      &(WgBlockSetup){ sm->code, memory, plan, .sample = &self->index, .user_data = self }, error);
  if (self->block == NULL)
    return NULL;

  self->block->run_segment = run_segment;
  for (uint32_t i = 0; i < self->block->n_warps; i++)
    self->warps[i].results = g_new (WgResult, sm->code->register_bytes / WG_CACHE_LINE_BYTES);
  return g_steal_pointer (&self);
}

void
wg_meter_free (WgMeter *self)
{
  for (uint32_t i = 0; i < self->block->n_warps; i++)
    g_free (self->warps[i].results);
  g_clear_pointer (&self->skipper, wg_skipper_free);
  wg_block_free (self->block);
  g_free (self);
}

void
wg_meter_begin (WgMeter *self, uint64_t index, WgTallies *tallies, WgPace pace)
{
  self->index = index;
  self->tallies = tallies;
  g_clear_pointer (&self->skipper, wg_skipper_free);
  self->skipper = pace.rounds == 0 ? NULL : wg_skipper_new (self->sm->loops, pace);
  memset (self->busy_ns, 0, sizeof self->busy_ns);
  memset (self->total_ns, 0, sizeof self->total_ns);
  self->latency_ns = self->alone_ns = 0;

  for (WgWarpMeter *warp = self->warps; warp < self->warps + self->block->n_warps; warp++) {
    *warp = (WgWarpMeter){ .results = warp->results, .previous = WG_NO_SEGMENT - 1 };
    memset (warp->results, 0, self->sm->code->register_bytes / WG_CACHE_LINE_BYTES * sizeof *warp->results);
  }
  wg_block_begin (self->block, 0);
}

/* All warps meet, at a barrier or at the block's end. That takes @extra_ns after the last has come. */
static void
end_phase (WgMeter *self, double weight, double extra_ns)
{
  uint32_t n_warps = self->block->n_warps;
  double clock_ns = 0;
  double elapsed_ns = 0;
  for (uint32_t i = 0; i < n_warps; i++) {
    clock_ns = MAX (clock_ns, self->warps[i].clock_ns);
    elapsed_ns = MAX (elapsed_ns, self->warps[i].elapsed_ns);
  }
  for (uint32_t i = 0; i < n_warps; i++) {
    self->warps[i].clock_ns = clock_ns + extra_ns;
    self->warps[i].elapsed_ns = elapsed_ns + weight * extra_ns;
  }

  double phase_ns = elapsed_ns - self->latency_ns;
  self->latency_ns = elapsed_ns + weight * extra_ns;
  for (WgUnit unit = 0; unit < WG_N_UNITS; unit++) {
    self->total_ns[unit] += self->busy_ns[unit];
    self->busy_ns[unit] *= unit <= WG_UNIT_TENSOR ? MAX ((double) WG_N_SCHEDULERS / n_warps, 1) : 1;
  }
  self->alone_ns +=
      wg_times_overlap (phase_ns, wg_times_join_units (self->busy_ns, WG_N_SM_UNITS)) + weight * extra_ns;
  memset (self->busy_ns, 0, sizeof self->busy_ns);
}

static void
end_block (WgMeter *self)
{
  const double *ns = self->sm->ns;
  gboolean has_stored = FALSE;
  for (uint32_t i = 0; i < self->block->n_warps; i++)
    has_stored |= self->warps[i].has_stored;
  end_phase (self, 1,
             ns[WG_COST_BLOCK_LATENCY] + (self->block->n_warps - 1) * ns[WG_COST_WARP_START] +
                 (has_stored ? ns[WG_COST_STORE_LATENCY] : 0));
  self->block->state = WG_BLOCK_DONE;
  self->tallies->n_blocks++;
  self->tallies->latency_ns += self->latency_ns;
  self->tallies->alone_ns += self->alone_ns;
}

void
wg_meter_step (WgMeter *self, double *next_ns)
{
  WgBlock *block = self->block;
  const double *ns = self->sm->ns;
  for (uint32_t i = 0; i < block->n_warps && block->state == WG_BLOCK_RUNNING; i++) {
    WgWarpMeter *meter = &self->warps[i];
    if (block->warps[i].live == 0)
      continue;
    if (meter->clock_ns <= self->sm->horizon_ns) {
      if (!wg_warp_run (block, &block->warps[i]))
        continue;

      uint32_t phase = block->log.phase;
      block->state = block->state == WG_BLOCK_WAITING ? WG_BLOCK_RUNNING : block->state;
      wg_block_update_barriers (block, &block->warps[i]);
      if (block->log.phase != phase)
        end_phase (self, meter->weight, ns[WG_COST_BARRIER_LATENCY]);
    }
    *next_ns = MIN (*next_ns, meter->clock_ns);
  }
  if (block->n_live_warps == 0 && block->state == WG_BLOCK_RUNNING)
    end_block (self);
}
