// y = a x + y, by element or by grid stride.
__global__ void plain(const float *x, float *y, float a, int n)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = a * x[i] + y[i];
}

__global__ void strided(const float *x, float *y, float a, int n)
{
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    y[i] = a * x[i] + y[i];
}

// let: N=2048
// launch: kernel=plain grid=ceil(N/block.x) block=256
// args: x=f32[N]:random y=f32[N]:random a=2.5 n=N
