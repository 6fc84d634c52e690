/* Builds, copies and orders graphs. */
#include "graph.h"

#include <stdlib.h>

static size_t
find_node (const WgNodes *self, cudaGraphNode_t node)
{
  size_t index = 0;
  while (index < self->count && self->items[index] != node)
    index++;
  return index;
}

static void
append_node (WgNodes *self, cudaGraphNode_t node)
{
  self->items = wg_resize (self->items, (self->count + 1) * sizeof (cudaGraphNode_t));
  self->items[self->count++] = node;
}

void
wg_nodes_add (WgNodes *self, const cudaGraphNode_t *nodes, size_t count)
{
  for (size_t i = 0; i < count; i++) {
    if (find_node (self, nodes[i]) == self->count)
      append_node (self, nodes[i]);
  }
}

int
wg_nodes_remove (WgNodes *self, cudaGraphNode_t node)
{
  size_t index = find_node (self, node);
  if (index == self->count)
    return 0;
  memmove (&self->items[index], &self->items[index + 1], (--self->count - index) * sizeof (cudaGraphNode_t));
  return 1;
}

int
wg_graph_has_dependant (cudaGraph_t graph, cudaGraphNode_t node)
{
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const WgNodes *dependencies = &graph->nodes.items[i]->dependencies;
    if (find_node (dependencies, node) < dependencies->count)
      return 1;
  }
  return 0;
}

cudaGraphNode_t
wg_graph_add (cudaGraph_t graph, WgNodeWork work, const cudaGraphNode_t *dependencies, size_t count)
{
  cudaGraphNode_t node = wg_resize (NULL, sizeof *node);
  *node = (struct CUgraphNode_st){ work, graph, graph->nodes.count };
  wg_nodes_add (&node->dependencies, dependencies, count);
  append_node (&graph->nodes, node);
  return node;
}

void
wg_node_set_work (cudaGraphNode_t node, WgNodeWork work)
{
  free (node->work.requests);
  if (node->work.child != NULL)
    wg_graph_free (node->work.child);
  node->work = work;
}

/* In a graph nothing makes the host wait. */
void
wg_node_work_add_request (WgNodeWork *self, const WgMessage *message)
{
  WgRequest request = message->request;
  request.waits = 0;
  if (request.kind == WG_REQUEST_COPY || request.kind == WG_REQUEST_SET)
    request.numbers[7] = 1;

  self->kernel = message->kernel;
  self->requests = wg_resize (self->requests, self->request_bytes + sizeof request + request.n_bytes);
  memcpy (self->requests + self->request_bytes, &request, sizeof request);
  if (request.n_bytes > 0)
    memcpy (self->requests + self->request_bytes + sizeof request, message->bytes, request.n_bytes);
  self->request_bytes += sizeof request + request.n_bytes;
}

cudaGraph_t
wg_graph_copy (cudaGraph_t graph, WgHandleKind kind)
{
  cudaGraph_t copy = wg_handle_new (kind, sizeof *copy);
  for (size_t i = 0; i < graph->nodes.count; i++) {
    WgNodeWork work = graph->nodes.items[i]->work;
    if (work.requests != NULL)
      work.requests = memcpy (wg_resize (NULL, work.request_bytes), work.requests, work.request_bytes);
    if (work.child != NULL)
      work.child = wg_graph_copy (work.child, WG_HANDLE_GRAPH);
    wg_graph_add (copy, work, NULL, 0)->origin = graph->nodes.items[i];
  }
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const WgNodes *dependencies = &graph->nodes.items[i]->dependencies;
    for (size_t j = 0; j < dependencies->count; j++)
      append_node (&copy->nodes.items[i]->dependencies, copy->nodes.items[dependencies->items[j]->index]);
  }
  return copy;
}

cudaGraphNode_t
wg_graph_find_copy (cudaGraph_t graph, cudaGraphNode_t origin)
{
  for (size_t i = 0; i < graph->nodes.count; i++) {
    if (graph->nodes.items[i]->origin == origin)
      return graph->nodes.items[i];
  }
  return NULL;
}

WgNodes
wg_graph_sort (cudaGraph_t graph)
{
  WgNodes sorted = { 0 };
  char *is_placed = memset (wg_resize (NULL, graph->nodes.count), 0, graph->nodes.count);
  for (size_t n_before = SIZE_MAX; sorted.count != n_before;) {
    n_before = sorted.count;
    for (size_t i = 0; i < graph->nodes.count; i++) {
      const WgNodes *dependencies = &graph->nodes.items[i]->dependencies;
      size_t n_ready = 0;
      while (n_ready < dependencies->count && is_placed[dependencies->items[n_ready]->index])
        n_ready++;
      if (is_placed[i] || n_ready < dependencies->count)
        continue;
      is_placed[i] = 1;
      append_node (&sorted, graph->nodes.items[i]);
    }
  }
  free (is_placed);
  return sorted;
}

static void
free_node (cudaGraphNode_t node)
{
  wg_node_set_work (node, (WgNodeWork){ 0 });
  free (node->dependencies.items);
  free (node->arguments);
  free (node);
}

void
wg_graph_remove (cudaGraphNode_t node)
{
  WgNodes *nodes = &node->graph->nodes;
  wg_nodes_remove (nodes, node);
  for (size_t i = 0; i < nodes->count; i++) {
    nodes->items[i]->index = i;
    wg_nodes_remove (&nodes->items[i]->dependencies, node);
  }
  free_node (node);
}

void
wg_graph_free (cudaGraph_t graph)
{
  for (size_t i = 0; i < graph->nodes.count; i++)
    free_node (graph->nodes.items[i]);
  free (graph->nodes.items);
  wg_handle_free (graph);
}
