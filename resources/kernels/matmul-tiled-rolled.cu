// title: Matrix product, tiled, loop kept
// The tiled product, but the compiler is told
// not to unroll the inner loop. Each term now
// pays for a count, a test and a jump as well.
// The block must be TILE x TILE threads.

#define TILE 4

__global__ void matmul(const float *a,
                       const float *b, float *c,
                       int m, int n, int k)
{
  __shared__ float a_tile[TILE][TILE];
  __shared__ float b_tile[TILE][TILE];

  int x = threadIdx.x, y = threadIdx.y;
  int column = blockIdx.x * TILE + x;
  int row = blockIdx.y * TILE + y;
  float sum = 0;

  for (int base = 0; base < k; base += TILE) {
    // Past an edge, load 0: it adds nothing.
    a_tile[y][x] = row < m && base + x < k
      ? a[row * k + base + x] : 0;
    b_tile[y][x] = base + y < k && column < n
      ? b[(base + y) * n + column] : 0;
    __syncthreads(); // the tiles are full

    #pragma unroll 1
    for (int i = 0; i < TILE; i++)
      sum += a_tile[y][i] * b_tile[i][x];
    __syncthreads(); // all have finished reading
  }

  if (row < m && column < n)
    c[row * n + column] = sum;
}

// let: M=10 N=11 K=14 TILE=4
// launch: grid=auto block=TILE,TILE
// args: a=f32[M,K]:digits b=f32[K,N]:digits
// args: c=f32[M,N]:out m=M n=N k=K
// sizes: M=4096 N=4096 K=4096 TILE=32
// work: flops=2*M*N*K bytes=4*(M*K+K*N+M*N)
// reference: reference/matmul.cu tolerance=1e-4
// baseline: cublas-gemm a=a b=b c=c
