// Turns RGB bytes to grey, with float weights or, by a common slip, double ones.
__global__ void floats(const unsigned char *rgb, unsigned char *grey, int n)
{
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n) {
    int i = y * n + x;
    grey[i] = 0.21f * rgb[3 * i] + 0.71f * rgb[3 * i + 1] + 0.07f * rgb[3 * i + 2];
  }
}

__global__ void doubles(const unsigned char *rgb, unsigned char *grey, int n)
{
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n) {
    int i = y * n + x;
    grey[i] = 0.21 * rgb[3 * i] + 0.71 * rgb[3 * i + 1] + 0.07 * rgb[3 * i + 2];
  }
}

// let: N=48
// launch: kernel=floats grid=ceil(N/block.x),ceil(N/block.y) block=16,16
// args: rgb=u8[N,N,3]:random grey=u8[N,N]:out n=N
