// Running sums along one axis: a pass of a summed-area table.
// let: N=64
// launch: grid=ceil(N/block.x) block=64
// args: in=i32[N,N]:random out=i32[N,N]:out n=N

__global__ void rows(const int *in, int *out, int n)
{
    int y = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
    if (y >= n) return;
    for (int x = 0; x < n; x++) out[y * n + x] = sum += in[y * n + x];
}

__global__ void columns(const int *in, int *out, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
    if (x >= n) return;
    for (int y = 0; y < n; y++) out[y * n + x] = sum += in[y * n + x];
}
