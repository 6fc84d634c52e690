/* Points at the cell where a finding happens, and names the threads that meet there. */
#include "ui/views/tiles/table.h"

#include <glib/gi18n.h>
#include <math.h>

WgCell
wg_tiles_mistake_cell (const WgTiles *self, WgRect rect)
{
  const WgPalette *palette = self->sheet->palette;
  WgCell cell = wg_pane_make_cell (rect, wg_tiles_shade (self, palette->error, 0.12));

  cell.pattern = WG_HATCHING_CROSS;
  cell.pattern_colour = wg_colour_fade (palette->error, 0.6);
  cell.stroke = palette->error;
  cell.stroke_width = 1;
  return cell;
}

static gboolean
is_now (const WgTiles *self, WgMoment moment)
{
  return moment.thread != WG_NO_THREAD && moment.block == self->script->trace->request.block &&
         moment.phase == self->cursor.phase;
}

static gboolean
can_show (const WgTiles *self, const WgFinding *finding)
{
  return wg_finding_kind_is_error (finding->kind) && finding->array < self->script->launch->n_arrays &&
         self->panes[finding->array].is_shown &&
         (is_now (self, finding->moment) ||
          (wg_finding_kind_is_race (finding->kind) && is_now (self, finding->other)));
}

const WgFinding *
wg_tiles_choose_mistake (const WgTiles *self)
{
  const GArray *findings = self->stage->run->report->findings;
  const WgFinding *chosen = NULL;

  for (uint32_t i = 0; i < findings->len; i++) {
    const WgFinding *finding = &g_array_index (findings, WgFinding, i);

    if (can_show (self, finding) && (chosen == NULL || (int32_t) i == self->state->selection.finding))
      chosen = finding;
  }
  return chosen;
}

/* FALSE if the picture has no place for @array. */
static gboolean
locate (const WgTiles *self, uint32_t array, int64_t element, WgRect *rect)
{
  /* The row above the current one has the elements as they are read. */
  if (self->table != NULL)
    return wg_table_locate (self->table, MAX (self->table->current, 1) - 1, array, element, rect);

  *rect = wg_pane_locate (&self->panes[array], element);
  return TRUE;
}

static WgRect
locate_mistake (const WgTiles *self)
{
  int64_t bytes = wg_element_bytes (wg_script_array (self->script, self->mistake->array)->element);
  WgRect rect = { 0 };

  locate (self, self->mistake->array, self->mistake->offset < 0 ? -1 : self->mistake->offset / bytes, &rect);
  return rect;
}

typedef enum {
  ACCESS_UNKNOWN = 0,
  ACCESS_READS = 1 << 0,
  ACCESS_WRITES = 1 << 1,
} AccessKinds;

/* What the trace shows the moment's thread doing to the finding's element. */
static AccessKinds
look_up_access (const WgTiles *self, WgMoment moment)
{
  const WgFinding *finding = self->mistake;
  gboolean reads = wg_script_moment_does (self->script, moment, finding->array, finding->offset, FALSE);
  gboolean writes = wg_script_moment_does (self->script, moment, finding->array, finding->offset, TRUE);

  return (reads ? ACCESS_READS : 0) | (writes ? ACCESS_WRITES : 0);
}

/* What any thread of the launch does to global memory on @line, if that is only one thing. */
static AccessKinds
find_access_of_line (const WgReport *report, WgLocation line)
{
  for (uint32_t i = 0; i < report->lines->len; i++) {
    const WgLineCounters *counted = &g_array_index (report->lines, WgLineCounters, i);
    if (!wg_location_equal (counted->location, line))
      continue;

    if (counted->counters.global_load_requests == 0)
      return ACCESS_WRITES;
    if (counted->counters.global_store_requests + counted->counters.atomic_requests == 0)
      return ACCESS_READS;
  }
  return ACCESS_UNKNOWN;
}

/* For a racing thread that the trace does not hold. One side of a race always writes. */
static AccessKinds
infer_access (const WgTiles *self, WgMoment moment)
{
  const WgFinding *race = self->mistake;
  const WgReport *report = self->stage->run->report;
  gboolean is_never_read = race->array < report->arrays->len &&
                           g_array_index (report->arrays, WgArrayCounters, race->array).reads == 0;

  if (is_never_read ||
      (look_up_access (self, race->moment) | look_up_access (self, race->other)) == ACCESS_READS)
    return ACCESS_WRITES;
  return race->kind == WG_FINDING_GLOBAL_RACE ? find_access_of_line (report, moment.location)
                                              : ACCESS_UNKNOWN;
}

