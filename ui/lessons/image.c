/* Reads an image from a lesson's folder, and from nowhere else. */
#include "ui/lessons/image.h"

#include "gpu/base/error.h"
#include "gpu/base/file.h"

#include <glib/gi18n.h>

#define MAX_FILE_BYTES (16 << 20)
#define MAX_USED_BYTES (256 << 20)
#define MAX_PIXELS 50000000
/* No screen or page shows more. */
#define MAX_KEPT_SIDE 2048

static GFile *
find_in_folder (GFile *lesson_file, const char *address, GError **error)
{
  g_autoptr (GFile) parent = g_file_get_parent (lesson_file);
  g_autofree char *unescaped = g_uri_unescape_string (address, NULL);
  const char *path = unescaped != NULL ? unescaped : address;

  if (parent != NULL && g_uri_peek_scheme (address) == NULL && !g_path_is_absolute (path)) {
    g_autoptr (GFile) folder = wg_file_follow_links (parent);
    g_autoptr (GFile) named = g_file_resolve_relative_path (folder, path);
    g_autoptr (GFile) file = wg_file_follow_links (named);
    if (g_file_has_prefix (file, folder) && wg_file_query_type (file) == G_FILE_TYPE_REGULAR)
      return g_steal_pointer (&file);
  }
  g_set_error_literal (error, WG_ERROR, WG_ERROR_FORMAT, _ ("It is not a file in the lesson’s folder."));
  return NULL;
}

static const char *
recognise (GBytes *bytes, GError **error)
{
  size_t length;
  const char *data = g_bytes_get_data (bytes, &length);

  if (length > 4 && memcmp (data, "\x89PNG", 4) == 0)
    return "image/png";
  if (length > 3 && memcmp (data, "\xFF\xD8\xFF", 3) == 0)
    return "image/jpeg";
  g_set_error_literal (error, WG_ERROR, WG_ERROR_FORMAT, _ ("It is neither a PNG nor a JPEG."));
  return NULL;
}

/* A size of 0 stops the loader before it takes any memory. */
static void
on_size_known (GdkPixbufLoader *loader, int width, int height, void *is_too_large)
{
  double scale = (double) MAX_KEPT_SIDE / MAX (width, height);

  *(gboolean *) is_too_large = (int64_t) width * height > MAX_PIXELS;
  if (*(gboolean *) is_too_large)
    gdk_pixbuf_loader_set_size (loader, 0, 0);
  else if (scale < 1)
    gdk_pixbuf_loader_set_size (loader, MAX (1, (int) (width * scale)), MAX (1, (int) (height * scale)));
}

static GdkPixbuf *
decode (GBytes *bytes, const char *mime_type, GError **error)
{
  g_autoptr (GdkPixbufLoader) loader = gdk_pixbuf_loader_new_with_mime_type (mime_type, error);
  gboolean is_too_large = FALSE;
  if (loader == NULL)
    return NULL;

  g_signal_connect (loader, "size-prepared", G_CALLBACK (on_size_known), &is_too_large);
  gboolean is_read = gdk_pixbuf_loader_write_bytes (loader, bytes, NULL);
  is_read &= gdk_pixbuf_loader_close (loader, NULL);
  GdkPixbuf *pixels = gdk_pixbuf_loader_get_pixbuf (loader);
  if (is_too_large)
    g_set_error (error, WG_ERROR, WG_ERROR_LIMIT, _ ("It has more than %d million pixels."),
                 MAX_PIXELS / 1000000);
  else if (!is_read || pixels == NULL)
    g_set_error_literal (error, WG_ERROR, WG_ERROR_FORMAT, _ ("It is damaged."));
  else
    return gdk_pixbuf_apply_embedded_orientation (pixels);
  return NULL;
}

static gboolean
load (WgLessonImage *self, GFile *lesson_file, const char *address, uint64_t *used_bytes, GError **error)
{
  if (*used_bytes > MAX_USED_BYTES) {
    g_set_error (error, WG_ERROR, WG_ERROR_LIMIT, _ ("The lesson’s images already take %d MiB."),
                 MAX_USED_BYTES >> 20);
    return FALSE;
  }

  g_autoptr (GFile) file = find_in_folder (lesson_file, address, error);
  self->bytes = file != NULL ? wg_file_read (file, MAX_FILE_BYTES, error) : NULL;
  if (self->bytes == NULL)
    return FALSE;

  *used_bytes += g_bytes_get_size (self->bytes);
  self->mime_type = recognise (self->bytes, error);
  self->pixels = self->mime_type != NULL ? decode (self->bytes, self->mime_type, error) : NULL;
  if (self->pixels != NULL)
    *used_bytes += gdk_pixbuf_get_byte_length (self->pixels);
  return self->pixels != NULL;
}

WgLessonImage *
wg_lesson_image_load (GFile *lesson_file, const char *address, uint64_t *used_bytes)
{
  WgLessonImage *self = g_new0 (WgLessonImage, 1);
  g_autoptr (GError) error = NULL;

  if (!load (self, lesson_file, address, used_bytes, &error)) {
    g_clear_pointer (&self->bytes, g_bytes_unref);
    self->problem = g_strdup_printf (_ ("The image “%s” cannot be shown. %s"), address, error->message);
  }
  return self;
}

void
wg_lesson_image_free (WgLessonImage *self)
{
  g_free (self->problem);
  g_clear_pointer (&self->bytes, g_bytes_unref);
  g_clear_object (&self->pixels);
  g_free (self);
}
