/* Tells which of a launch's buffers are images, from how they were filled, their types and their shapes. */
#include "gpu/engine/launch.h"

#include "gpu/model/image.h"

/* Anything smaller reads better as cells with numbers in them. */
#define SHORTEST_SIDE 16
#define SHORTEST_COLOUR_SIDE 8
/* A table of short records is no image, however many of them there are. */
#define GREATEST_ASPECT 16

/* What the buffer says for itself. */
static WgImage
find_own_image (const WgLaunch *self, const WgLaunchArray *buffer)
{
  if (buffer->image.channels > 0)
    return buffer->image;

  WgImage image = wg_image_of_shape (&buffer->array);
  uint64_t shorter = MIN (image.rows, image.columns);
  if (shorter < (image.pixel_step > 1 ? SHORTEST_COLOUR_SIDE : SHORTEST_SIDE) ||
      MAX (image.rows, image.columns) / shorter >= GREATEST_ASPECT)
    return (WgImage){ 0 };

  /* Other numbers than bytes are mostly matrices and volumes. But a launch without a z, over rows and
   * columns of three or four floats, has a thread for each pixel. */
  gboolean has_z = self->grid.z > 1 || self->block.z > 1;
  gboolean has_float_pixels = wg_element_is_float (buffer->array.element) && image.pixel_step > 1 && !has_z;
  return buffer->array.element == WG_ELEMENT_U8 || has_float_pixels ? image : (WgImage){ 0 };
}

WgImage
wg_launch_find_image (const WgLaunch *self, uint32_t buffer)
{
  const WgLaunchArray *array = &self->arrays[buffer];
  WgImage own = find_own_image (self, array);
  if (array->image.channels > 0 || own.channels > 1)
    return own;

  /* What goes into a kernel with an image, and has its size, is one too. Rows of bytes may so turn out to
   * hold colours. */
  for (uint32_t i = 0; i < self->n_buffers; i++) {
    WgImage other = i == buffer ? (WgImage){ 0 } : find_own_image (self, &self->arrays[i]);
    WgImage alike = other.channels > 0 ? wg_image_of_size (&array->array, other.rows, other.columns) : other;
    if (alike.channels > 0)
      return alike;
  }
  return own;
}
