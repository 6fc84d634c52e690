/* Keeps each array's accesses sorted by element, so that a frame costs a search for each cell that it shows,
 * wherever the playhead has jumped from. */
#include "ui/views/script/history.h"

#include "ui/views/script/parts.h"

/* Of a global array with more accesses than this, only the extents are shown. */
#define MAX_GLOBAL_TOUCHES 70000

typedef struct {
  uint64_t element;
  uint32_t move;
  uint32_t value_move; /* the write whose value is shown once this one has landed */
  uint8_t lane;
  uint8_t value_lane;
  uint8_t written;
} Touch;

static uint32_t
element_bytes (const WgScript *script, uint32_t array)
{
  return wg_element_bytes (wg_script_array (script, array)->element);
}

int64_t
wg_event_element (const WgScript *script, const WgEvent *event, uint32_t lane, uint32_t byte)
{
  /* Shifting rounds down, as an offset before the array needs. */
  return (event->offsets[lane] + byte) >> __builtin_ctz (element_bytes (script, event->array));
}

gboolean
wg_event_value (const WgScript *script, const WgEvent *event, uint32_t lane, uint32_t byte, uint64_t *bits)
{
  uint32_t bytes = element_bytes (script, event->array);

  *bits = 0;
  if (byte + bytes > event->bytes || wg_lanes_have (event->skipped, lane))
    return FALSE;

  memcpy (bits, event->values + (size_t) lane * event->bytes + byte, bytes);
  return TRUE;
}

uint32_t
wg_event_count_elements (const WgScript *script, const WgEvent *event)
{
  return MAX (event->bytes / element_bytes (script, event->array), 1);
}

WgElement
wg_script_value_type (const WgScript *script, uint32_t array, uint64_t bits)
{
  const uint64_t least_normal_float = 0x00800000;
  const WgLaunchArray *named = &script->launch->arrays[array];
  gboolean is_dynamic = named->array.space == WG_SPACE_SHARED && named->variable->bytes == 0;

  return is_dynamic && named->array.element == WG_ELEMENT_F32 && bits < least_normal_float
             ? WG_ELEMENT_I32
             : named->array.element;
}

uint32_t
wg_event_find_outside (const WgScript *script, const WgEvent *event)
{
  uint64_t bytes = wg_script_array (script, event->array)->bytes;
  uint32_t lanes = 0;

  WG_FOR_EACH_LANE (lane, event->skipped)
    if (event->offsets[lane] < 0 || (uint64_t) event->offsets[lane] + event->bytes > bytes)
      lanes |= 1U << lane;
  return lanes;
}

const WgEvent *
wg_event_find_source (const WgScript *script, const WgEvent *event, uint32_t lane, uint32_t byte,
                      uint32_t *source_byte)
{
  if (event->kind != WG_EVENT_STORE || event->sources == NULL)
    return NULL;

  uint32_t part_bytes = event->bytes / event->parts;
  WgSource source = event->sources[lane * event->parts + byte / part_bytes];
  *source_byte = source.byte + byte % part_bytes;
  return source.event == WG_NO_EVENT ? NULL : wg_script_event (script, source.event);
}

uint32_t
wg_event_count_inputs (const WgEvent *event, uint32_t lane)
{
  return event->inputs != NULL && event->inputs[lane].count <= WG_MAX_INPUTS ? event->inputs[lane].count : 0;
}

const WgEvent *
wg_event_get_input (const WgScript *script, const WgEvent *event, uint32_t lane, uint32_t index)
{
  return wg_script_event (script, event->inputs[lane].events[index]);
}

