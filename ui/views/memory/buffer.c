/* An access to global memory, on the buffer itself: the lanes' elements, and the sectors around them. */
#include "ui/views/memory/matrix.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_MARKED_PARTS 4

static WgRect
part_rect (const WgMatrix *self, WgRulerPart rows, WgRulerPart columns)
{
  return wg_matrix_box (self, rows.first, (double) columns.first, rows.end - rows.first,
                        (double) (columns.end - columns.first));
}

static void
draw_elements (const WgMatrix *self)
{
  const WgSheet *sheet = self->diagram->sheet;
  int64_t filled = (int64_t) wg_array_count (self->array) % self->shape.n_columns;

  for (uint32_t i = 0; i < self->rows.n_parts; i++)
    for (uint32_t j = 0; j < self->columns.n_parts; j++) {
      WgRulerPart rows = self->rows.parts[i];
      WgRulerPart columns = self->columns.parts[j];
      WgRect rect = part_rect (self, rows, columns);

      wg_scene_fill (sheet->scene, rect, 0, sheet->palette->neutral);
      wg_scene_add_hit (sheet->scene,
                        (WgHit){ .rect = rect,
                                 .target = { .kind = WG_PICK_ELEMENT,
                                             .array = self->diagram->access.event->array,
                                             .element = rows.first * self->shape.n_columns + columns.first },
                                 .columns = (uint64_t) (columns.end - columns.first),
                                 .rows = (uint64_t) (rows.end - rows.first),
                                 .stride = (uint64_t) self->shape.n_columns });

      /* The last row of a wrapped buffer can be short. */
      if (filled > 0 && rows.end == self->shape.n_rows && columns.end > filled)
        wg_scene_fill (sheet->scene,
                       part_rect (self, (WgRulerPart){ rows.end - 1, rows.end },
                                  (WgRulerPart){ MAX (columns.first, filled), columns.end }),
                       0, sheet->palette->background);
    }
}

static void
draw_grid (const WgMatrix *self)
{
  const WgSheet *sheet = self->diagram->sheet;
  WgColour colour = wg_colour_fade (sheet->palette->background, 0.8);
  int64_t top = self->rows.parts[0].first;
  int64_t left = self->columns.parts[0].first;

  for (uint32_t i = 0; self->cell_height >= WG_SMALLEST_MATRIX_CELL && i < self->rows.n_parts; i++)
    for (int64_t row = self->rows.parts[i].first + 1; row < self->rows.parts[i].end; row++) {
      WgRect cell = wg_matrix_box (self, row, (double) left, 1, 1);
      wg_scene_fill (sheet->scene, (WgRect){ cell.x, cell.y, self->rect.width, 1 }, 0, colour);
    }
  for (uint32_t i = 0; self->cell_width >= WG_SMALLEST_MATRIX_CELL && i < self->columns.n_parts; i++)
    for (int64_t column = self->columns.parts[i].first + 1; column < self->columns.parts[i].end; column++) {
      WgRect cell = wg_matrix_box (self, top, (double) column, 1, 1);
      wg_scene_fill (sheet->scene, (WgRect){ cell.x, cell.y, 1, self->rect.height }, 0, colour);
    }
}

/* Only the buffer's own edges have a line, so an open side says that it goes on. */
static void
draw_edges (const WgMatrix *self)
{
  const WgSheet *sheet = self->diagram->sheet;
  WgColour colour = sheet->palette->faint;
  float left = roundf (self->rect.x) - 1;
  float top = roundf (self->rect.y) - 1;
  float right = roundf (self->rect.x + self->rect.width);
  float bottom = roundf (self->rect.y + self->rect.height);

  if (self->rows.parts[0].first == 0)
    wg_scene_fill (sheet->scene, (WgRect){ left, top, right - left + 1, 1 }, 0, colour);
  if (self->rows.parts[self->rows.n_parts - 1].end == self->rows.extent)
    wg_scene_fill (sheet->scene, (WgRect){ left, bottom, right - left + 1, 1 }, 0, colour);
  if (self->columns.parts[0].first == 0)
    wg_scene_fill (sheet->scene, (WgRect){ left, top, 1, bottom - top + 1 }, 0, colour);
  if (self->columns.parts[self->columns.n_parts - 1].end == self->columns.extent)
    wg_scene_fill (sheet->scene, (WgRect){ right, top, 1, bottom - top + 1 }, 0, colour);
}

