/* Reads quantities from reports, and writes them with their units. */
#include "ui/charts/measure.h"

#include "gpu/model/estimate-words.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_UNITS 5
#define EXACT_COUNT_LIMIT 10000
/* No launch comes near these; a damaged file may, and an axis cannot hold infinity. */
#define SMALLEST_READING 1e-30
#define LARGEST_READING 1e30

typedef struct {
  double first;                 /* the size of the first unit */
  const char *names[MAX_UNITS]; /* each a thousand times the one before */
} Units;

static const Units seconds = { 1e-6, { " µs", " ms", " s" } };
static const Units byte_rates = { 1e3, { " kB/s", " MB/s", " GB/s" } };
static const Units flop_rates = { 1e3, { " kFLOP/s", " MFLOP/s", " GFLOP/s", " TFLOP/s" } };
static const Units per_cent = { 1, { " %" } };
static const Units counts = { 1, { "", " k", " M", " G", " T" } };

static const struct {
  const char *id;
  const char *name;
  const char *explanation;
  const Units *units;
  gboolean more_is_better;
} measures[WG_N_MEASURES] = {
  [WG_MEASURE_AUTO] = { "auto", N_ ("Automatic"), NULL, &counts, FALSE },
  [WG_MEASURE_TIME] = { "time", N_ ("Time"), N_ ("Kernel time; less is better"), &seconds, FALSE },
  [WG_MEASURE_ESTIMATE] = { "estimate", N_ ("Estimated Time"), N_ ("Estimated kernel time; less is better"),
                            &seconds, FALSE },
  [WG_MEASURE_BANDWIDTH] = { "bandwidth", N_ ("Bandwidth"), N_ ("Useful bytes a second; more is better"),
                             &byte_rates, TRUE },
  [WG_MEASURE_FLOPS] = { "flops", N_ ("Arithmetic Rate"),
                         N_ ("Floating-point operations a second; more is better"), &flop_rates, TRUE },
  [WG_MEASURE_PEAK_SHARE] = { "peak", N_ ("Share of Peak"),
                              N_ ("Share of the GPU’s peak, in memory or arithmetic; more is better"),
                              &per_cent, TRUE },
  [WG_MEASURE_SECTORS] = { "sectors", N_ ("Sectors"), N_ ("Sectors of global memory moved; fewer is better"),
                           &counts, FALSE },
  [WG_MEASURE_SECTORS_A_REQUEST] = { "sectors-per-request", N_ ("Sectors a Request"),
                                     N_ ("Sectors that one warp’s load or store touches; fewer is better"),
                                     &counts, FALSE },
  [WG_MEASURE_BANK_PASSES] = { "bank-passes", N_ ("Bank Passes"),
                               N_ ("Passes over the banks of shared memory; fewer is better"), &counts,
                               FALSE },
  [WG_MEASURE_INSTRUCTIONS] = { "instructions", N_ ("Instructions"),
                                N_ ("PTX instructions that warps ran; fewer is better"), &counts, FALSE },
  [WG_MEASURE_OCCUPANCY] = { "occupancy", N_ ("Occupancy"),
                             N_ ("Share of an SM’s warps that can be resident"), &per_cent, TRUE },
};

const char *
wg_measure_get_id (WgMeasure measure)
{
  return measures[measure].id;
}

WgMeasure
wg_measure_from_id (const char *id)
{
  WgMeasure measure = 0;

  while (measure < WG_N_MEASURES && !g_str_equal (measures[measure].id, id))
    measure++;
  return measure;
}

const char *
wg_measure_get_name (WgMeasure measure)
{
  return _ (measures[measure].name);
}

const char *
wg_measure_get_explanation (WgMeasure measure)
{
  return _ (measures[measure].explanation);
}

gboolean
wg_measure_is_timed (WgMeasure measure)
{
  return measure >= WG_MEASURE_TIME && measure < WG_MEASURE_SECTORS;
}

gboolean
wg_measure_is_duration (WgMeasure measure)
{
  return measure == WG_MEASURE_TIME || measure == WG_MEASURE_ESTIMATE;
}

gboolean
wg_measure_more_is_better (WgMeasure measure)
{
  return measures[measure].more_is_better;
}

gboolean
wg_measure_grows_with_work (WgMeasure measure)
{
  return wg_measure_is_duration (measure) || measure == WG_MEASURE_SECTORS ||
         measure == WG_MEASURE_BANK_PASSES || measure == WG_MEASURE_INSTRUCTIONS;
}

