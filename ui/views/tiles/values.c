/* Writes values in resting and flying cells, where they fit and nothing lies over them. */
#include "ui/views/tiles/picture.h"

#include <math.h>

#define SMALLEST_TEXT 8.0F

/* The part of a cell that its value can take up. */
static WgRect
text_box (WgRect cell)
{
  return (WgRect){ cell.x + cell.width * 0.05F, cell.y + cell.height * 0.28F, cell.width * 0.9F,
                   cell.height * 0.44F };
}

gboolean
wg_tiles_is_covered (const WgTiles *self, WgRect rect, uint32_t first_flying)
{
  WgRect text = text_box (rect);

  for (uint32_t i = 0; i < self->n_tags; i++)
    if (wg_rect_overlaps (text, self->tags[i].rect))
      return TRUE;
  for (uint32_t i = first_flying; i < self->flying_cells->len; i++)
    if (wg_rect_overlaps (text, g_array_index (self->flying_cells, WgFlyingCell, i).cell.rect))
      return TRUE;
  return FALSE;
}

void
wg_tiles_draw_value (WgTiles *self, WgRect rect, WgElement element, uint64_t bits, WgColour ink)
{
  float room = rect.width * 0.9F - 1;
  float size = CLAMP (rect.width * 0.36F, SMALLEST_TEXT + 1, self->sheet->text_size * 1.3F);
  double value = wg_element_to_double (element, bits);
  g_autofree char *full = wg_element_format (element, bits);
  const char *text = full;
  char rounded[G_ASCII_DTOSTR_BUF_SIZE];

  if (value == round (value))
    size = MAX (size, MIN (rect.width * 0.62F, self->sheet->text_size * 1.5F));
  size = MIN (size, rect.height * 0.8F);
  /* Fewer digits, but never so few that a whole number changes. */
  if (fabs (value) < 10 && value != round (value) &&
      wg_font_measure (fabs (value) < 0.005 ? full : "0.000", size, WG_FONT_PLAIN) > room)
    text = g_ascii_formatd (rounded, sizeof rounded, fabs (value) < 1 ? "%.2f" : "%.1f", value);
  size = wg_font_fit (text, size, WG_FONT_PLAIN, room);
  if (size >= SMALLEST_TEXT)
    wg_scene_add_label (self->sheet->scene,
                        (WgLabel){ text, wg_rect_centre (rect), 0.5F, floorf (size), 0, WG_FONT_PLAIN, ink });
}

/* The boxes of the labels that the scene has so far. */
static GArray *
list_labels (const WgScene *scene)
{
  GArray *boxes = g_array_new (FALSE, FALSE, sizeof (WgRect));

  for (uint32_t i = 0; i < scene->items->len; i++) {
    const WgItem *item = &g_array_index (scene->items, WgItem, i);
    if (item->kind != WG_ITEM_LABEL)
      continue;

    WgRect box = wg_font_label_bounds (&item->label);
    g_array_append_val (boxes, box);
  }
  return boxes;
}

static gboolean
passes_under_label (const GArray *labels, WgRect rect)
{
  for (uint32_t i = 0; i < labels->len; i++)
    if (wg_rect_overlaps (text_box (rect), g_array_index (labels, WgRect, i)))
      return TRUE;
  return FALSE;
}

void
wg_tiles_draw_flying_cells (WgTiles *self)
{
  g_autoptr (GArray) labels = NULL;

  for (uint32_t i = 0; i < self->flying_cells->len; i++) {
    const WgFlyingCell *flying = &g_array_index (self->flying_cells, WgFlyingCell, i);

    wg_scene_add_cell (self->sheet->scene, flying->cell);
    if (!flying->has_value || wg_tiles_is_covered (self, flying->cell.rect, i + 1))
      continue;
    if (labels == NULL)
      labels = list_labels (self->sheet->scene);
    if (!passes_under_label (labels, flying->cell.rect))
      wg_tiles_draw_value (self, flying->cell.rect, flying->element, flying->bits,
                           wg_colour_ink (flying->cell.fill));
  }
}
