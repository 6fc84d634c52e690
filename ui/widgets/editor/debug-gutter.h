/* While the Lanes page shows, a code view has breakpoints in its gutter, and a name's tooltip gives its
 * value. */
#pragma once

#include "ui/state/playback.h"
#include "ui/widgets/editor/code-view.h"

/* The file that @view shows, as locations name it; or NULL. */
typedef const char *(*WgFileGetter) (GtkSourceView *view, void *user_data);

#define WG_TYPE_DEBUG_GUTTER (wg_debug_gutter_get_type ())
G_DECLARE_FINAL_TYPE (WgDebugGutter, wg_debug_gutter, WG, DEBUG_GUTTER, GtkSourceGutterRenderer)

/* @playback and @user_data must outlive @view. */
void wg_debug_gutter_attach (WgCodeView *view, WgPlayback *playback, WgFileGetter get_file, void *user_data);
