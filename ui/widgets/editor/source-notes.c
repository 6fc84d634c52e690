/* Turns findings, counters and the compiler's messages into notes on lines. */
#include "ui/widgets/editor/source-notes.h"

#include "gpu/base/error.h"
#include "ui/charts/why.h"
#include "ui/views/memory/waste.h"

void
wg_source_notes_add_findings (WgCodeView *view, const char *file, const WgReport *report)
{
  for (uint32_t i = 0; i < report->findings->len; i++) {
    const WgFinding *finding = &g_array_index (report->findings, WgFinding, i);
    WgTint tint = wg_finding_kind_is_error (finding->kind) ? WG_TINT_ERROR : WG_TINT_ADVICE;
    for (uint32_t k = 0; k < finding->n_locations; k++)
      if (g_strcmp0 (finding->locations[k].file, file) == 0)
        wg_code_view_add_problem (view, finding->locations[k].line, tint, finding->message);
  }
}

void
wg_source_notes_add_report (WgCodeView *view, const char *file, const WgReport *report,
                            WgGutterFigures figures)
{
  wg_source_notes_add_findings (view, file, report);

  g_autoptr (GArray) lines = wg_waste_rank_lines (report);
  for (uint32_t i = 0; i < lines->len; i++) {
    const WgLineWaste *waste = &g_array_index (lines, WgLineWaste, i);
    if (g_strcmp0 (waste->location.file, file) != 0)
      continue;

    g_autofree char *figure = figures == WG_GUTTER_FIGURES_NONE ? NULL : wg_waste_format_figure (waste);
    g_autofree char *explanation = wg_waste_format_tooltip (waste);
    if (figure != NULL && figures == WG_GUTTER_FIGURES_SHORT)
      figure[strcspn (figure, " ")] = '\0';
    wg_code_view_add_figure (view, waste->location.line, figure, explanation);
  }
}

void
wg_source_notes_add_costs (WgCodeView *view, const char *file, const WgReport *report)
{
  const WgEstimate *estimate = wg_why_get_estimate (report);

  for (guint i = 0; estimate != NULL && i < estimate->lines->len; i++) {
    const WgLineCost *cost = &g_array_index (estimate->lines, WgLineCost, i);
    uint32_t line = wg_location_get_line_in (cost->location, file);
    if (line == 0)
      continue;

    g_autofree char *explanation = wg_why_describe_line (cost, file);
    wg_code_view_add_cost (view, line, cost->share, explanation);
  }
}

void
wg_source_notes_add_callers (WgCodeView *view, const WgKernel *kernel, const WgReport *report)
{
  for (uint32_t i = 0; i < report->findings->len; i++) {
    const WgFinding *finding = &g_array_index (report->findings, WgFinding, i);
    g_autoptr (GArray) lines = wg_kernel_list_callers (kernel, finding->locations[0]);
    for (guint k = 0; k < lines->len && wg_finding_kind_is_error (finding->kind); k++)
      wg_code_view_add_problem (view, g_array_index (lines, uint32_t, k), WG_TINT_ERROR, finding->message);
  }
}

void
wg_source_notes_add_log (WgCodeView *view, const char *file, const char *log)
{
  g_autofree char *name = g_regex_escape_string (file, -1);
  g_autofree char *pattern = g_strdup_printf ("^%s:(\\d+): (error|warning): (.*)", name);
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  for (g_regex_match (regex, log, 0, &match); g_match_info_matches (match); g_match_info_next (match, NULL)) {
    g_auto (GStrv) parts = g_match_info_fetch_all (match);
    wg_code_view_add_problem (view, (uint32_t) g_ascii_strtoull (parts[1], NULL, 0),
                              g_str_equal (parts[2], "error") ? WG_TINT_ERROR : WG_TINT_ADVICE, parts[3]);
  }
}

gboolean
wg_source_notes_add_error (WgCodeView *view, const char *file, const GError *error)
{
  uint32_t line = wg_error_get_line (error);
  if (g_error_matches (error, WG_ERROR, WG_ERROR_COMPILE))
    wg_source_notes_add_log (view, file, error->message);
  if (line == 0 || g_strcmp0 (wg_error_get_file (error), file) != 0)
    return FALSE;

  if (wg_code_view_get_note (view, line) == NULL)
    wg_code_view_add_problem (view, line, error->code == WG_ERROR_UNFINISHED ? WG_TINT_ADVICE : WG_TINT_ERROR,
                              error->message);
  wg_code_view_reveal (view, line);
  return TRUE;
}
