/* A submission is compiled and simulated by a server of its own, as if on another computer. So it can read
 * only what it is sent, a crash ends nothing else, and it can be killed when it takes too much. */
#include "gpu/marking/mark.h"

#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/remote/connection.h"
#include "gpu/remote/request.h"

#include <glib/gi18n.h>

/* The simulator stops a launch at the time limit by itself, and says where. The process is killed only after
 * time for the launch, its reference and the compiler, which cannot be stopped in any other way. */
#define LIMITS_BEFORE_KILLING 3
#define MORE_BEFORE_KILLING_S 5

static const struct {
  const char *name;
  const char *title;
} outcomes[WG_N_OUTCOMES] = {
  [WG_OUTCOME_PASSED] = { "passed", N_ ("No mistakes found") },
  [WG_OUTCOME_SKIPPED] = { "skipped", N_ ("Not tried") },
  [WG_OUTCOME_NOT_CHECKED] = { "not-checked", N_ ("Not fully checked") },
  [WG_OUTCOME_MISTAKES] = { "mistakes", N_ ("Mistakes found") },
  [WG_OUTCOME_TIME_LIMIT] = { "time-limit", N_ ("Did not finish") },
  [WG_OUTCOME_MEMORY_LIMIT] = { "memory-limit", N_ ("Took too much memory") },
  [WG_OUTCOME_DOES_NOT_FIT] = { "does-not-fit", N_ ("Does not fit the launch") },
  [WG_OUTCOME_DOES_NOT_COMPILE] = { "does-not-compile", N_ ("Does not compile") },
  [WG_OUTCOME_UNREADABLE] = { "unreadable", N_ ("Could not be read") },
};

typedef struct {
  const WgExercise *exercise;
  WgConnection *connection;
  WgAttempt *attempt;
  int64_t start_us;
} Watch;

static void
enforce_limits (WgActivity activity G_GNUC_UNUSED, double fraction G_GNUC_UNUSED, void *data)
{
  Watch *watch = data;
  WgAttempt *attempt = watch->attempt;
  uint64_t max_bytes = watch->exercise->max_memory_bytes;
  double max_s = LIMITS_BEFORE_KILLING * watch->exercise->options.run.time_limit_s + MORE_BEFORE_KILLING_S;
  if (attempt->failure != NULL)
    return;

  if (wg_connection_measure_memory (watch->connection) > max_bytes) {
    attempt->outcome = WG_OUTCOME_MEMORY_LIMIT;
    attempt->failure = g_strdup_printf (_ ("Compiling and running it took more than %.0f MiB of memory."),
                                        (double) (max_bytes >> 20));
  } else if ((double) (g_get_monotonic_time () - watch->start_us) > max_s * G_USEC_PER_SEC) {
    attempt->outcome = WG_OUTCOME_TIME_LIMIT;
    attempt->failure = g_strdup_printf (_ ("Compiling and running it took more than %.0f s."), max_s);
  }
  if (attempt->failure != NULL)
    wg_connection_kill (watch->connection);
}

/* Such a message names a line of the header, says what is wrong, and then how to change the header. Only the
 * middle is for a student. */
static char *
describe_misfit (const char *message)
{
  char *fault = wg_text_find_match (message, ": error: (.*?\\.)(?: |$)");
  return fault != NULL ? fault : g_strdup (message);
}

static void
judge_failure (WgAttempt *attempt, const GError *error)
{
  gboolean does_not_fit = g_error_matches (error, WG_ERROR, WG_ERROR_HEADER) ||
                          g_error_matches (error, WG_ERROR, WG_ERROR_ARGUMENTS);
  attempt->outcome = g_error_matches (error, WG_ERROR, WG_ERROR_COMPILE) ? WG_OUTCOME_DOES_NOT_COMPILE
                     : does_not_fit                                      ? WG_OUTCOME_DOES_NOT_FIT
                                                                         : WG_OUTCOME_NOT_CHECKED;
  if (g_error_matches (error, WG_ERROR, WG_ERROR_CONNECTION))
    attempt->failure = g_strdup (_ ("The process that compiled and ran it ended without an answer."));
  else
    attempt->failure = does_not_fit ? describe_misfit (error->message) : g_strdup (error->message);
}

/* The reference's own note could quote the reference. */
static void
judge_report (WgAttempt *attempt, gboolean has_reference)
{
  const WgReport *report = attempt->report;
  if (wg_report_has_finding (report, WG_FINDING_DID_NOT_FINISH))
    attempt->outcome = WG_OUTCOME_TIME_LIMIT;
  else if (wg_report_has_errors (report))
    attempt->outcome = WG_OUTCOME_MISTAKES;
  else if (!report->complete)
    attempt->failure = g_strdup (_ ("Only some of the blocks were checked."));
  else if (has_reference && report->reference != WG_REFERENCE_MATCHES)
    attempt->failure = g_strdup (_ ("The result could not be compared with its reference."));
  else
    attempt->outcome = WG_OUTCOME_PASSED;
}

