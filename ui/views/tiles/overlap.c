/* Keeps labels legible while cells fly. A scene's labels lie over all its shapes, so a flying cell would show
 * between the letters. It passes behind a backdrop of a label that names something, and takes the place of a
 * label that is written in a cell. An arrow passes behind both kinds. */
#include "ui/views/tiles/picture.h"

#include <math.h>

/* The clear room on either side of a label. Two labels on one line then have no slit between them. */
#define BACKDROP_MARGIN 3.0F
/* A curve is looked at in steps of about this length, which is less than the height of any label. */
#define CURVE_STEP 4.0F

/* The label's letters, without the blank above and below them. */
static WgRect
measure_ink (const WgLabel *label)
{
  WgRect bounds = wg_font_label_bounds (label);

  return (WgRect){ bounds.x, label->at.y - label->size * 0.42F, bounds.width, label->size * 0.84F };
}

static gboolean
is_under_tag (const WgTiles *self, WgRect ink)
{
  for (uint32_t i = 0; i < self->n_tags; i++)
    if (wg_rect_overlaps (wg_rect_inset (ink, -2), self->tags[i].rect))
      return TRUE;
  return FALSE;
}

static gboolean
is_under_flying_cell (const WgTiles *self, WgRect ink, uint32_t first)
{
  for (uint32_t i = first; i < self->flying_cells->len; i++)
    if (wg_rect_overlaps (ink, g_array_index (self->flying_cells, WgFlyingCell, i).cell.rect))
      return TRUE;
  return FALSE;
}

gboolean
wg_tiles_is_behind_backdrop (const WgTiles *self, WgRect rect)
{
  for (uint32_t i = 0; i < self->backdrops->len; i++)
    if (wg_rect_overlaps (rect, g_array_index (self->backdrops, WgCell, i).rect))
      return TRUE;
  return FALSE;
}

gboolean
wg_tiles_add_backed_label (WgTiles *self, WgLabel label, WgColour ground)
{
  WgRect ink = measure_ink (&label);
  WgCell backdrop = { .rect = { ink.x - BACKDROP_MARGIN, label.at.y - label.size * 0.55F,
                                ink.width + 2 * BACKDROP_MARGIN, label.size * 1.1F },
                      .radius = 2,
                      .fill = ground };
  if (ink.width == 0 || is_under_tag (self, ink))
    return FALSE;

  wg_scene_add_label (self->sheet->scene, label);
  g_array_append_val (self->backdrops, backdrop);
  return TRUE;
}

gboolean
wg_tiles_add_bare_label (WgTiles *self, WgLabel label)
{
  WgRect ink = measure_ink (&label);
  if (is_under_tag (self, ink) || is_under_flying_cell (self, ink, 0))
    return FALSE;

  wg_scene_add_label (self->sheet->scene, label);
  return TRUE;
}

void
wg_tiles_add_cell_label (WgTiles *self, WgLabel label, WgColour fill)
{
  WgCell patch = { .rect = measure_ink (&label), .fill = fill };

  if (wg_tiles_add_bare_label (self, label))
    g_array_append_val (self->patches, patch);
}

void
wg_tiles_add_flying_label (WgTiles *self, WgLabel label, uint32_t flying)
{
  WgRect ink = measure_ink (&label);

  if (!is_under_tag (self, ink) && !is_under_flying_cell (self, ink, flying + 1) &&
      !wg_tiles_is_behind_backdrop (self, ink))
    wg_scene_add_label (self->sheet->scene, label);
}

static WgPoint
point_on_curve (const WgCurve *curve, float share)
{
  float rest = 1 - share;
  const float weights[] = { rest * rest * rest, 3 * rest * rest * share, 3 * rest * share * share,
                            share * share * share };
  WgPoint point = { 0, 0 };

  for (uint32_t i = 0; i < G_N_ELEMENTS (weights); i++)
    point = (WgPoint){ point.x + weights[i] * curve->points[i].x, point.y + weights[i] * curve->points[i].y };
  return point;
}

void
wg_tiles_add_curve (WgTiles *self, WgCurve curve)
{
  float length = hypotf (curve.points[3].x - curve.points[0].x, curve.points[3].y - curve.points[0].y);
  uint32_t n_steps = (uint32_t) (length / CURVE_STEP) + 1;
  const WgCell *latest = NULL;

  wg_scene_add_curve (self->sheet->scene, curve);
  for (uint32_t step = 0; step <= n_steps; step++) {
    WgPoint at = point_on_curve (&curve, (float) step / (float) n_steps);
    WgRect around = { at.x - CURVE_STEP / 2, at.y - CURVE_STEP / 2, CURVE_STEP, CURVE_STEP };

    for (uint32_t i = 0; i < self->patches->len; i++) {
      const WgCell *patch = &g_array_index (self->patches, WgCell, i);
      if (patch == latest || !wg_rect_overlaps (around, patch->rect))
        continue;

      wg_scene_add_cell (self->sheet->scene, *patch);
      latest = patch;
    }
  }
}

void
wg_tiles_draw_backdrops (WgTiles *self)
{
  for (uint32_t i = 0; i < self->backdrops->len; i++)
    wg_scene_add_cell (self->sheet->scene, g_array_index (self->backdrops, WgCell, i));
}
