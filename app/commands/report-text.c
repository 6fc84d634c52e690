/* Words a report: the launch, the figures, the findings and, last, the verdict. */
#include "app/commands/report-text.h"
#include "gpu/model/estimate-words.h"
#include "gpu/model/titles.h"

#include <glib/gi18n.h>

#define LABEL_COLUMNS 16
#define GIGA 1e9

/* Counts go through %.0f because translators' tools do not know PRIu64. A NULL @label goes on from above. */
static void G_GNUC_PRINTF (3, 4) add_row (GString *text, const char *label, const char *format, ...)
{
  label = label == NULL ? "" : label;
  g_string_append_printf (text, "  %s%*s", label, (int) MAX (LABEL_COLUMNS - g_utf8_strlen (label, -1), 1),
                          "");
  va_list arguments;
  va_start (arguments, format);
  g_string_append_vprintf (text, format, arguments);
  va_end (arguments);
  g_string_append_c (text, '\n');
}

static void
add_launch (GString *text, const WgRun *run)
{
  const WgReport *report = run->report;
  g_autofree char *grid = wg_dim3_format_size (report->grid);
  g_autofree char *block = wg_dim3_format_size (report->block);
  g_string_append_printf (text, "%s\n", wg_title_translate (report->title));
  add_row (text, _ ("Launch"), _ ("%s, grid %s, block %s"), report->kernel, grid, block);

  g_autoptr (GString) settings = g_string_new (NULL);
  for (guint i = 0; i < report->constants->len; i++) {
    const WgConstant *constant = &g_array_index (report->constants, WgConstant, i);
    g_string_append_printf (settings, " %s=%" G_GINT64_FORMAT, constant->name, constant->value);
  }
  for (char **option = report->options; *option != NULL; option++)
    g_string_append_printf (settings, " %s", *option);
  if (settings->len > 0)
    add_row (text, _ ("Settings"), "%s", settings->str + 1);

  if (report->engine == WG_ENGINE_GPU)
    add_row (text, _ ("Engine"), "%s", report->device_name);
  else
    add_row (text, _ ("Engine"), _ ("simulator, with the limits of the %s"), report->device_name);
  if (run->via != NULL && run->why_no_gpu == NULL)
    add_row (text, NULL, _ ("through “%s”"), run->via);
  if (run->why_no_gpu != NULL)
    add_row (text, NULL, "%s", run->why_no_gpu);
}

static void
add_occupancy (GString *text, const WgOccupancy *occupancy)
{
  /* clang-format off */
  static const char *const forms[] = {
    [WG_LIMIT_WARPS] = N_("%u of %u warps on each SM"),
    [WG_LIMIT_BLOCKS] = N_("%u of %u warps on each SM, limited by the number of blocks"),
    [WG_LIMIT_REGISTERS] = N_("%u of %u warps on each SM, limited by registers"),
    [WG_LIMIT_SHARED_MEMORY] = N_("%u of %u warps on each SM, limited by shared memory"),
    [WG_LIMIT_BARRIERS] = N_("%u of %u warps on each SM, limited by barriers"),
  };
  /* clang-format on */
  add_row (text, _ ("Occupancy"), _ (forms[occupancy->limit]), occupancy->warps_per_sm,
           occupancy->max_warps_per_sm);
  add_row (text, NULL, _ ("registers a thread: %u; shared bytes a block: %.0f"), occupancy->registers,
           (double) occupancy->shared_bytes);
}

static void
add_sectors (GString *text, const char *label, uint64_t requests, uint64_t sectors, uint64_t fewest)
{
  if (requests > 0)
    add_row (text, label, _ ("requests: %.0f; sectors: %.0f; fewest possible: %.0f"), (double) requests,
             (double) sectors, (double) fewest);
}

