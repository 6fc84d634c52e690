/* `warpglass exec`: a whole program, with its own input and output, and then what its launches showed. */
#include "app/base/terminal.h"
#include "app/commands/commands.h"
#include "app/commands/options.h"
#include "app/commands/report-text.h"
#include "gpu/base/error.h"
#include "gpu/base/saving.h"
#include "gpu/base/text.h"
#include "gpu/model/estimate.h"
#include "gpu/programs/building/build.h"
#include "gpu/programs/execution.h"

#include <glib/gi18n.h>

#define MAX_LISTED_LAUNCHES 20
#define PATIENCE_US (20 * G_TIME_SPAN_SECOND)

typedef struct {
  int64_t left_us;
  int64_t start_us; /* of the launch in hand */
} Patience;

static void
on_built (const char *warnings, void *user_data G_GNUC_UNUSED)
{
  wg_terminal_clear_progress ();
  if (warnings[0] != '\0')
    g_printerr ("%s\n", warnings);
}

/* A program of many short launches gets no forecast, so it is told of --check-for once they have added up. */
static void
on_launching (const char *kernel G_GNUC_UNUSED, uint64_t number G_GNUC_UNUSED, void *patience)
{
  ((Patience *) patience)->start_us = g_get_monotonic_time ();
}

static void
on_launched (void *user_data)
{
  Patience *patience = user_data;
  wg_terminal_clear_progress ();
  gboolean had_some = patience->left_us > 0;
  patience->left_us -= g_get_monotonic_time () - patience->start_us;
  if (had_some && patience->left_us <= 0)
    g_printerr ("warpglass: %s\n",
                _ ("Checking these launches takes a while. --check-for=SECONDS runs the rest fast."));
}

static void
print_launch (const WgLaunchGroup *group)
{
  const WgReport *report = group->report;
  g_autofree char *description = wg_launch_group_describe (group);
  g_autoptr (GString) text = g_string_new (description);
  if (report->timing != NULL)
    g_string_append_printf (text, _ ("; %.4g ms on the %s"), report->timing->median_ms, report->device_name);
  else if (report->estimate != NULL)
    g_string_append_printf (text, _ ("; an estimated %.2g ms on the %s"), report->estimate->ms,
                            report->device_name);
  if (!group->has_run)
    g_string_append (text, _ ("; not run to its end"));
  else if (!report->complete && !wg_report_has_errors (report))
    g_string_append (text, _ ("; partly checked"));
  g_printerr ("warpglass: %s\n", text->str);
}

/* Launches that differ only in their arguments mostly have the same findings. */
static void
print_findings (const WgReport *report, guint most, GHashTable *seen)
{
  g_autoptr (GString) text = g_string_new (NULL);
  for (guint i = 0; i < MIN (report->findings->len, most); i++) {
    const WgFinding *finding = &g_array_index (report->findings, WgFinding, i);
    if (g_hash_table_add (seen,
                          g_strdup_printf ("%s %u %u %p %p", report->kernel, finding->kind, finding->array,
                                           (const void *) wg_location_intern (finding->locations[0]),
                                           (const void *) wg_location_intern (finding->locations[1]))))
      wg_report_text_add_finding (text, report, finding);
  }
  g_printerr ("%s", text->str);
}

static void
print_execution (const WgExecution *execution)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint n_groups = execution->launches->len;
  for (guint i = 0; i < n_groups; i++) {
    const WgLaunchGroup *group = execution->launches->pdata[i];
    /* What the host did wrong beforehand may be the cause. */
    if (wg_report_has_errors (group->report))
      print_findings (execution->host, execution->n_early_errors, seen);
    if (i < MAX_LISTED_LAUNCHES)
      print_launch (group);
    print_findings (group->report, G_MAXUINT, seen);
  }
  if (n_groups > MAX_LISTED_LAUNCHES)
    g_printerr ("warpglass: %s\n", _ ("There were more launches; --report lists them all."));
  print_findings (execution->host, G_MAXUINT, seen);
  for (guint i = 0; i < execution->notes->len; i++)
    g_printerr ("warpglass: %s\n", (const char *) execution->notes->pdata[i]);
}

static gboolean
is_source_with_dash (const char *word)
{
  return word[0] == '-' && g_str_has_suffix (word, ".cu") && g_file_test (word, G_FILE_TEST_IS_REGULAR);
}

/* In “exec -- -g.cu” the program is the first word after the dashes, as for other commands. */
static const char *
take_program (int argc, char **argv, char ***arguments)
{
  if (argc != 1 || *arguments == NULL || **arguments == NULL || !g_str_has_suffix (**arguments, ".cu"))
    return argc >= 2 ? argv[1] : NULL;
  const char *program = *(*arguments)++;
  *arguments += g_strcmp0 (**arguments, "--") == 0;
  return program;
}

/* Any other word after the program is likely an argument of its own that lacks its “--”. */
static gboolean
are_sources (char **words)
{
  while (*words != NULL && g_regex_match_simple ("\\.(cu|cpp|cc|cxx|c|C)$", *words, G_REGEX_RAW, 0))
    words++;
  return *words == NULL;
}

/* As compilers do, -I, -D, -l and -L take their values joined or apart, which GOption cannot. The program's
 * own arguments are cut off too. */
