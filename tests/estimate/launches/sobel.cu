// Sobel edge strength of a byte image.
// let: N=64
// launch: grid=ceil(N/block.x),ceil(N/block.y) block=16,16
// args: in=u8[N,N]:random out=u8[N,N]:zeros n=N

__global__ void sobel(const unsigned char *in, unsigned char *out, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
    const int weight[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
    int gx = 0, gy = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            int pixel = in[(y + i - 1) * n + x + j - 1];
            gx += weight[i][j] * pixel;
            gy += weight[j][i] * pixel;
        }
    out[y * n + x] = min(255, (int)sqrtf(gx * gx + gy * gy));
}
