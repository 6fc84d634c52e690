// The median of a sliding window of at most 63, by insertion into a local array.
__global__ void median(const float *signal, float *out, int n, int width)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float sorted[63];
  for (int k = 0; k < width; k++) {
    float v = signal[i + k];
    int j = k;
    for (; j > 0 && sorted[j - 1] > v; j--)
      sorted[j] = sorted[j - 1];
    sorted[j] = v;
  }
  out[i] = sorted[width / 2];
}

// let: N=256 WIDTH=31
// launch: grid=auto block=128
// args: signal=f32[N+WIDTH]:random out=f32[N]:out n=N width=WIDTH
