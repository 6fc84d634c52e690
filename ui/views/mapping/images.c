/* Draws an image in its own colours, before and after the kernel, with the block in focus on both. */
#include "ui/views/mapping/picture.h"

#include <glib/gi18n.h>

#define LARGEST_FITTED_SCALE 48
#define MIN_WHOLE_SCALE 8
#define MIN_BLOCK_PIXELS 14
#define TICK_GAP 6
#define USUAL_TICK_STEP 16
#define ARROW_ROOM 44

/* One side of the pair. Its rows and columns are the image's pixels. */
typedef struct {
  const WgPairedImage *source;
  gboolean is_after;
  gboolean is_shown; /* it is the buffer that was surveyed, and can be clicked */
  double rows;       /* with the threads that overhang the image */
  double columns;
  WgLens lens;
  WgPlacement placement;
  WgRect visible; /* the part of the image that is on screen */
} Pane;

/* A box of pixels. */
typedef struct {
  int64_t top, left, rows, columns;
} Box;

static Pane
make_pane (const WgMapping *self, const WgPairedImage *source)
{
  const WgSurvey *survey = self->survey;
  gboolean is_after = source == &survey->images.after;
  Pane pane = { source, is_after, !is_after == !survey->written, (double) source->image.rows,
                (double) source->image.columns };

  /* Images of one size get the same room, so that their pixels line up. */
  if (self->by_owner && source->image.rows == survey->image.rows &&
      source->image.columns == survey->image.columns) {
    pane.rows = (double) survey->extent.row;
    pane.columns = ceil ((double) survey->extent.column / survey->image.pixel_step);
  }
  return pane;
}

/* The room that the heading and the numbers take, above a pane and to its left. */
static WgPoint
measure_margins (const WgMapping *self, const Pane *pane)
{
  const WgSheet *sheet = self->sheet;
  const char *widest = wg_scene_printf (self->scene, "%.0f", pane->rows);
  return (WgPoint){ ceilf (wg_font_measure (widest, sheet->small_size, WG_FONT_PLAIN)) + TICK_GAP + 2,
                    ceilf (sheet->text_size * 1.8F + sheet->small_size + TICK_GAP) };
}

static double
fit_scale (const WgMapping *self, const Pane *pane, WgRect room)
{
  WgPoint margins = measure_margins (self, pane);
  double scale = MIN (MAX (1, room.width - margins.x - 2) / pane->columns,
                      MAX (1, room.height - margins.y - 2) / pane->rows);
  return scale >= MIN_WHOLE_SCALE ? floor (MIN (scale, LARGEST_FITTED_SCALE * self->growth)) : scale;
}

/* Where it is on screen, in whole pixels. Like wg_mapping_rect, it does not go far off screen. */
static WgRect
place_box (const Pane *pane, Box box)
{
  WgMapping placed = { .placement = pane->placement, .columns_per_cell = 1 };
  return wg_mapping_rect (&placed, (WgSpot){ 0, box.top, box.left }, box.rows, box.columns);
}

/* @align is where in @room the pane goes if it does not fill it, from 0 to 1 along each axis. */
static void
place_pane (const WgMapping *self, Pane *pane, WgRect room, WgPoint align)
{
  const WgCamera *camera = &self->state->cameras[WG_MAPPING_PAGE];
  const WgImage *image = &pane->source->image;
  WgPoint margins = measure_margins (self, pane);
  double scale = fit_scale (self, pane, room);
  WgRect inside = { room.x + margins.x, room.y + margins.y, MAX (1, room.width - margins.x - 2),
                    MAX (1, room.height - margins.y - 2) };
  WgRect frame = { .width = MIN (inside.width, ceilf ((float) (pane->columns * scale * camera->zoom))),
                   .height = MIN (inside.height, ceilf ((float) (pane->rows * scale * camera->zoom))) };

  frame.x = roundf (inside.x + (inside.width - frame.width) * align.x);
  frame.y = roundf (inside.y + (inside.height - frame.height) * align.y);
  pane->lens = wg_lens_make (frame, pane->columns, pane->rows, scale, self->growth * WG_MAX_CELL_PIXELS);
  pane->placement = wg_camera_place (camera, &pane->lens, pane->columns);
  pane->placement.x = round (pane->placement.x);
  pane->placement.y = round (pane->placement.y);
  pane->visible = wg_rect_intersect (
      frame, place_box (pane, (Box){ 0, 0, (int64_t) image->rows, (int64_t) image->columns }));
}

