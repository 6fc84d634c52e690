/* A job in the simulator: the first blocks as a preview, then all of them. */
#include "gpu/jobs/job-private.h"

#include "gpu/engine/sim/sim.h"

#define SECOND_PREVIEW_AFTER_S 2.0
#define STAND_IN_BUDGET_S 0.05
#define DEADLOCK_BUDGET_S 0.02

static gboolean
simulate (WgJob *self, const WgReport *blank, double budget_s, GError **error)
{
  WgEngineOptions options = self->options->run;
  options.budget_s = budget_s;
  g_clear_pointer (&self->maps, wg_maps_unref);
  wg_report_unref (self->report);
  self->report = wg_report_copy (blank);
  self->maps =
      wg_simulator.run (&wg_simulator, self->launch, &options, self->report, self->cancellable, error);
  if (self->maps == NULL)
    return FALSE;
  self->blocks_interact = self->maps->blocks_interact;
  return TRUE;
}

static gboolean
was_cut_by_budget (const WgReport *report)
{
  return report->blocks_run < wg_dim3_volume (report->grid) &&
         !wg_report_has_finding (report, WG_FINDING_DID_NOT_FINISH);
}

gboolean
wg_job_simulate (WgJob *self, GError **error)
{
  g_autoptr (WgReport) blank = wg_report_copy (self->report);
  gboolean has_budget = self->options->run.budget_s > 0 && !self->options->needs_every_block;
  double whole_budget_s = has_budget ? self->options->run.budget_s : INFINITY;
  double budget_s =
      self->options->preview != NULL ? MIN (WG_PREVIEW_AFTER_S, whole_budget_s) : whole_budget_s;
  while (simulate (self, blank, isinf (budget_s) ? 0 : budget_s, error)) {
    if (budget_s == whole_budget_s || !was_cut_by_budget (self->report))
      return wg_job_judge (self, error);

    /* Even with no block done there is a launch to trace, but the maps are worth another short try. */
    wg_job_send_preview (self);
    if (self->estimating == NULL && !wg_report_has_errors (self->report)) {
      wg_job_await_estimate (self);
      wg_job_send_preview (self);
    }
    gboolean tries_again = self->report->blocks_run == 0 && budget_s < SECOND_PREVIEW_AFTER_S;
    budget_s = tries_again ? MIN (SECOND_PREVIEW_AFTER_S, whole_budget_s) : whole_budget_s;
  }
  return FALSE;
}

void
wg_job_send_simulated_preview (const WgJob *self)
{
  if (self->options->preview == NULL)
    return;

  WgJob sketch = *self;
  sketch.maps = NULL;
  sketch.report = wg_report_copy (self->report);
  if (simulate (&sketch, self->report, STAND_IN_BUDGET_S, NULL)) {
    sketch.engine = &wg_simulator;
    sketch.report->engine = WG_ENGINE_SIMULATOR;
    wg_job_send_preview (&sketch);
    wg_maps_unref (sketch.maps);
  }
  wg_report_unref (sketch.report);
}

/* The probe catches a warp that is split between barriers. It cannot judge every mask or count of threads. */
static gboolean
names_partners (const WgPtxInstruction *instruction)
{
  if (wg_ptx_instruction_is_barrier (instruction))
    return !wg_ptx_instruction_has (instruction, "sync") || instruction->n_operands != 1 ||
           instruction->operands[0].kind != WG_PTX_INTEGER || instruction->operands[0].value != 0;
  return wg_ptx_instruction_has (instruction, "sync");
}

gboolean
wg_job_foresees_deadlock (const WgJob *self)
{
  const GPtrArray *functions = self->launch->kernel->reach->functions;
  gboolean is_possible = FALSE;
  for (uint32_t i = 0; i < functions->len; i++) {
    const WgPtxFunction *function = g_ptr_array_index (functions, i);
    for (uint32_t at = 0; at < function->n_instructions; at++)
      is_possible |= names_partners (&function->instructions[at]);
  }
  if (!is_possible)
    return FALSE;

  WgEngineOptions options = { .budget_s = DEADLOCK_BUDGET_S, .unchecked = TRUE };
  g_autoptr (WgReport) scratch = wg_report_copy (self->report);
  g_autoptr (WgMaps) maps =
      wg_simulator.run (&wg_simulator, self->launch, &options, scratch, self->cancellable, NULL);
  return maps != NULL && maps->has_deadlock;
}
