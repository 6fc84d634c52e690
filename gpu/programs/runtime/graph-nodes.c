/* The runtime's calls that add a node to a graph, or change what one does. Each first works out a Plan. */
#include "graph.h"

#include <stdlib.h>

typedef struct {
  const char *call;
  WgNodeWork work;
  cudaError_t status;
} Plan;

/* What every call that adds a node begins with. */
#define NEW_NODE                                                                                             \
  cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies, size_t n_dependencies
#define ADD_NODE(plan) add_planned (plan, node, graph, dependencies, n_dependencies)

static void
begin_plan (Plan *plan, const char *call, enum cudaGraphNodeType type)
{
  *plan = (Plan){ call, { type } };
  wg_record_into (&plan->work);
}

static Plan
end_plan (Plan *plan, cudaError_t status)
{
  wg_record_into (NULL);
  plan->status = status;
  return *plan;
}

static Plan
plan_kernel (const char *call, const struct cudaKernelNodeParams *launch)
{
  Plan plan;
  begin_plan (&plan, call, cudaGraphNodeTypeKernel);
  return end_plan (&plan, wg_launch (call, launch));
}

static Plan
plan_box (const char *call, const struct cudaMemcpy3DParms *box)
{
  Plan plan;
  begin_plan (&plan, call, cudaGraphNodeTypeMemcpy);
  return end_plan (&plan, wg_copy_box (call, box, NULL));
}

static Plan
plan_bytes (const char *call, void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
  Plan plan;
  begin_plan (&plan, call, cudaGraphNodeTypeMemcpy);
  return end_plan (
      &plan, wg_copy_rows (call, (WgRowCopy){ { to, bytes, to }, { from, bytes, from }, bytes, 1, kind }));
}

static Plan
plan_symbol (const char *call, const void *symbol, size_t offset, int fills_symbol, const void *other,
             size_t bytes, enum cudaMemcpyKind kind)
{
  Plan plan;
  begin_plan (&plan, call, cudaGraphNodeTypeMemcpy);
  return end_plan (&plan, wg_copy_symbol (call, symbol, offset, fills_symbol, other, bytes, kind, NULL));
}

static Plan
plan_fill (const char *call, const struct cudaMemsetParams *fill)
{
  Plan plan;
  uint64_t bytes = fill->elementSize;
  WgMessage message = { { WG_REQUEST_SET,
                          .numbers = { (uint64_t) fill->dst, fill->pitch, 0, 0, fill->width * bytes,
                                       fill->height, fill->value, 1, bytes > 1 ? bytes : 0 } } };
  begin_plan (&plan, call, cudaGraphNodeTypeMemset);
  return end_plan (&plan, bytes == 1 || bytes == 2 || bytes == 4
                              ? wg_ask (call, &message)
                              : wg_refuse (call, WG_REFUSAL_FLAGS, (int64_t) bytes));
}

static Plan
plan_function (const char *call, struct cudaHostNodeParams function)
{
  return (Plan){ call, { cudaGraphNodeTypeHost, .host = function } };
}

static Plan
plan_child (const char *call, cudaGraph_t child)
{
  if (!wg_handle_is (child, WG_HANDLE_GRAPH))
    return (Plan){ call, .status = wg_refuse (call, WG_REFUSAL_HANDLE, 0) };
  return (Plan){ call, { cudaGraphNodeTypeGraph, .child = wg_graph_copy (child, WG_HANDLE_GRAPH) } };
}

/* The memory of a graph's own is allocated at once, and lasts. */
static Plan
plan_allocation (const char *call, size_t bytes, void **pointer)
{
  WgMessage message = { { WG_REQUEST_ALLOCATE, .numbers = { bytes, WG_MEMORY_DEVICE, [5] = 1 } } };
  cudaError_t status = wg_ask (call, &message);
  *pointer = (void *) message.reply.numbers[0];
  return (Plan){ call, { cudaGraphNodeTypeMemAlloc }, status };
}

static cudaError_t
drop_plan (Plan plan, WgRefusal refusal)
{
  wg_node_set_work (&(struct CUgraphNode_st){ plan.work }, (WgNodeWork){ 0 });
  return plan.status != cudaSuccess ? plan.status : wg_refuse (plan.call, refusal, 0);
}

static cudaError_t
add_planned (Plan plan, NEW_NODE)
{
  if (plan.status != cudaSuccess || node == NULL || !wg_handle_is (graph, WG_HANDLE_GRAPH))
    return drop_plan (plan, node == NULL ? WG_REFUSAL_NULL_RESULT : WG_REFUSAL_HANDLE);
  for (size_t i = 0; i < n_dependencies; i++) {
    if (dependencies == NULL || dependencies[i] == NULL || dependencies[i]->graph != graph)
      return drop_plan (plan, WG_REFUSAL_NODE);
  }
  *node = wg_graph_add (graph, plan.work, dependencies, n_dependencies);
  return cudaSuccess;
}

