// title: Reference for greyscale
// Takes the image as a list of pixels.

__global__ void grey(const uchar3 *in,
                     unsigned char *out, size_t n)
{
  size_t i = blockIdx.x * 256ull + threadIdx.x;
  if (i < n)
    out[i] = (in[i].x * 30 + in[i].y * 59
              + in[i].z * 11) / 100;
}

// let: HEIGHT=76 WIDTH=120
// launch: grid=ceil(HEIGHT*WIDTH/256) block=256
// args: in=u8[HEIGHT,WIDTH,3]:zeros
// args: out=u8[HEIGHT,WIDTH]:out n=HEIGHT*WIDTH
