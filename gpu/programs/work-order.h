/* Which of a program's work is sure to be over before which other: happens-before, by vector clocks.
 *
 * The host and each stream are threads in this order. All the host's threads count as one, since their own
 * locks and joins are not seen: what one has waited for, another may have been told of. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* For each stream, how many pieces of its work are known to be over. */
typedef GArray WgWorkClock; /* of uint64_t */

/* Names one piece of work. */
typedef struct {
  uint32_t stream;
  uint64_t number; /* from 1 */
} WgTicket;

typedef enum {
  WG_STREAM_LEGACY,   /* the default stream, which takes turns with every blocking one */
  WG_STREAM_BLOCKING, /* also a thread's own default stream */
  WG_STREAM_NON_BLOCKING,
  WG_STREAM_BRANCH, /* a non-blocking one that a graph has for the while */
} WgStreamKind;

typedef struct {
  WgStreamKind kind;
  uint32_t index;
  WgWorkClock *clock; /* what is over once its latest work is */
} WgStreamOrder;

typedef struct {
  WgWorkClock *host;     /* what has been waited for */
  WgWorkClock *all;      /* what has been queued */
  WgWorkClock *legacy;   /* what a blocking stream's next work follows */
  WgWorkClock *blocking; /* what the legacy stream's next work follows */
  GArray *unused;        /* of uint32_t: the indices of destroyed streams */
} WgWorkOrder;

gboolean wg_work_clock_covers (const WgWorkClock *self, WgTicket ticket);
/* Makes @self cover all that @other does. */
void wg_work_clock_join (WgWorkClock *self, const WgWorkClock *other);

void wg_work_order_init (WgWorkOrder *self);
void wg_work_order_clear (WgWorkOrder *self);
void wg_work_order_add_stream (WgWorkOrder *self, WgStreamOrder *stream, WgStreamKind kind);
void wg_work_order_remove_stream (WgWorkOrder *self, WgStreamOrder *stream);

/* Puts a piece of work at the end of @stream. It also follows @after, unless that is NULL. */
WgTicket wg_work_order_queue (WgWorkOrder *self, WgStreamOrder *stream, const WgWorkClock *after);
/* What the host knows once it has waited for @stream. */
const WgWorkClock *wg_work_order_get_end (const WgWorkOrder *self, const WgStreamOrder *stream);
