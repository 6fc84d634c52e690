/* Gathers a submission's source files into a pack. Nothing that they say decides what is read. */
#include "gpu/marking/submission.h"

#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/remote/request.h"

#include <glib/gi18n.h>

/* Where the files lie in the pack, so that no message gives away the teacher's folders. */
#define ROOT "/submission"
#define SOURCE_NAME "^[^.].*\\.(cu|cuh|h|hpp|hh|inl|inc)$"
#define MAX_DEPTH 6
#define MAX_FILES 256
#define MAX_BYTES (32U << 20)

typedef struct {
  const char *wanted_name;
  WgPack *pack;
  uint32_t n_files;
  uint64_t bytes;
  GPtrArray *candidates; /* the paths of the files that may be the kernel's */
} Gathering;

static GFile *
place_in_pack (const char *path)
{
  return g_file_new_build_filename (ROOT, path, NULL);
}

static gboolean
may_be_main (const Gathering *self, const char *path, GBytes *contents)
{
  g_autofree char *name = g_path_get_basename (path);
  if (self->wanted_name != NULL)
    return g_str_equal (name, self->wanted_name);
  g_autofree char *text =
      g_regex_match_simple ("\\.cu$", name, G_REGEX_CASELESS, 0) ? wg_text_decode (contents, NULL) : NULL;
  return text != NULL && strstr (text, "__global__") != NULL;
}

static gboolean
add_file (Gathering *self, GFile *file, const char *path, GError **error)
{
  g_autoptr (GBytes) contents = wg_file_read (file, WG_MAX_SOURCE_BYTES, error);
  if (contents == NULL)
    return FALSE;
  self->bytes += g_bytes_get_size (contents);
  if (++self->n_files > MAX_FILES || self->bytes > MAX_BYTES) {
    g_set_error (error, WG_ERROR, WG_ERROR_LIMIT,
                 _ ("A submission may have %d source files, of %u MiB in all."), MAX_FILES, MAX_BYTES >> 20);
    return FALSE;
  }
  g_autoptr (GFile) place = place_in_pack (path);
  wg_pack_add (self->pack, place, path, contents);
  if (may_be_main (self, path, contents))
    g_ptr_array_add (self->candidates, g_strdup (path));
  return TRUE;
}

static gboolean
add_folder (Gathering *self, GFile *folder, const char *path, uint32_t depth, GError **error)
{
  g_autoptr (GFileEnumerator) listing =
      g_file_enumerate_children (folder, G_FILE_ATTRIBUTE_STANDARD_NAME "," G_FILE_ATTRIBUTE_STANDARD_TYPE,
                                 G_FILE_QUERY_INFO_NOFOLLOW_SYMLINKS, NULL, error);
  GFileInfo *info = NULL;
  GFile *file = NULL;
  while (listing != NULL && g_file_enumerator_iterate (listing, &info, &file, NULL, error)) {
    if (info == NULL)
      return TRUE;
    g_autofree char *name = g_filename_display_name (g_file_info_get_name (info));
    g_autofree char *inner = g_build_filename (path, name, NULL);
    GFileType type = g_file_info_get_file_type (info);
    if (type == G_FILE_TYPE_DIRECTORY && name[0] != '.' && depth < MAX_DEPTH &&
        !add_folder (self, file, inner, depth + 1, error))
      return FALSE;
    if (type == G_FILE_TYPE_REGULAR && g_regex_match_simple (SOURCE_NAME, name, G_REGEX_CASELESS, 0) &&
        !add_file (self, file, inner, error))
      return FALSE;
  }
  return FALSE;
}

static char *
choose_main (const Gathering *self, GError **error)
{
  if (self->candidates->len == 1)
    return g_strdup (self->candidates->pdata[0]);

  g_autofree char *list =
      self->candidates->len == 0 ? NULL : g_strjoinv (", ", (char **) self->candidates->pdata);
  if (list != NULL)
    g_set_error (error, WG_ERROR, WG_ERROR_USAGE, _ ("Several files could be the one to mark: %s."), list);
  else if (self->wanted_name != NULL)
    g_set_error (error, WG_ERROR, WG_ERROR_USAGE, _ ("The folder has no file “%s”."), self->wanted_name);
  else
    g_set_error_literal (error, WG_ERROR, WG_ERROR_USAGE, _ ("The folder has no .cu file with a kernel."));
  return NULL;
}

/* Returns the path of the kernel's file. */
static char *
gather (Gathering *self, GFile *place, GError **error)
{
  GFileType type = g_file_query_file_type (place, G_FILE_QUERY_INFO_NOFOLLOW_SYMLINKS, NULL);
  if (type == G_FILE_TYPE_DIRECTORY)
    return add_folder (self, place, "", 0, error) ? choose_main (self, error) : NULL;
  if (type != G_FILE_TYPE_REGULAR) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_USAGE,
                         _ ("This is a link, a pipe or a device, and not a plain file."));
    return NULL;
  }
  g_autofree char *name = g_filename_display_basename (g_file_peek_path (place));
  return add_file (self, place, name, error) ? g_steal_pointer (&name) : NULL;
}

static gboolean
add_handout (WgPack *pack, GFile *main_file, GFile *handout, GError **error)
{
  g_autofree char *name = g_filename_display_basename (g_file_peek_path (handout));
  g_autoptr (GFile) folder = g_file_get_parent (main_file);
  g_autoptr (GFile) place = g_file_get_child (folder, name);
  g_autoptr (GBytes) contents = wg_file_read (handout, WG_MAX_SOURCE_BYTES, error);
  if (contents != NULL && !g_file_equal (place, main_file))
    wg_pack_add (pack, place, name, contents);
  return contents != NULL;
}

WgSubmission *
wg_submission_load (GFile *place, const char *wanted_name, const GPtrArray *handouts, GError **error)
{
  g_autoptr (WgPack) pack = wg_pack_new ();
  g_autoptr (GPtrArray) candidates = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  g_autoptr (WgSubmission) self = g_new0 (WgSubmission, 1);
  self->file_name = gather (&(Gathering){ wanted_name, pack, .candidates = candidates }, place, error);
  if (self->file_name == NULL)
    return NULL;

  g_autoptr (GFile) main_file = place_in_pack (self->file_name);
  for (guint i = 0; i < handouts->len; i++) {
    if (!add_handout (pack, main_file, handouts->pdata[i], error))
      return NULL;
  }
  g_autofree char *uri = g_file_get_uri (main_file);
  g_autoptr (GFile) packed = wg_pack_get_file (pack, uri);
  self->source = wg_text_load (packed, WG_MAX_SOURCE_BYTES, error);
  self->files = g_variant_ref_sink (wg_request_make_source (packed, pack));
  return self->source != NULL ? g_steal_pointer (&self) : NULL;
}

void
wg_submission_free (WgSubmission *self)
{
  g_free (self->file_name);
  g_free (self->source);
  g_clear_pointer (&self->files, g_variant_unref);
  g_free (self);
}
