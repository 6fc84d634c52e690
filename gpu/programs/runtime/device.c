/* The runtime's calls about the device, and about errors. There is one device. */
#include "link.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N_STATUSES 1000
#define DEVICE_FLAGS                                                                                         \
  (cudaDeviceScheduleMask | cudaDeviceMapHost | cudaDeviceLmemResizeToMax | cudaDeviceSyncMemops)

/* The properties that are an int, and the attribute that each repeats. */
static const struct {
  size_t offset;
  enum cudaDeviceAttr attribute;
} members[] = {
  { offsetof (struct cudaDeviceProp, maxThreadsDim[0]), cudaDevAttrMaxBlockDimX },
  { offsetof (struct cudaDeviceProp, maxThreadsDim[1]), cudaDevAttrMaxBlockDimY },
  { offsetof (struct cudaDeviceProp, maxThreadsDim[2]), cudaDevAttrMaxBlockDimZ },
  { offsetof (struct cudaDeviceProp, maxGridSize[0]), cudaDevAttrMaxGridDimX },
  { offsetof (struct cudaDeviceProp, maxGridSize[1]), cudaDevAttrMaxGridDimY },
  { offsetof (struct cudaDeviceProp, maxGridSize[2]), cudaDevAttrMaxGridDimZ },
  { offsetof (struct cudaDeviceProp, regsPerBlock), cudaDevAttrMaxRegistersPerBlock },
  { offsetof (struct cudaDeviceProp, warpSize), cudaDevAttrWarpSize },
  { offsetof (struct cudaDeviceProp, maxThreadsPerBlock), cudaDevAttrMaxThreadsPerBlock },
  { offsetof (struct cudaDeviceProp, major), cudaDevAttrComputeCapabilityMajor },
  { offsetof (struct cudaDeviceProp, minor), cudaDevAttrComputeCapabilityMinor },
  { offsetof (struct cudaDeviceProp, multiProcessorCount), cudaDevAttrMultiProcessorCount },
  { offsetof (struct cudaDeviceProp, canMapHostMemory), cudaDevAttrCanMapHostMemory },
  { offsetof (struct cudaDeviceProp, concurrentKernels), cudaDevAttrConcurrentKernels },
  { offsetof (struct cudaDeviceProp, ECCEnabled), cudaDevAttrEccEnabled },
  { offsetof (struct cudaDeviceProp, asyncEngineCount), cudaDevAttrAsyncEngineCount },
  { offsetof (struct cudaDeviceProp, unifiedAddressing), cudaDevAttrUnifiedAddressing },
  { offsetof (struct cudaDeviceProp, memoryBusWidth), cudaDevAttrGlobalMemoryBusWidth },
  { offsetof (struct cudaDeviceProp, l2CacheSize), cudaDevAttrL2CacheSize },
  { offsetof (struct cudaDeviceProp, persistingL2CacheMaxSize), cudaDevAttrMaxPersistingL2CacheSize },
  { offsetof (struct cudaDeviceProp, maxThreadsPerMultiProcessor), cudaDevAttrMaxThreadsPerMultiProcessor },
  { offsetof (struct cudaDeviceProp, regsPerMultiprocessor), cudaDevAttrMaxRegistersPerMultiprocessor },
  { offsetof (struct cudaDeviceProp, maxBlocksPerMultiProcessor), cudaDevAttrMaxBlocksPerMultiprocessor },
  { offsetof (struct cudaDeviceProp, managedMemory), cudaDevAttrManagedMemory },
  { offsetof (struct cudaDeviceProp, concurrentManagedAccess), cudaDevAttrConcurrentManagedAccess },
  { offsetof (struct cudaDeviceProp, maxTexture1D), cudaDevAttrMaxTexture1DWidth },
  { offsetof (struct cudaDeviceProp, maxTexture2D[0]), cudaDevAttrMaxTexture2DWidth },
  { offsetof (struct cudaDeviceProp, maxTexture2D[1]), cudaDevAttrMaxTexture2DHeight },
  { offsetof (struct cudaDeviceProp, maxTexture3D[0]), cudaDevAttrMaxTexture3DWidth },
  { offsetof (struct cudaDeviceProp, maxTexture3D[1]), cudaDevAttrMaxTexture3DHeight },
  { offsetof (struct cudaDeviceProp, maxTexture3D[2]), cudaDevAttrMaxTexture3DDepth },
  { offsetof (struct cudaDeviceProp, maxTexture2DLinear[0]), cudaDevAttrMaxTexture2DLinearWidth },
  { offsetof (struct cudaDeviceProp, maxTexture2DLinear[1]), cudaDevAttrMaxTexture2DLinearHeight },
  { offsetof (struct cudaDeviceProp, maxTexture2DLinear[2]), cudaDevAttrMaxTexture2DLinearPitch },
  { offsetof (struct cudaDeviceProp, maxTexture2DGather[0]), cudaDevAttrMaxTexture2DGatherWidth },
  { offsetof (struct cudaDeviceProp, maxTexture2DGather[1]), cudaDevAttrMaxTexture2DGatherHeight },
  { offsetof (struct cudaDeviceProp, maxTexture1DLayered[0]), cudaDevAttrMaxTexture1DLayeredWidth },
  { offsetof (struct cudaDeviceProp, maxTexture1DLayered[1]), cudaDevAttrMaxTexture1DLayeredLayers },
  { offsetof (struct cudaDeviceProp, maxTexture2DLayered[0]), cudaDevAttrMaxTexture2DLayeredWidth },
  { offsetof (struct cudaDeviceProp, maxTexture2DLayered[1]), cudaDevAttrMaxTexture2DLayeredHeight },
  { offsetof (struct cudaDeviceProp, maxTexture2DLayered[2]), cudaDevAttrMaxTexture2DLayeredLayers },
  { offsetof (struct cudaDeviceProp, maxSurface1D), cudaDevAttrMaxSurface1DWidth },
  { offsetof (struct cudaDeviceProp, maxSurface2D[0]), cudaDevAttrMaxSurface2DWidth },
  { offsetof (struct cudaDeviceProp, maxSurface2D[1]), cudaDevAttrMaxSurface2DHeight },
  { offsetof (struct cudaDeviceProp, maxSurface3D[0]), cudaDevAttrMaxSurface3DWidth },
  { offsetof (struct cudaDeviceProp, maxSurface3D[1]), cudaDevAttrMaxSurface3DHeight },
  { offsetof (struct cudaDeviceProp, maxSurface3D[2]), cudaDevAttrMaxSurface3DDepth },
  { offsetof (struct cudaDeviceProp, streamPrioritiesSupported), cudaDevAttrStreamPrioritiesSupported },
  { offsetof (struct cudaDeviceProp, globalL1CacheSupported), cudaDevAttrGlobalL1CacheSupported },
  { offsetof (struct cudaDeviceProp, localL1CacheSupported), cudaDevAttrLocalL1CacheSupported },
  { offsetof (struct cudaDeviceProp, computePreemptionSupported), cudaDevAttrComputePreemptionSupported },
  { offsetof (struct cudaDeviceProp, cooperativeLaunch), cudaDevAttrCooperativeLaunch },
  { offsetof (struct cudaDeviceProp, clusterLaunch), cudaDevAttrClusterLaunch },
  { offsetof (struct cudaDeviceProp, hostRegisterSupported), cudaDevAttrHostRegisterSupported },
  { offsetof (struct cudaDeviceProp, canUseHostPointerForRegisteredMem),
    cudaDevAttrCanUseHostPointerForRegisteredMem },
  { offsetof (struct cudaDeviceProp, memoryPoolsSupported), cudaDevAttrMemoryPoolsSupported },
  { offsetof (struct cudaDeviceProp, pciBusID), cudaDevAttrPciBusId },
  { offsetof (struct cudaDeviceProp, pciDeviceID), cudaDevAttrPciDeviceId },
  { offsetof (struct cudaDeviceProp, pciDomainID), cudaDevAttrPciDomainId },
  { offsetof (struct cudaDeviceProp, accessPolicyMaxWindowSize), cudaDevAttrMaxAccessPolicyWindowSize },
#if CUDART_VERSION < 13000
  { offsetof (struct cudaDeviceProp, clockRate), cudaDevAttrClockRate },
  { offsetof (struct cudaDeviceProp, memoryClockRate), cudaDevAttrMemoryClockRate },
  { offsetof (struct cudaDeviceProp, deviceOverlap), cudaDevAttrGpuOverlap },
#endif
};

