/* Which run each bar of a Compare chart is held against. An estimate is only ever held against an estimate.
 * Only this folder uses it. */
#pragma once

#include "ui/charts/plot.h"

typedef struct {
  WgPlot *plot;
  const WgPlotRun *baseline;           /* of measurements or counts; either may be NULL */
  const WgPlotRun *estimated_baseline; /* of estimates */
} WgRatios;

WgRatios wg_ratios_make (WgPlot *plot);

/* "4.00×", or "" if @run has no baseline. The text belongs to the plot's scene. */
const char *wg_ratios_format (const WgRatios *self, const WgPlotRun *run);
/* Appends " · Speed-up against “Naive”", if there is a baseline. */
void wg_ratios_name_baselines (const WgRatios *self, GString *explanation);
/* Says in the small print why runs have no ratio, or have another baseline. */
void wg_ratios_add_notes (const WgRatios *self);
