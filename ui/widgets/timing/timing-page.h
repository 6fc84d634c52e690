/* The Timing page: what limits the current run, charts of the runs made so far, sweeps, and the recordings of
 * built-in kernels.
 *
 * Its "kind" property is the chart that is shown: "why", "compare", "sweep", "shapes", "timeline" or
 * "roofline". */
#pragma once

#include "ui/charts/measure.h"
#include "ui/state/run-list.h"
#include "ui/widgets/common/panel.h"
#include "ui/widgets/program/calls-card.h"

#define WG_TYPE_TIMING_PAGE (wg_timing_page_get_type ())
G_DECLARE_FINAL_TYPE (WgTimingPage, wg_timing_page, WG, TIMING_PAGE, WgPanel)

gboolean wg_timing_page_shows_why (WgTimingPage *self);
/* Its end child is an empty AdwBin, hidden until the window puts the source there, beside the Why chart. */
GtkPaned *wg_timing_page_get_panes (WgTimingPage *self);

WgRunList *wg_timing_page_get_runs (WgTimingPage *self);
WgCallsCard *wg_timing_page_get_calls_card (WgTimingPage *self);

/* Lays a results file's runs over those that are there, once it has been read. */
void wg_timing_page_open_results (WgTimingPage *self, GFile *file);
void wg_timing_page_save_results (WgTimingPage *self, GFile *file);

/* These take the chart of the user's runs, or the recording if that is all there is to see. */
void wg_timing_page_copy (WgTimingPage *self);
void wg_timing_page_export (WgTimingPage *self);

/* Shows the recording at @path alone, or with NULL the user's runs again. WG_N_MEASURES keeps the measure. */
void wg_timing_page_feature (WgTimingPage *self, const char *path, WgMeasure measure);
/* The measure of the chart that would be copied; and its recording's path, which the caller frees, or NULL
 * for the user's runs. */
char *wg_timing_page_describe (WgTimingPage *self, WgMeasure *measure);
