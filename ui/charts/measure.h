/* The quantities that a chart can show, how each is read from a report, and how it is written. Any thread may
 * call these, and the caller frees whatever is not const. */
#pragma once

#include "gpu/model/report.h"

typedef enum {
  WG_MEASURE_AUTO, /* time if any run is from a GPU, else the estimate if any has one, else a count */
  WG_MEASURE_TIME,
  WG_MEASURE_ESTIMATE, /* the estimated time, even of a run that was measured */
  WG_MEASURE_BANDWIDTH,
  WG_MEASURE_FLOPS,
  WG_MEASURE_PEAK_SHARE,
  /* The rest are counts, which need no GPU. */
  WG_MEASURE_SECTORS,
  WG_MEASURE_SECTORS_A_REQUEST,
  WG_MEASURE_BANK_PASSES,
  WG_MEASURE_INSTRUCTIONS,
  WG_MEASURE_OCCUPANCY,
  WG_N_MEASURES,
} WgMeasure;

typedef struct {
  gboolean known;
  gboolean scaled;    /* a count that is scaled up from the blocks that were checked */
  gboolean estimated; /* a time or a rate that comes from the report's estimate, and was not measured */
  double value;       /* in seconds, bytes a second, FLOP a second, per cent, or a plain count */
  double low;         /* the quartiles, or an estimate's likely range; equal to the value for a count */
  double high;
} WgReading;

const char *wg_measure_get_id (WgMeasure measure); /* "time" */
/* An unknown one gives WG_N_MEASURES. */
WgMeasure wg_measure_from_id (const char *id);
const char *wg_measure_get_name (WgMeasure measure);
/* "Kernel time; less is better". */
const char *wg_measure_get_explanation (WgMeasure measure);
/* A time or a rate, measured or estimated. */
gboolean wg_measure_is_timed (WgMeasure measure);
/* A time, and not a rate. */
gboolean wg_measure_is_duration (WgMeasure measure);
gboolean wg_measure_more_is_better (WgMeasure measure);
/* A total does; a rate or a share does not. */
gboolean wg_measure_grows_with_work (WgMeasure measure);
/* Sectors, unless they are alike for different kernels that another count tells apart. */
WgMeasure wg_measure_choose_count (const GPtrArray *reports);
/* The first of sectors, bank passes and instructions in which two runs differ, or WG_N_MEASURES. */
WgMeasure wg_measure_find_difference (const WgReport *a, const WgReport *b);
/* Whether any of @reports has an estimate to show. */
gboolean wg_measure_any_estimate (const GPtrArray *reports);
/* What WG_MEASURE_AUTO means for @reports. Where they have only estimates, time is WG_MEASURE_ESTIMATE too.
 */
WgMeasure wg_measure_resolve (WgMeasure measure, const GPtrArray *reports);

/* A run that failed, or has an error finding, has no reading. Only WG_MEASURE_ESTIMATE reads the estimate. */
WgReading wg_measure_read (WgMeasure measure, const WgReport *report);
/* The time or rate that the estimate gives. */
WgReading wg_measure_read_estimate (WgMeasure measure, const WgReport *report);
/* What a chart shows: as wg_measure_read, but a run that no GPU timed gives its estimate. */
WgReading wg_measure_read_best (WgMeasure measure, const WgReport *report);
/* @work a second, with its range. It is not known if there is no work. */
WgReading wg_reading_make_rate (double work, WgReading duration);
/* Why a run has no reading: in a word or two, and in full. */
const char *wg_measure_get_verdict (WgMeasure measure, const WgReport *report);
char *wg_measure_explain_absence (WgMeasure measure, const WgReport *report);

/* Three digits and a unit: "15.0 ms". A tick drops needless zeros: "15 ms". */
char *wg_measure_format (WgMeasure measure, double value);
char *wg_measure_format_tick (WgMeasure measure, double value);
/* With "≈" unless it was measured or wholly counted. An estimate has only two digits. */
char *wg_measure_format_reading (WgMeasure measure, WgReading reading);
/* To two digits, which is all that an estimate is good for. */
double wg_measure_round_estimate (double value);
char *wg_measure_format_ms (double time_ms);
/* "9.07 TFLOP/s, 14 % of peak", by whichever of bytes and arithmetic comes nearer its peak. NULL unless a GPU
 * timed the run. */
char *wg_measure_format_rate (const WgReport *report);
