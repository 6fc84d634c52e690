/* Parses the shared options. */
#include "app/commands/options.h"

#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/formats/compiler-options.h"
#include "gpu/formats/expression.h"
#include "gpu/formats/results.h"
#include "gpu/jobs/engine-choice.h"
#include "gpu/jobs/library.h"
#include "gpu/jobs/proposal/proposal.h"
#include "gpu/remote/remote.h"

#include <glib/gi18n.h>
#include <unistd.h>

#define MAX_THREADS 1024

static gboolean
blame_option (const char *option, GError **error)
{
  g_prefix_error (error, "%s: ", option);
  return FALSE;
}

static gboolean
parse_choice (const char *option, const char *value, const char *const *choices, uint32_t *choice,
              GError **error)
{
  for (*choice = 0; choices[*choice] != NULL; (*choice)++) {
    if (g_ascii_strcasecmp (value, choices[*choice]) == 0)
      return TRUE;
  }
  g_autofree char *suggestion = wg_text_suggest (value, choices);
  g_set_error (error, WG_ERROR, WG_ERROR_USAGE, _ ("%s cannot be “%s”. %s"), option, value, suggestion);
  return FALSE;
}

static gboolean
parse_seconds (const char *option, const char *value, double *seconds, GError **error)
{
  char *end = NULL;
  *seconds = g_ascii_strtod (value, &end);
  if (*seconds > 0 && isfinite (*seconds) && (*end == '\0' || g_str_equal (end, "s")))
    return TRUE;
  g_set_error (error, WG_ERROR, WG_ERROR_USAGE,
               _ ("%s takes a number of seconds above 0, such as 2.5, not “%s”."), option, value);
  return FALSE;
}

static gboolean
parse_count (const char *option, const char *value, uint32_t most, uint32_t *count, GError **error)
{
  guint64 number = 0;
  if (!g_ascii_string_to_unsigned (value, 10, 0, most, &number, error))
    return blame_option (option, error);
  *count = number;
  return TRUE;
}

static gboolean
on_engine (const char *option, const char *value, WgOptions *self, GError **error)
{
  const char *const names[] = { wg_engine_kind_name (WG_ENGINE_AUTO),
                                wg_engine_kind_name (WG_ENGINE_SIMULATOR),
                                wg_engine_kind_name (WG_ENGINE_GPU), NULL };
  self->has_engine = TRUE;
  return parse_choice (option, value, names, &self->job.engine, error);
}

/* Whoever names a profile wants its limits, not those of the GPU that happens to be there. */
static gboolean
on_device (const char *option G_GNUC_UNUSED, const char *value, WgOptions *self, GError **error)
{
  if (!self->has_engine)
    self->job.engine = WG_ENGINE_SIMULATOR;
  self->job.profile = wg_device_find (value, error);
  return self->job.profile != NULL;
}

static gboolean
on_grid (const char *option, const char *value, WgOptions *self, GError **error)
{
  self->settings.fit_grid = g_ascii_strcasecmp (value, "auto") == 0;
  self->settings.has_grid = !self->settings.fit_grid;
  return self->settings.fit_grid || wg_expression_evaluate_dims (value, NULL, &self->settings.grid, error) ||
         blame_option (option, error);
}

static gboolean
on_block (const char *option, const char *value, WgOptions *self, GError **error)
{
  self->settings.has_block = TRUE;
  return wg_expression_evaluate_dims (value, NULL, &self->settings.block, error) ||
         blame_option (option, error);
}

gboolean
wg_options_parse_constant (const char *option, const char *value, WgSettings *settings, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (value, "=", 2);
  if (g_strv_length (parts) != 2) {
    g_set_error (error, WG_ERROR, WG_ERROR_USAGE, _ ("%s takes NAME=VALUE, such as N=512, not “%s”."), option,
                 value);
    return FALSE;
  }
  int64_t number = 0;
  if (!wg_expression_evaluate_whole (parts[1], NULL, &number, error))
    return blame_option (option, error);
  wg_settings_set_constant (settings, g_strstrip (parts[0]), number);
  return TRUE;
}

static gboolean
on_set (const char *option, const char *value, WgOptions *self, GError **error)
{
  return wg_options_parse_constant (option, value, &self->settings, error);
}

static gboolean
on_kernel (const char *option G_GNUC_UNUSED, const char *value, WgOptions *self, GError **error G_GNUC_UNUSED)
{
  g_free (self->settings.kernel);
  self->settings.kernel = g_strdup (value);
  return TRUE;
}

