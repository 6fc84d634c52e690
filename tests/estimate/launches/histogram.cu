// Counts bytes into at most 256 bins, in global memory or in a copy for each block.
__global__ void global(const unsigned char *data, unsigned *counts, int n, int bins)
{
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&counts[data[i] * bins / 256], 1);
}

__global__ void privatised(const unsigned char *data, unsigned *counts, int n, int bins)
{
  __shared__ unsigned mine[256];
  for (int b = threadIdx.x; b < bins; b += blockDim.x)
    mine[b] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&mine[data[i] * bins / 256], 1);
  __syncthreads();
  for (int b = threadIdx.x; b < bins; b += blockDim.x)
    atomicAdd(&counts[b], mine[b]);
}

// let: N=4096 BINS=256
// launch: kernel=global grid=min(1056,ceil(N/block.x)) block=256
// args: data=u8[N]:random counts=u32[BINS]:zeros n=N bins=BINS
