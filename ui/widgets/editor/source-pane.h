/* The kernel's source, or the files of a folder, and its PTX, following the playhead. */
#pragma once

#include "ui/state/program-session.h"
#include "ui/widgets/common/panel.h"

#define WG_TYPE_SOURCE_PANE (wg_source_pane_get_type ())
G_DECLARE_FINAL_TYPE (WgSourcePane, wg_source_pane, WG, SOURCE_PANE, WgPanel)

/* Call it once the pane is in its window, which gains the groups of actions "file" and "source". */
void wg_source_pane_start_editing (WgSourcePane *self, WgProgramSession *program);
/* Beside the Why chart, each line has its estimated cost, and the costliest stands in for the playhead's. */
void wg_source_pane_set_shows_costs (WgSourcePane *self, gboolean shows_costs);
/* While a lesson's question is open, no line has a finding, a figure or a cost. */
void wg_source_pane_set_hides_results (WgSourcePane *self, gboolean hides_results);
/* While this widget is visible, the PTX stands beside the source instead of in a tab. */
GtkWidget *wg_source_pane_get_ptx_half (WgSourcePane *self);
