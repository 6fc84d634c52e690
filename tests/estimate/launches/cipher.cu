// Shifts each letter of a text, a byte or sixteen at a time.
// let: N=4096
// launch: kernel=bytes grid=N/block.x block=256
// args: in=u8[N]:random out=u8[N]:out
__device__ unsigned char shift(unsigned char c) { return c >= 'a' && c <= 'z' ? 'a' + (c - 'a' + 13) % 26 : c; }

__global__ void bytes(const unsigned char *in, unsigned char *out)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = shift(in[i]);
}

__global__ void runs(const unsigned char *in, unsigned char *out)
{
  int start = 16 * (blockIdx.x * blockDim.x + threadIdx.x);
  for (int i = start; i < start + 16; i++) out[i] = shift(in[i]);
}
