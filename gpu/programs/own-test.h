/* Whether a program says that its own test has failed. */
#pragma once

#include <glib.h>

/* The first line of @output that plainly says so, such as "Test FAILED" or "12 mismatches"; or NULL. A line
 * such as "0 errors" does not. @output is UTF-8. The caller frees the line. */
char *wg_output_find_failure (const char *output);
