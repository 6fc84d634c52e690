/* What the stand-in runtime and Warpglass say to each other.
 *
 * The runtime sends a request, perhaps with bytes after it. Warpglass may first send interim replies, whose
 * errands the runtime runs and confirms, and then sends the reply proper. The two also share a file, which
 * starts with a WgSharedHead and goes on with managed and pinned memory. */
#pragma once

#include <stdint.h>
#include <string.h>

/* The runtime is preloaded from this descriptor. The variable says that Warpglass has started the program,
 * and is WG_REGISTERS_MEMORY if that may call cudaHostRegister. */
#define WG_RUNTIME_FD 5

/* In place of a stream's flags, for a branch of a graph. */
#define WG_BRANCH_FLAGS 0x101
#define WG_STARTED_BY_WARPGLASS "WARPGLASS_RUNTIME"
#define WG_REGISTERS_MEMORY "registers"
/* A symbolic link beside the runtime and the hook. */
#define WG_LINK_TO_WARPGLASS "warpglass"

/* During a project's build: the variable that names the runtime's folder; the words with which the hook hands
 * each tool to Warpglass; and the variable that holds one of those when the real tool is meant. */
#define WG_HOOK_FOLDER "WARPGLASS_BUILD_RUNTIME"
#define WG_HOOK_NVCC "--in-place-of-nvcc"
#define WG_HOOK_LINKER "--in-place-of-ld"
#define WG_ONLY_BUILDS "WARPGLASS_BUILD_ONLY" /* a program that the build starts is to end at once */
#define WG_HOOK_PASS "WARPGLASS_BUILD_PASS"

#define WG_SOCKET_FD 3
#define WG_SHARED_FD 4
#define WG_TRANSFER_BYTES (1U << 20)
#define WG_MAX_NOTED_STORES 4096
#define WG_REQUEST_FRAMES 32
#define WG_CALL_NAME_BYTES 64

/* What the client says when it cannot go on, and perhaps cannot ask either. Warpglass hands it the sentences
 * in these environment variables, in the user's language. */
#define WG_SAY_NO_CONNECTION "WARPGLASS_SAY_NO_CONNECTION"
#define WG_SAY_NO_MEMORY "WARPGLASS_SAY_NO_MEMORY"
#define WG_SAY_NO_MAPPING "WARPGLASS_SAY_NO_MAPPING"
#define WG_SAY_NO_OUTPUT "WARPGLASS_SAY_NO_OUTPUT"

/* The start of the device code that nvcc puts into an object. */
typedef struct {
  uint32_t magic;
  uint16_t version;
  uint16_t own_bytes;
  uint64_t following_bytes;
} WgFatBinaryHead;

/* Tells the files of a program apart, whose static kernels and variables may have the same names. It is
 * FNV-1a. */
static inline uint64_t
wg_fingerprint (const void *fat_binary)
{
  WgFatBinaryHead head;
  memcpy (&head, fat_binary, sizeof head);
  uint64_t hash = 0xCBF29CE484222325U;
  for (uint64_t i = 0; i < head.own_bytes + head.following_bytes; i++)
    hash = (hash ^ ((const uint8_t *) fat_binary)[i]) * 0x100000001B3U;
  return hash;
}

