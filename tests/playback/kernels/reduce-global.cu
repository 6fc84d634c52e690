// A reduction in place, in global memory.
__global__ void sum(float *input, float *output) {
  unsigned i = 2 * threadIdx.x;
  for (unsigned stride = 1; stride <= blockDim.x; stride *= 2) {
    if (threadIdx.x % stride == 0)
      input[i] += input[i + stride];
    __syncthreads();
  }
  if (threadIdx.x == 0) *output = input[0];
}
// launch: grid=1 block=8
// args: input=f32[16]:iota output=f32[1]:out