static unsigned device_flags = cudaDeviceMapHost;
static enum cudaFuncCache cache_preference;

static int
get (enum cudaDeviceAttr attribute)
{
  WgMessage message = { { WG_REQUEST_ATTRIBUTE, .numbers = { attribute } } };
  wg_ask (NULL, &message);
  return (int) message.reply.numbers[0];
}

/* Questions are answered even after a kernel has failed, and only those that fail are listed. */
static cudaError_t
check_device (const char *call, int device)
{
  return device == 0 ? cudaSuccess : wg_refuse (call, WG_REFUSAL_DEVICE, device);
}

static cudaError_t
give (const char *call, int *result, int value)
{
  if (result == NULL)
    return wg_refuse (call, WG_REFUSAL_NULL_RESULT, 0);
  *result = value;
  return cudaSuccess;
}

static const char *
explain (cudaError_t status, int wants_name)
{
  static char *texts[2][N_STATUSES];
  /* The last but one is no status of CUDA's, so it serves for all that are unknown. */
  unsigned known = (unsigned) status < N_STATUSES ? (unsigned) status : N_STATUSES - 2;
  if (texts[wants_name][known] == NULL)
    wg_ask (NULL, &(WgMessage){ { WG_REQUEST_EXPLAIN, .numbers = { known, (uint64_t) wants_name } },
                                .answer = &texts[wants_name][known] });
  return texts[wants_name][known];
}

