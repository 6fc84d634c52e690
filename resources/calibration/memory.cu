// Benchmarks of the caches and of device memory. The data are zeros, which the
// compiler cannot know. Neighbouring threads are STEP words apart, and wrap
// around at the end of the data, so its size decides which level serves them.
// let: BLOCKS=1 THREADS=32 SHARED=0 WORDS=1024 ROUNDS=1 STEP=1
// launch: grid=BLOCKS block=THREADS shared=SHARED
// args: data=u32[WORDS]:zeros rounds=ROUNDS step=STEP mask=WORDS-1

#define KERNEL(name) __global__ void name(unsigned *data, int rounds, int step, unsigned mask)

__device__ unsigned scatter(unsigned x)
{
    x = (x ^ x >> 16) * 0x7FEB352Du;
    x = (x ^ x >> 15) * 0x846CA68Bu;
    return x ^ x >> 16;
}

// Visits eight places in each round, all at once.
template <class Visit>
__device__ void walk(unsigned *data, int rounds, Visit visit)
{
    unsigned i = blockIdx.x * blockDim.x * 8 + threadIdx.x, sum = 0;
#pragma unroll 1
    for (int round = 0; round < rounds; round++, i += gridDim.x * blockDim.x * 8) {
#pragma unroll
        for (int j = 0; j < 8; j++)
            sum += visit(i + j * blockDim.x);
    }
    if (sum != 0)
        data[0] = sum;
}

KERNEL(read) { walk(data, rounds, [=](unsigned i) { return __ldcg(&data[i * step & mask]); }); }
KERNEL(gather) { walk(data, rounds, [=](unsigned i) { return data[scatter(i) & mask]; }); }
KERNEL(write) { walk(data, rounds, [=](unsigned i) { return data[i * step & mask] = 0; }); }
KERNEL(spray) { walk(data, rounds, [=](unsigned i) { return data[scatter(i) & mask] = 0; }); }

// Each thread copies one value to the other half of the data.
template <class T>
__device__ void copy(T *data, unsigned half)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    data[half + i] = data[i];
}

KERNEL(copy_words) { copy(data, mask / 2 + 1); }
KERNEL(copy_vectors) { copy((uint4 *)data, mask / 8 + 1); }

// Each load needs the one before it.
KERNEL(chase)
{
    unsigned i = 0;
#pragma unroll 8
    for (int round = 0; round < rounds; round++)
        i = (i + step + data[i]) & mask;
    data[0] = i;
}

__constant__ unsigned table[256] = {1};

KERNEL(read_constants)
{
    walk(data, rounds, [=](unsigned i) { return table[(i / 256 + threadIdx.x * step) & 255] >> 1; });
}

KERNEL(read_shared)
{
    __shared__ unsigned tile[4096];
    for (int i = threadIdx.x; i < 4096; i += blockDim.x)
        tile[i] = mask >> 31;
    __syncthreads();
    unsigned sum = 0;
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
        const unsigned *own = tile + threadIdx.x % 32 * step + (round & 31);
#pragma unroll
        for (int j = 0; j < 32; j++)
            sum += own[j * 64];
    }
    if (sum != 0)
        data[0] = sum;
}

KERNEL(chase_shared)
{
    __shared__ unsigned tile[32];
    tile[threadIdx.x] = data[0];
    __syncthreads();
    unsigned i = 0;
#pragma unroll 8
    for (int round = 0; round < rounds; round++)
        i = tile[i];
    data[0] = i;
}
