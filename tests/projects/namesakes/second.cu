// Both files have a kernel, a constant and a shared array of these names, and one kernel from the header.
#include "common.cuh"

static __constant__ int factor;

static __global__ void apply(int *values) {
  __shared__ int tile[4][2];
  ((int *)tile)[threadIdx.x] = values[threadIdx.x] * factor;
  __syncthreads();
  values[threadIdx.x] = ((int *)tile)[7 - threadIdx.x];
  if (threadIdx.x == 0) printf("second has %d, for sm_%d\n", factor, ARCHITECTURE);
}

void run_second(int *values) {
  int value = 5;
  CHECK(cudaMemcpyToSymbol(factor, &value, sizeof value));
  apply<<<1, 8>>>(values);
  add<1><<<1, 8>>>(values);
}
