/* Writes runs as CSV. */
#include "ui/charts/csv.h"

#include "gpu/model/estimate.h"
#include "ui/charts/factors.h"
#include "ui/charts/measure.h"

/* Each of these starts a formula in some spreadsheet, also after white space. */
#define FORMULA_STARTS "=+-@"

void
wg_csv_add_text (GString *table, const char *text)
{
  g_autoptr (GString) field = g_string_new (text);
  char first = field->str[strspn (field->str, " \t\r\n")];

  if (first != '\0' && strchr (FORMULA_STARTS, first) != NULL)
    g_string_prepend_c (field, '\'');
  g_string_replace (field, "\"", "\"\"", 0);
  /* Always in quotes, because a spreadsheet may split at semicolons instead of commas. */
  if (field->len > 0)
    g_string_append_printf (table, "\"%s\"", field->str);
  g_string_append_c (table, ',');
}

void
wg_csv_add_number (GString *table, gboolean known, double number)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (table, "%s,", known ? g_ascii_formatd (digits, sizeof digits, "%.7g", number) : "");
}

static void
add_count (GString *table, gboolean known, uint64_t count)
{
  if (known)
    g_string_append_printf (table, "%" G_GUINT64_FORMAT, count);
  g_string_append_c (table, ',');
}

void
wg_csv_end_row (GString *table)
{
  g_string_truncate (table, table->len - 1);
  g_string_append (table, "\r\n");
}

static const char *
get_status (const WgReport *report)
{
  if (report->failure != NULL)
    return "failed";
  if (wg_report_has_finding (report, WG_FINDING_INVALID_LAUNCH))
    return "illegal";
  if (wg_report_has_finding (report, WG_FINDING_DID_NOT_FINISH))
    return "unfinished";
  return wg_report_has_errors (report) ? "wrong" : "ok";
}

#define RUN_COLUMNS                                                                                          \
  "name,kernel,engine,device,status,reason,options,grid_x,grid_y,grid_z,block_x,block_y,block_z,source_sha256,"

static void
add_run (GString *table, const WgReport *report, const char *name)
{
  const char *status = get_status (report);
  g_autofree char *reason =
      g_str_equal (status, "ok") ? NULL : wg_measure_explain_absence (WG_MEASURE_TIME, report);
  g_autofree char *options = report->options != NULL ? g_strjoinv (" ", report->options) : NULL;
  const uint64_t dims[] = { report->grid.x,  report->grid.y,  report->grid.z,
                            report->block.x, report->block.y, report->block.z };

  wg_csv_add_text (table, name);
  wg_csv_add_text (table, report->name);
  wg_csv_add_text (table, wg_engine_kind_name (report->engine));
  wg_csv_add_text (table, report->device_name);
  wg_csv_add_text (table, status);
  wg_csv_add_text (table, reason);
  wg_csv_add_text (table, options);
  for (guint i = 0; i < G_N_ELEMENTS (dims); i++)
    add_count (table, !report->is_baseline, dims[i]);
  wg_csv_add_text (table, report->source_sha256);
}

#define TIMING_COLUMNS "median_ms,low_ms,high_ms,gb_per_s,gflop_per_s,percent_of_peak,samples,l2,cuda,"

/* A time with its range, and the three rates. */
static void
add_time_and_rates (GString *table, const WgReport *report, WgReading (*read) (WgMeasure, const WgReport *))
{
  WgReading time = read (WG_MEASURE_TIME, report);

  wg_csv_add_number (table, time.known, time.value * 1e3);
  wg_csv_add_number (table, time.known, time.low * 1e3);
  wg_csv_add_number (table, time.known, time.high * 1e3);
  for (WgMeasure measure = WG_MEASURE_BANDWIDTH; measure <= WG_MEASURE_PEAK_SHARE; measure++) {
    WgReading rate = read (measure, report);

    wg_csv_add_number (table, rate.known, measure == WG_MEASURE_PEAK_SHARE ? rate.value : rate.value / 1e9);
  }
}

