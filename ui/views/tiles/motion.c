/* What moves: elements in flight, and the arrows along the paths of the followed thread's. */
#include "ui/views/tiles/picture.h"

#include <math.h>

/* A result flies from its operands if it has this few, and otherwise from its thread. */
#define MOST_OPERANDS 2
/* How many of the followed thread's paths are drawn, and how faint those of earlier lines are. */
#define MOST_PATHS 4
#define EARLIER_OPACITY 0.45
/* A flight over fewer cells is a hop within an array. */
#define LONGEST_HOP 4.5F
/* Reads that follow each other faster than this would only flicker in flight. */
#define SHORTEST_FLIGHT_S 0.3
/* How far a flight arches, as a share of its length. */
#define BOW 0.13F
#define SMALLEST_FLYING_CELL 4.0F

/* One element's way from cell to cell. */
typedef struct {
  WgRect from;
  WgRect to;
  WgColour hue;
  const WgEvent *carried; /* the access whose value travels, and where in it */
  uint32_t byte;
} Flight;

/* The widest access of a lane is sixteen bytes, which can be sixteen elements. */
#define MOST_FLIGHTS 16

static gboolean
locate (const WgTiles *self, const WgEvent *event, uint32_t lane, uint32_t byte, WgRect *rect)
{
  const WgPane *pane = &self->panes[event->array];

  if (pane->is_shown)
    *rect = wg_pane_locate (pane, wg_event_element (self->script, event, lane, byte));
  return pane->is_shown;
}

static uint32_t
list_operand_flights (const WgTiles *self, const WgEvent *store, uint32_t lane, WgRect to, Flight *flights)
{
  uint32_t n_operands = wg_event_count_inputs (store, lane);
  uint32_t count = 0;

  for (uint32_t i = 0; n_operands <= MOST_OPERANDS && i < n_operands; i++) {
    const WgEvent *operand = wg_event_get_input (self->script, store, lane, i);
    Flight *flight = &flights[count];

    if (!locate (self, operand, lane, 0, &flight->from))
      continue;
    flight->to = to;
    flight->carried = operand;
    flight->byte = 0;
    flight->hue = self->panes[operand->array].hue;
    count += flight->from.x != to.x || flight->from.y != to.y;
  }
  return count;
}

/* The threads in the footer move up to a barrier, and an arrow from the followed one goes with it. */
static WgRect
locate_thread (const WgTiles *self, uint32_t thread)
{
  return self->has_track && thread == self->script->followed ? self->followed_thread
                                                             : wg_pane_locate (&self->threads, thread);
}

/* A copy goes straight from cell to cell, unless the threads are in the picture: then everything goes by way
 * of them. */
static uint32_t
list_flights (const WgTiles *self, const WgEvent *event, uint32_t lane, Flight *flights)
{
  uint32_t n_elements = MIN (wg_event_count_elements (self->script, event), MOST_FLIGHTS);
  WgRect thread = locate_thread (self, event->warp * WG_WARP_LANES + lane);
  WgColour hue = self->panes[event->array].hue;
  uint32_t count = 0;

  for (uint32_t i = 0; i < n_elements && self->panes[event->array].is_shown; i++) {
    uint32_t byte = i * (event->bytes / n_elements);
    uint32_t source_byte = 0;
    const WgEvent *source = wg_event_find_source (self->script, event, lane, byte, &source_byte);
    WgRect cell = { 0 };

    locate (self, event, lane, byte, &cell);
    if (event->kind == WG_EVENT_LOAD) {
      flights[count] = (Flight){ cell, thread, hue, event, byte };
      count += !self->has_shared;
      continue;
    }

    uint32_t n_results = self->has_shared && source == NULL && n_elements == 1
                             ? list_operand_flights (self, event, lane, cell, flights)
                             : 0;
    if (n_results > 0)
      return n_results;

    flights[count] = (Flight){ thread, cell, hue, event->kind == WG_EVENT_STORE ? event : NULL, byte };
    if (source != NULL && self->panes[source->array].is_shown)
      flights[count].hue = self->panes[source->array].hue;
    if (source != NULL && self->has_shared)
      locate (self, source, lane, source_byte, &flights[count].from);
    count++;
  }
  return count;
}

