/* Lines of a text view that lead to a line of the source, by a click or by Enter. */
#pragma once

#include "gpu/model/location.h"

#include <gtk/gtk.h>

/* Following a link activates "source.go-to". */
void wg_output_links_attach (GtkTextView *view);
/* Makes a link of the text's line with this @number, from 0. Nowhere makes none. */
void wg_output_links_add (GtkTextView *view, int32_t number, WgLocation location);
/* Empties the view. */
void wg_output_links_clear (GtkTextView *view);
