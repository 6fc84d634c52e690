// Transposes interleaved colour channels into planes.
// let: N=512 CHANNELS=3
// launch: grid=ceil(N*CHANNELS/block.x) block=256
// args: in=f32[N,CHANNELS]:random out=f32[CHANNELS,N]:out n=N channels=CHANNELS

__global__ void scatter(const float *in, float *out, int n, int channels)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n * channels) out[i % channels * n + i / channels] = in[i];
}

__global__ void gather(const float *in, float *out, int n, int channels)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n * channels) out[i] = in[i % n * channels + i / n];
}
