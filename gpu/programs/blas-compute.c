/* Does cuBLAS's arithmetic without a GPU. Every type is widened to doubles and rounded once at the end, so a
 * result is at least as near the truth as a GPU's. Products of matrices and the making of rotations are
 * OpenBLAS's. */
#include "gpu/programs/blas.h"

#include "gpu/base/error.h"
#include "gpu/model/element.h"

#include <complex.h>
#include <dlfcn.h>
#include <glib/gi18n.h>

/* From cblas.h. cuBLAS numbers its transposes from 0 in the same order. */
#define COLUMN_MAJOR 102
#define NO_TRANSPOSE 111

typedef double complex Number;

typedef struct {
  void (*multiply) (int, int, int, int, int, int, double, const double *, int, const double *, int, double,
                    double *, int);
  void (*multiply_complex) (int, int, int, int, int, int, const void *, const void *, int, const void *, int,
                            const void *, void *, int);
  void (*make_rotation) (double *, double *, double *, double *);
  void (*make_modified_rotation) (double *, double *, double *, double, double *);
} OpenBlas;

static gboolean
is_complex (uint32_t type)
{
  return type == CUDA_C_32F || type == CUDA_C_64F;
}

Number
wg_blas_get (uint32_t type, const uint8_t *data, int64_t index)
{
  union {
    Number z;
    float complex c;
    double d;
    float f;
    int32_t i;
    uint16_t h;
    int8_t b;
  } bits = { 0 };
  memcpy (&bits, data + index * wg_blas_type_bytes (type), wg_blas_type_bytes (type));
  switch (type) {
  case CUDA_R_16F:
    return wg_half_to_double (bits.h);
  case CUDA_R_16BF:
    return wg_element_to_double (WG_ELEMENT_F32, (uint32_t) bits.h << 16);
  case CUDA_R_8I:
    return bits.b;
  case CUDA_R_32I:
    return bits.i;
  case CUDA_R_32F:
    return bits.f;
  case CUDA_R_64F:
    return bits.d;
  default:
    return type == CUDA_C_32F ? bits.c : bits.z;
  }
}

static uint16_t
round_to_bfloat (float value)
{
  uint32_t bits = 0;
  memcpy (&bits, &value, sizeof bits);
  return isnan (value) ? INT16_MAX : (uint16_t) ((bits + INT16_MAX + (bits >> 16 & 1)) >> 16);
}

static void
put (uint32_t type, uint8_t *data, int64_t index, Number value)
{
  double real = creal (value);
  const void *bytes = type == CUDA_R_16F    ? (const void *) &(uint16_t){ wg_half_from_double (real) }
                      : type == CUDA_R_16BF ? (const void *) &(uint16_t){ round_to_bfloat ((float) real) }
                      : type == CUDA_R_32I || type == CUDA_R_8I ? (const void *) &(int64_t){ llrint (real) }
                      : type == CUDA_R_32F || type == CUDA_C_32F
                          ? (const void *) &(float complex){ (float complex) value }
                          : (const void *) &value;
  memcpy (data + index * wg_blas_type_bytes (type), bytes, wg_blas_type_bytes (type));
}

static int64_t
locate (const WgBlasArray *array, int64_t row, int64_t column)
{
  return row + (array->leading < 0 ? column + 1 - array->columns : column) * array->leading;
}

static Number
get_at (const WgBlasArray *array, int64_t row, int64_t column)
{
  return array->is_read && array->data != NULL
             ? wg_blas_get (array->type, array->data, locate (array, row, column))
             : 0;
}

static void
put_at (const WgBlasArray *array, int64_t row, int64_t column, Number value)
{
  if (array->is_written && array->data != NULL)
    put (array->type, array->data, locate (array, row, column), value);
}

/* @operation is CUBLAS_OP_N, _T or _C. */
static Number
get_turned (const WgBlasArray *array, int32_t operation, int64_t row, int64_t column)
{
  Number value = operation == 0 ? get_at (array, row, column) : get_at (array, column, row);
  return operation == 2 ? conj (value) : value;
}

static Number
get_scalar (const WgBlasWork *self, uint32_t scalar, int64_t index)
{
  return wg_blas_get (self->call.scalar_type, self->call.scalars[scalar], index);
}

/* A real infinity must not make a NaN of the imaginary part, and that of the real one. */
static Number
times (Number a, Number b)
{
  return cimag (a) == 0 && cimag (b) == 0 ? creal (a) * creal (b) : a * b;
}

static Number
reduce (const WgBlasWork *self)
{
  WgBlasOperation operation = self->call.operation;
  Number sum = 0;
  double best = 0;
  for (int64_t i = 0; i < self->arrays[0].columns; i++) {
    Number x = get_at (&self->arrays[0], 0, i);
    double size = fabs (creal (x)) + fabs (cimag (x));
    if (operation > WG_BLAS_AMIN)
      sum += operation == WG_BLAS_ASUM ? size
             : operation == WG_BLAS_NRM2
                 ? times (conj (x), x)
                 : times (operation == WG_BLAS_DOTC ? conj (x) : x, get_at (&self->arrays[1], 0, i));
    else if (i == 0 || (operation == WG_BLAS_AMAX ? size > best : size < best))
      best = size, sum = (double) i + 1;
  }
  return operation == WG_BLAS_NRM2 ? sqrt (creal (sum)) : sum;
}

