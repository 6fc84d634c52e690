/* Says what the followed thread is doing, and what it has worked out. */
#include "ui/views/tiles/picture.h"

#include <glib/gi18n.h>

static void
add_text (WgTiles *self, WgRect room, uint32_t row, const char *text, WgFont font, WgColour colour)
{
  float size = self->sheet->small_size + (font == WG_FONT_PLAIN ? 0 : 1);
  WgPoint at = { room.x, room.y + room.height * ((float) row + 0.5F) / 3 };

  size = MAX (wg_font_fit (text, size, font, room.width), size - 3);
  wg_tiles_add_backed_label (self, (WgLabel){ text, at, 0, size, room.width + 2, font, colour },
                             self->sheet->palette->background);
}

/* How many of the followed thread's results have been worked out by the playhead. */
static uint32_t
count_results (const WgTiles *self)
{
  const GArray *results = self->script->results;
  uint32_t low = 0;
  uint32_t high = self->cursor.in_window ? results->len : 0;

  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    const WgTimedResult *timed = &g_array_index (results, WgTimedResult, middle);

    if (timed->phase < self->cursor.phase ||
        (timed->phase == self->cursor.phase && timed->within <= self->cursor.within))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

const WgScriptStep *
wg_tiles_find_other_operand (const WgTiles *self, const WgScriptStep *step)
{
  const WgScript *script = self->script;
  uint32_t count = count_results (self);
  if (count == 0)
    return NULL;

  const WgResult *result = g_array_index (script->results, WgTimedResult, count - 1).result;
  const WgScriptStep *other = NULL;
  gboolean uses_step = FALSE;
  for (uint32_t i = 0; i < G_N_ELEMENTS (result->sources); i++) {
    const WgScriptStep *read = wg_script_find_event_step (script, result->sources[i].event);
    if (read == NULL)
      continue;

    uses_step |= read == step;
    if (other == NULL && read < step && read->phase == step->phase)
      other = read;
  }
  return uses_step ? other : NULL;
}

static char *
describe_access (const WgTiles *self, const WgScriptStep *step, const WgEvent *event)
{
  const WgScript *script = self->script;
  uint32_t lane = script->followed % WG_WARP_LANES;
  g_autofree char *source = wg_words_source (script, event, lane);
  g_autofree char *target = wg_words_target (script, event, lane);
  g_autofree char *value = wg_words_value (script, event, lane);

  if (event->kind != WG_EVENT_LOAD) {
    const char *from = source != NULL ? source : value;

    /* An atomic's value is what it leaves behind. */
    if (from == NULL || event->kind == WG_EVENT_ATOMIC)
      return g_strdup_printf (event->kind == WG_EVENT_ATOMIC ? _ ("updates %s") : _ ("writes %s"), target);
    return g_strdup_printf ("%s → %s", from, target);
  }

  const WgScriptStep *operand = wg_tiles_find_other_operand (self, step);
  uint32_t before =
      operand != NULL ? wg_script_find_thread_move (script, operand, script->followed) : WG_NO_MOVE;
  if (before == WG_NO_MOVE || wg_event_count_elements (script, event) > 1)
    return g_strdup_printf (_ ("reads %s"), target);

  g_autofree char *other = wg_words_target (script, wg_script_move (script, before)->event, lane);
  gboolean is_first = step->array < operand->array;
  return g_strdup_printf (_ ("reads %s, %s"), is_first ? target : other, is_first ? other : target);
}

static char *
describe_followed (const WgTiles *self)
{
  const WgScriptStep *step = self->cursor.step;
  uint32_t move =
      step != NULL ? wg_script_find_thread_move (self->script, step, self->script->followed) : WG_NO_MOVE;

  if (step == NULL)
    return g_strdup ("");
  if (self->cursor.at_barrier)
    return g_strdup (move != WG_NO_MOVE ? _ ("waits at the barrier") : _ ("does not reach the barrier"));
  if (move == WG_NO_MOVE)
    return g_strdup (_ ("takes no part in this step"));
  return describe_access (self, step, wg_script_move (self->script, move)->event);
}

/* Whether the thread has stored @timed, which is of this phase, and gone on to read for another. */
static gboolean
is_stored (const WgTiles *self, const WgTimedResult *timed)
{
  uint32_t first = 0;
  uint32_t end = 0;
  if (self->cursor.step == NULL || self->cursor.step->kind != WG_EVENT_LOAD)
    return FALSE;

  wg_tiles_find_recent_steps (self, &first, &end);
  for (uint32_t i = end; i-- > first && wg_script_step (self->script, i)->end > timed->within;) {
    const WgScriptStep *step = wg_script_step (self->script, i);

    if (step->kind != WG_EVENT_LOAD &&
        wg_script_find_thread_move (self->script, step, self->script->followed) != WG_NO_MOVE)
      return TRUE;
  }
  return FALSE;
}

/* The latest sum in full, or only its value if that was in an earlier phase; NULL if there is none to show.
 */
static char *
describe_result (const WgTiles *self)
{
  uint32_t count = count_results (self);
  if (count == 0)
    return NULL;

  const WgTimedResult *latest = &g_array_index (self->script->results, WgTimedResult, count - 1);
  if (latest->phase == self->cursor.phase)
    return is_stored (self, latest) ? NULL : wg_words_result (self->script, count - 1);

  if (latest->indexed != WG_NO_ARRAY)
    return NULL;

  /* A thread with several sums may be storing another of them. */
  const WgScriptStep *step = self->cursor.step;
  if (step != NULL && step->kind == WG_EVENT_STORE && !wg_script_is_shared (self->script, step->array))
    return NULL;

  g_autofree char *value = wg_element_format (latest->result->element, latest->result->bits);
  return g_strdup_printf (_ ("result so far: %s"), value);
}

void
wg_tiles_draw_followed_text (WgTiles *self, WgRect room)
{
  const WgPalette *palette = self->sheet->palette;
  g_autofree char *thread = wg_words_thread (self->script, self->script->followed);
  g_autofree char *action = describe_followed (self);
  g_autofree char *result = describe_result (self);

  add_text (self, room, 0, wg_scene_printf (self->sheet->scene, _ ("Following thread %s"), thread),
            WG_FONT_BOLD, palette->text);
  add_text (self, room, 1, action, WG_FONT_MONOSPACE, palette->dim);
  if (result != NULL)
    add_text (self, room, 2, result, WG_FONT_MONOSPACE | WG_FONT_BOLD, palette->text);
}
