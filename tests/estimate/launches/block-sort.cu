// Each block sorts 256 keys in shared memory.
__global__ void bitonic(int *keys)
{
  __shared__ int s[256];
  int t = threadIdx.x;
  s[t] = keys[blockIdx.x * 256 + t];
  __syncthreads();
  for (int k = 2; k <= 256; k *= 2)
    for (int j = k / 2; j > 0; j /= 2) {
      int other = t ^ j;
      if (other > t) {
        int a = s[t], b = s[other];
        if ((a > b) == ((t & k) == 0)) {
          s[t] = b;
          s[other] = a;
        }
      }
      __syncthreads();
    }
  keys[blockIdx.x * 256 + t] = s[t];
}

__global__ void oddEven(int *keys)
{
  __shared__ int s[256];
  int t = threadIdx.x;
  s[t] = keys[blockIdx.x * 256 + t];
  __syncthreads();
  for (int phase = 0; phase < 256; phase++) {
    int i = 2 * t + phase % 2;
    if (i < 255) {
      int a = s[i], b = s[i + 1];
      s[i] = min(a, b);
      s[i + 1] = max(a, b);
    }
    __syncthreads();
  }
  keys[blockIdx.x * 256 + t] = s[t];
}

// let: N=512
// launch: kernel=bitonic grid=N/256 block=256
// args: keys=i32[N]:random
