/* Finds the pixels in an array's shape. */
#include "gpu/model/image.h"

/* Filters such as sharpening overshoot 1, and their images must not be taken for ones that go up to 255. */
#define GREATEST_FRACTION 2
/* Edge filters and plain sums make several times 1 of such an image, which is near black on a scale to 255.
 */
#define GREATEST_FILTERED_FRACTION 64

static gboolean
counts_channels (uint64_t count)
{
  return count == 1 || count == 3 || count == 4;
}

WgImage
wg_image_make (uint64_t rows, uint64_t columns, uint32_t channels)
{
  return (WgImage){ rows, columns, channels, .pixel_step = channels, .channel_step = 1 };
}

static WgImage
make_planar (const uint64_t *shape)
{
  return (WgImage){ shape[1], shape[2], (uint32_t) shape[0], .pixel_step = 1,
                    .channel_step = shape[1] * shape[2] };
}

WgImage
wg_image_of_shape (const WgArray *array)
{
  const uint64_t *shape = array->shape;

  if (array->rank == 3 && counts_channels (shape[2]))
    return wg_image_make (shape[0], shape[1], (uint32_t) shape[2]);
  if (array->rank >= 2 && counts_channels (shape[0]))
    return make_planar (shape);
  return (WgImage){ 0 };
}

WgImage
wg_image_of_size (const WgArray *array, uint64_t rows, uint64_t columns)
{
  const uint64_t *shape = array->shape;
  uint64_t channels = wg_array_count (array) / (rows * columns);

  if (wg_array_count (array) % (rows * columns) != 0 || !counts_channels (channels))
    return (WgImage){ 0 };
  if (array->rank == 1 || (array->rank == 2 && shape[1] == rows) ||
      (array->rank == 2 && shape[1] == rows * columns && channels > 1) ||
      (array->rank == 3 && shape[0] == rows && shape[1] == columns))
    return wg_image_make (rows, columns, (uint32_t) channels);
  return shape[1] == rows && shape[2] == columns ? make_planar (shape) : (WgImage){ 0 };
}

double
wg_image_find_white (WgElement element, double greatest)
{
  if (!wg_element_is_float (element) || greatest > GREATEST_FILTERED_FRACTION)
    return MAX (greatest, UINT8_MAX);
  return greatest <= GREATEST_FRACTION ? 1 : greatest;
}
