/* Writes values in resting and flying cells, where they fit and nothing lies over them. */
#include "ui/views/tiles/picture.h"

#include <math.h>

#define SMALLEST_TEXT 8.0F

/* FALSE if the value does not fit @rect. */
static gboolean
make_label (WgTiles *self, WgRect rect, WgElement element, uint64_t bits, WgColour ink, WgLabel *label)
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
  if (size < SMALLEST_TEXT)
    return FALSE;

  *label = (WgLabel){ wg_scene_printf (self->sheet->scene, "%s", text),
                      wg_rect_centre (rect),
                      0.5F,
                      floorf (size),
                      0,
                      WG_FONT_PLAIN,
                      ink };
  return TRUE;
}

void
wg_tiles_draw_value (WgTiles *self, const WgCell *cell, WgElement element, uint64_t bits, WgColour ink)
{
  WgLabel label;

  if (make_label (self, cell->rect, element, bits, ink, &label))
    wg_tiles_add_cell_label (self, label, cell->fill);
}

void
wg_tiles_draw_flying_cells (WgTiles *self)
{
  for (uint32_t i = 0; i < self->flying_cells->len; i++) {
    const WgFlyingCell *flying = &g_array_index (self->flying_cells, WgFlyingCell, i);
    WgLabel label;

    wg_scene_add_cell (self->sheet->scene, flying->cell);
    if (flying->has_value && make_label (self, flying->cell.rect, flying->element, flying->bits,
                                         wg_colour_ink (flying->cell.fill), &label))
      wg_tiles_add_flying_label (self, label, i);
  }
}