/* Whether there are runs of different texts, and @measure is the same for them all. */
static gboolean
hides_differences (WgMeasure measure, const GPtrArray *reports)
{
  const WgReport *first = NULL;
  gboolean texts_differ = FALSE;

  for (guint i = 0; i < reports->len; i++) {
    const WgReport *report = reports->pdata[i];
    WgReading reading = wg_measure_read (measure, report);
    if (!reading.known)
      continue;

    first = first != NULL ? first : report;
    if (reading.value != wg_measure_read (measure, first).value)
      return FALSE;
    texts_differ |= g_strcmp0 (report->source_sha256, first->source_sha256) != 0;
  }
  return texts_differ;
}

/* The counts that tell kernels apart, the most telling first. */
static const WgMeasure telling[] = { WG_MEASURE_SECTORS, WG_MEASURE_BANK_PASSES, WG_MEASURE_INSTRUCTIONS };

WgMeasure
wg_measure_choose_count (const GPtrArray *reports)
{
  for (guint i = 0; i < G_N_ELEMENTS (telling); i++)
    if (!hides_differences (telling[i], reports))
      return telling[i];
  return WG_MEASURE_SECTORS;
}

WgMeasure
wg_measure_find_difference (const WgReport *a, const WgReport *b)
{
  for (guint i = 0; i < G_N_ELEMENTS (telling); i++)
    if (wg_measure_read (telling[i], a).value != wg_measure_read (telling[i], b).value)
      return telling[i];
  return WG_N_MEASURES;
}

gboolean
wg_measure_any_estimate (const GPtrArray *reports)
{
  for (guint i = 0; i < reports->len; i++)
    if (wg_measure_read (WG_MEASURE_ESTIMATE, reports->pdata[i]).known)
      return TRUE;
  return FALSE;
}

WgMeasure
wg_measure_resolve (WgMeasure measure, const GPtrArray *reports)
{
  if (measure != WG_MEASURE_AUTO && measure != WG_MEASURE_TIME)
    return measure;

  for (guint i = 0; i < reports->len; i++)
    if (((const WgReport *) reports->pdata[i])->engine == WG_ENGINE_GPU)
      return WG_MEASURE_TIME;
  if (wg_measure_any_estimate (reports))
    return WG_MEASURE_ESTIMATE;
  return measure == WG_MEASURE_TIME ? measure : wg_measure_choose_count (reports);
}

/* Reading */

static gboolean
is_plausible (double value)
{
  return value > SMALLEST_READING && value < LARGEST_READING;
}

/* The least time that @work could take, or 0 if the peak is not known. */
static double
time_at_peak (double work, double peak)
{
  return peak > 0 ? work / peak : 0;
}

static gboolean
is_faulty (const WgReport *report)
{
  return report->failure != NULL || wg_report_has_errors (report);
}

static WgReading
make_duration (double time_ms, double low_ms, double high_ms)
{
  return (WgReading){ .known = is_plausible (time_ms),
                      .value = time_ms / 1e3,
                      .low = (is_plausible (low_ms) ? MIN (low_ms, time_ms) : time_ms) / 1e3,
                      .high = (is_plausible (high_ms) ? MAX (high_ms, time_ms) : time_ms) / 1e3 };
}

WgReading
wg_reading_make_rate (double work, WgReading duration)
{
  if (!duration.known || !is_plausible (work))
    return (WgReading){ 0 };
  return (WgReading){ .known = TRUE,
                      .estimated = duration.estimated,
                      .value = work / duration.value,
                      .low = work / duration.high,
                      .high = work / duration.low };
}

/* What a launch does, and how much of it its GPU can do in a second. */
typedef struct {
  double bytes;
  double flops;
  double peak_bytes_per_s;
  double peak_flops_per_s;
} Work;

static WgReading
derive (WgMeasure measure, WgReading duration, Work work)
{
  if (wg_measure_is_duration (measure))
    return duration;
  if (measure == WG_MEASURE_PEAK_SHARE)
    return wg_reading_make_rate (100 * MAX (time_at_peak (work.bytes, work.peak_bytes_per_s),
                                            time_at_peak (work.flops, work.peak_flops_per_s)),
                                 duration);
  return wg_reading_make_rate (measure == WG_MEASURE_BANDWIDTH ? work.bytes : work.flops, duration);
}

