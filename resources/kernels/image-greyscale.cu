// title: Colour to greyscale
// One thread for each pixel. A colour pixel is
// three bytes side by side: red, green and blue.
// Green looks brightest, so it weighs the most.

__global__ void grey(const unsigned char *in,
                     unsigned char *out,
                     int height, int width)
{
  int column = blockIdx.x * blockDim.x
             + threadIdx.x;
  int row = blockIdx.y * blockDim.y
          + threadIdx.y;

  if (row < height && column < width) {
    int pixel = row * width + column;
    int red = in[3 * pixel];
    int green = in[3 * pixel + 1];
    int blue = in[3 * pixel + 2];
    out[pixel] = (30 * red + 59 * green
                  + 11 * blue) / 100;
  }
}

// let: HEIGHT=76 WIDTH=120
// launch: grid=auto block=16,16
// args: in=u8[HEIGHT,WIDTH,3]:picture
// args: out=u8[HEIGHT,WIDTH]:out
// args: height=HEIGHT width=WIDTH
// sizes: HEIGHT=4096 WIDTH=6144 block=32,8
// work: bytes=4*HEIGHT*WIDTH
// reference: reference/image-greyscale.cu
