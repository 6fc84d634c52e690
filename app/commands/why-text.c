/* Words an estimate for the terminal: the limit, the busy parts, the bytes, the lines, and what would help.
 */
#include "app/commands/report-text.h"
#include "gpu/model/estimate-words.h"

#include <glib/gi18n.h>
#include <math.h>

#define TITLE_COLUMNS 22
#define BAR_COLUMNS 24
#define TIME_COLUMNS 9
#define MOST_LINES 5
#define LEAST_LINE_SHARE 0.05

static void
append_padded (GString *text, const char *words, long columns)
{
  g_string_append_printf (text, "%s%*s", words, (int) MAX (columns - g_utf8_strlen (words, -1), 1), "");
}

static int
compare_busy (const WgPart *a, const WgPart *b, const WgEstimate *estimate)
{
  return (estimate->busy_ms[*a] < estimate->busy_ms[*b]) - (estimate->busy_ms[*a] > estimate->busy_ms[*b]);
}

static void
add_parts (GString *text, const WgReport *report)
{
  const WgEstimate *estimate = report->estimate;
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (WgPart));
  for (WgPart part = 0; part < WG_N_PARTS; part++)
    g_array_append_vals (parts, &part, estimate->busy_ms[part] > estimate->ms / 1000);
  g_array_sort_with_data (parts, (GCompareDataFunc) compare_busy, (void *) estimate);

  g_string_append_printf (text, "\n%s\n", _ ("How long each part of the GPU is busy"));
  for (guint i = 0; i < parts->len; i++) {
    WgPart part = g_array_index (parts, WgPart, i);
    g_autofree char *time = wg_estimate_format_ms (estimate->busy_ms[part]);
    g_autofree char *note = wg_report_format_part_note (report, part);
    long n_filled = lround (BAR_COLUMNS * estimate->busy_ms[part] / estimate->ms);
    append_padded (g_string_append (text, "  "), wg_part_get_title (part), TITLE_COLUMNS);
    for (long column = 0; column < BAR_COLUMNS; column++)
      g_string_append (text, column < n_filled ? "█" : "·");
    if (note != NULL)
      append_padded (g_string_append (text, "  "), time, TIME_COLUMNS);
    g_string_append_printf (text, "%s%s\n", note != NULL ? "" : "  ", note != NULL ? note : time);
  }
}

static void
add_bytes (GString *text, const WgLevels *bytes)
{
  if (bytes->threads < 1)
    return;
  g_autofree char *threads = g_format_size ((guint64) bytes->threads);
  g_autofree char *l1 = g_format_size ((guint64) bytes->l1);
  g_autofree char *l2 = g_format_size ((guint64) bytes->l2);
  g_autofree char *memory = g_format_size ((guint64) bytes->device_memory);
  g_string_append_printf (text, "\n%s\n  ", _ ("Where the bytes go"));
  g_string_append_printf (text, _ ("threads %s → L1 %s → L2 %s → device memory %s"), threads, l1, l2, memory);
  g_string_append_c (text, '\n');
}

static int
compare_shares (const WgLineCost *a, const WgLineCost *b)
{
  return (a->share < b->share) - (a->share > b->share);
}

static void
add_lines (GString *text, const WgRun *run)
{
  const WgKernel *kernel = run->launch->kernel;
  g_autoptr (GArray) lines = g_array_copy (run->report->estimate->lines);
  g_array_sort (lines, (GCompareFunc) compare_shares);
  for (guint i = 0; i < MIN (lines->len, MOST_LINES); i++) {
    const WgLineCost *line = &g_array_index (lines, WgLineCost, i);
    if (line->share < LEAST_LINE_SHARE)
      break;
    g_autofree char *source = wg_source_files_quote (kernel->module->sources, line->location);
    g_string_append_printf (text, "%s%s%s  %3.0f %%  %s: %s\n", i == 0 ? "\n" : "",
                            i == 0 ? _ ("The costliest lines") : "", i == 0 ? "\n" : "", 100 * line->share,
                            wg_location_describe (line->location, kernel->file_name), g_strstrip (source));
    if (line->note != NULL)
      g_string_append_printf (text, "         %s\n", line->note);
  }
}

/* As an option takes them. */
static char *
format_dims (WgDim3 dims)
{
  g_autofree char *size = wg_dim3_format_size (dims);
  g_auto (GStrv) parts = g_strsplit (size, " × ", -1);
  return g_strjoinv (",", parts);
}

static void
add_remedies (GString *text, const WgReport *report)
{
  const GArray *remedies = report->estimate->remedies;
  if (remedies->len > 0)
    g_string_append_printf (text, "\n%s\n", _ ("What would help, most first"));
  for (guint i = 0; i < remedies->len; i++) {
    const WgRemedy *remedy = &g_array_index (remedies, WgRemedy, i);
    g_autofree char *heading = wg_remedy_format (remedy, report->file_name);
    g_autofree char *gain = wg_remedy_format_gain (remedy);
    g_string_append_printf (text, "  %s\n    %s", heading, gain);
    if (remedy->has_launch) {
      g_autofree char *grid = format_dims (remedy->grid);
      g_autofree char *block = format_dims (remedy->block);
      g_string_append_printf (text, _ ("; try --grid %s --block %s"), grid, block);
    }
    g_string_append_c (text, '\n');
  }
}

char *
wg_report_text_format_why (const WgRun *run)
{
  const WgReport *report = run->report;
  if (wg_report_has_errors (report))
    return wg_report_text_format (run);

  GString *text = g_string_new (NULL);
  wg_report_text_add_heading (text, run);
  if (report->estimate == NULL) {
    g_string_append_printf (text, "\n%s\n%s\n", _ ("There is no estimate."), report->why_no_estimate);
    return g_string_free (text, FALSE);
  }

  g_autofree char *summary = wg_estimate_format_summary (report->estimate);
  g_string_append_printf (text, "\n%s\n%s\n", wg_estimate_get_headline (report->estimate), summary);
  add_parts (text, report);
  add_bytes (text, &report->estimate->bytes);
  add_lines (text, run);
  add_remedies (text, report);
  return g_string_free (text, FALSE);
}