/* Padding and a histogram's zeros come from nowhere: they appear where they belong. */
static gboolean
appears_in_place (const WgTiles *self, const WgScriptStep *step, const WgEvent *event, uint32_t lane)
{
  uint32_t byte = 0;

  return step->kind == WG_EVENT_STORE && wg_script_is_shared (self->script, step->array) &&
         (step->pads || (wg_script_phase (self->script, step->phase)->roles & WG_ROLE_FILL)) &&
         wg_event_find_source (self->script, event, lane, 0, &byte) == NULL;
}

/* The middle point of a shallow arch. A hop bends further, and down or to the right: away from the array's
 * title and its row numbers. */
static WgPoint
find_bend (const Flight *flight)
{
  WgPoint from = wg_rect_centre (flight->from);
  WgPoint to = wg_rect_centre (flight->to);
  WgPoint way = { to.x - from.x, to.y - from.y };
  float length = MAX (hypotf (way.x, way.y), 1);
  gboolean turns_left = length < LONGEST_HOP * flight->to.width ? way.y > way.x : way.x >= 0;
  float bow = MAX (BOW, MIN (flight->to.width / length, 1)) * (turns_left ? 1.0F : -1.0F);

  return (WgPoint){ (from.x + to.x) / 2 + way.y * bow, (from.y + to.y) / 2 - way.x * bow };
}

static float
blend (float from, float to, float share)
{
  return from + (to - from) * share;
}

static WgPoint
blend_points (WgPoint from, WgPoint to, float share)
{
  return (WgPoint){ blend (from.x, to.x, share), blend (from.y, to.y, share) };
}

static WgPoint
point_along (const Flight *flight, float share)
{
  WgPoint bend = find_bend (flight);

  return blend_points (blend_points (wg_rect_centre (flight->from), bend, share),
                       blend_points (bend, wg_rect_centre (flight->to), share), share);
}

static void
add_flying_cell (WgTiles *self, const Flight *flight, double progress, uint32_t thread)
{
  const WgPalette *palette = self->sheet->palette;
  gboolean is_followed = thread == self->script->followed;
  float share = (float) wg_ease (progress);
  WgPoint at = point_along (flight, share);
  /* Smaller in mid-air, so that a crowd of them can be told apart. */
  float side = MAX (blend (flight->from.width, flight->to.width, share) *
                        (0.92F - 0.12F * sinf (share * (float) G_PI)),
                    SMALLEST_FLYING_CELL);
  /* The full hue is the followed thread's alone. */
  WgFlyingCell flying = { { .rect = { at.x - side / 2, at.y - side / 2, side, side },
                            .radius = side / 6,
                            .fill =
                                is_followed ? flight->hue : wg_tiles_shade (self, flight->hue, palette->tint),
                            .stroke_width = is_followed ? MIN (2, side / 3) : MIN (1.5F, side / 5),
                            .stroke = is_followed ? palette->text : flight->hue } };

  if (flight->carried != NULL && side >= WG_SMALLEST_VALUE_CELL) {
    flying.has_value =
        wg_event_value (self->script, flight->carried, thread % WG_WARP_LANES, flight->byte, &flying.bits);
    flying.element = wg_script_value_type (self->script, flight->carried->array, flying.bits);
  }
  g_array_append_val (self->flying_cells, flying);
}

static void
fly_lane (WgTiles *self, uint32_t move, uint32_t lane)
{
  const WgEvent *event = wg_script_move (self->script, move)->event;
  double progress = wg_script_lane_progress (self->script, &self->cursor, move, lane);
  if (progress <= 0 || progress >= 1 || appears_in_place (self, self->cursor.step, event, lane))
    return;

  Flight flights[MOST_FLIGHTS];
  for (uint32_t i = list_flights (self, event, lane, flights); i-- > 0;)
    add_flying_cell (self, &flights[i], progress, event->warp * WG_WARP_LANES + lane);
}

