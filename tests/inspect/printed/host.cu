// Prints variables.txt on a GPU:  nvcc -arch=native host.cu -o host && ./host > variables.txt
#include <cstdio>

#include "variables.cu"

int main()
{
    int *in, *out;
    cudaMallocManaged(&in, 128 * sizeof(int));
    cudaMallocManaged(&out, 128 * sizeof(int));
    for (int i = 0; i < 128; i++)
        in[i] = i;
    variables<<<2, 48>>>(in, out, 90, Point{3, 4});
    return cudaDeviceSynchronize() != cudaSuccess;
}