/* Each lists its numbers and bytes, then those of its reply. A name is "FINGERPRINT:SYMBOL". */
typedef enum {
  WG_REQUEST_NOTE,   /* nothing: the call is only listed */
  WG_REQUEST_REFUSE, /* a WgRefusal, and the number that it is about */

  WG_REQUEST_ALLOCATE,   /* bytes, WgMemoryKind, pitch, the bytes of a row, pool, whether a graph's -> address
                          */
  WG_REQUEST_FREE,       /* address, WgMemoryKind -> bytes, pool */
  WG_REQUEST_REGISTER,   /* address, bytes, whether the rest of its last page is unused */
  WG_REQUEST_UNREGISTER, /* address */
  WG_REQUEST_POINTER,    /* address -> 1 + WgMemoryKind or 0, the address for the device, for the host */
  WG_REQUEST_HINT,       /* address, bytes, whether it is queued in the stream */
  WG_REQUEST_SYMBOL,     /* whether it is managed; name -> address, bytes */
  WG_REQUEST_COPY,       /* to, its pitch, from, its pitch, width, rows, cudaMemcpyKind, whether it is Async;
                            a WgHostPlace for each of the two */
  WG_REQUEST_SET,        /* to, its pitch, 0, 0, width, rows, value, whether it is Async,
                            the bytes of the value if they are more than one */
  WG_REQUEST_CREATE_TEXTURE,  /* ; a WgTextureRequest -> handle */
  WG_REQUEST_DESTROY_TEXTURE, /* handle */
  WG_REQUEST_BLAS,            /* ; a WgBlasCall -> ; its scalars */

  WG_REQUEST_PARAMETERS,    /* ; name -> ; a uint32_t for the size of each */
  WG_REQUEST_KERNEL,        /* ; name -> the WgKernelFacts */
  WG_REQUEST_ADJUST_KERNEL, /* cudaFuncAttribute or WG_CACHE_PREFERENCE, value; name */
  WG_REQUEST_OCCUPANCY,     /* block threads, dynamic bytes; name -> blocks for an SM */
  WG_REQUEST_LAUNCH,        /* the WgLaunchNumbers; name, 0, arguments */

  WG_REQUEST_CREATE_STREAM, /* flags, priority -> stream */
  WG_REQUEST_DESTROY_STREAM,
  WG_REQUEST_DESCRIBE_STREAM, /* -> flags, priority */
  WG_REQUEST_WAIT_FOR_STREAM,
  WG_REQUEST_WAIT_FOR_DEVICE,
  WG_REQUEST_BEGIN_HOST_FUNCTION,
  WG_REQUEST_END_HOST_FUNCTION,
  WG_REQUEST_CREATE_EVENT,   /* flags -> event */
  WG_REQUEST_DESTROY_EVENT,  /* event */
  WG_REQUEST_RECORD_EVENT,   /* event */
  WG_REQUEST_WAIT_FOR_EVENT, /* event */
  WG_REQUEST_FOLLOW_EVENT,   /* the event that the stream is to wait for */
  WG_REQUEST_ELAPSED_TIME,   /* two events -> nanoseconds */

  WG_REQUEST_ATTRIBUTE, /* cudaDeviceAttr -> value */
  WG_REQUEST_LIMIT,     /* cudaLimit, whether it is set, value -> value */
  WG_REQUEST_DEVICE,    /* -> free bytes, all bytes; name */
  WG_REQUEST_EXPLAIN,   /* status, whether its name is wanted -> ; text */
  WG_REQUEST_RESET,

  WG_REQUEST_TOUCH, /* the WgTouchNumbers -> a WgTouchAnswer; to step: the first byte for which that holds,
                       the end, and the page's protection */
  WG_REQUEST_STOP_WATCHING,
  WG_REQUEST_CLOCK, /* the host has read a clock */
  WG_REQUEST_CRASH, /* the address that the host touched */
  WG_N_REQUEST_KINDS,
} WgRequestKind;

