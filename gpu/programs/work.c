/* Keeps the list of work short, and finds the races between streams in it. */
#include "gpu/programs/work.h"

#include "gpu/programs/watch.h"

#include <glib/gi18n.h>

/* Beyond these the oldest work is forgotten, which can only hide a race. */
#define MAX_WORK 1024
#define MAX_HELD_LAUNCHES 64
#define MAX_HELD_BYTES (256 << 20)
/* In instructions of warps. Reads are counted in full for all tiny launches, and for others up to a total.
 * After that a launch's reads are those of as many blocks as fit in a share of its time. */
#define TINY_LAUNCH 20000
#define MAX_COUNTED 2000000
#define SAMPLED_SHARE 0.1
#define SHORTEST_SAMPLE_S 0.002

static GPtrArray *
get_uses (WgAllocation *allocation)
{
  return wg_allocation_get_details (allocation)->uses;
}

static void
free_use (void *data)
{
  g_autofree WgUse *use = data;
  g_ptr_array_remove (get_uses (use->allocation), use);
  g_clear_pointer (&use->reads, g_array_unref);
  g_clear_pointer (&use->writes, g_array_unref);
}

void
wg_work_free (WgWork *self)
{
  g_ptr_array_unref (self->uses);
  g_array_unref (self->clock);
  g_clear_pointer (&self->coverage, wg_coverage_unref);
  g_free (self);
}

WgWork *
wg_server_begin_work (WgServer *self, const WgQuestion *question)
{
  WgWork *work = g_new0 (WgWork, 1);
  work->call = wg_question_get_site (question);
  work->ticket = wg_work_order_queue (&self->order, question->stream, NULL);
  work->stream_kind = question->stream->kind;
  work->clock = g_array_copy (question->stream->clock);
  work->uses = g_ptr_array_new_with_free_func (free_use);
  return work;
}

static WgUse *
add_use (WgWork *self, WgUse use)
{
  g_ptr_array_add (self->uses, g_memdup2 (&use, sizeof use));
  return self->uses->pdata[self->uses->len - 1];
}

WgUse *
wg_work_add_use (WgWork *self, WgAllocation *allocation, WgRanges *reads, WgRanges *writes)
{
  return add_use (self,
                  (WgUse){ self, allocation, .reads = reads != NULL ? g_array_ref (reads) : wg_ranges_new (),
                           .writes = writes != NULL ? g_array_ref (writes) : wg_ranges_new () });
}

void
wg_work_add_coverage (WgWork *self, WgCoverage *coverage, const WgLaunch *launch,
                      const WgDeviceMemory *memory)
{
  self->coverage = wg_coverage_ref (coverage);
  for (uint32_t i = 0; i < launch->n_arrays; i++) {
    const WgLaunchArray *array = &launch->arrays[i];
    if (array->address == 0 || array->is_internal)
      continue;
    WgAllocation *allocation = wg_device_memory_find (memory, array->address, 0);
    add_use (self,
             (WgUse){ self, allocation, i, .is_atomic = (coverage->arrays[i].kinds & WG_MAY_BE_ATOMIC) != 0,
                      .changes_nothing = allocation->contents == array->initial.contents,
                      .ignores_host = coverage->kernel->accesses.signals_host });
  }
}

const WgRanges *
wg_use_peek (WgUse *self, gboolean wants_writes)
{
  WgRanges **own = wants_writes ? &self->writes : &self->reads;
  if (*own == NULL) {
    const WgArrayCoverage *coverage = &self->work->coverage->arrays[self->array];
    WgRanges *known = wants_writes ? coverage->writes : coverage->reads;
    *own = known == NULL ? NULL : g_array_ref (known);
  }
  return *own;
}

gboolean
wg_server_may_count_reads (WgServer *self, uint64_t n_instructions)
{
  if (n_instructions <= TINY_LAUNCH)
    return TRUE;
  if (self->n_counted_instructions + n_instructions > MAX_COUNTED)
    return FALSE;
  self->n_counted_instructions += n_instructions;
  return TRUE;
}

const WgRanges *
wg_server_get_bytes (WgServer *self, WgUse *use, gboolean wants_writes)
{
  if (wg_use_peek (use, wants_writes) == NULL) {
    WgJobOptions options = self->options->job;
    options.profile = self->device;
    WgCoverage *coverage = use->work->coverage;
    options.run.budget_s = wg_server_may_count_reads (self, coverage->n_instructions)
                               ? 0
                               : MAX (SAMPLED_SHARE * coverage->elapsed_s, SHORTEST_SAMPLE_S);
    wg_coverage_complete (coverage, use->array, &options, self->cancellable);
  }
  return wg_use_peek (use, wants_writes);
}

