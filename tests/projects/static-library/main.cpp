#include "../check.h"

void scan(int *values);
__global__ void count(int *values) { values[threadIdx.x] = threadIdx.x; }

int main() {
  int *values, sums[32];
  CHECK(cudaMalloc(&values, sizeof sums));
  count<<<1, 32>>>(values);
  scan(values);
  CHECK(cudaMemcpy(sums, values, sizeof sums, cudaMemcpyDeviceToHost));
  printf("%d %d %d\n", sums[1], sums[10], sums[31]);
}
