/* What answers one program's runtime calls. */
#pragma once

#include "gpu/programs/allocations.h"
#include "gpu/programs/building/build.h"
#include "gpu/programs/groups.h"
#include "gpu/programs/host-code.h"
#include "gpu/programs/host-source.h"
#include "gpu/programs/work-order.h"

#include <cuda_runtime_api.h>

/* A GPU maps memory in pages of this size, and notices no overrun that stays inside one. */
#define WG_GPU_PAGE_BYTES (2 << 20)
#define WG_N_LIMITS (cudaLimitPersistingL2CacheSize + 1)

typedef struct WgStreams WgStreams;
typedef struct WgWatcher WgWatcher;

/* Has the program run these WgErrand now, and returns whether all succeeded. */
typedef gboolean (*WgErrandFunction) (const GArray *errands, void *user_data);

/* A launch, and the readings of a host clock around it. clock-reads.c keeps this. */
typedef struct {
  WgCallSite launch; /* the latest since the clock was read; none if it was never read before */
  WgTicket ticket;
  WgCallSite timed; /* the launch that the reading at @location did not wait for, until that is judged */
  WgLocation location;
  uint64_t number; /* of that reading, from 1 */
} WgClockReads;

typedef struct {
  WgRange addresses;
  WgCallSite call;
} WgFreedMemory;

typedef struct {
  const WgExecutionOptions *options;
  GCancellable *cancellable;
  WgExecution *execution;
  const WgBuild *build;
  const WgDevice *device;
  WgSharedFile *shared_file;
  WgErrandFunction run_errands;
  void *connection;
  GArray *errands;     /* of WgErrand: those that go with the next reply */
  gboolean is_cut_off; /* the program has ended, or is being stopped */
  int64_t start_us;
  int64_t deadline_us; /* INT64_MAX if there is none */

  WgHostCode *host_code; /* once the program has started */
  WgHostSource *source;

  WgDeviceMemory *memory;
  uint64_t host_bytes;   /* the part of that which takes no room on the device */
  GPtrArray *registered; /* of WgAllocation */
  GArray *freed;         /* of WgFreedMemory: the latest */
  WgWatcher *watcher;
  uint64_t limits[WG_N_LIMITS]; /* as the program has set them, or UINT64_MAX */

  GArray *textures;    /* of WgTexture */
  uint64_t n_textures; /* that there have been */
  WgHeap *heap;        /* NULL until a kernel uses it */
  GQueue children;     /* launches that kernels have asked for */
  uint32_t depth;      /* of the launch in hand, below the host's */

  GHashTable *kernels; /* from the runtime's name to its WgProgramKernel */
  WgLaunchGroups *groups;
  uint64_t n_launches;
  int64_t clock_shift_ns; /* takes our own work out of what events measure on a GPU */

  WgWorkOrder order;
  WgStreams *streams;
  GPtrArray *work;                 /* of WgWork: what has not been waited for, oldest first */
  uint64_t n_counted_instructions; /* of the launches whose reads have been counted in full */
  WgClockReads clock_reads;
  GArray *attempts; /* of WgTriedCall */

  /* A kernel's error and output wait for the next call that waits for the kernel. */
  cudaError_t pending;
  cudaError_t sticky;
  GString *printed;
  gboolean has_cut_printing;
} WgServer;

/* One request, while it is answered. */
typedef struct {
  WgRequest request;
  const char *bytes; /* with a 0 after them */
  WgReply reply;
  GByteArray *answer;
  WgRuntimeCall call;
  WgStreamOrder *stream;    /* for a call of the program's */
  char *reason;             /* why it fails */
  const char *failure_name; /* if a library has its own for the status */
  gboolean is_attempt;      /* programs make this call to find out whether it works */
  gboolean is_listed;       /* among the calls, already */
  gboolean is_echo;         /* it fails for a mistake that has been reported */
  gboolean has_null;        /* it fails for a null pointer, which an allocation that failed may have left */
} WgQuestion;

/* A failed call that is a mistake only if the program comes to a bad end. */
typedef struct {
  WgLocation location;
  char *message;
  gboolean leaves_null; /* an allocation, and none has succeeded at its line since */
} WgTriedCall;

void wg_server_init (WgServer *self);
void wg_server_clear (WgServer *self);
/* Sets the execution's error if the program cannot go on. */
void wg_server_answer (WgServer *self, WgQuestion *question);
/* Reports what could only be judged at the end. @is_whole says that the program ended by itself. */
void wg_server_finish (WgServer *self, gboolean is_whole);

/* These take @message. */
void wg_report_add_host_finding (WgReport *report, WgFindingKind kind, WgLocation location, char *message);
void wg_server_report (WgServer *self, WgFindingKind kind, WgLocation location, char *message);
/* Call it before an error is added to a launch's report. */
void wg_server_note_launch_error (WgServer *self);
void wg_server_list_call (WgServer *self, const WgRuntimeCall *call);
WgLocation wg_server_locate (WgServer *self, const WgQuestion *question);

static inline const char *
wg_server_get_file_name (const WgServer *self)
{
  return self->execution->host->file_name;
}