gboolean
wg_server_is_in_use (const WgServer *self, const WgUse *use)
{
  return !use->ignores_host && !wg_work_clock_covers (self->order.host, use->work->ticket);
}

static gboolean
is_surely_empty (WgUse *use, gboolean wants_writes)
{
  const WgRanges *ranges = wg_use_peek (use, wants_writes);
  return ranges != NULL && ranges->len == 0;
}

static gboolean
find_overlap (WgServer *self, WgUse *earlier, gboolean earlier_writes, WgUse *later, gboolean later_writes,
              uint64_t *offset)
{
  if (is_surely_empty (earlier, earlier_writes) || is_surely_empty (later, later_writes))
    return FALSE;
  const WgRanges *first = wg_server_get_bytes (self, earlier, earlier_writes);
  return first->len > 0 && wg_ranges_overlap (first, wg_server_get_bytes (self, later, later_writes), offset);
}

/* Two kernels that have fences and share an atomic may order their other accesses by a lock or a flag. */
static gboolean
may_take_turns (const WgWork *a, const WgWork *b)
{
  if (a->coverage == NULL || b->coverage == NULL || !a->coverage->kernel->accesses.has_fences ||
      !b->coverage->kernel->accesses.has_fences)
    return FALSE;
  for (guint i = 0; i < a->uses->len; i++) {
    const WgUse *ours = a->uses->pdata[i];
    for (guint j = 0; ours->is_atomic && j < b->uses->len; j++) {
      const WgUse *theirs = b->uses->pdata[j];
      if (theirs->is_atomic && theirs->allocation == ours->allocation)
        return TRUE;
    }
  }
  return FALSE;
}

static const char *
choose_remedy (const WgWork *earlier, const WgWork *later)
{
  if (earlier->stream_kind == WG_STREAM_BRANCH || later->stream_kind == WG_STREAM_BRANCH)
    return _ ("a graph’s nodes run side by side unless one depends on the other, so add that dependency");
  if (earlier->stream_kind == WG_STREAM_LEGACY || later->stream_kind == WG_STREAM_LEGACY)
    return _ (
        "a non-blocking stream and the default stream do not wait for each other, so synchronise between the two, or use one stream");
  return _ (
      "use one stream, or record an event after the first and make the second wait for it with cudaStreamWaitEvent");
}

static void
report_race (WgServer *self, const WgUse *earlier, gboolean earlier_writes, const WgUse *later,
             gboolean later_writes, uint64_t offset)
{
  /* Streams often each upload the same table, or repeat one launch to be timed. No order changes the result.
   */
  const WgUse *writer = later_writes ? later : earlier;
  gboolean is_harmless =
      writer->changes_nothing && (writer->work->coverage == NULL || (earlier_writes && later_writes));

  const char *sentence = _ ("%s reads %s while %s, in another stream, may still be writing it; %s");
  if (later->work->frees)
    sentence = _ ("%s frees %s while %s, in another stream, may still be using it; %s");
  else if (is_harmless)
    sentence = _ (
        "%s uses %s at the same time as %s in another stream, which is harmless only because the data are the same; %s");
  else if (later_writes)
    sentence = earlier_writes ? _ ("%s writes %s while %s, in another stream, may still be writing it; %s")
                              : _ ("%s writes %s while %s, in another stream, may still be reading it; %s");

  const char *file_name = wg_server_get_file_name (self);
  g_autofree char *place = later->work->frees
                               ? wg_allocation_describe (later->allocation, file_name)
                               : wg_allocation_describe_byte (later->allocation, offset, file_name);
  g_autofree char *other = wg_call_site_describe (earlier->work->call, file_name);
  wg_server_report (self, is_harmless ? WG_FINDING_POSSIBLE_RACE : WG_FINDING_MISSING_WAIT,
                    later->work->call.location,
                    g_strdup_printf (sentence, later->work->call.name, place, other,
                                     choose_remedy (earlier->work, later->work)));
}

static void
check_pair (WgServer *self, WgUse *earlier, WgUse *later)
{
  static const gboolean pairs[][2] = { { TRUE, TRUE }, { TRUE, FALSE }, { FALSE, TRUE } };
  for (size_t i = 0; i < G_N_ELEMENTS (pairs); i++) {
    uint64_t offset = 0;
    if (find_overlap (self, earlier, pairs[i][0], later, pairs[i][1], &offset)) {
      report_race (self, earlier, pairs[i][0], later, pairs[i][1], offset);
      return;
    }
  }
}

