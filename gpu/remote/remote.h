/* Another computer, which does the jobs whose options name it. It is reached by a command of the user's, such
 * as "ssh lab". The first job connects, and later ones share that connection for as long as it lasts. Any
 * thread may call. */
#pragma once

#include "gpu/jobs/job.h"
#include "gpu/remote/connection.h"

/* There is one for each command, and it lives as long as the process. @command is cut into words as a shell
 * would, but nothing in it is expanded. It must come from the user, and never from a file. */
WgRemote *wg_remote_get (const char *command, GError **error);

/* For the connections that are made from now on. */
void wg_remote_set_talk_function (WgRemote *remote, WgTalkFunction on_talk);
/* What the command last printed, such as its place in a queue; or NULL. */
char *wg_remote_dup_talk (WgRemote *remote);

/* These take NULL too, and do not block. A job that is merely cancelled keeps its place in a queue, since an
 * edit cancels one; the first gives that place up. */
void wg_remote_stop_waiting (WgRemote *remote);
void wg_remote_disconnect (WgRemote *remote);
/* Disconnects, and waits for the command to end unless a run still refers to it. */
void wg_remote_finish (WgRemote *remote);
