/* Judges the parts of a buffer that its kernel left unwritten, once the host fetches them.
 *
 * Borders, compaction and partial sums leave such parts on purpose, so that is only advice. It is a mistake
 * if the grid's axes look swapped, or if the kernel wrote nothing at all. */
#include "gpu/programs/server.h"

#include "gpu/jobs/verdicts/verdicts.h"

#include <glib/gi18n.h>

/* A search that finds nothing writes nothing, and says so by a count or a flag that was cleared for it. */
static gboolean
may_keep_tally (const WgProgramKernel *kernel, const WgLaunch *launch)
{
  for (uint32_t i = 0; i < launch->n_arrays; i++) {
    const WgLaunchArray *array = &launch->arrays[i];
    if (array->address != 0 && !array->is_internal && array->initial.fill != WG_FILL_OUT &&
        wg_kernel_accesses_find (&kernel->accesses, launch, i) & WG_MAY_STORE)
      return TRUE;
  }
  return FALSE;
}

void
wg_server_note_outputs (WgServer *self, const WgProgramKernel *kernel, const WgRun *run, uint32_t index)
{
  const WgLaunch *launch = run->launch;
  for (uint32_t i = 0; i < launch->n_buffers; i++) {
    /* No kernel writes a struct's padding, and few write all its members. */
    const WgLaunchArray *buffer = &launch->arrays[i];
    if (buffer->holds_structs || kernel->is_library_code)
      continue;
    WgAllocation *allocation = wg_device_memory_find (self->memory, buffer->address, 0);
    WgOutput *output = &wg_allocation_get_details (allocation)->output;
    gboolean was_blank = buffer->initial.fill == WG_FILL_OUT;
    gboolean has_changed = allocation->contents != buffer->initial.contents;
    if (has_changed || was_blank)
      g_clear_pointer (&output->swapped_axes, g_free);
    if (!was_blank && (output->has_writer || !has_changed))
      continue;

    *output = (WgOutput){ TRUE, index, g_intern_string (buffer->array.name),
                          wg_kernel_accesses_find (&kernel->accesses, launch, i) & WG_MAY_STORE &&
                              may_keep_tally (kernel, launch) };
    if (!wg_contents_has_unwritten (allocation->contents, 0, allocation->bytes))
      wg_launch_group_expect_output (self->execution->launches->pdata[index], buffer->address);
    else if (was_blank)
      wg_find_swapped_axes (launch, i, run->maps, &output->swapped_axes, NULL);
  }
}

/* The group whose report is to say what @allocation lacks; NULL if nothing is to be said. */
static WgLaunchGroup *
find_writer (const WgServer *self, WgAllocation *allocation)
{
  const WgAllocationDetails *details = wg_allocation_get_details (allocation);
  return details->output.has_writer && !details->is_spoilt
             ? self->execution->launches->pdata[details->output.writer]
             : NULL;
}

/* Takes @message. */
static void
report_mistake (WgServer *self, WgAllocation *allocation, WgLocation location, char *message)
{
  WgLaunchGroup *group = find_writer (self, allocation);
  wg_server_note_launch_error (self);
  wg_report_add_host_finding (group->report, WG_FINDING_UNWRITTEN_OUTPUT, location, message);
  wg_launch_group_expect_output (group, allocation->address);
  wg_allocation_get_details (allocation)->is_spoilt = TRUE;
}

static void
report_swap (WgServer *self, WgAllocation *allocation, uint64_t n_unwritten)
{
  const WgOutput *output = &wg_allocation_get_details (allocation)->output;
  const WgLaunchGroup *group = find_writer (self, allocation);
  report_mistake (self, allocation, group->location,
                  g_strdup_printf (_ ("%s, so %s leaves %.0f bytes of %s unwritten"), output->swapped_axes,
                                   group->report->kernel, (double) n_unwritten, output->name));
}

void
wg_server_check_fetch (WgServer *self, WgCallSite call, WgAllocation *allocation, const WgRanges *fetched)
{
  const WgAllocationDetails *details = wg_allocation_get_details (allocation);
  const WgOutput *output = &details->output;
  WgLaunchGroup *group = find_writer (self, allocation);
  uint64_t n_fetched = 0;
  uint64_t n_unwritten = 0;
  for (guint i = 0; group != NULL && i < fetched->len; i++) {
    WgRange range = g_array_index (fetched, WgRange, i);
    n_fetched += range.end - range.start;
    n_unwritten += wg_contents_count_unwritten (allocation->contents, range.start, range.end - range.start);
  }
  if (n_unwritten == 0)
    return;

  gboolean includes_padding = details->pitch != 0 && fetched->len == 1;
  if (output->swapped_axes != NULL && !includes_padding)
    report_swap (self, allocation, n_unwritten);
  else if (wg_contents_is_blank (allocation->contents) && !output->keeps_tally)
    report_mistake (
        self, allocation, call.location,
        g_strdup_printf (
            _ ("%s fetches %.0f bytes of %s, but %s wrote nothing to it; check the kernel’s conditions, and the order of its arguments"),
            call.name, (double) n_fetched, output->name, group->report->kernel));
  else
    wg_report_add_host_finding (
        group->report, WG_FINDING_PARTIAL_OUTPUT, call.location,
        g_strdup_printf (
            _ ("%s fetches %.0f bytes of %s, but nothing wrote %.0f of them; unless that is meant, check the index in %s, and that its grid covers them all"),
            call.name, (double) n_fetched, output->name, (double) n_unwritten, group->report->kernel));
}

void
wg_server_check_output_in_place (WgServer *self, WgAllocation *allocation)
{
  if (allocation->host_data == NULL || wg_allocation_get_details (allocation)->output.swapped_axes == NULL ||
      find_writer (self, allocation) == NULL)
    return;
  uint64_t n_unwritten = wg_contents_count_unwritten (allocation->contents, 0, allocation->bytes);
  if (n_unwritten > 0)
    report_swap (self, allocation, n_unwritten);
}
