/* Answers the runtime's calls about the device as a whole. */
#include "gpu/programs/server.h"

#include "gpu/programs/streams.h"

#include <glib/gi18n.h>

#define UNSET UINT64_MAX
#define STACK_STEP_BYTES 16
#define PRINTING_BYTES_AN_SM 65536
#define WIDEST_L2_FETCH_BYTES 128

void
wg_server_reset_limits (WgServer *self)
{
  for (size_t i = 0; i < WG_N_LIMITS; i++)
    self->limits[i] = UNSET;
}

cudaError_t
wg_server_get_attribute (WgServer *self, WgQuestion *question)
{
  uint64_t number = question->request.numbers[0];
  if (number == 0 || number >= cudaDevAttrMax) {
    question->is_attempt = TRUE;
    return wg_question_refuse (question, g_strdup_printf (_ ("%.0f is no cudaDeviceAttr"), (double) number));
  }
  enum cudaDeviceAttr attribute = (enum cudaDeviceAttr) number;
  int value = wg_profile_get_attribute (self->device, attribute);
  int device = 0;
  /* Kernels cannot use the host's pageable memory here, even on a machine where they could. */
  if (self->execution->host->engine == WG_ENGINE_GPU && attribute != cudaDevAttrPageableMemoryAccess &&
      (cudaGetDevice (&device) != cudaSuccess ||
       cudaDeviceGetAttribute (&value, attribute, device) != cudaSuccess))
    cudaGetLastError ();
  question->reply.numbers[0] = (uint64_t) value;
  return cudaSuccess;
}

uint64_t
wg_server_get_limit (const WgServer *self, enum cudaLimit limit)
{
  const uint64_t defaults[WG_N_LIMITS] = {
    [cudaLimitStackSize] = 1024,
    [cudaLimitPrintfFifoSize] = (uint64_t) self->device->n_sms * PRINTING_BYTES_AN_SM,
    [cudaLimitMallocHeapSize] = 8 << 20,
    [cudaLimitDevRuntimeSyncDepth] = 2,
    [cudaLimitDevRuntimePendingLaunchCount] = 2048,
    [cudaLimitMaxL2FetchGranularity] = 64,
  };
  return self->limits[limit] != UNSET ? self->limits[limit] : defaults[limit];
}

cudaError_t
wg_server_use_limit (WgServer *self, WgQuestion *question)
{
  const uint64_t *numbers = question->request.numbers;
  uint64_t limit = numbers[0];
  question->is_attempt = TRUE;
  if (limit >= WG_N_LIMITS)
    return wg_question_refuse (question, g_strdup_printf (_ ("%.0f is no cudaLimit"), (double) limit));
  if (numbers[1] == 0) {
    question->reply.numbers[0] = wg_server_get_limit (self, limit);
    return cudaSuccess;
  }
  if (limit == cudaLimitMallocHeapSize && self->heap != NULL)
    return wg_question_refuse (
        question, g_strdup (_ ("the heap’s size must be set before any kernel uses malloc or new")));

  uint64_t most = limit == cudaLimitStackSize               ? WG_MAX_LOCAL_BYTES
                  : limit == cudaLimitMaxL2FetchGranularity ? WIDEST_L2_FETCH_BYTES
                                                            : self->device->memory_bytes;
  if (numbers[2] > most)
    return wg_question_refuse (
        question, g_strdup_printf (_ ("it asks for %.0f, and the most that there can be is %.0f"),
                                   (double) numbers[2], (double) most));
  wg_server_wait (self, self->order.all);
  self->limits[limit] = limit == cudaLimitStackSize
                            ? (numbers[2] + STACK_STEP_BYTES - 1) / STACK_STEP_BYTES * STACK_STEP_BYTES
                            : numbers[2];
  return cudaSuccess;
}

static cudaError_t
say (WgQuestion *question, const char *text)
{
  g_byte_array_append (question->answer, (const uint8_t *) text, strlen (text));
  return cudaSuccess;
}

cudaError_t
wg_server_describe_device (WgServer *self, WgQuestion *question)
{
  question->reply.numbers[0] = wg_server_count_free_bytes (self);
  question->reply.numbers[1] = self->device->memory_bytes;
  return say (question, self->device->name);
}

cudaError_t
wg_server_explain_status (WgServer *self G_GNUC_UNUSED, WgQuestion *question)
{
  cudaError_t status = (cudaError_t) question->request.numbers[0];
  return say (question,
              question->request.numbers[1] != 0 ? cudaGetErrorName (status) : cudaGetErrorString (status));
}

/* Memory from cudaMallocAsync belongs to a pool, which outlasts a reset. */
cudaError_t
wg_server_reset (WgServer *self, WgQuestion *question)
{
  wg_server_wait (self, self->order.all);
  g_autoptr (GPtrArray) allocations = wg_device_memory_list (self->memory);
  for (guint i = 0; i < allocations->len; i++) {
    WgAllocation *allocation = allocations->pdata[i];
    if (allocation->variable == NULL && wg_allocation_get_details (allocation)->kind != WG_MEMORY_POOL)
      wg_server_drop_allocation (self, allocation, wg_question_get_site (question));
  }
  wg_device_memory_reset_variables (self->memory);
  wg_server_reset_limits (self);
  self->sticky = cudaSuccess;
  return cudaSuccess;
}
