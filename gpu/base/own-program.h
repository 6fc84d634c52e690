/* How this program starts another process of itself. */
#pragma once

#include <glib.h>

/* The path to run. The caller frees it. */
char *wg_find_own_program (GError **error);
