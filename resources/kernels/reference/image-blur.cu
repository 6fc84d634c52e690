// title: Reference for the blur
// One thread for each byte. It tries the whole
// square, and skips what lies outside.

__global__ void blur(const unsigned char *in,
                     unsigned char *out, long height,
                     long width, int radius)
{
  long i = blockIdx.x * 256l + threadIdx.x;
  if (i >= height * width * 3)
    return;

  int sum = 0, count = 0;
  for (int dx = -radius; dx <= radius; dx++)
    for (int dy = -radius; dy <= radius; dy++) {
      long x = i / 3 % width + dx;
      long y = i / 3 / width + dy;
      if (x < 0 || x >= width || y < 0 || y >= height)
        continue;
      sum += in[i + 3 * (dy * width + dx)];
      count++;
    }
  out[i] = sum / count;
}

// let: HEIGHT=76 WIDTH=120 RADIUS=1
// launch: grid=ceil(HEIGHT*WIDTH*3/256) block=256
// args: in=u8[HEIGHT,WIDTH,3]:zeros
// args: out=u8[HEIGHT,WIDTH,3]:out
// args: height=HEIGHT width=WIDTH radius=RADIUS
