/* Makes, reuses and removes the cache's folders. */
#include "gpu/programs/building/cache.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdint.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <utime.h>

/* About what nvcc writes for a small program. */
#define BUILD_BYTES (8 << 20)
#define UNUSED_LIFE_S (14L * 24 * 60 * 60)

char *
wg_cache_name_folder (const char *kind, const char *key)
{
  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, key, -1);
  return g_build_filename (g_get_user_cache_dir (), "warpglass", kind, hash, NULL);
}

void
wg_folder_clear (const char *folder, const char *const *kept)
{
  g_autoptr (GDir) files = g_dir_open (folder, 0, NULL);
  for (const char *name = NULL; files != NULL && (name = g_dir_read_name (files)) != NULL;) {
    g_autofree char *path = g_build_filename (folder, name, NULL);
    if ((kept == NULL || !g_strv_contains (kept, name)) && g_remove (path) != 0 && errno == ENOTEMPTY)
      wg_folder_clear (path, NULL);
  }
  g_rmdir (folder);
}

static void
drop_unused (const char *cache)
{
  g_autoptr (GDir) folders = g_dir_open (cache, 0, NULL);
  for (const char *name = NULL; folders != NULL && (name = g_dir_read_name (folders)) != NULL;) {
    g_autofree char *path = g_build_filename (cache, name, NULL);
    GStatBuf status;
    if (g_lstat (path, &status) == 0 && S_ISDIR (status.st_mode) &&
        status.st_mtime < time (NULL) - UNUSED_LIFE_S)
      wg_folder_clear (path, NULL);
  }
}

/* With no room even for its log, nvcc cannot say so itself. */
static gboolean
is_disk_full (const char *folder)
{
  struct statvfs disk;
  return statvfs (folder, &disk) == 0 && disk.f_blocks > 0 &&
         (uint64_t) disk.f_bavail * disk.f_frsize < BUILD_BYTES;
}

static gboolean
explain_cache (const char *cache, int number, GError **error)
{
  g_clear_error (error);
  g_set_error (
      error, G_IO_ERROR, G_IO_ERROR_FAILED,
      _ ("The program cannot be built in %s: %s. Set XDG_CACHE_HOME to a folder that can be written."), cache,
      g_strerror (number));
  return FALSE;
}

gboolean
wg_cache_fill (const char *folder, WgCacheFiller fill, void *user_data, GError **error)
{
  g_autofree char *cache = g_path_get_dirname (folder);
  g_autofree char *aside = g_build_filename (cache, "building-XXXXXX", NULL);
  if (g_mkdir_with_parents (cache, 0700) != 0 || g_mkdtemp (aside) == NULL)
    return explain_cache (cache, errno, error);
  drop_unused (cache);

  gboolean is_filled = fill (aside, user_data, error);
  if (!is_filled && is_disk_full (aside))
    explain_cache (cache, ENOSPC, error);
  /* If another has been quicker, its folder stays. */
  if (!is_filled || g_rename (aside, folder) != 0)
    wg_folder_clear (aside, NULL);
  return is_filled;
}

gboolean
wg_cache_use (const char *folder)
{
  return g_utime (folder, NULL) == 0;
}

char *
wg_folder_read (const char *folder, const char *name, gsize *length)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  char *contents = NULL;
  g_file_get_contents (path, &contents, length, NULL);
  return contents;
}

gboolean
wg_folder_write (const char *folder, const char *name, const char *text, GError **error)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *parent = g_path_get_dirname (path);
  g_mkdir_with_parents (parent, 0700);
  return g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

gboolean
wg_folder_link (const char *folder, const char *name, const char *target, GError **error)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *aside = g_strdup_printf ("%s.%08x", path, g_random_int ());
  return (symlink (target, aside) == 0 && g_rename (aside, path) == 0) ||
         explain_cache (folder, errno, error);
}

char *
wg_file_stamp (const char *path)
{
  GStatBuf status = { 0 };
  g_stat (path, &status);
  return g_strdup_printf ("%ld.%ld:%ld %s", status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_size,
                          path);
}
