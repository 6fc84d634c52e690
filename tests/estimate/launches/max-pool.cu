// Max pooling over square windows.
// let: N=32 K=2
// launch: grid=ceil(N*N/block.x) block=256
// args: in=f32[N*K,N*K]:random out=f32[N,N]:out n=N k=K

__global__ void pool(const float *in, float *out, int n, int k)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n * n) return;
    int top = i / n * k, left = i % n * k;
    float best = -INFINITY;
    for (int y = top; y < top + k; y++)
        for (int x = left; x < left + k; x++) best = fmaxf(best, in[y * n * k + x]);
    out[i] = best;
}
