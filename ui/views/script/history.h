/* What has happened to each element of an array by a moment of the script, and what the lanes of an
 * event touch. Any thread may call this. */
#pragma once

#include "ui/views/script/script.h"

/* One lane's part in a move. */
typedef struct {
  uint32_t move; /* or WG_NO_MOVE */
  uint32_t lane;
} WgLaneMove;

typedef struct {
  gboolean is_loaded; /* FALSE for an output or a shared cell that nothing has stored to */
  gboolean has_value;
  uint64_t bits;
  WgLaneMove write; /* the latest in the window that has been played */
  WgLaneMove read;  /* of a global array, the first of the latest phase that read it */
} WgElementState;

WgElementState wg_history_look_up (const WgScript *script, const WgCursor *cursor, uint32_t array,
                                   uint64_t element);

/* The first element from @element on that the window touches, or WG_NO_ELEMENT. Of a shared array only the
 * written ones count; of a global one, only as many as can be drawn. */
uint64_t wg_history_next_touched (const WgScript *script, uint32_t array, uint64_t element);

/* The first access to the element in the window that is, or is not, a write. */
WgLaneMove wg_history_find_first (const WgScript *script, uint32_t array, uint64_t element, gboolean written);

/* The element that starts @byte into a lane's access: its index, which is outside the array if the lane was
 * skipped, and its value. The value is FALSE if the access does not cover a whole element. */
int64_t wg_event_element (const WgScript *script, const WgEvent *event, uint32_t lane, uint32_t byte);
gboolean wg_event_value (const WgScript *script, const WgEvent *event, uint32_t lane, uint32_t byte,
                         uint64_t *bits);
/* How many elements a lane's access reaches. */
uint32_t wg_event_count_elements (const WgScript *script, const WgEvent *event);
/* Of the lanes that were skipped, those out of bounds. The rest were misaligned. */
uint32_t wg_event_find_outside (const WgScript *script, const WgEvent *event);
/* The load that the element @byte into a lane's store was copied from, or NULL; and where in that load. */
const WgEvent *wg_event_find_source (const WgScript *script, const WgEvent *event, uint32_t lane,
                                     uint32_t byte, uint32_t *source_byte);

/* The accesses that the value of a lane's store or atomic was worked out from. There are none if they are too
 * many to have been kept, and none for other events. */
uint32_t wg_event_count_inputs (const WgEvent *event, uint32_t lane);
const WgEvent *wg_event_get_input (const WgScript *script, const WgEvent *event, uint32_t lane,
                                   uint32_t index);

/* The type to show @bits of @array as: its own, unless they are a whole number kept in a part of a dynamic
 * array of floats. Read as a float, that would be a subnormal too small to occur. */
WgElement wg_script_value_type (const WgScript *script, uint32_t array, uint64_t bits);
