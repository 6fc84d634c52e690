/* A -G build tells nothing of macros, so they are read from the source. */
#include "gpu/inspect/macros.h"

#define MAX_NESTING 8
#define MAX_EXPANDED_BYTES 10000

/* NULL if there is none, or if the name also has another #define, an #undef or an #ifndef. */
static char *
find_definition (const WgExperiment *experiment, const char *name)
{
  if (wg_experiment_find_constant (experiment, name) != NULL)
    return NULL;

  g_autofree char *pattern = g_strdup_printf (
      "^\\h*#\\h*(?:define\\h+%s\\h+(.*?)\\h*(?://|/\\*|$)|(?:undef|ifndef)\\h+%s\\b)", name, name);
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  if (!g_regex_match (regex, experiment->source, 0, &match) || g_match_info_get_match_count (match) < 2)
    return NULL;

  g_autofree char *definition = g_match_info_fetch (match, 1);
  return g_match_info_next (match, NULL) ? NULL : g_steal_pointer (&definition);
}

static gboolean
append_meaning (const GMatchInfo *match, GString *text, void *experiment)
{
  g_autofree char *name = g_match_info_fetch (match, 0);
  g_autofree char *definition = find_definition (experiment, name);

  g_string_append (text, definition != NULL ? definition : name);
  return text->len > MAX_EXPANDED_BYTES;
}

char *
wg_macros_expand (const WgExperiment *experiment, const char *text)
{
  g_autoptr (GRegex) names = g_regex_new ("(?<!['.])\\b[A-Za-z_]\\w{0,200}\\b", G_REGEX_RAW, 0, NULL);
  char *expanded = g_strdup (text);

  for (uint32_t i = 0; i < MAX_NESTING; i++) {
    g_autofree char *before = expanded;
    expanded = g_regex_replace_eval (names, before, -1, 0, 0, append_meaning, (void *) experiment, NULL);
    if (g_str_equal (before, expanded))
      break;
  }
  return expanded;
}
