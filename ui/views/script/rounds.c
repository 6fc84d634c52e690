/* Builds the table of rounds, by playing a script's stores in order. */
#include "ui/views/script/rounds.h"

#include "ui/views/script/reworked.h"

#define MOST_ROUNDS 130
#define MOST_CELLS 131072

typedef struct {
  const WgScript *script;
  WgReworked reworked;
  WgRounds *rounds;
  gboolean is_too_large;
} Builder;

static WgRound *
last_round (const Builder *self)
{
  return self->rounds->rows->len > 0 ? wg_rounds_get (self->rounds, self->rounds->rows->len - 1) : NULL;
}

static gboolean
is_of_buffer (const Builder *self, const WgRound *round, uint32_t buffer)
{
  return round->kind != WG_ROUND_OUTPUT && round->array == self->reworked.arrays[buffer] &&
         round->first_element == self->reworked.first_elements[buffer];
}

static uint32_t
move_of (const WgScript *script, const WgEvent *event)
{
  return script->event_moves[event - wg_script_event (script, 0)];
}

/* The latest round of @buffer whose cell in @column still holds what was there at @move; or WG_NO_ROUND. */
static uint32_t
find_holder (const Builder *self, uint32_t buffer, uint32_t column, uint32_t move, uint32_t end)
{
  for (uint32_t i = end; i-- > 0;) {
    const WgRound *round = wg_rounds_get (self->rounds, i);
    uint32_t write = round->cells[column].write.move;

    if (is_of_buffer (self, round, buffer) && (write == WG_NO_MOVE || write <= move))
      return i;
  }
  return WG_NO_ROUND;
}

static WgRound *
add_round (Builder *self, WgRoundKind kind, uint32_t array, uint32_t phase)
{
  WgRound round = { kind, array, -1, phase, phase, .cells = g_new0 (WgRoundCell, self->reworked.length) };

  for (uint32_t column = 0; column < self->reworked.length; column++)
    round.cells[column].write.move = WG_NO_MOVE;
  round.end_move = last_round (self) != NULL ? last_round (self)->end_move : 0;
  g_array_append_val (self->rounds->rows, round);
  self->is_too_large |=
      self->rounds->rows->len > MOST_ROUNDS || self->rounds->rows->len * self->reworked.length > MOST_CELLS;
  return last_round (self);
}

/* Its cells start as the buffer is by then. */
static WgRound *
add_buffer_round (Builder *self, WgRoundKind kind, uint32_t buffer, uint32_t phase)
{
  uint32_t before = find_holder (self, buffer, 0, WG_NO_MOVE, self->rounds->rows->len);
  WgRound *round = add_round (self, kind, self->reworked.arrays[buffer], phase);
  int64_t count = (int64_t) wg_array_count (wg_script_array (self->script, round->array));
  const WgCursor start = { .move = WG_NO_MOVE };

  round->first_element = self->reworked.first_elements[buffer];
  for (uint32_t column = 0; column < self->reworked.length; column++) {
    WgRoundCell *cell = &round->cells[column];

    cell->element = round->first_element + column;
    if (before != WG_NO_ROUND) {
      *cell = wg_rounds_get (self->rounds, before)->cells[column];
      cell->is_written = FALSE;
      cell->n_sources = 0;
    } else if (cell->element < count) {
      WgElementState state =
          wg_history_look_up (self->script, &start, round->array, (uint64_t) cell->element);

      cell->is_loaded = state.is_loaded;
      cell->has_value = state.has_value;
      cell->bits = state.bits;
    }
  }
  return round;
}

/* Finds the cells, in the rounds before @end, that a lane's value comes from. Returns how many. */
static uint32_t
find_sources (const Builder *self, const WgEvent *store, uint32_t lane, uint32_t end, WgRoundPlace *sources)
{
  uint32_t count = 0;

  for (uint32_t i = 0; i < wg_event_count_inputs (store, lane); i++) {
    const WgEvent *input = wg_event_get_input (self->script, store, lane, i);
    uint32_t buffer = 0;
    uint32_t column = 0;
    if (!wg_reworked_locate (&self->reworked, self->script, input, lane, &buffer, &column))
      continue;

    sources[count] =
        (WgRoundPlace){ find_holder (self, buffer, column, move_of (self->script, input), end), column };
    count += sources[count].round != WG_NO_ROUND;
  }
  return count;
}

