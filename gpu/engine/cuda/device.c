/* Finds the GPU, and asks it for its limits and peaks. */
#include "gpu/engine/cuda/cuda.h"

#include "gpu/engine/cuda/status.h"
#include "gpu/model/profile.h"

#include <glib/gi18n.h>
#include <nvrtc.h>

static WgDevice device;
static GError *why_no_device;

static double
get_attribute (enum cudaDeviceAttr attribute)
{
  int value = 0;

  return wg_cuda_check (cudaDeviceGetAttribute (&value, attribute, 0), NULL) ? value : 0;
}

static void
find_peaks (WgDevice *self)
{
  double clock_hz = 1e3 * get_attribute (cudaDevAttrClockRate);
  double memory_clock_hz = 1e3 * get_attribute (cudaDevAttrMemoryClockRate);
  double f32_per_f64 = get_attribute (cudaDevAttrSingleToDoublePrecisionPerfRatio);

  /* Memory moves data on both edges of its clock, and a multiply-add counts as two operations. */
  self->peak_bytes_per_s = 2 * memory_clock_hz * get_attribute (cudaDevAttrGlobalMemoryBusWidth) / 8;
  const WgArchitecture *architecture = wg_architecture_find (self->compute_capability);
  if (architecture != NULL)
    self->peak_f32_flops_per_s = 2 * clock_hz * self->n_sms * architecture->f32_lanes;
  if (f32_per_f64 > 0)
    self->peak_f64_flops_per_s = self->peak_f32_flops_per_s / f32_per_f64;
}

static WgDim3
to_dim3 (const int size[3])
{
  return (WgDim3){ (uint64_t) size[0], (uint64_t) size[1], (uint64_t) size[2] };
}

static WgDevice
describe (const struct cudaDeviceProp *properties)
{
  return (WgDevice){
    .id = "gpu",
    .name = g_intern_string (properties->name),
    .compute_capability = (uint32_t) (10 * properties->major + properties->minor),
    .n_sms = (uint32_t) properties->multiProcessorCount,
    .max_block_threads = (uint32_t) properties->maxThreadsPerBlock,
    .max_block = to_dim3 (properties->maxThreadsDim),
    .max_grid = to_dim3 (properties->maxGridSize),
    .max_sm_threads = (uint32_t) properties->maxThreadsPerMultiProcessor,
    .max_sm_blocks = (uint32_t) properties->maxBlocksPerMultiProcessor,
    .sm_registers = (uint32_t) properties->regsPerMultiprocessor,
    .block_registers = (uint32_t) properties->regsPerBlock,
    .sm_shared_bytes = (uint32_t) properties->sharedMemPerMultiprocessor,
    .block_shared_bytes = (uint32_t) properties->sharedMemPerBlock,
    .block_shared_bytes_optin = (uint32_t) properties->sharedMemPerBlockOptin,
    .reserved_shared_bytes = (uint32_t) properties->reservedSharedMemPerBlock,
    .l2_bytes = (uint64_t) properties->l2CacheSize,
    .memory_bytes = properties->totalGlobalMem,
  };
}

static gboolean
check_compiler_reaches (const WgDevice *self, GError **error)
{
  int count = 0;
  if (nvrtcGetNumSupportedArchs (&count) != NVRTC_SUCCESS || count <= 0)
    return TRUE;

  g_autofree int *ascending = g_new0 (int, (size_t) count);
  if (nvrtcGetSupportedArchs (ascending) != NVRTC_SUCCESS ||
      (uint32_t) ascending[0] <= self->compute_capability)
    return TRUE;

  g_set_error (
      error, WG_ERROR, WG_ERROR_NO_GPU,
      _ ("The %s is too old for the CUDA that Warpglass was built with. Build it with CUDA 12, or use "
         "the simulator."),
      self->name);
  return FALSE;
}

static gboolean
find_device (WgDevice *self, GError **error)
{
  int driver_version = 0;
  int count = 0;
  struct cudaDeviceProp properties;

  if (cudaDriverGetVersion (&driver_version) != cudaSuccess)
    driver_version = 0;

  cudaError_t result = cudaGetDeviceCount (&count);
  if (result == cudaSuccess)
    result = cudaSetDevice (0);
  if (result == cudaSuccess)
    result = cudaGetDeviceProperties (&properties, 0);
  if (!wg_cuda_check_driver (driver_version, CUDART_VERSION, result, error))
    return FALSE;

  *self = describe (&properties);
  find_peaks (self);
  return check_compiler_reaches (self, error);
}

const WgDevice *
wg_cuda_get_device (GError **error)
{
  static gsize looked;

  if (g_once_init_enter (&looked)) {
    find_device (&device, &why_no_device);
    g_once_init_leave (&looked, 1);
  }

  if (why_no_device != NULL) {
    g_propagate_error (error, g_error_copy (why_no_device));
    return NULL;
  }
  return wg_cuda_check_context (error) ? &device : NULL;
}
