/* Lanes in the real window: breakpoints, the boxes that go to a thread, findings and origins. */
#include "tests/support/support.h"
#include "tests/window/driver.h"
#include "ui/state/debugger.h"
#include "ui/widgets/common/panel.h"

/* Of reduce-shuffle, whose block 1 begins with element 256. */
#define ADDING_LINE 29

static WgPlayback *
get_playback (WgWindow *window)
{
  return wg_panel_get_playback (driver_find (window, "WgLanesBar"));
}

static void
finish_search (WgWindow *window)
{
  WAIT_UNTIL (!wg_debugger_is_searching (wg_debugger_get (get_playback (window))));
  driver_settle (window);
}

static void
continue_to_breakpoint (WgWindow *window, const char *action)
{
  driver_activate (window, action);
  finish_search (window);
}

static void
test_a_condition_finds_its_thread (void)
{
  WgWindow *window = driver_open ("reduce-shuffle");
  WgPlayback *playback = get_playback (window);
  WgDebugger *debugger = wg_debugger_get (playback);
  WgLocation line =
      wg_location_make (wg_playback_get_stage (playback)->run->launch->kernel->file_name, ADDING_LINE);

  driver_activate (window, "view.page::lanes");
  driver_settle (window);
  g_assert_false (wg_debugger_set_breakpoint (debugger, line, "i ==", NULL));
  g_assert_true (wg_debugger_set_breakpoint (debugger, line, "i == 165 || i == 293", NULL));

  continue_to_breakpoint (window, "play.continue(1)");
  WAIT_UNTIL (driver_shows (window, "i = 165"));
  continue_to_breakpoint (window, "play.continue(1)");
  WAIT_UNTIL (driver_shows (window, "Thread 37 of block 1") && driver_shows (window, "i = 293"));
  continue_to_breakpoint (window, "play.continue(1)");
  WAIT_UNTIL (driver_shows (window, "No further thread stops"));
  continue_to_breakpoint (window, "play.continue(-1)");
  WAIT_UNTIL (driver_shows (window, "Thread 37 of block 0"));

  GtkTextBuffer *buffer = gtk_text_view_get_buffer (
      GTK_TEXT_VIEW (driver_find (driver_find (window, "WgSourcePane"), "WgCodeView")));
  GtkTextIter start;
  gtk_text_buffer_get_start_iter (buffer, &start);
  gtk_text_buffer_insert (buffer, &start, "\n", -1);
  g_assert_null (wg_debugger_find_breakpoint (debugger, line));
  g_assert_nonnull (wg_debugger_find_breakpoint (debugger, wg_location_make (line.file, line.line + 1)));
  gtk_text_buffer_undo (buffer);
  g_assert_nonnull (wg_debugger_find_breakpoint (debugger, line));
  driver_close (window);
}

static void
test_an_element_leads_to_lanes (void)
{
  WgWindow *window = driver_open ("reduce-shuffle");
  WgPlayback *playback = get_playback (window);
  WgViewState view = *wg_playback_get_view (playback);

  view.selection.array = 1;
  wg_playback_jump (playback, &view);
  driver_activate (window, "play.origin");
  driver_settle (window);
  g_assert_cmpuint (wg_playback_get_page (playback), ==, WG_LANES_PAGE);
  g_assert_nonnull (driver_find_label (window, "atomicAdd(total, v);"));

  GtkWidget *box = driver_find (driver_find (window, "WgLanesBar"), "thread");
  gtk_editable_set_text (GTK_EDITABLE (box), "128");
  g_signal_emit_by_name (box, "activate");
  g_assert_true (gtk_widget_has_css_class (box, "error"));
  gtk_editable_set_text (GTK_EDITABLE (box), "100");
  g_signal_emit_by_name (box, "activate");
  driver_settle (window);
  g_assert_nonnull (driver_find_label (window, "Warp 3 of block 1"));
  driver_close (window);
}

static void
test_a_finding_leads_to_both_threads (void)
{
  WgWindow *window = driver_open ("inspect/race.cu");

  driver_activate (window, "view.next-finding");
  driver_settle (window);
  g_assert_cmpuint (wg_playback_get_page (get_playback (window)), !=, WG_LANES_PAGE);
  g_signal_emit_by_name (driver_find (window, "moment"), "clicked");
  WAIT_UNTIL (driver_shows (window, "mine = 103") && driver_shows (window, "mine = 140"));
  driver_close (window);
}

/* A .npy file of eight small numbers. */
static GFile *
write_expected (const int32_t *numbers)
{
  g_autoptr (GString) bytes = g_string_new_len ("\x93NUMPY\1\0\x76\0", 10);
  g_string_append_printf (bytes, "%-117s\n", "{'descr': '<i4', 'fortran_order': False, 'shape': (8,), }");
  g_string_append_len (bytes, (const char *) numbers, 8 * sizeof *numbers);
  g_autofree char *path = wg_test_write ("expected.npy", bytes->str, (gssize) bytes->len);
  return g_file_new_for_path (path);
}

static void
compare_output (WgWindow *window, const int32_t *numbers)
{
  g_autoptr (GFile) file = write_expected (numbers);
  wg_debugger_compare (wg_debugger_get (get_playback (window)), 1, file);
  finish_search (window);
}

static void
follow_first_input (WgWindow *window)
{
  g_signal_emit_by_name (gtk_widget_get_first_child (driver_find (window, "earlier")), "clicked");
  finish_search (window);
}

static void
test_a_wrong_element_leads_to_an_earlier_launch (void)
{
  g_autofree char *nvcc = g_find_program_in_path ("nvcc");
  if (nvcc == NULL) {
    g_test_skip ("There is no nvcc.");
    return;
  }

  WgWindow *window = driver_open ("inspect/two-launches.cu");
  WgProgramSession *program = wg_window_get_program (window);
  wg_program_session_run (program);
  wg_program_session_answer (program, TRUE);
  WAIT_UNTIL (!wg_program_session_get_state (program)->is_running);
  wg_program_session_choose (program, 1);
  driver_settle (window);
  driver_activate (window, "view.page::lanes");
  driver_settle (window);

  compare_output (window, (const int32_t[]){ 49, 36, 25, 16, 9, 4, 1, 7 });
  g_assert_true (driver_shows (window, "Every element of out is as expected"));
  compare_output (window, (const int32_t[]){ 49, 36, 25, 16, 9, 4, 1, 0 });
  follow_first_input (window);
  g_assert_true (driver_shows (window, "No earlier launch left in[0] = 7"));

  compare_output (window, (const int32_t[]){ 49, 36, 24, 16, 9, 4, 1, 0 });
  g_assert_true (driver_shows (window, "out[2] is 25, but the reference has 24"));
  follow_first_input (window);
  WAIT_UNTIL (driver_find_label (window, "squares[5] = 25") != NULL);
  g_assert_cmpuint (wg_program_session_get_chosen (program), ==, 0);
  g_assert_cmpuint (wg_playback_get_view (get_playback (window))->selection.thread, ==, 5);
  driver_close (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  if (!driver_init ())
    return driver_skip_all ();

  g_test_add_func ("/lanes/a-condition-finds-its-thread", test_a_condition_finds_its_thread);
  g_test_add_func ("/lanes/an-element-leads-to-lanes", test_an_element_leads_to_lanes);
  g_test_add_func ("/lanes/a-finding-leads-to-both-threads", test_a_finding_leads_to_both_threads);
  g_test_add_func ("/lanes/a-wrong-element-leads-to-an-earlier-launch",
                   test_a_wrong_element_leads_to_an_earlier_launch);
  return driver_run_tests ();
}
