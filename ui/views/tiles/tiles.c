/* Puts a frame of the Tiles view together. */
#include "ui/views/tiles/tiles.h"

#include "ui/views/common/block-timeline.h"
#include "ui/views/common/gesture.h"
#include "ui/views/common/inspector.h"
#include "ui/views/script/caption.h"
#include "ui/views/tiles/table.h"

#include <glib/gi18n.h>

/* A product's cross needs height. In an area this much wider than tall, the footer stands beside it. */
#define WIDE_ASPECT 1.7F
/* In heights of small text. */
#define MARGIN_WIDTH 22
/* By this share of a step, all its lanes have finished. */
#define STEP_DONE 0.99

static void
draw_panel (WgTiles *self)
{
  WgSheet *sheet = self->sheet;
  g_autofree char *block = wg_words_block (self->script);
  const char *title = self->has_shared
                          ? wg_scene_printf (sheet->scene, _ ("Shared memory of block %s"), block)
                          : wg_scene_printf (sheet->scene, _ ("Threads of block %s"), block);
  float inset = sheet->spacing * 1.5F;
  float width = self->panel.width - 2 * inset;
  WgPoint at = { self->panel.x + inset, self->panel.y + inset / 2 + wg_tiles_title_height (self) / 2 - 1 };
  float size = MAX (wg_font_fit (title, sheet->text_size, WG_FONT_BOLD, width), sheet->text_size - 3);

  wg_scene_add_cell (sheet->scene, (WgCell){ .rect = self->panel,
                                             .radius = 10,
                                             .fill = sheet->palette->panel,
                                             .stroke_width = 1,
                                             .stroke = sheet->palette->border });
  wg_tiles_add_backed_label (
      self, (WgLabel){ title, at, 0, size, width + inset / 2, WG_FONT_BOLD, sheet->palette->text },
      sheet->palette->panel);
  if (!self->has_shared)
    wg_tiles_draw_threads (self, 0);
}

static void
draw_selected_element (WgTiles *self)
{
  const WgSelection *selection = &self->state->selection;

  if (selection->array < self->script->launch->n_arrays && self->panes[selection->array].is_shown)
    wg_sheet_draw_selection (self->sheet,
                             wg_pane_locate (&self->panes[selection->array], selection->element));
}

/* Not while a mistake is pointed at in an array that the table lacks. */
static gboolean
wants_table (const WgTiles *self)
{
  const WgRounds *rounds = self->script->rounds;
  if (rounds == NULL || wg_rounds_locate (rounds, &self->cursor) == WG_NO_ROUND)
    return FALSE;

  gboolean is_in_table = self->mistake == NULL;
  for (uint32_t i = 0; i < rounds->rows->len && !is_in_table; i++)
    is_in_table = wg_rounds_get (rounds, i)->kind != WG_ROUND_OUTPUT &&
                  wg_rounds_get (rounds, i)->array == self->mistake->array;
  return is_in_table;
}

/* Takes the room for the threads and the followed one's words out of the sheet, and leaves the frame. */
static WgRect
take_footer (WgTiles *self, gboolean is_beside)
{
  WgSheet *sheet = self->sheet;
  WgRect footer = { 0, sheet->area.y, MARGIN_WIDTH * sheet->small_size, sheet->area.height };

  if (is_beside) {
    sheet->area.width -= footer.width;
    footer.x = sheet->area.x + sheet->area.width;
  } else {
    footer = wg_sheet_take_bottom (sheet, wg_tiles_footer_height (self));
  }
  wg_sheet_take_bottom (sheet, is_beside ? sheet->spacing / 2 : sheet->spacing);
  self->frame = (WgRect){ sheet->area.x, sheet->area.y, sheet->area.width, MAX (sheet->area.height, 1) };
  return footer;
}

static void
draw_table (WgTiles *self, WgTable *table)
{
  WgRect footer = take_footer (self, FALSE);

  wg_table_lay_out (table, self);
  wg_tiles_place_tags (self);
  wg_tiles_draw_footer (self, footer);
  wg_table_draw (table, self);
  wg_tiles_draw_mistakes (self);
}

static void
draw_panes (WgTiles *self)
{
  WgSheet *sheet = self->sheet;
  uint32_t n_arrays = self->script->launch->n_arrays;
  gboolean is_beside = sheet->area.width > WIDE_ASPECT * sheet->area.height &&
                       sheet->area.width > 3 * MARGIN_WIDTH * sheet->small_size && self->cross.output != NULL;
  WgRect footer = take_footer (self, is_beside);

  wg_tiles_lay_out (self);
  for (uint32_t array = 0; array < n_arrays; array++)
    wg_pane_aim (&self->panes[array], self->script, &self->cursor);
  wg_tiles_line_up_cross (self);
  wg_tiles_mark_reads (self);
  wg_tiles_place_tags (self);
  if (is_beside)
    wg_tiles_draw_margin (self, footer);
  else
    wg_tiles_draw_footer (self, footer);
  wg_tiles_plan_flights (self);

  /* Results fly in from the threads in the footer, unless the picture is enlarged and would spill over them.
   */
  WgRect clip = wg_rect_inset (self->frame, -sheet->spacing);
  if (self->state->cameras[self->state->view->page].zoom <= 1)
    clip = (WgRect){ 0, clip.y, sheet->scene->width, clip.height + (is_beside ? 0 : footer.height) };
  uint32_t outer = wg_scene_push_clip (sheet->scene, clip);
  draw_panel (self);
  for (uint32_t array = 0; array < n_arrays; array++)
    if (self->panes[array].is_shown)
      wg_tiles_draw_array (self, &self->panes[array]);
  wg_tiles_draw_followed_paths (self);
  draw_selected_element (self);
  wg_tiles_draw_flying_cells (self);
  wg_tiles_draw_backdrops (self);
  wg_tiles_draw_mistakes (self);
  wg_scene_pop_clip (sheet->scene, outer);
}

