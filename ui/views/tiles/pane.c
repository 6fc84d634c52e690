/* The geometry of a pane: its rows and columns, its close-up, and where each element lies. */
#include "ui/views/tiles/pane.h"

#include "gpu/model/image.h"

#include "ui/views/script/history.h"

#include <math.h>

/* A shared array keeps its declared shape up to this many cells, and rows this long. */
#define MOST_SHARED_CELLS 4400
#define LONGEST_SHARED_ROW 96
#define FLAT_ASPECT 8
/* A close-up holds a tile up to this size whole. If more is in use, it follows one thread. */
#define LONGEST_TILE_SIDE 64
#define FOLLOWING_SIDE 20
#define SHORTEST_SIDE 4
#define LEAST_ENLARGEMENT 2
#define DOT 3.0F
/* The share of a phase that a close-up takes to scroll to the next tile. */
#define GLIDE 0.12

/* Whether it is [rows][columns][channels], as a colour image is. Its pixels then lie side by side in rows,
 * since a slice for each row would make it a sliver. */
static gboolean
has_rows_of_pixels (const WgArray *array)
{
  WgImage image = wg_image_of_shape (array);
  return image.pixel_step > 1 && image.rows > 1 && image.columns > 2 * (uint64_t) image.channels;
}

static void
wrap_line (WgPane *self, uint32_t wrap)
{
  /* A row that is only a little too long, as one with a halo is, stays in one piece. */
  self->is_linear = TRUE;
  self->columns = self->count <= wrap + wrap / 2 ? self->count : wrap;
  self->rows = (self->count + self->columns - 1) / self->columns;
}

static uint32_t
close_up_side (uint64_t whole, uint64_t used)
{
  uint64_t side = used > LONGEST_TILE_SIDE ? FOLLOWING_SIDE : used + 2 * MAX (1, used / 12);

  return (uint32_t) MIN (whole, MAX (side, SHORTEST_SIDE));
}

static void
choose_close_up (WgPane *self, const WgArray *array, const uint64_t *used)
{
  uint64_t used_rows = self->is_linear ? (used[2] + self->columns - 1) / self->columns
                                       : (MAX (used[0], 1) - 1) * array->shape[1] + used[1];
  uint32_t rows = close_up_side (self->rows, used_rows);
  uint32_t columns = self->is_linear ? (uint32_t) self->columns : close_up_side (self->columns, used[2]);
  if (has_rows_of_pixels (array)) {
    rows = close_up_side (self->rows, used[0]);
    columns = close_up_side (self->columns, used[1] * array->shape[2]);
  }

  /* Of a shared array with long rows, show as many columns as a warp has lanes, and all rows if they are few.
   */
  if (array->space == WG_SPACE_SHARED && self->columns > LONGEST_SHARED_ROW) {
    rows = self->rows <= FOLLOWING_SIDE ? (uint32_t) self->rows : rows;
    columns = MAX (columns, WG_WARP_LANES);
  }

  /* A close-up of most of the array would gain nothing. */
  self->is_close_up = (uint64_t) rows * columns * LEAST_ENLARGEMENT < self->rows * self->columns;
  if (self->is_close_up) {
    self->shown_rows = rows;
    self->shown_columns = columns;
  }
}

void
wg_pane_shape_array (WgPane *self, const WgScript *script, uint32_t wrap, uint32_t longest_side)
{
  const WgArray *array = wg_script_array (script, self->array);
  const WgArrayUse *usage = &script->usages[self->array];

  self->count = wg_array_count (array);
  self->columns = array->shape[2];
  self->rows = array->shape[0] * array->shape[1];
  self->slice_rows = array->shape[0] > 1 ? array->shape[1] : 0;
  if (has_rows_of_pixels (array)) {
    self->columns *= array->shape[1];
    self->rows = array->shape[0];
    self->slice_rows = 0;
  }
  if (self->rows == 1)
    wrap_line (self,
               usage->row_length > 0 && usage->row_length <= LONGEST_SHARED_ROW ? usage->row_length : wrap);
  self->is_close_up = FALSE;
  self->shown_rows = (uint32_t) self->rows;
  self->shown_columns = (uint32_t) self->columns;

  gboolean is_large =
      self->is_linear ? self->rows > longest_side / 4 : MAX (self->rows, self->columns) > longest_side;
  if (array->space == WG_SPACE_SHARED)
    is_large = self->count > MOST_SHARED_CELLS || self->columns > LONGEST_SHARED_ROW;
  if (is_large)
    choose_close_up (self, array, usage->largest);
}

