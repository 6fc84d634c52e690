/* The block's threads: in the panel, or in the footer, where they gather at a barrier. */
#include "ui/views/tiles/picture.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_THREADS 1024
#define LARGEST_DOT 14.0F
#define SMALLEST_NAMED_CELL 24.0F
#define MOST_NAMES 64
/* Reading each element this often is worth a tile. */
#define WORTHWHILE_REUSE 1.5

float
wg_tiles_footer_height (const WgTiles *self)
{
  return roundf (self->sheet->small_size * 4.4F + self->sheet->spacing * 2);
}

/* For each thread, how far it is through the current step; negative if it takes no part. */
static void
find_progress (const WgTiles *self, float *progress)
{
  const WgScriptStep *step = self->cursor.step;

  for (uint32_t thread = 0; thread < self->script->n_threads; thread++)
    progress[thread] = step == NULL && self->cursor.at_barrier ? (float) self->cursor.progress : -1;
  for (uint32_t i = 0; step != NULL && i < step->n_moves; i++) {
    const WgEvent *event = wg_script_move (self->script, step->first_move + i)->event;

    WG_FOR_EACH_LANE (lane, event->active)
      progress[event->warp * WG_WARP_LANES + lane] = (float) CLAMP (
          wg_script_lane_progress (self->script, &self->cursor, step->first_move + i, lane), 0, 1);
  }
}

static WgCell
make_thread_cell (const WgTiles *self, WgRect rect, float progress)
{
  const WgPalette *palette = self->sheet->palette;
  const WgScriptStep *step = self->cursor.step;
  WgColour hue = step == NULL || step->array == WG_NO_ARRAY || !self->panes[step->array].is_shown
                     ? palette->dim
                     : self->panes[step->array].hue;
  WgCell cell = wg_pane_make_cell (rect, wg_tiles_shade (self, hue, WG_SHADE_READ));

  /* Even a thousand of them do not run together. */
  if (cell.rect.width == rect.width && rect.width >= 2)
    cell.rect.width = cell.rect.height = rect.width - 0.5F;
  /* Threads are round, to tell them from elements; idle ones are hollow. */
  cell.radius = cell.rect.width / 2;
  /* In the panel they are pale, so that the elements which fly over them stand out. */
  if (!self->has_track) {
    cell.fill = wg_tiles_shade (self, hue, WG_SHADE_EARLIER);
    cell.stroke = wg_tiles_shade (self, hue, WG_SHADE_READ);
    cell.stroke_width = rect.width >= 9 ? 1 : 0;
  }
  if (progress < 0) {
    cell.fill = rect.width >= 6 ? palette->background : palette->neutral;
    cell.stroke = palette->faint;
    cell.stroke_width = rect.width >= 6 ? 1 : 0;
  }
  return cell;
}

void
wg_tiles_draw_threads (WgTiles *self, float distance)
{
  const WgScript *script = self->script;
  WgScene *scene = self->sheet->scene;
  float progress[MOST_THREADS];
  WgRect followed = { 0 };
  gboolean has_names = self->threads.cell >= SMALLEST_NAMED_CELL &&
                       (script->n_threads <= MOST_NAMES || self->threads.cell >= 2 * SMALLEST_NAMED_CELL);

  find_progress (self, progress);
  for (uint32_t thread = 0; thread < script->n_threads; thread++) {
    WgRect rect = wg_pane_locate (&self->threads, thread);

    if (self->cursor.at_barrier)
      rect.x += distance * (float) wg_ease (progress[thread]);
    WgCell cell = make_thread_cell (self, rect, progress[thread]);
    WgPick target = { WG_PICK_THREAD, WG_NO_ARRAY, 0, script->trace->request.block, thread };
    wg_scene_add_cell (scene, cell);
    wg_scene_add_hit (scene, (WgHit){ .rect = rect, .target = target });
    followed = thread == script->followed ? cell.rect : followed;
    if (!has_names)
      continue;

    g_autofree char *name = wg_words_thread (script, thread);
    float size = wg_font_fit (name, self->sheet->small_size, WG_FONT_PLAIN, cell.rect.width * 0.8F);
    wg_tiles_add_cell_label (self,
                             (WgLabel){ name, wg_rect_centre (cell.rect), 0.5F, size, 0, WG_FONT_PLAIN,
                                        wg_colour_ink (cell.fill) },
                             cell.fill);
  }

  if (!self->has_track && !has_names)
    wg_tiles_number_rows (self, &self->threads, (WgPaneBox){ .bottom = self->threads.rows - 1 });
  self->followed_thread = followed;
  followed = wg_rect_inset (followed, -2);
  wg_scene_outline (scene, followed, followed.width / 2, 2, self->sheet->palette->text);
}

