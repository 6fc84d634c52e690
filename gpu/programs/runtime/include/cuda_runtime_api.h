/* Comes before the toolkit's header of this name, and adds the forms that newer toolkits have removed. */
#pragma once
#pragma GCC system_header

#include_next <cuda_runtime_api.h>

#ifndef WG_IN_CUDA_RUNTIME_H
#include "old-forms.h"
#endif
