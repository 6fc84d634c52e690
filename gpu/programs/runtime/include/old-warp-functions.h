/* The warp functions without a mask, which textbooks use and no GPU since Volta has. They meant the lanes
 * that are there. As templates, they give way wherever the toolkit still declares its own. */
#pragma once

#ifdef __CUDACC__
#define WG_OLD_SHUFFLE(name)                                                                                 \
  template <typename T> __device__ __forceinline__ T name (T value, int lane, int width = 32)                \
  {                                                                                                          \
    return name##_sync (__activemask (), value, lane, width);                                                \
  }

WG_OLD_SHUFFLE (__shfl)
WG_OLD_SHUFFLE (__shfl_up)
WG_OLD_SHUFFLE (__shfl_down)
WG_OLD_SHUFFLE (__shfl_xor)

template <typename T>
__device__ __forceinline__ unsigned int
__ballot (T predicate)
{
  return __ballot_sync (__activemask (), predicate);
}
#endif
