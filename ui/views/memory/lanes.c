/* The row of lanes, and the pieces that sectors and banks are both drawn with. */
#include "ui/views/memory/diagram.h"

#include <glib/gi18n.h>
#include <math.h>

#define SMALLEST_TEXT 7.5F
#define INDEX_LINE 1.2F
/* In sizes of the text: a meter this wide has its words beside the bar. */
#define WIDE_METER 32

static WgRect
lane_rect (const WgDiagram *self, uint32_t lane)
{
  float pitch = self->lanes.width / WG_WARP_LANES;
  float left = roundf (self->lanes.x + pitch * (float) lane);

  return (WgRect){ left, self->lanes.y,
                   roundf (self->lanes.x + pitch * (float) (lane + 1)) - left - (pitch >= 20 ? 2 : 1),
                   self->lanes.height };
}

static void
add_fitting_label (WgDiagram *self, const char *text, WgRect rect, WgColour colour)
{
  /* Either all the numbers of a row fit, or none is shown, though rounding makes some cells a pixel narrower.
   */
  const char *widest = strlen (text) <= 2 ? "00" : text;
  float pitch = self->lanes.width / WG_WARP_LANES;
  float width = fabsf (rect.width + 1 - pitch) < 1 ? ceilf (pitch) - 1 : rect.width;
  float size =
      floorf (MIN (wg_font_fit (widest, self->sheet->text_size, WG_FONT_PLAIN, width - 2), rect.height - 1));

  if (size >= SMALLEST_TEXT)
    wg_scene_add_label (self->sheet->scene,
                        (WgLabel){ text, wg_rect_centre (rect), 0.5F,
                                   MIN (size, MAX (floorf (self->lanes.width / WG_WARP_LANES * 0.42F), 9)), 0,
                                   WG_FONT_PLAIN, colour });
}

static WgPick
lane_target (const WgDiagram *self, uint32_t lane)
{
  const WgEvent *event = self->access.event;
  gboolean is_served = wg_lanes_have (self->access.served, lane);

  return (WgPick){ .kind = WG_PICK_THREAD,
                   .array = is_served ? event->array : WG_NO_ARRAY,
                   .element = is_served ? wg_event_element (self->script, event, lane, 0) : 0,
                   .block = self->script->trace->request.block,
                   .thread = event->warp * WG_WARP_LANES + lane };
}

static WgCell
make_lane_cell (const WgDiagram *self, uint32_t lane)
{
  const WgPalette *palette = self->sheet->palette;
  const WgEvent *event = self->access.event;
  WgCell cell = { .rect = lane_rect (self, lane), .radius = 3 };

  if (wg_lanes_have (event->skipped, lane)) {
    cell.pattern = WG_HATCHING_CROSS;
    cell.pattern_colour = wg_colour_fade (palette->error, 0.5);
    cell.stroke = palette->error;
    cell.stroke_width = 1.5F;
  } else if (wg_lanes_have (event->active, lane)) {
    cell.fill = wg_palette_fill (palette, self->hue);
  } else if (event->warp * WG_WARP_LANES + lane < self->script->n_threads) {
    cell.stroke = palette->faint;
    cell.stroke_width = 1;
  } else {
    cell.fill = palette->panel;
  }
  return cell;
}

void
wg_diagram_add_side_label (WgDiagram *self, const char *text, float y)
{
  WgSheet *sheet = self->sheet;

  wg_sheet_add_remark (sheet, text, (WgPoint){ self->lanes.x - 5, y }, 1, sheet->small_size - 1, 0);
}

void
wg_diagram_draw_lanes (WgDiagram *self)
{
  WgScene *scene = self->sheet->scene;
  const WgPalette *palette = self->sheet->palette;

  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++) {
    WgCell cell = make_lane_cell (self, lane);
    WgPick target = lane_target (self, lane);

    wg_scene_add_cell (scene, cell);
    add_fitting_label (self, wg_scene_printf (scene, "%u", lane), cell.rect,
                       wg_lanes_have (self->access.event->active, lane) ? palette->text : palette->faint);
    if (target.thread >= self->script->n_threads)
      target =
          (WgPick){ .kind = WG_PICK_NOTE,
                    .tooltip = _ ("This lane has no thread: the block's size is not a multiple of 32.") };
    wg_scene_add_hit (scene, (WgHit){ .rect = cell.rect, .target = target });
  }
  if (self->selected_lane < WG_WARP_LANES)
    wg_sheet_draw_selection (self->sheet, lane_rect (self, self->selected_lane));
}

