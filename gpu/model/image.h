/* Which shapes can be an image, and how its values stand for light. */
#pragma once

#include "gpu/model/array.h"

#define WG_MAX_IMAGE_PIXELS ((uint64_t) 1 << 26)

/* With the channels of each pixel side by side. */
WgImage wg_image_make (uint64_t rows, uint64_t columns, uint32_t channels);

/* Reads [rows, columns], [rows, columns, channels] or [channels, rows, columns], with 1, 3 or 4 channels. Any
 * other shape gives no image. */
WgImage wg_image_of_shape (const WgArray *array);
/* @array as an image of that size: by its shape, or as a flat list or rows of pixels. No image if it is not.
 */
WgImage wg_image_of_size (const WgArray *array, uint64_t rows, uint64_t columns);

/* The value that stands for white, in a buffer whose values go up to @greatest. Black is 0. */
double wg_image_find_white (WgElement element, double greatest);

/* The element that holds one channel of a pixel. Pixels are counted row after row. */
static inline uint64_t
wg_image_locate (const WgImage *self, uint64_t pixel, uint32_t channel)
{
  return pixel * self->pixel_step + channel * self->channel_step;
}
