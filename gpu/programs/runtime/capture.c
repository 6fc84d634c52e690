/* Takes the work of streams that are being captured, and makes a graph of it. */
#include "graph.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct {
  cudaGraph_t graph;
  cudaStream_t origin;
  pthread_t thread;
  enum cudaStreamCaptureMode mode;
  int has_blocking_stream;
  int is_broken;
} Capture;

/* A stream that is being captured, or an event that was recorded in one. */
typedef struct Member Member;
struct Member {
  uint64_t handle;
  int is_stream;
  Capture *capture;
  WgNodes last; /* what work after it depends on */
  Member *next;
};

static Member *captured;
static __thread WgNodeWork *recording;

void
wg_record_into (WgNodeWork *work)
{
  recording = work;
}

static Member *
find_member (uint64_t handle)
{
  Member *member = captured;
  while (member != NULL &&
         (member->handle != handle || (handle == (uint64_t) cudaStreamPerThread &&
                                       !pthread_equal (member->capture->thread, pthread_self ()))))
    member = member->next;
  return member;
}

static Member *
add_member (uint64_t handle, int is_stream, Capture *capture)
{
  Member *member = wg_resize (NULL, sizeof *member);
  *member = (Member){ handle, is_stream, capture, .next = captured };
  WgMessage flags = { { WG_REQUEST_DESCRIBE_STREAM, .stream = handle } };
  if (is_stream && wg_send (&flags) == cudaSuccess)
    capture->has_blocking_stream |= !(flags.reply.numbers[0] & cudaStreamNonBlocking);
  __atomic_store_n (&captured, member, __ATOMIC_RELAXED);
  return member;
}

static void
add_node (Member *stream, WgNodeWork work)
{
  cudaGraphNode_t node = wg_graph_add (stream->capture->graph, work, stream->last.items, stream->last.count);
  stream->last.count = 0;
  wg_nodes_add (&stream->last, &node, 1);
}

static cudaError_t
break_capture (const char *call, Capture *capture, WgRefusal refusal)
{
  capture->is_broken = 1;
  return wg_refuse (call, refusal, 0);
}

static void
record_event (const Member *stream, uint64_t handle)
{
  Member *event = find_member (handle);
  event = event != NULL ? event : add_member (handle, 0, stream->capture);
  event->capture = stream->capture;
  event->last.count = 0;
  wg_nodes_add (&event->last, stream->last.items, stream->last.count);
}

/* A stream that waits for a captured event joins the capture. */
static cudaError_t
follow_event (const char *call, Member *stream, const WgRequest *request)
{
  const Member *event = find_member (request->numbers[0]);
  if (event == NULL || (stream != NULL && stream->capture != event->capture))
    return break_capture (call, stream->capture, WG_REFUSAL_CAPTURE_ISOLATION);
  stream = stream != NULL ? stream : add_member (request->stream, 1, event->capture);
  wg_nodes_add (&stream->last, event->last.items, event->last.count);
  return cudaSuccess;
}

/* The memory of a graph's own is allocated at once, and lasts. */
static cudaError_t
take_from_stream (const char *call, Member *stream, WgMessage *message)
{
  WgRequestKind kind = message->request.kind;
  WgNodeWork work = { kind == WG_REQUEST_COPY  ? cudaGraphNodeTypeMemcpy
                      : kind == WG_REQUEST_SET ? cudaGraphNodeTypeMemset
                                               : cudaGraphNodeTypeKernel };
  if (stream->capture->is_broken)
    return wg_refuse (call, WG_REFUSAL_CAPTURE_BROKEN, 0);
  if (message->request.waits)
    return break_capture (call, stream->capture, WG_REFUSAL_WHILE_CAPTURING);

  if (kind == WG_REQUEST_RECORD_EVENT) {
    record_event (stream, message->request.numbers[0]);
  } else if (kind == WG_REQUEST_FOLLOW_EVENT) {
    return follow_event (call, stream, &message->request);
  } else if (kind == WG_REQUEST_ALLOCATE || kind == WG_REQUEST_FREE) {
    add_node (stream,
              (WgNodeWork){ kind == WG_REQUEST_FREE ? cudaGraphNodeTypeMemFree : cudaGraphNodeTypeMemAlloc });
    message->request.numbers[5] = 1;
    return kind == WG_REQUEST_FREE ? cudaSuccess : wg_send (message);
  } else {
    wg_node_work_add_request (&work, message);
    add_node (stream, work);
  }
  return cudaSuccess;
}

static int
is_queued (const WgRequest *request)
{
  WgRequestKind kind = request->kind;
  return kind == WG_REQUEST_COPY || kind == WG_REQUEST_SET || kind == WG_REQUEST_LAUNCH ||
         kind == WG_REQUEST_BLAS || kind == WG_REQUEST_RECORD_EVENT || kind == WG_REQUEST_FOLLOW_EVENT ||
         kind == WG_REQUEST_WAIT_FOR_STREAM || kind == WG_REQUEST_BEGIN_HOST_FUNCTION ||
         (kind == WG_REQUEST_HINT && request->numbers[2] != 0) ||
         ((kind == WG_REQUEST_ALLOCATE || kind == WG_REQUEST_FREE) && request->numbers[1] == WG_MEMORY_POOL);
}

/* Whether a call outside @capture's streams would have to wait for their work, which is never done. */
static int
disturbs (const Capture *capture, const WgRequest *request)
{
  if (is_queued (request))
    return request->stream == (uint64_t) cudaStreamLegacy && capture->has_blocking_stream;
  if (request->kind == WG_REQUEST_WAIT_FOR_DEVICE)
    return 1;
  return (request->kind == WG_REQUEST_ALLOCATE || request->kind == WG_REQUEST_FREE) &&
         capture->mode != cudaStreamCaptureModeRelaxed && pthread_equal (capture->thread, pthread_self ());
}

