// Sums an array by atomics alone, by a tree in shared memory, or by shuffles.
__global__ void atomic(const float *in, float *total, int n)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    atomicAdd(total, in[i]);
}

__global__ void tree(const float *in, float *total, int n)
{
  extern __shared__ float part[];
  unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  part[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (unsigned s = 1; s < blockDim.x; s *= 2) {
    if (t % (2 * s) == 0)
      part[t] += part[t + s];
    __syncthreads();
  }
  if (t == 0)
    atomicAdd(total, part[0]);
}

__global__ void shuffle(const float *in, float *total, int n)
{
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += in[i];
  for (int d = 16; d > 0; d >>= 1)
    sum += __shfl_xor_sync(~0u, sum, d);
  if (threadIdx.x % 32 == 0)
    atomicAdd(total, sum);
}

// let: N=2048
// launch: kernel=tree grid=ceil(N/block.x) block=256 shared=4*block.x
// args: in=f32[N]:random total=f32[1]:zeros n=N
