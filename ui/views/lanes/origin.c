/* The tree that answers "Where did this come from?". */
#include "ui/views/lanes/table.h"

#include <glib/gi18n.h>

#define LINE_SPACING 1.65F
#define INDENT 1.5F /* in sizes of the text */

void
wg_lanes_view_ask_about (WgViewState *state, uint32_t array, uint64_t element)
{
  wg_lanes_release (state);
  state->view = &wg_lanes_view;
  state->selection.array = array;
  state->selection.element = (int64_t) element;
  wg_lanes_options (state)->shows_origin = TRUE;
}

GArray *
wg_lanes_view_get_origin (const WgStage *stage, const WgViewState *state)
{
  const WgLanesRecording *recording = stage->data[WG_LANES_PAGE];
  return state->view == &wg_lanes_view && wg_lanes_options (state)->shows_origin && recording != NULL
             ? recording->origin
             : NULL;
}

float
wg_lane_table_measure_origin (const WgLaneTable *self)
{
  return 2 * self->sheet->text_size +
         LINE_SPACING * self->sheet->small_size * (float) MAX (self->moment.recording->origin->len, 1);
}

/* The deepest level of inputs with which the tree has no more than @most rows. */
static uint32_t
choose_depth (const GArray *rows, uint32_t most)
{
  uint32_t depth = 0;

  for (uint32_t count = 0; count <= most && depth <= rows->len; depth += count <= most) {
    count = 0;
    for (guint i = 0; i < rows->len; i++)
      count += g_array_index (rows, WgOriginRow, i).indent <= depth + 1;
  }
  return MAX (depth, 1);
}

void
wg_lane_table_draw_origin (const WgLaneTable *self, WgRect area)
{
  const GArray *rows = self->moment.recording->origin;
  const WgLaunch *launch = self->moment.journal->debuggee->launch;
  WgSheet *sheet = self->sheet;
  float size = sheet->small_size, height = LINE_SPACING * size;
  float y = area.y + 2 * sheet->text_size + height / 2;
  float right = area.x + area.width;
  uint32_t depth = choose_depth (rows, (uint32_t) ((area.height - 2 * sheet->text_size + 1) / height));
  g_autofree float *parents = g_new0 (float, rows->len + 1);

  wg_sheet_draw_heading (
      sheet, (WgRect){ area.x, area.y, area.width, 2 * sheet->text_size }, _ ("Where it came from"),
      rows->len > 0 ? _ ("each value, over its inputs") : _ ("choose a cell or a variable"));
  for (guint i = 0; i < rows->len && y < area.y + area.height; i++) {
    const WgOriginRow *row = &g_array_index (rows, WgOriginRow, i);
    if (row->indent > depth)
      continue;

    g_autofree char *place = wg_origin_describe_place (rows, i, launch);
    WgFont font = WG_FONT_MONOSPACE | (i == 0 ? WG_FONT_BOLD : 0);
    float x = area.x + INDENT * size * (float) row->indent;
    float place_x = x + wg_font_measure (row->text, size, font) + size;
    float source_x =
        MAX (place_x + wg_font_measure (place, size, WG_FONT_PLAIN) + size, area.x + 0.55F * area.width);
    g_autofree char *source = wg_source_files_quote (launch->kernel->module->sources, row->location);

    parents[row->indent] = y;
    if (row->indent > 0) {
      WgPoint corner = { x - size, y };
      wg_scene_add_line (sheet->scene, (WgPoint){ corner.x, parents[row->indent - 1] + height / 2 }, corner,
                         1, sheet->palette->faint);
      wg_scene_add_line (sheet->scene, corner, (WgPoint){ x - size / 4, y }, 1, sheet->palette->faint);
    }
    wg_scene_add_label (sheet->scene,
                        (WgLabel){ row->text, { x, y }, 0, size, right - x, font, sheet->palette->text });
    if (right - place_x > 4 * size)
      wg_sheet_add_remark (sheet, place, (WgPoint){ place_x, y }, 0, size, right - place_x);
    if (right - source_x > 8 * size)
      wg_scene_add_label (sheet->scene, (WgLabel){ source,
                                                   { source_x, y },
                                                   0,
                                                   0.92F * size,
                                                   right - source_x,
                                                   WG_FONT_MONOSPACE,
                                                   sheet->palette->dim });
    wg_scene_add_hit (sheet->scene, (WgHit){ { area.x, y - height / 2, area.width, height },
                                             { WG_PICK_EVENT, .index = i } });
    y += height;
  }
}
