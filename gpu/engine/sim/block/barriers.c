/* The block's barriers. As in the hardware they count whole warps, and do not wait for threads that exit. */
#include "gpu/engine/sim/block/block.h"
#include "gpu/engine/sim/block/tracer.h"

enum {
  RESULT,
  NUMBER,
  THREADS,
  PREDICATE
};

static const WgOp *
op_of (const WgBlock *self, const WgLaneGroup *group)
{
  return wg_block_segment (self, group->segment)->last;
}

WG_HOT uint32_t
operand_of (const WgBlock *self, const WgWarp *warp, const WgLaneGroup *group, uint32_t index)
{
  return (uint32_t) wg_warp_get (warp, op_of (self, group), index, wg_lanes_first (group->lanes));
}

static WgMoment
moment_of (const WgBlock *self, const WgWarp *warp, const WgLaneGroup *group)
{
  return wg_finding_log_moment (&self->log, wg_warp_thread (warp, group->lanes),
                                wg_warp_group_line (warp, *group, op_of (self, group)));
}

/* A barrier in a condition at the kernel's end compiles to the same code as one after an early return. Built
 * with -G, the line of the last jump that a thread took on its way out tells them apart. */
static void
check_leavers (WgBlock *self, WgMoment waiting)
{
  WgLineIndex returning = 0;
  for (const WgWarp *warp = self->warps; warp < self->warps + self->n_warps; warp++) {
    WG_FOR_EACH_LANE (lane, warp->threads & ~warp->live) {
      if (warp->jump_lines[lane] == 0 || warp->jump_lines[lane] == returning)
        continue;
      const WgLaunch *launch = self->layout->launch;
      g_autofree char *text = wg_source_files_quote (launch->kernel->module->sources,
                                                     wg_launch_locate (launch, warp->jump_lines[lane]));
      if (strstr (text, "return") == NULL) {
        wg_halts_report_skipped_barrier (&self->log, waiting, wg_warp_thread (warp, 1U << lane));
        return;
      }
      returning = warp->jump_lines[lane];
    }
  }
}

/* A barrier for the whole block must be the same one in the code for all, and nobody may have gone past. */
static void
check_convergence (WgBlock *self, uint32_t waiting)
{
  const WgWarp *first_warp = &self->warps[wg_lanes_first (waiting)];
  const WgLaneGroup *first = &first_warp->groups[0];

  WG_FOR_EACH_LANE (index, waiting) {
    const WgWarp *warp = &self->warps[index];
    for (const WgLaneGroup *group = warp->groups; group < warp->groups + warp->n_groups; group++) {
      if (group->segment != first->segment) {
        wg_halts_report_barrier (&self->log, moment_of (self, first_warp, first),
                                 moment_of (self, warp, group));
        self->is_out_of_step = TRUE;
        return;
      }
    }
  }

  uint32_t join = wg_block_segment (self, first->segment)->join;
  const WgJoinVisit *visit = join == WG_NO_SEGMENT ? NULL : &self->join_visits[join];
  if (visit != NULL && visit->run == self->n_runs && visit->phase == self->log.phase)
    wg_halts_report_barrier (&self->log, moment_of (self, first_warp, first),
                             (WgMoment){ self->log.block, visit->thread, visit->phase });
  else if (self->plan->is_strict)
    check_leavers (self, moment_of (self, first_warp, first));
}

typedef struct {
  uint32_t n_threads;
  uint32_t n_true;
} Votes;

static Votes
count_votes (const WgBlock *self, uint32_t waiting)
{
  Votes votes = { 0 };
  WG_FOR_EACH_LANE (index, waiting) {
    const WgWarp *warp = &self->warps[index];
    for (const WgLaneGroup *group = warp->groups; group < warp->groups + warp->n_groups; group++) {
      const WgOp *op = op_of (self, group);
      if (op->n_operands <= PREDICATE)
        continue;
      votes.n_threads += wg_lanes_count (group->lanes);
      votes.n_true +=
          wg_lanes_count (group->lanes & *(const uint32_t *) (warp->registers + op->call.slots[PREDICATE]));
    }
  }
  return votes;
}

