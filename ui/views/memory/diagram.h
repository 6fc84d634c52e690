/* One frame of the Memory view while it is being drawn, and the parts that draw it. Only this folder uses it.
 *
 * At the top is one access of one warp: a row of its 32 lanes, linked to the sectors or banks that they ask
 * for. An access to global memory is also shown on its buffer, as a matrix. Below are the table of wasteful
 * source lines, and the strip of the warp's active lanes over time. */
#pragma once

#include "ui/scene/sheet.h"
#include "ui/views/base/view.h"
#include "ui/views/script/access-cost.h"
#include "ui/views/script/words.h"

typedef struct {
  WgSheet *sheet;
  const WgStage *stage;
  const WgViewState *state;
  const WgScript *script;

  WgAccessCost access;
  double progress; /* through the access */
  WgColour hue;
  uint32_t selected_lane; /* WG_WARP_LANES if the selected thread is not in this warp */
  WgRect lanes;           /* their row of cells */
  float zoom;
} WgDiagram;

/* lanes.c */
void wg_diagram_add_side_label (WgDiagram *self, const char *text, float y);
void wg_diagram_draw_lanes (WgDiagram *self);
/* The height that the indices above lanes of that @width in all take up, or 0 if they would not fit. */
float wg_diagram_measure_indices (const WgDiagram *self, float width);
void wg_diagram_draw_indices (WgDiagram *self);
/* Lanes too narrow to hold their numbers can have a few above them. The height for that, or 0. */
float wg_diagram_measure_lane_numbers (const WgDiagram *self, float width);
void wg_diagram_draw_lane_numbers (WgDiagram *self);
void wg_diagram_link_lane (WgDiagram *self, uint32_t lane, WgPoint to, WgColour colour);
/* Draws @cell for a word of memory that @lanes ask for. It shows the lane's number, or how many lanes ask. */
void wg_diagram_draw_word (WgDiagram *self, WgCell cell, uint32_t lanes);
/* How whatever is wasted looks. */
WgCell wg_diagram_waste_cell (const WgSheet *sheet, WgRect rect);
/* The same for the unused bytes of a sector, which lie among grey ones and so need more colour. */
WgCell wg_diagram_unused_cell (const WgSheet *sheet, WgRect rect);
/* The fill of global memory that a lane asks for. */
WgColour wg_diagram_used_colour (const WgDiagram *self);
/* Across the top of @room. @detail may be NULL. */
void wg_diagram_draw_subheading (WgDiagram *self, WgRect room, const char *title, const char *detail);
float wg_diagram_subheading_height (const WgSheet *sheet);
/* A bar that is @useful full and otherwise waste, beside @text; or above it, in a @room of two lines. */
void wg_diagram_draw_meter (WgDiagram *self, WgRect room, double useful, const char *text);
float wg_diagram_meter_height (const WgSheet *sheet, float width);

/* sectors.c. Gives the numbers of the sectors that the access fetches, ascending, and returns their count. */
uint32_t wg_diagram_list_sectors (const WgDiagram *self, int64_t numbers[WG_WARP_LANES]);
/* The lanes that ask for the byte at @address. */
uint32_t wg_diagram_find_lanes_at (const WgDiagram *self, int64_t address);
/* A tooltip for the sector at the address @start. It belongs to the scene. */
const char *wg_diagram_describe_sector (WgDiagram *self, int64_t start);
/* The bytes of the cell that starts at @address: those of a lane that asks for it, or else of an element. */
uint32_t wg_diagram_measure_word (const WgDiagram *self, int64_t address);
/* Draws that cell in @rect, as used or as unused. */
void wg_diagram_draw_sector_word (WgDiagram *self, WgRect rect, int64_t address);
void wg_diagram_draw_sectors_heading (WgDiagram *self, WgRect room);

/* buffer.c */
void wg_diagram_draw_matrix (WgDiagram *self, WgRect room);

/* matrix.c. The side of the smallest cells that any of the block's buffers would usually get in @room. */
float wg_diagram_measure_matrix_cells (WgDiagram *self, WgRect room);
/* The height that the tallest of them can use in a @room of that width. */
float wg_diagram_measure_matrix_height (WgDiagram *self, WgRect room);

/* sectors.c and banks.c draw into the @room under the lanes. */
void wg_diagram_draw_sectors (WgDiagram *self, WgRect room);
void wg_diagram_draw_banks (WgDiagram *self, WgRect room);

/* table.c */
void wg_diagram_draw_table (WgDiagram *self, WgRect room, const GArray *lines);
float wg_diagram_table_height (const WgSheet *sheet, uint32_t n_rows);

/* strip.c */
void wg_diagram_draw_strip (WgDiagram *self, WgRect room);
float wg_diagram_strip_height (const WgSheet *sheet, float lane_pitch);
