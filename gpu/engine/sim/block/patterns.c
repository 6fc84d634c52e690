/* Recognises how a warp's addresses lie. */
#include "gpu/engine/sim/block/patterns.h"

#include "gpu/engine/sim/alu/alu.h"

/* Each lane is compared with all that follow it, in vector code. An inactive one is like no other. */
WG_HOT uint32_t
find_representatives (const int32_t *deltas, uint32_t lanes)
{
  int32_t keys[WG_WARP_LANES];
  int32_t later[WG_WARP_LANES] = { 0 };
  int32_t earlier[WG_WARP_LANES] = { 0 };
  for (int32_t lane = 0; lane < WG_WARP_LANES; lane++)
    keys[lane] = lanes >> lane & 1 ? deltas[lane] : INT32_MIN + lane;
  for (int32_t other = 0; other < WG_WARP_LANES; other++) {
    int32_t key = keys[other];
#pragma GCC unroll 8
    for (int32_t lane = 0; lane < WG_WARP_LANES; lane++) {
      later[lane] |= (keys[lane] == key) & (other > lane);
      earlier[lane] |= (keys[lane] == key) & (other < lane);
    }
  }

  uint32_t inner = 0;
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
    inner |= (uint32_t) (later[lane] & earlier[lane]) << lane;
  return lanes & ~inner;
}

WG_HOT void
describe (WgPattern *pattern, const int32_t *deltas, uint32_t lanes, uint32_t bytes)
{
  *pattern = (WgPattern){ .lanes = lanes, .bytes = bytes, .runs_in_eights = TRUE, .repeats_in_eights = TRUE };
  pattern->all_bytes = wg_lanes_count (lanes) * bytes;
  gboolean rises = TRUE;
  WG_FOR_EACH_LANE (lane, lanes) {
    rises &= lane == wg_lanes_first (lanes) || deltas[lane] > pattern->highest;
    pattern->deltas[lane] = deltas[lane];
    pattern->enabled[lane] = -1;
    pattern->lowest = MIN (pattern->lowest, deltas[lane]);
    pattern->highest = MAX (pattern->highest, deltas[lane]);
    pattern->all_bits |= (uint32_t) deltas[lane];
  }
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++) {
    int32_t step = deltas[lane] - deltas[lane / 8 * 8];
    pattern->runs_in_eights &= step == (int32_t) (lane % 8 * bytes);
    pattern->repeats_in_eights &= step == 0;
  }
  pattern->representatives = rises ? lanes : find_representatives (deltas, lanes);
}

WG_VECTORIZED WgPattern *
wg_patterns_find (WgPatterns *self, const int32_t *deltas, uint32_t lanes, uint32_t bytes)
{
  uint32_t hash = lanes + bytes;
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
    hash += (uint32_t) deltas[lane] * (0x9E3779B1U * (2 * lane + 1) ^ lane << 9);
  WgPattern **entry = &self->by_hash[(hash * 0x85EBCA6BU >> 16) % WG_MAX_PATTERNS];

  WgPattern *known = *entry;
  if (known != NULL && known->lanes == lanes && known->bytes == bytes &&
      memcmp (known->deltas, deltas, sizeof known->deltas) == 0)
    return known;
  if (self->n_known == WG_MAX_PATTERNS)
    return NULL;

  *entry = &self->known[self->n_known++];
  describe (*entry, deltas, lanes, bytes);
  return *entry;
}

void
wg_patterns_clear (WgPatterns *self)
{
  self->n_known = 0;
  memset (self->by_hash, 0, sizeof self->by_hash);
}
