/* Mapping as a view: its options and their keys, and the table of its functions. */
#include "ui/views/mapping/mapping.h"

#include "ui/views/common/inspector.h"
#include "ui/views/mapping/data.h"
#include "ui/views/mapping/parts.h"

#include <glib/gi18n.h>

#define DEFAULT_SPREAD 0.3
#define INSPECTOR_ROWS 6

const char *const wg_mapping_colouring_names[] = { "block", "warp", "thread", "value", "reads", "sm", NULL };

#define IN_STATE(member) WG_KEY_PART_VIEW_STATE, offsetof (WgViewState, member)
#define IN_OPTIONS(member) IN_STATE (options[WG_MAPPING_PAGE]) + offsetof (WgMappingOptions, member)

/* clang-format off */
static const WgKey keys[] = {
  { WG_KEY_TYPE_CHOICE, IN_OPTIONS (colouring), "colour", "colour", "colouring", .choices = wg_mapping_colouring_names,
    .example = "warp", N_("Colour it by block, warp, thread, value, reads or sm"), N_("COLOURING") },
  { WG_KEY_TYPE_ANGLE, IN_STATE (turn), "turn", "solid", "turn", -360, 360,
    .example = "30 20 0.3", N_("Turn a 3-D grid"), N_("DEGREES") },
  { WG_KEY_TYPE_ANGLE, IN_STATE (tilt), "tilt", "solid", "tilt", -90, 90,
    .help = N_("Tilt a 3-D grid"), N_("DEGREES") },
  { WG_KEY_TYPE_REAL, IN_OPTIONS (spread), "spread", "solid", "spread", 0, 1,
    .help = N_("Pull a 3-D grid apart, from 0 to 1"), N_("AMOUNT") },
  { WG_KEY_TYPE_I64, IN_OPTIONS (slice), "slice", "slice", "slice", -1, UINT32_MAX,
    .example = "0", N_("Show one slice of a 3-D buffer flat"), "Z" },
};
/* clang-format on */

static void
set_defaults (WgViewState *state)
{
  WgMappingOptions *options = wg_mapping_edit_options (state);

  options->colouring = WG_COLOURING_BLOCK;
  options->spread = DEFAULT_SPREAD;
  options->slice = -1;
}

gboolean
wg_mapping_offers_colouring (const WgRun *run, WgColouring colouring)
{
  return colouring != WG_COLOURING_SM || run->report->engine == WG_ENGINE_GPU;
}

gboolean
wg_mapping_shows_image (const WgRun *run, const WgViewState *state)
{
  WgColouring colouring = wg_mapping_options (state)->colouring;
  uint32_t buffer = wg_view_state_buffer (state, run);

  return (colouring == WG_COLOURING_BLOCK || colouring == WG_COLOURING_VALUE) && buffer != WG_NO_ARRAY &&
         wg_launch_find_image (run->launch, buffer).channels > 0;
}

gboolean
wg_mapping_is_solid (const WgRun *run, const WgViewState *state)
{
  return wg_mapping_options (state)->slice < 0 && (run->report->grid.z > 1 || run->report->block.z > 1) &&
         !wg_mapping_shows_image (run, state);
}

uint64_t
wg_mapping_count_slices (const WgRun *run, const WgViewState *state)
{
  uint32_t buffer = wg_view_state_buffer (state, run);
  if (buffer == WG_NO_ARRAY)
    return 0;
  if (wg_mapping_shows_image (run, state) || wg_launch_find_image (run->launch, buffer).pixel_step > 1)
    return 1;

  /* A flat buffer can turn out to have a slice for each z of the launch. */
  const WgArray *array = &run->launch->arrays[buffer].array;
  return array->rank < 2 ? run->report->grid.z * run->report->block.z : array->shape[0];
}

double
wg_mapping_block_progress (const WgViewState *state)
{
  return state->playhead.phase > 0 ? 1 : CLAMP (state->playhead.within, 0, 1);
}

