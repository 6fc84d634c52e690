/* What charts say in words about a run, and about where their numbers came from. Any thread may call these,
 * and the caller frees whatever is not const. */
#pragma once

#include "ui/charts/measure.h"

/* What an expert would want to know before trusting a time. */
typedef enum {
  WG_CAVEAT_LAUNCH_BOUND,
  WG_CAVEAT_FITS_IN_L2,
  WG_CAVEAT_NEAR_WATCHDOG,
  WG_CAVEAT_UNSETTLED,
  WG_N_CAVEATS,
} WgCaveat;

gboolean wg_caveat_applies (WgCaveat caveat, const WgReport *report);
const char *wg_caveat_get_mark (WgCaveat caveat); /* "†" */
/* @report is one that it applies to. */
char *wg_caveat_explain (WgCaveat caveat, const WgReport *report);

/* "Limit: Device memory". */
char *wg_describe_limit (const WgEstimate *estimate);
/* All of a run's figures, in several lines of plain text. */
char *wg_describe_run (const WgReport *report, const char *name);

/* A line for each engine, GPU, CUDA version and method among @reports, and for each GPU that is estimated. */
GPtrArray *wg_describe_sources (const GPtrArray *reports, WgMeasure measure, gboolean recorded);