/* The calls that change vectors all apply one 2 × 2 matrix to each pair of x and y. It is given by rows. */
static void
find_mixture (const WgBlasWork *self, Number *h)
{
  Number first = get_scalar (self, 0, 0);
  Number second = get_scalar (self, 1, 0);
  double flag = creal (get_scalar (self, WG_BLAS_N_SCALARS - 1, 0));
  const Number mixtures[WG_N_BLAS_OPERATIONS][4] = {
    [WG_BLAS_SCAL] = { first },
    [WG_BLAS_AXPY] = { 1, 0, first, 1 },
    [WG_BLAS_COPY] = { 1, 0, 1, 0 },
    [WG_BLAS_SWAP] = { 0, 1, 1, 0 },
    [WG_BLAS_ROT] = { first, second, -second, first },
    [WG_BLAS_ROTM] = { 1, flag == 1, -(flag == 1), 1 },
  };
  memcpy (h, mixtures[self->call.operation], sizeof *mixtures);
  /* After its flag come the entries by columns; the flag says which of them count. */
  for (int64_t i = 0; self->call.operation == WG_BLAS_ROTM && i < 4; i++) {
    if (flag == -1 || flag == (i == 0 || i == 3))
      h[i] = get_scalar (self, WG_BLAS_N_SCALARS - 1, 1 + i % 2 * 2 + i / 2);
  }
}

static Number
weigh (Number factor, Number value)
{
  return factor == 0 ? -0.0 : times (factor, value);
}

static void
mix_vectors (const WgBlasWork *self)
{
  Number h[4];
  find_mixture (self, h);
  for (int64_t i = 0; i < self->arrays[0].columns; i++) {
    Number x = get_at (&self->arrays[0], 0, i);
    Number y = get_at (&self->arrays[1], 0, i);
    put_at (&self->arrays[0], 0, i,
            self->call.operation == WG_BLAS_SCAL ? times (h[0], x) : weigh (h[0], x) + weigh (h[1], y));
    put_at (&self->arrays[1], 0, i, weigh (h[2], x) + weigh (h[3], y));
  }
}

static void
multiply_vector (const WgBlasWork *self)
{
  const WgBlasArray *arrays = self->arrays;
  int32_t operation = wg_blas_get_int (&self->call, 't', 0);
  g_autofree Number *sums = g_new0 (Number, arrays[2].columns + 1);
  for (int64_t column = 0; column < arrays[0].columns; column++) {
    for (int64_t row = 0; row < arrays[0].rows; row++) {
      int64_t result = operation == 0 ? row : column;
      int64_t along = operation == 0 ? column : row;
      sums[result] +=
          times (get_turned (&arrays[0], operation, result, along), get_at (&arrays[1], 0, along));
    }
  }
  for (int64_t i = 0; i < arrays[2].columns; i++)
    put_at (&arrays[2], 0, i,
            times (get_scalar (self, 0, 0), sums[i]) +
                times (get_scalar (self, 1, 0), get_at (&arrays[2], 0, i)));
}

static void
add_matrices (const WgBlasWork *self)
{
  const WgBlasArray *arrays = self->arrays;
  Number alpha = get_scalar (self, 0, 0);
  Number beta = get_scalar (self, 1, 0);
  int32_t turns[] = { wg_blas_get_int (&self->call, 't', 0), wg_blas_get_int (&self->call, 'u', 0) };
  for (int64_t column = 0; column < arrays[2].columns; column++) {
    for (int64_t row = 0; row < arrays[2].rows; row++)
      put_at (&arrays[2], row, column,
              self->call.operation == WG_BLAS_GER
                  ? get_at (&arrays[2], row, column) +
                        times (alpha, times (get_at (&arrays[0], 0, row), get_at (&arrays[1], 0, column)))
                  : times (alpha, get_turned (&arrays[0], turns[0], row, column)) +
                        times (beta, get_turned (&arrays[1], turns[1], row, column)));
  }
}

/* With no gaps between its columns, and @parts doubles for each element. */
static double *
widen (const WgBlasArray *array, int64_t parts)
{
  double *wide = g_new (double, (array->rows * array->columns + 1) * parts);
  for (int64_t column = 0; column < array->columns; column++) {
    for (int64_t row = 0; row < array->rows; row++) {
      Number value = get_at (array, row, column);
      memcpy (wide + (column * array->rows + row) * parts, &value, (size_t) parts * sizeof *wide);
    }
  }
  return wide;
}

