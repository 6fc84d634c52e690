/* Atomics that wait for their turn. Where an array gets nothing but atomics whose results nobody uses, no
 * block can tell when they are made. So the blocks run side by side, and the atomics are made in the blocks'
 * order. */
#pragma once

#include "gpu/engine/checks/totals.h"
#include "gpu/engine/sim/code/code.h"
#include "gpu/engine/sim/memory/working-copy.h"

/* Shared by the workers. */
typedef struct WgUpdateQueue WgUpdateQueue;

/* One worker's, from the batch of blocks in hand. */
typedef struct {
  WgUpdateQueue *queue;
  uint64_t position; /* of the batch's first block */
  GArray *updates;
} WgUpdates;

WgUpdateQueue *wg_update_queue_new (WgWorkingCopy *memory, const WgCode *code);
void wg_update_queue_free (WgUpdateQueue *self);
/* What the additions have lost to rounding. */
const WgTotals *wg_update_queue_get_totals (const WgUpdateQueue *self);

/* @operands is the slot that holds them. This and the next may wait for the earlier blocks. */
void wg_updates_add (WgUpdates *self, const WgOp *op, const WgAccess *access, const uint8_t *operands,
                     const WgFindingLog *log);
/* @next is the position after the batch; or UINT64_MAX if no later block counts. */
void wg_updates_end_batch (WgUpdates *self, uint64_t next);
