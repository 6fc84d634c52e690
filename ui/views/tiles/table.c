/* Draws the table of rounds: its names, cells and arrows, and the values that travel along those. */
#include "ui/views/tiles/table.h"

#include <glib/gi18n.h>
#include <math.h>

/* Crowded arrows are thinned out until they are this far apart. */
#define CLOSEST_ARROWS 2.5F
/* In columns. */
#define LONGEST_SHORT_ARROW 8.5F
#define NARROWEST_SEPARATE_CELL 2.5F
#define NARROWEST_OUTLINE 6.0F
#define SMALLEST_HEAD_CELL 12.0F
#define EARLIER_OPACITY 0.6
#define LATER_OPACITY 0.28
/* Thin lines fade sooner on a dark ground. */
#define DARK_EARLIER_OPACITY 0.8
#define DARK_LATER_OPACITY 0.58

typedef enum {
  LOOK_UNUSED,
  LOOK_KEPT,
  LOOK_LATER,
  LOOK_EARLIER,
  LOOK_NOW,
  LOOK_FOLLOWED,
  LOOK_UNLOADED,
  LOOK_MISTAKE, /* read, though nothing has been stored there */
} Look;

/* How far the store to @cell has got: 0 or less before it, and 1 or more after. */
static double
find_progress (const WgTiles *tiles, const WgRoundCell *cell)
{
  return wg_script_lane_progress (tiles->script, &tiles->cursor, cell->write.move, cell->write.lane);
}

static Look
choose_look (const WgTable *self, const WgTiles *tiles, uint32_t round, const WgRoundCell *cell)
{
  if (cell->is_written && find_progress (tiles, cell) < 1)
    return LOOK_LATER;
  if (cell->is_written && round < self->current)
    return LOOK_EARLIER;
  if (cell->is_written)
    return wg_table_is_followed (tiles->script, cell) ? LOOK_FOLLOWED : LOOK_NOW;

  WgRoundKind kind = wg_rounds_get (self->rounds, round)->kind;
  if (round > self->current || kind == WG_ROUND_OUTPUT)
    return LOOK_UNUSED;
  if (!cell->is_loaded && (cell->is_needed || round == 0))
    return cell->is_needed && round < self->current ? LOOK_MISTAKE : LOOK_UNLOADED;
  if (kind == WG_ROUND_START)
    return LOOK_EARLIER;
  /* What is left in global memory is a result. */
  return cell->is_needed || !wg_script_is_shared (tiles->script, wg_rounds_get (self->rounds, round)->array)
             ? LOOK_KEPT
             : LOOK_UNUSED;
}

static gboolean
is_dark (const WgPalette *palette)
{
  const WgColour black = 0xFF000000;

  return wg_colour_contrast (palette->background, black) < wg_colour_contrast (palette->text, black);
}

static WgCell
make_cell (const WgTiles *tiles, Look look, WgColour hue, WgRect rect)
{
  const WgPalette *palette = tiles->sheet->palette;
  WgCell cell = wg_pane_make_cell (rect, palette->neutral);

  if (look == LOOK_UNLOADED)
    return wg_tiles_unloaded_cell (tiles, rect);
  if (look == LOOK_MISTAKE)
    return wg_tiles_mistake_cell (tiles, rect);
  if (look == LOOK_UNUSED)
    cell.fill = wg_colour_mix (palette->background, palette->neutral, 0.55);
  /* Too narrow to be hollow. */
  if (look == LOOK_LATER && rect.width < WG_SMALLEST_OUTLINED_CELL)
    cell.fill = wg_tiles_shade (tiles, hue, 2 * WG_SHADE_LATER);
  else if (look == LOOK_LATER)
    return wg_tiles_later_cell (tiles, rect, hue);
  if (look == LOOK_EARLIER || look == LOOK_NOW)
    cell.fill =
        wg_tiles_shade (tiles, hue, look == LOOK_NOW ? palette->tint + 0.14 : WG_SHADE_EARLIER + 0.06);
  /* The dark style's hues are too middling for either ink. */
  if (look == LOOK_FOLLOWED)
    cell.fill = is_dark (palette) ? wg_colour_mix (hue, palette->text, 0.5) : hue;
  return cell;
}

