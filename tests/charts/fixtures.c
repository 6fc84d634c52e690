/* Builds reports by hand, and reads charts back. */
#include "tests/charts/fixtures.h"

#include "ui/charts/chart-file.h"

GPtrArray *
fixture_list_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) wg_report_unref);
}

WgReport *
fixture_add_counted (GPtrArray *reports, const char *title)
{
  WgReport *report = wg_report_new ();
  char **names[] = { &report->name, &report->title, &report->file_name, &report->kernel,
                     &report->source_sha256 };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    *names[i] = g_strdup (title);
  report->engine = WG_ENGINE_SIMULATOR;
  report->device_name = g_strdup ("Test GPU");
  report->grid = (WgDim3){ 8, 1, 1 };
  report->block = (WgDim3){ 16, 16, 1 };
  report->blocks_checked = 8;
  report->complete = TRUE;
  report->counters.global_load_sectors = 100;
  g_ptr_array_add (reports, report);
  return report;
}

WgReport *
fixture_add_timed (GPtrArray *reports, const char *title, double time_ms)
{
  WgReport *report = fixture_add_counted (reports, title);
  const double samples_ms[] = { time_ms * 0.98, time_ms, time_ms * 1.02 };
  WgTiming *timing = wg_timing_new ();

  g_array_append_vals (timing->samples_ms, samples_ms, G_N_ELEMENTS (samples_ms));
  wg_timing_summarize (timing);
  timing->settled = TRUE;
  timing->cuda_version = g_strdup ("13.0");
  timing->peak_flops_per_s = 1e13;
  timing->peak_bytes_per_s = 1e12;
  timing->pageable =
      (WgRoundTrip){ TRUE,
                     { { 0, 1 }, { 1, 5 }, { 5, 5.004 }, { 5.004, 7 + time_ms } },
                     { { 0, 0 }, { 1, 5 }, { 5, 5 + time_ms }, { 5 + time_ms, 7 + time_ms } } };
  report->engine = WG_ENGINE_GPU;
  report->timing = timing;
  report->work_flops = 2e9;
  report->work_bytes = 1e8;
  return report;
}

WgEstimate *
fixture_give_estimate (WgReport *report, double time_ms)
{
  WgEstimate *estimate = wg_estimate_new ();

  estimate->device = g_strdup (report->device_name);
  estimate->calibrated = TRUE;
  estimate->ms = time_ms;
  estimate->low_ms = time_ms * 0.8;
  estimate->high_ms = time_ms * 1.25;
  estimate->limit = WG_PART_DEVICE_MEMORY;
  estimate->bytes = (WgLevels){ .threads = 3e9, .l1 = 4e9, .l2 = 1e9, .device_memory = 1e8 };
  estimate->peak_bytes_per_s = (WgLevels){ .l1 = 8e12, .l2 = 2e12, .device_memory = 1e12 };
  estimate->flops = 2e9;
  estimate->peak_flops_per_s = 1e13;
  report->estimate = estimate;
  return estimate;
}

WgReport *
fixture_add_estimated (GPtrArray *reports, const char *title, double time_ms)
{
  WgReport *report = fixture_add_counted (reports, title);

  fixture_give_estimate (report, time_ms);
  return report;
}

void
fixture_add_error (WgReport *report, WgFindingKind kind, const char *message)
{
  WgFinding finding = wg_finding_make (kind, wg_location_make ("kernel.cu", 1));

  finding.message = g_strdup (message);
  wg_report_add_finding (report, finding);
}

WgScene *
fixture_draw (WgChart chart)
{
  WgViewport slide = wg_chart_get_slide (&chart, &(WgViewport){ 0 });

  return wg_chart_build (&chart, &slide);
}

const WgLabel *
fixture_find_label (const WgScene *scene, const char *part)
{
  for (guint i = 0; i < scene->items->len; i++) {
    const WgItem *item = &g_array_index (scene->items, WgItem, i);

    if (item->kind == WG_ITEM_LABEL && strstr (item->label.text, part) != NULL)
      return &item->label;
  }
  return NULL;
}