/* A dashed line, like a fold in a map. */
static void
draw_break (const WgMatrix *self, WgPoint from, WgPoint dash, float length)
{
  const WgSheet *sheet = self->diagram->sheet;
  const uint32_t period = 12;

  for (uint32_t along = 0; (float) (along + period) <= length; along += period)
    wg_scene_fill (sheet->scene,
                   (WgRect){ roundf (from.x + dash.x * (float) along),
                             roundf (from.y + dash.y * (float) along), MAX (dash.x * (float) period / 2, 1),
                             MAX (dash.y * (float) period / 2, 1) },
                   0, sheet->palette->dim);
}

/* Many breaks are plain to see from the gaps alone. */
static void
draw_breaks (const WgMatrix *self)
{
  WgRect rect = self->rect;

  for (uint32_t i = 1; i < self->rows.n_parts && self->rows.n_parts <= MOST_MARKED_PARTS; i++) {
    float place = wg_ruler_place (&self->rows, self->rows.parts[i].first) - WG_RULER_BREAK / 2;
    draw_break (self, (WgPoint){ rect.x, rect.y + self->cell_height * place }, (WgPoint){ 1, 0 }, rect.width);
  }
  for (uint32_t i = 1; i < self->columns.n_parts && self->columns.n_parts <= MOST_MARKED_PARTS; i++) {
    float place = wg_ruler_place (&self->columns, self->columns.parts[i].first) - WG_RULER_BREAK / 2;
    draw_break (self, (WgPoint){ rect.x + self->cell_width * place, rect.y }, (WgPoint){ 0, 1 }, rect.height);
  }
}

static void
hatch_sector (const WgMatrix *self, int64_t start)
{
  WgDiagram *diagram = self->diagram;
  const char *tooltip = wg_diagram_describe_sector (diagram, start);
  int64_t end = MIN (start + WG_SECTOR_BYTES, (int64_t) self->array->bytes);

  while (start < end) {
    WgRect box = wg_matrix_take_box (self, &start, end);

    wg_scene_add_cell (diagram->sheet->scene, wg_diagram_unused_cell (diagram->sheet, box));
    wg_scene_add_tooltip (diagram->sheet->scene, box, tooltip);
  }
}

static void
outline_sector (const WgMatrix *self, int64_t start)
{
  const WgSheet *sheet = self->diagram->sheet;
  int64_t end = MIN (start + WG_SECTOR_BYTES, (int64_t) self->array->bytes);
  gboolean is_roomy = self->cell_height >= 2 * WG_SMALLEST_MATRIX_CELL;

  while (start < end) {
    WgRect box = wg_matrix_take_box (self, &start, end);

    /* Neighbours share a line. */
    box.width += 1;
    box.height += 1;
    wg_scene_outline (sheet->scene, box, 0, 1, wg_colour_fade (sheet->palette->text, is_roomy ? 0.75 : 0.3));
  }
}

static void
draw_lanes (const WgMatrix *self)
{
  WgDiagram *diagram = self->diagram;
  const WgAccessCost *access = &diagram->access;

  WG_FOR_EACH_LANE (lane, access->served) {
    int64_t start = access->addresses[lane];
    int64_t end = start + access->event->bytes;
    uint32_t lanes = wg_diagram_find_lanes_at (diagram, start);

    while (lane == wg_lanes_first (lanes) && start < end) {
      WgCell cell = { .rect = wg_matrix_take_box (self, &start, end),
                      .fill = wg_diagram_used_colour (diagram) };

      if (MIN (cell.rect.width, cell.rect.height) >= 2 * WG_SMALLEST_MATRIX_CELL)
        cell.rect = (WgRect){ cell.rect.x + 1, cell.rect.y + 1, cell.rect.width - 1, cell.rect.height - 1 };
      wg_diagram_draw_word (diagram, cell, lanes);
    }
  }
}

static WgRect
lane_rect (const WgMatrix *self, uint32_t lane)
{
  int64_t start = self->diagram->access.addresses[lane];

  return wg_matrix_take_box (self, &start, start + self->diagram->access.event->bytes);
}

/* Beside lanes that lie in one line, from the first to the last. */
static void
draw_arrow (const WgMatrix *self)
{
  const WgSheet *sheet = self->diagram->sheet;
  const WgAccessCost *access = &self->diagram->access;
  WgRect first = lane_rect (self, wg_lanes_first (access->served));
  WgRect last = lane_rect (self, WG_WARP_LANES - 1 - (uint32_t) __builtin_clz (access->served));
  gboolean is_level = TRUE;
  gboolean is_upright = TRUE;

  WG_FOR_EACH_LANE (lane, access->served) {
    is_level &= lane_rect (self, lane).y == first.y;
    is_upright &= lane_rect (self, lane).x == first.x;
  }

  const float head = 9;
  const float half = 4;
  WgPoint from = wg_rect_centre (first);
  WgPoint to = wg_rect_centre (last);
  float length = hypotf (to.x - from.x, to.y - from.y);
  if (is_level == is_upright || length < 2 * head)
    return;

  if (is_level)
    from.y = to.y = first.y + first.height + half + 2;
  else
    from.x = to.x = first.x + first.width + half + 1;

  WgPoint along = { (to.x - from.x) / length, (to.y - from.y) / length };
  WgPoint neck = { to.x - along.x * head, to.y - along.y * head };
  wg_scene_add_line (sheet->scene, from, neck, 2, sheet->palette->text);
  wg_scene_add_polygon (sheet->scene, (WgPolygon){ { { neck.x - along.y * half, neck.y + along.x * half },
                                                     { neck.x + along.y * half, neck.y - along.x * half },
                                                     to,
                                                     to },
                                                   sheet->palette->text });
}

