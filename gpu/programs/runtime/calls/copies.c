/* The runtime's calls that copy and set memory. Each becomes rows, which Warpglass checks and moves. */
#include "link.h"

#include <string.h>

static WgHostRows
make_rows (const void *start, size_t pitch)
{
  return (WgHostRows){ start, pitch, start };
}

static int
is_async (const char *call)
{
  return strstr (call, "Async") != NULL;
}

cudaError_t
wg_copy_rows (const char *call, WgRowCopy copy)
{
  WgHostPlace places[] = { wg_find_place (copy.to.origin), wg_find_place (copy.from.origin) };
  WgMessage message = { { WG_REQUEST_COPY, !copy.is_async, .stream = (uint64_t) copy.stream,
                          .numbers = { (uint64_t) copy.to.start, copy.to.pitch, (uint64_t) copy.from.start,
                                       copy.from.pitch, copy.width, copy.rows, copy.kind,
                                       (uint64_t) copy.is_async },
                          .n_bytes = sizeof places },
                        places };
  return wg_ask (call, &message);
}

static cudaError_t
copy (const char *call, WgHostRows to, WgHostRows from, size_t width, size_t rows, enum cudaMemcpyKind kind,
      cudaStream_t stream)
{
  return wg_copy_rows (call, (WgRowCopy){ to, from, width, rows, kind, is_async (call), stream });
}

static cudaError_t
copy_bytes (const char *call, void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
            cudaStream_t stream)
{
  return copy (call, make_rows (to, bytes), make_rows (from, bytes), bytes, 1, kind, stream);
}

static WgHostRows
find_slice (struct cudaPitchedPtr box, struct cudaPos corner, size_t slice)
{
  return (WgHostRows){ (char *) box.ptr + ((corner.z + slice) * box.ysize + corner.y) * box.pitch + corner.x,
                       box.pitch, box.ptr };
}

/* The height of a slice counts only where there is more than one. */
static cudaError_t
check_box (const char *call, struct cudaPitchedPtr box, struct cudaPos corner, struct cudaExtent extent)
{
  int has_slices = extent.depth > 1 || corner.z > 0;
  if (has_slices && extent.height > box.ysize)
    return wg_refuse (call, WG_REFUSAL_SLICE_HEIGHT, (int64_t) box.ysize);
  if ((extent.width <= box.pitch && corner.x + extent.width > box.pitch) ||
      (has_slices && corner.y + extent.height > box.ysize))
    return wg_refuse (call, WG_REFUSAL_BOX, 0);
  return cudaSuccess;
}

/* Turns an @array's end of a copy into memory like any other. Its x and the @width count texels. */
static cudaError_t
open_array (const char *call, cudaArray_const_t array, struct cudaExtent extent,
            struct cudaPitchedPtr *memory, struct cudaPos *corner, size_t *width)
{
  if (array == NULL)
    return cudaSuccess;
  if (!wg_handle_is (array, WG_HANDLE_ARRAY))
    return wg_refuse (call, WG_REFUSAL_HANDLE, 0);
  if (corner->x + extent.width > array->extent.width || corner->y + extent.height > array->memory.ysize ||
      corner->z + extent.depth > array->extent.depth + (array->extent.depth == 0))
    return wg_refuse (call, WG_REFUSAL_ARRAY_BOX, 0);
  *memory = array->memory;
  corner->x *= array->texel_bytes;
  *width = extent.width * array->texel_bytes;
  return cudaSuccess;
}

static cudaError_t
copy_slices (const char *call, const struct cudaMemcpy3DParms *box, cudaStream_t stream)
{
  struct cudaExtent extent = box->extent;
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0)
    return wg_note (call);
  cudaError_t status = check_box (call, box->srcPtr, box->srcPos, extent);
  if (status == cudaSuccess)
    status = check_box (call, box->dstPtr, box->dstPos, extent);
  for (size_t slice = 0; status == cudaSuccess && slice < extent.depth; slice++)
    status =
        copy (call, find_slice (box->dstPtr, box->dstPos, slice),
              find_slice (box->srcPtr, box->srcPos, slice), extent.width, extent.height, box->kind, stream);
  return status;
}

cudaError_t
wg_copy_box (const char *call, const struct cudaMemcpy3DParms *box, cudaStream_t stream)
{
  struct cudaMemcpy3DParms plain = *box;
  cudaError_t status =
      open_array (call, box->srcArray, box->extent, &plain.srcPtr, &plain.srcPos, &plain.extent.width);
  if (status == cudaSuccess)
    status = open_array (call, box->dstArray, box->extent, &plain.dstPtr, &plain.dstPos, &plain.extent.width);
  return status == cudaSuccess ? copy_slices (call, &plain, stream) : status;
}

