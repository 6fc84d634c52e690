/* The runtime's calls that allocate, register, free and look up memory. Warpglass holds it. */
#include "link.h"

#define PITCH_ALIGNMENT 512
#define HOST_ALLOCATION_FLAGS (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined)
#define REGISTRATION_FLAGS                                                                                   \
  (cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory | cudaHostRegisterReadOnly)

static cudaError_t
ask_for_memory (const char *call, void **pointer, WgMessage *message)
{
  if (pointer == NULL)
    return wg_refuse (call, WG_REFUSAL_NULL_RESULT, 0);
  cudaError_t status = wg_ask (call, message);
  *pointer = (void *) message->reply.numbers[0];
  return status;
}

static cudaError_t
allocate (const char *call, void **pointer, size_t bytes, WgMemoryKind kind)
{
  return ask_for_memory (call, pointer, &(WgMessage){ { WG_REQUEST_ALLOCATE, .numbers = { bytes, kind } } });
}

static cudaError_t
allocate_in_pool (const char *call, void **pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream)
{
  cudaError_t status =
      ask_for_memory (call, pointer,
                      &(WgMessage){ { WG_REQUEST_ALLOCATE, .stream = (uint64_t) stream,
                                      .numbers = { bytes, WG_MEMORY_POOL, 0, 0, (uint64_t) pool } } });
  if (status == cudaSuccess)
    wg_pool_count (pool, (int64_t) bytes);
  return status;
}

