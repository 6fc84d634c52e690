// A ring of cells, all generations in one launch.
#include <cooperative_groups.h>

#include "../check.h"

__global__ void evolve(int *cells, int *next, int generations) {
  cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  int i = grid.thread_rank(), n = grid.size();
  cells[i] = i == n / 2;
  while (generations-- > 0) {
    grid.sync();
    next[i] = cells[(i + n - 1) % n] ^ (cells[i] | cells[(i + 1) % n]);
    grid.sync();
    cells[i] = next[i];
  }
}

int main() {
  int *cells, *next, generations = 40, host[384];
  void *arguments[] = {&cells, &next, &generations};
  CHECK(cudaMalloc(&cells, sizeof host));
  CHECK(cudaMalloc(&next, sizeof host));
  CHECK(cudaLaunchCooperativeKernel((void *)evolve, 6, 64, arguments));
  CHECK(cudaMemcpy(host, cells, sizeof host, cudaMemcpyDeviceToHost));
  for (int i = 150; i < 235; i++) putchar(host[i] ? '#' : '.');
  printf("\n%08x\n", digest(host, sizeof host));
}