/* @read_in holds, for each element read so far, the latest phase that did, plus one. */
static void
record_move (WgScript *self, uint32_t move, GHashTable *read_in)
{
  const WgEvent *event = wg_script_move (self, move)->event;
  WgArrayUse *usage = &self->usages[event->array];
  uint32_t count = wg_event_count_elements (self, event);
  void *phase = GUINT_TO_POINTER (event->phase + 1);

  usage->widest = MAX (usage->widest, count);
  WG_FOR_EACH_LANE (lane, event->active & ~event->skipped) {
    for (uint32_t i = 0; i < count; i++) {
      Touch touch = { (uint64_t) wg_event_element (self, event, lane, 0) + i,
                      move,
                      move,
                      (uint8_t) lane,
                      (uint8_t) lane,
                      event->kind != WG_EVENT_LOAD };

      if (!touch.written) {
        usage->window_reads++;
        if (g_hash_table_lookup (read_in, GSIZE_TO_POINTER (touch.element)) == phase)
          continue;
        g_hash_table_insert (read_in, GSIZE_TO_POINTER (touch.element), phase);
      }
      g_array_append_val (usage->touches, touch);
    }
  }
}

static int
compare_touches (const void *a, const void *b)
{
  const Touch *first = a;
  const Touch *second = b;

  return (first->element > second->element) - (first->element < second->element);
}

static int
compare_run_order (const void *a, const void *b, void *script)
{
  const WgEvent *first = wg_script_move (script, ((const WgLaneMove *) a)->move)->event;
  const WgEvent *second = wg_script_move (script, ((const WgLaneMove *) b)->move)->event;

  return (first > second) - (first < second);
}

/* The script plays the warps in another order than they ran in, but the trace's values come from the real
 * order. So an element's writes are given their values in the real order. An atomic counter then rises
 * steadily on screen, and ends on the right value. */
static void
assign_values (WgScript *self, GArray *touches)
{
  g_autoptr (GArray) writes = g_array_new (FALSE, FALSE, sizeof (WgLaneMove));
  Touch *all = (Touch *) touches->data;

  for (uint32_t first = 0, end = 0; first < touches->len; first = end) {
    g_array_set_size (writes, 0);
    for (end = first; end < touches->len && all[end].element == all[first].element; end++)
      if (all[end].written)
        g_array_append_vals (writes, &(WgLaneMove){ all[end].move, all[end].lane }, 1);
    if (writes->len < 2)
      continue;

    g_array_sort_with_data (writes, compare_run_order, self);
    const WgLaneMove *write = (const WgLaneMove *) writes->data;
    for (uint32_t i = first; i < end; i++) {
      if (!all[i].written)
        continue;
      all[i].value_move = write->move;
      all[i].value_lane = (uint8_t) write->lane;
      write++;
    }
  }
}

static void
record_array (WgScript *self, uint32_t array)
{
  WgArrayUse *usage = &self->usages[array];
  gboolean is_shared = wg_script_is_shared (self, array);
  g_autoptr (GHashTable) read_in = g_hash_table_new (NULL, NULL);

  usage->touches = g_array_new (FALSE, FALSE, sizeof (Touch));
  for (uint32_t i = 0; i < self->steps->len; i++) {
    const WgScriptStep *step = wg_script_step (self, i);
    if (step->array != array || (is_shared && step->kind == WG_EVENT_LOAD))
      continue;
    if (!is_shared && usage->touches->len > MAX_GLOBAL_TOUCHES) {
      g_hash_table_remove_all (read_in);
      break;
    }

    for (uint32_t move = step->first_move; move < step->first_move + step->n_moves; move++)
      record_move (self, move, read_in);
  }
  usage->window_distinct = g_hash_table_size (read_in);

  /* The sort is stable, so each element's touches stay in the script's order. */
  g_array_sort (usage->touches, compare_touches);
  assign_values (self, usage->touches);
}

void
wg_script_record_history (WgScript *self)
{
  for (uint32_t array = 0; array < self->launch->n_arrays; array++)
    record_array (self, array);
}

