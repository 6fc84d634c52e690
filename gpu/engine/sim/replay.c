/* Runs one block of a launch again, to trace it or to step through it. */
#include "gpu/engine/sim/replay.h"

#include "gpu/engine/sim/block/residents.h"
#include "gpu/engine/sim/block/tracer.h"
#include "gpu/engine/sim/sim.h"

/* Past either of these a block is given up: nobody could look at it all, and the window is waiting. */
#define MAX_TRACED_INSTRUCTIONS ((uint64_t) 1 << 25)
#define MAX_PHASES 65536

static void
on_begin (WgBlock *block, void *user_data)
{
  WgReplay *self = user_data;
  if (block->log.block == self->block)
    self->wanted = block;
  self->on_begin (block, self->user_data);
}

static gboolean
is_under_way (const WgBlock *block)
{
  return block == NULL || block->state == WG_BLOCK_WAITING;
}

/* A block that waits for later ones needs those to run too. */
static void
run_to_wanted (WgReplay *self, WgResidents *residents, uint64_t wanted_position)
{
  uint64_t position = self->runs_others ? 0 : wanted_position;
  while (is_under_way (self->wanted) && !g_cancellable_is_cancelled (self->cancellable)) {
    const WgBlock *block = wg_residents_step (residents, &position, UINT64_MAX);
    if (block == NULL || (block->state != WG_BLOCK_DONE && block->state != WG_BLOCK_WAITING))
      break;
  }
  if (self->wanted != NULL)
    return;

  /* An earlier block could not finish. */
  WgBlock *block = residents->blocks->pdata[0];
  wg_block_begin (block, wanted_position);
  on_begin (block, self);
  wg_block_run (block);
}

static void
supervise (WgBlock *block, void *user_data)
{
  const WgReplay *self = user_data;
  if (g_cancellable_is_cancelled (self->cancellable) || block->n_instructions > self->max_instructions ||
      block->log.phase > MAX_PHASES)
    block->state = WG_BLOCK_ABANDONED;
}

gboolean
wg_replay_run (WgReplay *self, const WgCode *code, GError **error)
{
  WgLaunch *launch = code->layout->launch;
  g_auto (WgPlan) plan = { 0 };
  wg_plan_init (&plan, launch);
  plan.is_final = TRUE;
  g_autoptr (WgWorkingCopy) memory = wg_working_copy_new ((WgLayout *) code->layout, &plan, error);
  if (memory == NULL)
    return FALSE;
  WgBlock *first = wg_block_new (
      &(WgBlockSetup){ code, memory, &plan, self->seed, .supervisor = supervise, .user_data = self }, error);
  if (first == NULL)
    return FALSE;

  uint64_t n_blocks = wg_dim3_volume (launch->grid);
  uint64_t position = wg_shuffle (self->block, n_blocks, self->seed, TRUE);
  uint64_t capacity =
      self->runs_others ? (uint64_t) launch->device->n_sms * launch->device->max_sm_blocks : 1;
  g_autoptr (WgResidents) residents =
      wg_residents_new (first, capacity, self->runs_others ? n_blocks : position + 1);
  residents->on_begin = on_begin;
  run_to_wanted (self, residents, position);
  if (self->on_end != NULL)
    self->on_end (self->wanted, self->user_data);
  self->wanted = NULL;
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}

/* Traces */

typedef struct {
  WgTraceRequest request;
  WgTrace *trace;
} Tracing;

static void
begin_trace (WgBlock *block, void *user_data)
{
  const Tracing *tracing = user_data;
  if (block->log.block == tracing->request.block)
    block->tracer = wg_tracer_new (block, tracing->request);
}

static void
end_trace (WgBlock *block, void *user_data)
{
  Tracing *tracing = user_data;
  tracing->trace = wg_tracer_finish (block->tracer);
}

WgTrace *
wg_sim_trace (WgLaunch *launch, WgTraceRequest request, uint32_t seed, gboolean replay,
              GCancellable *cancellable, GError **error)
{
  g_autoptr (WgLayout) layout = wg_layout_new (launch);
  g_autoptr (WgCode) code = wg_code_new (layout, error);
  if (code == NULL)
    return NULL;

  Tracing tracing = { request };
  WgReplay run = { request.block, seed,        replay,    MAX_TRACED_INSTRUCTIONS,
                   cancellable,   begin_trace, end_trace, &tracing };
  if (!wg_replay_run (&run, code, error))
    g_clear_pointer (&tracing.trace, wg_trace_unref);
  return tracing.trace;
}
