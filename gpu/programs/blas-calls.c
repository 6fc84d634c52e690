/* Answers a call of cuBLAS: checks its operands as a kernel's would be, has it worked out, and stores the
 * results. */
#include "gpu/programs/server.h"

#include "gpu/base/error.h"
#include "gpu/engine/cuda/cublas.h"
#include "gpu/engine/cuda/cuda.h"
#include "gpu/programs/blas.h"
#include "gpu/programs/streams.h"
#include "gpu/programs/work.h"

#include <glib/gi18n.h>

/* Some bytes of device memory that the call uses. */
typedef struct {
  WgAllocation *allocation;
  uint64_t offset;
  WgRanges *ranges; /* in the allocation */
  uint8_t *copy;    /* of the bytes from @offset on */
  gboolean is_read;
  gboolean is_written;
} Piece;

typedef struct {
  WgServer *server;
  WgQuestion *question;
  WgBlasWork work;
  GArray *pieces;
} Answering;

static void
clear_piece (void *piece)
{
  g_array_unref (((Piece *) piece)->ranges);
}

static void
clear_answering (Answering *self)
{
  for (size_t i = 0; i < G_N_ELEMENTS (self->work.arrays); i++)
    g_free (self->work.arrays[i].data);
  g_array_unref (self->pieces);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Answering, clear_answering)

/* Takes @message, and returns FALSE. */
static gboolean
report (const Answering *self, WgFindingKind kind, char *message)
{
  wg_server_report (self->server, kind, self->question->call.location, message);
  return FALSE;
}

/* cuBLAS notices none of these mistakes. Its kernels run into them. */
static gboolean
check_bounds (const Answering *self, const char *name, const WgAllocation *allocation, uint64_t address,
              double bytes)
{
  const char *call = self->question->call.name;
  if (allocation == NULL) {
    self->server->pending = cudaErrorIllegalAddress;
    return report (
        self, WG_FINDING_FAILED_CALL,
        g_strdup_printf (
            _ ("%s is given a pointer for %s that is the host’s, or has been freed; it needs memory from cudaMalloc"),
            call, name));
  }
  double left = (double) (allocation->address + allocation->bytes - address);
  return bytes <= left ||
         report (
             self, WG_FINDING_OUT_OF_BOUNDS,
             g_strdup_printf (
                 _ ("%s uses %.0f bytes of %s, which has only %.0f; cuBLAS takes matrices column by column, so check the sizes, their order and the leading dimension"),
                 call, bytes, name, left));
}

static void
check_written (const Answering *self, const char *name, const Piece *piece)
{
  WgAllocationDetails *details = wg_allocation_get_details (piece->allocation);
  const WgContents *contents = wg_allocation_refresh (piece->allocation);
  uint64_t n_unwritten = 0;
  for (guint i = 0; i < piece->ranges->len; i++) {
    WgRange range = g_array_index (piece->ranges, WgRange, i);
    n_unwritten += wg_contents_count_unwritten (contents, range.start, range.end - range.start);
  }
  if (n_unwritten == 0 || details->is_spoilt)
    return;
  details->is_spoilt = TRUE;
  report (
      self, WG_FINDING_UNINITIALIZED_READ,
      g_strdup_printf (
          _ ("%s reads %.0f bytes of %s that nothing has written; fill it first, or give it the factor 0"),
          self->question->call.name, (double) n_unwritten, name));
}

static double
measure (const WgBlasArray *array)
{
  return ((double) (array->columns - 1) * (double) ABS (array->leading) + (double) array->rows) *
         wg_blas_type_bytes (array->type);
}

/* Copies the @array that lies at @address to @copy. */
static void
gather (Answering *self, const char *name, const WgBlasArray *array, uint64_t address, uint8_t *copy)
{
  WgAllocation *allocation = wg_server_find_allocation (self->server, &address);
  Piece piece = { allocation,       address - allocation->address, wg_ranges_new (), copy, array->is_read,
                  array->is_written };
  uint64_t element_bytes = wg_blas_type_bytes (array->type);
  for (int64_t column = 0; column < (array->leading == 0 ? 1 : array->columns); column++) {
    uint64_t start = piece.offset + (uint64_t) (column * ABS (array->leading)) * element_bytes;
    wg_ranges_append (piece.ranges, (WgRange){ start, start + (uint64_t) array->rows * element_bytes });
  }
  if (piece.is_read)
    check_written (self, name, &piece);
  wg_contents_read (wg_allocation_refresh (allocation), piece.offset, (uint64_t) measure (array), copy);
  g_array_append_val (self->pieces, piece);
}

