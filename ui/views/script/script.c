/* Builds a script: gives its steps their statements and times. */
#include "ui/views/script/parts.h"
#include "ui/views/script/rounds.h"

#include <math.h>

/* How long each sort of step plays, beside the others of its phase. */
#define WEIGHT_READ 1.0
#define WEIGHT_READ_TO_COPY 0.4
#define WEIGHT_WRITE 2.5
/* A store that ends a long loop is still given time to be seen. */
#define LEAST_SHARE_OF_WRITES 0.2

/* A statement ends with its store, which also tells the iterations of an unrolled loop apart. A copy is one
 * statement even if it spans two lines. */
static gboolean
continues_statement (const WgScriptStep *before, const WgScriptStep *step)
{
  if (before->phase != step->phase || step->kind == WG_EVENT_BARRIER)
    return FALSE;
  if (before->kind == WG_EVENT_LOAD && step->kind == WG_EVENT_STORE && before->partner == step->array)
    return TRUE;

  return wg_location_equal (before->location, step->location) &&
         (before->kind == WG_EVENT_LOAD ||
          (step->kind != WG_EVENT_LOAD && step->ptx_line > before->ptx_line));
}

static void
group_statements (WgScript *self)
{
  for (uint32_t i = 0; i < self->steps->len; i++) {
    if (i == 0 || !continues_statement (wg_script_step (self, i - 1), wg_script_step (self, i))) {
      WgStatement statement = { .first_step = i };
      g_array_append_val (self->statements, statement);
    }
    wg_script_edit_step (self, i)->statement = self->statements->len - 1;
    g_array_index (self->statements, WgStatement, self->statements->len - 1).n_steps++;
  }
}

static double
weigh_read (const WgScript *self, const WgScriptStep *step)
{
  return step->partner != WG_NO_ARRAY && wg_script_is_shared (self, step->partner) ? WEIGHT_READ_TO_COPY
                                                                                   : WEIGHT_READ;
}

static void
time_steps (WgScript *self, uint32_t phase)
{
  const WgScriptPhase *played = wg_script_phase (self, phase);
  double reads = 0;
  uint32_t n_writes = 0;

  for (uint32_t i = played->first_step; i < played->first_step + played->n_steps; i++) {
    const WgScriptStep *step = wg_script_step (self, i);

    if (step->kind == WG_EVENT_LOAD)
      reads += weigh_read (self, step);
    else if (step->kind != WG_EVENT_BARRIER)
      n_writes++;
  }

  double write = MAX (WEIGHT_WRITE, reads * LEAST_SHARE_OF_WRITES / MAX (n_writes, 1));
  double total = reads + write * n_writes;
  double work_end = wg_script_work_end (self, phase);
  double done = 0;
  for (uint32_t i = played->first_step; i < played->first_step + played->n_steps; i++) {
    WgScriptStep *step = wg_script_edit_step (self, i);

    if (step->kind == WG_EVENT_BARRIER) {
      step->start = work_end;
      step->end = 1;
      continue;
    }
    step->start = work_end * done / total;
    done += step->kind == WG_EVENT_LOAD ? weigh_read (self, step) : write;
    step->end = work_end * done / total;
  }
}

static void
list_warp_events (WgScript *self)
{
  for (uint32_t warp = 0; warp < self->trace->n_warps; warp++)
    g_ptr_array_add (self->warp_events, g_array_new (FALSE, FALSE, sizeof (uint32_t)));
  for (uint32_t i = 0; i < self->trace->events->len; i++)
    g_array_append_val (g_ptr_array_index (self->warp_events, wg_script_event (self, i)->warp), i);

  for (uint32_t warp = 0; warp < self->trace->n_warps; warp++) {
    const GArray *events = g_ptr_array_index (self->warp_events, warp);
    uint32_t next = WG_NO_MOVE;

    for (uint32_t i = events->len; i-- > 0;) {
      uint32_t *move = &self->event_moves[g_array_index (events, uint32_t, i)];

      if (*move == WG_NO_MOVE)
        *move = next;
      next = *move;
    }
  }
}

