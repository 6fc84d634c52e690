/* One frame of the Tiles view while it is being drawn, and the parts that draw it. Only this folder uses it.
 *
 * Each array is a pane of cells. Shared memory's panes lie in a rounded panel, with the global buffers around
 * it. The footer shows the threads on their way to the barrier, and says what the followed one is doing.
 * While the block reworks an array, a table of its rounds takes the place of the panes; see table.h. */
#pragma once

#include "ui/scene/sheet.h"
#include "ui/views/base/view.h"
#include "ui/views/script/words.h"
#include "ui/views/tiles/pane.h"

#define WG_MOST_PANES 12
#define WG_SMALLEST_VALUE_CELL 19.0F
/* The same for a whole number of one or two digits. */
#define WG_SMALLEST_DIGIT_CELL 14.0F
#define WG_SMALLEST_OUTLINED_CELL 8.0F
#define WG_MOST_LEGEND_ENTRIES 7
/* How far back the followed thread's accesses are looked for. */
#define WG_RECENT_STEPS 512

/* How much of its array's hue a cell has that the block uses later, used earlier, or is reading. */
#define WG_SHADE_LATER 0.08
#define WG_SHADE_EARLIER 0.22
#define WG_SHADE_READ 0.76

/* Names a thread beside the cell where it goes wrong. */
typedef struct {
  WgRect rect;
  const char *text;
} WgMistakeTag;

/* An element on its way from one cell to another. */
typedef struct {
  WgCell cell;
  gboolean has_value;
  WgElement element;
  uint64_t bits;
} WgFlyingCell;

/* The panes of a product of two matrices. All are NULL if the block works out something else. */
typedef struct {
  WgPane *left;  /* its rows are the output's */
  WgPane *upper; /* its columns are the output's */
  WgPane *output;
} WgCross;

typedef struct WgTable WgTable;

typedef struct {
  WgSheet *sheet;
  const WgStage *stage;
  const WgViewState *state;
  const WgScript *script;
  WgCursor cursor;

  WgPane *panes; /* for each of the launch's arrays */
  gboolean has_shared;
  WgCross cross;
  gboolean is_crossed;  /* the layout has put the product's panes in a cross */
  const WgTable *table; /* NULL while the panes are shown */
  gboolean has_track;   /* the threads are in the footer; otherwise they are in the panel */
  WgPane threads;
  WgRect followed_thread; /* where it has been drawn */
  WgRect panel;           /* around shared memory, or the threads */
  WgRect frame;           /* the part of the picture that zooms */

  gboolean has_phase_marks; /* the phase had few enough reads to mark each */
  gboolean shows_unloaded;  /* among the cells drawn so far */
  gboolean shows_padding;
  GArray *flying_cells; /* of WgFlyingCell */
  GArray *backdrops;    /* of WgCell: they keep labels legible while cells fly behind them */
  GArray *patches; /* of WgCell: each covers the middle of a cell, should an arrow cross the label there */

  const WgFinding *mistake; /* the one that is pointed at, or NULL */
  WgMistakeTag tags[2];
  uint32_t n_tags;
} WgTiles;

/* layout.c: chooses the arrays to show, and then arranges them in the frame. */
void wg_tiles_choose_panes (WgTiles *self);
void wg_tiles_lay_out (WgTiles *self);
float wg_tiles_title_height (const WgTiles *self);

/* cross.c */
WgCross wg_tiles_find_cross (const WgTiles *self);
/* Gives the inputs' panes as many rows, or columns, as the output's has. */
void wg_cross_match_shapes (WgCross self);
/* Moves the close-ups, once each has been aimed, to the same rows and columns. */
void wg_tiles_line_up_cross (WgTiles *self);

/* arrays.c */
void wg_tiles_draw_array (WgTiles *self, const WgPane *pane);
WgColour wg_tiles_shade (const WgTiles *self, WgColour hue, double share);
WgCell wg_tiles_unloaded_cell (const WgTiles *self, WgRect rect);
WgCell wg_tiles_later_cell (const WgTiles *self, WgRect rect, WgColour hue);