static const char *
describe_moment (const WgTiles *self, WgMoment moment)
{
  static const char *const accesses[] = {
    [ACCESS_UNKNOWN] = N_ ("thread %s reads or writes, line %s"),
    [ACCESS_READS] = N_ ("thread %s reads, line %s"),
    [ACCESS_WRITES] = N_ ("thread %s writes, line %s"),
    [ACCESS_READS | ACCESS_WRITES] = N_ ("thread %s reads and writes, line %s"),
  };
  const WgScript *script = self->script;
  const WgFinding *finding = self->mistake;
  WgScene *scene = self->sheet->scene;
  g_autofree char *index = wg_words_thread (script, moment.thread);
  g_autofree char *block = wg_dim3_format_index (moment.block, script->launch->grid);
  /* Translators: this takes the place of the thread's index in "thread %s writes, line %s". */
  const char *thread = moment.block == script->trace->request.block
                           ? index
                           : wg_scene_printf (scene, _ ("%s of block %s"), index, block);
  g_autofree char *element =
      wg_array_format_element (wg_script_array (script, finding->array), finding->offset);

  if (finding->kind == WG_FINDING_OUT_OF_BOUNDS)
    return wg_scene_printf (scene, _ ("thread %s: %s is out of bounds"), thread, element);
  if (finding->kind == WG_FINDING_MISALIGNED)
    return wg_scene_printf (scene, _ ("thread %s: %s is misaligned"), thread, element);
  if (finding->kind == WG_FINDING_UNINITIALIZED_READ)
    return wg_scene_printf (scene, _ ("thread %s reads %s, never stored"), thread, element);

  AccessKinds access = look_up_access (self, moment);
  /* The only other finding with a cell and a thread is a wrong result, at the thread that wrote it. */
  if (access == ACCESS_UNKNOWN)
    access = wg_finding_kind_is_race (finding->kind) ? infer_access (self, moment) : ACCESS_WRITES;
  return wg_scene_printf (scene, _ (accesses[access]), thread, wg_words_line (script, moment.location));
}

/* Tags hang below their cell, where no title is, unless there is no room there. Near the array's last row
 * they hang below the array, and hide none of its cells. */
static void
add_tag (WgTiles *self, WgMoment moment)
{
  const char *text = describe_moment (self, moment);
  WgRect cell = locate_mistake (self);
  WgRect frame = self->frame;
  float height = roundf (self->sheet->small_size * 1.7F);
  float width =
      MIN (wg_font_measure (text, self->sheet->small_size, WG_FONT_BOLD) + height * 0.8F, frame.width);
  float drop = 10 + (float) self->n_tags * (height + 3);
  float lowest_top = frame.y + frame.height - 13 - 2 * height;
  WgRect array = self->panes[self->mistake->array].rect;
  float array_bottom = array.y + array.height;
  float tag_top = cell.y + cell.height;
  if (array_bottom > tag_top && array_bottom <= MIN (tag_top + 4 * height, lowest_top))
    tag_top = array_bottom;
  float x = wg_rect_centre (cell).x + (self->n_tags == 0 ? 12 : -height);

  self->tags[self->n_tags++] =
      (WgMistakeTag){ { roundf (CLAMP (x, frame.x, frame.x + frame.width - width)),
                        roundf (tag_top <= lowest_top ? tag_top + drop : cell.y - drop - height), width,
                        height },
                      text };
}

void
wg_tiles_place_tags (WgTiles *self)
{
  if (self->mistake == NULL)
    return;

  add_tag (self, self->mistake->moment);
  if (self->mistake->other.thread != WG_NO_THREAD)
    add_tag (self, self->mistake->other);
}

static void
draw_skipped_lanes (WgTiles *self, const WgScriptStep *step)
{
  for (uint32_t move = step->first_move; move < step->first_move + step->n_moves; move++) {
    const WgEvent *event = wg_script_move (self->script, move)->event;
    WgRect rect;

    WG_FOR_EACH_LANE (lane, event->skipped)
      if (locate (self, step->array, wg_event_element (self->script, event, lane, 0), &rect))
        wg_scene_add_cell (self->sheet->scene, wg_tiles_mistake_cell (self, rect));
  }
}

void
wg_tiles_draw_mistakes (WgTiles *self)
{
  WgScene *scene = self->sheet->scene;
  WgColour error = self->sheet->palette->error;
  const WgScriptStep *step = self->cursor.step;

  if (step != NULL && !self->cursor.at_barrier && self->panes[step->array].is_shown)
    draw_skipped_lanes (self, step);
  if (self->mistake == NULL)
    return;

  WgRect cell = locate_mistake (self);
  WgRect ring = wg_rect_inset (cell, -MAX (3, (12 - cell.width) / 2));
  /* Red on orange needs a rim. */
  WgColour rim = self->sheet->palette->background;
  wg_scene_outline (scene, wg_rect_inset (ring, -1.5F), 6, 6, rim);
  for (uint32_t i = 0; i < self->n_tags; i++) {
    WgRect tag = self->tags[i].rect;
    WgPoint from = { wg_rect_centre (cell).x, tag.y > cell.y ? ring.y + ring.height : ring.y };

    wg_scene_add_line (scene, from,
                       (WgPoint){ CLAMP (from.x, tag.x + 4, tag.x + tag.width - 4), wg_rect_centre (tag).y },
                       1.5F, error);
  }
  wg_scene_outline (scene, ring, 5, 3, error);
  for (uint32_t i = 0; i < self->n_tags; i++) {
    WgRect tag = self->tags[i].rect;

    wg_scene_add_cell (
        scene,
        (WgCell){
            .rect = wg_rect_inset (tag, -1), .radius = 6, .fill = error, .stroke_width = 1, .stroke = rim });
    wg_scene_add_label (scene,
                        (WgLabel){ self->tags[i].text, wg_rect_centre (tag), 0.5F, self->sheet->small_size,
                                   tag.width, WG_FONT_BOLD, wg_colour_ink (error) });
    wg_scene_add_tooltip (scene, tag, self->mistake->message);
  }
}
