/* Lanes in the real window: breakpoints, the boxes that go to a thread, findings and origins. */
#include "tests/support/support.h"
#include "tests/window/driver.h"
#include "ui/state/debugger.h"
#include "ui/widgets/common/panel.h"
#include "ui/widgets/editor/code-view.h"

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
  gtk_widget_grab_focus (box);
  gtk_editable_set_text (GTK_EDITABLE (box), "128");
  g_signal_emit_by_name (box, "activate");
  g_assert_true (gtk_widget_has_css_class (box, "error"));
  gtk_editable_set_text (GTK_EDITABLE (box), "100");
  g_signal_emit_by_name (box, "activate");
  driver_settle (window);
  g_assert_nonnull (driver_find_label (window, "Warp 3 of block 1"));
  g_assert_true (WG_IS_CANVAS (gtk_window_get_focus (GTK_WINDOW (window))));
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

/* The pointer and the keys */

static GtkTextView *
get_source (WgWindow *window)
{
  return GTK_TEXT_VIEW (driver_find (driver_find (window, "WgSourcePane"), "WgCodeView"));
}

static gboolean
is_edited (WgWindow *window)
{
  return gtk_text_buffer_get_can_undo (gtk_text_view_get_buffer (get_source (window)));
}

static WgLocation
locate (WgWindow *window, uint32_t line)
{
  const WgStage *stage = wg_playback_get_stage (get_playback (window));
  return wg_location_make (stage->run->launch->kernel->file_name, line);
}

static const WgBreakpoint *
find_breakpoint (WgWindow *window, uint32_t line)
{
  return wg_debugger_find_breakpoint (wg_debugger_get (get_playback (window)), locate (window, line));
}

/* Where @line is, from the top of what the source shows. */
static GdkRectangle
measure_line (WgWindow *window, int32_t line)
{
  GtkTextView *source = get_source (window);
  GtkTextIter start;
  GdkRectangle place;

  gtk_text_buffer_get_iter_at_line (gtk_text_view_get_buffer (source), &start, line - 1);
  gtk_text_view_get_iter_location (source, &start, &place);
  gtk_text_view_buffer_to_window_coords (source, GTK_TEXT_WINDOW_WIDGET, place.x, place.y, &place.x,
                                         &place.y);
  return place;
}

/* @x counts from the gutter's left edge. With no window manager, the window is in the screen's corner. */
static void
click (WgWindow *window, int32_t x, int32_t line, int32_t button)
{
  GdkRectangle place = measure_line (window, line);
  graphene_point_t point = GRAPHENE_POINT_INIT ((float) x, (float) place.y + (float) place.height / 2);
  double left, top;

  g_assert_true (
      gtk_widget_compute_point (GTK_WIDGET (get_source (window)), GTK_WIDGET (window), &point, &point));
  gtk_native_get_surface_transform (GTK_NATIVE (window), &left, &top);
  g_autofree char *command =
      g_strdup_printf ("mousemove %.0f %.0f click %d", left + point.x, top + point.y, button);
  driver_xdotool (window, command);
}

static WgWindow *
open_lanes (const char *kernel)
{
  WgWindow *window = driver_open (kernel);
  driver_activate (window, "view.page::lanes");
  driver_settle (window);
  return window;
}

static gboolean
picture_has_focus (WgWindow *window)
{
  return WG_IS_CANVAS (gtk_window_get_focus (GTK_WINDOW (window)));
}

static void
test_the_whole_gutter_sets_breakpoints (void)
{
  if (!driver_needs_xdotool ())
    return;

  WgWindow *window = open_lanes ("inspect/race.cu");
  const int32_t dot_left = 8;
  int32_t number = measure_line (window, 6).x - 16;
  gtk_widget_grab_focus (GTK_WIDGET (get_source (window)));
  click (window, dot_left, 6, GDK_BUTTON_PRIMARY);
  WAIT_UNTIL (find_breakpoint (window, 6) != NULL);
  g_assert_true (picture_has_focus (window));
  click (window, number, 6, GDK_BUTTON_PRIMARY);
  WAIT_UNTIL (find_breakpoint (window, 6) == NULL);
  g_assert_cmpuint (wg_playback_get_view (get_playback (window))->selection.location.line, ==, 0);

  click (window, number, 6, GDK_BUTTON_SECONDARY);
  GtkWidget *condition = driver_find (get_source (window), "condition");
  WAIT_UNTIL (gtk_widget_get_mapped (condition));
  gtk_editable_set_text (GTK_EDITABLE (condition), "mine == 137");
  g_signal_emit_by_name (condition, "activate");
  driver_settle (window);
  g_assert_true (picture_has_focus (window));
  driver_xdotool (window, "key bracketright");
  WAIT_UNTIL (driver_shows (window, "mine = 137"));
  g_assert_false (is_edited (window));

  driver_activate (window, "view.page::tiles");
  driver_settle (window);
  click (window, measure_line (window, 7).x - 16, 7, GDK_BUTTON_PRIMARY);
  WAIT_UNTIL (wg_playback_get_view (get_playback (window))->selection.location.line == 7);
  g_assert_null (find_breakpoint (window, 7));
  driver_close (window);
}

