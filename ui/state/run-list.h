/* The runs that the Timing page charts. Main thread only.
 *
 * It has one signal, "changed", which is emitted once for all the changes of a turn of the main loop. */
#pragma once

#include "gpu/model/report.h"

#include <gio/gio.h>

/* How many runs are kept of those that the window made as the user edited. Pinned ones do not count. */
#define WG_RUN_LIST_HISTORY 10

typedef enum {
  WG_RUN_FROM_WINDOW,
  WG_RUN_FROM_SWEEP,
  WG_RUN_FROM_FILE,
} WgRunOrigin;

/* A new array with a reference to each of @reports. The caller unrefs it. */
GPtrArray *wg_run_list_copy_reports (const GPtrArray *reports);

#define WG_TYPE_RUN_LIST (wg_run_list_get_type ())
G_DECLARE_FINAL_TYPE (WgRunList, wg_run_list, WG, RUN_LIST, GObject)

WgRunList *wg_run_list_new (void);

/* Of WgReport, oldest first. The indices below are into this. */
const GPtrArray *wg_run_list_get_reports (WgRunList *self);
/* Those that belong in one comparison. Turning to an unrelated kernel leaves out the runs from before, but
 * for the pinned ones and the baseline, until the user turns back. The caller unrefs the array. */
GPtrArray *wg_run_list_copy_related (WgRunList *self);

/* It refs @report, which replaces an earlier run of the same launch, unless that is a pinned time or came
 * from a file. One from the window becomes the current run. */
void wg_run_list_add (WgRunList *self, WgReport *report, WgRunOrigin origin);
void wg_run_list_remove (WgRunList *self, guint index);
/* Removes all but the pinned runs and the current one. */
void wg_run_list_clear (WgRunList *self);
/* Also pins it. An empty @label brings back the name that the charts make. */
void wg_run_list_rename (WgRunList *self, guint index, const char *label);

gboolean wg_run_list_is_pinned (WgRunList *self, guint index);
void wg_run_list_set_pinned (WgRunList *self, guint index, gboolean pinned);

/* These may be NULL. */
WgReport *wg_run_list_get_current (WgRunList *self);
void wg_run_list_forget_current (WgRunList *self);
WgReport *wg_run_list_get_baseline (WgRunList *self);
void wg_run_list_set_baseline (WgRunList *self, WgReport *report);
