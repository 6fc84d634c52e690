/* Graphs. A node holds the requests that its call would have sent, and a launch of the graph sends them. So
 * Warpglass sees ordinary work, and a dependency that is missing is a race between two streams. */
#pragma once

#include "link.h"

typedef struct {
  cudaGraphNode_t *items;
  size_t count;
} WgNodes;

/* What a node does. */
typedef struct {
  enum cudaGraphNodeType type;
  char *requests; /* each WgRequest is followed by its bytes */
  size_t request_bytes;
  const void *kernel;
  struct cudaHostNodeParams host;
  cudaEvent_t event;
  cudaGraph_t child;
} WgNodeWork;

struct CUgraphNode_st {
  WgNodeWork work;
  cudaGraph_t graph;
  size_t index;           /* among its nodes */
  cudaGraphNode_t origin; /* that it is a copy of */
  WgNodes dependencies;
  int is_disabled;
  void **arguments; /* as cudaGraphKernelNodeGetParams has handed them out */
};

/* An executable graph is a copy of one. */
struct CUgraph_st {
  WgNodes nodes;
};

/* graph.c */
/* It adds none that is there. */
void wg_nodes_add (WgNodes *self, const cudaGraphNode_t *nodes, size_t count);
int wg_nodes_remove (WgNodes *self, cudaGraphNode_t node);
/* Whether any node of @graph depends on @node. */
int wg_graph_has_dependant (cudaGraph_t graph, cudaGraphNode_t node);
/* These two take @work. */
cudaGraphNode_t wg_graph_add (cudaGraph_t graph, WgNodeWork work, const cudaGraphNode_t *dependencies,
                              size_t count);
void wg_node_set_work (cudaGraphNode_t node, WgNodeWork work);
void wg_node_work_add_request (WgNodeWork *self, const WgMessage *message);
cudaGraph_t wg_graph_copy (cudaGraph_t graph, WgHandleKind kind);
/* The node of @graph that is a copy of @origin, or NULL. */
cudaGraphNode_t wg_graph_find_copy (cudaGraph_t graph, cudaGraphNode_t origin);
/* Its nodes, each after those that it depends on; fewer than all if they go round in a circle. Free the
 * items. */
WgNodes wg_graph_sort (cudaGraph_t graph);
void wg_graph_remove (cudaGraphNode_t node);
void wg_graph_free (cudaGraph_t graph);

/* graph-launch.c */
cudaError_t wg_graph_launch (cudaGraph_t graph, cudaStream_t stream);

/* capture.c. Streams are resolved ones. */
/* Whether @message is not to be sent. It then sets @status. */
int wg_capture_take (const char *call, WgMessage *message, cudaError_t *status);
/* These two say whether @stream is being captured, and has taken the node. */
int wg_capture_take_function (cudaStream_t stream, struct cudaHostNodeParams function);
int wg_capture_take_graph (cudaStream_t stream, cudaGraph_t graph);
cudaError_t wg_capture_begin (const char *call, cudaStream_t stream, enum cudaStreamCaptureMode mode);
cudaError_t wg_capture_end (const char *call, cudaStream_t stream, cudaGraph_t *graph);
/* @graph and @last, the nodes that the stream's next work would follow, are set only during a capture. */
enum cudaStreamCaptureStatus wg_capture_describe (cudaStream_t stream, cudaGraph_t *graph, WgNodes *last);
/* Until it is called with NULL, this thread's copies and launches go into @work. */
void wg_record_into (WgNodeWork *work);
