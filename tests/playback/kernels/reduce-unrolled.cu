// A reduction that keeps its sum in a register, and has its last rounds written out within one phase.
__global__ void sum(const int *in, int *out) {
  __shared__ int s[16];
  int t = threadIdx.x, sum = in[t];
  s[t] = sum;
  __syncthreads();
  for (int half = 8; half > 2; half /= 2) {
    if (t < half) s[t] = sum = sum + s[t + half];
    __syncthreads();
  }
  if (t < 2) s[t] = sum = sum + s[t + 2];
  __syncwarp();
  if (t < 1) s[t] = sum = sum + s[t + 1];
  __syncthreads();
  if (t == 0) *out = s[0];
}
// launch: grid=1 block=16
// args: in=i32[16]:iota out=i32[1]:out
