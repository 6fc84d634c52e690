/* The numbers and names along the buffer's edges, and the note on what its cells say. */
#include "ui/views/mapping/picture.h"

#include <glib/gi18n.h>

#define TICK_GAP 6

static gboolean
is_wrapped (const WgMapping *self)
{
  return self->survey->layout.rank < 2 && self->survey->extent.row > 1;
}

static gboolean
has_rows (const WgMapping *self)
{
  return self->survey->layout.rank >= 2 || is_wrapped (self);
}

/* A wrapped buffer's rows are named by their first index, and its columns by what they add to that. */
static const char *
tick_text (const WgMapping *self, WgBufferAxis axis, int64_t position)
{
  if (is_wrapped (self) && axis == WG_AXIS_COLUMN)
    return wg_scene_printf (self->scene, "+%" G_GINT64_FORMAT, position);
  return wg_scene_printf (self->scene, "%" G_GINT64_FORMAT,
                          is_wrapped (self) ? position * self->survey->size.column : position);
}

static float
widest_tick (const WgMapping *self, WgBufferAxis axis, int64_t end)
{
  return (float) strlen (tick_text (self, axis, end - 1)) *
         wg_font_measure ("0", self->sheet->small_size, WG_FONT_PLAIN);
}

static float
line_height (const WgMapping *self)
{
  return self->sheet->small_size + 5;
}

static float
ticks_y (const WgMapping *self)
{
  return self->shown.y - line_height (self) / 2 - MAX (2, self->tag_lift - 1);
}

WgRect
wg_mapping_frame_inside_axes (const WgMapping *self, WgRect area)
{
  float left =
      has_rows (self) ? ceilf (widest_tick (self, WG_AXIS_ROW, self->survey->extent.row)) + TICK_GAP + 2 : 2;
  float top = 2 * line_height (self) + WG_MAX_TAG_LIFT - 2;

  return (WgRect){ area.x + left, area.y + top - (self->titles_below ? line_height (self) : 0),
                   MAX (1, area.width - left - 2), MAX (1, area.height - top - 2) };
}

/* Ticks fall on the edges of blocks where they can. */
static int64_t
tick_step (const WgMapping *self, WgBufferAxis axis, double room)
{
  const WgFit *fit = &self->survey->fit;
  int32_t index = fit->planar && fit->tiles ? wg_fit_find_index (fit, WG_FIRST_BLOCK_INDEX, axis) : -1;
  double cells = room / self->placement.scale;
  int64_t step = index >= 0 ? fit->steps[index] : 1;

  if (cells <= 1)
    return 1;
  /* If not every cell can have a number, fewer numbers with more space read better. */
  cells *= 1.6;
  while (step % 2 == 0 && (double) step >= 2 * cells)
    step /= 2;
  while ((double) step < cells)
    step *= 2;
  return step;
}

static void
draw_ticks (WgMapping *self, WgBufferAxis axis, WgRect area)
{
  gboolean across = axis == WG_AXIS_COLUMN;
  float size = self->sheet->small_size;
  int64_t first = across ? self->first.column : self->first.row;
  int64_t end = across ? self->end.column : self->end.row;
  int64_t step = tick_step (self, axis, across ? widest_tick (self, axis, end) + TICK_GAP : size + 3);
  int64_t length = across ? self->survey->size.column : self->survey->size.row;

  for (int64_t tick = (first + step - 1) / step * step; tick < end; tick += step) {
    WgPoint centre = wg_rect_centre (wg_mapping_rect (
        self, (WgSpot){ 0, across ? self->first.row : tick, across ? tick : self->first.column }, 1, 1));
    WgLabel label = { .text = tick_text (self, axis, tick),
                      .size = size,
                      .colour = tick < length ? self->palette->dim : self->palette->faint };
    /* The number of a thin first row stays clear of the first column's. */
    float row_y = MAX (centre.y, self->shown.y + size * 0.3F);
    label.at = across ? (WgPoint){ centre.x, ticks_y (self) } : (WgPoint){ self->shown.x - TICK_GAP, row_y };
    label.align = across ? 0.5F : 1;

    WgRect bounds = wg_font_label_bounds (&label);
    WgPoint probe = across ? (WgPoint){ centre.x, self->shown.y } : (WgPoint){ self->shown.x, centre.y };
    if (wg_rect_contains (wg_rect_inset (self->shown, -1), probe) &&
        bounds.x + bounds.width <= area.x + area.width + TICK_GAP)
      wg_scene_add_label (self->scene, label);
  }
}

/* Which of the launch's x, y and z runs along @axis. NULL if none does; without a fit, the usual one. */
static const char *
launch_axis (const WgMapping *self, WgBufferAxis axis)
{
  static const char *const letters[] = { "x", "y", "z" };
  const WgFit *fit = &self->survey->fit;
  int32_t thread = fit->planar ? wg_fit_find_index (fit, 0, axis) : -1;
  int32_t block = fit->planar ? wg_fit_find_index (fit, WG_FIRST_BLOCK_INDEX, axis) : -1;

  if (thread >= 0 && block >= 0 && block - WG_FIRST_BLOCK_INDEX != thread)
    return wg_scene_printf (self->scene, "threadIdx.%s, blockIdx.%s", letters[thread],
                            letters[block - WG_FIRST_BLOCK_INDEX]);
  if (thread >= 0)
    return letters[thread];
  if (block >= 0)
    return wg_scene_printf (self->scene, "blockIdx.%s", letters[block - WG_FIRST_BLOCK_INDEX]);
  if ((fit->exact && fit->planar) || (axis == WG_AXIS_ROW && self->grid.y == 1 && self->block.y == 1))
    return NULL;
  return axis == WG_AXIS_COLUMN ? "x" : "y";
}

