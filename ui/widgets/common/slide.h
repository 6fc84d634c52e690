/* A scene of a slide's size, on its way to the clipboard or to a file. A toast says how it went. */
#pragma once

#include "ui/scene/scene.h"

#include <gtk/gtk.h>

void wg_slide_copy (GtkWidget *widget, const WgScene *scene);
/* Takes @scene. The ending of the file's name chooses PNG, SVG or PDF. */
void wg_slide_save (GtkWidget *widget, WgScene *scene, GFile *file);
/* Ends a task that gives the name of the file that it saved, and drops a reference to the @widget. */
void wg_slide_on_saved (GObject *source, GAsyncResult *result, void *widget);