static void
draw_pixels (const WgMapping *self, const Pane *pane)
{
  const WgRun *run = self->stage->run;
  const WgImage *image = &pane->source->image;
  const WgPlacement *at = &pane->placement;
  WgLayer layer = self->layer;

  layer.buffer = pane->source->buffer;
  layer.channels = MIN (image->channels, 3);
  layer.pixel_step = image->pixel_step;
  layer.channel_step = image->channel_step;
  layer.high = pane->source->white;
  layer.count = image->rows * image->columns;
  layer.columns = image->columns;
  layer.left = (pane->visible.x - at->x) / at->scale;
  layer.top = (pane->visible.y - at->y) / at->scale;
  layer.columns_per_pixel = layer.rows_per_pixel = 1 / at->scale;
  layer.marks_unwritten = run->launch->arrays[layer.buffer].initial.fill == WG_FILL_OUT;
  if (!pane->is_shown && run->report->blocks_run >= wg_dim3_volume (self->grid))
    layer.colours.unwritten = self->palette->error;
  if (!pane->is_shown || !self->survey->races)
    layer.colours.several = 0;
  /* This side does not follow the playhead, and so need not be painted again as that moves. */
  if (!pane->is_after) {
    layer.shows_initial_values = TRUE;
    layer.plays = layer.progress = layer.played = 0;
  }
  wg_scene_add_raster (self->scene, pane->visible, run->maps, &layer);
}

/* From one block to the next along an axis, in pixels; 0 unless the blocks tile the image. */
static int64_t
find_block_step (const WgSurvey *survey, WgBufferAxis axis)
{
  const WgFit *fit = &survey->fit;
  int32_t index = fit->planar && fit->tiles ? wg_fit_find_index (fit, WG_FIRST_BLOCK_INDEX, axis) : -1;
  return index < 0 ? 0 : fit->steps[index] / (axis == WG_AXIS_COLUMN ? survey->image.pixel_step : 1);
}

static void
draw_block_edges (const WgMapping *self, const Pane *pane, WgBufferAxis axis)
{
  gboolean across = axis == WG_AXIS_COLUMN;
  int64_t step = find_block_step (self->survey, axis);
  int64_t first = self->survey->fit.base.on[axis] / (across ? self->survey->image.pixel_step : 1);
  WgRect frame = pane->lens.frame;
  if ((double) step * pane->placement.scale < MIN_BLOCK_PIXELS)
    return;

  for (int64_t edge = first + step; (double) edge < (across ? pane->columns : pane->rows); edge += step) {
    WgRect pixel = place_box (pane, (Box){ edge, edge, 1, 1 });
    wg_scene_fill (self->scene,
                   across ? (WgRect){ pixel.x, frame.y, 1, frame.height }
                          : (WgRect){ frame.x, pixel.y, frame.width, 1 },
                   0, wg_colour_fade (self->palette->background, 0.4));
  }
}

static void
draw_ticks (const WgMapping *self, const Pane *pane, WgBufferAxis axis)
{
  gboolean across = axis == WG_AXIS_COLUMN;
  float size = self->sheet->small_size;
  WgRect shown = pane->visible;
  int64_t length = (int64_t) (across ? pane->source->image.columns : pane->source->image.rows);
  double room = (across ? 4 : 2) * size / pane->placement.scale;
  int64_t step = find_block_step (self->survey, axis);

  if (step <= 0)
    step = USUAL_TICK_STEP;
  while (step % 2 == 0 && (double) step >= 3 * room)
    step /= 2;
  while ((double) step < room)
    step *= 2;
  for (int64_t tick = 0; tick < length; tick += step) {
    WgPoint centre = wg_rect_centre (place_box (pane, (Box){ tick, tick, 1, 1 }));
    if (!wg_rect_contains (shown, across ? (WgPoint){ centre.x, shown.y } : (WgPoint){ shown.x, centre.y }))
      continue;
    wg_sheet_add_remark (self->sheet, wg_scene_printf (self->scene, "%" G_GINT64_FORMAT, tick),
                         across ? (WgPoint){ centre.x, shown.y - size / 2 - TICK_GAP + 1 }
                                : (WgPoint){ shown.x - TICK_GAP, centre.y },
                         across ? 0.5F : 1, size, 0);
  }
}

static void
draw_heading (const WgMapping *self, const Pane *pane, gboolean is_alone, float width)
{
  const WgArray *array = &self->stage->run->launch->arrays[pane->source->buffer].array;
  WgPoint margins = measure_margins (self, pane);
  g_autofree char *shape = wg_array_format_shape (array);
  const char *detail = shape;

  if (!is_alone)
    detail = wg_scene_printf (self->scene, pane->is_after ? _ ("after: %s") : _ ("before: %s"), shape);
  wg_sheet_draw_heading (
      self->sheet,
      (WgRect){ pane->lens.frame.x, pane->lens.frame.y - margins.y, width, self->sheet->text_size * 1.8F },
      array->name, detail);
}