/* --no-optimise comes here too, with no value. */
static gboolean
on_compiler_option (const char *option G_GNUC_UNUSED, const char *value, WgOptions *self, GError **error)
{
  g_autofree char *checked = wg_compiler_option_check (value == NULL ? "-G" : value, error);
  if (checked != NULL)
    wg_settings_add_option (&self->settings, checked);
  return checked != NULL;
}

static gboolean
on_time_limit (const char *option, const char *value, WgOptions *self, GError **error)
{
  return parse_seconds (option, value, &self->job.run.time_limit_s, error);
}

static gboolean
on_budget (const char *option, const char *value, WgOptions *self, GError **error)
{
  return parse_seconds (option, value, &self->job.run.budget_s, error);
}

static gboolean
on_check_for (const char *option, const char *value, WgOptions *self, GError **error)
{
  return parse_seconds (option, value, &self->job.run.check_for_s, error);
}

static gboolean
on_timing_budget (const char *option, const char *value, WgOptions *self, GError **error)
{
  return parse_seconds (option, value, &self->job.timing.budget_s, error);
}

static gboolean
on_seed (const char *option, const char *value, WgOptions *self, GError **error)
{
  return parse_count (option, value, UINT32_MAX, &self->job.run.seed, error);
}

static gboolean
on_threads (const char *option, const char *value, WgOptions *self, GError **error)
{
  return parse_count (option, value, MAX_THREADS, &self->job.run.n_threads, error);
}

static gboolean
on_timing (const char *option, const char *value, WgOptions *self, GError **error)
{
  uint32_t is_off = 0;
  gboolean is_valid =
      parse_choice (option, value, (const char *const[]){ "on", "off", NULL }, &is_off, error);
  self->job.skip_timing = is_off != 0;
  return is_valid;
}

void
wg_options_add (WgOptions *self, GOptionContext *context)
{
  /* clang-format off */
  const GOptionEntry entries[] = {
    { "engine", 0, 0, G_OPTION_ARG_CALLBACK, on_engine, N_("Where to run; auto takes a usable GPU"), "auto|gpu|sim" },
    { "device", 0, 0, G_OPTION_ARG_CALLBACK, on_device, N_("Simulate with this GPU’s limits (h100)"), N_("PROFILE") },
    { "grid", 0, 0, G_OPTION_ARG_CALLBACK, on_grid, N_("Blocks in the grid, or auto"), "X,Y,Z" },
    { "block", 0, 0, G_OPTION_ARG_CALLBACK, on_block, N_("Threads in a block"), "X,Y,Z" },
    { "set", 0, 0, G_OPTION_ARG_CALLBACK, on_set, N_("Change one of the header’s constants"), N_("NAME=VALUE") },
    { "kernel", 0, 0, G_OPTION_ARG_CALLBACK, on_kernel, N_("Choose among the file’s kernels"), N_("NAME") },
    { "large", 0, 0, G_OPTION_ARG_NONE, &self->settings.large, N_("Use the header’s large sizes"), NULL },
    { "no-optimise", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, on_compiler_option, N_("Compile with -G, which keeps mistakes that the optimiser hides"), NULL },
    { "no-optimize", 0, G_OPTION_FLAG_NO_ARG | G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_CALLBACK, on_compiler_option, NULL, NULL },
    { "option", 0, 0, G_OPTION_ARG_CALLBACK, on_compiler_option, N_("Give the compiler an option, such as -dlcm=cg"), N_("OPTION") },
    { "time-limit", 0, 0, G_OPTION_ARG_CALLBACK, on_time_limit, N_("Report a longer run as did-not-finish"), N_("SECONDS") },
    { "check-for", 0, 0, G_OPTION_ARG_CALLBACK, on_check_for, N_("Check for this long, and run the rest fast, with bounds only"), N_("SECONDS") },
    { "budget", 0, 0, G_OPTION_ARG_CALLBACK, on_budget, N_("Simulate only the blocks that fit in this time"), N_("SECONDS") },
    { "seed", 0, 0, G_OPTION_ARG_CALLBACK, on_seed, N_("Shuffle the simulator’s blocks and warps"), N_("NUMBER") },
    { "threads", 0, 0, G_OPTION_ARG_CALLBACK, on_threads, N_("Simulate on this many cores"), N_("NUMBER") },
    { "timing", 0, 0, G_OPTION_ARG_CALLBACK, on_timing, N_("Whether a GPU times the kernel (on)"), "on|off" },
    { "warm", 0, 0, G_OPTION_ARG_NONE, &self->job.timing.warm_cache, N_("Do not flush L2 between samples"), NULL },
    { "round-trip", 0, 0, G_OPTION_ARG_NONE, &self->job.timing.round_trip, N_("Also time allocation and copies"), NULL },
    { "timing-budget", 0, 0, G_OPTION_ARG_CALLBACK, on_timing_budget, N_("Take samples for at most this long"), N_("SECONDS") },
    G_OPTION_ENTRY_NULL,
  };
  /* clang-format on */
  /* As the main group, these are shown by a plain --help. A command's own entries then join them. */
  GOptionGroup *group =
      g_option_group_new ("launch", _ ("Launch Options:"), _ ("Show the launch options"), self, NULL);
  g_option_group_add_entries (group, entries);
  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  if (g_option_context_get_main_group (context) == NULL)
    g_option_context_set_main_group (context, group);
  else
    g_option_context_add_group (context, group);
}

