// The softmax of each row, by one thread or by one warp.
__global__ void serial(const float *in, float *out, int rows, int width)
{
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows)
    return;
  float top = -INFINITY, sum = 0;
  for (int c = 0; c < width; c++)
    top = fmaxf(top, in[r * width + c]);
  for (int c = 0; c < width; c++)
    sum += expf(in[r * width + c] - top);
  for (int c = 0; c < width; c++)
    out[r * width + c] = expf(in[r * width + c] - top) / sum;
}

__global__ void warp(const float *in, float *out, int rows, int width)
{
  int r = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (r >= rows)
    return;
  float top = -INFINITY, sum = 0;
  for (int c = lane; c < width; c += 32)
    top = fmaxf(top, in[r * width + c]);
  for (int d = 16; d; d /= 2)
    top = fmaxf(top, __shfl_xor_sync(~0u, top, d));
  for (int c = lane; c < width; c += 32)
    sum += expf(in[r * width + c] - top);
  for (int d = 16; d; d /= 2)
    sum += __shfl_xor_sync(~0u, sum, d);
  for (int c = lane; c < width; c += 32)
    out[r * width + c] = expf(in[r * width + c] - top) / sum;
}

// let: ROWS=16 WIDTH=64
// launch: kernel=warp grid=ceil(32*ROWS/block.x) block=128
// args: in=f32[ROWS,WIDTH]:random out=f32[ROWS,WIDTH]:out rows=ROWS width=WIDTH
