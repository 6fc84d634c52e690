// Averages a square of bytes around each pixel, with x along rows or down columns.
__device__ void blur(const unsigned char *in, unsigned char *out, int n, int radius, int x, int y)
{
  if (x >= n || y >= n)
    return;
  int sum = 0, pixels = 0;
  for (int r = max(y - radius, 0); r <= min(y + radius, n - 1); r++)
    for (int c = max(x - radius, 0); c <= min(x + radius, n - 1); c++) {
      sum += in[r * n + c];
      pixels++;
    }
  out[y * n + x] = sum / pixels;
}

__global__ void along(const unsigned char *in, unsigned char *out, int n, int radius)
{
  blur(in, out, n, radius, blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y);
}

__global__ void down(const unsigned char *in, unsigned char *out, int n, int radius)
{
  blur(in, out, n, radius, blockIdx.y * blockDim.y + threadIdx.y, blockIdx.x * blockDim.x + threadIdx.x);
}

// let: N=40 RADIUS=3
// launch: kernel=along grid=auto block=32,8
// args: in=u8[N,N]:random out=u8[N,N]:out n=N radius=RADIUS
