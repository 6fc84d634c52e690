/* Turns files into a buffer's values and back, with gdk-pixbuf doing the decoding and the encoding. */
#include "gpu/formats/image-file.h"

#include "gpu/base/error.h"
#include "gpu/base/file.h"
#include "gpu/model/layer.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <glib/gi18n.h>
#include <inttypes.h>

#define MAX_FILE_BYTES ((uint64_t) 256 << 20)
#define BUILTIN_PICTURE "resource:///org/warpglass/kernels/picture.png"
#define PNG_START "\x89PNG"
#define PNG_END "IEND"
#define JPEG_START "\xFF\xD8"
#define JPEG_END "\xFF\xD9"
#define JPEG_SCAN 0xDA
#define ALPHA 3

/* What a loader has reported so far. */
typedef struct {
  uint64_t rows;
  uint64_t columns;
  uint64_t rows_read;
} Progress;

gboolean
wg_image_file_is_named (const char *name)
{
  return g_regex_match_simple ("\\.(png|jpe?g|p[gpn]m)[\"']?$", name, G_REGEX_CASELESS, 0);
}

gboolean
wg_image_file_check_size (uint64_t rows, uint64_t columns, GError **error)
{
  if (rows * columns <= WG_MAX_IMAGE_PIXELS)
    return TRUE;
  g_autofree char *size = g_strdup_printf ("%" PRIu64 " × %" PRIu64, rows, columns);
  g_set_error (error, WG_ERROR, WG_ERROR_LIMIT,
               _ ("An image of %s pixels is too large. The limit is as many as 8192 × 8192 has."), size);
  return FALSE;
}

/* gdk-pixbuf's name for the format. Left to guess, it would also run its loaders for SVG and a dozen more. */
static const char *
find_format (const char *bytes, size_t length)
{
  if (length <= strlen (PNG_START))
    return NULL;
  if (memcmp (bytes, PNG_START, strlen (PNG_START)) == 0)
    return "png";
  if (memcmp (bytes, JPEG_START, strlen (JPEG_START)) == 0)
    return "jpeg";
  return bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6' ? "pnm" : NULL;
}

/* The loaders are made for showing downloads as they arrive, and so can be content with half a file. */
static gboolean
has_end_mark (const char *format, const uint8_t *bytes, size_t length)
{
  if (g_str_equal (format, "png"))
    return memmem (bytes, length, PNG_END, strlen (PNG_END)) != NULL;
  if (!g_str_equal (format, "jpeg"))
    return TRUE;

  /* The segments before the pixels are skipped, since one may hold a thumbnail with an end of its own. Each
   * is 0xFF, a byte for its kind, and two for the length of the rest. */
  size_t at = strlen (JPEG_START);
  while (at + 4 <= length && bytes[at] == 0xFF && bytes[at + 1] != JPEG_SCAN)
    at += bytes[at + 1] == 0xFF ? 1 : 2 + ((size_t) bytes[at + 2] << 8 | bytes[at + 3]);
  return at < length && memmem (bytes + at, length - at, JPEG_END, strlen (JPEG_END)) != NULL;
}

static void
on_size_prepared (GdkPixbufLoader *loader, int width, int height, Progress *progress)
{
  *progress = (Progress){ (uint64_t) height, (uint64_t) width };
  /* A size of nothing stops the loader before it takes memory for the pixels. */
  if (!wg_image_file_check_size (progress->rows, progress->columns, NULL))
    gdk_pixbuf_loader_set_size (loader, 0, 0);
}

static void
on_area_updated (GdkPixbufLoader *loader G_GNUC_UNUSED, int x G_GNUC_UNUSED, int y, int width G_GNUC_UNUSED,
                 int height, Progress *progress)
{
  progress->rows_read = MAX (progress->rows_read, (uint64_t) (y + height));
}