/* Whether a lane's store overwrites, or depends on, what the last round has written. */
static gboolean
follows_last_round (const Builder *self, const WgEvent *store, uint32_t lane, uint32_t column)
{
  const WgRound *last = last_round (self);
  uint32_t n_rounds = self->rounds->rows->len;
  WgRoundPlace sources[WG_MAX_INPUTS];

  for (uint32_t i = find_sources (self, store, lane, n_rounds, sources); i-- > 0;)
    if (sources[i].round == n_rounds - 1 && last->cells[sources[i].column].is_written)
      return TRUE;
  return last->cells[column].is_written;
}

/* Puts a lane's store in the last round. */
static void
write_cell (Builder *self, uint32_t move, uint32_t lane, uint32_t column)
{
  const WgEvent *store = wg_script_move (self->script, move)->event;
  WgRound *round = last_round (self);
  WgRoundCell *cell = &round->cells[column];

  *cell = (WgRoundCell){
    { move, lane }, wg_event_element (self->script, store, lane, 0), TRUE, .is_loaded = TRUE
  };
  cell->has_value = wg_event_value (self->script, store, lane, 0, &cell->bits);
  cell->n_sources = find_sources (self, store, lane, self->rounds->rows->len - 1, cell->sources);
  round->end_move = move + 1;
  if (cell->n_sources > 0 && round->kind == WG_ROUND_FILL)
    round->kind = WG_ROUND_REWORK;

  for (uint32_t i = 0; i < wg_event_count_inputs (store, lane); i++) {
    const WgEvent *input = wg_event_get_input (self->script, store, lane, i);

    if (input->kind == WG_EVENT_LOAD)
      round->first_phase = MIN (round->first_phase, input->phase);
  }
}

/* The lanes of a step that write to @buffer go in one round together. */
static void
add_stores (Builder *self, const WgScriptStep *step, uint32_t buffer)
{
  const WgRound *last = last_round (self);
  gboolean is_new = last == NULL || last->kind == WG_ROUND_START || last->phase != step->phase ||
                    !is_of_buffer (self, last, buffer);

  /* The first pass only finds out whether they can join the last round. */
  for (uint32_t pass = 0; pass < 2; pass++) {
    for (uint32_t move = step->first_move; move < step->first_move + step->n_moves; move++) {
      const WgEvent *store = wg_script_move (self->script, move)->event;

      WG_FOR_EACH_LANE (lane, store->active) {
        uint32_t found = 0;
        uint32_t column = 0;
        if (!wg_reworked_locate (&self->reworked, self->script, store, lane, &found, &column) ||
            found != buffer)
          continue;

        if (pass == 0) {
          is_new = is_new || follows_last_round (self, store, lane, column);
          continue;
        }
        if (is_new)
          add_buffer_round (self, WG_ROUND_FILL, buffer, step->phase);
        is_new = FALSE;
        write_cell (self, move, lane, column);
      }
    }
  }
}

static void
drop_last_round (Builder *self)
{
  g_array_set_size (self->rounds->rows, self->rounds->rows->len - 1);
}

/* A step that stores elsewhere gets a round if each of its results comes from a column of its own. */
static void
add_outputs (Builder *self, const WgScriptStep *step)
{
  const WgRound *last = last_round (self);
  gboolean is_new = last->kind != WG_ROUND_OUTPUT || last->array != step->array || last->phase != step->phase;
  gboolean fits = TRUE;

  if (is_new)
    add_round (self, WG_ROUND_OUTPUT, step->array, step->phase);
  for (uint32_t move = step->first_move; move < step->first_move + step->n_moves; move++) {
    const WgEvent *store = wg_script_move (self->script, move)->event;

    WG_FOR_EACH_LANE (lane, store->active & ~store->skipped) {
      WgRoundPlace sources[WG_MAX_INPUTS];

      fits = fits && find_sources (self, store, lane, self->rounds->rows->len, sources) > 0 &&
             !last_round (self)->cells[sources[0].column].is_written;
      if (fits)
        write_cell (self, move, lane, sources[0].column);
    }
  }
  if (is_new && (!fits || last_round (self)->end_move <= step->first_move))
    drop_last_round (self);
}

/* Sets the flag in @used of each step whose values go into a store. */
static void
mark_used_loads (const WgScript *script, gboolean *used)
{
  for (uint32_t move = 0; move < script->moves->len; move++) {
    const WgEvent *store = wg_script_move (script, move)->event;

    WG_FOR_EACH_LANE (lane, store->active)
      for (uint32_t i = 0; i < wg_event_count_inputs (store, lane); i++)
        used[wg_script_move (script, move_of (script, wg_event_get_input (script, store, lane, i)))->step] =
            TRUE;
  }
}

