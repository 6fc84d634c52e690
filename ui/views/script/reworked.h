/* Which array a block reworks, if any. rounds.c builds its table from the answer. */
#pragma once

#include "ui/views/script/script.h"

/* One or two stretches of elements, of the same length. */
typedef struct {
  uint32_t n_buffers;
  uint32_t arrays[2];
  int64_t first_elements[2];
  uint32_t length;
} WgReworked;

/* FALSE if no array of one dimension is written from other elements of itself, or of a twin, in two steps or
 * more. */
gboolean wg_reworked_find (WgReworked *self, const WgScript *script);
/* Where the first element of a lane's access lies. FALSE if that is in neither buffer. */
gboolean wg_reworked_locate (const WgReworked *self, const WgScript *script, const WgEvent *event,
                             uint32_t lane, uint32_t *buffer, uint32_t *column);