static void
add_counters (GString *text, const WgReport *report)
{
  const WgCounters *counters = &report->counters;
  uint64_t shared_requests = counters->shared_load_requests + counters->shared_store_requests;
  add_sectors (text, _ ("Global loads"), counters->global_load_requests, counters->global_load_sectors,
               counters->global_load_fewest_sectors);
  add_sectors (text, _ ("Global stores"), counters->global_store_requests, counters->global_store_sectors,
               counters->global_store_fewest_sectors);
  if (counters->atomic_requests > 0)
    add_row (text, _ ("Atomics"), _ ("requests: %.0f"), (double) counters->atomic_requests);
  if (shared_requests > 0)
    add_row (text, _ ("Shared memory"), _ ("requests: %.0f; bank passes: %.0f; fewest possible: %.0f"),
             (double) shared_requests, (double) counters->shared_wavefronts,
             (double) (counters->shared_wavefronts - counters->shared_excess_wavefronts));
  if (counters->warp_instructions > 0)
    add_row (text, _ ("Lanes"), _ ("%.1f of 32 active on average; idle threads: %.0f"),
             (double) counters->active_lanes / (double) counters->warp_instructions,
             (double) report->idle_threads);
  if (!report->complete && report->blocks_checked > 0)
    add_row (text, NULL, "%s", _ ("These counts cover only the blocks that were checked."));
}

static void
add_rate (GString *text, const char *label, const char *unit, double per_s, double peak_per_s)
{
  if (per_s > 0 && peak_per_s > 0)
    add_row (text, label, _ ("%.1f %s, %.1f %% of the peak"), per_s / GIGA, unit, 100 * per_s / peak_per_s);
  else if (per_s > 0)
    add_row (text, label, "%.1f %s", per_s / GIGA, unit);
}

static double
measure_ms (const WgSpan *steps, WgStep step)
{
  return steps[step].end_ms - steps[step].start_ms;
}

static void
add_round_trip (GString *text, const char *label, const WgRoundTrip *trip)
{
  if (!trip->measured)
    return;
  add_row (text, label, _ ("allocation %.3g ms, upload %.3g ms, kernel %.3g ms, download %.3g ms"),
           measure_ms (trip->host, WG_STEP_ALLOCATE), measure_ms (trip->gpu, WG_STEP_UPLOAD),
           measure_ms (trip->gpu, WG_STEP_LAUNCH), measure_ms (trip->gpu, WG_STEP_DOWNLOAD));
  add_row (text, NULL, _ ("A host timer that did not synchronise would claim %.3g ms."),
           measure_ms (trip->host, WG_STEP_LAUNCH));
}

static void
add_timing (GString *text, const WgReport *report)
{
  const WgTiming *timing = report->timing;
  g_autofree char *method = wg_timing_format_method (timing);
  add_row (text, _ ("Time"), _ ("%.4g ms (quartiles %.4g and %.4g)"), timing->median_ms, timing->low_ms,
           timing->high_ms);
  add_row (text, NULL, "%s", method);
  if (timing->launch_bound)
    add_row (text, NULL, _ ("This is mostly the cost of a launch: an empty kernel takes %.2g ms."),
             timing->empty_kernel_ms);
  if (timing->fits_in_l2)
    add_row (text, NULL, "%s", _ ("The buffers fit in L2, so this says little about the speed of memory."));
  if (timing->near_watchdog)
    add_row (text, NULL, "%s", _ ("This is near the time at which the display’s watchdog ends a kernel."));

  double per_s = 1000 / timing->median_ms;
  add_rate (text, _ ("Memory"), "GB/s", report->work_bytes * per_s, timing->peak_bytes_per_s);
  add_rate (text, _ ("Arithmetic"), "GFLOP/s", report->work_flops * per_s, timing->peak_flops_per_s);
  add_round_trip (text, _ ("Pageable memory"), &timing->pageable);
  add_round_trip (text, _ ("Pinned memory"), &timing->pinned);
}

static void
add_estimate (GString *text, const WgReport *report)
{
  const WgEstimate *estimate = report->estimate;
  if (estimate == NULL) {
    add_row (text, _ ("No estimate"), "%s", report->why_no_estimate);
    return;
  }
  g_autofree char *summary = wg_estimate_format_summary (estimate);
  add_row (text, _ ("Limit"), "%s", wg_estimate_get_headline (estimate));
  add_row (text, NULL, "%s", summary);
}

void
wg_report_text_add_heading (GString *text, const WgRun *run)
{
  add_launch (text, run);
  if (run->report->timing != NULL)
    add_timing (text, run->report);
}

static void
add_baseline (GString *text, const WgReport *report, const WgReport *baseline)
{
  if (baseline->timing == NULL)
    add_row (text, baseline->title, "%s", baseline->failure);
  else
    add_row (text, baseline->title, _ ("%.4g ms, which is %.1f %% of the kernel’s time"),
             baseline->timing->median_ms, 100 * baseline->timing->median_ms / report->timing->median_ms);
}

