/* NVIDIA's libraries, and what is said of those calls of theirs that Warpglass does not have. */
#pragma once

#include <glib.h>

/* Whether "-l@name" is one of them. Our runtime is linked in its place. */
gboolean wg_library_is_nvidias (const char *name);
gboolean wg_call_is_nvidias (const char *symbol);
/* The symbols that the linker's @log calls undefined, each once: NVIDIA's, or else the others. */
GPtrArray *wg_link_log_list_undefined (const char *log, gboolean nvidias);
/* Names @calls, a list of NVIDIA's that is not empty, with their libraries and what can be done. */
char *wg_describe_lacking_calls (const GPtrArray *calls);
