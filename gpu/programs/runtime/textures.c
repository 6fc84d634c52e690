/* The runtime's arrays, and its texture and surface objects. */
#include "link.h"

#define ARRAY_FLAGS (cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayTextureGather)

typedef struct {
  uint64_t handle;
  struct cudaResourceDesc resource;
  struct cudaTextureDesc sampling;
} Texture;

struct cudaChannelFormatDesc
cudaCreateChannelDesc (int x, int y, int z, int w, enum cudaChannelFormatKind kind)
{
  return (struct cudaChannelFormatDesc){ x, y, z, w, kind };
}

/* 1, 2 or 4, all of one size; or 0 if no texture can have that format. */
static uint32_t
count_channels (struct cudaChannelFormatDesc format)
{
  int has_size =
      format.x == 16 || format.x == 32 || (format.x == 8 && format.f != cudaChannelFormatKindFloat);
  if (!has_size || format.f > cudaChannelFormatKindFloat || format.z != format.w)
    return 0;
  if (format.y == 0)
    return format.z == 0;
  return format.y != format.x ? 0 : format.z == 0 ? 2 : format.z == format.x ? 4 : 0;
}

static cudaError_t
allocate_array (const char *call, cudaArray_t *result, const struct cudaChannelFormatDesc *format,
                struct cudaExtent extent, unsigned flags)
{
  if (result == NULL || format == NULL)
    return wg_refuse (call, WG_REFUSAL_NULL_RESULT, 0);
  if (flags & ~ARRAY_FLAGS)
    return wg_refuse (call, flags & cudaArrayCubemap ? WG_REFUSAL_CUBEMAP : WG_REFUSAL_FLAGS, flags);
  if (count_channels (*format) == 0)
    return wg_refuse (
        call, format->f > cudaChannelFormatKindNone ? WG_REFUSAL_TEXTURE_KIND : WG_REFUSAL_ARRAY_FORMAT, 0);
  if (extent.width == 0 || (extent.width | extent.height | extent.depth) >> 20 != 0)
    return wg_refuse (call, WG_REFUSAL_ARRAY_SIZE, 0);

  size_t texel_bytes = count_channels (*format) * (size_t) format->x / 8;
  size_t row_bytes = extent.width * texel_bytes;
  size_t rows = extent.height + (extent.height == 0);
  size_t pitch = extent.height + extent.depth == 0 ? 0 : row_bytes;
  WgMessage message = { { WG_REQUEST_ALLOCATE,
                          .numbers = { row_bytes * rows * (extent.depth + (extent.depth == 0)),
                                       WG_MEMORY_DEVICE, pitch, pitch } } };
  cudaError_t status = wg_ask (call, &message);
  if (status != cudaSuccess)
    return status;
  *result = wg_handle_new (WG_HANDLE_ARRAY, sizeof **result);
  **result = (struct cudaArray){
    { (void *) message.reply.numbers[0], row_bytes, row_bytes, rows }, *format, extent, flags, texel_bytes
  };
  return cudaSuccess;
}

cudaError_t
cudaMallocArray (cudaArray_t *array, const struct cudaChannelFormatDesc *format, size_t width, size_t height,
                 unsigned flags)
{
  return allocate_array (__func__, array, format, (struct cudaExtent){ width, height }, flags);
}

cudaError_t
cudaMalloc3DArray (cudaArray_t *array, const struct cudaChannelFormatDesc *format, struct cudaExtent extent,
                   unsigned flags)
{
  return allocate_array (__func__, array, format, extent, flags);
}

cudaError_t
cudaFreeArray (cudaArray_t array)
{
  if (array != NULL && !wg_handle_is (array, WG_HANDLE_ARRAY))
    return wg_refuse (__func__, WG_REFUSAL_HANDLE, 0);
  uint64_t address = array == NULL ? 0 : (uint64_t) array->memory.ptr;
  wg_handle_free (array);
  return wg_ask (__func__, &(WgMessage){ { WG_REQUEST_FREE, 1, .numbers = { address, WG_MEMORY_DEVICE } } });
}

cudaError_t
cudaArrayGetInfo (struct cudaChannelFormatDesc *format, struct cudaExtent *extent, unsigned *flags,
                  cudaArray_t array)
{
  if (!wg_handle_is (array, WG_HANDLE_ARRAY))
    return wg_refuse (__func__, WG_REFUSAL_HANDLE, 0);
  if (format != NULL)
    *format = array->format;
  if (extent != NULL)
    *extent = array->extent;
  if (flags != NULL)
    *flags = array->flags;
  return cudaSuccess;
}

cudaError_t
cudaGetChannelDesc (struct cudaChannelFormatDesc *format, cudaArray_const_t array)
{
  return cudaArrayGetInfo (format, NULL, NULL, (cudaArray_t) array);
}

