/* Chooses the rows and columns to show around an access, and the size of their cells. */
#include "ui/views/memory/matrix.h"

#include <math.h>

/* So many rows and columns are shown whichever way the warp goes, so that both ways have one scale. */
#define USUAL_CELLS 34
/* A matrix up to this many times that size is shown whole. */
#define WHOLE_SLACK 1.45F
/* In cells. */
#define LONGEST_RULER 136.0F
/* In sizes of the text. */
#define LARGEST_CELL 2.6F
/* Spare room makes cells up to this many times as wide as they are high, or the other way round. */
#define MOST_STRETCH 1.5F
/* Rows this short, such as structs, can be stretched further. */
#define NARROW_COLUMNS 8
#define MOST_NARROW_STRETCH 6.0F

float
wg_matrix_number_size (const WgSheet *sheet)
{
  return sheet->small_size - 2;
}

const char *
wg_matrix_name_row (const WgMatrix *self, int64_t row)
{
  WgScene *scene = self->diagram->sheet->scene;
  int64_t slice_rows = (int64_t) self->array->shape[1];

  if (self->array->rank == 3 && self->shape.n_rows != (int64_t) self->array->shape[0])
    return wg_scene_printf (scene, "%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT, row / slice_rows,
                            row % slice_rows);
  return wg_scene_printf (scene, "%" G_GINT64_FORMAT,
                          self->shape.is_wrapped ? row * self->shape.n_columns : row);
}

const char *
wg_matrix_name_column (const WgMatrix *self, int64_t column)
{
  return wg_scene_printf (self->diagram->sheet->scene, "%s%" G_GINT64_FORMAT,
                          self->shape.is_wrapped ? "+" : "", column / self->shape.channels);
}

static WgMatrix
make_matrix (WgDiagram *diagram, uint32_t array)
{
  WgMatrix self = { diagram, wg_script_array (diagram->script, array),
                    wg_rows_find (diagram->script, array) };

  self.element_bytes = wg_element_bytes (self.array->element);
  self.row_bytes = self.shape.n_columns * self.element_bytes;
  self.rows.extent = self.shape.n_rows;
  self.columns.extent = self.shape.n_columns;
  return self;
}

static float
measure_row_names (const WgMatrix *self)
{
  g_autofree char *widest = g_strdup (wg_matrix_name_row (self, self->shape.n_rows - 1));

  return ceilf (wg_font_measure (g_strdelimit (widest, "123456789", '0'),
                                 wg_matrix_number_size (self->diagram->sheet), WG_FONT_PLAIN)) +
         6;
}

/* What the heading and the numbers leave of @room. */
static WgRect
find_cell_room (const WgMatrix *self, WgRect room)
{
  const WgSheet *sheet = self->diagram->sheet;
  float left = measure_row_names (self);
  float top = wg_diagram_subheading_height (sheet) + roundf (wg_matrix_number_size (sheet) * 1.4F);

  return (WgRect){ room.x + left, room.y + top, MAX (room.width - left - WG_ARROW_ROOM, 1),
                   MAX (room.height - top - WG_ARROW_ROOM, 1) };
}

static float
usual_length (int64_t extent)
{
  return (float) extent <= USUAL_CELLS * WHOLE_SLACK ? (float) extent : USUAL_CELLS;
}

static float
fit_cell (const WgSheet *sheet, WgRect room, float n_columns, float n_rows)
{
  return MIN (MIN (room.width / n_columns, room.height / n_rows), sheet->text_size * LARGEST_CELL);
}

static gboolean
is_buffer_in_use (const WgScript *script, uint32_t array)
{
  return !wg_script_is_shared (script, array) &&
         script->usages[array].reads + script->usages[array].writes > 0;
}

float
wg_diagram_measure_matrix_height (WgDiagram *self, WgRect room)
{
  float height = 0;

  for (uint32_t array = 0; array < self->script->launch->n_arrays; array++) {
    if (!is_buffer_in_use (self->script, array))
      continue;

    WgMatrix matrix = make_matrix (self, array);
    WgRect cells = find_cell_room (&matrix, room);
    float side = MIN (cells.width / usual_length (matrix.shape.n_columns),
                      self->sheet->text_size * LARGEST_CELL * self->zoom);
    height = MAX (height, cells.y - room.y + side * (float) matrix.shape.n_rows + WG_ARROW_ROOM);
  }
  return roundf (height + self->sheet->spacing);
}

float
wg_diagram_measure_matrix_cells (WgDiagram *self, WgRect room)
{
  float side = G_MAXFLOAT;

  for (uint32_t array = 0; array < self->script->launch->n_arrays; array++) {
    if (!is_buffer_in_use (self->script, array))
      continue;

    WgMatrix matrix = make_matrix (self, array);
    side = MIN (side, fit_cell (self->sheet, find_cell_room (&matrix, room),
                                usual_length (matrix.shape.n_columns), usual_length (matrix.shape.n_rows)));
  }
  return side;
}

