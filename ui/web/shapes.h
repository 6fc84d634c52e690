/* Scenes as SVG, for a browser. The frames of an animation have most of their items in common, so each
 * distinct piece of SVG is kept once, in a table, and a scene is a list of numbers. One thread at a time. */
#pragma once

#include "ui/scene/scene.h"

typedef struct {
  GPtrArray *pieces; /* of texts; a scene's pieces, joined, are an <svg> element */
  GString *patterns; /* the <pattern> elements that hatched cells refer to */
  uint64_t cost;     /* grows with each scene, by about what it adds to the page before compression */

  GHashTable *numbers; /* of the pieces, by their text */
  WgMaps *maps;        /* those of the latest raster, or NULL */
  GHashTable *images;  /* the PNGs painted from those maps, in base 64, by the bytes of their layers */
} WgShapes;

WgShapes *wg_shapes_new (void);
void wg_shapes_free (WgShapes *self);

/* Gives the scene's pieces in runs, as "FIRST COUNT FIRST COUNT…", which the caller frees. It fails if a
 * raster cannot be painted. */
char *wg_shapes_add_scene (WgShapes *self, const WgScene *scene, GError **error);

/* As CSS and SVG write it: "#4477aa", or "#4477aa80". */
void wg_shapes_append_colour (GString *text, WgColour colour);