static void
release_warp (WgBlock *self, WgWarp *warp, Votes votes)
{
  for (uint32_t i = warp->n_groups; i-- > 0;) {
    const WgLaneGroup *group = &warp->groups[i];
    const WgOp *op = op_of (self, group);
    uint32_t result = op->variant == WG_BARRIER_ALL   ? votes.n_true == votes.n_threads
                      : op->variant == WG_BARRIER_ANY ? votes.n_true > 0
                                                      : votes.n_true;
    WG_FOR_EACH_LANE (lane, op->n_operands > PREDICATE ? group->lanes : 0)
      wg_warp_set (warp, op, RESULT, lane, result);
    if (warp->n_groups == 1)
      warp->groups[0] =
          (WgLaneGroup){ wg_block_segment (self, group->segment)->next, group->lanes, group->depth };
    else
      wg_warp_release (self, warp, i, group->lanes);
  }
}

static void
end_phase (WgBlock *self, uint32_t waiting)
{
  const WgWarp *first = &self->warps[wg_lanes_first (waiting)];
  if (self->tracer != NULL)
    wg_tracer_end_phase (self->tracer, moment_of (self, first, &first->groups[0]).location);
  self->log.phase++;
}

static void
order_warps (WgRaces *races, const WgBarrierState *barrier)
{
  uint32_t arrived = 0;
  for (uint32_t warp = 0; warp < WG_MAX_WARPS; warp++)
    arrived |= (uint32_t) (barrier->arrivals[warp] != 0) << warp;
  wg_order_sync_warps (&races->order, barrier->waiting, barrier->arrivals);
  if (races->fences != NULL)
    wg_fences_meet_warps (races->fences, arrived);
}

static void
release_if_full (WgBlock *self, WgBarrierState *barrier)
{
  if (barrier->n_warps == 0 ||
      barrier->n_warps < (barrier->n_expected != 0 ? barrier->n_expected : self->n_live_warps))
    return;

  uint32_t waiting = barrier->waiting;
  if (waiting != 0 && barrier->n_expected == 0 && !self->is_out_of_step)
    check_convergence (self, waiting);
  if (waiting != 0 && wg_lanes_count (waiting) == self->n_live_warps)
    end_phase (self, waiting);

  /* A barrier for all waits until the other warps have exited, but one for a number of threads need not. */
  gboolean is_whole =
      wg_lanes_count (waiting) == (barrier->n_expected == 0 ? self->n_live_warps : self->n_warps);
  if (self->checks != NULL && is_whole)
    wg_races_pass_barrier (&self->checks->races);
  else if (self->checks != NULL)
    order_warps (&self->checks->races, barrier);

  Votes votes = self->code->has_voting_barriers ? count_votes (self, waiting) : (Votes){ 0 };
  WG_FOR_EACH_LANE (index, waiting)
    release_warp (self, &self->warps[index], votes);
  *barrier = (WgBarrierState){ 0 };
}

/* The barrier at which all of the warp's lanes wait, or NULL. */
static WgBarrierState *
find_barrier (WgBlock *self, const WgWarp *warp)
{
  for (const WgLaneGroup *group = warp->groups; group < warp->groups + warp->n_groups; group++) {
    if (group->state != WG_LANES_AT_BARRIER ||
        (group != warp->groups &&
         operand_of (self, warp, group, NUMBER) != operand_of (self, warp, warp->groups, NUMBER)))
      return NULL;
  }
  return &self->barriers[operand_of (self, warp, warp->groups, NUMBER) % WG_N_BARRIERS];
}

void
wg_block_update_barriers (WgBlock *self, WgWarp *warp)
{
  if (self->state != WG_BLOCK_RUNNING)
    return;
  if (warp->live == 0) {
    self->n_live_warps--;
    for (uint32_t i = 0; i < WG_N_BARRIERS; i++)
      release_if_full (self, &self->barriers[i]);
    return;
  }

  WgBarrierState *barrier = find_barrier (self, warp);
  if (barrier == NULL)
    return;
  barrier->n_warps++;
  barrier->n_expected = (operand_of (self, warp, warp->groups, THREADS) + WG_WARP_LANES - 1) / WG_WARP_LANES;
  if (self->checks != NULL)
    barrier->arrivals[warp->index] = wg_order_arrive (&self->checks->races.order);

  if (op_of (self, warp->groups)->variant == WG_BARRIER_ARRIVE)
    release_warp (self, warp, (Votes){ 0 });
  else
    barrier->waiting |= 1U << warp->index;
  release_if_full (self, barrier);
}