static float
index_size (const WgDiagram *self)
{
  return self->sheet->small_size - 2;
}

static gboolean
index_fits (const WgDiagram *self, uint64_t index, float width)
{
  g_autofree char *text = g_strdup_printf ("%" G_GUINT64_FORMAT, index);

  return wg_font_measure (g_strdelimit (text, "123456789", '0'), index_size (self), WG_FONT_PLAIN) <=
         width / WG_WARP_LANES - 3;
}

/* The same for every access, so that the lanes keep their place. */
float
wg_diagram_measure_indices (const WgDiagram *self, float width)
{
  const uint64_t two_digits = 99;
  uint32_t rank = 0;

  for (uint32_t array = 0; array < self->script->launch->n_arrays; array++)
    rank = MAX (rank, wg_script_array (self->script, array)->rank);
  return index_fits (self, two_digits, width) ? roundf ((float) rank * self->sheet->small_size * INDEX_LINE)
                                              : 0;
}

static const char *
name_axis (const WgDiagram *self, uint32_t axis)
{
  const WgLaunch *launch = self->script->launch;
  uint32_t array = self->access.event->array;
  uint32_t rank = self->access.array->rank;
  WgImage image =
      rank == 3 && array < launch->n_buffers ? wg_launch_find_image (launch, array) : (WgImage){ 0 };
  const char *of_pixels[] = { _ ("row"), _ ("column"), _ ("channel") };
  const char *of_planes[] = { _ ("channel"), _ ("row"), _ ("column") };
  const char *of_others[] = { _ ("slice"), _ ("row"), rank == 1 ? _ ("index") : _ ("column") };

  if (image.channels == 0)
    return of_others[axis];
  return image.channel_step == 1 ? of_pixels[axis] : of_planes[axis];
}

void
wg_diagram_draw_indices (WgDiagram *self)
{
  const WgArray *array = self->access.array;
  uint64_t stride = 1;
  if (!index_fits (self, MAX (MAX (array->shape[0], array->shape[1]), array->shape[2]) - 1,
                   self->lanes.width))
    return;

  for (uint32_t axis = 3; axis-- > 3 - array->rank; stride *= array->shape[axis]) {
    float y = self->lanes.y - ((float) (2 - axis) + 0.6F) * self->sheet->small_size * INDEX_LINE;

    wg_diagram_add_side_label (self, name_axis (self, axis), y);
    WG_FOR_EACH_LANE (lane, self->access.served) {
      uint64_t element = (uint64_t) wg_event_element (self->script, self->access.event, lane, 0);
      const char *text =
          wg_scene_printf (self->sheet->scene, "%" G_GUINT64_FORMAT, element / stride % array->shape[axis]);

      wg_sheet_add_remark (self->sheet, text, (WgPoint){ wg_rect_centre (lane_rect (self, lane)).x, y }, 0.5F,
                           index_size (self), 0);
    }
  }
}

float
wg_diagram_measure_lane_numbers (const WgDiagram *self, float width)
{
  float room = ceilf (width / WG_WARP_LANES) - 3;

  return floorf (wg_font_fit ("00", self->sheet->text_size, WG_FONT_PLAIN, room)) < SMALLEST_TEXT
             ? roundf (index_size (self) * INDEX_LINE)
             : 0;
}

void
wg_diagram_draw_lane_numbers (WgDiagram *self)
{
  const uint32_t numbered[] = { 0, 8, 16, 24, 31 };
  float size = index_size (self);

  for (uint32_t i = 0; i < G_N_ELEMENTS (numbered); i++) {
    WgRect rect = lane_rect (self, numbered[i]);
    float align = (float) numbered[i] / (WG_WARP_LANES - 1);

    wg_sheet_add_remark (self->sheet, wg_scene_printf (self->sheet->scene, "%u", numbered[i]),
                         (WgPoint){ rect.x + rect.width * align, rect.y - size * 0.75F }, align, size, 0);
  }
}

void
wg_diagram_link_lane (WgDiagram *self, uint32_t lane, WgPoint to, WgColour colour)
{
  WgRect rect = lane_rect (self, lane);
  gboolean is_selected = lane == self->selected_lane;

  wg_scene_add_link (self->sheet->scene, (WgPoint){ wg_rect_centre (rect).x, rect.y + rect.height + 1 }, to,
                     is_selected ? 2.5F : (rect.width >= 20 ? 1.5F : 1),
                     is_selected ? self->sheet->palette->text : colour);
}

