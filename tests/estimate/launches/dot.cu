// A dot product, with a grid-stride loop and then a tree in each block of 256.
__global__ void dot(const float *__restrict__ a, const float *__restrict__ b, float *result, size_t n)
{
  __shared__ float cache[256];
  float sum = 0;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    sum += a[i] * b[i];
  cache[threadIdx.x] = sum;
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half)
      cache[threadIdx.x] += cache[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    atomicAdd(result, cache[0]);
}

// let: N=2048
// launch: grid=min(1024,ceil(N/256)) block=256
// args: a=f32[N]:random b=f32[N]:random result=f32[1]:zeros n=N
