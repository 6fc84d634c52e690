/* Escapes text, so that neither CommonMark nor the lesson's own syntax changes it. */
#include "ui/lessons/typed-text.h"

#include "gpu/base/error.h"
#include "ui/lessons/figure.h"

/* An empty link shows as nothing. Beside "**" or "`" it makes CommonMark take them for delimiters, whatever
 * else is next to them. */
#define NOTHING "[]()"

/* Where the span that opens at @at closes, or NULL if none opens there. */
static const char *
find_span_end (const char *at, const char *opening, const char *closing)
{
  return g_str_has_prefix (at, opening) ? strstr (at + strlen (opening), closing) : NULL;
}

static gboolean
is_blank (const char *line)
{
  return line[strspn (line, " \t")] == '\0';
}

static gboolean
is_code (const char *line)
{
  return g_str_has_prefix (line, "    ") || *line == '\t';
}

/* @at is its opening brace, and @end its closing one. */
static gboolean
check_figure (const char *at, const char *end, const WgLessonStep *step, GError **error)
{
  g_autofree char *name = g_strndup (at + 1, (size_t) (end - at - 1));
  g_auto (WgFigure) figure = { 0 };

  return wg_figure_find (name, step, NULL, &figure, error);
}

/* Format 1 */

static void
append_plain (GString *migrated, const char *at, const char *end)
{
  for (; at < end; at++) {
    if (g_ascii_ispunct (*at))
      g_string_append_c (migrated, *at == '{' ? '{' : '\\');
    g_string_append_c (migrated, *at);
  }
}

/* Appends the character, code, bold text or figure that begins at @at. Returns its end, or NULL on failure.
 */
static const char *
migrate_piece (const char *at, const WgLessonStep *step, GString *migrated, GError **error)
{
  const char *code_end = find_span_end (at, "`", "`");
  const char *bold_end = find_span_end (at, "**", "**");
  const char *figure_end = find_span_end (at, "{", "}");

  if (g_str_has_prefix (at, "{{")) {
    g_string_append (migrated, "{{");
    return at + 2;
  }
  if (code_end != NULL) {
    /* CommonMark takes a space off each end, unless there is nothing else. */
    const char *space = at[1 + strspn (at + 1, " ")] == '`' ? "" : " ";
    g_string_append (migrated, NOTHING);
    if (code_end > at + 1)
      g_string_append_printf (migrated, "`%s%.*s%s`", space, (int) (code_end - at - 1), at + 1, space);
    return code_end + 1;
  }
  if (bold_end != NULL) {
    g_string_append (migrated, NOTHING "**" NOTHING);
    append_plain (migrated, at + 2, bold_end);
    g_string_append (migrated, NOTHING "**" NOTHING);
    return bold_end + 2;
  }
  if (figure_end != NULL) {
    g_string_append_c (migrated, '{');
    append_plain (migrated, at + 1, figure_end + 1);
    return check_figure (at, figure_end, step, error) ? figure_end + 1 : NULL;
  }
  append_plain (migrated, at, at + 1);
  return at + 1;
}

/* Appends the paragraph that begins at line *@next, and moves *@next past it. */
static gboolean
migrate_paragraph (char **lines, uint32_t *next, const WgLessonStep *step, GString *migrated, GError **error)
{
  g_autoptr (GString) paragraph = g_string_new (NULL);
  uint32_t line = *next + 1;

  for (; lines[*next] != NULL && !is_blank (lines[*next]) && !is_code (lines[*next]); ++*next)
    g_string_append_printf (paragraph, "%s%s", paragraph->len > 0 ? "\n" : "", g_strstrip (lines[*next]));

  g_autofree char *joined = g_strdelimit (g_strdup (paragraph->str), "\n", ' ');
  g_string_append (migrated, migrated->len > 0 ? "\n" : "");
  for (const char *at = joined; *at != '\0';) {
    GError *failure = NULL;
    const char *end = migrate_piece (at, step, migrated, &failure);
    if (end == NULL) {
      for (ptrdiff_t i = 0; i < at - joined; i++)
        line += paragraph->str[i] == '\n';
      wg_error_set_place (failure, NULL, line);
      g_propagate_error (error, failure);
      return FALSE;
    }
    at = end;
  }
  g_string_append (migrated, "\n\n");
  return TRUE;
}

char *
wg_typed_text_migrate (const char *text, const WgLessonStep *step, GError **error)
{
  g_autoptr (GString) migrated = g_string_new (NULL);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  for (uint32_t next = 0; lines[next] != NULL;) {
    if (is_blank (lines[next]))
      next++;
    else if (is_code (lines[next]))
      g_string_append_printf (migrated, "%s\n", lines[next++]);
    else if (!migrate_paragraph (lines, &next, step, migrated, error))
      return NULL;
  }
  return g_string_free (g_steal_pointer (&migrated), FALSE);
}

/* The dialog */

/* Whether CommonMark would swallow the character at @at, which is more likely to be C. */
static gboolean
is_c_punctuation (const char *line, const char *at)
{
  char before = at > line ? at[-1] : ' ';

  if (*at == '_')
    return before == '_' || at[1] == '_';
  if (*at == '*')
    return (g_ascii_isalnum (before) || before == ']') && (g_ascii_isalnum (at[1]) || at[1] == '(');
  return *at == '&' && at[1 + strspn (at + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "#")] == ';';
}

static void
escape_line (const char *line, const WgLessonStep *step, uint32_t format, GString *escaped)
{
  if (format > 1 && g_regex_match_simple ("^##(?!#)|^```|^~~~", line, 0, 0))
    g_string_append_c (escaped, '\\');
  else if (g_regex_match_simple ("^(#|```|Ask:|Reveal:)", line, G_REGEX_CASELESS, 0))
    g_string_append_c (escaped, ' ');

  for (const char *at = line; *at != '\0';) {
    const char *code_end = find_span_end (at, "`", "`");
    const char *bold_end = format == 1 ? find_span_end (at, "**", "**") : NULL;
    const char *figure_end = find_span_end (at, "{", "}");
    const char *end = code_end != NULL ? code_end + 1 : bold_end != NULL ? bold_end + 2 : at + 1;

    if (*at == '{' && (figure_end == NULL || !check_figure (at, figure_end, step, NULL)))
      g_string_append_c (escaped, '{');
    if (format > 1 && is_c_punctuation (line, at))
      g_string_append_c (escaped, '\\');
    g_string_append_len (escaped, at, end - at);
    at = end;
  }
}

/* The line that closes the fenced code which @lines begin with, or NULL if they begin with none. */
static char **
find_closing_fence (char **lines)
{
  if (!g_str_has_prefix (*lines, "```") || strchr (*lines + 3, '`') != NULL)
    return NULL;
  for (char **line = lines + 1; *line != NULL; line++)
    if (g_str_has_prefix (*line, "```") && is_blank (*line + strspn (*line, "`")))
      return line;
  return NULL;
}

char *
wg_typed_text_escape (const char *text, const WgLessonStep *step, uint32_t format)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  GString *escaped = g_string_new (NULL);

  for (char **line = lines; *line != NULL; line++) {
    char **closing = format > 1 ? find_closing_fence (line) : NULL;
    if (closing != NULL) {
      /* Without its name, which could make it a file. */
      g_string_append (escaped, "```\n");
      for (line++; line < closing; line++)
        g_string_append_printf (escaped, "%s\n", *line);
    }
    if (closing != NULL || is_code (*line))
      g_string_append (escaped, *line);
    else
      escape_line (*line, step, format, escaped);
    g_string_append_c (escaped, '\n');
  }
  return g_strchomp (g_string_free (escaped, FALSE));
}
