/* The picture's columns, one for each lane, and the parts that are drawn in them. */
#pragma once

#include "ui/views/lanes/recording.h"

/* A WG_PICK_THREAD's index is a WgSubjectKind, its array the subject's number, and its element the offset. A
 * WG_PICK_EVENT's index is a row of the origin. */

typedef struct {
  WgSheet *sheet;
  WgLanesMoment moment;
  const WgViewState *state;
  float label_x;
  float label_width;
  float x; /* of the first column that is shown */
  float column_width;
  uint32_t shown; /* the lanes that have a column */
  float text_size;
  float cell_height;
} WgLaneTable;

/* What one row has for each lane. */
typedef struct {
  char *texts[WG_WARP_LANES]; /* NULL for a lane that takes no part */
  WgColour fills[WG_WARP_LANES];
  uint32_t pale;
  uint32_t mistaken;
  WgSubject subject;
} WgLaneCells;

/* table.c */
float wg_lane_table_get_middle (const WgLaneTable *self, uint32_t lane);
/* Cells whose texts are too wide for a column are staggered in two lines, and so twice as high. */
float wg_lane_cells_measure (const WgLaneCells *self, const WgLaneTable *table);
void wg_lane_cells_draw (const WgLaneCells *self, const WgLaneTable *table, float y, gboolean has_selection);
void wg_lane_cells_clear (WgLaneCells *self);
/* At the left of a row. @detail may be NULL. */
void wg_lane_table_draw_label (const WgLaneTable *self, float middle, const char *name, const char *detail,
                               gboolean is_strong);

/* steps.c, variables.c and origin.c. Each draws in @area; the measures say how much of it they want. */
void wg_lane_table_draw_steps (const WgLaneTable *self, WgRect area);
float wg_lane_table_measure_variables (const WgLaneTable *self, float most);
void wg_lane_table_draw_variables (const WgLaneTable *self, WgRect area);
float wg_lane_table_measure_origin (const WgLaneTable *self);
void wg_lane_table_draw_origin (const WgLaneTable *self, WgRect area);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WgLaneCells, wg_lane_cells_clear)
