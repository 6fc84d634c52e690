/* Writes the outcome, what was found, the sizes that were tried, and the source. */
#include "ui/marking/feedback-page.h"

#include "gpu/model/estimate-words.h"
#include "ui/base/report-verdict.h"

#include <glib/gi18n.h>

#define STYLE_SHEET "/org/warpglass/web/feedback.css"
#define MAX_FINDINGS 20

typedef struct {
  GString *html;
  const WgMark *mark;
  const WgSubmission *submission; /* NULL if it could not be read */
  GPtrArray *shown_files;         /* the names of the kernel's, and of those that the page refers to */
  GHashTable *faulty_lines;       /* their anchors */
} Page;

/* @format is markup. The arguments are text, and are escaped. */
static void G_GNUC_PRINTF (2, 3) add (Page *page, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *markup = g_markup_vprintf_escaped (format, arguments);
  va_end (arguments);
  g_string_append (page->html, markup);
}

static char *
format_anchor (guint file, uint32_t line)
{
  return file == 0 ? g_strdup_printf ("line-%u", line) : g_strdup_printf ("file-%u-line-%u", file, line);
}

/* Has the page show that line, and returns its anchor. NULL if @file is none of the student's. */
static char *
refer_to (Page *page, const char *file, uint32_t line, gboolean is_faulty)
{
  if (file == NULL || !g_hash_table_contains (page->submission->texts, file))
    return NULL;
  guint number = page->shown_files->len;
  if (!g_ptr_array_find_with_equal_func (page->shown_files, file, g_str_equal, &number))
    g_ptr_array_add (page->shown_files, g_strdup (file));
  if (is_faulty)
    g_hash_table_add (page->faulty_lines, format_anchor (number, line));
  return format_anchor (number, line);
}

static const char *
choose_class (WgOutcome outcome)
{
  return outcome == WG_OUTCOME_PASSED ? "good" : outcome < WG_OUTCOME_MISTAKES ? "unsure" : "mistake";
}

static void
add_head (Page *page)
{
  const WgMark *mark = page->mark;
  /* A resource's bytes are followed by a zero. */
  g_autoptr (GBytes) css = g_resources_lookup_data (STYLE_SHEET, 0, NULL);
  add (
      page,
      "<!DOCTYPE html>\n<html lang='%s'>\n<meta charset='utf-8'>\n"
      "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
      "<meta name='viewport' content='width=device-width, initial-scale=1'>\n<title>%s</title>\n",
      C_ ("language", "en"), mark->name);
  g_string_append_printf (page->html, "<style>\n%s</style>\n", (const char *) g_bytes_get_data (css, NULL));
  add (page, "<header><p class='dim'>%s</p><h1 class='%s'>%s</h1>\n", mark->name,
       choose_class (mark->outcome), wg_outcome_title (mark->outcome));

  const WgReport *report = mark->decisive->report;
  if (mark->outcome == WG_OUTCOME_PASSED)
    add (page, "<p>%s</p>",
         report->reference == WG_REFERENCE_MATCHES ? _ ("The result matches its reference.")
                                                   : _ ("The result was not compared with a reference."));
  add (page, "</header>\n");
}

static void
add_failure (Page *page)
{
  const WgAttempt *attempt = page->mark->decisive;
  if (attempt->failure == NULL)
    return;
  add (page,
       attempt->outcome == WG_OUTCOME_DOES_NOT_COMPILE ? "<pre class='card'>%s</pre>\n"
                                                       : "<p class='card'>%s</p>\n",
       attempt->failure);
  if (attempt->outcome != WG_OUTCOME_DOES_NOT_COMPILE)
    return;

  g_auto (GStrv) lines = g_strsplit (attempt->failure, "\n", -1);
  for (char **line = lines; *line != NULL; line++) {
    g_auto (GStrv) parts = g_regex_split_simple ("^(.+?):(\\d+): error: ", *line, 0, 0);
    if (g_strv_length (parts) > 2)
      g_free (refer_to (page, parts[1], (uint32_t) g_ascii_strtoull (parts[2], NULL, 10), TRUE));
  }
}

/* Findings use the exercise's names, and parameters in another order look like other mistakes. */
static void
add_parameters (Page *page)
{
  const WgExercise *exercise = page->mark->exercise;
  const WgExperiment *experiment = exercise->experiment;
  g_autofree char *grid = wg_dim3_format_size (experiment->grid);
  g_autofree char *block = wg_dim3_format_size (experiment->block);
  g_autofree char *launch = g_strdup_printf (_ ("grid %s, block %s"), grid, block);
  add (page, "<h2>%s</h2>\n<div class='card'><code translate='no'>__global__ void %s(%s)</code>",
       _ ("The kernel that the exercise launches"), experiment->kernel != NULL ? experiment->kernel : "…",
       exercise->parameters);
  add (page, "<p class='dim'>%s · %s</p></div>\n",
       ((const WgExerciseSize *) exercise->sizes->pdata[0])->label, launch);
}

