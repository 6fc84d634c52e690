/* Sums a run of products, as in “sum += a[k] * b[k]” unrolled, without leaving the processor's registers. */
#pragma once

#include "gpu/engine/sim/block/locate.h"

#include <math.h>

/* Where the members of an open family of loads read. */
typedef struct {
  const uint8_t *first; /* the head's first lane; NULL if each must take the general way */
  uint64_t offset;      /* the head's */
  WgWords words;
  int32_t deltas[WG_WARP_LANES];
} WgFamily;

WG_HOT const uint8_t *
wg_family_locate (const WgFamily *self, const WgOp *member)
{
  return self->first + (int64_t) (member->offset - self->offset);
}

/* Each term is two loads and an fma. If a NaN comes out, nothing is changed: the ops themselves must choose
 * it. */
#define WG_PRODUCTS(name, Real, fuse)                                                                        \
  WG_HOT gboolean name (uint8_t *registers, const WgOp *ops, const WgFamily *a, WgWords a_words,             \
                        const WgFamily *b, WgWords b_words)                                                  \
  {                                                                                                          \
    const WgOp *end = ops + WG_TERM_OPS * (size_t) ops->n_terms;                                             \
    Real sums[WG_WARP_LANES];                                                                                \
    memcpy (sums, registers + ops[2].call.slots[3], sizeof sums);                                            \
    for (const WgOp *term = ops; term < end; term += WG_TERM_OPS) {                                          \
      Real x[WG_WARP_LANES];                                                                                 \
      Real y[WG_WARP_LANES];                                                                                 \
      wg_load_words ((uint8_t *) x, wg_family_locate (a, term), a->deltas, a_words, sizeof (Real));          \
      wg_load_words ((uint8_t *) y, wg_family_locate (b, term + 1), b->deltas, b_words, sizeof (Real));      \
      _Pragma ("GCC unroll 8") for (size_t lane = 0; lane < WG_WARP_LANES; lane++) sums[lane] =              \
          fuse (x[lane], y[lane], sums[lane]);                                                               \
    }                                                                                                        \
    uint32_t has_nan = 0;                                                                                    \
    for (size_t lane = 0; lane < WG_WARP_LANES; lane++)                                                      \
      has_nan |= isnan (sums[lane]);                                                                         \
    if (has_nan == 0)                                                                                        \
      memcpy (registers + end[-1].call.slots[0], sums, sizeof sums);                                         \
    return has_nan == 0;                                                                                     \
  }

WG_PRODUCTS (wg_sum_float_products, float, fmaf)
WG_PRODUCTS (wg_sum_double_products, double, fma)

/* Whether it has run the terms that begin with @ops. A row times a column gets a loop of its own. */
WG_HOT gboolean
wg_sum_products (uint8_t *registers, const WgOp *ops, const WgFamily *families)
{
  const WgFamily *a = &families[ops[0].family];
  const WgFamily *b = &families[ops[1].family];
  if (a->first == NULL || b->first == NULL)
    return FALSE;
  if (ops->part_bytes == sizeof (double))
    return wg_sum_double_products (registers, ops, a, a->words, b, b->words);
  if (a->words == WG_WORDS_ALIKE && b->words == WG_WORDS_IN_A_ROW)
    return wg_sum_float_products (registers, ops, a, WG_WORDS_ALIKE, b, WG_WORDS_IN_A_ROW);
  if (a->words == WG_WORDS_IN_A_ROW && b->words == WG_WORDS_ALIKE)
    return wg_sum_float_products (registers, ops, a, WG_WORDS_IN_A_ROW, b, WG_WORDS_ALIKE);
  return wg_sum_float_products (registers, ops, a, a->words, b, b->words);
}
