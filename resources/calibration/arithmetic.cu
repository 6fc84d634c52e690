// Benchmarks of the launch and of arithmetic. Eight chains of operations show
// a unit's rate, and one chain in one warp shows its latency.
// let: BLOCKS=1 THREADS=32 SHARED=0 WORDS=1024 ROUNDS=1 STEP=1
// launch: grid=BLOCKS block=THREADS shared=SHARED
// args: data=u32[WORDS]:zeros rounds=ROUNDS step=STEP mask=WORDS-1

template <int CHAINS, class T, class Operation>
__device__ void repeat(unsigned *data, int rounds, T seed, Operation operate)
{
    T values[CHAINS];
    for (int i = 0; i < CHAINS; i++)
        values[i] = seed + T(threadIdx.x + i);
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < 128; i++)
            values[i % CHAINS] = operate(values[i % CHAINS], values[(i + 1) % CHAINS]);
    }
    T sum = 0;
    for (int i = 0; i < CHAINS; i++)
        sum += values[i];
    if (sum == T(-54321))
        data[0] = 1;
}

#define KERNEL(name) __global__ void name(unsigned *data, int rounds, int step, unsigned mask)
#define CHAINS(name, count, T, expression) \
    KERNEL(name) { T s = step; repeat<count>(data, rounds, s, [=](T x, T y) { return expression; }); }

KERNEL(nothing) {}

KERNEL(one_store) { data[threadIdx.x] = step; }

KERNEL(barriers)
{
#pragma unroll 8
    for (int round = 0; round < rounds; round++)
        __syncthreads();
}

KERNEL(branches)
{
    unsigned x = threadIdx.x;
#pragma unroll 1
    for (int round = 0; round < rounds; round++)
        x = x * x + step;
    data[threadIdx.x] = x;
}

CHAINS(floats, 8, float, fmaf(x, s, 0.5f))
CHAINS(doubles, 8, double, fma(x, s, 0.5))
CHAINS(integers, 8, unsigned, min(x ^ s, y))
CHAINS(multiplies, 8, unsigned, x * y + s)
CHAINS(specials, 8, float, __sinf(x))
CHAINS(float_chain, 1, float, fmaf(x, s, 0.5f))
CHAINS(double_chain, 1, double, fma(x, s, 0.5))
CHAINS(special_chain, 1, float, __sinf(x))
