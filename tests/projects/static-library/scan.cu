__global__ void scan_warp(int *values) {
  int sum = values[threadIdx.x];
  for (int step = 1; step < 32; step *= 2) {
    int before = __shfl_up_sync(~0u, sum, step);
    if (threadIdx.x >= step) sum += before;
  }
  values[threadIdx.x] = sum;
}

void scan(int *values) { scan_warp<<<1, 32>>>(values); }
