/* Finds the array that a block reworks, from where the values of its stores come. */
#include "ui/views/script/reworked.h"

#include "ui/views/script/history.h"

#define MOST_COLUMNS 2048

/* How the stores to one array draw on another, or on itself. */
typedef struct {
  uint32_t n_steps;  /* in which some value changes its index */
  gboolean is_used;  /* by any store */
  uint32_t n_stayed; /* of an array on itself: values that come from the half that they go to */
} Flow;

static uint64_t
count_touched (const WgScript *script, uint32_t array)
{
  const WgExtent *whole = &script->usages[array].whole;

  return (whole->last[1] - whole->first[1] + 1) * (whole->last[2] - whole->first[2] + 1);
}

static int64_t
first_touched (const WgScript *script, uint32_t array)
{
  const WgExtent *whole = &script->usages[array].whole;

  return (int64_t) (whole->first[1] * wg_script_array (script, array)->shape[2] + whole->first[2]);
}

/* Whether it is a line of elements, or two lines, that the block both reads and writes one at a time. */
static gboolean
is_candidate (const WgScript *script, uint32_t array)
{
  const WgArrayUse *usage = &script->usages[array];
  const uint64_t *shape = wg_script_array (script, array)->shape;

  return usage->reads > 0 && usage->writes > 0 && usage->widest == 1 && usage->row_length == 0 &&
         shape[0] == 1 && shape[1] <= 2 && count_touched (script, array) <= (uint64_t) 2 * MOST_COLUMNS;
}

static gboolean
is_in_upper_half (const WgScript *script, uint32_t array, int64_t element)
{
  const uint64_t *shape = wg_script_array (script, array)->shape;

  return shape[1] == 2
             ? element >= (int64_t) shape[2]
             : element >= first_touched (script, array) + (int64_t) count_touched (script, array) / 2;
}

/* Returns whether a value changes its index. */
static gboolean
measure_lane (const WgScript *script, const WgEvent *store, uint32_t lane, uint32_t from, Flow *flow)
{
  uint32_t n_inputs = wg_event_count_inputs (store, lane);
  int64_t target = wg_event_element (script, store, lane, 0);
  gboolean moves = FALSE;

  for (uint32_t i = 0; i < n_inputs; i++) {
    const WgEvent *input = wg_event_get_input (script, store, lane, i);
    if (input->array != from)
      continue;

    int64_t source = wg_event_element (script, input, lane, 0);
    flow->is_used = TRUE;
    moves |= source - first_touched (script, from) != target - first_touched (script, store->array);
    if (is_in_upper_half (script, from, source) == is_in_upper_half (script, from, target))
      flow->n_stayed++;
  }
  return moves;
}

static Flow
measure_flow (const WgScript *script, uint32_t from, uint32_t to)
{
  Flow flow = { 0 };

  for (uint32_t i = 0; i < script->steps->len; i++) {
    const WgScriptStep *step = wg_script_step (script, i);
    gboolean moves = FALSE;
    if (step->kind != WG_EVENT_STORE || step->array != to)
      continue;

    for (uint32_t move = step->first_move; move < step->first_move + step->n_moves; move++) {
      const WgEvent *store = wg_script_move (script, move)->event;

      WG_FOR_EACH_LANE (lane, store->active & ~store->skipped)
        moves |= measure_lane (script, store, lane, from, &flow);
    }
    flow.n_steps += moves ? 1 : 0;
  }
  return flow;
}

static gboolean
find_in_one_array (WgReworked *self, const WgScript *script, uint32_t array)
{
  const uint64_t *shape = wg_script_array (script, array)->shape;
  Flow flow = measure_flow (script, array, array);
  int64_t first = first_touched (script, array);
  uint32_t count = (uint32_t) count_touched (script, array);

  *self = (WgReworked){ 1, { array, array }, { first }, count };
  if (shape[1] == 2)
    *self = (WgReworked){ 2, { array, array }, { first, first + (int64_t) shape[2] }, count / 2 };
  else if (flow.n_stayed == 0 && count % 2 == 0)
    *self = (WgReworked){ 2, { array, array }, { first, first + count / 2 }, count / 2 };
  return flow.n_steps >= 2 && (shape[1] == 1 || flow.n_stayed == 0);
}

static gboolean
find_in_two_arrays (WgReworked *self, const WgScript *script, uint32_t a, uint32_t b)
{
  if (wg_script_is_shared (script, a) != wg_script_is_shared (script, b) ||
      wg_script_array (script, a)->shape[1] != 1 || wg_script_array (script, b)->shape[1] != 1)
    return FALSE;

  Flow there = measure_flow (script, a, b);
  Flow back = measure_flow (script, b, a);
  *self = (WgReworked){ 2,
                        { a, b },
                        { first_touched (script, a), first_touched (script, b) },
                        (uint32_t) MAX (count_touched (script, a), count_touched (script, b)) };
  return there.is_used && back.is_used && there.n_steps + back.n_steps >= 2;
}

gboolean
wg_reworked_find (WgReworked *self, const WgScript *script)
{
  /* Shared arrays are looked at first. */
  for (uint32_t pass = 0; pass < 2; pass++) {
    for (uint32_t a = 0; a < script->launch->n_arrays; a++) {
      if (wg_script_is_shared (script, a) != (pass == 0) || !is_candidate (script, a))
        continue;

      for (uint32_t b = a + 1; b < script->launch->n_arrays; b++)
        if (is_candidate (script, b) && find_in_two_arrays (self, script, a, b))
          return self->length <= MOST_COLUMNS;
      if (find_in_one_array (self, script, a))
        return self->length <= MOST_COLUMNS;
    }
  }
  return FALSE;
}

gboolean
wg_reworked_locate (const WgReworked *self, const WgScript *script, const WgEvent *event, uint32_t lane,
                    uint32_t *buffer, uint32_t *column)
{
  for (*buffer = 0; *buffer < self->n_buffers && !wg_lanes_have (event->skipped, lane); ++*buffer) {
    if (event->array != self->arrays[*buffer])
      continue;

    int64_t place = wg_event_element (script, event, lane, 0) - self->first_elements[*buffer];
    *column = (uint32_t) place;
    if (place >= 0 && place < self->length)
      return TRUE;
  }
  return FALSE;
}
