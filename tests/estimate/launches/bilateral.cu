// An edge-preserving blur of a byte image.
// let: N=32 RADIUS=2
// launch: grid=ceil(N/block.x),ceil(N/block.y) block=32,8
// args: in=u8[N,N]:random out=u8[N,N]:out n=N radius=RADIUS

__global__ void filter(const unsigned char *in, unsigned char *out, int n, int radius)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n) return;
    float centre = in[y * n + x], sum = 0, total = 0;
    for (int i = -radius; i <= radius; i++)
        for (int j = -radius; j <= radius; j++) {
            float pixel = in[min(max(y + i, 0), n - 1) * n + min(max(x + j, 0), n - 1)];
            float weight = __expf(-(i * i + j * j) * 0.02f) * __expf(-(pixel - centre) * (pixel - centre) * 0.001f);
            sum += weight * pixel;
            total += weight;
        }
    out[y * n + x] = sum / total;
}
