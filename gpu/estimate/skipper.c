/* Skips rounds of long loops. loops.h says how. */
#include "gpu/estimate/loops.h"

#include <math.h>

/* Three values in a row show whether something moves by even steps. */
#define N_SEEN 3
#define MAX_DEPTH 8

typedef struct {
  uint64_t values[N_SEEN][WG_WARP_LANES]; /* the oldest first */
} History;

/* One warp's way through one loop. */
typedef struct {
  uint32_t n_run; /* since it last thought of skipping */
  uint64_t most;  /* rounds that one skip may cover; 0 until the first */
  uint64_t owed;  /* rounds that have been counted, and are still to be skipped */
  double weight;
  uint32_t n_choices; /* in the whole block's life */
  History *histories; /* of the counters, and then of the tests' differences */
} Progress;

typedef struct {
  Progress *loops;
  uint32_t previous[MAX_DEPTH]; /* the segment, at each depth of calls */
  double weights[MAX_DEPTH];
} Way;

struct WgSkipper {
  const WgLoops *loops;
  WgPace pace;
  Way ways[WG_MAX_WARPS];
  GArray *
      *choices; /* for each loop, of uint64_t: warps that meet at a barrier must all skip as the first did */
};

WgSkipper *
wg_skipper_new (const WgLoops *loops, WgPace pace)
{
  WgSkipper *self = g_new0 (WgSkipper, 1);
  self->loops = loops;
  self->pace = pace;
  self->choices = g_new (GArray *, loops->loops->len);
  for (guint i = 0; i < loops->loops->len; i++)
    self->choices[i] = g_array_new (FALSE, FALSE, sizeof (uint64_t));
  return self;
}

void
wg_skipper_free (WgSkipper *self)
{
  for (guint i = 0; i < self->loops->loops->len; i++) {
    g_array_unref (self->choices[i]);
    for (const Way *way = self->ways; way < self->ways + WG_MAX_WARPS; way++)
      g_free (way->loops == NULL ? NULL : way->loops[i].histories);
  }
  for (const Way *way = self->ways; way < self->ways + WG_MAX_WARPS; way++)
    g_free (way->loops);
  g_free (self->choices);
  g_free (self);
}

/* Makes room for the newest values, or returns NULL if it is too early for them to matter. */
static uint64_t *
extend_history (const WgSkipper *self, const WgLoop *loop, Progress *progress, uint32_t index)
{
  if (progress->n_run + N_SEEN < self->pace.rounds || !loop->is_counted)
    return NULL;
  if (progress->histories == NULL)
    progress->histories = g_new0 (History, loop->counters->len + loop->tests->len);
  History *history = &progress->histories[index];
  memmove (history->values[0], history->values[1], (N_SEEN - 1) * sizeof history->values[0]);
  return history->values[N_SEEN - 1];
}

/* The even step of a lane's values, or 0. */
static int64_t
find_step (const History *history, uint32_t lane, WgWidth width)
{
  uint64_t earlier = history->values[1][lane] - history->values[0][lane];
  uint64_t later = history->values[2][lane] - history->values[1][lane];
  if (width == WG_WIDTH_32)
    return (uint32_t) earlier == (uint32_t) later ? (int32_t) later : 0;
  return earlier == later ? (int64_t) later : 0;
}

void
wg_skipper_watch_test (WgSkipper *self, const WgWarp *warp, uint32_t segment, const WgOp *op)
{
  uint32_t index = self->loops->innermost[segment];
  const WgLoop *loop = index == WG_NO_LOOP ? NULL : wg_loops_get (self->loops, index);
  guint test = 0;
  if (loop == NULL || !g_ptr_array_find (loop->tests, op, &test))
    return;

  uint64_t *differences =
      extend_history (self, loop, &self->ways[warp->index].loops[index], loop->counters->len + test);
  for (uint32_t lane = 0; differences != NULL && lane < WG_WARP_LANES; lane++) {
    uint64_t difference =
        wg_warp_get (warp, op, op->n_results, lane) - wg_warp_get (warp, op, op->n_results + 1, lane);
    differences[lane] =
        op->widths[op->n_results] == WG_WIDTH_32 ? (uint64_t) (int32_t) difference : difference;
  }
}

/* Until the first of the loop's comparisons changes its answer in one of @lanes; 0 if none is on its way,
 * or if one that ends the loop moves unevenly. */