static uint32_t
suggest_thread (const WgScript *self)
{
  /* A thread that writes a result matters more than one that only loads the border of a tile. */
  const uint64_t result_score = UINT32_MAX;
  g_autofree uint64_t *scores = g_new0 (uint64_t, (size_t) self->trace->n_warps * WG_WARP_LANES);

  for (uint32_t move = 0; move < self->moves->len; move++) {
    const WgEvent *event = wg_script_move (self, move)->event;
    if (event->kind == WG_EVENT_BARRIER)
      continue;

    gboolean is_load = event->kind == WG_EVENT_LOAD;
    uint64_t score =
        wg_script_is_shared (self, event->array) ? (uint64_t) is_load : (is_load ? 0 : result_score);
    for (uint32_t lane = 0; score != 0 && lane < WG_WARP_LANES; lane++)
      if (wg_lanes_have (event->active, lane))
        scores[event->warp * WG_WARP_LANES + lane] += score;
  }

  uint32_t best = self->followed;
  for (uint32_t thread = 0; thread < self->n_threads; thread++)
    if (scores[thread] > scores[best])
      best = thread;
  return best;
}

WgColour
wg_script_hue (const WgScript *self, const WgPalette *palette, uint32_t array)
{
  return wg_palette_array (palette,
                           self->usages[array].origin != WG_NO_ARRAY ? self->usages[array].origin : array);
}

static gboolean
has_short_values (const WgLaunchArray *buffer)
{
  const uint64_t most_samples = 251;
  uint64_t count = wg_array_count (&buffer->array);
  uint64_t n_samples = MIN (count, most_samples);

  for (uint64_t i = 0; i < n_samples; i++) {
    double value = wg_initial_values_get (&buffer->initial, buffer->array.element,
                                          (count - 1) * i / MAX (n_samples - 1, 1));

    if (value < 0 || value > 99 || value != round (value))
      return FALSE;
  }
  return TRUE;
}

WgScript *
wg_script_new (WgLaunch *launch, WgTrace *trace)
{
  WgScript *self = g_atomic_rc_box_new0 (WgScript);

  self->launch = wg_launch_ref (launch);
  self->trace = wg_trace_ref (trace);
  self->n_threads = (uint32_t) wg_dim3_volume (launch->block);
  self->followed = trace->request.thread < self->n_threads ? trace->request.thread : 0;
  self->moves = g_array_new (FALSE, FALSE, sizeof (WgMove));
  self->steps = g_array_new (FALSE, FALSE, sizeof (WgScriptStep));
  self->statements = g_array_new (FALSE, FALSE, sizeof (WgStatement));
  self->phases = g_array_new (FALSE, FALSE, sizeof (WgScriptPhase));
  self->results = g_array_new (FALSE, FALSE, sizeof (WgTimedResult));
  self->warp_events = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  self->usages = g_new0 (WgArrayUse, launch->n_arrays);
  for (uint32_t i = 0; i < launch->n_arrays; i++)
    self->usages[i].origin = WG_NO_ARRAY;
  for (uint32_t i = 0; i < launch->n_buffers; i++)
    self->usages[i].has_short_values = has_short_values (&launch->arrays[i]);
  self->event_moves = g_new (uint32_t, trace->events->len);
  for (uint32_t i = 0; i < trace->events->len; i++)
    self->event_moves[i] = WG_NO_MOVE;

  wg_script_summarise_phases (self);
  for (uint32_t phase = 0; phase < self->phases->len; phase++) {
    WgScriptPhase *played = &g_array_index (self->phases, WgScriptPhase, phase);

    played->first_step = self->steps->len;
    if (wg_script_has_phase (self, phase))
      wg_script_order_phase (self, phase);
    played->n_steps = self->steps->len - played->first_step;
  }
  list_warp_events (self);
  wg_script_link_copies (self);
  wg_script_find_shuffles (self);
  group_statements (self);
  for (uint32_t phase = 0; phase < self->phases->len; phase++)
    time_steps (self, phase);
  wg_script_time_results (self);
  wg_script_record_history (self);
  self->rounds = wg_rounds_find (self);
  self->suggested = suggest_thread (self);
  return self;
}

WgScript *
wg_script_ref (WgScript *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (WgScript *self)
{
  for (uint32_t i = 0; i < self->launch->n_arrays; i++)
    g_array_unref (self->usages[i].touches);
  g_clear_pointer (&self->rounds, wg_rounds_free);
  g_free (self->usages);
  g_free (self->event_moves);
  g_array_unref (self->shuffles);
  g_ptr_array_unref (self->warp_events);
  g_array_unref (self->results);
  g_array_unref (self->phases);
  g_array_unref (self->statements);
  g_array_unref (self->steps);
  g_array_unref (self->moves);
  wg_trace_unref (self->trace);
  wg_launch_unref (self->launch);
}

void
wg_script_unref (WgScript *self)
{
  g_atomic_rc_box_release_full (self, (GDestroyNotify) clear);
}