/* In a sort, a phase may compare and find nothing to swap. It is a round all the same, known by two loads
 * that come to nothing, on a line whose loads at other times do. */
static void
add_idle_round (Builder *self, uint32_t phase, const gboolean *used)
{
  const WgScript *script = self->script;
  const WgScriptPhase *played = wg_script_phase (script, phase);
  uint32_t columns[2];
  uint32_t buffer = 0;
  if (played->n_steps < 2)
    return;

  const WgScriptStep *steps = wg_script_step (script, played->first_step);
  for (uint32_t i = 0; i < 2; i++) {
    const WgEvent *load = wg_script_move (script, steps[i].first_move)->event;

    if (load->kind != WG_EVENT_LOAD || used[played->first_step + i] ||
        !wg_reworked_locate (&self->reworked, script, load, wg_lanes_first (load->active), &buffer,
                             &columns[i]))
      return;
  }
  for (uint32_t i = 0; i < script->steps->len; i++) {
    if (!used[i] || !wg_location_equal (wg_script_step (script, i)->location, steps->location))
      continue;

    WgRound *round = add_buffer_round (self, WG_ROUND_REWORK, buffer, phase);
    round->end_move = steps[1].first_move + steps[1].n_moves;
    round->distance = MAX (columns[0], columns[1]) - MIN (columns[0], columns[1]);
    return;
  }
}

static void
add_phase (Builder *self, uint32_t phase, const gboolean *used)
{
  const WgScriptPhase *played = wg_script_phase (self->script, phase);
  uint32_t n_before = self->rounds->rows->len;

  for (uint32_t i = 0; i < played->n_steps && !self->is_too_large; i++) {
    const WgScriptStep *step = wg_script_step (self->script, played->first_step + i);
    if (step->kind != WG_EVENT_STORE && step->kind != WG_EVENT_ATOMIC)
      continue;

    if (step->array == self->reworked.arrays[0] || step->array == self->reworked.arrays[1]) {
      for (uint32_t buffer = 0; buffer < self->reworked.n_buffers; buffer++)
        add_stores (self, step, buffer);
    } else if (last_round (self) != NULL && !wg_script_is_shared (self->script, step->array)) {
      add_outputs (self, step);
    }
  }
  if (self->rounds->rows->len == n_before)
    add_idle_round (self, phase, used);
}

/* A global buffer that is read before it is written needs a row to be read from. */
static void
add_start (Builder *self)
{
  for (uint32_t move = 0; move < self->script->moves->len; move++) {
    const WgEvent *event = wg_script_move (self->script, move)->event;
    uint32_t buffer = 0;
    uint32_t column = 0;
    if (event->kind == WG_EVENT_BARRIER ||
        !wg_reworked_locate (&self->reworked, self->script, event, wg_lanes_first (event->active), &buffer,
                             &column))
      continue;

    if (event->kind == WG_EVENT_LOAD)
      add_buffer_round (self, WG_ROUND_START, buffer, event->phase);
    return;
  }
}

static void
measure_round (const Builder *self, WgRound *round)
{
  g_autofree uint32_t *writers = g_new0 (uint32_t, self->script->trace->n_warps);
  gboolean is_even = TRUE;

  for (uint32_t column = 0; column < self->reworked.length; column++) {
    const WgRoundCell *cell = &round->cells[column];

    if (cell->is_written)
      writers[wg_script_move (self->script, cell->write.move)->event->warp] |= 1U << cell->write.lane;
    for (uint32_t i = 0; i < cell->n_sources; i++) {
      uint32_t distance = MAX (column, cell->sources[i].column) - MIN (column, cell->sources[i].column);

      is_even &= distance == 0 || round->distance == 0 || distance == round->distance;
      round->distance = MAX (round->distance, distance);
    }
  }
  round->distance = is_even ? round->distance : 0;
  for (uint32_t warp = 0; warp < self->script->trace->n_warps; warp++)
    round->n_threads += wg_lanes_count (writers[warp]);
}

/* A round begins with its first phase, but not before the one above it has ended. */
static void
time_round (const Builder *self, WgRound *round, const WgRound *above)
{
  if (above != NULL && above->kind != WG_ROUND_START)
    round->first_phase = MIN (MAX (round->first_phase, above->phase + 1), round->phase);

  uint32_t step = wg_script_phase (self->script, round->first_phase)->first_step;
  round->first_move =
      MAX (wg_script_step (self->script, step)->first_move, above != NULL ? above->end_move : 0);
}

