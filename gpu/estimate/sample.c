/* Chooses the blocks of a sample, and runs them in groups that stand for what one SM holds at once. */
#include "gpu/estimate/sample.h"

#include "gpu/base/error.h"
#include "gpu/estimate/reuse.h"
#include "gpu/estimate/times.h"

#include <glib/gi18n.h>
#include <math.h>

/* Effort is counted in ops, of which one core gets through some twenty million a second. */
#define GROUP_EFFORT 600000
#define LEAST_EFFORT 300000
#define ENOUGH_EFFORT 8000000
#define MOST_EFFORT 18000000
/* A first block that runs this many times the instructions of any inner one is of another kind. */
#define MUCH_MORE 8
#define FEWEST_INNER_BLOCKS 4
#define FEW_ROUNDS 4
#define WANTED_ERROR 0.02
/* Warps take turns of this length, so that they meet in L1 as they would on a GPU. */
#define TURN_NS 150
#define MAX_STACKS_BYTES ((uint64_t) 128 << 20)
#define GOLDEN_SHARE 0.6180339887498949

/* A group that takes too long is run again at the next. */
static const WgPace paces[] = { { 0, 0 }, { 16, 4 }, { 8, 2 }, { 4, 1 } };

/* The first and the last block are often special, so they stand for themselves alone. */
enum {
  ENDS,
  INNER,
  ATTEMPT_AT_ENDS,
  ATTEMPT_AT_INNER,
  N_TALLIES,
};

typedef struct {
  WgDemand *demand;
  GCancellable *cancellable;
  WgSm sm;
  WgPlan plan;
  WgWorkingCopy *memory;
  GPtrArray *meters;
  WgTallies tallies[N_TALLIES];
  uint32_t pace;
  uint64_t n_before_atomics; /* blocks whose atomics were forgotten, when a later group had to start again */
  double work_sum;           /* of the inner blocks */
  double work_squares;
  uint64_t first_instructions;
  uint64_t most_inner_instructions;
} Sampler;

static void
reset_tallies (const WgSm *sm, WgTallies *tallies)
{
  g_free (tallies->ops);
  g_free (tallies->streams);
  g_free (tallies->runs);
  g_free (tallies->lanes);
  *tallies = (WgTallies){ 0 };
  if (sm != NULL)
    *tallies =
        (WgTallies){ g_new0 (WgFigures, sm->code->ops->len), g_new0 (WgStreamFigures, sm->n_streams),
                     g_new0 (double, sm->code->segments->len), g_new0 (double, sm->code->segments->len) };
}

static void
add_doubles (double *sums, const double *others, size_t count, double factor)
{
  for (size_t i = 0; i < count; i++)
    sums[i] += factor * others[i];
}

static void
add_tallies (const WgSm *sm, WgTallies *sum, const WgTallies *other, double factor)
{
  for (guint i = 0; i < sm->code->ops->len; i++)
    wg_figures_add (&sum->ops[i], &other->ops[i], factor);
  add_doubles ((double *) sum->streams, (const double *) other->streams,
               sm->n_streams * sizeof *sum->streams / sizeof (double), factor);
  add_doubles (sum->runs, other->runs, sm->code->segments->len, factor);
  add_doubles (sum->lanes, other->lanes, sm->code->segments->len, factor);
  sum->n_blocks += other->n_blocks;
  sum->latency_ns += factor * other->latency_ns;
  sum->alone_ns += factor * other->alone_ns;
}

static void
clear_sampler (Sampler *self)
{
  g_clear_pointer (&self->meters, g_ptr_array_unref);
  g_clear_pointer (&self->memory, wg_working_copy_unref);
  wg_plan_clear (&self->plan);
  for (size_t i = 0; i < N_TALLIES; i++)
    reset_tallies (NULL, &self->tallies[i]);
  wg_cache_clear (&self->sm.cache);
  g_hash_table_unref (self->sm.atomics);
  g_free (self->sm.last_accesses);
  g_free (self->sm.streams);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Sampler, clear_sampler)

static gboolean
refuse (const Sampler *self, const char *sentence, WgLineIndex line, GError **error)
{
  const WgLaunch *launch = self->demand->launch;
  g_set_error (error, WG_ERROR, WG_ERROR_UNSUPPORTED, sentence,
               wg_location_describe (wg_launch_locate (launch, line), launch->kernel->file_name));
  return FALSE;
}

