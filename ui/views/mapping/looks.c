/* Decides the colour and the marks of each cell, thread and block. */
#include "ui/views/mapping/picture.h"

/* A block takes this share of its turn to fade in. */
#define FADE_IN 0.45
/* Patches of colour that are thinner than this many pixels are merged, into groups of at least that. */
#define MIN_PATCH_PIXELS 7
#define GROUP_PIXELS 14
#define MIN_ROW_PIXELS 3
#define MAX_GROUP_BITS 31

static WgColouring
colouring_in_use (const WgMaps *maps, const WgSurvey *survey, WgColouring wanted)
{
  if (wanted == WG_COLOURING_READS && !maps->has_reads)
    return WG_COLOURING_BLOCK;
  if (wanted == WG_COLOURING_SM && (!maps->has_block_runs || !survey->written))
    return WG_COLOURING_BLOCK;
  return wanted;
}

static void
choose_colours (WgMapping *self)
{
  const double ramp_strength = 0.9;
  const WgPalette *palette = self->palette;
  WgLayerColours *colours = &self->layer.colours;

  for (uint32_t i = 0; i < WG_N_HUES; i++)
    colours->hues[i] = wg_palette_fill (palette, palette->hues[i]);
  for (uint32_t i = 0; i < WG_RAMP_STOPS; i++)
    colours->ramp[i] = wg_colour_mix (palette->background, palette->ramp[i], ramp_strength);
  colours->background = palette->background;
  colours->neutral = palette->neutral;
  colours->unwritten = self->survey->must_be_written
                           ? wg_colour_mix (palette->background, palette->error, 0.7)
                           : palette->neutral;
  colours->several = self->survey->races ? palette->error : palette->dim;
}

static void
choose_range (WgMapping *self)
{
  WgLayer *layer = &self->layer;
  const double threads[2] = { 0, (double) wg_dim3_volume (self->block) - 1 };
  const double *range = threads;

  if (layer->colouring == WG_COLOURING_VALUE)
    range = self->survey->value_range;
  else if (layer->colouring == WG_COLOURING_READS)
    range = self->survey->reads_range;
  layer->low = range[0];
  layer->high = range[1];
  if (self->sheet == NULL || self->by_owner)
    return;

  WgSheetScales *shared = &self->sheet->shared;
  if (shared->colouring == layer->colouring) {
    layer->low = MIN (layer->low, shared->range[0]);
    layer->high = MAX (layer->high, shared->range[1]);
  }
  /* A buffer that is never read has no range of reads to share. */
  if (layer->colouring == WG_COLOURING_VALUE || range[1] > 0)
    self->sheet->own = (WgSheetScales){ .colouring = layer->colouring, .range = { range[0], range[1] } };
}

WgMapping
wg_mapping_make (WgSheet *sheet, const WgStage *stage, const WgViewState *state)
{
  const WgRun *run = stage->run;
  const WgSurvey *survey = wg_mapping_data_of (stage)->survey;
  WgMapping self = {
    .sheet = sheet,
    .scene = sheet != NULL ? sheet->scene : NULL,
    .palette = sheet != NULL ? sheet->palette : wg_palette_get (&(WgViewport){ 0 }),
    .stage = stage,
    .state = state,
    .data = wg_mapping_data_of (stage),
    .survey = survey,
    .columns_per_cell = 1,
    .grid = run->report->grid,
    .block = run->report->block,
    .focus = wg_stage_shown_block (stage, state),
  };

  self.layer = (WgLayer){
    .buffer = survey->buffer,
    .colouring = colouring_in_use (run->maps, survey, wg_mapping_options (state)->colouring),
    .grid = { (uint32_t) self.grid.x, (uint32_t) self.grid.y, (uint32_t) self.grid.z },
    .plays = TRUE,
    .played = wg_stage_position_of (stage, state, state->playhead.block),
    .progress = (uint32_t) (wg_ease (wg_mapping_block_progress (state) / FADE_IN) * WG_WHOLE),
    .seed = run->seed,
    .hardware_order = state->hardware_order && stage->schedule != NULL,
    .marks_unwritten = run->launch->arrays[survey->buffer].initial.fill == WG_FILL_OUT,
  };
  self.by_owner = self.layer.colouring != WG_COLOURING_VALUE && self.layer.colouring != WG_COLOURING_READS;
  /* Where a block writes one sum, every cell would be labelled "0" for thread 0, and be mistaken for the
   * result. So the cells show their values. */
  gboolean shows_results = self.layer.colouring == WG_COLOURING_BLOCK && !survey->fit.overlays;
  self.cell_text = shows_results ? WG_COLOURING_VALUE : self.layer.colouring;
  self.as_image = survey->image.channels > 0 && wg_mapping_shows_image (run, state);
  choose_colours (&self);
  choose_range (&self);
  return self;
}

