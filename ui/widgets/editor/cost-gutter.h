/* A column of a code view's gutter, with a hatched bar and a figure for each line's estimated share of the
 * time. It takes no room while no line has one. Lines count from 1. */
#pragma once

#include <gtksourceview/gtksource.h>
#include <stdint.h>

#define WG_TYPE_COST_GUTTER (wg_cost_gutter_get_type ())
G_DECLARE_FINAL_TYPE (WgCostGutter, wg_cost_gutter, WG, COST_GUTTER, GtkSourceGutterRenderer)

/* The shares of one line add up. */
void wg_cost_gutter_add (WgCostGutter *self, uint32_t line, double share);
double wg_cost_gutter_get_share (WgCostGutter *self, uint32_t line);
void wg_cost_gutter_clear (WgCostGutter *self);