static WgReading
read_timed (WgMeasure measure, const WgReport *report)
{
  const WgTiming *timing = report->timing;
  if (timing == NULL)
    return (WgReading){ 0 };

  return derive (
      measure, make_duration (timing->median_ms, timing->low_ms, timing->high_ms),
      (Work){ report->work_bytes, report->work_flops, timing->peak_bytes_per_s, timing->peak_flops_per_s });
}

WgReading
wg_measure_read_estimate (WgMeasure measure, const WgReport *report)
{
  const WgEstimate *estimate = report->estimate;
  if (estimate == NULL || is_faulty (report))
    return (WgReading){ 0 };

  /* Neither the unused part of a sector is useful, nor a byte that a cache serves for the second time. */
  double useful_bytes = MIN (estimate->bytes.threads, estimate->bytes.device_memory);
  WgReading duration = make_duration (estimate->ms, estimate->low_ms, estimate->high_ms);
  duration.estimated = duration.known;
  return derive (measure, duration,
                 (Work){ report->work_bytes > 0 ? report->work_bytes : useful_bytes,
                         report->work_flops > 0 ? report->work_flops : estimate->flops,
                         estimate->peak_bytes_per_s.device_memory, estimate->peak_flops_per_s });
}

static WgReading
read_count (WgMeasure measure, const WgReport *report)
{
  const WgCounters *counters = &report->counters;
  double sectors = (double) counters->global_load_sectors + (double) counters->global_store_sectors;
  double requests = (double) counters->global_load_requests + (double) counters->global_store_requests;
  double scale =
      report->complete ? 1 : (double) wg_dim3_volume (report->grid) / MAX (report->blocks_checked, 1);
  WgReading reading = { .known = report->blocks_checked > 0, .scaled = !report->complete };

  if (measure == WG_MEASURE_SECTORS) {
    reading.value = sectors * scale;
  } else if (measure == WG_MEASURE_SECTORS_A_REQUEST) {
    reading.value = sectors / MAX (requests, 1);
  } else if (measure == WG_MEASURE_BANK_PASSES) {
    reading.value = (double) counters->shared_wavefronts * scale;
  } else if (measure == WG_MEASURE_INSTRUCTIONS) {
    reading.value = (double) counters->warp_instructions * scale;
  } else {
    reading = (WgReading){ .known = report->occupancy.max_warps_per_sm > 0 };
    reading.value = 100.0 * report->occupancy.warps_per_sm / MAX (report->occupancy.max_warps_per_sm, 1);
  }

  reading.low = reading.high = reading.value;
  return reading;
}

WgReading
wg_measure_read (WgMeasure measure, const WgReport *report)
{
  if (is_faulty (report))
    return (WgReading){ 0 };
  if (measure == WG_MEASURE_ESTIMATE)
    return wg_measure_read_estimate (measure, report);
  return wg_measure_is_timed (measure) ? read_timed (measure, report) : read_count (measure, report);
}

WgReading
wg_measure_read_best (WgMeasure measure, const WgReport *report)
{
  if (wg_measure_is_timed (measure) && report->timing == NULL)
    return wg_measure_read_estimate (measure, report);
  return wg_measure_read (measure, report);
}

/* Whether it is the estimate that a timed @measure would show, and there is none. */
static gboolean
lacks_estimate (WgMeasure measure, const WgReport *report)
{
  return (measure == WG_MEASURE_ESTIMATE || report->engine != WG_ENGINE_GPU) &&
         !wg_measure_read (WG_MEASURE_ESTIMATE, report).known;
}

const char *
wg_measure_get_verdict (WgMeasure measure, const WgReport *report)
{
  if (report->failure != NULL)
    return _ ("Failed");
  if (wg_report_has_finding (report, WG_FINDING_INVALID_LAUNCH))
    return _ ("Illegal");
  if (wg_report_has_finding (report, WG_FINDING_DID_NOT_FINISH))
    return _ ("Unfinished");
  if (wg_report_has_errors (report))
    return _ ("Wrong");
  if (!wg_measure_is_timed (measure))
    return _ ("Not counted");
  if (lacks_estimate (measure, report))
    return _ ("No estimate");
  return wg_measure_read_best (WG_MEASURE_TIME, report).known ? _ ("No rate") : _ ("Not timed");
}