static GStrv
take_compiler_options (int *argc, char **argv, char ***arguments)
{
  g_autoptr (GStrvBuilder) options = g_strv_builder_new ();
  int n_kept = 1;
  int next = 1;
  while (next < *argc && !g_str_equal (argv[next], "--")) {
    char *word = argv[next++];
    if (g_str_equal (word, "--option") && next < *argc) {
      argv[n_kept++] = word;
      argv[n_kept++] = argv[next++];
      continue;
    }
    if (is_source_with_dash (word)) {
      g_autofree char *path = g_strconcat ("./", word, NULL);
      argv[n_kept++] = (char *) g_intern_string (path);
      continue;
    }
    gboolean is_for_compiler = word[0] == '-' && word[1] != '\0' && strchr ("IDlL", word[1]) != NULL;
    gboolean is_apart = is_for_compiler && word[2] == '\0';
    if (!is_for_compiler || (is_apart && next == *argc)) {
      argv[n_kept++] = word;
      continue;
    }
    g_autofree char *option = g_strconcat (word, is_apart ? argv[next++] : "", NULL);
    g_strv_builder_add (options, option);
  }
  *arguments = next < *argc ? argv + next + 1 : NULL;
  *argc = n_kept;
  argv[n_kept] = NULL;
  return g_strv_builder_end (options);
}

static gboolean
check_usage (const WgSettings *settings, const char *program, GError **error)
{
  if (program == NULL)
    g_set_error_literal (
        error, WG_ERROR, WG_ERROR_USAGE,
        _ ("Name one program, and put its arguments after “--”: warpglass exec add.cu -- 1000"));
  else if (settings->has_grid || settings->fit_grid || settings->has_block || settings->constants != NULL ||
           settings->kernel != NULL || settings->large)
    g_set_error_literal (
        error, WG_ERROR, WG_ERROR_USAGE,
        _ ("A program chooses its own kernels, sizes and dims. Give it -D NAME=VALUE, or change a captured launch in the window."));
  return *error == NULL;
}

static gboolean
save_report (const WgExecution *execution, WgSaving *saving, GError **error)
{
  g_autofree char *json = wg_execution_to_json (execution);
  return wg_saving_write (saving, json, strlen (json), error) && wg_saving_finish (saving, error);
}

static int
execute (const WgExecutionOptions *options, const char *report_path)
{
  g_autoptr (GError) error = NULL;
  /* Begun first, so that a slip in its name costs no waiting. */
  g_autoptr (GFile) report = report_path == NULL ? NULL : g_file_new_for_path (report_path);
  g_autoptr (WgSaving) saving = report == NULL ? NULL : wg_saving_begin (report, &error);
  if (saving != NULL)
    wg_terminal_leave_locale ();
  g_autoptr (WgExecution) execution =
      error != NULL ? NULL : wg_execution_run (options, wg_terminal_get_interrupt (), &error);
  if (execution == NULL)
    return wg_terminal_fail (error);

  wg_terminal_clear_progress ();
  print_execution (execution);
  if (saving != NULL && !save_report (execution, saving, &error))
    return wg_terminal_fail (error);
  if (execution->error != NULL)
    return wg_terminal_fail (execution->error);
  if (execution->status != 0)
    return execution->status;
  return wg_execution_has_errors (execution) ? WG_EXIT_FINDINGS : WG_EXIT_CLEAN;
}

int
wg_command_exec (int argc, char **argv)
{
  char **arguments = NULL;
  g_auto (GStrv) given = take_compiler_options (&argc, argv, &arguments);
  g_autofree char *report_path = NULL;
  g_auto (WgOptions) options = { 0 };
  /* clang-format off */
  const GOptionEntry entries[] = {
    { "report", 0, 0, G_OPTION_ARG_FILENAME, &report_path, N_("Write the launches and calls as JSON"), N_("FILE.json") },
    G_OPTION_ENTRY_NULL,
  };
  /* clang-format on */
  g_autoptr (GOptionContext) context =
      g_option_context_new (_ ("EXECUTABLE | SOURCE… [-I DIR] [-D NAME=VALUE] [-l LIBRARY] [-- ARGUMENTS]"));
  g_option_context_set_summary (context, _ ("Build and run a whole program, and check its launches"));
  wg_options_add (&options, context);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  g_autoptr (GError) error = NULL;
  if (!g_option_context_parse (context, &argc, &argv, &error))
    return wg_terminal_fail (error);
  char **more_sources = argv + MIN (argc, 2);
  const char *program = are_sources (more_sources) ? take_program (argc, argv, &arguments) : NULL;
  if (!check_usage (&options.settings, program, &error) ||
      (report_path != NULL && !wg_options_check_output (report_path, &error)))
    return wg_terminal_fail (error);

  g_autoptr (GFile) file = g_file_new_for_path (program);
  gboolean is_built = wg_file_is_executable (file);
  g_autofree char *source = is_built ? NULL : wg_text_load (file, WG_MAX_SOURCE_BYTES, &error);
  if (is_built && (*more_sources != NULL || *given != NULL || options.settings.options != NULL))
    g_set_error_literal (
        &error, WG_ERROR, WG_ERROR_USAGE,
        _ ("That program is built already. Sources and compiler options belong in its own build, and its arguments after “--”."));
  if (error != NULL)
    return wg_terminal_fail (error);
  for (char **option = given; *option != NULL; option++)
    wg_settings_add_option (&options.settings, *option);

  WgExecutionOptions execution = {
    file,
    source,
    (const char *const *) options.settings.options,
    (const char *const *) arguments,
    .more_sources = (const char *const *) more_sources,
    .job = options.job,
    .observer = { .built = on_built, .launching = on_launching, .launched = on_launched }
  };
  Patience patience = { options.job.run.check_for_s > 0 ? 0 : PATIENCE_US };
  execution.job.run.user_data = &patience;
  execution.job.run.progress = wg_terminal_show_progress;
  return execute (&execution, report_path);
}
