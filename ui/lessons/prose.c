/* Turns a lesson's sentences into markup, and fills in their figures. */
#include "ui/lessons/prose.h"

#include "gpu/base/error.h"
#include "ui/lessons/figure.h"

#include <glib/gi18n.h>

#define CODE_INDENT "    "

typedef struct {
  const WgLessonStep *step;
  const WgStepRuns *step_runs;
  WgProseSources *sources;
  GString *markup;
} Formatter;

static void
append_text (GString *markup, const char *tag, const char *text, ptrdiff_t length)
{
  g_autofree char *escaped = g_markup_escape_text (text, length);

  if (tag == NULL)
    g_string_append (markup, escaped);
  else
    g_string_append_printf (markup, "<%s>%s</%s>", tag, escaped, tag);
}

static gboolean
append_figure (Formatter *self, const char *name, GError **error)
{
  g_auto (WgFigure) figure = { 0 };
  if (!wg_figure_find (name, self->step, self->step_runs, &figure, error))
    return FALSE;

  gboolean is_of_run = !g_str_has_prefix (name, "recorded");
  g_autoptr (GString) text = g_string_new (figure.known                           ? figure.text
                                           : self->step_runs == NULL && is_of_run ? "…"
                                                                                  : "?");

  /* A number stays on one line with its unit. */
  g_string_replace (text, " ", "\u00a0", 0);
  append_text (self->markup, "b", text->str, -1);
  self->sources->uses_run |= is_of_run && figure.estimated_for == NULL;
  self->sources->n_unknown += !figure.known;
  if (figure.recorded != NULL)
    self->sources->recorded = figure.recorded;
  if (figure.estimated_for != NULL)
    self->sources->estimated_for = figure.estimated_for;
  return TRUE;
}

/* Where the span that opens at @at closes, or NULL if none opens there. */
static const char *
find_span_end (const char *at, const char *opening, const char *closing)
{
  return g_str_has_prefix (at, opening) ? strstr (at + strlen (opening), closing) : NULL;
}

/* Appends the plain text, code, bold text or figure that begins at @at. Returns its end, or NULL on failure.
 */
static const char *
append_piece (Formatter *self, const char *at, GError **error)
{
  const char *code_end = find_span_end (at, "`", "`");
  const char *bold_end = find_span_end (at, "**", "**");
  const char *figure_end = find_span_end (at, "{", "}");

  if (g_str_has_prefix (at, "{{")) {
    g_string_append_c (self->markup, '{');
    return at + 2;
  }
  if (code_end != NULL) {
    append_text (self->markup, "tt", at + 1, code_end - at - 1);
    return code_end + 1;
  }
  if (bold_end != NULL) {
    append_text (self->markup, "b", at + 2, bold_end - at - 2);
    return bold_end + 2;
  }
  if (figure_end != NULL) {
    g_autofree char *name = g_strstrip (g_strndup (at + 1, (size_t) (figure_end - at - 1)));
    return append_figure (self, name, error) ? figure_end + 1 : NULL;
  }

  const char *end = at + 1 + strcspn (at + 1, "`*{");
  append_text (self->markup, NULL, at, end - at);
  return end;
}

static gboolean
is_blank (const char *line)
{
  return line[strspn (line, " \t")] == '\0';
}

static gboolean
is_code (const char *line)
{
  return g_str_has_prefix (line, CODE_INDENT) || *line == '\t';
}

/* Appends the paragraph that begins at line *@next, and moves *@next past it. An editor may have broken a
 * line anywhere, even within a figure. */
static gboolean
append_paragraph (Formatter *self, char **lines, uint32_t *next, GError **error)
{
  g_autoptr (GString) paragraph = g_string_new (NULL);
  uint32_t line = *next + 1;

  for (; lines[*next] != NULL && !is_blank (lines[*next]) && !is_code (lines[*next]); ++*next)
    g_string_append_printf (paragraph, "%s%s", paragraph->len > 0 ? "\n" : "", g_strstrip (lines[*next]));

  g_autofree char *joined = g_strdelimit (g_strdup (paragraph->str), "\n", ' ');
  for (const char *at = joined; *at != '\0';) {
    GError *failure = NULL;
    const char *end = append_piece (self, at, &failure);
    if (end == NULL) {
      for (ptrdiff_t i = 0; i < at - joined; i++)
        line += paragraph->str[i] == '\n';
      wg_error_set_place (failure, NULL, line);
      g_propagate_error (error, failure);
      return FALSE;
    }
    at = end;
  }
  return TRUE;
}

char *
wg_prose_format (const char *text, const WgLessonStep *step, const WgStepRuns *step_runs,
                 WgProseSources *sources, GError **error)
{
  g_autoptr (GString) markup = g_string_new (NULL);
  g_auto (GStrv) lines = g_strsplit (text != NULL ? text : "", "\n", -1);
  Formatter formatter = { step, step_runs, sources, markup };

  for (uint32_t next = 0; lines[next] != NULL;) {
    if (is_blank (lines[next])) {
      next++;
      continue;
    }
    if (markup->len > 0)
      g_string_append_c (markup, '\n');
    if (is_code (lines[next]))
      append_text (markup, "tt", lines[next++], -1);
    else if (!append_paragraph (&formatter, lines, &next, error))
      return NULL;
  }
  return g_string_free (g_steal_pointer (&markup), FALSE);
}

char *
wg_prose_describe_sources (const WgProseSources *self, const WgLesson *lesson)
{
  GString *text = g_string_new (NULL);

  if (self->uses_run)
    g_string_append_printf (text, "%s ", _ ("Counts are the simulator’s, for this step’s own launch."));
  if (self->estimated_for != NULL) {
    g_string_append_printf (text, _ ("Figures with ≈ are estimates for the %s, not measurements."),
                            self->estimated_for);
    g_string_append_c (text, ' ');
  }
  if (self->recorded != NULL) {
    g_string_append_printf (text, _ ("Today’s times were recorded on %s."), self->recorded->device_name);
    g_string_append_c (text, ' ');
  }
  if (lesson->note != NULL)
    g_string_append (text, lesson->note);
  return g_strchomp (g_string_free (text, FALSE));
}

static gboolean
opens_figure (const char *at, const WgLessonStep *step)
{
  const char *end = find_span_end (at, "{", "}");
  g_autofree char *name = end != NULL ? g_strndup (at + 1, (size_t) (end - at - 1)) : NULL;
  g_auto (WgFigure) figure = { 0 };

  return name != NULL && wg_figure_find (name, step, NULL, &figure, NULL);
}

static void
escape_line (const char *line, const WgLessonStep *step, GString *escaped)
{
  if (g_regex_match_simple ("^(#|```|Ask:|Reveal:)", line, G_REGEX_CASELESS, 0))
    g_string_append_c (escaped, ' ');

  for (const char *at = line; *at != '\0';) {
    const char *code_end = find_span_end (at, "`", "`");
    const char *bold_end = find_span_end (at, "**", "**");
    const char *end = code_end != NULL ? code_end + 1 : bold_end != NULL ? bold_end + 2 : at + 1;

    if (*at == '{' && !is_code (line) && !opens_figure (at, step))
      g_string_append_c (escaped, '{');
    g_string_append_len (escaped, at, end - at);
    at = end;
  }
  g_string_append_c (escaped, '\n');
}

char *
wg_prose_escape (const char *text, const WgLessonStep *step)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  GString *escaped = g_string_new (NULL);

  for (char **line = lines; *line != NULL; line++)
    escape_line (*line, step, escaped);
  return g_strchomp (g_string_free (escaped, FALSE));
}
