/* Lessons in the real window, as a student takes them and a lecturer makes them. */
#include "gpu/jobs/library.h"
#include "tests/support/support.h"
#include "tests/window/driver.h"
#include "ui/charts/why.h"
#include "ui/lessons/catalogue.h"
#include "ui/widgets/editor/code-view.h"
#include "ui/widgets/lesson/lesson-frame.h"
#include "ui/widgets/lesson/pdf-saver.h"
#include "ui/widgets/lesson/step-dialog.h"
#include "ui/widgets/timing/chart-card.h"

static const WgGuideState *
state_of (WgWindow *window)
{
  return wg_guide_get_state (wg_window_get_guide (window));
}

/* The mended launch's picture, or NULL until it has been shown. */
static GtkWidget *
twin_of (WgWindow *window)
{
  return adw_bin_get_child (ADW_BIN (driver_find (driver_find (window, "lesson_frame"), "mended")));
}

static const WgReport *
report_of (WgWindow *window)
{
  return wg_run_controller_get_fresh_report (wg_window_get_runs (window));
}

static void
settle (WgWindow *window)
{
  WAIT_UNTIL (wg_guide_is_settled (wg_window_get_guide (window)));
  WAIT_UNTIL (twin_of (window) == NULL || wg_playback_is_settled (wg_panel_get_playback (twin_of (window))));
  driver_settle (window);
}

static void
act (WgWindow *window, const char *action)
{
  driver_activate (window, action);
  settle (window);
}

static void
open_path (WgWindow *window, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  wg_window_open (window, file);
  settle (window);
}

static gboolean
explains_run (WgWindow *window)
{
  WgChartView *view = wg_chart_card_get_view (WG_CHART_CARD (driver_find (window, "own_card")));
  const WgChart *chart = wg_chart_view_get_chart (view);

  driver_settle (window);
  return gtk_widget_get_mapped (GTK_WIDGET (view)) && chart->kind == WG_CHART_WHY &&
         wg_why_get_report (chart) == report_of (window) && report_of (window)->estimate != NULL;
}

static gboolean
compares_estimates (WgWindow *window)
{
  GtkWidget *page = driver_find (window, "lesson_page");
  GtkLabel *left = GTK_LABEL (driver_find (page, "original_heading"));
  GtkLabel *right = GTK_LABEL (driver_find (page, "mended_heading"));
  const char *left_time = strstr (gtk_label_get_text (left), "Estimated time: ≈");
  const char *right_time = strstr (gtk_label_get_text (right), "Estimated time: ≈");

  return gtk_widget_get_mapped (GTK_WIDGET (right)) && left_time != NULL && right_time != NULL &&
         !g_str_equal (left_time, right_time);
}

static void
test_every_step_plays (void)
{
  WgWindow *window = driver_open ("vector-add");
  WgGuide *guide = wg_window_get_guide (window);
  g_auto (GStrv) names = wg_catalogue_list ();
  const WgGuideState *state = state_of (window);

  g_assert_cmpuint (g_strv_length (names), ==, 15);
  for (char **name = names; *name != NULL; name++) {
    g_autofree char *action = g_strconcat ("lesson.builtin::", *name, NULL);
    act (window, action);

    for (guint i = 0; i < state->lesson->steps->len; i++) {
      if (state->asking)
        act (window, "win.next");
      g_assert_cmpuint (state->index, ==, i);
      g_assert_true (driver_shows (window, state->step->title));
      g_assert_nonnull (report_of (window));
      if (state->step->chart == WG_CHART_WHY && state->side_by_side)
        g_assert_true (compares_estimates (window));
      else if (state->step->chart == WG_CHART_WHY)
        g_assert_true (explains_run (window));
      else
        g_assert_true (state->step->bookmark.page != WG_PAGE_TIMING || driver_shows (window, "Recorded on"));
      g_assert_true (
          state->step_runs == NULL ||
          wg_report_same_experiment (report_of (window), state->step_runs->runs[state->side]->report));
      wg_guide_move (guide, 1);
      if (!state->asking)
        settle (window);
    }
  }
  driver_close (window);
}

static double
measure_cell (WgCanvas *canvas, double columns)
{
  return wg_scene_area_get_scene (wg_canvas_get_area (canvas))->lens.width / columns;
}

