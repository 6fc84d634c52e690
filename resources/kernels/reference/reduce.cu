// title: Reference for the reductions
// No thread works with another: each adds its
// own share to the total.

__global__ void sum(const unsigned *in,
                    unsigned long long *total,
                    size_t n)
{
  size_t i = blockIdx.x * 256ull + threadIdx.x;
  unsigned long long share = 0;
  for (; i < n; i += gridDim.x * 256ull)
    share += in[i];
  atomicAdd(total, share);
}

// let: N=300
// launch: grid=ceil(N/16384) block=256
// args: in=u32[N]:digits total=u64[1]:zeros n=N