/* The first touch that is of a later element than @element, or of that one and by @move or a later move. */
static uint32_t
search (const GArray *touches, uint64_t element, uint32_t move)
{
  uint32_t low = 0;
  uint32_t high = touches->len;

  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    const Touch *touch = &g_array_index (touches, Touch, middle);

    if (touch->element < element || (touch->element == element && touch->move < move))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static void
read_snapshot (const WgScript *script, uint32_t array, uint64_t element, WgElementState *state)
{
  uint32_t bytes = element_bytes (script, array);

  for (uint32_t i = 0; i < script->trace->snapshots->len; i++) {
    const WgSnapshot *snapshot = &g_array_index (script->trace->snapshots, WgSnapshot, i);
    if (snapshot->array != array || !snapshot->written[element * bytes])
      continue;

    state->is_loaded = state->has_value = TRUE;
    memcpy (&state->bits, snapshot->values + element * bytes, bytes);
  }
}

/* Only a buffer that the block never writes is known to hold what it was filled with. */
static void
read_fill (const WgScript *script, uint32_t array, uint64_t element, WgElementState *state)
{
  const WgLaunch *launch = script->launch;

  state->is_loaded = array >= launch->n_buffers || launch->arrays[array].initial.fill != WG_FILL_OUT;
  state->has_value = state->is_loaded && array < launch->n_buffers &&
                     (script->usages[array].writes == 0 || script->trace->request.first_phase == 0);
  if (state->has_value)
    wg_initial_values_read (&launch->arrays[array].initial, launch->arrays[array].array.element, element, 1,
                            (uint8_t *) &state->bits);
}

static void
read_touch (const WgScript *script, const Touch *touch, WgElementState *state)
{
  const WgEvent *event = wg_script_move (script, touch->value_move)->event;
  int64_t byte =
      (int64_t) touch->element * element_bytes (script, event->array) - event->offsets[touch->value_lane];

  state->is_loaded = TRUE;
  state->has_value =
      byte >= 0 && wg_event_value (script, event, touch->value_lane, (uint32_t) byte, &state->bits);
}

WgElementState
wg_history_look_up (const WgScript *script, const WgCursor *cursor, uint32_t array, uint64_t element)
{
  const GArray *touches = script->usages[array].touches;
  WgElementState state = { .write.move = WG_NO_MOVE, .read.move = WG_NO_MOVE };
  const Touch *latest = NULL;
  uint32_t end_move = cursor->moves_done + (cursor->step != NULL ? cursor->step->n_moves : 0);

  for (uint32_t i = search (touches, element, end_move); i-- > 0 && state.write.move == WG_NO_MOVE;) {
    const Touch *touch = &g_array_index (touches, Touch, i);
    if (touch->element != element)
      break;

    /* A read shows as its animation begins, and a write as it ends. */
    double progress = wg_script_lane_progress (script, cursor, touch->move, touch->lane);
    if (touch->written ? progress < 1 : (progress <= 0 || state.read.move != WG_NO_MOVE))
      continue;
    *(touch->written ? &state.write : &state.read) = (WgLaneMove){ touch->move, touch->lane };
    latest = touch;
  }

  if (latest != NULL)
    read_touch (script, latest, &state);
  else if (wg_script_is_shared (script, array))
    read_snapshot (script, array, element, &state);
  else
    read_fill (script, array, element, &state);
  return state;
}

uint64_t
wg_history_next_touched (const WgScript *script, uint32_t array, uint64_t element)
{
  const GArray *touches = script->usages[array].touches;
  uint32_t i = search (touches, element, 0);

  return i < touches->len ? g_array_index (touches, Touch, i).element : WG_NO_ELEMENT;
}

WgLaneMove
wg_history_find_first (const WgScript *script, uint32_t array, uint64_t element, gboolean written)
{
  const GArray *touches = script->usages[array].touches;

  for (uint32_t i = search (touches, element, 0); i < touches->len; i++) {
    const Touch *touch = &g_array_index (touches, Touch, i);

    if (touch->element != element)
      break;
    if (!touch->written == !written)
      return (WgLaneMove){ touch->move, touch->lane };
  }
  return (WgLaneMove){ WG_NO_MOVE, 0 };
}
