#pragma once

__device__ inline void multiply(float *value, float factor)
{
    *value *= factor;
}
