/* The real cuBLAS, which is looked for at run time. Each of its parameters is an integer or a pointer, so a
 * call is a name and a list of words. Scalars are the host's. */
#pragma once

#include "gpu/engine/engine.h"

#define WG_CUBLAS_WORDS 24

/* An array of a call, which lies on the host. */
typedef struct {
  uint32_t word; /* that is to point to it */
  uint8_t *data;
  uint64_t bytes;     /* of one member of a batch */
  uint64_t n_members; /* they follow each other */
  gboolean is_listed; /* the word is to point to a list of pointers to those */
  gboolean is_written;
} WgCublasArray;

/* These two are for the job whose turn it is. The first fails with WG_ERROR_UNSUPPORTED if cuBLAS is not
 * installed. */
gboolean wg_cublas_load (GError **error);
gboolean wg_cublas_queue (const char *symbol, const uint64_t *words, uint32_t math_mode, GError **error);

/* Takes a turn, and makes the call on copies of the @arrays. @elapsed_ms gets the GPU's time for it. */
gboolean wg_cublas_run (const char *symbol, const uint64_t *words, uint32_t math_mode,
                        const WgCublasArray *arrays, uint32_t n_arrays, double *elapsed_ms,
                        GCancellable *cancellable, GError **error);
