/* The window's keys. */
#pragma once

#include <gtk/gtk.h>

void wg_shortcuts_install (GtkWidgetClass *class);
/* The action, with its target, of a @key that types a character; or NULL. */
const char *wg_shortcuts_find_character (guint key);
/* Lists them in a window of their own. */
void wg_shortcuts_show (GtkWindow *parent);
