// title: Matrix product, tiled, unrolled by hand
// The tiled product with every term of the inner
// loop written out, up to the largest tile that
// a block can have: 32 x 32 threads. The block
// must be TILE x TILE threads.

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

    // TILE is a constant, so the compiler drops
    // the test, and the terms that fail it.
    auto term = [&](int i) {
      if (i < TILE)
        sum += a_tile[y][i] * b_tile[i][x];
    };
    term(0);  term(1);  term(2);  term(3);
    term(4);  term(5);  term(6);  term(7);
    term(8);  term(9);  term(10); term(11);
    term(12); term(13); term(14); term(15);
    term(16); term(17); term(18); term(19);
    term(20); term(21); term(22); term(23);
    term(24); term(25); term(26); term(27);
    term(28); term(29); term(30); term(31);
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
