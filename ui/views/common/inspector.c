/* Describes the selection: its finding, its thread with what that reads and writes, and its element. */
#include "ui/views/common/inspector.h"

#include "ui/views/script/access-cost.h"
#include "ui/views/script/words.h"

#include <glib/gi18n.h>

/* Few accesses are listed while a block plays, to leave room for what they cost. */
#define PLAYING_ROWS 4
/* Of a warp's lanes, this many from the start are listed, and the last. */
#define FIRST_LANES 2

WgInspector
wg_inspector_make (const WgStage *stage, const WgViewState *state, GArray *notes)
{
  gboolean is_traced =
      stage->script != NULL && stage->trace->request.block == wg_stage_shown_block (stage, state);

  return (WgInspector){ stage, state, is_traced ? stage->script : NULL, notes };
}

static void
describe_finding (WgInspector *self)
{
  const GArray *findings = self->stage->run->report->findings;
  int32_t index = self->state->selection.finding;

  if ((uint32_t) index < findings->len)
    wg_note_add (self->notes, WG_NOTE_TEXT, "%s", g_array_index (findings, WgFinding, index).message);
}

/* Short enough for a narrow pane. A copy is one row, from its source to its place. */
static char *
describe_access (const WgScript *script, const WgEvent *event, uint32_t lane)
{
  g_autofree char *target = wg_words_target (script, event, lane);
  g_autofree char *from = wg_words_source (script, event, lane);
  g_autofree char *value =
      wg_event_count_elements (script, event) == 1 ? wg_words_value (script, event, lane) : NULL;

  if (wg_lanes_have (event->skipped, lane))
    return g_strdup_printf (_ ("%s is skipped"), target);
  if (from != NULL)
    return g_strdup_printf ("%s → %s", from, target);
  if (event->kind == WG_EVENT_ATOMIC)
    return g_strdup_printf (_ ("updates %s"), target);

  g_autofree char *what = g_strjoin (" = ", target, value, NULL);
  return g_strdup_printf (event->kind == WG_EVENT_LOAD ? _ ("reads %s") : _ ("writes %s"), what);
}

/* The thread's moves in steps @first to @end. A load that the next of them copies is left to that one. */
static GArray *
list_moves (const WgScript *script, uint32_t thread, uint32_t first, uint32_t end)
{
  GArray *moves = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (uint32_t i = first; i < end; i++) {
    uint32_t move = wg_script_find_thread_move (script, wg_script_step (script, i), thread);
    if (move == WG_NO_MOVE || wg_script_step (script, i)->kind == WG_EVENT_BARRIER)
      continue;

    uint32_t byte = 0;
    const WgEvent *source =
        wg_event_find_source (script, wg_script_move (script, move)->event, thread % WG_WARP_LANES, 0, &byte);
    if (moves->len > 0 &&
        source == wg_script_move (script, g_array_index (moves, uint32_t, moves->len - 1))->event)
      g_array_set_size (moves, moves->len - 1);
    g_array_append_val (moves, move);
  }
  return moves;
}

/* Lists @page of them at most, around the first that is not before the move @now. Those from @now up to @end
 * are under way, and are pointed at. */
static void
describe_moves (WgInspector *self, uint32_t thread, const GArray *moves, uint32_t page, uint32_t now,
                uint32_t end)
{
  uint32_t current = 0;

  while (current + 1 < moves->len && g_array_index (moves, uint32_t, current) < now)
    current++;

  uint32_t count = MIN (moves->len, page);
  uint32_t first = MIN (current / page * page, moves->len - count);
  if (count < moves->len)
    wg_note_add (self->notes, WG_NOTE_DIM, _ ("Accesses %u to %u of %u, by line"), first + 1, first + count,
                 moves->len);
  else if (count > 0)
    wg_note_add (self->notes, WG_NOTE_DIM, "%s", _ ("Its accesses, by line"));
  for (uint32_t i = first; i < first + count; i++) {
    uint32_t move = g_array_index (moves, uint32_t, i);
    const WgEvent *event = wg_script_move (self->script, move)->event;
    g_autofree char *access = describe_access (self->script, event, thread % WG_WARP_LANES);

    wg_note_add (self->notes, WG_NOTE_CODE, "%2s%s %s", wg_words_line (self->script, event->location),
                 move >= now && move < end ? "▸" : ":", access);
  }
}

