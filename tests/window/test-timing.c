/* The Timing page, in the real window. */
#include "gpu/formats/results.h"
#include "tests/charts/fixtures.h"
#include "tests/support/support.h"
#include "tests/window/driver.h"
#include "ui/widgets/timing/recording-card.h"
#include "ui/widgets/timing/timing-page.h"

static GtkWidget *
get_page (WgWindow *window)
{
  return driver_find (window, "WgTimingPage");
}

static WgRunList *
get_runs (WgWindow *window)
{
  return wg_timing_page_get_runs (WG_TIMING_PAGE (get_page (window)));
}

static guint
count_runs (WgWindow *window)
{
  return wg_run_list_get_reports (get_runs (window))->len;
}

static WgChartView *
get_own_view (WgWindow *window)
{
  return wg_chart_card_get_view (WG_CHART_CARD (driver_find (window, "own_card")));
}

static const WgLabel *
find_label (WgWindow *window, const char *part)
{
  driver_settle (window);
  driver_settle (window);
  return fixture_find_label (wg_chart_view_get_scene (get_own_view (window)), part);
}

static WgWindow *
open_timing (const char *kernel)
{
  WgWindow *window = driver_open (kernel);

  driver_activate (window, "view.page::timing");
  g_object_set (get_page (window), "kind", "compare", NULL);
  driver_settle (window);
  return window;
}

static void
test_runs_are_charted_as_estimates_or_counts (void)
{
  WgWindow *window = open_timing ("copy-strided");
  wg_document_set_constant (wg_window_get_document (window), "STRIDE", 8);

  g_assert_nonnull (find_label (window, "Estimated kernel time"));
  g_object_set (driver_find (window, "own_card"), "measure", "sectors", NULL);

  /* 90 sectors loaded and 12 stored. */
  g_assert_nonnull (find_label (window, "102"));
  g_assert_nonnull (find_label (window, "STRIDE = 4"));
  g_assert_nonnull (find_label (window, "counts, not times"));

  wg_chart_view_activate_at (get_own_view (window), find_label (window, "102")->at);
  g_assert_nonnull (find_label (window, "Ratio to “STRIDE = 8”"));

  wg_document_set_block (wg_window_get_document (window), (WgDim3){ 2048, 1, 1 });
  g_assert_nonnull (find_label (window, "Illegal"));
  driver_close (window);
}

static void
test_pinned_runs_outlast_the_history (void)
{
  g_autoptr (WgRunList) runs = wg_run_list_new ();
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  const GPtrArray *kept = wg_run_list_get_reports (runs);

  wg_run_list_add (runs, fixture_add_timed (reports, "first", 1), WG_RUN_FROM_WINDOW);
  wg_run_list_add (runs, fixture_add_timed (reports, "first", 2), WG_RUN_FROM_WINDOW);
  g_assert_cmpuint (kept->len, ==, 1);

  wg_run_list_rename (runs, 0, " Mine ");
  wg_run_list_add (runs, fixture_add_timed (reports, "swept", 1), WG_RUN_FROM_SWEEP);
  for (guint i = 0; i < 2 * WG_RUN_LIST_HISTORY; i++) {
    WgReport *report = fixture_add_timed (reports, "first", 3);

    report->block.x += i;
    wg_run_list_add (runs, report, WG_RUN_FROM_WINDOW);
  }
  g_assert_cmpuint (kept->len, ==, WG_RUN_LIST_HISTORY + 2);

  wg_run_list_clear (runs);
  g_assert_cmpuint (kept->len, ==, 2);
  g_assert_cmpstr (((const WgReport *) kept->pdata[0])->label, ==, "Mine");
  g_assert_cmpfloat (((const WgReport *) kept->pdata[0])->timing->median_ms, ==, 2);
}

static void
test_another_topic_starts_a_new_chart (void)
{
  g_autoptr (WgRunList) runs = wg_run_list_new ();
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  const char *const names[] = { "mine", "transpose-naive", "transpose-tiled", "histogram" };
  const guint kept[] = { 1, 2, 3, 2 };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
    wg_run_list_add (runs, fixture_add_timed (reports, names[i], 1), WG_RUN_FROM_WINDOW);
    g_assert_cmpuint (wg_run_list_get_reports (runs)->len, ==, kept[i]);
  }
}

