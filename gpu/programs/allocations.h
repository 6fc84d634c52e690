/* A program's allocations: device memory, with what only a program's calls tell about it. */
#pragma once

#include "gpu/base/ranges.h"
#include "gpu/engine/memory.h"
#include "gpu/model/finding.h"
#include "gpu/programs/runtime/protocol.h"

/* A file in memory that both processes map. After its head it holds the managed and pinned allocations. */
typedef struct {
  int fd;
  uint64_t bytes;
  WgSharedHead *head;
} WgSharedFile;

/* One of the program's calls, as a message names it. */
typedef struct {
  const char *name; /* interned; NULL for none */
  WgLocation location;
} WgCallSite;

/* What the launch that first had to fill an allocation made of it. outputs.c keeps this. */
typedef struct {
  gboolean has_writer;
  uint32_t writer;      /* its group */
  const char *name;     /* the buffer's name there; interned */
  gboolean keeps_tally; /* it may also set a count or a flag that says how much it wrote */
  char *swapped_axes;   /* the clause that says so, or NULL */
} WgOutput;

/* Undefined values that a launch has left in an allocation. leftovers.c keeps these. */
typedef struct {
  WgFinding finding;
  WgRanges *ranges;
  uint32_t group;
  gboolean is_computed; /* and not merely copied there */
} WgHeldLeftover;

/* Calls that look like slips, unless something later explains them. slips.c keeps this. */
typedef struct {
  WgCallSite call;
  uint64_t bytes;
  gboolean is_disproved;
} WgShortCopy;

typedef struct {
  WgShortCopy fill;  /* a copy into it, or a memset, that stops short of its end */
  WgShortCopy fetch; /* and such a copy out of it */
  WgCallSite memset; /* with a value that is not the same number in every type */
  uint8_t memset_value;
  WgCallSite producer; /* the latest kernel to write bytes that nothing has read yet */
  WgRange unread;
  WgCallSite overwriter; /* what then replaced them */
} WgSlips;

typedef struct WgWatch WgWatch;

/* An allocation's user data. */
typedef struct {
  WgMemoryKind kind;
  uint64_t pitch; /* these two are 0 unless it was allocated in rows */
  uint64_t row_bytes;
  WgCallSite call; /* that made it */
  uint64_t pool;   /* the runtime's handle, or 0 */
  gboolean is_heap;
  gboolean is_of_graph; /* a node of a graph allocates it */
  gboolean is_sampled;  /* a texture or a surface has been made of it, with these elements */
  WgElement texel_element;

  /* As the latest launch saw it. */
  const char *name;    /* interned; NULL before the first */
  uint64_t item_bytes; /* of what the kernel's pointer points to; 0 if that is not known */
  WgElement element;
  gboolean holds_structs;

  /* For memory that host code can use: where it lies there, and in the shared file, and our mapping. A
   * registered allocation is only our copy of the program's own memory, which lies elsewhere. */
  uint64_t host_address;
  uint64_t file_offset;
  uint8_t *mapping;
  uint64_t mapped_bytes;
  WgWatch *watch; /* or NULL */
  gboolean is_overrun;
  gboolean has_unseen_reads; /* not all of its pages could be watched for the reading of leftovers */

  GPtrArray *uses; /* of WgUse: by work that has not been waited for */
  /* A mistake has been reported that leaves it with wrong contents, so nothing more is said about them. */
  gboolean is_spoilt;
  gboolean is_too_small; /* and a finding has said why */
  gboolean was_copied_to;
  gboolean was_used; /* a copy or the host may have read it, or a kernel that only reads it */
  WgOutput output;
  GArray *leftovers; /* of WgHeldLeftover; or NULL */
  WgSlips slips;
} WgAllocationDetails;

WgSharedFile *wg_shared_file_new (GError **error);
void wg_shared_file_free (WgSharedFile *self);
/* Gives @allocation a place in the file, with its contents, so that host code can use it. */
gboolean wg_shared_file_add (WgSharedFile *self, WgAllocation *allocation);

WgAllocationDetails *wg_allocation_get_details (WgAllocation *self);
void wg_allocation_details_free (void *details);
/* The first byte after the end of managed or pinned memory that host code has changed; FALSE if none. */
gboolean wg_allocation_find_overrun (WgAllocation *self, uint64_t *offset);

/* "out", or "the memory from cudaMallocHost on line 7". */
char *wg_allocation_describe (WgAllocation *self, const char *main_file);
/* "out[5]", or "byte 20 of the memory from cudaMallocHost on line 7". */
char *wg_allocation_describe_byte (WgAllocation *self, uint64_t offset, const char *main_file);
/* "cudaMemcpy on line 9". */
char *wg_call_site_describe (WgCallSite site, const char *main_file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgSharedFile, wg_shared_file_free)
