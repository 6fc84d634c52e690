/* Playing, selecting, zooming, exporting and restoring. */
#include "tests/support/support.h"
#include "tests/window/driver.h"

#include "ui/widgets/editor/code-view.h"
#include "ui/widgets/picture/export-dialog.h"
#include "ui/widgets/timing/timing-page.h"

#include <glib/gstdio.h>

static const WgViewState *
view_of (WgWindow *window)
{
  return wg_playback_get_view (wg_window_get_playback (window));
}

static int64_t
count_frames_at_rest (WgWindow *window)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (window));
  driver_settle (window);
  driver_settle (window);
  int64_t before = gdk_frame_clock_get_frame_counter (clock);
  driver_wait_ms (400);
  return gdk_frame_clock_get_frame_counter (clock) - before;
}

static const char *
caption_of (WgWindow *window)
{
  return gtk_inscription_get_text (
      GTK_INSCRIPTION (driver_find (driver_find (window, "WgTransport"), "caption")));
}

/* No timer gets a turn between a change and the look at the words. */
static void
test_words_change_together_with_the_picture (void)
{
  const char *const blocks[] = { "0,0", "1,0", "2,0", "0,1", "1,1", "2,1" };
  WgWindow *window = driver_open ("matrix-add");
  WgPlayback *playback = wg_window_get_playback (window);

  for (uint32_t block = 0; block < G_N_ELEMENTS (blocks); block++) {
    g_autofree char *name = g_strconcat ("Block ", blocks[block], NULL);

    gtk_widget_activate_action (GTK_WIDGET (window), "play.seek", "d", (block + 0.5) / 6);
    WAIT_UNTIL (wg_playback_get_stage (playback)->trace->request.block == block);
    g_assert_true (g_str_has_prefix (caption_of (window), name));
    g_assert_true (driver_shows (driver_find (window, "WgInspectorPanel"), name));
  }

  driver_activate (window, "view.page::memory");
  driver_settle (window);
  driver_activate (window, "play.seek(0.0)");
  g_assert_nonnull (strstr (caption_of (window), "reads"));
  driver_activate (window, "play.seek(1.0)");
  g_assert_nonnull (strstr (caption_of (window), "writes c[]"));
  driver_close (window);
}

static void
test_it_starts_playing_and_then_rests (void)
{
  driver_set_animations (TRUE);
  WgWindow *window = driver_open ("matrix-add");
  g_assert_true (wg_playback_is_playing (wg_window_get_playback (window)));

  driver_activate (window, "play.speed(16.0)");
  WAIT_UNTIL (!wg_playback_is_playing (wg_window_get_playback (window)));
  g_assert_cmpuint (view_of (window)->playhead.block, ==, 5);

  /* Nor may a progress bar go on moving once it is hidden. */
  wg_document_set_source (wg_window_get_document (window),
                          "// launch: grid=1 block=1\n// args: out=i32[1]:out\n"
                          "__global__ void k(volatile int *out) {\n"
                          "  for (long long i = 0; i < 1LL << 60; i++) *out = i;\n}\n");
  WAIT_UNTIL (wg_run_controller_get_status (wg_window_get_runs (window))->slow);
  driver_wait_ms (400);
  driver_activate (window, "launch.stop");

  /* GTK's own scrollbars fade for a few seconds. */
  uint32_t tries = 20;
  while (count_frames_at_rest (window) > 0)
    g_assert_cmpuint (--tries, >, 0);

  driver_set_animations (FALSE);
  driver_close (window);
}

static void
test_with_animations_off_it_opens_still_and_whole (void)
{
  WgWindow *window = driver_open ("matrix-add");
  g_assert_false (wg_playback_is_playing (wg_window_get_playback (window)));
  g_assert_cmpuint (view_of (window)->playhead.block, ==, 5);
  driver_close (window);
}

