/* Stands in for cuBLAS. It does without that library's header, which not every toolkit has. */
#include "blas-call.h"
#include "link.h"
#include "stand-in.h"

#include <stdlib.h>

/* From cublas_api.h. */
enum {
  STATUS_SUCCESS = 0,
  STATUS_NOT_INITIALIZED = 1,
  STATUS_INVALID_VALUE = 7,
  STATUS_MAPPING_ERROR = 11,
  STATUS_EXECUTION_FAILED = 13,
  STATUS_NOT_SUPPORTED = 15,
};
enum {
  COMPUTE_16F = 64,
  COMPUTE_32F = 68,
  COMPUTE_64F = 70,
  COMPUTE_32I = 72,
};

typedef struct {
  cudaStream_t stream;
  int math_mode;
  int pointer_mode;
  int atomics_mode;
} Blas;

/* A call takes as many words as any has. Those past its own are whatever the stack holds, and are not looked
 * at. */
#define FOUR_WORDS(x) uint64_t x##0, uint64_t x##1, uint64_t x##2, uint64_t x##3
#define FOUR(x) x##0, x##1, x##2, x##3
#define CALL(name, operation, array_type, scalar_type, signature)                                            \
  WG_EXPORT (int, cublas##name,                                                                              \
             (const Blas *blas, FOUR_WORDS (a), FOUR_WORDS (b), FOUR_WORDS (c), FOUR_WORDS (d),              \
              FOUR_WORDS (e), FOUR_WORDS (f)))                                                               \
  {                                                                                                          \
    return call_blas (blas,                                                                                  \
                      &(WgBlasCall){ "cublas" #name,                                                         \
                                     signature,                                                              \
                                     WG_BLAS_##operation,                                                    \
                                     CUDA_##array_type,                                                      \
                                     CUDA_##scalar_type,                                                     \
                                     { FOUR (a), FOUR (b), FOUR (c), FOUR (d), FOUR (e), FOUR (f) } });      \
  }