static WgExtras
get_extras (const WgViewState *state)
{
  WgColouring colouring = wg_mapping_options (state)->colouring;

  return (colouring == WG_COLOURING_READS ? WG_EXTRA_READS : 0) |
         (colouring == WG_COLOURING_SM ? WG_EXTRA_BLOCK_RUNS : 0);
}

static void
fit_to_run (const WgRun *run, WgViewState *state)
{
  WgMappingOptions *options = wg_mapping_edit_options (state);
  uint64_t n_blocks = wg_dim3_volume (run->report->grid);

  if (options->slice >= (int64_t) wg_mapping_count_slices (run, state))
    options->slice = -1;
  if (!wg_mapping_offers_colouring (run, options->colouring))
    options->colouring = WG_COLOURING_BLOCK;

  /* A picture that had played to its end stays whole, though the new grid has more blocks. */
  if (state->view == &wg_mapping_view && state->playhead.within >= 1 && !state->hardware_order &&
      n_blocks > 0)
    state->playhead = (WgPlayhead){ wg_shuffle (n_blocks - 1, n_blocks, run->seed, FALSE), 0, 1 };
}

/* Another view knows only the block that it plays. If the user selects an element there that some other block
 * wrote, Mapping finds that block in the run's maps, and the playhead goes to it. */
static void
settle (const WgStage *stage, WgViewState *state)
{
  gboolean is_shown = state->view == &wg_mapping_view;
  if (!is_shown && (state->selection.block != WG_NO_BLOCK || state->selection.array == WG_NO_ARRAY))
    return;

  wg_mapping_complete_selection (stage, state);
  if (!is_shown)
    state->playhead.block = wg_view_state_focus_block (state);
}

static gboolean
explains (const WgStage *stage G_GNUC_UNUSED, const WgFinding *finding)
{
  return finding->kind == WG_FINDING_UNWRITTEN_OUTPUT || finding->kind == WG_FINDING_WRONG_RESULT;
}

static void
describe (const WgStage *stage, const WgViewState *state, GArray *notes)
{
  WgInspector inspector = wg_inspector_make (stage, state, notes);
  const WgSelection *selection = &state->selection;

  if (selection->thread >= wg_dim3_volume (stage->run->report->block)) {
    WgPick element = { WG_PICK_ELEMENT, selection->array, selection->element };

    wg_inspector_add_block (&inspector);
    if (wg_inspector_has_element (&inspector) && selection->array == wg_view_state_buffer (state, stage->run))
      wg_inspector_add_element (&inspector, wg_mapping_tooltip (stage, state, element));
    return;
  }

  g_auto (GStrv) arithmetic =
      wg_mapping_explain_index (stage, wg_stage_shown_block (stage, state), selection->thread);
  wg_inspector_add_thread (&inspector, selection->thread);
  for (uint32_t i = 0; arithmetic != NULL && arithmetic[i] != NULL; i++)
    wg_note_add (notes, WG_NOTE_CODE, "%s", arithmetic[i]);
  wg_inspector_add_accesses (&inspector, selection->thread, INSPECTOR_ROWS);
}

const WgView wg_mapping_view = {
  .name = "mapping",
  .title = N_ ("Mapping"),
  .description = N_ ("Which thread touches which element"),
  .page = WG_MAPPING_PAGE,
  .summary = WG_SUMMARY_THREADS,
  .get_extras = get_extras,
  .load = wg_mapping_data_load,
  .covers = wg_mapping_data_covers,
  .free_data = (GDestroyNotify) wg_mapping_data_free,
  .draw = wg_mapping_draw,
  .shares_scales = TRUE,
  .caption = wg_mapping_caption,
  .describe = describe,
  .tooltip = wg_mapping_tooltip,
  .click = wg_mapping_click,
  .move_selection = wg_mapping_move_selection,
  .timeline = &wg_mapping_timeline,
  .step_unit = WG_STEP_BY_BLOCK,
  .explains = explains,
  .keys = keys,
  .n_keys = G_N_ELEMENTS (keys),
  .set_defaults = set_defaults,
  .fit_to_run = fit_to_run,
  .settle = settle,
  .reveal_selection = wg_mapping_reveal_selection,
};