static int
take_message (const char *call, WgMessage *message, cudaError_t *status)
{
  const WgRequest *request = &message->request;
  Member *stream = is_queued (request) ? find_member (request->stream) : NULL;
  if (stream != NULL) {
    *status = take_from_stream (call, stream, message);
    return 1;
  }
  if (request->kind == WG_REQUEST_FOLLOW_EVENT && find_member (request->numbers[0]) != NULL) {
    *status = follow_event (call, NULL, request);
    return 1;
  }
  for (const Member *member = captured; member != NULL; member = member->next) {
    if (disturbs (member->capture, request)) {
      *status = break_capture (call, member->capture,
                               is_queued (request) ? WG_REFUSAL_DEFAULT_WHILE_CAPTURING
                                                   : WG_REFUSAL_WHILE_CAPTURING);
      return 1;
    }
  }
  return 0;
}

int
wg_capture_take (const char *call, WgMessage *message, cudaError_t *status)
{
  if (recording != NULL && is_queued (&message->request)) {
    wg_node_work_add_request (recording, message);
    return 1;
  }
  if (__atomic_load_n (&captured, __ATOMIC_RELAXED) == NULL)
    return 0;
  wg_lock ();
  int is_taken = take_message (call, message, status);
  wg_unlock ();
  return is_taken;
}

static int
take_work (cudaStream_t stream, WgNodeWork work)
{
  wg_lock ();
  Member *member = find_member ((uint64_t) stream);
  if (member != NULL && work.child != NULL)
    work.child = wg_graph_copy (work.child, WG_HANDLE_GRAPH);
  if (member != NULL)
    add_node (member, work);
  wg_unlock ();
  return member != NULL;
}

int
wg_capture_take_function (cudaStream_t stream, struct cudaHostNodeParams function)
{
  return take_work (stream, (WgNodeWork){ cudaGraphNodeTypeHost, .host = function });
}

int
wg_capture_take_graph (cudaStream_t stream, cudaGraph_t graph)
{
  return take_work (stream, (WgNodeWork){ cudaGraphNodeTypeGraph, .child = graph });
}

cudaError_t
wg_capture_begin (const char *call, cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
  if (stream == cudaStreamLegacy)
    return wg_refuse (call, WG_REFUSAL_CAPTURING_DEFAULT, 0);
  wg_lock ();
  cudaError_t status = find_member ((uint64_t) stream) != NULL
                           ? wg_refuse (call, WG_REFUSAL_CAPTURING_ALREADY, 0)
                           : wg_ask (call, &(WgMessage){ { WG_REQUEST_NOTE, .stream = (uint64_t) stream } });
  if (status == cudaSuccess) {
    Capture *capture = wg_resize (NULL, sizeof *capture);
    *capture = (Capture){ wg_handle_new (WG_HANDLE_GRAPH, sizeof (struct CUgraph_st)), stream,
                          pthread_self (), mode };
    add_member ((uint64_t) stream, 1, capture);
  }
  wg_unlock ();
  return status;
}

/* Whether the first stream's next work would follow every node. */
static int
is_joined (const Member *origin)
{
  cudaGraph_t graph = origin->capture->graph;
  cudaGraphNode_t end = wg_graph_add (graph, (WgNodeWork){ 0 }, origin->last.items, origin->last.count);
  int has_loose_end = 0;
  for (const Member *member = captured; member != NULL; member = member->next) {
    for (size_t i = 0; member->capture == origin->capture && member->is_stream && i < member->last.count; i++)
      has_loose_end |= !wg_graph_has_dependant (graph, member->last.items[i]);
  }
  wg_graph_remove (end);
  return !has_loose_end;
}

static void
drop_capture (Capture *capture)
{
  for (Member **link = &captured; *link != NULL;) {
    Member *member = *link;
    if (member->capture != capture) {
      link = &member->next;
      continue;
    }
    __atomic_store_n (link, member->next, __ATOMIC_RELAXED);
    free (member->last.items);
    free (member);
  }
  free (capture);
}

static cudaError_t
end_capture (const char *call, const Member *origin, cudaGraph_t *graph)
{
  Capture *capture = origin->capture;
  cudaError_t status = capture->is_broken    ? wg_refuse (call, WG_REFUSAL_CAPTURE_BROKEN, 0)
                       : !is_joined (origin) ? wg_refuse (call, WG_REFUSAL_CAPTURE_UNJOINED, 0)
                                             : wg_note (call);
  if (status == cudaSuccess)
    *graph = capture->graph;
  else
    wg_graph_free (capture->graph);
  drop_capture (capture);
  return status;
}

cudaError_t
wg_capture_end (const char *call, cudaStream_t stream, cudaGraph_t *graph)
{
  if (graph == NULL)
    return wg_refuse (call, WG_REFUSAL_NULL_RESULT, 0);
  *graph = NULL;
  wg_lock ();
  const Member *origin = find_member ((uint64_t) stream);
  cudaError_t status = origin == NULL || origin->capture->origin != stream
                           ? wg_refuse (call, WG_REFUSAL_NOT_CAPTURING, 0)
                           : end_capture (call, origin, graph);
  wg_unlock ();
  return status;
}

enum cudaStreamCaptureStatus
wg_capture_describe (cudaStream_t stream, cudaGraph_t *graph, WgNodes *last)
{
  wg_lock ();
  const Member *member = find_member ((uint64_t) stream);
  enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  if (member != NULL) {
    status = member->capture->is_broken ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
    *graph = member->capture->graph;
    *last = member->last;
  }
  wg_unlock ();
  return status;
}
