/* The breakpoints of one playback, and its searches: for the next breakpoint, for the first wrong element of
 * a buffer, and for the launch that left a value. Main thread only.
 *
 * It emits "changed" when a breakpoint or the news changes, and when a search begins or ends. */
#pragma once

#include "ui/state/playback.h"
#include "ui/state/program-session.h"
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

/* Lets origins be followed into the launches of @program, which is @document's. */
void wg_debugger_watch_program (WgDebugger *self, WgDocument *document, WgProgramSession *program);
/* Whether a launch before the one on show was given the memory that @row was read from. */
gboolean wg_debugger_may_follow (WgDebugger *self, const WgOriginRow *row);

/* Each of these three moves the playback once a worker has found where to. Any other change of the view calls
 * the search off. The first goes to the next breakpoint (@direction 1) or the one before (-1). */
void wg_debugger_continue (WgDebugger *self, int32_t direction);
/* To the origin of the first element of @buffer that differs from a .npy file or an image. */
void wg_debugger_compare (WgDebugger *self, uint32_t buffer, GFile *expected);
/* To the earlier launch that left the value of @row, and its origin there. */
void wg_debugger_follow (WgDebugger *self, const WgOriginRow *row);

gboolean wg_debugger_is_searching (WgDebugger *self);
/* What is being looked for, what was found, or why nothing was; or NULL. */
const char *wg_debugger_get_news (WgDebugger *self);
