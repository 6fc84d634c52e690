/* Looks for the words of failure in each line, once those that deny one are out of the way. */
#include "gpu/programs/own-test.h"

#define MAX_LINE_CHARACTERS 200

#define FAULT "(?:fail(?:ed|ures?|s)?|mismatch(?:es|ed|ing)?|incorrect|wrong|errors?|differ(?:s|ences?)?)"
#define ZERO "(?:0(?:\\.0+)?%?|no|none|zero|false)"
/* After one of these a 0 names a case, as in "test 0 failed", and counts nothing. */
#define CASE                                                                                                 \
  "(?:test|case|index|element|item|row|column|block|thread|at|iteration|run|dataset|step|kernel|stream)"

/* Such as "no errors", "0 of 12 tests failed" and "mismatches: 0". */
static const char denial[] =
    "^\\W*(?:check|test|look)ing for .*(?:\\.\\.\\.|…)$|\\b" CASE " #?0\\b(*SKIP)(*FAIL)|"
    "(?<![\\w.#\\[=-])(?:" ZERO "|without|nothing)(?: ?(?:/|of|out of) ?\\d+)? +"
    "(?:(?!pass|ok|match|correct)[a-z]+ +){0,2}" FAULT "\\b|"
    "\\b" FAULT "(?: [a-z]+)? *[:=] *(?:" ZERO "|(?:cuda)?success|no error)"
    "(?= *(?:$|[,;)/(]|\\.(?!\\d)|of\\b|out of\\b|[a-z]+ *[:=]))";

/* "Error" alone is not among them, since a right program often prints its largest. */
static const char failure[] =
    "\\b(?:fail(?:ed|ures?|s)?|mismatch(?:es|ed|ing)?|incorrect|wrong)\\b|"
    "(?:\\bnot|n't) (?:match|correct|equal|pass(?:ed)?)\\b|\\b(?:results?|values?|outputs?) differs?\\b|"
    "(?<![\\w.])[1-9]\\d* (?:errors|error(?! *[:=]))\\b|\\berrors *[:=] *[1-9]\\d*(?![.\\de])|"
    "^\\W*(?:(?:cuda|fatal) )?error(?: *$|!|: *[a-z]| (?:at|in) )";

char *
wg_output_find_failure (const char *output)
{
  g_autoptr (GRegex) denials = g_regex_new (denial, G_REGEX_CASELESS, 0, NULL);
  g_autoptr (GRegex) failures = g_regex_new (failure, G_REGEX_CASELESS, 0, NULL);
  g_autoptr (GRegex) colours = g_regex_new ("\\e\\[[\\d;]*m", 0, 0, NULL);
  g_auto (GStrv) lines = g_strsplit_set (output, "\r\n", -1);
  for (char **line = lines; *line != NULL; line++) {
    g_autofree char *plain = g_regex_replace_literal (colours, *line, -1, 0, "", 0, NULL);
    g_autofree char *rest =
        plain == NULL ? NULL : g_regex_replace_literal (denials, plain, -1, 0, "", 0, NULL);
    if (rest != NULL && g_regex_match (failures, rest, 0, NULL))
      return g_strstrip (g_utf8_substring (plain, 0, MIN (g_utf8_strlen (plain, -1), MAX_LINE_CHARACTERS)));
  }
  return NULL;
}
