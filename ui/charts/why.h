/* What the Why chart offers beyond other charts: quoted source lines, and room for buttons. Any thread may
 * call these. */
#pragma once

#include "gpu/jobs/job.h"
#include "gpu/model/estimate.h"
#include "ui/charts/chart.h"

/* The chart lists no more remedies than this. */
#define WG_WHY_MAX_REMEDIES 4
/* Each remedy is a row, by its index. The offer of the kernel's large size is the row after those. */
#define WG_WHY_LARGE_SIZE_ROW WG_WHY_MAX_REMEDIES
#define WG_WHY_N_ROWS (WG_WHY_MAX_REMEDIES + 1)

/* The run that a Why chart explains: the current one, or else the first that has an estimate, or else the
 * first. NULL if there are none. */
const WgReport *wg_why_get_report (const WgChart *chart);
/* The estimate of @report, unless the run failed or has a mistake. @report and the result may be NULL. */
const WgEstimate *wg_why_get_estimate (const WgReport *report);

/* Puts up to WG_CHART_MAX_QUOTES lines in @lines, the costliest first, and returns how many. */
uint32_t wg_why_rank_lines (const WgEstimate *estimate, const WgLineCost **lines);
/* Gives @chart the text of the costliest lines of @run, which a report does not hold. */
void wg_why_quote_lines (WgChart *chart, const WgRun *run);
/* "Line 9: about 92 % of the time (Atomics)", and then its note. The caller frees it. */
char *wg_why_describe_line (const WgLineCost *line, const char *main_file);
/* "92 %" or "<1 %". The caller frees it. */
char *wg_why_format_share (double share);

/* The label of a row's button, or NULL if @chart has no such row. */
const char *wg_why_get_button_label (const WgChart *chart, uint32_t row);
/* The row that a hit of the chart's scene stands for, or WG_WHY_N_ROWS. Its right end is free for a button.
 */
uint32_t wg_why_get_row (const WgHit *hit);