static WgSample
sample_of_owner (const WgMapping *self, WgOwner owner)
{
  WgSample sample = { .writer = wg_writer_make (owner.block, owner.thread) };

  if (self->stage->schedule != NULL)
    sample.block_run = self->stage->schedule->runs[owner.block];
  return sample;
}

static WgColour
fill_as (const WgMapping *self, WgOwner owner, WgColouring colouring)
{
  WgSample sample = sample_of_owner (self, owner);

  if (colouring == self->layer.colouring)
    return wg_layer_sample_colour (&self->layer, &sample);

  WgLayer layer = self->layer;
  layer.colouring = colouring;
  return wg_layer_sample_colour (&layer, &sample);
}

WgColour
wg_mapping_block_fill (const WgMapping *self, uint64_t block)
{
  gboolean by_sm = self->layer.colouring == WG_COLOURING_SM && self->stage->schedule != NULL;
  return fill_as (self, (WgOwner){ block, 0 }, by_sm ? WG_COLOURING_SM : WG_COLOURING_BLOCK);
}

WgColour
wg_mapping_owner_fill (const WgMapping *self, WgOwner owner)
{
  WgColouring colouring = self->layer.colouring;

  if (colouring == WG_COLOURING_WARP || colouring == WG_COLOURING_THREAD)
    return fill_as (self, owner, colouring);
  return wg_mapping_block_fill (self, owner.block);
}

WgColour
wg_mapping_block_ink (const WgMapping *self, uint64_t block)
{
  /* If the cells' hues stand for something else, an outline in a block's hue would mislead. */
  if (self->layer.colouring != WG_COLOURING_BLOCK)
    return self->palette->dim;
  return wg_palette_block (self->palette, block, self->grid);
}

static void
find_owner (const WgMapping *self, WgSpot spot, WgLook *look)
{
  const WgSurvey *survey = self->survey;
  const WgVisit *visit = self->data->visit;

  if (look->sample.writer != 0) {
    look->has_owner = TRUE;
    look->owner = (WgOwner){ wg_writer_block (look->sample.writer), wg_writer_thread (look->sample.writer) };
  } else if (wg_survey_owner_at (survey, spot, &look->owner)) {
    look->has_owner = TRUE;
    look->action = wg_survey_find_action (survey, look->owner, spot);
  } else if (self->by_owner && !survey->written && visit != NULL && look->element != WG_NO_INDEX &&
             wg_visit_has_element (visit, look->element)) {
    /* No map names an element's readers, but the trace names those of one block. */
    look->has_owner = TRUE;
    look->owner = (WgOwner){ visit->block, WG_NO_THREAD };
  }
}

static WgColour
fill_of (const WgMapping *self, const WgLook *look)
{
  if (look->fetched && (look->sample.writer != 0 || (!self->by_owner && !self->layer.marks_unwritten)))
    return wg_layer_sample_colour (&self->layer, &look->sample);
  if (!look->has_owner || look->action != WG_THREAD_TOUCHES || (look->fetched && self->survey->written))
    return self->palette->neutral;
  return look->owner.thread == WG_NO_THREAD
             ? wg_colour_mix (self->palette->background,
                              wg_palette_block (self->palette, look->owner.block, self->grid),
                              self->palette->tint)
             : wg_mapping_owner_fill (self, look->owner);
}

WgLook
wg_mapping_look (const WgMapping *self, WgSpot spot)
{
  WgLook look = { .element = wg_survey_element_at (self->survey, spot), .action = WG_THREAD_TOUCHES };
  const WgSample *sample = wg_mapping_data_sample (self->data, spot, &look.bits);

  look.fetched = sample != NULL;
  if (look.fetched)
    look.sample = *sample;
  find_owner (self, spot, &look);
  if (look.element == WG_NO_INDEX)
    return look;

  look.missed = look.fetched && look.sample.writer == 0 && self->survey->must_be_written;
  look.fill = fill_of (self, &look);
  if (look.has_owner && look.owner.thread != WG_NO_THREAD && self->layer.colouring != WG_COLOURING_READS &&
      (self->by_owner || self->survey->written)) {
    WgSample played = look.sample.writer != 0 ? look.sample : sample_of_owner (self, look.owner);
    look.waits = wg_layer_played_share (&self->layer, &played) < WG_WHOLE / 2;
  }
  return look;
}

