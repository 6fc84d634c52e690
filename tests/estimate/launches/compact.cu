// Keeps the values below a limit, taking each place from one counter.
__global__ void compact(const float *in, float *kept, int *count, int n, float limit)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && in[i] < limit)
    kept[atomicAdd(count, 1)] = in[i];
}

// let: N=1024
// launch: grid=ceil(N/block.x) block=256
// args: in=f32[N]:random kept=f32[N]:zeros count=i32[1]:zeros n=N limit=0.3
