/* What the assembler is likely to make of decoded code: the cost of each op, and how far it can move loads.
 */
#pragma once

#include "gpu/estimate/demand.h"
#include "gpu/estimate/loops.h"

/* Each of an SM's schedulers has this share of the units for arithmetic. */
#define WG_N_SCHEDULERS 4
/* The units that an op may use whatever its addresses are. */
#define WG_N_FIXED_UNITS (WG_UNIT_L1 + 1)

typedef struct {
  float busy_ns[WG_N_FIXED_UNITS];
  float issue_ns;   /* that it takes a warp that is alone */
  float latency_ns; /* from then until its result is there, unless it is an access */
  float instructions;
  float flops;
  uint8_t is_double;
  uint8_t is_serial;     /* its warp does nothing else until it has ended */
  uint8_t is_test;       /* see wg_op_compares_integers */
  uint8_t is_free;       /* an access that is part of another instruction */
  uint8_t merged_bytes;  /* of a shared load that fetches the next ones' values too; or 0 */
  uint8_t passes_stores; /* a load that no store before it can change */
  uint8_t is_combined;   /* an atomic that the warp's lanes add up first */
  uint8_t is_count;      /* an atomic that adds 1, and whose result is not used */
} WgOpPlan;

typedef struct {
  float busy_ns[WG_N_FIXED_UNITS];
  uint8_t continues;     /* the branch before it is gone, so its loads can be moved into the segment before */
  uint8_t is_predicated; /* every warp issues it, whether or not it has a lane that takes it */
  uint8_t n_copies;      /* of a loop that the assembler unrolls further; or 0 */
} WgSegmentPlan;

typedef struct {
  WgOpPlan *ops;
  WgSegmentPlan *segments;
  uint32_t n_loads_ahead;      /* that registers allow */
  double spills_a_instruction; /* words that are stored and loaded again, spread evenly over the code */
} WgSchedule;

WgSchedule *wg_schedule_new (const WgLoops *loops, const WgHardware *hardware);
void wg_schedule_free (WgSchedule *self);

static inline gboolean
wg_op_writes (const WgOp *op)
{
  return op->kind == WG_OP_STORE || op->kind == WG_OP_ATOMIC ||
         (op->kind == WG_OP_TEXTURE && op->n_results == 0);
}

static inline uint32_t
wg_code_index_op (const WgCode *code, const WgOp *op)
{
  return (uint32_t) (op - &g_array_index (code->ops, WgOp, 0));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgSchedule, wg_schedule_free)
