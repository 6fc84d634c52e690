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

/* How an earlier launch of the program made one of the inputs. */
typedef struct {
  const char *value; /* that input's text */
  uint64_t address;
  uint32_t index; /* of the launch */
  WgLaunch *launch;
  GArray *rows; /* of WgOriginRow */
} WgEarlierOrigin;

typedef struct {
  const WgDebuggee *debuggee;
  uint64_t block;           /* that was selected */
  const WgFinding *finding; /* or NULL */
  WgSight sights[2];        /* the second is the other thread of a race */
  GArray *origin;           /* of WgOriginRow, or NULL */
  GArray *earlier;          /* of WgEarlierOrigin, or NULL */
  gboolean matches;         /* the expected buffer, so there is nothing to show */
} WgInspection;

char *wg_inspection_format (const WgInspection *self);
char *wg_inspection_to_json (const WgInspection *self);
void wg_inspection_clear (WgInspection *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WgInspection, wg_inspection_clear)
