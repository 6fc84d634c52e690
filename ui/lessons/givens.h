/* The picture beside a question that is still open: what a launch is given, and nothing of what comes of it.
 * Any thread may call this. */
#pragma once

#include "ui/lessons/lesson.h"

/* A question about a recorded chart is not about the step's launch, so it has no such picture. */
gboolean wg_givens_apply_to (const WgLessonStep *step);

/* The grid, a block and the arrays. If @state's view shows one access, it is the array alone, with the lanes
 * on the elements that they ask for. @stage is NULL if the launch was refused. The caller frees the scene. */
WgScene *wg_givens_draw (const WgLessonStep *step, const WgReport *report, const WgStage *stage,
                         const WgViewState *state, const WgViewport *viewport);
