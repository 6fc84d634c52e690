// A product of halves on the tensor cores. N is a multiple of 128.
#include <mma.h>
using namespace nvcuda::wmma;

// launch: kernel=tileAWarp grid=N/64,N/16 block=128
// args: a=f16[N,N]:random b=f16[N,N]:random c=f32[N,N]:out n=N
// let: N=128
__global__ void tileAWarp(const half *a, const half *b, float *c, int n)
{
  int row = 16 * blockIdx.y, column = 16 * (4 * blockIdx.x + threadIdx.x / 32);
  fragment<matrix_a, 16, 16, 16, half, row_major> x;
  fragment<matrix_b, 16, 16, 16, half, col_major> y;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0);
  for (int k = 0; k < n; k += 16) {
    load_matrix_sync(x, a + row * n + k, n);
    load_matrix_sync(y, b + column * n + k, n);
    mma_sync(sum, x, y, sum);
  }
  store_matrix_sync(c + row * n + column, sum, n, mem_row_major);
}

// A block of four warps makes 128 by 128 elements.
__global__ void staged(const half *a, const half *b, float *c, int n)
{
  __shared__ __align__(32) half rows[128][40], columns[128][40];
  int top = 64 * (threadIdx.x / 64), left = 64 * (threadIdx.x / 32 % 2);
  fragment<accumulator, 16, 16, 16, float> sums[4][4];
  for (int i = 0; i < 16; i++) fill_fragment(sums[i / 4][i % 4], 0);
  for (int start = 0; start < n; start += 32) {
    for (int i = threadIdx.x; i < 512; i += 128) {
      *(uint4 *)&rows[i / 4][i % 4 * 8] = *(const uint4 *)&a[(128 * blockIdx.y + i / 4) * n + start + i % 4 * 8];
      *(uint4 *)&columns[i / 4][i % 4 * 8] = *(const uint4 *)&b[(128 * blockIdx.x + i / 4) * n + start + i % 4 * 8];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 32; k += 16) {
      fragment<matrix_a, 16, 16, 16, half, row_major> x[4];
      fragment<matrix_b, 16, 16, 16, half, col_major> y[4];
#pragma unroll
      for (int i = 0; i < 4; i++) {
        load_matrix_sync(x[i], &rows[top + 16 * i][k], 40);
        load_matrix_sync(y[i], &columns[left + 16 * i][k], 40);
      }
#pragma unroll
      for (int i = 0; i < 16; i++) mma_sync(sums[i / 4][i % 4], x[i / 4], y[i % 4], sums[i / 4][i % 4]);
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 16; i++)
    store_matrix_sync(c + (128 * blockIdx.y + top + i / 4 * 16) * n + 128 * blockIdx.x + left + i % 4 * 16,
                      sums[i / 4][i % 4], n, mem_row_major);
}
