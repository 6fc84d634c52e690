/* The runtime's calls that make graphs, join their nodes, and ask how they are joined. */
#include "graph.h"

#include <stdio.h>
#include <stdlib.h>

/* CUDA 13 gave the calls about edges one more parameter, which says nothing about plain ones. */
#if CUDART_VERSION >= 13000
#define AND_EDGES(Type) Type *edges,
#else
#define AND_EDGES(Type)
#endif

static cudaError_t
check_graph (const char *call, cudaGraph_t graph, const void *result)
{
  if (!wg_handle_is (graph, WG_HANDLE_GRAPH))
    return wg_refuse (call, WG_REFUSAL_HANDLE, 0);
  return result == NULL ? wg_refuse (call, WG_REFUSAL_NULL_RESULT, 0) : cudaSuccess;
}

cudaError_t
cudaGraphCreate (cudaGraph_t *graph, unsigned flags)
{
  if (graph == NULL || flags != 0)
    return wg_refuse (__func__, graph == NULL ? WG_REFUSAL_NULL_RESULT : WG_REFUSAL_FLAGS, flags);
  *graph = wg_handle_new (WG_HANDLE_GRAPH, sizeof **graph);
  return wg_note (__func__);
}

cudaError_t
cudaGraphClone (cudaGraph_t *copy, cudaGraph_t graph)
{
  cudaError_t status = check_graph (__func__, graph, copy);
  if (status == cudaSuccess)
    *copy = wg_graph_copy (graph, WG_HANDLE_GRAPH);
  return status;
}

cudaError_t
cudaGraphDestroy (cudaGraph_t graph)
{
  cudaError_t status = check_graph (__func__, graph, graph);
  if (status == cudaSuccess)
    wg_graph_free (graph);
  return status;
}

cudaError_t
cudaGraphDestroyNode (cudaGraphNode_t node)
{
  if (node == NULL)
    return wg_refuse (__func__, WG_REFUSAL_NODE, 0);
  wg_graph_remove (node);
  return cudaSuccess;
}

cudaError_t
cudaGraphNodeFindInClone (cudaGraphNode_t *copy, cudaGraphNode_t node, cudaGraph_t clone)
{
  cudaError_t status = check_graph (__func__, clone, copy);
  if (status != cudaSuccess)
    return status;
  *copy = wg_graph_find_copy (clone, node);
  return *copy == NULL ? wg_refuse (__func__, WG_REFUSAL_NODE, 0) : cudaSuccess;
}

cudaError_t
cudaGraphNodeGetType (cudaGraphNode_t node, enum cudaGraphNodeType *type)
{
  if (node == NULL || type == NULL)
    return wg_refuse (__func__, WG_REFUSAL_NODE, 0);
  *type = node->work.type;
  return cudaSuccess;
}

static cudaError_t
change_edges (const char *call, cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
              size_t count, int adds)
{
  cudaError_t status = check_graph (call, graph, graph);
  for (size_t i = 0; status == cudaSuccess && i < count; i++) {
    if (from[i] == NULL || to[i] == NULL || from[i]->graph != graph || to[i]->graph != graph ||
        (!adds && !wg_nodes_remove (&to[i]->dependencies, from[i])))
      return wg_refuse (call, WG_REFUSAL_NODE, 0);
    wg_nodes_add (&to[i]->dependencies, &from[i], adds ? 1 : 0);
  }
  return status;
}

cudaError_t
cudaGraphAddDependencies (cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                          AND_EDGES (const cudaGraphEdgeData) size_t count)
{
  return change_edges (__func__, graph, from, to, count, 1);
}

cudaError_t
cudaGraphRemoveDependencies (cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                             AND_EDGES (const cudaGraphEdgeData) size_t count)
{
  return change_edges (__func__, graph, from, to, count, 0);
}

/* CUDA's lists go like this: with no room for them they are only counted. */
static void
hand_out (cudaGraphNode_t node, cudaGraphNode_t *list, size_t room, size_t *count)
{
  if (list != NULL && *count < room)
    list[*count] = node;
  *count += list == NULL || *count < room;
}

static cudaError_t
list_nodes (const char *call, cudaGraph_t graph, const WgNodes *nodes, int only_roots, cudaGraphNode_t *list,
            size_t *count)
{
  cudaError_t status = check_graph (call, graph, count);
  if (status != cudaSuccess)
    return status;
  size_t room = *count;
  nodes = nodes != NULL ? nodes : &graph->nodes;
  *count = 0;
  for (size_t i = 0; i < nodes->count; i++) {
    if (!only_roots || nodes->items[i]->dependencies.count == 0)
      hand_out (nodes->items[i], list, room, count);
  }
  return cudaSuccess;
}

cudaError_t
cudaGraphGetNodes (cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
  return list_nodes (__func__, graph, NULL, 0, nodes, count);
}

cudaError_t
cudaGraphGetRootNodes (cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
  return list_nodes (__func__, graph, NULL, 1, nodes, count);
}

cudaError_t
cudaGraphNodeGetDependencies (cudaGraphNode_t node, cudaGraphNode_t *nodes,
                              AND_EDGES (cudaGraphEdgeData) size_t *count)
{
  return node == NULL ? wg_refuse (__func__, WG_REFUSAL_NODE, 0)
                      : list_nodes (__func__, node->graph, &node->dependencies, 0, nodes, count);
}

cudaError_t
cudaGraphGetEdges (cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                   AND_EDGES (cudaGraphEdgeData) size_t *count)
{
  cudaError_t status = check_graph (__func__, graph, count);
  if (status != cudaSuccess)
    return status;
  size_t room = *count;
  size_t n_sources = *count = 0;
  for (size_t i = 0; i < graph->nodes.count; i++) {
    cudaGraphNode_t node = graph->nodes.items[i];
    for (size_t j = 0; j < node->dependencies.count; j++) {
      hand_out (node->dependencies.items[j], from, room, &n_sources);
      hand_out (node, to, room, count);
    }
  }
  return cudaSuccess;
}

cudaError_t
cudaGraphDebugDotPrint (cudaGraph_t graph, const char *path, unsigned flags)
{
  static const char *const types[] = { "KERNEL", "MEMCPY", "MEMSET",     "HOST",
                                       "GRAPH",  "EMPTY",  "WAIT_EVENT", "EVENT_RECORD" };
  cudaError_t status = check_graph (__func__, graph, path);
  FILE *file = status == cudaSuccess ? fopen (path, "w") : NULL;
  if (file == NULL)
    return status != cudaSuccess ? status : cudaErrorOperatingSystem;

  fputs ("digraph dot {\n", file);
  for (size_t i = 0; i < graph->nodes.count; i++) {
    cudaGraphNode_t node = graph->nodes.items[i];
    const char *kernel = wg_find_name (node->work.kernel);
    const char *type = node->work.type < sizeof types / sizeof *types ? types[node->work.type] : "MEMORY";
    fprintf (file, "  %zu [label=\"%s\"];\n", i, kernel != NULL ? strchr (kernel, ':') + 1 : type);
    for (size_t j = 0; j < node->dependencies.count; j++)
      fprintf (file, "  %zu -> %zu;\n", node->dependencies.items[j]->index, i);
  }
  fputs ("}\n", file);
  return fclose (file) == 0 ? cudaSuccess : cudaErrorOperatingSystem;
}
