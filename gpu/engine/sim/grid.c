/* Runs a launch's blocks on worker threads, and gathers what they found. */
#include "gpu/base/error.h"
#include "gpu/base/pages.h"
#include "gpu/engine/sim/block/residents.h"
#include "gpu/engine/sim/block/values.h"
#include "gpu/engine/sim/sim.h"

#include <glib/gi18n.h>

#include <sys/resource.h>

/* With no time limit, a block that has run this many warp instructions is given up. A block of a
 * 16384 × 16384 product, built with -G, runs a twentieth of it. */
#define MAX_BLOCK_INSTRUCTIONS ((uint64_t) 1 << 29)
#define SUSPECT_BLOCK_INSTRUCTIONS ((uint64_t) 1 << 23)
/* Stamps and claims hold a block's position in 31 bits. */
#define MAX_BLOCKS (((uint64_t) 1 << 31) - 3)

/* Workers take blocks in batches of about this much work, so that they seldom meet at the counter. */
#define BATCH_INSTRUCTIONS 20000
#define MAX_BATCH 64
/* Each worker holds the local arrays of a whole block. Where those are huge, fewer work. */
#define MAX_STACKS_BYTES ((uint64_t) 512 << 20)
#define LARGE_BUFFER_BYTES (1U << 20)
/* Each attempt learns how one array is used. With thousands of arrays, that must not take thousands. */
#define MAX_HOPEFUL_ATTEMPTS 8
#define WORKER_NICENESS 10
#define PROGRESS_INTERVAL_US (100 * G_TIME_SPAN_MILLISECOND)
/* How long past the budget a block that has begun may go on. */
#define GRACE_US (700 * G_TIME_SPAN_MILLISECOND)

/* What one block printed. */
typedef struct {
  uint64_t position;
  const GString *output; /* its worker's */
  size_t start;
  size_t end;
} Printout;

typedef struct {
  const WgEngineOptions *options;
  GCancellable *cancellable;
  WgCode *code;
  WgPlan plan;
  uint64_t n_blocks;   /* to be run */
  uint64_t n_resident; /* the most that a GPU holds at once */
  int64_t budget_end_us;
  int64_t time_limit_us;

  /* The attempt in hand. */
  WgWorkingCopy *memory;
  WgUpdateQueue *updates; /* or NULL */
  GPtrArray *workers;     /* of WgResidents */
  int64_t checks_end_us;
  _Atomic uint64_t n_unchecked; /* blocks that ended after that */
  _Atomic uint64_t next;
  _Atomic uint64_t end; /* the first position that did not, or will not, run to its end */
  atomic_bool is_void;  /* the plan has changed, or the run is given up */
  atomic_bool has_abandoned;
  atomic_bool has_cut;             /* a block of a sample */
  _Atomic uint64_t n_instructions; /* of the block that was last reviewed */

  GMutex lock;
  GCond worker_left;
  uint32_t n_workers;
  GArray *printouts;
  GError *given_up; /* why the block at @end was, if it met a limit of ours */
} Grid;

static void
end_before (Grid *self, uint64_t position)
{
  uint64_t end = self->end;
  while (position < end && !atomic_compare_exchange_weak (&self->end, &end, position))
    continue;
}

/* A sum that was never set to zero shows only when it is stored, which may be at the very end. */
static uint64_t
find_sample_limit (const WgSampling *sampling, const WgBlock *block)
{
  return block->values != NULL && block->values->has_used_local
             ? MAX (sampling->max_instructions, SUSPECT_BLOCK_INSTRUCTIONS)
             : sampling->max_instructions;
}

static gboolean
is_past_checks (const Grid *self, int64_t now_us)
{
  return now_us >= self->checks_end_us ||
         (self->options->hurries != NULL && g_atomic_int_get (self->options->hurries));
}

