// Running sums within each block. SPARE bytes of unused shared memory lower the occupancy.
__global__ void doubling(const int *in, int *out)
{
  extern __shared__ int s[];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  s[t] = in[i];
  for (int d = 1; d < blockDim.x; d *= 2) {
    __syncthreads();
    int add = t >= d ? s[t - d] : 0;
    __syncthreads();
    s[t] += add;
  }
  out[i] = s[t];
}

__global__ void shuffles(const int *in, int *out)
{
  extern __shared__ int s[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, v = in[i];
  for (int d = 1; d < 32; d *= 2) {
    int up = __shfl_up_sync(~0u, v, d);
    if (lane >= d)
      v += up;
  }
  if (lane == 31)
    s[warp] = v;
  __syncthreads();
  for (int w = 0; w < warp; w++)
    v += s[w];
  out[i] = v;
}

// let: N=1024 SPARE=0
// launch: kernel=doubling grid=N/block.x block=256 shared=4*block.x+SPARE
// args: in=i32[N]:random out=i32[N]:out
