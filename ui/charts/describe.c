/* Puts runs, their caveats and their sources into words. */
#include "ui/charts/describe.h"

#include "gpu/model/estimate-words.h"

#include <glib/gi18n.h>

gboolean
wg_caveat_applies (WgCaveat caveat, const WgReport *report)
{
  const WgTiming *timing = report->timing;
  if (!wg_measure_read (WG_MEASURE_TIME, report).known)
    return FALSE;

  const gboolean applies[WG_N_CAVEATS] = { timing->launch_bound, timing->fits_in_l2, timing->near_watchdog,
                                           !timing->settled };
  return applies[caveat];
}

const char *
wg_caveat_get_mark (WgCaveat caveat)
{
  static const char *const marks[WG_N_CAVEATS] = { "*", "†", "‡", "§" };

  return marks[caveat];
}

char *
wg_caveat_explain (WgCaveat caveat, const WgReport *report)
{
  g_autofree char *empty_kernel = wg_measure_format_ms (report->timing->empty_kernel_ms);

  if (caveat == WG_CAVEAT_LAUNCH_BOUND)
    return g_strdup_printf (_ ("Bound by launch overhead: an empty kernel takes %s. Try a larger size."),
                            empty_kernel);
  if (caveat == WG_CAVEAT_FITS_IN_L2)
    return g_strdup (_ ("The buffers fit in the L2 cache, so the rate can be higher than memory’s."));
  if (caveat == WG_CAVEAT_NEAR_WATCHDOG)
    return g_strdup (_ ("Near the display’s watchdog, which ends a kernel that runs for a few seconds."));
  return g_strdup (_ ("Sampling ran out of time before the noise settled."));
}

G_GNUC_PRINTF (2, 3)
static void
add_line (GString *text, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_string_append_c (text, '\n');
  g_string_append_vprintf (text, format, arguments);
  va_end (arguments);
}

static void
describe_launch (GString *text, const WgReport *report)
{
  g_autofree char *grid = wg_dim3_format_size (report->grid);
  g_autofree char *block = wg_dim3_format_size (report->block);

  for (guint i = 0; i < report->constants->len; i++) {
    const WgConstant *constant = &g_array_index (report->constants, WgConstant, i);

    g_string_append_printf (text, "%s%s = %" G_GINT64_FORMAT, i == 0 ? "\n" : ", ", constant->name,
                            constant->value);
  }
  if (!report->is_baseline)
    add_line (text, _ ("Grid %s, block %s"), grid, block);
}

static void
describe_timing (GString *text, const WgReport *report)
{
  g_autofree char *low = wg_measure_format_ms (report->timing->low_ms);
  g_autofree char *high = wg_measure_format_ms (report->timing->high_ms);
  g_autofree char *method = wg_timing_format_method (report->timing);

  add_line (text, _ ("Half the samples lie between %s and %s"), low, high);
  add_line (text, "%s · %s", report->device_name, method);
  for (WgCaveat caveat = 0; caveat < WG_N_CAVEATS; caveat++) {
    g_autofree char *words = wg_caveat_applies (caveat, report) ? wg_caveat_explain (caveat, report) : NULL;

    if (words != NULL)
      add_line (text, "%s", words);
  }
}

static void
describe_readings (GString *text, const WgReport *report, WgMeasure first, WgMeasure last)
{
  for (WgMeasure measure = first; measure <= last; measure++) {
    WgReading reading = wg_measure_read_best (measure, report);
    g_autofree char *figure = wg_measure_format_reading (measure, reading);

    if (reading.known && reading.value > 0)
      /* Translators: a quantity and its value, such as "Time: 15.2 ms". */
      add_line (text, _ ("%s: %s"), wg_measure_get_name (measure), figure);
  }
}

char *
wg_describe_limit (const WgEstimate *estimate)
{
  /* Translators: such as "Limit: Device memory". */
  return g_strdup_printf (_ ("Limit: %s"), wg_part_get_title (estimate->limit));
}

static void
describe_estimate (GString *text, const WgReport *report)
{
  if (wg_measure_read (WG_MEASURE_ESTIMATE, report).known) {
    g_autofree char *summary = wg_estimate_format_summary (report->estimate);

    add_line (text, "%s", summary);
    add_line (text, "%s", wg_estimate_get_headline (report->estimate));
  } else if (report->why_no_estimate != NULL) {
    add_line (text, _ ("%s: %s"), _ ("No estimate"), report->why_no_estimate);
  }
}

