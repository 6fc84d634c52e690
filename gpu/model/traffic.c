/* What one warp's access costs: sectors in global memory, passes over the banks in shared memory. */
#include "gpu/model/traffic.h"

#include "gpu/model/lanes.h"

/* How many different values of address >> @shift the active lanes have. */
static uint32_t
count_distinct (const int64_t *addresses, uint32_t active, uint32_t shift)
{
  int64_t seen[WG_WARP_LANES];
  int64_t highest = INT64_MIN;
  uint32_t n_seen = 0;
  /* Where each piece is among those, from 1, by a hash of it. Only two with one hash need a search. */
  uint8_t places[UINT8_MAX + 1] = { 0 };

  WG_FOR_EACH_LANE (lane, active) {
    int64_t piece = addresses[lane] >> shift;
    uint8_t *place = &places[(uint64_t) piece * 0x9E3779B97F4A7C15U >> 56];
    uint32_t unsearched = piece > highest ? 0 : *place;
    while (unsearched > 0 && seen[unsearched - 1] != piece)
      unsearched--;
    if (unsearched == 0) {
      seen[n_seen++] = piece;
      *place = (uint8_t) n_seen;
    }
    highest = MAX (highest, piece);
  }
  return n_seen;
}

WgTraffic
wg_traffic_count_sectors (const int64_t *addresses, uint32_t active, uint32_t bytes)
{
  uint32_t distinct_bytes = count_distinct (addresses, active, 0) * bytes;
  return (WgTraffic){
    .cost = count_distinct (addresses, active, wg_log2 (WG_SECTOR_BYTES)),
    .fewest = (distinct_bytes + WG_SECTOR_BYTES - 1) / WG_SECTOR_BYTES,
    .distinct_bytes = distinct_bytes,
  };
}

/* Whether every lane asks for the same address as the lane whose number differs in the bit @partner. */
static gboolean
lanes_pair_up (const int64_t *addresses, uint32_t active, uint32_t partner)
{
  WG_FOR_EACH_LANE (lane, active) {
    if (wg_lanes_have (active, lane ^ partner) && addresses[lane] != addresses[lane ^ partner])
      return FALSE;
  }
  return TRUE;
}

/* One pass moves 128 bytes, so wide accesses are served a half or a quarter of the warp at a time. Twice as
 * many lanes go together if they read in pairs. */
static uint32_t
lanes_served_together (const int64_t *addresses, uint32_t active, uint32_t bytes, gboolean writes)
{
  if (bytes <= WG_BANK_BYTES)
    return WG_WARP_LANES;

  uint32_t lanes = WG_BANKS * WG_BANK_BYTES / bytes;
  gboolean are_paired = lanes_pair_up (addresses, active, 1) || lanes_pair_up (addresses, active, 2);
  return are_paired && !writes ? 2 * lanes : lanes;
}

/* A bank gives one word in each pass, to all lanes that want it. An aligned access of several words competes
 * with the same lanes in each of its banks, so its first word stands for it. */
static uint32_t
serve_group (const int64_t *addresses, uint32_t group, uint32_t first_pass, uint8_t *passes)
{
  int64_t words[WG_BANKS][WG_WARP_LANES];
  uint8_t n_words[WG_BANKS] = { 0 };
  uint32_t n_passes = 0;

  WG_FOR_EACH_LANE (lane, group) {
    int64_t word = addresses[lane] >> wg_log2 (WG_BANK_BYTES);
    uint32_t bank = (uint32_t) word % WG_BANKS;
    uint32_t pass = 0;
    while (pass < n_words[bank] && words[bank][pass] != word)
      pass++;
    if (pass == n_words[bank])
      words[bank][n_words[bank]++] = word;
    if (passes != NULL)
      passes[lane] = (uint8_t) (first_pass + pass);
    n_passes = MAX (n_passes, pass + 1);
  }
  return n_passes;
}

WgTraffic
wg_traffic_count_passes (const int64_t *addresses, uint32_t active, uint32_t bytes, gboolean writes,
                         uint8_t *passes)
{
  WgTraffic traffic = { .distinct_bytes = count_distinct (addresses, active, 0) * bytes };
  uint32_t together = lanes_served_together (addresses, active, bytes, writes);

  for (uint32_t first = 0; first < WG_WARP_LANES; first += together) {
    uint32_t group = active & wg_lanes_below (together) << first;
    if (group == 0)
      continue;
    traffic.cost += serve_group (addresses, group, traffic.cost, passes);
    traffic.fewest++;
  }
  return traffic;
}