/* From fresh memory. */
static gboolean
make_meters (Sampler *self, uint32_t count, GError **error)
{
  g_ptr_array_set_size (self->meters, 0);
  g_clear_pointer (&self->memory, wg_working_copy_unref);
  self->memory = wg_working_copy_new ((WgLayout *) self->sm.code->layout, &self->plan, error);
  for (uint32_t i = 0; self->memory != NULL && i < count; i++) {
    WgMeter *meter = wg_meter_new (&self->sm, i, self->memory, &self->plan, error);
    if (meter == NULL)
      return FALSE;
    g_ptr_array_add (self->meters, meter);
  }
  return self->memory != NULL;
}

#define NO_BLOCK UINT64_MAX

/* Returns a block that has not ended, or NULL. */
static const WgBlock *
attempt (Sampler *self, const uint64_t *blocks, uint64_t effort)
{
  WgSm *sm = &self->sm;
  WgMeter **meters = (WgMeter **) self->meters->pdata;
  reset_tallies (sm, &self->tallies[ATTEMPT_AT_ENDS]);
  reset_tallies (sm, &self->tallies[ATTEMPT_AT_INNER]);
  sm->group++;
  for (guint i = 0; i < self->meters->len; i++) {
    gboolean is_end = !sm->compares_neighbours && (blocks[i] == 0 || blocks[i] == self->demand->n_blocks - 1);
    if (blocks[i] != NO_BLOCK)
      wg_meter_begin (meters[i], blocks[i], &self->tallies[is_end ? ATTEMPT_AT_ENDS : ATTEMPT_AT_INNER],
                      paces[self->pace]);
  }

  uint64_t end = sm->effort + effort;
  for (double next_ns = 0; isfinite (next_ns) && sm->effort < end && sm->waiting_op == NULL &&
                           !g_cancellable_is_cancelled (self->cancellable);) {
    sm->horizon_ns = next_ns + TURN_NS;
    next_ns = INFINITY;
    for (guint i = 0; i < self->meters->len; i++) {
      if (blocks[i] != NO_BLOCK)
        wg_meter_step (meters[i], &next_ns);
    }
  }

  for (guint i = 0; i < self->meters->len; i++) {
    if (blocks[i] != NO_BLOCK && meters[i]->block->state != WG_BLOCK_DONE)
      return meters[i]->block;
  }
  return NULL;
}

/* Once rounds have been skipped, values are wrong, and a bad access may be our own doing. */
static gboolean
check_accesses (const Sampler *self, GError **error)
{
  for (guint i = 0; !self->sm.compares_neighbours && i < self->meters->len; i++) {
    const GArray *entries = ((const WgMeter *) self->meters->pdata[i])->block->log.entries;
    const WgFinding *finding =
        entries->len == 0 ? NULL : &g_array_index (entries, WgLoggedFinding, 0).finding;
    self->demand->has_bad_access |= finding != NULL && wg_finding_kind_is_error (finding->kind);
    if (self->demand->has_bad_access && self->pace == 0) {
      g_set_error (error, WG_ERROR, WG_ERROR_UNSUPPORTED, _ ("A block of the sample went wrong: %s."),
                   finding->message);
      return FALSE;
    }
  }
  return TRUE;
}

static gboolean
run_group (Sampler *self, const uint64_t *blocks, gboolean stays_warm, GError **error)
{
  for (;; self->pace++) {
    gboolean is_last = self->pace + 1 == G_N_ELEMENTS (paces);
    wg_cache_renew (&self->sm.cache, stays_warm && !self->sm.compares_neighbours);
    const WgBlock *unfinished =
        attempt (self, blocks, is_last ? MOST_EFFORT - MIN (self->sm.effort, ENOUGH_EFFORT) : GROUP_EFFORT);
    if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
      return FALSE;
    if (self->sm.waiting_op != NULL)
      return refuse (
          self,
          _ ("Threads wait on %s for other threads, so the time depends on the order in which they run."),
          self->sm.waiting_op->line, error);
    if (unfinished == NULL)
      return check_accesses (self, error);
    if (is_last && unfinished->looping_line == 0) {
      g_set_error_literal (error, WG_ERROR, WG_ERROR_UNSUPPORTED, _ ("A block runs too long to follow."));
      return FALSE;
    }
    if (is_last)
      return refuse (
          self, _ ("The loop on %s runs too long to follow, and its first rounds do not show when it ends."),
          unfinished->looping_line, error);
    g_hash_table_remove_all (self->sm.atomics);
    stays_warm = FALSE;
  }
}

