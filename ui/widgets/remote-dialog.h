/* Asks for the command that reaches another computer, and has the document run there. */
#pragma once

#include "ui/state/document.h"

#include <adwaita.h>

#define WG_TYPE_REMOTE_DIALOG (wg_remote_dialog_get_type ())
G_DECLARE_FINAL_TYPE (WgRemoteDialog, wg_remote_dialog, WG, REMOTE_DIALOG, AdwWindow)

/* From now on the dialogs of @window offer the last command that was given, and keep the next in @settings.
 * Nothing connects until the user says so. */
void wg_remote_dialog_use_settings (GtkWindow *window, GSettings *settings);

GtkWindow *wg_remote_dialog_new (GtkWindow *parent, WgDocument *document);
