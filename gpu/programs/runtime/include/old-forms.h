/* Brings back the forms that CUDA 13 removed. */
#pragma once

/* CUDA 12 still declares these, but the stand-in runtime has only the new names. */
#define cudaThreadSynchronize cudaDeviceSynchronize
#define cudaThreadExit cudaDeviceReset
#define cudaThreadSetLimit cudaDeviceSetLimit
#define cudaThreadGetLimit cudaDeviceGetLimit
#define cudaThreadSetCacheConfig cudaDeviceSetCacheConfig
#define cudaThreadGetCacheConfig cudaDeviceGetCacheConfig

#if defined(__cplusplus) && CUDART_VERSION >= 13000
extern "C++" {

struct wgDeviceProp : cudaDeviceProp {
  int clockRate, memoryClockRate, deviceOverlap, kernelExecTimeoutEnabled, computeMode;
  int singleToDoublePrecisionPerfRatio, maxTexture1DLinear, cooperativeMultiDeviceLaunch;
};

inline cudaError_t
cudaGetDeviceProperties (wgDeviceProp *all, int device)
{
  *all = wgDeviceProp ();
  cudaError_t status = cudaGetDeviceProperties (static_cast<cudaDeviceProp *> (all), device);
  if (status != cudaSuccess)
    return status;
  cudaDeviceGetAttribute (&all->clockRate, cudaDevAttrClockRate, device);
  cudaDeviceGetAttribute (&all->memoryClockRate, cudaDevAttrMemoryClockRate, device);
  cudaDeviceGetAttribute (&all->deviceOverlap, cudaDevAttrGpuOverlap, device);
  return cudaDeviceGetAttribute (&all->kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout, device);
}

#define cudaDeviceProp wgDeviceProp

inline cudaMemLocation
wgLocateDevice (int device)
{
  cudaMemLocation place = {};
  place.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  place.id = device;
  return place;
}

inline cudaError_t
cudaMemPrefetchAsync (const void *pointer, size_t bytes, int device, cudaStream_t stream = 0)
{
  return cudaMemPrefetchAsync (pointer, bytes, wgLocateDevice (device), 0, stream);
}

inline cudaError_t
cudaMemAdvise (const void *pointer, size_t bytes, cudaMemoryAdvise advice, int device)
{
  return cudaMemAdvise (pointer, bytes, advice, wgLocateDevice (device));
}

inline cudaError_t
cudaGraphAddDependencies (cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                          size_t count)
{
  return cudaGraphAddDependencies (graph, from, to, 0, count);
}

inline cudaError_t
cudaGraphGetEdges (cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to, size_t *count)
{
  return cudaGraphGetEdges (graph, from, to, 0, count);
}
}

#endif
