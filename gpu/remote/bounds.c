/* Checks regions, layers, map entries and reports against a launch. */
#include "gpu/remote/bounds.h"

#include "gpu/remote/message.h"

/* A layer's positions are fixed-point numbers in 64 bits, and its rows are multiplied by its columns. */
#define MAX_POSITION 0x1p38
#define MAX_INDEX 0x1p62
#define MAX_SMS 4096
#define MAX_CHANNELS 3
#define WORD_BITS 32

size_t
wg_bounds_get_entry_bytes (const WgLaunch *launch, WgMap map, uint32_t buffer)
{
  switch (map) {
  case WG_MAP_VALUES:
    return wg_element_bytes (launch->arrays[buffer].array.element);
  case WG_MAP_WRITERS:
    return sizeof (WgWriter);
  case WG_MAP_READS:
    return sizeof (uint32_t);
  default:
    return sizeof (WgBlockRun);
  }
}

uint64_t
wg_bounds_count_entries (const WgLaunch *launch, WgMap map, uint32_t buffer)
{
  return map == WG_MAP_BLOCK_RUNS ? wg_dim3_volume (launch->grid)
                                  : wg_array_count (&launch->arrays[buffer].array);
}

/* Whether @first + @count * @step + @more is at most @end. */
static gboolean
ends_by (uint64_t first, uint64_t count, uint64_t step, uint64_t more, uint64_t end)
{
  uint64_t sum = 0;
  return g_uint64_checked_mul (&sum, count, step) && g_uint64_checked_add (&sum, sum, first) &&
         g_uint64_checked_add (&sum, sum, more) && sum <= end;
}

gboolean
wg_bounds_contain_region (const WgLaunch *launch, uint32_t map, WgRegion region)
{
  gboolean exists = map == WG_MAP_BLOCK_RUNS ? region.buffer == 0
                                             : map < WG_MAP_BLOCK_RUNS && region.buffer < launch->n_buffers;
  return exists && region.rows > 0 && region.columns > 0 &&
         ends_by (region.first, region.rows - 1, region.stride, region.columns,
                  wg_bounds_count_entries (launch, map, region.buffer));
}

gboolean
wg_bounds_admit_region (const WgLaunch *launch, const WgMaps *maps, uint32_t map, WgRegion region)
{
  return wg_bounds_contain_region (launch, map, region) &&
         (map != WG_MAP_BLOCK_RUNS || maps->has_block_runs) &&
         ends_by (0, region.rows, region.columns, 0,
                  WG_MAX_FETCH_BYTES / wg_bounds_get_entry_bytes (launch, map, region.buffer));
}

static gboolean
admit_positions (const WgLayer *layer)
{
  double last_column = fabs (layer->left) + layer->columns_per_pixel * layer->width;
  double last_row = fabs (layer->top) + layer->rows_per_pixel * layer->height;
  return layer->columns_per_pixel > 0 && layer->rows_per_pixel > 0 && last_column < MAX_POSITION &&
         last_row < MAX_POSITION && layer->columns > 0 &&
         (last_row + 1) * (double) layer->columns < MAX_INDEX;
}

static gboolean
admit_elements (const WgLayer *layer, uint64_t n_elements)
{
  if (layer->count == 0 || !ends_by (layer->first, 1, layer->count, 0, n_elements))
    return FALSE;
  return layer->channels == 0 ||
         (layer->channels <= MAX_CHANNELS && layer->channel_step < n_elements &&
          ends_by ((layer->channels - 1) * layer->channel_step, layer->first + layer->count - 1,
                   layer->pixel_step, 1, n_elements));
}

gboolean
wg_bounds_admit_layer (const WgLaunch *launch, const WgLayer *layer)
{
  for (size_t axis = 0; axis < G_N_ELEMENTS (layer->grid); axis++) {
    if (layer->grid[axis] == 0 || layer->group_bits[axis] >= WORD_BITS)
      return FALSE;
  }
  return layer->buffer < launch->n_buffers && layer->width > 0 && layer->height > 0 &&
         ends_by (0, layer->width, layer->height, 0, WG_MAX_FETCH_BYTES / sizeof (uint32_t)) &&
         layer->n_boxes <= WG_LAYER_MAX_BOXES && layer->sample_bits < WORD_BITS && layer->gap <= WG_WHOLE &&
         admit_positions (layer) &&
         admit_elements (layer, wg_array_count (&launch->arrays[layer->buffer].array));
}

gboolean
wg_bounds_admit_entries (const WgLaunch *launch, WgMap map, const void *entries, uint64_t count)
{
  uint64_t n_blocks = wg_dim3_volume (launch->grid);
  uint64_t n_threads = wg_dim3_volume (launch->block);
  for (uint64_t i = 0; map == WG_MAP_WRITERS && i < count; i++) {
    WgWriter writer = ((const WgWriter *) entries)[i];
    if (writer != 0 && (wg_writer_block (writer) >= n_blocks || wg_writer_thread (writer) >= n_threads))
      return FALSE;
  }
  for (uint64_t i = 0; map == WG_MAP_BLOCK_RUNS && i < count; i++) {
    const WgBlockRun *run = &((const WgBlockRun *) entries)[i];
    if (run->start_rank >= n_blocks || run->sm >= MAX_SMS || run->end_ns < run->start_ns)
      return FALSE;
  }
  return TRUE;
}

static gboolean
admit_moment (const WgLaunch *launch, WgMoment moment)
{
  return moment.thread == WG_NO_THREAD ||
         (moment.block < wg_dim3_volume (launch->grid) && moment.thread < wg_dim3_volume (launch->block));
}

gboolean
wg_bounds_admit_report (const WgLaunch *launch, const WgReport *report)
{
  for (guint i = 0; i < report->findings->len; i++) {
    const WgFinding *finding = &g_array_index (report->findings, WgFinding, i);
    if (!admit_moment (launch, finding->moment) || !admit_moment (launch, finding->other))
      return FALSE;
  }
  return wg_dim3_equal (report->grid, launch->grid) && wg_dim3_equal (report->block, launch->block) &&
         report->blocks_run <= wg_dim3_volume (launch->grid) && report->failure == NULL &&
         !report->is_baseline;
}
