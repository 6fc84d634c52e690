/* Writes a mark as a row. */
#include "ui/marking/mark-table.h"

#include "gpu/model/estimate.h"
#include "ui/charts/csv.h"

#define MAX_MESSAGE_CHARACTERS 300

static char *
list_kinds (const WgMark *mark, gboolean errors)
{
  GString *list = g_string_new (NULL);
  for (WgFindingKind kind = 0; kind < WG_N_FINDING_KINDS; kind++) {
    gboolean is_found = FALSE;
    for (guint i = 0; wg_finding_kind_is_error (kind) == errors && i < mark->attempts->len; i++) {
      const WgAttempt *attempt = &g_array_index (mark->attempts, WgAttempt, i);
      /* Advice on an awkward size is mostly about the size. */
      is_found |= attempt->report != NULL && (errors || !attempt->size->is_awkward) &&
                  wg_report_has_finding (attempt->report, kind);
    }
    if (is_found)
      g_string_append_printf (list, "%s%s", list->len == 0 ? "" : " ", wg_finding_kind_name (kind));
  }
  return g_string_free (list, FALSE);
}

static const char *
name_reference_verdict (const WgMark *mark)
{
  gboolean all_match = TRUE;
  for (guint i = 0; i < mark->attempts->len; i++) {
    const WgReport *report = g_array_index (mark->attempts, WgAttempt, i).report;
    if (report != NULL && report->reference == WG_REFERENCE_DIFFERS)
      return "differs";
    all_match &= report != NULL && report->reference == WG_REFERENCE_MATCHES;
  }
  return all_match ? "matches" : "not-checked";
}

/* The one that gave @attempt its outcome, or NULL. */
static const char *
find_mistake (const WgAttempt *attempt)
{
  if (attempt->report == NULL || !wg_report_has_errors (attempt->report))
    return NULL;
  const GArray *findings = attempt->report->findings;
  guint chosen = 0;
  for (guint i = 0; i < findings->len; i++)
    chosen = g_array_index (findings, WgFinding, i).kind == WG_FINDING_DID_NOT_FINISH ? i : chosen;
  return g_array_index (findings, WgFinding, chosen).message;
}

/* Of a compiler's log, the line with the first error. */
static char *
format_message (const WgAttempt *attempt)
{
  const char *text = attempt->failure != NULL ? attempt->failure : find_mistake (attempt);
  g_auto (GStrv) lines = g_strsplit (text != NULL ? text : "", "\n", -1);
  const char *chosen = lines[0] != NULL ? lines[0] : "";
  for (guint i = g_strv_length (lines); i-- > 0;)
    chosen = strstr (lines[i], ": error: ") != NULL ? lines[i] : chosen;
  return g_utf8_substring (chosen, 0, MIN (g_utf8_strlen (chosen, -1), MAX_MESSAGE_CHARACTERS));
}

char *
wg_mark_table_format_row (const WgMark *mark, const char *page)
{
  GString *row = g_string_new (NULL);
  wg_csv_add_text (row, mark->name);
  wg_csv_add_text (row, wg_outcome_name (mark->outcome));
  for (gboolean awkward = FALSE; awkward <= TRUE; awkward++) {
    uint32_t n_passed = 0;
    uint32_t count = wg_mark_count (mark, awkward, &n_passed);
    g_string_append_printf (row, "%u,%u,", count, n_passed);
  }

  g_autofree char *mistakes = list_kinds (mark, TRUE);
  g_autofree char *advice = list_kinds (mark, FALSE);
  wg_csv_add_text (row, name_reference_verdict (mark));
  wg_csv_add_text (row, mistakes);
  wg_csv_add_text (row, advice);

  const WgReport *first = g_array_index (mark->attempts, WgAttempt, 0).report;
  const WgEstimate *estimate = first == NULL ? NULL : first->estimate;
  wg_csv_add_number (row, estimate != NULL, estimate != NULL ? estimate->ms : 0);

  g_autofree char *message = format_message (mark->decisive);
  gboolean has_size = mark->outcome != WG_OUTCOME_PASSED && mark->outcome <= WG_OUTCOME_MEMORY_LIMIT;
  wg_csv_add_text (row, has_size ? mark->decisive->size->label : "");
  wg_csv_add_text (row, message);
  wg_csv_add_text (row, page);
  wg_csv_end_row (row);
  return g_string_free (row, FALSE);
}
