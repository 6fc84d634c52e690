// title: Reference for the Mandelbrot set
// Takes the image as a list of pixels. One
// rounding can change when a point escapes, so
// each step rounds as the kernel's does.

__constant__ uchar3 palette[8];

__global__ void escape(uchar3 *out, int height,
                       int width, int steps)
{
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i >= height * width)
    return;

  float size = 2.4f / height;
  float2 c = {
    fmaf(size, i % width - width / 2, -0.7f),
    fmaf(size, i / width, -1.2f) };
  float2 z = c;
  uchar3 colour = { 0, 0, 0 };
  for (int step = 1; step < steps; step++) {
    if (fmaf(z.x, z.x, z.y * z.y) >= 4) {
      colour = palette[step < 14 ? step / 2 : 7];
      break;
    }
    z = { fmaf(z.x, z.x, fmaf(-z.y, z.y, c.x)),
          fmaf(z.x + z.x, z.y, c.y) };
  }
  out[i] = colour;
}

// let: HEIGHT=152 WIDTH=232 STEPS=48
// launch: grid=ceil(HEIGHT*WIDTH/256) block=256
// args: out=u8[HEIGHT,WIDTH,3]:out
// args: height=HEIGHT width=WIDTH steps=STEPS
// args: palette=u8[8,3]:zeros
