/* Tries changes on a copy of a launch's demand, to see what each would gain. */
#pragma once

#include "gpu/estimate/explain.h"

typedef struct {
  WgEstimate *estimate;
  const WgDemand *demand;
  const WgTimes *times;
  const WgOccupancy *occupancy;
  WgFigures sum;
} WgAdviser;

/* Works out a block's times anew, after the ops or the number of blocks in @changed have been changed. */
void wg_adviser_settle (const WgAdviser *self, WgDemand *changed);
/* Keeps @remedy if @changed is faster by enough, and takes its message either way. */
void wg_adviser_offer (const WgAdviser *self, WgRemedy remedy, const WgDemand *changed);

/* Whether the blocks have added up their updates of the hot spot already, so that only fewer blocks make
 * fewer. */
gboolean wg_demand_updates_once_a_block (const WgDemand *self);

/* remedies-launch.c */
void wg_adviser_try_launches (const WgAdviser *self);