static int64_t
find_pixel (const WgArray *array, const WgImage *image, const uint64_t *place)
{
  uint64_t element = (place[0] * array->shape[1] + place[1]) * array->shape[2] + place[2];
  return (int64_t) (element / image->pixel_step % (image->rows * image->columns));
}

/* The pixels that the block in focus reads of the "before", or writes of the "after". */
static gboolean
find_focus_box (const WgMapping *self, const Pane *pane, Box *box)
{
  const WgTrace *trace = self->stage->trace;
  const WgArray *array = &self->stage->run->launch->arrays[pane->source->buffer].array;
  const WgImage *image = &pane->source->image;
  int64_t width = (int64_t) image->columns;
  int64_t top = INT64_MAX, left = INT64_MAX, bottom = -1, right = -1;

  for (uint32_t i = 0; trace != NULL && i < trace->extents->len; i++) {
    const WgExtent *extent = &g_array_index (trace->extents, WgExtent, i);
    if (extent->array != pane->source->buffer || !extent->written != !pane->is_after || extent->accesses == 0)
      continue;
    int64_t first = find_pixel (array, image, extent->first);
    int64_t last = find_pixel (array, image, extent->last);
    /* A run of a flat buffer that goes on into the next row reaches both edges. */
    gboolean wraps = array->shape[array->rank == 3 ? 0 : 1] != image->rows && image->channel_step == 1 &&
                     first / width != last / width && self->block.y == 1;
    top = MIN (top, first / width);
    bottom = MAX (bottom, last / width);
    left = MIN (left, wraps ? 0 : first % width);
    right = MAX (right, wraps ? width - 1 : last % width);
  }
  if (bottom < top || right < left)
    return FALSE;
  *box = (Box){ top, left, bottom - top + 1, right - left + 1 };
  return TRUE;
}

/* It is white between two dark lines, so that it shows on any image. */
static void
draw_focus (WgMapping *self, const Pane *pane)
{
  const WgColour dark = 0xFF1C1C1C;
  Box box;
  if (!find_focus_box (self, pane, &box))
    return;

  WgRect frame = pane->lens.frame;
  WgRect rect = place_box (pane, box);
  if (!wg_rect_overlaps (rect, frame))
    return;
  uint32_t outer = wg_scene_push_clip (self->scene, wg_rect_inset (frame, -4));
  wg_scene_outline (self->scene, wg_rect_inset (rect, -4), 4, 4, dark);
  wg_scene_outline (self->scene, wg_rect_inset (rect, -3), 3, 2, 0xFFFFFFFF);
  wg_scene_pop_clip (self->scene, outer);

  uint64_t block = self->stage->trace->request.block;
  g_autofree char *index = wg_dim3_format_index (block, self->grid);
  g_autofree char *size = wg_dim3_format_size ((WgDim3){ (uint64_t) box.columns, (uint64_t) box.rows, 1 });
  const char *text = wg_scene_printf (
      self->scene, pane->is_after ? _ ("block %s writes within %s") : _ ("block %s reads within %s"), index,
      size);
  WgRect tag = wg_mapping_measure_tag (self, (WgPoint){ 0, 0 }, text);
  if (tag.width > frame.width || 4 * tag.height > frame.height)
    return;
  tag.x =
      roundf (CLAMP (wg_rect_centre (rect).x - tag.width / 2, frame.x, frame.x + frame.width - tag.width));
  tag.y = rect.y - tag.height - 6 >= frame.y ? rect.y - tag.height - 6 : rect.y + rect.height + 6;
  tag.y = MIN (tag.y, frame.y + frame.height - tag.height);
  wg_mapping_draw_tag (self, tag, text, dark);
  wg_scene_add_hit (self->scene, (WgHit){ .rect = tag, .target = { .kind = WG_PICK_BLOCK, .block = block } });
}

/* Tells the rest of Mapping where the surveyed buffer lies, in its own cells, which are channels. */
static void
adopt_pane (WgMapping *self, const Pane *pane)
{
  const WgPlacement *at = &pane->placement;
  const WgSpot *extent = &self->survey->extent;
  int64_t step = self->survey->image.pixel_step;
  WgRect frame = pane->lens.frame;

  self->scene->lens = pane->lens;
  self->placement = *at;
  self->columns_per_cell = (uint32_t) step;
  self->shown = frame;
  self->first = (WgSpot){ 0, (int64_t) MAX (0, (frame.y - at->y) / at->scale),
                          (int64_t) MAX (0, (frame.x - at->x) / at->scale) * step };
  self->end =
      (WgSpot){ 1, MIN (extent->row, (int64_t) ceil ((frame.y + frame.height - at->y) / at->scale)),
                MIN (extent->column, (int64_t) ceil ((frame.x + frame.width - at->x) / at->scale) * step) };
}

