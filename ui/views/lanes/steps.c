/* The rows of what the warp has lately done, down to the line at the playhead. Exchanges are arrows between
 * them. */
#include "gpu/engine/sim/block/exchange.h"
#include "ui/views/lanes/table.h"

#include <glib/gi18n.h>
#include <math.h>

/* How far back rows are looked for, and how many of one step's assignments and loads are shown. */
#define MOST_STEPS 400
#define MOST_WRITES 3
#define MOST_LOADS 2

#define ROW_GAP 0.36F /* these three are in heights of a cell */
#define ARROW_ROOM 1.55F
#define WAIT_ROOM 0.9F

typedef struct {
  uint32_t step;
  uint32_t effect;          /* WG_NO_EFFECT for a row that only shows which lanes run */
  const WgEffect *exchange; /* that leads to it from the row above, or NULL */
  uint32_t counter; /* the latest assignment of one value to all lanes since the row above, or WG_NO_EFFECT */
} Row;

static gboolean
is_write (const WgEffect *effect)
{
  return effect->kind == WG_EFFECT_ASSIGN || effect->kind == WG_EFFECT_STORE ||
         effect->kind == WG_EFFECT_ATOMIC;
}

/* A loop's counter, or the like, gets no row of its own. It is worked out from nothing but its like. */
static gboolean
is_counter (const WgJournal *journal, const WgEffect *effect)
{
  if (effect->kind != WG_EFFECT_ASSIGN || effect->bits.varies || effect->undefined != 0)
    return FALSE;

  const WgSourceVariable *variable =
      ((const WgInstance *) journal->instances->pdata[effect->target])->variable;
  if (wg_element_is_float (wg_leaf_get_element (&(WgLeaf){ .bytes = effect->bytes, .type = variable->type })))
    return FALSE;

  for (uint32_t i = 0; i < effect->n_dependencies; i++) {
    const WgEffect *input =
        wg_journal_get_effect (journal, wg_journal_get_dependency (journal, effect, i)->effect);
    if (input != NULL && input->kind != WG_EFFECT_ASSIGN)
      return FALSE;
  }
  return TRUE;
}

static gboolean
depends_on (const WgJournal *journal, const WgEffect *effect, uint32_t number)
{
  for (uint32_t i = 0; i < effect->n_value_dependencies; i++) {
    if (wg_journal_get_dependency (journal, effect, i)->effect == number)
      return TRUE;
  }
  return FALSE;
}

static const Row *
get_last (const GArray *rows)
{
  return rows->len > 0 ? &g_array_index (rows, Row, rows->len - 1) : NULL;
}

/* If the lanes had to wait for others, an exchange's result comes in a later step. */
static uint32_t
find_result (const WgJournal *journal, const WgEffect *exchange)
{
  uint32_t number =
      journal->first_effect + (uint32_t) (exchange - &g_array_index (journal->effects, WgEffect, 0));

  for (uint32_t i = number + 1; i < number + MOST_STEPS && wg_journal_get_effect (journal, i) != NULL; i++) {
    if (is_write (wg_journal_get_effect (journal, i)) &&
        depends_on (journal, wg_journal_get_effect (journal, i), number))
      return i;
  }
  return WG_NO_EFFECT;
}

