/* Draws an array's cells as they are at the playhead. */
#include "ui/views/tiles/picture.h"

#define SMALLEST_FLOAT_CELL 23.0F
/* Text is the slowest thing to draw. */
#define MOST_VALUES 330
/* Smaller cells are left to the raster layer. */
#define SMALLEST_GLOBAL_CELL 1.5F
#define DARK_LIFT 0.07

WgColour
wg_tiles_shade (const WgTiles *self, WgColour hue, double share)
{
  const WgPalette *palette = self->sheet->palette;
  if (palette->neutral < palette->background)
    return wg_colour_mix (palette->background, hue, share);

  /* On a dark ground a faint tint would be darker than an untouched cell, and look like a hole. It also takes
   * more of the hue to be seen. */
  return wg_colour_mix (palette->neutral, hue, DARK_LIFT + (1 - DARK_LIFT) * share);
}

WgCell
wg_tiles_unloaded_cell (const WgTiles *self, WgRect rect)
{
  WgCell cell = wg_pane_make_cell (rect, self->sheet->palette->background);

  cell.pattern = WG_HATCHING_LINES;
  cell.pattern_colour = wg_colour_fade (self->sheet->palette->hatch, 0.8);
  cell.stroke = wg_colour_fade (self->sheet->palette->hatch, 0.6);
  cell.stroke_width = rect.width >= WG_SMALLEST_OUTLINED_CELL ? 1 : 0;
  return cell;
}

/* Hollow, where there is room for an outline. */
WgCell
wg_tiles_later_cell (const WgTiles *self, WgRect rect, WgColour hue)
{
  if (rect.width < WG_SMALLEST_OUTLINED_CELL)
    return wg_pane_make_cell (rect, wg_tiles_shade (self, hue, WG_SHADE_LATER));

  WgCell cell = wg_pane_make_cell (rect, self->sheet->palette->background);
  cell.stroke = wg_tiles_shade (self, hue, self->sheet->palette->tint);
  cell.stroke_width = 1;
  return cell;
}

static void
draw_value (WgTiles *self, const WgCell *cell, uint32_t array, uint64_t bits, gboolean is_stale)
{
  wg_tiles_draw_value (self, cell, wg_script_value_type (self->script, array, bits), bits,
                       is_stale ? self->sheet->palette->dim : wg_colour_ink (cell->fill));
}

static gboolean
is_since (const WgTiles *self, WgLaneMove access, uint32_t phase)
{
  return access.move != WG_NO_MOVE && wg_script_move (self->script, access.move)->event->phase >= phase;
}

static gboolean
is_of_this_phase (const WgTiles *self, WgLaneMove access)
{
  return is_since (self, access, self->cursor.phase);
}

/* The load that @write copied, or NULL. */
static const WgEvent *
find_source (const WgTiles *self, WgLaneMove write)
{
  uint32_t byte = 0;

  return write.move != WG_NO_MOVE
             ? wg_event_find_source (self->script, wg_script_move (self->script, write.move)->event,
                                     write.lane, 0, &byte)
             : NULL;
}

static gboolean
is_padding (const WgTiles *self, WgLaneMove write)
{
  return write.move != WG_NO_MOVE && find_source (self, write) == NULL &&
         wg_script_step (self->script, wg_script_move (self->script, write.move)->step)->pads;
}

/* One shared array can hold tiles of several buffers, so a cell takes the hue of the one it was loaded from.
 */
static WgColour
find_shared_hue (const WgTiles *self, const WgPane *pane, WgLaneMove write)
{
  const WgEvent *source = find_source (self, write);

  return source != NULL && !wg_script_is_shared (self->script, source->array)
             ? wg_script_hue (self->script, self->sheet->palette, source->array)
             : pane->hue;
}

static void
apply_mark (const WgTiles *self, const WgPane *pane, WgColour hue, WgPaneMark mark, WgCell *cell)
{
  if (mark == WG_MARK_READ)
    cell->fill = wg_tiles_shade (self, hue, MAX (WG_SHADE_READ, self->sheet->palette->tint + 0.1));
  if (mark != WG_MARK_FOLLOWED)
    return;

  cell->fill = hue;
  cell->stroke = self->sheet->palette->text;
  cell->stroke_width = pane->cell >= 6 ? 1 : 0.6F;
}

