// title: Matrix product, many results a thread
// Each thread keeps EACH x EACH sums in its
// registers, so a value read from shared memory
// is used EACH times instead of once. The block
// must be TILE x TILE threads.

#define TILE 4
#define EACH 2
#define SPAN (TILE * EACH) // results, each way

__global__ void matmul(const float *a,
                       const float *b, float *c,
                       int m, int n, int k)
{
  __shared__ float a_tile[SPAN][TILE];
  __shared__ float b_tile[TILE][SPAN];

  int x = threadIdx.x, y = threadIdx.y;
  int left = blockIdx.x * SPAN;
  int top = blockIdx.y * SPAN;
  float sum[EACH][EACH] = {};

  for (int base = 0; base < k; base += TILE) {
    // The threads fill each tile in EACH rounds.
    for (int j = 0; j < EACH; j++) {
      int ay = j * TILE + y;
      a_tile[ay][x] =
        top + ay < m && base + x < k
        ? a[(top + ay) * k + base + x] : 0;

      // The same place in the wider tile.
      unsigned e = ay * TILE + x;
      int by = e / SPAN, bx = e % SPAN;
      b_tile[by][bx] =
        base + by < k && left + bx < n
        ? b[(base + by) * n + left + bx] : 0;
    }
    __syncthreads();

    // A thread's results lie TILE apart, so that
    // neighbours use neighbouring elements.
    for (int i = 0; i < TILE; i++)
      for (int r = 0; r < EACH; r++)
        for (int s = 0; s < EACH; s++)
          sum[r][s] += a_tile[y + r * TILE][i]
                     * b_tile[i][x + s * TILE];
    __syncthreads();
  }

  for (int r = 0; r < EACH; r++)
    for (int s = 0; s < EACH; s++) {
      int row = top + y + r * TILE;
      int column = left + x + s * TILE;
      if (row < m && column < n)
        c[row * n + column] = sum[r][s];
    }
}

// let: M=10 N=11 K=14 TILE=4 EACH=2
// launch: block=TILE,TILE
// launch: grid=ceil(N/(TILE*EACH)),ceil(M/(TILE*EACH))
// args: a=f32[M,K]:digits b=f32[K,N]:digits
// args: c=f32[M,N]:out m=M n=N k=K
// sizes: M=4096 N=4096 K=4096 TILE=16 EACH=8
// work: flops=2*M*N*K bytes=4*(M*K+K*N+M*N)
// reference: reference/matmul.cu tolerance=1e-4
// baseline: cublas-gemm a=a b=b c=c
