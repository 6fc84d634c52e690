/* What an observer needs to know of the ops by which lanes exchange values. */
#pragma once

#include "gpu/engine/sim/block/block.h"

/* The operand that each lane contributes. __syncwarp has none. */
#define WG_EXCHANGE_VALUE 3

/* The lanes whose values @lane will get from the @op that it has reached: one, for a shuffle. */
uint32_t wg_exchange_find_partners (const WgWarp *warp, const WgOp *op, uint32_t lane);

static inline gboolean
wg_exchange_is_shuffle (WgExchangeKind kind)
{
  return kind >= WG_EXCHANGE_SHUFFLE_UP && kind <= WG_EXCHANGE_SHUFFLE_INDEX;
}
