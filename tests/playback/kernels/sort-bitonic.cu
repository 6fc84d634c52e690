// A bitonic sort. On sorted input, some of its phases swap nothing.
__global__ void sort(int *v) {
  __shared__ int s[16];
  int tid = threadIdx.x;
  s[tid] = v[tid];
  __syncthreads();
  for (int k = 2; k <= 16; k *= 2)
    for (int j = k / 2; j > 0; j /= 2) {
      int ixj = tid ^ j;
      if (ixj > tid) {
        if (((tid & k) == 0) == (s[tid] > s[ixj])) {
          int x = s[tid]; s[tid] = s[ixj]; s[ixj] = x;
        }
      }
      __syncthreads();
    }
  v[tid] = s[tid];
}
// launch: grid=1 block=16
// args: v=i32[16]:iota
