// title: The Mandelbrot set
// Each pixel is a point c. Its thread repeats
// z = z * z + c until z escapes, and colours the
// pixel by how long that took. Neighbours take
// unlike times, and a warp waits for its slowest
// thread.

#define STEPS 48

// From quick to slow. The header fills it, as a
// program would with cudaMemcpyToSymbol.
__constant__ unsigned char palette[8][3];

__global__ void escape(unsigned char *out,
                       int height, int width)
{
  int column = blockIdx.x * blockDim.x
             + threadIdx.x;
  int row = blockIdx.y * blockDim.y
          + threadIdx.y;
  if (row >= height || column >= width)
    return;

  // fmaf(a, b, c) is a * b + c, rounded once.
  // Spelt out, it rounds alike in every build.
  float size = 2.4f / height; // of a pixel
  float cx = fmaf(size, column - width / 2,
                  -0.7f);
  float cy = fmaf(size, row, -1.2f);

  float x = 0, y = 0;
  int step = 0;
  while (step < STEPS && fmaf(x, x, y * y) < 4) {
    float next = fmaf(x, x, fmaf(-y, y, cx));
    y = fmaf(2 * x, y, cy);
    x = next;
    step++;
  }

  // What never escapes is in the set, and black.
  int shade = min(step / 2, 7);
  int pixel = row * width + column;
  for (int c = 0; c < 3; c++)
    out[3 * pixel + c] =
      step < STEPS ? palette[shade][c] : 0;
}

// let: HEIGHT=152 WIDTH=232 STEPS=48
// launch: grid=auto block=16,16
// args: out=u8[HEIGHT,WIDTH,3]:out
// args: height=HEIGHT width=WIDTH
// args: palette=u8[8,3]:{16,28,84, 24,58,138, 36,104,190, 84,164,222, 176,220,236, 255,240,176, 255,196,72, 244,128,32}
// sizes: HEIGHT=4096 WIDTH=6144 block=32,8
// work: bytes=3*HEIGHT*WIDTH
// reference: reference/image-fractal.cu
