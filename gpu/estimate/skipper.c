/* Skips rounds of long loops. loops.h says how. */
#include "gpu/estimate/loops.h"

#include <math.h>

/* Three values in a row show whether something moves by even steps. */
#define N_SEEN 3
/* A loop that its data may end is watched for this long, and each skip at most doubles the rounds so far. */
#define OPEN_ROUNDS 256
#define MAX_DEPTH 8

typedef struct {
  uint64_t values[N_SEEN][WG_WARP_LANES]; /* the oldest first */
} History;

/* One warp's way through one loop. */
typedef struct {
  uint64_t round; /* since it came in, with those that were skipped */
  uint32_t n_run; /* since it last thought of skipping */
  uint64_t most;  /* rounds that one skip may cover; 0 until the first */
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

static uint32_t
count_rounds_to_run (const WgSkipper *self, const WgLoop *loop)
{
  return loop->is_counted ? self->pace.rounds : OPEN_ROUNDS;
}

/* Makes room for the newest values, or returns NULL if it is too early for them to matter. */
static uint64_t *
extend_history (const WgSkipper *self, const WgLoop *loop, Progress *progress, uint32_t index)
{
  if (progress->n_run + N_SEEN < count_rounds_to_run (self, loop))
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

/* Until the first of the loop's comparisons changes its answer in one of @lanes; 0 if none is on its way. */
static uint64_t
count_rounds_left (const WgLoop *loop, const Progress *progress, uint32_t lanes)
{
  double left = INFINITY;
  for (guint i = 0; progress->histories != NULL && i < loop->tests->len; i++) {
    const History *history = &progress->histories[loop->counters->len + i];
    WG_FOR_EACH_LANE (lane, lanes) {
      int64_t step = find_step (history, lane, WG_WIDTH_64);
      double rounds = step == 0 ? -1 : -(double) (int64_t) history->values[N_SEEN - 1][lane] / (double) step;
      left = rounds >= 0 ? MIN (left, rounds) : left;
    }
  }
  return left <= UINT32_MAX ? (uint64_t) left : 0;
}

/* It is a multiple of the rounds that are run, so that accesses keep their alignment. */
static uint64_t
choose_skip (const WgSkipper *self, const WgLoop *loop, Progress *progress, uint32_t lanes)
{
  uint64_t run = count_rounds_to_run (self, loop);
  uint64_t left = count_rounds_left (loop, progress, lanes);
  if (left <= 2 * run)
    return 0;
  progress->most = loop->is_counted ? MAX (progress->most, left / self->pace.skips + run) : progress->round;
  return MIN (left - run - 1, progress->most) / run * run;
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
  progress->round++;
  progress->n_run++;
  for (guint i = 0; i < loop->counters->len; i++) {
    uint64_t *values = extend_history (self, loop, progress, i);
    for (uint32_t lane = 0; values != NULL && lane < WG_WARP_LANES; lane++)
      values[lane] = wg_slot_get (warp->registers, g_array_index (loop->counters, WgSlot, i), lane);
  }
  uint32_t run = count_rounds_to_run (self, loop);
  if (progress->n_run < run)
    return;

  GArray *choices = self->choices[index];
  uint64_t skip = choose_skip (self, loop, progress, lanes);
  if (loop->has_barrier && progress->n_choices == choices->len)
    g_array_append_val (choices, skip);
  if (loop->has_barrier)
    skip = g_array_index (choices, uint64_t, progress->n_choices++);

  if (skip > 0)
    move_counters (loop, progress, warp, lanes, skip);
  progress->round += skip;
  progress->weight = (double) (run + skip) / run;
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
