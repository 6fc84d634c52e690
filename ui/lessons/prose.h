/* A lesson's sentences, with their figures filled in. Any thread may call this, and the caller frees the
 * results. */
#pragma once

#include "ui/lessons/lesson.h"

/* What the sentences formatted so far drew on. Start with all zeros. */
typedef struct {
  gboolean uses_run;
  const WgReport *recorded;  /* or NULL */
  const char *estimated_for; /* a device's name, or NULL */
  uint32_t n_unknown;
} WgProseSources;

/* Pango markup. A figure of a run is "…" without @step_runs, and any that cannot be had is "?". It fails
 * as wg_figure_find does, and sets the error's line to that of @text, counted from 1. */
char *wg_prose_format (const char *text, const WgLessonStep *step, const WgStepRuns *step_runs,
                       WgProseSources *sources, GError **error);

/* The small print: where the figures are from, and the lesson's note. It is plain text, and may be empty. */
char *wg_prose_describe_sources (const WgProseSources *self, const WgLesson *lesson);

/* Escapes typed text for a lesson file: braces that are no figure are doubled, and a line that would open a
 * section is indented. */
char *wg_prose_escape (const char *text, const WgLessonStep *step);
