/* shared-race, global-race and possible-race: all that follows from who touched a location before. */
#pragma once

#include "gpu/engine/checks/fences.h"
#include "gpu/engine/checks/finding-log.h"
#include "gpu/engine/checks/shadow.h"

/* A read that need not be stamped unless its array is written before the next barrier. */
typedef struct {
  const WgPattern *pattern;
  const WgRepeats *repeats; /* or NULL */
  int32_t base;
  uint32_t time;
  WgTraits traits;
  uint16_t line;
  uint8_t warp;
  uint8_t kind;
} WgPendingRead;

#define WG_MAX_PENDING_READS 4096

typedef struct {
  WgShadow *shadow; /* a global array's is the run's; a shared array's is this worker's own */
  gboolean is_shared;

  /* The rest is about a shared array in the block in hand. */
  uint64_t n_written;
  uint32_t write_time;
  int64_t first_written; /* the offsets between which this phase's writes lie */
  int64_t last_written;
  WgLineIndex write_line; /* if they all come from one; otherwise 0 */
  uint32_t read_time;     /* of the latest that was stamped */
  WgPendingRead *pending;
  uint32_t n_pending;
} WgWatchedArray;

/* What the check finds that it cannot judge with the records that it has been keeping. */
typedef enum {
  WG_NEEDS_NOTHING,
  WG_NEEDS_ALL_READS,
  WG_NEEDS_VALUES, /* a thread has read what nothing wrote, which matters only if it uses that */
} WgNeed;

typedef struct {
  WgShadow *const *shadows;   /* for each of the launch's arrays */
  gboolean has_fences;        /* or accesses that acquire or release */
  gboolean has_partial_order; /* those, or barriers for a part of the block */
  GHashTable *signals;        /* as for wg_fences_new */
} WgRacesSetup;

typedef struct {
  WgFindingLog *log;
  WgOrder order;
  WgFences *fences; /* or NULL */
  gboolean has_partial_order;
  gboolean has_waited; /* the block has tested what an atomic or a volatile load gave it */
  WgNeed need;         /* once it is set, the findings are void */
  WgWatchedArray *arrays;
} WgRaces;

void wg_races_init (WgRaces *self, WgFindingLog *log, const WgRacesSetup *setup);
void wg_races_clear (WgRaces *self);

void wg_races_begin_block (WgRaces *self);
void wg_races_pass_barrier (WgRaces *self);
/* Lets go of every pattern that it was shown. */
void wg_races_forget_patterns (WgRaces *self);

void wg_races_examine_read (WgRaces *self, const WgAccess *access);
void wg_races_examine_write (WgRaces *self, const WgAccess *access);
void wg_races_stamp_pending (WgRaces *self, WgWatchedArray *array);

/* Most shared reads are of a tile that was filled before the last barrier, and then cost next to nothing. */
WG_HOT gboolean
wg_races_is_settled (const WgRaces *self, const WgWatchedArray *array, int64_t first, int64_t end)
{
  return array->n_written >= array->shadow->n_granules &&
         (array->write_time < self->order.barrier || first > array->last_written ||
          end <= array->first_written);
}

WG_HOT void
wg_races_put_off_read (WgRaces *self, WgWatchedArray *array, const WgAccess *access, const WgRepeats *repeats)
{
  if (array->n_pending == WG_MAX_PENDING_READS)
    wg_races_stamp_pending (self, array);
  array->pending[array->n_pending++] = (WgPendingRead){
    access->pattern, repeats,      (int32_t) access->base, self->order.now,
    access->traits,  access->line, access->warp,           access->kind,
  };
}

/* Observes a shared load and its @repeats, unless one of them must be examined. */
WG_HOT gboolean
wg_races_observe_settled_reads (WgRaces *self, const WgAccess *access, const WgRepeats *repeats)
{
  WgWatchedArray *array = &self->arrays[access->array];
  const WgPattern *pattern = access->pattern;
  if (!wg_races_is_settled (self, array, access->base + repeats->lowest + pattern->lowest,
                            access->base + repeats->highest + pattern->highest + pattern->bytes))
    return FALSE;
  wg_races_put_off_read (self, array, access, repeats);
  return TRUE;
}

WG_HOT void
wg_races_observe (WgRaces *self, const WgAccess *access)
{
  WgWatchedArray *array = &self->arrays[access->array];
  if (wg_access_kind_writes (access->kind)) {
    if (array->is_shared || array->shadow->tracks_writes)
      wg_races_examine_write (self, access);
    return;
  }
  if (!array->is_shared) {
    if (array->shadow->tracks_reads)
      wg_races_examine_read (self, access);
    return;
  }

  if (!wg_races_is_settled (self, array, access->base + access->pattern->lowest,
                            access->base + access->pattern->highest + access->pattern->bytes))
    wg_races_examine_read (self, access);
  wg_races_put_off_read (self, array, access, NULL);
}

/* Whether two accesses that nothing orders are a mistake. */
typedef enum {
  WG_CLASH_NONE,
  WG_CLASH_RACE,
  WG_CLASH_PLAIN_LOCK, /* a race too: a lock that is tested and then taken, with no atomic */
  /* The rest are advice. */
  WG_CLASH_TEST_AND_SET,
  WG_CLASH_EQUAL_DATA,
  WG_CLASH_PUT_BACK,
  WG_CLASH_NOT_ACQUIRED,
} WgClash;

/* races-messages.c */
void wg_races_report (WgRaces *self, WgClash clash, const WgAccess *access, int64_t offset, WgStamp later,
                      WgStamp earlier);
