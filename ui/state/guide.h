/* Leads the window through a lesson, by setting its document and playback to each step. Main thread only.
 *
 * Signals:
 *   changed     its state
 *   step-shown  (const WgLessonStep *step) the Timing page should follow this step; NULL once the lesson is
 * closed */
#pragma once

#include "ui/lessons/lesson.h"
#include "ui/state/playback.h"

#define WG_TYPE_GUIDE (wg_guide_get_type ())
G_DECLARE_FINAL_TYPE (WgGuide, wg_guide, WG, GUIDE, GObject)

typedef struct {
  WgLesson *lesson; /* NULL while none is open, and so is the step */
  const WgLessonStep *step;
  uint32_t index;
  gboolean asking; /* the step's question has not been revealed */
  WgSide side;     /* that the document holds */
  gboolean side_by_side;
  gboolean placing;      /* the step's selection and playhead are yet to be set */
  WgStepRuns *step_runs; /* NULL until the step's own launches have been simulated, or if they cannot be */
  char *problem;         /* why the latest lesson could not be opened, or NULL */
} WgGuideState;

WgGuide *wg_guide_new (WgDocument *document, WgRunController *runs, WgPlayback *playback);
const WgGuideState *wg_guide_get_state (WgGuide *self);

/* Whether no lesson is being read, and no figure is being worked out. */
gboolean wg_guide_is_settled (WgGuide *self);

/* Whether a question is open that hides the views and the charts. */
gboolean wg_guide_hides_view (WgGuide *self);

/* A file that cannot be read sets the problem, and changes nothing else. */
void wg_guide_open (WgGuide *self, GFile *file);
/* Reads the open lesson again, if it is @file, and stays where it is. */
void wg_guide_refresh (WgGuide *self, GFile *file);
void wg_guide_close (WgGuide *self);
void wg_guide_dismiss_problem (WgGuide *self);

/* The answer to a question counts as a step of its own. */
gboolean wg_guide_can_move (WgGuide *self, int32_t direction);
void wg_guide_move (WgGuide *self, int32_t direction);
/* Undoes whatever the user has changed since the step began. */
void wg_guide_put_back (WgGuide *self);

/* Shows one of the step's two launches, or both. It must have a mended one. The user's constants and dims go
 * along. */
void wg_guide_show (WgGuide *self, WgSide side, gboolean side_by_side);
/* What showing @side would run now. The caller clears it. */
WgSetup wg_guide_make_setup (WgGuide *self, WgSide side);
/* Puts @playback, which has a stage, at the step's selection and playhead. */
void wg_guide_place (WgGuide *self, WgPlayback *playback);

/* The window's state, as a new step without its chart, which the caller frees; NULL while it has no finished
 * run. */
WgLessonStep *wg_guide_capture_step (WgGuide *self);

/* The open lesson and its step. Restoring them leaves the document and the playback as they are. */
void wg_guide_capture (WgGuide *self, GKeyFile *keys);
void wg_guide_restore (WgGuide *self, GKeyFile *keys);
