/* Runs one block at a time. Each worker thread has a WgBlock of its own, and uses it for block after block.
 */
#pragma once

#include "gpu/engine/checks/checks.h"
#include "gpu/engine/checks/halts.h"
#include "gpu/engine/sim/block/patterns.h"
#include "gpu/engine/sim/block/updates.h"

#define WG_N_BARRIERS 16
/* As much as a GPU's printf buffer holds by default. */
#define WG_MAX_OUTPUT_BYTES ((size_t) 1 << 20)

/* A warp's turn ends when it has spent its budget. Each instruction costs 1; a poll, which suggests that it
 * is waiting for another thread, costs far more. */
#define WG_TURN_BUDGET (1 << 20)
#define WG_POLL_COST (WG_TURN_BUDGET / 32)

typedef struct WgTracer WgTracer;
typedef struct WgValues WgValues;

typedef enum {
  WG_LANES_READY,
  WG_LANES_YIELDED, /* the turn's budget is spent: the warp's other lanes come first */
  WG_LANES_AT_BARRIER,
  WG_LANES_AT_EXCHANGE,
} WgLaneGroupState;

/* Lanes of one warp that are at the same place. One that waits is at the end of its segment. */
typedef struct {
  uint32_t segment;
  uint32_t lanes;
  uint32_t depth; /* of calls */
  WgLaneGroupState state;
} WgLaneGroup;

/* One lane's call. */
typedef struct {
  uint32_t caller; /* the segment that ends with the call */
  uint32_t routine;
  WgLineIndex line; /* the latest of the user's that led here */
  uint32_t frame;
  uint32_t stack_top;
  uint32_t real_stack_bytes; /* that the calls so far take on a GPU */
  gboolean saved_registers;
} WgCallFrame;

typedef struct {
  uint32_t index;
  uint32_t threads; /* the lanes that it starts with */
  uint32_t live;    /* those that have not exited */
  uint8_t *registers;
  WgLaneGroup groups[WG_WARP_LANES];
  uint32_t n_groups;
  int32_t turn_budget;
  WgLineIndex caller_line;               /* of the group that is running */
  uint32_t depth;                        /* likewise */
  WgLineIndex jump_lines[WG_WARP_LANES]; /* of each lane's latest jump in the kernel's own function, if the
                                            plan is strict */

  /* Local memory: a stack for each lane, one after the other. */
  uint8_t *stacks;
  uint32_t stack_bytes;
  uint32_t frames[WG_WARP_LANES];
  uint32_t stack_tops[WG_WARP_LANES];
  WgCallFrame (*calls)[WG_WARP_LANES]; /* by depth */
  uint32_t max_depth;
} WgWarp;

typedef struct {
  uint32_t n_warps;    /* that have arrived */
  uint32_t n_expected; /* 0 for all that are left */
  uint32_t waiting;    /* a bit for each warp */
  uint32_t arrivals[WG_MAX_WARPS];
} WgBarrierState;

/* The latest visit to a barrier's join. */
typedef struct {
  uint64_t run;
  uint32_t phase;
  uint32_t thread;
} WgJoinVisit;

/* What an access needs to know of a place. */
typedef struct {
  uint64_t address;
  uint64_t bytes;
  uint8_t *data;
  WgArrayCopy *copy; /* NULL in shared memory */
  WgShadow *shadow;  /* NULL unless it is one of the launch's arrays */
  uint32_t space_bit;
  WgShadow own_shadow;
} WgTarget;

typedef enum {
  WG_BLOCK_RUNNING,
  WG_BLOCK_DONE,
  WG_BLOCK_HALTED,    /* it cannot finish, and the log has been told */
  WG_BLOCK_REPLANNED, /* the launch must start again */
  WG_BLOCK_ABANDONED, /* because the supervisor said so */
  WG_BLOCK_WAITING,   /* it has only polled memory for a while, and may be run again */
  WG_BLOCK_STUCK,     /* so too, and it cannot go on unless another changes memory */
  /* These are limits of ours, and no mistake of the kernel's. */
  WG_BLOCK_TOO_LONG,
  WG_BLOCK_TOO_LARGE,
} WgBlockState;

typedef struct WgBlock WgBlock;

/* Asked every few milliseconds of a long block. It may halt or abandon it. */
typedef void (*WgSupervisor) (WgBlock *block, void *user_data);

/* Runs a segment's ops but the last, each by wg_warp_run_op, in place of the interpreter. If it changes the
 * block's state, the warp's turn ends after this segment. */
typedef void (*WgSegmentRunner) (WgBlock *block, WgWarp *warp, WgLaneGroup group);

