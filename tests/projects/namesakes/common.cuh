#include "../check.h"

#ifdef __CUDA_ARCH__
#define ARCHITECTURE (__CUDA_ARCH__ / 10)
#else
#define ARCHITECTURE 0
#endif

template <int STEP> static __global__ void add(int *values) { values[threadIdx.x] += STEP; }
void run_second(int *values);
