/* Files that exist only in memory, such as those that a lesson holds. wg_file_read finds them. Any thread may
 * call. */
#pragma once

#include <gio/gio.h>

/* From now on @folder has @texts, a table from names to texts that must not change any more. It keeps a
 * reference, until the same folder is given others or some thousand other folders have been. */
void wg_held_files_set (GFile *folder, GHashTable *texts);

/* NULL if @file is neither one of them nor in a pack. */
GBytes *wg_held_files_read (GFile *file);
gboolean wg_held_files_have (GFile *file);
