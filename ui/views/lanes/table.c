/* Draws a row of cells, one for each lane. */
#include "ui/views/lanes/table.h"

#define GAP 1.5F
#define PADDING 1.5F
#define TEXT_SHARE 0.86F /* of a cell's width */
#define RADIUS 2.5F
/* Of the usual size: text may shrink to this before the cells are staggered, and to the least after that. */
#define SHRUNK_TEXT 0.74F
#define LEAST_TEXT 0.62F
#define STAGGERED_HEIGHT 0.78F

float
wg_lane_table_get_middle (const WgLaneTable *self, uint32_t lane)
{
  return self->x + ((float) lane - (float) wg_lanes_first (self->shown) + 0.5F) * self->column_width;
}

static float
fit_texts (const WgLaneCells *self, const WgLaneTable *table, float width)
{
  float size = table->text_size;

  WG_FOR_EACH_LANE (lane, table->shown) {
    if (self->texts[lane] != NULL && !wg_lanes_have (self->pale, lane))
      size = wg_font_fit (self->texts[lane], size, WG_FONT_PLAIN, TEXT_SHARE * (width - GAP));
  }
  return size;
}

static gboolean
is_staggered (const WgLaneCells *self, const WgLaneTable *table)
{
  return fit_texts (self, table, table->column_width) < SHRUNK_TEXT * table->text_size;
}

float
wg_lane_cells_measure (const WgLaneCells *self, const WgLaneTable *table)
{
  return is_staggered (self, table) ? 2 * STAGGERED_HEIGHT * table->cell_height : table->cell_height;
}

static void
draw_cell (const WgLaneCells *self, const WgLaneTable *table, uint32_t lane, WgRect rect, float size)
{
  const WgPalette *palette = table->sheet->palette;
  WgScene *scene = table->sheet->scene;
  const char *text = self->texts[lane];
  if (text == NULL) {
    wg_scene_add_cell (scene, (WgCell){ rect, RADIUS, .pattern = WG_HATCHING_LINES,
                                        .pattern_colour = wg_colour_fade (palette->hatch, 0.55),
                                        .stroke_width = 1, .stroke = palette->neutral });
    return;
  }

  gboolean is_pale = wg_lanes_have (self->pale, lane);
  gboolean is_mistaken = wg_lanes_have (self->mistaken, lane);
  WgColour fill = is_mistaken ? wg_palette_pale (palette, palette->error)
                  : is_pale   ? palette->panel
                              : self->fills[lane];
  wg_scene_add_cell (scene, (WgCell){ rect, RADIUS, fill, .stroke_width = is_mistaken ? 1.5F : 0,
                                      .stroke = palette->error });
  size = wg_font_fit (text, size, WG_FONT_PLAIN, rect.width - PADDING);
  wg_scene_add_label (scene,
                      (WgLabel){ size >= LEAST_TEXT * table->text_size ? text : "…", wg_rect_centre (rect),
                                 0.5F, MAX (size, LEAST_TEXT * table->text_size),
                                 .colour = is_pale ? palette->dim : wg_colour_ink (fill) });
}

void
wg_lane_cells_draw (const WgLaneCells *self, const WgLaneTable *table, float y, gboolean has_selection)
{
  const WgJournal *journal = table->moment.journal;
  gboolean staggers = is_staggered (self, table);
  float width = staggers ? 2 * table->column_width : table->column_width;
  float height = staggers ? STAGGERED_HEIGHT * table->cell_height : table->cell_height;
  float size = MAX (fit_texts (self, table, width), SHRUNK_TEXT * table->text_size);
  WgRect selected = { 0 };

  WG_FOR_EACH_LANE (lane, table->shown & journal->threads) {
    WgRect rect = { wg_lane_table_get_middle (table, lane) - (width - GAP) / 2,
                    y + (staggers && lane % 2 == 1 ? height : 0), width - GAP,
                    height - (staggers ? GAP : 0) };
    WgPick pick = { WG_PICK_THREAD,
                    self->subject.number,
                    self->subject.offset,
                    journal->block,
                    journal->warp * WG_WARP_LANES + lane,
                    .index = self->texts[lane] != NULL ? self->subject.kind : WG_SUBJECT_DEFAULT };
    draw_cell (self, table, lane, rect, size);
    wg_scene_add_hit (table->sheet->scene, (WgHit){ rect, pick });
    selected = lane == table->moment.lane ? rect : selected;
  }
  if (has_selection && selected.width > 0)
    wg_sheet_draw_selection (table->sheet, selected);
}

void
wg_lane_cells_clear (WgLaneCells *self)
{
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
    g_clear_pointer (&self->texts[lane], g_free);
}

void
wg_lane_table_draw_label (const WgLaneTable *self, float middle, const char *name, const char *detail,
                          gboolean is_strong)
{
  const WgSheet *sheet = self->sheet;
  float right = self->label_x + self->label_width;
  float size = sheet->small_size;
  WgFont font = WG_FONT_MONOSPACE | (is_strong ? WG_FONT_BOLD : 0);

  wg_scene_add_label (sheet->scene, (WgLabel){ name,
                                               { right, detail != NULL ? middle - 0.52F * size : middle },
                                               1,
                                               size,
                                               self->label_width,
                                               font,
                                               sheet->palette->text });
  if (detail != NULL)
    wg_sheet_add_remark (self->sheet, detail, (WgPoint){ right, middle + 0.6F * size }, 1, 0.85F * size,
                         self->label_width);
}
