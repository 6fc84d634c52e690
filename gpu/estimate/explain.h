/* The parts of an estimate that are for people: what each line costs, and what would help. */
#pragma once

#include "gpu/estimate/times.h"

/* lines.c. The first gives each op's share of the time after the launch, and the part that most of it goes
 * to. */
double wg_work_find_share (const WgDemand *demand, const WgTimes *times, const WgFigures *sum, uint32_t op,
                           WgPart *part);
void wg_estimate_add_lines (WgEstimate *self, const WgDemand *demand, const WgTimes *times);

/* remedies.c */
void wg_estimate_add_remedies (WgEstimate *self, const WgDemand *demand, const WgTimes *times,
                               const WgOccupancy *occupancy);
