// title: Reduction, strided
// The same pairs, but the first threads take
// them, so whole warps can rest. Now neighbours
// use cells 2, 4, 8... apart, which fall in the
// same banks of shared memory.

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

  for (int gap = 1; gap < size; gap *= 2) {
    int j = 2 * gap * t;
    if (j + gap < size)
      partial[j] += partial[j + gap];
    __syncthreads();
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