void
wg_report_text_add_finding (GString *text, const WgReport *report, const WgFinding *finding)
{
  if (finding->n_locations > 0)
    g_string_append_printf (text, "%s:%u", finding->locations[0].file, finding->locations[0].line);
  else
    g_string_append (text, report->file_name);
  /* Editors and scripts look for these words, so they are not translated. */
  g_string_append_printf (text, ": %s: %s [%s]\n",
                          wg_finding_kind_is_error (finding->kind) ? "error" : "advice", finding->message,
                          wg_finding_kind_name (finding->kind));
}

char *
wg_report_text_format_findings (const WgReport *report)
{
  GString *text = g_string_new (NULL);
  for (guint i = 0; i < report->findings->len; i++)
    wg_report_text_add_finding (text, report, &g_array_index (report->findings, WgFinding, i));
  return g_string_free (text, FALSE);
}

static void
add_verdict (GString *text, const WgRun *run)
{
  const WgReport *report = run->report;
  guint n_errors = 0;
  for (guint i = 0; i < report->findings->len; i++)
    n_errors += wg_finding_kind_is_error (g_array_index (report->findings, WgFinding, i).kind);

  if (report->unchecked_reason != NULL)
    g_string_append_printf (text, _ ("The simulator could not look for races or count accesses:\n%s\n"),
                            report->unchecked_reason);

  if (run->maps == NULL)
    g_string_append (text, _ ("The launch is illegal, so nothing ran."));
  else if (n_errors > 0)
    g_string_append_printf (text, ngettext ("%u mistake found.", "%u mistakes found.", n_errors), n_errors);
  else if (report->reference_note != NULL)
    g_string_append (text, _ ("The result could not be compared with its reference."));
  else if (report->complete)
    g_string_append (text, _ ("No mistakes found."));
  else if (report->engine == WG_ENGINE_GPU && report->blocks_checked == 0)
    g_string_append (text, _ ("Partly checked: the GPU made no bad access, but races were not looked for."));
  else if (report->engine == WG_ENGINE_GPU)
    g_string_append_printf (
        text,
        _ ("Partly checked: the GPU made no bad access, and the simulator found no mistakes in %.0f of the %.0f blocks."),
        (double) report->blocks_checked, (double) wg_dim3_volume (report->grid));
  else if (report->blocks_run > report->blocks_checked)
    g_string_append_printf (
        text,
        _ ("Partly checked: no mistakes found in %.0f of the %.0f blocks, and no bad access in the rest that ran."),
        (double) report->blocks_checked, (double) wg_dim3_volume (report->grid));
  else
    g_string_append_printf (text, _ ("Partly checked: no mistakes found in %.0f of the %.0f blocks."),
                            (double) report->blocks_checked, (double) wg_dim3_volume (report->grid));
  if (report->reference == WG_REFERENCE_MATCHES)
    g_string_append_printf (text, " %s", _ ("The result matches its reference."));
  g_string_append_c (text, '\n');
}

char *
wg_report_text_format (const WgRun *run)
{
  const WgReport *report = run->report;
  GString *text = g_string_new (report->output->str);
  if (text->len > 0)
    g_string_append (text, g_str_has_suffix (text->str, "\n") ? "\n" : "\n\n");

  add_launch (text, run);
  if (run->maps != NULL) {
    add_occupancy (text, &report->occupancy);
    add_counters (text, report);
  }
  if (report->timing != NULL)
    add_timing (text, report);
  if (run->baseline != NULL)
    add_baseline (text, report, run->baseline);
  if (report->estimate != NULL || report->why_no_estimate != NULL)
    add_estimate (text, report);

  g_autofree char *findings = wg_report_text_format_findings (report);
  g_string_append_printf (text, "\n%s%s", findings, findings[0] == '\0' ? "" : "\n");
  add_verdict (text, run);
  return g_string_free (text, FALSE);
}

void
wg_report_text_warn_of_reference (const WgReport *report)
{
  wg_terminal_clear_progress ();
  g_printerr ("%s: error: %s\n%s\n", report->file_name, _ ("The reference cannot be used."),
              report->reference_note);
}

WgExit
wg_report_text_conclude (const WgReport *report)
{
  if (report->reference_note != NULL)
    wg_report_text_warn_of_reference (report);
  if (wg_report_has_errors (report))
    return WG_EXIT_FINDINGS;
  return report->reference_note != NULL ? WG_EXIT_FAILURE : WG_EXIT_CLEAN;
}