/* Adds a step's rows. An exchange has a row of what was given, unless the row above shows that. */
static void
add_rows (const WgJournal *journal, uint32_t step, gboolean is_current, uint32_t *counter, GArray *rows)
{
  const WgEffect *exchange = NULL;
  uint32_t n_writes = 0, n_loads = 0;
  guint first = rows->len;

  for (uint32_t i = wg_journal_get_step (journal, step)->first_effect;
       i < wg_journal_end_effect (journal, step); i++) {
    const WgEffect *effect = wg_journal_get_effect (journal, i);
    Row row = { step, i, .counter = *counter };

    if (effect->kind == WG_EFFECT_EXCHANGE && effect->target != WG_EXCHANGE_SYNC && exchange == NULL) {
      exchange = effect;
      gboolean is_shown = wg_exchange_is_shuffle (effect->target) && get_last (rows) != NULL &&
                          effect->n_dependencies == 1 &&
                          depends_on (journal, effect, get_last (rows)->effect);
      g_array_append_vals (rows, (&(Row){ step, i, NULL, WG_NO_EFFECT }), is_shown ? 0 : 1);
    } else if (effect->kind == WG_EFFECT_FORGET && *counter != WG_NO_EFFECT &&
               wg_journal_get_effect (journal, *counter)->target == effect->target) {
      *counter = WG_NO_EFFECT;
    } else if (get_last (rows) != NULL && get_last (rows)->effect == i) {
      continue;
    } else if (!is_current && is_counter (journal, effect)) {
      *counter = i;
    } else if (is_write (effect) ? n_writes++ < MOST_WRITES
                                 : effect->kind == WG_EFFECT_LOAD && is_current && exchange == NULL &&
                                       n_loads++ < MOST_LOADS) {
      row.exchange = g_steal_pointer (&exchange);
      g_array_append_val (rows, row);
      *counter = WG_NO_EFFECT;
    }
  }

  gboolean has_barrier = wg_lanes_find_effect (journal, step, WG_EFFECT_BARRIER) != NULL;
  if (exchange != NULL || has_barrier || (is_current && rows->len == first))
    g_array_append_vals (rows,
                         (&(Row){ step, exchange != NULL ? find_result (journal, exchange) : WG_NO_EFFECT,
                                  exchange, *counter }),
                         1);
}

static void
fill_cells (const WgLaneTable *self, const Row *row, WgLaneCells *cells)
{
  const WgJournal *journal = self->moment.journal;
  const WgPalette *palette = self->sheet->palette;
  const WgEffect *effect = wg_journal_get_effect (journal, row->effect);
  gboolean is_current = row->step == self->moment.number;
  gboolean is_access = effect != NULL && effect->kind >= WG_EFFECT_LOAD && effect->kind <= WG_EFFECT_ATOMIC &&
                       effect->target != WG_NO_ARRAY;
  WgColour hue = is_access ? palette->hues[2] : palette->hues[0];
  WgColour fill = effect == NULL ? palette->neutral
                  : is_current && is_write (effect)
                      ? hue
                      : wg_colour_mix (wg_palette_pale (palette, hue), wg_palette_fill (palette, hue), 0.4);

  cells->subject = (WgSubject){ effect != NULL ? WG_SUBJECT_EFFECT : WG_SUBJECT_DEFAULT, row->effect };
  WG_FOR_EACH_LANE (lane, effect != NULL ? effect->lanes : wg_journal_get_step (journal, row->step)->lanes) {
    cells->texts[lane] =
        effect != NULL ? wg_effect_format_value (journal, effect, lane, WG_STYLE_SHORT) : g_strdup ("");
    cells->fills[lane] = is_current && effect == NULL ? wg_palette_fill (palette, hue) : fill;
    cells->mistaken |= (uint32_t) (effect != NULL && wg_effect_is_outside (journal, effect, lane)) << lane;
  }
  if (effect != NULL && row->exchange != NULL && effect->used != 0)
    cells->pale = ~effect->used;
}

static void
draw_arrow (WgScene *scene, WgPoint from, WgPoint to, float width, WgColour colour)
{
  float length = hypotf (to.x - from.x, to.y - from.y);
  WgPoint unit = { (to.x - from.x) / length, (to.y - from.y) / length };
  float head = 3 + 2 * width;
  WgPoint base = { to.x - head * unit.x, to.y - head * unit.y };
  WgPoint side = { -unit.y * head / 2.6F, unit.x * head / 2.6F };

  wg_scene_add_line (scene, from, base, width, colour);
  wg_scene_add_polygon (scene, (WgPolygon){ { to,
                                              { base.x + side.x, base.y + side.y },
                                              { base.x - side.x, base.y - side.y },
                                              { base.x - side.x, base.y - side.y } },
                                            colour });
}