static inline WgCallSite
wg_question_get_site (const WgQuestion *self)
{
  return (WgCallSite){ self->call.name, self->call.location };
}

/* failures.c. The first two take @reason; the first returns cudaErrorInvalidValue, and the second @status. */
cudaError_t wg_question_refuse (WgQuestion *self, char *reason);
cudaError_t wg_question_fail (WgQuestion *self, cudaError_t status, char *reason);
cudaError_t wg_server_refuse (WgServer *self, WgQuestion *question);
/* Ends the run, for a limit of ours. */
cudaError_t wg_server_give_up (WgServer *self, const WgQuestion *question, const char *message);
void wg_server_report_failure (WgServer *self, WgQuestion *question, cudaError_t status);
void wg_server_note_allocation (WgServer *self, WgLocation location);
/* A null pointer has been used. Returns whether an allocation that failed has been reported as the cause. */
gboolean wg_server_blame_allocation (WgServer *self);
void wg_server_judge_attempts (WgServer *self);

/* errands.c */
typedef struct {
  uint64_t address;
  uint64_t pitch;
  uint64_t width;
  uint64_t rows;
} WgRows;

/* Moves @bytes between the transfer area and @rows of the program's own memory, from byte @first on, counting
 * as if they had no gaps. FALSE if that memory is not there. */
gboolean wg_server_move_host_bytes (WgServer *self, WgErrandKind kind, WgRows rows, uint64_t first,
                                    uint64_t bytes);
gboolean wg_server_is_host_memory (WgServer *self, uint64_t address);
/* The name of the __device__ or __constant__ variable that @address stands for in host code, or NULL. */
char *wg_server_name_device_variable (WgServer *self, uint64_t address);

/* memory-calls.c */
uint64_t wg_server_count_free_bytes (const WgServer *self);
/* The allocation that the program means by @address, which is made an address of the device's. Or NULL. */
WgAllocation *wg_server_find_allocation (const WgServer *self, uint64_t *address);
const WgFreedMemory *wg_server_find_freed (const WgServer *self, uint64_t address);
/* NULL if there is no room. */
WgAllocation *wg_server_add_allocation (WgServer *self, const WgQuestion *question, uint64_t bytes,
                                        WgMemoryKind kind);
void wg_server_drop_allocation (WgServer *self, WgAllocation *allocation, WgCallSite call);
/* Reports what is left to say about one whose life is over. */
void wg_server_conclude_allocation (WgServer *self, WgAllocation *allocation);
cudaError_t wg_server_allocate (WgServer *self, WgQuestion *question);
cudaError_t wg_server_release (WgServer *self, WgQuestion *question);
cudaError_t wg_server_find_symbol (WgServer *self, WgQuestion *question);
cudaError_t wg_server_classify_pointer (WgServer *self, WgQuestion *question);
cudaError_t wg_server_take_hint (WgServer *self, WgQuestion *question);

/* registered.c */
WgAllocation *wg_server_find_registered (const WgServer *self, WgRange addresses);
cudaError_t wg_server_register (WgServer *self, WgQuestion *question);
cudaError_t wg_server_unregister (WgServer *self, WgQuestion *question);
/* Makes the addresses of registered memory among a kernel's @arguments those of our copies. */
void wg_server_translate_arguments (const WgServer *self, const WgKernel *kernel, uint8_t *arguments);
/* Brings our copies of the registered memory that @launch uses up to date. Returns whether any changed. */
gboolean wg_server_fetch_registered (WgServer *self, const WgLaunch *launch);
/* Hands the program what @launch, which has been committed, changed in them. */
void wg_server_store_registered (WgServer *self, const WgLaunch *launch);

/* copies.c */
cudaError_t wg_server_copy (WgServer *self, WgQuestion *question);

/* kernel-calls.c */
void wg_program_kernel_free (WgProgramKernel *self);
/* The module's name for the kernel or variable in the request's bytes. NULL ends the run. */
char *wg_server_name_symbol (WgServer *self, const WgQuestion *question);
/* The one that the request's bytes name. NULL, with the reason in @question, if there is none. */
WgProgramKernel *wg_server_find_kernel (WgServer *self, WgQuestion *question);
uint32_t wg_server_count_resident_blocks (const WgServer *self, const WgProgramKernel *kernel,
                                          uint64_t threads, uint64_t dynamic_bytes);
cudaError_t wg_server_list_parameters (WgServer *self, WgQuestion *question);
cudaError_t wg_server_describe_kernel (WgServer *self, WgQuestion *question);
cudaError_t wg_server_adjust_kernel (WgServer *self, WgQuestion *question);
cudaError_t wg_server_find_occupancy (WgServer *self, WgQuestion *question);
/* Those of a launch's attributes that CUDA would refuse fail it, and those that we cannot honour end the run.
 */
cudaError_t wg_server_check_attributes (WgServer *self, WgQuestion *question, const WgProgramKernel *kernel);

const char *wg_describe_lack_of_clusters (void);

/* launches.c */
cudaError_t wg_server_run_launch (WgServer *self, WgQuestion *question);