static void
add_finding (Page *page, const WgFinding *finding, const WgExerciseSize *size)
{
  gboolean is_error = wg_finding_kind_is_error (finding->kind);
  add (page, "<div class='card'><h3 class='%s'>%s</h3><p>%s</p><p class='dim'>",
       is_error ? "mistake" : "unsure", wg_verdict_finding_title (finding), finding->message);
  for (uint32_t i = 0; i < finding->n_locations; i++) {
    WgLocation location = finding->locations[i];
    g_autofree char *anchor = refer_to (page, location.file, location.line, is_error);
    if (anchor != NULL)
      add (page, "<a href='#%s'>%s:%u</a> ", anchor, location.file, location.line);
  }
  add (page, "%s</p></div>\n", size->label);
}

/* Each once, at the first size that shows it. */
static void
add_findings (Page *page, gboolean errors)
{
  g_autoptr (GPtrArray) shown = g_ptr_array_new ();
  for (guint i = 0; i < page->mark->attempts->len; i++) {
    const WgAttempt *attempt = &g_array_index (page->mark->attempts, WgAttempt, i);
    if (attempt->report == NULL || (!errors && attempt->size->is_awkward))
      continue;
    for (guint j = 0; j < attempt->report->findings->len && shown->len < MAX_FINDINGS; j++) {
      WgFinding *finding = &g_array_index (attempt->report->findings, WgFinding, j);
      if (wg_finding_kind_is_error (finding->kind) != errors ||
          g_ptr_array_find_with_equal_func (shown, finding, (GEqualFunc) wg_finding_is_like, NULL))
        continue;
      if (shown->len == 0)
        add (page, "<h2>%s</h2>\n", errors ? _ ("Mistakes") : _ ("Advice"));
      g_ptr_array_add (shown, finding);
      add_finding (page, finding, attempt->size);
    }
  }
}

static void
add_sizes (Page *page)
{
  add (page, "<h2>%s</h2>\n<table>\n", _ ("Sizes"));
  for (guint i = 0; i < page->mark->attempts->len; i++) {
    const WgAttempt *attempt = &g_array_index (page->mark->attempts, WgAttempt, i);
    add (page, "<tr><td><code>%s</code></td><td class='dim'>%s</td><td class='%s'>%s</td></tr>\n",
         attempt->size->label, attempt->size->is_awkward ? _ ("awkward") : "",
         attempt->outcome == WG_OUTCOME_SKIPPED ? "dim" : choose_class (attempt->outcome),
         wg_outcome_title (attempt->outcome));
  }
  add (page, "</table>\n");
}

static void
add_estimate (Page *page)
{
  const WgReport *report = g_array_index (page->mark->attempts, WgAttempt, 0).report;
  if (report == NULL || report->estimate == NULL)
    return;
  g_autofree char *summary = wg_estimate_format_summary (report->estimate);
  add (page, "<h2>%s</h2>\n<div class='card'><h3>%s</h3><p>%s</p></div>\n", _ ("Time"),
       wg_estimate_get_headline (report->estimate), summary);
}

static void
add_source (Page *page, guint file)
{
  const char *name = page->shown_files->pdata[file];
  g_auto (GStrv) lines = g_strsplit (g_hash_table_lookup (page->submission->texts, name), "\n", -1);
  add (page, "<h2>%s</h2>\n<ol tabindex='0' translate='no'>\n", name);
  for (uint32_t i = 0; lines[i] != NULL && (lines[i][0] != '\0' || lines[i + 1] != NULL); i++) {
    g_autofree char *anchor = format_anchor (file, i + 1);
    add (page, "<li id='%s' class='%s'>%s</li>\n", anchor,
         g_hash_table_contains (page->faulty_lines, anchor) ? "faulty" : "", lines[i]);
  }
  add (page, "</ol>\n");
}

char *
wg_feedback_page_format (const WgMark *mark, const WgSubmission *submission)
{
  g_autoptr (GHashTable) faulty_lines = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) shown_files = g_ptr_array_new_with_free_func (g_free);
  if (submission != NULL)
    g_ptr_array_add (shown_files, g_strdup (submission->file_name));
  Page page = { g_string_new (NULL), mark, submission, shown_files, faulty_lines };
  add_head (&page);
  add (&page, "<main><section>\n");
  add_failure (&page);
  add_findings (&page, TRUE);
  if (mark->outcome == WG_OUTCOME_MISTAKES || mark->outcome == WG_OUTCOME_DOES_NOT_FIT)
    add_parameters (&page);
  add_findings (&page, FALSE);
  if (mark->outcome <= WG_OUTCOME_MEMORY_LIMIT)
    add_sizes (&page);
  add_estimate (&page);
  add (&page, "</section>\n<section>\n");
  for (guint i = 0; i < shown_files->len; i++)
    add_source (&page, i);
  add (&page, "</section></main>\n</html>\n");
  return g_string_free (page.html, FALSE);
}
