// Squared distances between all pairs of rows. N and D are multiples of 32.
__global__ void direct(const float *p, float *out, int n, int d)
{
  int j = blockIdx.x * 32 + threadIdx.x, i = blockIdx.y * 32 + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < d; k++) {
    float gap = p[i * d + k] - p[j * d + k];
    sum += gap * gap;
  }
  out[i * n + j] = sum;
}

template <int PAD> __device__ void tiles(const float *p, float *out, int n, int d)
{
  __shared__ float a[32][32], b[32][32 + PAD];
  int x = threadIdx.x, y = threadIdx.y, i = blockIdx.y * 32 + y;
  float sum = 0;
  for (int first = 0; first < d; first += 32) {
    a[y][x] = p[i * d + first + x];
    b[y][x] = p[(blockIdx.x * 32 + y) * d + first + x];
    __syncthreads();
    for (int k = 0; k < 32; k++) {
      float gap = a[y][k] - b[x][k];
      sum += gap * gap;
    }
    __syncthreads();
  }
  out[i * n + blockIdx.x * 32 + x] = sum;
}

__global__ void tiled(const float *p, float *out, int n, int d) { tiles<0>(p, out, n, d); }

__global__ void padded(const float *p, float *out, int n, int d) { tiles<1>(p, out, n, d); }

// let: N=64 D=32
// launch: kernel=direct grid=N/32,N/32 block=32,32
// args: p=f32[N,D]:random out=f32[N,N]:out n=N d=D
