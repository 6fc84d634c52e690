// Four ways to index an image of 20 rows and 36 columns.
#include <vector>

const int W = 36, H = 20;

__global__ void first(const unsigned char *in, unsigned char *out, int a, int b, int channels)
{
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < a && y < b)
    out[y * a + x] = (in[(y * a + x) * channels] + in[(y * a + x) * channels + 1]) / 2;
}

__global__ void second(const uchar4 *in, uchar4 *out)
{
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < W && y < H)
    out[y * W + x] = in[y * W + W - 1 - x];
}

__global__ void as_a_list(const unsigned char *in, unsigned char *out, int width, int height)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < 3 * width * height)
    out[i] = 255 - in[i];
}

// Its threads take four bytes each, but those are four grey pixels.
__global__ void in_fours(const uchar4 *in, uchar4 *out, int a, int b)
{
  int x = threadIdx.x, y = threadIdx.y;
  if (4 * x < a && y < b)
    out[y * a / 4 + x] = in[y * a / 4 + x];
}

static unsigned char *make(int channels)
{
  std::vector<unsigned char> pixels(W * H * channels);
  for (size_t i = 0; i < pixels.size(); i++)
    pixels[i] = i % channels == 0 ? i / channels % W * 7 : i / channels / W * 12;
  unsigned char *image;
  cudaMalloc(&image, pixels.size());
  cudaMemcpy(image, pixels.data(), pixels.size(), cudaMemcpyHostToDevice);
  return image;
}

int main()
{
  dim3 grid(3, 3), block(16, 8);
  first<<<grid, block>>>(make(3), make(1), W, H, 3);
  second<<<grid, block>>>((uchar4 *) make(4), (uchar4 *) make(4));
  as_a_list<<<9, 256>>>(make(3), make(3), W, H);
  in_fours<<<1, dim3(W / 4, H)>>>((uchar4 *) make(1), (uchar4 *) make(1), W, H);
  return cudaDeviceSynchronize();
}
