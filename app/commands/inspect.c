/* `warpglass inspect`: one thread's variables at a line or at a finding, and where a value came from. */
#include "app/commands/commands.h"
#include "app/commands/inspect-origin.h"
#include "app/commands/program-launch.h"
#include "app/commands/view-options.h"
#include "gpu/base/error.h"
#include "gpu/inspect/breakpoint.h"
#include "gpu/inspect/moment.h"

#include <glib/gi18n.h>

/* One block is run again, so the launch itself need not be finished unless its findings or results are
 * wanted. */
#define BUDGET_S 0.25

typedef struct {
  char *line;
  gint64 visit;
  char *block;
  char *thread;
  char *condition;
  char *origin;
  char *expectation;
  int32_t finding;
  int32_t launch;
  gboolean as_json;

  WgExecution *execution; /* of a whole program */
  uint32_t launch_index;
  WgReport *comparison; /* with the expected buffer */
} Request;

static void
clear_request (Request *self)
{
  g_free (self->line);
  g_free (self->block);
  g_free (self->thread);
  g_free (self->condition);
  g_free (self->origin);
  g_free (self->expectation);
  g_clear_pointer (&self->execution, wg_execution_free);
  g_clear_pointer (&self->comparison, wg_report_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Request, clear_request)

static gboolean refuse (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

static gboolean
refuse (GError **error, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (WG_ERROR, WG_ERROR_USAGE, format, arguments));
  va_end (arguments);
  return FALSE;
}

static gboolean
check_request (const Request *self, GError **error)
{
  uint32_t n_places = (self->line != NULL) + (self->finding != G_MININT32) + (self->expectation != NULL);

  if (n_places > 1 || (n_places == 0 && self->origin == NULL))
    return refuse (
        error, "%s",
        _ ("Say where to look, with one of --line, --finding and --expect; or name an element with --origin."));
  if (self->visit < 1)
    return refuse (error, "%s", _ ("--visit counts from 1."));
  if (self->launch < 0)
    return refuse (error, "%s",
                   _ ("--launch takes the number of one of a whole program’s launches, from 1."));
  if (self->condition != NULL && (self->line == NULL || self->visit != 1))
    return refuse (error, "%s", _ ("--when needs --line, and finds the visit itself."));
  return self->condition == NULL || wg_condition_check (self->condition, error);
}

static WgRun *
run_launch (Request *self, WgOptions *options, int argc, char **argv, GError **error)
{
  gboolean is_program = argc >= 2 && wg_program_launch_recognise (argv[1]);
  gboolean has_mistakes = FALSE;

  options->job.skip_timing = options->job.skips_estimate = TRUE;
  options->job.skips_closer_look = self->line != NULL && !is_program;
  if (self->line != NULL && self->origin == NULL && options->job.run.budget_s == 0)
    options->job.run.budget_s = BUDGET_S;
  if (is_program)
    return wg_program_launch_run_keeping (options, argv[1], (const char *const *) argv + 2,
                                          (uint32_t) self->launch, &has_mistakes, &self->execution,
                                          &self->launch_index, error);
  if (self->launch != 0) {
    refuse (error, "%s", _ ("--launch takes the number of one of a whole program’s launches, from 1."));
    return NULL;
  }

  g_autoptr (WgExperiment) experiment = wg_options_load_argument (options, argc, argv, error);
  return experiment != NULL ? wg_options_run (options, experiment, error) : NULL;
}

/* The file that @name means: by its name in messages, its path, or its last part. */
static const char *
find_file (const WgKernel *kernel, const char *name)
{
  g_autoptr (GFile) named = g_file_new_for_commandline_arg (name);
  g_autofree char *tail = g_strconcat ("/", name, NULL);
  const char *found = NULL;

  for (guint i = 0; i < kernel->module->sources->len; i++) {
    const WgSourceFile *source = kernel->module->sources->pdata[i];
    g_autofree char *path = source->file != NULL ? g_file_get_parse_name (source->file) : g_strdup ("");
    if (g_str_equal (source->name, name) || (source->file != NULL && g_file_equal (source->file, named)))
      return source->name;
    found = found == NULL && g_str_has_suffix (path, tail) ? source->name : found;
  }
  return found;
}

static gboolean
parse_line (const WgDebuggee *debuggee, const char *text, WgLocation *location, GError **error)
{
  const WgKernel *kernel = debuggee->launch->kernel;
  const char *colon = strrchr (text, ':');
  g_autofree char *name = colon != NULL ? g_strndup (text, colon - text) : NULL;
  const char *file = name != NULL ? find_file (kernel, name) : kernel->file_name;
  guint64 line = 0;

  if (!g_ascii_string_to_unsigned (colon != NULL ? colon + 1 : text, 10, 1, UINT32_MAX, &line, NULL))
    return refuse (error, _ ("--line cannot be “%s”. Give a number, such as 12 or tile.cuh:12."), text);
  if (file == NULL)
    return refuse (error, _ ("The kernel is not compiled from a file called “%s”."), name);

  *location = wg_location_make (file, (uint32_t) line);
  WgLocation code = wg_debuggee_find_code (debuggee, *location);
  if (code.line == 0)
    return refuse (error, _ ("The kernel has no code on or after line %s."),
                   wg_location_format_line (*location, kernel->file_name));
  if (code.line != line)
    return refuse (error, _ ("The kernel has no code on line %s. The next line with any is %u."),
                   wg_location_format_line (*location, kernel->file_name), code.line);
  return TRUE;
}

/* Moves @sight to the first moment, from its own warp on, at which the condition holds on its line. */
static gboolean
find_condition (const Request *self, WgDebuggee *debuggee, WgSight *sight, uint64_t block, GError **error)
{
  GCancellable *interrupt = wg_terminal_get_interrupt ();
  g_autoptr (GArray) breakpoints = g_array_new (FALSE, FALSE, sizeof (WgBreakpoint));
  g_autoptr (WgJournal) first = wg_journal_record (debuggee, block, sight->thread / WG_WARP_LANES,
                                                   (WgGoal){ WG_GOAL_STEP }, interrupt, error);
  WgStop stop = { block, sight->thread, WG_NO_STEP };

  g_array_append_vals (breakpoints, (&(WgBreakpoint){ sight->location, self->condition }), 1);
  if (first == NULL || !wg_breakpoints_find (breakpoints, first, stop, 1, &stop, interrupt, error))
    return FALSE;
  if (stop.thread == WG_NO_THREAD)
    return refuse (error, _ ("“%s” holds in no thread that reaches that line."), self->condition);

  sight->thread = stop.thread;
  sight->visit = 0;
  WgGoal goal = { WG_GOAL_STEP, stop.step, stop.thread % WG_WARP_LANES, sight->location };
  sight->journal =
      wg_journal_record (debuggee, stop.block, stop.thread / WG_WARP_LANES, goal, interrupt, error);
  return sight->journal != NULL;
}

static gboolean
look_at_line (const Request *self, WgDebuggee *debuggee, WgInspection *inspection, GError **error)
{
  WgSight *sight = &inspection->sights[0];
  uint64_t thread = 0;

  if (!parse_line (debuggee, self->line, &sight->location, error) ||
      (self->thread != NULL && !wg_view_options_parse_index ("--select-thread", self->thread,
                                                             debuggee->launch->block, &thread, error)))
    return FALSE;
  sight->thread = (uint32_t) thread;
  sight->visit = (uint64_t) self->visit;
  if (self->condition != NULL)
    return find_condition (self, debuggee, sight, inspection->block, error);

  WgGoal goal = { WG_GOAL_VISIT, sight->visit, sight->thread % WG_WARP_LANES, sight->location };
  sight->journal = wg_journal_record (debuggee, inspection->block, sight->thread / WG_WARP_LANES, goal,
                                      wg_terminal_get_interrupt (), error);
  return sight->journal != NULL;
}

static gboolean
choose_finding (Request *self, const WgRun *run, WgInspection *inspection, GError **error)
{
  if (self->expectation != NULL &&
      (self->comparison = wg_inspection_compare (run, self->expectation, error)) == NULL)
    return FALSE;

  const GArray *findings = (self->comparison != NULL ? self->comparison : run->report)->findings;
  inspection->matches = self->comparison != NULL && findings->len == 0;
  if (self->comparison != NULL) {
    inspection->finding = inspection->matches ? NULL : &g_array_index (findings, WgFinding, 0);
    return TRUE;
  }
  if (self->finding == G_MININT32)
    return TRUE;
  if (findings->len == 0)
    return refuse (error, "%s", _ ("This run has no findings. Leave out --finding."));
  if (self->finding < 1 || (guint) self->finding > findings->len)
    return refuse (error, _ ("--finding cannot be %d. Give a number from 1 to %u."), self->finding,
                   findings->len);
  inspection->finding = &g_array_index (findings, WgFinding, self->finding - 1);
  return TRUE;
}

static gboolean
look_at_finding (WgDebuggee *debuggee, WgInspection *inspection, GError **error)
{
  const WgFinding *finding = inspection->finding;
  const WgMoment moments[] = { finding->moment, finding->other };
  if (finding->moment.thread == WG_NO_THREAD && finding->kind != WG_FINDING_WRONG_RESULT)
    return refuse (error, _ ("That finding is about no one thread: %s"), finding->message);

  for (size_t i = 0; i < G_N_ELEMENTS (moments) && moments[i].thread != WG_NO_THREAD; i++) {
    WgJournal *journal =
        wg_moment_record (debuggee, finding, moments[i], wg_terminal_get_interrupt (), error);
    if (journal == NULL)
      return FALSE;
    const WgWarpStep *step = wg_journal_get_step (journal, journal->goal_step);
    inspection->sights[i] =
        (WgSight){ journal, moments[i].thread, step != NULL ? step->location : moments[i].location };
  }
  return TRUE;
}

static gboolean
inspect (Request *self, WgDebuggee *debuggee, const WgJobOptions *options, WgInspection *inspection,
         GError **error)
{
  if ((self->block != NULL &&
       !wg_view_options_parse_index ("--select-block", self->block, debuggee->launch->grid,
                                     &inspection->block, error)) ||
      (self->line != NULL && !look_at_line (self, debuggee, inspection, error)) ||
      !choose_finding (self, debuggee->run, inspection, error) ||
      (inspection->finding != NULL && !look_at_finding (debuggee, inspection, error)))
    return FALSE;

  const WgFinding *finding = inspection->finding;
  if (self->origin != NULL ? !wg_inspection_trace_name (inspection, debuggee, self->origin, error)
                           : finding != NULL && finding->kind == WG_FINDING_WRONG_RESULT &&
                                 !wg_inspection_trace_finding (inspection, debuggee, finding, error))
    return FALSE;
  return inspection->origin == NULL || self->execution == NULL ||
         wg_inspection_trace_earlier (inspection, self->execution, self->launch_index, options, error);
}

int
wg_command_inspect (int argc, char **argv)
{
  g_auto (Request) self = { .visit = 1, .finding = G_MININT32 };
  /* clang-format off */
  const GOptionEntry entries[] = {
    { "line", 0, 0, G_OPTION_ARG_STRING, &self.line, N_("Look just before this line runs"), N_("[FILE:]LINE") },
    { "visit", 0, 0, G_OPTION_ARG_INT64, &self.visit, N_("Which time that the thread reaches it, from 1"), N_("NUMBER") },
    { "select-block", 0, 0, G_OPTION_ARG_STRING, &self.block, N_("Select a block"), "X,Y,Z" },
    { "select-thread", 0, 0, G_OPTION_ARG_STRING, &self.thread, N_("Select a thread of that block"), "X,Y,Z" },
    { "when", 0, 0, G_OPTION_ARG_STRING, &self.condition, N_("Find the first thread and visit for which this holds"), N_("CONDITION") },
    { "finding", 0, 0, G_OPTION_ARG_INT, &self.finding, N_("Go to a finding; the first is 1"), N_("NUMBER") },
    { "origin", 0, 0, G_OPTION_ARG_STRING, &self.origin, N_("Say where a variable or an element came from"), N_("NAME") },
    { "expect", 0, 0, G_OPTION_ARG_STRING, &self.expectation, N_("Start from the first element that differs from a .npy file or an image"), N_("BUFFER=FILE") },
    { "launch", 0, 0, G_OPTION_ARG_INT, &self.launch, N_("Which of a whole program’s launches, from 1"), N_("NUMBER") },
    { "json", 0, 0, G_OPTION_ARG_NONE, &self.as_json, N_("Write the answer as JSON"), NULL },
    G_OPTION_ENTRY_NULL,
  };
  /* clang-format on */
  g_auto (WgOptions) options = { 0 };
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("KERNEL | PROGRAM.cu [-- ARGUMENTS]"));
  g_autoptr (GError) error = NULL;

  g_option_context_set_summary (context, _ ("Show a thread’s variables at a line"));
  wg_options_add (&options, context);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!wg_options_parse (context, &argc, &argv, &error) || !check_request (&self, &error))
    return wg_terminal_fail (error);
  if (self.as_json)
    wg_terminal_leave_locale ();

  g_autoptr (WgRun) run = run_launch (&self, &options, argc, argv, &error);
  g_autoptr (WgDebuggee) debuggee = run != NULL ? wg_debuggee_new (run, &error) : NULL;
  g_auto (WgInspection) inspection = { debuggee };
  if (debuggee == NULL || !inspect (&self, debuggee, &options.job, &inspection, &error))
    return wg_terminal_fail (error);

  g_autofree char *text =
      self.as_json ? wg_inspection_to_json (&inspection) : wg_inspection_format (&inspection);
  return wg_terminal_print (text);
}
