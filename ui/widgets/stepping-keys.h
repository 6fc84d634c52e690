/* The keys that step are also characters, which any text view would take. They step in text that cannot be
 * edited, and in source that the user only reads: see wg_code_view_is_typing(). */
#pragma once

#include "ui/state/run-controller.h"

#include <gtk/gtk.h>

/* @runs must outlive @window. */
void wg_stepping_keys_attach (GtkWindow *window, WgRunController *runs);
