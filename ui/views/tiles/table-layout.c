/* The geometry of the table of rounds. Zooming widens its columns, and leaves its rows as they are. */
#include "ui/views/tiles/table.h"

#include "ui/scene/camera.h"

#include <glib/gi18n.h>
#include <math.h>

/* These are in heights of the sheet's small text. */
#define WIDEST_COLUMN 5.5F
#define VALUE_COLUMN 2.4F
#define NARROWEST_VALUE_COLUMN 1.55F
#define TALLEST_CELL 3.2F
#define LONGEST_PITCH 8.0F
#define SHORTEST_PITCH 3.0F
/* The wide columns take at most this share of the table. */
#define WIDE_SHARE 0.45F
#define MOST_WIDE_COLUMNS 16

const char *
wg_table_describe_round (const WgTiles *tiles, const WgRound *round)
{
  const WgRounds *rounds = tiles->script->rounds;
  const WgArray *array = wg_script_array (tiles->script, round->array);
  WgScene *scene = tiles->sheet->scene;

  if (round->kind == WG_ROUND_OUTPUT || round->kind == WG_ROUND_START ||
      (rounds->has_two_buffers && round->n_threads > 0)) {
    gboolean is_whole = round->kind != WG_ROUND_OUTPUT || round->n_threads != 1;
    uint32_t column = 0;

    while (!is_whole && !round->cells[column].is_written)
      column++;
    g_autofree char *element = wg_words_element (tiles->script, round->array, round->cells[column].element);
    if (round->kind == WG_ROUND_OUTPUT && is_whole)
      return wg_scene_printf (scene, "%s[]", array->name);
    return wg_scene_printf (scene, is_whole ? "%s…" : "%s", element);
  }
  if (round->n_threads == 0)
    return _ ("no change");
  return wg_scene_printf (scene, ngettext ("%u thread", "%u threads", round->n_threads), round->n_threads);
}

static float
measure_names (const WgTable *self, const WgTiles *tiles)
{
  const WgSheet *sheet = tiles->sheet;
  float width = 0;

  for (uint32_t i = 0; i < self->rounds->rows->len; i++) {
    const WgRound *round = wg_rounds_get (self->rounds, i);

    width = MAX (width, wg_font_measure (round->name, sheet->text_size, WG_FONT_BOLD));
    width = MAX (width, wg_font_measure (wg_table_describe_round (tiles, round), sheet->small_size - 1,
                                         WG_FONT_PLAIN));
  }
  return ceilf (MIN (width + 2, tiles->frame.width / 4));
}

/* The column of the selected element, or else the first that the followed thread reworks. */
static uint32_t
find_focus (const WgTable *self, const WgTiles *tiles)
{
  const WgSelection *selection = &tiles->state->selection;
  uint32_t focus = UINT32_MAX;

  for (uint32_t i = 0; i < self->rounds->rows->len; i++) {
    const WgRound *round = wg_rounds_get (self->rounds, i);

    for (uint32_t column = 0; round->kind != WG_ROUND_OUTPUT && column < self->rounds->n_columns; column++) {
      if (round->array == selection->array && round->cells[column].element == selection->element)
        return column;
      if (focus == UINT32_MAX && round->kind == WG_ROUND_REWORK &&
          wg_table_is_followed (tiles->script, &round->cells[column]))
        focus = column;
    }
  }
  return focus != UINT32_MAX ? focus : 0;
}

static void
lay_out_columns (WgTable *self, WgTiles *tiles)
{
  float unit = tiles->sheet->small_size;
  uint32_t count = self->rounds->n_columns;
  WgLens *lens = &tiles->sheet->scene->lens;

  self->narrow = self->wide = self->area.width / (float) count;
  if (self->narrow < NARROWEST_VALUE_COLUMN * unit) {
    self->wide = roundf (VALUE_COLUMN * unit);
    self->n_wide = MOST_WIDE_COLUMNS;
    while (self->n_wide > 0 &&
           (self->n_wide >= count || (float) self->n_wide * self->wide > WIDE_SHARE * self->area.width))
      self->n_wide /= 2;
    self->narrow = (self->area.width - (float) self->n_wide * self->wide) / (float) (count - self->n_wide);
    self->first_wide =
        MIN (find_focus (self, tiles) / MAX (self->n_wide, 1) * self->n_wide, count - self->n_wide);
  }

  *lens =
      wg_lens_make (self->area, self->area.width, self->area.height, 1, WIDEST_COLUMN * unit / self->narrow);
  WgPlacement placement =
      wg_camera_place (&tiles->state->cameras[tiles->state->view->page], lens, self->area.width);
  float width = self->area.width * (float) placement.scale;

  /* Zooming gives its room to the narrow columns, until all are alike. */
  self->left = (float) placement.x;
  self->wide = MAX (self->wide, width / (float) count);
  self->narrow = (width - (float) self->n_wide * self->wide) / (float) (count - self->n_wide);
}

