/* How the commands speak: results to standard output, progress and failures to standard error. */
#pragma once

#include "gpu/engine/engine.h"

typedef enum {
  WG_EXIT_CLEAN = 0,    /* it ran, with no error finding */
  WG_EXIT_FINDINGS = 1, /* it ran, or was refused, with one */
  WG_EXIT_FAILURE = 2,  /* it could not run */
} WgExit;

/* From now on messages are made in English with decimal points, so that the findings in JSON are the same
 * for everyone. Call it before a job starts. */
void wg_terminal_leave_locale (void);
/* Takes this thread back to the user's language, or out of it again. */
void wg_terminal_speak_to_user (gboolean speaking);

/* From now on the process ends with WG_EXIT_FAILURE if any of its standard output could not be written. */
void wg_terminal_watch_output (void);

/* Writes UTF-8 @text as it is. WG_EXIT_FAILURE, with a message, if it could not be written. */
WgExit wg_terminal_print (const char *text);

/* Prints @error, and returns WG_EXIT_FAILURE. */
WgExit wg_terminal_fail (const GError *error);

/* From the first call on, Ctrl-C, SIGTERM or SIGHUP cancels this, and a later one ends the process. It lives
 * as long as the process. Only the main thread may call. */
GCancellable *wg_terminal_get_interrupt (void);

/* A WgProgressFunction. It shows one line if standard error is a terminal and the work takes a while. */
void wg_terminal_show_progress (WgActivity activity, double fraction, void *user_data);
void wg_terminal_show_first_time (double milliseconds, void *user_data);
/* The same for an export. */
void wg_terminal_show_drawing (double fraction, void *user_data);
void wg_terminal_clear_progress (void);