static gboolean
is_usable (const Answering *self, const char *name, const WgBlasArray *array, uint64_t address)
{
  WgAllocation *allocation = wg_server_find_allocation (self->server, &address);
  if (check_bounds (self, name, allocation, address, measure (array)))
    return TRUE;
  if (allocation != NULL)
    wg_allocation_get_details (allocation)->is_spoilt = TRUE;
  return FALSE;
}

/* Where each member of the batch lies; or NULL. */
static uint64_t *
list_members (Answering *self, uint32_t index, const char *name)
{
  const WgBlasWork *work = &self->work;
  uint64_t start = work->call.words[wg_blas_find (&work->call, "ABC"[index])];
  int stride = wg_blas_find (&work->call, "123"[index]);
  WgBlasArray list = { CUDA_R_64F, work->n_members, 1, 1, TRUE };
  if (work->call.operation == WG_BLAS_GEMM_LISTED && !is_usable (self, name, &list, start))
    return NULL;

  uint64_t *members = g_new (uint64_t, work->n_members);
  for (int64_t i = 0; i < work->n_members; i++)
    members[i] = start + (stride < 0 ? 0
                                     : (uint64_t) i * work->call.words[stride] *
                                           wg_blas_type_bytes (work->arrays[index].type));
  if (work->call.operation == WG_BLAS_GEMM_LISTED)
    gather (self, name, &list, start, (uint8_t *) members);
  return members;
}

static gboolean
gather_array (Answering *self, uint32_t index)
{
  static const char *const names[][3] = {
    { "x", "y" }, { "A", "x", "y" }, { "x", "y", "A" }, { "A", "B", "C" }
  };
  const char *name = names[CLAMP ((int) self->work.call.operation - WG_BLAS_GEMV + 1, 0, 3)][index];
  WgBlasArray *array = &self->work.arrays[index];
  if (array->rows == 0 || array->columns == 0 || self->work.n_members == 0 ||
      (!array->is_read && !array->is_written))
    return TRUE;

  g_autofree uint64_t *members = list_members (self, index, name);
  for (int64_t i = 0; i < self->work.n_members; i++) {
    if (members == NULL || !is_usable (self, name, array, members[i]))
      return FALSE;
  }
  array->bytes = (uint64_t) measure (array);
  array->data = g_malloc_n ((size_t) self->work.n_members, array->bytes);
  for (int64_t i = 0; i < self->work.n_members; i++)
    gather (self, name, array, members[i], array->data + (uint64_t) i * array->bytes);
  return TRUE;
}

static cudaError_t
gather_scalars (Answering *self)
{
  WgBlasCall *call = &self->work.call;
  for (int i = 0; i < WG_BLAS_N_SCALARS; i++) {
    uint32_t bytes = 0;
    int is_written = 0;
    uint64_t address = wg_blas_find_scalar (call, i, &bytes, &is_written);
    const WgAllocation *allocation = wg_device_memory_find (self->server->memory, address, 0);
    WgBlasArray scalar = { CUDA_R_8I, MIN (bytes, WG_BLAS_SCALAR_BYTES), 1, 1, !is_written, is_written };
    if (bytes == 0)
      continue;
    if (address == 0 ||
        (call->has_device_scalars ? allocation == NULL : allocation != NULL && allocation->host_data == NULL))
      return wg_question_refuse (
          self->question,
          g_strdup (_ (
              "a factor or a result is null, or not where cublasSetPointerMode says: in the host’s memory, unless that has been called")));
    if (call->has_device_scalars && is_usable (self, _ ("a factor or a result"), &scalar, address))
      gather (self, _ ("a factor or a result"), &scalar, address, call->scalars[i]);
  }
  return cudaSuccess;
}

/* Batches lie packed in our copies, and scalars on the host. */
static gboolean
compute_on_gpu (Answering *self, double *elapsed_ms, GError **error)
{
  WgBlasWork *work = &self->work;
  WgBlasCall *call = &work->call;
  WgCublasArray arrays[3];
  uint32_t count = 0;
  for (uint32_t i = 0; i < G_N_ELEMENTS (arrays); i++) {
    const WgBlasArray *array = &work->arrays[i];
    if (wg_blas_find (call, "123"[i]) >= 0)
      call->words[wg_blas_find (call, "123"[i])] = array->bytes / wg_blas_type_bytes (array->type);
    if (wg_blas_find (call, "ABC"[i]) >= 0)
      arrays[count++] = (WgCublasArray){
        (uint32_t) wg_blas_find (call, "ABC"[i]), array->data,      array->bytes, (uint64_t) work->n_members,
        call->operation == WG_BLAS_GEMM_LISTED,   array->is_written
      };
  }
  for (size_t i = 0; call->signature[i] != '\0'; i++) {
    int scalar = g_ascii_tolower (call->signature[i]) - 'f';
    if (scalar >= 0 && scalar < WG_BLAS_N_SCALARS)
      call->words[i] = (uint64_t) call->scalars[scalar];
  }
  return wg_cublas_run (call->symbol, call->words, call->math_mode, arrays, count, elapsed_ms,
                        self->server->cancellable, error);
}