/* Where blocks wait for each other, none that is still checked may meet what an unchecked one has done. */
static void
stop_checks (const Grid *self, const WgBlock *block)
{
  for (guint i = 0; block->checks != NULL && i < self->workers->len; i++) {
    const WgResidents *residents = self->workers->pdata[i];
    if (self->workers->len > 1 && residents->blocks->pdata[0] != block)
      continue;
    for (guint j = 0; j < residents->blocks->len; j++) {
      WgBlock *resident = residents->blocks->pdata[j];
      wg_block_stop_checks (resident);
      resident->setup.is_checked = FALSE;
    }
  }
}

static void
supervise (WgBlock *block, void *user_data)
{
  Grid *self = user_data;
  int64_t now_us = g_get_monotonic_time ();
  if (is_past_checks (self, now_us))
    stop_checks (self, block);

  const WgSampling *sampling = self->options->sampling;

  self->n_instructions = block->n_instructions;
  if (self->is_void || block->log.position > self->end || g_cancellable_is_cancelled (self->cancellable)) {
    block->state = WG_BLOCK_ABANDONED;
  } else if (now_us > self->time_limit_us) {
    wg_block_halt_in_loop (block, WG_HALT_TIME_LIMIT);
  } else if (now_us - GRACE_US > self->budget_end_us) {
    block->state = WG_BLOCK_ABANDONED;
    self->has_abandoned = TRUE;
  } else if (sampling != NULL
                 ? block->n_instructions > find_sample_limit (sampling, block)
                 : self->time_limit_us == INT64_MAX && block->n_instructions > MAX_BLOCK_INSTRUCTIONS) {
    block->state = WG_BLOCK_TOO_LONG;
  }
}

static void
give_up (Grid *self, const WgBlock *block)
{
  const WgLaunch *launch = block->layout->launch;
  WgMoment moment = wg_finding_log_moment (&block->log, block->looping_thread, block->looping_line);
  g_autofree char *thread = wg_finding_log_name_thread (&block->log, moment);
  const char *sentence = _ (
      "%s waits on %s for a change that host code may make, but here a kernel runs to its end before the host goes on.");
  if (block->state == WG_BLOCK_TOO_LONG)
    sentence = _ (
        "%s was still in the loop on %s when its block had run as long as the simulator allows. If it only needs longer, start Warpglass with --time-limit.");
  else if (block->state == WG_BLOCK_TOO_LARGE)
    sentence =
        _ ("%s waits on %s for other blocks, and there is no memory left to simulate more of them at once.");

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  if (block->log.position > self->end)
    return;
  g_clear_error (&self->given_up);
  g_autofree char *message =
      g_strdup_printf (sentence, thread, wg_location_describe (moment.location, launch->kernel->file_name));
  wg_set_error_at (&self->given_up, WG_ERROR_UNFINISHED, moment.location.file, moment.location.line,
                   _ ("Could not finish checking: %s"), message);
}

/* For a block that waits, when no other can help it any more. */
static void
judge_stuck (Grid *self, const WgResidents *residents, WgBlock *block)
{
  gboolean polls_host = FALSE;
  for (const GList *link = residents->waiting.head; link != NULL; link = link->next)
    polls_host |= ((const WgBlock *) link->data)->polls_host;
  gboolean is_full = residents->waiting.length == residents->capacity &&
                     wg_dim3_volume (block->layout->launch->grid) > residents->capacity;

  if (polls_host) {
    give_up (self, block);
  } else if (self->n_blocks < wg_dim3_volume (block->layout->launch->grid) && !is_full) {
    self->has_abandoned = TRUE; /* Its partner may be among those that the budget left out. */
  } else {
    block->state = WG_BLOCK_RUNNING;
    wg_block_halt_in_loop (block, is_full ? WG_HALT_NO_ROOM : WG_HALT_SPINS);
  }
}

static void
take_output (Grid *self, WgBlock *block)
{
  if (block->output->len == block->n_taken_bytes)
    return;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Printout printout = { block->log.position, block->output, block->n_taken_bytes, block->output->len };
  g_array_append_val (self->printouts, printout);
  block->n_taken_bytes = block->output->len;
}