/* A vote has an arrow from every lane to every other, so only the selected lane's are drawn. */
static void
draw_exchange (const WgLaneTable *self, const Row *row, const Row *above, float top, float bottom)
{
  const WgJournal *journal = self->moment.journal;
  const WgPalette *palette = self->sheet->palette;
  const WgEffect *exchange = row->exchange;
  const WgEffect *result = wg_journal_get_effect (journal, row->effect);
  gboolean is_current = row->step == self->moment.number;
  gboolean is_shuffle = wg_exchange_is_shuffle (exchange->target);
  gboolean keeps_own =
      is_shuffle && result != NULL && above != NULL && depends_on (journal, result, above->effect);
  uint32_t getters = exchange->lanes & (result != NULL && result->used != 0 ? result->used : WG_ALL_LANES);
  uint32_t chosen = wg_lanes_have (exchange->lanes, self->moment.lane) ? self->moment.lane
                                                                       : wg_lanes_first (exchange->lanes);
  WgScene *scene = self->sheet->scene;
  uint32_t outer = wg_scene_push_clip (
      scene,
      (WgRect){ self->x, top, self->column_width * (float) wg_lanes_count (self->shown), bottom - top });

  WG_FOR_EACH_LANE (lane, is_shuffle ? getters | 1U << chosen : 1U << chosen) {
    float x = wg_lane_table_get_middle (self, lane);
    if (keeps_own)
      wg_scene_add_line (scene, (WgPoint){ x, top }, (WgPoint){ x, bottom }, 1,
                         wg_colour_fade (palette->hues[0], 0.45));
    WG_FOR_EACH_LANE (giver, (uint32_t) wg_journal_get_number (journal, exchange->offsets, lane)) {
      gboolean is_bold = is_shuffle && (lane == chosen || (is_current && wg_lanes_count (getters) <= 8));
      draw_arrow (scene, (WgPoint){ wg_lane_table_get_middle (self, giver), top + 1 },
                  (WgPoint){ x, bottom - 1 }, is_bold ? 1.8F : 1,
                  wg_colour_fade (palette->hues[1], is_bold      ? 1
                                                    : is_current ? 0.8
                                                                 : 0.5));
    }
  }
  wg_scene_pop_clip (scene, outer);
}

static void
draw_row_label (const WgLaneTable *self, const Row *row, float middle)
{
  const WgJournal *journal = self->moment.journal;
  const WgEffect *effect = wg_journal_get_effect (journal, row->effect);
  const WgEffect *counter = wg_journal_get_effect (journal, row->counter);
  WgLocation location = wg_journal_get_step (journal, row->step)->location;
  const WgLaunch *launch = journal->debuggee->launch;
  WgScene *scene = self->sheet->scene;
  g_autofree char *name = NULL;

  if (effect == NULL)
    name = g_strdup (wg_lanes_find_effect (journal, row->step, WG_EFFECT_BARRIER) != NULL ? _ ("barrier")
                                                                                          : _ ("active"));
  else if (effect->kind == WG_EFFECT_EXCHANGE)
    name = g_strdup (_ ("given"));
  else if (effect->offsets.varies && effect->target != WG_NO_ARRAY)
    name = g_strdup_printf ("%s[ ]", launch->arrays[effect->target].array.name);
  else
    name = wg_effect_format_target (journal, effect, wg_lanes_first (effect->lanes));

  const char *sign = effect == NULL || effect->kind == WG_EFFECT_LOAD || effect->kind == WG_EFFECT_EXCHANGE
                         ? ""
                     : effect->kind == WG_EFFECT_ATOMIC ? " ←"
                                                        : " =";
  const char *detail = wg_scene_printf (scene, _ ("line %u"), location.line);
  if (counter != NULL) {
    g_autofree char *counted = wg_effect_format_target (journal, counter, wg_lanes_first (counter->lanes));
    g_autofree char *value =
        wg_effect_format_value (journal, counter, wg_lanes_first (counter->lanes), WG_STYLE_SHORT);
    detail = wg_scene_printf (scene, "%s = %s, %s", counted, value, detail);
  }
  wg_lane_table_draw_label (self, middle, wg_scene_printf (scene, "%s%s", name, sign), detail,
                            row->step == self->moment.number);

  g_autofree char *source = wg_source_files_quote (launch->kernel->module->sources, location);
  wg_scene_add_hit (
      scene, (WgHit){ { self->label_x, middle - self->cell_height / 2, self->label_width, self->cell_height },
                      { WG_PICK_LINE, .index = row->step, .location = location,
                        .tooltip = wg_scene_printf (scene, "%s", source) } });
}

