/* `warpglass render`: one view of one launch as a picture or as numbered frames, with no display. */
#include "app/base/terminal.h"
#include "app/commands/commands.h"
#include "app/commands/options.h"
#include "app/commands/report-text.h"
#include "app/commands/view-options.h"
#include "gpu/base/error.h"
#include "ui/charts/why.h"
#include "ui/lessons/catalogue.h"
#include "ui/lessons/handout.h"

#include <glib/gi18n.h>

#define NO_FRAMES G_MININT32
/* The Why page needs no more than a sample, so the checks beside it stop after this long. */
#define WHY_BUDGET_S 2.0

/* This comes before the run, so that a slip costs no waiting. */
static GFile *
check_output (const WgViewOptions *view, const char *path, int32_t n_frames, GError **error)
{
  WgPictureFormat format;

  if (path == NULL) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_USAGE,
                         _ ("Say where the picture goes, such as -o picture.png."));
    return NULL;
  }
  if (n_frames != NO_FRAMES && view->shows_why) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_USAGE,
                         _ ("The Why page has no animation. Leave out --frames."));
    return NULL;
  }
  if (n_frames != NO_FRAMES && (n_frames < 0 || n_frames > WG_MAX_FRAMES)) {
    g_set_error (error, WG_ERROR, WG_ERROR_USAGE,
                 _ ("--frames takes a number up to %d, or 0 for the animation’s own length."), WG_MAX_FRAMES);
    return NULL;
  }

  g_autoptr (GFile) file = g_file_new_for_path (path);
  return wg_picture_format_of_file (file, &format, error) ? g_steal_pointer (&file) : NULL;
}

/* A run with mistakes gets a picture that says so, and its exit status tells of them. Without any, a picture
 * that only says why it is empty would pass for success in a script. */
static gboolean
save_why (const WgExport *export, GFile *file, GError **error)
{
  g_autoptr (GPtrArray) reports = g_ptr_array_new ();
  WgChart chart = { .reports = reports, .kind = WG_CHART_WHY };
  WgPictureFormat format;

  g_ptr_array_add (reports, export->run->report);
  wg_why_quote_lines (&chart, export->run);
  g_autofree char *emptiness = wg_chart_explain_emptiness (&chart);
  if (emptiness != NULL && !wg_report_has_errors (export->run->report)) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_UNSUPPORTED, emptiness);
    return FALSE;
  }
  if (!wg_picture_format_of_file (file, &format, error))
    return FALSE;

  g_autoptr (WgScene) scene = wg_chart_build (&chart, &export->viewport);
  g_autoptr (GBytes) picture = wg_picture_encode (scene, export->scale, format, error);
  return picture != NULL && wg_picture_write (picture, file, error);
}

static gboolean
save (const WgViewOptions *view, WgExport export, GFile *file, int32_t n_frames, GError **error)
{
  GCancellable *interrupt = wg_terminal_get_interrupt ();
  if (view->shows_why)
    return save_why (&export, file, error);

  gboolean saved =
      wg_view_options_apply (view, &export, error) &&
      (n_frames == NO_FRAMES ? wg_export_save (&export, file, interrupt, error)
                             : wg_export_save_frames (&export, file, (uint32_t) n_frames, interrupt, error));

  g_clear_pointer (&export.stage, wg_stage_unref);
  return saved;
}

static int
render_lesson (GFile *lesson_file, WgHandoutKind kind, const WgViewport *style, const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) file = path != NULL ? g_file_new_for_path (path) : NULL;
  WgPictureFormat format;

  if (file == NULL || !wg_picture_format_of_file (file, &format, NULL) || format != WG_PICTURE_PDF) {
    g_set_error_literal (&error, WG_ERROR, WG_ERROR_USAGE,
                         _ ("A lesson becomes a PDF. Say where it goes, such as -o lesson.pdf."));
    return wg_terminal_fail (error);
  }

  g_autoptr (GString) complaints = g_string_new (NULL);
  g_autoptr (WgLesson) lesson = wg_lesson_load (lesson_file, &error);
  g_autoptr (GBytes) pdf =
      lesson != NULL ? wg_handout_make (lesson, kind, style, complaints, wg_terminal_get_interrupt (), &error)
                     : NULL;
  if (pdf == NULL || !wg_picture_write (pdf, file, &error))
    return wg_terminal_fail (error);
  if (wg_terminal_print (complaints->str) != WG_EXIT_CLEAN)
    return WG_EXIT_FAILURE;
  return complaints->len > 0 ? WG_EXIT_FINDINGS : WG_EXIT_CLEAN;
}

int
wg_command_render (int argc, char **argv)
{
  g_autofree char *path = NULL;
  int32_t n_frames = NO_FRAMES;
  gboolean no_answers = FALSE;
  /* clang-format off */
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &path, N_("The picture: a .png, .svg or .pdf file"), N_("FILE") },
    { "frames", 0, 0, G_OPTION_ARG_INT, &n_frames, N_("Save the animation as numbered frames; 0 gives 30 a second"), N_("COUNT") },
    { "no-answers", 0, 0, G_OPTION_ARG_NONE, &no_answers, N_("Leave the answers out of a lesson’s PDF"), NULL },
    G_OPTION_ENTRY_NULL,
  };
  /* clang-format on */
  g_auto (WgOptions) options = { 0 };
  g_auto (WgViewOptions) view = { 0 };
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("KERNEL | LESSON"));
  g_autoptr (GError) error = NULL;
  WgExport export = { 0 };

  g_option_context_set_summary (context, _ ("Draw a view of a kernel to a file, or a lesson to a PDF"));
  wg_options_add (&options, context);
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
                          &export.viewport, path);

  g_autoptr (WgExperiment) experiment = wg_options_load_argument (&options, argc, argv, &error);
  g_autoptr (GFile) file = experiment != NULL ? check_output (&view, path, n_frames, &error) : NULL;
  if (file == NULL)
    return wg_terminal_fail (error);

  /* Only the Why page shows a time. */
  options.job.skip_timing |= !view.shows_why;
  options.job.skips_estimate = !view.shows_why;
  if (view.shows_why && options.job.run.budget_s == 0)
    options.job.run.budget_s = WHY_BUDGET_S;
  g_autoptr (WgRun) run = wg_options_run (&options, experiment, &error);
  export.run = run;
  if (run == NULL || !save (&view, export, file, n_frames, &error))
    return wg_terminal_fail (error);

  g_autofree char *findings = wg_report_text_format_findings (run->report);
  if (wg_terminal_print (findings) != WG_EXIT_CLEAN)
    return WG_EXIT_FAILURE;
  return wg_report_text_conclude (run->report);
}
