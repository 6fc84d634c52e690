/* Takes a GPU if one is wanted and works, and otherwise the simulator. */
#include "gpu/jobs/engine-choice.h"

#include "gpu/base/error.h"
#include "gpu/engine/cuda/cuda.h"
#include "gpu/engine/sim/sim.h"

static void
take_simulator (WgEngineChoice *self, const WgJobOptions *options, const GError *why)
{
  self->engine = &wg_simulator;
  self->device = options->profile != NULL ? options->profile : wg_device_find (WG_DEFAULT_DEVICE, NULL);
  self->why_no_gpu = why == NULL ? NULL : g_strdup (why->message);
}

gboolean
wg_engine_choice_init (WgEngineChoice *self, const WgJobOptions *options, GError **error)
{
  g_autoptr (GError) failure = NULL;
  *self = (WgEngineChoice){ options->gpu != NULL ? options->gpu : &wg_cuda };
  if (options->engine != WG_ENGINE_SIMULATOR)
    self->device =
        self->engine->get_device (self->engine, options->engine == WG_ENGINE_GPU ? error : &failure);
  if (self->device == NULL && options->engine != WG_ENGINE_GPU)
    take_simulator (self, options, failure);
  return self->device != NULL;
}

gboolean
wg_engine_choice_fall_back (WgEngineChoice *self, const WgJobOptions *options, const GError *failure)
{
  gboolean is_about_gpu = failure->domain == WG_ERROR &&
                          (failure->code == WG_ERROR_NO_GPU || failure->code == WG_ERROR_CONTEXT_LOST ||
                           failure->code == WG_ERROR_UNSUPPORTED);
  if (options->engine != WG_ENGINE_AUTO || self->engine == &wg_simulator || !is_about_gpu)
    return FALSE;
  take_simulator (self, options, failure);
  return TRUE;
}

void
wg_engine_choice_clear (WgEngineChoice *self)
{
  g_clear_pointer (&self->why_no_gpu, g_free);
}

WgReport *
wg_report_failure (const WgExperiment *experiment, const WgJobOptions *options, const GError *cause)
{
  WgJobOptions lenient = *options;
  lenient.engine = options->engine == WG_ENGINE_SIMULATOR ? WG_ENGINE_SIMULATOR : WG_ENGINE_AUTO;
  g_auto (WgEngineChoice) choice = { 0 };
  wg_engine_choice_init (&choice, &lenient, NULL);
  WgReport *report = wg_experiment_make_report (experiment, choice.engine->kind, choice.device);
  report->failure = g_utf8_make_valid (cause->message, -1);
  return report;
}
