// title: Matrix product, tiled, in doubles
// The tiled product with 8-byte elements: each
// tile takes twice the shared memory. The block
// must be TILE x TILE threads.

#define TILE 4

__global__ void matmul(const double *a,
                       const double *b, double *c,
                       int m, int n, int k)
{
  __shared__ double a_tile[TILE][TILE];
  __shared__ double b_tile[TILE][TILE];

  int x = threadIdx.x, y = threadIdx.y;
  int column = blockIdx.x * TILE + x;
  int row = blockIdx.y * TILE + y;
  double sum = 0;

  for (int base = 0; base < k; base += TILE) {
    // Past an edge, load 0: it adds nothing.
    a_tile[y][x] = row < m && base + x < k
      ? a[row * k + base + x] : 0;
    b_tile[y][x] = base + y < k && column < n
      ? b[(base + y) * n + column] : 0;
    __syncthreads(); // the tiles are full

    for (int i = 0; i < TILE; i++)
      sum += a_tile[y][i] * b_tile[i][x];
    __syncthreads(); // all have finished reading
  }

  if (row < m && column < n)
    c[row * n + column] = sum;
}

// let: M=10 N=11 K=14 TILE=4
// launch: grid=auto block=TILE,TILE
// args: a=f64[M,K]:random b=f64[K,N]:random
// args: c=f64[M,N]:out m=M n=N k=K
// sizes: M=4096 N=4096 K=4096 TILE=32
// work: flops=2*M*N*K bytes=8*(M*K+K*N+M*N)
// reference: reference/matmul-double.cu tolerance=1e-12
// baseline: cublas-gemm a=a b=b c=c
