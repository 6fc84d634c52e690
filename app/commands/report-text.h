/* A run's report as text for a terminal. */
#pragma once

#include "app/base/terminal.h"
#include "gpu/jobs/job.h"

char *wg_report_text_format (const WgRun *run);
/* The launch, and its time if a GPU has measured that. */
void wg_report_text_add_heading (GString *text, const WgRun *run);
/* why-text.c. Its estimate; or the whole report, if that has a mistake. */
char *wg_report_text_format_why (const WgRun *run);

/* A line for each finding, as a compiler would write it. */
char *wg_report_text_format_findings (const WgReport *report);
void wg_report_text_add_finding (GString *text, const WgReport *report, const WgFinding *finding);

/* Says on standard error why the reference could not be used. @report must have a note of that. */
void wg_report_text_warn_of_reference (const WgReport *report);
/* The exit status for one launch, after that message if it is due. */
WgExit wg_report_text_conclude (const WgReport *report);
