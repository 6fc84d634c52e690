/* Answers the runtime's calls about streams and events, by moving the clocks of work-order.c. */
#include "gpu/programs/streams.h"

#include "gpu/programs/call-planner.h"
#include "gpu/programs/work.h"

#include <glib/gi18n.h>

/* Handles count up from here. They are never used again, so one that has been destroyed is known as such. */
#define FIRST_HANDLE 0x57470000

typedef struct {
  WgStreamOrder order;
  uint64_t flags;
  uint64_t priority;
  uint32_t number; /* as in WgCallPlacement */
} Stream;

typedef struct {
  uint64_t flags;
  WgWorkClock *clock; /* NULL until it is recorded */
  WgTicket ticket;
  int64_t time_ns;
} Event;

struct WgStreams {
  Stream legacy;
  GHashTable *streams;        /* by handle */
  GHashTable *thread_streams; /* each thread's own default stream, by the thread's number */
  GHashTable *events;         /* by handle */
  uint64_t n_handles;
  uint32_t n_others; /* that there have been, beside the default stream */

  WgCallPlanner *planner;
  const Stream *latest; /* that of the request in hand, or else of the one before; or NULL */

  /* While a host function runs, the host's clock is its stream's. This is the one to go back to. */
  WgWorkClock *clock_outside;
  uint32_t n_host_functions;

  /* A cudaEventElapsedTime that was not ready, until the program's next call. */
  WgCallSite early_call;
  WgTicket early_ticket;
};

static void
free_stream (void *data)
{
  g_autofree Stream *stream = data;
  g_clear_pointer (&stream->order.clock, g_array_unref);
}

static void
free_event (void *data)
{
  g_autofree Event *event = data;
  g_clear_pointer (&event->clock, g_array_unref);
}

WgStreams *
wg_streams_new (WgWorkOrder *order)
{
  WgStreams *self = g_new0 (WgStreams, 1);
  wg_work_order_add_stream (order, &self->legacy.order, WG_STREAM_LEGACY);
  self->streams = g_hash_table_new_full (NULL, NULL, NULL, free_stream);
  self->thread_streams = g_hash_table_new_full (NULL, NULL, NULL, free_stream);
  self->events = g_hash_table_new_full (NULL, NULL, NULL, free_event);
  self->planner = wg_call_planner_new (order);
  return self;
}

void
wg_streams_free (WgStreams *self)
{
  g_array_unref (self->legacy.order.clock);
  g_hash_table_unref (self->streams);
  g_hash_table_unref (self->thread_streams);
  g_hash_table_unref (self->events);
  g_clear_pointer (&self->clock_outside, g_array_unref);
  wg_call_planner_free (self->planner);
  g_free (self);
}

gboolean
wg_streams_are_unused (const WgStreams *self)
{
  return self->n_others == 0;
}

static gboolean
was_handed_out (const WgStreams *self, uint64_t handle)
{
  return handle - FIRST_HANDLE < self->n_handles;
}

static Stream *
add_stream (WgServer *self, GHashTable *table, uint64_t key, uint64_t flags)
{
  Stream *stream = g_new0 (Stream, 1);
  stream->flags = flags;
  wg_work_order_add_stream (&self->order, &stream->order,
                            flags == WG_BRANCH_FLAGS        ? WG_STREAM_BRANCH
                            : flags & cudaStreamNonBlocking ? WG_STREAM_NON_BLOCKING
                                                            : WG_STREAM_BLOCKING);
  g_hash_table_insert (table, GSIZE_TO_POINTER (key), stream);
  stream->number = ++self->streams->n_others;
  return stream;
}

static Stream *
find_stream (WgServer *self, const WgRequest *request)
{
  WgStreams *streams = self->streams;
  if (request->stream == (uint64_t) cudaStreamLegacy)
    return &streams->legacy;
  if (request->stream != (uint64_t) cudaStreamPerThread)
    return g_hash_table_lookup (streams->streams, GSIZE_TO_POINTER (request->stream));
  Stream *own = g_hash_table_lookup (streams->thread_streams, GSIZE_TO_POINTER (request->thread));
  return own != NULL ? own : add_stream (self, streams->thread_streams, request->thread, 0);
}