static void
add_timing (GString *table, const WgReport *report)
{
  WgReading time = wg_measure_read (WG_MEASURE_TIME, report);

  add_time_and_rates (table, report, wg_measure_read);
  add_count (table, time.known, time.known ? report->timing->samples_ms->len : 0);
  wg_csv_add_text (table, !time.known ? NULL : report->timing->warm_cache ? "warm" : "flushed");
  wg_csv_add_text (table, time.known ? report->timing->cuda_version : NULL);
}

#define COUNT_COLUMNS                                                                                         \
  "complete,blocks_checked,load_requests,load_sectors,store_requests,store_sectors,bank_passes,instructions," \
  "warps_per_sm,"

/* As counted: these cover the blocks that were checked, and are never scaled up. */
static void
add_counts (GString *table, const WgReport *report)
{
  const WgCounters *counters = &report->counters;
  gboolean known = wg_measure_read (WG_MEASURE_SECTORS, report).known;
  const uint64_t counts[] = {
    report->blocks_checked,          counters->global_load_requests, counters->global_load_sectors,
    counters->global_store_requests, counters->global_store_sectors, counters->shared_wavefronts,
    counters->warp_instructions,     report->occupancy.warps_per_sm,
  };

  wg_csv_add_text (table, report->complete ? "yes" : "no");
  for (guint i = 0; i < G_N_ELEMENTS (counts); i++)
    add_count (table, known, counts[i]);
}

static void
add_constants (GString *table, const WgReport *report, const GPtrArray *names)
{
  for (guint i = 0; i < names->len; i++) {
    const WgConstant *constant = wg_constant_list_find (report->constants, names->pdata[i]);

    if (constant != NULL)
      g_string_append_printf (table, "%" G_GINT64_FORMAT, constant->value);
    g_string_append_c (table, ',');
  }
}

#define ESTIMATE_COLUMNS                                                                                     \
  "estimate_ms,estimate_low_ms,estimate_high_ms,estimate_gb_per_s,estimate_gflop_per_s,"                     \
  "estimate_percent_of_peak,estimate_limit,estimate_device,estimate_calibrated,why_no_estimate,"

static void
add_estimate (GString *table, const WgReport *report)
{
  const WgEstimate *estimate = wg_measure_read (WG_MEASURE_ESTIMATE, report).known ? report->estimate : NULL;

  add_time_and_rates (table, report, wg_measure_read_estimate);
  wg_csv_add_text (table, estimate != NULL ? wg_part_names[estimate->limit] : NULL);
  wg_csv_add_text (table, estimate != NULL ? estimate->device : NULL);
  wg_csv_add_text (table, estimate == NULL ? NULL : estimate->calibrated ? "yes" : "no");
  wg_csv_add_text (table, report->why_no_estimate);
}

static gboolean
mentions_estimates (const GPtrArray *reports)
{
  for (guint i = 0; i < reports->len; i++) {
    const WgReport *report = reports->pdata[i];

    if (report->estimate != NULL || report->why_no_estimate != NULL)
      return TRUE;
  }
  return FALSE;
}

GString *
wg_csv_format (const GPtrArray *reports)
{
  g_autoptr (WgFactors) factors = wg_factors_new (reports);
  g_auto (GStrv) names = wg_factors_name_runs (factors);
  g_autoptr (GPtrArray) constants = wg_factors_list_constants (reports);
  GString *table = g_string_new (RUN_COLUMNS TIMING_COLUMNS COUNT_COLUMNS);
  gboolean has_estimates = mentions_estimates (reports);

  for (guint i = 0; i < constants->len; i++)
    wg_csv_add_text (table, constants->pdata[i]);
  if (has_estimates)
    g_string_append (table, ESTIMATE_COLUMNS);
  wg_csv_end_row (table);

  for (guint i = 0; i < reports->len; i++) {
    add_run (table, reports->pdata[i], names[i]);
    add_timing (table, reports->pdata[i]);
    add_counts (table, reports->pdata[i]);
    add_constants (table, reports->pdata[i], constants);
    if (has_estimates)
      add_estimate (table, reports->pdata[i]);
    wg_csv_end_row (table);
  }
  return table;
}