static void
test_eased_steps_land_where_plain_ones_do (void)
{
  WgWindow *window = driver_open ("matmul-tiled");
  WgViewState ends[2];
  driver_activate (window, "view.page::tiles");

  for (uint32_t eased = 0; eased < 2; eased++) {
    driver_activate (window, "play.seek(0.0)");
    driver_settle (window);
    driver_set_animations ((gboolean) eased);
    driver_activate (window, "play.forward");
    driver_activate (window, "play.forward");
    driver_activate (window, "play.forward");
    driver_activate (window, "play.back");
    driver_wait_ms (500);
    driver_settle (window);
    ends[eased] = *view_of (window);
  }

  g_assert_cmpuint (ends[0].playhead.phase, >, 0);
  g_assert_true (wg_view_state_equal (&ends[0], &ends[1]));
  driver_set_animations (FALSE);
  driver_close (window);
}

/* With no window manager, the window lies at the screen's origin. */
static void
point_at (WgWindow *window, WgPoint point)
{
  graphene_point_t on_screen;
  g_assert_true (gtk_widget_compute_point (GTK_WIDGET (driver_get_area (window)), GTK_WIDGET (window),
                                           &GRAPHENE_POINT_INIT (point.x, point.y), &on_screen));
  double x;
  double y;
  gtk_native_get_surface_transform (GTK_NATIVE (window), &x, &y);
  g_autofree char *arguments = g_strdup_printf ("mousemove %.0f %.0f", x + on_screen.x, y + on_screen.y);
  driver_xdotool (window, arguments);
}

static void
test_the_pointer_and_the_keys_select_and_zoom (void)
{
  if (!driver_needs_xdotool ())
    return;

  /* The first cell that reads 2,1 is in block 0,0: row 1, column 2 of 10. */
  WgWindow *window = driver_open ("matrix-add");
  point_at (window, driver_find_label (window, "2,1")->at);
  driver_xdotool (window, "click 1");
  g_assert_cmpint (view_of (window)->selection.element, ==, 12);
  g_assert_true (driver_shows (driver_find (window, "WgInspectorPanel"), "Thread 2,1 of block 0,0"));

  driver_xdotool (window, "key Right Right Down");
  g_assert_true (driver_shows (driver_find (window, "WgInspectorPanel"), "Thread 0,2 of block 1,0"));
  driver_xdotool (window, "key Escape");
  g_assert_cmpuint (view_of (window)->selection.thread, ==, WG_NO_THREAD);

  driver_xdotool (window, "click 4");
  g_assert_cmpfloat (view_of (window)->cameras[wg_mapping_view.page].zoom, >, 1);
  driver_xdotool (window, "key ctrl+0");
  g_assert_cmpfloat (view_of (window)->cameras[wg_mapping_view.page].zoom, ==, 1);

  driver_xdotool (window, "key Home Page_Down Page_Down");
  g_assert_cmpuint (view_of (window)->playhead.block, >, 0);
  g_assert_cmpuint (view_of (window)->playhead.block, <, 3);
  driver_xdotool (window, "key ctrl+3");
  g_assert_true (view_of (window)->view == &wg_memory_view);
  driver_xdotool (window, "mousemove 2000 1200");
  driver_close (window);
}

static void
test_a_mistake_in_a_header_shows_that_file (void)
{
  WgWindow *window = driver_open ("window/included/main.cu");
  GtkWidget *pane = driver_find (window, "WgSourcePane");
  WgCodeView *source = WG_CODE_VIEW (driver_find (pane, "source"));
  WgCodeView *included = WG_CODE_VIEW (driver_find (pane, "included"));

  g_assert_true (driver_shows (window, "line 4 of shift.cuh"));
  g_assert_true (gtk_widget_get_mapped (GTK_WIDGET (included)));
  g_assert_true (driver_shows (included, "a[i + 1] = i;"));
  g_assert_nonnull (strstr (wg_code_view_get_note (included, 4), "writes a[32]"));
  g_assert_null (wg_code_view_get_note (source, 4));
  g_assert_nonnull (strstr (wg_code_view_get_note (source, 7), "(called from line 7 of main.cu)"));

  g_autoptr (GFile) other = driver_find_kernel ("vector-add");
  wg_document_open (wg_window_get_document (window), other);
  driver_settle (window);
  g_assert_true (gtk_widget_get_mapped (GTK_WIDGET (source)));
  g_assert_false (driver_shows (pane, "shift.cuh"));
  driver_close (window);
}

