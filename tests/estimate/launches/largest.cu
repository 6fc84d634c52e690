// The largest of N whole numbers.
// let: N=1024
// launch: kernel=byAtomics grid=N/block.x block=256
// args: in=i32[N]:random largest=i32[1]:zeros
__global__ void byAtomics(const int *in, int *largest)
{
  atomicMax(largest, in[blockIdx.x * blockDim.x + threadIdx.x]);
}

__global__ void byTree(const int *in, int *largest)
{
  __shared__ int part[256];
  part[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  for (int step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    if (threadIdx.x % (2 * step) == 0) part[threadIdx.x] = max(part[threadIdx.x], part[threadIdx.x + step]);
  }
  if (threadIdx.x == 0) atomicMax(largest, part[0]);
}
