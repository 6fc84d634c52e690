/* The heap of a program's kernels, and the launches that they ask for.
 *
 * No kernel can wait for its children, so they are run once it has ended, each with all its own before the
 * next. */
#include "gpu/programs/server.h"

#include <glib/gi18n.h>

#define DEEPEST_NESTING 24

typedef struct {
  WgChildLaunch launch;
  uint32_t depth;
  GBytes *request; /* the kernel's name and its arguments, as the runtime would send them */
} Child;

static void
free_child (void *data)
{
  g_autofree Child *child = data;
  g_bytes_unref (child->request);
}

void
wg_server_need_heap (WgServer *self, const WgQuestion *question, WgProgramKernel *kernel)
{
  if (self->heap == NULL) {
    uint64_t limit_bytes = wg_server_get_limit (self, cudaLimitMallocHeapSize);
    WgAllocation *allocation =
        wg_server_add_allocation (self, question, wg_heap_measure (limit_bytes), WG_MEMORY_DEVICE);
    if (allocation == NULL)
      return;
    wg_allocation_get_details (allocation)->is_heap = TRUE;
    self->heap = wg_heap_new (allocation->address, limit_bytes);
  }
  if (kernel->extras->len == 0 || g_array_index (kernel->extras, uint64_t, 0) != self->heap->address)
    g_array_prepend_val (kernel->extras, self->heap->address);
}

static GBytes *
make_request (const WgServer *self, const WgChildLaunch *launch)
{
  const WgPtxFunction *entry =
      self->memory->module->functions->pdata[launch->function - WG_FUNCTION_ADDRESSES];
  const WgAllocation *heap = wg_device_memory_find (self->memory, self->heap->address, 0);
  GString *request = g_string_new (NULL);
  g_string_printf (request, "0:%s%c", entry->name, 0);
  for (uint32_t i = 0; i < entry->n_parameters; i++) {
    size_t end = request->len;
    g_string_set_size (request, end + entry->parameters[i]->bytes);
    wg_contents_read (heap->contents,
                      launch->arguments - heap->address + wg_ptx_function_locate_parameter (entry, i),
                      entry->parameters[i]->bytes, (uint8_t *) request->str + end);
  }
  return g_string_free_to_bytes (request);
}

void
wg_server_take_children (WgServer *self, WgMaps *maps)
{
  if (maps->heap == NULL)
    return;
  wg_heap_unref (self->heap);
  self->heap = wg_heap_copy (maps->heap);

  /* They go to the head of the queue, so the last to run comes first: the tail launches, and then the others.
   */
  for (int is_tail = TRUE; is_tail >= FALSE; is_tail--) {
    for (guint i = maps->children->len; i-- > 0;) {
      const WgChildLaunch *launch = &g_array_index (maps->children, WgChildLaunch, i);
      if (launch->is_tail != is_tail)
        continue;
      if (launch->is_sent)
        g_queue_push_head (&self->children, g_memdup2 (&(Child){ *launch, self->depth + !is_tail,
                                                                 make_request (self, launch) },
                                                       sizeof (Child)));
      wg_heap_release (self->heap, launch->arguments);
    }
  }
}

static void
run_child (WgServer *self, const WgQuestion *parent, const Child *child)
{
  const WgChildLaunch *launch = &child->launch;
  WgQuestion question = { parent->request, g_bytes_get_data (child->request, NULL), .call = parent->call,
                          .stream = parent->stream };
  const uint64_t numbers[WG_N_REQUEST_NUMBERS] = { launch->grid.x,
                                                   launch->grid.y,
                                                   launch->grid.z,
                                                   launch->block.x,
                                                   launch->block.y,
                                                   launch->block.z,
                                                   [WG_LAUNCH_DYNAMIC_BYTES] = launch->dynamic_shared_bytes };
  memcpy (question.request.numbers, numbers, sizeof numbers);
  question.request.n_bytes = g_bytes_get_size (child->request);
  question.call.location = launch->location;
  self->depth = child->depth;
  if (child->depth < DEEPEST_NESTING) {
    wg_server_run_launch (self, &question);
    wg_server_list_call (self, &question.call);
  } else {
    wg_server_report (
        self, WG_FINDING_FAILED_CALL, launch->location,
        g_strdup_printf (
            _ ("kernels launch each other more than %d deep here, which no GPU allows; end the recursion sooner"),
            DEEPEST_NESTING));
    self->pending = cudaErrorLaunchMaxDepthExceeded;
  }
  g_free (question.reason);
}

cudaError_t
wg_server_launch (WgServer *self, WgQuestion *question)
{
  self->depth = 0;
  cudaError_t status = wg_server_run_launch (self, question);
  question->is_listed = self->children.length > 0;
  question->call.end_ms = question->call.start_ms;
  if (question->is_listed)
    wg_server_list_call (self, &question->call);
  while (self->children.length > 0 && self->pending == cudaSuccess && self->execution->error == NULL &&
         g_get_monotonic_time () < self->deadline_us && !g_cancellable_is_cancelled (self->cancellable)) {
    Child *child = g_queue_pop_head (&self->children);
    run_child (self, question, child);
    free_child (child);
  }
  g_queue_clear_full (&self->children, free_child);
  return status;
}
