/* The files of a folder, each in a tab with an editor of its own. Files go by the names that locations have.
 *
 * Its property "unsaved" says whether any tab has unsaved work. Signals:
 *   added        (WgCodeView *view) a tab has been opened
 *   modified     (WgCodeView *view) its text has changed, by an edit or on disk
 *   line-chosen  (const WgLocation *location) */
#pragma once

#include "gpu/programs/building/project.h"
#include "ui/state/document.h"
#include "ui/widgets/editor/code-view.h"

#include <adwaita.h>

#define WG_TYPE_FILE_TABS (wg_file_tabs_get_type ())
G_DECLARE_FINAL_TYPE (WgFileTabs, wg_file_tabs, WG, FILE_TABS, AdwBin)

/* Call it once the tabs are in their window. They ask before it closes on unsaved work. */
void wg_file_tabs_attach (WgFileTabs *self, WgDocument *document);
/* Another folder replaces the tabs, and NULL closes them. If any has unsaved work, the user is asked first,
 * and may turn the document back. */
void wg_file_tabs_set_project (WgFileTabs *self, WgProject *project);

/* Turns to the file's tab, which is opened if need be. NULL if the file cannot be read. */
WgCodeView *wg_file_tabs_show (WgFileTabs *self, const char *name);
/* Both give NULL past the last tab. The name is interned. */
WgCodeView *wg_file_tabs_get_view (WgFileTabs *self, guint index);
const char *wg_file_tabs_get_name (WgFileTabs *self, guint index);
/* The index of the tab that is shown; past the last if there is none. */
guint wg_file_tabs_get_current (WgFileTabs *self);

gboolean wg_file_tabs_are_unsaved (WgFileTabs *self);
/* Saves each that has unsaved work. If one cannot be saved, it tells the user and returns FALSE. */
gboolean wg_file_tabs_save (WgFileTabs *self);
