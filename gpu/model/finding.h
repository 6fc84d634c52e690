/* One mistake, or one piece of advice, and where in the run it shows. */
#pragma once

#include "gpu/model/location.h"

#define WG_NO_THREAD UINT32_MAX

typedef enum {
  WG_FINDING_INVALID_LAUNCH,
  WG_FINDING_OUT_OF_BOUNDS,
  WG_FINDING_MISALIGNED,
  WG_FINDING_SHARED_RACE,
  WG_FINDING_GLOBAL_RACE,
  WG_FINDING_BARRIER_DIVERGENCE,
  WG_FINDING_UNINITIALIZED_READ,
  WG_FINDING_UNWRITTEN_OUTPUT,
  WG_FINDING_WRONG_RESULT,
  WG_FINDING_ASSERTION,
  WG_FINDING_DID_NOT_FINISH,
  WG_FINDING_FAILED_CALL,
  WG_FINDING_MISSING_WAIT,
  WG_FINDING_INVALID_SHUFFLE,
  WG_FINDING_DIVISION_BY_ZERO,
  WG_FINDING_WRONG_ADDRESS_SPACE,
  WG_FINDING_STACK_OVERFLOW,
  /* The rest are advice: first about code that may be wrong, and then about speed. */
  WG_FINDING_POSSIBLE_RACE,
  WG_FINDING_INNER_OVERRUN,
  WG_FINDING_CONDITIONAL_BARRIER,
  WG_FINDING_SHARED_ALIAS,
  WG_FINDING_LOST_ADDENDS,
  WG_FINDING_TYPE_MISMATCH,
  WG_FINDING_UNFILLED_CONSTANT,
  WG_FINDING_PARTIAL_OUTPUT,
  WG_FINDING_UNREAD_OUTPUT,
  WG_FINDING_SHORT_COPY,
  WG_FINDING_MEMSET_VALUE,
  WG_FINDING_EARLY_CLOCK,
  WG_FINDING_HANDLED_FAILURE,
  WG_FINDING_UNCOALESCED,
  WG_FINDING_BANK_CONFLICT,
  WG_FINDING_DIVERGENCE,
  /* An estimate gives these, where they cost a real share of the time. */
  WG_FINDING_SMALL_BLOCKS,
  WG_FINDING_FEW_BLOCKS,
  WG_FINDING_IDLE_LANES,
  WG_FINDING_LOCAL_MEMORY,
  WG_FINDING_DOUBLE_PRECISION,
  WG_FINDING_ATOMIC_CONTENTION,
  WG_N_FINDING_KINDS,
} WgFindingKind;

/* Something that one thread did. Blocks and threads are numbered as by wg_dim3_flatten. */
typedef struct {
  uint64_t block;
  uint32_t thread; /* WG_NO_THREAD if there is no such moment */
  uint32_t phase;  /* how many barriers the block had passed */
  WgLocation location;
} WgMoment;

typedef struct {
  WgFindingKind kind;
  WgLocation locations[2]; /* ascending */
  uint32_t n_locations;
  uint64_t count;
  char *message;
  uint32_t array;   /* index into the launch's arrays, or WG_NO_ARRAY */
  int64_t offset;   /* in bytes from its start */
  uint64_t address; /* of a bad access; it is not saved */
  WgMoment moment;
  WgMoment other;   /* the second thread of a race or a divided barrier */
  gboolean is_trap; /* an assertion that is a trap, and no assert; it is not saved */
} WgFinding;

/* A finding about no array and at no moment. @location may be nowhere. */
WgFinding wg_finding_make (WgFindingKind kind, WgLocation location);
/* Whether they are of one kind, about one array, and at the same locations. */
gboolean wg_finding_is_like (const WgFinding *self, const WgFinding *other);
const char *wg_finding_kind_name (WgFindingKind kind); /* "shared-race" */
gboolean wg_finding_kind_is_error (WgFindingKind kind);
gboolean wg_finding_kind_is_race (WgFindingKind kind);
gboolean wg_finding_kind_from_name (const char *name, WgFindingKind *kind);
