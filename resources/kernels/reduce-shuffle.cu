// title: Reduction, warp shuffles
// Each thread first sums EACH elements alone,
// which keeps many loads on their way at once.
// The lanes of a warp then pass sums straight
// between registers. Blocks must be whole warps.

#define EACH 2

// Lane 0 ends with the sum of all 32 values.
__device__ unsigned warp_sum(unsigned v)
{
  const unsigned all_lanes = 0xffffffff;
  for (int gap = 16; gap > 0; gap /= 2)
    v += __shfl_down_sync(all_lanes, v, gap);
  return v;
}

__global__ void sum(const unsigned *in,
                    unsigned long long *total,
                    int n)
{
  __shared__ unsigned partial[32]; // one a warp

  int t = threadIdx.x, size = blockDim.x;
  unsigned v = 0;
  for (int j = 0; j < EACH; j++) {
    int i = (blockIdx.x * EACH + j) * size + t;
    if (i < n)
      v += in[i];
  }

  v = warp_sum(v);
  if (t % 32 == 0)
    partial[t / 32] = v;
  __syncthreads();

  // The first warp sums the sums of the warps.
  if (t < 32) {
    v = warp_sum(t < size / 32 ? partial[t] : 0);
    if (t == 0)
      atomicAdd(total, v);
  }
}

// let: N=300 EACH=2
// launch: grid=ceil(N/(EACH*block.x)) block=128
// args: in=u32[N]:digits total=u64[1]:zeros n=N
// sizes: N=268435456 EACH=8 block=256
// work: bytes=4*N
// reference: reference/reduce.cu
// baseline: memcpy from=in
