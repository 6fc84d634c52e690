/* What one block did, warp by warp. A phase is what lies between two of the block's barriers. */
#pragma once

#include "gpu/model/array.h"
#include "gpu/model/dim3.h"
#include "gpu/model/location.h"

#define WG_NO_EVENT UINT32_MAX

typedef enum {
  WG_EVENT_LOAD,
  WG_EVENT_STORE,
  WG_EVENT_ATOMIC,
  WG_EVENT_BARRIER, /* the active lanes arrive at the barrier that ends the phase */
  WG_EVENT_LINE,    /* the warp turns to another source line, or to other lanes on the same one */
} WgEventKind;

/* The load, by the same thread, that a value was copied from unchanged. */
typedef struct {
  uint32_t event; /* WG_NO_EVENT if the value was computed, or loaded before the trace's window */
  uint32_t byte;  /* within that load's bytes */
} WgSource;

#define WG_MAX_INPUTS 4

/* The accesses, by the same thread, whose values a value was worked out from. As a rule they are loads. A
 * value that is stored in shared memory and also kept in a register counts as coming from that store. */
typedef struct {
  uint32_t
      count; /* above WG_MAX_INPUTS if they are more than that, or if lanes exchanged values on the way */
  uint32_t events[WG_MAX_INPUTS];
} WgInputs;

/* Only accesses to the launch's arrays are events. One whose lanes reach several arrays is one for each. */
typedef struct {
  WgEventKind kind;
  uint32_t warp;
  uint32_t phase;
  WgLocation location;
  uint32_t ptx_line;
  uint32_t repeat; /* how often this warp had this event, from this PTX line, earlier in the phase */
  uint32_t active; /* a bit for each lane */

  uint32_t array;
  uint32_t bytes;          /* a lane */
  uint32_t parts;          /* 1, or a vector's 2 or 4 */
  uint32_t skipped;        /* active lanes that were out of bounds or misaligned */
  const int64_t *offsets;  /* for each lane, in bytes from the array's start */
  const uint8_t *values;   /* @bytes for each lane: what it read, or what it left in memory */
  const WgSource *sources; /* for a store, @parts for each lane */
  const WgInputs *inputs;  /* for a store or an atomic, those of each lane's first part */
} WgEvent;

/* A value that the followed thread worked out from values that it loaded. */
typedef struct {
  uint32_t after_event; /* its warp's latest event */
  WgLocation location;
  WgElement element;
  uint64_t bits;
  WgSource sources[3]; /* those of its operands that came straight from loads */
} WgResult;

/* The box around the elements of one array that one phase read, or wrote. */
typedef struct {
  uint32_t array;
  gboolean written;
  uint64_t accesses; /* by lanes */
  uint64_t first[3]; /* slice, row and column */
  uint64_t last[3];
} WgExtent;

typedef struct {
  WgLocation barrier; /* nowhere for the last phase */
  uint32_t first_extent;
  uint32_t n_extents;
  uint32_t first_event;
  uint32_t n_events;  /* 0 outside the window */
  gboolean truncated; /* too long for a trace: each warp's first events are here, and some later stores */
} WgPhase;

/* A shared array as it was when the window began. */
typedef struct {
  uint32_t array;
  const uint8_t *values;
  const uint8_t *written; /* for each byte, whether the block had stored to it */
} WgSnapshot;

typedef struct {
  uint64_t block;
  uint32_t thread;      /* whose results to keep, or WG_NO_THREAD */
  uint32_t first_phase; /* the window starts here, and holds as many whole phases as fit */
  uint32_t max_events;  /* 0 is the default */
} WgTraceRequest;

/* Immutable and reference-counted. Every phase of the block is listed with its extents; those in the window
 * have their events too, in the order in which they ran: a warp runs until it has to wait. */
typedef struct {
  WgTraceRequest request;
  uint32_t n_warps;
  uint32_t end_phase; /* the first after the window */
  gboolean finished;  /* FALSE if the block was given up, as endless or deadlocked */
  GArray *phases;     /* of WgPhase */
  GArray *extents;    /* of WgExtent */
  GArray *events;     /* of WgEvent */
  GArray *results;    /* of WgResult */
  GArray *snapshots;  /* of WgSnapshot */
  uint32_t *busy;     /* for each warp, the lanes that touched global or shared memory in any phase */
  GPtrArray *storage; /* what the events and snapshots point into */
} WgTrace;

WgTrace *wg_trace_new (WgTraceRequest request, uint32_t n_warps);
WgTrace *wg_trace_ref (WgTrace *self);
void wg_trace_unref (WgTrace *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgTrace, wg_trace_unref)
