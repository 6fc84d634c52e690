/* All the checks that watch one worker of the simulator. */
#pragma once

#include "gpu/engine/checks/aliases.h"
#include "gpu/engine/checks/divergence.h"
#include "gpu/engine/checks/races.h"
#include "gpu/engine/checks/totals.h"
#include "gpu/engine/checks/traffic.h"

typedef struct {
  WgFindingLog *log;
  WgRaces races;
  WgTrafficCheck traffic;
  WgDivergence divergence;
  WgAliases aliases;
  WgTotals totals;
  uint32_t busy[WG_MAX_WARPS]; /* the lanes that have touched an array, or tried to */
  uint64_t idle_threads;
} WgChecks;

typedef struct {
  WgRacesSetup races;
  uint32_t n_lines;
  uint32_t n_segments;
} WgChecksSetup;

WgChecks *wg_checks_new (WgFindingLog *log, const WgChecksSetup *setup);
void wg_checks_free (WgChecks *self);

void wg_checks_begin_block (WgChecks *self);
void wg_checks_end_block (WgChecks *self);

/* Adds another worker's counts to these. */
void wg_checks_merge (WgChecks *self, WgChecks *other);
/* Fills in the report's counters, and gives the log the advice. @listings has each segment's code. */
void wg_checks_finish (WgChecks *self, const WgListing *listings, WgReport *report);

WG_HOT void
wg_checks_observe (WgChecks *self, const WgAccess *access)
{
  self->busy[access->warp] |= access->pattern->lanes;
  wg_traffic_check_observe (&self->traffic, access, 1);
  wg_races_observe (&self->races, access);
  if (G_UNLIKELY (access->traits.alias != 0))
    wg_aliases_observe (&self->aliases, access);
}
