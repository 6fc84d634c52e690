// A polynomial of degree M at N points.
// let: N=1024 M=16
// launch: kernel=horner grid=ceil(N/block.x) block=256
// args: terms=f32[M]:random x=f32[N]:random y=f32[N]:out n=N m=M
__global__ void horner(const float *terms, const float *x, float *y, int n, int m)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = m - 1; k >= 0 && i < n; k--) sum = sum * x[i] + terms[k];
  if (i < n) y[i] = sum;
}

__global__ void powers(const float *terms, const float *x, float *y, int n, int m)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < m && i < n; k++) sum += terms[k] * powf(x[i], k);
  if (i < n) y[i] = sum;
}