/* What is the same for all the cells of an array. */
typedef struct {
  const WgPane *pane;
  gboolean shows_values;
  uint32_t tile_phase;
  const WgExtent *reads; /* by this phase, or NULL */
} ArrayStyle;

static gboolean
is_among_reads (const WgTiles *self, const ArrayStyle *style, uint64_t element)
{
  const uint64_t *shape = wg_script_array (self->script, style->pane->array)->shape;

  for (uint32_t axis = 3; style->reads != NULL && axis-- > 0; element /= shape[axis])
    if (element % shape[axis] < style->reads->first[axis] || element % shape[axis] > style->reads->last[axis])
      return FALSE;
  return style->reads != NULL;
}

static void
draw_shared_cell (WgTiles *self, const ArrayStyle *style, uint64_t row, uint64_t column)
{
  const WgPane *pane = style->pane;
  WgElementState state =
      wg_history_look_up (self->script, &self->cursor, pane->array, row * pane->columns + column);
  WgRect rect = wg_pane_box_rect (pane, (WgPaneBox){ row, column, row, column });
  WgPaneMark mark = wg_pane_get_mark (pane, row, column);

  if (!state.is_loaded && self->cursor.in_window) {
    self->shows_unloaded = TRUE;
    wg_scene_add_cell (self->sheet->scene, mark < WG_MARK_READ ? wg_tiles_unloaded_cell (self, rect)
                                                               : wg_tiles_mistake_cell (self, rect));
    return;
  }

  gboolean is_read = self->has_phase_marks ? mark != WG_MARK_NONE
                                           : is_among_reads (self, style, row * pane->columns + column);
  gboolean is_stale = !self->cursor.in_window || !(is_of_this_phase (self, state.write) || is_read);
  WgColour hue = find_shared_hue (self, pane, state.write);
  WgCell cell = wg_pane_make_cell (
      rect, wg_tiles_shade (self, hue, is_stale ? WG_SHADE_EARLIER : self->sheet->palette->tint));
  if (!is_stale && is_padding (self, state.write)) {
    self->shows_padding = TRUE;
    cell.stroke = cell.fill;
    cell.stroke_width = pane->cell >= 12 ? 2 : 1;
    cell.fill = self->sheet->palette->neutral;
  }
  apply_mark (self, pane, hue, mark, &cell);
  wg_scene_add_cell (self->sheet->scene, cell);
  if (style->shows_values && state.has_value && self->cursor.in_window)
    draw_value (self, &cell, pane->array, state.bits, is_stale && mark == WG_MARK_NONE);
}

static void
draw_global_cell (WgTiles *self, const ArrayStyle *style, uint64_t row, uint64_t column)
{
  const WgPane *pane = style->pane;
  WgElementState state =
      wg_history_look_up (self->script, &self->cursor, pane->array, row * pane->columns + column);
  WgPaneMark mark = wg_pane_get_mark (pane, row, column);
  gboolean is_current =
      is_of_this_phase (self, state.write) || is_since (self, state.read, style->tile_phase);
  gboolean is_done = state.write.move != WG_NO_MOVE || state.read.move != WG_NO_MOVE;
  WgRect rect = wg_pane_box_rect (pane, (WgPaneBox){ row, column, row, column });
  WgCell cell = is_done || mark != WG_MARK_NONE
                    ? wg_pane_make_cell (
                          rect, wg_tiles_shade (self, pane->hue,
                                                is_current ? self->sheet->palette->tint : WG_SHADE_EARLIER))
                    : wg_tiles_later_cell (self, rect, pane->hue);

  apply_mark (self, pane, pane->hue, mark, &cell);
  wg_scene_add_cell (self->sheet->scene, cell);
  if (style->shows_values && state.has_value && (is_done || mark != WG_MARK_NONE))
    draw_value (self, &cell, pane->array, state.bits, !is_current && mark == WG_MARK_NONE);
}

/* The raster layer has the elements that the block never touches. */
static void
draw_global_row (WgTiles *self, const ArrayStyle *style, uint64_t row, WgPaneBox visible)
{
  const WgPane *pane = style->pane;
  uint64_t start = row * pane->columns;
  uint64_t touched = wg_history_next_touched (self->script, pane->array, start + visible.left);

  for (uint64_t column = visible.left; column <= visible.right; column++) {
    if (start + column == touched)
      touched = wg_history_next_touched (self->script, pane->array, touched + 1);
    else if (wg_pane_get_mark (pane, row, column) == WG_MARK_NONE)
      continue;
    draw_global_cell (self, style, row, column);
  }
}

