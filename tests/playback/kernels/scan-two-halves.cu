// Hillis and Steele's scan, back and forth between the halves of one array.
__global__ void scan(const int *in, int *out, int n) {
  extern __shared__ int temp[];
  int t = threadIdx.x, pout = 0, pin = 1;
  temp[t] = in[t];
  __syncthreads();
  for (int offset = 1; offset < n; offset *= 2) {
    pout = 1 - pout; pin = 1 - pout;
    if (t >= offset)
      temp[pout*n+t] = temp[pin*n+t] + temp[pin*n+t-offset];
    else
      temp[pout*n+t] = temp[pin*n+t];
    __syncthreads();
  }
  out[t] = temp[pout*n+t];
}
// launch: grid=1 block=8 shared=64
// args: in=i32[8]:iota out=i32[8]:out n=8
