/* Gathers a submission's source files into a pack. Nothing that they say decides what is read. */
#include "gpu/marking/submission.h"

#include "gpu/base/cxx-text.h"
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
/* A declaration alone does not count, since a main.cu often has one. */
#define KERNEL_DEFINITION "\\b__global__\\b[^;{]*+\\{"

typedef struct {
  const char *wanted_name;
  const GPtrArray *handouts;
  WgPack *pack;
  GHashTable *texts;
  uint32_t n_files;
  uint64_t bytes;
} Gathering;

/* How likely a file is to be the one to mark. */
typedef enum {
  CLAIM_NONE,
  CLAIM_SOURCE, /* a .cu file, whose kernel may come from a header or a macro */
  CLAIM_HEADER_OF_KERNEL,
  CLAIM_INCLUDES_KERNEL, /* a .cu file that names such a header, and may define what that needs */
  CLAIM_KERNEL,
} Claim;

static GFile *
place_in_pack (const char *path)
{
  return g_file_new_build_filename (ROOT, path, NULL);
}

static char *
name_file (GFile *file)
{
  return g_filename_display_basename (g_file_peek_path (file));
}

/* The handout that is called as the file at @path is, or NULL. */
static GFile *
find_handout (const Gathering *self, const char *path)
{
  g_autofree char *name = g_path_get_basename (path);
  for (guint i = 0; i < self->handouts->len; i++) {
    g_autofree char *handout_name = name_file (self->handouts->pdata[i]);
    if (g_str_equal (name, handout_name))
      return self->handouts->pdata[i];
  }
  return NULL;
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
  char *text = wg_text_decode (contents, NULL);
  g_hash_table_insert (self->texts, g_strdup (path), text != NULL ? text : g_strdup (""));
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

static gboolean
is_cuda_source (const char *path)
{
  return g_regex_match_simple ("\\.cu$", path, G_REGEX_CASELESS, 0);
}

static gboolean
defines_kernel (const char *text)
{
  g_autofree char *code = wg_cxx_keep_code (text);
  return g_regex_match_simple (KERNEL_DEFINITION, code, G_REGEX_RAW, 0);
}

/* @kernel_names are those of the files that define a kernel, without their folders. */
static Claim
judge_claim (const Gathering *self, const char *path, const GPtrArray *kernel_names)
{
  g_autofree char *name = g_path_get_basename (path);
  const char *text = g_hash_table_lookup (self->texts, path);
  if (self->wanted_name != NULL)
    return g_str_equal (name, self->wanted_name) || g_str_equal (path, self->wanted_name) ? CLAIM_KERNEL
                                                                                          : CLAIM_NONE;
  if (defines_kernel (text))
    return is_cuda_source (path) ? CLAIM_KERNEL : CLAIM_HEADER_OF_KERNEL;
  if (!is_cuda_source (path))
    return CLAIM_NONE;
  for (guint i = 0; i < kernel_names->len; i++) {
    if (strstr (text, kernel_names->pdata[i]) != NULL)
      return CLAIM_INCLUDES_KERNEL;
  }
  return CLAIM_SOURCE;
}

/* The paths with the best claim, in order. */
static GPtrArray *
list_candidates (const Gathering *self)
{
  g_autoptr (GList) paths = g_list_sort (g_hash_table_get_keys (self->texts), (GCompareFunc) strcmp);
  g_autoptr (GPtrArray) kernel_names = g_ptr_array_new_with_free_func (g_free);
  for (GList *path = paths; path != NULL; path = path->next) {
    if (defines_kernel (g_hash_table_lookup (self->texts, path->data)))
      g_ptr_array_add (kernel_names, g_path_get_basename (path->data));
  }

  GPtrArray *candidates = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  Claim best = CLAIM_SOURCE;
  for (GList *path = paths; path != NULL; path = path->next) {
    Claim claim = judge_claim (self, path->data, kernel_names);
    /* A copy of a handout is not the student's work. */
    if (self->wanted_name == NULL && find_handout (self, path->data) != NULL)
      claim = CLAIM_NONE;
    if (claim > best)
      g_ptr_array_set_size (candidates, 0);
    best = MAX (best, claim);
    if (claim == best)
      g_ptr_array_add (candidates, path->data);
  }
  return candidates;
}

static char *
choose_main (const Gathering *self, GError **error)
{
  g_autoptr (GPtrArray) candidates = list_candidates (self);
  if (candidates->len == 1)
    return g_strdup (candidates->pdata[0]);

  g_autofree char *list = candidates->len == 0 ? NULL : g_strjoinv (", ", (char **) candidates->pdata);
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
  g_autofree char *name = name_file (place);
  return add_file (self, place, name, error) ? g_steal_pointer (&name) : NULL;
}

/* Each lies beside the kernel's file, and replaces the student's copies wherever those are. */
static gboolean
add_handouts (Gathering *self, const char *main_path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (main_path);
  for (guint i = 0; i < self->handouts->len; i++) {
    g_autofree char *name = name_file (self->handouts->pdata[i]);
    char *path = g_str_equal (folder, ".") ? g_strdup (name) : g_build_filename (folder, name, NULL);
    g_hash_table_insert (self->texts, path, g_strdup (""));
  }

  GHashTableIter texts;
  g_hash_table_iter_init (&texts, self->texts);
  for (void *path = NULL; g_hash_table_iter_next (&texts, &path, NULL);) {
    GFile *handout = find_handout (self, path);
    if (handout == NULL || g_str_equal (path, main_path))
      continue;
    g_autoptr (GBytes) contents = wg_file_read (handout, WG_MAX_SOURCE_BYTES, error);
    if (contents == NULL)
      return FALSE;
    g_autoptr (GFile) place = place_in_pack (path);
    wg_pack_add (self->pack, place, path, contents);
    g_hash_table_iter_remove (&texts);
  }
  return TRUE;
}

WgSubmission *
wg_submission_load (GFile *place, const char *wanted_name, const GPtrArray *handouts, GError **error)
{
  g_autoptr (WgPack) pack = wg_pack_new ();
  g_autoptr (WgSubmission) self = g_new0 (WgSubmission, 1);
  self->texts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  Gathering gathering = { wanted_name, handouts, pack, self->texts };
  self->file_name = gather (&gathering, place, error);
  if (self->file_name == NULL || !add_handouts (&gathering, self->file_name, error))
    return NULL;

  g_autoptr (GFile) main_file = place_in_pack (self->file_name);
  g_autofree char *uri = g_file_get_uri (main_file);
  g_autoptr (GFile) packed = wg_pack_get_file (pack, uri);
  char *source = wg_text_load (packed, WG_MAX_SOURCE_BYTES, error);
  if (source == NULL)
    return NULL;
  g_hash_table_insert (self->texts, g_strdup (self->file_name), source);
  self->files = g_variant_ref_sink (wg_request_make_source (packed, pack));
  return g_steal_pointer (&self);
}

void
wg_submission_free (WgSubmission *self)
{
  g_free (self->file_name);
  g_hash_table_unref (self->texts);
  g_clear_pointer (&self->files, g_variant_unref);
  g_free (self);
}