void
wg_diagram_draw_word (WgDiagram *self, WgCell cell, uint32_t lanes)
{
  WgScene *scene = self->sheet->scene;
  uint32_t count = wg_lanes_count (lanes);
  gboolean is_selected = self->selected_lane < WG_WARP_LANES && wg_lanes_have (lanes, self->selected_lane);
  uint32_t lane = is_selected ? self->selected_lane : wg_lanes_first (lanes);

  if (count > 1) {
    /* Over the gaps at its sides, for the sake of its label. */
    cell.rect.x -= 0.5F;
    cell.rect.width += 1;
    cell.radius = MIN (cell.rect.width, cell.rect.height) / 2;
    cell.fill = cell.pattern == WG_HATCHING_NONE ? self->hue : cell.fill;
  }
  if (is_selected) {
    cell.stroke = self->sheet->palette->text;
    cell.stroke_width = MIN (2, cell.rect.height / 3);
  }
  wg_scene_add_cell (scene, cell);
  add_fitting_label (self,
                     count > 1 ? wg_scene_printf (scene, "×%u", count) : wg_scene_printf (scene, "%u", lane),
                     wg_rect_inset (cell.rect, count > 1 ? -0.5F : 0), wg_colour_ink (cell.fill));
  wg_scene_add_hit (scene, (WgHit){ .rect = cell.rect, .target = lane_target (self, lane) });
}

WgCell
wg_diagram_waste_cell (const WgSheet *sheet, WgRect rect)
{
  const WgPalette *palette = sheet->palette;

  return (WgCell){ .rect = rect,
                   .fill = wg_colour_mix (palette->background, palette->warning, 0.14),
                   .pattern = WG_HATCHING_LINES,
                   .pattern_colour = wg_colour_fade (palette->warning, 0.55) };
}

WgCell
wg_diagram_unused_cell (const WgSheet *sheet, WgRect rect)
{
  WgCell cell = wg_diagram_waste_cell (sheet, rect);

  cell.fill = wg_colour_mix (cell.fill, sheet->palette->warning, 0.12);
  return cell;
}

WgColour
wg_diagram_used_colour (const WgDiagram *self)
{
  return wg_colour_mix (self->sheet->palette->background, self->hue, 0.9);
}

float
wg_diagram_subheading_height (const WgSheet *sheet)
{
  return roundf (sheet->text_size * 1.6F);
}

void
wg_diagram_draw_subheading (WgDiagram *self, WgRect room, const char *title, const char *detail)
{
  room.height = self->sheet->text_size * 1.2F;
  wg_sheet_draw_heading (self->sheet, room, title, detail);
}

float
wg_diagram_meter_height (const WgSheet *sheet, float width)
{
  return sheet->text_size * (width >= WIDE_METER * sheet->text_size ? 1.8F : 2.7F);
}

void
wg_diagram_draw_meter (WgDiagram *self, WgRect room, double useful, const char *text)
{
  WgSheet *sheet = self->sheet;
  gboolean has_two_lines = room.height > 2.5F * sheet->text_size;
  float height = roundf (sheet->small_size);
  WgRect bar = { roundf (room.x), roundf (room.y + (room.height / (has_two_lines ? 2 : 1) - height) / 2),
                 roundf (room.width * (has_two_lines ? 1 : 0.3F)), height };
  WgCell waste = wg_diagram_waste_cell (sheet, bar);
  WgPoint at = { bar.x + bar.width + sheet->small_size, wg_rect_centre (bar).y };
  float size = sheet->text_size;

  if (has_two_lines) {
    at = (WgPoint){ bar.x, room.y + room.height * 0.75F };
    size = MAX (wg_font_fit (text, size, WG_FONT_PLAIN, room.width - 2), size * 0.7F);
  }
  waste.radius = 3;
  wg_scene_add_cell (sheet->scene, waste);
  bar.width = MAX (bar.width * (float) useful, 2);
  wg_scene_fill (sheet->scene, bar, MIN (3, bar.width / 2), self->hue);
  wg_scene_add_label (sheet->scene, (WgLabel){ text, at, 0, size, room.x + room.width - at.x, WG_FONT_PLAIN,
                                               sheet->palette->text });
}
