/* Answers the runtime's calls that allocate, free and look up memory. */
#include "gpu/programs/server.h"

#include "gpu/programs/streams.h"
#include "gpu/programs/watch.h"
#include "gpu/programs/work.h"

#include <glib/gi18n.h>

#define MAX_REMEMBERED_FREES 1024

static gboolean
is_host_visible (WgMemoryKind kind)
{
  return kind != WG_MEMORY_DEVICE && kind != WG_MEMORY_POOL;
}

uint64_t
wg_server_count_free_bytes (const WgServer *self)
{
  return self->device->memory_bytes -
         MIN (self->memory->used_bytes - self->host_bytes, self->device->memory_bytes);
}

WgAllocation *
wg_server_find_allocation (const WgServer *self, uint64_t *address)
{
  WgAllocation *registered = wg_server_find_registered (self, (WgRange){ *address, *address + 1 });
  if (registered != NULL)
    *address += registered->address - wg_allocation_get_details (registered)->host_address;
  return wg_device_memory_find (self->memory, *address, 0);
}

const WgFreedMemory *
wg_server_find_freed (const WgServer *self, uint64_t address)
{
  for (guint i = self->freed->len; i-- > 0;) {
    const WgFreedMemory *freed = &g_array_index (self->freed, WgFreedMemory, i);
    if (address >= freed->addresses.start && address < freed->addresses.end)
      return freed;
  }
  return NULL;
}

static void
map_into_program (WgServer *self, WgAllocation *allocation)
{
  WgAllocationDetails *details = wg_allocation_get_details (allocation);
  details->host_address = allocation->address;
  WgErrand errand = { WG_ERRAND_MAP, 0, allocation->address, allocation->bytes, details->file_offset };
  g_array_append_val (self->errands, errand);
  wg_server_watch (self, allocation, TRUE);
}

WgAllocation *
wg_server_add_allocation (WgServer *self, const WgQuestion *question, uint64_t bytes, WgMemoryKind kind)
{
  uint64_t room = is_host_visible (kind)
                      ? self->device->memory_bytes - MIN (self->host_bytes, self->device->memory_bytes)
                      : wg_server_count_free_bytes (self);
  WgAllocation *allocation =
      bytes <= room ? wg_device_memory_allocate (self->memory, bytes, kind == WG_MEMORY_REGISTERED) : NULL;
  if (allocation != NULL && is_host_visible (kind) && !wg_shared_file_add (self->shared_file, allocation))
    wg_device_memory_release (self->memory, g_steal_pointer (&allocation));
  if (allocation == NULL)
    return NULL;

  WgAllocationDetails *details = wg_allocation_get_details (allocation);
  details->kind = kind;
  details->call = wg_question_get_site (question);
  /* CUDA's header turns the one into the other. */
  if (kind == WG_MEMORY_PINNED &&
      wg_host_source_says (self->source, details->call.location, "cudaMallocHost"))
    details->call.name = g_intern_static_string ("cudaMallocHost");
  self->host_bytes += is_host_visible (kind) ? bytes : 0;
  return allocation;
}

cudaError_t
wg_server_allocate (WgServer *self, WgQuestion *question)
{
  const uint64_t *numbers = question->request.numbers;
  uint64_t bytes = question->call.bytes = numbers[0];
  WgMemoryKind kind = MIN (numbers[1], WG_MEMORY_PINNED);
  if (bytes == 0)
    return cudaSuccess;

  WgAllocation *allocation = wg_server_add_allocation (self, question, bytes, kind);
  if (allocation == NULL) {
    /* SIZE_MAX is what a program asks for when it wants to see a failure. */
    gboolean is_negative = bytes > INT64_MAX && bytes != UINT64_MAX;
    g_autofree char *size = g_format_size (bytes);
    question->is_attempt = !is_negative;
    return wg_question_fail (
        question, cudaErrorMemoryAllocation,
        is_negative
            ? g_strdup (_ ("its size is negative; did a product of ints overflow? Work it out in size_t"))
            : g_strdup_printf (_ ("there is no room for %s"), size));
  }

  wg_allocation_get_details (allocation)->pool = numbers[4];
  wg_allocation_get_details (allocation)->is_of_graph = numbers[5] != 0;
  if (numbers[2] != 0 && bytes % numbers[2] == 0) {
    wg_allocation_get_details (allocation)->pitch = numbers[2];
    wg_allocation_get_details (allocation)->row_bytes = numbers[3];
  }
  if (is_host_visible (kind))
    map_into_program (self, allocation);
  wg_server_note_allocation (self, question->call.location);
  question->reply.numbers[0] = allocation->address;
  return cudaSuccess;
}