cudaError_t
wg_server_find_stream (WgServer *self, WgQuestion *question)
{
  WgStreams *streams = self->streams;
  if (streams->latest != NULL && self->execution->n_calls < WG_MAX_LISTED_CALLS)
    wg_call_planner_pass_over (streams->planner, &streams->latest->order);

  Stream *stream = find_stream (self, &question->request);
  streams->latest = stream;
  if (stream == NULL)
    return wg_question_fail (
        question, cudaErrorInvalidResourceHandle,
        g_strdup (was_handed_out (self->streams, question->request.stream)
                      ? _ ("its stream has been destroyed")
                      : _ ("its stream was never created; call cudaStreamCreate first")));
  question->stream = &stream->order;

  WgCallPlacement *placement = &question->call.placement;
  WgRequestKind kind = question->request.kind;
  placement->stream = stream->number;
  if (kind == WG_REQUEST_RECORD_EVENT || kind == WG_REQUEST_FOLLOW_EVENT)
    placement->task = WG_TASK_EVENT;
  else if (kind == WG_REQUEST_BLAS)
    placement->task = WG_TASK_KERNEL;
  return cudaSuccess;
}

void
wg_server_place_call (WgServer *self, WgRuntimeCall *call)
{
  const Stream *stream = self->streams->latest;
  const WgLaunchGroup *group =
      call->launch == WG_NO_LAUNCH ? NULL : self->execution->launches->pdata[call->launch];
  wg_call_planner_place (self->streams->planner, call, stream != NULL ? &stream->order : NULL,
                         group != NULL ? group->report : NULL, self->device);
}

void
wg_server_wait (WgServer *self, const WgWorkClock *clock)
{
  wg_work_clock_join (self->order.host, clock);
  if (self->streams->clock_outside == NULL)
    wg_server_retire_work (self);
  else
    wg_server_review_work (self);
}

cudaError_t
wg_server_create_stream (WgServer *self, WgQuestion *question)
{
  uint64_t handle = question->reply.numbers[0] = FIRST_HANDLE + self->streams->n_handles++;
  add_stream (self, self->streams->streams, handle, question->request.numbers[0])->priority =
      question->request.numbers[1];
  return cudaSuccess;
}

/* It does not wait for the stream's work. */
cudaError_t
wg_server_destroy_stream (WgServer *self, WgQuestion *question)
{
  if (!was_handed_out (self->streams, question->request.stream))
    return wg_question_fail (question, cudaErrorInvalidResourceHandle,
                             g_strdup (_ ("a default stream cannot be destroyed")));
  self->streams->latest = NULL;
  wg_work_order_remove_stream (&self->order, g_steal_pointer (&question->stream));
  g_hash_table_remove (self->streams->streams, GSIZE_TO_POINTER (question->request.stream));
  return cudaSuccess;
}

cudaError_t
wg_server_describe_stream (WgServer *self, WgQuestion *question)
{
  const Stream *stream = find_stream (self, &question->request);
  question->reply.numbers[0] = stream->flags;
  question->reply.numbers[1] = stream->priority;
  return cudaSuccess;
}

cudaError_t
wg_server_wait_for_stream (WgServer *self, WgQuestion *question)
{
  wg_server_wait (self, wg_work_order_get_end (&self->order, question->stream));
  return cudaSuccess;
}

cudaError_t
wg_server_wait_for_device (WgServer *self, WgQuestion *question G_GNUC_UNUSED)
{
  wg_server_wait (self, self->order.all);
  return cudaSuccess;
}

/* A host function may tell the rest of the program that it has run, which is as good as a wait. So its clock
 * is taken back only in a program that has no means to do that. */
cudaError_t
wg_server_begin_host_function (WgServer *self, WgQuestion *question)
{
  WgStreams *streams = self->streams;
  wg_work_order_queue (&self->order, question->stream, NULL);
  if (streams->n_host_functions++ == 0 && !wg_host_source_can_signal (self->source))
    streams->clock_outside = g_array_copy (self->order.host);
  wg_server_wait (self, question->stream->clock);
  return cudaSuccess;
}

cudaError_t
wg_server_end_host_function (WgServer *self, WgQuestion *question G_GNUC_UNUSED)
{
  WgStreams *streams = self->streams;
  if (streams->n_host_functions == 0 || --streams->n_host_functions > 0 || streams->clock_outside == NULL)
    return cudaSuccess;
  g_array_set_size (self->order.host, 0);
  wg_work_clock_join (self->order.host, streams->clock_outside);
  g_clear_pointer (&streams->clock_outside, g_array_unref);
  wg_server_review_work (self);
  return cudaSuccess;
}

cudaError_t
wg_server_create_event (WgServer *self, WgQuestion *question)
{
  Event event = { question->request.numbers[0] };
  uint64_t handle = question->reply.numbers[0] = FIRST_HANDLE + self->streams->n_handles++;
  g_hash_table_insert (self->streams->events, GSIZE_TO_POINTER (handle), g_memdup2 (&event, sizeof event));
  return cudaSuccess;
}

