/* Draws a launch's grid, block and arrays as tables of plain cells, all of one size. */
#include "ui/lessons/givens.h"

#include "ui/views/script/access-cost.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_ARRAYS 5
#define MAX_TABLES (MAX_ARRAYS + 2)
/* A table with more cells on a side is drawn as one slab, whose longer side is SLAB_CELLS long. */
#define MAX_SIDE 64
#define SLAB_CELLS 8
/* In sizes of the text. */
#define LARGEST_CELL 3.6F
#define SMALLEST_CELL_PIXELS 2
#define SMALLEST_TEXT_PIXELS 7

typedef struct {
  const char *title;
  const char *detail;
  uint64_t rows;
  uint64_t columns;
  uint64_t count; /* of its cells; the last row may be short */
  uint64_t first_row;
  uint64_t first_column;
  uint64_t row_step; /* what a row's number is multiplied by: a long vector is folded into rows */
  float roundness;
  WgColour hue;
  int64_t marks[WG_WARP_LANES]; /* cells that stand out, counted row by row; negative for none */
  uint32_t n_marks;
  gboolean numbers_marks;
  WgRect rect; /* with its heading and its axes */
} Table;

typedef struct {
  WgSheet sheet;
  Table tables[MAX_TABLES];
  uint32_t n_tables;
  uint32_t n_of_launch; /* these come first, on a line of their own */
  float cell;
} Givens;

/* What to draw */

static const char *
keep (Givens *self, char *text)
{
  g_autofree char *owned = text;
  return wg_scene_printf (self->sheet.scene, "%s", owned);
}

static Table *
add_table (Givens *self, const char *title, const char *detail, uint64_t rows, uint64_t columns)
{
  Table *table = &self->tables[self->n_tables++];
  gboolean is_folded = rows == 1 && columns > WG_WARP_LANES;

  *table = (Table){ title,          detail,        MAX (rows, 1),      MAX (columns, 1),
                    rows * columns, .row_step = 1, .roundness = 0.12F, .hue = self->sheet.palette->dim };
  if (is_folded) {
    table->columns = table->row_step = columns > WG_WARP_LANES * WG_WARP_LANES ? MAX_SIDE : WG_WARP_LANES;
    table->rows = (columns + table->columns - 1) / table->columns;
  }
  return table;
}

static Table *
add_dims (Givens *self, const char *title, const char *format, WgDim3 size, WgOptionalIndex chosen)
{
  g_autofree char *text = wg_dim3_format_size (size);
  Table *table = add_table (self, title, wg_scene_printf (self->sheet.scene, format, text), size.y, size.x);

  if (chosen.is_given && chosen.index.x < size.x && chosen.index.y < size.y)
    table->marks[table->n_marks++] = (int64_t) (chosen.index.y * size.x + chosen.index.x);
  return table;
}

static Table *
add_array (Givens *self, const WgArray *array)
{
  const char *shape = keep (self, wg_array_format_shape (array));

  if (array->space == WG_SPACE_SHARED)
    shape = wg_scene_printf (self->sheet.scene, _ ("%s, shared"), shape);
  return add_table (self, array->name, shape, array->shape[0] * array->shape[1], array->shape[2]);
}

static void
add_launch (Givens *self, const WgLessonStep *step, const WgReport *report)
{
  add_dims (self, _ ("Grid"), wg_dim3_volume (report->grid) == 1 ? _ ("%s block") : _ ("%s blocks"),
            report->grid, step->destination.block);
  add_dims (self, _ ("Each block"), wg_dim3_volume (report->block) == 1 ? _ ("%s thread") : _ ("%s threads"),
            report->block, step->destination.thread)
      ->roundness = 0.5F;
  self->n_of_launch = self->n_tables;
}

/* A view of the grid is about one buffer, and the others are about all the arrays. */
static void
add_arrays (Givens *self, const WgLessonStep *step, const WgRun *run, const WgViewState *state)
{
  gboolean wants_one = step->bookmark.page != WG_PAGE_TIMING && state->view->timeline->spans_grid;

  for (uint32_t i = 0; i < run->launch->n_arrays && self->n_tables < MAX_TABLES; i++) {
    const WgArray *array = &run->launch->arrays[i].array;
    if (wants_one ? i == wg_view_state_buffer (state, run) : array->rank > 0)
      add_array (self, array)->hue = wg_palette_array (self->sheet.palette, i);
  }
}

