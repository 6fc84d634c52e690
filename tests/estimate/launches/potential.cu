// The electric potential of M atoms on a square of points.
// let: N=64 M=256
// launch: kernel=exact grid=N/block.x,N/block.y block=16,16
// args: atoms=f32[4*M]:random field=f32[N,N]:out n=N m=M
template <bool IS_FAST> __device__ void sum_charges(const float *atoms, float *field, int n, int m)
{
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int i = 0; i < 4 * m; i += 4) {
    float dx = 0.01f * x - atoms[i], dy = 0.01f * y - atoms[i + 1], dz = 1 + atoms[i + 2];
    float square = dx * dx + dy * dy + dz * dz;
    sum += IS_FAST ? atoms[i + 3] * rsqrtf(square) : atoms[i + 3] / sqrtf(square);
  }
  field[y * n + x] = sum;
}

__global__ void exact(const float *atoms, float *field, int n, int m) { sum_charges<false>(atoms, field, n, m); }
__global__ void fast(const float *atoms, float *field, int n, int m) { sum_charges<true>(atoms, field, n, m); }
