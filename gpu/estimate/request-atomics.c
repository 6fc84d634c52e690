/* Prices atomics, whose cost depends on how many of them want one address. */
#include "gpu/estimate/request.h"

/* One slice of L2 has this many neighbouring bytes. */
#define SLICE_BYTES 512
#define MAX_TALLIES (1 << 16)
/* Of the tries of two warps that update the same floats in shared memory, about this share spoil each other.
 */
#define CLASHING_SHARE 0.3
/* No more warps than this are between their read and their swap at once. */
#define MOST_CLASHING_WARPS 8

/* How many lanes before @lane have an address that is the same in the bits of @mask. */
static uint32_t
count_earlier (const WgRequest *self, uint32_t lane, uint64_t mask)
{
  uint32_t count = 0;
  WG_FOR_EACH_LANE (other, self->lanes & wg_lanes_below (lane))
    count += ((self->addresses[other] ^ self->addresses[lane]) & mask) == 0;
  return count;
}

double
wg_request_price_shared_atomic (WgRequest *self, uint32_t broadcast_passes)
{
  const double *ns = self->sm->ns;
  WgLastAccess *last = &self->sm->last_accesses[self->index];
  uint8_t in_bank[WG_BANKS] = { 0 };
  uint32_t passes = 0;
  WG_FOR_EACH_LANE (lane, self->lanes) {
    uint64_t address = self->addresses[lane];
    uint32_t n_in_bank = ++in_bank[address / WG_BANK_BYTES % WG_BANKS];
    passes = MAX (passes, n_in_bank);
    last->lowest = last->lowest == 0 ? address : MIN (last->lowest, address);
    last->highest = MAX (last->highest, address);
  }
  /* Lanes that count in one place are served together. */
  passes = self->plan->is_count || self->plan->is_combined ? broadcast_passes : passes;
  self->sum->cost += self->weight * passes;
  self->sum->fewest += self->weight;
  if (self->op->type < WG_PTX_F16 && self->op->part_bytes == WG_BANK_BYTES) {
    wg_request_charge (self, WG_UNIT_L1, passes * ns[WG_COST_PASS]);
    return 2 * ns[WG_COST_SHARED_LATENCY] + passes * ns[WG_COST_PASS];
  }

  /* Any other is a loop that reads, adds and swaps, until no other thread has come between. */
  double n_addresses = (double) (last->highest - last->lowest) / self->bytes + 1;
  double rounds =
      passes * (1 + CLASHING_SHARE * (MIN (self->meter->block->n_warps, MOST_CLASHING_WARPS) - 1) *
                        MIN (wg_lanes_count (self->lanes) / n_addresses, 1));
  wg_request_charge (self, WG_UNIT_L1, rounds * ns[WG_COST_SHARED_RETRY]);
  double latency_ns = passes * (3 * ns[WG_COST_SHARED_LATENCY] + ns[WG_COST_BRANCH_LATENCY]);
  self->sum->wait_ns += self->weight * latency_ns;
  self->warp->clock_ns = MAX (self->warp->clock_ns, self->at_ns) + latency_ns;
  return latency_ns;
}

/* NULL if there are so many that none can be hot. */
static WgAtomicTally *
find_tally (const WgRequest *self, uint64_t address)
{
  WgSm *sm = self->sm;
  void *key = GSIZE_TO_POINTER (address / SLICE_BYTES);
  WgAtomicTally *tally = g_hash_table_lookup (sm->atomics, key);
  if (tally == NULL && g_hash_table_size (sm->atomics) < MAX_TALLIES) {
    g_hash_table_insert (sm->atomics, key, tally = g_new0 (WgAtomicTally, 1));
    int64_t offset = (int64_t) (address - sm->code->layout->places[self->work->stream / 2].address);
    *tally = (WgAtomicTally){ { .op = self->index, .offset = offset, .is_one_address = TRUE }, address };
  }
  if (tally == NULL)
    return NULL;

  tally->residents = tally->group == sm->group ? tally->residents : 0;
  tally->group = sm->group;
  tally->n_blocks += !wg_lanes_have (tally->residents, self->meter->place);
  tally->residents |= 1U << self->meter->place;
  tally->spot.is_one_address &= address == tally->first_address;
  return tally;
}

/* L2 serves the different words of a sector at once, and lanes with one address one after the other. */
uint32_t
wg_request_note_global_atomic (WgRequest *self)
{
  const double *ns = self->sm->ns;
  gboolean is_in_loop = self->sm->loops->innermost[self->warp->previous] != WG_NO_LOOP;
  gboolean is_tested = (self->op->traits.role & WG_ROLE_OBSERVES) && is_in_loop;
  self->sm->takes_tickets |= is_tested && self->op->variant == WG_ACCESS_ATOMIC;
  self->sm->effort += wg_lanes_count (self->lanes);

  uint32_t lanes = self->plan->is_combined ? 1U << wg_lanes_first (self->lanes) : self->lanes;
  uint32_t rounds[WG_WARP_LANES];
  uint32_t n_turns = 0;
  WG_FOR_EACH_LANE (lane, lanes) {
    rounds[lane] = count_earlier (self, lane, UINT64_MAX);
    gboolean joins_sector = FALSE;
    gboolean joins_slice = FALSE;
    WG_FOR_EACH_LANE (other, lanes & wg_lanes_below (lane)) {
      uint64_t differing =
          rounds[other] == rounds[lane] ? self->addresses[other] ^ self->addresses[lane] : UINT64_MAX;
      joins_sector |= differing < WG_SECTOR_BYTES;
      joins_slice |= differing < SLICE_BYTES;
    }
    n_turns += !joins_sector;

    WgAtomicTally *tally = self->sm->compares_neighbours ? NULL : find_tally (self, self->addresses[lane]);
    if (tally == NULL)
      continue;
    /* A float's sum must be there before the next can be added, and other sectors are served meanwhile. */
    tally->spot.busy_ns += joins_sector ? 0 : self->weight * ns[WG_COST_HOT_ATOMIC];
    tally->float_ns += joins_slice || self->op->type < WG_PTX_F16 ? 0 : self->weight * ns[WG_COST_HOT_FLOAT];
    tally->spot.updates += self->weight * (self->plan->is_combined ? wg_lanes_count (self->lanes) : 1);
    tally->may_retry |= is_tested && self->op->variant != WG_ACCESS_ATOMIC;
  }
  return n_turns;
}
