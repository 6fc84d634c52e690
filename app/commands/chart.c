/* warpglass chart: draws results files, laid over each other, or writes them as a table. */
#include "app/base/terminal.h"
#include "app/commands/commands.h"
#include "app/commands/options.h"
#include "gpu/base/error.h"
#include "gpu/formats/results.h"
#include "gpu/model/titles.h"
#include "ui/charts/chart-file.h"
#include "ui/lessons/figure.h"

#include <glib/gi18n.h>

typedef struct {
  char *kind;
  char *measure;
  char *scale;
  char *across;
  char *title;
  char *output;
  int baseline; /* these two count runs from 1 */
  int run;
  gboolean dark;
  gboolean recorded;
  gboolean lists_recordings;
} ChartCommand;

static void
clear_command (ChartCommand *self)
{
  g_free (self->kind);
  g_free (self->measure);
  g_free (self->scale);
  g_free (self->across);
  g_free (self->title);
  g_free (self->output);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ChartCommand, clear_command)

#define KINDS "compare|sweep|shapes|timeline|roofline|why"
#define MEASURES                                                                                             \
  "time|estimate|bandwidth|flops|peak|sectors|sectors-per-request|bank-passes|instructions|occupancy"
#define SCALES "auto|linear|log"

static gboolean
parse (ChartCommand *self, int *argc, char ***argv, GError **error)
{
  /* clang-format off */
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &self->output, N_("Save the chart as PNG, SVG, PDF or CSV"), N_("FILE") },
    { "kind", 0, 0, G_OPTION_ARG_STRING, &self->kind, KINDS, N_("KIND") },
    { "measure", 0, 0, G_OPTION_ARG_STRING, &self->measure, MEASURES, N_("QUANTITY") },
    { "scale", 0, 0, G_OPTION_ARG_STRING, &self->scale, SCALES, N_("SCALE") },
    { "across", 0, 0, G_OPTION_ARG_STRING, &self->across, N_("The constant that a sweep chart goes along, or block or options"), N_("NAME") },
    { "baseline", 0, 0, G_OPTION_ARG_INT, &self->baseline, N_("Give speed-ups against this run, counted from 1"), "N" },
    { "run", 0, 0, G_OPTION_ARG_INT, &self->run, N_("Make this run stand out, or show it on the timeline"), "N" },
    { "title", 0, 0, G_OPTION_ARG_STRING, &self->title, N_("The chart’s heading"), N_("TEXT") },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &self->dark, N_("Draw on a dark background"), NULL },
    { "recorded", 0, 0, G_OPTION_ARG_NONE, &self->recorded, N_("Say where and when the times were recorded"), NULL },
    { "list-recordings", 0, 0, G_OPTION_ARG_NONE, &self->lists_recordings, N_("List the recordings that can be named in place of a file"), NULL },
    G_OPTION_ENTRY_NULL,
  };
  /* clang-format on */
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("RESULTS.json|RECORDING… -o FILE"));

  g_option_context_set_summary (context, _ ("Draws a chart of results, at the size of a slide."));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!wg_options_parse (context, argc, argv, error))
    return FALSE;
  if (self->lists_recordings || (*argc > 1 && self->output != NULL))
    return TRUE;

  g_set_error_literal (
      error, WG_ERROR, WG_ERROR_USAGE,
      _ ("A chart needs results and a file to go to, as in: warpglass chart results.json -o chart.png"));
  return FALSE;
}

static gboolean
check_choice (gboolean is_known, const char *option, const char *value, const char *choices, GError **error)
{
  if (!is_known)
    g_set_error (error, WG_ERROR, WG_ERROR_USAGE, _ ("%s cannot be “%s”. Choose from %s."), option, value,
                 choices);
  return is_known;
}

static gboolean
read_choices (const ChartCommand *self, WgChart *chart, GError **error)
{
  chart->kind = self->kind != NULL ? wg_chart_kind_from_id (self->kind) : WG_CHART_COMPARE;
  chart->measure = self->measure != NULL ? wg_measure_from_id (self->measure) : WG_MEASURE_AUTO;
  chart->scale = self->scale != NULL ? wg_scale_from_id (self->scale) : WG_SCALE_AUTO;
  return check_choice (chart->kind < WG_N_CHART_KINDS, "--kind", self->kind, KINDS, error) &&
         check_choice (chart->measure < WG_N_MEASURES, "--measure", self->measure, MEASURES, error) &&
         check_choice (chart->scale < WG_N_SCALES, "--scale", self->scale, SCALES, error);
}

