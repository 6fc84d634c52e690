// y = A x, with a thread or a warp for each row.
__global__ void threadRows(const float *a, const float *x, float *y, int n)
{
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n)
    return;
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += a[row * n + k] * x[k];
  y[row] = sum;
}

__global__ void warpRows(const float *a, const float *x, float *y, int n)
{
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= n)
    return;
  float sum = 0;
  for (int k = lane; k < n; k += 32)
    sum += a[row * n + k] * x[k];
  for (int d = 16; d > 0; d /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, d);
  if (lane == 0)
    y[row] = sum;
}

// let: N=64
// launch: kernel=threadRows grid=ceil(32*N/block.x) block=128
// args: a=f32[N,N]:random x=f32[N]:random y=f32[N]:out n=N
