/* Whether two runs solve a problem of one size, so that a ratio of their totals means something. */
#pragma once

#include "gpu/model/report.h"

gboolean wg_same_work (const WgReport *a, const WgReport *b);
/* Whether two kernels look like ways to solve one problem: they declare the same work, or their arrays match
 * in their sizes, or in their names and those of the constants. */
gboolean wg_same_problem (const WgReport *a, const WgReport *b);
