/* What a lesson's PDF and its web page both need of a step: its runs, checked, and what its picture shows.
 * Any thread may call these. */
#pragma once

#include "ui/lessons/lesson.h"

/* Runs the step at @index, blocking. Each claim that does not hold, and each image that cannot be shown, adds
 * a line to @complaints. An error names the step's line. The caller frees the runs. */
WgStepRuns *wg_step_picture_run (const WgLesson *lesson, uint32_t index, GString *complaints,
                                 GCancellable *cancellable, GError **error);

/* Whether it shows two pictures, once any question is answered. */
gboolean wg_step_picture_is_pair (const WgLessonStep *step);

/* Sets @state to what the step shows of @run, paused. It blocks, and the caller unrefs the stage. */
WgStage *wg_step_picture_load_stage (const WgLessonStep *step, WgRun *run, const WgViewport *viewport,
                                     WgViewState *state, GCancellable *cancellable, GError **error);

/* The chart of a step on the Timing page; a Why chart is of the launch that is @shown. It borrows @own, an
 * empty array, for the reports of @step_runs. */
WgChart wg_step_picture_get_chart (const WgLessonStep *step, const WgStepRuns *step_runs, WgSide shown,
                                   GPtrArray *own);