/* Returns whether its worker can go on. */
static gboolean
note_stop (Grid *self, WgResidents *residents, WgBlock *block)
{
  take_output (self, block);
  if (block->state == WG_BLOCK_DONE && block->checks == NULL && self->plan.is_checked)
    self->n_unchecked++;
  if (block->state == WG_BLOCK_DONE)
    return TRUE;

  if (self->options->sampling != NULL && block->state >= WG_BLOCK_WAITING) {
    wg_residents_drop (residents, block);
    self->has_cut = TRUE;
    return TRUE;
  }
  if (block->state == WG_BLOCK_WAITING && (self->memory->maps.blocks_interact || self->n_blocks == 1))
    return TRUE;

  if (block->state == WG_BLOCK_WAITING)
    self->plan.in_order = TRUE;
  if (block->state == WG_BLOCK_WAITING || block->state == WG_BLOCK_REPLANNED)
    self->is_void = TRUE;
  else if (block->state == WG_BLOCK_STUCK)
    judge_stuck (self, residents, block);
  else if (block->state >= WG_BLOCK_TOO_LONG)
    give_up (self, block);
  end_before (self, block->log.position);
  return FALSE;
}

/* Runs the blocks from @position to @end; or begins them, if they wait. FALSE if the worker must stop. */
static gboolean
run_batch (Grid *self, WgResidents *residents, uint64_t position, uint64_t end)
{
  WgBlock *block = NULL;
  while (!self->is_void && (block = wg_residents_step (residents, &position, MIN (end, self->end))) != NULL) {
    if (!note_stop (self, residents, block))
      return FALSE;
  }
  return position == end && position < self->end;
}

/* Whether to begin another batch, if it takes as long as the one that began at @batch_start_us. The first
 * block always runs, so that there is something to show. */
static gboolean
may_go_on (Grid *self, int64_t *batch_start_us)
{
  int64_t now_us = g_get_monotonic_time ();
  int64_t batch_end_us = now_us + (now_us - *batch_start_us);
  *batch_start_us = now_us;
  if (self->is_void || g_cancellable_is_cancelled (self->cancellable))
    return FALSE;
  return self->next == 0 || (batch_end_us < self->budget_end_us && now_us < self->time_limit_us);
}

static void *
work (void *user_data)
{
  WgResidents *residents = user_data;
  const WgBlock *block = residents->blocks->pdata[0];
  Grid *self = block->setup.user_data;
  int64_t batch_start_us = g_get_monotonic_time ();

  /* The workers fill every core, and must not keep the window or a trace waiting. Linux sets this by thread.
   */
  setpriority (PRIO_PROCESS, 0, getpriority (PRIO_PROCESS, 0) + WORKER_NICENESS);

  for (uint64_t batch = 1; may_go_on (self, &batch_start_us);
       batch = CLAMP (BATCH_INSTRUCTIONS / block->n_instructions, 1, MAX_BATCH)) {
    uint64_t position = atomic_fetch_add (&self->next, batch);
    if (position >= self->end)
      break;
    if (is_past_checks (self, batch_start_us))
      stop_checks (self, block);
    if (block->updates != NULL)
      block->updates->position = position;
    gboolean goes_on = run_batch (self, residents, position, position + batch);
    if (block->updates != NULL)
      wg_updates_end_batch (block->updates, goes_on ? position + batch : UINT64_MAX);
    if (!goes_on)
      break;
  }

  /* Those that still wait were left by the budget, or come after one that could not finish. */
  const WgBlock *waiting = wg_residents_find_first (residents);
  if (waiting != NULL && waiting->log.position < self->end) {
    if (self->end == self->n_blocks && g_get_monotonic_time () < self->time_limit_us)
      self->has_abandoned = TRUE;
    end_before (self, waiting->log.position);
  }

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  self->n_workers--;
  g_cond_signal (&self->worker_left);
  return NULL;
}

static gboolean
wait_a_while (Grid *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  int64_t until_us = g_get_monotonic_time () + PROGRESS_INTERVAL_US;
  while (self->n_workers > 0 && g_cond_wait_until (&self->worker_left, &self->lock, until_us))
    continue;
  return self->n_workers > 0;
}

