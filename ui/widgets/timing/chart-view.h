/* A chart on screen. It asks for the height that the chart needs, and gives a run's numbers on hover. The
 * arrow keys move between runs too. A Why chart gets a button on each of its remedies.
 *
 * Signal: run-activated (WgReport *report), for a click or Enter. */
#pragma once

#include "ui/charts/chart.h"

#include <adwaita.h>

#define WG_TYPE_CHART_VIEW (wg_chart_view_get_type ())
G_DECLARE_FINAL_TYPE (WgChartView, wg_chart_view, WG, CHART_VIEW, GtkWidget)

/* Keeps the reports, but not @chart's title and what it goes across, which must be NULL. */
void wg_chart_view_set_chart (WgChartView *self, const WgChart *chart);
const WgChart *wg_chart_view_get_chart (WgChartView *self);

/* What is drawn at the present size and in the present colours. It lasts until either changes. */
const WgScene *wg_chart_view_get_scene (WgChartView *self);
WgViewport wg_chart_view_get_viewport (WgChartView *self);

/* As a click at that point of the scene does. */
void wg_chart_view_activate_at (WgChartView *self, WgPoint point);
