/* Comes before the toolkit's header of this name, and adds the forms that newer toolkits have removed. */
#pragma once
#pragma GCC system_header

#define WG_IN_CUDA_RUNTIME_H 1
#include_next <cuda_runtime.h>

#include "old-forms.h"
#include "old-warp-functions.h"
