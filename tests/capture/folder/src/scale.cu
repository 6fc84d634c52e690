#include <iostream>

#include "scale.h"
#include "times.cuh"

__global__ void scale(float *values, int n, float factor)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        multiply(&values[i], factor);
}

void scale_all(std::vector<float> &values, float factor)
{
    int n = values.size();
    float *on_gpu;
    cudaMalloc(&on_gpu, n * sizeof(float));
    cudaMemcpy(on_gpu, values.data(), n * sizeof(float), cudaMemcpyHostToDevice);
    scale<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(on_gpu, n, factor);
    cudaMemcpy(values.data(), on_gpu, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(on_gpu);
}
