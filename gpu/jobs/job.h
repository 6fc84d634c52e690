/* The way in: from an experiment to a run. The window and the commands both come through here. */
#pragma once

#include "gpu/engine/engine.h"
#include "gpu/model/trace.h"

/* Immutable and reference-counted. */
typedef struct {
  WgExperiment *experiment;
  WgLaunch *launch;
  const WgEngine *engine;
  WgReport *report;
  WgReport *baseline; /* see wg_run_time_baseline; NULL unless the options asked */
  WgMaps *maps;       /* NULL if the launch is illegal */
  uint32_t seed;
  gboolean blocks_interact; /* a trace has to replay the blocks before its own */
  char *why_no_gpu;         /* set if WG_ENGINE_AUTO had to take the simulator */
  const char *via;          /* the command of the WgRemote that did the job, or NULL */
} WgRun;

/* Called on the job's thread. Take a reference to keep @run. */
typedef void (*WgPreviewFunction) (WgRun *run, void *user_data);

typedef struct WgRemote WgRemote;

/* All zeros is what the command line does by default. */
typedef struct {
  WgEngineKind engine;
  const WgEngine *gpu;     /* NULL is CUDA */
  const WgDevice *profile; /* the simulator's limits; NULL is the H100's */
  WgEngineOptions run;
  WgTimingOptions timing;
  gboolean needs_every_block; /* the budget is only for the checks beside a GPU */
  gboolean skip_timing;
  gboolean skips_closer_look; /* at a few blocks of the kernel's -G build */
  gboolean skips_estimate;
  gboolean baseline; /* also time the library call that the header names */
  /* If set, a job that takes long hands over something to look at first: the simulator's first blocks, or a
   * GPU's maps before they are timed. A GPU's first job starts with the former. It gets run.user_data. */
  WgPreviewFunction preview;
  WgRemote *remote; /* another computer, which does the job and chooses its engine; or NULL */
} WgJobOptions;

/* The first member of what gpu/remote/ makes. */
struct WgRemote {
  const char *command; /* that reaches it, such as "ssh lab" */
  WgRun *(*run) (WgRemote *self, WgExperiment *experiment, const WgJobOptions *options,
                 GCancellable *cancellable, GError **error);
};

/* Blocks until it is done or stopped. */
WgRun *wg_job_run (WgExperiment *experiment, const WgJobOptions *options, GCancellable *cancellable,
                   GError **error);

/* A launch that was @captured from a program needs no header and no compiler, and only its dims can be
 * changed. Unless @settings give a grid, it keeps as many threads along each axis. With NULL for @captured,
 * these two are wg_experiment_parse and wg_job_run. */
WgExperiment *wg_job_make_experiment (GFile *file, const char *source, const WgLaunch *captured,
                                      const WgSettings *settings, GError **error);
WgRun *wg_job_run_captured (WgExperiment *experiment, const WgLaunch *captured, const WgJobOptions *options,
                            GCancellable *cancellable, GError **error);

/* It keeps a copy of @report, and references to the others. @maps may be NULL. */
WgRun *wg_run_new (WgExperiment *experiment, WgLaunch *launch, const WgReport *report, WgMaps *maps);
WgRun *wg_run_ref (WgRun *self);
void wg_run_unref (WgRun *self);

/* Blocks, and gives a report for the baseline that the header names, titled "cuBLAS" or "cudaMemcpy"; it has
 * a failure instead of a timing if the library is missing. NULL if there is no baseline, if the kernel itself
 * was not timed, or on Stop. */
WgReport *wg_run_time_baseline (const WgRun *self, const WgJobOptions *options, GCancellable *cancellable);

/* Simulates one block, blocking. It fails with WG_ERROR_UNSUPPORTED for a kernel that only a GPU can run. */
WgTrace *wg_run_trace (const WgRun *self, WgTraceRequest request, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgRun, wg_run_unref)