static uint64_t
count_rounds_left (const WgLoop *loop, const Progress *progress, uint32_t lanes)
{
  double left = INFINITY;
  for (guint i = 0; progress->histories != NULL && i < loop->tests->len; i++) {
    const History *history = &progress->histories[loop->counters->len + i];
    gboolean is_exit = g_ptr_array_find (loop->exits, loop->tests->pdata[i], NULL);
    WG_FOR_EACH_LANE (lane, lanes) {
      int64_t step = find_step (history, lane, WG_WIDTH_64);
      if (is_exit && step == 0 && history->values[N_SEEN - 1][lane] != history->values[N_SEEN - 2][lane])
        return 0;
      double rounds = step == 0 ? -1 : -(double) (int64_t) history->values[N_SEEN - 1][lane] / (double) step;
      left = rounds >= 0 ? MIN (left, rounds) : left;
    }
  }
  return left <= UINT32_MAX ? (uint64_t) left : 0;
}

/* Returns the rounds to skip now, and sets the weight of those that are run next. They lie in the middle of
 * the rounds that they stand for, in case the work grows or shrinks. Skips are multiples of the rounds that
 * are run, so that accesses keep their alignment. */
static uint64_t
choose_skip (const WgSkipper *self, Progress *progress, uint64_t left)
{
  uint64_t run = self->pace.rounds;
  uint64_t owed = MIN (progress->owed, left);
  left -= owed;
  progress->most = MAX (progress->most, left / self->pace.skips + run);
  uint64_t counted = left <= 2 * run ? 0 : MIN (left - run - 1, progress->most) / run * run;
  uint64_t before = counted / run / 2 * run;
  progress->owed = counted - before;
  progress->weight = (double) (run + counted) / (double) run;
  return owed + before;
}

static void
move_counters (const WgLoop *loop, const Progress *progress, WgWarp *warp, uint32_t lanes, uint64_t rounds)
{
  for (guint i = 0; i < loop->counters->len; i++) {
    WgSlot slot = g_array_index (loop->counters, WgSlot, i);
    WG_FOR_EACH_LANE (lane, lanes) {
      uint64_t step = (uint64_t) find_step (&progress->histories[i], lane, slot.width);
      wg_slot_set (warp->registers, slot, lane, wg_slot_get (warp->registers, slot, lane) + step * rounds);
    }
  }
}

static void
begin_round (WgSkipper *self, uint32_t index, WgWarp *warp, uint32_t lanes)
{
  const WgLoop *loop = wg_loops_get (self->loops, index);
  Progress *progress = &self->ways[warp->index].loops[index];
  progress->n_run++;
  for (guint i = 0; i < loop->counters->len; i++) {
    uint64_t *values = extend_history (self, loop, progress, i);
    for (uint32_t lane = 0; values != NULL && lane < WG_WARP_LANES; lane++)
      values[lane] = wg_slot_get (warp->registers, g_array_index (loop->counters, WgSlot, i), lane);
  }
  if (progress->n_run < self->pace.rounds || !loop->is_counted)
    return;

  GArray *choices = self->choices[index];
  uint64_t left = count_rounds_left (loop, progress, lanes);
  if (loop->has_barrier && progress->n_choices == choices->len)
    g_array_append_val (choices, left);
  if (loop->has_barrier)
    left = g_array_index (choices, uint64_t, progress->n_choices++);

  uint64_t skip = choose_skip (self, progress, left);
  if (skip > 0)
    move_counters (loop, progress, warp, lanes, skip);
  progress->n_run = 0;
}

double
wg_skipper_enter (WgSkipper *self, WgWarp *warp, WgLaneGroup group)
{
  Way *way = &self->ways[warp->index];
  if (group.depth >= MAX_DEPTH)
    return way->weights[MAX_DEPTH - 1];
  if (way->loops == NULL)
    way->loops = g_new0 (Progress, self->loops->loops->len + 1);

  uint32_t index = self->loops->innermost[group.segment];
  uint32_t previous = way->previous[group.depth];
  const WgLoop *loop = index == WG_NO_LOOP ? NULL : wg_loops_get (self->loops, index);
  if (loop != NULL && loop->first == group.segment) {
    Progress *progress = &way->loops[index];
    if (previous >= loop->first && previous <= loop->last && progress->weight > 0)
      begin_round (self, index, warp, group.lanes);
    else
      *progress =
          (Progress){ .weight = 1, .n_choices = progress->n_choices, .histories = progress->histories };
  }

  double weight = group.depth == 0 ? 1 : way->weights[group.depth - 1];
  for (; index != WG_NO_LOOP; index = wg_loops_get (self->loops, index)->outer)
    weight *= MAX (way->loops[index].weight, 1);
  way->previous[group.depth] = group.segment;
  return way->weights[group.depth] = weight;
}
