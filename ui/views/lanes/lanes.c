/* Lays the Lanes view out, and answers its gestures. */
#include "ui/views/lanes/table.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_ZOOM 4
#define LEAST_COLUMNS 16
/* Of the height under the lanes' numbers, the most that the variables or the origin take. */
#define LOWER_SHARE 0.45F

#define IN_OPTIONS(member)                                                                                   \
  WG_KEY_PART_VIEW_STATE, offsetof (WgViewState, options[WG_LANES_PAGE]) + offsetof (WgLanesOptions, member)

G_STATIC_ASSERT (sizeof (WgLanesOptions) <= sizeof (WgOptionStorage));

/* clang-format off */
static const WgKey keys[] = {
  { WG_KEY_TYPE_U32, IN_OPTIONS (visit), "visit", "visit", NULL, 0, UINT32_MAX, .example = "2",
    N_("In Lanes, which time that the thread reaches that line"), N_("NUMBER") },
  { WG_KEY_TYPE_FLAG, IN_OPTIONS (shows_origin), "origin", "origin", "origin", .example = "yes",
    N_("In Lanes, show where the value came from") },
};
/* clang-format on */

/* Zooming in leaves fewer and wider columns, around the selected lane's. */
static WgLaneTable
make_table (WgSheet *sheet, WgLanesMoment moment, const WgViewState *state)
{
  WgRect area = sheet->area;
  double zoom = CLAMP (state->cameras[WG_LANES_PAGE].zoom, 1, MAX_ZOOM);
  uint32_t n_lanes = MAX (wg_lanes_count (moment.journal->threads), LEAST_COLUMNS);
  uint32_t count = (uint32_t) lround (n_lanes / zoom);
  uint32_t first = MIN (moment.lane - MIN (moment.lane, count / 2), n_lanes - count);
  WgLaneTable self = { sheet, moment, state, area.x, MIN (8.2F * sheet->small_size, 0.2F * area.width) };

  /* Staggered cells reach half a column further on each side. */
  self.column_width = (area.width - self.label_width - sheet->small_size / 4) / ((float) count + 1);
  self.x = area.x + area.width - ((float) count + 0.5F) * self.column_width;
  self.shown = wg_lanes_below (count) << first;
  self.text_size = CLAMP (0.5F * self.column_width, 0.95F * sheet->small_size, sheet->text_size);
  self.cell_height = MAX (1.9F * sheet->small_size, 1.7F * self.text_size);
  sheet->scene->lens = wg_lens_make (area, area.width, area.height, 1, MAX_ZOOM);
  return self;
}

static void
draw_lane_numbers (const WgLaneTable *table)
{
  WgSheet *sheet = table->sheet;
  float size = 0.9F * sheet->small_size;
  float y = wg_rect_centre (wg_sheet_take_top (sheet, 1.9F * size)).y;
  uint32_t every = table->column_width < 1.5F * size ? 4 : 1;

  wg_sheet_add_remark (sheet, _ ("lane"), (WgPoint){ table->label_x + table->label_width, y }, 1, size, 0);
  WG_FOR_EACH_LANE (lane, table->shown & table->moment.journal->threads) {
    gboolean is_selected = lane == table->moment.lane;
    if (is_selected ||
        (lane % every == 0 && (every == 1 || abs ((int32_t) lane - (int32_t) table->moment.lane) > 1)))
      wg_scene_add_label (sheet->scene,
                          (WgLabel){ wg_scene_printf (sheet->scene, "%u", lane),
                                     { wg_lane_table_get_middle (table, lane), y },
                                     0.5F,
                                     size,
                                     0,
                                     is_selected ? WG_FONT_BOLD : WG_FONT_PLAIN,
                                     is_selected ? sheet->palette->text : sheet->palette->dim });
  }
}

static void
add_legend (WgSheet *sheet)
{
  const WgPalette *palette = sheet->palette;
  const WgLegendEntry entries[] = {
    { { .fill = palette->hues[0] }, _ ("variable") },
    { { .fill = palette->hues[2] }, _ ("memory") },
    { { .fill = palette->panel, .stroke_width = 1, .stroke = palette->border }, _ ("not used") },
    { { .pattern = WG_HATCHING_LINES,
        .pattern_colour = palette->hatch,
        .stroke_width = 1,
        .stroke = palette->neutral },
      _ ("inactive") },
    { .text = _ ("? is undefined") },
  };

  wg_sheet_add_legend (sheet, entries, G_N_ELEMENTS (entries));
}

