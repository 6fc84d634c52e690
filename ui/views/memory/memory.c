/* Puts a frame of the Memory view together. */
#include "ui/views/memory/memory.h"

#include "ui/scene/camera.h"
#include "ui/views/common/block-timeline.h"
#include "ui/views/common/gesture.h"
#include "ui/views/common/inspector.h"
#include "ui/views/memory/diagram.h"
#include "ui/views/memory/waste.h"
#include "ui/views/script/caption.h"

#include <glib/gi18n.h>
#include <math.h>

#define LARGEST_ZOOM 6.0
/* The table and the strip lie side by side on a sheet this many sizes of the text wide, unless it is tall
 * too. */
#define WIDE_SHEET 62
#define TALL_SHEET 52
#define ROWS_WHEN_NARROW 3
/* In sizes of the text: a diagram this tall has room for the indices. */
#define ROOMY_DIAGRAM 20
/* Under a matrix, the lanes and their sectors need this many sizes of the text. */
#define LEAST_SECTORS_HEIGHT 17
/* Beside them, it takes this share of the width. */
#define MATRIX_SHARE 0.5F
/* A sheet that is fewer sizes of the text tall is short of room for a matrix. */
#define LOW_SHEET 38

static void
add_legend (WgDiagram *self)
{
  const WgPalette *palette = self->sheet->palette;
  gboolean is_shared = self->access.array->space == WG_SPACE_SHARED;
  gboolean is_load = self->access.event->kind == WG_EVENT_LOAD;
  const char *unused = is_load ? _ ("fetched, not used") : _ ("not written");
  WgColour pale = wg_colour_mix (palette->background, self->hue, palette->tint + 0.12);
  const WgLegendEntry entries[] = {
    { { .fill = is_shared ? pale : wg_diagram_used_colour (self) }, _ ("for one lane") },
    { { .radius = 8, .fill = self->hue }, is_shared && is_load ? _ ("broadcast") : _ ("for several") },
    { (is_shared ? wg_diagram_waste_cell : wg_diagram_unused_cell) (self->sheet, (WgRect){ 0 }),
      is_shared ? _ ("conflict: has to wait") : unused },
    { { .stroke_width = 1, .stroke = palette->faint }, _ ("inactive lane") },
  };

  wg_sheet_add_legend (self->sheet, entries, G_N_ELEMENTS (entries));
}

static void
add_heading (WgDiagram *self, WgTense tense)
{
  g_autofree char *access = wg_access_cost_describe_access (&self->access, self->script);
  const char *title = access;
  if (tense != WG_TENSE_PRESENT)
    /* Translators: what follows is such as "Warp 0 reads a[] on line 5". Keep it short. */
    title = wg_scene_printf (self->sheet->scene,
                             tense == WG_TENSE_PAST ? _ ("Last access: %s") : _ ("Next access: %s"), access);

  uint32_t count = wg_lanes_count (self->access.event->active);
  const char *detail =
      wg_scene_printf (self->sheet->scene, ngettext ("%u lane, %u B", "%u lanes, %u B each", count), count,
                       self->access.event->bytes);

  wg_sheet_add_heading (self->sheet, title, detail);
  wg_sheet_take_top (self->sheet, self->sheet->spacing / 2);
}

/* The lanes across the top of @room, and under them the banks or the sectors. */
static void
draw_linked_lanes (WgDiagram *self, WgRect room)
{
  WgSheet *sheet = self->sheet;
  float gutter = roundf (sheet->small_size * 4);
  float width = MAX (room.width - gutter, WG_WARP_LANES);
  float indices =
      room.height >= ROOMY_DIAGRAM * sheet->text_size ? wg_diagram_measure_indices (self, width) : 0;
  float numbers = wg_diagram_measure_lane_numbers (self, width);
  float above = MAX (indices, numbers);

  self->lanes = (WgRect){ room.x + gutter, roundf (room.y + above + 2), width,
                          roundf (MIN (width / WG_WARP_LANES + 4, room.height / 6)) };
  WgRect below = { self->lanes.x, self->lanes.y + self->lanes.height, width,
                   MAX (room.height - above - self->lanes.height - 2, 5 * sheet->text_size) };
  if (self->access.served != 0 && self->access.array->space == WG_SPACE_SHARED)
    wg_diagram_draw_banks (self, below);
  else if (self->access.served != 0)
    wg_diagram_draw_sectors (self, below);
  else
    wg_sheet_add_status (
        sheet, _ ("Nothing reaches memory"),
        _ ("Every lane's address is out of bounds or misaligned, so the simulator skips this access."));
  wg_diagram_draw_lanes (self);
  if (indices > 0)
    wg_diagram_draw_indices (self);
  else if (numbers > 0)
    wg_diagram_draw_lane_numbers (self);
  wg_diagram_add_side_label (self, _ ("lane"), wg_rect_centre (self->lanes).y);
}

