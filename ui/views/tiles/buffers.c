/* Global arrays as raster layers, which the engine paints where the memory is, with the block's tiles tinted.
 */
#include "ui/views/tiles/picture.h"

#include <glib/gi18n.h>
#include <math.h>

#define SMALLEST_MARKER 9.0F
#define THINNEST_BAND 4.0
/* In an overview, what comes later is only a thin band, and needs more colour than a cell. */
#define SHADE_LATER_BAND 0.32
/* An export draws cells of this size one by one, so that they stay vectors. */
#define SMALLEST_VECTOR_CELL 3.0F

/* The boxes around what the block touches in all, before this phase, and in it. */
typedef struct {
  WgExtent extent;
  double shade;
} Tint;

static void
unite (WgExtent *all, const WgExtent *part)
{
  if (part == NULL)
    return;

  for (uint32_t axis = 0; axis < 3; axis++) {
    all->first[axis] = all->accesses == 0 ? part->first[axis] : MIN (all->first[axis], part->first[axis]);
    all->last[axis] = MAX (all->last[axis], part->last[axis]);
  }
  all->accesses += part->accesses;
}

static WgExtent
unite_phases (const WgScript *script, uint32_t array, uint32_t first, uint32_t end)
{
  WgExtent all = { .array = array };

  for (uint32_t phase = first; phase < end; phase++) {
    unite (&all, wg_script_find_extent (script, phase, array, FALSE));
    unite (&all, wg_script_find_extent (script, phase, array, TRUE));
  }
  return all;
}

uint32_t
wg_tiles_find_tile_phase (const WgTiles *self, uint32_t array)
{
  gboolean is_early =
      self->cursor.within < wg_script_next_tile_start (self->script, self->cursor.phase, array);

  for (uint32_t phase = self->cursor.phase + (is_early ? 0 : 1); phase-- > 0;) {
    if (unite_phases (self->script, array, phase, phase + 1).accesses > 0)
      return phase;
    if ((wg_script_phase (self->script, phase)->roles & (WG_ROLE_USE | WG_ROLE_LOAD)) != WG_ROLE_USE)
      break;
  }
  return self->cursor.phase;
}

/* Whether there are enough accesses to fill the box around them. Tinting the box of a strided access would
 * show elements as touched that are not. */
static gboolean
is_dense (const WgTiles *self, const WgPane *pane, const WgExtent *extent)
{
  const WgScript *script = self->script;
  /* Until the trace reaches a product's stores, it does not tell how many elements each of them writes. */
  if (pane == self->cross.output && !wg_script_has_phase (script, script->phases->len - 1))
    return TRUE;

  WgPaneBox box = wg_pane_box (pane, wg_script_array (script, pane->array), extent);
  uint64_t n_cells = (box.bottom - box.top + 1) * (box.right - box.left + 1);

  return extent->accesses * MAX (script->usages[pane->array].widest, 1) >= n_cells &&
         (!pane->is_linear || extent->last[2] - extent->first[2] + 1 == n_cells);
}

/* A band of 32 rows in 16384 is widened until it can be seen. */
static void
thicken (uint64_t *first, uint64_t *last, double cells_per_pixel)
{
  double missing = THINNEST_BAND * cells_per_pixel - (double) (*last - *first + 1);
  uint64_t margin = missing > 0 ? (uint64_t) (missing / 2) : 0;

  *last += 2 * margin - MIN (*first, margin);
  *first -= MIN (*first, margin);
}

static void
add_boxes (const WgTiles *self, const WgPane *pane, WgLayer *layer, gboolean is_overview)
{
  const WgScript *script = self->script;
  const WgArray *array = wg_script_array (script, pane->array);
  uint32_t phase = wg_tiles_find_tile_phase (self, pane->array);
  Tint tints[] = {
    { script->usages[pane->array].whole, is_overview ? SHADE_LATER_BAND : WG_SHADE_LATER },
    { unite_phases (script, pane->array, 0, phase), is_overview ? WG_SHADE_READ : WG_SHADE_EARLIER },
    { unite_phases (script, pane->array, phase, phase + 1), is_overview ? 1 : WG_SHADE_LATER },
  };

  tints[0].extent.accesses = script->usages[pane->array].reads + script->usages[pane->array].writes;
  for (uint32_t i = 0; i < G_N_ELEMENTS (tints); i++) {
    const WgExtent *extent = &tints[i].extent;
    if (extent->accesses == 0 || (!is_overview && !is_dense (self, pane, extent)))
      continue;

    WgPaneBox box = is_overview && pane->is_linear ? (WgPaneBox){ 0, extent->first[2], 0, extent->last[2] }
                                                   : wg_pane_box (pane, array, extent);
    if (is_overview) {
      thicken (&box.top, &box.bottom, layer->rows_per_pixel);
      thicken (&box.left, &box.right, layer->columns_per_pixel);
    }
    layer->boxes[layer->n_boxes++] = (WgLayerBox){ box.top, box.left, box.bottom, box.right,
                                                   wg_tiles_shade (self, pane->hue, tints[i].shade) };
  }
}