/* Where the sector that starts at @start ends, or the buffer if that is sooner. */
static int64_t
end_of_sector (const WgMatrix *self, int64_t start)
{
  return MIN (start + WG_SECTOR_BYTES, self->shape.n_rows * self->row_bytes);
}

static void
add_sector_to_rulers (WgMatrix *self, int64_t start)
{
  int64_t first = start / self->element_bytes;
  int64_t last = (end_of_sector (self, start) - 1) / self->element_bytes;
  int64_t length = self->shape.n_columns;
  int64_t n_rows = last / length - first / length + 1;

  wg_ruler_add (&self->rows, first / length, last / length + 1);
  wg_ruler_add (&self->columns, n_rows > 2 ? 0 : first % length, n_rows > 1 ? length : last % length + 1);
  if (n_rows > 1)
    wg_ruler_add (&self->columns, 0, last % length + 1);
}

static float
choose_length (WgRuler *ruler, float pixels)
{
  wg_ruler_join (ruler, MIN (pixels / WG_SMALLEST_MATRIX_CELL, LONGEST_RULER));
  return MAX (wg_ruler_length (ruler), usual_length (ruler->extent));
}

static void
fill_room (WgMatrix *self, WgRect room)
{
  WgSheet *sheet = self->diagram->sheet;
  float largest = sheet->text_size * LARGEST_CELL * self->diagram->zoom;
  float n_columns = choose_length (&self->columns, room.width);
  float n_rows = choose_length (&self->rows, room.height);
  float width = MIN (room.width / n_columns, largest);
  float height = MIN (room.height / n_rows, largest);
  float side = MIN (width, height);

  sheet->own.cell_pixels = side;
  if (sheet->shared.cell_pixels > 0)
    side = MIN (side, MAX ((float) sheet->shared.cell_pixels, WG_SMALLEST_MATRIX_CELL));

  /* Cells stay square while there is more of the matrix to fill the room with. */
  float stretch = self->shape.n_columns <= NARROW_COLUMNS ? MOST_NARROW_STRETCH : MOST_STRETCH;
  float whole_width = CLAMP (room.width / (float) self->shape.n_columns, side, side * stretch);
  float whole_height = CLAMP (room.height / (float) self->shape.n_rows, side, side * MOST_STRETCH);
  self->cell_width = MIN (width, MAX (whole_width, 2 * WG_SMALLEST_MATRIX_CELL));
  self->cell_height = MIN (height, MAX (whole_height, 2 * WG_SMALLEST_MATRIX_CELL));

  wg_ruler_widen (&self->columns, MIN (room.width / self->cell_width, LONGEST_RULER));
  wg_ruler_widen (&self->rows, MIN (room.height / self->cell_height, LONGEST_RULER));
  self->rect = (WgRect){ room.x, room.y, wg_ruler_length (&self->columns) * self->cell_width,
                         wg_ruler_length (&self->rows) * self->cell_height };
}

WgMatrix
wg_matrix_lay_out (WgDiagram *diagram, const int64_t *sectors, uint32_t n_sectors, WgRect room)
{
  WgMatrix self = make_matrix (diagram, diagram->access.event->array);

  for (uint32_t i = 0; i < n_sectors; i++)
    add_sector_to_rulers (&self, sectors[i] * WG_SECTOR_BYTES);
  fill_room (&self, find_cell_room (&self, room));
  return self;
}

WgRect
wg_matrix_box (const WgMatrix *self, int64_t row, double column, int64_t n_rows, double n_columns)
{
  float x = self->rect.x + self->cell_width * (wg_ruler_place (&self->columns, (int64_t) column) +
                                               (float) (column - floor (column)));
  float y = self->rect.y + self->cell_height * wg_ruler_place (&self->rows, row);

  return (WgRect){ roundf (x), roundf (y),
                   MAX (roundf (x + self->cell_width * (float) n_columns) - roundf (x), 1),
                   MAX (roundf (y + self->cell_height * (float) n_rows) - roundf (y), 1) };
}

WgRect
wg_matrix_take_box (const WgMatrix *self, int64_t *start, int64_t end)
{
  int64_t row = *start / self->row_bytes;
  int64_t offset = *start % self->row_bytes;
  int64_t bytes = MIN (end - *start, self->row_bytes - offset);
  int64_t n_rows = offset == 0 ? MAX ((end - *start) / self->row_bytes, 1) : 1;

  *start += bytes * n_rows;
  return wg_matrix_box (self, row, (double) offset / (double) self->element_bytes, n_rows,
                        (double) bytes / (double) self->element_bytes);
}
