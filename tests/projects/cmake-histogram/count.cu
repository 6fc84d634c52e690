__device__ int find_bin(char letter);

__global__ void count(const char *text, int *bins) { atomicAdd(&bins[find_bin(text[threadIdx.x])], 1); }

void count_letters(const char *text, int length, int *bins) { count<<<1, length>>>(text, bins); }
