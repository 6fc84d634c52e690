/* The roofs of a Roofline chart: for each GPU a flat one for arithmetic, and a slope for each level of
 * memory. Only this folder uses it. */
#pragma once

#include "ui/charts/plot.h"

typedef struct {
  WgPlot *plot;
  GArray *list; /* a GPU has a roof for each precision */
  WgAxis x;     /* operations a byte; the caller sets these three before anything is drawn */
  WgAxis y;     /* operations a second */
  WgRect frame;
} WgRoofs;

typedef struct {
  double left, right, low, high;
} WgRoofBounds;

/* Of the runs that have a reading. @devices has the number of each run's GPU, which gives the colour. */
WgRoofs wg_roofs_make (WgPlot *plot, const guint *devices);
void wg_roofs_clear (WgRoofs *self);

/* Widens @bounds so that every roof's corner shows. */
void wg_roofs_widen (const WgRoofs *self, WgRoofBounds *bounds);
/* Whether a point lies above what device memory could feed on any of the GPUs. */
gboolean wg_roofs_need_caches (const WgRoofs *self, double intensity, double flops_per_s);
gboolean wg_roofs_have_caches (const WgRoofs *self);

void wg_roofs_add_lines (const WgRoofs *self);
void wg_roofs_add_labels (const WgRoofs *self);
/* Whether a roof runs through @label. */
gboolean wg_roofs_cross (const WgRoofs *self, const WgLabel *label);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WgRoofs, wg_roofs_clear)
