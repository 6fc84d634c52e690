/* The text in the editor, kept in step with its file, its draft and the document. Main thread only. It asks
 * the user nothing itself. Signals: changed     the file, or whether there is unsaved work displaced   the
 * document has turned to other text while there is unsaved work; answer with wg_edited_file_discard or
 * wg_edited_file_come_back conflicted  the file has changed on disk while there is unsaved work; answer with
 * wg_edited_file_resolve */
#pragma once

#include "ui/state/document.h"
#include "ui/state/draft.h"

#include <gtk/gtk.h>

#define WG_TYPE_EDITED_FILE (wg_edited_file_get_type ())
G_DECLARE_FINAL_TYPE (WgEditedFile, wg_edited_file, WG, EDITED_FILE, GObject)

WgEditedFile *wg_edited_file_new (WgDocument *document, GtkTextBuffer *buffer);
/* For a file of a folder, since the folder is listed there instead. Call it before the document has a file.
 */
void wg_edited_file_keep_out_of_recent_files (WgEditedFile *self);

/* NULL until the document has one. */
GFile *wg_edited_file_get_file (WgEditedFile *self);
/* Whether its file is compiled in, so that saving needs a name. */
gboolean wg_edited_file_is_built_in (WgEditedFile *self);
gboolean wg_edited_file_is_unsaved (WgEditedFile *self);

/* FALSE without an error means that "conflicted" was emitted instead. */
gboolean wg_edited_file_save (WgEditedFile *self, GFile *file, GError **error);
/* Puts @text at the start, as one step for Undo. */
void wg_edited_file_prepend (WgEditedFile *self, const char *text);

/* Drops the unsaved work, and shows what the document holds. */
void wg_edited_file_discard (WgEditedFile *self);
/* Turns the document back to the unsaved work. FALSE if it had not left it. */
gboolean wg_edited_file_come_back (WgEditedFile *self);
/* Takes the text on disk if @reload, and otherwise keeps the user's. */
void wg_edited_file_resolve (WgEditedFile *self, gboolean reload);

/* Whether @draft is of the very text that is open. */
gboolean wg_edited_file_shows_draft (WgEditedFile *self, const WgDraft *draft);
/* Opens @draft as unsaved work, and takes it. There must be no other unsaved work. */
void wg_edited_file_recover (WgEditedFile *self, WgDraft *draft);