/* From the bottom up: a value is needed where it is a source, and in the rounds that carry it there. */
static void
mark_needed (const Builder *self)
{
  for (uint32_t buffer = 0; buffer < self->reworked.n_buffers; buffer++) {
    const WgRound *below = NULL;

    for (uint32_t i = self->rounds->rows->len; i-- > 0;) {
      WgRound *round = wg_rounds_get (self->rounds, i);

      for (uint32_t column = 0; column < self->reworked.length; column++) {
        WgRoundCell *cell = &round->cells[column];

        for (uint32_t j = 0; j < cell->n_sources; j++)
          wg_rounds_get (self->rounds, cell->sources[j].round)->cells[cell->sources[j].column].is_needed =
              TRUE;
        if (is_of_buffer (self, round, buffer) && below != NULL)
          cell->is_needed |= !below->cells[column].is_written && below->cells[column].is_needed;
      }
      below = is_of_buffer (self, round, buffer) ? round : below;
    }
  }
}

static void
clear_round (void *data)
{
  WgRound *round = data;

  g_free (round->name);
  g_free (round->short_name);
  g_free (round->cells);
}

static gboolean
has_whole_block (const WgScript *script)
{
  uint32_t last = script->phases->len - 1;

  return wg_script_has_phase (script, 0) && wg_script_has_phase (script, last) &&
         !wg_script_traced_phase (script, last)->truncated;
}

WgRounds *
wg_rounds_find (const WgScript *script)
{
  Builder builder = { script };
  if (!has_whole_block (script) || !wg_reworked_find (&builder.reworked, script))
    return NULL;
  /* Without a barrier, threads that work in global memory each go their own way. */
  if (script->phases->len == 1 && !wg_script_is_shared (script, builder.reworked.arrays[0]))
    return NULL;

  g_autoptr (WgRounds) self = g_new0 (WgRounds, 1);
  g_autofree gboolean *used = g_new0 (gboolean, script->steps->len);
  *self = (WgRounds){ builder.reworked.length, builder.reworked.n_buffers == 2,
                      g_array_new (FALSE, FALSE, sizeof (WgRound)) };
  g_array_set_clear_func (self->rows, clear_round);
  builder.rounds = self;

  mark_used_loads (script, used);
  add_start (&builder);
  for (uint32_t phase = 0; phase < script->phases->len && !builder.is_too_large; phase++)
    add_phase (&builder, phase, used);
  if (builder.is_too_large)
    return NULL;

  uint32_t n_reworks = 0;
  for (uint32_t i = 0; i < self->rows->len; i++) {
    measure_round (&builder, wg_rounds_get (self, i));
    time_round (&builder, wg_rounds_get (self, i), i > 0 ? wg_rounds_get (self, i - 1) : NULL);
    n_reworks += wg_rounds_get (self, i)->kind == WG_ROUND_REWORK;
  }
  if (n_reworks < 2)
    return NULL;

  mark_needed (&builder);
  wg_rounds_name (self, script);
  return g_steal_pointer (&self);
}

void
wg_rounds_free (WgRounds *self)
{
  g_array_unref (self->rows);
  g_free (self);
}

uint32_t
wg_rounds_locate (const WgRounds *self, const WgCursor *cursor)
{
  uint32_t round = self->rows->len - 1;
  if (cursor->phase < wg_rounds_get (self, 0)->first_phase ||
      cursor->phase > wg_rounds_get (self, round)->phase)
    return WG_NO_ROUND;

  while (round > 0 && wg_rounds_get (self, round)->first_move > cursor->moves_done)
    round--;
  return round;
}

const WgRound *
wg_rounds_find_rework (const WgRounds *self, uint32_t phase)
{
  for (uint32_t i = 0; i < self->rows->len; i++) {
    const WgRound *round = wg_rounds_get (self, i);

    if (round->kind == WG_ROUND_REWORK && round->first_phase <= phase && phase <= round->phase)
      return round;
  }
  return NULL;
}

gboolean
wg_rounds_has_next_in_phase (const WgRounds *self, const WgRound *round)
{
  return round < wg_rounds_get (self, self->rows->len - 1) && round[1].kind == WG_ROUND_REWORK &&
         round[1].phase == round->phase;
}
