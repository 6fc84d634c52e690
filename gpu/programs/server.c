/* Hands each of the runtime's calls to what answers it, and lists them. */
#include "gpu/programs/server.h"

#include "gpu/programs/streams.h"
#include "gpu/programs/watch.h"
#include "gpu/programs/work.h"

static void
clear_attempt (void *attempt)
{
  g_free (((WgTriedCall *) attempt)->message);
}

void
wg_server_init (WgServer *self)
{
  self->memory = wg_device_memory_new (self->build->code.module, wg_allocation_details_free);
  self->textures = g_array_new (FALSE, FALSE, sizeof (WgTexture));
  self->kernels =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) wg_program_kernel_free);
  self->groups = wg_launch_groups_new (self->execution);
  self->errands = g_array_new (FALSE, FALSE, sizeof (WgErrand));
  self->source = wg_host_source_new (self->build->code.module->sources);
  self->registered = g_ptr_array_new ();
  self->freed = g_array_new (FALSE, FALSE, sizeof (WgFreedMemory));
  self->watcher = wg_watcher_new ();
  wg_server_reset_limits (self);
  wg_work_order_init (&self->order);
  self->streams = wg_streams_new (&self->order);
  self->work = g_ptr_array_new_with_free_func ((GDestroyNotify) wg_work_free);
  self->attempts = g_array_new (FALSE, FALSE, sizeof (WgTriedCall));
  g_array_set_clear_func (self->attempts, clear_attempt);
  self->printed = g_string_new (NULL);
  self->start_us = g_get_monotonic_time ();
  double limit_s = MIN (self->options->job.run.time_limit_s, G_MAXINT32);
  self->deadline_us = limit_s > 0 ? self->start_us + (int64_t) (limit_s * G_USEC_PER_SEC) : INT64_MAX;
}

void
wg_server_clear (WgServer *self)
{
  /* Work refers to allocations and kernels. */
  g_ptr_array_unref (self->work);
  wg_launch_groups_free (self->groups);
  wg_device_memory_free (self->memory);
  g_hash_table_unref (self->kernels);
  g_clear_pointer (&self->host_code, wg_host_code_free);
  g_clear_pointer (&self->heap, wg_heap_unref);
  g_array_unref (self->textures);
  g_array_unref (self->errands);
  wg_host_source_free (self->source);
  g_ptr_array_unref (self->registered);
  g_array_unref (self->freed);
  wg_watcher_free (self->watcher);
  wg_streams_free (self->streams);
  wg_work_order_clear (&self->order);
  g_array_unref (self->attempts);
  g_string_free (self->printed, TRUE);
}

void
wg_report_add_host_finding (WgReport *report, WgFindingKind kind, WgLocation location, char *message)
{
  WgFinding finding = wg_finding_make (kind, location);
  finding.message = message;
  wg_report_add_finding (report, finding);
}

void
wg_server_report (WgServer *self, WgFindingKind kind, WgLocation location, char *message)
{
  wg_report_add_host_finding (self->execution->host, kind, location, message);
}

void
wg_server_note_launch_error (WgServer *self)
{
  const GArray *findings = self->execution->host->findings;
  if (self->execution->n_early_errors != G_MAXUINT)
    return;
  guint count = 0;
  while (count < findings->len && wg_finding_kind_is_error (g_array_index (findings, WgFinding, count).kind))
    count++;
  self->execution->n_early_errors = count;
}

WgLocation
wg_server_locate (WgServer *self, const WgQuestion *question)
{
  return wg_host_code_find_line (self->host_code, question->request.frames, WG_REQUEST_FRAMES);
}

static cudaError_t
note (WgServer *self G_GNUC_UNUSED, WgQuestion *question G_GNUC_UNUSED)
{
  return cudaSuccess;
}