static int
list_recordings (void)
{
  const int name_width = 32;
  const GPtrArray *recordings = wg_recordings_list ();
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < recordings->len; i++) {
    const WgRecording *recording = recordings->pdata[i];
    const WgReport *first = recording->reports->pdata[0];
    g_autofree char *name = wg_recording_dup_name (recording->path);

    g_string_append_printf (text, "%-*s %s\n", name_width, name, wg_title_translate (first->sweep_title));
  }
  return wg_terminal_print (text->str);
}

/* @argument is a results file; or, if there is none of that name, a recording, which sets @recorded. */
static gboolean
load (GPtrArray *reports, const char *argument, gboolean *recorded, GError **error)
{
  g_autoptr (GFile) file = wg_options_get_file (argument);
  GFileType type = g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, NULL);
  gboolean is_file = type != G_FILE_TYPE_UNKNOWN && type != G_FILE_TYPE_DIRECTORY;
  const WgRecording *recording = is_file ? NULL : wg_recording_find_by_name (argument);

  if (recording != NULL) {
    for (guint i = 0; i < recording->reports->len; i++)
      g_ptr_array_add (reports, wg_report_ref (recording->reports->pdata[i]));
    *recorded = TRUE;
    return TRUE;
  }
  if (type == G_FILE_TYPE_UNKNOWN && strpbrk (argument, ".:") == NULL) {
    g_autofree char *name = g_filename_display_name (argument);

    g_set_error (
        error, WG_ERROR, WG_ERROR_USAGE,
        _ ("There is no file or recording “%s”. “warpglass chart --list-recordings” names the recordings."),
        name);
    return FALSE;
  }

  GPtrArray *more = wg_results_load (file, error);
  if (more == NULL)
    return FALSE;

  g_ptr_array_extend_and_steal (reports, more);
  return TRUE;
}

static gboolean
load_all (GPtrArray *reports, int argc, char **argv, gboolean *recorded, GError **error)
{
  for (int i = 1; i < argc; i++)
    if (!load (reports, argv[i], recorded, error))
      return FALSE;
  return TRUE;
}

/* Number 0 is none. */
static gboolean
pick_run (const GPtrArray *reports, int number, const WgReport **run, GError **error)
{
  if (number < 0 || (guint) number > reports->len) {
    g_set_error (error, WG_ERROR, WG_ERROR_USAGE, _ ("There is no run %d. Choose one from 1 to %u."), number,
                 reports->len);
    return FALSE;
  }

  *run = number > 0 ? reports->pdata[number - 1] : NULL;
  return TRUE;
}

/* A picture that only says why it is empty would pass for success in a script. */
static gboolean
save (const ChartCommand *self, const WgChart *chart, GError **error)
{
  g_autoptr (GFile) file = wg_options_get_file (self->output);
  g_autofree char *emptiness = wg_chart_file_is_table (file) ? NULL : wg_chart_explain_emptiness (chart);

  if (emptiness != NULL) {
    g_set_error (error, WG_ERROR, WG_ERROR_USAGE, _ ("These results give no such chart. %s"), emptiness);
    return FALSE;
  }

  WgViewport slide = wg_chart_get_slide (chart, &(WgViewport){ .text_scale = 1, .dark = self->dark });
  /* A signal must wait until the file is whole, and its temporary is gone. */
  GCancellable *interrupt = wg_terminal_get_interrupt ();
  return wg_chart_save (chart, &slide, file, error) &&
         !g_cancellable_set_error_if_cancelled (interrupt, error);
}

int
wg_command_chart (int argc, char **argv)
{
  g_auto (ChartCommand) self = { 0 };
  g_autoptr (GPtrArray) reports = g_ptr_array_new_with_free_func ((GDestroyNotify) wg_report_unref);
  g_autoptr (GError) error = NULL;

  if (!parse (&self, &argc, &argv, &error))
    return wg_terminal_fail (error);
  if (self.lists_recordings)
    return list_recordings ();

  WgChart chart = {
    .reports = reports, .across = self.across, .title = self.title, .recorded = self.recorded
  };
  if (!read_choices (&self, &chart, &error) || !load_all (reports, argc, argv, &chart.recorded, &error) ||
      !pick_run (reports, self.baseline, &chart.baseline, &error) ||
      !pick_run (reports, self.run, &chart.current, &error) || !save (&self, &chart, &error))
    return wg_terminal_fail (error);
  return WG_EXIT_CLEAN;
}
