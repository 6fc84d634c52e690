// Calls from textbooks that CUDA still has.
#include "../check.h"

__global__ void nothing() {}

int main() {
  cudaSharedMemConfig banks;
  cudaFuncCache cache;
  size_t bytes;
  int device = 0;
  CHECK(cudaSetValidDevices(&device, 1));
  CHECK(cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte));
  CHECK(cudaDeviceGetSharedMemConfig(&banks));
  CHECK(cudaFuncSetSharedMemConfig(nothing, cudaSharedMemBankSizeFourByte));
  CHECK(cudaDeviceSetCacheConfig(cudaFuncCachePreferShared));
  CHECK(cudaDeviceGetCacheConfig(&cache));
  CHECK(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, nothing, 2, 256));
  printf("banks %d, cache %d, %zu dynamic bytes\n", banks, cache, bytes);
}