void
wg_server_conclude_allocation (WgServer *self, WgAllocation *allocation)
{
  wg_server_check_overrun (self, allocation);
  wg_server_check_last_leftovers (self, allocation);
  wg_server_check_output_in_place (self, allocation);
  wg_server_judge_slips (self, allocation);
}

void
wg_server_drop_allocation (WgServer *self, WgAllocation *allocation, WgCallSite call)
{
  WgMemoryKind kind = wg_allocation_get_details (allocation)->kind;
  wg_server_conclude_allocation (self, allocation);
  wg_allocation_drop_uses (allocation);
  if (wg_allocation_get_details (allocation)->is_heap)
    g_clear_pointer (&self->heap, wg_heap_unref);
  wg_server_unwatch (self, allocation);
  if (kind == WG_MEMORY_REGISTERED) {
    g_ptr_array_remove (self->registered, allocation);
  } else if (is_host_visible (kind)) {
    WgErrand errand = { WG_ERRAND_UNMAP, 0, allocation->address, allocation->bytes };
    g_array_append_val (self->errands, errand);
  }
  self->host_bytes -= is_host_visible (kind) ? allocation->bytes : 0;

  if (self->freed->len == MAX_REMEMBERED_FREES)
    g_array_remove_range (self->freed, 0, MAX_REMEMBERED_FREES / 2);
  WgFreedMemory freed = { { allocation->address, allocation->address + allocation->bytes }, call };
  g_array_append_val (self->freed, freed);
  wg_device_memory_release (self->memory, allocation);
}

/* NULL if a call that frees memory of @kind may be given @address. */
static char *
check_release (const WgServer *self, uint64_t address, WgMemoryKind kind)
{
  WgAllocation *allocation = wg_device_memory_find (self->memory, address, 0);
  const WgFreedMemory *freed = wg_server_find_freed (self, address);
  if (allocation == NULL && freed != NULL) {
    g_autofree char *call = wg_call_site_describe (freed->call, wg_server_get_file_name (self));
    return g_strdup_printf (_ ("%s has freed this memory already"), call);
  }
  if (allocation == NULL || wg_allocation_get_details (allocation)->kind == WG_MEMORY_REGISTERED)
    return g_strdup (_ (
        "the pointer is not one that CUDA allocated; memory from malloc or new is freed by free or delete"));
  if (wg_allocation_get_details (allocation)->is_heap)
    return g_strdup (_ ("memory that a kernel has from malloc or new is freed by a kernel"));
  if (allocation->variable != NULL)
    return g_strdup (_ ("a __device__ or __managed__ variable lasts as long as the program"));
  if (allocation->address != address)
    return g_strdup_printf (_ ("the pointer lies %.0f bytes into its allocation, and must be its start"),
                            (double) (address - allocation->address));
  if ((wg_allocation_get_details (allocation)->kind == WG_MEMORY_PINNED) != (kind == WG_MEMORY_PINNED))
    return g_strdup (_ ("pinned memory is freed by cudaFreeHost, and device and managed memory by cudaFree"));
  return NULL;
}

static void
free_in_stream (WgServer *self, const WgQuestion *question, WgAllocation *allocation)
{
  g_autoptr (WgRanges) all = wg_ranges_new ();
  wg_ranges_append (all, (WgRange){ 0, allocation->bytes });
  WgWork *work = wg_server_begin_work (self, question);
  work->frees = TRUE;
  wg_work_add_use (work, allocation, NULL, all);
  wg_server_submit_work (self, work);
}

