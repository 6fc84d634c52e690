// The dot products of all pairs of N rows of length M.
// let: N=64 M=64
// launch: kernel=byRows grid=N/block.x,N/block.y block=16,16
// args: data=f32[N*M]:random result=f32[N,N]:out n=N m=M
__global__ void byRows(const float *data, float *result, int n, int m)
{
  int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < m; k++) sum += data[i * m + k] * data[j * m + k];
  result[i * n + j] = sum;
}

// The same, with the rows stored as columns.
__global__ void byColumns(const float *data, float *result, int n, int m)
{
  int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < m; k++) sum += data[k * n + i] * data[k * n + j];
  result[i * n + j] = sum;
}
