/* The Lanes view: one warp, line by line, with a column for each lane. */
#pragma once

#include "gpu/inspect/breakpoint.h"
#include "gpu/inspect/origin.h"
#include "ui/views/base/view.h"

#define WG_LANES_PAGE 4

/* What "Where did this come from?" is asked of, in the selected thread. */
typedef enum {
  WG_SUBJECT_DEFAULT, /* the selected element, or else what the line at the playhead makes */
  WG_SUBJECT_EFFECT,
  WG_SUBJECT_VARIABLE,
} WgSubjectKind;

typedef struct {
  WgSubjectKind kind;
  uint32_t number; /* of the effect, or the variable's index */
  uint32_t offset; /* in the variable */
} WgSubject;

typedef struct {
  gboolean shows_origin;
  uint32_t visit; /* to the selected line, from 1; 0 is whichever the playhead is at, or else the first */
  WgSubject subject;
} WgLanesOptions;

extern const WgView wg_lanes_view;

/* The journal that the view shows, with the selected thread and the playhead's step in @place. It is NULL
 * until a stage covers @state, and belongs to the stage. */
WgJournal *wg_lanes_view_get_place (const WgStage *stage, const WgViewState *state, WgStop *place);
/* Selects a thread, and moves the playhead to a step of its warp. */
void wg_lanes_view_go_to (const WgStage *stage, WgViewState *state, WgStop place);
/* Selects a thread, and keeps the playhead as far through its phase. */
void wg_lanes_view_select (const WgStage *stage, WgViewState *state, uint64_t block, uint32_t thread);
/* To the next step that is in no call made from this one; with @leaves, in this one's caller. FALSE if none
 * is. */
gboolean wg_lanes_view_step_over (const WgStage *stage, WgViewState *state, int32_t direction,
                                  gboolean leaves);

/* Turns to Lanes, and asks where an element came from. */
void wg_lanes_view_ask_about (WgViewState *state, uint32_t array, uint64_t element);
/* The WgOriginRow of the tree that is on show, or NULL. They belong to the stage. */
GArray *wg_lanes_view_get_origin (const WgStage *stage, const WgViewState *state);

/* The value of a variable that the source names at @location, for a tooltip. NULL if it names none. */
char *wg_lanes_view_explain_name (const WgStage *stage, const WgViewState *state, const char *name,
                                  WgLocation location);

static inline WgLanesOptions *
wg_lanes_options (const WgViewState *state)
{
  return (WgLanesOptions *) &state->options[WG_LANES_PAGE];
}
