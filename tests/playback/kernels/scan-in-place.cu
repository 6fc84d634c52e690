// Kogge and Stone's scan, which reads in one phase and writes in the next.
#define B 16
__global__ void scan(const float *in, float *out) {
  __shared__ float XY[B];
  int i = blockIdx.x * B + threadIdx.x;
  XY[threadIdx.x] = in[i];
  for (int stride = 1; stride < B; stride *= 2) {
    __syncthreads();
    float t = 0;
    if (threadIdx.x >= stride) t = XY[threadIdx.x - stride];
    __syncthreads();
    if (threadIdx.x >= stride) XY[threadIdx.x] += t;
  }
  out[i] = XY[threadIdx.x];
}
// let: B=16
// launch: grid=2 block=B
// args: in=f32[2*B]:iota out=f32[2*B]:out
