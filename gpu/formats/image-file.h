/* Images as files: PNG, JPEG, PGM and PPM are read, and PNG is written. None of it needs a display. */
#pragma once

#include "gpu/model/image.h"

#include <gio/gio.h>

/* Whether @name, which may be in quotes, ends as one of those files does. */
gboolean wg_image_file_is_named (const char *name);

/* The file's pixels as @array's elements: from 0 to 255, or for floats from 0 to 1. The sizes must agree.
 * @image gets where the pixels lie. */
WgContents *wg_image_file_load (GFile *file, const WgArray *array, WgImage *image, GError **error);
/* The same for the built-in picture, which is stretched to @array's rows and columns. */
WgContents *wg_image_file_load_builtin (const WgArray *array, WgImage *image, GError **error);

/* Fails for an image with too many pixels to read or write. */
gboolean wg_image_file_check_size (uint64_t rows, uint64_t columns, GError **error);
/* A PNG file of @values, which are all the elements of @image. */
GBytes *wg_image_file_encode (const WgImage *image, WgElement element, const uint8_t *values, GError **error);