static WgReport *
add_with_buffer (WgRunList *runs, const char *title, uint64_t elements, WgRunOrigin origin)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  WgReport *report = fixture_add_counted (reports, title);
  WgArrayCounters buffer = { .name = g_strdup (title), .elements = elements };

  g_array_append_val (report->arrays, buffer);
  wg_run_list_add (runs, report, origin);
  return report;
}

static void
assert_related (WgRunList *runs, const char *titles)
{
  g_autoptr (GPtrArray) related = wg_run_list_copy_related (runs);
  g_autoptr (GString) found = g_string_new (NULL);

  for (guint i = 0; i < related->len; i++)
    g_string_append_printf (found, "%s%s", i > 0 ? " " : "", ((const WgReport *) related->pdata[i])->title);
  g_assert_cmpstr (found->str, ==, titles);
}

static void
test_only_related_runs_are_compared (void)
{
  g_autoptr (WgRunList) runs = wg_run_list_new ();

  add_with_buffer (runs, "opened", 7, WG_RUN_FROM_FILE);
  add_with_buffer (runs, "global", 100, WG_RUN_FROM_WINDOW);
  add_with_buffer (runs, "swept", 9, WG_RUN_FROM_SWEEP);
  add_with_buffer (runs, "private", 100, WG_RUN_FROM_WINDOW);
  assert_related (runs, "opened global swept private");

  add_with_buffer (runs, "blur", 64, WG_RUN_FROM_WINDOW);
  assert_related (runs, "blur");
  wg_run_list_set_pinned (runs, 2, TRUE);
  assert_related (runs, "swept blur");

  add_with_buffer (runs, "private", 100, WG_RUN_FROM_WINDOW);
  assert_related (runs, "global swept private");
  g_assert_cmpuint (wg_run_list_get_reports (runs)->len, ==, 5);
}

static void
test_runs_are_renamed_and_removed (void)
{
  WgWindow *window = open_timing ("matrix-add");
  gtk_menu_button_popup (GTK_MENU_BUTTON (driver_find (window, "runs_button")));
  GtkWidget *row = driver_find (window, "WgRunRow");
  GtkWidget *entry = driver_find (row, "name_entry");

  gtk_editable_set_text (GTK_EDITABLE (entry), "<i>Mine");
  g_signal_emit_by_name (entry, "activate");
  g_assert_nonnull (find_label (window, "<i>Mine"));

  g_signal_emit_by_name (gtk_widget_get_last_child (row), "clicked");
  g_assert_nonnull (find_label (window, "No Runs Yet"));
  driver_close (window);
}

static void
start_sweep (WgWindow *window, const char *kind, const char *first_values, const char *second_values)
{
  g_object_set (get_page (window), "kind", kind, NULL);
  gtk_menu_button_popup (GTK_MENU_BUTTON (driver_find (window, "sweep_button")));
  gtk_editable_set_text (GTK_EDITABLE (driver_find (window, "first_values")), first_values);
  gtk_editable_set_text (GTK_EDITABLE (driver_find (window, "second_values")), second_values);
  gtk_widget_activate_action (get_page (window), "timing.start-sweep", NULL);
}

static gboolean
is_sweeping (WgWindow *window)
{
  return gtk_revealer_get_reveal_child (GTK_REVEALER (driver_find (window, "progress_revealer")));
}

static void
test_a_cell_of_a_sweep_sets_its_launch (void)
{
  WgWindow *window = open_timing ("matrix-add");

  start_sweep (window, "shapes", "8, 64", "2, 32");
  WAIT_UNTIL (!is_sweeping (window));
  g_assert_cmpuint (count_runs (window), ==, 5);

  g_assert_nonnull (find_label (window, "Illegal"));
  const WgScene *scene = wg_chart_view_get_scene (get_own_view (window));
  for (guint i = 0; i < scene->hits->len; i++) {
    const WgHit *hit = &g_array_index (scene->hits, WgHit, i);

    if (strstr (hit->target.tooltip, "block 8 × 2") != NULL)
      wg_chart_view_activate_at (get_own_view (window), wg_rect_centre (hit->rect));
  }
  WAIT_UNTIL (wg_document_get_setup (wg_window_get_document (window))->settings.has_block);
  driver_settle (window);
  g_assert_true (wg_dim3_equal (wg_run_controller_get_fresh_report (wg_window_get_runs (window))->block,
                                (WgDim3){ 8, 2, 1 }));
  g_assert_true (wg_dim3_equal (wg_run_controller_get_fresh_report (wg_window_get_runs (window))->grid,
                                (WgDim3){ 2, 3, 1 }));
  driver_close (window);
}

