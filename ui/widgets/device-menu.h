/* The menu of simulated devices: the built-in profiles, and those that the user opens. Main thread only. */
#pragma once

#include "ui/state/document.h"

#include <gtk/gtk.h>

/* Fills @menu, and adds the document's profile to it whenever that is a new one. */
void wg_device_menu_attach (GMenu *menu, WgDocument *document);
/* Has the window of @widget simulate the device in a profile's file, or announces why it cannot. */
void wg_device_menu_open_profile (GtkWidget *widget, GFile *file);
