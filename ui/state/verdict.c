/* What can honestly be said of the latest job, in words. */
#include "ui/state/verdict.h"

#include "gpu/base/error.h"

#include <glib/gi18n.h>

/* A launch that has no mistakes of its own gets no tick while something speaks against its program. */
static WgVerdict
judge_launch (const WgReport *report, const WgVerdict *program)
{
  WgVerdict launch = wg_verdict_of_report (report);
  if (program->title == NULL || (launch.kind == WG_VERDICT_MISTAKES && program->kind != WG_VERDICT_PENDING))
    return launch;

  g_autofree char *own = g_strdup_printf (_ ("This launch: %s."), launch.title);
  wg_verdict_clear (&launch);
  return (WgVerdict){ program->kind, g_strdup (program->title),
                      program->detail != NULL ? g_strjoin ("\n", program->detail, own, NULL)
                                              : g_strdup (own) };
}

WgVerdict
wg_verdict_make (WgRunController *runs)
{
  const WgRunStatus *status = wg_run_controller_get_status (runs);
  const WgReport *report = wg_run_controller_get_fresh_report (runs);

  if (status->needs_program_run && status->program.title != NULL)
    return (WgVerdict){ status->program.kind, g_strdup (status->program.title),
                        g_strdup (status->program.detail) };
  if (status->needs_program_run || status->needs_header)
    return (WgVerdict){ WG_VERDICT_PENDING, g_strdup (_ ("No launch to check yet")) };
  if (g_error_matches (status->error, WG_ERROR, WG_ERROR_UNFINISHED))
    return (WgVerdict){ WG_VERDICT_PARTLY_CHECKED, g_strdup (_ ("Could not finish checking")),
                        g_strdup (_ ("That is a limit of the simulator. The kernel may be right.")) };
  if (status->error != NULL)
    return (WgVerdict){ WG_VERDICT_NOT_RUN, g_strdup (_ ("Could not run")),
                        g_strndup (status->error->message, strcspn (status->error->message, "\n")) };
  if (status->refusal != NULL)
    return (WgVerdict){ WG_VERDICT_NOT_RUN, g_strdup (_ ("The launch was refused")),
                        g_strdup (_ ("Nothing ran, so nothing was checked.")) };
  if (report != NULL)
    return judge_launch (report, &status->program);
  if (status->stopped)
    return (WgVerdict){ WG_VERDICT_PENDING, g_strdup (_ ("Stopped")),
                        g_strdup (_ ("Nothing was checked. Press Run to start again.")) };
  return (WgVerdict){ WG_VERDICT_PENDING, g_strdup (_ ("Checking…")), NULL };
}

gboolean
wg_verdict_is_imminent (WgRunController *runs)
{
  const WgRunStatus *status = wg_run_controller_get_status (runs);
  return wg_run_controller_get_fresh_report (runs) == NULL && status->busy && !status->slow;
}
