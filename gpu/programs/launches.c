/* Answers the runtime's launches. Each is run as an ordinary job, and then committed. */
#include "gpu/programs/server.h"

#include "gpu/base/error.h"
#include "gpu/base/host-memory.h"
#include "gpu/engine/commit.h"
#include "gpu/jobs/verdicts/verdicts.h"
#include "gpu/programs/buffers.h"
#include "gpu/programs/shapes.h"
#include "gpu/programs/streams.h"
#include "gpu/programs/watch.h"
#include "gpu/programs/work.h"

#include <glib/gi18n.h>

/* Between two waits; an H100 keeps about as much. */
#define MAX_PRINTED_BYTES (8 << 20)
#define FIRST_VERSION_WITH_INVALID_VALUE 13000
/* Once a launch has had to start again this often for another allocation, it gets them all. */
#define MAX_RESTARTS 3
#define NO_TIME_S 1e-9

/* One launch, while it is answered. */
typedef struct {
  const WgQuestion *question;
  WgProgramKernel *kernel;
  WgLaunch *launch;
  WgExperiment *experiment;
  WgLaunchGroup *group;
  uint32_t index; /* of the group */
  int64_t start_us;
} Launching;

static void
clear_launching (Launching *self)
{
  g_clear_pointer (&self->launch, wg_launch_unref);
  g_clear_pointer (&self->experiment, wg_experiment_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Launching, clear_launching)

static WgDim3
read_dims (const uint64_t *numbers)
{
  return (WgDim3){ numbers[0], numbers[1], numbers[2] };
}

static gboolean
take_snapshot (const WgServer *self, Launching *launching, GError **error)
{
  const WgQuestion *question = launching->question;
  const uint64_t *numbers = question->request.numbers;
  g_autoptr (WgLaunch) earlier = launching->launch;
  WgLaunch *launch = launching->launch = wg_launch_new (launching->kernel->compiled, self->device);
  launch->grid = read_dims (&numbers[WG_LAUNCH_GRID]);
  launch->block = read_dims (&numbers[WG_LAUNCH_BLOCK]);
  launch->dynamic_shared_bytes = numbers[WG_LAUNCH_DYNAMIC_BYTES];
  launch->location = question->call.location;
  launch->keeps_addresses = TRUE;
  launch->is_cooperative = numbers[WG_LAUNCH_IS_COOPERATIVE] != 0;
  launch->stack_bytes = self->limits[cudaLimitStackSize] == UINT64_MAX ? 0 : self->limits[cudaLimitStackSize];

  size_t name_bytes = strlen (question->bytes) + 1;
  g_autofree uint8_t *arguments =
      g_memdup2 (question->bytes + name_bytes, question->request.n_bytes - name_bytes + 1);
  wg_server_translate_arguments (self, launch->kernel, arguments);
  if (!wg_launch_add_arrays (launch, arguments, launching->kernel->extras, self->memory,
                             self->build->code.dwarf, error))
    return FALSE;
  wg_server_give_textures (self, launch);
  if (self->heap != NULL && wg_launch_find_address (launch, self->heap->address) != WG_NO_ARRAY)
    launch->heap = wg_heap_ref (self->heap);
  if (earlier != NULL)
    wg_launch_take_shapes (launch, earlier);
  return TRUE;
}

/* Makes the launch anew, from memory as it is now. Registered memory that has been fetched may hold pointers
 * to more of it. */
static gboolean
make_launch (WgServer *self, Launching *launching, GError **error)
{
  for (uint32_t n_known = 0; take_snapshot (self, launching, error); n_known = launching->launch->n_buffers) {
    if (launching->launch->n_buffers <= n_known || !wg_server_fetch_registered (self, launching->launch))
      return TRUE;
  }
  return FALSE;
}

static void
join_group (WgServer *self, Launching *launching)
{
  launching->index = wg_launch_groups_join (self->groups, launching->launch, self->memory);
  WgLaunchGroup *group = launching->group = self->execution->launches->pdata[launching->index];
  if (group->report == NULL) {
    group->report =
        wg_experiment_make_report (launching->experiment, self->execution->host->engine, self->device);
    wg_launch_groups_keep (self->groups, group, launching->launch);
    wg_launch_infer_shapes (launching->launch, self->cancellable);
  } else if (group->launch != NULL) {
    wg_launch_take_shapes (launching->launch, group->launch);
  }
}

static cudaError_t
find_refusal (const WgServer *self, const Launching *launching)
{
  uint64_t threads = wg_dim3_volume (launching->launch->block);
  if (threads > 0 && threads <= self->device->max_block_threads &&
      wg_server_count_resident_blocks (self, launching->kernel, threads, 0) == 0)
    return cudaErrorLaunchOutOfResources;
  return launching->question->request.numbers[WG_LAUNCH_VERSION] >= FIRST_VERSION_WITH_INVALID_VALUE
             ? cudaErrorInvalidValue
             : cudaErrorInvalidConfiguration;
}

/* Unlike a kernel file, a program has to ask for more shared memory than the default. */
static gboolean
check_shared_bytes (WgServer *self, const Launching *launching)
{
  const WgLaunch *launch = launching->launch;
  uint64_t limit = launching->kernel->most_dynamic_bytes;
  if (launch->dynamic_shared_bytes <= limit)
    return TRUE;
  launching->group->has_run = TRUE;
  wg_server_note_launch_error (self);
  wg_server_spoil_outputs (self, launching->kernel, launch);
  wg_report_add_host_finding (
      launching->group->report, WG_FINDING_INVALID_LAUNCH, launch->location,
      g_strdup_printf (
          _ ("the launch asks for %.0f bytes of dynamic shared memory, but the kernel may have %.0f; cudaFuncSetAttribute raises that, as far as the device allows"),
          (double) launch->dynamic_shared_bytes, (double) limit));
  return FALSE;
}

static gboolean
has_changed_memory (const WgServer *self, const WgLaunch *launch)
{
  for (uint32_t i = 0; i < launch->n_arrays; i++) {
    const WgLaunchArray *array = &launch->arrays[i];
    if (array->address != 0 &&
        wg_device_memory_find (self->memory, array->address, 0)->contents != array->initial.contents)
      return TRUE;
  }
  return FALSE;
}

static gboolean
may_race (const WgServer *self, const WgLaunch *launch)
{
  for (uint32_t i = 0; i < launch->n_arrays; i++) {
    if (launch->arrays[i].is_host_visible)
      return TRUE;
  }
  return !wg_streams_are_unused (self->streams);
}

static WgRun *
run_job (WgServer *self, const Launching *launching, GError **error)
{
  WgJobOptions options = self->options->job;
  options.profile = self->device;
  options.needs_every_block = TRUE;
  options.skips_closer_look |= launching->group->has_run;
  options.skips_estimate |= launching->group->has_run;
  options.run.count_reads |= launching->kernel->counts_reads && may_race (self, launching->launch) &&
                             wg_server_may_count_reads (self, launching->kernel->n_instructions);
  if (self->deadline_us != INT64_MAX)
    options.run.time_limit_s = (double) MAX (self->deadline_us - g_get_monotonic_time (), 1) / G_USEC_PER_SEC;

  /* The time for checks is the whole program's. */
  double spent_s = (double) (g_get_monotonic_time () - self->start_us) / G_USEC_PER_SEC;
  if (options.run.check_for_s > 0) {
    options.skips_closer_look |= spent_s > options.run.check_for_s;
    options.run.check_for_s = MAX (options.run.check_for_s - spent_s, NO_TIME_S);
  }

  /* On a GPU, the simulator and the timer see one launch of each group. */
  if (self->execution->host->engine == WG_ENGINE_SIMULATOR)
    options.engine = WG_ENGINE_SIMULATOR;
  else if (launching->group->has_run && launching->group->report->engine == WG_ENGINE_GPU)
    options.run.unchecked = options.skip_timing = TRUE;
  return wg_job_run_captured (launching->experiment, launching->launch, &options, self->cancellable, error);
}

/* A kernel may use an allocation that no pointer seemed to lead to, and its access is then taken for a stray
 * one. This notes such allocations, or @takes_all there are, and returns whether there were any. */
static gboolean
add_missed_allocations (const WgServer *self, const Launching *launching, const WgReport *report,
                        gboolean takes_all)
{
  GArray *extras = launching->kernel->extras;
  guint n_known = extras->len;
  for (guint i = 0; i < report->findings->len; i++) {
    const WgFinding *finding = &g_array_index (report->findings, WgFinding, i);
    const WgAllocation *meant = wg_device_memory_find (self->memory, finding->address, WG_GPU_PAGE_BYTES);
    if (meant != NULL && meant->bytes > 0 &&
        wg_launch_find_address (launching->launch, meant->address) == WG_NO_ARRAY)
      g_array_append_val (extras, meant->address);
  }
  if (extras->len == n_known)
    return FALSE;

  g_autoptr (GPtrArray) all = takes_all ? wg_device_memory_list (self->memory) : NULL;
  for (guint i = 0; all != NULL && i < all->len; i++)
    g_array_append_val (extras, ((const WgAllocation *) all->pdata[i])->address);
  return TRUE;
}

static WgRun *
run_with_all_it_uses (WgServer *self, Launching *launching, GError **error)
{
  for (uint32_t n_restarts = 0;; n_restarts++) {
    g_autoptr (WgRun) run = run_job (self, launching, error);
    if (run == NULL || !add_missed_allocations (self, launching, run->report, n_restarts >= MAX_RESTARTS))
      return g_steal_pointer (&run);
    if (!make_launch (self, launching, error))
      return NULL;
  }
}

static void
queue (WgServer *self, const Launching *launching, WgCoverage *coverage)
{
  WgWork *work = wg_server_begin_work (self, launching->question);
  wg_work_add_coverage (work, coverage, launching->launch, self->memory);
  if (!launching->kernel->is_library_code)
    wg_server_note_timed_launch (self, launching->question, work->ticket);
  wg_server_submit_work (self, work);
}

static void
keep_output (WgServer *self, const WgReport *report)
{
  const GString *output = report->output;
  gboolean has_room = self->printed->len < MAX_PRINTED_BYTES;
  if (has_room)
    g_string_append_len (self->printed, output->str, (gssize) output->len);
  self->has_cut_printing |= report->output_cut || (!has_room && output->len > 0);
}

static void
file_report (WgServer *self, const Launching *launching, const WgRun *run)
{
  g_autoptr (WgReport) report = wg_server_explain_run (self, launching->kernel, run);
  for (uint32_t i = run->launch->n_buffers; !launching->group->has_run && i < run->launch->n_arrays; i++) {
    WgAllocation *variable = wg_device_memory_find (self->memory, run->launch->arrays[i].address, 0);
    const WgAllocationDetails *details = variable == NULL ? NULL : wg_allocation_get_details (variable);
    if (details != NULL && !details->was_copied_to && !details->is_spoilt && !wg_report_has_errors (report))
      wg_judge_constant (run->launch, i, report);
  }
  if (wg_report_has_errors (report))
    wg_server_note_launch_error (self);
  if (wg_report_has_errors (run->report))
    wg_server_spoil_outputs (self, launching->kernel, launching->launch);
  wg_launch_groups_file (self->groups, launching->group, launching->launch, report);
}

static void
take_results (WgServer *self, const Launching *launching, const WgRun *run)
{
  wg_server_store_registered (self, launching->launch);
  wg_server_note_leftovers (self, launching->kernel, run, launching->index);
  wg_server_note_outputs (self, launching->kernel, run, launching->index);
  wg_server_note_launch (self, launching->kernel, launching->launch);
  wg_server_take_children (self, run->maps);
  keep_output (self, run->report);
  if (run->why_no_gpu != NULL &&
      !g_ptr_array_find_with_equal_func (self->execution->notes, run->why_no_gpu, g_str_equal, NULL))
    g_ptr_array_add (self->execution->notes, g_strdup (run->why_no_gpu));
  self->pending = wg_run_find_fault (run);

  g_autoptr (WgCoverage) coverage =
      wg_coverage_new (launching->kernel, run, self->memory, !wg_streams_are_unused (self->streams));
  coverage->elapsed_s = (double) (g_get_monotonic_time () - launching->start_us) / G_USEC_PER_SEC;
  launching->kernel->n_instructions = coverage->n_instructions;
  wg_launch_groups_note_writes (self->groups, launching->index, launching->launch, coverage);
  /* It would only fail again, and might take as long to do so. */
  if (self->pending != cudaSuccess)
    wg_coverage_give_up (coverage);
  queue (self, launching, coverage);
  if (self->pending == cudaSuccess && run->report->output->len == 0 && run->maps->heap == NULL &&
      !has_changed_memory (self, launching->launch))
    wg_launch_groups_note_idle (self->groups, launching->group, launching->launch, coverage);
}

static cudaError_t
run_launch (WgServer *self, Launching *launching, GError **error)
{
  if (!check_shared_bytes (self, launching))
    return cudaErrorInvalidValue;
  if (self->pending != cudaSuccess)
    return cudaSuccess;
  WgCoverage *known = wg_launch_groups_find_idle (self->groups, launching->group, launching->launch);
  if (known != NULL) {
    wg_launch_groups_note_writes (self->groups, launching->index, launching->launch, known);
    queue (self, launching, known);
    return cudaSuccess;
  }

  g_autoptr (WgRun) run = run_with_all_it_uses (self, launching, error);
  if (run == NULL)
    return cudaSuccess;
  file_report (self, launching, run);
  if (run->maps == NULL)
    return find_refusal (self, launching);
  if (*error == NULL && wg_launch_commit (launching->launch, run->maps, self->memory, error))
    take_results (self, launching, run);
  return cudaSuccess;
}

/* So that this is said before what the kernel makes of it. */
static void
check_overruns (WgServer *self, const WgLaunch *launch)
{
  for (uint32_t i = 0; i < launch->n_arrays; i++) {
    if (launch->arrays[i].is_host_visible)
      wg_server_check_overrun (self, wg_device_memory_find (self->memory, launch->arrays[i].address, 0));
  }
}

static gboolean
has_room (const WgServer *self, GError **error)
{
  if (self->memory->used_bytes < wg_host_memory_get_bytes () / 4)
    return TRUE;
  g_autofree char *size = g_format_size (self->memory->used_bytes);
  g_set_error (
      error, WG_ERROR, WG_ERROR_LIMIT,
      _ ("The program has allocated %s, and capturing its launches takes four times that, which this computer does not have. Make its buffers smaller."),
      size);
  return FALSE;
}

static gboolean
fits_parameters (const WgPtxFunction *entry, const WgQuestion *question)
{
  uint64_t n_bytes = strlen (question->bytes) + 1;
  for (uint32_t i = 0; i < entry->n_parameters; i++)
    n_bytes += entry->parameters[i]->bytes;
  return n_bytes == question->request.n_bytes;
}

cudaError_t
wg_server_run_launch (WgServer *self, WgQuestion *question)
{
  const WgExecutionOptions *options = self->options;
  GError **error = &self->execution->error;
  g_auto (Launching)
      launching = { question, wg_server_find_kernel (self, question), .start_us = g_get_monotonic_time () };
  if (launching.kernel == NULL || !fits_parameters (launching.kernel->compiled->entry, question))
    return cudaErrorInvalidDeviceFunction;
  cudaError_t status = wg_server_check_attributes (self, question, launching.kernel);
  if (status != cudaSuccess) {
    if (*error == NULL && take_snapshot (self, &launching, NULL))
      wg_server_spoil_outputs (self, launching.kernel, launching.launch);
    return status;
  }
  if (launching.kernel->compiled->reach->uses_heap)
    wg_server_need_heap (self, question, launching.kernel);
  if (!has_room (self, error) || !make_launch (self, &launching, error))
    return cudaSuccess;
  launching.experiment =
      wg_job_make_experiment (options->file, options->source, launching.launch, NULL, error);
  if (launching.experiment == NULL)
    return cudaSuccess;

  question->call.name = g_intern_string (launching.launch->kernel->name);
  self->n_launches++;
  if (options->observer.launching != NULL)
    options->observer.launching (question->call.name, self->n_launches, options->job.run.user_data);
  join_group (self, &launching);
  question->call.launch = launching.index;
  check_overruns (self, launching.launch);
  status = run_launch (self, &launching, error);

  const WgTiming *timing = launching.group->report->timing;
  if (timing != NULL)
    self->clock_shift_ns +=
        (int64_t) (timing->median_ms * 1e6) - (g_get_monotonic_time () - launching.start_us) * 1000;
  if (options->observer.launched != NULL)
    options->observer.launched (options->job.run.user_data);
  return status;
}
