/* Mapping's legend. It reserves room for every entry that this run can show, so that the picture does not
 * move as entries come and go. */
#include "ui/views/mapping/picture.h"

#include <glib/gi18n.h>

#define MAX_ENTRIES 10

typedef struct {
  WgMapping *mapping;
  WgLegendEntry entries[MAX_ENTRIES];
  uint32_t n_entries;
  WgColour hues[WG_N_HUES];
} Legend;

static void
add_look (Legend *self, WgLook look, const char *text)
{
  self->entries[self->n_entries++] =
      (WgLegendEntry){ .swatch = wg_mapping_style (self->mapping, &look), .text = text };
}

static const char *
format_number (const WgMapping *mapping, double number)
{
  return wg_scene_printf (mapping->scene, number == round (number) && fabs (number) < 1e9 ? "%.0f" : "%.3g",
                          number);
}

static void
add_ramp (Legend *self, const char *name)
{
  const WgLayer *layer = &self->mapping->layer;
  WgLegendEntry entry = { .text = format_number (self->mapping, layer->high), .start_text = name };

  if (layer->high > layer->low) {
    entry.start_text =
        wg_scene_printf (self->mapping->scene, "%s %s", name, format_number (self->mapping, layer->low));
    entry.colours = layer->colours.ramp;
    entry.n_colours = WG_RAMP_STOPS;
    entry.smooth = TRUE;
  } else {
    entry.swatch.fill = wg_layer_ramp_colour (layer, layer->low);
  }
  self->entries[self->n_entries++] = entry;
}

static void
add_hues (Legend *self, uint64_t count, const char *text)
{
  self->entries[self->n_entries++] = (WgLegendEntry){ .text = text,
                                                      .colours = self->mapping->layer.colours.hues,
                                                      .n_colours = (uint32_t) CLAMP (count, 2, WG_N_HUES) };
}

/* A small grid does not use every hue, nor always the first ones. */
static void
add_block_hues (Legend *self)
{
  const WgMapping *mapping = self->mapping;
  uint64_t n_blocks = wg_dim3_volume (mapping->grid);

  add_hues (self, n_blocks, _ ("blocks"));
  if (n_blocks > WG_N_HUES)
    return;
  for (uint64_t block = 0; block < WG_N_HUES; block++)
    self->hues[block] = wg_palette_fill (
        mapping->palette, wg_palette_block (mapping->palette, block % n_blocks, mapping->grid));
  self->entries[self->n_entries - 1].colours = self->hues;
}

static gboolean
shows_one_reader (const WgMapping *mapping)
{
  const WgFit *fit = &mapping->survey->fit;
  return mapping->by_owner && !mapping->survey->written && !(mapping->dense ? fit->tiles : fit->overlays);
}

static void
add_colouring (Legend *self)
{
  const WgMapping *mapping = self->mapping;
  const WgVisit *visit = mapping->data->visit;

  if (mapping->as_image)
    return;
  if (shows_one_reader (mapping)) {
    if (visit != NULL)
      add_look (
          self,
          (WgLook){ .fill = wg_palette_fill (
                        mapping->palette, wg_palette_block (mapping->palette, visit->block, mapping->grid)) },
          _ ("read by this block"));
    return;
  }

  switch (mapping->dense && mapping->by_owner && !mapping->survey->written ? WG_COLOURING_BLOCK
                                                                           : mapping->layer.colouring) {
  case WG_COLOURING_BLOCK:
    add_block_hues (self);
    break;
  case WG_COLOURING_WARP:
    add_hues (self, (wg_dim3_volume (mapping->block) - 1) / WG_WARP_LANES + 1, _ ("warps of each block"));
    break;
  case WG_COLOURING_SM:
    add_hues (self, WG_N_HUES, _ ("the SMs that ran the blocks"));
    break;
  case WG_COLOURING_THREAD:
    add_ramp (self, _ ("thread"));
    break;
  case WG_COLOURING_VALUE:
    add_ramp (self, _ ("value"));
    break;
  case WG_COLOURING_READS:
    if (mapping->layer.high > 0)
      add_ramp (self, _ ("times read"));
    add_look (self, (WgLook){ .fill = mapping->palette->neutral }, _ ("never read"));
    break;
  }
}