static uint64_t
step_along (uint64_t index, uint64_t size, uint64_t stride)
{
  return size > 1 ? index + stride : NO_BLOCK;
}

/* The block is a little off the centre, where a diagonal or a half would begin. */
static WgOverlap *
compare_neighbours (Sampler *self, GError **error)
{
  WgDim3 grid = self->demand->launch->grid;
  uint64_t index = (uint64_t) ((double) (grid.x - 1) * (1 - GOLDEN_SHARE)) +
                   grid.x * ((grid.y - 1) / 2 + grid.y * ((grid.z - 1) / 2));
  const uint64_t blocks[WG_N_NEIGHBOURS] = { index, step_along (index, grid.x, 1),
                                             step_along (index, grid.y, grid.x),
                                             step_along (index, grid.z, grid.x * grid.y) };
  self->sm.compares_neighbours = TRUE;
  if (!make_meters (self, WG_N_NEIGHBOURS, error) || !run_group (self, blocks, FALSE, error))
    return NULL;
  self->sm.compares_neighbours = FALSE;

  const WgTallies *neighbours = &self->tallies[ATTEMPT_AT_INNER];
  WgTallies *whole = &self->tallies[ATTEMPT_AT_ENDS];
  add_tallies (&self->sm, whole, neighbours, (double) self->demand->n_blocks / (double) neighbours->n_blocks);
  WgOverlap *overlaps = wg_sm_find_overlaps (&self->sm);
  g_free (wg_sm_find_traffic (&self->sm, self->demand, overlaps, whole->streams, FALSE));
  return overlaps;
}

/* Steps of this length, around the inner blocks, reach each of them once and spread evenly meanwhile. */
static uint64_t
choose_stride (uint64_t n_inner)
{
  for (uint64_t stride = (uint64_t) ((double) n_inner * GOLDEN_SHARE);; stride++) {
    uint64_t divisor = n_inner;
    for (uint64_t other = stride; other != 0;) {
      uint64_t rest = divisor % other;
      divisor = other;
      other = rest;
    }
    if (divisor <= 1)
      return stride;
  }
}

static void
take_group (Sampler *self, const uint64_t *blocks)
{
  add_tallies (&self->sm, &self->tallies[ENDS], &self->tallies[ATTEMPT_AT_ENDS], 1);
  add_tallies (&self->sm, &self->tallies[INNER], &self->tallies[ATTEMPT_AT_INNER], 1);
  for (guint i = 0; i < self->meters->len && blocks[i] != NO_BLOCK; i++) {
    const WgMeter *meter = self->meters->pdata[i];
    self->demand->longest_ns = MAX (self->demand->longest_ns, meter->alone_ns);
    double work = wg_times_join_units (meter->total_ns, WG_N_FIXED_UNITS);
    self->first_instructions = blocks[i] == 0 ? meter->block->n_instructions : self->first_instructions;
    if (meter->tallies != &self->tallies[ATTEMPT_AT_INNER])
      continue;
    self->work_sum += work;
    self->work_squares += work * work;
    self->most_inner_instructions = MAX (self->most_inner_instructions, meter->block->n_instructions);
  }

  double count = (double) MAX (self->tallies[INNER].n_blocks, 1);
  double mean = self->work_sum / count;
  self->demand->unevenness = mean > 0 ? sqrt (MAX (self->work_squares / count - mean * mean, 0)) / mean : 0;
  self->demand->n_sampled = self->tallies[ENDS].n_blocks + self->tallies[INNER].n_blocks;
  self->demand->sampling_error =
      self->demand->unevenness *
      sqrt ((1 - (double) self->demand->n_sampled / (double) self->demand->n_blocks) / count);
}

