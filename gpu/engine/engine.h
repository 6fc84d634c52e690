/* An engine runs a launch, times it, and serves its maps. sim/ and cuda/ each have one, and the tests a fake.
 */
#pragma once

#include "gpu/engine/launch.h"
#include "gpu/formats/baseline.h"
#include "gpu/model/report.h"

/* A thread's local memory, on every GPU since compute capability 2.0. */
#define WG_MAX_LOCAL_BYTES (512U * 1024)

typedef enum {
  WG_ACTIVITY_COMPILING,
  WG_ACTIVITY_SIMULATING,
  WG_ACTIVITY_PROBING,
  WG_ACTIVITY_COMPARING,
  WG_ACTIVITY_TIMING,
  WG_ACTIVITY_WAITING, /* for another computer to answer, as in a cluster's queue */
} WgActivity;

/* Called on the thread that runs the job, some ten times a second. @fraction is negative if unknown. */
typedef void (*WgProgressFunction) (WgActivity activity, double fraction, void *user_data);

/* A few blocks, which the simulator runs for a closer look. Each is cut short where it waits for another. */
typedef struct {
  const uint64_t *blocks;
  uint32_t n_blocks;
  uint64_t max_instructions;  /* of warps, in each; it is cut short there too */
  gboolean is_strict;         /* the kernel is one from wg_kernel_get_unoptimised */
  gboolean follows_overflows; /* so that the finding for a bad index names one */
} WgSampling;

/* All zeros runs every block, in order, with all checks. */
typedef struct {
  double time_limit_s;  /* reaching it is the finding did-not-finish; 0 is none */
  double budget_s;      /* the simulator gives up the blocks that do not fit; the report is then incomplete */
  double check_for_s;   /* after that long, the simulator checks only bounds; 0 is for ever */
  uint32_t seed;        /* not 0: the simulator shuffles the order of blocks and of warps */
  uint32_t n_threads;   /* the simulator's; 0 is one for each core */
  gboolean unchecked;   /* only the buffers are wanted, as for a reference */
  gboolean count_reads; /* make WG_MAP_READS */
  gboolean block_runs;  /* make WG_MAP_BLOCK_RUNS, on a GPU */
  gboolean times_once;  /* a timing is of one run, with no warming up */
  const WgSampling *sampling; /* or NULL */
  /* Once this is set, a GPU gives up its probe after a second, and leaves the finding to the caller. */
  const int *is_endless;
  const int *hurries; /* once this is set, it is as if that time for checks were over */
  /* Gets the time of one run, where a GPU's checks and timing will take long. */
  void (*first_time) (double milliseconds, void *user_data);
  WgProgressFunction progress;
  void *user_data;
} WgEngineOptions;

typedef struct WgEngine WgEngine;

/* Any thread may call these, and they block. The simulator has only @run. */
struct WgEngine {
  WgEngineKind kind;

  /* Runs a legal launch, and sets the report's findings, output and blocks_run; the simulator also its
   * counters, blocks_checked and complete. A kernel with mistakes still gives maps. NULL means that it could
   * not run, or was stopped. */
  WgMaps *(*run) (const WgEngine *self, WgLaunch *launch, const WgEngineOptions *options, WgReport *report,
                  GCancellable *cancellable, GError **error);

  /* The GPU that runs go to; it lives as long as the engine. Otherwise WG_ERROR_NO_GPU or
   * WG_ERROR_CONTEXT_LOST, with the cause and the next step. The first call can take a second. */
  const WgDevice *(*get_device) (const WgEngine *self, GError **error);
  /* Whether a run has set the GPU up. With empty caches, that and the first run take about two seconds. */
  gboolean (*is_set_up) (const WgEngine *self);

  /* Times the untouched kernel; or, if @baseline is not NULL, that library call on the same inputs, which
   * fails with WG_ERROR_UNSUPPORTED where the library is not installed. @maps are from a run that found no
   * error. */
  WgTiming *(*time) (const WgEngine *self, WgMaps *maps, const WgBaseline *baseline,
                     const WgTimingOptions *timing, const WgEngineOptions *options, GCancellable *cancellable,
                     GError **error);
};