void
wg_tiles_plan_flights (WgTiles *self)
{
  const WgScript *script = self->script;
  const WgScriptStep *step = self->cursor.step;
  if (step == NULL || self->cursor.at_barrier ||
      (step->kind == WG_EVENT_LOAD &&
       (step->end - step->start) * wg_script_phase (script, step->phase)->duration_s < SHORTEST_FLIGHT_S))
    return;

  /* The followed thread's come last, so that they lie on top. */
  uint32_t followed = wg_script_find_thread_move (script, step, script->followed);
  for (uint32_t move = step->first_move; move < step->first_move + step->n_moves; move++)
    WG_FOR_EACH_LANE (lane, wg_script_move (script, move)->event->active)
      if (move != followed || lane != wg_tiles_followed_lane (self))
        fly_lane (self, move, lane);
  if (followed != WG_NO_MOVE)
    fly_lane (self, followed, wg_tiles_followed_lane (self));
}

/* The arrow stops at the edges of its cells, to leave their values clear. */
static void
draw_path (WgTiles *self, const Flight *flight, double opacity)
{
  WgPoint bend = find_bend (flight);
  WgPoint ends[2] = { wg_rect_centre (flight->from), wg_rect_centre (flight->to) };
  float radii[2] = { flight->from.width * 0.55F, flight->to.width * 0.55F + 1 };
  float head = CLAMP (flight->to.width / 2, 5, 8);
  WgPoint heading = { 0, 0 };
  WgRect clip = g_array_index (self->sheet->scene->clips, WgRect, self->sheet->scene->clip);
  /* In an enlarged picture, it would come from nothing or point at nothing. */
  if (!wg_rect_contains (clip, ends[0]) || !wg_rect_contains (clip, ends[1]))
    return;

  for (uint32_t i = 0; i < 2; i++) {
    float length = MAX (hypotf (bend.x - ends[i].x, bend.y - ends[i].y), 1);

    heading = (WgPoint){ (ends[i].x - bend.x) / length, (ends[i].y - bend.y) / length };
    ends[i] = blend_points (ends[i], bend, MIN (radii[i] / length, 0.6F));
  }

  /* A title would hide the head, so that goes on into the rim of the cell. */
  WgPoint middle = { ends[1].x - heading.x * head / 2, ends[1].y - heading.y * head / 2 };
  if (wg_tiles_is_behind_backdrop (self, (WgRect){ middle.x - head / 2, middle.y - head / 2, head, head })) {
    float further = MIN (head, flight->to.width / 4);

    ends[1] = (WgPoint){ ends[1].x + heading.x * further, ends[1].y + heading.y * further };
  }

  WgColour colour = wg_colour_fade (wg_colour_mix (flight->hue, self->sheet->palette->text, 0.45), opacity);
  WgPoint neck = { ends[1].x - heading.x * head, ends[1].y - heading.y * head };
  WgPoint wing = { heading.y * head * 0.45F, -heading.x * head * 0.45F };
  wg_tiles_add_curve (self, (WgCurve){ { ends[0], blend_points (ends[0], bend, 2.0F / 3),
                                         blend_points (neck, bend, 2.0F / 3), neck },
                                       1.5F,
                                       colour });
  WgPolygon tip = {
    { { neck.x + wing.x, neck.y + wing.y }, { neck.x - wing.x, neck.y - wing.y }, ends[1], ends[1] }, colour
  };
  wg_scene_add_polygon (self->sheet->scene, tip);
}