static void
test_a_stopped_sweep_keeps_its_results (void)
{
  WgWindow *window = open_timing ("copy-strided");

  start_sweep (window, "sweep", "1..x", "");
  g_assert_false (is_sweeping (window));
  g_assert_nonnull (strstr (gtk_label_get_text (GTK_LABEL (driver_find (window, "error_label"))), "1..x"));

  start_sweep (window, "sweep", "5..4000", "");
  WAIT_UNTIL (count_runs (window) >= 3);
  gtk_widget_activate_action (get_page (window), "timing.stop-sweep", NULL);
  WAIT_UNTIL (!is_sweeping (window));
  g_assert_cmpuint (count_runs (window), <, 3000);
  g_assert_nonnull (find_label (window, "STRIDE"));
  driver_close (window);
}

static void
test_a_recording_goes_when_the_kernel_is_edited (void)
{
  WgWindow *window = open_timing ("matmul-tiled");
  g_autofree char *edited =
      g_strconcat (wg_document_get_source (wg_window_get_document (window)), "// mine\n", NULL);

  g_assert_nonnull (find_label (window, "Estimated, not measured"));
  g_assert_true (driver_shows (window, "Recorded on NVIDIA"));
  wg_document_set_source (wg_window_get_document (window), edited);
  g_assert_nonnull (find_label (window, "version 2"));
  g_assert_false (driver_shows (window, "Recorded on"));
  driver_close (window);
}

static void
test_results_are_opened_copied_and_exported (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  g_autofree char *path = wg_test_scratch_path ("server.json"),
                  *picture_path = wg_test_scratch_path ("a.svg");
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFile) picture = g_file_new_for_path (picture_path);
  fixture_add_timed (reports, "From a server", 2.5);
  g_assert_true (wg_results_save (reports, file, NULL));

  WgWindow *window = driver_open ("matrix-add");
  wg_window_open (window, file);
  WAIT_UNTIL (count_runs (window) == 2);
  g_assert_nonnull (find_label (window, "2.50 ms"));

  wg_timing_page_copy (WG_TIMING_PAGE (get_page (window)));
  GdkClipboard *clipboard = gtk_widget_get_clipboard (GTK_WIDGET (window));
  g_assert_true (gdk_content_formats_contain_mime_type (gdk_clipboard_get_formats (clipboard), "image/png"));

  wg_chart_card_save (WG_CHART_CARD (driver_find (window, "own_card")), picture);
  WAIT_UNTIL (g_file_query_exists (picture, NULL));

  /* The opened times do not hide what the simulator does next. */
  wg_document_set_constant (wg_window_get_document (window), "ROWS", 6);
  g_assert_nonnull (find_label (window, "ROWS = 6"));
  g_assert_nonnull (find_label (window, "Partly estimated"));
  driver_close (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  if (!driver_init ())
    return driver_skip_all ();

  g_test_add_func ("/timing/another-topic-starts-a-new-chart", test_another_topic_starts_a_new_chart);
  g_test_add_func ("/page/runs-are-charted-as-estimates-or-counts",
                   test_runs_are_charted_as_estimates_or_counts);
  g_test_add_func ("/timing/only-related-runs-are-compared", test_only_related_runs_are_compared);
  g_test_add_func ("/page/pinned-runs-outlast-the-history", test_pinned_runs_outlast_the_history);
  g_test_add_func ("/page/runs-are-renamed-and-removed", test_runs_are_renamed_and_removed);
  g_test_add_func ("/page/a-cell-of-a-sweep-sets-its-launch", test_a_cell_of_a_sweep_sets_its_launch);
  g_test_add_func ("/page/a-stopped-sweep-keeps-its-results", test_a_stopped_sweep_keeps_its_results);
  g_test_add_func ("/page/results-are-opened-copied-and-exported",
                   test_results_are_opened_copied_and_exported);
  g_test_add_func ("/page/a-recording-goes-when-edited", test_a_recording_goes_when_the_kernel_is_edited);
  return driver_run_tests ();
}
