/* The heading over one of two launches that lie side by side. */
#pragma once

#include "ui/state/guide.h"

#include <gtk/gtk.h>

/* Gives @label the name of @side, and what sets its run on @page apart from the other's. */
void wg_pair_heading_show (GtkLabel *label, const WgLessonStep *step, WgRunController *const runs[WG_N_SIDES],
                           uint32_t page, WgSide side);
