/* Pairs an image with the one that it was made from, or that was made from it. */
#include "ui/views/mapping/image-pair.h"

#include "gpu/model/image.h"

#define SAMPLE_RUNS 64
#define SAMPLE_RUN_LENGTH 1024

static gboolean
is_written (const WgRun *run, uint32_t buffer)
{
  const GArray *counters = run->report->arrays;
  return run->launch->arrays[buffer].initial.fill == WG_FILL_OUT ||
         (buffer < counters->len && g_array_index (counters, WgArrayCounters, buffer).writes > 0);
}

/* The first image that the kernel writes, or the first that it does not. */
static WgPairedImage
find_first (const WgRun *run, gboolean written)
{
  for (uint32_t i = 0; i < run->launch->n_buffers; i++) {
    WgImage image = wg_launch_find_image (run->launch, i);
    if (image.channels > 0 && is_written (run, i) == written)
      return (WgPairedImage){ i, image };
  }
  return (WgPairedImage){ WG_NO_ARRAY };
}

/* From runs of elements that are spread evenly over the buffer, before the launch or after it. */
static gboolean
find_greatest (const WgRun *run, uint32_t buffer, gboolean is_before, double *greatest, GError **error)
{
  const WgLaunchArray *array = &run->launch->arrays[buffer];
  WgElement element = array->array.element;
  uint64_t count = wg_array_count (&array->array);
  uint64_t length = MIN (count, SAMPLE_RUN_LENGTH);
  uint8_t values[SAMPLE_RUN_LENGTH * sizeof (uint64_t)];

  *greatest = 0;
  for (uint64_t i = 0; i < SAMPLE_RUNS; i++) {
    WgRegion region = { buffer, (count - length) * i / (SAMPLE_RUNS - 1), length, 1, length };
    if (is_before)
      wg_initial_values_read (&array->initial, element, region.first, length, values);
    else if (!wg_maps_read (run->maps, WG_MAP_VALUES, region, values, error))
      return FALSE;
    for (uint64_t at = 0; at < length; at++) {
      double value = wg_element_to_double (element, wg_element_read (element, values, at));
      if (isfinite (value))
        *greatest = MAX (*greatest, value);
    }
  }
  return TRUE;
}

static gboolean
find_white (WgPairedImage *side, const WgRun *run, gboolean is_before, double *greatest, GError **error)
{
  if (side->image.channels == 0)
    return TRUE;
  if (!find_greatest (run, side->buffer, is_before, greatest, error))
    return FALSE;
  /* Zeros and ones, as in a mask or the Game of Life, would be black on black. */
  gboolean is_mask = side->image.channels == 1 && *greatest == 1;
  side->white =
      is_mask ? 1 : wg_image_find_white (run->launch->arrays[side->buffer].array.element, *greatest);
  return TRUE;
}

gboolean
wg_image_pair_load (WgImagePair *self, const WgRun *run, uint32_t buffer, GError **error)
{
  WgPairedImage own = { buffer, wg_launch_find_image (run->launch, buffer) };
  *self = (WgImagePair){ { WG_NO_ARRAY }, { WG_NO_ARRAY } };
  if (own.image.channels == 0)
    return TRUE;

  self->before = is_written (run, buffer) ? find_first (run, FALSE) : own;
  self->after = is_written (run, buffer) ? own : find_first (run, TRUE);
  if (self->before.image.channels == 0)
    self->before = own;

  double greatest = 0;
  if (!find_white (&self->before, run, TRUE, &greatest, error))
    return FALSE;
  /* A kernel that draws from nothing has no "before" worth the room. */
  if (self->before.buffer == self->after.buffer && greatest == 0)
    self->before = (WgPairedImage){ WG_NO_ARRAY };
  return find_white (&self->after, run, FALSE, &greatest, error);
}
