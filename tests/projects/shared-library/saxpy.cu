#include "../check.h"

__global__ void scale_and_add(float a, const float *x, float *y) { y[threadIdx.x] += a * x[threadIdx.x]; }

extern "C" void saxpy(int n, float a, const float *x, float *y) {
  float *both;
  CHECK(cudaMalloc(&both, 2 * n * sizeof(float)));
  CHECK(cudaMemcpy(both, x, n * sizeof(float), cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(both + n, y, n * sizeof(float), cudaMemcpyHostToDevice));
  scale_and_add<<<1, n>>>(a, both, both + n);
  CHECK(cudaMemcpy(y, both + n, n * sizeof(float), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(both));
}
