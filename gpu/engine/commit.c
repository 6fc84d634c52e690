/* Copies what a launch wrote from its maps into device memory. */
#include "gpu/engine/commit.h"

#include <string.h>

/* Sets @flags to a flag for each byte of @piece that a thread wrote, unless every one was written. */
static gboolean
find_written (WgMaps *maps, WgRegion piece, uint32_t element_bytes, uint8_t **flags, GError **error)
{
  g_autofree WgWriter *writers = g_new (WgWriter, piece.columns);
  if (!wg_maps_read (maps, WG_MAP_WRITERS, piece, writers, error))
    return FALSE;

  for (uint64_t i = 0; i < piece.columns; i++) {
    if (writers[i] != 0)
      continue;
    if (*flags == NULL)
      *flags = memset (g_malloc_n (piece.columns, element_bytes), TRUE, piece.columns * element_bytes);
    memset (*flags + i * element_bytes, FALSE, element_bytes);
  }
  return TRUE;
}

/* Another thread of the host may have written beside what the kernel did, and that must stay. */
static void
update_host (const WgAllocation *allocation, uint64_t offset, uint64_t bytes, const uint8_t *values)
{
  uint8_t *host = allocation->host_data + offset;
  g_autofree uint8_t *before = g_malloc (bytes);
  wg_contents_read (allocation->contents, offset, bytes, before);
  for (uint64_t i = 0; i < bytes; i++) {
    if (values[i] != before[i])
      host[i] = values[i];
  }
}

static gboolean
commit_piece (WgAllocation *allocation, WgMaps *maps, WgRegion piece, uint32_t element_bytes, GError **error)
{
  uint64_t offset = piece.first * element_bytes;
  uint64_t bytes = piece.columns * element_bytes;
  g_autofree uint8_t *values = g_malloc (bytes);
  g_autofree uint8_t *is_written = NULL;
  if (!wg_maps_read (maps, WG_MAP_VALUES, piece, values, error) ||
      (wg_contents_count_unwritten (allocation->contents, offset, bytes) > 0 &&
       !find_written (maps, piece, element_bytes, &is_written, error)))
    return FALSE;

  if (allocation->host_data != NULL)
    update_host (allocation, offset, bytes, values);
  wg_contents_write (&allocation->contents, offset, bytes, values, is_written);

  /* An undefined value takes the place of whatever was there, so its bytes count as unwritten again. */
  WgMaps *checked = wg_maps_get_checked (maps);
  if (checked->leftovers != NULL && checked->leftovers->len > 0) {
    g_autofree uint8_t *is_unwritten = g_malloc (bytes);
    wg_contents_flag_unwritten (allocation->contents, offset, bytes, is_unwritten);
    checked->engine->flag_undefined (checked, piece.buffer, offset, bytes, is_unwritten);
    wg_contents_replace (&allocation->contents, offset, bytes, values, is_unwritten);
  }
  return TRUE;
}

gboolean
wg_launch_commit (const WgLaunch *self, WgMaps *maps, WgDeviceMemory *memory, GError **error)
{
  for (uint32_t i = 0; i < self->n_arrays; i++) {
    const WgArray *array = &self->arrays[i].array;
    if (array->space != WG_SPACE_GLOBAL)
      continue;
    WgAllocation *allocation = wg_device_memory_find (memory, self->arrays[i].address, 0);
    for (uint64_t first = 0; first < wg_array_count (array); first += WG_PIECE_ELEMENTS) {
      WgRegion piece = wg_launch_get_piece (self, i, first);
      if (!wg_maps_is_untouched (maps, piece) &&
          !commit_piece (allocation, maps, piece, wg_element_bytes (array->element), error))
        return FALSE;
    }
    GBytes *copy = maps->engine->get_gpu_values == NULL ? NULL : maps->engine->get_gpu_values (maps, i);
    if (copy != NULL)
      wg_mirror_set (allocation->mirror, allocation->contents, copy);
  }
  return TRUE;
}
