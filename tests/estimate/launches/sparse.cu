// A sparse matrix times a vector: rows of 1 to 32 entries in hashed columns. N is a power of two.
__device__ unsigned column(unsigned entry, int n)
{
  entry *= 0x9E3779B1;
  entry = (entry ^ entry >> 15) * 0x85EBCA6B;
  return (entry ^ entry >> 13) & (n - 1);
}

__global__ void byRows(const int *length, const float *values, const float *x, float *y, int n)
{
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k <= length[row] / 8; k++)
    sum += values[row * 32 + k] * x[column(row * 32 + k, n)];
  y[row] = sum;
}

__global__ void ellpack(const int *length, const float *values, const float *x, float *y, int n)
{
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k <= length[row] / 8; k++)
    sum += values[k * n + row] * x[column(row * 32 + k, n)];
  y[row] = sum;
}

// let: N=512
// launch: kernel=byRows grid=N/block.x block=256
// args: length=i32[N]:random values=f32[32*N]:random x=f32[N]:random y=f32[N]:out n=N
