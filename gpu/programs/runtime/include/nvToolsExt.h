/* CUDA 12.9 moved this header. Its ranges do nothing unless a profiler runs the program. */
#pragma once

#include <nvtx3/nvToolsExt.h>
