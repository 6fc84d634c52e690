/* Runs one block of a launch again, with no checks, for someone to watch. */
#pragma once

#include "gpu/engine/sim/block/block.h"

/* It is the user data in the setup of each block that runs. */
typedef struct {
  uint64_t block;
  uint32_t seed;
  gboolean runs_others;      /* the blocks that come before it, and those that it waits for */
  uint64_t max_instructions; /* after which a block is given up */
  GCancellable *cancellable;

  /* For each block. A WgBlock may have served another block before. */
  void (*on_begin) (WgBlock *block, void *user_data);
  /* Optional, and only for the one that is wanted. */
  void (*on_end) (WgBlock *block, void *user_data);
  void *user_data;

  WgBlock *wanted; /* set once it has begun */
} WgReplay;

gboolean wg_replay_run (WgReplay *self, const WgCode *code, GError **error);

static inline void *
wg_replay_get_user_data (const WgBlock *block)
{
  return ((const WgReplay *) block->setup.user_data)->user_data;
}