static const char *
axis_title (const WgMapping *self, WgBufferAxis axis, const char *name)
{
  const char *index = launch_axis (self, axis);
  return index != NULL ? wg_scene_printf (self->scene, "%s, %s", index, name) : name;
}

static const char *
axes_title (const WgMapping *self)
{
  if (self->survey->layout.rank >= 2)
    return wg_scene_printf (self->scene, "%s ↓     %s →", axis_title (self, WG_AXIS_ROW, _ ("row")),
                            axis_title (self, WG_AXIS_COLUMN, _ ("column")));

  /* In a histogram, say, the index has nothing to do with x. */
  gboolean follows_x = wg_fit_find_index (&self->survey->fit, 0, WG_AXIS_COLUMN) == 0;
  const char *title = follows_x ? _ ("x, index →") : _ ("index →");
  const char *width = wg_scene_printf (self->scene, "%" G_GINT64_FORMAT, self->survey->size.column);
  if (is_wrapped (self))
    return wg_scene_printf (self->scene, _ ("%s    in rows of %s"), title, width);
  return title;
}

static const char *
label_note (const WgMapping *self)
{
  switch (self->cell_text) {
  case WG_COLOURING_VALUE:
    return _ ("cells show values");
  case WG_COLOURING_READS:
    return _ ("cells show times read");
  case WG_COLOURING_SM:
    return _ ("cells show SM numbers");
  default:
    if (self->block.z > 1)
      return _ ("cells show threadIdx.x,y,z");
    return self->block.y > 1 ? _ ("cells show threadIdx.x,y") : _ ("cells show threadIdx.x");
  }
}

/* When cells are too small to draw singly, each block's box on an input is filled in, even if the block reads
 * few of its elements. This is how many elements the box has for each one that is read. */
static double
elements_per_read (const WgFit *fit)
{
  double box =
      (double) fit->block_size.on[0] * (double) fit->block_size.on[1] * (double) fit->block_size.on[2];
  return round (box / (double) (wg_dim3_volume (fit->block) * fit->n_repeats));
}

static const char *
detail_note (const WgMapping *self)
{
  const WgLayer *layer = &self->layer;

  if (self->label_size > 0)
    return label_note (self);
  if (!self->by_owner || (!self->survey->written && !self->survey->fit.tiles))
    return NULL;
  if (self->dense && !self->survey->written && elements_per_read (&self->survey->fit) >= 2)
    return wg_scene_printf (self->scene, _ ("only one element in %.0f is read"),
                            elements_per_read (&self->survey->fit));
  if (layer->sample_bits > 0)
    return _ ("each patch shows the SM of its first block");
  if (layer->colouring != WG_COLOURING_BLOCK && self->survey->written)
    return layer->blur > WG_WHOLE / 2 ? _ ("zoom in to tell the colours apart") : NULL;

  WgDim3 group = { MIN (self->grid.x, (uint64_t) 1 << layer->group_bits[0]),
                   MIN (self->grid.y, (uint64_t) 1 << layer->group_bits[1]),
                   MIN (self->grid.z, (uint64_t) 1 << layer->group_bits[2]) };
  g_autofree char *size = wg_dim3_format_size (group);
  if (wg_dim3_volume (group) > 1 && wg_dim3_volume (group) == wg_dim3_volume (self->grid))
    return _ ("zoom in to tell the blocks apart");
  return wg_dim3_volume (group) > 1 ? wg_scene_printf (self->scene, _ ("each patch is %s blocks"), size)
                                    : NULL;
}

void
wg_mapping_draw_axes (WgMapping *self, WgRect area)
{
  const float apart = 20;
  /* A single element needs no axes and no note. */
  if (self->survey->extent.row == 1 && self->survey->extent.column == 1)
    return;

  float size = self->sheet->small_size;
  float indent = has_rows (self) ? widest_tick (self, WG_AXIS_ROW, self->end.row) + TICK_GAP : 0;
  WgLabel title = { axes_title (self),
                    { self->shown.x - indent, ticks_y (self) - line_height (self) + 1 },
                    0,
                    size,
                    area.width,
                    WG_FONT_PLAIN,
                    self->palette->dim };
  WgLabel note = { detail_note (self), title.at, 1, size, 0, WG_FONT_PLAIN, self->palette->dim };
  float title_width = wg_font_label_bounds (&title).width;
  float note_width = note.text != NULL ? wg_font_label_bounds (&note).width + apart : 0;

  if (title_width + note_width > area.width) {
    note.text = NULL;
    note_width = 0;
  }
  title.at.x = MAX (area.x, MIN (title.at.x, area.x + area.width - title_width - note_width));
  note.at.x = MAX (self->shown.x + self->shown.width, title.at.x + title_width + note_width);
  if (self->titles_below)
    title.at.y = note.at.y = self->shown.y + self->shown.height + line_height (self) / 2 + 4;
  wg_scene_add_label (self->scene, title);
  wg_scene_add_label (self->scene, note);

  draw_ticks (self, WG_AXIS_COLUMN, area);
  if (has_rows (self))
    draw_ticks (self, WG_AXIS_ROW, area);
}
