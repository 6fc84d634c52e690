/* What an executable or a shared library says of itself. */
#pragma once

#include <glib.h>

typedef struct WgBinary WgBinary;

/* NULL if @path is neither. */
WgBinary *wg_binary_open (const char *path);
void wg_binary_free (WgBinary *self);

/* Its bytes last as long as @self. NULL if there is no such section. */
const char *wg_binary_find_section (const WgBinary *self, const char *name, size_t *bytes);
/* Adds to the sets the symbols that it offers to others, and those that it needs from them. */
void wg_binary_list_symbols (const WgBinary *self, GHashTable *offered, GHashTable *needed);
/* Adds the whole paths of the files that its host code was compiled from, the one with main() first. */
void wg_binary_list_sources (const WgBinary *self, GPtrArray *paths);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgBinary, wg_binary_free)