static gboolean
has_enough (const Sampler *self, uint64_t effort)
{
  const WgDemand *demand = self->demand;
  uint64_t n_inner = self->tallies[INNER].n_blocks;
  return demand->n_sampled == demand->n_blocks || (n_inner > 0 && self->sm.effort > ENOUGH_EFFORT) ||
         (n_inner >= FEWEST_INNER_BLOCKS && effort >= LEAST_EFFORT && demand->sampling_error <= WANTED_ERROR);
}

static gboolean
run_sample (Sampler *self, GError **error)
{
  const WgDemand *demand = self->demand;
  uint64_t n_blocks = demand->n_blocks;
  uint64_t on_one_sm = (n_blocks - 1) / demand->launch->device->n_sms + 1;
  uint64_t stack_bytes = self->sm.code->entry->frame_bytes * wg_dim3_volume (demand->launch->block);
  uint32_t n_residents =
      (uint32_t) CLAMP (MIN (on_one_sm, MAX_STACKS_BYTES / (stack_bytes + 1)), 1, demand->blocks_per_sm);
  if (!make_meters (self, n_residents, error))
    return FALSE;

  uint64_t n_inner = MAX (n_blocks, 3) - 2;
  uint64_t stride = choose_stride (n_inner);
  uint64_t inner = n_inner / 2;
  uint64_t first_effort = self->sm.effort;
  for (uint64_t n_groups = 0; !has_enough (self, self->sm.effort - first_effort); n_groups++) {
    uint64_t blocks[WG_WARP_LANES];
    for (uint64_t i = 0, position = demand->n_sampled; i < n_residents; i++, position++) {
      inner = position < 2 ? inner : (inner + stride) % n_inner;
      blocks[i] = position >= n_blocks ? NO_BLOCK : position < 2 ? position * (n_blocks - 1) : 1 + inner;
    }
    uint32_t pace = self->pace;
    if (!run_group (self, blocks, n_groups * n_residents % on_one_sm >= n_residents, error))
      return FALSE;
    self->n_before_atomics = self->pace != pace ? demand->n_sampled : self->n_before_atomics;
    take_group (self, blocks);
    self->sm.effort += self->sm.code->ops->len + self->sm.cache.n_entries / 16;
  }
  return TRUE;
}

/* A grid that is far too large has work for its first blocks only, and a sample may miss all but the very
 * first. This finds by halving how many are like that one. */
static uint64_t
count_busy_blocks (Sampler *self)
{
  uint64_t little = MUCH_MORE * self->most_inner_instructions;
  if (self->first_instructions <= little || self->demand->n_sampled == self->demand->n_blocks)
    return 1;

  uint64_t busy = 0;
  g_ptr_array_set_size (self->meters, 1);
  const WgBlock *block = ((const WgMeter *) self->meters->pdata[0])->block;
  for (uint64_t idle = self->demand->n_blocks - 1; idle - busy > 1;) {
    uint64_t middle = busy + (idle - busy) / 2;
    if (attempt (self, &middle, MUCH_MORE * little) != NULL || block->n_instructions > little)
      busy = middle;
    else
      idle = middle;
  }
  return busy + 1;
}

static void
find_hot_spot (Sampler *self)
{
  WgDemand *demand = self->demand;
  double n_sampled = (double) (demand->n_sampled - self->n_before_atomics);
  GHashTableIter iterator;
  const WgAtomicTally *tally = NULL;
  g_hash_table_iter_init (&iterator, self->sm.atomics);
  while (g_hash_table_iter_next (&iterator, NULL, (void **) &tally)) {
    /* Of many stretches that few blocks reach, some are reached more often by chance alone. */
    double n_blocks = (double) tally->n_blocks;
    double sure_share = 2 * n_blocks > n_sampled ? 1 : MAX (1 - 2 / sqrt (n_blocks), 0);
    double scale = MAX ((double) demand->n_blocks / n_sampled * sure_share, 1);
    WgHotSpot spot = tally->spot;
    spot.busy_ns = MAX (spot.busy_ns, tally->float_ns) * scale;
    spot.updates *= scale;
    spot.comes_last =
        demand->ops[spot.op].sum.runs <= FEW_ROUNDS * (double) demand->n_blocks * demand->block_warps;
    if (spot.busy_ns > demand->hot_spot.busy_ns)
      demand->hot_spot = spot;
    /* Only those on one address make each other try again. */
    spot.updates /= spot.n_addresses;
    if (tally->may_retry && spot.updates > demand->retried_spot.updates)
      demand->retried_spot = spot;
  }
}

