/* No benchmark shows one cost alone, as each has a launch and a loop. So each cost in turn is moved until the
 * estimate of its benchmark is the measured time, and all are gone through a few times. */
#include "gpu/jobs/calibration.h"

#include "gpu/base/error.h"
#include "gpu/estimate/sample.h"
#include "gpu/estimate/times.h"
#include "gpu/jobs/benchmarks.h"
#include "gpu/jobs/binding.h"
#include "gpu/jobs/engine-choice.h"
#include "gpu/jobs/verdicts/verdicts.h"

#include <glib/gi18n.h>
#include <math.h>

#define TIMING_BUDGET_S 0.1
#define N_PASSES 3
#define MOST_STEPS 5
#define CLOSE_ENOUGH 0.005
/* A cost stays within this factor of what the published figures suggest. */
#define REACH 8.0
/* A benchmark that changes by less than this share of a change in its cost says nothing about that cost. */
#define LEAST_SLOPE 0.01
#define NS_A_US 1e3

static void
announce (const WgEngineOptions *options, WgActivity activity, double fraction)
{
  if (options->progress != NULL)
    options->progress (activity, fraction, options->user_data);
}

const WgDevice *
wg_calibration_measure (WgCosts *costs, const WgJobOptions *options, GCancellable *cancellable,
                        GError **error)
{
  WgJobOptions job = { WG_ENGINE_GPU, options->gpu, .run.unchecked = TRUE,
                       .timing.budget_s = TIMING_BUDGET_S };
  g_auto (WgEngineChoice) choice = { 0 };
  if (!wg_engine_choice_init (&choice, &job, error))
    return NULL;

  for (uint32_t i = 0; i < wg_benchmarks_count (); i++) {
    announce (&options->run, WG_ACTIVITY_TIMING, (double) i / wg_benchmarks_count ());
    g_autoptr (WgExperiment) experiment = wg_benchmark_load (i, choice.device, error);
    g_autoptr (WgRun) run = experiment == NULL ? NULL : wg_job_run (experiment, &job, cancellable, error);
    if (run == NULL)
      return NULL;
    if (run->report->timing == NULL) {
      g_set_error (error, WG_ERROR, WG_ERROR_UNSUPPORTED,
                   _ ("The benchmark “%s” cannot run on this GPU: %s."), run->report->kernel,
                   g_array_index (run->report->findings, WgFinding, 0).message);
      return NULL;
    }
    costs->benchmark_us[wg_benchmark_get_cost (i)] = run->report->timing->median_ms * 1e3;
  }
  costs->measured_on = choice.device->name;
  return choice.device;
}

typedef struct {
  WgHardware hardware;
  WgHardware guess;
  GCancellable *cancellable;
} Fitting;

/* An SM issues instructions by the same clock as it computes. */
static void
set_cost (Fitting *self, WgCost cost, double value)
{
  double *ns = self->hardware.ns;
  ns[cost] = CLAMP (value, self->guess.ns[cost] / REACH,
                    cost >= WG_COST_L1_HOLDS ? 1 : self->guess.ns[cost] * REACH);
  ns[WG_COST_ISSUE] = self->guess.ns[WG_COST_ISSUE] * ns[WG_COST_FLOAT] / self->guess.ns[WG_COST_FLOAT];
}

/* The logarithm of the estimate over @measured_ns; or NaN, with @error set. */
static double
find_miss (const Fitting *self, WgLaunch *launch, double measured_ns, GError **error)
{
  g_auto (WgDemand) demand = { 0 };
  if (!wg_demand_init_sampled (&demand, launch, wg_occupancy_compute (launch).blocks_per_sm, &self->hardware,
                               self->cancellable, error))
    return NAN;
  return log (wg_times_find (&demand).total_ns / measured_ns);
}

/* By secants. More room in a cache makes a kernel faster, and more of any other cost slower. */
static gboolean
fit_cost (Fitting *self, WgCost cost, WgLaunch *launch, double measured_ns, GError **error)
{
  double slope = cost >= WG_COST_L1_HOLDS ? -1 : 1;
  double miss = find_miss (self, launch, measured_ns, error);
  for (uint32_t step = 0; step < MOST_STEPS && fabs (miss) > CLOSE_ENOUGH; step++) {
    double before = self->hardware.ns[cost];
    set_cost (self, cost, before * exp (CLAMP (-miss / slope, -1, 1)));
    if (self->hardware.ns[cost] == before)
      break;

    double next = find_miss (self, launch, measured_ns, error);
    double seen = (next - miss) / log (self->hardware.ns[cost] / before);
    miss = next;
    if (seen * slope <= 0 || fabs (seen) < LEAST_SLOPE) {
      set_cost (self, cost, before);
      break;
    }
    slope = seen;
  }
  return !isnan (miss);
}

gboolean
wg_calibration_fit (WgCosts *costs, const WgDevice *device, const WgEngineOptions *options,
                    GCancellable *cancellable, GError **error)
{
  Fitting self = { .cancellable = cancellable };
  if (!wg_hardware_init_scaled (&self.guess, device, error))
    return FALSE;
  self.hardware = self.guess;

  uint32_t n_steps = N_PASSES * wg_benchmarks_count ();
  for (uint32_t step = 0; step < n_steps; step++) {
    uint32_t index = step % wg_benchmarks_count ();
    WgCost cost = wg_benchmark_get_cost (index);
    announce (options, WG_ACTIVITY_SIMULATING, (double) step / n_steps);
    g_autoptr (WgExperiment) experiment = wg_benchmark_load (index, device, error);
    g_autoptr (WgLaunch) launch = experiment == NULL ? NULL : wg_experiment_bind (experiment, device, error);
    if (launch == NULL || !fit_cost (&self, cost, launch, costs->benchmark_us[cost] * NS_A_US, error))
      return FALSE;
  }
  memcpy (costs->of, self.hardware.ns, sizeof costs->of);
  return TRUE;
}
