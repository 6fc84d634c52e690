// SHOW prints its file and line, the thread, and some NAME=VALUE pairs, for a few threads of block 1.
#define IS_WATCHED (blockIdx.x == 1 && (threadIdx.x == 0 || threadIdx.x == 5 || threadIdx.x == 38))
#define SHOW(file, format, ...) \
    if (IS_WATCHED) printf(file " %d %d " format "\n", __LINE__, threadIdx.x, __VA_ARGS__)

template <typename T, int TIMES> __device__ T scale(T value)
{
    T scaled = value * TIMES;
    SHOW("show.cuh", "value=%.17g scaled=%.17g", (double) value, (double) scaled);
    return scaled;
}

__device__ __forceinline__ int clamp(int value, int most)
{
    int result = value;
    if (value > most)
        result = most;
    SHOW("show.cuh", "value=%d most=%d result=%d", value, most, result);
    return result;
}