static void
test_a_finding_leads_to_its_place (void)
{
  WgWindow *window = driver_open ("cases/tile-missing-second-barrier.cu");
  const WgFinding *race = &g_array_index (
      wg_run_controller_get_run (wg_window_get_runs (window))->report->findings, WgFinding, 0);
  WgCodeView *code = WG_CODE_VIEW (driver_find (window, "WgCodeView"));

  g_assert_true (driver_shows (window, "Race in shared memory"));
  g_assert_nonnull (strstr (wg_code_view_get_note (code, race->locations[0].line), race->message));

  driver_activate (window, "view.page::timing");
  GtkListBox *list = GTK_LIST_BOX (driver_find (driver_find (window, "WgFindingsPanel"), "list"));
  gtk_widget_activate (GTK_WIDGET (gtk_list_box_get_row_at_index (list, 0)));
  driver_settle (window);
  g_assert_cmpint (wg_playback_get_page (wg_window_get_playback (window)), ==, wg_tiles_view.page);
  g_assert_cmpint (view_of (window)->selection.finding, ==, 0);
  g_assert_cmpuint (view_of (window)->playhead.block, ==, race->moment.block);
  driver_close (window);
}

static void
test_the_ptx_tab_follows_the_compiler (void)
{
  WgWindow *window = driver_open ("matrix-add");
  gtk_stack_set_visible_child_name (GTK_STACK (driver_find (window, "tabs")), "ptx");
  driver_settle (window);
  g_assert_true (driver_shows (window, "st.global.f32"));
  g_assert_false (driver_shows (window, ".debug_info"));

  /* The store lies far below the first screenful. */
  GtkScrollable *ptx = GTK_SCROLLABLE (driver_find (window, "ptx"));
  WAIT_UNTIL (gtk_adjustment_get_value (gtk_scrollable_get_vadjustment (ptx)) > 0);

  driver_activate (window, "launch.unoptimised");
  driver_settle (window);
  g_assert_true (driver_shows (window, ".debug_info"));
  driver_close (window);
}

static void
test_colouring_by_reads_runs_again_once (void)
{
  WgWindow *window = driver_open ("matmul-naive");
  g_assert_false (wg_run_controller_get_run (wg_window_get_runs (window))->maps->has_reads);

  driver_activate (window, "view.buffer::a");
  driver_activate (window, "view.colouring::reads");
  driver_settle (window);
  g_assert_true (wg_run_controller_get_run (wg_window_get_runs (window))->maps->has_reads);
  g_assert_true (driver_shows (window, "Colour by: times read"));

  driver_activate (window, "view.colouring::value");
  driver_activate (window, "view.colouring::reads");
  g_assert_false (wg_run_controller_get_status (wg_window_get_runs (window))->busy);
  driver_close (window);
}

static void
test_it_fits_a_small_screen (void)
{
  static const char *const pages[] = { "view.page::mapping", "view.page::tiles", "view.page::timing" };
  WgWindow *window = driver_open ("index-3d");

  for (size_t i = 0; i < G_N_ELEMENTS (pages); i++) {
    GtkRequisition least;
    driver_activate (window, pages[i]);
    driver_settle (window);
    gtk_widget_get_preferred_size (GTK_WIDGET (window), &least, NULL);
    g_assert_cmpint (least.width, <=, 1024);
    g_assert_cmpint (least.height, <=, 600);
  }
  driver_close (window);
}

static void
export_to (WgWindow *window, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (WgExportDialog) dialog =
      g_object_ref (wg_export_dialog_new (GTK_WINDOW (window), wg_window_get_playback (window)));
  gtk_window_present (GTK_WINDOW (dialog));
  gtk_spin_button_set_value (GTK_SPIN_BUTTON (driver_find (dialog, "width")), 1301);
  gtk_spin_button_set_value (GTK_SPIN_BUTTON (driver_find (dialog, "height")), 907);

  wg_export_dialog_save (dialog, file);
  WAIT_UNTIL (!gtk_widget_get_visible (GTK_WIDGET (dialog)) || driver_shows (dialog, "missing"));
  gtk_window_destroy (GTK_WINDOW (dialog));
}