static WgColour
hue_of (const WgTiles *tiles, const WgRound *round)
{
  return wg_script_hue (tiles->script, tiles->sheet->palette, round->array);
}

static gboolean
is_in_sight (const WgTable *self, WgRect rect)
{
  return rect.x > self->area.x - 1 && rect.x + rect.width < self->area.x + self->area.width + 1;
}

static void
draw_cells (const WgTable *self, WgTiles *tiles, uint32_t row)
{
  const WgRound *round = wg_rounds_get (self->rounds, row);
  const WgPalette *palette = tiles->sheet->palette;

  for (uint32_t column = 0; column < self->rounds->n_columns; column++) {
    const WgRoundCell *cell = &round->cells[column];
    Look look = choose_look (self, tiles, row, cell);
    WgRect rect = wg_table_cell_rect (self, row, column);
    gboolean is_narrow = rect.width < NARROWEST_SEPARATE_CELL;
    uint32_t first = column;
    if (round->kind == WG_ROUND_OUTPUT && !cell->is_written)
      continue;

    /* Cells too narrow to tell apart are drawn as one while they look alike. */
    while (is_narrow && column + 1 < self->rounds->n_columns &&
           wg_table_cell_rect (self, row, column + 1).width < NARROWEST_SEPARATE_CELL &&
           choose_look (self, tiles, row, &round->cells[column + 1]) == look)
      rect.width += wg_table_cell_rect (self, row, ++column).width;

    WgCell drawn = make_cell (tiles, look, hue_of (tiles, round), rect);
    if (is_narrow) {
      /* A lone result grows over its neighbours, until it can be seen. */
      drawn.rect.width = cell->is_written ? MAX (rect.width, NARROWEST_SEPARATE_CELL) : rect.width;
      drawn.rect.x = rect.x + rect.width - drawn.rect.width;
      drawn.radius = 0;
    }
    drawn.rect.y = rect.y;
    drawn.rect.height = rect.height;
    wg_scene_add_cell (tiles->sheet->scene, drawn);
    wg_scene_add_hit (tiles->sheet->scene,
                      (WgHit){ rect,
                               { WG_PICK_ELEMENT, round->array, cell->element, .index = row + 1 },
                               column - first + 1,
                               1,
                               column - first + 1 });

    if (look != LOOK_UNUSED && look != LOOK_LATER && cell->has_value && !is_narrow &&
        rect.width >= WG_SMALLEST_DIGIT_CELL && is_in_sight (self, rect))
      wg_tiles_draw_value (tiles, &drawn, wg_script_value_type (tiles->script, round->array, cell->bits),
                           cell->bits, look == LOOK_KEPT ? palette->dim : wg_colour_ink (drawn.fill));
  }
}

/* From the lower edge of one cell to the upper edge of another. */
static void
draw_arrow (WgTiles *tiles, WgRect source, WgRect target, float width, WgColour colour)
{
  WgPoint from = { wg_rect_centre (source).x, source.y + source.height };
  WgPoint to = { wg_rect_centre (target).x, target.y };
  if (target.width < SMALLEST_HEAD_CELL) {
    wg_scene_add_line (tiles->sheet->scene, from, to, width, colour);
    return;
  }

  /* Arrows into one cell land side by side, each on the side that it comes from. */
  to.x += CLAMP (from.x - to.x, -target.width * 0.28F, target.width * 0.28F);
  float length = MAX (hypotf (to.x - from.x, to.y - from.y), 1);
  float head = MIN (4.5F + 1.5F * width, length / 2);
  WgPoint way = { (to.x - from.x) / length * head, (to.y - from.y) / length * head };
  WgPoint neck = { to.x - way.x, to.y - way.y };
  wg_scene_add_line (tiles->sheet->scene, from, neck, width, colour);
  wg_scene_add_polygon (tiles->sheet->scene, (WgPolygon){ { { neck.x + way.y * 0.4F, neck.y - way.x * 0.4F },
                                                            { neck.x - way.y * 0.4F, neck.y + way.x * 0.4F },
                                                            to,
                                                            to },
                                                          colour });
}

