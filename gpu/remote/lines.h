/* Cuts what comes from a file descriptor into lines. Unlike GDataInputStream it has a limit on their length.
 */
#pragma once

#include <glib.h>

/* Set the first two, and leave the rest zero. */
typedef struct {
  int descriptor;
  size_t max_line_bytes;
  gboolean is_overlong;
  GString *text;
  size_t start;    /* of the next line in that */
  size_t searched; /* no line ends between the two */
} WgLines;

/* Reads once, which may block. FALSE at the end, on an error, or once a line is too long. */
gboolean wg_lines_read (WgLines *self);
/* The next whole line without its end, or NULL. It lasts until the next read. */
char *wg_lines_next (WgLines *self);
/* What has been read of a line that has not ended. */
const char *wg_lines_get_rest (const WgLines *self);
/* It leaves the descriptor open. */
void wg_lines_clear (WgLines *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WgLines, wg_lines_clear)