typedef struct {
  const WgCode *code;
  WgWorkingCopy *memory;
  WgPlan *plan;
  uint32_t seed;
  const uint64_t *sample; /* as in WgFindingLog */
  gboolean is_checked;
  WgSupervisor supervisor;
  void *user_data;
  WgUpdateQueue *updates; /* NULL if every atomic is made at once */
} WgBlockSetup;

/* Brent's search for a cycle: each state is compared with the one that was kept at the last power of two. */
typedef struct {
  uint64_t due;
  uint64_t n_quiet; /* reviews since memory last changed */
  uint64_t kept;
} WgReview;

/* What clock() gives, besides the count of instructions. */
typedef struct {
  const WgOp *reader;  /* the latest */
  uint64_t n_readings; /* by it, in a row */
  uint64_t skipped_ticks;
} WgDeviceClock;

struct WgBlock {
  WgBlockSetup setup;
  const WgCode *code;
  const WgLayout *layout;
  WgWorkingCopy *memory;
  WgPlan *plan;
  WgFindingLog log;
  WgChecks *checks;            /* or NULL */
  WgChecks *stopped_checks;    /* those, with what they had counted when they were stopped */
  WgUpdates *updates;          /* or NULL */
  WgTracer *tracer;            /* or NULL */
  WgValues *values;            /* or NULL */
  WgSegmentRunner run_segment; /* or NULL */
  GString *output;
  size_t n_taken_bytes; /* of that, by the caller */

  WgBlockState state;
  WgWarp warps[WG_MAX_WARPS];
  uint32_t n_warps;
  uint32_t n_live_warps;
  WgBarrierState barriers[WG_N_BARRIERS];
  WgJoinVisit *join_visits; /* by segment */
  uint64_t n_runs;
  WgWarp *turns[WG_MAX_WARPS]; /* their order */
  gboolean is_out_of_step;     /* its threads have met at different barriers, and so will at the later ones */

  WgTarget *targets; /* by place */
  uint8_t *shared;
  WgPatterns *patterns;
  WgPattern **last_patterns; /* by op */
  uint32_t *last_places;     /* likewise */
  uintptr_t *last_loads;     /* likewise, from a buffer */

  WgDeviceClock clock;

  /* Signs of progress, or of its lack. */
  uint64_t n_instructions;
  gboolean has_changed_memory; /* these three are about the round of turns in hand */
  gboolean has_polled;
  gboolean has_read_clock;
  gboolean has_had_effect; /* on memory, since it was last asked to run */
  gboolean polls_host;     /* it has polled memory that host code can change */
  WgReview review;
  uint32_t outer_loop; /* the last segment in the code that has lately jumped back */
  uint32_t looping_thread;
  WgLineIndex looping_line;
};

/* block.c */
WgBlock *wg_block_new (const WgBlockSetup *setup, GError **error);
void wg_block_free (WgBlock *self);
void wg_block_begin (WgBlock *self, uint64_t position);
/* Until its state is no longer WG_BLOCK_RUNNING. */
void wg_block_run (WgBlock *self);
/* From now on only bounds are checked. Call it between two of its warps' turns. */
void wg_block_stop_checks (WgBlock *self);
/* The checks cannot go on with the records that they keep, so the launch must start again. */
void wg_block_meet_need (WgBlock *self, WgNeed need);
void wg_block_halt (WgBlock *self, WgHalt halt, uint32_t thread, WgLineIndex line);
/* Blames the loop that it has lately been in. */
void wg_block_halt_in_loop (WgBlock *self, WgHalt halt);

/* warp.c */
void wg_warp_add_group (WgWarp *self, WgLaneGroup group);
/* Moves the group at @index on from the op that it waits at; only @lanes of it. */
void wg_warp_release (WgBlock *block, WgWarp *self, uint32_t index, uint32_t lanes);
/* Runs until each lane has exited, waits or has yielded. FALSE if none could run. */
gboolean wg_warp_run (WgBlock *block, WgWarp *self);
void wg_warp_run_op (WgBlock *block, WgWarp *self, const WgOp *op, uint32_t lanes);

/* plain-run.c. Runs a segment's ops but the last, for all of the warp's live lanes. */
void wg_warp_run_plainly (WgBlock *block, WgWarp *self, const WgSegment *segment);

/* access.c */
void wg_warp_access (WgBlock *block, WgWarp *self, const WgOp *op, uint32_t lanes);
/* The generic address of each lane, active or not. */
void wg_warp_list_addresses (const WgWarp *self, const WgOp *op, uint64_t *addresses);
/* Where @bytes at a local @address lie in the lane's stack, or -1. */
int64_t wg_warp_find_local (const WgBlock *block, const WgWarp *self, uint32_t lane, uint64_t address,
                            uint32_t bytes);
/* Reads for printf and assert, which no check observes. FALSE if the address is bad. */
gboolean wg_warp_peek (WgBlock *block, WgWarp *self, uint32_t lane, uint64_t address, uint32_t bytes,
                       uint64_t *bits);

