// A nine-tap filter from constant memory.
__constant__ float taps[9] = {0.02f, 0.06f, 0.12f, 0.18f, 0.24f, 0.18f, 0.12f, 0.06f, 0.02f};

__global__ void filter(const float *__restrict__ in, float *__restrict__ out, int n)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float sum = 0;
  for (int k = -4; k <= 4; k++)
    if (i + k >= 0 && i + k < n)
      sum += taps[k + 4] * in[i + k];
  out[i] = sum;
}

// let: N=1024
// launch: grid=auto block=256
// args: in=f32[N]:random out=f32[N]:out n=N
