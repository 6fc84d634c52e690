/* Files that travel together, as a kernel and all that it names do when it is sent to another process.
 *
 * A pack hands out GFiles of its own. Every path that is resolved from one stays in the pack, even an
 * absolute one, so code that is given such a file can read nothing else. They work with the functions of
 * file.h. */
#pragma once

#include <gio/gio.h>

/* For each file, its URI, what messages call it, and its bytes. */
#define WG_PACK_TYPE "a(ssay)"

/* Reference-counted. Any thread may read one that no longer changes. */
typedef struct WgPack WgPack;

WgPack *wg_pack_new (void);
/* One that takes in each plain file that is asked of it, and so learns what a piece of work needs. */
WgPack *wg_pack_new_recording (void);
/* @files is of WG_PACK_TYPE, and need not be trusted. */
WgPack *wg_pack_new_from_variant (GVariant *files);
void wg_pack_unref (WgPack *self);

/* Puts @contents where @file is. With NULL for @name, messages call it as they do @file. */
void wg_pack_add (WgPack *self, GFile *file, const char *name, GBytes *contents);
void wg_pack_add_text (WgPack *self, GFile *file, const char *name, const char *text);
/* A floating reference. */
GVariant *wg_pack_to_variant (WgPack *self);

/* The place of @uri in the pack, whether or not a file is there. NULL if @uri is damaged. */
GFile *wg_pack_get_file (WgPack *self, const char *uri);

gboolean wg_file_is_packed (GFile *file);
/* NULL if its pack has nothing there. */
GBytes *wg_packed_file_read (GFile *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgPack, wg_pack_unref)