/* Arranges the footer's threads in the block's own shape if that is low enough, and otherwise with whole
 * warps to a row. */
static void
shape_dots (WgTiles *self, WgRect room)
{
  WgPane *pane = &self->threads;
  WgDim3 block = self->script->launch->block;
  uint32_t count = self->script->n_threads;

  wg_pane_shape_threads (pane, block, count <= 64 ? 16 : WG_WARP_LANES);
  if (pane->rows > 8 || pane->columns > WG_WARP_LANES)
    wg_pane_shape_threads (pane, (WgDim3){ count, 1, 1 },
                           WG_WARP_LANES * (count <= 384 ? 1 : (count <= 768 || room.width < 400 ? 2 : 3)));

  float cell =
      MIN (MIN (room.height / (float) pane->rows, room.width * 0.72F / (float) pane->columns), LARGEST_DOT);
  pane->cell = MAX (floorf (cell), 1);
  pane->rect =
      (WgRect){ roundf (room.x), roundf (room.y + (room.height - pane->cell * (float) pane->rows) / 2),
                pane->cell * (float) pane->columns, pane->cell * (float) pane->rows };
}

/* The threads, and the barrier that they run up to. */
static void
draw_track (WgTiles *self, WgRect room)
{
  WgSheet *sheet = self->sheet;
  const WgPalette *palette = sheet->palette;
  WgLocation location = wg_script_traced_phase (self->script, self->cursor.phase)->barrier;
  float heading = roundf (sheet->small_size * 1.5F);
  WgRect lane = { room.x, room.y + heading, room.width, room.height - heading };
  WgRect bar = { roundf (lane.x + lane.width - 4), lane.y, 4, lane.height };
  WgLocation barriers[2];
  WgColour colour = self->cursor.at_barrier ? palette->text : palette->faint;
  WgColour ink = self->cursor.at_barrier ? palette->text : palette->dim;
  const char *barrier = location.line != 0 ? wg_scene_printf (sheet->scene, _ ("barrier, line %s"),
                                                              wg_words_line (self->script, location))
                                           : _ ("no barrier ahead");

  if (wg_script_find_divided_barrier (self->script, self->cursor.phase, barriers)) {
    barrier = wg_scene_printf (sheet->scene, _ ("barriers, lines %s and %s"),
                               wg_words_line (self->script, barriers[0]),
                               wg_words_line (self->script, barriers[1]));
    colour = ink = palette->error;
  }
  wg_tiles_add_backed_label (self,
                             (WgLabel){ _ ("Threads"),
                                        { room.x, room.y + heading / 2 - 1 },
                                        0,
                                        sheet->small_size + 1,
                                        room.width * 0.32F,
                                        WG_FONT_BOLD,
                                        palette->text },
                             palette->background);
  wg_tiles_add_backed_label (self,
                             (WgLabel){ barrier,
                                        { bar.x + bar.width, room.y + heading / 2 - 1 },
                                        1,
                                        sheet->small_size,
                                        room.width * 0.66F,
                                        WG_FONT_PLAIN,
                                        ink },
                             palette->background);
  if (location.line != 0) {
    wg_scene_fill (sheet->scene, bar, 2, colour);
    wg_scene_add_hit (
        sheet->scene,
        (WgHit){ .rect = wg_rect_inset (bar, -4),
                 .target = { .kind = WG_PICK_LINE,
                             .location = location,
                             .tooltip = _ (
                                 "No thread passes a barrier until all of the block's have reached it.") } });
  }

  shape_dots (self, lane);
  wg_tiles_draw_threads (self, floorf (bar.x - 3 - lane.x - self->threads.rect.width));
}

