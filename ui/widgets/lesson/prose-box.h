/* A passage of a lesson as widgets: labels with live links, lists with hanging markers, and images. */
#pragma once

#include "ui/lessons/prose.h"
#include "ui/state/guide.h"

#include <gtk/gtk.h>

/* The height of @widget's window, even before that is shown. */
int32_t wg_prose_box_measure_window (GtkWidget *widget);

typedef struct {
  int32_t max_height;
  GtkBox *aside; /* they are added to this; or, if it is NULL, stand where the text has them */
} WgImagePlace;

/* Replaces the children of @box with @text, of @state's step, and hides it if that is empty. */
void wg_prose_box_fill (GtkBox *box, const char *text, const WgGuideState *state, WgImagePlace images,
                        WgProseSources *sources);