static void
test_an_export_has_the_chosen_size (void)
{
  WgWindow *window = driver_open ("matrix-add");
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree char *path = g_build_filename (folder, "a <&> b.png", NULL);
  g_autofree char *nowhere = g_build_filename (folder, "missing", "a.png", NULL);

  export_to (window, path);
  g_autoptr (cairo_surface_t) image = cairo_image_surface_create_from_png (path);
  g_assert_cmpint (cairo_image_surface_get_width (image), ==, 1301);
  g_assert_cmpint (cairo_image_surface_get_height (image), ==, 907);
  driver_settle (window);
  g_assert_true (driver_shows (window, "a <&> b.png"));

  export_to (window, nowhere);
  g_assert_cmpint (g_unlink (path), ==, 0);
  g_assert_cmpint (g_rmdir (folder), ==, 0);
  driver_close (window);
}

static void
choose_format (WgExportDialog *dialog, const char *title)
{
  AdwComboRow *row = ADW_COMBO_ROW (driver_find (dialog, "format"));
  GtkStringList *titles = GTK_STRING_LIST (adw_combo_row_get_model (row));
  guint index = 0;

  while (!g_str_equal (gtk_string_list_get_string (titles, index), title))
    index++;
  adw_combo_row_set_selected (row, index);
}

static void
test_a_stopped_export_keeps_the_old_file_and_another_can_follow (void)
{
  WgWindow *window = driver_open ("matrix-add");
  g_autofree char *old_frame = wg_test_write ("film-0001.png", "old", -1);
  g_autofree char *folder = g_path_get_dirname (old_frame);
  g_autoptr (GFile) film = g_file_new_build_filename (folder, "film.png", NULL);
  g_autoptr (GFile) page = g_file_new_build_filename (folder, "page.html", NULL);
  g_autoptr (WgExportDialog) dialog =
      g_object_ref (wg_export_dialog_new (GTK_WINDOW (window), wg_window_get_playback (window)));
  GtkProgressBar *bar = GTK_PROGRESS_BAR (driver_find (dialog, "progress_bar"));

  gtk_window_present (GTK_WINDOW (dialog));
  choose_format (dialog, "Animation frames");
  gtk_spin_button_set_value (GTK_SPIN_BUTTON (driver_find (dialog, "from")), 100);
  WAIT_UNTIL (driver_shows (dialog, "The start must come before the end."));
  gtk_spin_button_set_value (GTK_SPIN_BUTTON (driver_find (dialog, "from")), 10);

  wg_export_dialog_save (dialog, film);
  WAIT_UNTIL (gtk_progress_bar_get_fraction (bar) > 0);
  gtk_widget_activate_action (GTK_WIDGET (dialog), "export.stop", NULL);
  g_assert_false (gtk_widget_is_visible (GTK_WIDGET (bar)));

  choose_format (dialog, "Web page of the run");
  wg_export_dialog_save (dialog, page);
  WAIT_UNTIL (!gtk_widget_get_visible (GTK_WIDGET (dialog)));
  g_autofree char *html = wg_test_read_file (g_file_peek_path (page));
  g_autofree char *frame = wg_test_read_file (old_frame);
  wg_assert_contains (html, "matrix-add.cu");
  g_assert_cmpstr (frame, ==, "old");
  g_clear_object (&dialog);
  driver_close (window);
}

static void
test_the_picture_is_copied (void)
{
  WgWindow *window = driver_open ("matrix-add");
  GdkClipboard *clipboard = gtk_widget_get_clipboard (GTK_WIDGET (window));
  g_assert_false (
      gdk_content_formats_contain_gtype (gdk_clipboard_get_formats (clipboard), GDK_TYPE_TEXTURE));

  driver_activate (window, "win.copy-image");
  WAIT_UNTIL (driver_shows (window, "Image copied"));
  g_assert_true (gdk_content_formats_contain_gtype (gdk_clipboard_get_formats (clipboard), GDK_TYPE_TEXTURE));
  driver_close (window);
}

static uint32_t
count_charted_runs (WgWindow *window)
{
  WgTimingPage *page = WG_TIMING_PAGE (driver_find (window, "WgTimingPage"));
  return wg_run_list_get_reports (wg_timing_page_get_runs (page))->len;
}

