/* Runs a kernel at sizes that are not square and that its block does not divide, where many mistakes hide. */
#pragma once

#include "gpu/jobs/job.h"

typedef enum {
  WG_TRIAL_PASSED,
  WG_TRIAL_PARTLY_CHECKED,
  WG_TRIAL_NOT_COMPARED, /* its reference could not be used */
  WG_TRIAL_FAILED,
  WG_TRIAL_NOT_RUN,
  WG_N_TRIAL_OUTCOMES,
} WgTrialOutcome;

typedef struct {
  WgSettings settings; /* that give this launch */
  char *sizes;         /* "ROWS=5 COLUMNS=13" */
  WgTrialOutcome outcome;
  WgReport *report; /* if it failed, the first finding is an error */
  char *failure;    /* why it could not run, or could not be compared; or NULL */
} WgTrial;

/* Gives an array of WgTrial that have only their settings and sizes. It fails if the header names no size. */
GPtrArray *wg_plan_awkward_sizes (const WgExperiment *experiment, const WgSettings *given, GError **error);

/* Gives an array of WgTrial, blocking. @experiment was made with @settings. Nothing is timed, and progress
 * counts the trials. It fails if the header names no size, or if it is stopped. */
GPtrArray *wg_try_awkward_sizes (const WgExperiment *experiment, const WgSettings *settings,
                                 const WgJobOptions *options, GCancellable *cancellable, GError **error);

uint32_t wg_trials_count (const GPtrArray *trials, WgTrialOutcome outcome);
/* "3 of 7 awkward sizes fail." */
char *wg_trials_summarise (const GPtrArray *trials);
/* "No mistakes found", for example. */
const char *wg_trial_outcome_title (WgTrialOutcome outcome);