/* Only buffers have maps. */
static gboolean
has_layer (const WgTiles *self, const WgPane *pane)
{
  return self->stage->run->maps != NULL && pane->array < self->script->launch->n_buffers;
}

/* It is plain but for its boxes, whatever the elements hold. */
static WgLayer
make_layer (const WgTiles *self, const WgPane *pane)
{
  WgLayer layer =
      wg_palette_plain_layer (self->sheet->palette, pane->array, wg_script_array (self->script, pane->array));

  if (!pane->is_linear)
    layer.columns = pane->columns;
  for (uint32_t i = 0; i < WG_RAMP_STOPS; i++)
    layer.colours.ramp[i] = self->sheet->palette->neutral;
  return layer;
}

static void
draw_layer_as_cells (WgTiles *self, const WgPane *pane, WgLayer layer, WgPaneBox visible)
{
  const WgSample sample = { 0 };

  layer.columns_per_pixel = layer.rows_per_pixel = 1;
  for (uint64_t row = visible.top; row <= visible.bottom; row++) {
    for (uint64_t column = visible.left;
         column <= visible.right && row * pane->columns + column < pane->count; column++) {
      uint64_t element = row * pane->columns + column;

      layer.left = (double) column;
      layer.top = (double) row;
      wg_scene_add_cell (self->sheet->scene,
                         wg_pane_make_cell (wg_pane_box_rect (pane, (WgPaneBox){ row, column, row, column }),
                                            wg_layer_colour (&layer, 0, 0, element, &sample)));
    }
  }
}

void
wg_tiles_draw_raster (WgTiles *self, const WgPane *pane, WgPaneBox visible)
{
  if (!has_layer (self, pane)) {
    wg_scene_fill (self->sheet->scene, pane->rect, 0, self->sheet->palette->panel);
    return;
  }

  WgLayer layer = make_layer (self, pane);
  add_boxes (self, pane, &layer, FALSE);
  if (self->sheet->titled && pane->cell >= SMALLEST_VECTOR_CELL) {
    draw_layer_as_cells (self, pane, layer, visible);
    return;
  }

  float gap = pane->cell - wg_pane_make_cell ((WgRect){ 0, 0, pane->cell, pane->cell }, 0).rect.width;
  /* The layer puts half of a gap on each side of a cell, whereas wg_pane_make_cell puts an odd pixel after
   * the cell. This shift lines the two up. */
  double shift = fmodf (gap, 2) / 2 / pane->cell;

  layer.columns = pane->columns;
  layer.left = pane->left + shift;
  layer.top = pane->top + shift;
  layer.columns_per_pixel = layer.rows_per_pixel = 1 / pane->cell;
  layer.gap = (uint32_t) lroundf (WG_WHOLE * gap / pane->cell);
  wg_scene_add_raster (self->sheet->scene, pane->rect, self->stage->run->maps, &layer);
}

void
wg_tiles_outline_tile (WgTiles *self, const WgPane *pane)
{
  const WgScript *script = self->script;
  const WgArray *array = wg_script_array (script, pane->array);
  const WgArrayUse *usage = &script->usages[pane->array];
  uint32_t phase = wg_tiles_find_tile_phase (self, pane->array);
  WgExtent tile = unite_phases (script, pane->array, phase, phase + 1);

  /* An output shows from the start where the block's results will go. */
  if (tile.accesses == 0 && usage->reads == 0) {
    tile = usage->whole;
    tile.accesses = usage->writes;
  }
  if (tile.accesses == 0 || !is_dense (self, pane, &tile))
    return;

  WgRect rect = wg_rect_intersect (wg_pane_box_rect (pane, wg_pane_box (pane, array, &tile)),
                                   wg_rect_inset (pane->rect, -4));
  wg_scene_outline (self->sheet->scene, wg_rect_inset (rect, -1), 3, 2, pane->hue);
}

