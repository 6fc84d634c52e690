/* The stand-in runtime's line to Warpglass. These files are compiled once for each toolkit, against its
 * headers, so they use nothing but the C library. They are compiled as one, so even static names must differ.
 */
#pragma once

#include "protocol.h"

#include <cuda_runtime_api.h>
#include <setjmp.h>
#include <stddef.h>

typedef struct {
  WgRequest request;
  const void *bytes;
  WgReply reply;
  char **answer;      /* if set, it gets the reply's bytes with a 0 after them, to be freed */
  const void *kernel; /* of a launch */
} WgMessage;

/* link.c */
extern WgSharedHead *wg_shared_head;
/* @call is the runtime's function, or NULL for a question that is neither listed nor fails with a kernel. */
cudaError_t wg_ask (const char *call, WgMessage *message);
/* The same, for a request that is complete and that no graph is to take. */
cudaError_t wg_send (WgMessage *message);
/* The stream that @call means by @stream. */
cudaStream_t wg_resolve_stream (const char *call, cudaStream_t stream);
/* For a call that Warpglass need only hear of. */
cudaError_t wg_note (const char *call);
cudaError_t wg_refuse (const char *call, WgRefusal refusal, int64_t number);
cudaError_t wg_last_error (int clears);
void wg_set_last_error (cudaError_t status);
void wg_find_frames (uint64_t *frames);
void wg_note_clock_read (void);
/* Ends the program with one of the WG_SAY_ sentences. */
__attribute__ ((noreturn)) void wg_give_up (const char *variable);

/* Keeps other threads from asking. A thread may hold it more than once. */
void wg_lock (void);
int wg_try_lock (void);
void wg_unlock (void);
/* Whether this thread is between a request and its reply. */
int wg_is_asking (void);

/* errands.c. Returns whether it succeeded. */
int wg_run_errand (const WgErrand *errand);

/* faults.c */
typedef struct {
  const void *start;
  size_t bytes;
  int writes;
} WgHostRange;

/* All that one call of the C library is about to use. */
typedef struct WgHostUse WgHostUse;
struct WgHostUse {
  WgTouchSource source;
  WgHostRange ranges[2];
  int has_borrowed;
  WgHostUse *outer;
};

/* While this is set, a bad address jumps there instead of ending the program. */
extern __thread sigjmp_buf *wg_recovery;
void wg_catch_faults (void);
void wg_protect (uint64_t address, uint64_t bytes, int protection);
void wg_begin_use (WgHostUse *use);
/* A system call fails on a protected page instead of faulting, so this runs into such pages beforehand. */
void wg_open_pages (WgHostUse *use, WgHostRange range);
void wg_end_use (WgHostUse *use);
void wg_stop_watching (void);

/* stepping.c. All but the first need the lock. */
void wg_set_up_stepping (void);
int wg_can_step (void);
int wg_is_stepping (void);
/* From now on accesses in this range of one page are stepped over without asking. */
void wg_allow_steps (uint64_t start, uint64_t end, int writes, int protection);
void wg_forget_steps (uint64_t start, uint64_t end);
/* Arranges to run the instruction that faulted with its page open. Returns 0 if that has not been allowed,
 * and then sets @is_worn_out if it was, but too many steps were taken. */
int wg_step (void *context, uint64_t address, int writes, int *is_worn_out);
uint64_t wg_take_step_count (void);
uint64_t wg_context_get_code (const void *context);
int wg_context_is_write (const void *context);

/* places.c */
void wg_track_heap (int gives_own_pages);
WgHostPlace wg_find_place (const void *pointer);
/* Whether a block from malloc ends at @end, and nothing else lies on that page. */
int wg_ends_own_pages (uint64_t end);

/* libc.c */
int wg_is_one_thread (void);
/* For the runtime's own handlers, which do not end the watching as the program's do. */
void wg_set_handler (int number, void *handler);

/* registry.c */
typedef struct {
  dim3 grid;
  dim3 block;
  size_t shared_bytes;
  cudaStream_t stream;
  uint64_t frames[WG_REQUEST_FRAMES];
} WgConfiguration;

/* The name of the kernel or variable that @host stands for, or NULL. */
const char *wg_find_name (const void *host);
cudaError_t wg_find_symbol (const char *call, const void *symbol, char **address, size_t *bytes);
/* Of the <<< >>> that is being launched. */
WgConfiguration *wg_get_configuration (void);

/* handles.c. They are zeroed, and known by their kind until they are freed. */
typedef enum {
  WG_HANDLE_ARRAY,
  WG_HANDLE_TEXTURE,
  WG_HANDLE_POOL,
  WG_HANDLE_GRAPH,
  WG_HANDLE_EXECUTABLE_GRAPH,
  WG_HANDLE_BLAS,
  WG_HANDLE_GENERATOR,
} WgHandleKind;

void *wg_handle_new (WgHandleKind kind, size_t bytes);
int wg_handle_is (const void *handle, WgHandleKind kind);
/* The one of @kind that starts with @key, or NULL. */
void *wg_handle_find (WgHandleKind kind, uint64_t key);
void wg_handle_free (void *handle);
/* As realloc, but it never fails. */
void *wg_resize (void *memory, size_t bytes);

/* calls/copies.c */
typedef struct {
  const void *start;
  size_t pitch;
  const void *origin; /* the program's own pointer, of which @start may be a later slice */
} WgHostRows;

typedef struct {
  WgHostRows to;
  WgHostRows from;
  size_t width;
  size_t rows;
  enum cudaMemcpyKind kind;
  int is_async;
  cudaStream_t stream;
} WgRowCopy;

cudaError_t wg_copy_rows (const char *call, WgRowCopy copy);
cudaError_t wg_copy_box (const char *call, const struct cudaMemcpy3DParms *box, cudaStream_t stream);
cudaError_t wg_copy_symbol (const char *call, const void *symbol, size_t offset, int fills_symbol,
                            const void *other, size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream);

/* calls/memory.c. Whether host code can use @pointer, as far as CUDA knows. */
int wg_is_host_memory (const void *pointer);

/* calls/kernels.c */
cudaError_t wg_launch (const char *call, const struct cudaKernelNodeParams *launch);
/* The size of each of the kernel's parameters, to be freed. */
uint32_t *wg_list_parameters (const void *kernel, size_t *count);

/* calls/streams.c */
cudaError_t wg_run_host_function (const char *call, cudaStream_t stream, cudaHostFn_t function,
                                  void *user_data);

/* textures.c */
struct cudaArray {
  struct cudaPitchedPtr memory;
  struct cudaChannelFormatDesc format;
  struct cudaExtent extent;
  unsigned flags;
  size_t texel_bytes;
};

/* pools.c. NULL stands for the device's current pool. */
cudaMemPool_t wg_pool_resolve (cudaMemPool_t pool);
void wg_pool_count (cudaMemPool_t pool, int64_t bytes);
