// Both files have a kernel, a constant and a shared array of these names, and one kernel from the header.
#include "common.cuh"

static __constant__ int factor;

static __global__ void apply(int *values) {
  __shared__ int tile[8];
  ((int *)tile)[threadIdx.x] = values[threadIdx.x] + factor;
  __syncthreads();
  values[threadIdx.x] = ((int *)tile)[7 - threadIdx.x];
  if (threadIdx.x == 0) printf("first has %d, for sm_%d\n", factor, ARCHITECTURE);
}

void run_first(int *values) {
  int value = 3;
  CHECK(cudaMemcpyToSymbol(factor, &value, sizeof value));
  apply<<<1, 8>>>(values);
  add<1><<<1, 8>>>(values);
}

int main() {
  int *values;
  CHECK(cudaMallocManaged(&values, 8 * sizeof(int)));
  for (int i = 0; i < 8; i++) values[i] = i;
  run_first(values);
  run_second(values);
  apply<<<1, 8>>>(values);
  CHECK(cudaDeviceSynchronize());
  for (int i = 0; i < 8; i++) printf("%d\n", values[i]);
}
