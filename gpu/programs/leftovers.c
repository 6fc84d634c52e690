/* Remembers the undefined values that kernels have left in a program's allocations.
 *
 * Padding and borders are often copied, or computed with, and nobody looks at what comes of it. So such a
 * value is a mistake only once the host fetches it, or a later kernel lets it decide something. */
#include "gpu/programs/server.h"
#include "gpu/programs/watch.h"

static void
clear_held (void *data)
{
  WgHeldLeftover *held = data;
  g_free (held->finding.message);
  g_array_unref (held->ranges);
}

/* Remembers that these @ranges of @allocation are undefined, for the reason that @held gives. */
static void
hold (WgAllocation *allocation, WgHeldLeftover held, WgRanges *ranges)
{
  WgAllocationDetails *details = wg_allocation_get_details (allocation);
  if (details->leftovers == NULL) {
    details->leftovers = g_array_new (FALSE, FALSE, sizeof held);
    g_array_set_clear_func (details->leftovers, clear_held);
  }
  held.finding.message = g_strdup (held.finding.message);
  held.ranges = g_array_ref (ranges);
  g_array_append_val (details->leftovers, held);
}

/* Whether any byte that is in both sets is still undefined. NULL stands for all bytes. */
static gboolean
is_undefined_in (const WgAllocation *allocation, const WgRanges *left, const WgRanges *taken)
{
  g_autoptr (WgRanges) common = g_array_ref ((WgRanges *) left);
  if (taken != NULL) {
    g_autoptr (WgRanges) others = g_array_ref ((WgRanges *) left);
    wg_ranges_subtract (&others, taken);
    wg_ranges_subtract (&common, others);
  }
  for (guint i = 0; i < common->len; i++) {
    WgRange range = g_array_index (common, WgRange, i);
    if (wg_contents_has_unwritten (allocation->contents, range.start, range.end - range.start))
      return TRUE;
  }
  return FALSE;
}

/* The first leftover of which some bytes are among @taken, and still undefined; or NULL. */
static const WgHeldLeftover *
find_held (WgAllocation *allocation, const WgRanges *taken)
{
  const GArray *leftovers = wg_allocation_get_details (allocation)->leftovers;
  for (guint i = 0; leftovers != NULL && i < leftovers->len; i++) {
    const WgHeldLeftover *held = &g_array_index (leftovers, WgHeldLeftover, i);
    if (is_undefined_in (allocation, held->ranges, taken))
      return held;
  }
  return NULL;
}

/* The leftover that is the undefined value which @finding reads, or NULL. The launch has been committed, and
 * may have written over it since. */
static const WgHeldLeftover *
find_origin (const WgServer *self, const WgLaunch *launch, const WgFinding *finding)
{
  WgAllocation *source = wg_server_find_subject (self, launch, finding);
  const GArray *leftovers = source == NULL ? NULL : wg_allocation_get_details (source)->leftovers;
  WgRange element = { (uint64_t) finding->offset, (uint64_t) finding->offset + 1 };
  for (guint i = 0; finding->kind == WG_FINDING_UNINITIALIZED_READ && leftovers != NULL && i < leftovers->len;
       i++) {
    const WgHeldLeftover *held = &g_array_index (leftovers, WgHeldLeftover, i);
    if (wg_ranges_meet (held->ranges, element, &(uint64_t){ 0 }))
      return held;
  }
  return NULL;
}

static void
report (WgServer *self, WgAllocation *allocation, const WgHeldLeftover *held)
{
  WgAllocationDetails *details = wg_allocation_get_details (allocation);
  if (held == NULL || details->is_spoilt)
    return;
  const WgLaunchGroup *group = self->execution->launches->pdata[held->group];
  WgFinding finding = held->finding;
  finding.message = g_strdup (finding.message);
  wg_server_note_launch_error (self);
  wg_report_add_finding (group->report, finding);
  details->is_spoilt = TRUE;
}

gboolean
wg_server_blame_leftover (WgServer *self, const WgLaunch *launch, const WgFinding *finding)
{
  const WgHeldLeftover *origin = find_origin (self, launch, finding);
  if (origin != NULL)
    report (self, wg_server_find_subject (self, launch, finding), origin);
  return origin != NULL;
}

/* Forgets those that have been written over, or that @renewed is about to stand for. */
static void
forget (WgAllocation *allocation, const WgRanges *renewed)
{
  GArray *leftovers = wg_allocation_get_details (allocation)->leftovers;
  for (guint i = leftovers == NULL ? 0 : leftovers->len; i-- > 0;) {
    WgHeldLeftover *held = &g_array_index (leftovers, WgHeldLeftover, i);
    if (renewed != NULL)
      wg_ranges_subtract (&held->ranges, renewed);
    if (!is_undefined_in (allocation, held->ranges, NULL))
      g_array_remove_index (leftovers, i);
  }
}

