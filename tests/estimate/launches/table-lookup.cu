// Hashed reads from a table whose size is a power of two: independent, or each after the last.
__device__ unsigned mix(unsigned h)
{
  h = (h ^ h >> 16) * 0x7feb352d;
  h = (h ^ h >> 15) * 0x846ca68b;
  return h ^ h >> 16;
}

__global__ void gather(const unsigned *table, unsigned *out, unsigned size, int reads)
{
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
  for (int k = 0; k < reads; k++)
    sum += table[mix(i * reads + k) & (size - 1)];
  out[i] = sum;
}

__global__ void chase(const unsigned *table, unsigned *out, unsigned size, int reads)
{
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, h = i;
  for (int k = 0; k < reads; k++)
    h = mix(h + k + table[h & (size - 1)]);
  out[i] = h;
}

// let: N=512 SIZE=1024 READS=8
// launch: kernel=gather grid=N/block.x block=128
// args: table=u32[SIZE]:random out=u32[N]:out size=SIZE reads=READS
