/* The figures that a lesson names, such as "mended load-sectors", and the claims that it makes about them.
 * Any thread may call these. */
#pragma once

#include "gpu/jobs/recordings.h"
#include "ui/lessons/lesson.h"

typedef struct {
  gboolean known;
  double value;
  char *text;                /* NULL unless it is known */
  const WgReport *recorded;  /* the recorded run that it is from, or NULL */
  const char *estimated_for; /* the device, if it is from an estimate; it belongs to the run */
} WgFigure;

/* It fails only if @name is no figure for @step, with an error that names no file or line. Without
 * @step_runs, the figures of runs are not known. @figure must be all zeros, and the caller clears it. */
gboolean wg_figure_find (const char *name, const WgLessonStep *step, const WgStepRuns *step_runs,
                         WgFigure *figure, GError **error);
void wg_figure_clear (WgFigure *self);

/* Fails as wg_figure_find does; and, given @step_runs, if @claim does not hold. */
gboolean wg_claim_check (const char *claim, const WgLessonStep *step, const WgStepRuns *step_runs,
                         GError **error);

/* By its name, such as "strides" or "h200/strides"; NULL if there is none. */
const WgRecording *wg_recording_find_by_name (const char *name);
/* That name, with its GPU. The caller frees it. */
char *wg_recording_dup_name (const char *path);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WgFigure, wg_figure_clear)