/* A block that takes long counts for as much as it has used of its limit. */
static double
measure_progress (const Grid *self)
{
  double n_begun = (double) MIN (self->next, self->n_blocks);
  double n_under_way = MIN (n_begun, self->workers->len);
  if (self->time_limit_us != INT64_MAX && self->n_blocks <= self->workers->len)
    return -1;
  return (n_begun - n_under_way * (1 - MIN ((double) self->n_instructions / MAX_BLOCK_INSTRUCTIONS, 1))) /
         (double) MAX (self->n_blocks, 1);
}

static gboolean
run_workers (Grid *self, GError **error)
{
  g_autoptr (GPtrArray) threads = g_ptr_array_new_with_free_func ((GDestroyNotify) (GCallback) g_thread_join);
  self->n_workers = self->workers->len;
  for (uint32_t i = 0; i < self->workers->len; i++)
    g_ptr_array_add (threads, g_thread_new ("simulator", work, g_ptr_array_index (self->workers, i)));

  while (wait_a_while (self)) {
    if (!wg_pages_check_room (error)) {
      self->is_void = TRUE;
      return FALSE;
    }
    if (self->options->progress != NULL)
      self->options->progress (WG_ACTIVITY_SIMULATING, measure_progress (self), self->options->user_data);
  }
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}

static uint64_t
count_workers (const Grid *self)
{
  if (self->plan.in_order)
    return 1;
  uint64_t n_cores = self->options->n_threads != 0 ? self->options->n_threads : g_get_num_processors ();
  uint64_t stack_bytes = self->code->entry->frame_bytes * wg_dim3_volume (self->code->layout->launch->block);
  return CLAMP (MIN (self->n_blocks, MAX_STACKS_BYTES / (stack_bytes + 1)), 1, n_cores);
}

static int64_t
deadline_us (double seconds)
{
  return seconds > 0 ? g_get_monotonic_time () + (int64_t) (MIN (seconds, G_MAXINT32) * G_USEC_PER_SEC)
                     : INT64_MAX;
}

/* With fences an atomic may be a signal, and an undefined operand must be followed into memory. */
static gboolean
lets_updates_wait (const Grid *self)
{
  return self->code->has_atomics && !self->code->has_fences && !self->plan.in_order &&
         !self->plan.follows_values && self->n_blocks > 1;
}

static gboolean
attempt (Grid *self, WgLayout *layout, GError **error)
{
  g_ptr_array_set_size (self->workers, 0);
  g_clear_error (&self->given_up);
  self->plan.follows_values |= self->plan.wants_values;
  self->plan.keeps_all_reads |= self->plan.wants_all_reads;
  g_array_set_size (self->printouts, 0);
  g_clear_pointer (&self->updates, wg_update_queue_free);
  g_clear_pointer (&self->memory, wg_working_copy_unref);
  self->checks_end_us = deadline_us (self->options->check_for_s);
  self->next = self->n_unchecked = 0;
  self->end = self->n_blocks;
  self->is_void = self->has_abandoned = self->has_cut = FALSE;

  self->memory = wg_working_copy_new (layout, &self->plan, error);
  if (self->memory == NULL)
    return FALSE;

  if (lets_updates_wait (self))
    self->updates = wg_update_queue_new (self->memory, self->code);

  const WgSampling *sampling = self->options->sampling;
  WgBlockSetup setup = { self->code,
                         self->memory,
                         &self->plan,
                         self->options->seed,
                         sampling != NULL ? sampling->blocks : NULL,
                         self->plan.is_checked,
                         supervise,
                         self,
                         self->updates };
  for (uint64_t i = count_workers (self); i > 0; i--) {
    WgBlock *block = wg_block_new (&setup, error);
    if (block == NULL)
      return FALSE;
    g_ptr_array_add (self->workers, wg_residents_new (block, self->n_resident, self->n_blocks));
  }
  if (!run_workers (self, error))
    return FALSE;

  end_before (self, self->next);
  /* A report covers whole blocks, so one that was cut short must leave no trace in it. */
  if (self->has_abandoned && !self->is_void) {
    self->n_blocks = self->end;
    self->budget_end_us = INT64_MAX;
    self->is_void = TRUE;
  }
  return TRUE;
}

