/* Launches a graph. A chain of nodes goes to one stream, and each further branch gets a stream for the while.
 */
#include "graph.h"

#include <stdlib.h>

/* A node that has been queued. */
typedef struct {
  cudaStream_t stream;
  cudaEvent_t end;
  int is_last; /* in its stream, so far */
} Queued;

/* Ours are no calls of the program's, and are not listed. */
static uint64_t
ask_quietly (WgRequestKind kind, cudaStream_t stream, uint64_t number)
{
  WgMessage message = { { kind, .stream = (uint64_t) stream, .numbers = { number } } };
  wg_ask (NULL, &message);
  return message.reply.numbers[0];
}

static cudaEvent_t
mark_end (cudaStream_t stream)
{
  uint64_t event = ask_quietly (WG_REQUEST_CREATE_EVENT, NULL, cudaEventDisableTiming);
  ask_quietly (WG_REQUEST_RECORD_EVENT, stream, event);
  return (cudaEvent_t) event;
}

static cudaError_t
run_node (const WgNodeWork *work, cudaStream_t stream)
{
  if (work->type == cudaGraphNodeTypeHost)
    return wg_run_host_function ("cudaGraphLaunch", stream, work->host.fn, work->host.userData);
  if (work->type == cudaGraphNodeTypeGraph)
    return wg_graph_launch (work->child, stream);
  if (work->event != NULL)
    return work->type == cudaGraphNodeTypeEventRecord ? cudaEventRecord (work->event, stream)
                                                      : cudaStreamWaitEvent (stream, work->event, 0);

  cudaError_t status = cudaSuccess;
  for (size_t at = 0; status == cudaSuccess && at < work->request_bytes;) {
    WgMessage message = { .bytes = work->requests + at + sizeof (WgRequest) };
    memcpy (&message.request, work->requests + at, sizeof (WgRequest));
    message.request.stream = (uint64_t) stream;
    status = wg_send (&message);
    at += sizeof (WgRequest) + message.request.n_bytes;
  }
  return status;
}

/* A node goes on in the stream of one that it depends on, unless another has done so. */
static cudaStream_t
join_dependencies (cudaGraphNode_t node, Queued *queued, cudaEvent_t start)
{
  cudaStream_t stream = NULL;
  for (size_t i = 0; i < node->dependencies.count && stream == NULL; i++) {
    Queued *earlier = &queued[node->dependencies.items[i]->index];
    stream = earlier->is_last ? earlier->stream : NULL;
    earlier->is_last = 0;
  }
  if (stream == NULL) {
    stream = (cudaStream_t) ask_quietly (WG_REQUEST_CREATE_STREAM, NULL, WG_BRANCH_FLAGS);
    ask_quietly (WG_REQUEST_FOLLOW_EVENT, stream, (uint64_t) start);
  }
  for (size_t i = 0; i < node->dependencies.count; i++)
    ask_quietly (WG_REQUEST_FOLLOW_EVENT, stream, (uint64_t) queued[node->dependencies.items[i]->index].end);
  return stream;
}

static cudaError_t
run_branches (const WgNodes *nodes, cudaStream_t stream)
{
  Queued *queued = wg_resize (NULL, nodes->count * sizeof *queued);
  cudaEvent_t start = mark_end (stream);
  cudaError_t status = cudaSuccess;
  for (size_t i = 0; i < nodes->count; i++) {
    cudaGraphNode_t node = nodes->items[i];
    cudaStream_t own = i == 0 ? stream : join_dependencies (node, queued, start);
    if (status == cudaSuccess && !node->is_disabled)
      status = run_node (&node->work, own);
    queued[node->index] = (Queued){ own, mark_end (own), 1 };
  }

  for (const Queued *done = queued; done < queued + nodes->count; done++) {
    if (done->is_last && done->stream != stream) {
      ask_quietly (WG_REQUEST_FOLLOW_EVENT, stream, (uint64_t) done->end);
      ask_quietly (WG_REQUEST_DESTROY_STREAM, done->stream, 0);
    }
    ask_quietly (WG_REQUEST_DESTROY_EVENT, NULL, (uint64_t) done->end);
  }
  ask_quietly (WG_REQUEST_DESTROY_EVENT, NULL, (uint64_t) start);
  free (queued);
  return status;
}

cudaError_t
wg_graph_launch (cudaGraph_t graph, cudaStream_t stream)
{
  WgNodes nodes = wg_graph_sort (graph);
  int is_chain = 1;
  for (size_t i = 1; i < nodes.count; i++)
    is_chain &= nodes.items[i]->dependencies.count == 1 &&
                nodes.items[i]->dependencies.items[0] == nodes.items[i - 1];

  cudaError_t status = is_chain ? cudaSuccess : run_branches (&nodes, stream);
  for (size_t i = 0; is_chain && status == cudaSuccess && i < nodes.count; i++)
    status = nodes.items[i]->is_disabled ? cudaSuccess : run_node (&nodes.items[i]->work, stream);
  free (nodes.items);
  return status;
}
