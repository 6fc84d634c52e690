/* The runtime's calls that launch kernels, and those that ask about them. */
#include "link.h"

#include <stdlib.h>
#include <string.h>

/* Launch attributes of later toolkits than the oldest that we serve. */
#define ATTRIBUTE_PREFERRED_CLUSTER 11
#define ATTRIBUTE_PREFERRED_CARVEOUT 14
#define ATTRIBUTE_NVLINK_SCHEDULING 16

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define LAUNCH_SYMBOL "__cudaLaunchKernel_ptsz"
#else
#define LAUNCH_SYMBOL "__cudaLaunchKernel"
#endif

/* nvcc chose this name, and declares it for C++ only. */
cudaError_t launch_kernel (const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
                           cudaStream_t stream) __asm__(LAUNCH_SYMBOL);

/* Sends @message with the name of the kernel at @host. */
static cudaError_t
ask_about_kernel (const char *call, const void *host, WgMessage *message)
{
  const char *name = wg_find_name (host);
  if (name == NULL)
    return wg_refuse (call, WG_REFUSAL_KERNEL, 0);
  message->bytes = name;
  message->request.n_bytes = strlen (name);
  return wg_ask (call, message);
}

uint32_t *
wg_list_parameters (const void *kernel, size_t *count)
{
  char *sizes = NULL;
  WgMessage question = { { WG_REQUEST_PARAMETERS }, .answer = &sizes };
  ask_about_kernel (NULL, kernel, &question);
  *count = question.reply.n_bytes / sizeof (uint32_t);
  return (uint32_t *) sizes;
}

static char *
pack_arguments (const char *name, void **arguments, const uint32_t *sizes, size_t count, uint64_t *n_bytes)
{
  size_t end = strlen (name) + 1;
  *n_bytes = end;
  for (size_t i = 0; i < count; i++)
    *n_bytes += sizes[i];
  char *packed = wg_resize (NULL, *n_bytes);
  memcpy (packed, name, end);
  for (size_t i = 0; i < count; end += sizes[i++])
    memcpy (packed + end, arguments[i], sizes[i]);
  return packed;
}

static WgMessage
make_launch (dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream)
{
  return (WgMessage){
    { WG_REQUEST_LAUNCH, .stream = (uint64_t) stream,
      .numbers = { grid.x, grid.y, grid.z, block.x, block.y,
                   block.z, [WG_LAUNCH_DYNAMIC_BYTES] = shared_bytes, [WG_LAUNCH_VERSION] = CUDART_VERSION } }
  };
}

static cudaError_t
send_launch (const char *call, WgMessage *launch, const void *kernel, void **arguments)
{
  const char *name = wg_find_name (kernel);
  if (name == NULL)
    return wg_refuse (call, WG_REFUSAL_KERNEL, 0);
  size_t count = 0;
  uint32_t *sizes = wg_list_parameters (kernel, &count);
  char *packed = pack_arguments (name, arguments, sizes, count, &launch->request.n_bytes);
  launch->kernel = kernel;
  launch->bytes = packed;
  cudaError_t status = wg_ask (call, launch);
  free (packed);
  free (sizes);
  return status;
}

cudaError_t
wg_launch (const char *call, const struct cudaKernelNodeParams *launch)
{
  WgMessage message = make_launch (launch->gridDim, launch->blockDim, launch->sharedMemBytes, NULL);
  return send_launch (call, &message, launch->func, launch->kernelParams);
}

cudaError_t
cudaLaunchKernel (const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
                  cudaStream_t stream)
{
  WgMessage launch = make_launch (grid, block, shared_bytes, stream);
  /* From here the nearest line of the program is the kernel's own, so <<< >>> noted its place. */
  uint64_t *frames = wg_get_configuration ()->frames;
  memcpy (launch.request.frames, frames, sizeof launch.request.frames);
  frames[0] = 0;
  return send_launch (__func__, &launch, kernel, arguments);
}

cudaError_t
launch_kernel (const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
               cudaStream_t stream)
{
  return cudaLaunchKernel (kernel, grid, block, arguments, shared_bytes, stream);
}

cudaError_t
cudaLaunchCooperativeKernel (const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
                             cudaStream_t stream)
{
  WgMessage launch = make_launch (grid, block, shared_bytes, stream);
  launch.request.numbers[WG_LAUNCH_IS_COOPERATIVE] = 1;
  return send_launch (__func__, &launch, kernel, arguments);
}