/* Of an array too large to draw, it keeps the part that begins at the first of the lanes. */
static void
add_access (Givens *self, const WgScript *script, const WgEvent *event)
{
  WgAccessCost access = wg_access_cost_measure (script, event);
  Table *table = add_array (self, access.array);
  uint64_t columns = table->columns;
  uint64_t element_bytes = access.array->bytes / MAX (wg_array_count (access.array), 1);
  uint64_t lowest = UINT64_MAX;
  uint64_t highest = 0;

  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++) {
    gboolean is_served = (access.served >> lane & 1) != 0;
    table->marks[lane] = is_served ? event->offsets[lane] / (int64_t) MAX (element_bytes, 1) : -1;
    lowest = MIN (lowest, (uint64_t) table->marks[lane]);
    highest = is_served ? MAX (highest, (uint64_t) table->marks[lane]) : highest;
  }
  if (columns > MAX_SIDE) {
    table->columns = MAX_SIDE;
    table->first_column = MIN (lowest % columns, columns - MAX_SIDE);
  }
  if (table->rows > WG_WARP_LANES && access.served != 0) {
    uint64_t rows = MIN (CLAMP (highest / columns - lowest / columns + 1, SLAB_CELLS, MAX_SIDE), table->rows);
    table->first_row = MIN (lowest / columns, table->rows - rows);
    table->rows = rows;
  }
  table->count = MIN (table->count - table->first_row * columns, table->rows * table->columns);
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++) {
    uint64_t row = (uint64_t) table->marks[lane] / columns - table->first_row;
    uint64_t column = (uint64_t) table->marks[lane] % columns - table->first_column;
    gboolean is_shown = table->marks[lane] >= 0 && row < table->rows && column < table->columns;
    table->marks[lane] = is_shown ? (int64_t) (row * table->columns + column) : -1;
  }
  table->n_marks = WG_WARP_LANES;
  table->numbers_marks = TRUE;
  wg_sheet_add_heading (&self->sheet, keep (self, wg_access_cost_describe_access (&access, script)),
                        _ ("each lane is on the element that it asks for"));
}

/* Where */

static gboolean
is_slab (const Table *table)
{
  return MAX (table->rows, table->columns) > MAX_SIDE;
}

static float
measure_heading (const Givens *self, const Table *table)
{
  return wg_font_measure (table->title, self->sheet.text_size, WG_FONT_BOLD) + self->sheet.text_size +
         wg_font_measure (table->detail, self->sheet.text_size, WG_FONT_PLAIN);
}

/* The room for the heading and the axes. */
static WgPoint
measure_margins (const Givens *self, const Table *table)
{
  return (WgPoint){ self->sheet.small_size * (table->row_step > 1 || table->first_row > 0 ? 3.5F : 2),
                    self->sheet.text_size * 1.8F + self->sheet.small_size * 1.5F };
}

static WgPoint
measure_cells (const Givens *self, const Table *table)
{
  float scale = is_slab (table) ? SLAB_CELLS / (float) MAX (table->rows, table->columns) : 1;
  gboolean is_vector = is_slab (table) && table->row_step > 1;

  if (is_vector)
    return (WgPoint){ SLAB_CELLS * self->cell, self->cell };
  return (WgPoint){ MAX ((float) table->columns * scale, 1) * self->cell,
                    MAX ((float) table->rows * scale, 1) * self->cell };
}

/* Sets the tables in centred lines, like words. FALSE if they do not fit. */
static gboolean
flow (Givens *self)
{
  WgRect area = self->sheet.area;
  float gap = 2 * self->sheet.text_size;
  float y = 0;
  gboolean fits = TRUE;

  for (uint32_t first = 0, end = 0; first < self->n_tables; first = end) {
    float x = 0;
    float height = 0;
    for (; end < self->n_tables && (end == first || end != self->n_of_launch); end++) {
      Table *table = &self->tables[end];
      WgPoint margins = measure_margins (self, table);
      WgPoint cells = measure_cells (self, table);
      table->rect =
          (WgRect){ x, y, margins.x + MAX (cells.x, measure_heading (self, table)), margins.y + cells.y };
      if (end > first && x + table->rect.width > area.width)
        break;
      fits &= margins.x + cells.x <= area.width;
      x += table->rect.width + gap;
      height = MAX (height, table->rect.height);
    }
    for (uint32_t i = first; i < end; i++)
      self->tables[i].rect.x += area.x + MAX (area.width - x + gap, 0) / 2;
    y += height + gap / 2;
  }
  y -= gap / 2;
  for (uint32_t i = 0; i < self->n_tables; i++)
    self->tables[i].rect.y += area.y + MAX (area.height - y, 0) / 2;
  return fits && y <= area.height;
}

/* Drawing */

static WgRect
locate_cell (const Givens *self, const Table *table, WgPoint origin, uint64_t index)
{
  uint64_t row = index / table->columns;
  float side = self->cell - (self->cell >= 16 ? 2 : 1);

  return (WgRect){ origin.x + (float) (index % table->columns) * self->cell,
                   origin.y + (float) row * self->cell, side, side };
}