static GdkPixbuf *
decode (GBytes *contents, GError **error)
{
  gsize length = 0;
  const char *bytes = g_bytes_get_data (contents, &length);
  const char *format = find_format (bytes, length);
  if (format == NULL) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_FORMAT,
                         _ ("This is not a PNG, JPEG, PGM or PPM image. Save it as one of those."));
    return NULL;
  }
  g_autoptr (GdkPixbufLoader) loader = gdk_pixbuf_loader_new_with_type (format, error);
  if (loader == NULL)
    return NULL;

  Progress progress = { 0 };
  g_signal_connect (loader, "size-prepared", G_CALLBACK (on_size_prepared), &progress);
  g_signal_connect (loader, "area-updated", G_CALLBACK (on_area_updated), &progress);
  /* A write that fails closes the loader. */
  gboolean is_read =
      gdk_pixbuf_loader_write_bytes (loader, contents, NULL) && gdk_pixbuf_loader_close (loader, NULL);
  if (!wg_image_file_check_size (progress.rows, progress.columns, error))
    return NULL;

  gboolean is_whole =
      progress.rows_read >= progress.rows && has_end_mark (format, (const uint8_t *) bytes, length);
  GdkPixbuf *pixbuf = is_read && is_whole ? gdk_pixbuf_loader_get_pixbuf (loader) : NULL;
  GdkPixbuf *upright = pixbuf == NULL ? NULL : gdk_pixbuf_apply_embedded_orientation (pixbuf);
  if (upright == NULL)
    g_set_error_literal (error, WG_ERROR, WG_ERROR_FORMAT,
                         _ ("This image is damaged or cut short. Save or copy it again."));
  return upright;
}

/* Errors name the file. */
static GdkPixbuf *
read_file (GFile *file, GError **error)
{
  g_autoptr (GBytes) contents =
      wg_file_check_plain (file, error) ? wg_file_read (file, MAX_FILE_BYTES, error) : NULL;
  if (contents == NULL)
    return NULL;

  GdkPixbuf *pixbuf = decode (contents, error);
  g_autofree char *name = wg_file_describe (file);
  if (pixbuf == NULL)
    g_prefix_error (error, "%s: ", name);
  return pixbuf;
}

static gpointer
fail_for_memory (GError **error)
{
  g_set_error_literal (error, WG_ERROR, WG_ERROR_LIMIT, _ ("There is not enough memory for the image."));
  return NULL;
}

/* One of @image's channels, of a pixel that has @n_given bytes. */
static uint32_t
pick_level (const WgImage *image, uint32_t channel, const uint8_t *pixel, int n_given)
{
  /* The weights of ITU-R BT.601. They add up to 1, so a grey stays what it is. */
  if (image->channels == 1)
    return (299U * pixel[0] + 587U * pixel[1] + 114U * pixel[2] + 500) / 1000;
  return (int) channel < n_given ? pixel[channel] : UINT8_MAX;
}

static WgContents *
convert (const GdkPixbuf *pixbuf, const WgArray *array, const WgImage *image, GError **error)
{
  if (array->element == WG_ELEMENT_I8) {
    g_set_error (error, WG_ERROR, WG_ERROR_FORMAT,
                 _ ("An image’s values go up to 255, which i8 cannot hold. Give “%s” the type u8."),
                 array->name);
    return NULL;
  }
  uint8_t *values = g_try_malloc (array->bytes);
  if (values == NULL)
    return fail_for_memory (error);

  uint64_t bits[UINT8_MAX + 1];
  for (uint32_t level = 0; level <= UINT8_MAX; level++)
    bits[level] = wg_element_is_float (array->element)
                      ? wg_element_from_double (array->element, (double) level / UINT8_MAX)
                      : level;

  uint32_t bytes = wg_element_bytes (array->element);
  int n_given = gdk_pixbuf_get_n_channels (pixbuf);
  for (uint64_t row = 0; row < image->rows; row++) {
    const uint8_t *given =
        gdk_pixbuf_read_pixels (pixbuf) + row * (uint64_t) gdk_pixbuf_get_rowstride (pixbuf);
    for (uint64_t pixel = row * image->columns; pixel < (row + 1) * image->columns; pixel++, given += n_given)
      for (uint32_t channel = 0; channel < image->channels; channel++)
        memcpy (values + wg_image_locate (image, pixel, channel) * bytes,
                &bits[pick_level (image, channel, given, n_given)], bytes);
  }
  g_autoptr (GBytes) whole = g_bytes_new_take (values, array->bytes);
  return wg_contents_new_from_bytes (whole);
}