/* Under the longest run of @lanes. */
static void
draw_absence (const WgLaneTable *self, uint32_t lanes, const char *text, float y)
{
  uint32_t start = 0, length = 0;

  for (uint32_t lane = 0, run = 0; lane < WG_WARP_LANES; lane++) {
    run = wg_lanes_have (lanes & self->shown, lane) ? run + 1 : 0;
    start = run > length ? lane + 1 - run : start;
    length = MAX (length, run);
  }
  if (length == 0)
    return;

  float left = wg_lane_table_get_middle (self, start) - self->column_width / 2;
  float width = self->column_width * (float) length;
  wg_scene_add_line (self->sheet->scene, (WgPoint){ left + 1, y }, (WgPoint){ left + width - 1, y }, 1,
                     self->sheet->palette->dim);

  float size = self->sheet->small_size;
  float half = wg_font_measure (text, size, WG_FONT_PLAIN) / 2;
  float right = self->x + self->column_width * (float) wg_lanes_count (self->shown);
  wg_sheet_add_remark (
      self->sheet, text,
      (WgPoint){ MAX (MIN (left + width / 2, right - half), self->x + half), y + 0.8F * size }, 0.5F, size,
      right - self->x);
}

/* A line for each group of lanes that sits the step out. With a negative @y it only counts them. */
static uint32_t
draw_absences (const WgLaneTable *self, float y)
{
  const WgJournal *journal = self->moment.journal;
  const WgWarpStep *step = self->moment.step;
  uint32_t gone = journal->threads & ~step->lanes;
  uint32_t count = 0;

  for (uint32_t i = 0; i < step->n_waits; i++) {
    const WgWait *wait = &g_array_index (journal->waits, WgWait, step->first_wait + i);
    g_autofree char *text = wg_lanes_describe_wait (journal, wait);
    if (y >= 0 && count < MOST_WRITES)
      draw_absence (self, wait->lanes, text, y + (float) count * WAIT_ROOM * self->cell_height);
    count += count < MOST_WRITES;
    gone &= ~wait->lanes;
  }
  if (y >= 0)
    draw_absence (self, gone, _ ("left the kernel"), y + (float) count * WAIT_ROOM * self->cell_height);
  return count + (gone != 0);
}

static float
measure_room_above (const WgLaneTable *self, const Row *row)
{
  return (row->exchange != NULL ? ARROW_ROOM : ROW_GAP) * self->cell_height;
}

void
wg_lane_table_draw_steps (const WgLaneTable *self, WgRect area)
{
  const WgJournal *journal = self->moment.journal;
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));
  uint32_t current = self->moment.number;
  uint32_t counter = WG_NO_EFFECT;

  for (uint32_t step = current - MIN (current - journal->first_step, MOST_STEPS); step <= current; step++)
    add_rows (journal, step, step == current, &counter, rows);

  /* As many of the last rows as fit. */
  guint first = rows->len;
  float used = (float) draw_absences (self, -1) * WAIT_ROOM * self->cell_height;
  for (; first > 0; first--) {
    g_auto (WgLaneCells) cells = { 0 };
    fill_cells (self, &g_array_index (rows, Row, first - 1), &cells);
    used += wg_lane_cells_measure (&cells, self) +
            (first < rows->len ? measure_room_above (self, &g_array_index (rows, Row, first)) : 0);
    if (used > area.height && first < rows->len)
      break;
  }

  WgSubject subject = wg_lanes_options (self->state)->subject;
  float y = area.y;
  for (guint i = first; i < rows->len; i++) {
    const Row *row = &g_array_index (rows, Row, i);
    g_auto (WgLaneCells) cells = { 0 };
    float room = i > first ? measure_room_above (self, row) : 0;
    fill_cells (self, row, &cells);
    if (i > first && row->exchange != NULL)
      draw_exchange (self, row, row - 1, y, y + room);

    float height = wg_lane_cells_measure (&cells, self);
    wg_lane_cells_draw (&cells, self, y + room,
                        subject.kind == WG_SUBJECT_DEFAULT
                            ? i + 1 == rows->len
                            : subject.kind == WG_SUBJECT_EFFECT && subject.number == row->effect);
    draw_row_label (self, row, y + room + height / 2);
    y += room + height;
  }
  draw_absences (self, y + 4);
}
