/* Makes captions from a script. */
#include "ui/views/script/caption.h"

#include "ui/views/script/access-cost.h"
#include "ui/views/script/words.h"

#include <glib/gi18n.h>

/* What the steps of one statement read and write. */
typedef struct {
  const WgScriptStep *write;      /* the one that is playing, or else the next; NULL if it only reads */
  const WgScriptStep *first_read; /* NULL if it only writes */
  uint32_t other_array;           /* a second that it reads, or WG_NO_ARRAY */
  gboolean reads_more;            /* and a third */
  uint32_t spaces_read;           /* a bit for each WgSpace */
  uint32_t n_reads;
  uint32_t readers;
} Summary;

static Summary
summarise_statement (const WgScript *script, const WgScriptStep *playing)
{
  const WgStatement *statement = wg_script_statement (script, playing->statement);
  Summary summary = { .other_array = WG_NO_ARRAY };

  for (uint32_t i = 0; i < statement->n_steps; i++) {
    const WgScriptStep *step = wg_script_step (script, statement->first_step + i);

    if (step->kind != WG_EVENT_LOAD) {
      summary.write = summary.write == NULL || step == playing ? step : summary.write;
      continue;
    }
    summary.readers = MAX (summary.readers, step->lanes);
    summary.spaces_read |= 1U << wg_script_array (script, step->array)->space;
    summary.n_reads++;
    if (summary.first_read == NULL)
      summary.first_read = step;
    else if (step->array != summary.first_read->array && summary.other_array == WG_NO_ARRAY)
      summary.other_array = step->array;
    else if (step->array != summary.first_read->array && step->array != summary.other_array)
      summary.reads_more = TRUE;
  }
  return summary;
}

static char *
name_of (const WgScript *script, uint32_t array)
{
  return wg_words_array (wg_script_array (script, array));
}

static char *
list_arrays_read (const WgScript *script, const Summary *summary)
{
  /* In the order of their declarations, which the compiler does not keep. */
  g_autofree char *first = name_of (script, MIN (summary->first_read->array, summary->other_array));
  if (summary->other_array == WG_NO_ARRAY)
    return g_steal_pointer (&first);

  g_autofree char *second = name_of (script, MAX (summary->first_read->array, summary->other_array));
  /* Translators: the names of arrays. */
  return g_strdup_printf (summary->reads_more ? _ ("%s, %s and others") : _ ("%s and %s"), first, second);
}

static void
tell_copy (GString *text, const WgScript *script, const WgScriptStep *store)
{
  uint32_t copiers = store->copied_lanes;
  uint32_t others = store->lanes - copiers;
  uint32_t each = wg_event_count_elements (script, wg_script_move (script, store->first_move)->event);
  g_autofree char *from = name_of (script, store->partner);
  g_autofree char *to = name_of (script, store->array);

  if (each == 1 && store->partner == store->array)
    wg_words_add_sentence (text,
                           ngettext ("%u thread copies one element of %s to another place in it.",
                                     "%u threads each copy one element of %s to another place in it.",
                                     copiers),
                           copiers, to);
  else if (each == 1)
    wg_words_add_sentence (text,
                           ngettext ("%u thread copies one element of %s into %s.",
                                     "%u threads each copy one element of %s into %s.", copiers),
                           copiers, from, to);
  else
    wg_words_add_sentence (text,
                           ngettext ("%u thread copies %u elements of %s into %s at once.",
                                     "%u threads each copy %u elements of %s into %s at once.", copiers),
                           copiers, each, from, to);

  g_autofree char *padding = store->pads ? wg_words_bits (script, store->array, store->uniform_bits) : NULL;
  if (padding != NULL)
    wg_words_add_sentence (text, ngettext ("%u stores %s instead.", "%u store %s instead.", others), others,
                           padding);
  else if (others > 0)
    wg_words_add_sentence (
        text, ngettext ("%u writes a result instead.", "%u write results instead.", others), others);
}