static void
try_size (const WgExercise *exercise, const WgSubmission *submission, WgConnection *connection,
          WgAttempt *attempt, GCancellable *cancellable)
{
  const WgExerciseSize *size = attempt->size;
  WgJobOptions options = exercise->options;
  options.skips_estimate = size->is_awkward;
  Watch watch = { exercise, connection, attempt, g_get_monotonic_time () };
  WgCall call = { WG_MESSAGE_RUN,
                  wg_request_make (submission->files, size->header, &size->settings, &options),
                  WG_MESSAGE_RESULT, .progress = enforce_limits, &watch };
  g_autoptr (GError) error = NULL;
  attempt->outcome = WG_OUTCOME_NOT_CHECKED;
  g_autoptr (WgMessage) result = wg_connection_call (connection, call, cancellable, &error);
  if (attempt->failure != NULL)
    return;

  if (result != NULL) {
    const char *json = NULL;
    g_variant_get_child (result->body, 0, "&s", &json);
    attempt->report = wg_connection_read_report (connection, json, &error);
    wg_connection_forget (connection, result->number);
  }
  if (attempt->report == NULL)
    judge_failure (attempt, error);
  else
    judge_report (attempt, exercise->experiment->reference != NULL);
}

static void
clear_attempt (void *data)
{
  WgAttempt *attempt = data;
  g_clear_pointer (&attempt->report, wg_report_unref);
  g_free (attempt->failure);
}

static WgMark *
new_mark (const WgExercise *exercise, const char *name)
{
  WgMark *self = g_new0 (WgMark, 1);
  self->exercise = exercise;
  self->name = g_strdup (name);
  self->attempts = g_array_new (FALSE, FALSE, sizeof (WgAttempt));
  g_array_set_clear_func (self->attempts, clear_attempt);
  for (guint i = 0; i < exercise->sizes->len; i++)
    g_array_append_vals (self->attempts, &(WgAttempt){ exercise->sizes->pdata[i], WG_OUTCOME_SKIPPED }, 1);
  return self;
}

static WgMark *
conclude (WgMark *self)
{
  for (guint i = 0; i < self->attempts->len; i++) {
    const WgAttempt *attempt = &g_array_index (self->attempts, WgAttempt, i);
    if (self->decisive == NULL || attempt->outcome > self->outcome) {
      self->outcome = attempt->outcome;
      self->decisive = attempt;
    }
  }
  return self;
}

WgMark *
wg_mark_submission (const WgExercise *exercise, const char *name, const WgSubmission *submission,
                    const char *program, GCancellable *cancellable)
{
  g_autoptr (WgMark) self = new_mark (exercise, name);
  g_autoptr (GError) error = NULL;
  g_autoptr (WgConnection) connection =
      wg_connection_open ((const char *[]){ program, "serve", NULL }, "warpglass", NULL, &error);
  if (connection == NULL)
    judge_failure (&g_array_index (self->attempts, WgAttempt, 0), error);

  for (guint i = 0; connection != NULL && i < self->attempts->len; i++) {
    WgAttempt *attempt = &g_array_index (self->attempts, WgAttempt, i);
    try_size (exercise, submission, connection, attempt, cancellable);
    /* These would only repeat. */
    if (attempt->outcome > WG_OUTCOME_MISTAKES || !wg_connection_is_open (connection) ||
        g_cancellable_is_cancelled (cancellable))
      break;
  }
  return g_cancellable_is_cancelled (cancellable) ? NULL : conclude (g_steal_pointer (&self));
}

WgMark *
wg_mark_unreadable (const WgExercise *exercise, const char *name, const GError *cause)
{
  WgMark *self = new_mark (exercise, name);
  WgAttempt *first = &g_array_index (self->attempts, WgAttempt, 0);
  first->outcome = WG_OUTCOME_UNREADABLE;
  first->failure = g_utf8_make_valid (cause->message, -1);
  return conclude (self);
}

void
wg_mark_free (WgMark *self)
{
  g_free (self->name);
  g_array_unref (self->attempts);
  g_free (self);
}

uint32_t
wg_mark_count (const WgMark *self, gboolean awkward, uint32_t *n_passed)
{
  uint32_t count = 0;
  *n_passed = 0;
  for (guint i = 0; i < self->attempts->len; i++) {
    const WgAttempt *attempt = &g_array_index (self->attempts, WgAttempt, i);
    count += attempt->size->is_awkward == awkward;
    *n_passed += attempt->size->is_awkward == awkward && attempt->outcome == WG_OUTCOME_PASSED;
  }
  return count;
}

const char *
wg_outcome_name (WgOutcome outcome)
{
  return outcomes[outcome].name;
}

const char *
wg_outcome_title (WgOutcome outcome)
{
  return _ (outcomes[outcome].title);
}
