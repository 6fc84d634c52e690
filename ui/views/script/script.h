/* One block's trace, put in the order in which it is played.
 *
 * The simulator runs a warp until it must wait, but a learner should see all warps do line 5, then line 6.
 * Every warp keeps its own order, so a GPU could have run the block like this. From small to large:
 *
 * - A move is one warp's one access, or its arrival at a barrier.
 * - A step is the moves of all warps at one instruction.
 * - A statement is the steps of one execution of a source line.
 * - A phase is the statements between two barriers.
 *
 * A long block does not fit one trace. Its "window" is the phases whose events were kept. Of the others, only
 * the boxes around their accesses ("extents") are known. */
#pragma once

#include "gpu/jobs/job.h"
#include "gpu/model/lanes.h"
#include "ui/scene/palette.h"
#include "ui/views/base/stage.h"

#define WG_NO_MOVE UINT32_MAX

/* The barrier takes the end of its phase, from here on. */
#define WG_BARRIER_START 0.82

typedef struct {
  const WgEvent *event;
  uint32_t step;
} WgMove;

typedef struct {
  WgEventKind kind; /* never WG_EVENT_LINE */
  uint32_t phase;
  uint32_t array;
  WgLocation location;
  uint32_t ptx_line;
  uint32_t first_move;
  uint32_t n_moves;
  uint32_t statement;
  uint32_t lanes;        /* the active ones of all its moves */
  uint32_t copied_lanes; /* of a store, those that pass on a loaded value unchanged */
  uint32_t partner;      /* the array that a store copies from, or a load is copied to; or WG_NO_ARRAY */
  gboolean is_uniform;   /* the lanes of a store that copy nothing all write one value, */
  uint64_t uniform_bits; /* which is this */
  gboolean pads;         /* and it stands in for elements of a tile that lie outside their buffer */
  WgLocation shuffle;    /* where lanes last exchanged values on the way to this step, or nowhere */
  double start;          /* within the phase */
  double end;
} WgScriptStep;

typedef struct {
  uint32_t first_step;
  uint32_t n_steps;
} WgStatement;

/* What a phase does. */
typedef enum {
  WG_ROLE_LOAD = 1 << 0,  /* fills shared memory from global memory */
  WG_ROLE_FILL = 1 << 1,  /* fills shared memory without reading anything */
  WG_ROLE_USE = 1 << 2,   /* works on shared memory */
  WG_ROLE_READ = 1 << 3,  /* reads global memory, but not into shared memory */
  WG_ROLE_STORE = 1 << 4, /* writes global memory */
} WgPhaseRole;

/* How a phase is played. All but its steps come from the extents, so they do not depend on the window. */
typedef struct {
  WgPhaseRole roles;
  uint32_t tile; /* how many phases have loaded, up to and with this one */
  uint64_t accesses;
  double start_s; /* on a clock that plays the block at normal speed */
  double duration_s;
  uint32_t first_step;
  uint32_t n_steps; /* 0 outside the window */
} WgScriptPhase;

/* A value that the followed thread computed, and when it is shown. */
typedef struct {
  const WgResult *result;
  uint32_t phase;
  double within;
  uint32_t indexed; /* the array that it is an index into, or WG_NO_ARRAY */
} WgTimedResult;

/* What the block does with one array. Boxes are in the array's slices, rows and columns. */
typedef struct {
  uint64_t reads; /* by lanes, over all phases */
  uint64_t writes;
  WgExtent whole;            /* around everything touched */
  uint64_t largest[3];       /* the sides of the largest box of one phase */
  uint32_t origin;           /* the array that it is loaded from, or WG_NO_ARRAY */
  uint32_t row_length;       /* of the tile that a flat shared array is loaded with, or 0 */
  uint32_t widest;           /* the most elements in one lane's access */
  gboolean has_short_values; /* a sample of a buffer's fill has only whole numbers from 0 to 99 */
  GArray *touches;           /* its accesses by element, for history.c */
  uint64_t window_reads;     /* of a global array: elements read in the window, */
  uint64_t window_distinct;  /* and how many different ones; 0 if there were too many to count */
} WgArrayUse;

typedef struct WgRounds WgRounds;

/* Immutable and reference-counted, so any thread may read it. */
struct WgScript {
  WgLaunch *launch;
  WgTrace *trace;
  uint32_t n_threads;
  uint32_t followed;  /* the thread whose results are kept */
  uint32_t suggested; /* the busiest thread, which is best to follow; on a tie, the followed one */
  uint32_t n_tiles;
  gboolean has_padding;
  double duration_s;