static void
test_a_captured_window_comes_back_whole (void)
{
  static const char *const actions[] = { "launch.device::t4", "launch.shuffle",  "view.page::tiles",
                                         "play.seek(0.37)",   "play.speed(2.0)", "win.zoom-in",
                                         "win.show-source" };
  WgWindow *first = driver_open ("matmul-tiled");
  driver_type (first, "gridDim.y", "2");
  for (size_t i = 0; i < G_N_ELEMENTS (actions); i++) {
    driver_activate (first, actions[i]);
    driver_settle (first);
  }

  g_autoptr (GKeyFile) keys = g_key_file_new ();
  wg_window_capture (first, keys);
  WgWindow *second = driver_open ("matmul-naive");
  g_assert_true (wg_window_restore (second, keys, NULL));
  driver_settle (second);

  const WgRun *run = wg_run_controller_get_run (wg_window_get_runs (second));
  g_assert_true (wg_view_state_equal (view_of (first), view_of (second)));
  g_assert_cmpuint (run->report->grid.y, ==, 2);
  g_assert_cmpuint (run->seed, ==, 1);
  g_assert_cmpuint (count_charted_runs (first), >, 1);
  g_assert_cmpuint (count_charted_runs (second), ==, count_charted_runs (first) + 1);
  g_assert_true (driver_shows (second, "T4 limits"));
  g_assert_true (driver_shows (second, "2×"));
  g_assert_false (driver_shows (second, "__global__"));

  g_autoptr (GError) error = NULL;
  g_key_file_set_integer (keys, "Workspace", "view", 7);
  g_assert_false (wg_window_restore (second, keys, &error));
  g_assert_nonnull (strstr (error->message, "view"));

  g_key_file_set_integer (keys, "Workspace", "view", 0);
  g_assert_true (wg_window_restore (second, keys, NULL));
  g_key_file_set_double (keys, "Workspace", "tiles-zoom", 0);
  g_assert_false (wg_window_restore (second, keys, NULL));
  driver_close (first);
  driver_close (second);
}

/* Warnings are fatal, and GTK disposes of the frame clock before the window. */
static void
test_it_closes_while_playing (void)
{
  driver_set_animations (TRUE);
  WgWindow *window = driver_open ("matmul-tiled");
  void *playback = wg_window_get_playback (window);
  g_object_add_weak_pointer (playback, &playback);
  g_assert_true (wg_playback_is_playing (playback));
  driver_close (window);
  WAIT_UNTIL (playback == NULL);
  driver_set_animations (FALSE);
}

static void
test_closing_lets_go_of_its_state (void)
{
  WgWindow *window = driver_open ("matrix-add");
  void *objects[] = { wg_window_get_document (window), wg_window_get_runs (window),
                      wg_window_get_playback (window), wg_window_get_program (window) };
  for (size_t i = 0; i < G_N_ELEMENTS (objects); i++)
    g_object_add_weak_pointer (objects[i], &objects[i]);

  driver_activate (window, "launch.size::large");
  g_main_context_iteration (NULL, FALSE);
  driver_close (window);
  for (size_t i = 0; i < G_N_ELEMENTS (objects); i++)
    WAIT_UNTIL (objects[i] == NULL);
}