const char *
cudaGetErrorString (cudaError_t status)
{
  return explain (status, 0);
}

const char *
cudaGetErrorName (cudaError_t status)
{
  return explain (status, 1);
}

cudaError_t
cudaGetLastError (void)
{
  return wg_last_error (1);
}

cudaError_t
cudaPeekAtLastError (void)
{
  return wg_last_error (0);
}

cudaError_t
cudaDeviceSynchronize (void)
{
  return wg_ask (__func__, &(WgMessage){ { WG_REQUEST_WAIT_FOR_DEVICE, .waits = 1 } });
}

cudaError_t
cudaDeviceReset (void)
{
  wg_last_error (1);
  return wg_ask (__func__, &(WgMessage){ { WG_REQUEST_RESET, .waits = 1 } });
}

cudaError_t
cudaGetDeviceCount (int *count)
{
  return give (__func__, count, 1);
}

cudaError_t
cudaGetDevice (int *device)
{
  return give (__func__, device, 0);
}

cudaError_t
cudaRuntimeGetVersion (int *version)
{
  return give (__func__, version, CUDART_VERSION);
}

cudaError_t
cudaDriverGetVersion (int *version)
{
  return give (__func__, version, CUDART_VERSION);
}

cudaError_t
cudaChooseDevice (int *device, const struct cudaDeviceProp *wanted)
{
  return cudaGetDevice (device);
}

cudaError_t
cudaSetDevice (int device)
{
  return check_device (__func__, device);
}

cudaError_t
cudaDeviceCanAccessPeer (int *can, int device, int peer)
{
  return device != 0 || peer != 0 ? check_device (__func__, device != 0 ? device : peer)
                                  : give (__func__, can, 0);
}

cudaError_t
cudaDeviceDisablePeerAccess (int peer)
{
  return wg_refuse (__func__, WG_REFUSAL_PEER, 0);
}

cudaError_t
cudaDeviceEnablePeerAccess (int peer, unsigned flags)
{
  return wg_refuse (__func__, WG_REFUSAL_PEER, 0);
}

cudaError_t
cudaDeviceGetAttribute (int *value, enum cudaDeviceAttr attribute, int device)
{
  if (device != 0)
    return check_device (__func__, device);
  WgMessage message = { { WG_REQUEST_ATTRIBUTE, .is_question = 1, .numbers = { attribute } } };
  cudaError_t status = wg_ask (__func__, &message);
  return status != cudaSuccess ? status : give (__func__, value, (int) message.reply.numbers[0]);
}

cudaError_t
cudaGetDeviceProperties (struct cudaDeviceProp *properties, int device)
{
  if (device != 0)
    return check_device (__func__, device);
  if (properties == NULL)
    return wg_refuse (__func__, WG_REFUSAL_NULL_RESULT, 0);

  char *name = NULL;
  WgMessage message = { { WG_REQUEST_DEVICE }, .answer = &name };
  wg_ask (NULL, &message);
  *properties = (struct cudaDeviceProp){
    .totalGlobalMem = message.reply.numbers[1],
    .sharedMemPerBlock = get (cudaDevAttrMaxSharedMemoryPerBlock),
    .sharedMemPerBlockOptin = get (cudaDevAttrMaxSharedMemoryPerBlockOptin),
    .sharedMemPerMultiprocessor = get (cudaDevAttrMaxSharedMemoryPerMultiprocessor),
    .reservedSharedMemPerBlock = get (cudaDevAttrReservedSharedMemoryPerBlock),
    .totalConstMem = get (cudaDevAttrTotalConstantMemory),
    .memPitch = get (cudaDevAttrMaxPitch),
    .textureAlignment = get (cudaDevAttrTextureAlignment),
    .texturePitchAlignment = get (cudaDevAttrTexturePitchAlignment),
    .surfaceAlignment = get (cudaDevAttrSurfaceAlignment),
  };
  for (size_t i = 0; i < sizeof members / sizeof *members; i++)
    *(int *) ((char *) properties + members[i].offset) = get (members[i].attribute);
  strncpy (properties->name, name, sizeof properties->name - 1);
  free (name);
  return cudaSuccess;
}

