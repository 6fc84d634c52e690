/* The runtime's calls that copy to and from an array's first slice. Their x and their widths count bytes. */
#include "link.h"

/* One end of a copy: a corner of an array, or else plain memory. */
typedef struct {
  int is_array;
  const void *start;
  size_t x;
  size_t y;
  size_t pitch;
} Corner;

static Corner
in_array (cudaArray_const_t array, size_t x, size_t y)
{
  return (Corner){ 1, array, x, y };
}

static Corner
in_memory (const void *start, size_t pitch)
{
  return (Corner){ 0, start, .pitch = pitch };
}

/* The calls without "2D" have no @rows, and run on from one row of the array to the next. */
static cudaError_t
find_rows (const char *call, Corner corner, size_t width, size_t rows, WgHostRows *found)
{
  *found = (WgHostRows){ corner.start, rows == 0 ? width : corner.pitch, corner.start };
  if (!corner.is_array)
    return cudaSuccess;
  if (!wg_handle_is (corner.start, WG_HANDLE_ARRAY))
    return wg_refuse (call, WG_REFUSAL_HANDLE, 0);

  struct cudaPitchedPtr memory = ((cudaArray_const_t) corner.start)->memory;
  if (rows != 0 && (corner.x + width > memory.pitch || corner.y + rows > memory.ysize))
    return wg_refuse (call, WG_REFUSAL_ARRAY_BOX, 0);
  *found = (WgHostRows){ (char *) memory.ptr + corner.y * memory.pitch + corner.x,
                         rows == 0 ? width : memory.pitch, memory.ptr };
  return cudaSuccess;
}

static cudaError_t
copy_corners (const char *call, Corner to, Corner from, size_t width, size_t rows, enum cudaMemcpyKind kind,
              cudaStream_t stream)
{
  WgRowCopy copy = { .width = width, rows + (rows == 0), kind, strstr (call, "Async") != NULL, stream };
  if (rows == 0 && strstr (call, "2D") != NULL)
    return wg_note (call);
  cudaError_t status = find_rows (call, to, width, rows, &copy.to);
  if (status == cudaSuccess)
    status = find_rows (call, from, width, rows, &copy.from);
  return status == cudaSuccess ? wg_copy_rows (call, copy) : status;
}

cudaError_t
cudaMemcpy2DToArray (cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch, size_t width,
                     size_t rows, enum cudaMemcpyKind kind)
{
  return copy_corners (__func__, in_array (to, x, y), in_memory (from, pitch), width, rows, kind, NULL);
}

cudaError_t
cudaMemcpy2DToArrayAsync (cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch, size_t width,
                          size_t rows, enum cudaMemcpyKind kind, cudaStream_t stream)
{
  return copy_corners (__func__, in_array (to, x, y), in_memory (from, pitch), width, rows, kind, stream);
}

cudaError_t
cudaMemcpy2DFromArray (void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                       size_t rows, enum cudaMemcpyKind kind)
{
  return copy_corners (__func__, in_memory (to, pitch), in_array (from, x, y), width, rows, kind, NULL);
}

cudaError_t
cudaMemcpy2DFromArrayAsync (void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                            size_t rows, enum cudaMemcpyKind kind, cudaStream_t stream)
{
  return copy_corners (__func__, in_memory (to, pitch), in_array (from, x, y), width, rows, kind, stream);
}

cudaError_t
cudaMemcpy2DArrayToArray (cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t x,
                          size_t y, size_t width, size_t rows, enum cudaMemcpyKind kind)
{
  return copy_corners (__func__, in_array (to, to_x, to_y), in_array (from, x, y), width, rows, kind, NULL);
}

cudaError_t
cudaMemcpyToArray (cudaArray_t to, size_t x, size_t y, const void *from, size_t bytes,
                   enum cudaMemcpyKind kind)
{
  return copy_corners (__func__, in_array (to, x, y), in_memory (from, 0), bytes, 0, kind, NULL);
}

cudaError_t
cudaMemcpyToArrayAsync (cudaArray_t to, size_t x, size_t y, const void *from, size_t bytes,
                        enum cudaMemcpyKind kind, cudaStream_t stream)
{
  return copy_corners (__func__, in_array (to, x, y), in_memory (from, 0), bytes, 0, kind, stream);
}

cudaError_t
cudaMemcpyFromArray (void *to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                     enum cudaMemcpyKind kind)
{
  return copy_corners (__func__, in_memory (to, 0), in_array (from, x, y), bytes, 0, kind, NULL);
}