/* Numbers every row and column, or every second, fourth and so on. */
static void
draw_axes (Givens *self, const Table *table, WgPoint origin)
{
  WgSheet *sheet = &self->sheet;
  float size = sheet->small_size;
  uint64_t every = 1;

  while ((float) every * self->cell < size * (table->first_column > 0 ? 3.5F : 1.7F))
    every *= 2;
  for (uint64_t i = 0; i < table->columns; i += every)
    wg_sheet_add_remark (sheet, wg_scene_printf (sheet->scene, "%" G_GUINT64_FORMAT, table->first_column + i),
                         (WgPoint){ origin.x + ((float) i + 0.5F) * self->cell - 1, origin.y - size * 0.8F },
                         0.5F, size, 0);
  for (uint64_t i = 0; i < table->rows && table->rows > 1; i += every)
    wg_sheet_add_remark (
        sheet, wg_scene_printf (sheet->scene, "%" G_GUINT64_FORMAT, (table->first_row + i) * table->row_step),
        (WgPoint){ origin.x - size / 2, origin.y + ((float) i + 0.5F) * self->cell - 1 }, 1, size, 0);
}

static void
draw_marks (Givens *self, const Table *table, WgPoint origin)
{
  WgColour hue = self->sheet.palette->hues[0];
  float size = MIN (self->sheet.text_size, self->cell * 0.62F);

  for (uint32_t i = 0; i < table->n_marks; i++) {
    gboolean is_first_there = table->marks[i] >= 0;
    for (uint32_t k = 0; k < i; k++)
      is_first_there &= table->marks[k] != table->marks[i];
    if (!is_first_there)
      continue;

    WgRect rect = locate_cell (self, table, origin, (uint64_t) table->marks[i]);
    wg_scene_fill (self->sheet.scene, rect, rect.width * table->roundness, hue);
    if (table->numbers_marks && size >= SMALLEST_TEXT_PIXELS)
      wg_scene_add_label (self->sheet.scene,
                          (WgLabel){ wg_scene_printf (self->sheet.scene, "%u", i), wg_rect_centre (rect),
                                     0.5F, size, 0, WG_FONT_PLAIN, wg_colour_ink (hue) });
  }
}

static void
draw_table (Givens *self, const Table *table)
{
  WgSheet *sheet = &self->sheet;
  WgPoint margins = measure_margins (self, table);
  WgPoint origin = { roundf (table->rect.x + margins.x), roundf (table->rect.y + margins.y) };
  WgColour fill = wg_colour_mix (sheet->palette->background, table->hue, 0.22);

  wg_sheet_draw_heading (sheet,
                         (WgRect){ origin.x, table->rect.y, table->rect.width, sheet->text_size * 1.8F },
                         table->title, table->detail);
  if (is_slab (table)) {
    WgPoint cells = measure_cells (self, table);
    wg_scene_fill (sheet->scene, (WgRect){ origin.x, origin.y - sheet->small_size, cells.x, cells.y }, 3,
                   fill);
    return;
  }
  for (uint64_t i = 0; i < table->count; i++) {
    WgRect rect = locate_cell (self, table, origin, i);
    wg_scene_fill (sheet->scene, rect, rect.width * table->roundness, fill);
  }
  draw_axes (self, table, origin);
  draw_marks (self, table, origin);
}

gboolean
wg_givens_apply_to (const WgLessonStep *step)
{
  return !wg_lesson_step_is_text_alone (step) &&
         (step->bookmark.page != WG_PAGE_TIMING || step->chart == WG_CHART_WHY);
}

static const WgEvent *
find_access (const WgStage *stage, const WgViewState *state)
{
  if (stage == NULL || stage->script == NULL || !state->view->shows_one_access)
    return NULL;

  WgCursor cursor = wg_script_locate (stage->script, state->playhead);
  uint32_t move = wg_script_find_access (stage->script, &cursor);
  return move != WG_NO_MOVE ? wg_script_move (stage->script, move)->event : NULL;
}

WgScene *
wg_givens_draw (const WgLessonStep *step, const WgReport *report, const WgStage *stage,
                const WgViewState *state, const WgViewport *viewport)
{
  Givens self = { wg_sheet_new (viewport) };
  const WgEvent *access = find_access (stage, state);

  if (viewport->titled)
    wg_sheet_add_title (&self.sheet, report, NULL);
  if (access != NULL)
    add_access (&self, stage->script, access);
  else
    add_launch (&self, step, report);
  if (access == NULL && stage != NULL)
    add_arrays (&self, step, stage->run, state);

  self.cell = floorf (LARGEST_CELL * self.sheet.text_size);
  while (!flow (&self) && self.cell > SMALLEST_CELL_PIXELS)
    self.cell--;
  for (uint32_t i = 0; i < self.n_tables; i++)
    draw_table (&self, &self.tables[i]);
  return self.sheet.scene;
}
