/* The headings of a step's two launches, when they lie side by side. Any thread may call this. */
#pragma once

#include "ui/lessons/lesson.h"

/* The author's name for it, or else "Original" or "Mended". It belongs to the step. */
const char *wg_pair_get_name (const WgLessonStep *step, WgSide side);

/* What sets @side apart from the other, such as "Bank passes: 64": the figure that the step compares, or else
 * the mistakes, or else the figure that differs most on @page. NULL if nothing differs. @step_runs has both
 * runs. It is plain text, which the caller frees. */
char *wg_pair_describe (const WgLessonStep *step, const WgStepRuns *step_runs, uint32_t page, WgSide side);
