/* A grid of cells in the Tiles view: an array, or the block's threads. Of an array that is too large to show
 * cell by cell, it is a close-up of the part in use, with a small overview of the whole. */
#pragma once

#include "ui/scene/scene.h"
#include "ui/views/script/script.h"

/* What is happening to a cell just now. Later ones win. */
typedef enum {
  WG_MARK_NONE,
  WG_MARK_IN_PHASE, /* read at some time in this phase */
  WG_MARK_READ,     /* by some thread, in the current step */
  WG_MARK_FOLLOWED, /* read by the followed thread in this phase */
} WgPaneMark;

typedef struct {
  gboolean is_shown;
  uint32_t array; /* WG_NO_ARRAY for the threads */
  WgColour hue;

  /* The whole, with slices stacked and a single long row wrapped. */
  uint64_t count;
  uint64_t rows;
  uint64_t columns;
  gboolean is_linear;  /* it has one dimension */
  uint64_t slice_rows; /* 0 unless there are several slices */

  /* The part that has cells. Its corner is between cells while it scrolls. */
  gboolean is_close_up;
  uint32_t shown_rows;
  uint32_t shown_columns;
  double top;
  double left;

  float cell;
  WgRect rect;
  WgRect overview; /* beside the cells, or under them if it is a strip */
  gboolean has_overview_on_left;
  float title_width;
  uint8_t *marks; /* a WgPaneMark for each cell that is shown, or partly shown */
} WgPane;

/* Rows and columns of a pane's whole, the last ones included. */
typedef struct {
  uint64_t top, left, bottom, right;
} WgPaneBox;

/* A single row is wrapped at @wrap. A global array with a side longer than @longest_side gets a close-up. */
void wg_pane_shape_array (WgPane *self, const WgScript *script, uint32_t wrap, uint32_t longest_side);
void wg_pane_shape_threads (WgPane *self, WgDim3 block, uint32_t wrap);
/* Whether its rows, or its slices, are numbered down the left. */
gboolean wg_pane_has_numbers (const WgPane *self);
/* Whether the whole is so much wider than tall that its overview is a strip. */
gboolean wg_pane_is_flat (const WgPane *self);
/* Moves a close-up to what is in use at @cursor. */
void wg_pane_aim (WgPane *self, const WgScript *script, const WgCursor *cursor);

WgPaneBox wg_pane_box (const WgPane *self, const WgArray *array, const WgExtent *extent);
WgRect wg_pane_box_rect (const WgPane *self, WgPaneBox box);
WgRect wg_pane_box_in_overview (const WgPane *self, WgPaneBox box);
/* The cells that lie at least partly inside @clip. FALSE if there are none. */
gboolean wg_pane_find_visible (const WgPane *self, WgRect clip, WgPaneBox *box);

/* FALSE for an element that lies outside a close-up. */
gboolean wg_pane_has_cell (const WgPane *self, int64_t element);
/* Where an element is drawn: its cell; a dot in the overview; or just outside, if it is out of bounds. */
WgRect wg_pane_locate (const WgPane *self, int64_t element);
/* A cell's rectangle without the gap around it. */
WgCell wg_pane_make_cell (WgRect rect, WgColour fill);

void wg_pane_set_mark (WgPane *self, int64_t element, WgPaneMark mark);
WgPaneMark wg_pane_get_mark (const WgPane *self, uint64_t row, uint64_t column);
