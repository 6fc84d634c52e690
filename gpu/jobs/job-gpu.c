/* A job on a GPU: the probe, with the simulator's checks beside it; then the verdicts; then the timing. */
#include "gpu/jobs/job-private.h"

#include "gpu/engine/sim/sim.h"
#include "gpu/jobs/verdicts/verdicts.h"

/* How long the simulator gets unless the caller says: less if someone is waiting for a picture. */
#define WATCHED_BUDGET_S 0.5
#define UNWATCHED_BUDGET_S 3.0
/* Unlike the simulator, the probe cannot tell an endless loop from a long one. */
#define DEFAULT_TIME_LIMIT_S 60.0
#define SLOW_PROBE_US G_USEC_PER_SEC
#define SETTING_UP_US G_USEC_PER_SEC

typedef struct {
  WgLaunch *launch;
  WgEngineOptions options;
  GCancellable *cancellable;
  WgReport *report;
  gboolean blocks_interact;
  WgMaps *maps;   /* only if they hold undefined values */
  int is_endless; /* atomic */
  GError *refusal;
} SideCheck;

WgMaps *
wg_job_run_engine (const WgJob *self, WgLaunch *launch, const WgEngineOptions *options, WgReport *report,
                   GError **error)
{
  WgEngineOptions limited = *options;
  if (limited.time_limit_s == 0 && self->engine->kind == WG_ENGINE_GPU)
    limited.time_limit_s = DEFAULT_TIME_LIMIT_S;
  return self->engine->run (self->engine, launch, &limited, report, self->cancellable, error);
}

static void *
simulate_beside (void *data)
{
  SideCheck *check = data;
  g_autoptr (WgMaps) maps = wg_simulator.run (&wg_simulator, check->launch, &check->options, check->report,
                                              check->cancellable, &check->refusal);
  check->blocks_interact = maps != NULL && maps->blocks_interact;
  g_atomic_int_set (&check->is_endless,
                    maps != NULL && wg_report_has_finding (check->report, WG_FINDING_DID_NOT_FINISH));
  if (maps != NULL && maps->leftovers != NULL && maps->leftovers->len > 0)
    check->maps = g_steal_pointer (&maps);
  return NULL;
}

static GThread *
start_side_check (const WgJob *self, SideCheck *check)
{
  const WgEngineOptions *options = &self->options->run;
  double default_budget_s = self->options->preview != NULL ? WATCHED_BUDGET_S : UNWATCHED_BUDGET_S;
  double budget_s = options->budget_s > 0      ? options->budget_s
                    : options->check_for_s > 0 ? options->check_for_s
                                               : default_budget_s;
  check->launch = self->launch;
  check->cancellable = self->cancellable;
  check->options = (WgEngineOptions){
    .budget_s = options->time_limit_s > 0 ? MIN (budget_s, options->time_limit_s) : budget_s,
    .seed = options->seed,
    .n_threads = options->n_threads,
  };
  return g_thread_new ("side-check", simulate_beside, check);
}

/* The probe cannot tell one shared array from another, nor stop a loop on the same line each time. */
static gboolean
is_covered (const WgReport *report, const WgFinding *finding)
{
  for (guint i = 0; i < report->findings->len; i++) {
    const WgFinding *known = &g_array_index (report->findings, WgFinding, i);
    gboolean may_be_same_array =
        known->array == finding->array || known->array == WG_NO_ARRAY || finding->array == WG_NO_ARRAY;
    if (known->kind == finding->kind &&
        (finding->kind == WG_FINDING_DID_NOT_FINISH ||
         (wg_location_equal (known->locations[0], finding->locations[0]) && may_be_same_array)))
      return TRUE;
  }
  return FALSE;
}

/* The probe looks an address up only in the space that the instruction names, and lets a recursion go deeper
 * than a real stack would. So it sees some mistakes only by what comes of them. */
static gboolean
is_explained (const WgFinding *probed, const WgReport *simulated)
{
  for (guint i = 0; i < simulated->findings->len; i++) {
    const WgFinding *cause = &g_array_index (simulated->findings, WgFinding, i);
    if (probed->kind == WG_FINDING_OUT_OF_BOUNDS && cause->kind == WG_FINDING_WRONG_ADDRESS_SPACE &&
        wg_location_equal (probed->locations[0], cause->locations[0]))
      return TRUE;
    if (probed->kind == WG_FINDING_DID_NOT_FINISH && cause->kind == WG_FINDING_STACK_OVERFLOW)
      return TRUE;
  }
  return FALSE;
}