static gboolean
on_header (const char *option G_GNUC_UNUSED, const char *value, WgOptions *self, GError **error G_GNUC_UNUSED)
{
  g_free (self->header);
  self->header = g_strdup (value);
  return TRUE;
}

void
wg_options_add_header (GOptionContext *context)
{
  /* clang-format off */
  const GOptionEntry entries[] = {
    { "header", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, on_header, N_("Launch it as this file’s header says, and leave its host code out"), N_("FILE") },
    G_OPTION_ENTRY_NULL,
  };
  /* clang-format on */
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
}

/* It is called on the connection's thread, so it leaves the state of the progress line alone. */
static void
print_talk (const char *line)
{
  g_printerr ("%s%s\n", isatty (STDERR_FILENO) ? "\r\033[K" : "", line);
}

static gboolean
on_via (const char *option, const char *value, WgOptions *self, GError **error)
{
  self->job.remote = wg_remote_get (value, error);
  if (self->job.remote == NULL)
    return blame_option (option, error);
  wg_remote_set_talk_function (self->job.remote, print_talk);
  return TRUE;
}

void
wg_options_add_via (GOptionContext *context)
{
  /* clang-format off */
  const GOptionEntry entries[] = {
    { "via", 0, 0, G_OPTION_ARG_CALLBACK, on_via, N_("Run on the computer that this reaches, such as “ssh lab”"), N_("COMMAND") },
    G_OPTION_ENTRY_NULL,
  };
  /* clang-format on */
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
}

gboolean
wg_options_load_header (WgOptions *self, GError **error)
{
  if (self->header == NULL)
    return TRUE;
  g_autoptr (GFile) file = wg_library_resolve (self->header, error);
  g_autofree char *text = file == NULL ? NULL : wg_text_load (file, WG_MAX_SOURCE_BYTES, error);
  if (text != NULL)
    wg_settings_set_header (&self->settings, file, text);
  return text != NULL;
}

void
wg_options_clear (WgOptions *self)
{
  wg_remote_finish (self->job.remote);
  g_free (self->header);
  wg_settings_clear (&self->settings);
}

static void
explain_missing_header (GFile *file, const WgProposal *proposal, GError **error)
{
  g_autofree char *name = wg_file_describe (file);
  g_autofree char *header = g_strchomp (wg_proposal_format_header (proposal));
  g_autofree char *kernels = g_strjoinv (", ", proposal->kernels);
  g_autofree char *others =
      proposal->kernels[1] == NULL
          ? NULL
          : g_strdup_printf (
                _ ("This file has several kernels: %s. For another’s header, add --kernel NAME."), kernels);
  g_autofree char *message = g_strjoin (
      "\n\n",
      _ ("Nothing says how to launch the kernel. These lines are guesses from its code. Check them, and add them to the file:"),
      header, others, NULL);
  wg_set_error_at (error, WG_ERROR_HEADER, name, 0, "%s", message);
}

/* Makes the error of a file that has no header propose one. */
static void
propose_header (GFile *file, const char *source, const char *kernel, GError **error)
{
  if (error == NULL || !g_error_matches (*error, WG_ERROR, WG_ERROR_HEADER) ||
      !wg_source_lacks_header (source))
    return;

  g_clear_error (error);
  g_autoptr (WgProposal) proposal = wg_proposal_new (file, source, kernel, error);
  if (proposal != NULL && proposal->failure != NULL)
    g_set_error_literal (error, WG_ERROR, WG_ERROR_COMPILE, proposal->failure);
  else if (proposal != NULL)
    explain_missing_header (file, proposal, error);
}

