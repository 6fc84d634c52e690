/* The words around a pane: its title, and the numbers of its rows or slices. */
#include "ui/views/tiles/picture.h"

#include <glib/gi18n.h>

/* In heights of an index: a smaller cell has room only for its value. */
#define SMALLEST_NUMBERED_CELL 3.8F

WgColour
wg_tiles_ground (const WgTiles *self, const WgPane *pane)
{
  gboolean is_in_panel = pane->array == WG_NO_ARRAY || wg_script_is_shared (self->script, pane->array);

  return is_in_panel ? self->sheet->palette->panel : self->sheet->palette->background;
}

/* The index of each wrapped row's first element, or of each slice, as often as there is room. */
void
wg_tiles_number_rows (WgTiles *self, const WgPane *pane, WgPaneBox visible)
{
  float size = self->sheet->small_size - 2;
  uint64_t every = MAX (pane->slice_rows, 1);
  if (!wg_pane_has_numbers (pane))
    return;

  while ((float) every * pane->cell < size * 1.5F)
    every *= 2;
  for (uint64_t row = (visible.top + every - 1) / every * every; row <= visible.bottom; row += every) {
    const char *text =
        pane->is_linear
            ? wg_scene_printf (self->sheet->scene, "%" G_GUINT64_FORMAT, row * pane->columns)
            : wg_scene_printf (self->sheet->scene, "[%" G_GUINT64_FORMAT "]", row / pane->slice_rows);
    WgPoint at = { pane->rect.x - 5,
                   wg_rect_centre (wg_pane_box_rect (pane, (WgPaneBox){ row, 0, row, 0 })).y };
    WgLabel label = { text, at, 1, size, 0, WG_FONT_PLAIN, self->sheet->palette->dim };

    wg_tiles_add_backed_label (self, label, wg_tiles_ground (self, pane));
  }
}

/* A single row has no numbers beside it, so its cells have their indices in a corner. */
void
wg_tiles_number_cells (WgTiles *self, const WgPane *pane, WgPaneBox visible)
{
  const WgPalette *palette = self->sheet->palette;
  float size = self->sheet->small_size - 2;
  if (pane->rows > 1 || pane->count == 1 || pane->cell < SMALLEST_NUMBERED_CELL * size)
    return;

  for (uint64_t column = visible.left; column <= visible.right; column++) {
    WgRect cell = wg_pane_box_rect (pane, (WgPaneBox){ 0, column, 0, column });
    WgLabel label = { wg_scene_printf (self->sheet->scene, "[%" G_GUINT64_FORMAT "]", column),
                      { cell.x + 4, cell.y + 3 + size / 2 },
                      0,
                      size,
                      0,
                      WG_FONT_PLAIN,
                      wg_pane_get_mark (pane, 0, column) == WG_MARK_FOLLOWED ? wg_colour_ink (pane->hue)
                                                                             : palette->text };

    wg_tiles_add_bare_label (self, label);
  }
}

/* The name, and then the first of @details that fits @rect. */
static void
draw_name (WgTiles *self, const WgPane *pane, WgRect rect, const char *const *details)
{
  const WgSheet *sheet = self->sheet;
  WgColour ground = wg_tiles_ground (self, pane);
  WgLabel label = { wg_script_array (self->script, pane->array)->name,
                    { rect.x, wg_rect_centre (rect).y },
                    0,
                    sheet->text_size,
                    rect.width,
                    WG_FONT_BOLD,
                    sheet->palette->text };
  WgPoint after = { rect.x + wg_font_label_bounds (&label).width + sheet->small_size / 2, label.at.y + 1 };

  wg_tiles_add_backed_label (self, label, ground);
  for (; *details != NULL; details++) {
    label = (WgLabel){ *details, after, 0, sheet->small_size, 0, WG_FONT_PLAIN, sheet->palette->dim };
    if (after.x + wg_font_label_bounds (&label).width <= rect.x + rect.width &&
        wg_tiles_add_backed_label (self, label, ground))
      return;
  }
}

void
wg_tiles_draw_title (WgTiles *self, const WgPane *pane)
{
  WgScene *scene = self->sheet->scene;
  const WgArray *array = wg_script_array (self->script, pane->array);
  float height = wg_tiles_title_height (self);
  WgRect rect = { pane->rect.x, pane->rect.y - height, pane->title_width + self->sheet->spacing, height - 2 };
  /* The title heads the overview too, on whichever side that is. */
  if (pane->is_close_up && pane->overview.x < rect.x) {
    rect.width += rect.x - pane->overview.x;
    rect.x = pane->overview.x;
  }

  g_autofree char *shape = wg_array_format_shape (array);
  WgPick note = { .kind = WG_PICK_NOTE, .tooltip = wg_scene_printf (scene, "%s: %s", array->name, shape) };
  const char *details[] = { shape, shape, NULL };

  if (pane->is_close_up) {
    g_autofree char *first = wg_words_element (
        self->script, pane->array, (int64_t) ((uint64_t) pane->top * pane->columns + (uint64_t) pane->left));

    /* Translators: an array's shape, and the indices at which its close-up starts. Keep it short. */
    const char *placed = wg_scene_printf (scene, _ ("%s, from %s"), shape, first + strlen (array->name));
    details[0] = pane->is_linear ? shape : placed;
    note.tooltip =
        wg_scene_printf (scene, _ ("All of %s, %s. The marked part is shown close up, from %s on."),
                         array->name, shape, first);
    wg_scene_add_hit (scene, (WgHit){ .rect = pane->overview, .target = note });
  }
  draw_name (self, pane, rect, details);
  wg_scene_add_hit (scene, (WgHit){ .rect = rect, .target = note });
}