static void
subtract_if_known (WgUse *self, gboolean from_writes, const WgRanges *other)
{
  if (wg_use_peek (self, from_writes) != NULL && other != NULL)
    wg_ranges_subtract (from_writes ? &self->writes : &self->reads, other);
}

/* Whatever would race with the earlier use of a byte races with the later one too, so that alone is kept. */
static void
compare_uses (WgServer *self, WgUse *earlier, WgUse *later)
{
  if (wg_work_clock_covers (later->work->clock, earlier->work->ticket)) {
    subtract_if_known (earlier, FALSE, wg_use_peek (later, FALSE));
    subtract_if_known (earlier, FALSE, wg_use_peek (later, TRUE));
  } else if ((earlier->is_atomic && later->is_atomic) || may_take_turns (earlier->work, later->work)) {
    return;
  } else {
    check_pair (self, earlier, later);
  }
  if (!later->is_atomic || earlier->is_atomic)
    subtract_if_known (earlier, TRUE, wg_use_peek (later, TRUE));
}

static void
review_pages (WgServer *self, const WgWork *work)
{
  for (guint i = 0; i < work->uses->len; i++)
    wg_server_review_pages (self, ((const WgUse *) work->uses->pdata[i])->allocation);
}

static void
drop_work (WgServer *self, guint index)
{
  review_pages (self, self->work->pdata[index]);
  g_ptr_array_remove_index (self->work, index);
}

static gboolean
is_spent (const WgWork *work)
{
  for (guint i = 0; i < work->uses->len; i++) {
    if (!is_surely_empty (work->uses->pdata[i], TRUE) || !is_surely_empty (work->uses->pdata[i], FALSE))
      return FALSE;
  }
  return TRUE;
}

/* A launch that is repeated mostly uses the same bytes, so only the latest is held to be run again. */
static void
prune (WgServer *self, const WgWork *latest)
{
  uint32_t n_held = 0;
  uint64_t held_bytes = 0;
  for (guint i = self->work->len; i-- > 0;) {
    const WgWork *work = self->work->pdata[i];
    WgCoverage *coverage = work->coverage;
    gboolean is_followed = wg_work_clock_covers (latest->clock, work->ticket);
    gboolean is_same = coverage != NULL && coverage == latest->coverage;
    if (coverage != NULL && coverage->launch != NULL && !is_same) {
      held_bytes += coverage->held_bytes;
      gboolean is_repeated = is_followed && latest->coverage != NULL && latest->coverage->launch != NULL &&
                             wg_launch_is_repeat (coverage->launch, latest->coverage->launch);
      if (is_repeated || (++n_held > 1 && (n_held > MAX_HELD_LAUNCHES || held_bytes > MAX_HELD_BYTES)))
        wg_coverage_give_up (coverage);
    }
    if ((is_same && is_followed) || is_spent (work) || self->work->len - i >= MAX_WORK)
      drop_work (self, i);
  }
}

void
wg_server_submit_work (WgServer *self, WgWork *work)
{
  for (guint i = 0; i < work->uses->len; i++) {
    WgUse *use = work->uses->pdata[i];
    const GPtrArray *others = get_uses (use->allocation);
    for (guint j = others->len; j-- > 0;)
      compare_uses (self, others->pdata[j], use);
  }
  for (guint i = 0; i < work->uses->len; i++) {
    WgUse *use = work->uses->pdata[i];
    g_ptr_array_add (get_uses (use->allocation), use);
  }
  prune (self, work);
  g_ptr_array_add (self->work, work);
  review_pages (self, work);
}

void
wg_server_retire_work (WgServer *self)
{
  for (guint i = self->work->len; i-- > 0;) {
    if (wg_work_clock_covers (self->order.host, ((const WgWork *) self->work->pdata[i])->ticket))
      drop_work (self, i);
  }
}

void
wg_server_review_work (WgServer *self)
{
  for (guint i = 0; i < self->work->len; i++)
    review_pages (self, self->work->pdata[i]);
}

void
wg_allocation_drop_uses (WgAllocation *self)
{
  GPtrArray *uses = get_uses (self);
  while (uses->len > 0) {
    WgUse *use = uses->pdata[0];
    g_ptr_array_remove (use->work->uses, use);
  }
}