/* Without shared memory, the question is whether some would help. */
static char *
describe_reuse (const WgScript *script)
{
  uint32_t most_read = WG_NO_ARRAY;
  double most = WORTHWHILE_REUSE;

  for (uint32_t array = 0; array < script->launch->n_arrays; array++) {
    const WgArrayUse *usage = &script->usages[array];
    double reuse =
        usage->window_distinct > 0 ? (double) usage->window_reads / (double) usage->window_distinct : 0;

    if (reuse > most && usage->writes == 0 && wg_script_array (script, array)->space == WG_SPACE_GLOBAL) {
      most = reuse;
      most_read = array;
    }
  }
  if (most_read == WG_NO_ARRAY)
    return g_strdup (_ (
        "This block uses no shared memory: values go straight between global memory and each thread's registers."));

  g_autofree char *name = wg_words_array (wg_script_array (script, most_read));
  return g_strdup_printf (
      _ ("No shared memory: this block asks for the same elements of %s %.3g times over. A shared tile would fetch them once."),
      name, most);
}

static void
draw_reuse (WgTiles *self, WgRect room)
{
  g_autofree char *text = describe_reuse (self->script);
  g_auto (GStrv) lines = wg_font_wrap (text, self->sheet->small_size, room.width, UINT32_MAX);
  float height = MIN (room.height / (float) g_strv_length (lines), self->sheet->small_size * 1.7F);

  for (uint32_t i = 0; lines[i] != NULL; i++)
    wg_sheet_add_remark (self->sheet, lines[i], (WgPoint){ room.x, room.y + ((float) i + 0.5F) * height }, 0,
                         self->sheet->small_size, 0);
}

void
wg_tiles_draw_margin (WgTiles *self, WgRect margin)
{
  float spacing = self->sheet->spacing;
  float height = wg_tiles_footer_height (self) + (self->has_track ? 0 : spacing);
  WgRect upper = { margin.x + 2 * spacing, roundf (wg_rect_centre (margin).y - height - spacing),
                   margin.width - 2 * spacing, height };

  wg_scene_fill (self->sheet->scene,
                 (WgRect){ roundf (margin.x + spacing / 2), margin.y, 1, margin.height - spacing }, 0,
                 self->sheet->palette->neutral);
  wg_tiles_draw_followed_text (self, (WgRect){ upper.x, upper.y, upper.width, height - spacing });
  upper.y += height + 2 * spacing;
  if (self->has_track)
    draw_track (self, upper);
  else
    draw_reuse (self, upper);
}

void
wg_tiles_draw_footer (WgTiles *self, WgRect footer)
{
  float spacing = self->sheet->spacing;
  WgRect left = { footer.x, footer.y + spacing / 2 + 1, MIN (footer.width * 0.47F, 440),
                  footer.height - spacing - 1 };
  float split = left.x + left.width + 3 * spacing;

  wg_scene_fill (self->sheet->scene, (WgRect){ footer.x, roundf (footer.y), footer.width, 1 }, 0,
                 self->sheet->palette->neutral);
  if (self->has_track)
    draw_track (self, left);
  else
    draw_reuse (self, left);
  wg_tiles_draw_followed_text (
      self, (WgRect){ split, left.y, MAX (footer.x + footer.width - split, 1), left.height });
}
