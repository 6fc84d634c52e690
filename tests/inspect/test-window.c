/* Lanes in the real window: breakpoints, the boxes that go to a thread, and an element's origin. */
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
continue_to_breakpoint (WgWindow *window, const char *action)
{
  driver_activate (window, action);
  WAIT_UNTIL (!wg_debugger_is_searching (wg_debugger_get (get_playback (window))));
  driver_settle (window);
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

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  if (!driver_init ())
    return driver_skip_all ();

  g_test_add_func ("/lanes/a-condition-finds-its-thread", test_a_condition_finds_its_thread);
  g_test_add_func ("/lanes/an-element-leads-to-lanes", test_an_element_leads_to_lanes);
  return driver_run_tests ();
}