static void
add_fixed_costs (const Sampler *self, const WgTallies *whole)
{
  const WgSm *sm = &self->sm;
  for (guint i = 0; i < sm->code->segments->len; i++) {
    const WgSegment *segment = &g_array_index (sm->code->segments, WgSegment, i);
    for (const WgOp *op = segment->ops; op <= segment->last; op++) {
      uint32_t index = wg_code_index_op (sm->code, op);
      const WgOpPlan *plan = &sm->schedule->ops[index];
      WgFigures *sum = &sm->ops[index].sum;
      *sum = whole->ops[index];
      sum->runs = whole->runs[i];
      sum->lanes = whole->lanes[i];
      sum->instructions = sum->runs * plan->instructions;
      sum->flops = sum->lanes * plan->flops;
      sum->double_flops = plan->is_double ? sum->flops : 0;
      sum->wait_ns += sum->runs * (plan->is_serial ? plan->latency_ns : plan->issue_ns);
      if (op->kind == WG_OP_BARRIER)
        sum->wait_ns += sum->runs * sm->ns[WG_COST_BARRIER_LATENCY];
      for (WgUnit unit = 0; unit < WG_N_FIXED_UNITS; unit++)
        sum->busy_ns[unit] += sum->runs * plan->busy_ns[unit];
    }
  }
}

/* PTX does not show where the assembler spills registers, so they are an op of their own, with no line. */
static void
add_spills (const Sampler *self)
{
  const double *ns = self->sm.ns;
  const double sectors = (double) WG_LINE_BYTES / WG_SECTOR_BYTES;
  double n_spills = wg_demand_sum (self->demand).instructions * self->sm.schedule->spills_a_instruction;
  WgFigures one = { .busy_ns = { [WG_UNIT_ISSUE] = 2 * ns[WG_COST_ISSUE],
                                 [WG_UNIT_L1] = 2 * ns[WG_COST_PASS],
                                 [WG_UNIT_SEND] = sectors * ns[WG_COST_SEND],
                                 [WG_UNIT_L2] = sectors * ns[WG_COST_L2_WRITE] },
                    .bytes = { 2 * WG_LINE_BYTES, 2 * WG_LINE_BYTES, WG_LINE_BYTES } };
  wg_figures_add (&self->demand->ops[self->demand->n_ops - 1].sum, &one, n_spills);
}

static void
scale_up (Sampler *self, const WgOverlap *overlaps)
{
  WgDemand *demand = self->demand;
  WgTallies *whole = &self->tallies[ENDS];
  const WgTallies *inner = &self->tallies[INNER];
  uint64_t n_busy = count_busy_blocks (self);
  add_tallies (&self->sm, whole, whole, (double) (n_busy - 1));
  if (inner->n_blocks > 0)
    add_tallies (&self->sm, whole, inner,
                 (double) (demand->n_blocks - n_busy - 1) / (double) inner->n_blocks);
  demand->latency_ns = whole->latency_ns / (double) demand->n_blocks;
  demand->alone_ns = whole->alone_ns / (double) demand->n_blocks;
  add_fixed_costs (self, whole);
  add_spills (self);
  find_hot_spot (self);

  g_autofree WgStreamTraffic *traffic =
      wg_sm_find_traffic (&self->sm, demand, overlaps, whole->streams, TRUE);
  for (WgWork *work = demand->ops; work < demand->ops + demand->n_ops; work++) {
    if (work->stream == WG_NO_STREAM)
      continue;
    const WgStreamFigures *stream = &whole->streams[work->stream];
    double share = MIN (work->sum.touches / MAX (stream->touches + stream->refetches, 1), 1);
    work->sum.busy_ns[WG_UNIT_MEMORY] = share * traffic[work->stream].busy_ns;
    work->sum.bytes.device_memory = share * traffic[work->stream].pieces * WG_PIECE_BYTES;
  }
}

