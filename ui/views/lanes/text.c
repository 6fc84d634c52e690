/* The Lanes view's words: its caption, the inspector's variables, and a name's tooltip. */
#include "gpu/engine/sim/block/exchange.h"
#include "ui/views/common/inspector.h"
#include "ui/views/lanes/recording.h"

#include <glib/gi18n.h>

#define INSPECTOR_NUMBERS 16
#define TOOLTIP_NUMBERS 32

static const char *
name_line (const WgJournal *journal, WgLocation location)
{
  return wg_location_format_line (location, journal->debuggee->launch->kernel->file_name);
}

const WgEffect *
wg_lanes_find_effect (const WgJournal *journal, uint32_t step, WgEffectKind kind)
{
  for (uint32_t i = wg_journal_get_step (journal, step)->first_effect;
       i < wg_journal_end_effect (journal, step); i++) {
    if (wg_journal_get_effect (journal, i)->kind == kind)
      return wg_journal_get_effect (journal, i);
  }
  return NULL;
}

char *
wg_lanes_describe_wait (const WgJournal *journal, const WgWait *wait)
{
  const char *line = name_line (journal, wait->location);

  if (wait->state == WG_LANES_AT_BARRIER)
    return g_strdup_printf (_ ("waiting at the barrier on line %s"), line);
  if (wait->state == WG_LANES_AT_EXCHANGE)
    return g_strdup_printf (_ ("waiting for other lanes on line %s"), line);
  return g_strdup_printf (_ ("branched off, waiting at line %s"), line);
}

/* The caption */

static char *
describe_exchange (const WgJournal *journal, const WgEffect *effect)
{
  uint32_t lane = wg_lanes_first (effect->lanes);
  uint32_t distance = 0;

  WG_FOR_EACH_LANE (other, wg_exchange_is_shuffle (effect->target) ? effect->lanes : 0) {
    uint32_t source = wg_lanes_first ((uint32_t) wg_journal_get_number (journal, effect->offsets, other));
    uint32_t own = effect->target == WG_EXCHANGE_SHUFFLE_BUTTERFLY
                       ? source ^ other
                       : MAX (source, other) - MIN (source, other);
    distance = distance == 0 || own == 0 || own == distance ? MAX (distance, own) : UINT32_MAX;
  }
  if (effect->target == WG_EXCHANGE_SYNC)
    return g_strdup (_ ("The lanes wait for each other."));
  if (!wg_exchange_is_shuffle (effect->target))
    return g_strdup (_ ("Each lane gives a value, and all get one answer."));
  if (!effect->offsets.varies)
    return g_strdup_printf (
        _ ("Each lane gets the value of lane %u."),
        wg_lanes_first ((uint32_t) wg_journal_get_number (journal, effect->offsets, lane)));
  if (distance == 0 || distance == UINT32_MAX || effect->target == WG_EXCHANGE_SHUFFLE_INDEX)
    return g_strdup (_ ("Each lane gets the value of the lane that it names."));
  return g_strdup_printf (effect->target == WG_EXCHANGE_SHUFFLE_DOWN
                              ? _ ("Each lane gets the value of the lane %u to its right.")
                          : effect->target == WG_EXCHANGE_SHUFFLE_UP
                              ? _ ("Each lane gets the value of the lane %u to its left.")
                              : _ ("Each lane swaps values with the lane whose number is its own XOR %u."),
                          distance);
}

char *
wg_lanes_caption (const WgStage *stage, const WgViewState *state)
{
  WgLanesMoment moment = wg_lanes_get_moment (stage, state);
  const WgJournal *journal = moment.journal;
  if (journal == NULL)
    return g_strdup ("");

  const WgEffect *exchange = wg_lanes_find_effect (journal, moment.number, WG_EFFECT_EXCHANGE);
  const char *line = name_line (journal, moment.step->location);
  uint32_t count = wg_lanes_count (moment.step->lanes);
  g_autofree char *who =
      g_strdup_printf (moment.step->arrivals == 0
                           ? ngettext ("%u lane goes on with line %s.", "%u lanes go on with line %s.", count)
                           : ngettext ("%u lane runs line %s.", "%u lanes run line %s.", count),
                       count, line);
  g_autofree char *what = exchange != NULL ? describe_exchange (journal, exchange) : NULL;

  if (what == NULL && wg_lanes_find_effect (journal, moment.number, WG_EFFECT_BARRIER) != NULL)
    what = g_strdup (_ ("The warp waits there for the rest of the block."));
  if (what == NULL && !journal->finished && moment.number + 1 == journal->n_steps)
    what = g_strdup (_ ("The block does not finish, and is given up here."));
  return g_strjoin (" ", who, what, NULL);
}

/* The inspector */

/* Each with the value that the step leaves it, if that is another. */
static void
add_variables (const WgJournal *journal, uint32_t step, uint32_t lane, GArray *notes)
{
  g_autoptr (GPtrArray) variables = wg_journal_list_variables (journal, step);
  const WgWarpStep *taken = wg_journal_get_step (journal, step);
  const char *function = wg_scopes_get (journal->debuggee->scopes, taken->scope)->name;
  uint32_t end = wg_journal_end_effect (journal, step);

  while (end > taken->first_effect && wg_journal_get_effect (journal, end - 1)->kind != WG_EFFECT_ASSIGN)
    end--;
  wg_note_add (notes, WG_NOTE_DIM,
               wg_lanes_have (taken->lanes, lane) ? _ ("In %s, at line %s")
                                                  : _ ("In %s; it sits out line %s"),
               function, name_line (journal, taken->location));
  /* The latest come first, since the inspector may be short. */
  for (guint i = variables->len; i-- > 0;) {
    const WgSourceVariable *variable = variables->pdata[i];
    g_autoptr (WgReadout) before = wg_readout_new_at_step (journal, variable, step);
    g_autoptr (WgReadout) after = wg_readout_new (journal, variable, taken->depth, end);
    g_autofree char *was = wg_readout_format (before, lane, INSPECTOR_NUMBERS);
    g_autofree char *becomes = wg_readout_format (after, lane, INSPECTOR_NUMBERS);
    gboolean changes = !g_str_equal (was, becomes);
    wg_note_add (notes, WG_NOTE_CODE, "%s = %s%s%s", variable->name, was, changes ? " → " : "",
                 changes ? becomes : "");
  }
}

