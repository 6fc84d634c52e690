/* Saves a lesson as a PDF from the window. */
#pragma once

#include "ui/lessons/handout.h"

#include <gtk/gtk.h>

/* It works off the main thread, and tells @window how it went, unless @cancellable has been cancelled. That
 * must happen before @window goes. */
void wg_pdf_saver_start (GtkWidget *window, WgLesson *lesson, WgHandoutKind kind, GFile *file,
                         GCancellable *cancellable);
