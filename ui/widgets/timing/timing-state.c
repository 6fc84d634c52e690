/* Moves the Timing page's chart and runs to and from kept work and a lesson's steps. */
#include "ui/widgets/timing/timing-state.h"

#include "gpu/formats/results.h"
#include "gpu/jobs/recordings.h"
#include "ui/lessons/figure.h"

#define GROUP "Timing"

void
wg_timing_state_capture (WgTimingPage *page, GKeyFile *keys)
{
  g_autofree char *kind = NULL;
  g_object_get (page, "kind", &kind, NULL);
  g_key_file_set_string (keys, GROUP, "kind", kind);

  WgRunList *runs = wg_timing_page_get_runs (page);
  const GPtrArray *reports = wg_run_list_get_reports (runs);
  if (reports->len == 0)
    return;

  g_autofree char *json = wg_results_to_json (reports);
  g_autofree gboolean *pinned = g_new (gboolean, reports->len);
  for (uint32_t i = 0; i < reports->len; i++) {
    pinned[i] = wg_run_list_is_pinned (runs, i);
    if (g_ptr_array_index (reports, i) == wg_run_list_get_baseline (runs))
      g_key_file_set_uint64 (keys, GROUP, "baseline", i + 1);
  }
  g_key_file_set_string (keys, GROUP, "runs", json);
  g_key_file_set_boolean_list (keys, GROUP, "pinned", pinned, reports->len);
}

void
wg_timing_state_restore (WgTimingPage *page, GKeyFile *keys)
{
  g_autofree char *kind = g_key_file_get_string (keys, GROUP, "kind", NULL);
  g_autofree char *json = g_key_file_get_string (keys, GROUP, "runs", NULL);
  if (kind != NULL)
    g_object_set (page, "kind", kind, NULL);
  if (json == NULL)
    return;

  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) reports = wg_results_parse (json, GROUP, &error);
  if (reports == NULL) {
    wg_widget_announce (page, "%s", error->message);
    return;
  }

  size_t n_pinned = 0;
  g_autofree gboolean *pinned = g_key_file_get_boolean_list (keys, GROUP, "pinned", &n_pinned, NULL);
  uint64_t baseline = g_key_file_get_uint64 (keys, GROUP, "baseline", NULL);
  WgRunList *runs = wg_timing_page_get_runs (page);

  for (uint32_t i = 0; i < reports->len; i++) {
    WgReport *report = g_ptr_array_index (reports, i);
    guint index;

    /* Added as a sweep's, so that they are not dropped to make room, but are replaced if they are run again.
     */
    wg_run_list_add (runs, report, WG_RUN_FROM_SWEEP);
    if (!g_ptr_array_find ((GPtrArray *) wg_run_list_get_reports (runs), report, &index))
      continue;
    wg_run_list_set_pinned (runs, index, i < n_pinned && pinned[i]);
    if (i + 1 == baseline)
      wg_run_list_set_baseline (runs, report);
  }
}

void
wg_timing_state_show_step (WgTimingPage *page, const WgLessonStep *step)
{
  WgRunList *runs = wg_timing_page_get_runs (page);
  if (step == NULL || step->bookmark.page != WG_PAGE_TIMING) {
    wg_timing_page_feature (page, NULL, WG_N_MEASURES);
    return;
  }

  const WgRecording *recording = wg_recording_find_by_name (step->recording);
  g_object_set (page, "kind", wg_chart_kind_get_id (step->chart), NULL);
  wg_timing_page_feature (page, recording != NULL ? recording->path : NULL, step->measure);
  for (guint i = 0; step->results != NULL && i < step->results->len; i++)
    if (!g_ptr_array_find ((GPtrArray *) wg_run_list_get_reports (runs), step->results->pdata[i], NULL))
      wg_run_list_add (runs, step->results->pdata[i], WG_RUN_FROM_FILE);
}

void
wg_timing_state_capture_step (WgTimingPage *page, WgLessonStep *step)
{
  const GPtrArray *runs = wg_run_list_get_reports (wg_timing_page_get_runs (page));
  g_autofree char *kind = NULL;
  g_autofree char *recording = wg_timing_page_describe (page, &step->measure);

  g_object_get (page, "kind", &kind, NULL);
  step->chart = wg_chart_kind_from_id (kind);
  if (recording != NULL)
    step->recording = wg_recording_dup_name (recording);
  else if (runs->len > 0 && step->chart != WG_CHART_WHY)
    step->results = wg_run_list_copy_reports (runs);
}
