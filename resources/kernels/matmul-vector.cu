// title: Matrix product, vector loads
// Many results a thread again, now in patches of
// 4 x 4, so that one instruction moves 16 bytes.
// The block must be TILE x TILE threads.

#define TILE 4
#define PATCHES 1 // a thread's, each way
#define EACH (4 * PATCHES)
#define SPAN (TILE * EACH) // results, each way
#define DEPTH 8 // of k at a time: 8, 16, 24...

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

// The bounds cap the registers of a thread, so
// that two blocks fit on a multiprocessor.
__global__ __launch_bounds__(TILE * TILE, 2)
void matmul(const float *a, const float *b,
            float *c, int m, int n, int k)
{
  // a_tile is transposed, so that a column of a
  // can be read four at a time. Its padding
  // spreads the stores over the banks.
  __shared__ __align__(16) float
    a_tile[DEPTH][SPAN + 4], b_tile[DEPTH][SPAN];

  int t = threadIdx.y * TILE + threadIdx.x;
  int x = 4 * threadIdx.x, y = 4 * threadIdx.y;
  int left = blockIdx.x * SPAN;
  int top = blockIdx.y * SPAN;
  float sum[EACH][EACH] = {};

  for (int base = 0; base < k; base += DEPTH) {
    for (unsigned e = 4 * t; e < SPAN * DEPTH;
         e += 4 * TILE * TILE) {
      // a comes in strips 8 wide: a sector.
      int strip = e / (8 * SPAN);
      int ay = e / 8 % SPAN;
      int ax = 8 * strip + e % 8;
      int by = e / SPAN, bx = e % SPAN;

      // Both loads leave before either is used.
      float4 a4 =
        load4(a, m, k, top + ay, base + ax);
      float4 b4 =
        load4(b, k, n, base + by, left + bx);

      a_tile[ax][ay] = a4.x;
      a_tile[ax + 1][ay] = a4.y;
      a_tile[ax + 2][ay] = a4.z;
      a_tile[ax + 3][ay] = a4.w;
      four(&b_tile[by][bx]) = b4;
    }
    __syncthreads();

    #pragma unroll
    for (int i = 0; i < DEPTH; i++) {
      __align__(16) float u[EACH], v[EACH];
      for (int r = 0; r < EACH; r += 4) {
        int skip = r * TILE; // to the next patch
        four(&u[r]) = four(&a_tile[i][y + skip]);
        four(&v[r]) = four(&b_tile[i][x + skip]);
      }
      for (int r = 0; r < EACH; r++)
        for (int s = 0; s < EACH; s++)
          sum[r][s] += u[r] * v[s];
    }
    __syncthreads();
  }

  #pragma unroll
  for (int r = 0; r < EACH; r++) {
    int row = top + y + r / 4 * 4 * TILE + r % 4;
    for (int s = 0; s < EACH; s += 4)
      store4(c, m, n, row, left + x + s * TILE,
             &sum[r][s]);
  }
}

// let: M=22 N=28 K=12 TILE=4 PATCHES=1
// let: DEPTH=8
// launch: block=TILE,TILE
// launch: grid=ceil(N/(4*TILE*PATCHES)),ceil(M/(4*TILE*PATCHES))
// args: a=f32[M,K]:digits b=f32[K,N]:digits
// args: c=f32[M,N]:out m=M n=N k=K
// sizes: M=4096 N=4096 K=4096
// sizes: TILE=16 PATCHES=2 DEPTH=32
// work: flops=2*M*N*K bytes=4*(M*K+K*N+M*N)
// reference: reference/matmul.cu tolerance=1e-4
// baseline: cublas-gemm a=a b=b c=c
