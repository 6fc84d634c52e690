// Host threads at once, each in its own default stream and with memory from a pool.
#include <thread>
#include <vector>

#include "../check.h"

__global__ void add(int *values, int step) { values[threadIdx.x] += step; }

static void work(int number, cudaMemPool_t pool, int *result) {
  int *values;
  CHECK(cudaMallocFromPoolAsync(&values, 64 * sizeof(int), pool, 0));
  CHECK(cudaMemsetAsync(values, 0, 64 * sizeof(int)));
  for (int round = 0; round < 10; round++) add<<<1, 64>>>(values, number);
  CHECK(cudaMemcpyAsync(result, values + 63, sizeof(int), cudaMemcpyDeviceToHost));
  CHECK(cudaFreeAsync(values, 0));
  CHECK(cudaStreamSynchronize(0));
}

int main() {
  cudaMemPool_t pool;
  cudaMemPoolProps properties = {cudaMemAllocationTypePinned, {}, {cudaMemLocationTypeDevice, 0}};
  unsigned long long bytes = ~0ull;
  CHECK(cudaMemPoolCreate(&pool, &properties));
  CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes));

  int results[6];
  std::vector<std::thread> threads;
  for (int i = 0; i < 6; i++) threads.emplace_back(work, i, pool, &results[i]);
  for (std::thread &thread : threads) thread.join();
  for (int result : results) printf("%d\n", result);

  void *large;
  CHECK(cudaDeviceSetMemPool(0, pool));
  CHECK(cudaMallocAsync(&large, 1 << 20, 0));
  CHECK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
  printf("%llu bytes are in use\n", bytes);
  CHECK(cudaFreeAsync(large, 0));
  CHECK(cudaStreamSynchronize(0));
  CHECK(cudaMemPoolTrimTo(pool, 0));
  CHECK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &bytes));
  printf("%llu bytes are reserved\n", bytes);
  CHECK(cudaMemPoolDestroy(pool));
}
