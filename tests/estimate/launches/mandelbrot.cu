// Escape times of the Mandelbrot set, in floats or doubles.
template <typename T> __device__ void escape(int *image, int n, int most)
{
  int px = blockIdx.x * blockDim.x + threadIdx.x;
  int py = blockIdx.y * blockDim.y + threadIdx.y;
  if (px >= n || py >= n)
    return;
  T cx = T(3) * px / n - 2, cy = T(3) * py / n - T(1.5), x = 0, y = 0;
  int steps = 0;
  while (steps < most && x * x + y * y < 4) {
    T next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
    steps++;
  }
  image[py * n + px] = steps;
}

__global__ void floats(int *image, int n, int most) { escape<float>(image, n, most); }

__global__ void doubles(int *image, int n, int most) { escape<double>(image, n, most); }

// let: N=32 MOST=64
// launch: kernel=floats grid=auto block=16,16
// args: image=i32[N,N]:out n=N most=MOST
