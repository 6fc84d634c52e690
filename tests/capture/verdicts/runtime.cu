// Graphs, textures, the heap, cooperative launches and tensor cores, used rightly and wrongly.
#include "scenario.cuh"

#include <cooperative_groups.h>
#include <mma.h>

__global__ void fill(int *out) { out[thread_index()] = thread_index(); }
__global__ void twice(const int *in, int *out) { out[thread_index()] = 2 * in[thread_index()]; }

static cudaGraphExec_t fill_and_double(int *a, int *b, int n_dependencies) {
  cudaGraph_t graph;
  cudaGraphNode_t first, second;
  cudaGraphExec_t ready;
  void *arguments[] = {&a, &b};
  cudaKernelNodeParams how = {(void *)fill, 1, 32, 0, arguments};
  cudaGraphCreate(&graph, 0);
  cudaGraphAddKernelNode(&first, graph, NULL, 0, &how);
  how.func = (void *)twice;
  cudaGraphAddKernelNode(&second, graph, &first, n_dependencies, &how); // in graph_without_its_edge, missing-wait: so add that dependency
  cudaGraphInstantiate(&ready, graph);
  return ready;
}

SCENARIO(graph_in_order) { // prints: 10
  int *b = on_device<int>(32);
  cudaGraphLaunch(fill_and_double(on_device<int>(32), b, 1), 0);
  printf("%d\n", fetch(b + 5));
}

SCENARIO(graph_without_its_edge) {
  cudaGraphLaunch(fill_and_double(on_device<int>(32), on_device<int>(32), 0), 0);
  cudaDeviceSynchronize();
}

SCENARIO(graph_not_waited_for) {
  int *b = managed<int>(32);
  cudaGraphLaunch(fill_and_double(on_device<int>(32), b, 1), new_stream());
  printf("%d\n", b[5]); // missing-wait: while twice on line 19
}

SCENARIO(wait_during_capture) {
  cudaStream_t stream = new_stream();
  cudaGraph_t graph;
  int *a = on_device<int>(32);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  fill<<<1, 32, 0, stream>>>(a);
  cudaStreamSynchronize(stream); // failed-call: while a stream is being captured
  cudaStreamEndCapture(stream, &graph);
}

__global__ void use_heap(int mistake, int *out) {
  int *block = (int *)malloc(4 * sizeof(int));
  for (int i = 0; i < 4 + (mistake == 1); i++) ((volatile int *)block)[i] = i; // in heap_overrun, out-of-bounds: has only 16 bytes
  if (mistake == 2) free(block);
  *out = ((volatile int *)block)[3]; // in heap_used_after_free, out-of-bounds: has it been freed
  if (mistake != 2) free(block + (mistake == 3)); // in heap_freed_in_the_middle, failed-call: frees a pointer
}

static int try_heap(int mistake) {
  int *out = on_device<int>(1);
  use_heap<<<1, 1>>>(mistake, out);
  return fetch(out);
}

SCENARIO(heap_used_well) { // prints: 3
  printf("%d\n", try_heap(0));
}

SCENARIO(heap_overrun) {
  try_heap(1);
}

SCENARIO(heap_used_after_free) {
  try_heap(2);
}

SCENARIO(heap_freed_in_the_middle) {
  try_heap(3);
}

__global__ void rotate(int *a, int *b, bool waits) {
  a[thread_index()] = thread_index(); // in grid_does_not_wait, global-race: writes a[32]
  if (waits) cooperative_groups::this_grid().sync(); // in grid_waits_in_a_plain_launch, assertion: by cudaLaunchCooperativeKernel
  b[thread_index()] = a[(thread_index() + 32) % 128];
}

static int *rotate_together(int n_blocks, bool waits) {
  int *a = cleared<int>(32 * n_blocks), *b = on_device<int>(32 * n_blocks);
  void *arguments[] = {&a, &b, &waits};
  cudaLaunchCooperativeKernel((void *)rotate, n_blocks, 32, arguments); // in grid_too_large_to_wait, failed-call: must be resident at once
  return b;
}

SCENARIO(grid_waits) { // prints: 32
  printf("%d\n", fetch(rotate_together(4, true)));
}

SCENARIO(grid_does_not_wait) {
  fetch(rotate_together(4, false));
}

SCENARIO(grid_too_large_to_wait) {
  rotate_together(100000, true);
}

SCENARIO(grid_waits_in_a_plain_launch) {
  rotate<<<4, 32>>>(on_device<int>(128), on_device<int>(128), true);
  cudaDeviceSynchronize();
}

__global__ void sample(cudaTextureObject_t texture, float *out) { out[threadIdx.x] = 2 * tex1Dfetch<float>(texture, threadIdx.x); }

static cudaTextureObject_t make_texture(float *memory) {
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  cudaTextureDesc how = {};
  cudaTextureObject_t texture = 0;
  resource.res.linear = {memory, cudaCreateChannelDesc<float>(), 32 * sizeof(float)};
  cudaCreateTextureObject(&texture, &resource, &how, NULL); // in texture_of_host_memory, failed-call: is not the device’s
  return texture;
}

SCENARIO(texture_never_filled) {
  sample<<<1, 32>>>(make_texture(on_device<float>(32)), on_device<float>(32)); // anywhere, uninitialized-read: reads texture[0]
}

SCENARIO(texture_destroyed) {
  cudaTextureObject_t texture = make_texture(cleared<float>(32));
  cudaDestroyTextureObject(texture);
  sample<<<1, 32>>>(texture, on_device<float>(32)); // anywhere, out-of-bounds: uses a texture object
}

SCENARIO(texture_of_host_memory) {
  make_texture((float *)calloc(32, sizeof(float)));
}

using namespace nvcuda::wmma;

__global__ void square(const half *in, float *out, int stride) {
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, row_major> b;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 1);
  load_matrix_sync(a, in, 16); // in tile_with_half_a_warp, barrier-divergence: with 16 lanes
  load_matrix_sync(b, in, stride); // in tile_past_its_matrix, out-of-bounds: reads in[256]
  mma_sync(sum, a, b, sum);
  store_matrix_sync(out, sum, 16, mem_row_major);
}

SCENARIO(tile_product) { // prints: 1
  float *out = on_device<float>(256);
  square<<<1, 32>>>(cleared<half>(256), out, 16);
  printf("%g\n", fetch(out + 255));
}

SCENARIO(tile_past_its_matrix) {
  square<<<1, 32>>>(cleared<half>(256), on_device<float>(256), 32);
}

SCENARIO(tile_with_half_a_warp) {
  square<<<1, 16>>>(cleared<half>(256), on_device<float>(256), 16);
}

SCENARIO(graph_allocates_at_each_launch) { // prints: 15
  cudaStream_t stream = new_stream();
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  int *a, sum = 0;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&a, 32 * sizeof(int), stream);
  fill<<<1, 32, 0, stream>>>(a);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&runnable, graph, 0);
  for (int i = 0; i < 3; i++) {
    cudaGraphLaunch(runnable, stream);
    sum += fetch(a + 5);
    i == 0 ? cudaFree(a) : cudaFreeAsync(a, stream);
  }
  printf("%d\n", sum);
}
