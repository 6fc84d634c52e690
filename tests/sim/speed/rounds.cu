// Each thread repeats one kind of arithmetic.
// let: THREADS=65536 ROUNDS=500
// launch: kernel=products grid=ceil(THREADS/block.x) block=min(THREADS,256)
// args: in=f32[THREADS]:random out=f32[THREADS]:out rounds=ROUNDS
#define ROUNDS_OF(name, Type, step)                                \
    __global__ void name(const float *in, float *out, int rounds)  \
    {                                                              \
        int i = blockIdx.x * blockDim.x + threadIdx.x;             \
        Type x = in[i];                                            \
        for (int k = 0; k < rounds; k++) x = step;                 \
        out[i] = x;                                                \
    }

ROUNDS_OF(products, float, x * 0.5f + 1)
ROUNDS_OF(sines, float, sinf(x + 1))
ROUNDS_OF(powers, float, expf(-x))
ROUNDS_OF(logarithms, float, logf(x + 2))
ROUNDS_OF(fast_functions, float, __sinf(x) + __logf(x + 2) + rsqrtf(x + 1) + __fdividef(1, x + 3))
ROUNDS_OF(quotients, float, 3 / (x + 1))
ROUNDS_OF(remainders, unsigned, (x * 7 + i) % (k + 1000))
ROUNDS_OF(doubles, double, sqrt(x * x + 1) / (x + 2))
ROUNDS_OF(double_functions, double, sin(x) + exp(-x))
