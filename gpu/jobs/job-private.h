/* What job.c shares with the file for each engine. */
#pragma once

#include "gpu/jobs/job.h"

/* A job that is not done after this long hands over a preview. */
#define WG_PREVIEW_AFTER_S 0.25

typedef struct WgEstimating WgEstimating;

typedef struct {
  WgExperiment *experiment;
  const WgJobOptions *options;
  const WgEngine *engine;
  GCancellable *cancellable;
  int64_t start_us;
  const char *why_no_gpu;
  WgLaunch *launch;
  WgReport *report; /* as it stands */
  WgMaps *maps;
  gboolean blocks_interact;
  gboolean has_shown_result;    /* a preview has had every block */
  GThread *unoptimised_compile; /* or NULL */
  WgEstimating *estimating;     /* or NULL */
} WgJob;

/* These run a legal launch to its end. */
gboolean wg_job_simulate (WgJob *self, GError **error);
gboolean wg_job_run_on_gpu (WgJob *self, GError **error);

/* The probe cannot be stopped in a deadlock, and does not catch every kind, so the simulator looks first. */
gboolean wg_job_foresees_deadlock (const WgJob *self);

gboolean wg_job_is_slow (const WgJob *self);
void wg_job_send_preview (const WgJob *self);
/* The simulator's first blocks, for a job that a GPU will take a while to begin. */
void wg_job_send_simulated_preview (const WgJob *self);
/* Runs @launch on the job's engine. On a GPU it always has a time limit. */
WgMaps *wg_job_run_engine (const WgJob *self, WgLaunch *launch, const WgEngineOptions *options,
                           WgReport *report, GError **error);
/* job-closer.c. The first may be called once the launch is known. The second adds to the report, and returns
 * whether that now has a mistake whose effects on the buffers mean nothing. */
void wg_job_prepare_closer_look (WgJob *self);
gboolean wg_job_look_closer (WgJob *self);

/* job-estimate.c. The second begins it too if need be, unless the run has a mistake. The third does nothing
 * before the second has returned. */
void wg_job_begin_estimate (WgJob *self);
void wg_job_await_estimate (WgJob *self);
void wg_job_add_estimate (const WgJob *self, WgReport *report);
void wg_estimating_free (WgEstimating *self);

/* Judges the maps that the engine made. */
gboolean wg_job_judge (WgJob *self, GError **error);