static void
tell_write (GString *text, const WgScript *script, const Summary *summary)
{
  const WgScriptStep *write = summary->write;
  g_autofree char *to = name_of (script, write->array);
  /* Some lanes may copy while others compute, as at the edge of a scan. The larger group is described first.
   */
  gboolean copies = write->copied_lanes > 0 && (write->pads || 2 * write->copied_lanes >= write->lanes);
  uint32_t count = write->lanes - write->copied_lanes;
  g_autofree char *from = summary->first_read != NULL ? list_arrays_read (script, summary) : NULL;
  gboolean fills =
      write->pads || (write->is_uniform && (wg_script_phase (script, write->phase)->roles & WG_ROLE_FILL));
  g_autofree char *value = fills ? wg_words_bits (script, write->array, write->uniform_bits) : NULL;
  gboolean combines =
      summary->n_reads > 1 && summary->other_array == WG_NO_ARRAY &&
      summary->first_read->array == write->array &&
      wg_event_count_elements (script, wg_script_move (script, summary->first_read->first_move)->event) == 1;

  if (write->kind == WG_EVENT_ATOMIC && from != NULL)
    wg_words_add_sentence (text,
                           ngettext ("%u thread reads from %s and updates %s atomically.",
                                     "%u threads read from %s and update %s atomically.", count),
                           count, from, to);
  else if (write->kind == WG_EVENT_ATOMIC)
    wg_words_add_sentence (
        text, ngettext ("%u thread updates %s atomically.", "%u threads update %s atomically.", count), count,
        to);
  else if (copies)
    tell_copy (text, script, write);
  else if (combines)
    wg_words_add_sentence (text,
                           ngettext ("%u thread combines %u elements of %s into one.",
                                     "%u threads each combine %u elements of %s into one.", count),
                           count, summary->n_reads, to);
  else if (from != NULL)
    wg_words_add_sentence (text,
                           ngettext ("%u thread reads from %s and writes a result to %s.",
                                     "%u threads read from %s and each write a result to %s.", count),
                           count, from, to);
  else if (value != NULL)
    wg_words_add_sentence (text,
                           ngettext ("%u thread sets one element of %s to %s.",
                                     "%u threads each set one element of %s to %s.", count),
                           count, to, value);
  else
    wg_words_add_sentence (
        text, ngettext ("%u thread writes its result to %s.", "%u threads write their results to %s.", count),
        count, to);
  if (!copies && write->copied_lanes > 0)
    wg_words_add_sentence (text, ngettext ("%u only copies one.", "%u only copy one.", write->copied_lanes),
                           write->copied_lanes);
}

static void
tell_reads (GString *text, const WgScript *script, const Summary *summary)
{
  g_autofree char *from = list_arrays_read (script, summary);
  uint32_t count = summary->readers;

  if (summary->first_read->partner != WG_NO_ARRAY)
    wg_words_add_sentence (text,
                           ngettext ("%u thread reads from %s, and holds what it read in registers for now.",
                                     "%u threads read from %s, and hold what they read in registers for now.",
                                     count),
                           count, from);
  else if (summary->spaces_read == 1U << WG_SPACE_CONSTANT)
    wg_words_add_sentence (text,
                           ngettext ("%u thread reads from %s, in constant memory.",
                                     "%u threads read from %s, in constant memory.", count),
                           count, from);
  else if (summary->spaces_read == 1U << WG_SPACE_GLOBAL)
    wg_words_add_sentence (text,
                           ngettext ("%u thread reads from %s, straight from global memory.",
                                     "%u threads read from %s, straight from global memory.", count),
                           count, from);
  else if (summary->spaces_read == 1U << WG_SPACE_SHARED)
    wg_words_add_sentence (text,
                           ngettext ("%u thread works with %s, in shared memory.",
                                     "%u threads work with %s, in shared memory.", count),
                           count, from);
  else
    wg_words_add_sentence (text, ngettext ("%u thread works with %s.", "%u threads work with %s.", count),
                           count, from);
}

static void
tell_skipped (GString *text, const WgScript *script, const WgScriptStep *step)
{
  g_autofree char *name = name_of (script, step->array);
  uint32_t n_outside = 0;
  uint32_t n_misaligned = 0;

  for (uint32_t move = step->first_move; move < step->first_move + step->n_moves; move++) {
    const WgEvent *event = wg_script_move (script, move)->event;
    uint32_t outside = wg_event_find_outside (script, event);

    n_outside += wg_lanes_count (outside);
    n_misaligned += wg_lanes_count (event->skipped & ~outside);
  }
  if (n_outside > 0)
    wg_words_add_sentence (
        text,
        ngettext ("%u access to %s is out of bounds.", "%u accesses to %s are out of bounds.", n_outside),
        n_outside, name);
  if (n_misaligned > 0)
    wg_words_add_sentence (
        text, ngettext ("%u access to %s is misaligned.", "%u accesses to %s are misaligned.", n_misaligned),
        n_misaligned, name);
}

/* A loop can make the same store several times in one phase, whose picture then shows them all. */
static void
tell_turn (GString *text, const WgScript *script, const WgScriptStep *write)
{
  const WgScriptPhase *played = wg_script_phase (script, write->phase);
  uint32_t counted_statement = UINT32_MAX;
  uint32_t turn = 0;
  uint32_t n_turns = 0;

  for (uint32_t i = played->first_step; i < played->first_step + played->n_steps; i++) {
    const WgScriptStep *step = wg_script_step (script, i);
    if (step->kind != write->kind || !wg_location_equal (step->location, write->location) ||
        step->array != write->array || step->statement == counted_statement)
      continue;

    counted_statement = step->statement;
    n_turns++;
    turn += step->statement <= write->statement;
  }
  if (n_turns > 1 && !wg_script_traced_phase (script, write->phase)->truncated)
    /* Translators: a turn is one time round a loop. */
    wg_words_add_sentence (text, _ ("This is turn %u of %u."), turn, n_turns);
}

