/* A call of cuBLAS, as the runtime hands it to Warpglass.
 *
 * Every parameter of cuBLAS is an integer or a pointer, so a call is a list of words. Its signature has a
 * letter for each word after the handle:
 *
 *   A B C   the arrays; x and y are A and B    a b c   their leading dimensions, or steps
 *   x y z   their types                        1 2 3   their strides from one product of a batch to the next
 *   t u     whether A and B are transposed     m n k   the sizes; q is that of the batch
 *   f to j  scalars that are read, such as alpha and beta; F to J are written, and j has five numbers
 *   w       the scalars' type                  v       the type to compute in; - is of no concern */
#pragma once

#include <library_types.h>
#include <stdint.h>
#include <string.h>

#define WG_BLAS_MAX_WORDS 24
#define WG_BLAS_N_SCALARS 5
#define WG_BLAS_SCALAR_BYTES 40

typedef enum {
  WG_BLAS_AMAX,
  WG_BLAS_AMIN,
  WG_BLAS_ASUM,
  WG_BLAS_NRM2,
  WG_BLAS_DOT,
  WG_BLAS_DOTC,
  WG_BLAS_SCAL,
  WG_BLAS_AXPY,
  WG_BLAS_COPY,
  WG_BLAS_SWAP,
  WG_BLAS_ROT,
  WG_BLAS_ROTM,
  WG_BLAS_ROTG,
  WG_BLAS_ROTMG,
  WG_BLAS_GEMV,
  WG_BLAS_GER,
  WG_BLAS_GEAM,
  WG_BLAS_GEMM,
  WG_BLAS_GEMM_LISTED, /* its arrays are lists of pointers */
  WG_N_BLAS_OPERATIONS,
} WgBlasOperation;

typedef struct {
  char symbol[40];
  char signature[WG_BLAS_MAX_WORDS];
  uint32_t operation;
  uint32_t array_type; /* a cudaDataType, where the signature gives none */
  uint32_t scalar_type;
  uint64_t words[WG_BLAS_MAX_WORDS];
  uint32_t math_mode;
  uint32_t has_device_scalars;
  uint8_t scalars[WG_BLAS_N_SCALARS][WG_BLAS_SCALAR_BYTES]; /* if they are the host's */
} WgBlasCall;

/* The place of the word for @letter, or -1. */
static inline int
wg_blas_find (const WgBlasCall *self, char letter)
{
  const char *found = strchr (self->signature, letter);
  return found == NULL ? -1 : (int) (found - self->signature);
}

/* A word that is an int has anything in its upper half. */
static inline int32_t
wg_blas_get_int (const WgBlasCall *self, char letter, int32_t otherwise)
{
  int place = wg_blas_find (self, letter);
  return place < 0 ? otherwise : (int32_t) self->words[place];
}

/* 0 for a type that we do not have. */
static inline uint32_t
wg_blas_type_bytes (uint32_t type)
{
  static const uint8_t bytes[] = { [CUDA_R_32F] = 4, [CUDA_R_64F] = 8,  [CUDA_R_16F] = 2, [CUDA_R_8I] = 1,
                                   [CUDA_C_32F] = 8, [CUDA_C_64F] = 16, [CUDA_R_32I] = 4, [CUDA_R_16BF] = 2 };
  return type < sizeof bytes ? bytes[type] : 0;
}

/* Where scalar @index is, with its size and whether it is written; or 0 bytes if the call has none. */
static inline uint64_t
wg_blas_find_scalar (const WgBlasCall *self, int index, uint32_t *bytes, int *is_written)
{
  *is_written = wg_blas_find (self, (char) ('F' + index)) >= 0;
  int place = wg_blas_find (self, (char) ((*is_written ? 'F' : 'f') + index));
  *bytes = place < 0 ? 0 : wg_blas_type_bytes (self->scalar_type) * (index == WG_BLAS_N_SCALARS - 1 ? 5 : 1);
  return place < 0 ? 0 : self->words[place];
}
