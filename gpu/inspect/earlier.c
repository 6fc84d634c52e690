/* Asks the maps of a program's earlier launches who wrote an address. */
#include "gpu/inspect/earlier.h"

static void
clear_launch (void *earlier)
{
  wg_launch_unref (((WgEarlierLaunch *) earlier)->launch);
}

GArray *
wg_earlier_launches_new (void)
{
  GArray *launches = g_array_new (FALSE, FALSE, sizeof (WgEarlierLaunch));
  g_array_set_clear_func (launches, clear_launch);
  return launches;
}

uint32_t
wg_earlier_find_buffer (const WgLaunch *launch, uint64_t address)
{
  for (uint32_t i = 0; launch != NULL && i < launch->n_buffers; i++) {
    if (address - launch->arrays[i].address < launch->arrays[i].array.bytes)
      return i;
  }
  return WG_NO_ARRAY;
}

gboolean
wg_earlier_find_write (const GArray *launches, const WgExperiment *later, uint64_t address, uint64_t bits,
                       const WgJobOptions *options, WgEarlierWrite *write, GCancellable *cancellable,
                       GError **error)
{
  WgJobOptions plain = *options;

  plain.skip_timing = plain.skips_estimate = plain.skips_closer_look = plain.needs_every_block = TRUE;
  *write = (WgEarlierWrite){ NULL };
  for (guint i = launches->len; i-- > 0;) {
    const WgEarlierLaunch *earlier = &g_array_index (launches, WgEarlierLaunch, i);
    const WgLaunch *launch = earlier->launch;
    uint32_t buffer = wg_earlier_find_buffer (launch, address);
    if (buffer == WG_NO_ARRAY)
      continue;

    g_autoptr (WgExperiment) experiment =
        wg_job_make_experiment (later->file, later->source, launch, &(WgSettings){ 0 }, error);
    g_autoptr (WgRun) run =
        experiment != NULL ? wg_job_run_captured (experiment, launch, &plain, cancellable, error) : NULL;
    uint64_t element =
        (address - launch->arrays[buffer].address) / wg_element_bytes (launch->arrays[buffer].array.element);
    WgRegion region = { buffer, element, 1, 1, 1 };
    WgWriter writer = 0;
    uint64_t left = 0;
    if (run == NULL ||
        (run->maps != NULL && (!wg_maps_read (run->maps, WG_MAP_WRITERS, region, &writer, error) ||
                               !wg_maps_read (run->maps, WG_MAP_VALUES, region, &left, error))))
      return FALSE;
    if (writer == 0)
      continue;
    if (left == bits)
      *write = (WgEarlierWrite){ g_steal_pointer (&run), earlier->index, buffer, element };
    break;
  }
  return TRUE;
}
