/* NVRTC refuses a file with main() or any other code for the host. This takes that out of a whole program, so
 * that its kernels can be launched by another's header. */
#pragma once

#include <glib.h>

/* @source with spaces in the place of its host functions and variables, and of the types that only the host
 * can have. All else keeps its line and column. */
char *wg_host_code_remove (const char *source);

/* Whether @line includes a library's header that device code has no use for, such as <map>. */
gboolean wg_host_code_is_include (const char *line);
