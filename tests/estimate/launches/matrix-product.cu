// C = A B, naive, tiled, and with 4 x 4 results a thread (PER=4). N is a multiple of 64.
__global__ void naive(const float *a, const float *b, float *c, int n)
{
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}

template <int P> __device__ void product(const float *a, const float *b, float *c, int n)
{
  __shared__ float as[16 * P][16], bs[16][16 * P];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * 16 * P + ty, col = blockIdx.x * 16 * P + tx;
  float sum[P][P] = {};
  for (int t = 0; t < n; t += 16) {
    for (int i = 0; i < P; i++) {
      as[ty + 16 * i][tx] = a[(row + 16 * i) * n + t + tx];
      bs[ty][tx + 16 * i] = b[(t + ty) * n + col + 16 * i];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 16; k++)
      for (int i = 0; i < P; i++)
        for (int j = 0; j < P; j++)
          sum[i][j] += as[ty + 16 * i][k] * bs[k][tx + 16 * j];
    __syncthreads();
  }
  for (int i = 0; i < P; i++)
    for (int j = 0; j < P; j++)
      c[(row + 16 * i) * n + col + 16 * j] = sum[i][j];
}

__global__ void tiled(const float *a, const float *b, float *c, int n) { product<1>(a, b, c, n); }

__global__ void blocked(const float *a, const float *b, float *c, int n) { product<4>(a, b, c, n); }

// let: N=64 PER=1
// launch: kernel=naive grid=N/block.x/PER,N/block.y/PER block=16,16
// args: a=f32[N,N]:random b=f32[N,N]:random c=f32[N,N]:out n=N
