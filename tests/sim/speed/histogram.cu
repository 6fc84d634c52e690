// let: N=25000000
// launch: kernel=count grid=ceil(N/block.x) block=256
// args: in=u8[N]:random bins=u32[256]:zeros n=N
__global__ void count(const unsigned char *in, unsigned *bins, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&bins[in[i]], 1);
}
