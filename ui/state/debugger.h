/* The breakpoints of one playback, and the search for the next. Main thread only.
 *
 * It emits "changed" when a breakpoint or the news changes, and when a search begins or ends. */
#pragma once

#include "ui/state/playback.h"
#include "ui/views/lanes/lanes.h"

#define WG_TYPE_DEBUGGER (wg_debugger_get_type ())
G_DECLARE_FINAL_TYPE (WgDebugger, wg_debugger, WG, DEBUGGER, GObject)

/* It is made when first asked for, and belongs to @playback. */
WgDebugger *wg_debugger_get (WgPlayback *playback);

/* NULL if the line has none. It lasts until the next change. */
const WgBreakpoint *wg_debugger_find_breakpoint (WgDebugger *self, WgLocation location);
/* @condition may be NULL or empty. One that cannot be read changes nothing. */
gboolean wg_debugger_set_breakpoint (WgDebugger *self, WgLocation location, const char *condition,
                                     GError **error);
void wg_debugger_toggle_breakpoint (WgDebugger *self, WgLocation location);
/* Keeps breakpoints on their code when @count lines are put in before @location, or taken out if it is
 * negative. */
void wg_debugger_shift_lines (WgDebugger *self, WgLocation location, int32_t count);

/* Moves the playback to the next breakpoint (@direction 1) or the one before (-1), once a worker has found
 * it. Any other change of the view calls the search off. */
void wg_debugger_continue (WgDebugger *self, int32_t direction);
gboolean wg_debugger_is_searching (WgDebugger *self);
/* Why the last search led nowhere, or NULL. */
const char *wg_debugger_get_news (WgDebugger *self);