static void
add_uncovered_findings (WgReport *report, const WgReport *from)
{
  g_autoptr (WgReport) before = wg_report_copy (report);
  for (guint i = 0; i < from->findings->len; i++) {
    WgFinding finding = g_array_index (from->findings, WgFinding, i);
    if (is_covered (before, &finding))
      continue;
    finding.message = g_strdup (finding.message);
    wg_report_add_finding (report, finding);
  }
}

/* Where both found a mistake, the words are those of the one that saw every block, or else the probe's. */
static void
merge (WgJob *self, SideCheck *check)
{
  if (check->refusal != NULL) {
    self->report->unchecked_reason = wg_format_as_note (check->refusal);
    return;
  }

  g_autoptr (WgReport) probed = g_steal_pointer (&self->report);
  self->report = wg_report_copy (check->report);
  self->report->blocks_run = probed->blocks_run;
  g_string_assign (self->report->output, probed->output->str);
  self->report->output_cut = probed->output_cut;
  for (guint i = probed->findings->len; i-- > 0;)
    if (is_explained (&g_array_index (probed->findings, WgFinding, i), check->report))
      g_array_remove_index (probed->findings, i);
  if (!check->report->complete)
    g_array_set_size (self->report->findings, 0);
  add_uncovered_findings (self->report, probed);
  add_uncovered_findings (self->report, check->report);
  self->blocks_interact = check->blocks_interact;
  self->maps->simulated = g_steal_pointer (&check->maps);
}

static gboolean
probe_and_check (WgJob *self, int64_t *probe_us, GError **error)
{
  g_autoptr (WgReport) checked = wg_report_copy (self->report);
  SideCheck check = { .report = checked };
  GThread *thread = self->options->run.unchecked ? NULL : start_side_check (self, &check);
  WgEngineOptions options = self->options->run;
  options.is_endless = &check.is_endless;
  int64_t start_us = g_get_monotonic_time ();
  gboolean was_set_up = self->engine->is_set_up (self->engine);
  self->maps = wg_job_run_engine (self, self->launch, &options, self->report, error);
  *probe_us = g_get_monotonic_time () - start_us - (was_set_up ? 0 : SETTING_UP_US);
  if (thread == NULL)
    return self->maps != NULL;

  if (self->maps != NULL && wg_job_is_slow (self))
    wg_job_send_preview (self);
  g_thread_join (thread);
  gboolean has_run = self->maps != NULL && !g_cancellable_set_error_if_cancelled (self->cancellable, error);
  if (has_run)
    merge (self, &check);
  g_clear_error (&check.refusal);
  g_clear_pointer (&check.maps, wg_maps_unref);
  return has_run;
}

/* A reference can take many times as long as its kernel. Whoever waits gets the time of one run before that.
 */
static gboolean
show_first_time (WgJob *self, int64_t probe_us, GError **error)
{
  WgEngineOptions once = self->options->run;
  if (probe_us < SLOW_PROBE_US || self->options->skip_timing || wg_report_has_errors (self->report) ||
      (once.first_time == NULL && self->options->preview == NULL))
    return TRUE;

  once.times_once = TRUE;
  self->report->timing = self->engine->time (self->engine, self->maps, NULL, &self->options->timing, &once,
                                             self->cancellable, error);
  if (self->report->timing == NULL)
    return FALSE;
  wg_job_send_preview (self);
  if (once.first_time != NULL)
    once.first_time (self->report->timing->median_ms, once.user_data);
  return TRUE;
}

gboolean
wg_job_run_on_gpu (WgJob *self, GError **error)
{
  if (!self->engine->is_set_up (self->engine))
    wg_job_send_simulated_preview (self);
  int64_t probe_us = 0;
  if (!probe_and_check (self, &probe_us, error) || !show_first_time (self, probe_us, error) ||
      !wg_job_judge (self, error))
    return FALSE;
  gboolean is_timed = !self->options->skip_timing && !wg_report_has_errors (self->report);
  if (is_timed && !self->has_shown_result)
    wg_job_send_preview (self);
  g_clear_pointer (&self->report->timing, wg_timing_free);
  if (!is_timed)
    return TRUE;

  self->report->timing = self->engine->time (self->engine, self->maps, NULL, &self->options->timing,
                                             &self->options->run, self->cancellable, error);
  return self->report->timing != NULL;
}