static WgWork *
list_work (const WgCode *code)
{
  WgWork *ops = g_new (WgWork, code->ops->len + 1);
  for (guint i = 0; i < code->ops->len; i++) {
    const WgOp *op = &g_array_index (code->ops, WgOp, i);
    ops[i] = (WgWork){ .line = op->line,
                       .space = WG_SPACE_GENERIC,
                       .array = WG_NO_ARRAY,
                       .stream = WG_NO_STREAM,
                       .writes = wg_op_writes (op),
                       .is_atomic = op->kind == WG_OP_ATOMIC,
                       .joins_threads = op->kind >= WG_OP_BARRIER };
  }
  ops[code->ops->len] = (WgWork){ .space = WG_SPACE_LOCAL, .array = WG_NO_ARRAY, .stream = WG_NO_STREAM };
  return ops;
}

static void
init_sm (WgSm *sm, const WgDemand *demand, const WgLoops *loops, const WgSchedule *schedule)
{
  const WgCode *code = loops->code;
  const WgLaunch *launch = demand->launch;
  uint32_t n_streams = 2 * (code->layout->n_places + 1);
  *sm = (WgSm){ code,
                loops,
                schedule,
                demand->hardware->ns,
                demand->ops,
                g_new0 (WgLastAccess, code->ops->len),
                g_new (WgStream, n_streams),
                n_streams,
                .atomics = g_hash_table_new_full (NULL, NULL, NULL, g_free),
                .l2_pieces = INFINITY };
  for (uint32_t i = 0; i < n_streams; i++)
    sm->streams[i] = (WgStream){ UINT64_MAX, 0, 1 };

  /* Shared memory takes its room from L1. */
  double shared_bytes =
      (double) (launch->kernel->static_shared_bytes + launch->dynamic_shared_bytes) * demand->blocks_per_sm;
  double l1_bytes = (demand->hardware->l1_bytes - shared_bytes) * MIN (sm->ns[WG_COST_L1_HOLDS], 1);
  wg_cache_init (&sm->cache, (uint32_t) MAX (l1_bytes / WG_LINE_BYTES, WG_WARP_LANES));
}

gboolean
wg_demand_init_sampled (WgDemand *self, WgLaunch *launch, uint32_t blocks_per_sm, const WgHardware *hardware,
                        GCancellable *cancellable, GError **error)
{
  g_autoptr (WgLayout) layout = wg_layout_new (launch);
  g_autoptr (WgCode) code = wg_code_new (layout, error);
  if (code == NULL)
    return FALSE;
  if (launch->kernel->reach->uses_heap) {
    g_set_error_literal (
        error, WG_ERROR, WG_ERROR_UNSUPPORTED,
        _ ("The kernel allocates memory or launches others, whose time the estimate does not know."));
    return FALSE;
  }
  for (guint i = 0; i < code->ops->len; i++) {
    if (g_array_index (code->ops, WgOp, i).kind != WG_OP_BULK_COPY)
      continue;
    g_set_error_literal (error, WG_ERROR, WG_ERROR_UNSUPPORTED,
                         _ ("The kernel makes bulk copies, whose time the estimate does not know."));
    return FALSE;
  }
  g_autoptr (WgLoops) loops = wg_loops_new (code);
  g_autoptr (WgSchedule) schedule = wg_schedule_new (loops, hardware);
  *self = (WgDemand){ launch,
                      hardware,
                      cancellable,
                      wg_dim3_volume (launch->grid),
                      (uint32_t) ((wg_dim3_volume (launch->block) + WG_WARP_LANES - 1) / WG_WARP_LANES),
                      CLAMP (blocks_per_sm, 1, WG_WARP_LANES),
                      list_work (code),
                      code->ops->len + 1 };

  g_auto (Sampler) sampler = { self, cancellable,
                               .meters = g_ptr_array_new_with_free_func ((GDestroyNotify) wg_meter_free) };
  init_sm (&sampler.sm, self, loops, schedule);
  wg_plan_init (&sampler.plan, launch);
  sampler.plan.is_final = TRUE;
  reset_tallies (&sampler.sm, &sampler.tallies[ENDS]);
  reset_tallies (&sampler.sm, &sampler.tallies[INNER]);

  g_autofree WgOverlap *overlaps = compare_neighbours (&sampler, error);
  if (overlaps == NULL || !run_sample (&sampler, error))
    return FALSE;
  scale_up (&sampler, overlaps);
  self->takes_tickets = sampler.sm.takes_tickets;
  return TRUE;
}
