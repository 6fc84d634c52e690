// The commonest value in each column of bytes, counted in a local array.
__global__ void mode(const unsigned char *in, int *out, int n, int depth)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  int counts[256];
  for (int v = 0; v < 256; v++)
    counts[v] = 0;
  int best = 0, most = 0;
  for (int k = 0; k < depth; k++) {
    int v = in[k * n + i];
    if (++counts[v] > most) {
      most = counts[v];
      best = v;
    }
  }
  out[i] = best;
}

// let: N=256 DEPTH=64
// launch: grid=auto block=128
// args: in=u8[DEPTH,N]:random out=i32[N]:out n=N depth=DEPTH