static void
describe_cost (WgInspector *self, const WgEvent *event)
{
  WgAccessCost access = wg_access_cost_measure (self->script, event);
  g_autofree char *cost = wg_access_cost_summarise (&access);
  g_autofree char *name = wg_words_array (access.array);

  wg_note_add (self->notes, WG_NOTE_TEXT, "%s: %s", name, cost);
}

/* What the statement costs the thread's warp: for each array, its access that is playing or else the next. */
static void
describe_statement (WgInspector *self, const WgScriptStep *playing, uint32_t thread)
{
  const WgScript *script = self->script;
  const WgStatement *statement = wg_script_statement (script, playing->statement);
  g_autofree const WgEvent **accesses = g_new0 (const WgEvent *, script->launch->n_arrays);
  uint32_t start = (uint32_t) (playing - wg_script_step (script, statement->first_step));
  gboolean has_any = FALSE;

  for (uint32_t i = 0; i < statement->n_steps; i++) {
    const WgScriptStep *step =
        wg_script_step (script, statement->first_step + (i + start) % statement->n_steps);
    uint32_t move =
        accesses[step->array] == NULL ? wg_script_find_thread_move (script, step, thread) : WG_NO_MOVE;
    if (move == WG_NO_MOVE)
      continue;

    accesses[step->array] = wg_script_move (script, move)->event;
    has_any = TRUE;
  }

  if (has_any)
    wg_note_add (self->notes, WG_NOTE_DIM, _ ("Line %s, this warp"),
                 wg_words_line (script, playing->location));
  for (uint32_t array = 0; array < script->launch->n_arrays; array++)
    if (accesses[array] != NULL)
      describe_cost (self, accesses[array]);
}

void
wg_inspector_add_phase (WgInspector *self, uint32_t thread)
{
  const WgScript *script = self->script;
  if (script == NULL)
    return;

  WgCursor cursor = wg_script_locate (script, self->state->playhead);
  const WgScriptPhase *played = wg_script_phase (script, cursor.phase);
  g_autoptr (GArray) moves =
      list_moves (script, thread, played->first_step, played->first_step + played->n_steps);

  if (moves->len == 0 && cursor.in_window)
    wg_note_add (self->notes, WG_NOTE_TEXT, "%s",
                 _ ("In this phase it touches neither global nor shared memory."));
  describe_moves (self, thread, moves, PLAYING_ROWS, cursor.moves_done,
                  cursor.moves_done + (cursor.step != NULL ? cursor.step->n_moves : 0));
  if (cursor.step != NULL && !cursor.at_barrier)
    describe_statement (self, cursor.step, thread);
}

void
wg_inspector_add_thread (WgInspector *self, uint32_t thread)
{
  const WgReport *report = self->stage->run->report;
  g_autofree char *name = wg_dim3_format_index (thread, report->block);
  g_autofree char *block =
      wg_dim3_format_index (wg_stage_shown_block (self->stage, self->state), report->grid);

  wg_note_add (self->notes, WG_NOTE_TITLE, _ ("Thread %s of block %s"), name, block);
  wg_note_add (self->notes, WG_NOTE_DIM, _ ("warp %u, lane %u"), thread / WG_WARP_LANES,
               thread % WG_WARP_LANES);
  describe_finding (self);
}

