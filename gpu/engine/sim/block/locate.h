/* Finds the array and the pattern of a warp's access, and moves its words. */
#pragma once

#include "gpu/engine/sim/block/block.h"

typedef uint64_t WgVector __attribute__ ((vector_size (32), aligned (1), may_alias));
typedef uint32_t WgWordVector __attribute__ ((vector_size (32), aligned (1), may_alias));

/* access.c. NULL if the lanes are too far apart to have one. */
WgPattern *wg_warp_learn_pattern (WgBlock *block, const WgWarp *self, const WgOp *op, uint32_t lanes);

/* A 32-bit address wraps within its window. */
static inline uint64_t
wg_op_make_address (const WgOp *op, uint64_t held)
{
  if (op->widths[op->n_results] == WG_WIDTH_64)
    return held + op->offset;
  return (op->offset & ~(uint64_t) UINT32_MAX) + (uint32_t) (held + op->offset);
}

/* An op nearly always goes to the same array as the last time. */
WG_HOT uint32_t
wg_block_find_place (WgBlock *block, const WgOp *op, uint64_t address)
{
  uint32_t *last = &block->last_places[op->pattern_index];
  if (G_LIKELY (address - block->targets[*last].address < block->targets[*last].bytes))
    return *last;
  uint32_t place = wg_layout_find_address (block->layout, address);
  if (place != WG_NO_PLACE)
    *last = place;
  return place;
}

/* Whether all @lanes go to one array, aligned and in bounds. If so, @access describes that. */
WG_HOT gboolean
wg_warp_locate (WgBlock *block, const WgWarp *self, const WgOp *op, uint32_t lanes, WgAccess *access)
{
  const uint8_t *held = self->registers + op->call.slots[op->n_results];
  gboolean is_wide = op->widths[op->n_results] == WG_WIDTH_64;
  uint32_t leader = wg_lanes_first (lanes);
  uint64_t first = is_wide ? ((const uint64_t *) held)[leader] : ((const uint32_t *) held)[leader];
  uint64_t address = wg_op_make_address (op, first);
  uint32_t place = wg_block_find_place (block, op, address);
  WgPattern **last = &block->last_patterns[op->pattern_index];
  if (G_UNLIKELY (place == WG_NO_PLACE)) {
    *last = NULL;
    return FALSE;
  }

  WgPattern *pattern = *last;
  gboolean fits = pattern != NULL &&
                  (op->repeats_pattern ||
                   (pattern->lanes == lanes &&
                    (is_wide ? wg_pattern_fits_64 (pattern, (const uint64_t *) held, first)
                             : wg_pattern_fits_32 (pattern, (const uint32_t *) held, (uint32_t) first))));
  if (G_UNLIKELY (!fits))
    *last = pattern = wg_warp_learn_pattern (block, self, op, lanes);

  const WgTarget *target = &block->targets[place];
  int64_t base = (int64_t) (address - target->address);
  *access = (WgAccess){ op->variant, place, wg_warp_line (self, op), self->index, base, pattern, op->traits };
  return pattern != NULL && base + pattern->lowest >= 0 &&
         base + pattern->highest + pattern->bytes <= (int64_t) target->bytes &&
         (((address | pattern->all_bits) & (pattern->bytes - 1)) | (op->banned_spaces & target->space_bit)) ==
             0;
}

/* How each eight lanes' words lie. */
typedef enum {
  WG_WORDS_SCATTERED,
  WG_WORDS_IN_A_ROW,
  WG_WORDS_ALIKE,
} WgWords;

WG_HOT WgWords
wg_pattern_find_words (const WgPattern *pattern, const WgOp *op)
{
  return pattern->runs_in_eights && op->parts == 1 ? WG_WORDS_IN_A_ROW
         : pattern->repeats_in_eights              ? WG_WORDS_ALIKE
                                                   : WG_WORDS_SCATTERED;
}

/* With @bytes a constant, each memcpy here is one instruction, and the loops become vector code. */
WG_HOT void
wg_load_words (uint8_t *restrict values, const uint8_t *restrict first, const int32_t *deltas, WgWords words,
               size_t bytes)
{
  size_t lanes_a_vector = sizeof (WgVector) / bytes;
  if (words == WG_WORDS_IN_A_ROW) {
#pragma GCC unroll 8
    for (size_t lane = 0; lane < WG_WARP_LANES; lane += lanes_a_vector)
      *(WgVector *) (values + lane * bytes) = *(const WgVector *) (first + deltas[lane]);
  } else if (words == WG_WORDS_ALIKE) {
#pragma GCC unroll 8
    for (size_t lane = 0; lane < WG_WARP_LANES; lane += lanes_a_vector) {
      uint64_t word = wg_bits_read (first + deltas[lane / 8 * 8], bytes, FALSE);
      if (bytes == sizeof word)
        *(WgVector *) (values + lane * bytes) = (WgVector){ 0 } + word;
      else
        *(WgWordVector *) (values + lane * bytes) = (WgWordVector){ 0 } + (uint32_t) word;
    }
  } else {
#pragma GCC unroll 32
    for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
      memcpy (values + lane * bytes, first + deltas[lane], bytes);
  }
}

/* Loads parts of 4 or 8 bytes, for the inactive lanes too. */
WG_HOT void
wg_warp_load_whole (WgWarp *self, const WgOp *op, const uint8_t *first, const int32_t *deltas, WgWords words)
{
  if (G_LIKELY (op->parts == 1 && op->part_bytes == 4)) {
    wg_load_words (self->registers + op->call.slots[0], first, deltas, words, 4);
    return;
  }
  for (uint32_t part = 0; part < op->parts; part++, first += op->part_bytes) {
    if (op->part_bytes == 4)
      wg_load_words (self->registers + op->call.slots[part], first, deltas, words, 4);
    else
      wg_load_words (self->registers + op->call.slots[part], first, deltas, words, 8);
  }
}
