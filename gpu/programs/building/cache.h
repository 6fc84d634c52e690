/* Folders in the user's cache in which something is built once. */
#pragma once

#include <gio/gio.h>

/* Fills the empty @folder. */
typedef gboolean (*WgCacheFiller) (const char *folder, void *user_data, GError **error);

/* The folder for @key among those of one @kind, such as "programs". It need not be there. */
char *wg_cache_name_folder (const char *kind, const char *key);
/* Makes @folder anew. It is filled aside and then renamed, so that two at once do not meet. Those of its kind
 * that have not been used for two weeks are removed. */
gboolean wg_cache_fill (const char *folder, WgCacheFiller fill, void *user_data, GError **error);
/* Whether @folder is there. If so, it counts as used. */
gboolean wg_cache_use (const char *folder);

/* Removes all in @folder but @kept, which may be NULL; and then the folder, if that leaves it empty. */
void wg_folder_clear (const char *folder, const char *const *kept);
/* NULL if it cannot be read. @length may be NULL. */
char *wg_folder_read (const char *folder, const char *name, gsize *length);
gboolean wg_folder_write (const char *folder, const char *name, const char *text, GError **error);
/* Makes @name in @folder a symbolic link, in place of any that it was. */
gboolean wg_folder_link (const char *folder, const char *name, const char *target, GError **error);
/* A line that changes when the file at @path does, and ends with a space and that path. */
char *wg_file_stamp (const char *path);