static void
add_other_thread (const WgStage *stage, const WgFinding *finding, const WgJournal *journal, GArray *notes)
{
  g_autofree char *thread = wg_dim3_format_index (finding->other.thread, stage->run->report->block);
  g_autofree char *block = wg_dim3_format_index (finding->other.block, stage->run->report->grid);

  wg_note_add (notes, WG_NOTE_TITLE, _ ("Thread %s of block %s"), thread, block);
  add_variables (journal, journal->goal_step, finding->other.thread % WG_WARP_LANES, notes);
}

void
wg_lanes_describe (const WgStage *stage, const WgViewState *state, GArray *notes)
{
  WgInspector inspector = wg_inspector_make (stage, state, notes);
  WgLanesMoment moment = wg_lanes_get_moment (stage, state);

  wg_inspector_add_thread (&inspector, wg_lanes_get_thread (stage, state));
  if (moment.journal == NULL || wg_lanes_get_journal (stage, state) == NULL)
    return;

  const WgLanesRecording *recording = moment.recording;
  const WgSelection *aim = &recording->state.selection;
  if (recording->aimed.thread == WG_NO_THREAD && aim->location.line != 0 &&
      wg_location_equal (aim->location, state->selection.location))
    wg_note_add (notes, WG_NOTE_TEXT, _ ("This thread does not get to line %s."),
                 name_line (moment.journal, aim->location));
  add_variables (moment.journal, moment.number, moment.lane, notes);
  if (recording->other != NULL && recording->other->goal_step != WG_NO_STEP &&
      aim->finding == state->selection.finding)
    add_other_thread (stage, &g_array_index (stage->run->report->findings, WgFinding, aim->finding),
                      recording->other, notes);
}

/* Names in the source */

static const WgSourceVariable *
find_named (const GPtrArray *variables, const char *name)
{
  for (guint i = variables->len; i-- > 0;) {
    if (g_str_equal (((const WgSourceVariable *) variables->pdata[i])->name, name))
      return variables->pdata[i];
  }
  return NULL;
}

/* The variable that @name means at @location, or NULL. Its scope is that of the first code from there on. */
static const WgSourceVariable *
resolve_name (const WgDebuggee *debuggee, uint32_t own_scope, const char *name, WgLocation location)
{
  const WgScopes *scopes = debuggee->scopes;
  WgLocation code = wg_debuggee_find_code (debuggee, location);
  const WgSourceVariable *found = NULL;

  for (const WgRoutineScopes *routine = scopes->routines; routine < scopes->routines + scopes->n_routines;
       routine++) {
    for (uint32_t i = 0; routine->instructions != NULL && i < routine->function->n_instructions; i++) {
      if (!routine->instructions[i].has_line ||
          !wg_location_equal (routine->function->instructions[i].location, code))
        continue;

      const WgSourceVariable *variable = NULL;
      const WgSourceScope *scope = wg_scopes_get (scopes, routine->instructions[i].scope);
      uint32_t function = scope->function;
      while ((variable = find_named (scope->variables, name)) == NULL &&
             scope != wg_scopes_get (scopes, function))
        scope = wg_scopes_get (scopes, scope->parent);
      /* A template or an inlined function has several copies, and the thread may be in one of them. */
      if (variable != NULL && function == wg_scopes_get (scopes, own_scope)->function)
        return variable;
      found = variable != NULL ? variable : found;
    }
  }
  return found;
}

char *
wg_lanes_view_explain_name (const WgStage *stage, const WgViewState *state, const char *name,
                            WgLocation location)
{
  WgStop place = { 0 };
  const WgJournal *journal = wg_lanes_view_get_place (stage, state, &place);
  const WgWarpStep *step = journal != NULL ? wg_journal_get_step (journal, place.step) : NULL;
  const WgSourceVariable *variable =
      step != NULL ? resolve_name (journal->debuggee, step->scope, name, location) : NULL;
  if (variable == NULL)
    return NULL;

  const WgScopes *scopes = journal->debuggee->scopes;
  const WgSourceScope *scope = wg_scopes_get (scopes, step->scope);
  while (!g_ptr_array_find (scope->variables, variable, NULL)) {
    if (scope->parent == WG_NO_SCOPE)
      return g_strdup_printf (_ ("%s is out of scope at line %s."), name,
                              name_line (journal, step->location));
    scope = wg_scopes_get (scopes, scope->parent);
  }

  g_autoptr (WgReadout) readout = wg_readout_new_at_step (journal, variable, place.step);
  g_autofree char *value = wg_readout_format (readout, place.thread % WG_WARP_LANES, TOOLTIP_NUMBERS);
  g_autofree char *thread = wg_dim3_format_index (place.thread, stage->run->report->block);
  g_autofree char *when =
      g_strdup_printf (_ ("in thread %s, before line %s"), thread, name_line (journal, step->location));
  return g_strdup_printf ("%s = %s\n%s", name, value, when);
}
