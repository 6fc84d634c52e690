/* Finds where the source gives a constant its value, and adds a badge if another one runs. */
#include "ui/widgets/editor/source-constants.h"

#include "gpu/formats/header.h"

#include <glib/gi18n.h>

/* Each has the name as its first group, and the value as its second. */
#define DEFINITION "^[ \\t]*#[ \\t]*define[ \\t]+(\\w+)[ \\t]+((?:(?!//|/\\*).)*?\\S)[ \\t]*(?://|/\\*|$)"
#define LET_PAIR "\\b(%s)\\s*=\\s*(%s)"

static const WgConstant *
find_constant (const WgExperiment *experiment, const char *name)
{
  for (uint32_t i = 0; i < experiment->n_constants; i++)
    if (g_str_equal (experiment->constants[i].name, name))
      return &experiment->constants[i];
  return NULL;
}

/* @line counts from 1, and @text is what it holds. */
static void
add_badge (WgCodeView *view, const WgExperiment *experiment, const GRegex *regex, uint32_t line,
           const char *text)
{
  g_autoptr (GMatchInfo) match = NULL;
  if (!g_regex_match (regex, text, 0, &match))
    return;

  g_autofree char *name = g_match_info_fetch (match, 1);
  g_autofree char *written = g_match_info_fetch (match, 2);
  const WgConstant *constant = find_constant (experiment, name);
  int64_t number;
  gboolean is_number = g_ascii_string_to_signed (written, 10, INT64_MIN, INT64_MAX, &number, NULL);
  if (constant == NULL || (is_number && number == constant->value))
    return;

  g_autofree char *value = g_strdup_printf ("%" G_GINT64_FORMAT, constant->value);
  g_autofree char *explanation =
      g_strdup_printf (_ ("%s runs as %s. The file says %s."), name, value, written);
  WgValueBadge badge = { .is_replaced = is_number, .text = value, .explanation = explanation };
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (view));
  int32_t start;
  int32_t end;
  g_match_info_fetch_pos (match, 2, &start, &end);
  gtk_text_buffer_get_iter_at_line_index (buffer, &badge.start, (int32_t) line - 1, start);
  gtk_text_buffer_get_iter_at_line_index (buffer, &badge.end, (int32_t) line - 1, end);
  wg_value_badges_add (wg_code_view_get_badges (view), &badge);
}

static char *
read_line (WgCodeView *view, uint32_t line)
{
  GtkTextIter start;
  gtk_text_buffer_get_iter_at_line (gtk_text_view_get_buffer (GTK_TEXT_VIEW (view)), &start,
                                    (int32_t) line - 1);
  GtkTextIter end = start;
  if (!gtk_text_iter_ends_line (&end))
    gtk_text_iter_forward_to_line_end (&end);
  return gtk_text_iter_get_slice (&start, &end);
}

static void
add_definitions (WgCodeView *view, const WgExperiment *experiment)
{
  g_autoptr (GRegex) regex = g_regex_new (DEFINITION, 0, 0, NULL);
  int32_t n_lines = gtk_text_buffer_get_line_count (gtk_text_view_get_buffer (GTK_TEXT_VIEW (view)));
  for (uint32_t line = 1; line <= (uint32_t) n_lines; line++) {
    g_autofree char *text = read_line (view, line);
    add_badge (view, experiment, regex, line, text);
  }
}

static void
add_header (WgCodeView *view, const WgExperiment *experiment)
{
  g_autoptr (WgHeader) header = wg_header_parse (experiment->source, experiment->file_name, NULL);
  const WgHeaderEntry *entry = NULL;
  while (header != NULL && (entry = wg_header_next (header, WG_KEY_LET, entry)) != NULL) {
    g_autofree char *name = g_regex_escape_string (entry->name, -1);
    g_autofree char *value = g_regex_escape_string (entry->value, -1);
    g_autofree char *pattern = g_strdup_printf (LET_PAIR, name, value);
    g_autoptr (GRegex) regex = g_regex_new (pattern, 0, 0, NULL);
    g_autofree char *text = read_line (view, entry->line);
    /* A value of many thousand characters is too long for a pattern. */
    if (regex != NULL)
      add_badge (view, experiment, regex, entry->line, text);
  }
}

void
wg_source_constants_show (WgCodeView *view, const WgExperiment *experiment, gboolean is_main_file)
{
  wg_value_badges_clear (wg_code_view_get_badges (view));
  if (experiment == NULL || experiment->n_constants == 0)
    return;

  add_definitions (view, experiment);
  if (is_main_file)
    add_header (view, experiment);
}
