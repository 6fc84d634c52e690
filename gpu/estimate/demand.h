/* What a launch asks of each unit of a GPU, as worked out from a sample of its blocks. */
#pragma once

#include "gpu/engine/launch.h"
#include "gpu/estimate/hardware.h"
#include "gpu/model/estimate.h"

/* The units that serve one request after another. Students are shown fewer: see wg_work_find_part. */
typedef enum {
  /* Each SM has these. */
  WG_UNIT_ISSUE,
  WG_UNIT_FLOAT,
  WG_UNIT_MULTIPLY, /* of whole numbers */
  WG_UNIT_INTEGER,
  WG_UNIT_SPECIAL,
  WG_UNIT_DOUBLE,
  WG_UNIT_TENSOR,
  WG_UNIT_BARRIER,
  WG_UNIT_CONSTANT, /* the cache for __constant__ memory */
  WG_UNIT_L1,       /* which is shared memory too, and carries shuffles */
  WG_UNIT_FETCH,    /* the SM's way in from L2 */
  WG_UNIT_SEND,     /* and its way out */
  WG_N_SM_UNITS,
  /* All SMs share these. */
  WG_UNIT_L2 = WG_N_SM_UNITS,
  WG_UNIT_MEMORY,
  WG_N_UNITS,
} WgUnit;

/* Loads from an array are one stream, and its stores and atomics another. Local memory counts as one array.
 */
#define WG_NO_STREAM UINT32_MAX

/* The figures of one op, summed over all its runs. They are all doubles, so that they can be scaled as one.
 */
typedef struct {
  double busy_ns[WG_N_UNITS];
  double wait_ns; /* of warps, for its result or while it is issued */
  double runs;    /* by warps */
  double lanes;
  double instructions; /* of machine code */
  double flops;
  double double_flops;
  double cost;    /* of an access: sectors, or passes over the banks */
  double fewest;  /* that would do */
  double touches; /* of 64-byte pieces that its block had not touched, by which it shares in device memory's
                     traffic */
  WgLevels bytes;
} WgFigures;

typedef struct {
  WgFigures sum;
  WgLineIndex line;
  WgSpace space;   /* that it last reached; WG_SPACE_GENERIC if it is no access */
  uint32_t array;  /* likewise, among the launch's; or WG_NO_ARRAY */
  uint32_t stream; /* or WG_NO_STREAM */
  gboolean writes;
  gboolean is_atomic;
  gboolean joins_threads; /* a barrier, a shuffle or a vote */
} WgWork;

/* The stretch of memory that gets the most atomics. One slice of L2 has to make them all. */
typedef struct {
  double busy_ns;
  double updates;
  uint32_t op;
  int64_t offset; /* in that op's array */
  uint32_t n_addresses;
  gboolean comes_last; /* its warps make only a few each, when their other work is done */
} WgHotSpot;

typedef struct {
  const WgLaunch *launch;
  const WgHardware *hardware;
  GCancellable *cancellable;
  uint64_t n_blocks;
  uint32_t block_warps;
  uint32_t blocks_per_sm; /* that an SM can hold */

  WgWork *ops; /* for the whole grid */
  uint32_t n_ops;
  WgHotSpot hot_spot;
  WgHotSpot retried_spot; /* the hottest of a lock or a compare-and-swap loop */
  gboolean takes_tickets; /* a loop tests what a global atomic returns, as if to share out work */

  /* Of one block that has an SM to itself. */
  double latency_ns; /* the mean time, if no unit were ever busy */
  double alone_ns;   /* the mean time */
  double longest_ns;
  double unevenness; /* the standard deviation of the blocks' work, over its mean */

  uint64_t n_sampled;
  double sampling_error;   /* relative */
  gboolean has_bad_access; /* which may be due to skipped rounds */
} WgDemand;

void wg_demand_clear (WgDemand *self);
/* The copy has ops of its own. */
void wg_demand_init_copy (WgDemand *self, const WgDemand *other);
WgFigures wg_demand_sum (const WgDemand *self);

void wg_figures_add (WgFigures *self, const WgFigures *other, double factor);
/* Under which name students see what @self asks of @unit. */
WgPart wg_work_find_part (const WgWork *self, WgUnit unit);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WgDemand, wg_demand_clear)