/* The event in the request's number @index. NULL, with the reason in @question, if there is none. */
static Event *
find_event (const WgServer *self, WgQuestion *question, uint32_t index)
{
  uint64_t handle = question->request.numbers[index];
  Event *event = g_hash_table_lookup (self->streams->events, GSIZE_TO_POINTER (handle));
  if (event == NULL)
    question->reason = g_strdup (was_handed_out (self->streams, handle)
                                     ? _ ("its event has been destroyed")
                                     : _ ("its event was never created; call cudaEventCreate first"));
  return event;
}

cudaError_t
wg_server_destroy_event (WgServer *self, WgQuestion *question)
{
  if (find_event (self, question, 0) == NULL)
    return cudaErrorInvalidResourceHandle;
  g_hash_table_remove (self->streams->events, GSIZE_TO_POINTER (question->request.numbers[0]));
  return cudaSuccess;
}

cudaError_t
wg_server_record_event (WgServer *self, WgQuestion *question)
{
  Event *event = find_event (self, question, 0);
  if (event == NULL)
    return cudaErrorInvalidResourceHandle;
  event->ticket = wg_work_order_queue (&self->order, question->stream, NULL);
  g_clear_pointer (&event->clock, g_array_unref);
  event->clock = g_array_copy (question->stream->clock);
  event->time_ns = g_get_monotonic_time () * 1000 + self->clock_shift_ns;
  return cudaSuccess;
}

/* To wait for an event that has not been recorded succeeds, and waits for nothing. */
cudaError_t
wg_server_wait_for_event (WgServer *self, WgQuestion *question)
{
  const Event *event = find_event (self, question, 0);
  if (event == NULL)
    return cudaErrorInvalidResourceHandle;
  if (event->clock != NULL)
    wg_server_wait (self, event->clock);
  return cudaSuccess;
}

cudaError_t
wg_server_follow_event (WgServer *self, WgQuestion *question)
{
  const Event *event = find_event (self, question, 0);
  if (event == NULL)
    return cudaErrorInvalidResourceHandle;
  wg_work_order_queue (&self->order, question->stream, event->clock);
  return cudaSuccess;
}

static const Event *
find_timed_event (const WgServer *self, WgQuestion *question, uint32_t index)
{
  const Event *event = find_event (self, question, index);
  if (event == NULL || (event->clock != NULL && !(event->flags & cudaEventDisableTiming)))
    return event;
  const char *const reasons[2][2] = {
    { _ ("its start event was never recorded; call cudaEventRecord for it before the work"),
      _ ("its end event was never recorded; call cudaEventRecord for it after the work") },
    { _ ("its start event was created with cudaEventDisableTiming"),
      _ ("its end event was created with cudaEventDisableTiming") },
  };
  question->reason = g_strdup (reasons[event->clock != NULL][index]);
  return NULL;
}

/* The start is not held to a wait of its own: in practice it is over long before the end. */
cudaError_t
wg_server_measure_events (WgServer *self, WgQuestion *question)
{
  WgStreams *streams = self->streams;
  const Event *start = find_timed_event (self, question, 0);
  const Event *end = start == NULL ? NULL : find_timed_event (self, question, 1);
  if (end == NULL)
    return cudaErrorInvalidResourceHandle;

  if (!wg_work_clock_covers (self->order.host, end->ticket)) {
    gboolean asks_again = streams->early_call.name != NULL &&
                          streams->early_ticket.stream == end->ticket.stream &&
                          streams->early_ticket.number == end->ticket.number;
    if (!asks_again) {
      wg_server_judge_early_time (self, NULL);
      streams->early_call = wg_question_get_site (question);
      streams->early_ticket = end->ticket;
      return cudaErrorNotReady;
    }
    streams->early_call.name = NULL;
    wg_server_wait (self, end->clock);
  }
  question->reply.numbers[0] = (uint64_t) (end->time_ns - start->time_ns);
  return cudaSuccess;
}

void
wg_server_judge_early_time (WgServer *self, const WgQuestion *next)
{
  WgCallSite *call = &self->streams->early_call;
  if (call->name == NULL || (next != NULL && next->request.kind == WG_REQUEST_ELAPSED_TIME &&
                             wg_location_equal (next->call.location, call->location)))
    return;
  wg_server_report (
      self, WG_FINDING_MISSING_WAIT, call->location,
      g_strdup_printf (
          _ ("%s is called before its end event has been waited for, so it gives cudaErrorNotReady and no time; call cudaEventSynchronize for that event first"),
          call->name));
  call->name = NULL;
}
