/* What a program is told of a simulated device. */
#include "gpu/programs/server.h"

#include <math.h>

/* Profiles have peaks but no clocks, so the clocks are those that give the peaks with a typical layout. */
#define HBM_FROM_BYTES_PER_S 1.2e12
#define HBM_BUS_BITS 5120
#define GDDR_BUS_BITS 256
/* A GPU's clock moves in steps of this size. */
#define CLOCK_STEP_KHZ 15000

/* How many floats an SM works on for each double. */
static uint64_t
compare_precisions (const WgDevice *device)
{
  return device->peak_f64_flops_per_s > 0
             ? (uint64_t) lround (device->peak_f32_flops_per_s / device->peak_f64_flops_per_s)
             : 0;
}

static double
count_sm_lanes (uint32_t capability)
{
  if (capability / 10 == 3)
    return 192;
  return capability == 60 || capability / 10 == 7 || capability == 80 ? 64 : 128;
}

int
wg_profile_get_attribute (const WgDevice *device, enum cudaDeviceAttr attribute)
{
  gboolean has_hbm = device->peak_bytes_per_s > HBM_FROM_BYTES_PER_S;
  uint32_t capability = device->compute_capability;
  uint32_t bus_bits = has_hbm ? HBM_BUS_BITS : GDDR_BUS_BITS;
  double n_lanes = count_sm_lanes (device->compute_capability) * device->n_sms;
  uint64_t layer_side = capability >= 60 ? 32768 : 16384;
  const uint64_t values[cudaDevAttrMax] = {
    [cudaDevAttrMaxThreadsPerBlock] = device->max_block_threads,
    [cudaDevAttrMaxBlockDimX] = device->max_block.x,
    [cudaDevAttrMaxBlockDimY] = device->max_block.y,
    [cudaDevAttrMaxBlockDimZ] = device->max_block.z,
    [cudaDevAttrMaxGridDimX] = device->max_grid.x,
    [cudaDevAttrMaxGridDimY] = device->max_grid.y,
    [cudaDevAttrMaxGridDimZ] = device->max_grid.z,
    [cudaDevAttrMaxSharedMemoryPerBlock] = device->block_shared_bytes,
    [cudaDevAttrMaxSharedMemoryPerBlockOptin] =
        MAX (device->block_shared_bytes_optin, device->block_shared_bytes),
    [cudaDevAttrMaxSharedMemoryPerMultiprocessor] = device->sm_shared_bytes,
    [cudaDevAttrReservedSharedMemoryPerBlock] = device->reserved_shared_bytes,
    [cudaDevAttrMaxRegistersPerBlock] = device->block_registers,
    [cudaDevAttrMaxRegistersPerMultiprocessor] = device->sm_registers,
    [cudaDevAttrMaxThreadsPerMultiProcessor] = device->max_sm_threads,
    [cudaDevAttrMaxBlocksPerMultiprocessor] = device->max_sm_blocks,
    [cudaDevAttrMultiProcessorCount] = device->n_sms,
    [cudaDevAttrComputeCapabilityMajor] = device->compute_capability / 10,
    [cudaDevAttrComputeCapabilityMinor] = device->compute_capability % 10,
    [cudaDevAttrL2CacheSize] = device->l2_bytes,
    [cudaDevAttrClockRate] =
        (uint64_t) lround (device->peak_f32_flops_per_s / (2 * n_lanes) / 1000 / CLOCK_STEP_KHZ) *
        CLOCK_STEP_KHZ,
    [cudaDevAttrMemoryClockRate] = (uint64_t) (device->peak_bytes_per_s * 8 / (2 * bus_bits) / 1000),
    [cudaDevAttrGlobalMemoryBusWidth] = bus_bits,
    [cudaDevAttrWarpSize] = WG_WARP_LANES,
    [cudaDevAttrTotalConstantMemory] = 65536,
    [cudaDevAttrMaxPitch] = INT32_MAX,
    [cudaDevAttrTextureAlignment] = 512,
    [cudaDevAttrTexturePitchAlignment] = 32,
    [cudaDevAttrSurfaceAlignment] = 512,
    [cudaDevAttrMaxTexture1DWidth] = capability >= 60 ? 131072 : 65536,
    [cudaDevAttrMaxTexture2DWidth] = capability >= 60 ? 131072 : 65536,
    [cudaDevAttrMaxTexture2DHeight] = 65536,
    [cudaDevAttrMaxTexture3DWidth] = capability >= 60 ? 16384 : 4096,
    [cudaDevAttrMaxTexture3DHeight] = capability >= 60 ? 16384 : 4096,
    [cudaDevAttrMaxTexture3DDepth] = capability >= 60 ? 16384 : 4096,
    [cudaDevAttrMaxTexture1DLinearWidth] = capability >= 60 ? 1 << 28 : 1 << 27,
    [cudaDevAttrMaxTexture2DLinearWidth] = capability >= 60 ? 131072 : 65000,
    [cudaDevAttrMaxTexture2DLinearHeight] = 65000,
    [cudaDevAttrMaxTexture2DLinearPitch] = capability >= 60 ? 2097120 : 1048544,
    [cudaDevAttrMaxTexture2DGatherWidth] = layer_side,
    [cudaDevAttrMaxTexture2DGatherHeight] = layer_side,
    [cudaDevAttrMaxTexture1DLayeredWidth] = layer_side,
    [cudaDevAttrMaxTexture1DLayeredLayers] = 2048,
    [cudaDevAttrMaxTexture2DLayeredWidth] = layer_side,
    [cudaDevAttrMaxTexture2DLayeredHeight] = layer_side,
    [cudaDevAttrMaxTexture2DLayeredLayers] = 2048,
    [cudaDevAttrMaxSurface1DWidth] = layer_side,
    [cudaDevAttrMaxSurface2DWidth] = capability >= 60 ? 131072 : 65536,
    [cudaDevAttrMaxSurface2DHeight] = 65536,
    [cudaDevAttrMaxSurface3DWidth] = capability >= 60 ? 16384 : 4096,
    [cudaDevAttrMaxSurface3DHeight] = capability >= 60 ? 16384 : 4096,
    [cudaDevAttrMaxSurface3DDepth] = capability >= 60 ? 16384 : 4096,
    [cudaDevAttrMaxPersistingL2CacheSize] = capability >= 80 ? device->l2_bytes / 8 * 5 : 0,
    [cudaDevAttrSingleToDoublePrecisionPerfRatio] = compare_precisions (device),
    [cudaDevAttrAsyncEngineCount] = has_hbm ? 3 : 2,
    [cudaDevAttrEccEnabled] = has_hbm,
    [cudaDevAttrStreamPrioritiesSupported] = capability >= 35,
    [cudaDevAttrGlobalL1CacheSupported] = capability >= 52,
    [cudaDevAttrLocalL1CacheSupported] = capability >= 20,
    [cudaDevAttrComputePreemptionSupported] = capability >= 60,
    [cudaDevAttrCooperativeLaunch] = capability >= 60,
    [cudaDevAttrClusterLaunch] = capability >= 90,
    [cudaDevAttrHostRegisterSupported] = TRUE,
    [cudaDevAttrCanUseHostPointerForRegisteredMem] = TRUE,
    [cudaDevAttrGpuOverlap] = TRUE,
    [cudaDevAttrCanMapHostMemory] = TRUE,
    [cudaDevAttrConcurrentKernels] = TRUE,
    [cudaDevAttrUnifiedAddressing] = TRUE,
    [cudaDevAttrManagedMemory] = TRUE,
    [cudaDevAttrConcurrentManagedAccess] = TRUE,
    [cudaDevAttrMemoryPoolsSupported] = TRUE,
  };
  return (uint32_t) attribute < cudaDevAttrMax ? (int) values[attribute] : 0;
}