WgCell
wg_mapping_style (const WgMapping *self, const WgLook *look)
{
  const WgPalette *palette = self->palette;
  WgCell cell = { .fill = look->fill };

  if (look->missed) {
    cell.fill = wg_colour_mix (palette->background, palette->error, 0.08);
    cell.stroke = palette->error;
    cell.stroke_width = 1.5F;
  }
  if (wg_writer_is_one_of_several (look->sample.writer)) {
    cell.pattern = WG_HATCHING_CROSS;
    cell.pattern_colour = wg_colour_fade (self->layer.colours.several, self->survey->races ? 0.8 : 0.5);
  }

  if (look->action == WG_THREAD_IDLES) {
    cell.pattern = WG_HATCHING_LINES;
    cell.pattern_colour = palette->hatch;
  } else if (look->action == WG_THREAD_OVERRUNS) {
    cell = (WgCell){ .fill = palette->error,
                     .pattern = WG_HATCHING_LINES,
                     .pattern_colour = wg_colour_fade (palette->background, 0.45) };
  } else if (look->action == WG_THREAD_SPILLS) {
    cell = (WgCell){ .fill = wg_colour_mix (palette->background, palette->error, 0.15),
                     .pattern = WG_HATCHING_LINES,
                     .pattern_colour = palette->error };
  }
  return cell;
}

/* The thinner side of a run of @length elements, in cells. */
static double
run_thickness (const WgMapping *self, double length, double scale)
{
  double rows = length / (double) self->survey->size.column;

  /* Where single rows can be made out, so can the runs along them. */
  return scale >= MIN_ROW_PIXELS ? MAX (rows, MIN (length, MIN_PATCH_PIXELS / scale)) : rows;
}

/* How many cells one step of blockIdx.x, y or z covers on screen, as far as that can be told. */
static double
block_thickness (const WgMapping *self, uint32_t axis, double scale)
{
  const WgSurvey *survey = self->survey;
  const WgFit *fit = &survey->fit;
  uint32_t index = WG_FIRST_BLOCK_INDEX + axis;
  double step = fabs ((double) fit->steps[index]);

  if (self->layer.grid[axis] == 1 || (fit->planar && fit->axes[index] == WG_AXIS_SLICE))
    return INFINITY;
  if (fit->planar && step > 0 && scale >= MIN_ROW_PIXELS)
    return MAX (step, ceil (MIN_PATCH_PIXELS / scale));
  if (fit->exact && step > 0)
    return fit->planar || survey->striped ? step : run_thickness (self, step, scale);
  if (self->grid.y == 1 || survey->layout.rank < 2)
    return run_thickness (self, (double) survey->count / (double) wg_dim3_volume (self->grid), scale);
  return axis == 2 ? INFINITY
                   : (double) (axis == 0 ? survey->size.column : survey->size.row) / self->layer.grid[axis];
}

void
wg_mapping_set_detail (WgMapping *self, double scale)
{
  const double blurred_below = 2.5;
  WgLayer *layer = &self->layer;
  double thinnest = INFINITY;

  if (scale >= WG_MIN_CELL_PIXELS)
    return;
  for (uint32_t axis = 0; axis < 3; axis++) {
    double pixels = block_thickness (self, axis, scale) * scale;
    thinnest = MIN (thinnest, pixels);
    if (pixels < MIN_PATCH_PIXELS)
      layer->group_bits[axis] = (uint32_t) MIN (ceil (log2 (GROUP_PIXELS / pixels)), MAX_GROUP_BITS);
  }

  /* Neighbouring blocks' SMs have nothing in common, so a patch shows one of them in place of a blend. */
  if (layer->colouring == WG_COLOURING_SM) {
    if (thinnest < MIN_ROW_PIXELS)
      layer->sample_bits = (uint32_t) MIN (ceil (log2 (GROUP_PIXELS / scale)), MAX_GROUP_BITS);
    return;
  }

  /* The colours of warps and threads repeat, and would make a moiré pattern with the pixels, so they are
   * blurred. */
  if (layer->colouring == WG_COLOURING_WARP)
    thinnest /= ceil ((double) wg_dim3_volume (self->block) / WG_WARP_LANES) / 2;
  layer->blur = (uint32_t) ((1 - wg_ease (thinnest / blurred_below - 0.6)) * WG_WHOLE);
}

gboolean
wg_mapping_find_selection (const WgMapping *self, WgSpot *spot)
{
  const WgSelection *selection = &self->state->selection;
  const WgSurvey *survey = self->survey;
  const WgVisit *visit = self->data->visit;
  gboolean has_thread = selection->block != WG_NO_BLOCK && selection->thread < wg_dim3_volume (self->block);

  if (selection->array == survey->buffer)
    *spot = wg_survey_spot_of_element (survey, selection->element);
  else if (has_thread && survey->fit.overlays)
    *spot = wg_survey_spot_of_owner (survey, (WgOwner){ selection->block, selection->thread });
  else if (has_thread && visit != NULL && visit->block == selection->block &&
           visit->lowest[selection->thread] != WG_NO_INDEX)
    *spot = wg_survey_spot_of_element (survey, visit->lowest[selection->thread]);
  else
    return FALSE;
  return TRUE;
}
