// title: Reduction, sequential
// Each step folds the upper half onto the lower.
// Working threads are neighbours and so are the
// cells they use: no warp is split needlessly,
// and no bank is asked twice.

__global__ void sum(const unsigned *in,
                    unsigned long long *total,
                    int n)
{
  // One for each thread; the launch sizes it.
  extern __shared__ unsigned partial[];

  int t = threadIdx.x, size = blockDim.x;
  int i = blockIdx.x * size + t;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();

  while (size > 1) {
    int half = (size + 1) / 2; // rounded up
    if (t + half < size)
      partial[t] += partial[t + half];
    __syncthreads();
    size = half;
  }

  // All the blocks add to one total, in turn.
  if (t == 0)
    atomicAdd(total, partial[0]);
}

// let: N=300
// launch: grid=ceil(N/block.x) block=128
// launch: shared=4*block.x
// args: in=u32[N]:digits total=u64[1]:zeros n=N
// sizes: N=268435456 block=256
// work: bytes=4*N
// reference: reference/reduce.cu
// baseline: memcpy from=in
