// One step of heat flow on a plate of doubles.
__global__ void heat(const double *now, double *next, int n)
{
  int j = blockIdx.x * blockDim.x + threadIdx.x + 1;
  int i = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (i < n - 1 && j < n - 1)
    next[i * n + j] =
      0.25 * (now[(i - 1) * n + j] + now[(i + 1) * n + j] + now[i * n + j - 1] + now[i * n + j + 1]);
}

// let: N=40
// launch: grid=ceil(N/block.x),ceil(N/block.y) block=32,8
// args: now=f64[N,N]:random next=f64[N,N]:zeros n=N
