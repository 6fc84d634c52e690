/* Asks how the view is to be exported, and stays open until that is done or stopped. */
#pragma once

#include "ui/lessons/lesson.h"
#include "ui/state/playback.h"

#include <adwaita.h>

#define WG_TYPE_EXPORT_DIALOG (wg_export_dialog_get_type ())
G_DECLARE_FINAL_TYPE (WgExportDialog, wg_export_dialog, WG, EXPORT_DIALOG, AdwWindow)

WgExportDialog *wg_export_dialog_new (GtkWindow *parent, WgPlayback *playback);
/* What a web page may hold beside the run: the runs to chart, and the open lesson or NULL. It refs both. */
void wg_export_dialog_offer (WgExportDialog *self, GPtrArray *reports, WgLesson *lesson);
/* What choosing @file does. */
void wg_export_dialog_save (WgExportDialog *self, GFile *file);
