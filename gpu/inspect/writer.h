/* Finds the store that a value in memory comes from, by running the block again. */
#pragma once

#include "gpu/inspect/debuggee.h"

typedef struct {
  uint64_t block;
  uint32_t thread; /* WG_NO_THREAD if there is no such store */
  uint64_t clock;
} WgWrite;

/* The last store or atomic to the byte at @offset of @array that comes before @block's clock shows @clock. In
 * global memory it may be an earlier block's. It blocks. */
gboolean wg_writer_find (const WgDebuggee *debuggee, uint32_t array, uint64_t offset, uint64_t block,
                         uint64_t clock, WgWrite *write, GCancellable *cancellable, GError **error);