/* Whether the arrow from @source to @target keeps clear of the last one that leaned its way. Short ones from
 * wide cells are always drawn. @latest_xs has where the last began, for each of the three ways to lean. */
static gboolean
claim_room (WgRect source, WgRect target, float *latest_xs)
{
  WgPoint way = { wg_rect_centre (target).x - wg_rect_centre (source).x,
                  target.y - source.y - source.height };
  float *latest_x = &latest_xs[(way.x > 0) + (way.x >= 0)];
  float gap = fabsf (source.x - *latest_x) * way.y / MAX (hypotf (way.x, way.y), 1);
  if (gap < CLOSEST_ARROWS &&
      (source.width < SMALLEST_HEAD_CELL || fabsf (way.x) > LONGEST_SHORT_ARROW * source.width))
    return FALSE;

  *latest_x = source.x;
  return TRUE;
}

static void
draw_arrows (const WgTable *self, WgTiles *tiles, uint32_t row)
{
  const WgRound *round = wg_rounds_get (self->rounds, row);
  WgColour text = tiles->sheet->palette->text;
  double earlier = is_dark (tiles->sheet->palette) ? DARK_EARLIER_OPACITY : EARLIER_OPACITY;
  double later = is_dark (tiles->sheet->palette) ? DARK_LATER_OPACITY : LATER_OPACITY;
  double opacity = row == self->current ? 1 : (row < self->current ? earlier : later);
  WgColour colour = wg_colour_fade (wg_colour_mix (hue_of (tiles, round), text, 0.2), opacity);
  float latest_xs[3] = { -INFINITY, -INFINITY, -INFINITY };

  for (uint32_t column = 0; column < self->rounds->n_columns; column++) {
    const WgRoundCell *cell = &round->cells[column];
    WgRect target = wg_table_cell_rect (self, row, column);

    for (uint32_t i = 0; i < cell->n_sources; i++) {
      WgRect source = wg_table_cell_rect (self, cell->sources[i].round, cell->sources[i].column);

      if (cell->sources[i].round >= self->first && claim_room (source, target, latest_xs))
        draw_arrow (tiles, source, target, CLAMP (source.width / 16, 0.8F, 1.4F), colour);
    }
  }
}

/* While a result is being stored, each of its sources sends a dot down its arrow. */
static void
draw_dots (const WgTable *self, WgTiles *tiles)
{
  const WgRound *round = wg_rounds_get (self->rounds, self->current);

  for (uint32_t column = 0; column < self->rounds->n_columns; column++) {
    const WgRoundCell *cell = &round->cells[column];
    double progress = cell->is_written ? find_progress (tiles, cell) : 0;
    WgRect to = wg_table_cell_rect (self, self->current, column);
    float side = CLAMP (to.width * 0.4F, 3, 10);
    float share = (float) wg_ease (progress);

    for (uint32_t i = 0; progress > 0 && progress < 1 && i < cell->n_sources; i++) {
      WgRect from = wg_table_cell_rect (self, cell->sources[i].round, cell->sources[i].column);
      WgPoint start = { wg_rect_centre (from).x, from.y + from.height };
      WgPoint at = { start.x + (wg_rect_centre (to).x - start.x) * share,
                     start.y + (to.y - start.y) * share };

      wg_scene_fill (tiles->sheet->scene, (WgRect){ at.x - side / 2, at.y - side / 2, side, side }, side / 2,
                     wg_table_is_followed (tiles->script, cell) ? tiles->sheet->palette->text
                                                                : hue_of (tiles, round));
    }
  }
}

