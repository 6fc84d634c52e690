#include <cub/block/block_scan.cuh>
#include <cub/device/device_histogram.cuh>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include "../check.h"

struct IsOdd {
  __device__ bool operator()(int value) const { return value % 2; }
};

__global__ void scan_block(int *values) {
  __shared__ cub::BlockScan<int, 96>::TempStorage room;
  cub::BlockScan<int, 96>(room).ExclusiveSum(values[threadIdx.x], values[threadIdx.x]);
}

int main() {
  thrust::host_vector<int> host(20011);
  for (int &value : host) value = next_random() % 1000;
  thrust::device_vector<int> values = host, odd(host.size()), bins(4);
  printf("sum %d\n", thrust::reduce(values.begin(), values.end()));
  odd.erase(thrust::copy_if(values.begin(), values.end(), odd.begin(), IsOdd()), odd.end());
  thrust::sort(values.begin(), values.end());
  thrust::inclusive_scan(odd.begin(), odd.end(), odd.begin());
  printf("median %d; %zu odd ones make %d\n", (int)values[10005], odd.size(), (int)odd.back());

  size_t bytes = 0;
  void *room = NULL;
  for (int pass = 0; pass < 2; pass++) {
    CHECK(cub::DeviceHistogram::HistogramEven(room, bytes, values.data().get(), bins.data().get(), 5, 0, 1000, (int)values.size()));
    if (pass == 0) CHECK(cudaMalloc(&room, bytes));
  }
  scan_block<<<1, 96>>>(values.data().get());
  printf("bins %d %d; block %d\n", (int)bins[0], (int)bins[3], (int)values[95]);
}
