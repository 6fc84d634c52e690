/* What clicks and arrow keys select in Mapping. */
#include "ui/views/mapping/picture.h"

WgSpot
wg_mapping_spot_of_target (const WgMapping *self, WgPick target)
{
  const WgSpot *extent = &self->survey->extent;
  int64_t row = target.element / extent->column;

  if (target.index != WG_INDEX_COUNTS_SPOTS)
    return wg_survey_spot_of_element (self->survey, target.element);
  return (WgSpot){ row / extent->row, row % extent->row, target.element % extent->column };
}

/* The selection of what is at @spot, as far as the stage knows it. */
static WgSelection
select_spot (const WgMapping *mapping, WgSpot spot)
{
  WgLook look = wg_mapping_look (mapping, spot);
  WgSelection selection = wg_selection_none ();

  if (look.element != WG_NO_INDEX) {
    selection.array = mapping->survey->buffer;
    selection.element = look.element;
  }
  if (look.has_owner) {
    selection.block = look.owner.block;
    selection.thread = look.owner.thread;
  }
  return selection;
}

/* Fills in what the trace knows of the selection: an element's thread, a thread's element, and their line. */
static void
complete_from_visit (const WgVisit *visit, WgSelection *selection)
{
  gboolean has_element = visit != NULL && selection->array == visit->buffer;

  if (visit == NULL || selection->block != visit->block || (selection->array != WG_NO_ARRAY && !has_element))
    return;
  if (selection->thread == WG_NO_THREAD && !has_element)
    return;

  const WgTouch *touch =
      wg_visit_find_touch (visit, selection->thread, has_element ? selection->element : WG_NO_INDEX);
  if (touch == NULL)
    return;
  selection->thread = touch->thread;
  if (selection->location.line == 0)
    selection->location = touch->location;
  if (!has_element && wg_visit_has_element (visit, touch->element)) {
    selection->array = visit->buffer;
    selection->element = touch->element;
  }
}

void
wg_mapping_complete_selection (const WgStage *stage, WgViewState *state)
{
  WgSelection *selection = &state->selection;
  if (wg_mapping_data_of (stage)->survey == NULL || selection->finding >= 0)
    return;

  if (selection->block == WG_NO_BLOCK && selection->array == wg_mapping_data_of (stage)->survey->buffer) {
    WgMapping mapping = wg_mapping_make (NULL, stage, state);
    WgSelection found =
        select_spot (&mapping, wg_survey_spot_of_element (mapping.survey, selection->element));
    selection->block = found.block;
    selection->thread = found.thread;
  }
  complete_from_visit (wg_mapping_data_of (stage)->visit, selection);
}

void
wg_mapping_click (const WgStage *stage, WgViewState *state, WgPick target)
{
  if (wg_mapping_data_of (stage)->survey == NULL || target.kind == WG_PICK_NOTE)
    return;
  if (target.kind == WG_PICK_SLICE) {
    if ((wg_mapping_options (state)->slice < 0) != (target.element < 0))
      state->cameras[WG_MAPPING_PAGE] = (WgCamera){ .zoom = 1 };
    wg_mapping_edit_options (state)->slice = target.element;
    return;
  }

  WgMapping mapping = wg_mapping_make (NULL, stage, state);
  WgSelection selection = wg_selection_none ();

  if (target.kind == WG_PICK_ELEMENT)
    selection = select_spot (&mapping, wg_mapping_spot_of_target (&mapping, target));
  if (target.kind == WG_PICK_THREAD || target.kind == WG_PICK_BLOCK)
    selection.block = target.block;
  if (target.kind == WG_PICK_THREAD) {
    selection.thread = target.thread;
    selection.array = target.array;
    selection.element = target.element;
  }
  complete_from_visit (wg_mapping_data_of (stage)->visit, &selection);
  state->selection = selection;
}

