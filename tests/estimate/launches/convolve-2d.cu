// A 5 x 5 Gaussian filter from constant memory. The tiled kernel needs 16 x 16 blocks.
__constant__ float weights[5][5] = {
  {1, 4, 6, 4, 1}, {4, 16, 24, 16, 4}, {6, 24, 36, 24, 6}, {4, 16, 24, 16, 4}, {1, 4, 6, 4, 1}};

__global__ void direct(const float *in, float *out, int n)
{
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= n || col >= n)
    return;
  float sum = 0;
  for (int i = 0; i < 5; i++)
    for (int j = 0; j < 5; j++) {
      int r = row + i - 2, c = col + j - 2;
      if (r >= 0 && r < n && c >= 0 && c < n)
        sum += weights[i][j] * in[r * n + c];
    }
  out[row * n + col] = sum / 256;
}

__global__ void tiled(const float *in, float *out, int n)
{
  __shared__ float tile[20][20];
  int tx = threadIdx.x, ty = threadIdx.y;
  int left = blockIdx.x * 16, top = blockIdx.y * 16;
  for (int k = ty * 16 + tx; k < 400; k += 256) {
    int r = top + k / 20 - 2, c = left + k % 20 - 2;
    tile[k / 20][k % 20] = r >= 0 && r < n && c >= 0 && c < n ? in[r * n + c] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < 5; i++)
    for (int j = 0; j < 5; j++)
      sum += weights[i][j] * tile[ty + i][tx + j];
  if (top + ty < n && left + tx < n)
    out[(top + ty) * n + left + tx] = sum / 256;
}

// let: N=48
// launch: kernel=direct grid=auto block=16,16
// args: in=f32[N,N]:random out=f32[N,N]:out n=N
