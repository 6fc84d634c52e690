// launch: grid=1 block=4
// args: in=i32[8]:iota out=i32[1]:out
__global__ void reduce(const int *in, int *out) {
  __shared__ int s[8];
  int t = threadIdx.x;
  s[t] = in[t];
  s[t + 4] = in[t + 4];
  for (int step = 1; step <= 4; step *= 2) {
    __syncthreads();
    if (t % step == 0) s[2 * t] += s[2 * t + step];
  }
  if (t == 0) out[0] = s[0];
}