/* buffers.c: what lies under a global array's cells, and a close-up's overview. */
/* This phase; or, while shared memory is used, the one that loaded it from @array. */
uint32_t wg_tiles_find_tile_phase (const WgTiles *self, uint32_t array);
void wg_tiles_draw_raster (WgTiles *self, const WgPane *pane, WgPaneBox visible);
void wg_tiles_outline_tile (WgTiles *self, const WgPane *pane);
void wg_tiles_draw_overview (WgTiles *self, const WgPane *pane);

/* overlap.c: each of these leaves out a label that a mistake's tag would cover. */
/* Adds @label on a backdrop of the colour @ground, behind which cells and arrows pass. FALSE if it is left
 * out. */
gboolean wg_tiles_add_backed_label (WgTiles *self, WgLabel label, WgColour ground);
/* Adds @label unless a flying cell is in its place. FALSE if it is left out. */
gboolean wg_tiles_add_bare_label (WgTiles *self, WgLabel label);
/* The same in a cell of the colour @fill, where arrows pass behind it. */
void wg_tiles_add_cell_label (WgTiles *self, WgLabel label, WgColour fill);
/* Adds the label of the flying cell number @flying, unless that is behind another or behind a backdrop. */
void wg_tiles_add_flying_label (WgTiles *self, WgLabel label, uint32_t flying);
gboolean wg_tiles_is_behind_backdrop (const WgTiles *self, WgRect rect);
/* Adds @curve, behind the labels in the cells that it crosses. */
void wg_tiles_add_curve (WgTiles *self, WgCurve curve);
/* They come after all that flies. */
void wg_tiles_draw_backdrops (WgTiles *self);

/* values.c */
/* Writes the value in @cell if it fits. */
void wg_tiles_draw_value (WgTiles *self, const WgCell *cell, WgElement element, uint64_t bits, WgColour ink);
void wg_tiles_draw_flying_cells (WgTiles *self);

/* labels.c */
/* The colour around @pane: the panel's, or the picture's. */
WgColour wg_tiles_ground (const WgTiles *self, const WgPane *pane);
void wg_tiles_draw_title (WgTiles *self, const WgPane *pane);
void wg_tiles_number_rows (WgTiles *self, const WgPane *pane, WgPaneBox visible);
void wg_tiles_number_cells (WgTiles *self, const WgPane *pane, WgPaneBox visible);

/* legend.c: it is drawn after the cells. */
float wg_tiles_legend_height (const WgTiles *self);
void wg_tiles_draw_legend (WgTiles *self, WgRect room);

/* marks.c: reads are marked before the cells are drawn. */
void wg_tiles_mark_reads (WgTiles *self);
/* The latest steps of this phase that have begun. */
void wg_tiles_find_recent_steps (const WgTiles *self, uint32_t *first, uint32_t *end);

/* motion.c: flights are planned before the cells are drawn. */
void wg_tiles_plan_flights (WgTiles *self);
void wg_tiles_draw_followed_paths (WgTiles *self);

/* threads.c */
float wg_tiles_footer_height (const WgTiles *self);
void wg_tiles_draw_footer (WgTiles *self, WgRect footer);
/* The same in a column beside the picture. */
void wg_tiles_draw_margin (WgTiles *self, WgRect margin);
/* At a barrier they move @distance to the right. */
void wg_tiles_draw_threads (WgTiles *self, float distance);

/* followed.c */
/* The earlier read that the followed thread's latest result combines with its read in @step, or NULL. */
const WgScriptStep *wg_tiles_find_other_operand (const WgTiles *self, const WgScriptStep *step);
void wg_tiles_draw_followed_text (WgTiles *self, WgRect room);

/* mistakes.c: tags are placed before the cells are drawn, so that values keep out from under them. */
/* The selected one of this phase, or else its first; or NULL. */
const WgFinding *wg_tiles_choose_mistake (const WgTiles *self);
void wg_tiles_place_tags (WgTiles *self);
void wg_tiles_draw_mistakes (WgTiles *self);
WgCell wg_tiles_mistake_cell (const WgTiles *self, WgRect rect);

static inline uint32_t
wg_tiles_followed_lane (const WgTiles *self)
{
  return self->script->followed % WG_WARP_LANES;
}
