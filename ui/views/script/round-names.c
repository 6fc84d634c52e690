/* Names the rounds. The trace has no variables, but it tells how far values move in each round. The source
 * tells which variable that distance is: in "a[t] += a[t + gap]", the subscripts differ by gap. */
#include "gpu/formats/expression.h"
#include "ui/views/script/rounds.h"
#include "ui/views/script/words.h"

#include <glib/gi18n.h>

/* "gap", or "threadIdx.x". */
#define NAME "\\b[A-Za-z_][\\w.]*"
#define LONGEST_LOOP_LINES 16
#define MOST_SUBSCRIPTS 12

/* Adds what the first group of @pattern matches in @text, leaving out what @found has already. */
static void
collect (const char *pattern, const char *text, GPtrArray *found)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (regex, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    g_autofree char *piece = g_match_info_fetch (match, 1);

    if (found->len < MOST_SUBSCRIPTS && !g_ptr_array_find_with_equal_func (found, piece, g_str_equal, NULL))
      g_ptr_array_add (found, g_steal_pointer (&piece));
  }
}

static char *
replace (const char *pattern, const char *text, const char *replacement)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, 0, 0, NULL);

  return g_regex_replace_literal (regex, text, -1, 0, replacement, 0, NULL);
}

static char *
replace_name (const char *name, const char *text, const char *replacement)
{
  g_autofree char *pattern = g_strdup_printf ("(?<![\\w.])\\Q%s\\E(?![\\w.])", name);

  return replace (pattern, text, replacement);
}

static char *
quote_code (const WgScript *script, WgLocation location)
{
  g_autofree char *line = wg_source_files_quote (script->launch->kernel->module->sources, location);
  g_autofree char *valid = g_utf8_make_valid (line, -1);

  return replace ("//.*|/\\*.*?\\*/", valid, "");
}

/* The value of @subscript when @name is @value and every other name is 0. Then "t ^ j" is "t + j". */
static gboolean
evaluate (const char *subscript, const char *name, int64_t value, int64_t *result)
{
  g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, value);
  g_autofree char *with_value = replace_name (name, subscript, number);
  g_autofree char *with_zeros = replace (NAME, with_value, "0");

  return wg_expression_evaluate_whole (g_strdelimit (with_zeros, "^", '+'), NULL, result, NULL);
}

static gboolean
differ_by (const char *a, const char *b, const char *name)
{
  static const int64_t trials[] = { 4, 64 };

  for (uint32_t i = 0; i < G_N_ELEMENTS (trials); i++) {
    int64_t first = 0;
    int64_t second = 0;

    if (!evaluate (a, name, trials[i], &first) || !evaluate (b, name, trials[i], &second) ||
        (WgWhole) first - second != trials[i])
      return FALSE;
  }
  return TRUE;
}

/* The one name by which two of @subscripts differ; NULL if there is none, or several. */
static char *
find_difference (const GPtrArray *subscripts)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  const char *found = NULL;
  uint32_t count = subscripts->len;

  for (uint32_t i = 0; i < count; i++)
    collect ("(" NAME ")", subscripts->pdata[i], names);
  for (uint32_t i = 0; i < names->len; i++) {
    gboolean fits = FALSE;

    for (uint32_t pair = 0; pair < count * count && !fits; pair++)
      fits = differ_by (subscripts->pdata[pair / count], subscripts->pdata[pair % count], names->pdata[i]);
    if (fits && found != NULL)
      return NULL;
    found = fits ? names->pdata[i] : found;
  }
  return g_strdup (found);
}

/* Writes out in @subscripts the variables that @code sets, as in "int partner = t ^ j;". */
static void
expand_variables (const char *code, GPtrArray *subscripts)
{
  g_autoptr (GPtrArray) assignments = g_ptr_array_new_with_free_func (g_free);

  collect ("(\\b\\w+\\s*=[^=;,\\[]+)[;,]", code, assignments);
  for (uint32_t i = assignments->len; i-- > 0;) {
    g_auto (GStrv) sides = g_strsplit (assignments->pdata[i], "=", 2);
    g_autofree char *value = g_strdup_printf ("(%s)", sides[1]);

    for (uint32_t j = 0; j < subscripts->len; j++) {
      g_autofree char *before = subscripts->pdata[j];

      subscripts->pdata[j] = replace_name (g_strstrip (sides[0]), before, value);
    }
  }
}

