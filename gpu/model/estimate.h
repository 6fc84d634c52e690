/* How long a launch would take on a GPU, and why. It is worked out from a sample, and never measured. */
#pragma once

#include "gpu/model/dim3.h"
#include "gpu/model/location.h"

/* What a launch's time can go to. */
typedef enum {
  WG_PART_LAUNCH,       /* what even an empty kernel takes */
  WG_PART_BLOCK_LAUNCH, /* starting the blocks */
  WG_PART_LATENCY,      /* the time in which even the busiest part is idle, because the warps wait */
  WG_PART_INSTRUCTIONS,
  WG_PART_SPECIAL_FUNCTIONS,
  WG_PART_DOUBLES,
  WG_PART_TENSOR_CORES,
  WG_PART_SHARED_MEMORY,
  WG_PART_LOCAL_MEMORY,
  WG_PART_ATOMICS,
  WG_PART_L1,
  WG_PART_L2,
  WG_PART_DEVICE_MEMORY,
  WG_N_PARTS,
} WgPart;

typedef struct {
  WgLocation location;
  double share; /* of the time after the launch itself; the lines' shares add up to 1 at most */
  WgPart part;  /* that most of it goes to */
  char *note;   /* a sentence or two on what the line does that costs so much; or NULL */
} WgLineCost;

typedef enum {
  /* Changes of the code. The Memory view shows the first three at the remedy's line. */
  WG_REMEDY_COALESCE,
  WG_REMEDY_SPREAD_BANKS,
  WG_REMEDY_FILL_LANES,
  WG_REMEDY_COMBINE_ATOMICS,
  WG_REMEDY_KEEP_IN_REGISTERS, /* what is now in local memory */
  WG_REMEDY_USE_FLOATS,
  WG_REMEDY_TILE,
  WG_REMEDY_REUSE_IN_REGISTERS, /* what is now read from shared memory again and again */
  WG_REMEDY_RAISE_OCCUPANCY,
  WG_REMEDY_BALANCE_BLOCKS,
  /* Changes of the launch, which may need the code to change too. The Mapping view shows them. */
  WG_REMEDY_LARGER_BLOCKS,
  WG_REMEDY_MORE_BLOCKS,
  WG_REMEDY_FEWER_BLOCKS,
  WG_N_REMEDY_KINDS,
} WgRemedyKind;

/* Something that would make the launch faster. */
typedef struct {
  WgRemedyKind kind;
  WgLocation location; /* or nowhere */
  char *message;       /* a clause in lower case, with no line in it: "add up within the warp, then ..." */
  double gain;         /* up to this many times as fast, if it alone is done */
  gboolean has_launch; /* the kernel as it stands seems to work with these dims, so they can be tried */
  WgDim3 grid;
  WgDim3 block;
} WgRemedy;

/* At each level on the way between the threads and device memory: bytes, or bytes a second. */
typedef struct {
  double threads; /* what lanes load from, or store to, global and local memory */
  double l1;      /* the sectors that hold those */
  double l2;      /* the sectors that L1 lacks, and all that are stored */
  double device_memory;
  double shared_memory; /* what lanes load and store there */
} WgLevels;

/* Immutable and reference-counted. All figures are for the whole grid. */
typedef struct WgEstimate {
  char *device;
  gboolean calibrated; /* its costs were measured on that GPU, and not scaled from published figures */
  double ms;           /* comparable with a timing's median under a flushed L2 */
  double low_ms;       /* the true time is likely between these */
  double high_ms;
  WgPart limit;
  double busy_ms[WG_N_PARTS]; /* of an SM's parts, on the busiest SM */

  WgLevels bytes;
  WgLevels peak_bytes_per_s; /* of L1, L2 and device memory; the others are 0 */
  double flops;              /* of floats and doubles; a multiply-add is two */
  double peak_flops_per_s;   /* for the precision that most of them have */

  double active_lanes; /* the mean, of 32 */
  uint64_t blocks_sampled;
  uint32_t busy_sms;
  uint32_t sms;
  uint32_t warps_per_sm; /* that a busy SM really holds */
  double waves;          /* blocks, over as many as the GPU holds at once */

  GArray *lines;    /* of WgLineCost, ascending */
  GArray *remedies; /* of WgRemedy, the greatest gain first */
} WgEstimate;

/* The names in results files, each list ending with NULL: "shared-memory", "coalesce". */
extern const char *const wg_part_names[];
extern const char *const wg_remedy_kind_names[];

WgEstimate *wg_estimate_new (void);
WgEstimate *wg_estimate_ref (WgEstimate *self);
void wg_estimate_unref (WgEstimate *self);

/* NULL if that line costs nothing. */
const WgLineCost *wg_estimate_find_line (const WgEstimate *self, WgLocation location);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgEstimate, wg_estimate_unref)
