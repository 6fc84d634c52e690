// Objects and function pointers that one launch makes, and the next uses.
#include "../check.h"
#include "shapes.cuh"

typedef int (*Step)(int);
__device__ Step chosen = twice;

static __global__ void make(Shape **shapes) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  shapes[i] = make_shape(i % 2, i);
}

__global__ void measure(Shape **shapes, Step step, int *areas) {
  areas[threadIdx.x] = larger(step(shapes[threadIdx.x]->area()), 1);
}

__global__ void destroy(Shape **shapes) { delete shapes[threadIdx.x]; }

int main() {
  Shape **shapes;
  int *areas, count;
  Step step;
  CHECK(cudaMalloc(&shapes, 8 * sizeof(Shape *)));
  CHECK(cudaMallocManaged(&areas, 8 * sizeof(int)));
  CHECK(cudaMemcpyFromSymbol(&step, chosen, sizeof step));
  make<<<2, 4>>>(shapes);
  measure<<<1, 8>>>(shapes, step, areas);
  destroy<<<1, 8>>>(shapes);
  CHECK(cudaMemcpyFromSymbol(&count, n_made, sizeof count));
  for (int i = 0; i < count; i++) printf("%d\n", areas[i]);
}
