#include "blur.h"

__global__ void average(const unsigned char *in, unsigned char *out, int width, int height, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int sum = 0, count = 0;
  for (int row = max(y - radius, 0); row <= min(y + radius, height - 1); row++)
    for (int column = max(x - radius, 0); column <= min(x + radius, width - 1); column++, count++)
      sum += in[row * width + column];
  out[y * width + x] = sum / count;
}

void blur(const unsigned char *in, unsigned char *out, int width, int height, int radius) {
  average<<<dim3((width + 7) / 8, (height + 3) / 4), dim3(8, 4)>>>(in, out, width, height, radius);
}