/* Whether the matrix goes above the lanes, and not beside them: whichever gives it the larger cells. That is
 * settled for all of the block's buffers together, so that the parts keep their places as it plays. Two
 * pictures that are compared both have it beside, unless they are narrow. */
static gboolean
is_stacked (WgDiagram *self, WgRect frame)
{
  WgSheet *sheet = self->sheet;
  WgRect beside = { 0, 0, frame.width * MATRIX_SHARE, frame.height };
  WgRect above = { 0, 0, frame.width, frame.height - LEAST_SECTORS_HEIGHT * sheet->text_size };

  if (sheet->is_compared)
    return frame.width < frame.height;
  return wg_diagram_measure_matrix_cells (self, above) >= wg_diagram_measure_matrix_cells (self, beside);
}

static void
draw_matrix_and_sectors (WgDiagram *self, WgRect frame, WgRect picture)
{
  WgSheet *sheet = self->sheet;
  gboolean stacks = is_stacked (self, frame);
  WgRect matrix = picture;
  WgRect sectors = picture;

  if (stacks) {
    /* A tall frame can spare the sectors enough for the lanes' indices. */
    float roomy = ceilf (ROOMY_DIAGRAM * sheet->text_size + wg_diagram_subheading_height (sheet)) + 1;
    float kept = roomy <= frame.height / 3 ? roomy : LEAST_SECTORS_HEIGHT * sheet->text_size;

    matrix.height = MAX (frame.height - kept, frame.height / 3) * self->zoom;
    matrix.height = MIN (matrix.height, wg_diagram_measure_matrix_height (self, matrix));
    sectors.y += matrix.height;
    sectors.height -= matrix.height;
  } else {
    matrix.width = roundf (picture.width * MATRIX_SHARE);
    sectors.x += matrix.width + sheet->spacing;
    sectors.width -= matrix.width + sheet->spacing;
  }

  wg_diagram_draw_sectors_heading (self, sectors);
  sectors.y += wg_diagram_subheading_height (sheet);
  sectors.height -= wg_diagram_subheading_height (sheet);
  draw_linked_lanes (self, sectors);
  wg_diagram_draw_matrix (self, matrix);
}

static void
draw_access (WgDiagram *self, WgTense tense)
{
  WgSheet *sheet = self->sheet;

  add_heading (self, tense);
  add_legend (self);

  WgRect frame = sheet->area;
  frame.height = MAX (frame.height, 1);
  sheet->scene->lens = wg_lens_make (frame, frame.width, frame.height, 1, LARGEST_ZOOM);
  WgPlacement placement =
      wg_camera_place (&self->state->cameras[self->state->view->page], &sheet->scene->lens, frame.width);
  WgRect picture = wg_placement_rect (placement, 0, 0, frame.width, frame.height);
  uint32_t outer = wg_scene_push_clip (sheet->scene, wg_rect_inset (frame, -3));

  self->zoom = (float) placement.scale;
  if (self->access.served != 0 && self->access.array->space != WG_SPACE_SHARED)
    draw_matrix_and_sectors (self, frame, picture);
  else
    draw_linked_lanes (self, picture);
  wg_scene_pop_clip (sheet->scene, outer);
}

static void
add_rule (WgSheet *sheet)
{
  WgRect strip = wg_sheet_take_bottom (sheet, sheet->spacing);

  wg_scene_fill (sheet->scene, (WgRect){ strip.x, roundf (wg_rect_centre (strip).y), strip.width, 1 }, 0,
                 sheet->palette->neutral);
}

/* Two low pictures side by side need the strip's room for their matrices, unless lanes diverge or there are
 * banks to show. */
static gboolean
has_strip (const WgDiagram *self)
{
  const GArray *findings = self->stage->run->report->findings;

  for (uint32_t i = 0; i < findings->len; i++)
    if (g_array_index (findings, WgFinding, i).kind == WG_FINDING_DIVERGENCE)
      return TRUE;
  for (uint32_t array = 0; array < self->script->launch->n_arrays; array++)
    if (wg_script_is_shared (self->script, array))
      return TRUE;
  return !self->sheet->is_compared || self->sheet->area.height >= LOW_SHEET * self->sheet->text_size;
}

