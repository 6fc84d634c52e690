/* Child processes that can be stopped together with their own children. */
#pragma once

#include <gio/gio.h>

/* Its children end when the thread that spawned them does. With @own_group each leads a process group, which
 * takes it away from the terminal's input. */
GSubprocessLauncher *wg_child_launcher_new (GSubprocessFlags flags, gboolean own_group);
void wg_child_kill (GSubprocess *child);
/* Kills it if @cancellable is cancelled. */
gboolean wg_child_wait (GSubprocess *child, GCancellable *cancellable, GError **error);
