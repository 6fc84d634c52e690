/* A run's launch, built with -G and decoded, so that its warps can be recorded. */
#pragma once

#include "gpu/engine/sim/replay.h"
#include "gpu/inspect/scopes.h"
#include "gpu/jobs/job.h"

/* Immutable and reference-counted. */
typedef struct {
  WgRun *run;
  WgLaunch *launch; /* its arrays have the indices of the run's */
  WgLayout *layout;
  WgCode *code;
  WgScopes *scopes;
} WgDebuggee;

/* It blocks, since it may compile. */
WgDebuggee *wg_debuggee_new (WgRun *run, GError **error);
WgDebuggee *wg_debuggee_ref (WgDebuggee *self);
void wg_debuggee_unref (WgDebuggee *self);

/* Runs @block in the way that all who watch it do, so that they agree on what happens when. */
gboolean wg_debuggee_replay (const WgDebuggee *self, uint64_t block, void (*on_begin) (WgBlock *, void *),
                             void (*on_end) (WgBlock *, void *), void *user_data, GCancellable *cancellable,
                             GError **error);

/* The first line from @location on, in its file, that has code; or nowhere. */
WgLocation wg_debuggee_find_code (const WgDebuggee *self, WgLocation location);

/* A block's clock at the first op of the segment that it is about to run. Each op adds one. */
static inline uint64_t
wg_debuggee_read_clock (const WgBlock *block, const WgSegment *segment)
{
  return block->n_instructions - segment->n_ops;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgDebuggee, wg_debuggee_unref)
