/* Loads cuBLAS, and calls it on the job stream. */
#include "gpu/engine/cuda/cublas.h"

#include "gpu/compile/toolkit.h"
#include "gpu/engine/cuda/gpu.h"

#include <dlfcn.h>
#include <glib/gi18n.h>

#define EIGHT_WORDS uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t
#define EIGHT(words)                                                                                         \
  (words)[0], (words)[1], (words)[2], (words)[3], (words)[4], (words)[5], (words)[6], (words)[7]

/* It returns 0 for success, and ignores the words that it has no parameters for. */
typedef int (*Call) (void *handle, EIGHT_WORDS, EIGHT_WORDS, EIGHT_WORDS);

/* Only the job whose turn it is comes here. */
static void *library;
static void *handle;

static gboolean
check_cublas (int status, GError **error)
{
  if (status != 0 && wg_cuda_check_context (error))
    g_set_error (
        error, WG_ERROR, WG_ERROR_CUDA,
        _ ("cuBLAS failed with status %d. Check that it belongs to this version of CUDA, and that the GPU has "
           "memory left."),
        status);
  return status == 0;
}

gboolean
wg_cublas_load (GError **error)
{
  if (handle != NULL)
    return TRUE;

  g_autofree char *name = g_strdup_printf ("libcublas.so.%d", CUDART_VERSION / 1000);
  library = wg_toolkit_open_library (name);
  if (library == NULL) {
    g_set_error (error, WG_ERROR, WG_ERROR_UNSUPPORTED,
                 _ ("cuBLAS is not installed, so there is no baseline. Install %s to compare with it."),
                 name);
    return FALSE;
  }

  int (*create) (void **) = dlsym (library, "cublasCreate_v2");
  int (*set_stream) (void *, cudaStream_t) = dlsym (library, "cublasSetStream_v2");
  void *made = NULL;
  if (check_cublas (create (&made), error) &&
      check_cublas (set_stream (made, wg_gpu_get ()->job_stream), error))
    handle = made;
  return handle != NULL;
}

gboolean
wg_cublas_queue (const char *symbol, const uint64_t *words, uint32_t math_mode, GError **error)
{
  int (*set_mode) (void *, uint32_t) = dlsym (library, "cublasSetMathMode");
  Call call = dlsym (library, symbol);
  return check_cublas (set_mode (handle, math_mode), error) &&
         check_cublas (call (handle, EIGHT (words), EIGHT (words + 8), EIGHT (words + 16)), error);
}

static void *
upload (GPtrArray *copies, const void *data, uint64_t bytes, GError **error)
{
  void *copy = wg_gpu_allocate (MAX (bytes, 1), error);
  if (copy != NULL)
    g_ptr_array_add (copies, copy);
  return copy != NULL && wg_gpu_copy (copy, data, bytes, error) ? copy : NULL;
}

/* Sets the array's word. Returns where its members lie. */
static void *
upload_array (GPtrArray *copies, const WgCublasArray *array, uint64_t *words, GError **error)
{
  void *members = upload (copies, array->data, array->bytes * array->n_members, error);
  g_autofree uint64_t *list = g_new (uint64_t, array->n_members);
  for (uint64_t i = 0; i < array->n_members; i++)
    list[i] = (uint64_t) members + i * array->bytes;
  void *pointer = members != NULL && array->is_listed
                      ? upload (copies, list, array->n_members * sizeof *list, error)
                      : members;
  words[array->word] = (uint64_t) pointer;
  return pointer != NULL ? members : NULL;
}

static gboolean
time_call (WgTurn *turn, const char *symbol, const uint64_t *words, uint32_t math_mode, double *elapsed_ms,
           GError **error)
{
  static cudaEvent_t events[2];
  cudaStream_t stream = turn->gpu->job_stream;
  float between_ms = 0;
  gboolean has_run = (events[1] != NULL || (wg_cuda_check (cudaEventCreate (&events[0]), error) &&
                                            wg_cuda_check (cudaEventCreate (&events[1]), error))) &&
                     wg_cuda_check (cudaEventRecord (events[0], stream), error) &&
                     wg_cublas_queue (symbol, words, math_mode, error) &&
                     wg_cuda_check (cudaEventRecord (events[1], stream), error) &&
                     wg_turn_wait (turn, error) &&
                     wg_cuda_check (cudaEventElapsedTime (&between_ms, events[0], events[1]), error);
  *elapsed_ms = between_ms;
  return has_run;
}

gboolean
wg_cublas_run (const char *symbol, const uint64_t *words, uint32_t math_mode, const WgCublasArray *arrays,
               uint32_t n_arrays, double *elapsed_ms, GCancellable *cancellable, GError **error)
{
  WgEngineOptions options = { 0 };
  g_autoptr (WgTurn) turn = wg_turn_begin (WG_ACTIVITY_TIMING, &options, cancellable, error);
  if (turn == NULL || !wg_cublas_load (error))
    return FALSE;

  g_autoptr (GPtrArray) copies = g_ptr_array_new_with_free_func (wg_gpu_free);
  g_autofree uint64_t *own_words = g_memdup2 (words, WG_CUBLAS_WORDS * sizeof *words);
  g_autofree void **places = g_new (void *, n_arrays + 1);
  for (uint32_t i = 0; i < n_arrays; i++) {
    places[i] = upload_array (copies, &arrays[i], own_words, error);
    if (places[i] == NULL)
      return FALSE;
  }
  if (!time_call (turn, symbol, own_words, math_mode, elapsed_ms, error))
    return FALSE;
  for (uint32_t i = 0; i < n_arrays; i++) {
    if (arrays[i].is_written &&
        !wg_gpu_copy (arrays[i].data, places[i], arrays[i].bytes * arrays[i].n_members, error))
      return FALSE;
  }
  return TRUE;
}
