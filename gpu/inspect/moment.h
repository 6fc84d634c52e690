/* Where in a warp's steps a finding happens. */
#pragma once

#include "gpu/inspect/journal.h"

/* Records the warp of @moment, which is one of @finding's two and names a thread. The journal's goal is the
 * step that makes the access, or else the line's first; it has none if the -G build does not get there. It
 * blocks. */
WgJournal *wg_moment_record (WgDebuggee *debuggee, const WgFinding *finding, WgMoment moment,
                             GCancellable *cancellable, GError **error);