/* What the runtime can see is wrong with a call. Warpglass has the status and the words for each. */
typedef enum {
  WG_REFUSAL_NULL_RESULT,
  WG_REFUSAL_FLAGS,
  WG_REFUSAL_DEVICE,
  WG_REFUSAL_PEER,
  WG_REFUSAL_PLACE,
  WG_REFUSAL_KERNEL,
  WG_REFUSAL_CONFIGURATION,
  WG_REFUSAL_SYMBOL,
  WG_REFUSAL_SYMBOL_OFFSET,
  WG_REFUSAL_SYMBOL_DIRECTION,
  WG_REFUSAL_SLICE_HEIGHT,
  WG_REFUSAL_BOX,
  WG_REFUSAL_NOT_PINNED,
  WG_REFUSAL_HANDLE,
  WG_REFUSAL_ARRAY_FORMAT,
  WG_REFUSAL_ARRAY_SIZE,
  WG_REFUSAL_ARRAY_BOX,
  WG_REFUSAL_NOT_SURFACE,
  WG_REFUSAL_WHILE_CAPTURING,
  WG_REFUSAL_DEFAULT_WHILE_CAPTURING,
  WG_REFUSAL_CAPTURING_ALREADY,
  WG_REFUSAL_CAPTURING_DEFAULT,
  WG_REFUSAL_NOT_CAPTURING,
  WG_REFUSAL_CAPTURE_BROKEN,
  WG_REFUSAL_CAPTURE_UNJOINED,
  WG_REFUSAL_CAPTURE_ISOLATION,
  WG_REFUSAL_NODE,
  WG_REFUSAL_CYCLE,
  WG_REFUSAL_OTHER_GRAPH,
  /* These are limits of ours, and end the run. */
  WG_REFUSAL_CUBEMAP,
  WG_REFUSAL_TEXTURE_KIND,
  WG_REFUSAL_NODE_KIND,
  WG_REFUSAL_NO_CURAND,
  WG_N_REFUSALS,
} WgRefusal;

/* A texture or a surface. An array is device memory in rows with no gaps. */
typedef struct {
  uint64_t address;
  uint64_t sizes[3]; /* in texels; 0 for an axis that it does not have */
  uint64_t pitch;
  uint32_t resource; /* a cudaResourceType */
  uint32_t is_layered;
  uint32_t is_surface;
  uint32_t format; /* a cudaChannelFormatKind */
  uint32_t n_channels;
  uint32_t channel_bits;
  uint32_t address_modes[3];
  uint32_t is_filtered;
  uint32_t has_normalized_coordinates;
  uint32_t has_normalized_values;
  float border[4];
} WgTextureRequest;

typedef enum {
  WG_MEMORY_DEVICE,
  WG_MEMORY_POOL, /* from cudaMallocAsync */
  WG_MEMORY_MANAGED,
  WG_MEMORY_PINNED,
  WG_MEMORY_REGISTERED,
} WgMemoryKind;

/* No cudaFuncAttribute has this number. */
#define WG_CACHE_PREFERENCE UINT64_MAX

typedef enum {
  WG_KERNEL_REGISTERS,
  WG_KERNEL_SHARED_BYTES,
  WG_KERNEL_LOCAL_BYTES,
  WG_KERNEL_CONSTANT_BYTES,
  WG_KERNEL_MOST_THREADS,
  WG_KERNEL_MOST_DYNAMIC_BYTES,
  WG_KERNEL_CARVEOUT,
  WG_KERNEL_ARCHITECTURE,
  WG_KERNEL_TARGET, /* of its PTX */
} WgKernelFacts;

typedef enum {
  WG_LAUNCH_GRID = 0, /* this, the block and the cluster take three each */
  WG_LAUNCH_BLOCK = 3,
  WG_LAUNCH_CLUSTER = 6, /* zeros if none is asked for */
  WG_LAUNCH_DYNAMIC_BYTES = 9,
  WG_LAUNCH_VERSION, /* CUDART_VERSION */
  WG_LAUNCH_IS_COOPERATIVE,
  WG_LAUNCH_UNKNOWN_ATTRIBUTE, /* one that the runtime cannot honour, or 0 */
  WG_N_REQUEST_NUMBERS,
} WgLaunchNumbers;

