/* Lets a warp skip most rounds of a long loop. The rounds that it does run then stand for those too.
 *
 * A few rounds show by how much each counter moves, and how far each comparison is from changing its answer.
 * The counters are then moved on by hand, and the loop ends by itself. Sums and other results become wrong,
 * which seldom changes the work. A loop that its data may end is never skipped in. */
#pragma once

#include "gpu/engine/sim/block/block.h"

#define WG_NO_LOOP UINT32_MAX

typedef struct {
  uint32_t first; /* segments */
  uint32_t last;
  uint32_t outer;      /* or WG_NO_LOOP */
  gboolean is_counted; /* only comparisons of whole numbers end it */
  gboolean has_barrier;
  GArray *counters; /* of WgSlot: the registers that it may count in */
  GPtrArray *tests; /* of WgOp: its comparisons of whole numbers, but for those of inner loops */
  GPtrArray *exits; /* those of them that end it */
} WgLoop;

typedef struct {
  const WgCode *code;
  GArray *loops;       /* of WgLoop, each before those inside it */
  uint32_t *innermost; /* for each segment, or WG_NO_LOOP */
} WgLoops;

/* How much is skipped. */
typedef struct {
  uint32_t rounds; /* that are run between two skips; 0 skips nothing */
  uint32_t skips;  /* over which a loop's rounds are spread */
} WgPace;

/* Where one block's warps are in the loops. */
typedef struct WgSkipper WgSkipper;

WgLoops *wg_loops_new (const WgCode *code);
void wg_loops_free (WgLoops *self);

WgSkipper *wg_skipper_new (const WgLoops *loops, WgPace pace);
void wg_skipper_free (WgSkipper *self);
/* Call it before @group runs its segment. Returns for how many runs this one stands. */
double wg_skipper_enter (WgSkipper *self, WgWarp *warp, WgLaneGroup group);
/* Call it before any op of which wg_op_compares_integers is true. */
void wg_skipper_watch_test (WgSkipper *self, const WgWarp *warp, uint32_t segment, const WgOp *op);

gboolean wg_op_compares_integers (const WgOp *op);

static inline const WgLoop *
wg_loops_get (const WgLoops *self, uint32_t index)
{
  return &g_array_index (self->loops, WgLoop, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgLoops, wg_loops_free)
