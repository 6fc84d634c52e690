/* What each kind of work costs on one GPU. `warpglass calibrate` measures them, and a profile holds them. */
#pragma once

#include "gpu/model/device.h"

/* In nanoseconds, but for the last three. */
typedef enum {
  WG_COST_LAUNCH,        /* an empty kernel */
  WG_COST_STARTUP,       /* for any other: fetching its code and arguments */
  WG_COST_RAMP,          /* until device memory is at full speed */
  WG_COST_BLOCK_START,   /* for each block, on its SM */
  WG_COST_BLOCK_LATENCY, /* from one block's end until the next runs in its place */
  WG_COST_WARP_START,    /* to be added for each of its warps */

  /* How long one warp's instruction keeps a unit of its SM busy. */
  WG_COST_ISSUE,
  WG_COST_FLOAT,
  WG_COST_MULTIPLY,
  WG_COST_INTEGER,
  WG_COST_SPECIAL,
  WG_COST_DOUBLE,
  WG_COST_BARRIER,
  WG_COST_CONSTANT,     /* for each address */
  WG_COST_PASS,         /* over the banks of shared memory or L1 */
  WG_COST_SHARED_RETRY, /* a round of the loop that stands for a float atomic in shared memory */
  WG_COST_FETCH,        /* a sector from L2 */
  WG_COST_SEND,         /* a sector to L2 */

  /* How long all SMs' way to memory is busy. */
  WG_COST_L2_SECTOR, /* a read costs the greater of these two */
  WG_COST_L2_LINE,
  WG_COST_L2_WRITE,
  WG_COST_L2_ATOMIC,
  WG_COST_HOT_ATOMIC,   /* when they all go to one slice of L2 */
  WG_COST_HOT_FLOAT,    /* and to one float */
  WG_COST_MEMORY_PIECE, /* of 64 bytes */
  WG_COST_MEMORY_CHUNK, /* to be added for each 256 bytes of which any is used */
  WG_COST_MEMORY_TURN,  /* and for each piece that is written among reads */

  /* How long a warp waits for a result. */
  WG_COST_ARITHMETIC_LATENCY,
  WG_COST_DOUBLE_LATENCY,
  WG_COST_SPECIAL_LATENCY,
  WG_COST_BRANCH_LATENCY,
  WG_COST_BARRIER_LATENCY,
  WG_COST_SHARED_LATENCY,
  WG_COST_L1_LATENCY,
  WG_COST_L2_LATENCY,
  WG_COST_MEMORY_LATENCY,
  WG_COST_MEMORY_SPREAD, /* the slowest of twice as many pieces comes this much later */
  WG_COST_STORE_LATENCY, /* before its block can end */

  /* Shares of a cache's size. */
  WG_COST_L1_HOLDS,
  WG_COST_L2_HOLDS,        /* of data that all SMs read */
  WG_COST_L2_KEEPS_WRITES, /* which need not reach device memory before the kernel ends */
  WG_N_COSTS,
} WgCost;

struct WgCosts {
  const char *measured_on; /* the name that the driver gives that GPU */
  double of[WG_N_COSTS];
  double benchmark_us[WG_N_COSTS]; /* the times that they were fitted to; 0 where there is none */
};

/* Its key in a profile's groups. */
const char *wg_cost_get_key (WgCost cost);
