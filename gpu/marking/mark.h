/* What became of one submission. */
#pragma once

#include "gpu/marking/exercise.h"
#include "gpu/marking/submission.h"

/* A whole submission has the last of these that any of its sizes has. */
typedef enum {
  WG_OUTCOME_PASSED,
  WG_OUTCOME_SKIPPED,     /* a size that was not tried, after an earlier one had ended the marking */
  WG_OUTCOME_NOT_CHECKED, /* wholly or in part, for a limit of ours; someone should look at it */
  WG_OUTCOME_MISTAKES,
  WG_OUTCOME_TIME_LIMIT,
  WG_OUTCOME_MEMORY_LIMIT,
  WG_OUTCOME_DOES_NOT_FIT, /* it has no kernel that the header can launch */
  WG_OUTCOME_DOES_NOT_COMPILE,
  WG_OUTCOME_UNREADABLE,
  WG_N_OUTCOMES,
} WgOutcome;

typedef struct {
  const WgExerciseSize *size;
  WgOutcome outcome;
  WgReport *report; /* NULL if it did not run */
  char *failure;    /* why it did not, or was not wholly checked; or NULL. A student may see it. */
} WgAttempt;

typedef struct {
  const WgExercise *exercise;
  char *name;
  WgOutcome outcome;
  const WgAttempt *decisive; /* the first with that outcome */
  GArray *attempts;          /* a WgAttempt for each of the exercise's sizes */
} WgMark;

/* Runs @submission at each size, blocking, in a process of its own: `@program serve`. Whatever goes wrong
 * with that is an outcome. NULL only if it is stopped. The mark must not outlive @exercise. */
WgMark *wg_mark_submission (const WgExercise *exercise, const char *name, const WgSubmission *submission,
                            const char *program, GCancellable *cancellable);
/* For one that could not be loaded. */
WgMark *wg_mark_unreadable (const WgExercise *exercise, const char *name, const GError *cause);
void wg_mark_free (WgMark *self);

/* How many of the teacher's sizes, or of the awkward ones, there are; and in @n_passed how many it passed. */
uint32_t wg_mark_count (const WgMark *self, gboolean awkward, uint32_t *n_passed);

const char *wg_outcome_name (WgOutcome outcome);  /* "does-not-compile" */
const char *wg_outcome_title (WgOutcome outcome); /* "Does not compile" */

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgMark, wg_mark_free)
