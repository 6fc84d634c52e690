/* Defines each CUDA function that the program calls, as a call of the real one in the library that was found.
 * The linker then sees no need for those libraries. A function that is not listed still works, but ties the
 * program to them again, which tests/install notices. */
#include "app/cuda/libraries.h"

#include <cuda_runtime_api.h>
#include <nvrtc.h>

/* The compiler holds each line to CUDA's own declaration. Some names are macros for a later version of the
 * function, which G_STRINGIFY expands. */
#define FORWARD(Result, name, parameters, arguments)                                                         \
  Result name parameters;                                                                                    \
  Result name parameters                                                                                     \
  {                                                                                                          \
    static void *cache;                                                                                      \
    Result (*real) parameters = wg_libraries_find_function (G_STRINGIFY (name), &cache);                     \
    return real arguments;                                                                                   \
  }

/* clang-format off */
FORWARD (cudaError_t, cudaCreateTextureObject, (cudaTextureObject_t *a, const struct cudaResourceDesc *b, const struct cudaTextureDesc *c, const struct cudaResourceViewDesc *d), (a, b, c, d))
FORWARD (cudaError_t, cudaDestroyTextureObject, (cudaTextureObject_t a), (a))
FORWARD (cudaError_t, cudaDeviceGetAttribute, (int *a, enum cudaDeviceAttr b, int c), (a, b, c))
FORWARD (cudaError_t, cudaDeviceGetLimit, (size_t *a, enum cudaLimit b), (a, b))
FORWARD (cudaError_t, cudaDeviceGetStreamPriorityRange, (int *a, int *b), (a, b))
FORWARD (cudaError_t, cudaDeviceSetLimit, (enum cudaLimit a, size_t b), (a, b))
FORWARD (cudaError_t, cudaDriverGetVersion, (int *a), (a))
FORWARD (cudaError_t, cudaEventCreate, (cudaEvent_t *a), (a))
FORWARD (cudaError_t, cudaEventDestroy, (cudaEvent_t a), (a))
FORWARD (cudaError_t, cudaEventElapsedTime, (float *a, cudaEvent_t b, cudaEvent_t c), (a, b, c))
FORWARD (cudaError_t, cudaEventRecord, (cudaEvent_t a, cudaStream_t b), (a, b))
FORWARD (cudaError_t, cudaEventSynchronize, (cudaEvent_t a), (a))
FORWARD (cudaError_t, cudaFree, (void *a), (a))
FORWARD (cudaError_t, cudaFreeArray, (cudaArray_t a), (a))
FORWARD (cudaError_t, cudaFreeHost, (void *a), (a))
FORWARD (cudaError_t, cudaFuncGetAttributes, (struct cudaFuncAttributes *a, const void *b), (a, b))
FORWARD (cudaError_t, cudaFuncSetAttribute, (const void *a, enum cudaFuncAttribute b, int c), (a, b, c))
FORWARD (cudaError_t, cudaGetDevice, (int *a), (a))
FORWARD (cudaError_t, cudaGetDeviceCount, (int *a), (a))
FORWARD (cudaError_t, cudaGetDeviceProperties, (struct cudaDeviceProp *a, int b), (a, b))
FORWARD (cudaError_t, cudaGetDriverEntryPointByVersion, (const char *a, void **b, unsigned int c, unsigned long long d, enum cudaDriverEntryPointQueryResult *e), (a, b, c, d, e))
FORWARD (const char *, cudaGetErrorName, (cudaError_t a), (a))
FORWARD (const char *, cudaGetErrorString, (cudaError_t a), (a))
FORWARD (cudaError_t, cudaGetLastError, (void), ())
FORWARD (cudaError_t, cudaGraphicsGLRegisterImage, (cudaGraphicsResource_t *a, uint32_t b, uint32_t c, unsigned int d), (a, b, c, d))
FORWARD (cudaError_t, cudaGraphicsMapResources, (int a, cudaGraphicsResource_t *b, cudaStream_t c), (a, b, c))
FORWARD (cudaError_t, cudaGraphicsSubResourceGetMappedArray, (cudaArray_t *a, cudaGraphicsResource_t b, unsigned int c, unsigned int d), (a, b, c, d))
FORWARD (cudaError_t, cudaGraphicsUnmapResources, (int a, cudaGraphicsResource_t *b, cudaStream_t c), (a, b, c))
FORWARD (cudaError_t, cudaGraphicsUnregisterResource, (cudaGraphicsResource_t a), (a))
FORWARD (cudaError_t, cudaHostAlloc, (void **a, size_t b, unsigned int c), (a, b, c))
FORWARD (cudaError_t, cudaLaunchKernel, (const void *a, dim3 b, dim3 c, void **d, size_t e, cudaStream_t f), (a, b, c, d, e, f))
FORWARD (cudaError_t, cudaLibraryGetGlobal, (void **a, size_t *b, cudaLibrary_t c, const char *d), (a, b, c, d))
FORWARD (cudaError_t, cudaLibraryGetKernel, (cudaKernel_t *a, cudaLibrary_t b, const char *c), (a, b, c))
FORWARD (cudaError_t, cudaLibraryLoadData, (cudaLibrary_t *a, const void *b, enum cudaJitOption *c, void **d, unsigned int e, enum cudaLibraryOption *f, void **g, unsigned int h), (a, b, c, d, e, f, g, h))
FORWARD (cudaError_t, cudaLibraryUnload, (cudaLibrary_t a), (a))
FORWARD (cudaError_t, cudaMalloc, (void **a, size_t b), (a, b))
FORWARD (cudaError_t, cudaMalloc3DArray, (cudaArray_t *a, const struct cudaChannelFormatDesc *b, struct cudaExtent c, unsigned int d), (a, b, c, d))
FORWARD (cudaError_t, cudaMallocHost, (void **a, size_t b), (a, b))
FORWARD (cudaError_t, cudaMemGetInfo, (size_t *a, size_t *b), (a, b))
FORWARD (cudaError_t, cudaMemcpy2DAsync, (void *a, size_t b, const void *c, size_t d, size_t e, size_t f, enum cudaMemcpyKind g, cudaStream_t h), (a, b, c, d, e, f, g, h))
FORWARD (cudaError_t, cudaMemcpy2DToArrayAsync, (cudaArray_t a, size_t b, size_t c, const void *d, size_t e, size_t f, size_t g, enum cudaMemcpyKind h, cudaStream_t i), (a, b, c, d, e, f, g, h, i))
FORWARD (cudaError_t, cudaMemcpy3DAsync, (const struct cudaMemcpy3DParms *a, cudaStream_t b), (a, b))
FORWARD (cudaError_t, cudaMemcpyAsync, (void *a, const void *b, size_t c, enum cudaMemcpyKind d, cudaStream_t e), (a, b, c, d, e))
FORWARD (cudaError_t, cudaMemsetAsync, (void *a, int b, size_t c, cudaStream_t d), (a, b, c, d))
FORWARD (cudaError_t, cudaSetDevice, (int a), (a))
FORWARD (cudaError_t, cudaStreamCreateWithPriority, (cudaStream_t *a, unsigned int b, int c), (a, b, c))
FORWARD (cudaError_t, cudaStreamQuery, (cudaStream_t a), (a))
FORWARD (cudaError_t, cudaStreamSynchronize, (cudaStream_t a), (a))
FORWARD (nvrtcResult, nvrtcAddNameExpression, (nvrtcProgram a, const char *b), (a, b))
FORWARD (nvrtcResult, nvrtcCompileProgram, (nvrtcProgram a, int b, const char *const *c), (a, b, c))
FORWARD (nvrtcResult, nvrtcCreateProgram, (nvrtcProgram *a, const char *b, const char *c, int d, const char *const *e, const char *const *f), (a, b, c, d, e, f))
FORWARD (nvrtcResult, nvrtcDestroyProgram, (nvrtcProgram *a), (a))
FORWARD (nvrtcResult, nvrtcGetCUBIN, (nvrtcProgram a, char *b), (a, b))
FORWARD (nvrtcResult, nvrtcGetCUBINSize, (nvrtcProgram a, size_t *b), (a, b))
FORWARD (const char *, nvrtcGetErrorString, (nvrtcResult a), (a))
FORWARD (nvrtcResult, nvrtcGetLoweredName, (nvrtcProgram a, const char *b, const char **c), (a, b, c))
FORWARD (nvrtcResult, nvrtcGetNumSupportedArchs, (int *a), (a))
FORWARD (nvrtcResult, nvrtcGetPTX, (nvrtcProgram a, char *b), (a, b))
FORWARD (nvrtcResult, nvrtcGetPTXSize, (nvrtcProgram a, size_t *b), (a, b))
FORWARD (nvrtcResult, nvrtcGetProgramLog, (nvrtcProgram a, char *b), (a, b))
FORWARD (nvrtcResult, nvrtcGetProgramLogSize, (nvrtcProgram a, size_t *b), (a, b))
FORWARD (nvrtcResult, nvrtcGetSupportedArchs, (int *a), (a))
FORWARD (nvrtcResult, nvrtcVersion, (int *a, int *b), (a, b))
/* clang-format on */
