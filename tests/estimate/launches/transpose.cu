// Transposes a matrix of doubles, directly or through a tile. N is a multiple of 32.
__global__ void direct(const double *in, double *out, int n)
{
  int x = blockIdx.x * 32 + threadIdx.x;
  for (int j = threadIdx.y; j < 32; j += blockDim.y)
    out[x * n + blockIdx.y * 32 + j] = in[(blockIdx.y * 32 + j) * n + x];
}

__global__ void padded(const double *in, double *out, int n)
{
  __shared__ double tile[32][33];
  int left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (int j = threadIdx.y; j < 32; j += blockDim.y)
    tile[j][threadIdx.x] = in[(top + j) * n + left + threadIdx.x];
  __syncthreads();
  for (int j = threadIdx.y; j < 32; j += blockDim.y)
    out[(left + j) * n + top + threadIdx.x] = tile[threadIdx.x][j];
}

// let: N=64
// launch: kernel=direct grid=N/32,N/32 block=32,8
// args: in=f64[N,N]:random out=f64[N,N]:out n=N