void
wg_inspector_add_block (WgInspector *self)
{
  const WgReport *report = self->stage->run->report;
  g_autofree char *block =
      wg_dim3_format_index (wg_stage_shown_block (self->stage, self->state), report->grid);
  uint32_t n_threads = (uint32_t) wg_dim3_volume (report->block);
  uint32_t n_warps = (n_threads + WG_WARP_LANES - 1) / WG_WARP_LANES;
  g_autofree char *warps = g_strdup_printf (ngettext ("%u warp", "%u warps", n_warps), n_warps);

  wg_note_add (self->notes, WG_NOTE_TITLE, _ ("Block %s"), block);
  /* Translators: the last part is "8 warps". */
  wg_note_add (self->notes, WG_NOTE_DIM, ngettext ("%u thread in %s", "%u threads in %s", n_threads),
               n_threads, warps);
  describe_finding (self);
  if (self->state->selection.array == WG_NO_ARRAY)
    wg_note_add (self->notes, WG_NOTE_TEXT, "%s", _ ("Select a cell to see its thread."));
}

void
wg_inspector_add_accesses (WgInspector *self, uint32_t thread, uint32_t n_rows)
{
  const WgScript *script = self->script;
  if (script == NULL)
    return;

  g_autoptr (GArray) moves = list_moves (script, thread, 0, script->steps->len);
  gboolean is_whole = script->trace->request.first_phase == 0 &&
                      script->trace->end_phase >= script->phases->len &&
                      !wg_script_traced_phase (script, script->phases->len - 1)->truncated;
  if (!wg_lanes_have (script->trace->busy[thread / WG_WARP_LANES], thread % WG_WARP_LANES))
    wg_note_add (self->notes, WG_NOTE_TEXT, "%s",
                 _ ("This thread has nothing to do: it touches neither global nor shared memory."));
  describe_moves (self, thread, moves, n_rows, is_whole ? WG_NO_MOVE : 0, 0);
  if (!is_whole)
    wg_note_add (self->notes, WG_NOTE_DIM, "%s", _ ("The block makes more than one trace holds."));
}

void
wg_inspector_add_warp (WgInspector *self, const WgMove *move, WgTense tense)
{
  const WgScript *script = self->script;
  const WgEvent *event = move->event;
  uint32_t first = wg_lanes_first (event->active);
  uint32_t last = WG_WARP_LANES - 1 - (uint32_t) __builtin_clz (event->active);
  g_autofree char *block = wg_words_block (script);
  g_autofree char *from = wg_words_thread (script, event->warp * WG_WARP_LANES);
  g_autofree char *to =
      wg_words_thread (script, MIN ((event->warp + 1) * WG_WARP_LANES, script->n_threads) - 1);

  wg_note_add (self->notes, WG_NOTE_TITLE, _ ("Warp %u of block %s"), event->warp, block);
  wg_note_add (self->notes, WG_NOTE_DIM, _ ("threads %s to %s"), from, to);
  describe_finding (self);
  if (tense != WG_TENSE_PRESENT)
    wg_note_add (self->notes, WG_NOTE_DIM, "%s",
                 tense == WG_TENSE_PAST ? _ ("Its last access") : _ ("Its next access"));
  for (uint32_t lane = first, shown = 0; lane <= last; lane++) {
    if (!wg_lanes_have (event->active, lane) || (shown++ >= FIRST_LANES && lane != last))
      continue;

    g_autofree char *target = wg_words_target (script, event, lane);
    if (shown > FIRST_LANES + 1)
      wg_note_add (self->notes, WG_NOTE_CODE, "%s", "…");
    wg_note_add (self->notes, WG_NOTE_CODE, _ ("lane %-2u  %s"), lane, target);
  }
  describe_statement (self, wg_script_step (script, move->step), event->warp * WG_WARP_LANES + first);
}

gboolean
wg_inspector_has_element (const WgInspector *self)
{
  const WgSelection *selection = &self->state->selection;
  const WgLaunch *launch = self->stage->run->launch;

  return selection->array < launch->n_arrays &&
         (uint64_t) selection->element < wg_array_count (&launch->arrays[selection->array].array);
}

void
wg_inspector_add_element (WgInspector *self, char *story)
{
  if (story == NULL)
    return;

  wg_note_add (self->notes, WG_NOTE_DIM, "%s", _ ("Selected element"));
  wg_note_add (self->notes, WG_NOTE_TEXT, "%s", story);
  g_free (story);
}
