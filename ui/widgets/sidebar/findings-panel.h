/* The verdict on a run, its findings, and what the kernel printed. */
#pragma once

#include "ui/widgets/common/panel.h"

#define WG_TYPE_FINDINGS_PANEL (wg_findings_panel_get_type ())
G_DECLARE_FINAL_TYPE (WgFindingsPanel, wg_findings_panel, WG, FINDINGS_PANEL, WgPanel)

/* Whether the list would reach below the scrolled window that holds the panel, with that at its top. */
gboolean wg_findings_panel_overflows (WgFindingsPanel *self);
/* The height of the list at @width. */
int32_t wg_findings_panel_measure_list (WgFindingsPanel *self, int32_t width);
/* Moves the list to @place, or with NULL back under the verdict. */
void wg_findings_panel_place_list (WgFindingsPanel *self, AdwBin *place);
