// let: N=25000000
// launch: grid=ceil(N/block.x) block=256
// args: in=f32[N]:random total=f32[1]:zeros n=N
__global__ void sum(const float *in, float *total, int n)
{
    __shared__ float part[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    part[threadIdx.x] = i < n ? in[i] : 0;
    for (int step = 128; step > 0; step /= 2) {
        __syncthreads();
        if (threadIdx.x < step) part[threadIdx.x] += part[threadIdx.x + step];
    }
    if (threadIdx.x == 0) atomicAdd(total, part[0]);
}