static cudaError_t
change_node (Plan plan, cudaGraphNode_t node)
{
  if (plan.status != cudaSuccess || node == NULL || node->work.type != plan.work.type)
    return drop_plan (plan, WG_REFUSAL_NODE);
  wg_node_set_work (node, plan.work);
  return cudaSuccess;
}

static cudaGraphNode_t
find_instance (cudaGraphExec_t executable, cudaGraphNode_t node)
{
  return wg_handle_is (executable, WG_HANDLE_EXECUTABLE_GRAPH)
             ? wg_graph_find_copy ((cudaGraph_t) executable, node)
             : NULL;
}

cudaError_t
cudaGraphAddKernelNode (NEW_NODE, const struct cudaKernelNodeParams *launch)
{
  return ADD_NODE (plan_kernel (__func__, launch));
}

cudaError_t
cudaGraphAddMemcpyNode (NEW_NODE, const struct cudaMemcpy3DParms *box)
{
  return ADD_NODE (plan_box (__func__, box));
}

cudaError_t
cudaGraphAddMemcpyNode1D (NEW_NODE, void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
  return ADD_NODE (plan_bytes (__func__, to, from, bytes, kind));
}

cudaError_t
cudaGraphAddMemcpyNodeToSymbol (NEW_NODE, const void *symbol, const void *from, size_t bytes, size_t offset,
                                enum cudaMemcpyKind kind)
{
  return ADD_NODE (plan_symbol (__func__, symbol, offset, 1, from, bytes, kind));
}

cudaError_t
cudaGraphAddMemcpyNodeFromSymbol (NEW_NODE, void *to, const void *symbol, size_t bytes, size_t offset,
                                  enum cudaMemcpyKind kind)
{
  return ADD_NODE (plan_symbol (__func__, symbol, offset, 0, to, bytes, kind));
}

cudaError_t
cudaGraphAddMemsetNode (NEW_NODE, const struct cudaMemsetParams *fill)
{
  return ADD_NODE (plan_fill (__func__, fill));
}

cudaError_t
cudaGraphAddHostNode (NEW_NODE, const struct cudaHostNodeParams *function)
{
  return ADD_NODE (plan_function (__func__, *function));
}

cudaError_t
cudaGraphAddChildGraphNode (NEW_NODE, cudaGraph_t child)
{
  return ADD_NODE (plan_child (__func__, child));
}

cudaError_t
cudaGraphAddEmptyNode (NEW_NODE)
{
  return ADD_NODE (((Plan){ __func__, { cudaGraphNodeTypeEmpty } }));
}

cudaError_t
cudaGraphAddEventRecordNode (NEW_NODE, cudaEvent_t event)
{
  return ADD_NODE (((Plan){ __func__, { cudaGraphNodeTypeEventRecord, .event = event } }));
}

cudaError_t
cudaGraphAddEventWaitNode (NEW_NODE, cudaEvent_t event)
{
  return ADD_NODE (((Plan){ __func__, { cudaGraphNodeTypeWaitEvent, .event = event } }));
}

cudaError_t
cudaGraphAddMemAllocNode (NEW_NODE, struct cudaMemAllocNodeParams *memory)
{
  return ADD_NODE (plan_allocation (__func__, memory->bytesize, &memory->dptr));
}

cudaError_t
cudaGraphAddMemFreeNode (NEW_NODE, void *pointer)
{
  return ADD_NODE (((Plan){ __func__, { cudaGraphNodeTypeMemFree } }));
}

cudaError_t
cudaDeviceGraphMemTrim (int device)
{
  return wg_note (__func__);
}

#if CUDART_VERSION >= 13000
static Plan
plan_any (const char *call, struct cudaGraphNodeParams *any)
{
  const struct cudaKernelNodeParamsV2 *kernel = &any->kernel;
  const struct cudaMemsetParamsV2 *fill = &any->memset;
  switch (any->type) {
  case cudaGraphNodeTypeKernel:
    return plan_kernel (call, &(struct cudaKernelNodeParams){ kernel->func, kernel->gridDim, kernel->blockDim,
                                                              kernel->sharedMemBytes, kernel->kernelParams });
  case cudaGraphNodeTypeMemcpy:
    return plan_box (call, &any->memcpy.copyParams);
  case cudaGraphNodeTypeMemset:
    return plan_fill (call, &(struct cudaMemsetParams){ fill->dst, fill->pitch, fill->value,
                                                        fill->elementSize, fill->width, fill->height });
  case cudaGraphNodeTypeHost:
    return plan_function (call, (struct cudaHostNodeParams){ any->host.fn, any->host.userData });
  case cudaGraphNodeTypeGraph:
    return plan_child (call, any->graph.graph);
  case cudaGraphNodeTypeMemAlloc:
    return plan_allocation (call, any->alloc.bytesize, &any->alloc.dptr);
  case cudaGraphNodeTypeEventRecord:
  case cudaGraphNodeTypeWaitEvent:
    return (Plan){ call, { any->type, .event = any->eventRecord.event } };
  case cudaGraphNodeTypeEmpty:
  case cudaGraphNodeTypeMemFree:
    return (Plan){ call, { any->type } };
  default:
    return (Plan){ call, .status = wg_refuse (call, WG_REFUSAL_NODE_KIND, any->type) };
  }
}