static void
lay_out_rows (WgTable *self, float unit)
{
  uint32_t count = self->rounds->rows->len;
  uint32_t n_shown = CLAMP ((uint32_t) (self->area.height / (SHORTEST_PITCH * unit) + 0.5F), 2, count);

  /* Rows that do not fit scroll by, with the current one in the middle. */
  self->first = MIN (self->current - MIN (self->current, n_shown / 2), count - n_shown);
  self->end = self->first + n_shown;
  self->pitch = floorf (MIN (self->area.height / ((float) n_shown - 0.55F), LONGEST_PITCH * unit));
  self->cell_height = roundf (MIN (self->pitch * 0.45F, TALLEST_CELL * unit));
  self->area.height = self->pitch * (float) (n_shown - 1) + self->cell_height;
}

void
wg_table_lay_out (WgTable *self, WgTiles *tiles)
{
  const WgSheet *sheet = tiles->sheet;
  WgRect frame = tiles->frame;
  float inset = sheet->spacing * 1.5F;
  /* The panel's title, and the columns' numbers. */
  float heading = inset / 2 + wg_tiles_title_height (tiles) + roundf (sheet->small_size * 1.4F);
  float names_width = measure_names (self, tiles);
  float width = MIN (frame.width - 3 * inset - names_width,
                     WIDEST_COLUMN * sheet->small_size * (float) self->rounds->n_columns);

  self->area = (WgRect){ 0, 0, MAX (width, 1), MAX (frame.height - heading - inset, 1) };
  lay_out_rows (self, sheet->small_size);
  tiles->panel.width = self->area.width + names_width + 3 * inset;
  tiles->panel.height = self->area.height + heading + inset;
  tiles->panel.x = roundf (frame.x + (frame.width - tiles->panel.width) / 2);
  tiles->panel.y = roundf (frame.y + (frame.height - tiles->panel.height) / 2);
  self->names = (WgRect){ tiles->panel.x + inset, tiles->panel.y + heading, names_width, self->area.height };
  self->area.x = self->names.x + names_width + inset;
  self->area.y = self->names.y;
  lay_out_columns (self, tiles);
}

static float
column_x (const WgTable *self, uint32_t column)
{
  uint32_t n_wide = MIN (column - MIN (column, self->first_wide), self->n_wide);

  return self->left + (float) (column - n_wide) * self->narrow + (float) n_wide * self->wide;
}

WgRect
wg_table_cell_rect (const WgTable *self, uint32_t round, uint32_t column)
{
  float left = column_x (self, column);

  return (WgRect){ left, self->area.y + ((float) round - (float) self->first) * self->pitch,
                   column_x (self, column + 1) - left, self->cell_height };
}

gboolean
wg_table_locate (const WgTable *self, uint32_t round, uint32_t array, int64_t element, WgRect *rect)
{
  int64_t last = self->rounds->n_columns - 1;
  int64_t least_miss = INT64_MAX;

  for (uint32_t turn = 0; turn < self->end - self->first; turn++) {
    uint32_t i = self->first + turn <= round ? round - turn : self->first + turn;
    const WgRound *row = wg_rounds_get (self->rounds, i);
    if (row->array != array || row->kind == WG_ROUND_OUTPUT)
      continue;

    int64_t column = CLAMP (element - row->first_element, 0, last);
    int64_t miss = element - row->first_element - column;
    if (ABS (miss) >= least_miss)
      continue;

    least_miss = ABS (miss);
    *rect = wg_table_cell_rect (self, i, (uint32_t) column);
    if (miss != 0) {
      float width = MIN (rect->width, self->cell_height / 2);

      rect->x += miss < 0 ? -width : rect->width;
      rect->width = width;
    }
  }
  return least_miss != INT64_MAX;
}
