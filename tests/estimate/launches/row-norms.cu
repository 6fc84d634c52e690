// The Euclidean norm of each row.
// let: ROWS=4 WIDTH=512
// launch: grid=ROWS block=256 shared=4*block.x
// args: a=f32[ROWS,WIDTH]:random norm=f32[ROWS]:out width=WIDTH

__global__ void norms(const float *a, float *norm, int width)
{
    extern __shared__ float partial[];
    unsigned t = threadIdx.x;
    float sum = 0;
    for (int i = t; i < width; i += blockDim.x) {
        float value = a[blockIdx.x * width + i];
        sum += value * value;
    }
    partial[t] = sum;
    __syncthreads();
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        if (t % (2 * step) == 0) partial[t] += partial[t + step];
        __syncthreads();
    }
    if (t == 0) norm[blockIdx.x] = sqrtf(partial[0]);
}
