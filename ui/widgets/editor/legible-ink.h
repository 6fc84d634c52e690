/* Keeps highlighted code readable on a tinted line, for which a style scheme's colours are not made. */
#pragma once

#include <gtk/gtk.h>

/* If @tag colours text, makes that colour lighter or darker until it can be read on @background, such as
 * "#fcf1a4". A tag that brings its own background is left alone. */
void wg_legible_ink_adjust (GtkTextTag *tag, const char *background);