/* Around the cells of the followed thread's access. FALSE if they are not on show. */
static gboolean
enclose_access (const WgTiles *self, const WgEvent *event, WgRect *rect)
{
  uint32_t lane = wg_tiles_followed_lane (self);
  WgRect last;
  if (!locate (self, event, lane, 0, rect) || !locate (self, event, lane, event->bytes - 1, &last))
    return FALSE;

  if (last.y == rect->y && last.x > rect->x && last.width == rect->width)
    rect->width += last.x - rect->x;
  return TRUE;
}

/* Shows the followed thread's access in @step. FALSE if it has none. */
static gboolean
draw_access (WgTiles *self, const WgScriptStep *step, gboolean is_latest)
{
  uint32_t move = step->kind != WG_EVENT_BARRIER
                      ? wg_script_find_thread_move (self->script, step, self->script->followed)
                      : WG_NO_MOVE;
  if (move == WG_NO_MOVE)
    return FALSE;

  const WgEvent *event = wg_script_move (self->script, move)->event;
  Flight flights[MOST_FLIGHTS];
  uint32_t n_flights = appears_in_place (self, step, event, wg_tiles_followed_lane (self))
                           ? 0
                           : list_flights (self, event, wg_tiles_followed_lane (self), flights);
  for (uint32_t i = 0;
       i < MIN (n_flights, wg_event_count_elements (self->script, event) > 1 ? 1 : MOST_OPERANDS); i++)
    draw_path (self, &flights[i], is_latest ? 1 : EARLIER_OPACITY);

  WgRect cells;
  if (is_latest && enclose_access (self, event, &cells))
    wg_sheet_draw_selection (self->sheet, cells);
  return TRUE;
}

/* Outlines the cells where the followed thread's last results will go, until they are there. Cells that lie
 * directly above each other share an outline. */
static void
outline_destinations (WgTiles *self)
{
  const WgScript *script = self->script;
  WgRect boxes[MOST_PATHS];
  uint32_t n_boxes = 0;
  uint32_t count = 0;

  for (uint32_t i = script->steps->len;
       i-- > MAX (script->steps->len, WG_RECENT_STEPS) - WG_RECENT_STEPS && count < MOST_PATHS;) {
    const WgScriptStep *step = wg_script_step (script, i);
    if (step->kind != WG_EVENT_STORE || wg_script_is_shared (script, step->array))
      continue;

    uint32_t move = wg_script_find_thread_move (script, step, script->followed);
    const WgEvent *store = move != WG_NO_MOVE ? wg_script_move (script, move)->event : NULL;
    WgRect box;
    /* In an overview the outlines would only be a blot. */
    if (store == NULL || !enclose_access (self, store, &box) ||
        !wg_pane_has_cell (&self->panes[step->array],
                           wg_event_element (script, store, wg_tiles_followed_lane (self), 0)))
      continue;

    count++;
    if (move < self->cursor.moves_done)
      continue;
    if (n_boxes > 0 && boxes[n_boxes - 1].x == box.x &&
        fabsf (box.y + box.height - boxes[n_boxes - 1].y) < 0.5F)
      box.height += boxes[--n_boxes].height;
    boxes[n_boxes++] = box;
  }
  for (uint32_t i = 0; i < n_boxes; i++)
    wg_sheet_draw_selection (self->sheet, boxes[i]);
}

void
wg_tiles_draw_followed_paths (WgTiles *self)
{
  uint32_t first = 0;
  uint32_t end = 0;
  uint32_t n_paths = 0;
  gboolean has_read = FALSE;

  outline_destinations (self);
  wg_tiles_find_recent_steps (self, &first, &end);
  for (uint32_t i = end; i-- > first && n_paths < MOST_PATHS;) {
    const WgScriptStep *step = wg_script_step (self->script, i);

    if (step->kind != WG_EVENT_LOAD) {
      n_paths += draw_access (self, step, n_paths == 0 && !has_read);
    } else if (n_paths == 0 && !has_read && draw_access (self, step, TRUE)) {
      const WgScriptStep *operand = wg_tiles_find_other_operand (self, step);

      has_read = TRUE;
      if (operand != NULL)
        draw_access (self, operand, TRUE);
    }
  }
}