void
wg_pane_shape_threads (WgPane *self, WgDim3 block, uint32_t wrap)
{
  self->count = wg_dim3_volume (block);
  self->columns = block.x;
  self->rows = block.y * block.z;
  if (self->rows == 1 || self->columns == 1)
    wrap_line (self, wrap);
  self->shown_rows = (uint32_t) self->rows;
  self->shown_columns = (uint32_t) self->columns;
}

gboolean
wg_pane_has_numbers (const WgPane *self)
{
  return self->is_linear ? self->rows > 1 : self->slice_rows > 0;
}

gboolean
wg_pane_is_flat (const WgPane *self)
{
  return self->is_linear || self->columns / FLAT_ASPECT >= self->rows;
}

WgPaneBox
wg_pane_box (const WgPane *self, const WgArray *array, const WgExtent *extent)
{
  if (!self->is_linear && has_rows_of_pixels (array))
    return (WgPaneBox){ extent->first[0], extent->first[1] * array->shape[2] + extent->first[2],
                        extent->last[0], extent->last[1] * array->shape[2] + extent->last[2] };
  if (!self->is_linear)
    return (WgPaneBox){ extent->first[0] * array->shape[1] + extent->first[1], extent->first[2],
                        extent->last[0] * array->shape[1] + extent->last[1], extent->last[2] };

  WgPaneBox box = { extent->first[2] / self->columns, 0, extent->last[2] / self->columns, self->columns - 1 };
  if (box.top == box.bottom) {
    box.left = extent->first[2] % self->columns;
    box.right = extent->last[2] % self->columns;
  }
  return box;
}

static const WgExtent *
find_any_extent (const WgScript *script, uint32_t phase, uint32_t array)
{
  const WgExtent *written = wg_script_find_extent (script, phase, array, TRUE);

  return written != NULL ? written : wg_script_find_extent (script, phase, array, FALSE);
}

/* The phase that touches @array: this one, or else the latest before it, or else the first after it. FALSE if
 * none does. */
static gboolean
find_nearest_phase (const WgScript *script, uint32_t array, uint32_t *phase)
{
  uint32_t now = *phase;

  for (*phase = now + 1; (*phase)-- > 0;)
    if (find_any_extent (script, *phase, array) != NULL)
      return TRUE;
  for (*phase = now + 1; *phase < script->phases->len; (*phase)++)
    if (find_any_extent (script, *phase, array) != NULL)
      return TRUE;
  return FALSE;
}

/* The followed thread's latest element of @array by the moment @within @phase, or its first if that is still
 * to come; or -1. */
static int64_t
find_anchor (const WgScript *script, uint32_t phase, double within, uint32_t array)
{
  const WgScriptPhase *played = wg_script_phase (script, phase);
  const WgScriptStep *chosen = NULL;

  for (uint32_t i = played->first_step; i < played->first_step + played->n_steps; i++) {
    const WgScriptStep *step = wg_script_step (script, i);

    if (chosen != NULL && step->start > within)
      break;
    chosen = step->array == array ? step : chosen;
  }
  if (chosen == NULL)
    return -1;

  uint32_t move = wg_script_find_thread_move (script, chosen, script->followed);
  const WgEvent *event = wg_script_move (script, move != WG_NO_MOVE ? move : chosen->first_move)->event;
  uint32_t lane = move != WG_NO_MOVE ? script->followed % WG_WARP_LANES : wg_lanes_first (event->active);
  return MAX (wg_event_element (script, event, lane, 0), 0);
}

/* The first of the @shown rows or columns, out of @whole. It centres @first to @last if they fit. Otherwise
 * it divides them into pages, and shows the page that @anchor is on. */
