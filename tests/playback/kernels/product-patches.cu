// A product in which each thread makes 8 x 8 sums, from flat tiles that it loads four floats at a time.
#define SIDE 128
#define DEPTH 8

__global__ void product(const float *a, const float *b, float *c, int n, int k)
{
  __shared__ __align__(16) float ta[SIDE * DEPTH], tb[DEPTH * SIDE];
  int t = threadIdx.x, x = t % 16 * 8, y = t / 16 * 8;
  int top = blockIdx.y * SIDE, left = blockIdx.x * SIDE;
  float sums[8][8] = {};

  for (int base = 0; base < k; base += DEPTH) {
    ((float4 *) ta)[t] = *(const float4 *) &a[(top + t / 2) * k + base + t % 2 * 4];
    ((float4 *) tb)[t] = *(const float4 *) &b[(base + t / 32) * n + left + t % 32 * 4];
    __syncthreads();
    for (int i = 0; i < DEPTH; i++)
      for (int r = 0; r < 8; r++)
        for (int s = 0; s < 8; s++)
          sums[r][s] += ta[(y + r) * DEPTH + i] * tb[i * SIDE + x + s];
    __syncthreads();
  }
  for (int r = 0; r < 8; r++)
    for (int s = 0; s < 8; s++)
      c[(top + y + r) * n + left + x + s] = sums[r][s];
}

// let: M=256 N=128 K=16
// launch: grid=N/128,M/128 block=256
// args: a=f32[M,K]:random b=f32[K,N]:random c=f32[M,N]:out n=N k=K