static void
pan_to (const WgSurvey *survey, WgViewState *state, WgSpot spot)
{
  /* The frame is not known here, but at zoom 1 it holds the whole picture. */
  const WgLens lens = { .frame = { 0, 0, 1, 1 }, .width = 1, .height = 1, .max_zoom = INFINITY };

  wg_camera_reveal (&state->cameras[WG_MAPPING_PAGE], &lens,
                    ((double) spot.column + 0.5) / (double) survey->extent.column,
                    ((double) spot.row + 0.5) / (double) survey->extent.row);
}

void
wg_mapping_reveal_selection (const WgStage *stage, WgViewState *state)
{
  const WgSelection *selection = &state->selection;
  if (wg_mapping_data_of (stage) == NULL || selection->array >= stage->run->launch->n_buffers)
    return;

  const WgSurvey *survey = wg_mapping_data_of (stage)->survey;
  const uint64_t *shape = survey->buffer == selection->array
                              ? survey->layout.shape
                              : stage->run->launch->arrays[selection->array].array.shape;
  if (wg_view_state_buffer (state, stage->run) != selection->array)
    state->buffer = selection->array;
  if (shape[0] > 1 || wg_mapping_is_solid (stage->run, state))
    wg_mapping_edit_options (state)->slice =
        CLAMP (selection->element / (int64_t) (shape[1] * shape[2]), 0, (int64_t) shape[0] - 1);

  if (survey->buffer == selection->array)
    pan_to (survey, state, wg_survey_spot_of_element (survey, selection->element));
  else
    state->cameras[WG_MAPPING_PAGE] = (WgCamera){ .zoom = 1 };
}

/* In a solid the keys step through the threads of the launch, along x and y. */
static void
move_through_launch (const WgMapping *mapping, WgSelection *selection, int32_t columns, int32_t rows)
{
  WgDim3 block = wg_dim3_unflatten (mapping->focus, mapping->grid);
  WgDim3 thread =
      wg_dim3_unflatten (selection->thread != WG_NO_THREAD ? selection->thread : 0, mapping->block);
  int64_t moves = selection->thread != WG_NO_THREAD ? 1 : 0;
  uint64_t x = (uint64_t) CLAMP ((int64_t) (block.x * mapping->block.x + thread.x) + moves * columns, 0,
                                 (int64_t) (mapping->grid.x * mapping->block.x) - 1);
  uint64_t y = (uint64_t) CLAMP ((int64_t) (block.y * mapping->block.y + thread.y) + moves * rows, 0,
                                 (int64_t) (mapping->grid.y * mapping->block.y) - 1);

  *selection = wg_selection_none ();
  selection->block =
      wg_dim3_flatten ((WgDim3){ x / mapping->block.x, y / mapping->block.y, block.z }, mapping->grid);
  selection->thread = (uint32_t) wg_dim3_flatten (
      (WgDim3){ x % mapping->block.x, y % mapping->block.y, thread.z }, mapping->block);
}

void
wg_mapping_move_selection (const WgStage *stage, WgViewState *state, int32_t columns, int32_t rows)
{
  if (wg_mapping_data_of (stage)->survey == NULL)
    return;

  WgMapping mapping = wg_mapping_make (NULL, stage, state);
  const WgSpot *extent = &mapping.survey->extent;
  WgSpot spot = { 0 };

  if (wg_mapping_is_solid (stage->run, state)) {
    move_through_launch (&mapping, &state->selection, columns, rows);
  } else {
    if (wg_mapping_find_selection (&mapping, &spot))
      spot = (WgSpot){ 0, CLAMP (spot.row + rows, 0, extent->row - 1),
                       CLAMP (spot.column + (int64_t) columns *
                                                (mapping.as_image ? mapping.survey->image.pixel_step : 1),
                              0, extent->column - 1) };
    spot.slice = wg_mapping_data_slice (wg_mapping_data_of (stage), state);

    WgSelection selection = select_spot (&mapping, spot);
    if (selection.array == WG_NO_ARRAY && selection.block == WG_NO_BLOCK)
      return;
    state->selection = selection;
    pan_to (mapping.survey, state, spot);
  }
  complete_from_visit (wg_mapping_data_of (stage)->visit, &state->selection);
}
