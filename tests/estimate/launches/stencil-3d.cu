// A seven-point stencil, with a thread for each point or for each column along z.
__global__ void points(const float *__restrict__ in, float *__restrict__ out, int n)
{
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1)
    return;
  int i = (z * n + y) * n + x;
  out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n] - 6 * in[i];
}

__global__ void columns(const float *__restrict__ in, float *__restrict__ out, int n)
{
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1 || blockIdx.z > 0)
    return;
  int i = y * n + x;
  float below = in[i], here = in[i + n * n];
  for (int z = 1; z < n - 1; z++) {
    i += n * n;
    float above = in[i + n * n];
    out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + below + above - 6 * here;
    below = here;
    here = above;
  }
}

// let: N=16
// launch: kernel=points grid=ceil(N/block.x),ceil(N/block.y),ceil(N/block.z) block=32,8,1
// args: in=f32[N,N,N]:random out=f32[N,N,N]:zeros n=N
