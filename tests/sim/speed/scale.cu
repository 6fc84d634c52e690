// let: N=50000000
// launch: grid=ceil(N/block.x) block=256
// args: a=f32[N]:random n=N
__global__ void twice(float *a, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) a[i] *= 2;
}