WgContents *
wg_image_file_load (GFile *file, const WgArray *array, WgImage *image, GError **error)
{
  g_autoptr (GdkPixbuf) pixbuf = read_file (file, error);
  if (pixbuf == NULL)
    return NULL;

  int rows = gdk_pixbuf_get_height (pixbuf);
  int columns = gdk_pixbuf_get_width (pixbuf);
  *image = wg_image_of_size (array, (uint64_t) rows, (uint64_t) columns);
  if (image->channels > 0)
    return convert (pixbuf, array, image, error);

  g_autofree char *name = wg_file_describe (file);
  g_autofree char *shape = wg_array_format_shape (array);
  g_set_error (
      error, WG_ERROR, WG_ERROR_FORMAT,
      _ ("%1$s is %2$d pixels high and %3$d wide, but “%4$s” is %5$s. Give it the shape [%2$d,%3$d] for grey, or [%2$d,%3$d,3] for colour."),
      name, rows, columns, array->name, shape);
  return NULL;
}

WgContents *
wg_image_file_load_builtin (const WgArray *array, WgImage *image, GError **error)
{
  *image = wg_image_of_shape (array);
  if (image->channels == 0) {
    g_set_error (
        error, WG_ERROR, WG_ERROR_HEADER,
        _ ("To hold a picture, “%s” needs the shape [ROWS,COLUMNS] for grey, or [ROWS,COLUMNS,3] for colour."),
        array->name);
    return NULL;
  }

  g_autoptr (GFile) file = g_file_new_for_uri (BUILTIN_PICTURE);
  g_autoptr (GdkPixbuf) pixbuf =
      wg_image_file_check_size (image->rows, image->columns, error) ? read_file (file, error) : NULL;
  if (pixbuf == NULL)
    return NULL;
  g_autoptr (GdkPixbuf) stretched =
      gdk_pixbuf_scale_simple (pixbuf, (int) image->columns, (int) image->rows, GDK_INTERP_BILINEAR);
  return stretched != NULL ? convert (stretched, array, image, error) : fail_for_memory (error);
}

static double
read_value (WgElement element, const uint8_t *values, uint64_t index)
{
  return wg_element_to_double (element, wg_element_read (element, values, index));
}

GBytes *
wg_image_file_encode (const WgImage *image, WgElement element, const uint8_t *values, GError **error)
{
  double greatest = 0;
  for (uint64_t i = 0; i < image->rows * image->columns * image->channels; i++) {
    double value = read_value (element, values, i);
    if (isfinite (value))
      greatest = MAX (greatest, value);
  }
  double white = wg_image_find_white (element, greatest);

  g_autoptr (GdkPixbuf) pixbuf = gdk_pixbuf_new (GDK_COLORSPACE_RGB, image->channels > ALPHA, 8,
                                                 (int) image->columns, (int) image->rows);
  if (pixbuf == NULL)
    return fail_for_memory (error);
  uint32_t n_channels = (uint32_t) gdk_pixbuf_get_n_channels (pixbuf);
  for (uint64_t row = 0; row < image->rows; row++) {
    uint8_t *next = gdk_pixbuf_get_pixels (pixbuf) + row * (uint64_t) gdk_pixbuf_get_rowstride (pixbuf);
    for (uint64_t pixel = row * image->columns; pixel < (row + 1) * image->columns; pixel++)
      for (uint32_t channel = 0; channel < n_channels; channel++)
        *next++ = (uint8_t) wg_level_of_value (
            read_value (element, values, wg_image_locate (image, pixel, channel % image->channels)), white);
  }

  char *file = NULL;
  gsize length = 0;
  if (!gdk_pixbuf_save_to_buffer (pixbuf, &file, &length, "png", error, NULL))
    return NULL;
  return g_bytes_new_take (file, length);
}
