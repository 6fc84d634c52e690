/* What the Lanes view keeps in a stage, and where in it the playhead is. */
#pragma once

#include "gpu/inspect/origin.h"
#include "gpu/model/trace.h"
#include "ui/views/lanes/lanes.h"

/* A playhead names a step by its phase, and how far through that it is. Until the warp has been recorded,
 * these stand for the phase, and `within` is a position on the bar or a step's share of 2³². */
#define WG_AWAITS_POSITION UINT32_MAX
#define WG_AWAITS_STEP (UINT32_MAX - 1)

/* What decides the moment. Each of the selection's parts overrules the playhead, and a step drops them all.
 */
typedef enum {
  WG_AIM_PLAYHEAD,
  WG_AIM_LINE,
  WG_AIM_FINDING,
  WG_AIM_ELEMENT, /* whose origin is shown */
} WgAim;

typedef struct {
  /* One of the first two is set, once the view has been shown. */
  WgDebuggee *debuggee;
  char *problem;
  WgEvent *lines; /* one for each of the module's, to stand for the moment */

  WgViewState state; /* that it was loaded for */
  WgJournal *journal;
  WgStop aimed;     /* where the selection leads; no thread if nowhere */
  WgJournal *other; /* of a finding's second thread, or NULL */
  GArray *origin;   /* of WgOriginRow, or NULL */
  uint32_t origin_step;
} WgLanesRecording;

/* The moment on show. While a stage loads, it is the nearest that this one has. */
typedef struct {
  const WgLanesRecording *recording;
  const WgJournal *journal; /* NULL if there is nothing to show */
  uint32_t number;
  const WgWarpStep *step;
  uint32_t lane;
} WgLanesMoment;

/* recording.c. These four are as in WgView. */
void *wg_lanes_load (const WgStage *stage, const WgViewState *state, const WgViewport *viewport,
                     void *earlier, GCancellable *cancellable, GError **error);
gboolean wg_lanes_covers (const WgStage *stage, const WgViewState *state, const WgViewport *viewport);
void wg_lanes_settle (const WgStage *stage, WgViewState *state);
void wg_lanes_free (void *recording);
WgLanesMoment wg_lanes_get_moment (const WgStage *stage, const WgViewState *state);
/* The stage's journal, if it is of the selected warp. */
WgJournal *wg_lanes_get_journal (const WgStage *stage, const WgViewState *state);
uint32_t wg_lanes_get_thread (const WgStage *stage, const WgViewState *state);

/* timeline.c. A time is a step's number and a fraction. */
extern const WgTimeline wg_lanes_timeline;
double wg_lanes_get_time (const WgJournal *journal, WgPlayhead playhead);
WgPlayhead wg_lanes_make_playhead (const WgJournal *journal, double time);
/* Drops the parts of the selection that overrule the playhead. */
void wg_lanes_release (WgViewState *state);

/* text.c. As in WgView. */
char *wg_lanes_caption (const WgStage *stage, const WgViewState *state);
void wg_lanes_describe (const WgStage *stage, const WgViewState *state, GArray *notes);
/* "wait at the barrier on line 9". The caller frees it. */
char *wg_lanes_describe_wait (const WgJournal *journal, const WgWait *wait);
/* The step's first effect of a @kind, or NULL. */
const WgEffect *wg_lanes_find_effect (const WgJournal *journal, uint32_t step, WgEffectKind kind);
