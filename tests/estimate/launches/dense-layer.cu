// A fully connected layer in doubles: inputs times transposed weights.
// let: M=32 N=32 K=32
// launch: grid=N/16,M/16 block=16,16
// args: x=f64[M,K]:random w=f64[N,K]:random y=f64[M,N]:zeros n=N depth=K

__global__ void inPlace(const double *x, const double *w, double *y, int n, int depth)
{
    int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x;
    for (int k = 0; k < depth; k++)
        y[row * n + column] += x[row * depth + k] * w[column * depth + k];
}

__global__ void tiled(const double *x, const double *w, double *y, int n, int depth)
{
    __shared__ double xs[16][16], ws[16][17];
    int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * 16 + ty;
    double sum = 0;
    for (int start = 0; start < depth; start += 16) {
        xs[ty][tx] = x[row * depth + start + tx];
        ws[ty][tx] = w[(blockIdx.x * 16 + ty) * depth + start + tx];
        __syncthreads();
        for (int k = 0; k < 16; k++) sum += xs[ty][k] * ws[tx][k];
        __syncthreads();
    }
    y[row * n + blockIdx.x * 16 + tx] = sum;
}