static void
test_predict_change_compare_and_put_back (void)
{
  WgWindow *window = driver_open ("vector-add");

  act (window, "lesson.builtin::x-and-y");
  act (window, "lesson.next");
  g_assert_false (gtk_widget_get_mapped (driver_find (window, "canvas")));
  g_assert_false (driver_shows (driver_find (window, "lesson_panel"), "20 of 50"));
  gtk_editable_set_text (GTK_EDITABLE (driver_find (window, "prediction")), "<none>");
  act (window, "lesson.next");
  g_assert_true (driver_shows (window, "You said: <none>"));

  driver_type (window, "COLUMNS", "11");
  act (window, "lesson.swap");
  g_assert_false (wg_report_has_errors (report_of (window)));
  g_assert_cmpint (wg_constant_list_find (report_of (window)->constants, "COLUMNS")->value, ==, 11);
  g_assert_true (driver_shows (driver_find (window, "lesson_panel"), "20 of 50"));

  act (window, "lesson.put-back");
  g_assert_true (wg_report_has_errors (report_of (window)));
  g_assert_cmpint (wg_constant_list_find (report_of (window)->constants, "COLUMNS")->value, ==, 10);

  /* The swapped grid hangs over below the 10 columns, and the mended one beside them, by 2. */
  act (window, "lesson.compare");
  g_assert_false (
      wg_report_has_errors (wg_run_controller_get_fresh_report (wg_panel_get_runs (twin_of (window)))));
  g_assert_cmpfloat_with_epsilon (
      measure_cell (WG_CANVAS (driver_find (window, "canvas")), 10),
      measure_cell (WG_CANVAS (driver_find (driver_find (window, "mended"), "WgCanvas")), 12), 1e-6);

  act (window, "lesson.previous");
  g_assert_true (state_of (window)->asking);
  act (window, "lesson.close");
  g_assert_true (gtk_widget_get_mapped (driver_find (window, "canvas")));
  driver_close (window);
}

static gboolean
opens_export (WgWindow *window)
{
  GListModel *windows = gtk_window_get_toplevels ();
  guint before = g_list_model_get_n_items (windows);

  gtk_widget_activate_action (GTK_WIDGET (window), "win.export", NULL);
  if (g_list_model_get_n_items (windows) == before)
    return FALSE;

  g_autoptr (GtkWindow) dialog = g_list_model_get_item (windows, before);
  gtk_window_destroy (dialog);
  return TRUE;
}

static void
test_question_hides_its_answer (void)
{
  WgWindow *window = driver_open ("vector-add");
  WgCodeView *source = WG_CODE_VIEW (driver_find (driver_find (window, "source_pane"), "source"));
  const uint32_t column_read_line = 35;

  act (window, "lesson.builtin::banks");
  act (window, "lesson.next");
  g_assert_true (gtk_widget_get_mapped (driver_find (window, "givens")));
  g_assert_null (wg_code_view_get_note (source, column_read_line));
  g_assert_false (opens_export (window));
  g_assert_false (gtk_widget_get_can_target (driver_find (window, "findings_panel")));
  act (window, "view.page::timing");
  g_assert_false (gtk_widget_get_mapped (driver_find (window, "timing_page")));
  g_assert_true (driver_shows (window, "The charts are hidden"));

  act (window, "lesson.next");
  wg_assert_contains (wg_code_view_get_note (source, column_read_line), "32");
  g_assert_true (opens_export (window));
  g_assert_true (gtk_widget_get_can_target (driver_find (window, "findings_panel")));
  act (window, "view.page::timing");
  g_assert_true (explains_run (window));
  driver_close (window);
}

static void
test_text_alone_and_a_named_pair (void)
{
  WgWindow *window = driver_open ("vector-add");
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "released", "format-2.lesson", NULL);
  g_autofree char *pdf_path = wg_test_scratch_path ("window.pdf");
  g_autoptr (GFile) pdf = g_file_new_for_path (pdf_path);
  g_autoptr (GCancellable) saving = g_cancellable_new ();

  open_path (window, path);
  g_assert_true (driver_shows (window, "and <b>no HTML</b>"));
  g_assert_true (gtk_widget_get_mapped (driver_find (driver_find (window, "lesson_page"), "GtkPicture")));
  g_assert_false (gtk_widget_get_mapped (driver_find (window, "sidebar")));
  g_assert_false (gtk_widget_get_mapped (driver_find (window, "canvas")));
  g_assert_false (opens_export (window));
  act (window, "lesson.put-back");

  act (window, "lesson.next");
  act (window, "lesson.next");
  g_assert_true (gtk_widget_get_mapped (driver_find (window, "sidebar")));
  g_assert_true (driver_shows (window, "Spread out\nSectors loaded: 32"));
  g_assert_true (driver_shows (window, "Close together\nSectors loaded: 4"));

  wg_pdf_saver_start (GTK_WIDGET (window), state_of (window)->lesson, WG_HANDOUT_WITHOUT_ANSWERS, pdf,
                      saving);
  WAIT_UNTIL (g_file_query_exists (pdf, NULL));
  g_cancellable_cancel (saving);
  driver_close (window);
}

static void
test_damaged_lesson_changes_nothing (void)
{
  WgWindow *window = driver_open ("vector-add");
  g_autofree char *path = wg_test_write ("newer.lesson", "\nwarpglass-lesson: 3\n", -1);

  act (window, "lesson.builtin::banks");
  const WgReport *before = report_of (window);
  open_path (window, path);
  g_assert_true (driver_shows (window, "newer.lesson:2: error:"));
  g_assert_true (report_of (window) == before);
  g_assert_cmpstr (state_of (window)->lesson->title, ==, "Bank conflicts");
  driver_close (window);
}

