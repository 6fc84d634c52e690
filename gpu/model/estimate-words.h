/* An estimate in words, for the terminal and the window alike. The caller frees what is not const. */
#pragma once

#include "gpu/model/estimate.h"
#include "gpu/model/report.h"

/* "Device memory". */
const char *wg_part_get_title (WgPart part);

/* The limit in a plain sentence: "Updates queue for one address". */
const char *wg_estimate_get_headline (const WgEstimate *self);
/* "An estimate for the NVIDIA H100: about 8 ms, likely 7 to 10 ms." It says so if the costs are scaled. */
char *wg_estimate_format_summary (const WgEstimate *self);
/* What stands beside a part's busy time, such as "34 MB" or "16384 blocks"; or NULL. @report has an estimate.
 */
char *wg_report_format_part_note (const WgReport *report, WgPart part);

/* Two digits, which is all that an estimate is good for: "4.6 µs", "120 ms", "1.1 s". */
char *wg_estimate_format_ms (double time_ms);
/* "up to 3.2 × as fast". */
char *wg_remedy_format_gain (const WgRemedy *self);
/* Its message with its line, as a heading: "Line 9: add up within the warp…". */
char *wg_remedy_format (const WgRemedy *self, const char *main_file);
