// 200 launches of one block, on a buffer of as many floats as the argument says.
#include <stdlib.h>

__global__ void step(float *a) { a[threadIdx.x] += 1; }

int main(int, char **argv) {
  size_t bytes = atol(argv[1]) * sizeof(float);
  float *a;
  cudaMalloc(&a, bytes);
  cudaMemset(a, 0, bytes);
  for (int i = 0; i < 200; i++) step<<<1, 256>>>(a);
  return cudaDeviceSynchronize();
}
