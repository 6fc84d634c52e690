/* Enter starts a line that is indented like the one before it, as one step for Undo. GtkSourceView's own
 * indentation is a step of its own. */
#pragma once

#include <gtk/gtk.h>

void wg_indent_attach (GtkTextView *view);
