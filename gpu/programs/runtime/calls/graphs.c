/* The runtime's calls that capture, instantiate and launch graphs. */
#include "graph.h"

#include <stdlib.h>

static cudaGraph_t
open_executable (cudaGraphExec_t executable)
{
  return wg_handle_is (executable, WG_HANDLE_EXECUTABLE_GRAPH) ? (cudaGraph_t) executable : NULL;
}

cudaError_t
cudaStreamBeginCapture (cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
  return wg_capture_begin (__func__, wg_resolve_stream (__func__, stream), mode);
}

cudaError_t
cudaStreamEndCapture (cudaStream_t stream, cudaGraph_t *graph)
{
  return wg_capture_end (__func__, wg_resolve_stream (__func__, stream), graph);
}

cudaError_t
cudaStreamIsCapturing (cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
  *status =
      wg_capture_describe (wg_resolve_stream (__func__, stream), &(cudaGraph_t){ NULL }, &(WgNodes){ 0 });
  return cudaSuccess;
}

cudaError_t
cudaStreamGetCaptureInfo (cudaStream_t stream, enum cudaStreamCaptureStatus *status, unsigned long long *id,
                          cudaGraph_t *graph, const cudaGraphNode_t **dependencies,
#if CUDART_VERSION >= 13000
                          const cudaGraphEdgeData **edges,
#endif
                          size_t *count)
{
  cudaGraph_t growing = NULL;
  WgNodes last = { 0 };
  *status = wg_capture_describe (wg_resolve_stream (__func__, stream), &growing, &last);
  if (id != NULL)
    *id = (uint64_t) growing;
  if (graph != NULL)
    *graph = growing;
  if (dependencies != NULL)
    *dependencies = last.items;
  if (count != NULL)
    *count = last.count;
  return cudaSuccess;
}

static cudaError_t
instantiate (const char *call, cudaGraphExec_t *executable, cudaGraph_t graph)
{
  if (executable == NULL || !wg_handle_is (graph, WG_HANDLE_GRAPH))
    return wg_refuse (call, executable == NULL ? WG_REFUSAL_NULL_RESULT : WG_REFUSAL_HANDLE, 0);
  WgNodes sorted = wg_graph_sort (graph);
  free (sorted.items);
  if (sorted.count < graph->nodes.count)
    return wg_refuse (call, WG_REFUSAL_CYCLE, 0);
  *executable = (cudaGraphExec_t) wg_graph_copy (graph, WG_HANDLE_EXECUTABLE_GRAPH);
  return wg_note (call);
}

cudaError_t
cudaGraphInstantiate (cudaGraphExec_t *executable, cudaGraph_t graph, unsigned long long flags)
{
  return instantiate (__func__, executable, graph);
}

cudaError_t
cudaGraphInstantiateWithFlags (cudaGraphExec_t *executable, cudaGraph_t graph, unsigned long long flags)
{
  return instantiate (__func__, executable, graph);
}

cudaError_t
cudaGraphUpload (cudaGraphExec_t executable, cudaStream_t stream)
{
  return open_executable (executable) == NULL
             ? wg_refuse (__func__, WG_REFUSAL_HANDLE, 0)
             : wg_ask (__func__, &(WgMessage){ { WG_REQUEST_NOTE, .stream = (uint64_t) stream } });
}

cudaError_t
cudaGraphLaunch (cudaGraphExec_t executable, cudaStream_t stream)
{
  cudaGraph_t graph = open_executable (executable);
  if (graph == NULL)
    return wg_refuse (__func__, WG_REFUSAL_HANDLE, 0);
  stream = wg_resolve_stream (__func__, stream);
  if (wg_capture_take_graph (stream, graph))
    return cudaSuccess;
  cudaError_t status = wg_ask (__func__, &(WgMessage){ { WG_REQUEST_NOTE, .stream = (uint64_t) stream } });
  return status == cudaSuccess ? wg_graph_launch (graph, stream) : status;
}

static enum cudaGraphExecUpdateResult
compare_graphs (cudaGraph_t old, cudaGraph_t graph)
{
  if (old->nodes.count != graph->nodes.count)
    return cudaGraphExecUpdateErrorTopologyChanged;
  for (size_t i = 0; i < old->nodes.count; i++) {
    if (old->nodes.items[i]->dependencies.count != graph->nodes.items[i]->dependencies.count)
      return cudaGraphExecUpdateErrorTopologyChanged;
    if (old->nodes.items[i]->work.type != graph->nodes.items[i]->work.type)
      return cudaGraphExecUpdateErrorNodeTypeChanged;
  }
  return cudaGraphExecUpdateSuccess;
}

cudaError_t
cudaGraphExecUpdate (cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResultInfo *outcome)
{
  cudaGraph_t old = open_executable (executable);
  if (old == NULL || !wg_handle_is (graph, WG_HANDLE_GRAPH) || outcome == NULL)
    return wg_refuse (__func__, outcome == NULL ? WG_REFUSAL_NULL_RESULT : WG_REFUSAL_HANDLE, 0);
  *outcome = (cudaGraphExecUpdateResultInfo){ compare_graphs (old, graph) };
  if (outcome->result != cudaGraphExecUpdateSuccess)
    return wg_refuse (__func__, WG_REFUSAL_OTHER_GRAPH, 0);

  cudaGraph_t copy = wg_graph_copy (graph, WG_HANDLE_GRAPH);
  for (size_t i = 0; i < old->nodes.count; i++) {
    wg_node_set_work (old->nodes.items[i], copy->nodes.items[i]->work);
    copy->nodes.items[i]->work = (WgNodeWork){ 0 };
  }
  wg_graph_free (copy);
  return wg_note (__func__);
}

cudaError_t
cudaGraphExecDestroy (cudaGraphExec_t executable)
{
  if (open_executable (executable) == NULL)
    return wg_refuse (__func__, WG_REFUSAL_HANDLE, 0);
  wg_graph_free ((cudaGraph_t) executable);
  return wg_note (__func__);
}