static void
draw (WgSheet *sheet, const WgStage *stage, const WgViewState *state)
{
  WgLanesMoment moment = wg_lanes_get_moment (stage, state);
  const WgLanesRecording *recording = moment.recording;
  if (moment.journal == NULL) {
    if (recording->problem != NULL || recording->journal != NULL)
      wg_sheet_add_status (sheet, _ ("This kernel cannot be stepped through"),
                           recording->problem != NULL ? recording->problem
                                                      : _ ("It runs no line of your own."));
    else
      wg_sheet_add_status (sheet, _ ("Recording the warp…"), NULL);
    return;
  }

  g_autofree char *block = wg_dim3_format_index (moment.journal->block, stage->run->report->grid);
  g_autofree char *title = g_strdup_printf (_ ("Warp %u of block %s"), moment.journal->warp, block);
  g_autofree char *detail = g_strdup_printf (_ ("step %u of %u"), moment.number + 1, moment.journal->n_steps);
  wg_sheet_add_heading (sheet, title, detail);
  add_legend (sheet);

  WgLaneTable table = make_table (sheet, moment, state);
  draw_lane_numbers (&table);

  gboolean shows_origin = wg_lanes_options (state)->shows_origin && recording->origin != NULL;
  float most = floorf (LOWER_SHARE * sheet->area.height);
  float height = shows_origin ? MIN (wg_lane_table_measure_origin (&table), 1.3F * most)
                              : wg_lane_table_measure_variables (&table, most);
  WgRect lower = wg_sheet_take_bottom (sheet, ceilf (height));
  wg_sheet_take_bottom (sheet, sheet->small_size);
  wg_lane_table_draw_steps (&table, sheet->area);
  if (shows_origin)
    wg_lane_table_draw_origin (&table, lower);
  else
    wg_lane_table_draw_variables (&table, lower);
}

/* Gestures */

static const WgOriginRow *
get_origin_row (const WgLanesMoment *moment, WgPick target)
{
  const GArray *rows = moment->recording->origin;
  const WgOriginRow *row = target.kind == WG_PICK_EVENT && rows != NULL && target.index < rows->len
                               ? &g_array_index (rows, WgOriginRow, target.index)
                               : NULL;
  return row != NULL && row->thread != WG_NO_THREAD ? row : NULL;
}

static char *
describe_cell (const WgLanesMoment *moment, WgPick target)
{
  const WgJournal *journal = moment->journal;
  const GPtrArray *variables = journal->debuggee->scopes->variables;
  const WgEffect *effect =
      target.index == WG_SUBJECT_EFFECT ? wg_journal_get_effect (journal, target.array) : NULL;
  uint32_t lane = target.thread % WG_WARP_LANES;

  if (effect != NULL) {
    g_autofree char *name = wg_effect_format_target (journal, effect, lane);
    g_autofree char *value = wg_effect_format_value (journal, effect, lane, WG_STYLE_EXACT);
    return g_strconcat (name,
                        name[0] == '\0'                    ? ""
                        : effect->kind == WG_EFFECT_ATOMIC ? " ← "
                                                           : " = ",
                        value, NULL);
  }
  if (target.index == WG_SUBJECT_VARIABLE && target.array < variables->len) {
    g_autoptr (WgReadout) readout =
        wg_readout_new_at_step (journal, variables->pdata[target.array], moment->number);
    WgLeaf leaf = wg_leaf_find (readout->variable, (uint32_t) target.element);
    g_autofree char *path = leaf.path;
    uint64_t bits = 0;
    g_autofree char *value = wg_readout_get (readout, &leaf, lane, &bits)
                                 ? wg_leaf_format (&leaf, journal, bits, WG_STYLE_EXACT)
                                 : g_strdup (_ ("(undefined)"));
    return g_strdup_printf ("%s%s = %s", readout->variable->name, path, value);
  }
  for (uint32_t i = 0; i < moment->step->n_waits; i++) {
    const WgWait *wait = &g_array_index (journal->waits, WgWait, moment->step->first_wait + i);
    if (wg_lanes_have (wait->lanes, lane))
      return wg_lanes_describe_wait (journal, wait);
  }
  return NULL;
}