static void
draw (WgSheet *sheet, const WgStage *stage, const WgViewState *state)
{
  const WgScript *script = stage->script;
  uint32_t n_arrays = script->launch->n_arrays;
  g_autofree WgPane *panes = g_new0 (WgPane, n_arrays);
  g_autoptr (GArray) flying_cells = g_array_new (FALSE, FALSE, sizeof (WgFlyingCell));
  g_autoptr (GArray) backdrops = g_array_new (FALSE, FALSE, sizeof (WgCell));
  g_autoptr (GArray) patches = g_array_new (FALSE, FALSE, sizeof (WgCell));
  WgTiles self = { sheet, stage, state, script, wg_script_locate (script, state->playhead), panes };
  WgTable table = { script->rounds };

  self.flying_cells = flying_cells;
  self.backdrops = backdrops;
  self.patches = patches;
  wg_tiles_choose_panes (&self);
  self.mistake = wg_tiles_choose_mistake (&self);
  if (wants_table (&self)) {
    table.current = wg_rounds_locate (script->rounds, &self.cursor);
    self.table = &table;
  }
  self.has_track = self.has_shared || self.table != NULL;

  WgRect legend = wg_sheet_take_bottom (sheet, wg_tiles_legend_height (&self));
  if (self.table != NULL)
    draw_table (&self, &table);
  else
    draw_panes (&self);
  wg_tiles_draw_legend (&self, legend);

  for (uint32_t array = 0; array < n_arrays; array++)
    g_free (panes[array].marks);
}

static gboolean
is_racing (const WgReport *report, const WgScriptStep *step)
{
  for (uint32_t i = 0; i < report->findings->len; i++) {
    const WgFinding *finding = &g_array_index (report->findings, WgFinding, i);

    if (wg_finding_kind_is_race (finding->kind) && finding->array == step->array &&
        (wg_location_equal (finding->moment.location, step->location) ||
         wg_location_equal (finding->other.location, step->location)))
      return TRUE;
  }
  return FALSE;
}

/* The warps are played side by side, but the values are from the order in which they were simulated. */
static char *
caption (const WgStage *stage, const WgViewState *state)
{
  WgCursor cursor = wg_script_locate (stage->script, state->playhead);
  g_autofree char *threads = wg_caption_threads (stage->script, &cursor);
  GString *text = g_string_new (threads);

  if (!cursor.at_barrier && cursor.step != NULL && is_racing (stage->run->report, cursor.step))
    wg_words_add_sentence (text, "%s", _ ("In a race, the values depend on who comes first."));
  return g_string_free (text, FALSE);
}

static void
describe (const WgStage *stage, const WgViewState *state, GArray *notes)
{
  WgInspector inspector = wg_inspector_make (stage, state, notes);
  const WgScript *script = inspector.script;
  const WgSelection *selection = &state->selection;
  uint32_t thread =
      selection->thread == WG_NO_THREAD && script != NULL ? script->followed : selection->thread;

  if (thread < wg_dim3_volume (stage->run->report->block)) {
    wg_inspector_add_thread (&inspector, thread);
    wg_inspector_add_phase (&inspector, thread);
  } else {
    wg_inspector_add_block (&inspector);
  }
  if (script == NULL || !wg_inspector_has_element (&inspector))
    return;

  WgCursor cursor = wg_script_locate (script, state->playhead);
  wg_inspector_add_element (
      &inspector, wg_words_element_story (script, &cursor, selection->array, (uint64_t) selection->element));
}

/* A cell of the table stands for its element at the end of its round. */
static void
go_to_round (const WgScript *script, WgPick target, WgViewState *state)
{
  if (target.kind != WG_PICK_ELEMENT || script->rounds == NULL || target.index == 0 ||
      target.index > script->rounds->rows->len)
    return;

  const WgRound *round = wg_rounds_get (script->rounds, target.index - 1);
  const WgScriptStep *last = round->end_move > 0
                                 ? wg_script_step (script, wg_script_move (script, round->end_move - 1)->step)
                                 : NULL;
  state->playhead.phase = round->phase;
  state->playhead.within = last != NULL ? last->start + (last->end - last->start) * STEP_DONE : 0;
}

static char *
tooltip (const WgStage *stage, const WgViewState *state, WgPick target)
{
  WgViewState then = *state;

  go_to_round (stage->script, target, &then);
  return wg_gesture_tooltip (stage, &then, target);
}

static void
click (const WgStage *stage, WgViewState *state, WgPick target)
{
  go_to_round (stage->script, target, state);
  wg_gesture_click (stage, state, target);
}

static gboolean
explains (const WgStage *stage, const WgFinding *finding)
{
  const WgLaunch *launch = stage->run->launch;
  gboolean is_shared =
      finding->array < launch->n_arrays && launch->arrays[finding->array].array.space == WG_SPACE_SHARED;

  return finding->moment.thread != WG_NO_THREAD && wg_finding_kind_is_error (finding->kind) &&
         (is_shared || finding->kind == WG_FINDING_BARRIER_DIVERGENCE);
}

const WgView wg_tiles_view = {
  .name = "tiles",
  .title = N_ ("Tiles"),
  .description = N_ ("How one block moves data through shared memory"),
  .page = 1,
  .summary = WG_SUMMARY_SHARED_MEMORY,
  .draw = draw,
  .caption = caption,
  .describe = describe,
  .tooltip = tooltip,
  .click = click,
  .move_selection = wg_gesture_move_in_block,
  .timeline = &wg_block_timeline,
  .step_unit = WG_STEP_BY_PHASE,
  .explains = explains,
};