gboolean
wg_options_check_large (const WgOptions *self, const WgExperiment *experiment, GError **error)
{
  if (!self->settings.large || experiment->has_large_sizes)
    return TRUE;
  wg_set_error_at (
      error, WG_ERROR_USAGE, experiment->header_name, 0,
      _ ("--large needs a line such as “// sizes: N=4096” in the header. Add one, or use --set."));
  return FALSE;
}

WgExperiment *
wg_options_load (const WgOptions *self, const char *kernel, GError **error)
{
  g_autoptr (GFile) file = wg_library_resolve (kernel, error);
  g_autofree char *source = file == NULL ? NULL : wg_text_load (file, WG_MAX_SOURCE_BYTES, error);
  if (source == NULL)
    return NULL;

  g_autoptr (WgExperiment) experiment = wg_experiment_parse (file, source, &self->settings, error);
  if (experiment == NULL && self->header == NULL)
    propose_header (file, source, self->settings.kernel, error);
  return experiment != NULL && wg_options_check_large (self, experiment, error)
             ? g_steal_pointer (&experiment)
             : NULL;
}

gboolean
wg_options_parse (GOptionContext *context, int *argc, char ***argv, GError **error)
{
  if (!g_option_context_parse (context, argc, argv, error))
    return FALSE;

  /* GLib leaves the "--" in if a word after it begins with a dash. */
  char **words = *argv;
  int at = 1;
  while (at < *argc && !g_str_equal (words[at], "--"))
    at++;
  if (at < *argc) {
    memmove (words + at, words + at + 1, (size_t) (*argc - at - 1) * sizeof *words);
    words[--*argc] = NULL;
  }
  return TRUE;
}

WgExperiment *
wg_options_load_argument (const WgOptions *self, int argc, char **argv, GError **error)
{
  if (argc != 2) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_USAGE,
                         _ ("Name one kernel: a .cu file, or a built-in one from “warpglass list”."));
    return NULL;
  }
  return wg_options_load (self, argv[1], error);
}

/* GIO's own function takes "at-10:30.json" for a URI. */
GFile *
wg_options_get_file (const char *argument)
{
  gboolean is_uri = g_uri_peek_scheme (argument) != NULL && strstr (argument, "://") != NULL;
  GFile *file = is_uri ? wg_file_new_for_uri (argument, NULL) : NULL;
  return file != NULL ? file : g_file_new_for_path (argument);
}

gboolean
wg_options_check_output (const char *path, GError **error)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);
  if (!g_str_has_suffix (lower, ".cu"))
    return TRUE;

  g_autofree char *name = g_filename_display_name (path);
  g_set_error (error, WG_ERROR, WG_ERROR_USAGE,
               _ ("“%s” is the name of a source file. Save the results under another."), name);
  return FALSE;
}

WgRun *
wg_options_run (const WgOptions *self, WgExperiment *experiment, GError **error)
{
  WgJobOptions job = self->job;
  job.run.progress = wg_terminal_show_progress;
  job.run.first_time = wg_terminal_show_first_time;
  WgRun *run = wg_job_run (experiment, &job, wg_terminal_get_interrupt (), error);
  wg_terminal_clear_progress ();
  if (run != NULL && run->launch->kernel->warnings[0] != '\0')
    g_printerr ("%s\n", run->launch->kernel->warnings);
  return run;
}

/* With what can be known of a kernel that has no launch. */
static WgExperiment *
make_bare_experiment (const char *kernel)
{
  g_autoptr (GFile) found = wg_library_resolve (kernel, NULL);
  g_autoptr (GFile) file = found != NULL ? g_steal_pointer (&found) : g_file_new_for_path (kernel);
  WgExperiment *experiment = wg_experiment_new (file, "", NULL);
  experiment->title = g_strdup (experiment->name);
  experiment->source_sha256[0] = '\0';
  return experiment;
}

WgExit
wg_options_fail (const WgOptions *self, const char *kernel, const WgExperiment *experiment, gboolean as_json,
                 const GError *error)
{
  if (as_json && kernel != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
    g_autoptr (WgExperiment) bare = experiment == NULL ? make_bare_experiment (kernel) : NULL;
    g_autoptr (GPtrArray) reports = g_ptr_array_new_with_free_func ((GDestroyNotify) wg_report_unref);
    g_ptr_array_add (reports, wg_report_failure (experiment != NULL ? experiment : bare, &self->job, error));
    g_autofree char *json = wg_results_to_json (reports);
    wg_terminal_print (json);
  }
  return wg_terminal_fail (error);
}
