/* What `warpglass inspect` has found, as text and as JSON. */
#pragma once

#include "gpu/inspect/origin.h"

/* One thread, at its journal's goal. */
typedef struct {
  WgJournal *journal; /* or NULL */
  uint32_t thread;
  WgLocation location;
  uint64_t visit; /* that was asked for, or 0 */
} WgSight;

typedef struct {
  const WgDebuggee *debuggee;
  uint64_t block;           /* that was selected */
  const WgFinding *finding; /* or NULL */
  WgSight sights[2];        /* the second is the other thread of a race */
  GArray *origin;           /* of WgOriginRow, or NULL */
} WgInspection;

char *wg_inspection_format (const WgInspection *self);
char *wg_inspection_to_json (const WgInspection *self);
void wg_inspection_clear (WgInspection *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WgInspection, wg_inspection_clear)
