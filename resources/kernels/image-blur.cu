// title: Image blur
// Each pixel becomes the mean of the square
// around it, so a block reads a wider patch than
// it writes. At the image's edges, part of the
// square is missing and does not count.

#define RADIUS 1

__global__ void blur(const unsigned char *in,
                     unsigned char *out,
                     int height, int width)
{
  int column = blockIdx.x * blockDim.x
             + threadIdx.x;
  int row = blockIdx.y * blockDim.y
          + threadIdx.y;
  if (row >= height || column >= width)
    return;

  int top = max(row - RADIUS, 0);
  int bottom = min(row + RADIUS, height - 1);
  int left = max(column - RADIUS, 0);
  int right = min(column + RADIUS, width - 1);

  int red = 0, green = 0, blue = 0, count = 0;
  for (int y = top; y <= bottom; y++)
    for (int x = left; x <= right; x++) {
      int near = y * width + x;
      red += in[3 * near];
      green += in[3 * near + 1];
      blue += in[3 * near + 2];
      count++;
    }

  int pixel = row * width + column;
  out[3 * pixel] = red / count;
  out[3 * pixel + 1] = green / count;
  out[3 * pixel + 2] = blue / count;
}

// let: HEIGHT=76 WIDTH=120 RADIUS=1
// launch: grid=auto block=16,16
// args: in=u8[HEIGHT,WIDTH,3]:picture
// args: out=u8[HEIGHT,WIDTH,3]:out
// args: height=HEIGHT width=WIDTH
// sizes: HEIGHT=4096 WIDTH=6144 block=32,8
// work: bytes=6*HEIGHT*WIDTH
// reference: reference/image-blur.cu