/* Host code has run into a page that Warpglass protected. */
typedef enum {
  WG_TOUCH_ADDRESS, /* where it faulted */
  WG_TOUCH_START,   /* with the next, all that it is about to use, as far as that is known */
  WG_TOUCH_BYTES,
  WG_TOUCH_WRITES,
  WG_TOUCH_SOURCE,        /* a WgTouchSource */
  WG_TOUCH_CAN_RECLOSE,   /* the runtime can have the page protected again afterwards */
  WG_TOUCH_IS_ONE_THREAD, /* so nothing else can use a page while it is open */
  WG_TOUCH_N_STEPS,       /* instructions that were stepped over since the last such request */
} WgTouchNumbers;

typedef enum {
  WG_TOUCH_BY_PROGRAM, /* one of its own instructions */
  WG_TOUCH_BY_LIBRARY, /* one of a library's, which may read a little more than it was asked to */
  WG_TOUCH_BY_COPY,    /* memcpy and its like, and writing to a file */
  WG_TOUCH_BY_INPUT,   /* reading from a file, which may fill less than it was offered */
} WgTouchSource;

typedef enum {
  WG_TOUCH_NOT_OURS,
  WG_TOUCH_OPENED,
  WG_TOUCH_LENT, /* opened until the next request of another kind */
  WG_TOUCH_STEP, /* open the page for this one instruction */
} WgTouchAnswer;

/* What the runtime knows of the host memory that a copy starts in. The rest is 0 where it knows nothing. */
typedef struct {
  uint64_t address;
  uint64_t block_start; /* from malloc or new */
  uint64_t block_bytes;
  uint64_t frame_code; /* on the stack: an address in the function whose frame it is */
  uint64_t frame_base;
} WgHostPlace;

typedef struct {
  uint32_t kind;
  uint32_t waits;       /* for the kernels before it, which is when their errors and output arrive */
  uint32_t is_question; /* it is answered after a kernel has failed too, and is listed only if it fails */
  uint32_t thread;      /* from 1 */
  uint64_t stream;
  uint64_t n_clock_reads; /* by the program so far */
  uint64_t numbers[WG_N_REQUEST_NUMBERS];
  uint64_t n_bytes;
  char call[WG_CALL_NAME_BYTES];      /* "" for the client's own questions */
  uint64_t frames[WG_REQUEST_FRAMES]; /* return addresses, innermost first */
} WgRequest;

/* What only the program's own process can do. */
typedef enum {
  WG_ERRAND_FETCH, /* host memory into the transfer area */
  WG_ERRAND_STORE, /* the transfer area into host memory */
  WG_ERRAND_FLIP,  /* likewise, but only those bits are changed that are set in the transfer area */
  WG_ERRAND_MAP,   /* from @offset in the shared file */
  WG_ERRAND_UNMAP,
  WG_ERRAND_PROTECT,
} WgErrandKind;

typedef struct {
  uint32_t kind;
  uint32_t protection; /* as for mprotect */
  uint64_t address;
  uint64_t bytes;
  /* The first three move @bytes from byte @offset on, of rows that are counted as if they had no gaps. */
  uint64_t offset;
  uint64_t width;
  uint64_t pitch;
} WgErrand;

/* Its errands follow it, then its bytes, and then what kernels printed. */
typedef struct {
  int64_t status;       /* a cudaError_t */
  uint32_t is_interim;  /* the runtime sends back a uint32_t: whether every errand succeeded */
  uint32_t wants_clock; /* Warpglass is to be told of the next reading of a clock */
  uint64_t numbers[WG_KERNEL_TARGET + 1];
  uint64_t n_errands;
  uint64_t n_bytes;
  uint64_t n_printed;
} WgReply;

typedef struct {
  uint64_t address;
  uint64_t bytes;
} WgNotedStore;

typedef struct {
  uint8_t transfer_area[WG_TRANSFER_BYTES];
  /* What the instructions that were stepped over wrote. Warpglass empties the list at each request. */
  uint64_t n_stores;
  WgNotedStore stores[WG_MAX_NOTED_STORES];
} WgSharedHead;
