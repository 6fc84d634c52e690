/* One call of cuBLAS, with its operands gathered from device memory. */
#pragma once

#include "gpu/programs/runtime/blas-call.h"

#include <glib.h>

/* A matrix lies column by column. A vector is a matrix of one row, whose step is the leading dimension. */
typedef struct {
  uint32_t type; /* a cudaDataType */
  int64_t rows;
  int64_t columns;
  int64_t leading; /* negative for a vector that is gone through from its end */
  gboolean is_read;
  gboolean is_written;
  uint8_t *data;  /* the members of its batch, one after another; NULL if the call does not use it */
  uint64_t bytes; /* of one, from its first element to its last */
} WgBlasArray;

typedef struct {
  WgBlasCall call; /* its scalars are there even if they are the device's */
  WgBlasArray arrays[3];
  int64_t n_members;
} WgBlasWork;

/* Gives the arrays their types and shapes. Returns why cuBLAS would refuse the call, or NULL. */
char *wg_blas_work_plan (WgBlasWork *self);
/* Whether cuBLAS has the call for its types. */
gboolean wg_blas_work_has_types (const WgBlasWork *self);
/* The number @index of a scalar or an array of this @type. */
_Complex double wg_blas_get (uint32_t type, const uint8_t *data, int64_t index);
/* Works the call out on this computer, in doubles. It fails if that needs OpenBLAS, and there is none. */
gboolean wg_blas_work_compute (WgBlasWork *self, GError **error);
