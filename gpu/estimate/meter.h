/* Runs the blocks that share one SM, and notes what they ask of each unit and how long their warps wait. */
#pragma once

#include "gpu/estimate/cache.h"
#include "gpu/estimate/schedule.h"

/* What blocks have moved of one stream, in pieces. */
typedef struct {
  double touches;   /* each block's first of a piece */
  double lines;     /* and of a line */
  double refetches; /* later ones, when L2 would have dropped the piece since */
  double requests;  /* all that reached L2 */
  double scattered; /* those of them whose lanes were in no order */
  double bytes;     /* that lanes asked for */
} WgStreamFigures;

/* The sums of some blocks. */
typedef struct {
  WgFigures *ops;
  WgStreamFigures *streams;
  double *runs; /* of each segment, by warps */
  double *lanes;
  uint64_t n_blocks;
  double latency_ns;
  double alone_ns;
} WgTallies;

typedef struct {
  uint64_t lowest; /* addresses; the first is greater while there is none */
  uint64_t highest;
  double miss_chance; /* that a block's first load of a piece waits for device memory */
  gboolean is_scattered;
} WgStream;

/* The atomics on one stretch of memory. */
typedef struct {
  WgHotSpot spot;
  uint64_t words[2];  /* a bit for each that has been updated */
  double float_ns;    /* of the additions of floats, which overlap with the rest */
  gboolean may_retry; /* they are those of a lock, or of a compare-and-swap loop */
  uint64_t n_blocks;
  uint64_t group;     /* the latest that made one */
  uint32_t residents; /* of that group, those that have */
} WgAtomicTally;

/* What an op's last access was like, so that the next need not be priced again. */
typedef struct {
  int32_t deltas[WG_WARP_LANES];
  uint32_t lanes;
  uint32_t passes;
  uint32_t fewest;
  uint64_t lowest; /* addresses of a shared atomic */
  uint64_t highest;
} WgLastAccess;

/* What the blocks have in common. */
typedef struct {
  const WgCode *code;
  const WgLoops *loops;
  const WgSchedule *schedule;
  const double *ns;
  WgWork *ops; /* but for their sums */
  WgLastAccess *last_accesses;
  WgStream *streams; /* the loads and then the stores of each place, and last those of local memory */
  uint32_t n_streams;
  WgCache cache;
  GHashTable *atomics;          /* of WgAtomicTally */
  double l2_pieces;             /* that this SM can move before L2 has dropped the first */
  gboolean compares_neighbours; /* see WgCacheLine */
  uint64_t group;               /* counts the sets of blocks that have been run */
  double horizon_ns;            /* a warp that gets past this lets the others catch up */
  uint64_t effort;              /* ours so far: ops and lines */
  const WgOp *waiting_op;       /* that has polled global memory in a loop; or NULL */
  gboolean takes_tickets;       /* a loop has tested what a global atomic returned */
} WgSm;

typedef struct {
  double ready_ns;
  uint32_t cause; /* the op that it mostly waited for */
} WgResult;

#define WG_MAX_LOADS_AHEAD 64

/* Times count from the block's start, as if no unit were ever busy. */
typedef struct {
  double clock_ns;
  double elapsed_ns; /* with the rounds that were skipped */
  double floor_ns;   /* nothing can be moved before this */
  double stored_ns;  /* the latest store */
  double weight;
  uint32_t n_rounds; /* of an unrolled loop */
  uint32_t previous; /* segment */
  WgResult *results; /* by slot */
  double loads_ns[WG_MAX_LOADS_AHEAD];
  uint32_t n_loads;
  double burst_end_ns; /* loads before this are under way together */
  double burst_pieces;
  gboolean has_stored; /* to global memory */
} WgWarpMeter;

/* One resident block. */
typedef struct {
  WgSm *sm;
  uint32_t place; /* among the residents */
  uint64_t index; /* in the grid */
  WgBlock *block;
  WgTallies *tallies;
  WgSkipper *skipper; /* or NULL */
  WgWarpMeter warps[WG_MAX_WARPS];

  double busy_ns[WG_N_UNITS]; /* since its last barrier */
  double total_ns[WG_N_UNITS];
  double latency_ns; /* up to its last barrier */
  double alone_ns;
} WgMeter;

WgMeter *wg_meter_new (WgSm *sm, uint32_t place, WgWorkingCopy *memory, WgPlan *plan, GError **error);
void wg_meter_free (WgMeter *self);
void wg_meter_begin (WgMeter *self, uint64_t index, WgTallies *tallies, WgPace pace);
/* Runs each warp up to the SM's horizon. Lowers @next_ns to the clock of any that may go on. */
void wg_meter_step (WgMeter *self, double *next_ns);

/* request.c. Prices an access that @lanes are about to make at @at_ns, and returns its latency. */
double wg_meter_access (WgMeter *self, const WgWarp *warp, const WgOp *op, uint32_t lanes, double at_ns);

static inline void
wg_meter_charge (WgMeter *self, WgFigures *op, WgUnit unit, double busy_ns)
{
  op->busy_ns[unit] += busy_ns;
  self->busy_ns[unit] += busy_ns;
}
