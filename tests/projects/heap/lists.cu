// Each thread builds a list with malloc. A later launch walks another's, and a third frees them.
#include "../check.h"

struct Node { int value; Node *next; };

__global__ void build(Node **heads) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  heads[i] = NULL;
  for (int value = 0; value < i % 5; value++) {
    Node *node = (Node *)malloc(sizeof(Node));
    *node = {value + i, heads[i]};
    heads[i] = node;
  }
}

__global__ void walk(Node **heads, int *total) {
  for (Node *node = heads[127 - threadIdx.x]; node; node = node->next) atomicAdd(total, node->value);
}

__global__ void release(Node **heads) {
  for (Node *node = heads[threadIdx.x], *next; node; node = next) next = node->next, free(node);
  if (threadIdx.x == 0) printf("too much gives %s\n", malloc(1 << 30) ? "memory" : "null");
}

int main() {
  Node **heads;
  int *total;
  CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  CHECK(cudaMalloc(&heads, 128 * sizeof(Node *)));
  CHECK(cudaMallocManaged(&total, sizeof(int)));
  *total = 0;
  build<<<4, 32>>>(heads);
  walk<<<1, 128>>>(heads, total);
  release<<<1, 128>>>(heads);
  CHECK(cudaDeviceSynchronize());
  printf("%d\n", *total);
}