static void
draw_name (const WgTable *self, WgTiles *tiles, uint32_t row)
{
  const WgSheet *sheet = tiles->sheet;
  const WgRound *round = wg_rounds_get (self->rounds, row);
  gboolean is_current = row == self->current;
  float gap = sheet->text_size * 0.58F;
  WgPoint at = { self->names.x, wg_rect_centre (wg_table_cell_rect (self, row, 0)).y };

  wg_tiles_add_bare_label (tiles,
                           (WgLabel){ round->name,
                                      { at.x, at.y - gap },
                                      0,
                                      sheet->text_size,
                                      self->names.width,
                                      is_current ? WG_FONT_BOLD : WG_FONT_PLAIN,
                                      row <= self->current ? sheet->palette->text : sheet->palette->dim });
  wg_tiles_add_bare_label (tiles, (WgLabel){ wg_table_describe_round (tiles, round),
                                             { at.x, at.y + gap },
                                             0,
                                             sheet->small_size - 1,
                                             self->names.width,
                                             WG_FONT_PLAIN,
                                             sheet->palette->dim });
}

/* Each column is numbered if it has room, and otherwise every second, fourth, and so on. */
static void
number_columns (const WgTable *self, WgTiles *tiles)
{
  const WgSheet *sheet = tiles->sheet;
  float size = sheet->small_size - 2;
  int64_t first = self->rounds->has_two_buffers ? 0 : wg_rounds_get (self->rounds, 0)->first_element;
  float taken = -INFINITY;

  for (uint32_t column = 0; column < self->rounds->n_columns; column++) {
    WgRect rect = wg_table_cell_rect (self, self->first, column);
    uint32_t every = 1;

    while ((float) every * rect.width < size * (rect.width < size * 1.6F ? 4 : 1.6F) &&
           every < self->rounds->n_columns)
      every *= 2;
    if (column % every != 0 || !is_in_sight (self, rect))
      continue;

    WgLabel label = { wg_scene_printf (sheet->scene, "%" G_GINT64_FORMAT, first + column),
                      { wg_rect_centre (rect).x, rect.y - size * 0.85F },
                      0.5F,
                      size,
                      0,
                      WG_FONT_PLAIN,
                      sheet->palette->dim };
    WgRect bounds = wg_font_label_bounds (&label);
    if (bounds.x < taken + 2)
      continue;
    taken = bounds.x + bounds.width;
    wg_tiles_add_bare_label (tiles, label);
  }
}

static void
draw_heading (const WgTable *self, WgTiles *tiles)
{
  WgSheet *sheet = tiles->sheet;
  const WgRound *first = wg_rounds_get (self->rounds, 0);
  const WgArray *array = wg_script_array (tiles->script, first->array);
  uint32_t origin = tiles->script->usages[first->array].origin;
  g_autofree char *block = wg_words_block (tiles->script);
  g_autofree char *name = wg_words_array (array);
  g_autofree char *from =
      origin != WG_NO_ARRAY ? wg_words_array (wg_script_array (tiles->script, origin)) : NULL;
  const char *title =
      wg_scene_printf (sheet->scene,
                       array->space == WG_SPACE_SHARED ? _ ("Shared memory of block %s")
                                                       : _ ("Global memory, as block %s uses it"),
                       block);
  const char *detail =
      from != NULL ? wg_scene_printf (sheet->scene, _ ("%s, loaded from %s"), name, from) : name;

  if (self->end - self->first < self->rounds->rows->len)
    detail = wg_scene_printf (sheet->scene, _ ("%s, rows %u–%u of %u"), name, self->first + 1, self->end,
                              self->rounds->rows->len);
  wg_sheet_draw_heading (sheet,
                         (WgRect){ self->names.x, tiles->panel.y + sheet->spacing * 0.6F,
                                   tiles->panel.width - 3 * sheet->spacing, wg_tiles_title_height (tiles) },
                         title, detail);
}