char *
wg_describe_run (const WgReport *report, const char *name)
{
  GString *text = g_string_new (name);

  describe_launch (text, report);
  if (report->failure != NULL || wg_report_has_errors (report)) {
    g_autofree char *reason = wg_measure_explain_absence (WG_MEASURE_TIME, report);

    add_line (text, _ ("%s: %s"), wg_measure_get_verdict (WG_MEASURE_TIME, report), reason);
    return g_string_free (text, FALSE);
  }

  if (wg_measure_read (WG_MEASURE_TIME, report).known) {
    describe_readings (text, report, WG_MEASURE_TIME, WG_MEASURE_TIME);
    describe_readings (text, report, WG_MEASURE_BANDWIDTH, WG_MEASURE_PEAK_SHARE);
    describe_timing (text, report);
  } else {
    describe_readings (text, report, WG_MEASURE_ESTIMATE, WG_MEASURE_PEAK_SHARE);
  }
  describe_estimate (text, report);
  describe_readings (text, report, WG_MEASURE_SECTORS, WG_MEASURE_OCCUPANCY);

  g_autofree char *checked = g_strdup_printf ("%" G_GUINT64_FORMAT, report->blocks_checked);
  g_autofree char *all = g_strdup_printf ("%" G_GUINT64_FORMAT, wg_dim3_volume (report->grid));
  if (!report->complete && !report->is_baseline)
    add_line (text, _ ("Partly checked: the simulator saw %s of %s blocks"), checked, all);
  add_line (text, "%s",
            report->reference == WG_REFERENCE_MATCHES ? _ ("The result matches the reference")
                                                      : _ ("The result was not compared with a reference"));
  return g_string_free (text, FALSE);
}

/* Sources */

static gboolean
same_source (const WgReport *a, const WgReport *b)
{
  return a->timing != NULL && b->timing != NULL && g_str_equal (a->device_name, b->device_name) &&
         g_strcmp0 (a->timing->cuda_version, b->timing->cuda_version) == 0 &&
         a->timing->warm_cache == b->timing->warm_cache;
}

static char *
describe_method (const GPtrArray *reports, const WgReport *first)
{
  guint fewest = G_MAXUINT, most = 0;

  for (guint i = 0; i < reports->len; i++) {
    const WgReport *report = reports->pdata[i];

    if (same_source (report, first)) {
      fewest = MIN (fewest, report->timing->samples_ms->len);
      most = MAX (most, report->timing->samples_ms->len);
    }
  }

  if (fewest == most)
    return wg_timing_format_method (first->timing);
  return g_strdup_printf (first->timing->warm_cache ? _ ("CUDA events, L2 warm, median of %u to %u")
                                                    : _ ("CUDA events, L2 flushed, median of %u to %u"),
                          fewest, most);
}

static char *
describe_timer (const GPtrArray *reports, const WgReport *report, gboolean recorded)
{
  g_autofree char *method = describe_method (reports, report);
  g_autofree char *device =
      recorded ? g_strdup_printf (_ ("Recorded on %s"), report->device_name) : g_strdup (report->device_name);
  const char *date = recorded ? report->date : NULL;

  return g_strdup_printf ("%s%s%s · CUDA %s · %s", device, date != NULL ? ", " : "", date != NULL ? date : "",
                          report->timing->cuda_version != NULL ? report->timing->cuda_version : "?", method);
}

static char *
describe_estimator (const WgEstimate *estimate)
{
  return g_strdup_printf (
      estimate->calibrated
          ? _ ("≈ Estimated for the %s from a sample of the blocks, with costs calibrated on that GPU")
          : _ ("≈ Estimated for the %s from a sample of the blocks, with costs scaled from its published figures"),
      estimate->device);
}

/* NULL if the run has no figure of that kind. */
static char *
describe_source (const GPtrArray *reports, const WgReport *report, WgMeasure measure, gboolean recorded)
{
  if (!wg_measure_is_timed (measure))
    return g_strdup_printf (_ ("Counted from PTX by the simulator, with the limits of %s · "
                               "These are counts, not times"),
                            report->device_name);
  if (report->timing != NULL && measure != WG_MEASURE_ESTIMATE)
    return describe_timer (reports, report, recorded);
  return report->estimate != NULL ? describe_estimator (report->estimate) : NULL;
}

static gboolean
is_timer_described (const GPtrArray *described, const WgReport *report)
{
  for (guint i = 0; i < described->len; i++)
    if (same_source (described->pdata[i], report))
      return TRUE;
  return FALSE;
}

GPtrArray *
wg_describe_sources (const GPtrArray *reports, WgMeasure measure, gboolean recorded)
{
  GPtrArray *lines = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) described = g_ptr_array_new ();

  for (guint i = 0; i < reports->len; i++) {
    WgReport *report = reports->pdata[i];
    g_autofree char *line =
        is_timer_described (described, report) ? NULL : describe_source (reports, report, measure, recorded);
    if (line == NULL || g_ptr_array_find_with_equal_func (lines, line, g_str_equal, NULL))
      continue;

    g_ptr_array_add (described, report);
    g_ptr_array_add (lines, g_steal_pointer (&line));
  }

  if (lines->len == 0 && reports->len > 0)
    g_ptr_array_add (lines, g_strdup (((const WgReport *) reports->pdata[0])->device_name));
  return lines;
}