/* Unless it is queued in a stream, to free memory waits for the whole device. */
cudaError_t
wg_server_release (WgServer *self, WgQuestion *question)
{
  uint64_t address = question->request.numbers[0];
  WgMemoryKind kind = (WgMemoryKind) question->request.numbers[1];
  if (kind != WG_MEMORY_POOL)
    wg_server_wait (self, self->order.all);
  if (address == 0)
    return cudaSuccess;
  char *reason = check_release (self, address, kind);
  if (reason != NULL)
    return wg_question_refuse (question, reason);

  WgAllocation *allocation = wg_device_memory_find (self->memory, address, 0);
  if (kind == WG_MEMORY_POOL && allocation->host_data != NULL)
    return wg_question_fail (question, cudaErrorNotSupported,
                             g_strdup (_ ("managed memory is freed by cudaFree")));
  if (kind == WG_MEMORY_POOL)
    free_in_stream (self, question, allocation);
  question->call.bytes = allocation->bytes;
  /* The graph's next launch allocates it again, at the same address. */
  if (wg_allocation_get_details (allocation)->is_of_graph)
    return cudaSuccess;
  question->reply.numbers[0] = allocation->bytes;
  question->reply.numbers[1] = wg_allocation_get_details (allocation)->pool;
  wg_server_drop_allocation (self, allocation, wg_question_get_site (question));
  return cudaSuccess;
}

static WgAllocation *
find_variable (const WgServer *self, const char *name)
{
  const GPtrArray *variables = self->memory->module->variables;
  for (guint i = 0; i < variables->len; i++) {
    const WgPtxVariable *variable = variables->pdata[i];
    if ((variable->space == WG_SPACE_GLOBAL || variable->space == WG_SPACE_CONSTANT) &&
        g_str_equal (variable->name, name))
      return wg_device_memory_get_variable (self->memory, variable);
  }
  return NULL;
}

cudaError_t
wg_server_find_symbol (WgServer *self, WgQuestion *question)
{
  g_autofree char *name = wg_server_name_symbol (self, question);
  WgAllocation *allocation = name == NULL ? NULL : find_variable (self, name);
  if (allocation == NULL)
    return cudaErrorInvalidSymbol;

  if (question->request.numbers[0] != 0 && allocation->host_data == NULL) {
    if (!wg_shared_file_add (self->shared_file, allocation))
      return cudaErrorMemoryAllocation;
    wg_allocation_get_details (allocation)->kind = WG_MEMORY_MANAGED;
    map_into_program (self, allocation);
  }
  question->reply.numbers[0] = allocation->address;
  question->reply.numbers[1] = allocation->bytes;
  return cudaSuccess;
}

cudaError_t
wg_server_classify_pointer (WgServer *self, WgQuestion *question)
{
  uint64_t address = question->request.numbers[0];
  uint64_t *answer = question->reply.numbers;
  WgAllocation *allocation = wg_server_find_allocation (self, &address);
  if (allocation == NULL) {
    answer[2] = address;
    return cudaSuccess;
  }
  const WgAllocationDetails *details = wg_allocation_get_details (allocation);
  answer[0] = 1 + details->kind;
  answer[1] = address;
  answer[2] = allocation->host_data == NULL ? 0 : details->host_address + (address - allocation->address);
  return cudaSuccess;
}

/* To prefetch or advise changes nothing that a program can see. */
cudaError_t
wg_server_take_hint (WgServer *self, WgQuestion *question)
{
  const uint64_t *numbers = question->request.numbers;
  WgAllocation *allocation = wg_device_memory_find (self->memory, numbers[0], 0);
  if (allocation == NULL || wg_allocation_get_details (allocation)->kind != WG_MEMORY_MANAGED)
    return wg_question_refuse (question, g_strdup (_ ("the memory is not from cudaMallocManaged")));
  uint64_t left = allocation->address + allocation->bytes - numbers[0];
  if (numbers[1] == 0 || numbers[1] > left)
    return wg_question_refuse (question,
                               g_strdup_printf (_ ("it is given %.0f bytes, and the memory has %.0f"),
                                                (double) numbers[1], (double) left));
  if (numbers[2] != 0)
    wg_work_order_queue (&self->order, question->stream, NULL);
  return cudaSuccess;
}