static void
test_space_plays_unless_a_control_was_tabbed_to (void)
{
  if (!driver_needs_xdotool ())
    return;

  WgWindow *window = driver_open ("matmul-tiled");
  WgPace pace = wg_playback_get_pace (wg_window_get_playback (window));
  pace.speed = 0.01;
  wg_playback_set_pace (wg_window_get_playback (window), pace);

  driver_xdotool (window, "mousemove 600 300 key space");
  g_assert_true (wg_playback_is_playing (wg_window_get_playback (window)));
  driver_xdotool (window, "key space");
  g_assert_false (wg_playback_is_playing (wg_window_get_playback (window)));

  g_assert_true (gtk_widget_grab_focus (driver_find (window, "unit_button")));
  driver_xdotool (window, "key Tab shift+Tab space");
  GtkPopover *menu = gtk_menu_button_get_popover (GTK_MENU_BUTTON (driver_find (window, "unit_button")));
  WAIT_UNTIL (gtk_widget_get_visible (GTK_WIDGET (menu)));
  g_assert_false (wg_playback_is_playing (wg_window_get_playback (window)));

  /* The closed menu leaves the focus on its button. */
  driver_xdotool (window, "key Escape");
  WAIT_UNTIL (!gtk_widget_get_visible (GTK_WIDGET (menu)));
  driver_xdotool (window, "key space");
  g_assert_true (wg_playback_is_playing (wg_window_get_playback (window)));
  g_assert_false (gtk_widget_get_visible (GTK_WIDGET (menu)));

  /* So does a click or a dialog. */
  g_assert_true (gtk_widget_grab_focus (driver_find (window, "lessons_button")));
  driver_xdotool (window, "key space");
  g_assert_false (wg_playback_is_playing (wg_window_get_playback (window)));

  GtkWidget *field = driver_find (window, "blockDim.x");
  g_assert_true (gtk_widget_grab_focus (field));
  driver_xdotool (window, "key End space");
  g_assert_cmpstr (gtk_editable_get_text (GTK_EDITABLE (field)), ==, "4 ");
  g_assert_false (wg_playback_is_playing (wg_window_get_playback (window)));
  driver_xdotool (window, "mousemove 2000 1200");
  driver_close (window);
}

/* A tint on a line's end would spill over to other lines. */
static uint32_t
count_tints (WgWindow *window, uint32_t line, gboolean at_end)
{
  GtkTextIter start;
  GtkTextBuffer *source = gtk_text_view_get_buffer (GTK_TEXT_VIEW (driver_find (window, "WgCodeView")));
  gtk_text_buffer_get_iter_at_line (source, &start, (int32_t) line - 1);
  if (at_end)
    gtk_text_iter_forward_to_line_end (&start);
  g_autoptr (GSList) tags = gtk_text_iter_get_tags (&start);
  uint32_t count = 0;

  for (GSList *tag = tags; tag != NULL; tag = tag->next) {
    gboolean is_tint = FALSE;
    g_object_get (tag->data, "paragraph-background-set", &is_tint, NULL);
    count += is_tint;
  }
  return count;
}

/* Line 30 multiplies, and line 31 is the barrier after it. */
static void
test_the_source_follows_the_playhead_past_a_selected_line (void)
{
  WgWindow *window = driver_open ("matmul-tiled");
  driver_activate (window, "view.page::tiles");
  driver_settle (window);
  driver_activate (window, "view.line(uint32 30)");
  driver_settle (window);
  g_assert_cmpuint (count_tints (window, 30, FALSE), ==, 2);
  g_assert_cmpuint (count_tints (window, 30, TRUE), ==, 0);

  WgViewState view = *view_of (window);
  view.playhead.within = 0.95;
  wg_playback_set_view (wg_window_get_playback (window), &view);
  driver_settle (window);
  g_assert_cmpuint (count_tints (window, 31, FALSE), ==, 1);
  g_assert_cmpuint (count_tints (window, 30, FALSE), ==, 1);
  driver_close (window);
}

static void
test_turning_pages_shows_each_at_its_best (void)
{
  WgWindow *window = driver_open ("copy-strided");
  WgViewState finished = *view_of (window);

  driver_activate (window, "view.page::tiles");
  driver_settle (window);
  g_assert_cmpuint (view_of (window)->playhead.block, <, finished.playhead.block);
  driver_activate (window, "view.page::memory");
  driver_settle (window);
  g_assert_true (driver_shows (driver_find (window, "WgTransport"), "reads in[]"));
  driver_activate (window, "view.page::mapping");
  driver_settle (window);
  g_assert_true (wg_view_state_equal (view_of (window), &finished));

  /* Once the playhead has been moved, the views share it. */
  driver_activate (window, "view.page::tiles");
  driver_settle (window);
  driver_activate (window, "play.seek(0.5)");
  WgPlayhead moved = view_of (window)->playhead;
  driver_activate (window, "view.page::mapping");
  driver_settle (window);
  g_assert_true (wg_playhead_equal (view_of (window)->playhead, moved));
  driver_close (window);
}

