/* Breakpoints, and the search for the next moment at which one holds. */
#pragma once

#include "gpu/inspect/readout.h"

typedef struct {
  WgLocation location;
  const char *condition; /* interned; NULL always holds */
} WgBreakpoint;

typedef struct {
  uint64_t block;
  uint32_t thread; /* WG_NO_THREAD for none */
  uint32_t step;
} WgStop;

/* What a condition reads memory from. */
typedef struct {
  WgBlock *block;     /* as it is just before the step; or NULL */
  gboolean is_missed; /* set if that is NULL and was needed, so that the answer means nothing */
} WgConditionMemory;

/* A condition is an expression of C, without calls, casts or assignments. It can name numbers in variables
 * and in memory, as in p.x, in[i] or tile[y][x], CUDA's indices and sizes, and the header's constants. This
 * checks its grammar only. */
gboolean wg_condition_check (const char *condition, GError **error);
/* Those of @lanes in which it holds just before a step. It holds in none where it needs an undefined value,
 * or one outside its array. */
gboolean wg_condition_test (const char *condition, const WgJournal *journal, uint32_t step,
                            WgConditionMemory *memory, uint32_t *lanes, GError **error);

/* Looks from @from on (@direction 1) or back (-1): through the rest of that warp's steps, and then through
 * the other warps and blocks in the order of their numbers. A lane of the same thread is preferred. It
 * blocks, until it has found one, has been through them all, or is cancelled. @breakpoints is of
 * WgBreakpoint. */
gboolean wg_breakpoints_find (const GArray *breakpoints, WgJournal *journal, WgStop from, int32_t direction,
                              WgStop *stop, GCancellable *cancellable, GError **error);