static void
test_host_code_never_runs (void)
{
  WgWindow *window = driver_open ("vector-add");
  g_autofree char *mark = wg_test_scratch_path ("mark");
  g_autofree char *text = g_strdup_printf ("warpglass-lesson: 1\n## Whole\nkernel: whole.cu\n\n```whole.cu\n"
                                           "#include <stdio.h>\n__global__ void k() {}\n"
                                           "int main() { fopen(\"%s\", \"w\"); k<<<1, 1>>>(); }\n```\n",
                                           mark);
  g_autofree char *path = wg_test_write ("whole.lesson", text, -1);

  open_path (window, path);
  act (window, "launch.run");
  g_assert_nonnull (wg_run_controller_get_status (wg_window_get_runs (window))->error);
  g_assert_false (g_file_test (mark, G_FILE_TEST_EXISTS));
  driver_close (window);
}

static void
add_step (WgWindow *window, GFile *file)
{
  GListModel *windows = gtk_window_get_toplevels ();
  WgStepDialog *dialog = NULL;

  driver_activate (window, "lesson.add-step");
  for (guint i = 0; i < g_list_model_get_n_items (windows); i++) {
    g_autoptr (GObject) item = g_list_model_get_item (windows, i);
    if (WG_IS_STEP_DIALOG (item))
      dialog = WG_STEP_DIALOG (item);
  }
  g_object_add_weak_pointer (G_OBJECT (dialog), (void **) &dialog);
  gtk_editable_set_text (GTK_EDITABLE (driver_find (dialog, "title")), "Mine");
  wg_step_dialog_add_to (dialog, file);
  WAIT_UNTIL (dialog == NULL || !gtk_widget_get_visible (GTK_WIDGET (dialog)) ||
              gtk_widget_get_visible (driver_find (dialog, "failure")));
  g_assert_true (dialog == NULL || !gtk_widget_get_visible (GTK_WIDGET (dialog)));
  if (dialog != NULL)
    g_object_remove_weak_pointer (G_OBJECT (dialog), (void **) &dialog);
}

static void
test_added_steps_come_back (void)
{
  WgWindow *window = driver_open ("cases/add-4x3.cu");
  g_autofree char *path = wg_test_scratch_path ("mine.lesson");
  g_autoptr (GFile) file = g_file_new_for_path (path);

  driver_type (window, "blockDim.x", "5");
  act (window, "view.page::memory");
  act (window, "play.seek(0.3)");
  WgViewState view = *wg_playback_get_view (wg_window_get_playback (window));
  view.selection.block = 0;
  view.selection.thread = 7;
  wg_playback_jump (wg_window_get_playback (window), &view);
  settle (window);
  add_step (window, file);
  act (window, "view.page::timing");
  g_object_set (driver_find (window, "WgTimingPage"), "kind", "compare", NULL);
  add_step (window, file);
  driver_close (window);

  window = driver_open ("vector-add");
  open_path (window, path);
  g_assert_nonnull (state_of (window)->step->launches[0].source);
  g_assert_cmpuint (report_of (window)->block.x, ==, 5);
  g_assert_cmpint (wg_playback_get_page (wg_window_get_playback (window)), ==, wg_memory_view.page);
  g_assert_cmpuint (wg_playback_get_view (wg_window_get_playback (window))->selection.thread, ==, 7);
  g_assert_cmpfloat_with_epsilon (wg_playback_get_view (wg_window_get_playback (window))->playhead.within,
                                  view.playhead.within, 1e-9);
  act (window, "lesson.next");
  g_assert_cmpint (wg_playback_get_page (wg_window_get_playback (window)), ==, WG_PAGE_TIMING);
  g_assert_cmpuint (state_of (window)->step->results->len, ==, 2);

  g_autoptr (GKeyFile) keys = g_key_file_new ();
  wg_window_capture (window, keys);
  act (window, "lesson.close");
  g_assert_true (wg_window_restore (window, keys, NULL));
  settle (window);
  g_assert_cmpuint (state_of (window)->index, ==, 1);
  driver_close (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  if (!driver_init ())
    return driver_skip_all ();

  g_test_add_func ("/teaching/predict-change-compare-and-put-back", test_predict_change_compare_and_put_back);
  g_test_add_func ("/teaching/question-hides-its-answer", test_question_hides_its_answer);
  g_test_add_func ("/teaching/text-alone-and-a-named-pair", test_text_alone_and_a_named_pair);
  g_test_add_func ("/teaching/damaged-lesson-changes-nothing", test_damaged_lesson_changes_nothing);
  g_test_add_func ("/teaching/host-code-never-runs", test_host_code_never_runs);
  g_test_add_func ("/teaching/added-steps-come-back", test_added_steps_come_back);
  g_test_add_func ("/teaching/every-step-plays", test_every_step_plays);
  return driver_run_tests ();
}
