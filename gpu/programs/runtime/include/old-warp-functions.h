/* The warp functions without a mask, which textbooks use and no GPU since Volta has. They meant the lanes
 * that are there. */
#pragma once

#if defined(__CUDACC__) && (CUDART_VERSION >= 13000 || (defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700))
#define __shfl(...) __shfl_sync (__activemask (), __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync (__activemask (), __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync (__activemask (), __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync (__activemask (), __VA_ARGS__)
#define __ballot(predicate) __ballot_sync (__activemask (), predicate)
#endif