static int
compare_printouts (const Printout *a, const Printout *b)
{
  return a->position < b->position ? -1 : a->position > b->position;
}

static void
report_output (Grid *self, WgReport *report)
{
  g_array_sort (self->printouts, (GCompareFunc) compare_printouts);
  g_autoptr (GString) bytes = g_string_new (NULL);
  for (uint32_t i = 0; i < self->printouts->len; i++) {
    const Printout *printout = &g_array_index (self->printouts, Printout, i);
    if (printout->position <= self->end)
      g_string_append_len (bytes, printout->output->str + printout->start,
                           (gssize) (printout->end - printout->start));
  }

  g_autofree char *text = g_utf8_make_valid (bytes->str, (gssize) MIN (bytes->len, WG_MAX_OUTPUT_BYTES));
  g_string_append (report->output, text);
  if (bytes->len > WG_MAX_OUTPUT_BYTES)
    wg_report_mark_output_cut (report);
}

static void
report_counters (Grid *self, WgChecks *checks, WgReport *report)
{
  const GArray *segments = self->code->segments;
  g_autofree WgListing *listings = g_new (WgListing, segments->len);
  for (uint32_t i = 0; i < segments->len; i++) {
    const WgSegment *segment = &g_array_index (segments, WgSegment, i);
    listings[i] = (WgListing){ segment->instructions, segment->n_instructions };
  }

  wg_checks_finish (checks, listings, report);
}

/* Gathers all findings and counts in the first block, and returns that. */
static WgBlock *
merge_blocks (Grid *self)
{
  WgBlock *first = ((const WgResidents *) self->workers->pdata[0])->blocks->pdata[0];
  for (guint i = 0; i < self->workers->len; i++) {
    const GPtrArray *blocks = ((const WgResidents *) self->workers->pdata[i])->blocks;
    for (guint j = 0; j < blocks->len; j++) {
      WgBlock *block = blocks->pdata[j];
      if (block->checks == NULL)
        block->checks = g_steal_pointer (&block->stopped_checks);
      if (block == first)
        continue;
      wg_finding_log_merge (&first->log, &block->log);
      if (block->checks != NULL)
        wg_checks_merge (first->checks, block->checks);
    }
  }
  if (first->checks != NULL && self->updates != NULL)
    wg_totals_merge (&first->checks->totals, wg_update_queue_get_totals (self->updates));
  return first;
}

/* Where nothing can follow, an undefined value that is left in memory is a result. */
static void
judge_leftovers (Grid *self, WgFindingLog *log)
{
  wg_working_copy_list_leftovers (self->memory, log);
  const GArray *leftovers = self->memory->maps.leftovers;
  for (guint i = 0; leftovers != NULL && i < leftovers->len; i++) {
    const WgLeftover *leftover = &g_array_index (leftovers, WgLeftover, i);
    const WgFinding *made = &leftover->finding;
    gboolean is_result = (log->launch->is_last || log->launch->arrays[leftover->array].is_output) &&
                         (i == 0 || leftover[-1].array != leftover->array);
    WgFinding *finding =
        is_result ? wg_finding_log_note (log, made->kind, made->array, made->locations[0], WG_NOWHERE, 1)
                  : NULL;
    if (finding != NULL) {
      *finding = *made;
      finding->message = g_strdup (made->message);
    }
  }
}

