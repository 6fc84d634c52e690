/* A whole program in the window. */
#include "tests/support/support.h"
#include "tests/window/driver.h"
#include "ui/state/program-session.h"
#include "ui/widgets/program/streams-card.h"
#include "ui/widgets/timing/timing-page.h"

static const WgProgramSessionState *
get_state (WgWindow *window)
{
  return wg_program_session_get_state (wg_window_get_program (window));
}

static void
press (WgWindow *window, const char *action)
{
  g_assert_true (gtk_widget_activate_action (driver_find (window, "WgProgramBar"), action, NULL));
  driver_settle (window);
}

static void
finish (WgWindow *window)
{
  WAIT_UNTIL (!get_state (window)->is_running);
  driver_settle (window);
}

static void
test_it_runs_only_once_allowed (void)
{
  WgWindow *window = driver_open ("capture/mishaps.cu");
  g_assert_true (driver_shows (window, "This Is a Whole Program"));
  driver_activate (window, "launch.run");
  driver_settle (window);
  g_assert_true (driver_shows (window, "only if you trust it"));
  press (window, "program.refuse");
  g_assert_false (get_state (window)->is_running);
  g_assert_null (get_state (window)->execution);

  gtk_editable_set_text (GTK_EDITABLE (driver_find (window, "arguments")), "echo");
  wg_program_session_set_inputs (wg_window_get_program (window), "echo", "21\n");
  press (window, "program.run");
  press (window, "program.allow");
  finish (window);
  g_assert_true (driver_shows (window, "corner 511\nread 42\n"));
  g_assert_true (driver_shows (window, "5 launches"));
  g_assert_true (driver_shows (window, "6 blocks × 12 = 72"));

  driver_type (window, "blockDim.x", "5");
  driver_settle (window);
  g_assert_true (wg_report_has_finding (wg_run_controller_get_fresh_report (wg_window_get_runs (window)),
                                        WG_FINDING_OUT_OF_BOUNDS));

  driver_activate (window, "view.page::timing");
  g_object_set (driver_find (window, "WgTimingPage"), "kind", "timeline", NULL);
  driver_wait_ms (200);
  g_assert_true (driver_shows (driver_find (window, "WgCallsCard"), "cudaMemcpy"));
  g_assert_true (driver_shows (driver_find (window, "WgStreamsCard"), "All times are estimates."));

  wg_timing_page_copy (WG_TIMING_PAGE (driver_find (window, "WgTimingPage")));
  GdkClipboard *clipboard = gtk_widget_get_clipboard (GTK_WIDGET (window));
  g_assert_true (gdk_content_formats_contain_mime_type (gdk_clipboard_get_formats (clipboard), "image/png"));
  g_autofree char *path = wg_test_scratch_path ("streams.svg");
  g_autoptr (GFile) picture = g_file_new_for_path (path);
  wg_streams_card_save (WG_STREAMS_CARD (driver_find (window, "WgStreamsCard")), picture);
  WAIT_UNTIL (g_file_query_exists (picture, NULL));
  driver_close (window);
}

static void
test_stop_ends_its_children_and_keeps_its_launches (void)
{
  WgWindow *window = driver_open ("capture/mishaps.cu");
  gtk_editable_set_text (GTK_EDITABLE (driver_find (window, "arguments")), "hang");
  press (window, "program.run");
  press (window, "program.allow");
  GtkTextBuffer *output = gtk_text_view_get_buffer (GTK_TEXT_VIEW (driver_find (window, "output")));
  WAIT_UNTIL (driver_shows (driver_find (window, "output"), "child "));
  g_autofree char *text = NULL;
  g_object_get (output, "text", &text, NULL);
  g_autofree char *program =
      g_strdup_printf ("/proc/%" G_GINT64_FORMAT "/exe",
                       g_ascii_strtoll (strstr (text, "child ") + strlen ("child "), NULL, 10));
  g_assert_true (g_file_test (program, G_FILE_TEST_EXISTS));

  press (window, "program.stop");
  finish (window);
  g_assert_false (g_file_test (program, G_FILE_TEST_EXISTS));
  g_assert_true (driver_shows (window, "Stopped."));
  g_assert_true (driver_shows (window, "6 blocks × 12 = 72"));
  driver_close (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  if (!driver_init ())
    return driver_skip_all ();
  g_test_add_func ("/program-bar/it-runs-only-once-allowed", test_it_runs_only_once_allowed);
  g_test_add_func ("/program-bar/stop-ends-its-children", test_stop_ends_its_children_and_keeps_its_launches);
  return driver_run_tests ();
}