static void
paint_overview (WgTiles *self, const WgPane *pane)
{
  WgLayer layer = make_layer (self, pane);

  layer.columns_per_pixel = (double) layer.columns / pane->overview.width;
  layer.rows_per_pixel = (pane->is_linear ? 1 : (double) pane->rows) / pane->overview.height;
  add_boxes (self, pane, &layer, TRUE);
  wg_scene_add_raster (self->sheet->scene, pane->overview, self->stage->run->maps, &layer);
}

/* For an array that no engine paints: what this phase touches. */
static void
sketch_overview (WgTiles *self, const WgPane *pane)
{
  WgScene *scene = self->sheet->scene;
  WgExtent touched = unite_phases (self->script, pane->array, self->cursor.phase, self->cursor.phase + 1);

  wg_scene_fill (scene, pane->overview, 0, wg_tiles_shade (self, pane->hue, WG_SHADE_EARLIER));
  if (touched.accesses == 0)
    return;

  WgPaneBox box = wg_pane_box (pane, wg_script_array (self->script, pane->array), &touched);
  wg_scene_fill (scene, wg_pane_box_in_overview (pane, box), 0,
                 wg_tiles_shade (self, pane->hue, WG_SHADE_READ));
}

static void
label_overview (WgTiles *self, const WgPane *pane)
{
  WgRect whole = pane->overview;
  float size = self->sheet->small_size - 2;
  /* Translators: beside the small picture of a whole array. Keep it very short. */
  WgLabel label = { _ ("all"),
                    { whole.x, whole.y + whole.height + size },
                    0,
                    size,
                    0,
                    WG_FONT_PLAIN,
                    self->sheet->palette->dim };

  if (wg_pane_is_flat (pane)) {
    label.at = (WgPoint){ whole.x - 7, wg_rect_centre (whole).y };
    label.align = 1;
  }
  if (!wg_pane_is_flat (pane) || wg_pane_has_numbers (pane))
    wg_tiles_add_backed_label (self, label, wg_tiles_ground (self, pane));
}

void
wg_tiles_draw_overview (WgTiles *self, const WgPane *pane)
{
  WgScene *scene = self->sheet->scene;
  const WgPalette *palette = self->sheet->palette;
  WgPaneBox shown = { (uint64_t) pane->top, (uint64_t) pane->left,
                      (uint64_t) pane->top + pane->shown_rows - 1,
                      (uint64_t) pane->left + pane->shown_columns - 1 };
  WgRect marker = wg_pane_box_in_overview (pane, shown);
  WgPoint centre = wg_rect_centre (marker);
  WgRect close_up = pane->rect;

  /* However large the array, the part in use can be found. */
  marker.width = MAX (marker.width + 2, SMALLEST_MARKER);
  marker.height = MAX (marker.height + 2, SMALLEST_MARKER);
  marker.x = centre.x - marker.width / 2;
  marker.y = centre.y - marker.height / 2;

  if (has_layer (self, pane))
    paint_overview (self, pane);
  else
    sketch_overview (self, pane);
  label_overview (self, pane);

  WgPoint corner = { close_up.x + close_up.width, close_up.y + close_up.height };
  if (wg_pane_is_flat (pane)) {
    wg_scene_add_line (scene, (WgPoint){ close_up.x, corner.y }, (WgPoint){ marker.x, marker.y }, 1,
                       palette->faint);
    wg_scene_add_line (scene, corner, (WgPoint){ marker.x + marker.width, marker.y }, 1, palette->faint);
  } else {
    float from = pane->has_overview_on_left ? close_up.x : corner.x;
    float to = pane->has_overview_on_left ? marker.x + marker.width : marker.x;

    wg_scene_add_line (scene, (WgPoint){ from, close_up.y }, (WgPoint){ to, marker.y }, 1, palette->faint);
    wg_scene_add_line (scene, (WgPoint){ from, corner.y }, (WgPoint){ to, marker.y + marker.height }, 1,
                       palette->faint);
  }
  wg_scene_outline (scene, wg_rect_inset (close_up, -1), 0, 1, palette->faint);
  wg_scene_outline (scene, marker, 2, 1.5F, palette->text);
}
