/* `warpglass render`: a launch or a lesson as a picture, an animation, a web page or a PDF, with no display.
 */
#include "app/base/terminal.h"
#include "app/commands/commands.h"
#include "app/commands/options.h"
#include "app/commands/program-launch.h"
#include "app/commands/render-output.h"
#include "app/commands/report-text.h"
#include "gpu/base/error.h"
#include "ui/base/names.h"
#include "ui/lessons/catalogue.h"
#include "ui/lessons/handout.h"
#include "ui/web/lesson-page.h"
#include "ui/web/web-page.h"

#include <glib/gi18n.h>

#define NO_LAUNCH G_MININT32
/* The Why page needs no more than a sample, so the checks beside it stop after this long. */
#define WHY_BUDGET_S 2.0

static int
render_lesson (GFile *lesson_file, WgHandoutKind kind, const WgViewport *style, const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) file = path != NULL ? g_file_new_for_path (path) : NULL;
  gboolean is_web_page = file != NULL && wg_web_page_recognise_file (file);

  if (!is_web_page && (file == NULL || !wg_names_file_ends_in (file, ".pdf"))) {
    g_set_error_literal (
        &error, WG_ERROR, WG_ERROR_USAGE,
        _ ("A lesson becomes a PDF or a web page. Say where it goes, such as -o lesson.pdf or -o lesson.html."));
    return wg_terminal_fail (error);
  }
  if (is_web_page && kind == WG_HANDOUT_WITHOUT_ANSWERS) {
    g_set_error_literal (&error, WG_ERROR, WG_ERROR_USAGE, _ ("--no-answers is for a lesson’s PDF."));
    return wg_terminal_fail (error);
  }

  g_autoptr (GString) complaints = g_string_new (NULL);
  g_autoptr (WgLesson) lesson = wg_lesson_load (lesson_file, &error);
  if (lesson == NULL)
    return wg_terminal_fail (error);

  GCancellable *interrupt = wg_terminal_get_interrupt ();
  g_autoptr (GBytes) contents =
      is_web_page ? wg_lesson_page_make (lesson, style, complaints, (WgProgress){ wg_terminal_show_drawing },
                                         interrupt, &error)
                  : wg_handout_make (lesson, kind, style, complaints, interrupt, &error);
  if (contents == NULL || !wg_render_output_make_folder (file, &error) ||
      !wg_picture_write (contents, file, &error))
    return wg_terminal_fail (error);
  if (wg_terminal_print (complaints->str) != WG_EXIT_CLEAN)
    return WG_EXIT_FAILURE;
  return complaints->len > 0 ? WG_EXIT_FINDINGS : WG_EXIT_CLEAN;
}

/* @argv has the kernel, or the program and its arguments. */
static WgRun *
run_kernel_or_program (const WgOptions *options, int argc, char **argv, int32_t launch,
                       gboolean *has_mistakes, GError **error)
{
  gboolean is_program = argc >= 2 && wg_program_launch_recognise (argv[1]);

  if (launch != NO_LAUNCH && (launch < 1 || !is_program)) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_USAGE,
                         _ ("--launch takes the number of one of a whole program’s launches, from 1."));
    return NULL;
  }
  if (is_program)
    return wg_program_launch_run (options, argv[1], (const char *const *) argv + 2,
                                  (uint32_t) MAX (launch, 0), has_mistakes, error);

  g_autoptr (WgExperiment) experiment = wg_options_load_argument (options, argc, argv, error);
  return experiment != NULL ? wg_options_run (options, experiment, error) : NULL;
}

static int
conclude (const WgReport *report, gboolean program_has_mistakes)
{
  g_autofree char *findings = wg_report_text_format_findings (report);
  if (wg_terminal_print (findings) != WG_EXIT_CLEAN)
    return WG_EXIT_FAILURE;
  if (!program_has_mistakes || wg_report_has_errors (report))
    return wg_report_text_conclude (report);

  g_printerr ("warpglass: %s\n",
              _ ("The program has mistakes outside this launch. “warpglass exec” lists them."));
  return WG_EXIT_FINDINGS;
}

int
wg_command_render (int argc, char **argv)
{
  int32_t launch = NO_LAUNCH;
  gboolean no_answers = FALSE;
  /* clang-format off */
  const GOptionEntry entries[] = {
    { "launch", 0, 0, G_OPTION_ARG_INT, &launch, N_("Which of a whole program’s launches to draw, from 1"), N_("NUMBER") },
    { "no-answers", 0, 0, G_OPTION_ARG_NONE, &no_answers, N_("Leave the answers out of a lesson’s PDF"), NULL },
    G_OPTION_ENTRY_NULL,
  };
  /* clang-format on */
  g_auto (WgOptions) options = { 0 };
  g_auto (WgViewOptions) view = { 0 };
  g_auto (WgRenderOutput) output = { 0 };
  g_autoptr (GOptionContext) context =
      g_option_context_new (_ ("KERNEL | LESSON | PROGRAM.cu [-- ARGUMENTS]"));
  g_autoptr (GError) error = NULL;
  WgExport export = { 0 };

  g_option_context_set_summary (context, _ ("Save a picture, an animation, a web page or a lesson’s PDF"));
  wg_options_add (&options, context);
  wg_options_add_via (context);
  wg_render_output_add (&output, context);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  wg_view_options_add (&view, context);
  if (!wg_options_parse (context, &argc, &argv, &error) ||
      !wg_view_options_prepare (&view, &export, &options.job.run, &error))
    return wg_terminal_fail (error);

  g_autoptr (GFile) lesson = argc == 2 ? wg_catalogue_resolve (argv[1], &error) : NULL;
  if (error == NULL && lesson == NULL && no_answers)
    g_set_error_literal (&error, WG_ERROR, WG_ERROR_USAGE, _ ("--no-answers is for a lesson’s PDF."));
  if (error != NULL)
    return wg_terminal_fail (error);
  if (lesson != NULL)
    return render_lesson (lesson, no_answers ? WG_HANDOUT_WITHOUT_ANSWERS : WG_HANDOUT_WITH_ANSWERS,
                          &export.viewport, output.path);
  if (!wg_render_output_prepare (&output, &view, &export, &error))
    return wg_terminal_fail (error);

  /* Only the Why page and a web page's charts show a time. */
  gboolean shows_time = view.shows_why || output.kind == WG_OUTPUT_WEB_PAGE;
  options.job.skip_timing |= !shows_time;
  options.job.skips_estimate = !shows_time;
  if (view.shows_why && output.kind == WG_OUTPUT_PICTURE && options.job.run.budget_s == 0)
    options.job.run.budget_s = WHY_BUDGET_S;

  gboolean program_has_mistakes = FALSE;
  g_autoptr (WgRun) run = run_kernel_or_program (&options, argc, argv, launch, &program_has_mistakes, &error);
  export.run = run;
  if (run == NULL || !wg_render_output_save (&output, &view, export, &error))
    return wg_terminal_fail (error);
  return conclude (run->report, program_has_mistakes);
}