void
wg_server_note_leftovers (WgServer *self, const WgProgramKernel *kernel, const WgRun *run, uint32_t index)
{
  const WgLaunch *launch = run->launch;
  const GArray *leftovers = kernel->is_library_code ? NULL : wg_maps_get_checked (run->maps)->leftovers;

  /* All origins are looked up before any is replaced, since a kernel may work in place. */
  g_autoptr (GArray) made = g_array_new (FALSE, FALSE, sizeof (WgHeldLeftover));
  g_array_set_clear_func (made, clear_held);
  for (guint i = 0; leftovers != NULL && i < leftovers->len; i++) {
    const WgLeftover *leftover = &g_array_index (leftovers, WgLeftover, i);
    const WgHeldLeftover *origin = find_origin (self, launch, &leftover->finding);
    WgHeldLeftover held = origin != NULL ? *origin : (WgHeldLeftover){ leftover->finding, .group = index };
    held.finding.message = origin != NULL ? g_strdup (origin->finding.message)
                                          : wg_server_explain_leftover (self, launch, &leftover->finding);
    held.ranges = g_array_ref (leftover->ranges);
    held.is_computed = leftover->is_computed;
    g_array_append_val (made, held);
  }

  for (uint32_t i = 0; i < launch->n_arrays; i++) {
    WgAllocation *allocation = wg_device_memory_find (self->memory, launch->arrays[i].address, 0);
    uint32_t accesses = allocation == NULL ? 0 : wg_kernel_accesses_find (&kernel->accesses, launch, i);
    if (accesses & WG_MAY_STORE)
      forget (allocation, NULL);
    else if (accesses != 0)
      wg_allocation_get_details (allocation)->was_used = TRUE;
  }

  for (guint i = 0; i < made->len; i++) {
    const WgHeldLeftover *held = &g_array_index (made, WgHeldLeftover, i);
    const WgLeftover *leftover = &g_array_index (leftovers, WgLeftover, i);
    WgAllocation *allocation =
        wg_device_memory_find (self->memory, launch->arrays[leftover->array].address, 0);
    if (allocation == NULL)
      continue;
    forget (allocation, held->ranges);
    wg_server_review_pages (self, allocation);
    /* One with no message only echoes a mistake that has been reported. */
    if (held->finding.message == NULL)
      wg_allocation_get_details (allocation)->is_spoilt = TRUE;
    else if (wg_server_ignores_pitch (self, launch, &leftover->finding))
      report (self, allocation, held);
    else
      hold (allocation, *held, held->ranges);
  }
}

/* Where a copy from @taken to @filled puts those of @ranges that it reads. The two sets have as many bytes,
 * and the copy goes through both in order. */
static WgRanges *
carry (const WgRanges *ranges, const WgRanges *taken, const WgRanges *filled)
{
  WgRanges *carried = wg_ranges_new ();
  WgRange from = { 0 };
  WgRange to = { 0 };
  for (guint next = 0, n_taken = 0, n_filled = 0; next < ranges->len;) {
    if ((from.start == from.end && n_taken == taken->len) || (to.start == to.end && n_filled == filled->len))
      break;
    from = from.start == from.end ? g_array_index (taken, WgRange, n_taken++) : from;
    to = to.start == to.end ? g_array_index (filled, WgRange, n_filled++) : to;

    WgRange range = g_array_index (ranges, WgRange, next);
    uint64_t end =
        MIN (from.start + MIN (from.end - from.start, to.end - to.start), MAX (range.end, from.start));
    if (range.start < end)
      wg_ranges_append (carried, (WgRange){ to.start + MAX (range.start, from.start) - from.start,
                                            to.start + end - from.start });
    next += range.end <= end;
    to.start += end - from.start;
    from.start = end;
  }
  return carried;
}

void
wg_allocation_note_copy (WgAllocation *to, WgRanges *filled, WgAllocation *from, const WgRanges *taken)
{
  /* They are copied first, since the two allocations may be one. */
  const GArray *sources = from == NULL ? NULL : wg_allocation_get_details (from)->leftovers;
  g_autoptr (GArray) carried = g_array_new (FALSE, FALSE, sizeof (WgHeldLeftover));
  g_array_set_clear_func (carried, clear_held);
  for (guint i = 0; sources != NULL && i < sources->len; i++) {
    WgHeldLeftover held = g_array_index (sources, WgHeldLeftover, i);
    held.finding.message = g_strdup (held.finding.message);
    held.ranges = carry (held.ranges, taken, filled);
    g_array_append_val (carried, held);
  }

  forget (to, filled);
  for (guint i = 0; i < carried->len; i++) {
    const WgHeldLeftover *held = &g_array_index (carried, WgHeldLeftover, i);
    if (held->ranges->len > 0)
      hold (to, *held, held->ranges);
  }
}

void
wg_server_check_fetched_leftovers (WgServer *self, WgAllocation *allocation, const WgRanges *fetched)
{
  report (self, allocation, find_held (allocation, fetched));
}

void
wg_server_check_last_leftovers (WgServer *self, WgAllocation *allocation)
{
  const WgAllocationDetails *details = wg_allocation_get_details (allocation);
  const WgHeldLeftover *held = find_held (allocation, NULL);

  /* A program that computes a result and never looks at it still meant that result to be right. */
  if (held != NULL && (details->has_unseen_reads || (held->is_computed && !details->was_used)))
    report (self, allocation, held);
}
