/* Keeps the table of files of each folder that is held in memory. */
#include "gpu/base/held-files.h"

#include "gpu/base/pack.h"

/* More than one lesson can have kernels. */
#define MAX_FOLDERS 4096

static GMutex lock;
static GHashTable *folders;         /* from a GFile to its table */
static GQueue order = G_QUEUE_INIT; /* the keys of that, the latest first */

void
wg_held_files_set (GFile *folder, GHashTable *texts)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  if (folders == NULL)
    folders = g_hash_table_new_full (g_file_hash, (GEqualFunc) g_file_equal, g_object_unref,
                                     (GDestroyNotify) g_hash_table_unref);
  void *known = NULL;
  if (g_hash_table_lookup_extended (folders, folder, &known, NULL))
    g_queue_remove (&order, known);
  g_hash_table_replace (folders, g_object_ref (folder), g_hash_table_ref (texts));
  g_queue_push_head (&order, folder);
  if (order.length > MAX_FOLDERS)
    g_hash_table_remove (folders, g_queue_pop_tail (&order));
}

GBytes *
wg_held_files_read (GFile *file)
{
  if (wg_file_is_packed (file))
    return wg_packed_file_read (file);

  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_autofree char *name = g_file_get_basename (file);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  GHashTable *texts = folders == NULL || folder == NULL ? NULL : g_hash_table_lookup (folders, folder);
  const char *text = texts == NULL ? NULL : g_hash_table_lookup (texts, name);
  return text == NULL ? NULL : g_bytes_new (text, strlen (text));
}

gboolean
wg_held_files_have (GFile *file)
{
  g_autoptr (GBytes) contents = wg_held_files_read (file);
  return contents != NULL;
}