static void
multiply_member (const WgBlasWork *self, const OpenBlas *blas, int64_t member)
{
  WgBlasArray arrays[3];
  for (size_t i = 0; i < G_N_ELEMENTS (arrays); i++) {
    arrays[i] = self->arrays[i];
    arrays[i].data = arrays[i].data == NULL ? NULL : arrays[i].data + (uint64_t) member * arrays[i].bytes;
  }
  int64_t parts = is_complex (arrays[2].type) ? 2 : 1;
  g_autofree double *a = widen (&arrays[0], parts);
  g_autofree double *b = widen (&arrays[1], parts);
  g_autofree double *c = widen (&arrays[2], parts);
  Number factors[] = { get_scalar (self, 0, 0), get_scalar (self, 1, 0) };
  int turns[] = { NO_TRANSPOSE + wg_blas_get_int (&self->call, 't', 0),
                  NO_TRANSPOSE + wg_blas_get_int (&self->call, 'u', 0) };
  int m = (int) arrays[2].rows;
  int n = (int) arrays[2].columns;
  int k = wg_blas_get_int (&self->call, 'k', 0);
  int leading[] = { (int) MAX (arrays[0].rows, 1), (int) MAX (arrays[1].rows, 1), MAX (m, 1) };
  if (parts == 2)
    blas->multiply_complex (COLUMN_MAJOR, turns[0], turns[1], m, n, k, &factors[0], a, leading[0], b,
                            leading[1], &factors[1], c, leading[2]);
  else
    blas->multiply (COLUMN_MAJOR, turns[0], turns[1], m, n, k, creal (factors[0]), a, leading[0], b,
                    leading[1], creal (factors[1]), c, leading[2]);

  for (int64_t i = 0; i < (int64_t) m * n; i++)
    put_at (&arrays[2], i % m, i / m,
            wg_blas_get (parts == 2 ? CUDA_C_64F : CUDA_R_64F, (const uint8_t *) c, i));
}

static void
make_rotation (WgBlasWork *self, const OpenBlas *blas)
{
  double numbers[WG_BLAS_N_SCALARS - 1];
  double parameters[5] = { 0 };
  for (uint32_t i = 0; i < G_N_ELEMENTS (numbers); i++)
    numbers[i] = creal (get_scalar (self, i, 0));
  if (self->call.operation == WG_BLAS_ROTG)
    blas->make_rotation (&numbers[0], &numbers[1], &numbers[2], &numbers[3]);
  else
    blas->make_modified_rotation (&numbers[0], &numbers[1], &numbers[2], numbers[3], parameters);
  for (uint32_t i = 0; i < G_N_ELEMENTS (numbers); i++)
    put (self->call.scalar_type, self->call.scalars[i], 0, numbers[i]);
  for (uint32_t i = 0; i < G_N_ELEMENTS (parameters); i++)
    put (self->call.scalar_type, self->call.scalars[WG_BLAS_N_SCALARS - 1], i, parameters[i]);
}

/* It starts threads as it is loaded, so that waits until a program needs it. */
static void *
load_openblas (void *unused G_GNUC_UNUSED)
{
  static OpenBlas blas;
  void *library = dlopen ("libopenblas.so.0", RTLD_LAZY);
  if (library == NULL)
    return NULL;
  blas = (OpenBlas){ dlsym (library, "cblas_dgemm"), dlsym (library, "cblas_zgemm"),
                     dlsym (library, "cblas_drotg"), dlsym (library, "cblas_drotmg") };
  return blas.multiply != NULL ? &blas : NULL;
}

gboolean
wg_blas_work_compute (WgBlasWork *self, GError **error)
{
  static GOnce once = G_ONCE_INIT;
  WgBlasOperation operation = self->call.operation;
  gboolean makes_rotation = operation == WG_BLAS_ROTG || operation == WG_BLAS_ROTMG;
  gboolean needs_library = makes_rotation || operation >= WG_BLAS_GEMM;
  const OpenBlas *blas = needs_library ? g_once (&once, load_openblas, NULL) : NULL;
  if (needs_library && blas == NULL) {
    g_set_error_literal (
        error, WG_ERROR, WG_ERROR_UNSUPPORTED,
        _ ("Without a GPU, this call of cuBLAS needs OpenBLAS, which is not installed. On Debian and Ubuntu, install libopenblas0."));
    return FALSE;
  }

  if (operation <= WG_BLAS_DOTC)
    put (self->call.scalar_type, self->call.scalars[0], 0, reduce (self));
  else if (operation <= WG_BLAS_ROTM)
    mix_vectors (self);
  else if (makes_rotation)
    make_rotation (self, blas);
  else if (operation == WG_BLAS_GEMV)
    multiply_vector (self);
  else if (operation < WG_BLAS_GEMM)
    add_matrices (self);
  for (int64_t member = 0; operation >= WG_BLAS_GEMM && member < self->n_members; member++)
    multiply_member (self, blas, member);
  return TRUE;
}