static cudaError_t
allocate_rows (const char *call, void **pointer, size_t *pitch, size_t width, size_t rows)
{
  if (pitch == NULL)
    return wg_refuse (call, WG_REFUSAL_NULL_RESULT, 0);
  size_t bytes = 0;
  *pitch = rows == 0 ? 0 : (width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
  if (__builtin_mul_overflow (*pitch, rows, &bytes))
    bytes = SIZE_MAX;
  return ask_for_memory (
      call, pointer,
      &(WgMessage){ { WG_REQUEST_ALLOCATE, .numbers = { bytes, WG_MEMORY_DEVICE, *pitch, width } } });
}

static cudaError_t
release (const char *call, void *pointer, WgMemoryKind kind, cudaStream_t stream)
{
  WgMessage message = { { WG_REQUEST_FREE, kind != WG_MEMORY_POOL, .stream = (uint64_t) stream,
                          .numbers = { (uint64_t) pointer, kind } } };
  cudaError_t status = wg_ask (call, &message);
  if (message.reply.numbers[1] != 0)
    wg_pool_count ((cudaMemPool_t) message.reply.numbers[1], -(int64_t) message.reply.numbers[0]);
  return status;
}

static struct cudaPointerAttributes
describe_pointer (const void *pointer)
{
  static const enum cudaMemoryType types[] = {
    cudaMemoryTypeUnregistered,
    [1 + WG_MEMORY_DEVICE] = cudaMemoryTypeDevice,
    [1 + WG_MEMORY_POOL] = cudaMemoryTypeDevice,
    [1 + WG_MEMORY_MANAGED] = cudaMemoryTypeManaged,
    [1 + WG_MEMORY_PINNED] = cudaMemoryTypeHost,
    [1 + WG_MEMORY_REGISTERED] = cudaMemoryTypeHost,
  };
  WgMessage message = { { WG_REQUEST_POINTER, .numbers = { (uint64_t) pointer } } };
  wg_ask (NULL, &message);
  const uint64_t *numbers = message.reply.numbers;
  return (struct cudaPointerAttributes){
    .type = types[numbers[0]],
    .device = numbers[0] == 0 ? cudaInvalidDeviceId : 0,
    .devicePointer = (void *) numbers[1],
    .hostPointer = (void *) numbers[2],
  };
}

int
wg_is_host_memory (const void *pointer)
{
  return describe_pointer (pointer).hostPointer != NULL;
}

static cudaError_t
hint (const char *call, const void *pointer, size_t bytes, int is_queued, cudaStream_t stream)
{
  return wg_ask (call, &(WgMessage){ { WG_REQUEST_HINT, .stream = (uint64_t) stream,
                                       .numbers = { (uint64_t) pointer, bytes, (uint64_t) is_queued } } });
}

static cudaError_t
prefetch (const char *call, const void *pointer, size_t bytes, struct cudaMemLocation place,
          cudaStream_t stream)
{
  if (place.type == cudaMemLocationTypeInvalid)
    return wg_refuse (call, WG_REFUSAL_PLACE, 0);
  if (place.type == cudaMemLocationTypeDevice && place.id != 0)
    return wg_refuse (call, WG_REFUSAL_DEVICE, place.id);
  return hint (call, pointer, bytes, 1, stream);
}

static cudaError_t
advise (const char *call, const void *pointer, size_t bytes, enum cudaMemoryAdvise advice,
        struct cudaMemLocation place)
{
  int needs_place = advice == cudaMemAdviseSetPreferredLocation || advice == cudaMemAdviseSetAccessedBy ||
                    advice == cudaMemAdviseUnsetAccessedBy;
  if (needs_place && (place.type == cudaMemLocationTypeInvalid ||
                      (place.type == cudaMemLocationTypeDevice && place.id != 0)))
    return wg_refuse (call, WG_REFUSAL_PLACE, 0);
  return hint (call, pointer, bytes, 0, NULL);
}

cudaError_t
cudaMalloc (void **pointer, size_t bytes)
{
  return allocate (__func__, pointer, bytes, WG_MEMORY_DEVICE);
}

cudaError_t
cudaMallocAsync (void **pointer, size_t bytes, cudaStream_t stream)
{
  return allocate_in_pool (__func__, pointer, bytes, wg_pool_resolve (NULL), stream);
}

cudaError_t
cudaMallocFromPoolAsync (void **pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream)
{
  return wg_handle_is (pool, WG_HANDLE_POOL) ? allocate_in_pool (__func__, pointer, bytes, pool, stream)
                                             : wg_refuse (__func__, WG_REFUSAL_HANDLE, 0);
}

cudaError_t
cudaMallocManaged (void **pointer, size_t bytes, unsigned flags)
{
  return flags != cudaMemAttachGlobal && flags != cudaMemAttachHost
             ? wg_refuse (__func__, WG_REFUSAL_FLAGS, flags)
             : allocate (__func__, pointer, bytes, WG_MEMORY_MANAGED);
}

cudaError_t
cudaMallocHost (void **pointer, size_t bytes)
{
  return allocate (__func__, pointer, bytes, WG_MEMORY_PINNED);
}

cudaError_t
cudaHostAlloc (void **pointer, size_t bytes, unsigned flags)
{
  return flags & ~HOST_ALLOCATION_FLAGS ? wg_refuse (__func__, WG_REFUSAL_FLAGS, flags)
                                        : allocate (__func__, pointer, bytes, WG_MEMORY_PINNED);
}

cudaError_t
cudaMallocPitch (void **pointer, size_t *pitch, size_t width, size_t rows)
{
  return allocate_rows (__func__, pointer, pitch, width, rows);
}

cudaError_t
cudaMalloc3D (struct cudaPitchedPtr *box, struct cudaExtent extent)
{
  if (box == NULL)
    return wg_refuse (__func__, WG_REFUSAL_NULL_RESULT, 0);
  box->xsize = extent.width;
  box->ysize = extent.height;
  return allocate_rows (__func__, &box->ptr, &box->pitch, extent.width, extent.height * extent.depth);
}

cudaError_t
cudaFree (void *pointer)
{
  return release (__func__, pointer, WG_MEMORY_DEVICE, NULL);
}

cudaError_t
cudaFreeAsync (void *pointer, cudaStream_t stream)
{
  return release (__func__, pointer, WG_MEMORY_POOL, stream);
}

cudaError_t
cudaFreeHost (void *pointer)
{
  return release (__func__, pointer, WG_MEMORY_PINNED, NULL);
}

cudaError_t
cudaGetSymbolAddress (void **address, const void *symbol)
{
  size_t bytes = 0;
  return address == NULL ? wg_refuse (__func__, WG_REFUSAL_NULL_RESULT, 0)
                         : wg_find_symbol (__func__, symbol, (char **) address, &bytes);
}

cudaError_t
cudaGetSymbolSize (size_t *bytes, const void *symbol)
{
  char *address = NULL;
  return bytes == NULL ? wg_refuse (__func__, WG_REFUSAL_NULL_RESULT, 0)
                       : wg_find_symbol (__func__, symbol, &address, bytes);
}

cudaError_t
cudaHostRegister (void *pointer, size_t bytes, unsigned flags)
{
  if (flags & ~REGISTRATION_FLAGS)
    return wg_refuse (__func__, WG_REFUSAL_FLAGS, flags);
  uint64_t address = (uint64_t) pointer;
  uint64_t owns_last_page = (uint64_t) wg_ends_own_pages (address + bytes);
  return wg_ask (__func__,
                 &(WgMessage){ { WG_REQUEST_REGISTER, .numbers = { address, bytes, owns_last_page } } });
}

cudaError_t
cudaHostUnregister (void *pointer)
{
  return wg_ask (__func__, &(WgMessage){ { WG_REQUEST_UNREGISTER, .numbers = { (uint64_t) pointer } } });
}

cudaError_t
cudaHostGetDevicePointer (void **device, void *host, unsigned flags)
{
  if (device == NULL)
    return wg_refuse (__func__, WG_REFUSAL_NULL_RESULT, 0);
  if (flags != 0)
    return wg_refuse (__func__, WG_REFUSAL_FLAGS, flags);
  struct cudaPointerAttributes attributes = describe_pointer (host);
  if (attributes.type != cudaMemoryTypeHost)
    return wg_refuse (__func__, WG_REFUSAL_NOT_PINNED, 0);
  *device = attributes.devicePointer;
  return wg_note (__func__);
}

cudaError_t
cudaPointerGetAttributes (struct cudaPointerAttributes *attributes, const void *pointer)
{
  if (attributes == NULL)
    return wg_refuse (__func__, WG_REFUSAL_NULL_RESULT, 0);
  *attributes = describe_pointer (pointer);
  return wg_note (__func__);
}

/* No bytes stand for all. */
cudaError_t
cudaStreamAttachMemAsync (cudaStream_t stream, void *pointer, size_t bytes, unsigned flags)
{
  return hint (__func__, pointer, bytes == 0 ? 1 : bytes, 1, stream);
}

#if CUDART_VERSION >= 13000
cudaError_t
cudaMemPrefetchAsync (const void *pointer, size_t bytes, struct cudaMemLocation place, unsigned flags,
                      cudaStream_t stream)
{
  return prefetch (__func__, pointer, bytes, place, stream);
}

cudaError_t
cudaMemAdvise (const void *pointer, size_t bytes, enum cudaMemoryAdvise advice, struct cudaMemLocation place)
{
  return advise (__func__, pointer, bytes, advice, place);
}
#else
static struct cudaMemLocation
locate_device (int device)
{
  return (struct cudaMemLocation){ device == cudaCpuDeviceId ? cudaMemLocationTypeHost
                                                             : cudaMemLocationTypeDevice,
                                   device };
}

cudaError_t
cudaMemPrefetchAsync (const void *pointer, size_t bytes, int device, cudaStream_t stream)
{
  return prefetch (__func__, pointer, bytes, locate_device (device), stream);
}

cudaError_t
cudaMemAdvise (const void *pointer, size_t bytes, enum cudaMemoryAdvise advice, int device)
{
  return advise (__func__, pointer, bytes, advice, locate_device (device));
}

cudaError_t
cudaMemPrefetchAsync_v2 (const void *pointer, size_t bytes, struct cudaMemLocation place, unsigned flags,
                         cudaStream_t stream)
{
  return prefetch (__func__, pointer, bytes, place, stream);
}

cudaError_t
cudaMemAdvise_v2 (const void *pointer, size_t bytes, enum cudaMemoryAdvise advice,
                  struct cudaMemLocation place)
{
  return advise (__func__, pointer, bytes, advice, place);
}
#endif