static void
add_threads (Legend *self)
{
  const WgSurvey *survey = self->mapping->survey;
  WgFitPlace last = wg_fit_reach (&survey->fit);
  gboolean overruns = FALSE;

  for (uint32_t axis = 0; axis < WG_N_AXES; axis++)
    last.on[axis]--;
  gboolean idles =
      survey->fit.overlays && (wg_fit_axes_outside (&survey->fit, last) & ~survey->unguarded_axes) != 0;
  for (uint32_t i = 0; i < survey->visits->len; i++) {
    const WgVisit *visit = g_ptr_array_index (survey->visits, i);
    idles |= visit->n_touching < visit->n_threads;
    overruns |= visit->n_outside > 0;
  }

  const char *idle = _ ("thread with nothing to do");
  if (survey->has_others_busy || survey->visits->len == 0)
    idle = survey->written ? _ ("thread that writes nothing here") : _ ("thread that reads nothing here");
  if (self->mapping->as_image && !self->mapping->by_owner)
    return;
  if (idles)
    add_look (self, (WgLook){ .action = WG_THREAD_IDLES }, idle);
  if (overruns)
    add_look (self, (WgLook){ .action = WG_THREAD_OVERRUNS }, _ ("out of bounds"));
  if (survey->fit.planar && (survey->unguarded_axes >> WG_AXIS_COLUMN & 1) != 0)
    add_look (self, (WgLook){ .action = WG_THREAD_SPILLS }, _ ("spills into the next row"));
}

static void
add_elements (Legend *self)
{
  const WgMapping *mapping = self->mapping;
  const WgSurvey *survey = mapping->survey;
  WgLook plain = { .fill = mapping->palette->neutral };

  if (survey->has_several && (survey->races || !mapping->as_image))
    add_look (self, (WgLook){ .fill = plain.fill, .sample.writer = wg_writer_make (0, 0) | 1 },
              _ ("written by several threads"));
  if (!survey->written && mapping->by_owner && !mapping->as_image && !shows_one_reader (mapping) &&
      (double) wg_dim3_volume (mapping->grid) *
              (double) (wg_dim3_volume (mapping->block) * survey->fit.n_repeats) <
          (double) survey->count)
    add_look (self, plain, _ ("never read"));
  if (!survey->written || !survey->has_unwritten)
    return;

  if (survey->must_be_written && mapping->dense)
    add_look (self, (WgLook){ .fill = mapping->layer.colours.unwritten }, _ ("never written"));
  else if (survey->must_be_written)
    add_look (self, (WgLook){ .missed = TRUE }, _ ("never written"));
  else if (mapping->stage->run->report->blocks_run < wg_dim3_volume (mapping->grid))
    add_look (self, plain, _ ("not simulated yet"));
  else if (mapping->by_owner && !mapping->as_image)
    add_look (self, plain, _ ("left as it was"));
}

static void
add_legend (WgMapping *self, WgSheet *sheet, gboolean blocks_wait)
{
  Legend legend = { .mapping = self };
  gboolean fades = self->survey->written ? self->layer.colouring != WG_COLOURING_READS
                                         : self->by_owner && !shows_one_reader (self);

  add_colouring (&legend);
  add_threads (&legend);
  add_elements (&legend);
  if (self->as_image && self->layer.marks_unwritten && blocks_wait)
    add_look (&legend, (WgLook){ .fill = self->palette->neutral }, _ ("not run yet"));
  else if (!self->as_image && fades && blocks_wait)
    add_look (&legend, (WgLook){ .fill = wg_palette_pale (self->palette, self->palette->hues[0]) },
              _ ("faded: not run yet"));
  wg_sheet_add_legend (sheet, legend.entries, legend.n_entries);
}

void
wg_mapping_reserve_legend (WgMapping *self)
{
  g_autoptr (WgScene) scratch = wg_scene_new (0, 0, 0);
  WgSheet trial = *self->sheet;

  trial.scene = scratch;
  add_legend (self, &trial, TRUE);
  self->sheet->area = trial.area;
}

void
wg_mapping_add_legend (WgMapping *self, WgSheet *sheet)
{
  add_legend (self, sheet,
              self->layer.played + 1 < wg_dim3_volume (self->grid) || self->layer.progress < WG_WHOLE);
}