static char *
tooltip (const WgStage *stage, const WgViewState *state, WgPick target)
{
  WgLanesMoment moment = wg_lanes_get_moment (stage, state);
  if (moment.journal == NULL || target.kind != WG_PICK_THREAD)
    return moment.journal != NULL && get_origin_row (&moment, target) != NULL
               ? g_strdup (_ ("Go to this moment, and follow its inputs"))
               : NULL;

  g_autofree char *thread = wg_dim3_format_index (target.thread, stage->run->report->block);
  g_autofree char *who = g_strdup_printf (_ ("Thread %s: warp %u, lane %u"), thread,
                                          target.thread / WG_WARP_LANES, target.thread % WG_WARP_LANES);
  g_autofree char *what = describe_cell (&moment, target);
  return g_strjoin ("\n", who, what, NULL);
}

static void
click (const WgStage *stage, WgViewState *state, WgPick target)
{
  WgLanesMoment moment = wg_lanes_get_moment (stage, state);
  if (moment.journal == NULL)
    return;

  const WgOriginRow *row = get_origin_row (&moment, target);
  if (row != NULL) {
    wg_lanes_view_go_to (stage, state, (WgStop){ row->block, row->thread, row->step });
    wg_lanes_options (state)->subject = (WgSubject){ WG_SUBJECT_EFFECT, row->effect };
  } else if (target.kind == WG_PICK_THREAD) {
    wg_lanes_view_go_to (stage, state, (WgStop){ target.block, target.thread, moment.number });
    if (target.index != WG_SUBJECT_DEFAULT)
      wg_lanes_options (state)->subject =
          (WgSubject){ target.index, target.array, (uint32_t) target.element };
  } else if (target.kind == WG_PICK_LINE) {
    wg_lanes_view_go_to (
        stage, state,
        (WgStop){ moment.journal->block, moment.journal->warp * WG_WARP_LANES + moment.lane, target.index });
  }
}

/* Sideways to another lane, and up and down to another warp. */
static void
move_selection (const WgStage *stage, WgViewState *state, int32_t columns, int32_t rows)
{
  int64_t thread = (int64_t) wg_lanes_get_thread (stage, state) + columns + (int64_t) rows * WG_WARP_LANES;

  if ((uint64_t) thread < wg_dim3_volume (stage->run->report->block))
    wg_lanes_view_select (stage, state, wg_view_state_focus_block (state), (uint32_t) thread);
}

/* No other view shows what leads to these. */
static gboolean
explains (const WgStage *stage G_GNUC_UNUSED, const WgFinding *finding)
{
  return finding->moment.thread != WG_NO_THREAD &&
         (finding->kind == WG_FINDING_ASSERTION || finding->kind == WG_FINDING_INVALID_SHUFFLE ||
          finding->kind == WG_FINDING_DIVISION_BY_ZERO);
}

static void
fit_to_run (const WgRun *run G_GNUC_UNUSED, WgViewState *state)
{
  wg_lanes_options (state)->subject = (WgSubject){ WG_SUBJECT_DEFAULT };
}

const WgView wg_lanes_view = {
  .name = "lanes",
  .title = N_ ("Lanes"),
  .description = N_ ("One warp, line by line, with every variable"),
  .page = WG_LANES_PAGE,
  .load = wg_lanes_load,
  .covers = wg_lanes_covers,
  .free_data = wg_lanes_free,
  .draw = draw,
  .caption = wg_lanes_caption,
  .describe = wg_lanes_describe,
  .tooltip = tooltip,
  .click = click,
  .move_selection = move_selection,
  .timeline = &wg_lanes_timeline,
  .step_unit = WG_STEP_BY_LINE,
  .explains = explains,
  .keys = keys,
  .n_keys = G_N_ELEMENTS (keys),
  .fit_to_run = fit_to_run,
  .settle = wg_lanes_settle,
};