cudaError_t
wg_copy_symbol (const char *call, const void *symbol, size_t offset, int fills_symbol, const void *other,
                size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream)
{
  if (bytes == 0)
    return wg_note (call);
  char *address = NULL;
  size_t size = 0;
  cudaError_t status = wg_find_symbol (call, symbol, &address, &size);
  if (status != cudaSuccess)
    return status;
  if (offset > size)
    return wg_refuse (call, WG_REFUSAL_SYMBOL_OFFSET, (int64_t) size);
  if (kind == cudaMemcpyHostToHost ||
      kind == (fills_symbol ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice))
    return wg_refuse (call, WG_REFUSAL_SYMBOL_DIRECTION, 0);
  return fills_symbol ? copy_bytes (call, address + offset, other, bytes, kind, stream)
                      : copy_bytes (call, (void *) other, address + offset, bytes, kind, stream);
}

static cudaError_t
set (const char *call, WgHostRows to, int value, size_t width, size_t rows, cudaStream_t stream)
{
  return wg_ask (call, &(WgMessage){ { WG_REQUEST_SET, .stream = (uint64_t) stream,
                                       .numbers = { (uint64_t) to.start, to.pitch, 0, 0, width, rows,
                                                    (uint32_t) value, (uint64_t) is_async (call) } } });
}

static cudaError_t
set_box (const char *call, struct cudaPitchedPtr box, int value, struct cudaExtent extent,
         cudaStream_t stream)
{
  if (extent.depth > 1 && extent.height > box.ysize)
    return wg_refuse (call, WG_REFUSAL_BOX, 0);
  cudaError_t status = cudaSuccess;
  for (size_t slice = 0; status == cudaSuccess && slice < extent.depth; slice++)
    status = set (call, find_slice (box, (struct cudaPos){ 0 }, slice), value, extent.width, extent.height,
                  stream);
  return status;
}

cudaError_t
cudaMemcpy (void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
  return copy_bytes (__func__, to, from, bytes, kind, NULL);
}

cudaError_t
cudaMemcpyAsync (void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream)
{
  return copy_bytes (__func__, to, from, bytes, kind, stream);
}

cudaError_t
cudaMemcpy2D (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t rows,
              enum cudaMemcpyKind kind)
{
  return copy (__func__, make_rows (to, to_pitch), make_rows (from, from_pitch), width, rows, kind, NULL);
}

cudaError_t
cudaMemcpy2DAsync (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t rows,
                   enum cudaMemcpyKind kind, cudaStream_t stream)
{
  return copy (__func__, make_rows (to, to_pitch), make_rows (from, from_pitch), width, rows, kind, stream);
}

cudaError_t
cudaMemcpy3D (const struct cudaMemcpy3DParms *box)
{
  return wg_copy_box (__func__, box, NULL);
}

cudaError_t
cudaMemcpy3DAsync (const struct cudaMemcpy3DParms *box, cudaStream_t stream)
{
  return wg_copy_box (__func__, box, stream);
}

cudaError_t
cudaMemcpyToSymbol (const void *symbol, const void *from, size_t bytes, size_t offset,
                    enum cudaMemcpyKind kind)
{
  return wg_copy_symbol (__func__, symbol, offset, 1, from, bytes, kind, NULL);
}

cudaError_t
cudaMemcpyToSymbolAsync (const void *symbol, const void *from, size_t bytes, size_t offset,
                         enum cudaMemcpyKind kind, cudaStream_t stream)
{
  return wg_copy_symbol (__func__, symbol, offset, 1, from, bytes, kind, stream);
}

cudaError_t
cudaMemcpyFromSymbol (void *to, const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind)
{
  return wg_copy_symbol (__func__, symbol, offset, 0, to, bytes, kind, NULL);
}

cudaError_t
cudaMemcpyFromSymbolAsync (void *to, const void *symbol, size_t bytes, size_t offset,
                           enum cudaMemcpyKind kind, cudaStream_t stream)
{
  return wg_copy_symbol (__func__, symbol, offset, 0, to, bytes, kind, stream);
}

cudaError_t
cudaMemset (void *to, int value, size_t bytes)
{
  return set (__func__, make_rows (to, bytes), value, bytes, 1, NULL);
}

cudaError_t
cudaMemsetAsync (void *to, int value, size_t bytes, cudaStream_t stream)
{
  return set (__func__, make_rows (to, bytes), value, bytes, 1, stream);
}

cudaError_t
cudaMemset2D (void *to, size_t pitch, int value, size_t width, size_t rows)
{
  return set (__func__, make_rows (to, pitch), value, width, rows, NULL);
}

cudaError_t
cudaMemset2DAsync (void *to, size_t pitch, int value, size_t width, size_t rows, cudaStream_t stream)
{
  return set (__func__, make_rows (to, pitch), value, width, rows, stream);
}

cudaError_t
cudaMemset3D (struct cudaPitchedPtr box, int value, struct cudaExtent extent)
{
  return set_box (__func__, box, value, extent, NULL);
}

cudaError_t
cudaMemset3DAsync (struct cudaPitchedPtr box, int value, struct cudaExtent extent, cudaStream_t stream)
{
  return set_box (__func__, box, value, extent, stream);
}