cudaError_t
cudaGraphAddNode (cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                  const cudaGraphEdgeData *edges, size_t n_dependencies, struct cudaGraphNodeParams *any)
{
  return ADD_NODE (plan_any (__func__, any));
}
#endif

cudaError_t
cudaGraphKernelNodeSetParams (cudaGraphNode_t node, const struct cudaKernelNodeParams *launch)
{
  return change_node (plan_kernel (__func__, launch), node);
}

cudaError_t
cudaGraphMemcpyNodeSetParams (cudaGraphNode_t node, const struct cudaMemcpy3DParms *box)
{
  return change_node (plan_box (__func__, box), node);
}

cudaError_t
cudaGraphMemsetNodeSetParams (cudaGraphNode_t node, const struct cudaMemsetParams *fill)
{
  return change_node (plan_fill (__func__, fill), node);
}

cudaError_t
cudaGraphExecKernelNodeSetParams (cudaGraphExec_t executable, cudaGraphNode_t node,
                                  const struct cudaKernelNodeParams *launch)
{
  return change_node (plan_kernel (__func__, launch), find_instance (executable, node));
}

cudaError_t
cudaGraphExecMemcpyNodeSetParams (cudaGraphExec_t executable, cudaGraphNode_t node,
                                  const struct cudaMemcpy3DParms *box)
{
  return change_node (plan_box (__func__, box), find_instance (executable, node));
}

cudaError_t
cudaGraphExecMemcpyNodeSetParams1D (cudaGraphExec_t executable, cudaGraphNode_t node, void *to,
                                    const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
  return change_node (plan_bytes (__func__, to, from, bytes, kind), find_instance (executable, node));
}

cudaError_t
cudaGraphExecMemsetNodeSetParams (cudaGraphExec_t executable, cudaGraphNode_t node,
                                  const struct cudaMemsetParams *fill)
{
  return change_node (plan_fill (__func__, fill), find_instance (executable, node));
}

cudaError_t
cudaGraphExecHostNodeSetParams (cudaGraphExec_t executable, cudaGraphNode_t node,
                                const struct cudaHostNodeParams *function)
{
  return change_node (plan_function (__func__, *function), find_instance (executable, node));
}

cudaError_t
cudaGraphNodeSetEnabled (cudaGraphExec_t executable, cudaGraphNode_t node, unsigned is_enabled)
{
  cudaGraphNode_t instance = find_instance (executable, node);
  if (instance == NULL)
    return wg_refuse (__func__, WG_REFUSAL_NODE, 0);
  instance->is_disabled = !is_enabled;
  return cudaSuccess;
}

cudaError_t
cudaGraphKernelNodeGetParams (cudaGraphNode_t node, struct cudaKernelNodeParams *launch)
{
  if (node == NULL || node->work.kernel == NULL || launch == NULL)
    return wg_refuse (__func__, WG_REFUSAL_NODE, 0);

  size_t count = 0;
  uint32_t *sizes = wg_list_parameters (node->work.kernel, &count);
  char *argument = node->work.requests + sizeof (WgRequest);
  argument += strlen (argument) + 1;
  node->arguments = wg_resize (node->arguments, count * sizeof *node->arguments);
  for (size_t i = 0; i < count; argument += sizes[i++])
    node->arguments[i] = argument;
  free (sizes);

  const uint64_t *numbers = ((const WgRequest *) node->work.requests)->numbers;
  const uint64_t *block = &numbers[WG_LAUNCH_BLOCK];
  *launch =
      (struct cudaKernelNodeParams){ (void *) node->work.kernel,
                                     { (unsigned) numbers[0], (unsigned) numbers[1], (unsigned) numbers[2] },
                                     { (unsigned) block[0], (unsigned) block[1], (unsigned) block[2] },
                                     (unsigned) numbers[WG_LAUNCH_DYNAMIC_BYTES],
                                     node->arguments };
  return cudaSuccess;
}