static void
draw_table_and_strip (WgDiagram *self)
{
  WgSheet *sheet = self->sheet;
  g_autoptr (GArray) lines = wg_waste_rank_lines (self->stage->run->report);
  WgRect table;
  WgRect strip = { 0 };
  gboolean shows_strip = has_strip (self);

  if (!shows_strip) {
    table = wg_sheet_take_bottom (sheet, wg_diagram_table_height (sheet, MIN (lines->len, ROWS_WHEN_NARROW)));
  } else if (sheet->area.width >= WIDE_SHEET * sheet->text_size &&
             sheet->area.height < TALL_SHEET * sheet->text_size) {
    table = strip = wg_sheet_take_bottom (sheet, MIN (sheet->area.height * 0.33F, 18 * sheet->text_size));
    table.width = table.width * 0.52F;
    strip.x += table.width + 2 * sheet->spacing;
    strip.width -= table.width + 2 * sheet->spacing;
  } else {
    uint32_t n_rows = MAX (ROWS_WHEN_NARROW, (uint32_t) (sheet->area.height / sheet->text_size / 10));
    float lane_pitch = floorf (CLAMP (sheet->area.height / 130, 2, 8)) / 2;

    strip = wg_sheet_take_bottom (sheet, wg_diagram_strip_height (sheet, lane_pitch));
    wg_sheet_take_bottom (sheet, sheet->spacing - 6);
    table = wg_sheet_take_bottom (sheet, wg_diagram_table_height (sheet, MIN (lines->len, n_rows)));
  }
  add_rule (sheet);
  wg_diagram_draw_table (self, table, lines);
  if (self->access.event != NULL && shows_strip)
    wg_diagram_draw_strip (self, strip);
}

static void
draw (WgSheet *sheet, const WgStage *stage, const WgViewState *state)
{
  const WgScript *script = stage->script;
  WgCursor cursor = wg_script_locate (script, state->playhead);
  uint32_t move = wg_script_find_access (script, &cursor);
  WgDiagram self = { sheet, stage, state, script, .selected_lane = WG_WARP_LANES };

  if (move != WG_NO_MOVE) {
    self.access = wg_access_cost_measure (script, wg_script_move (script, move)->event);
    self.progress = move == cursor.move ? cursor.move_progress : 1;
    self.hue = wg_script_hue (script, sheet->palette, self.access.event->array);
    if (state->selection.thread / WG_WARP_LANES == self.access.event->warp)
      self.selected_lane = state->selection.thread % WG_WARP_LANES;
  }

  draw_table_and_strip (&self);
  if (move != WG_NO_MOVE)
    draw_access (&self, wg_script_find_tense (&cursor, move));
  else if (cursor.in_window)
    wg_sheet_add_status (
        sheet, _ ("No accesses here"),
        _ ("No thread of this block touches global or shared memory. Step by block to see another."));
  else
    wg_sheet_add_status (sheet, _ ("Tracing this phase…"), NULL);
}

static char *
caption (const WgStage *stage, const WgViewState *state)
{
  WgCursor cursor = wg_script_locate (stage->script, state->playhead);

  return wg_caption_access (stage->script, &cursor);
}

/* The selected thread, or else the warp whose access is shown. */
static void
describe (const WgStage *stage, const WgViewState *state, GArray *notes)
{
  WgInspector inspector = wg_inspector_make (stage, state, notes);
  const WgScript *script = inspector.script;
  WgCursor cursor = script != NULL ? wg_script_locate (script, state->playhead) : (WgCursor){ 0 };
  uint32_t move = script != NULL ? wg_script_find_access (script, &cursor) : WG_NO_MOVE;

  if (state->selection.thread < wg_dim3_volume (stage->run->report->block)) {
    wg_inspector_add_thread (&inspector, state->selection.thread);
    wg_inspector_add_phase (&inspector, state->selection.thread);
  } else if (move != WG_NO_MOVE) {
    wg_inspector_add_warp (&inspector, wg_script_move (script, move), wg_script_find_tense (&cursor, move));
  } else {
    wg_inspector_add_block (&inspector);
  }
}

/* All advice is about what an access or a branch costs. */
static gboolean
explains (const WgStage *stage G_GNUC_UNUSED, const WgFinding *finding)
{
  return finding->moment.thread != WG_NO_THREAD && !wg_finding_kind_is_error (finding->kind);
}

const WgView wg_memory_view = {
  .name = "memory",
  .title = N_ ("Memory"),
  .description = N_ ("One warp’s access, in sectors and banks"),
  .page = 2,
  .summary = WG_SUMMARY_WASTE,
  .draw = draw,
  .shares_scales = TRUE,
  .caption = caption,
  .describe = describe,
  .tooltip = wg_gesture_tooltip,
  .click = wg_gesture_click,
  .move_selection = wg_gesture_move_in_warp,
  .timeline = &wg_block_timeline,
  .step_unit = WG_STEP_BY_ACCESS,
  .shows_one_access = TRUE,
  .explains = explains,
};
