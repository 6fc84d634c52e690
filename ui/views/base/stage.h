/* The slow part of drawing, done ahead on a worker: all that the views need to draw one state of one run. */
#pragma once

#include "ui/views/base/schedule.h"
#include "ui/views/base/view-state.h"

typedef struct WgScript WgScript;

/* The maps that cost a run extra, and so are recorded only while a view shows them. */
typedef enum {
  WG_EXTRA_READS = 1 << 0,      /* how often each element is read */
  WG_EXTRA_BLOCK_RUNS = 1 << 1, /* where and when a GPU ran each block */
} WgExtras;

/* Immutable and reference-counted, so any thread may read it. wg_views_load_stage makes one. */
typedef struct {
  WgRun *run;
  WgScript *script;         /* of the block in focus; NULL if that cannot be traced */
  WgTrace *trace;           /* the script's, or NULL */
  char *why_no_trace;       /* set if those two are NULL */
  WgSchedule *schedule;     /* NULL until a state needs WG_EXTRA_BLOCK_RUNS */
  void *data[WG_MAX_PAGES]; /* what each view has loaded for itself, at the number of its page */
} WgStage;

/* The block that captions, the inspector and outlines are about: the selected one, or else the one that
 * plays. A trace takes a while, so while the playhead is ahead of the stage, that is the block that the stage
 * has. */
uint64_t wg_stage_shown_block (const WgStage *self, const WgViewState *state);

/* The block that plays at @position, and the other way round. The order is the run's seed's, or with
 * state->hardware_order the GPU's. */
uint64_t wg_stage_block_at (const WgStage *self, const WgViewState *state, uint64_t position);
uint64_t wg_stage_position_of (const WgStage *self, const WgViewState *state, uint64_t block);
/* Moves @block to the one that plays next (@direction 1) or before (-1). FALSE at the grid's ends. */
gboolean wg_stage_find_neighbour (const WgStage *self, const WgViewState *state, int32_t direction,
                                  uint64_t *block);
