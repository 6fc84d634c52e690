/* Makes a launch for the chosen engine, and takes it through that engine. */
#include "gpu/jobs/job-private.h"

#include "gpu/engine/cuda/textures.h"
#include "gpu/engine/sim/sim.h"
#include "gpu/jobs/binding.h"
#include "gpu/jobs/engine-choice.h"
#include "gpu/jobs/reference.h"
#include "gpu/jobs/verdicts/verdicts.h"

#include <glib/gi18n.h>

#define MAX_NAMED_CALLERS 4

static void
clear_job (WgJob *self)
{
  if (self->unoptimised_compile != NULL)
    g_thread_join (g_steal_pointer (&self->unoptimised_compile));
  g_clear_pointer (&self->estimating, wg_estimating_free);
  g_clear_pointer (&self->maps, wg_maps_unref);
  g_clear_pointer (&self->report, wg_report_unref);
  g_clear_pointer (&self->launch, wg_launch_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WgJob, clear_job)

/* A mistake in a header is often the fault of the line that calls it. */
static void
name_callers (const WgKernel *kernel, WgFinding *finding)
{
  g_autoptr (GArray) callers = wg_kernel_list_callers (kernel, finding->locations[0]);
  g_autoptr (GString) lines = g_string_new (NULL);
  for (guint i = 0; i < callers->len; i++)
    g_string_append_printf (lines, "%s%u", i > 0 ? ", " : "", g_array_index (callers, uint32_t, i));
  if (callers->len == 0 || callers->len > MAX_NAMED_CALLERS)
    return;

  g_autofree char *message = finding->message;
  g_autofree char *file = g_path_get_basename (kernel->file_name);
  finding->message = g_strdup_printf (
      ngettext ("%s (called from line %s of %s)", "%s (called from lines %s of %s)", callers->len), message,
      lines->str, file);
}

static WgRun *
make_run (const WgJob *self)
{
  WgRun *run = wg_run_new (self->experiment, self->launch, self->report, self->maps);
  for (guint i = 0; i < run->report->findings->len; i++)
    name_callers (self->launch->kernel, &g_array_index (run->report->findings, WgFinding, i));
  wg_job_add_estimate (self, run->report);
  run->engine = self->engine;
  run->seed = self->options->run.seed;
  run->blocks_interact = self->blocks_interact;
  run->why_no_gpu = g_strdup (self->why_no_gpu);
  return run;
}

static void
announce (const WgJob *self, WgActivity activity)
{
  if (self->options->run.progress != NULL)
    self->options->run.progress (activity, -1, self->options->run.user_data);
}

gboolean
wg_job_is_slow (const WgJob *self)
{
  return (double) (g_get_monotonic_time () - self->start_us) > WG_PREVIEW_AFTER_S * G_USEC_PER_SEC;
}

void
wg_job_send_preview (const WgJob *self)
{
  if (self->options->preview == NULL || g_cancellable_is_cancelled (self->cancellable))
    return;
  g_autoptr (WgRun) run = make_run (self);
  self->options->preview (run, self->options->run.user_data);
}

gboolean
wg_job_judge (WgJob *self, GError **error)
{
  if (self->options->run.unchecked)
    return TRUE;
  gboolean has_cause = wg_job_look_closer (self);
  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;
  if (has_cause)
    return TRUE;
  announce (self, WG_ACTIVITY_COMPARING);
  return wg_judge_unwritten_output (self->launch, self->maps, self->report, self->cancellable, error) &&
         wg_reference_compare (self, error);
}

static uint64_t
cover (uint64_t n_blocks, uint64_t old_size, uint64_t new_size)
{
  return new_size == 0 ? n_blocks : (n_blocks * old_size + new_size - 1) / new_size;
}

WgExperiment *
wg_job_make_experiment (GFile *file, const char *source, const WgLaunch *captured, const WgSettings *settings,
                        GError **error)
{
  if (captured == NULL)
    return wg_experiment_parse (file, source, settings, error);

  const WgSourceFile *own =
      wg_source_files_find (captured->kernel->module->sources, captured->kernel->file_name);
  WgExperiment *experiment = wg_experiment_new (own->file, own->text, error);
  if (experiment == NULL)
    return NULL;
  const WgSettings *chosen = settings != NULL ? settings : &(WgSettings){ 0 };
  experiment->title = g_strdup (captured->kernel->name);
  experiment->kernel = g_strdup (captured->kernel->name);
  experiment->options = g_new0 (char *, 1);
  experiment->dynamic_shared_bytes = captured->dynamic_shared_bytes;
  experiment->block = chosen->has_block ? chosen->block : captured->block;
  experiment->grid_is_fitted = chosen->fit_grid || !chosen->has_grid;
  WgDim3 fitted = { cover (captured->grid.x, captured->block.x, experiment->block.x),
                    cover (captured->grid.y, captured->block.y, experiment->block.y),
                    cover (captured->grid.z, captured->block.z, experiment->block.z) };
  experiment->grid = experiment->grid_is_fitted ? fitted : chosen->grid;
  return experiment;
}

static WgLaunch *
make_launch (const WgJob *self, const WgLaunch *captured, const WgDevice *device, GError **error)
{
  if (captured == NULL) {
    announce (self, WG_ACTIVITY_COMPILING);
    return wg_experiment_bind (self->experiment, device, error);
  }
  WgLaunch *launch = wg_launch_copy (captured);
  launch->device = device;
  launch->grid = self->experiment->grid;
  launch->block = self->experiment->block;
  return launch;
}

/* Why the simulator has to run the launch although there is a GPU; or NULL. */
static const char *
find_obstacle (const WgJob *self)
{
  const WgLaunch *launch = self->launch;
  const WgReach *reach = launch->kernel->reach;
  if (launch->kernel->cubin == NULL)
    return _ ("Warpglass runs a program whose kernels launch others only in the simulator.");
  if (reach->uses_heap && launch->heap != NULL)
    return _ ("Warpglass runs a kernel that uses malloc or new only in the simulator.");
  if (reach->uses_grid_barrier && launch->is_cooperative)
    return _ ("Warpglass runs a kernel that synchronises its whole grid only in the simulator.");
  if (launch->textures != NULL && !wg_launch_passes_its_textures (launch))
    return _ (
        "Warpglass runs a kernel that uses surfaces, or textures that are not its arguments, only in the simulator.");
  return wg_job_foresees_deadlock (self)
             ? _ ("This kernel deadlocks, and nothing could stop it on a GPU, so it was simulated.")
             : NULL;
}

static WgRun *
run_on (WgJob *self, const WgLaunch *captured, const WgEngineChoice *choice, GError **error)
{
  clear_job (self);
  self->engine = choice->engine;
  self->why_no_gpu = choice->why_no_gpu;
  self->launch = make_launch (self, captured, choice->device, error);
  if (self->launch == NULL || g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return NULL;

  self->start_us = g_get_monotonic_time ();
  self->report = wg_experiment_make_report (self->experiment, self->engine->kind, choice->device);
  g_free (self->report->kernel);
  self->report->kernel = g_strdup (self->launch->kernel->name);
  if (!wg_judge_launch (self->launch, self->report))
    return make_run (self);
  if (captured == NULL)
    wg_judge_header (self->experiment, self->launch, self->report);

  wg_job_prepare_closer_look (self);
  /* Where someone waits for a first picture, that gets the processor. */
  if (self->options->preview == NULL)
    wg_job_begin_estimate (self);
  const char *obstacle = self->engine->kind == WG_ENGINE_GPU ? find_obstacle (self) : NULL;
  if (obstacle != NULL) {
    self->why_no_gpu = obstacle;
    self->engine = &wg_simulator;
    self->report->engine = WG_ENGINE_SIMULATOR;
  }
  gboolean has_run =
      self->engine->kind == WG_ENGINE_GPU ? wg_job_run_on_gpu (self, error) : wg_job_simulate (self, error);
  if (has_run)
    wg_job_await_estimate (self);
  if (!has_run || g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return NULL;

  g_autoptr (WgRun) run = make_run (self);
  if (!self->options->baseline)
    return g_steal_pointer (&run);
  run->baseline = wg_run_time_baseline (run, self->options, self->cancellable);
  return g_cancellable_set_error_if_cancelled (self->cancellable, error) ? NULL : g_steal_pointer (&run);
}

WgRun *
wg_job_run_captured (WgExperiment *experiment, const WgLaunch *captured, const WgJobOptions *options,
                     GCancellable *cancellable, GError **error)
{
  /* A program's launch lives in this computer's memory. */
  if (options->remote != NULL && captured == NULL)
    return options->remote->run (options->remote, experiment, options, cancellable, error);

  g_auto (WgEngineChoice) choice = { 0 };
  g_auto (WgJob) self = { .experiment = experiment, .options = options, .cancellable = cancellable };
  if (!wg_engine_choice_init (&choice, options, error))
    return NULL;

  g_autoptr (GError) failure = NULL;
  WgRun *run = run_on (&self, captured, &choice, &failure);
  if (run != NULL)
    return run;
  if (wg_engine_choice_fall_back (&choice, options, failure))
    return run_on (&self, captured, &choice, error);
  g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}

WgRun *
wg_job_run (WgExperiment *experiment, const WgJobOptions *options, GCancellable *cancellable, GError **error)
{
  return wg_job_run_captured (experiment, NULL, options, cancellable, error);
}