/* Returns the format of its texels. */
static struct cudaChannelFormatDesc
describe_resource (const struct cudaResourceDesc *resource, WgTextureRequest *texture)
{
  if (resource->resType == cudaResourceTypeArray) {
    const struct cudaArray *array = resource->res.array.array;
    *texture = (WgTextureRequest){ (uint64_t) array->memory.ptr,
                                   { array->extent.width, array->extent.height, array->extent.depth },
                                   array->memory.pitch,
                                   .is_layered = (array->flags & cudaArrayLayered) != 0 };
    return array->format;
  }
  if (resource->resType == cudaResourceTypePitch2D) {
    *texture = (WgTextureRequest){ (uint64_t) resource->res.pitch2D.devPtr,
                                   { resource->res.pitch2D.width, resource->res.pitch2D.height },
                                   resource->res.pitch2D.pitchInBytes };
    return resource->res.pitch2D.desc;
  }
  struct cudaChannelFormatDesc format = resource->res.linear.desc;
  size_t bits = count_channels (format) * (size_t) format.x;
  *texture = (WgTextureRequest){ (uint64_t) resource->res.linear.devPtr,
                                 { bits == 0 ? 0 : resource->res.linear.sizeInBytes * 8 / bits } };
  return format;
}

/* A surface has no @sampling. */
static cudaError_t
create_texture (const char *call, unsigned long long *result, const struct cudaResourceDesc *resource,
                const struct cudaTextureDesc *sampling)
{
  if (result == NULL || resource == NULL)
    return wg_refuse (call, WG_REFUSAL_NULL_RESULT, 0);
  if (resource->resType == cudaResourceTypeArray &&
      !wg_handle_is (resource->res.array.array, WG_HANDLE_ARRAY))
    return wg_refuse (call, WG_REFUSAL_HANDLE, 0);
  if (sampling == NULL && resource->resType != cudaResourceTypeArray)
    return wg_refuse (call, WG_REFUSAL_NOT_SURFACE, 0);
  if (sampling != NULL && sampling->sRGB)
    return wg_refuse (call, WG_REFUSAL_TEXTURE_KIND, 0);

  WgTextureRequest texture;
  struct cudaChannelFormatDesc format = describe_resource (resource, &texture);
  if (count_channels (format) == 0)
    return wg_refuse (call, WG_REFUSAL_ARRAY_FORMAT, 0);
  struct cudaTextureDesc how = sampling != NULL ? *sampling : (struct cudaTextureDesc){ 0 };
  texture.resource = resource->resType;
  texture.is_surface = sampling == NULL;
  texture.format = format.f;
  texture.n_channels = count_channels (format);
  texture.channel_bits = (uint32_t) format.x;
  texture.is_filtered = how.filterMode == cudaFilterModeLinear;
  texture.has_normalized_coordinates = how.normalizedCoords != 0;
  texture.has_normalized_values = how.readMode == cudaReadModeNormalizedFloat;
  memcpy (texture.address_modes, how.addressMode, sizeof texture.address_modes);
  memcpy (texture.border, how.borderColor, sizeof texture.border);

  WgMessage message = { { WG_REQUEST_CREATE_TEXTURE, .n_bytes = sizeof texture }, &texture };
  cudaError_t status = wg_ask (call, &message);
  if (status == cudaSuccess) {
    *result = message.reply.numbers[0];
    *(Texture *) wg_handle_new (WG_HANDLE_TEXTURE, sizeof (Texture)) = (Texture){ *result, *resource, how };
  }
  return status;
}

static cudaError_t
destroy_texture (const char *call, uint64_t handle)
{
  wg_handle_free (wg_handle_find (WG_HANDLE_TEXTURE, handle));
  return wg_ask (call, &(WgMessage){ { WG_REQUEST_DESTROY_TEXTURE, .numbers = { handle } } });
}

static cudaError_t
recall_texture (const char *call, uint64_t handle, size_t offset, size_t bytes, void *result)
{
  const char *texture = wg_handle_find (WG_HANDLE_TEXTURE, handle);
  if (texture == NULL || result == NULL)
    return wg_refuse (call, texture == NULL ? WG_REFUSAL_HANDLE : WG_REFUSAL_NULL_RESULT, 0);
  memcpy (result, texture + offset, bytes);
  return cudaSuccess;
}

cudaError_t
cudaCreateTextureObject (cudaTextureObject_t *texture, const struct cudaResourceDesc *resource,
                         const struct cudaTextureDesc *sampling, const struct cudaResourceViewDesc *view)
{
  if (view != NULL || sampling == NULL)
    return wg_refuse (__func__, view != NULL ? WG_REFUSAL_TEXTURE_KIND : WG_REFUSAL_NULL_RESULT, 0);
  return create_texture (__func__, texture, resource, sampling);
}

cudaError_t
cudaCreateSurfaceObject (cudaSurfaceObject_t *surface, const struct cudaResourceDesc *resource)
{
  return create_texture (__func__, surface, resource, NULL);
}

cudaError_t
cudaDestroyTextureObject (cudaTextureObject_t texture)
{
  return destroy_texture (__func__, texture);
}

cudaError_t
cudaDestroySurfaceObject (cudaSurfaceObject_t surface)
{
  return destroy_texture (__func__, surface);
}

cudaError_t
cudaGetTextureObjectResourceDesc (struct cudaResourceDesc *resource, cudaTextureObject_t texture)
{
  return recall_texture (__func__, texture, offsetof (Texture, resource), sizeof *resource, resource);
}

cudaError_t
cudaGetSurfaceObjectResourceDesc (struct cudaResourceDesc *resource, cudaSurfaceObject_t surface)
{
  return recall_texture (__func__, surface, offsetof (Texture, resource), sizeof *resource, resource);
}

cudaError_t
cudaGetTextureObjectTextureDesc (struct cudaTextureDesc *sampling, cudaTextureObject_t texture)
{
  return recall_texture (__func__, texture, offsetof (Texture, sampling), sizeof *sampling, sampling);
}
