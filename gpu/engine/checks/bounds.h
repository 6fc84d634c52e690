/* out-of-bounds, misaligned, wrong-address-space and inner-overrun. */
#pragma once

#include "gpu/engine/checks/finding-log.h"

/* One thread's access that was skipped. */
typedef struct {
  WgAccessKind kind;
  uint32_t thread;
  WgLineIndex line;
  uint32_t bytes;
  uint64_t address;
  uint32_t array; /* or WG_NO_ARRAY */
  int64_t offset;
  gboolean is_local;
  const WgArray
      *local; /* the local variable that its pointer came from, if that is known; @offset is into it */
  gboolean is_misaligned;
  gboolean is_in_wrong_space; /* if neither, it is out of bounds */
  WgLineIndex overflow;       /* where the arithmetic of its index overflowed, or 0 */
} WgBadAccess;

/* An index that has left its row or its member, although the address may still lie inside the array. */
typedef struct {
  const char *name; /* "tile" or "s.a" */
  gboolean is_row;
  int64_t index;
  uint64_t count;
} WgBadIndex;

void wg_bounds_report_index (WgFindingLog *log, uint32_t thread, WgLineIndex line, WgBadIndex index);

void wg_bounds_report (WgFindingLog *log, const WgBadAccess *access);

/* @block is the one from malloc that @address lies just past; or empty, if the memory there has been freed.
 */
void wg_bounds_report_heap (WgFindingLog *log, const WgBadAccess *access, WgRange block);
void wg_bounds_report_free (WgFindingLog *log, uint32_t thread, WgLineIndex line);
/* @handle is no texture object, or no surface object. */
void wg_bounds_report_handle (WgFindingLog *log, uint32_t thread, WgLineIndex line, uint64_t handle,
                              gboolean is_surface);
/* The @index on an @axis of the surface at @address is not below its @size. */
void wg_bounds_report_surface (WgFindingLog *log, uint32_t thread, WgLineIndex line, uint64_t address,
                               uint32_t axis, int64_t index, int64_t size);