static double
aim_axis (uint64_t whole, uint32_t shown, uint64_t first, uint64_t last, uint64_t anchor)
{
  uint64_t page = MAX (shown * 4 / 5, 1);
  uint64_t page_start = first + (CLAMP (anchor, first, last) - first) / page * page;
  double start = last - first < shown ? ceil (((double) first + (double) last + 1 - shown) / 2)
                                      : (double) page_start - floor (shown / 10.0);

  return CLAMP (start, 0, (double) (whole - shown));
}

static void
aim_at (WgPane *self, const WgScript *script, const WgExtent *extent, int64_t anchor, double share)
{
  WgPaneBox box = wg_pane_box (self, wg_script_array (script, self->array), extent);
  uint64_t element = (uint64_t) MAX (anchor, 0);

  self->top +=
      share *
      (aim_axis (self->rows, self->shown_rows, box.top, box.bottom, element / self->columns) - self->top);
  self->left +=
      share * (aim_axis (self->columns, self->shown_columns, box.left, box.right, element % self->columns) -
               self->left);
}

/* Moves @share of the way to what @phase touches at the moment @within, if it touches anything. */
static void
aim_at_phase (WgPane *self, const WgScript *script, uint32_t phase, double within, double share)
{
  const WgExtent *extent = find_any_extent (script, phase, self->array);

  if (extent != NULL)
    aim_at (self, script, extent, find_anchor (script, phase, within, self->array), share);
}

/* Moves on from @start by whole close-ups, until @place is in one. */
static double
turn_pages (double start, uint32_t shown, uint64_t whole, uint64_t place)
{
  return CLAMP (start + floor (((double) place - start) / shown) * shown, 0, (double) (whole - shown));
}

/* Shared memory is read all over, too fast to scroll after. Its close-up stays at the phase's first access,
 * and turns like a page when the followed thread is elsewhere. */
static void
aim_at_shared (WgPane *self, const WgScript *script, uint32_t phase, double within)
{
  int64_t anchor = find_anchor (script, phase, within, self->array);

  aim_at_phase (self, script, phase, 0, 1);
  if (anchor < 0)
    return;

  self->top = turn_pages (self->top, self->shown_rows, self->rows, (uint64_t) anchor / self->columns);
  self->left = turn_pages (self->left, self->shown_columns, self->columns, (uint64_t) anchor % self->columns);
}

void
wg_pane_aim (WgPane *self, const WgScript *script, const WgCursor *cursor)
{
  if (!self->is_close_up)
    return;

  double turn = wg_script_next_tile_start (script, cursor->phase, self->array);
  uint32_t phase = cursor->within < turn ? cursor->phase - 1 : cursor->phase;
  if (!find_nearest_phase (script, self->array, &phase))
    return;

  double within = phase < cursor->phase ? 1 : cursor->within;
  if (phase > cursor->phase)
    within = 0;
  if (wg_script_is_shared (script, self->array))
    aim_at_shared (self, script, phase, within);
  else
    aim_at_phase (self, script, phase, within, 1);

  /* It scrolls on to the next tile just before that is loaded, which as a rule is while the threads wait. */
  if (cursor->within < turn)
    aim_at_phase (self, script, cursor->phase, 0, wg_ease (1 - (turn - cursor->within) / MIN (GLIDE, turn)));
  else if (cursor->at_barrier && cursor->phase + 1 < script->phases->len &&
           wg_script_next_tile_start (script, cursor->phase + 1, self->array) == 0)
    aim_at_phase (self, script, cursor->phase + 1, 0, wg_ease (cursor->progress * 1.1));
}

WgRect
wg_pane_box_rect (const WgPane *self, WgPaneBox box)
{
  return (WgRect){ self->rect.x + (float) ((double) box.left - self->left) * self->cell,
                   self->rect.y + (float) ((double) box.top - self->top) * self->cell,
                   (float) (box.right - box.left + 1) * self->cell,
                   (float) (box.bottom - box.top + 1) * self->cell };
}