/* Whether the buffers that the block reads hold only numbers of one or two digits. */
static gboolean
has_short_values (const WgScript *script)
{
  for (uint32_t array = 0; array < script->launch->n_buffers; array++)
    if (script->usages[array].reads > 0 && !script->usages[array].has_short_values)
      return FALSE;
  return TRUE;
}

static float
find_smallest_value_cell (const WgScript *script, uint32_t array)
{
  if (has_short_values (script))
    return WG_SMALLEST_DIGIT_CELL;
  return wg_element_is_float (wg_script_array (script, array)->element) ? SMALLEST_FLOAT_CELL
                                                                        : WG_SMALLEST_VALUE_CELL + 2;
}

static void
draw_cells (WgTiles *self, const WgPane *pane, WgPaneBox visible)
{
  const WgArrayUse *usage = &self->script->usages[pane->array];
  gboolean is_shared = wg_script_is_shared (self->script, pane->array);
  uint64_t n_visible = (visible.bottom - visible.top + 1) * (visible.right - visible.left + 1);
  ArrayStyle style = {
    .pane = pane,
    .shows_values = pane->cell >= find_smallest_value_cell (self->script, pane->array) &&
                    (MIN (n_visible, usage->reads + usage->writes) <= MOST_VALUES ||
                     pane->cell >= 2 * WG_SMALLEST_VALUE_CELL),
    .tile_phase = wg_tiles_find_tile_phase (self, pane->array),
    .reads = wg_script_find_extent (self->script, self->cursor.phase, pane->array, FALSE),
  };

  for (uint64_t row = visible.top; row <= visible.bottom; row++) {
    for (uint64_t column = visible.left;
         is_shared && column <= visible.right && row * pane->columns + column < pane->count; column++)
      draw_shared_cell (self, &style, row, column);
    if (!is_shared && pane->cell >= SMALLEST_GLOBAL_CELL && self->cursor.in_window)
      draw_global_row (self, &style, row, visible);
  }
}

static void
draw_slice_edges (WgTiles *self, const WgPane *pane, WgPaneBox visible)
{
  for (uint64_t row = visible.top + 1; pane->slice_rows > 0 && row <= visible.bottom; row++) {
    WgRect rect = wg_pane_box_rect (pane, (WgPaneBox){ row, visible.left, row, visible.right });

    if (row % pane->slice_rows == 0)
      wg_scene_fill (self->sheet->scene, (WgRect){ rect.x, rect.y - 1, rect.width, 1 }, 0,
                     self->sheet->palette->dim);
  }
}

static void
add_hits (WgTiles *self, const WgPane *pane, WgPaneBox box)
{
  WgHit hit = { .rect = wg_pane_box_rect (pane, box),
                .target = { .kind = WG_PICK_ELEMENT,
                            .array = pane->array,
                            .element = (int64_t) (box.top * pane->columns + box.left) },
                .columns = box.right - box.left + 1,
                .rows = box.bottom - box.top + 1,
                .stride = pane->columns };

  wg_scene_add_hit (self->sheet->scene, hit);
}

void
wg_tiles_draw_array (WgTiles *self, const WgPane *pane)
{
  WgScene *scene = self->sheet->scene;
  gboolean is_shared = wg_script_is_shared (self->script, pane->array);
  WgPaneBox visible;

  wg_tiles_draw_title (self, pane);
  if (pane->is_close_up)
    wg_tiles_draw_overview (self, pane);
  if (!wg_pane_find_visible (pane, wg_rect_inset (self->frame, -self->sheet->spacing), &visible))
    return;

  uint32_t outer = wg_scene_push_clip (scene, pane->rect);
  if (!is_shared)
    wg_tiles_draw_raster (self, pane, visible);
  draw_cells (self, pane, visible);
  wg_tiles_number_cells (self, pane, visible);
  draw_slice_edges (self, pane, visible);
  add_hits (self, pane, visible);
  wg_scene_pop_clip (scene, outer);

  outer = wg_scene_push_clip (scene, wg_rect_inset (pane->rect, -2));
  if (!is_shared)
    wg_tiles_outline_tile (self, pane);
  wg_scene_pop_clip (scene, outer);
  wg_tiles_number_rows (self, pane, visible);
}
