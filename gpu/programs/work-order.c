/* Advances the clocks of the host and the streams by CUDA's rules. */
#include "gpu/programs/work-order.h"

static WgWorkClock *
new_clock (void)
{
  return g_array_new (FALSE, TRUE, sizeof (uint64_t));
}

static uint64_t *
get_entry (WgWorkClock *self, uint32_t stream)
{
  if (stream >= self->len)
    g_array_set_size (self, stream + 1);
  return &g_array_index (self, uint64_t, stream);
}

gboolean
wg_work_clock_covers (const WgWorkClock *self, WgTicket ticket)
{
  return ticket.number <= (ticket.stream < self->len ? g_array_index (self, uint64_t, ticket.stream) : 0);
}

void
wg_work_clock_join (WgWorkClock *self, const WgWorkClock *other)
{
  for (uint32_t i = 0; i < other->len; i++) {
    uint64_t *entry = get_entry (self, i);
    *entry = MAX (*entry, g_array_index (other, uint64_t, i));
  }
}

void
wg_work_order_init (WgWorkOrder *self)
{
  *self = (WgWorkOrder){ new_clock (), new_clock (), new_clock (), new_clock (),
                         g_array_new (FALSE, FALSE, sizeof (uint32_t)) };
}

void
wg_work_order_clear (WgWorkOrder *self)
{
  g_array_unref (self->host);
  g_array_unref (self->all);
  g_array_unref (self->legacy);
  g_array_unref (self->blocking);
  g_array_unref (self->unused);
}

/* A destroyed stream's index is used again once its work has been waited for, so that clocks stay short. */
static uint32_t
choose_index (WgWorkOrder *self)
{
  for (guint i = 0; i < self->unused->len; i++) {
    uint32_t index = g_array_index (self->unused, uint32_t, i);
    if (wg_work_clock_covers (self->host, (WgTicket){ index, *get_entry (self->all, index) })) {
      g_array_remove_index_fast (self->unused, i);
      return index;
    }
  }
  g_array_set_size (self->all, self->all->len + 1);
  return self->all->len - 1;
}

void
wg_work_order_add_stream (WgWorkOrder *self, WgStreamOrder *stream, WgStreamKind kind)
{
  *stream = (WgStreamOrder){ kind, choose_index (self), new_clock () };
}

void
wg_work_order_remove_stream (WgWorkOrder *self, WgStreamOrder *stream)
{
  g_array_append_val (self->unused, stream->index);
  g_clear_pointer (&stream->clock, g_array_unref);
}

WgTicket
wg_work_order_queue (WgWorkOrder *self, WgStreamOrder *stream, const WgWorkClock *after)
{
  wg_work_clock_join (stream->clock, self->host);
  if (after != NULL)
    wg_work_clock_join (stream->clock, after);
  if (stream->kind < WG_STREAM_NON_BLOCKING)
    wg_work_clock_join (stream->clock, stream->kind == WG_STREAM_LEGACY ? self->blocking : self->legacy);

  WgTicket ticket = { stream->index, ++*get_entry (self->all, stream->index) };
  *get_entry (stream->clock, stream->index) = ticket.number;
  if (stream->kind < WG_STREAM_NON_BLOCKING)
    wg_work_clock_join (self->blocking, stream->clock);
  if (stream->kind == WG_STREAM_LEGACY)
    wg_work_clock_join (self->legacy, stream->clock);
  return ticket;
}

const WgWorkClock *
wg_work_order_get_end (const WgWorkOrder *self, const WgStreamOrder *stream)
{
  return stream->kind == WG_STREAM_LEGACY ? self->blocking : stream->clock;
}