WgRect
wg_pane_box_in_overview (const WgPane *self, WgPaneBox box)
{
  const WgRect *whole = &self->overview;

  if (self->is_linear) {
    double scale = whole->width / (double) self->count;
    uint64_t first = box.top * self->columns + box.left;
    uint64_t end = MIN (box.bottom * self->columns + box.right + 1, self->count);
    return (WgRect){ whole->x + (float) ((double) first * scale), whole->y,
                     (float) ((double) (end - first) * scale), whole->height };
  }

  double across = whole->width / (double) self->columns;
  double down = whole->height / (double) self->rows;
  return (WgRect){ whole->x + (float) ((double) box.left * across),
                   whole->y + (float) ((double) box.top * down),
                   (float) ((double) (box.right - box.left + 1) * across),
                   (float) ((double) (box.bottom - box.top + 1) * down) };
}

gboolean
wg_pane_find_visible (const WgPane *self, WgRect clip, WgPaneBox *box)
{
  const double sliver = 0.01;
  WgRect seen = wg_rect_intersect (self->rect, clip);
  if (seen.width < 1 || seen.height < 1)
    return FALSE;

  double left = self->left + (seen.x - self->rect.x) / self->cell;
  double top = self->top + (seen.y - self->rect.y) / self->cell;
  box->left = (uint64_t) (left + sliver);
  box->top = (uint64_t) (top + sliver);
  box->right = MIN ((uint64_t) MAX (left + seen.width / self->cell - sliver, 0), self->columns - 1);
  box->bottom = MIN ((uint64_t) MAX (top + seen.height / self->cell - sliver, 0), self->rows - 1);
  return box->left <= box->right && box->top <= box->bottom;
}

static gboolean
shows (const WgPane *self, uint64_t row, uint64_t column)
{
  return (double) row >= floor (self->top) && (double) row < self->top + self->shown_rows &&
         (double) column >= floor (self->left) && (double) column < self->left + self->shown_columns;
}

gboolean
wg_pane_has_cell (const WgPane *self, int64_t element)
{
  return !self->is_close_up || (element >= 0 && shows (self, (uint64_t) element / self->columns,
                                                       (uint64_t) element % self->columns));
}

WgRect
wg_pane_locate (const WgPane *self, int64_t element)
{
  /* The rest of a wrapped array's last row has places for what runs past its end. */
  uint64_t inside =
      element < (int64_t) (self->rows * self->columns) ? (uint64_t) MAX (element, 0) : self->count - 1;
  WgPaneBox box = { inside / self->columns, inside % self->columns, inside / self->columns,
                    inside % self->columns };
  WgRect rect = wg_pane_box_rect (self, box);

  if (!shows (self, box.top, box.left)) {
    WgPoint centre = wg_rect_centre (wg_pane_box_in_overview (self, box));
    rect = (WgRect){ centre.x - DOT / 2, centre.y - DOT / 2, DOT, DOT };
  }
  if (element != (int64_t) inside)
    rect.x += element < 0 ? -rect.width : rect.width;
  return rect;
}

WgCell
wg_pane_make_cell (WgRect rect, WgColour fill)
{
  float gap = rect.width >= 16 ? 2 : (rect.width >= 5 ? 1 : (rect.width >= 3 ? 0.5F : 0));

  return (WgCell){ .rect = { rect.x + floorf (gap / 2), rect.y + floorf (gap / 2), rect.width - gap,
                             rect.height - gap },
                   .radius = rect.width >= 9 ? MIN (rect.width / 9, 4) : 0,
                   .fill = fill };
}

static size_t
mark_index (const WgPane *self, uint64_t row, uint64_t column)
{
  return (row - (uint64_t) self->top) * (self->shown_columns + 1) + column - (uint64_t) self->left;
}

void
wg_pane_set_mark (WgPane *self, int64_t element, WgPaneMark mark)
{
  if (!self->is_shown || element < 0)
    return;

  uint64_t row = (uint64_t) element / self->columns;
  uint64_t column = (uint64_t) element % self->columns;
  if (!shows (self, row, column))
    return;

  if (self->marks == NULL)
    self->marks = g_new0 (uint8_t, (size_t) (self->shown_rows + 1) * (self->shown_columns + 1));
  self->marks[mark_index (self, row, column)] =
      MAX (self->marks[mark_index (self, row, column)], (uint8_t) mark);
}

WgPaneMark
wg_pane_get_mark (const WgPane *self, uint64_t row, uint64_t column)
{
  return self->marks != NULL && shows (self, row, column) ? self->marks[mark_index (self, row, column)]
                                                          : WG_MARK_NONE;
}