static void
test_a_line_chosen_in_mapping_opens_in_the_first_block (void)
{
  WgWindow *window = driver_open ("matmul-tiled");
  driver_activate (window, "view.line(uint32 30)");
  driver_activate (window, "view.page::tiles");
  driver_settle (window);
  g_assert_cmpuint (view_of (window)->playhead.block, ==, 0);
  g_assert_cmpuint (
      wg_timeline_find_event (wg_playback_get_stage (wg_window_get_playback (window)), view_of (window))
          ->location.line,
      ==, 30);
  driver_close (window);
}

static void
test_a_fine_step_goes_on_from_where_the_playhead_was_put (void)
{
  WgWindow *window = driver_open ("matmul-tiled");
  WgPace pace = wg_playback_get_pace (wg_window_get_playback (window));
  pace.units[wg_mapping_view.page] = WG_STEP_BY_ACCESS;
  wg_playback_set_pace (wg_window_get_playback (window), pace);

  static const char *const actions[] = { "play.seek(0.0)", "play.forward", "play.seek(0.5)", "play.forward",
                                         "play.forward" };
  for (size_t i = 0; i < G_N_ELEMENTS (actions); i++) {
    driver_activate (window, actions[i]);
    driver_settle (window);
  }
  g_assert_cmpuint (view_of (window)->playhead.block, ==, 4);
  g_assert_cmpuint (view_of (window)->selection.block, ==, 4);
  driver_close (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  if (!driver_init ())
    return driver_skip_all ();

  g_test_add_func ("/viewing/it-starts-playing-and-then-rests", test_it_starts_playing_and_then_rests);
  g_test_add_func ("/viewing/with-animations-off-it-is-still",
                   test_with_animations_off_it_opens_still_and_whole);
  g_test_add_func ("/viewing/eased-steps-land-where-plain-ones-do",
                   test_eased_steps_land_where_plain_ones_do);
  g_test_add_func ("/viewing/pointer-and-keys-select-and-zoom",
                   test_the_pointer_and_the_keys_select_and_zoom);
  g_test_add_func ("/viewing/a-finding-leads-to-its-place", test_a_finding_leads_to_its_place);
  g_test_add_func ("/viewing/the-ptx-tab-follows-the-compiler", test_the_ptx_tab_follows_the_compiler);
  g_test_add_func ("/viewing/colouring-by-reads-runs-again-once", test_colouring_by_reads_runs_again_once);
  g_test_add_func ("/viewing/it-fits-a-small-screen", test_it_fits_a_small_screen);
  g_test_add_func ("/viewing/an-export-has-the-chosen-size", test_an_export_has_the_chosen_size);
  g_test_add_func ("/viewing/a-stopped-export-keeps-the-old-file-and-another-can-follow",
                   test_a_stopped_export_keeps_the_old_file_and_another_can_follow);
  g_test_add_func ("/viewing/the-picture-is-copied", test_the_picture_is_copied);
  g_test_add_func ("/viewing/a-captured-window-comes-back-whole", test_a_captured_window_comes_back_whole);
  g_test_add_func ("/viewing/it-closes-while-playing", test_it_closes_while_playing);
  g_test_add_func ("/viewing/closing-lets-go-of-its-state", test_closing_lets_go_of_its_state);
  g_test_add_func ("/viewing/space-plays-unless-a-control-was-tabbed-to",
                   test_space_plays_unless_a_control_was_tabbed_to);
  g_test_add_func ("/viewing/the-source-follows-the-playhead-past-a-selected-line",
                   test_the_source_follows_the_playhead_past_a_selected_line);
  g_test_add_func ("/viewing/words-change-together-with-the-picture",
                   test_words_change_together_with_the_picture);
  g_test_add_func ("/viewing/turning-pages-shows-each-at-its-best",
                   test_turning_pages_shows_each_at_its_best);
  g_test_add_func ("/viewing/a-line-chosen-in-mapping-opens-in-the-first-block",
                   test_a_line_chosen_in_mapping_opens_in_the_first_block);
  g_test_add_func ("/viewing/a-fine-step-goes-on-from-where-the-playhead-was-put",
                   test_a_fine_step_goes_on_from_where_the_playhead_was_put);
  g_test_add_func ("/viewing/a-mistake-in-a-header-shows-that-file",
                   test_a_mistake_in_a_header_shows_that_file);
  return driver_run_tests ();
}