static gboolean
compute (Answering *self)
{
  WgServer *server = self->server;
  g_autoptr (GError) failure = NULL;
  if (server->execution->host->engine == WG_ENGINE_GPU && wg_cuda_get_device (NULL) != NULL &&
      compute_on_gpu (self, &self->question->call.library_ms, &failure))
    return TRUE;
  if (failure != NULL && !g_error_matches (failure, WG_ERROR, WG_ERROR_UNSUPPORTED)) {
    g_propagate_error (&server->execution->error, g_steal_pointer (&failure));
    return FALSE;
  }
  return wg_blas_work_compute (&self->work, &server->execution->error);
}

static void
scatter (const Piece *piece)
{
  WgAllocation *allocation = piece->allocation;
  for (guint i = 0; i < piece->ranges->len; i++) {
    WgRange range = g_array_index (piece->ranges, WgRange, i);
    const uint8_t *values = piece->copy + (range.start - piece->offset);
    if (allocation->host_data != NULL)
      memcpy (allocation->host_data + range.start, values, range.end - range.start);
    wg_contents_write (&allocation->contents, range.start, range.end - range.start, values, NULL);
  }
  wg_allocation_note_copy (allocation, piece->ranges, NULL, NULL);
  wg_allocation_get_details (allocation)->was_copied_to = TRUE;
}

static void
finish (const Answering *self)
{
  WgWork *work = wg_server_begin_work (self->server, self->question);
  for (guint i = 0; i < self->pieces->len; i++) {
    const Piece *piece = &g_array_index (self->pieces, Piece, i);
    WgAllocationDetails *details = wg_allocation_get_details (piece->allocation);
    wg_work_add_use (work, piece->allocation, piece->is_read ? piece->ranges : NULL,
                     piece->is_written ? piece->ranges : NULL);
    details->was_used |= piece->is_read;
    details->slips.unread = (WgRange){ 0 };
    details->slips.overwriter.name = NULL;
    if (piece->is_written)
      scatter (piece);
  }
  wg_server_submit_work (self->server, work);
  if (self->question->request.waits)
    wg_server_wait (self->server, self->question->stream->clock);
  g_byte_array_append (self->question->answer, (const uint8_t *) self->work.call.scalars,
                       sizeof self->work.call.scalars);
}

/* Nothing more is said about what the call should have written. */
static void
spoil (const Answering *self)
{
  for (const char *letter = "ABC"; *letter != '\0'; letter++) {
    int place = wg_blas_find (&self->work.call, *letter);
    WgAllocation *allocation =
        place < 0 ? NULL : wg_device_memory_find (self->server->memory, self->work.call.words[place], 0);
    if (allocation != NULL)
      wg_allocation_get_details (allocation)->is_spoilt = TRUE;
  }
}

static cudaError_t
check_call (Answering *self)
{
  self->question->failure_name = "CUBLAS_STATUS_INVALID_VALUE";
  cudaError_t status = gather_scalars (self);
  char *reason = status == cudaSuccess ? wg_blas_work_plan (&self->work) : NULL;
  if (status != cudaSuccess || reason != NULL)
    return reason != NULL ? wg_question_refuse (self->question, reason) : status;
  self->question->failure_name = "CUBLAS_STATUS_NOT_SUPPORTED";
  return wg_blas_work_has_types (&self->work)
             ? cudaSuccess
             : wg_question_fail (self->question, cudaErrorNotSupported,
                                 g_strdup (_ ("it does not take those types together")));
}

cudaError_t
wg_server_call_blas (WgServer *self, WgQuestion *question)
{
  int64_t start_us = g_get_monotonic_time ();
  g_auto (Answering) answering = { self, question, .pieces = g_array_new (FALSE, FALSE, sizeof (Piece)) };
  WgBlasCall *call = &answering.work.call;
  g_array_set_clear_func (answering.pieces, clear_piece);
  memcpy (call, question->bytes, MIN (sizeof *call, question->request.n_bytes));
  call->symbol[sizeof call->symbol - 1] = call->signature[sizeof call->signature - 1] = '\0';
  call->operation = MIN (call->operation, WG_N_BLAS_OPERATIONS - 1);

  cudaError_t status = check_call (&answering);
  if (status != cudaSuccess || !gather_array (&answering, 0) || !gather_array (&answering, 1) ||
      !gather_array (&answering, 2))
    spoil (&answering);
  else if (compute (&answering))
    finish (&answering);
  if (question->call.library_ms > 0)
    self->clock_shift_ns +=
        (int64_t) (question->call.library_ms * 1e6) - (g_get_monotonic_time () - start_us) * 1000;
  return status;
}