  GArray *moves;          /* of WgMove */
  GArray *steps;          /* of WgScriptStep */
  GArray *statements;     /* of WgStatement */
  GArray *phases;         /* of WgScriptPhase */
  GArray *results;        /* of WgTimedResult, in order */
  WgArrayUse *usages;     /* for each of the launch's arrays */
  GArray *shuffles;       /* WgLocation: the lines that have a warp shuffle */
  WgRounds *rounds;       /* NULL unless the block reworks an array; see rounds.h */
  GPtrArray *warp_events; /* for each warp, a GArray of the uint32_t indices of its events */
  uint32_t *event_moves;  /* for each event its move; for a change of line, the warp's next, or WG_NO_MOVE */
};

/* Where a playhead is in the script. */
typedef struct {
  uint32_t phase;
  double within;
  gboolean in_window;
  gboolean at_barrier;
  const WgScriptStep *step; /* NULL outside the window, and where nothing happens */
  double progress;          /* through the step, or the barrier */
  uint32_t move;            /* the move of that step which is under way, or WG_NO_MOVE */
  double move_progress;
  uint32_t moves_done; /* by the steps before this one */
} WgCursor;

/* It refs both. The caller unrefs the script. */
WgScript *wg_script_new (WgLaunch *launch, WgTrace *trace);
WgScript *wg_script_ref (WgScript *self);
void wg_script_unref (WgScript *self);

WgCursor wg_script_locate (const WgScript *self, WgPlayhead playhead);
gboolean wg_script_has_phase (const WgScript *self, uint32_t phase);
/* Where the phase's accesses end and its barrier, if it has one, begins. */
double wg_script_work_end (const WgScript *self, uint32_t phase);
/* How far through the whole block a moment is, from 0 to 1. */
double wg_script_position (const WgScript *self, uint32_t phase, double within);
/* Whether the threads end the phase at two different barriers. If so, @barriers gets both, in ascending
 * order. */
gboolean wg_script_find_divided_barrier (const WgScript *self, uint32_t phase, WgLocation barriers[2]);
gboolean wg_script_has_shuffle (const WgScript *self, WgLocation location);
/* In a phase that first uses one tile and then loads the next from @array, when that begins; otherwise 0. */
double wg_script_next_tile_start (const WgScript *self, uint32_t phase, uint32_t array);
/* The moment within its phase at which a move is best seen. */
double wg_script_move_moment (const WgScript *self, uint32_t move);
WgPlayhead wg_script_move_playhead (const WgScript *self, uint32_t move);

/* The lanes of a step move one after another, overlapping. This is 0 or less before @lane's turn, and 1 or
 * more after it. */
double wg_script_lane_progress (const WgScript *self, const WgCursor *cursor, uint32_t move, uint32_t lane);

/* The move that @thread's warp makes in @step, if that thread takes part; or WG_NO_MOVE. */
uint32_t wg_script_find_thread_move (const WgScript *self, const WgScriptStep *step, uint32_t thread);
/* The step in which @event plays, or NULL if it plays in none or is WG_NO_EVENT. */
const WgScriptStep *wg_script_find_event_step (const WgScript *self, uint32_t event);
/* The move that a finding means. It prefers an access to @offset in @array, which may be WG_NO_ARRAY. */
uint32_t wg_script_find_moment (const WgScript *self, WgMoment moment, uint32_t array, int64_t offset);
/* Whether the moment's thread writes, or else reads, that very place on the moment's line. */
gboolean wg_script_moment_does (const WgScript *self, WgMoment moment, uint32_t array, int64_t offset,
                                gboolean writes);
/* A shared array has the hue of the buffer that it is loaded from. */
WgColour wg_script_hue (const WgScript *self, const WgPalette *palette, uint32_t array);

/* The box of what one phase reads or writes of @array, or NULL. */
const WgExtent *wg_script_find_extent (const WgScript *self, uint32_t phase, uint32_t array,
                                       gboolean written);

static inline const WgMove *
wg_script_move (const WgScript *self, uint32_t move)
{
  return &g_array_index (self->moves, WgMove, move);
}

static inline const WgScriptStep *
wg_script_step (const WgScript *self, uint32_t step)
{
  return &g_array_index (self->steps, WgScriptStep, step);
}

static inline const WgStatement *
wg_script_statement (const WgScript *self, uint32_t statement)
{
  return &g_array_index (self->statements, WgStatement, statement);
}

static inline const WgScriptPhase *
wg_script_phase (const WgScript *self, uint32_t phase)
{
  return &g_array_index (self->phases, WgScriptPhase, phase);
}

static inline const WgPhase *
wg_script_traced_phase (const WgScript *self, uint32_t phase)
{
  return &g_array_index (self->trace->phases, WgPhase, phase);
}

static inline const WgEvent *
wg_script_event (const WgScript *self, uint32_t event)
{
  return &g_array_index (self->trace->events, WgEvent, event);
}

static inline const WgArray *
wg_script_array (const WgScript *self, uint32_t array)
{
  return &self->launch->arrays[array].array;
}

static inline gboolean
wg_script_is_shared (const WgScript *self, uint32_t array)
{
  return wg_script_array (self, array)->space == WG_SPACE_SHARED;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgScript, wg_script_unref)
