/* Counts requests, sectors and bank passes for each line and array; advises uncoalesced and bank-conflict. */
#pragma once

#include "gpu/engine/checks/finding-log.h"

typedef enum {
  WG_TALLY_LOADS,
  WG_TALLY_STORES,
  WG_TALLY_ATOMICS,
  WG_N_TALLIES,
} WgTallyKind;

typedef struct {
  uint64_t requests;
  uint64_t cost;
  uint64_t fewest;
  uint64_t bytes;

  /* The first of the most wasteful requests, as an example. */
  uint32_t worst_waste;
  uint64_t worst_position;
  int64_t worst_offset;
  WgMoment worst;
} WgTally;

typedef struct {
  WgFindingLog *log;
  uint32_t n_lines;
  WgTally (**lines)[WG_N_TALLIES]; /* by line, then by array; NULL for a line with no access */
} WgTrafficCheck;

void wg_traffic_check_init (WgTrafficCheck *self, WgFindingLog *log, uint32_t n_lines);
void wg_traffic_check_clear (WgTrafficCheck *self);
void wg_traffic_check_merge (WgTrafficCheck *self, const WgTrafficCheck *other);

/* Adds to @lines, which has an entry for each, and to the report's arrays, and notes its advice. */
void wg_traffic_check_finish (WgTrafficCheck *self, WgCounters *lines, WgReport *report);

/* The rare parts of observing. */
void wg_traffic_check_open_line (WgTrafficCheck *self, WgLineIndex line);
void wg_traffic_check_price (WgPattern *pattern, uint32_t index);

/* @count requests cost as much as this one. */
WG_HOT void
wg_traffic_check_observe (WgTrafficCheck *self, const WgAccess *access, uint64_t count)
{
  const WgLaunchArray *array = &self->log->launch->arrays[access->array];
  WgPattern *pattern = access->pattern;
  gboolean writes = wg_access_kind_writes (access->kind);
  uint32_t index = (uint32_t) access->base % WG_SECTOR_BYTES;
  if (array->array.space == WG_SPACE_SHARED)
    index = (writes ? WG_SHARED_STORE_PRICES : WG_SHARED_LOAD_PRICES) +
            (index + array->shared_offset) % WG_BANK_BYTES;
  if (G_UNLIKELY (pattern->prices[index].cost == 0))
    wg_traffic_check_price (pattern, index);
  if (G_UNLIKELY (self->lines[access->line] == NULL))
    wg_traffic_check_open_line (self, access->line);

  WgPrice price = pattern->prices[index];
  WgTallyKind kind = access->kind >= WG_ACCESS_ATOMIC ? WG_TALLY_ATOMICS
                     : writes                         ? WG_TALLY_STORES
                                                      : WG_TALLY_LOADS;
  WgTally *tally = &self->lines[access->line][access->array][kind];
  tally->requests += access->continues ? 0 : count;
  tally->cost += count * price.cost;
  tally->fewest += count * price.fewest;
  tally->bytes += count * pattern->all_bytes;

  uint32_t waste = price.cost - price.fewest;
  if (G_UNLIKELY (waste > tally->worst_waste)) {
    uint32_t thread = access->warp * WG_WARP_LANES + wg_lanes_first (pattern->lanes);
    tally->worst_waste = waste;
    tally->worst_position = self->log->position;
    tally->worst_offset = access->base;
    tally->worst = wg_finding_log_moment (self->log, thread, access->line);
  }
}