static void
write_report (Grid *self, WgReport *report)
{
  WgBlock *first = merge_blocks (self);
  uint64_t n_blocks = wg_dim3_volume (first->layout->launch->grid);
  report->blocks_run = self->end;
  report->blocks_checked = first->checks != NULL ? self->end - MIN (self->n_unchecked, self->end) : 0;
  report->complete = report->blocks_checked == n_blocks;

  wg_halts_keep_first (&first->log);
  if (self->plan.follows_values && !self->has_cut && self->n_unchecked == 0 &&
      (self->end == self->n_blocks || !first->layout->launch->is_last))
    judge_leftovers (self, &first->log);
  if (first->checks != NULL)
    report_counters (self, first->checks, report);
  wg_finding_log_report (&first->log, report);
  if (self->end < n_blocks && g_get_monotonic_time () >= self->time_limit_us)
    wg_halts_report_out_of_time (report, first->layout->launch);
  report_output (self, report);
}

static void
grid_clear (Grid *self)
{
  g_clear_pointer (&self->updates, wg_update_queue_free);
  g_ptr_array_unref (self->workers);
  g_clear_error (&self->given_up);
  g_array_unref (self->printouts);
  g_clear_pointer (&self->memory, wg_working_copy_unref);
  wg_plan_clear (&self->plan);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->worker_left);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Grid, grid_clear)

/* What the compiler freed is worth handing back before these are filled. After a small launch, its trace
 * would only have to fault the same pages in again, and so would a program's next launch. */
static gboolean
has_large_buffers (const WgLaunch *launch)
{
  for (uint32_t i = 0; i < launch->n_buffers; i++) {
    if (launch->arrays[i].array.bytes >= LARGE_BUFFER_BYTES)
      return TRUE;
  }
  return FALSE;
}

static void
make_plan (Grid *self)
{
  const WgSampling *sampling = self->options->sampling;
  WgPlan *plan = &self->plan;

  wg_plan_init (plan, self->code->layout->launch);
  plan->count_reads = self->options->count_reads;
  plan->has_atomics = self->code->has_atomics;
  plan->runs_all = sampling == NULL && self->options->budget_s == 0;
  plan->is_checked = !self->options->unchecked;
  plan->follows_values = plan->is_checked && (self->code->has_async_copies || sampling != NULL);
  plan->is_strict = sampling != NULL && sampling->is_strict;
  plan->follows_overflows = sampling != NULL && sampling->follows_overflows;
}

static WgMaps *
run (const WgEngine *engine G_GNUC_UNUSED, WgLaunch *launch, const WgEngineOptions *options, WgReport *report,
     GCancellable *cancellable, GError **error)
{
  if (launch->is_last && has_large_buffers (launch))
    wg_pages_return_spare ();
  g_autoptr (WgLayout) layout = wg_layout_new (launch);
  g_autoptr (WgCode) code = wg_code_new (layout, error);
  if (code == NULL)
    return NULL;

  g_auto (Grid) self = {
    .options = options,
    .cancellable = cancellable,
    .code = code,
    .n_blocks = options->sampling != NULL ? options->sampling->n_blocks
                                          : MIN (wg_dim3_volume (launch->grid), MAX_BLOCKS),
    .n_resident = (uint64_t) MAX (report->occupancy.blocks_per_sm, 1) * launch->device->n_sms,
    .budget_end_us = deadline_us (options->budget_s),
    .time_limit_us = deadline_us (options->time_limit_s),
    .workers = g_ptr_array_new_with_free_func ((GDestroyNotify) wg_residents_free),
    .printouts = g_array_new (FALSE, FALSE, sizeof (Printout)),
  };
  g_mutex_init (&self.lock);
  g_cond_init (&self.worker_left);
  make_plan (&self);

  uint32_t n_attempts = 0;
  do {
    if (++n_attempts == MAX_HOPEFUL_ATTEMPTS)
      wg_plan_watch_small_arrays (&self.plan, launch);
    if (!attempt (&self, layout, error))
      return NULL;
  } while (self.is_void);

  write_report (&self, report);
  if (self.given_up != NULL && !(launch->is_last && wg_report_has_errors (report))) {
    g_propagate_error (error, g_steal_pointer (&self.given_up));
    return NULL;
  }
  g_ptr_array_set_size (self.workers, 0);
  wg_working_copy_finish (self.memory);
  return &g_steal_pointer (&self.memory)->maps;
}

const WgEngine wg_simulator = { WG_ENGINE_SIMULATOR, run };
