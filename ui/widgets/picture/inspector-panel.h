/* The selection, in words and numbers. */
#pragma once

#include "ui/widgets/common/panel.h"

#define WG_TYPE_INSPECTOR_PANEL (wg_inspector_panel_get_type ())
G_DECLARE_FINAL_TYPE (WgInspectorPanel, wg_inspector_panel, WG, INSPECTOR_PANEL, WgPanel)

/* The height of the tallest text that it has shown for this run and view, at this width. So it does not go up
 * and down with each step of the playhead. */
int32_t wg_inspector_panel_measure_text (WgInspectorPanel *self);
