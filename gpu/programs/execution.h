/* The way in for whole programs: builds one, runs it as a child, and keeps what it did. */
#pragma once

#include "gpu/jobs/job.h"
#include "gpu/programs/placement.h"

/* The memory of launches is kept for looking at until it takes this much. */
#define WG_CAPTURE_BUDGET_BYTES (G_GUINT64_CONSTANT (1) << 30)
#define WG_MAX_LISTED_CALLS 10000
#define WG_MAX_PROGRAM_OUTPUT_BYTES (256 << 10)
#define WG_NO_LAUNCH UINT32_MAX

/* The launches of one kernel from one line with the same dims and arguments. */
typedef struct {
  WgLaunch *launch; /* the first, or the first with an error; NULL if it was over the budget */
  WgReport *report; /* of that one, with the findings of all */
  WgLocation location;
  uint64_t count;
  gboolean has_run; /* FALSE if the program was stopped during the first */
  /* For each buffer of that launch, a GArray of uint32_t: the groups that had written to it, the latest last.
   * It begins after the last write by a launch that is not kept, such as a repeat with its buffers swapped.
   */
  GPtrArray *writers;
} WgLaunchGroup;

typedef struct {
  const char *name; /* the runtime's function or the kernel; interned */
  WgLocation location;
  uint32_t launch; /* index of its group, or WG_NO_LAUNCH */
  uint64_t bytes;
  const char *failure; /* "cudaErrorInvalidValue", or NULL */
  double start_ms;     /* on the host's clock, which includes Warpglass's own work */
  double end_ms;
  double library_ms; /* what a GPU took for a call of cuBLAS; otherwise 0 */
  WgCallPlacement placement;
} WgRuntimeCall;

typedef struct {
  WgReport *host;       /* the engine, the device, and the findings that belong to no launch */
  guint n_early_errors; /* how many of those came before any launch's, and so may be their cause */
  GPtrArray *launches;  /* of WgLaunchGroup */
  GArray *calls;        /* of WgRuntimeCall: the first WG_MAX_LISTED_CALLS */
  uint64_t n_calls;
  GPtrArray *sources; /* of WgSourceFile: the user's, the one with main() first; NULL if it was never built */
  GPtrArray *notes;   /* sentences on how to read the output, and on how the program ended */
  int status;         /* its own, or 128 + the signal that ended it; 0 if we ended it */
  GError *error;      /* why we ended it, or NULL */
} WgExecution;

/* All are called on other threads than the main one, with the job options' run.user_data; any may be NULL. */
typedef struct {
  void (*built) (const char *warnings, void *user_data);
  void (*launching) (const char *kernel, uint64_t number, void *user_data);
  void (*launched) (void *user_data);
  /* If set, it gets the program's output and errors, which otherwise go where ours do. Then the program reads
   * the options' input, and runs in its source's folder. */
  void (*printed) (const char *bytes, size_t length, void *user_data);
} WgExecutionObserver;

typedef struct {
  GFile *file;
  const char *source;                  /* NULL if the file is an executable that `warpglass build` has made */
  const char *const *compiler_options; /* this and the next four may be NULL */
  const char *const *arguments;
  const char *input;
  const char *const *more_sources; /* paths */
  const char *folder; /* to run in, if not the file's; only with an observer for what it prints */
  WgJobOptions job;   /* its time limit is for the whole program */
  WgExecutionObserver observer;
} WgExecutionOptions;

/* Blocks. NULL if the program could not be built or started; once it has started or been stopped, there is
 * always a result. */
WgExecution *wg_execution_run (const WgExecutionOptions *options, GCancellable *cancellable, GError **error);
void wg_execution_free (WgExecution *self);

/* The WgEarlierLaunch that had written to the buffer at @address when the launch of group @index began, the
 * latest last. */
GArray *wg_execution_list_writers (const WgExecution *self, uint32_t index, uint64_t address);

/* "copy(stride=8), line 22: grid 256, block 128, 100 launches". */
char *wg_launch_group_describe (const WgLaunchGroup *self);

/* The launch to show first: one that was cut short or has a mistake, or else the first; or WG_NO_LAUNCH. */
uint32_t wg_execution_find_most_telling (const WgExecution *self);
gboolean wg_execution_has_errors (const WgExecution *self);
/* The results format, with the calls added. */
char *wg_execution_to_json (const WgExecution *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgExecution, wg_execution_free)
