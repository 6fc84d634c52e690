/* Which elements of its arrays each call of cuBLAS reads and writes, and which calls it refuses. */
#include "gpu/programs/blas.h"

#include <glib/gi18n.h>

static WgBlasArray
make_matrix (int64_t rows, int64_t columns, gboolean is_transposed, gboolean is_read, gboolean is_written)
{
  return (WgBlasArray){
    .rows = is_transposed ? columns : rows, is_transposed ? rows : columns, 0, is_read, is_written
  };
}

static WgBlasArray
make_vector (int64_t count, gboolean is_read, gboolean is_written)
{
  return make_matrix (1, count, FALSE, is_read, is_written);
}

/* A factor of 0 means that its operand is not looked at, and need not have been written. */
static gboolean
has_factor (const WgBlasCall *call, uint32_t index)
{
  return wg_blas_get (call->scalar_type, call->scalars[index], 0) != 0;
}

static void
shape_arrays (const WgBlasCall *call, WgBlasArray *a, WgBlasArray *b, WgBlasArray *c)
{
  int64_t m = wg_blas_get_int (call, 'm', 0);
  int64_t n = wg_blas_get_int (call, 'n', 0);
  int64_t k = wg_blas_get_int (call, 'k', 0);
  gboolean turns_a = wg_blas_get_int (call, 't', 0) != 0;
  gboolean turns_b = wg_blas_get_int (call, 'u', 0) != 0;
  WgBlasOperation operation = call->operation;

  if (operation < WG_BLAS_ROTG) {
    *a = make_vector (MAX (n, 0), TRUE, operation == WG_BLAS_SCAL || operation >= WG_BLAS_SWAP);
    *b = make_vector (wg_blas_find (call, 'B') < 0 ? 0 : MAX (n, 0), operation != WG_BLAS_COPY,
                      operation >= WG_BLAS_AXPY);
  } else if (operation == WG_BLAS_GEMV) {
    *a = make_matrix (m, n, FALSE, has_factor (call, 0), FALSE);
    *b = make_vector (turns_a ? m : n, has_factor (call, 0), FALSE);
    *c = make_vector (turns_a ? n : m, has_factor (call, 1), TRUE);
  } else if (operation == WG_BLAS_GER) {
    *a = make_vector (m, TRUE, FALSE);
    *b = make_vector (n, TRUE, FALSE);
    *c = make_matrix (m, n, FALSE, TRUE, TRUE);
  } else if (operation == WG_BLAS_GEAM) {
    *a = make_matrix (m, n, turns_a, has_factor (call, 0), FALSE);
    *b = make_matrix (m, n, turns_b, has_factor (call, 1), FALSE);
    *c = make_matrix (m, n, FALSE, FALSE, TRUE);
  } else if (operation >= WG_BLAS_GEMM) {
    *a = make_matrix (m, k, turns_a, has_factor (call, 0), FALSE);
    *b = make_matrix (k, n, turns_b, has_factor (call, 0), FALSE);
    *c = make_matrix (m, n, FALSE, has_factor (call, 1), TRUE);
  }
}

static gboolean
is_matrix (const WgBlasCall *call, uint32_t index)
{
  return call->operation >= WG_BLAS_GEAM || (call->operation == WG_BLAS_GEMV && index == 0) ||
         (call->operation == WG_BLAS_GER && index == 2);
}

char *
wg_blas_work_plan (WgBlasWork *self)
{
  const WgBlasCall *call = &self->call;
  shape_arrays (call, &self->arrays[0], &self->arrays[1], &self->arrays[2]);
  self->n_members = wg_blas_get_int (call, 'q', 1);
  if ((uint32_t) wg_blas_get_int (call, 't', 0) > 2 || (uint32_t) wg_blas_get_int (call, 'u', 0) > 2)
    return g_strdup (_ ("an operation is none of CUBLAS_OP_N, CUBLAS_OP_T and CUBLAS_OP_C"));

  for (uint32_t i = 0; i < G_N_ELEMENTS (self->arrays); i++) {
    WgBlasArray *array = &self->arrays[i];
    array->type = (uint32_t) wg_blas_get_int (call, "xyz"[i], (int32_t) call -> array_type);
    array->leading = wg_blas_get_int (call, "abc"[i], 1);
    if (array->rows < 0 || array->columns < 0 || self->n_members < 0)
      return g_strdup (_ ("one of its sizes is negative"));
    if (is_matrix (call, i) && array->leading < MAX (array->rows, 1) && (array->is_read || array->is_written))
      return g_strdup_printf (
          _ ("%s is %.0f, but that matrix has %.0f rows; cuBLAS takes matrices column by column, so this is the distance between two columns"),
          (const char *[]){ "lda", "ldb", "ldc" }[call->operation == WG_BLAS_GER ? 0 : i],
          (double) array->leading, (double) array->rows);
    if (call->operation >= WG_BLAS_GEMV && array->leading == 0 && !is_matrix (call, i))
      return g_strdup (_ ("the step of a vector is 0"));
    /* These calls do nothing with a step that is not positive. */
    if (array->leading <= 0 && wg_blas_find (call, 'B') < 0)
      array->columns = 0;
  }
  return NULL;
}

gboolean
wg_blas_work_has_types (const WgBlasWork *self)
{
  const WgBlasArray *arrays = self->arrays;
  gboolean has_pair = wg_blas_find (&self->call, 'B') >= 0;
  return wg_blas_type_bytes (arrays[0].type) != 0 && wg_blas_type_bytes (arrays[2].type) != 0 &&
         wg_blas_type_bytes (self->call.scalar_type) != 0 && (!has_pair || arrays[0].type == arrays[1].type);
}
