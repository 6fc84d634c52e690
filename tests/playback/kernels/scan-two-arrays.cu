// A scan that goes back and forth between two arrays, through pointers.
__global__ void scan(const int *in, int *out) {
  __shared__ int ping[8], pong[8];
  int *from = ping, *to = pong, t = threadIdx.x;
  from[t] = in[t];
  for (int step = 1; step < 8; step *= 2) {
    __syncthreads();
    to[t] = from[t] + (t >= step ? from[t - step] : 0);
    int *old = from; from = to; to = old;
  }
  out[t] = from[t];
}
// launch: grid=1 block=8
// args: in=i32[8]:iota out=i32[8]:out