/* side-ops.c: the ops that neither compute nor reach memory; and what only a strict plan watches. */
void wg_warp_run_side_op (WgBlock *block, WgWarp *self, const WgOp *op, uint32_t lanes);
void wg_warp_watch_strictly (WgBlock *block, WgWarp *self, const WgOp *op, uint32_t lanes, uint32_t active);

/* calls.c */
void wg_warp_begin_stacks (WgWarp *self, const WgCode *code);
void wg_warp_call (WgBlock *block, WgWarp *self, WgLaneGroup group);
void wg_warp_return (WgBlock *block, WgWarp *self, WgLaneGroup group);

/* builtins.c */
void wg_warp_print (WgBlock *block, WgWarp *self, const WgOp *call, uint32_t lanes);
void wg_warp_fail_assertion (WgBlock *block, WgWarp *self, const WgOp *call, uint32_t lanes);

/* device-runtime.c */
void wg_warp_call_runtime (WgBlock *block, WgWarp *self, const WgOp *op, WgRoutineKind kind, uint32_t lanes);

/* textures.c */
void wg_warp_use_texture (WgBlock *block, WgWarp *self, const WgOp *op, uint32_t lanes);
/* Where the first texel of each lane lies, and its size. Returns the lanes that have one. */
uint32_t wg_warp_list_texels (WgBlock *block, const WgWarp *self, const WgOp *op, uint32_t lanes,
                              uint64_t *addresses, uint32_t *bytes);

/* exchange.c. Lets go the waiting lanes whose partners have all come. */
void wg_warp_exchange (WgBlock *block, WgWarp *self);

/* barriers.c. Call it after each of a warp's turns. */
void wg_block_update_barriers (WgBlock *self, WgWarp *warp);

static inline const WgSegment *
wg_block_segment (const WgBlock *self, uint32_t index)
{
  return &g_array_index (self->code->segments, WgSegment, index);
}

/* A function that lies wholly in a library counts as the line that called it. */
static inline WgLineIndex
wg_warp_line (const WgWarp *self, const WgOp *op)
{
  return op->line != 0 ? op->line : self->caller_line;
}

static inline WgLineIndex
wg_warp_group_line (const WgWarp *self, WgLaneGroup group, const WgOp *op)
{
  if (op->line != 0 || group.depth == 0)
    return op->line;
  return self->calls[group.depth - 1][wg_lanes_first (group.lanes)].line;
}

static inline uint32_t
wg_warp_thread (const WgWarp *self, uint32_t lanes)
{
  return self->index * WG_WARP_LANES + wg_lanes_first (lanes);
}

static inline uint8_t *
wg_warp_stack (const WgWarp *self, uint32_t lane)
{
  return self->stacks + (size_t) lane * self->stack_bytes;
}

static inline uint64_t
wg_slot_get (const uint8_t *registers, WgSlot slot, uint32_t lane)
{
  const uint8_t *values = registers + slot.slot;
  if (slot.width == WG_WIDTH_32)
    return ((const uint32_t *) values)[lane];
  return slot.width == WG_WIDTH_64 ? ((const uint64_t *) values)[lane]
                                   : *(const uint32_t *) values >> lane & 1;
}

static inline void
wg_slot_set (uint8_t *registers, WgSlot slot, uint32_t lane, uint64_t bits)
{
  uint8_t *values = registers + slot.slot;
  if (slot.width == WG_WIDTH_32)
    ((uint32_t *) values)[lane] = (uint32_t) bits;
  else if (slot.width == WG_WIDTH_64)
    ((uint64_t *) values)[lane] = bits;
  else
    *(uint32_t *) values = (*(uint32_t *) values & ~(1U << lane)) | (uint32_t) (bits & 1) << lane;
}

/* Those of @lanes that the op's guard lets through. */
static inline uint32_t
wg_warp_guard (const WgWarp *self, const WgOp *op, uint32_t lanes)
{
  return op->guard == WG_NO_SLOT ? lanes
                                 : lanes & (*(const uint32_t *) (self->registers + op->guard) ^ op->inverse);
}

/* One lane of the op's operand @index. */
static inline uint64_t
wg_warp_get (const WgWarp *self, const WgOp *op, uint32_t index, uint32_t lane)
{
  return wg_slot_get (self->registers, (WgSlot){ op->call.slots[index], op->widths[index] }, lane);
}

static inline void
wg_warp_set (WgWarp *self, const WgOp *op, uint32_t index, uint32_t lane, uint64_t bits)
{
  wg_slot_set (self->registers, (WgSlot){ op->call.slots[index], op->widths[index] }, lane, bits);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgBlock, wg_block_free)
