// Pi by the midpoint rule, in doubles.
// let: THREADS=256 STEPS=4096
// launch: grid=THREADS/block.x block=128
// args: pi=f64[1]:zeros steps=STEPS

__global__ void integrate(double *pi, int steps)
{
    double width = 1.0 / steps, sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < steps; i += gridDim.x * blockDim.x) {
        double x = (i + 0.5) * width;
        sum += 4.0 / (1.0 + x * x);
    }
    atomicAdd(pi, sum * width);
}
