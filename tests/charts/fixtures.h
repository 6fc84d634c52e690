/* Made-up runs, for testing how charts treat them. No figure here was measured. */
#pragma once

#include "gpu/model/estimate.h"
#include "ui/charts/chart.h"

#define assert_says(scene, part) g_assert_nonnull (fixture_find_label (scene, part))
#define assert_never_says(scene, part) g_assert_null (fixture_find_label (scene, part))

GPtrArray *fixture_list_new (void);
/* Appends a complete run of the simulator, with 100 sectors and blocks of 16 x 16. */
WgReport *fixture_add_counted (GPtrArray *reports, const char *title);
/* Appends a run that did 2e9 operations on 1e8 bytes, on a "Test GPU" whose peaks are 1e13 and 1e12 a second.
 */
WgReport *fixture_add_timed (GPtrArray *reports, const char *title, double time_ms);
/* It is likely to take 0.8 to 1.25 times @time_ms, for 2e9 operations on 4e9 bytes at L1 and 1e8 in device
 * memory, which limits it. The peaks are those above, with 2e12 bytes a second for L2 and 8e12 for L1. */
WgEstimate *fixture_give_estimate (WgReport *report, double time_ms);
/* Appends a run of the simulator that has that estimate, and declares no work. */
WgReport *fixture_add_estimated (GPtrArray *reports, const char *title, double time_ms);
void fixture_add_error (WgReport *report, WgFindingKind kind, const char *message);

WgScene *fixture_draw (WgChart chart);
/* The first label that holds @part, or NULL. */
const WgLabel *fixture_find_label (const WgScene *scene, const char *part);