static cudaError_t
dispatch (WgServer *self, WgQuestion *question)
{
  static cudaError_t (*const handlers[WG_N_REQUEST_KINDS]) (WgServer *, WgQuestion *) = {
    [WG_REQUEST_NOTE] = note,
    [WG_REQUEST_REFUSE] = wg_server_refuse,
    [WG_REQUEST_ALLOCATE] = wg_server_allocate,
    [WG_REQUEST_FREE] = wg_server_release,
    [WG_REQUEST_REGISTER] = wg_server_register,
    [WG_REQUEST_UNREGISTER] = wg_server_unregister,
    [WG_REQUEST_POINTER] = wg_server_classify_pointer,
    [WG_REQUEST_HINT] = wg_server_take_hint,
    [WG_REQUEST_SYMBOL] = wg_server_find_symbol,
    [WG_REQUEST_COPY] = wg_server_copy,
    [WG_REQUEST_SET] = wg_server_copy,
    [WG_REQUEST_CREATE_TEXTURE] = wg_server_create_texture,
    [WG_REQUEST_DESTROY_TEXTURE] = wg_server_destroy_texture,
    [WG_REQUEST_BLAS] = wg_server_call_blas,
    [WG_REQUEST_PARAMETERS] = wg_server_list_parameters,
    [WG_REQUEST_KERNEL] = wg_server_describe_kernel,
    [WG_REQUEST_ADJUST_KERNEL] = wg_server_adjust_kernel,
    [WG_REQUEST_OCCUPANCY] = wg_server_find_occupancy,
    [WG_REQUEST_LAUNCH] = wg_server_launch,
    [WG_REQUEST_CREATE_STREAM] = wg_server_create_stream,
    [WG_REQUEST_DESTROY_STREAM] = wg_server_destroy_stream,
    [WG_REQUEST_DESCRIBE_STREAM] = wg_server_describe_stream,
    [WG_REQUEST_WAIT_FOR_STREAM] = wg_server_wait_for_stream,
    [WG_REQUEST_WAIT_FOR_DEVICE] = wg_server_wait_for_device,
    [WG_REQUEST_BEGIN_HOST_FUNCTION] = wg_server_begin_host_function,
    [WG_REQUEST_END_HOST_FUNCTION] = wg_server_end_host_function,
    [WG_REQUEST_CREATE_EVENT] = wg_server_create_event,
    [WG_REQUEST_DESTROY_EVENT] = wg_server_destroy_event,
    [WG_REQUEST_RECORD_EVENT] = wg_server_record_event,
    [WG_REQUEST_WAIT_FOR_EVENT] = wg_server_wait_for_event,
    [WG_REQUEST_FOLLOW_EVENT] = wg_server_follow_event,
    [WG_REQUEST_ELAPSED_TIME] = wg_server_measure_events,
    [WG_REQUEST_ATTRIBUTE] = wg_server_get_attribute,
    [WG_REQUEST_LIMIT] = wg_server_use_limit,
    [WG_REQUEST_DEVICE] = wg_server_describe_device,
    [WG_REQUEST_EXPLAIN] = wg_server_explain_status,
    [WG_REQUEST_RESET] = wg_server_reset,
    [WG_REQUEST_TOUCH] = wg_server_judge_touch,
    [WG_REQUEST_STOP_WATCHING] = wg_server_stop_watching,
    [WG_REQUEST_CLOCK] = wg_server_note_clock_read,
    [WG_REQUEST_CRASH] = wg_server_note_crash,
  };
  const WgRequest *request = &question->request;
  if (request->kind >= WG_N_REQUEST_KINDS)
    return cudaErrorUnknown;
  /* Nothing runs on after a kernel has failed, so there is nothing left to wait for. */
  if (request->waits && self->pending != cudaSuccess) {
    self->sticky = self->pending;
    self->pending = cudaSuccess;
    wg_server_wait (self, self->order.all);
  }
  if (self->sticky != cudaSuccess && request->call[0] != '\0' && !request->is_question &&
      request->kind != WG_REQUEST_RESET)
    return self->sticky;
  cudaError_t status = wg_server_find_stream (self, question);
  return status != cudaSuccess ? status : handlers[request->kind](self, question);
}

static double
since_start_ms (const WgServer *self)
{
  return (double) (g_get_monotonic_time () - self->start_us) / 1000;
}

void
wg_server_list_call (WgServer *self, const WgRuntimeCall *call)
{
  GArray *calls = self->execution->calls;
  if (self->execution->n_calls++ >= WG_MAX_LISTED_CALLS)
    return;
  g_array_append_vals (calls, call, 1);
  wg_server_place_call (self, &g_array_index (calls, WgRuntimeCall, calls->len - 1));
}

static void
answer_call (WgServer *self, WgQuestion *question)
{
  WgRuntimeCall *call = &question->call;
  call->name = g_intern_string (question->request.call);
  call->location = wg_server_locate (self, question);
  wg_server_judge_clock_read (self, &question->request);
  wg_server_judge_early_time (self, question);

  call->start_ms = since_start_ms (self);
  cudaError_t status = dispatch (self, question);
  call->end_ms = since_start_ms (self);
  question->reply.status = status;
  if (status != cudaSuccess)
    wg_server_report_failure (self, question, status);
  if ((status != cudaSuccess || !question->request.is_question) && !question->is_listed)
    wg_server_list_call (self, call);
}

void
wg_server_answer (WgServer *self, WgQuestion *question)
{
  WgRequest *request = &question->request;
  request->call[sizeof request->call - 1] = '\0';
  question->call.launch = WG_NO_LAUNCH;
  wg_server_take_stores (self);
  if (request->call[0] != '\0' && g_str_is_ascii (request->call))
    answer_call (self, question);
  else
    question->reply.status = dispatch (self, question);
  g_clear_pointer (&question->reason, g_free);

  if (request->kind != WG_REQUEST_TOUCH)
    wg_server_end_loans (self);
  wg_server_protect_pages (self);
  question->reply.wants_clock = (uint32_t) wg_server_wants_clock (self);
}

void
wg_server_finish (WgServer *self, gboolean is_whole)
{
  wg_server_take_stores (self);
  wg_server_judge_clock_read (self, NULL);
  wg_server_judge_early_time (self, NULL);
  g_autoptr (GPtrArray) allocations = wg_device_memory_list (self->memory);
  for (guint i = 0; is_whole && i < allocations->len; i++)
    wg_server_conclude_allocation (self, allocations->pdata[i]);
  wg_server_judge_attempts (self);
  wg_server_note_launch_error (self);
}