char *
wg_measure_explain_absence (WgMeasure measure, const WgReport *report)
{
  if (report->failure != NULL)
    return g_strdup (report->failure);

  for (guint i = 0; i < report->findings->len; i++) {
    const WgFinding *finding = &g_array_index (report->findings, WgFinding, i);

    if (wg_finding_kind_is_error (finding->kind))
      return g_strdup (finding->message);
  }

  if (!wg_measure_is_timed (measure))
    return g_strdup (report->unchecked_reason != NULL ? report->unchecked_reason
                                                      : _ ("the simulator checked none of its blocks"));
  if (lacks_estimate (measure, report))
    return g_strdup (report->why_no_estimate != NULL ? report->why_no_estimate : _ ("its results hold none"));
  if (!wg_measure_read_best (WG_MEASURE_TIME, report).known)
    return g_strdup (_ ("only a GPU can time a kernel"));
  if (measure == WG_MEASURE_FLOPS && report->estimate != NULL && report->estimate->flops <= 0)
    return g_strdup (_ ("it does no floating-point operations"));
  if (measure == WG_MEASURE_PEAK_SHARE && (report->work_bytes > 0 || report->work_flops > 0))
    return g_strdup (_ ("this GPU’s peaks are not known"));
  return g_strdup (_ ("no “// work:” line declares this kind of work"));
}

/* Writing */

/* The thresholds lie just under the powers of ten, so that 9.996 is "10.0" and not "10.00". */
static int
count_decimals (double value)
{
  if (value == 0 || value >= 99.95)
    return 0;
  return MIN (2 - (int) floor (log10 (value / 0.9995)), 6);
}

static const char *
scale_to_unit (const Units *units, double *value)
{
  guint unit = 0;

  *value /= units->first;
  for (; *value >= 999.5 && unit + 1 < MAX_UNITS && units->names[unit + 1] != NULL; unit++)
    *value /= 1000;
  return units->names[unit];
}

char *
wg_measure_format (WgMeasure measure, double value)
{
  const Units *units = measures[measure].units;

  if (units == &counts && value < EXACT_COUNT_LIMIT && (value == round (value) || value >= 100))
    return g_strdup_printf ("%.0f", value);

  const char *unit = scale_to_unit (units, &value);
  int decimals = MAX (count_decimals (value) - (units == &per_cent), 0);
  return g_strdup_printf ("%.*f%s", decimals, value, unit);
}

char *
wg_measure_format_tick (WgMeasure measure, double value)
{
  if (value == 0)
    return g_strdup ("0");

  const char *unit = scale_to_unit (measures[measure].units, &value);
  return g_strdup_printf ("%g%s", value, unit);
}

static char *
format_estimate (WgMeasure measure, double value)
{
  if (wg_measure_is_duration (measure))
    return wg_estimate_format_ms (value * 1e3);
  return wg_measure_format_tick (measure, wg_measure_round_estimate (value));
}

double
wg_measure_round_estimate (double value)
{
  double step = value > 0 ? pow (10, floor (log10 (value)) - 1) : 1;

  return round (value / step) * step;
}

char *
wg_measure_format_reading (WgMeasure measure, WgReading reading)
{
  g_autofree char *text = reading.estimated ? format_estimate (measure, reading.value)
                                            : wg_measure_format (measure, reading.value);

  return g_strconcat (reading.estimated || reading.scaled ? "≈ " : "", text, NULL);
}

char *
wg_measure_format_ms (double time_ms)
{
  return wg_measure_format (WG_MEASURE_TIME, time_ms / 1e3);
}

char *
wg_measure_format_rate (const WgReport *report)
{
  if (!wg_measure_read (WG_MEASURE_TIME, report).known)
    return NULL;

  gboolean by_bytes =
      report->work_flops <= 0 || time_at_peak (report->work_bytes, report->timing->peak_bytes_per_s) >
                                     time_at_peak (report->work_flops, report->timing->peak_flops_per_s);
  WgMeasure measure = by_bytes ? WG_MEASURE_BANDWIDTH : WG_MEASURE_FLOPS;
  WgReading rate = wg_measure_read (measure, report);
  WgReading share = wg_measure_read (WG_MEASURE_PEAK_SHARE, report);
  if (!rate.known)
    return NULL;
  if (!share.known)
    return wg_measure_format (measure, rate.value);

  g_autofree char *rate_text = wg_measure_format (measure, rate.value);
  g_autofree char *share_text = wg_measure_format (WG_MEASURE_PEAK_SHARE, share.value);
  /* Translators: such as "9.07 TFLOP/s, 14 % of peak". */
  return g_strdup_printf (_ ("%s, %s of peak"), rate_text, share_text);
}