cudaError_t
cudaMemGetInfo (size_t *free_bytes, size_t *total_bytes)
{
  WgMessage message = { { WG_REQUEST_DEVICE } };
  cudaError_t status = wg_ask (__func__, &message);
  if (free_bytes != NULL)
    *free_bytes = message.reply.numbers[0];
  if (total_bytes != NULL)
    *total_bytes = message.reply.numbers[1];
  return status;
}

cudaError_t
cudaDeviceSetLimit (enum cudaLimit limit, size_t value)
{
  return wg_ask (__func__, &(WgMessage){ { WG_REQUEST_LIMIT, .numbers = { limit, 1, value } } });
}

cudaError_t
cudaDeviceGetLimit (size_t *value, enum cudaLimit limit)
{
  if (value == NULL)
    return wg_refuse (__func__, WG_REFUSAL_NULL_RESULT, 0);
  WgMessage message = { { WG_REQUEST_LIMIT, .numbers = { limit } } };
  cudaError_t status = wg_ask (__func__, &message);
  if (status == cudaSuccess)
    *value = message.reply.numbers[0];
  return status;
}

cudaError_t
cudaSetDeviceFlags (unsigned flags)
{
  if (flags & ~DEVICE_FLAGS)
    return wg_refuse (__func__, WG_REFUSAL_FLAGS, flags);
  device_flags = flags | cudaDeviceMapHost;
  return wg_note (__func__);
}

cudaError_t
cudaGetDeviceFlags (unsigned *flags)
{
  return give (__func__, (int *) flags, (int) device_flags);
}

cudaError_t
cudaInitDevice (int device, unsigned wanted_flags, unsigned flags)
{
  return check_device (__func__, device);
}

cudaError_t
cudaSetValidDevices (int *devices, int count)
{
  for (int i = 0; i < count; i++) {
    if (devices[i] != 0)
      return check_device (__func__, devices[i]);
  }
  return cudaSuccess;
}

cudaError_t
cudaDeviceGetPCIBusId (char *text, int bytes, int device)
{
  if (text == NULL || bytes <= 0)
    return wg_refuse (__func__, WG_REFUSAL_NULL_RESULT, 0);
  snprintf (text, (size_t) bytes, "%04X:%02X:%02X.0", get (cudaDevAttrPciDomainId), get (cudaDevAttrPciBusId),
            get (cudaDevAttrPciDeviceId));
  return check_device (__func__, device);
}

cudaError_t
cudaCtxResetPersistingL2Cache (void)
{
  return wg_note (__func__);
}

/* Banks have had one size since Maxwell, whatever a program asks for. */
cudaError_t
cudaDeviceGetSharedMemConfig (enum cudaSharedMemConfig *banks)
{
  return give (__func__, (int *) banks, cudaSharedMemBankSizeFourByte);
}

cudaError_t
cudaFuncSetSharedMemConfig (const void *kernel, enum cudaSharedMemConfig banks)
{
  return wg_note (__func__);
}

cudaError_t
cudaDeviceGetCacheConfig (enum cudaFuncCache *preference)
{
  return give (__func__, (int *) preference, (int) cache_preference);
}

cudaError_t
cudaDeviceSetCacheConfig (enum cudaFuncCache preference)
{
  cache_preference = preference;
  return wg_note (__func__);
}

cudaError_t
cudaDeviceSetSharedMemConfig (enum cudaSharedMemConfig banks)
{
  return wg_note (__func__);
}

/* Not every toolkit has their header. */
cudaError_t cudaProfilerStart (void);
cudaError_t cudaProfilerStop (void);

cudaError_t
cudaProfilerStart (void)
{
  return wg_note (__func__);
}

cudaError_t
cudaProfilerStop (void)
{
  return wg_note (__func__);
}