static void
draw_pane (WgMapping *self, const Pane *pane)
{
  uint32_t outer = wg_scene_push_clip (self->scene, pane->lens.frame);
  draw_pixels (self, pane);
  if (pane->is_shown)
    adopt_pane (self, pane);
  if (pane->is_shown && self->by_owner) {
    wg_mapping_draw_overhang (self);
    draw_block_edges (self, pane, WG_AXIS_ROW);
    draw_block_edges (self, pane, WG_AXIS_COLUMN);
  }
  wg_scene_pop_clip (self->scene, outer);

  wg_scene_outline (self->scene, wg_rect_inset (pane->visible, -1), 0, 1, self->palette->border);
  draw_ticks (self, pane, WG_AXIS_ROW);
  draw_ticks (self, pane, WG_AXIS_COLUMN);
  if (pane->is_shown)
    wg_mapping_add_hits (self);
  if (self->by_owner)
    draw_focus (self, pane);
  if (pane->is_shown)
    wg_mapping_mark_image (self);
}

/* It points along x or along y, as @direction does. */
static void
draw_arrow (const WgMapping *self, WgPoint centre, WgPoint direction)
{
  const float half = 10, head = 9, spread = 7;
  WgPoint tail = { centre.x - half * direction.x, centre.y - half * direction.y };
  WgPoint tip = { centre.x + half * direction.x, centre.y + half * direction.y };
  WgPoint neck = { tip.x - head * direction.x, tip.y - head * direction.y };
  WgPoint side = { spread * direction.y, spread * direction.x };

  wg_scene_add_line (self->scene, tail, neck, 3, self->palette->dim);
  wg_scene_add_polygon (
      self->scene,
      (WgPolygon){ { { neck.x + side.x, neck.y + side.y }, { neck.x - side.x, neck.y - side.y }, tip, tip },
                   self->palette->dim });
}

/* Side by side, or one above the other if that makes them larger. */
static void
draw_pair (WgMapping *self, WgRect area)
{
  Pane before = make_pane (self, &self->survey->images.before);
  Pane after = make_pane (self, &self->survey->images.after);
  WgRect left = { area.x, area.y, MAX (1, (area.width - ARROW_ROOM) / 2), area.height };
  WgRect upper = { area.x, area.y, area.width, MAX (1, (area.height - ARROW_ROOM / 2.0F) / 2) };
  gboolean is_across = fit_scale (self, &after, left) >= fit_scale (self, &after, upper);
  WgRect first = is_across ? left : upper;
  WgRect second = { area.x + area.width - first.width, area.y + area.height - first.height, first.width,
                    first.height };

  place_pane (self, &before, first, is_across ? (WgPoint){ 1, 0.5F } : (WgPoint){ 0.5F, 1 });
  place_pane (self, &after, second, is_across ? (WgPoint){ 0, 0.5F } : (WgPoint){ 0.5F, 0 });
  draw_heading (self, &before, FALSE, first.x + first.width - before.lens.frame.x);
  draw_heading (self, &after, FALSE, second.x + second.width - after.lens.frame.x);
  draw_pane (self, &before);
  draw_pane (self, &after);

  WgRect from = before.visible;
  if (is_across)
    draw_arrow (self, (WgPoint){ (from.x + from.width + second.x) / 2, wg_rect_centre (from).y },
                (WgPoint){ 1, 0 });
  else
    draw_arrow (self, (WgPoint){ wg_rect_centre (from).x, (from.y + from.height + second.y) / 2 + 2 },
                (WgPoint){ 0, 1 });
}

void
wg_mapping_draw_images (WgMapping *self, WgRect area)
{
  const WgImagePair *images = &self->survey->images;

  self->dense = TRUE;
  self->tag_size = self->sheet->small_size;
  self->tag_height = wg_mapping_tag_height (self->tag_size) + 2;
  if (images->before.image.channels > 0 && images->after.image.channels > 0) {
    draw_pair (self, area);
    return;
  }

  Pane pane = make_pane (self, images->after.image.channels > 0 ? &images->after : &images->before);
  place_pane (self, &pane, area, (WgPoint){ 0.5F, 0.5F });
  draw_heading (self, &pane, TRUE, area.x + area.width - pane.lens.frame.x);
  draw_pane (self, &pane);
}
