#pragma once

#include <vector>

const int BLOCK = 32;

// Multiplies each value by the factor, on the GPU.
void scale_all (std::vector<float> &values, float factor);
