// Sums a Fourier series at each point, with the library's functions or the fast ones.
__global__ void precise(const float *x, float *y, int terms)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0, v = x[i], w = v;
  for (int k = 0; k < terms; k++, w += v)
    sum += sinf(w) * expf(-w) + cosf(w);
  y[i] = sum;
}

__global__ void fast(const float *x, float *y, int terms)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0, v = x[i], w = v;
  for (int k = 0; k < terms; k++, w += v)
    sum += __sinf(w) * __expf(-w) + __cosf(w);
  y[i] = sum;
}

// let: N=512 TERMS=64
// launch: kernel=fast grid=N/block.x block=256
// args: x=f32[N]:random y=f32[N]:out terms=TERMS