/* Enters @attribute in a launch's @numbers, and returns the event that it asks to have recorded, if any. */
static cudaEvent_t
apply_attribute (const cudaLaunchAttribute *attribute, uint64_t *numbers)
{
  switch ((int) attribute->id) {
  case cudaLaunchAttributeCooperative:
    numbers[WG_LAUNCH_IS_COOPERATIVE] = attribute->val.cooperative != 0;
    return NULL;
  case cudaLaunchAttributeClusterDimension:
    numbers[WG_LAUNCH_CLUSTER] = attribute->val.clusterDim.x;
    numbers[WG_LAUNCH_CLUSTER + 1] = attribute->val.clusterDim.y;
    numbers[WG_LAUNCH_CLUSTER + 2] = attribute->val.clusterDim.z;
    return NULL;
  case cudaLaunchAttributeProgrammaticEvent:
    return attribute->val.programmaticEvent.event;
  case cudaLaunchAttributeLaunchCompletionEvent:
    return attribute->val.launchCompletionEvent.event;
  /* These are wishes about speed, or permit an overlap that CUDA need not give. */
  case cudaLaunchAttributeIgnore:
  case cudaLaunchAttributeAccessPolicyWindow:
  case cudaLaunchAttributeClusterSchedulingPolicyPreference:
  case cudaLaunchAttributeProgrammaticStreamSerialization:
  case cudaLaunchAttributePriority:
  case cudaLaunchAttributeMemSyncDomainMap:
  case cudaLaunchAttributeMemSyncDomain:
  case ATTRIBUTE_PREFERRED_CLUSTER:
  case ATTRIBUTE_PREFERRED_CARVEOUT:
  case ATTRIBUTE_NVLINK_SCHEDULING:
    return NULL;
  default:
    numbers[WG_LAUNCH_UNKNOWN_ATTRIBUTE] = attribute->id;
    return NULL;
  }
}

cudaError_t
cudaLaunchKernelExC (const cudaLaunchConfig_t *config, const void *kernel, void **arguments)
{
  WgMessage launch =
      make_launch (config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream);
  for (unsigned i = 0; i < config->numAttrs; i++)
    apply_attribute (&config->attrs[i], launch.request.numbers);
  cudaError_t status = send_launch (__func__, &launch, kernel, arguments);
  for (unsigned i = 0; status == cudaSuccess && i < config->numAttrs; i++) {
    cudaEvent_t event = apply_attribute (&config->attrs[i], launch.request.numbers);
    if (event != NULL)
      status = cudaEventRecord (event, config->stream);
  }
  return status;
}

cudaError_t
cudaFuncSetAttribute (const void *kernel, enum cudaFuncAttribute attribute, int value)
{
  return ask_about_kernel (
      __func__, kernel,
      &(WgMessage){ { WG_REQUEST_ADJUST_KERNEL, .numbers = { attribute, (uint64_t) value } } });
}

cudaError_t
cudaFuncSetCacheConfig (const void *kernel, enum cudaFuncCache preference)
{
  return ask_about_kernel (
      __func__, kernel,
      &(WgMessage){ { WG_REQUEST_ADJUST_KERNEL, .numbers = { WG_CACHE_PREFERENCE, preference } } });
}

cudaError_t
cudaFuncGetAttributes (struct cudaFuncAttributes *attributes, const void *kernel)
{
  if (attributes == NULL)
    return wg_refuse (__func__, WG_REFUSAL_NULL_RESULT, 0);
  WgMessage message = { { WG_REQUEST_KERNEL } };
  cudaError_t status = ask_about_kernel (__func__, kernel, &message);
  if (status != cudaSuccess)
    return status;
  const uint64_t *facts = message.reply.numbers;
  *attributes = (struct cudaFuncAttributes){
    .numRegs = (int) facts[WG_KERNEL_REGISTERS],
    .sharedSizeBytes = facts[WG_KERNEL_SHARED_BYTES],
    .localSizeBytes = facts[WG_KERNEL_LOCAL_BYTES],
    .constSizeBytes = facts[WG_KERNEL_CONSTANT_BYTES],
    .maxThreadsPerBlock = (int) facts[WG_KERNEL_MOST_THREADS],
    .maxDynamicSharedSizeBytes = (int) facts[WG_KERNEL_MOST_DYNAMIC_BYTES],
    .preferredShmemCarveout = (int) facts[WG_KERNEL_CARVEOUT],
    .ptxVersion = (int) facts[WG_KERNEL_TARGET],
    .binaryVersion = (int) facts[WG_KERNEL_ARCHITECTURE],
  };
  return cudaSuccess;
}

cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessor (int *n_blocks, const void *kernel, int threads,
                                               size_t shared_bytes)
{
  if (n_blocks == NULL)
    return wg_refuse (__func__, WG_REFUSAL_NULL_RESULT, 0);
  WgMessage message = { { WG_REQUEST_OCCUPANCY, .is_question = 1,
                          .numbers = { (uint64_t) threads, shared_bytes } } };
  cudaError_t status = ask_about_kernel (__func__, kernel, &message);
  if (status == cudaSuccess)
    *n_blocks = (int) message.reply.numbers[0];
  return status;
}

cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags (int *n_blocks, const void *kernel, int threads,
                                                        size_t shared_bytes, unsigned flags)
{
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor (n_blocks, kernel, threads, shared_bytes);
}

/* Occupancy falls as the bytes grow, so they are found by halving. */
cudaError_t
cudaOccupancyAvailableDynamicSMemPerBlock (size_t *shared_bytes, const void *kernel, int n_blocks,
                                           int threads)
{
  struct cudaFuncAttributes attributes = { 0 };
  cudaError_t status = cudaFuncGetAttributes (&attributes, kernel);
  *shared_bytes = 0;
  for (size_t most = (size_t) attributes.maxDynamicSharedSizeBytes;
       status == cudaSuccess && *shared_bytes < most;) {
    size_t middle = (*shared_bytes + most + 1) / 2;
    int n_resident = 0;
    status = cudaOccupancyMaxActiveBlocksPerMultiprocessor (&n_resident, kernel, threads, middle);
    if (n_resident >= n_blocks)
      *shared_bytes = middle;
    else
      most = middle - 1;
  }
  return status;
}
