// title: Matrix product, warp tiles
// A block of 256 threads makes 128 x 256 sums:
// 32 x 128 a warp, and 8 x 16 a thread. It is
// double-buffered, so as not to wait for loads:
// while one pair of tiles is multiplied the next
// is on its way, and so are the next values from
// shared memory.

#define HEIGHT 128
#define WIDTH 256
#define DEPTH 8 // of k, at a time

// The 16 bytes that start at p, as one value.
__device__ float4 &four(const float *p)
{
  return *(float4 *) p;
}

// Four neighbours in a row, with 0 past an edge.
// A float4 must start at a multiple of 16 bytes,
// which rows of other lengths do not.
__device__ float4 load4(const float *matrix,
                        int rows, int columns,
                        int row, int column)
{
  const float *p = &matrix[row * columns];
  int left = row < rows ? columns - column : 0;
  if (left > 0 && columns % 4 == 0)
    return four(&p[column]);

  return {left > 0 ? p[column] : 0,
          left > 1 ? p[column + 1] : 0,
          left > 2 ? p[column + 2] : 0,
          left > 3 ? p[column + 3] : 0};
}

__device__ void store4(float *matrix,
                       int rows, int columns,
                       int row, int column,
                       const float *v)
{
  float *p = &matrix[row * columns];
  int left = row < rows ? columns - column : 0;
  if (left > 0 && columns % 4 == 0)
    four(&p[column]) = {v[0], v[1], v[2], v[3]};
  else
    for (int j = 0; j < 4; j++)
      if (j < left)
        p[column + j] = v[j];
}

// The bounds let one block have every register
// of its multiprocessor.
__global__ __launch_bounds__(256, 1)
void matmul(const float *a, const float *b,
            float *c, int m, int n, int k)
{
  // Two sides of each: one is read while the
  // other is filled. a_tile is transposed and
  // padded, as in matmul-vector.
  __shared__ __align__(16) float
    a_tile[2][DEPTH][HEIGHT + 4],
    b_tile[2][DEPTH][WIDTH];

  int t = threadIdx.x;
  int left = blockIdx.x * WIDTH;
  int top = blockIdx.y * HEIGHT;

  // Warps lie 4 x 2, and their lanes 4 x 8. A
  // thread's patches of 4 x 4 lie 16 rows and 32
  // columns apart, the first at (x, y).
  int warp = t / 32, lane = t % 32;
  int y = warp / 2 * 32 + lane / 8 * 4;
  int x = warp % 2 * 128 + lane % 8 * 4;

  // From global memory to registers: 4 elements
  // of a and twice 4 of b. A tile that touches
  // no edge needs no tests.
  int ay = t / 2, ax = t % 2 * 4;
  int by = t / 64, bx = t % 64 * 4;
  bool inside = k % 4 == 0 && n % 4 == 0
    && top + HEIGHT <= m && left + WIDTH <= n;
  int last_whole = inside ? k - DEPTH : -1;
  float4 a4, b4[2];
  auto fetch = [&](int base) {
    if (base <= last_whole) {
      a4 = four(&a[(top + ay) * k + base + ax]);
      b4[0] = four(
        &b[(base + by) * n + left + bx]);
      b4[1] = four(
        &b[(base + by + 4) * n + left + bx]);
    } else {
      int row = base + by, column = left + bx;
      a4 = load4(a, m, k, top + ay, base + ax);
      b4[0] = load4(b, k, n, row, column);
      b4[1] = load4(b, k, n, row + 4, column);
    }
  };

  // From those registers to shared memory.
  auto share = [&](int side) {
    a_tile[side][ax][ay] = a4.x;
    a_tile[side][ax + 1][ay] = a4.y;
    a_tile[side][ax + 2][ay] = a4.z;
    a_tile[side][ax + 3][ay] = a4.w;
    four(&b_tile[side][by][bx]) = b4[0];
    four(&b_tile[side][by + 4][bx]) = b4[1];
    __syncthreads();
  };

  // From shared memory to registers, which have
  // two sides too: for even and for odd i.
  __align__(16) float u[2][8], v[2][16];
  auto read = [&](int side, int i) {
    for (int r = 0; r < 8; r += 4)
      four(&u[i % 2][r]) =
        four(&a_tile[side][i][y + 4 * r]);
    for (int s = 0; s < 16; s += 4)
      four(&v[i % 2][s]) =
        four(&b_tile[side][i][x + 8 * s]);
  };

  float sum[8][16] = {};
  int side = 0;
  fetch(0);
  share(side);
  read(side, 0);

  for (int base = 0; base < k; base += DEPTH) {
    fetch(base + DEPTH);

    #pragma unroll
    for (int i = 0; i < DEPTH; i++) {
      if (i == DEPTH - 1) {
        side = 1 - side;
        share(side);
      }
      read(side, (i + 1) % DEPTH);

      for (int r = 0; r < 8; r++)
        for (int s = 0; s < 16; s++)
          sum[r][s] += u[i % 2][r] * v[i % 2][s];
    }
  }

  #pragma unroll
  for (int r = 0; r < 8; r++) {
    int row = top + y + r / 4 * 16 + r % 4;
    #pragma unroll
    for (int s = 0; s < 16; s += 4)
      store4(c, m, n, row, left + x + 8 * s,
             &sum[r][s]);
  }
}

// let: M=140 N=280 K=24
// launch: grid=ceil(N/256),ceil(M/128) block=256
// args: a=f32[M,K]:digits b=f32[K,N]:digits
// args: c=f32[M,N]:out m=M n=N k=K
// sizes: M=4096 N=4096 K=4096
// work: flops=2*M*N*K bytes=4*(M*K+K*N+M*N)
// reference: reference/matmul.cu tolerance=1e-4
// baseline: cublas-gemm a=a b=b c=c
