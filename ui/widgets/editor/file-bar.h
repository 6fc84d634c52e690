/* The open file's name and its Save button. It owns the edited file, and asks the questions that come of it.
 */
#pragma once

#include "ui/widgets/common/panel.h"
#include "ui/widgets/editor/file-tabs.h"

#include <adwaita.h>

#define WG_TYPE_FILE_BAR (wg_file_bar_get_type ())
G_DECLARE_FINAL_TYPE (WgFileBar, wg_file_bar, WG, FILE_BAR, GtkBox)

/* Fills @buffer from now on, and gives the bar's window the actions of the group "file": new, open (a URI),
 * save, save-as, recover, propose-header and add-header (its text). @pane holds the bar, and must have
 * all three state objects. */
void wg_file_bar_attach (WgFileBar *self, WgPanel *pane, GtkTextBuffer *buffer, WgFileTabs *tabs);

/* Asks what to do about a @file that has changed both here and on disk. The answer is "keep" or "reload". */
void wg_file_bar_ask_about_conflict (GtkWidget *parent, GFile *file,
                                     void (*answered) (void *parent, const char *answer));
