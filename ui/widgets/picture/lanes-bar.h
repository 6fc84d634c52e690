/* The Lanes page's controls, which lie in the bar above the canvas. On other pages it only offers to ask
 * where the selected element came from. It needs "playback". */
#pragma once

#include "ui/widgets/common/panel.h"

#define WG_TYPE_LANES_BAR (wg_lanes_bar_get_type ())
G_DECLARE_FINAL_TYPE (WgLanesBar, wg_lanes_bar, WG, LANES_BAR, WgPanel)
