#include "../check.h"

__global__ void add(int *values, int step) { values[threadIdx.x] += step; }
__global__ void combine(int *a, const int *b) { a[threadIdx.x] *= b[threadIdx.x]; }

static int *a, *b, *host;
static cudaStream_t first, second;

static void CUDART_CB show(void *name) { printf("%s: %d\n", (const char *)name, host[3]); }

static cudaGraph_t capture(int step) {
  cudaEvent_t fork, join;
  cudaGraph_t graph;
  CHECK(cudaEventCreate(&fork));
  CHECK(cudaEventCreate(&join));
  CHECK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
  CHECK(cudaMemsetAsync(b, 0, 128, first));
  CHECK(cudaEventRecord(fork, first));
  CHECK(cudaStreamWaitEvent(second, fork));
  add<<<1, 32, 0, first>>>(a, step);
  add<<<1, 32, 0, second>>>(b, 2);
  CHECK(cudaEventRecord(join, second));
  CHECK(cudaStreamWaitEvent(first, join));
  combine<<<1, 32, 0, first>>>(a, b);
  CHECK(cudaMemcpyAsync(host, a, 128, cudaMemcpyDeviceToHost, first));
  CHECK(cudaLaunchHostFunc(first, show, (void *)"captured"));
  CHECK(cudaStreamEndCapture(first, &graph));
  return graph;
}

static void run(cudaGraphExec_t executable, int times) {
  while (times-- > 0) CHECK(cudaGraphLaunch(executable, first));
  CHECK(cudaStreamSynchronize(first));
}

static void by_capture() {
  cudaGraphExec_t executable;
  cudaGraphExecUpdateResultInfo outcome;
  cudaGraph_t graph = capture(1);
  size_t n_nodes = 0, n_roots = 0;
  CHECK(cudaGraphGetNodes(graph, NULL, &n_nodes));
  CHECK(cudaGraphGetRootNodes(graph, NULL, &n_roots));
  printf("%zu nodes, %zu root\n", n_nodes, n_roots);
  CHECK(cudaGraphInstantiate(&executable, graph, NULL, NULL, 0));
  CHECK(cudaGraphDestroy(graph));
  run(executable, 3);
  CHECK(cudaGraphExecUpdate(executable, capture(100), &outcome));
  run(executable, 1);
  CHECK(cudaGraphExecDestroy(executable));
}

static void by_nodes() {
  cudaGraph_t graph, outer;
  cudaGraphNode_t fill, kernel, copy, function, child;
  cudaGraphExec_t executable;
  int step = 5;
  void *arguments[] = {&a, &step};
  cudaMemsetParams sevens = {a, 0, 7, 4, 32, 1};
  cudaKernelNodeParams launch = {(void *)add, 1, 32, 0, arguments};
  cudaHostNodeParams report = {show, (void *)"built"};
  CHECK(cudaGraphCreate(&graph, 0));
  CHECK(cudaGraphAddHostNode(&function, graph, NULL, 0, &report));
  CHECK(cudaGraphAddMemsetNode(&fill, graph, NULL, 0, &sevens));
  CHECK(cudaGraphAddKernelNode(&kernel, graph, &fill, 1, &launch));
  CHECK(cudaGraphAddMemcpyNode1D(&copy, graph, &kernel, 1, host, a, 128, cudaMemcpyDeviceToHost));
#if CUDART_VERSION >= 13000
  CHECK(cudaGraphAddDependencies(graph, &copy, &function, NULL, 1));
#else
  CHECK(cudaGraphAddDependencies(graph, &copy, &function, 1));
#endif
  CHECK(cudaGraphInstantiate(&executable, graph, 0));
  step = 50;
  run(executable, 1);
  CHECK(cudaGraphExecKernelNodeSetParams(executable, kernel, &launch));
  run(executable, 1);

  CHECK(cudaGraphKernelNodeGetParams(kernel, &launch));
  printf("the graph itself still has %d\n", *(int *)launch.kernelParams[1]);
  CHECK(cudaGraphCreate(&outer, 0));
  CHECK(cudaGraphAddChildGraphNode(&child, outer, NULL, 0, graph));
  CHECK(cudaGraphInstantiate(&executable, outer, 0));
  run(executable, 1);
}

int main() {
  CHECK(cudaMalloc(&a, 128));
  CHECK(cudaMalloc(&b, 128));
  CHECK(cudaMallocHost(&host, 128));
  CHECK(cudaMemset(a, 0, 128));
  CHECK(cudaStreamCreate(&first));
  CHECK(cudaStreamCreate(&second));
  by_capture();
  by_nodes();
}
