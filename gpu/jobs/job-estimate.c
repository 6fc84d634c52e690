/* A job's estimate, which is worked out beside its run. */
#include "gpu/jobs/job-private.h"

#include "gpu/estimate/estimator.h"
#include "gpu/jobs/verdicts/verdicts.h"

struct WgEstimating {
  WgLaunch *launch;
  WgOccupancy occupancy;
  GCancellable *cancellable; /* its own, so that a job which finds a mistake need not wait for it */
  GCancellable *jobs;        /* or NULL */
  gulong handler;
  GThread *thread; /* NULL once it has been joined */
  WgEstimate *estimate;
  GError *error;
};

static void *
estimate (void *data)
{
  WgEstimating *self = data;
  self->estimate = wg_launch_estimate (self->launch, &self->occupancy, self->cancellable, &self->error);
  return NULL;
}

static void
pass_on (GCancellable *jobs G_GNUC_UNUSED, GCancellable *own)
{
  g_cancellable_cancel (own);
}

void
wg_job_begin_estimate (WgJob *self)
{
  if (self->estimating != NULL || self->options->skips_estimate || self->options->run.unchecked)
    return;
  WgEstimating *estimating = self->estimating = g_new (WgEstimating, 1);
  *estimating = (WgEstimating){ wg_launch_copy (self->launch), self->report->occupancy, g_cancellable_new (),
                                self->cancellable };
  if (self->cancellable != NULL)
    estimating->handler =
        g_cancellable_connect (self->cancellable, G_CALLBACK (pass_on), estimating->cancellable, NULL);

  /* A profile that was calibrated on the GPU in use knows it better than its published figures do. */
  const WgDevice *profile = self->options->profile;
  if (profile != NULL && g_str_equal (profile->name, self->launch->device->name))
    estimating->launch->device = profile;
  estimating->thread = g_thread_new ("estimate", estimate, estimating);
}

void
wg_job_await_estimate (WgJob *self)
{
  if (wg_report_has_errors (self->report))
    return;
  wg_job_begin_estimate (self);
  if (self->estimating != NULL && self->estimating->thread != NULL)
    g_thread_join (g_steal_pointer (&self->estimating->thread));
}

void
wg_job_add_estimate (const WgJob *self, WgReport *report)
{
  const WgEstimating *estimating = self->estimating;
  if (estimating == NULL || estimating->thread != NULL || wg_report_has_errors (report))
    return;
  if (estimating->estimate != NULL)
    wg_report_set_estimate (report, estimating->estimate);
  else
    report->why_no_estimate = wg_format_as_note (estimating->error);
}

void
wg_estimating_free (WgEstimating *self)
{
  g_cancellable_disconnect (self->jobs, self->handler);
  g_cancellable_cancel (self->cancellable);
  if (self->thread != NULL)
    g_thread_join (self->thread);
  g_object_unref (self->cancellable);
  g_clear_pointer (&self->estimate, wg_estimate_unref);
  g_clear_error (&self->error);
  wg_launch_unref (self->launch);
  g_free (self);
}