/* The cells that the followed thread writes in this round, those that they come from, and the arrows between.
 */
static void
draw_followed (const WgTable *self, WgTiles *tiles)
{
  const WgRound *round = wg_rounds_get (self->rounds, self->current);

  for (uint32_t column = 0; column < self->rounds->n_columns; column++) {
    const WgRoundCell *cell = &round->cells[column];
    if (!wg_table_is_followed (tiles->script, cell))
      continue;

    WgRect target = wg_table_cell_rect (self, self->current, column);
    for (uint32_t i = 0; i < cell->n_sources; i++) {
      WgRect source = wg_table_cell_rect (self, cell->sources[i].round, cell->sources[i].column);
      if (cell->sources[i].round < self->first)
        continue;

      draw_arrow (tiles, source, target, 2.2F, tiles->sheet->palette->text);
      source = wg_rect_inset (source, MIN (source.width - NARROWEST_OUTLINE, 0) / 2);
      wg_scene_outline (tiles->sheet->scene, source, MIN (4, source.width / 2), 1.5F,
                        tiles->sheet->palette->text);
    }
    wg_sheet_draw_selection (tiles->sheet, target);
  }
}

void
wg_table_draw (const WgTable *self, WgTiles *tiles)
{
  WgSheet *sheet = tiles->sheet;
  const WgSelection *selection = &tiles->state->selection;
  WgRect selected;

  wg_scene_outline (sheet->scene, tiles->panel, 10, 1, sheet->palette->border);
  draw_heading (self, tiles);
  number_columns (self, tiles);
  for (uint32_t row = self->first; row < self->end; row++)
    draw_name (self, tiles, row);

  uint32_t outer = wg_scene_push_clip (sheet->scene, wg_rect_inset (self->area, -3));
  for (uint32_t row = self->first; row < self->end; row++)
    draw_arrows (self, tiles, row);
  /* Behind the cells, so that they keep clear of the values. */
  draw_dots (self, tiles);
  for (uint32_t row = self->first; row < self->end; row++)
    draw_cells (self, tiles, row);
  draw_followed (self, tiles);
  if (tiles->mistake == NULL &&
      wg_table_locate (self, self->current, selection->array, selection->element, &selected))
    wg_sheet_draw_selection (sheet, selected);
  wg_scene_pop_clip (sheet->scene, outer);
}

uint32_t
wg_table_list_legend (const WgTiles *tiles, WgLegendEntry *entries)
{
  static const struct {
    Look look;
    const char *text;
  } looks[] = {
    { LOOK_EARLIER, N_ ("earlier") },     { LOOK_NOW, N_ ("now") },
    { LOOK_LATER, N_ ("later") },         { LOOK_KEPT, N_ ("unchanged") },
    { LOOK_UNLOADED, N_ ("not loaded") }, { LOOK_FOLLOWED, N_ ("this thread") },
  };
  const WgRounds *rounds = tiles->script->rounds;
  const WgRound *first = wg_rounds_get (rounds, 0);
  gboolean has_unloaded = FALSE;
  uint32_t count = 0;

  for (uint32_t column = 0; column < rounds->n_columns; column++)
    has_unloaded |= !first->cells[column].is_loaded;
  for (uint32_t i = 0; i < G_N_ELEMENTS (looks); i++) {
    if (looks[i].look == LOOK_UNLOADED && !has_unloaded)
      continue;

    entries[count] =
        (WgLegendEntry){ make_cell (tiles, looks[i].look, hue_of (tiles, first), (WgRect){ 0, 0, 14, 14 }),
                         _ (looks[i].text) };
    count++;
  }
  return count;
}
