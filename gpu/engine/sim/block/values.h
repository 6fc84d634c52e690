/* Follows undefined values through a block's registers and memory, bit by bit.
 *
 * That slows every op down, so a launch runs without it until a thread meets such a value. */
#pragma once

#include "gpu/engine/sim/block/block.h"
#include "gpu/engine/sim/block/detours.h"

/* One lane of one register. */
typedef struct {
  uint64_t bits; /* those that are undefined */
  WgCause cause;
} WgTaint;

/* A lane that an undefined value has sent on a detour. */
typedef struct {
  const WgDetour *detour;
  uint32_t depth; /* of calls */
  WgCause cause;
} WgStrayLane;

typedef struct {
  uint32_t *lanes; /* for each slot, those that have undefined bits */
  WgTaint (*slots)[WG_WARP_LANES];
  WgDefinedness stacks;
  uint32_t stack_bytes; /* of each lane in those */
  GArray *copies;       /* the asynchronous ones that have not been waited for */
  uint32_t n_commits[WG_WARP_LANES];
  uint32_t stray_lanes;
  WgStrayLane strays[WG_WARP_LANES];
} WgWarpValues;

struct WgValues {
  WgBlock *block;
  uint32_t n_slots;
  WgWarpValues warps[WG_MAX_WARPS];
  WgDefinedness shared;
  uint32_t segment;                     /* the one in hand */
  WgLineIndex overflows[WG_WARP_LANES]; /* in the addresses of the access in hand */
  GHashTable *detours;                  /* by the segment of each branch that has been asked about */
  gboolean has_used_local;              /* the block has computed with a variable that has no value */
};

/* values.c */
WgValues *wg_values_new (WgBlock *block);
void wg_values_free (WgValues *self);
void wg_values_begin_block (WgValues *self);
/* Call it before the first op of each segment. */
void wg_values_begin_segment (WgValues *self, const WgWarp *warp, const WgSegment *segment, uint32_t lanes);
/* Call it just before @op runs for @lanes, of which its guard lets the @active ones through. */
void wg_values_begin_op (WgValues *self, WgWarp *warp, const WgOp *op, uint32_t lanes, uint32_t active);
void wg_values_use (WgValues *self, const WgWarp *warp, const WgOp *op, WgCause cause);

/* value-memory.c. These come after the access. */
void wg_values_access (WgValues *self, const WgWarp *warp, const WgOp *op, const WgAccess *access);
void wg_values_access_local (WgValues *self, const WgWarp *warp, const WgOp *op, uint32_t lane,
                             uint32_t offset);
/* The rest take offsets into one lane's stack. A new frame is undefined only where the plan is strict. */
void wg_values_begin_frame (WgValues *self, const WgWarp *warp, uint32_t lane, uint32_t offset,
                            uint32_t bytes);
void wg_values_copy_local (WgValues *self, const WgWarp *warp, uint32_t lane, uint32_t to, uint32_t from,
                           uint32_t bytes);
void wg_values_define_local (WgValues *self, const WgWarp *warp, uint32_t lane, uint32_t offset,
                             uint32_t bytes);
void wg_values_use_local (WgValues *self, const WgWarp *warp, const WgOp *op, uint32_t lane, uint32_t offset,
                          uint32_t bytes);
void wg_values_commit (WgValues *self, const WgWarp *warp, uint32_t lanes);
void wg_values_wait (WgValues *self, const WgWarp *warp, const WgOp *op, uint32_t lanes);

static inline uint32_t *
wg_values_lanes (const WgValues *self, const WgWarp *warp, uint32_t slot)
{
  return &self->warps[warp->index].lanes[slot / WG_CACHE_LINE_BYTES];
}

static inline WgTaint
wg_values_get (const WgValues *self, const WgWarp *warp, uint32_t slot, uint32_t lane)
{
  if (!wg_lanes_have (*wg_values_lanes (self, warp, slot), lane))
    return (WgTaint){ 0 };
  return self->warps[warp->index].slots[slot / WG_CACHE_LINE_BYTES][lane];
}

static inline void
wg_values_set (WgValues *self, const WgWarp *warp, uint32_t slot, uint32_t lane, WgTaint taint)
{
  uint32_t *lanes = wg_values_lanes (self, warp, slot);
  *lanes = (*lanes & ~(1U << lane)) | (uint32_t) (taint.bits != 0) << lane;
  if (taint.bits != 0)
    self->warps[warp->index].slots[slot / WG_CACHE_LINE_BYTES][lane] = taint;
}

/* Of two causes, the earlier makes the better example. */
static inline void
wg_taint_add (WgTaint *self, WgTaint other)
{
  WgCause ours = self->cause;
  gboolean is_earlier =
      other.cause.phase != ours.phase ? other.cause.phase < ours.phase : other.cause.thread < ours.thread;
  if (self->bits == 0 || is_earlier)
    self->cause = other.cause;
  self->cause.is_computed = ours.is_computed | other.cause.is_computed;
  self->bits |= other.bits;
}

static inline uint64_t
wg_width_get_mask (WgWidth width)
{
  return width == WG_WIDTH_PREDICATE ? 1 : width == WG_WIDTH_32 ? UINT32_MAX : UINT64_MAX;
}