static void
tell_statement (GString *text, const WgScript *script, const WgScriptStep *step)
{
  Summary summary = summarise_statement (script, step);
  uint32_t busy = MAX (summary.readers, summary.write != NULL ? summary.write->lanes : 0);
  uint32_t only_read = summary.write != NULL ? busy - summary.write->lanes : 0;

  if (summary.write != NULL)
    tell_write (text, script, &summary);
  else if (summary.first_read != NULL)
    tell_reads (text, script, &summary);
  if (only_read > 0)
    wg_words_add_sentence (text, ngettext ("%u only reads.", "%u only read.", only_read), only_read);
  if (busy < script->n_threads)
    wg_words_add_sentence (
        text, ngettext ("%u takes no part.", "The other %u take no part.", script->n_threads - busy),
        script->n_threads - busy);
  if (summary.write != NULL)
    tell_turn (text, script, summary.write);
  if (step->shuffle.line != 0 && step->kind != WG_EVENT_LOAD)
    wg_words_add_sentence (text, _ ("Before that, lanes shuffled values on line %s."),
                           wg_words_line (script, step->shuffle));
  tell_skipped (text, script, step);
}

static void
tell_barrier (GString *text, const WgScript *script, const WgCursor *cursor)
{
  const char *line = wg_words_line (script, wg_script_traced_phase (script, cursor->phase)->barrier);
  WgLocation barriers[2];
  uint32_t count = cursor->step != NULL ? MIN (cursor->step->lanes, script->n_threads) : script->n_threads;

  if (wg_script_find_divided_barrier (script, cursor->phase, barriers))
    wg_words_add_sentence (text, _ ("The threads wait at different barriers, on lines %s and %s."),
                           wg_words_line (script, barriers[0]), wg_words_line (script, barriers[1]));
  else
    wg_words_add_sentence (text,
                           ngettext ("%u thread waits at the barrier on line %s.",
                                     "%u threads wait at the barrier on line %s until the last has arrived.",
                                     count),
                           count, line);
}

/* TRUE if there is no access to speak of, and @text now says why. */
static gboolean
tell_no_access (GString *text, const WgScript *script, const WgCursor *cursor)
{
  if (cursor->at_barrier)
    tell_barrier (text, script, cursor);
  else if (!cursor->in_window)
    wg_words_add_sentence (text, _ ("Tracing phase %u of %u…"), cursor->phase + 1, script->phases->len);
  else if (cursor->step == NULL && script->phases->len == 1)
    wg_words_add_sentence (text, "%s", _ ("No thread of this block touches global or shared memory."));
  else if (cursor->step == NULL)
    wg_words_add_sentence (text, "%s", _ ("In this phase no thread touches global or shared memory."));
  return cursor->at_barrier || cursor->step == NULL;
}

static char *
finish (GString *text, const WgScript *script, const WgCursor *cursor)
{
  if (cursor->in_window && wg_script_traced_phase (script, cursor->phase)->truncated)
    wg_words_add_sentence (text, "%s", _ ("Only the start of this long phase is shown."));
  if (!script->trace->finished && cursor->phase + 1 == script->phases->len)
    wg_words_add_sentence (text, "%s", _ ("The block never finishes."));
  return g_string_free (text, FALSE);
}

/* A phase that both uses and loads works on the tile before the one that it brings. */
static uint32_t
find_tile (const WgScript *script, const WgCursor *cursor)
{
  const WgScriptPhase *played = wg_script_phase (script, cursor->phase);
  const WgScriptStep *step = cursor->step;
  gboolean uses = step != NULL && step->kind == WG_EVENT_LOAD && wg_script_is_shared (script, step->array);

  return uses && (played->roles & WG_ROLE_LOAD) && played->tile > 1 ? played->tile - 1 : played->tile;
}

char *
wg_caption_threads (const WgScript *script, const WgCursor *cursor)
{
  const WgScriptPhase *played = wg_script_phase (script, cursor->phase);
  GString *text = g_string_new (NULL);

  if (!tell_no_access (text, script, cursor))
    tell_statement (text, script, cursor->step);

  g_autofree char *sentences = finish (text, script, cursor);
  gboolean is_done =
      cursor->phase + 1 == script->phases->len && cursor->step != NULL && cursor->step->kind != WG_EVENT_LOAD;
  if (script->n_tiles < 2 || played->tile == 0 || is_done || !(played->roles & (WG_ROLE_LOAD | WG_ROLE_USE)))
    return g_steal_pointer (&sentences);
  /* Translators: the last part is one or more whole sentences. */
  return g_strdup_printf (_ ("Tile %u of %u: %s"), find_tile (script, cursor), script->n_tiles, sentences);
}

char *
wg_caption_access (const WgScript *script, const WgCursor *cursor)
{
  GString *text = g_string_new (NULL);

  if (!tell_no_access (text, script, cursor)) {
    WgAccessCost access = wg_access_cost_measure (script, wg_script_move (script, cursor->move)->event);
    g_autofree char *what = wg_access_cost_describe_access (&access, script);
    g_autofree char *cost = wg_access_cost_explain (&access);

    /* Translators: a sentence without its full stop, and the sentences that follow it. */
    wg_words_add_sentence (text, _ ("%s. %s"), what, cost);
  }
  return finish (text, script, cursor);
}