/* children.c */
/* The launch, and all that it leads to. */
cudaError_t wg_server_launch (WgServer *self, WgQuestion *question);
void wg_server_need_heap (WgServer *self, const WgQuestion *question, WgProgramKernel *kernel);
/* Call it when the launch that left @maps has been committed. */
void wg_server_take_children (WgServer *self, WgMaps *maps);

/* texture-calls.c */
cudaError_t wg_server_create_texture (WgServer *self, WgQuestion *question);
cudaError_t wg_server_destroy_texture (WgServer *self, WgQuestion *question);
void wg_server_give_textures (const WgServer *self, WgLaunch *launch);

/* blas-calls.c */
cudaError_t wg_server_call_blas (WgServer *self, WgQuestion *question);

/* causes.c */
/* The error that a GPU would have given for the mistakes in @run, or cudaSuccess. */
cudaError_t wg_run_find_fault (const WgRun *run);
/* A copy of @run's report that names what the host did to cause its findings, and leaves out their echoes. */
WgReport *wg_server_explain_run (WgServer *self, const WgProgramKernel *kernel, const WgRun *run);
/* The allocation that @finding is about, or NULL. */
WgAllocation *wg_server_find_subject (const WgServer *self, const WgLaunch *launch, const WgFinding *finding);
/* Whether @finding reads between the rows of an allocation, in a kernel that has not been given their pitch.
 */
gboolean wg_server_ignores_pitch (const WgServer *self, const WgLaunch *launch, const WgFinding *finding);
/* The message for the @finding of a leftover, with its cause; or NULL if it only echoes a mistake. */
char *wg_server_explain_leftover (WgServer *self, const WgLaunch *launch, const WgFinding *finding);
/* Nothing more is said about the contents of what @launch should have written. */
void wg_server_spoil_outputs (WgServer *self, const WgProgramKernel *kernel, const WgLaunch *launch);

/* outputs.c */
/* Call it when @run, of the group with this @index, has been committed. */
void wg_server_note_outputs (WgServer *self, const WgProgramKernel *kernel, const WgRun *run, uint32_t index);
void wg_server_check_fetch (WgServer *self, WgCallSite call, WgAllocation *allocation,
                            const WgRanges *fetched);
/* For memory that the host reads without a copy. */
void wg_server_check_output_in_place (WgServer *self, WgAllocation *allocation);

/* leftovers.c */
/* Call it when @run, of the group with this @index, has been committed and its findings explained. */
void wg_server_note_leftovers (WgServer *self, const WgProgramKernel *kernel, const WgRun *run,
                               uint32_t index);
/* If @finding reads an undefined value that an earlier launch left, this reports that one and returns TRUE.
 */
gboolean wg_server_blame_leftover (WgServer *self, const WgLaunch *launch, const WgFinding *finding);
/* @from is NULL for a memset, and for a copy from the host. */
void wg_allocation_note_copy (WgAllocation *to, WgRanges *filled, WgAllocation *from, const WgRanges *taken);
void wg_server_check_fetched_leftovers (WgServer *self, WgAllocation *allocation, const WgRanges *fetched);
/* At the end of its life, for what the host may have read in place, and for results that nothing used. */
void wg_server_check_last_leftovers (WgServer *self, WgAllocation *allocation);

/* slips.c */
void wg_server_note_fill (WgServer *self, WgCallSite call, WgAllocation *allocation, const WgRanges *filled);
void wg_server_note_memset (WgServer *self, WgCallSite call, WgAllocation *allocation, uint32_t value);
void wg_server_note_fetch (WgServer *self, WgCallSite call, WgAllocation *allocation,
                           const WgRanges *fetched);
/* Call it when @launch has been committed. */
void wg_server_note_launch (WgServer *self, const WgProgramKernel *kernel, const WgLaunch *launch);
/* The clause that says so, if @allocation was filled by a call that was given elements for bytes; or NULL. */
char *wg_server_describe_short_fill (WgServer *self, WgAllocation *allocation);
void wg_server_judge_slips (WgServer *self, WgAllocation *allocation);

/* clock-reads.c */
void wg_server_note_timed_launch (WgServer *self, const WgQuestion *question, WgTicket ticket);
gboolean wg_server_wants_clock (const WgServer *self);
cudaError_t wg_server_note_clock_read (WgServer *self, WgQuestion *question);
/* @next is the program's next call after a reading, or NULL at its end. */
void wg_server_judge_clock_read (WgServer *self, const WgRequest *next);

/* device-calls.c */
void wg_server_reset_limits (WgServer *self);
uint64_t wg_server_get_limit (const WgServer *self, enum cudaLimit limit);
cudaError_t wg_server_get_attribute (WgServer *self, WgQuestion *question);
cudaError_t wg_server_use_limit (WgServer *self, WgQuestion *question);
cudaError_t wg_server_describe_device (WgServer *self, WgQuestion *question);
cudaError_t wg_server_explain_status (WgServer *self, WgQuestion *question);
cudaError_t wg_server_reset (WgServer *self, WgQuestion *question);

/* attributes.c */
int wg_profile_get_attribute (const WgDevice *device, enum cudaDeviceAttr attribute);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WgServer, wg_server_clear)
