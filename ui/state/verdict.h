/* What can honestly be said of the latest job, in words. */
#pragma once

#include "ui/base/report-verdict.h"
#include "ui/state/run-controller.h"

/* Main thread only. The caller clears it. */
WgVerdict wg_verdict_make (WgRunController *runs);
/* Whether a new verdict is probably a moment away. The last one should then stay on screen, or the sidebar
 * would jump at every edit. */
gboolean wg_verdict_is_imminent (WgRunController *runs);