/* The variable by which the subscripts differ, from the head of the nearest loop down to the line of @store.
 */
static char *
find_variable (const WgScript *script, WgLocation store)
{
  g_autoptr (GPtrArray) subscripts = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) body = g_string_new (NULL);
  gboolean is_in_loop = FALSE;

  for (uint32_t up = 0; up < MIN (store.line, LONGEST_LOOP_LINES) && !is_in_loop; up++) {
    g_autofree char *code = quote_code (script, (WgLocation){ store.file, store.line - up });
    g_autofree char *rest = replace ("\\b(for|while)\\s*(\\((?:[^()]|(?2))*+\\))", code, "");

    is_in_loop = !g_str_equal (code, rest);
    g_string_prepend (body, rest);
  }
  /* A loop that has closed again is not this store's, unless it closes after the store, at the end of its
   * line. */
  g_autofree char *up_to_store = replace ("[\\s}]+$", body->str, "");
  g_autofree char *unclosed = replace ("(\\{(?:[^{}]|(?1))*+\\})", up_to_store, "}");
  if (!is_in_loop || g_strchug (unclosed)[0] == '}')
    return NULL;

  /* Of "a[side][t]", only the last subscript counts. */
  collect ("\\[([^][]+)\\](?!\\s*\\[)", body->str, subscripts);
  char *name = find_difference (subscripts);
  if (name != NULL)
    return name;

  expand_variables (body->str, subscripts);
  return find_difference (subscripts);
}

/* Where a round stores a value that changes its column. A round that stores nothing takes @usual. */
static WgLocation
find_store (const WgRounds *self, const WgScript *script, const WgRound *round, WgLocation usual)
{
  for (uint32_t column = 0; column < self->n_columns; column++) {
    const WgRoundCell *cell = &round->cells[column];

    for (uint32_t i = 0; i < cell->n_sources; i++)
      if (cell->sources[i].column != column)
        return wg_script_move (script, cell->write.move)->event->location;
  }
  return usual;
}

static char *
name_other_round (const WgScript *script, const WgRound *round)
{
  if (round->kind == WG_ROUND_START)
    /* Translators: heads what an array holds before a block changes it. */
    return g_strdup (_ ("at first"));
  if (round->kind == WG_ROUND_OUTPUT)
    return wg_words_roles (WG_ROLE_STORE);
  return wg_words_roles (wg_script_phase (script, round->phase)->roles & WG_ROLE_LOAD ? WG_ROLE_LOAD
                                                                                      : WG_ROLE_FILL);
}

void
wg_rounds_name (WgRounds *self, const WgScript *script)
{
  g_autofree char *variable = NULL;
  WgLocation searched = WG_NOWHERE;
  WgLocation store = WG_NOWHERE;
  uint32_t number = 0;

  for (uint32_t i = self->rows->len; i-- > 0;)
    if (wg_rounds_get (self, i)->kind == WG_ROUND_REWORK)
      store = find_store (self, script, wg_rounds_get (self, i), store);

  for (uint32_t i = 0; i < self->rows->len; i++) {
    WgRound *round = wg_rounds_get (self, i);
    if (round->kind != WG_ROUND_REWORK) {
      round->name = name_other_round (script, round);
      continue;
    }

    number++;
    store = find_store (self, script, round, store);
    if (!wg_location_equal (store, searched)) {
      g_free (variable);
      variable = find_variable (script, store);
      searched = store;
    }
    round->short_name = g_strdup_printf ("%u", round->distance != 0 ? round->distance : number);
    if (round->distance == 0)
      round->name = g_strdup_printf (_ ("round %u"), number);
    else if (variable == NULL)
      /* Translators: how far apart the elements are that a step of a reduction combines. */
      round->name = g_strdup_printf (_ ("%u apart"), round->distance);
    else
      round->name = g_strdup_printf ("%s = %u", variable, round->distance);
  }
}
