/* Lays a run out as a web page: a slide for each view and each chart, beside the findings and the source. */
#include "ui/web/run-page.h"

#include "gpu/jobs/recordings.h"
#include "gpu/model/titles.h"
#include "ui/charts/why.h"
#include "ui/web/reel.h"

#include <glib/gi18n.h>

#define MAX_MARKED_FINDINGS 12

static const char *const chart_titles[WG_N_CHART_KINDS] = {
  [WG_CHART_COMPARE] = N_ ("Compare"),     [WG_CHART_SWEEP] = N_ ("Sweep"),
  [WG_CHART_SHAPES] = N_ ("Block Shapes"), [WG_CHART_TIMELINE] = N_ ("Timeline"),
  [WG_CHART_ROOFLINE] = N_ ("Roofline"),   [WG_CHART_WHY] = N_ ("Why"),
};

static void
open_slide (WgWebPage *page, const char *name, const char *title, gboolean is_first_shown)
{
  wg_web_page_write (page, "<section class='slide' data-name='%s' data-title='%s'%s>\n", name, title,
                     is_first_shown ? "" : " hidden");
}

/* Of WgReelMark: the findings that @view shows best. */
static GArray *
mark_findings (const WgStage *stage, WgViewState state, const WgView *view)
{
  GArray *marks = g_array_new (FALSE, FALSE, sizeof (WgReelMark));

  for (uint32_t i = 0; i < MIN (stage->run->report->findings->len, MAX_MARKED_FINDINGS); i++) {
    WgReelMark mark = { i + 1, state };
    wg_views_go_to_finding (stage, &mark.state, i);
    if (mark.state.view == view)
      g_array_append_val (marks, mark);
  }
  return marks;
}

static gboolean
write_view (WgWebPage *page, const WgExport *export, const WgView *view, gboolean is_first_shown,
            WgProgress progress, GError **error)
{
  WgViewport viewport = wg_web_page_get_viewport (page, WG_LAYOUT_WIDE, FALSE);
  WgViewState state = export->state;

  state.view = view;
  /* The grid may have played to its last block, which is often a ragged one. */
  if (export->state.view->timeline != view->timeline)
    state.playhead = (WgPlayhead){ 0 };
  g_autoptr (WgStage) stage =
      wg_export_load_stage (export->run, &state, &viewport, export->stage, page->cancellable, error);
  if (stage == NULL)
    return FALSE;
  if (view != export->state.view)
    wg_timeline_seek (stage, &state, view->timeline->still_position);

  g_autoptr (GArray) marks = mark_findings (stage, export->state, view);
  WgReel reel = { stage, state, (const WgReelMark *) marks->data, marks->len, .budget = WG_REEL_BUDGET };
  open_slide (page, view->name, _ (view->title), is_first_shown);
  if (!wg_reel_write (&reel, page, progress, error))
    return FALSE;
  wg_web_page_write_transport (page);
  wg_web_page_write (page, "</section>\n");
  return TRUE;
}

static gboolean
is_empty (const WgChart *chart)
{
  g_autofree char *emptiness = wg_chart_explain_emptiness (chart);
  return emptiness != NULL;
}

/* The first recorded sweep that has this kernel and fills a chart of @kind. Its reports are NULL if there is
 * none. */
static WgChart
find_recorded_chart (const WgReport *report, WgChartKind kind)
{
  const GPtrArray *recordings = wg_recordings_list ();

  for (guint i = 0; kind != WG_CHART_TIMELINE && i < recordings->len; i++) {
    const WgRecording *recording = recordings->pdata[i];
    WgChart chart = { recording->reports, kind, .current = wg_recording_find (recording, report),
                      .recorded = TRUE };
    if (wg_recording_covers (recording, report->source_sha256) && !is_empty (&chart))
      return chart;
  }
  return (WgChart){ NULL };
}

/* The user's runs come first, and then a recording. A kind that neither can fill gets no slide. */
static gboolean
write_charts (WgWebPage *page, const WgReport *current, const GPtrArray *reports, WgChartKind kind,
              GError **error)
{
  const WgChart own = { reports, kind, .current = current };
  const WgChart recorded = find_recorded_chart (current, kind);
  /* One bar compares nothing. */
  gboolean has_own = (kind != WG_CHART_COMPARE || reports->len > 1) && !is_empty (&own);
  if (!has_own && recorded.reports == NULL)
    return TRUE;

  open_slide (page, wg_chart_kind_get_id (kind), _ (chart_titles[kind]), FALSE);
  gboolean written = (!has_own || wg_reel_write_chart (&own, page, FALSE, error)) &&
                     (recorded.reports == NULL || wg_reel_write_chart (&recorded, page, FALSE, error));
  wg_web_page_write (page, "</section>\n");
  return written;
}

static gboolean
write_timing (WgWebPage *page, const WgRun *run, const GPtrArray *reports, gboolean opens_on_why,
              GError **error)
{
  g_autoptr (GPtrArray) alone = g_ptr_array_new ();
  WgChart why = { alone, WG_CHART_WHY, .current = run->report };

  g_ptr_array_add (alone, run->report);
  wg_why_quote_lines (&why, run);
  open_slide (page, wg_chart_kind_get_id (WG_CHART_WHY), _ (chart_titles[WG_CHART_WHY]), opens_on_why);
  gboolean written = wg_reel_write_chart (&why, page, FALSE, error);
  wg_web_page_write (page, "</section>\n");

  for (WgChartKind kind = 0; written && kind < WG_N_CHART_KINDS; kind++)
    written = kind == WG_CHART_WHY ||
              write_charts (page, run->report, reports != NULL ? reports : alone, kind, error);
  return written;
}

GBytes *
wg_run_page_make (const WgExport *export, const GPtrArray *reports, gboolean opens_on_why,
                  WgProgress progress, GCancellable *cancellable, GError **error)
{
  g_autoptr (WgWebPage) page = wg_web_page_new (&export->viewport, cancellable);
  const WgReport *report = export->run->report;
  const char *title = wg_title_translate (report->title);
  g_autofree char *launch = wg_sheet_describe_launch (report);
  size_t n_views = 0;

  while (wg_views[n_views] != NULL)
    n_views++;
  wg_web_page_write (page, "<header><div><h1>%s</h1><p class='dim'>%s</p>", title, launch);
  wg_web_page_write (page, "</div><nav></nav></header>\n<main class='columns'><div>\n");
  for (size_t i = 0; i < n_views; i++)
    if (!write_view (page, export, wg_views[i], !opens_on_why && wg_views[i] == export->state.view,
                     wg_progress_part (progress, i, n_views), error))
      return NULL;
  if (!write_timing (page, export->run, reports, opens_on_why, error))
    return NULL;

  wg_web_page_write (page, "</div><aside>\n");
  wg_web_page_write_findings (page, report, MAX_MARKED_FINDINGS);
  wg_web_page_write_source (page, export->run);
  wg_web_page_write (page, "</aside></main>\n");
  return wg_web_page_finish (page, title, error);
}
