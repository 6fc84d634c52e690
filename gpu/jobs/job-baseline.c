/* Times cuBLAS or cudaMemcpy on a run's buffers, and makes a report of it. */
#include "gpu/jobs/job.h"

/* Whether the constant is a size of the problem, like N, and not a choice of the kernel's, like TILE. */
static gboolean
changes_work (const WgExperiment *experiment, uint32_t constant)
{
  g_auto (WgSettings) settings = { 0 };

  wg_settings_set_header (&settings, experiment->settings.header_file, experiment->settings.header_text);
  for (uint32_t i = 0; i < experiment->n_constants; i++) {
    int64_t value = experiment->constants[i].value;

    wg_settings_set_constant (&settings, experiment->constants[i].name,
                              i != constant ? value
                              : value > 1   ? value / 2
                                            : 2);
  }

  g_autoptr (WgExperiment) other =
      wg_experiment_parse (experiment->file, experiment->source, &settings, NULL);
  return other != NULL &&
         (other->work_flops != experiment->work_flops || other->work_bytes != experiment->work_bytes);
}

static void
rename_report (WgReport *report, const char *title)
{
  char **names[] = { &report->name, &report->title, &report->kernel };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
    g_free (*names[i]);
    *names[i] = g_strdup (title);
  }
}

static WgReport *
make_report (const WgExperiment *experiment, const WgDevice *device)
{
  WgReport *report = wg_experiment_make_report (experiment, WG_ENGINE_GPU, device);

  report->is_baseline = TRUE;
  report->grid = report->block = (WgDim3){ 1, 1, 1 };
  rename_report (report, wg_baseline_title (&experiment->baseline));
  if (report->options != NULL) {
    g_strfreev (report->options);
    report->options = g_new0 (char *, 1);
  }
  for (uint32_t i = experiment->n_constants; i-- > 0;)
    if (!changes_work (experiment, i))
      g_array_remove_index (report->constants, i);

  /* A copy reads and writes each byte, whatever the kernel does with it. */
  if (experiment->baseline.kind == WG_BASELINE_MEMCPY) {
    report->work_flops = 0;
    report->work_bytes = 2.0 * (double) experiment->buffers[experiment->baseline.buffers[0]].array.bytes;
  }
  return report;
}

WgReport *
wg_run_time_baseline (const WgRun *self, const WgJobOptions *options, GCancellable *cancellable)
{
  if (self->report->timing == NULL || self->experiment->baseline.kind == WG_BASELINE_NONE)
    return NULL;

  g_autoptr (WgReport) report = make_report (self->experiment, self->launch->device);
  g_autoptr (GError) cause = NULL;
  report->timing = self->engine->time (self->engine, self->maps, &self->experiment->baseline,
                                       &options->timing, &options->run, cancellable, &cause);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;

  if (report->timing == NULL)
    report->failure = g_strdup (cause->message);
  return g_steal_pointer (&report);
}
