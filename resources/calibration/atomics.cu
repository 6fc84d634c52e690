// Benchmarks of atomics. Neighbouring threads are STEP words apart, or with a
// STEP of 0 at random places, and wrap around at the end of the data.
// let: BLOCKS=1 THREADS=32 SHARED=0 WORDS=1024 ROUNDS=1 STEP=1
// launch: grid=BLOCKS block=THREADS shared=SHARED
// args: data=u32[WORDS]:zeros rounds=ROUNDS step=STEP mask=WORDS-1

#define KERNEL(name) __global__ void name(unsigned *data, int rounds, int step, unsigned mask)

__device__ unsigned place(unsigned i, int step, unsigned mask)
{
    unsigned x = (i ^ i >> 16) * 0x7FEB352Du;
    x = (x ^ x >> 15) * 0x846CA68Bu;
    return (step == 0 ? x ^ x >> 16 : i * step) & mask;
}

template <class T>
__device__ void add(T *totals, int rounds, int step, unsigned mask, T addend)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int round = 0; round < rounds; round++, i += gridDim.x * blockDim.x)
        atomicAdd(&totals[place(i, step, mask)], addend);
}

template <class T>
__device__ void add_in_shared(unsigned *data, int rounds, int step, unsigned mask, T addend)
{
    __shared__ T totals[1024];
    for (int i = threadIdx.x; i < 1024; i += blockDim.x)
        totals[i] = 0;
    __syncthreads();
    add(totals, rounds, step, mask & 1023, addend);
    __syncthreads();
    if (totals[threadIdx.x] == T(-1))
        data[0] = 1;
}

KERNEL(add_integers) { add(data, rounds, step, mask, 1u); }
KERNEL(add_floats) { add((float *)data, rounds, step, mask, 1.0f); }
KERNEL(add_floats_in_shared) { add_in_shared(data, rounds, step, mask, 1.0f); }