/* A power of two, so that numbers of that @size in pixels fit between cells of that @pitch. */
static int64_t
choose_interval (float pitch, float size)
{
  int64_t every = 1;

  while ((float) every * pitch < size)
    every *= 2;
  return every;
}

static void
number_rows (const WgMatrix *self)
{
  WgSheet *sheet = self->diagram->sheet;
  float size = wg_matrix_number_size (sheet);
  int64_t every = choose_interval (self->cell_height, size * 1.5F);
  float free_from = -G_MAXFLOAT;

  for (uint32_t i = 0; i < self->rows.n_parts; i++) {
    WgRulerPart part = self->rows.parts[i];

    for (int64_t row = part.first; row < part.end; row++) {
      float y = self->rect.y + self->cell_height * (wg_ruler_place (&self->rows, row) + 0.5F);
      if (y < free_from || (row % every != 0 && part.end - part.first >= every))
        continue;

      wg_sheet_add_remark (sheet, wg_matrix_name_row (self, row), (WgPoint){ self->rect.x - 5, y }, 1, size,
                           0);
      free_from = y + size * 1.2F;
    }
  }
}

static void
number_columns (const WgMatrix *self)
{
  WgSheet *sheet = self->diagram->sheet;
  float size = wg_matrix_number_size (sheet);
  float widest =
      wg_font_measure (wg_matrix_name_column (self, self->shape.n_columns - 1), size, WG_FONT_PLAIN);
  int64_t every =
      self->shape.channels * choose_interval (self->cell_width * (float) self->shape.channels, widest + size);
  float free_from = -G_MAXFLOAT;

  for (uint32_t i = 0; i < self->columns.n_parts; i++) {
    WgRulerPart part = self->columns.parts[i];

    for (int64_t column = part.first; column < part.end; column++) {
      float x = self->rect.x + self->cell_width * (wg_ruler_place (&self->columns, column) + 0.5F);
      if (x < free_from || x + widest / 2 > self->rect.x + self->rect.width + WG_ARROW_ROOM ||
          (column % every != 0 && part.end - part.first >= every))
        continue;

      wg_sheet_add_remark (sheet, wg_matrix_name_column (self, column),
                           (WgPoint){ x, self->rect.y - size * 0.8F }, 0.5F, size, 0);
      free_from = x + widest + size / 2;
    }
  }
}

static void
draw_heading (const WgMatrix *self, WgRect room)
{
  WgScene *scene = self->diagram->sheet->scene;
  g_autofree char *course = wg_course_describe (&self->diagram->access, &self->shape);
  g_autofree char *shape = wg_array_format_shape (self->array);
  const char *detail = wg_scene_printf (scene, "%s", shape);

  if (self->shape.is_wrapped && self->shape.n_rows > 1)
    /* Translators: such as "360 int, in rows of 32". */
    detail = wg_scene_printf (scene, _ ("%s, in rows of %.0f"), shape, (double) self->shape.n_columns);
  wg_diagram_draw_subheading (self->diagram, room, course, detail);
}

void
wg_diagram_draw_matrix (WgDiagram *self, WgRect room)
{
  int64_t sectors[WG_WARP_LANES];
  uint32_t n_sectors = wg_diagram_list_sectors (self, sectors);
  WgMatrix matrix = wg_matrix_lay_out (self, sectors, n_sectors, room);

  draw_heading (&matrix, room);
  draw_elements (&matrix);
  for (uint32_t i = 0; i < n_sectors; i++)
    hatch_sector (&matrix, sectors[i] * WG_SECTOR_BYTES);
  draw_grid (&matrix);
  if (matrix.shape.is_matrix)
    draw_edges (&matrix);
  draw_breaks (&matrix);
  draw_lanes (&matrix);
  for (uint32_t i = 0; i < n_sectors; i++)
    outline_sector (&matrix, sectors[i] * WG_SECTOR_BYTES);
  draw_arrow (&matrix);
  number_rows (&matrix);
  number_columns (&matrix);
}
