/* Weighs a program's build, its end, its own words and its findings, the gravest first. */
#include "ui/state/program-verdict.h"

#include "gpu/base/error.h"
#include "gpu/base/text.h"

#include <glib/gi18n.h>

/* A shell's status for a program that a signal has ended is this plus the signal's number. */
#define SIGNAL_STATUS 128
#define LAST_SIGNAL 31

static WgVerdict
make (WgVerdictKind kind, const char *title, char *detail)
{
  return (WgVerdict){ kind, g_strdup (title), detail };
}

/* The first line that is about a line of code, without that file's folder; or else the very first. */
static char *
abridge (const GError *error)
{
  char *line = wg_text_find_match (error->message, "([^/\\n]*: error: .*)");
  return line != NULL ? line : g_strndup (error->message, strcspn (error->message, "\n"));
}

static WgVerdict
judge_error (const GError *error)
{
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return make (WG_VERDICT_PARTLY_CHECKED, _ ("The program was stopped"), NULL);
  return make (WG_VERDICT_NOT_RUN,
               g_error_matches (error, WG_ERROR, WG_ERROR_COMPILE) ? _ ("The build failed")
                                                                   : _ ("The program could not be run"),
               abridge (error));
}

static WgVerdict
judge_execution (const WgProgramSessionState *state)
{
  const WgExecution *execution = state->execution;
  int signal_number = execution->status - SIGNAL_STATUS;
  if (state->failed_test != NULL)
    return make (WG_VERDICT_MISTAKES, _ ("The program reports a failure"),
                 g_strdup_printf (_ ("It printed “%s”."), state->failed_test));
  if (signal_number > 0 && signal_number <= LAST_SIGNAL)
    return make (WG_VERDICT_MISTAKES, _ ("The program crashed"),
                 g_strdup_printf (_ ("The program was ended by a signal: %s."), g_strsignal (signal_number)));
  if (execution->status != 0)
    return make (WG_VERDICT_MISTAKES, _ ("The program reports a failure"),
                 g_strdup_printf (_ ("The program ended with status %d."), execution->status));
  if (wg_execution_has_errors (execution))
    return make (WG_VERDICT_MISTAKES, _ ("The program has mistakes"),
                 g_strdup (_ ("Its output lists them.")));
  if (execution->error != NULL)
    return judge_error (execution->error);
  if (state->is_output_cut)
    return make (WG_VERDICT_PARTLY_CHECKED, _ ("Partly checked"),
                 g_strdup (_ ("The program printed more than is shown.")));
  return (WgVerdict){ 0 };
}

WgVerdict
wg_verdict_of_program (const WgProgramSessionState *state)
{
  if (state->is_stale && state->project != NULL)
    return make (WG_VERDICT_PENDING, _ ("Out of date"),
                 g_strdup (_ ("A file has changed since the program was built.")));
  if (state->is_stale)
    return (WgVerdict){ 0 };
  if (state->error != NULL)
    return judge_error (state->error);
  return state->execution != NULL ? judge_execution (state) : (WgVerdict){ 0 };
}
