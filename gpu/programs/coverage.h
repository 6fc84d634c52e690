/* The bytes that one launch read and wrote in each of its arrays.
 *
 * To count reads slows a kernel, and most programs never need to know. So a coverage keeps its launch, and
 * runs it again when it is asked for something that the first run did not tell. */
#pragma once

#include "gpu/base/ranges.h"
#include "gpu/jobs/job.h"
#include "gpu/programs/program-kernel.h"

typedef struct {
  WgRanges *reads; /* these two are NULL while they are not known */
  WgRanges *writes;
  WgAccessKinds kinds;
} WgArrayCoverage;

/* Reference-counted, for one thread. */
typedef struct {
  WgProgramKernel *kernel;
  WgExperiment *experiment; /* these two are NULL once all is known */
  WgLaunch *launch;
  gboolean is_from_gpu;
  uint64_t held_bytes;     /* the most that the launch's snapshot can cost */
  uint64_t n_instructions; /* of warps; 0 if a GPU ran it */
  double elapsed_s;
  uint32_t n_arrays;
  WgArrayCoverage *arrays;
} WgCoverage;

/* Call it when @run has been committed to @memory. Writes are taken from its maps for memory that the host
 * can see, and for all if @wants_writes. */
WgCoverage *wg_coverage_new (WgProgramKernel *kernel, const WgRun *run, const WgDeviceMemory *memory,
                             gboolean wants_writes);
WgCoverage *wg_coverage_ref (WgCoverage *self);
void wg_coverage_unref (WgCoverage *self);

/* Makes the reads and writes of @array known. Blocks. What cannot be found out counts as unused, and so do
 * the blocks that do not fit the budget in @options. */
void wg_coverage_complete (WgCoverage *self, uint32_t array, const WgJobOptions *options,
                           GCancellable *cancellable);
/* Lets go of the launch. All that is not known counts as unused from now on. */
void wg_coverage_give_up (WgCoverage *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgCoverage, wg_coverage_unref)