#define REAL_CALLS(name, operation, signature)                                                               \
  CALL (S##name, operation, R_32F, R_32F, signature)                                                         \
  CALL (D##name, operation, R_64F, R_64F, signature)
#define COMPLEX_CALLS(name, operation, signature)                                                            \
  CALL (C##name, operation, C_32F, C_32F, signature)                                                         \
  CALL (Z##name, operation, C_64F, C_64F, signature)
#define CALLS(name, operation, signature)                                                                    \
  REAL_CALLS (name, operation, signature)                                                                    \
  COMPLEX_CALLS (name, operation, signature)
#define SEARCHES(name, operation)                                                                            \
  CALL (Is##name, operation, R_32F, R_32I, "nAaF")                                                           \
  CALL (Id##name, operation, R_64F, R_32I, "nAaF")                                                           \
  CALL (Ic##name, operation, C_32F, R_32I, "nAaF")                                                           \
  CALL (Iz##name, operation, C_64F, R_32I, "nAaF")
#define NORMS(name, operation)                                                                               \
  REAL_CALLS (name, operation, "nAaF")                                                                       \
  CALL (Sc##name, operation, C_32F, R_32F, "nAaF")                                                           \
  CALL (Dz##name, operation, C_64F, R_64F, "nAaF")
#define SETTING(name, ending, Type, member)                                                                  \
  WG_EXPORT (int, cublasSet##name##ending, (Blas * blas, Type value))                                        \
  {                                                                                                          \
    if (check_blas (__func__, blas))                                                                         \
      blas->member = value;                                                                                  \
    return wg_handle_is (blas, WG_HANDLE_BLAS) ? STATUS_SUCCESS : STATUS_NOT_INITIALIZED;                    \
  }                                                                                                          \
  WG_EXPORT (int, cublasGet##name##ending, (const Blas *blas, __typeof__ (Type) *value))                     \
  {                                                                                                          \
    if (check_blas (__func__, blas))                                                                         \
      *value = blas->member;                                                                                 \
    return wg_handle_is (blas, WG_HANDLE_BLAS) ? STATUS_SUCCESS : STATUS_NOT_INITIALIZED;                    \
  }

/* The library's failures are not the runtime's, which cudaGetLastError gives. */
static int
check_blas (const char *call, const Blas *blas)
{
  cudaError_t last = wg_last_error (0);
  int is_known = wg_handle_is (blas, WG_HANDLE_BLAS);
  if (!is_known)
    wg_refuse (call, WG_REFUSAL_HANDLE, 0);
  wg_set_last_error (last);
  return is_known;
}

static uint32_t
find_scalar_type (const WgBlasCall *call)
{
  int32_t result = wg_blas_get_int (call, 'z', (int32_t) call->array_type);
  int32_t compute = wg_blas_get_int (call, 'v', -1);
  if (compute < COMPUTE_16F)
    return (uint32_t) (compute >= 0 ? compute : wg_blas_get_int (call, 'w', (int32_t) call->scalar_type));
  if (result == CUDA_C_32F || result == CUDA_C_64F)
    return (uint32_t) result;
  /* The odd numbers are the pedantic forms. */
  compute &= ~1;
  return compute == COMPUTE_16F   ? CUDA_R_16F
         : compute == COMPUTE_64F ? CUDA_R_64F
         : compute == COMPUTE_32I ? CUDA_R_32I
                                  : CUDA_R_32F;
}

/* Moves the host's scalars into the call; or with @results, those that it has written back to the host. */
static int
move_scalars (WgBlasCall *call, const char *results)
{
  int has_results = 0;
  for (int i = 0; i < WG_BLAS_N_SCALARS && !call->has_device_scalars; i++) {
    uint32_t bytes = 0;
    int is_written = 0;
    void *scalar = (void *) wg_blas_find_scalar (call, i, &bytes, &is_written);
    has_results |= is_written;
    /* Warpglass reports a pointer that is null, or the device's. */
    if (scalar == NULL || bytes > WG_BLAS_SCALAR_BYTES || !wg_is_host_memory (scalar))
      continue;
    if (results == NULL)
      memcpy (call->scalars[i], scalar, bytes);
    else if (is_written)
      memcpy (scalar, results + (size_t) i * WG_BLAS_SCALAR_BYTES, bytes);
  }
  return has_results;
}

static int
call_blas (const Blas *blas, WgBlasCall *call)
{
  if (!check_blas (call->symbol, blas))
    return STATUS_NOT_INITIALIZED;
  call->math_mode = (uint32_t) blas->math_mode;
  call->has_device_scalars = blas->pointer_mode != 0;
  call->scalar_type = find_scalar_type (call);

  char *results = NULL;
  cudaError_t last = wg_last_error (0);
  WgMessage message = { { WG_REQUEST_BLAS, (uint32_t) move_scalars (call, NULL),
                          .stream = (uint64_t) blas->stream, .n_bytes = sizeof *call },
                        call,
                        .answer = &results };
  cudaError_t status = wg_ask (call->symbol, &message);
  wg_set_last_error (last);
  if (message.reply.n_bytes == sizeof call->scalars)
    move_scalars (call, results);
  free (results);
  if (status == cudaErrorInvalidValue || status == cudaErrorNotSupported)
    return status == cudaErrorInvalidValue ? STATUS_INVALID_VALUE : STATUS_NOT_SUPPORTED;
  return status == cudaSuccess ? STATUS_SUCCESS : STATUS_EXECUTION_FAILED;
}

/* clang-format off */
SEARCHES (amax_v2, AMAX)
SEARCHES (amin_v2, AMIN)
NORMS (asum_v2, ASUM)
NORMS (nrm2_v2, NRM2)
REAL_CALLS (dot_v2, DOT, "nAaBbF")
COMPLEX_CALLS (dotu_v2, DOT, "nAaBbF")
COMPLEX_CALLS (dotc_v2, DOTC, "nAaBbF")
CALLS (scal_v2, SCAL, "nfAa")
CALL (Csscal_v2, SCAL, C_32F, R_32F, "nfAa")
CALL (Zdscal_v2, SCAL, C_64F, R_64F, "nfAa")
CALLS (axpy_v2, AXPY, "nfAaBb")
CALLS (copy_v2, COPY, "nAaBb")
CALLS (swap_v2, SWAP, "nAaBb")
REAL_CALLS (rot_v2, ROT, "nAaBbfg")
CALL (Csrot_v2, ROT, C_32F, R_32F, "nAaBbfg")
CALL (Zdrot_v2, ROT, C_64F, R_64F, "nAaBbfg")
REAL_CALLS (rotm_v2, ROTM, "nAaBbj")
REAL_CALLS (rotg_v2, ROTG, "FGHI")
REAL_CALLS (rotmg_v2, ROTMG, "FGHiJ")
CALL (Nrm2Ex, NRM2, R_32F, R_32F, "nAxaFw-")
CALL (DotEx, DOT, R_32F, R_32F, "nAxaBybFw-")
CALL (ScalEx, SCAL, R_32F, R_32F, "nfwAxa-")
CALL (AxpyEx, AXPY, R_32F, R_32F, "nfwAxaByb-")

CALLS (gemv_v2, GEMV, "tmnfAaBbgCc")
REAL_CALLS (ger_v2, GER, "mnfAaBbCc")
CALLS (geam, GEAM, "tumnfAagBbCc")
CALLS (gemm_v2, GEMM, "tumnkfAaBbgCc")
CALLS (gemmBatched, GEMM_LISTED, "tumnkfAaBbgCcq")
CALLS (gemmStridedBatched, GEMM, "tumnkfAa1Bb2gCc3q")
CALL (Hgemm, GEMM, R_16F, R_16F, "tumnkfAaBbgCc")
CALL (HgemmBatched, GEMM_LISTED, R_16F, R_16F, "tumnkfAaBbgCcq")
CALL (HgemmStridedBatched, GEMM, R_16F, R_16F, "tumnkfAa1Bb2gCc3q")
CALL (SgemmEx, GEMM, R_32F, R_32F, "tumnkfAxaBybgCzc")
CALL (GemmEx, GEMM, R_32F, R_32F, "tumnkfAxaBybgCzcv-")
CALL (GemmBatchedEx, GEMM_LISTED, R_32F, R_32F, "tumnkfAxaBybgCzcqv-")
CALL (GemmStridedBatchedEx, GEMM, R_32F, R_32F, "tumnkfAxa1Byb2gCzc3qv-")

SETTING (Stream, _v2, cudaStream_t, stream)
SETTING (PointerMode, _v2, int, pointer_mode)
SETTING (MathMode, , int, math_mode)
SETTING (AtomicsMode, , int, atomics_mode)
/* clang-format on */

WG_EXPORT (int, cublasCreate_v2, (Blas * *blas))
{
  *blas = wg_handle_new (WG_HANDLE_BLAS, sizeof **blas);
  return wg_note (__func__) == cudaSuccess ? STATUS_SUCCESS : STATUS_NOT_INITIALIZED;
}

WG_EXPORT (int, cublasDestroy_v2, (Blas * blas))
{
  if (!check_blas (__func__, blas))
    return STATUS_NOT_INITIALIZED;
  wg_handle_free (blas);
  /* As the library frees its memory, it waits for the device. */
  return wg_ask (__func__, &(WgMessage){ { WG_REQUEST_WAIT_FOR_DEVICE, 1 } }) == cudaSuccess
             ? STATUS_SUCCESS
             : STATUS_EXECUTION_FAILED;
}

WG_EXPORT (int, cublasSetWorkspace_v2, (const Blas *blas, void *workspace, size_t bytes))
{
  return check_blas (__func__, blas) ? STATUS_SUCCESS : STATUS_NOT_INITIALIZED;
}

WG_EXPORT (int, cublasGetVersion_v2, (const Blas *blas, int *version))
{
  *version = CUDART_VERSION / 1000 * 10000 + CUDART_VERSION % 1000 * 10;
  return STATUS_SUCCESS;
}

static const char *const statuses[][2] = {
  [STATUS_SUCCESS] = { "CUBLAS_STATUS_SUCCESS", "success" },
  [STATUS_NOT_INITIALIZED] = { "CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized" },
  [STATUS_INVALID_VALUE] = { "CUBLAS_STATUS_INVALID_VALUE",
                             "an unsupported value or parameter was passed to the function" },
  [STATUS_MAPPING_ERROR] = { "CUBLAS_STATUS_MAPPING_ERROR", "an access to GPU memory space failed" },
  [STATUS_EXECUTION_FAILED] = { "CUBLAS_STATUS_EXECUTION_FAILED",
                                "the function failed to launch on the GPU" },
  [STATUS_NOT_SUPPORTED] = { "CUBLAS_STATUS_NOT_SUPPORTED", "the requested functionality is not supported" },
};

WG_EXPORT (const char *, cublasGetStatusName, (unsigned status))
{
  return status <= STATUS_NOT_SUPPORTED && statuses[status][0] != NULL ? statuses[status][0] : "<unknown>";
}

WG_EXPORT (const char *, cublasGetStatusString, (unsigned status))
{
  return status <= STATUS_NOT_SUPPORTED && statuses[status][1] != NULL ? statuses[status][1] : "<unknown>";
}

/* A matrix lies column by column, and a vector is a matrix of one row. */
static int
copy_matrix (const char *call, int rows, int columns, int bytes, const void *from, int from_rows, void *to,
             int to_rows, cudaStream_t stream)
{
  if (rows < 0 || columns < 0 || bytes <= 0 || from_rows <= 0 || to_rows <= 0)
    return STATUS_INVALID_VALUE;
  int is_whole = from_rows == rows && to_rows == rows;
  size_t width = (size_t) rows * (size_t) bytes * (is_whole ? (size_t) columns : 1);
  WgRowCopy copy = { { to, is_whole ? width : (size_t) to_rows * (size_t) bytes, to },
                     { from, is_whole ? width : (size_t) from_rows * (size_t) bytes, from },
                     width,
                     is_whole ? 1 : (size_t) columns,
                     strstr (call, "Set") != NULL ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost,
                     strstr (call, "Async") != NULL,
                     stream };
  return wg_copy_rows (call, copy) == cudaSuccess ? STATUS_SUCCESS : STATUS_MAPPING_ERROR;
}

#define TRANSFERS(verb, ending, stream, ...)                                                                 \
  WG_EXPORT (int, cublas##verb##Vector##ending,                                                              \
             (int count, int bytes, const void *from, int from_step, void *to, int to_step, ##__VA_ARGS__))  \
  {                                                                                                          \
    return copy_matrix (__func__, 1, count, bytes, from, from_step, to, to_step, stream);                    \
  }                                                                                                          \
  WG_EXPORT (int, cublas##verb##Matrix##ending,                                                              \
             (int rows, int columns, int bytes, const void *from, int from_rows, void *to, int to_rows,      \
              ##__VA_ARGS__))                                                                                \
  {                                                                                                          \
    return copy_matrix (__func__, rows, columns, bytes, from, from_rows, to, to_rows, stream);               \
  }

/* clang-format off */
TRANSFERS (Set, , NULL)
TRANSFERS (Get, , NULL)
TRANSFERS (Set, Async, stream, cudaStream_t stream)
TRANSFERS (Get, Async, stream, cudaStream_t stream)
