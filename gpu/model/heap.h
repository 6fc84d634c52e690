/* Which blocks kernels have taken with malloc or new. Their bytes lie in one allocation of device memory. */
#pragma once

#include "gpu/base/ranges.h"
#include "gpu/model/dim3.h"
#include "gpu/model/location.h"

/* Reference-counted. Only whoever has made one changes it. */
typedef struct {
  uint64_t address;
  uint64_t bytes;       /* far more than the limit, so that an address is seldom used again */
  uint64_t limit_bytes; /* of its blocks together */
  uint64_t used_bytes;
  uint64_t next;
  GTree *blocks; /* from a start to a size */
} WgHeap;

/* A launch that a kernel has asked for. Its arguments are a block of the heap. */
typedef struct {
  uint64_t function; /* its address */
  WgDim3 grid;
  WgDim3 block;
  uint64_t dynamic_shared_bytes;
  uint64_t arguments;
  WgLocation location;
  gboolean is_sent; /* the arguments have been filled in */
  gboolean is_tail; /* it waits for the others */
} WgChildLaunch;

/* The size of the allocation for a heap with this limit. */
uint64_t wg_heap_measure (uint64_t limit_bytes);
WgHeap *wg_heap_new (uint64_t address, uint64_t limit_bytes);
WgHeap *wg_heap_copy (const WgHeap *self);
WgHeap *wg_heap_ref (WgHeap *self);
void wg_heap_unref (WgHeap *self);

/* 0 if there is no room. */
uint64_t wg_heap_allocate (WgHeap *self, uint64_t bytes);
/* FALSE if no block starts there. */
gboolean wg_heap_release (WgHeap *self, uint64_t address);
/* The last block that starts at or before @address; it is empty, and at 0, if there is none. */
WgRange wg_heap_find (const WgHeap *self, uint64_t address);
/* Whether @address lies so little past @block that no other can ever have been there. */
gboolean wg_heap_is_just_past (WgRange block, uint64_t address);