static void
test_keys_step_until_an_edit_begins (void)
{
  if (!driver_needs_xdotool ())
    return;

  WgWindow *window = open_lanes ("inspect/race.cu");
  GtkWidget *source = GTK_WIDGET (get_source (window));
  int32_t line_end = gtk_widget_get_width (source) - 30;
  click (window, line_end, 5, GDK_BUTTON_PRIMARY);
  WAIT_UNTIL (gtk_widget_is_focus (source) && driver_shows (window, "at line 5"));
  driver_xdotool (window, "key period");
  WAIT_UNTIL (driver_shows (window, "at line 6"));
  g_assert_true (picture_has_focus (window));
  g_assert_false (is_edited (window));

  gtk_widget_grab_focus (driver_find (driver_find (window, "WgInspectorPanel"), "text"));
  driver_xdotool (window, "key comma");
  WAIT_UNTIL (driver_shows (window, "at line 5"));

  /* Too far from the first to make a double click. */
  click (window, line_end - 20, 5, GDK_BUTTON_PRIMARY);
  driver_xdotool (window, "type //[.]");
  WAIT_UNTIL (strstr (wg_document_get_source (wg_window_get_document (window)), "threadIdx.x;//[.]") != NULL);
  driver_settle (window);
  driver_xdotool (window, "key Escape period");
  WAIT_UNTIL (picture_has_focus (window));
  g_assert_true (driver_shows (source, "//[.]\n"));

  /* Source that does not compile takes every key. */
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (source));
  gtk_text_buffer_insert_at_cursor (buffer, "\nout[0", -1);
  WAIT_UNTIL (wg_run_controller_get_status (wg_window_get_runs (window))->error != NULL);
  gtk_widget_grab_focus (source);
  driver_xdotool (window, "key bracketright");
  WAIT_UNTIL (driver_shows (source, "out[0]\n"));

  while (is_edited (window))
    gtk_text_buffer_undo (buffer);
  driver_close (window);
}

static gboolean
is_in_sight (WgWindow *window, int32_t line)
{
  GdkRectangle place = measure_line (window, line);
  return place.y >= 0 && place.y + place.height <= gtk_widget_get_height (GTK_WIDGET (get_source (window)));
}

/* A click leaves the focus in the source, and the cursor within the line. */
static void
test_a_clicked_line_stays_in_sight (void)
{
  const char *pages[] = { "view.page::lanes", "view.page::tiles" };

  for (size_t i = 0; i < G_N_ELEMENTS (pages); i++) {
    WgWindow *window = driver_open ("reduce-shuffle");
    GtkWidget *source = GTK_WIDGET (get_source (window));
    GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (source));
    GtkTextIter cursor;

    driver_activate (window, pages[i]);
    driver_settle (window);
    gtk_text_buffer_get_iter_at_line_offset (buffer, &cursor, ADDING_LINE - 1, 5);
    gtk_text_buffer_place_cursor (buffer, &cursor);
    gtk_widget_grab_focus (source);
    g_signal_emit_by_name (source, "line-chosen", ADDING_LINE);
    driver_settle (window);
    WAIT_UNTIL (is_in_sight (window, ADDING_LINE));

    gtk_paned_set_position (GTK_PANED (driver_find (window, "code_column")), 170);
    WAIT_UNTIL (gtk_widget_get_height (source) < 170 && is_in_sight (window, ADDING_LINE));
    driver_close (window);
  }
}

static void
test_a_line_stays_in_sight_if_the_source_shrinks_as_it_scrolls (void)
{
  driver_set_animations (TRUE);
  WgWindow *window = open_lanes ("reduce-shuffle");
  GtkWidget *source = GTK_WIDGET (get_source (window));
  GtkPaned *column = GTK_PANED (driver_find (window, "code_column"));
  int32_t last = gtk_text_buffer_get_line_count (gtk_text_view_get_buffer (GTK_TEXT_VIEW (source)));

  /* With animations on it plays by itself, and the source would follow. */
  wg_playback_set_playing (get_playback (window), FALSE);
  driver_settle (window);
  gtk_paned_set_position (column, 300);
  wg_code_view_reveal (WG_CODE_VIEW (source), last);
  WAIT_UNTIL (gtk_widget_get_height (source) < 300 && is_in_sight (window, last));
  driver_settle (window);

  /* At the end of the text this animates a scroll by nothing, which no new layout follows. */
  wg_code_view_reveal (WG_CODE_VIEW (source), last);
  gtk_paned_set_position (column, 170);
  WAIT_UNTIL (gtk_widget_get_height (source) < 170 && is_in_sight (window, last));
  driver_set_animations (FALSE);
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
  g_test_add_func ("/lanes/the-whole-gutter-sets-breakpoints", test_the_whole_gutter_sets_breakpoints);
  g_test_add_func ("/lanes/keys-step-until-an-edit-begins", test_keys_step_until_an_edit_begins);
  g_test_add_func ("/lanes/a-clicked-line-stays-in-sight", test_a_clicked_line_stays_in_sight);
  g_test_add_func ("/lanes/a-line-stays-in-sight-if-the-source-shrinks-as-it-scrolls",
                   test_a_line_stays_in_sight_if_the_source_shrinks_as_it_scrolls);
  return driver_run_tests ();
}
