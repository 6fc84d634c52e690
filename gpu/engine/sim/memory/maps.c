/* Answers for the simulator's memory once the launch is over. Looking at a page does not fill it. */
#include "gpu/engine/sim/memory/working-copy.h"

static void
read_values (const WgArrayCopy *copy, uint64_t first, uint64_t count, uint8_t *destination)
{
  uint64_t end = (first + count) << copy->element_bits;
  for (uint64_t start = first << copy->element_bits; start < end;) {
    uint64_t bytes = MIN (end - start, WG_PAGE_BYTES - start % WG_PAGE_BYTES);
    if (wg_array_copy_has_page (copy, start / WG_PAGE_BYTES))
      memcpy (destination, copy->data + start, bytes);
    else
      wg_initial_values_read (&copy->source->initial, copy->source->array.element,
                              start >> copy->element_bits, bytes >> copy->element_bits, destination);
    destination += bytes;
    start += bytes;
  }
}

static gboolean
read_region (WgMaps *maps, WgMap map, WgRegion region, void *destination, GError **error G_GNUC_UNUSED)
{
  g_assert (map != WG_MAP_BLOCK_RUNS);
  const WgArrayCopy *copy = &((WgWorkingCopy *) maps)->arrays[region.buffer];

  for (uint64_t row = 0; row < region.rows; row++) {
    uint64_t first = region.first + row * region.stride;
    uint64_t packed = row * region.columns;
    if (map == WG_MAP_VALUES)
      read_values (copy, first, region.columns, (uint8_t *) destination + (packed << copy->element_bits));
    else if (map == WG_MAP_WRITERS)
      memcpy ((WgWriter *) destination + packed, copy->writers + first, region.columns * sizeof (WgWriter));
    else if (!maps->has_reads)
      memset ((uint32_t *) destination + packed, 0, region.columns * sizeof (uint32_t));
    else
      memcpy ((uint32_t *) destination + packed, (const void *) (copy->reads + first),
              region.columns * sizeof (uint32_t));
  }
  return TRUE;
}

static double
read_value (const WgWorkingCopy *self, uint32_t index, uint64_t element, gboolean is_initial)
{
  const WgLaunchArray *buffer = &self->layout->launch->arrays[index];
  uint64_t bits = 0;
  if (is_initial)
    return wg_initial_values_get (&buffer->initial, buffer->array.element, element);
  read_values (&self->arrays[index], element, 1, (uint8_t *) &bits);
  return wg_element_to_double (buffer->array.element, bits);
}

static WgSample
sample_pixel (const WgWorkingCopy *self, const WgLayer *layer, uint64_t pixel)
{
  WgSample sample = { 0 };
  for (uint32_t channel = 0; channel < layer->channels; channel++) {
    uint64_t element = pixel * layer->pixel_step + channel * layer->channel_step;
    wg_sample_add_channel (&sample, layer, channel, self->arrays[layer->buffer].writers[element],
                           read_value (self, layer->buffer, element, FALSE),
                           read_value (self, layer->buffer, element, TRUE));
  }
  return sample;
}

static WgSample
sample (const WgWorkingCopy *self, const WgLayer *layer, uint64_t element)
{
  const WgArrayCopy *copy = &self->arrays[layer->buffer];
  WgSample sample = { .writer = copy->writers[element] };
  if (layer->colouring == WG_COLOURING_READS && self->maps.has_reads)
    sample.reads = copy->reads[element];

  if (layer->colouring == WG_COLOURING_VALUE)
    sample.value = read_value (self, layer->buffer, element, layer->shows_initial_values != 0);
  return sample;
}

static gboolean
paint (WgMaps *maps, const WgLayer *layer, uint32_t *pixels, GError **error G_GNUC_UNUSED)
{
  uint64_t sampled = WG_NO_ELEMENT;
  WgSample latest = { 0 };

  for (uint32_t y = 0; y < layer->height; y++) {
    for (uint32_t x = 0; x < layer->width; x++) {
      uint64_t element = wg_layer_element_at (layer, x, y);
      if (element != sampled && element != WG_NO_ELEMENT) {
        latest = (layer->channels > 0 ? sample_pixel : sample) ((WgWorkingCopy *) maps, layer, element);
        sampled = element;
      }
      *pixels++ = wg_layer_colour (layer, x, y, element, &latest);
    }
  }
  return TRUE;
}

static void
free_maps (WgMaps *maps)
{
  wg_working_copy_free ((WgWorkingCopy *) maps);
}

static gboolean
is_untouched (WgMaps *maps, WgRegion region)
{
  const WgArrayCopy *copy = &((WgWorkingCopy *) maps)->arrays[region.buffer];
  for (uint64_t piece = region.first / WG_PIECE_ELEMENTS;
       piece * WG_PIECE_ELEMENTS < region.first + region.columns; piece++) {
    if (copy->written_pieces[piece])
      return FALSE;
  }
  return TRUE;
}

const WgMapsClass wg_working_copy_maps_class = { read_region, paint, free_maps, is_untouched,
                                                 .flag_undefined = wg_working_copy_flag_undefined };
