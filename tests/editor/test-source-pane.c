/* What the source pane shows besides the text, and the room that it is given. */
#include "tests/editor/typist.h"
#include "tests/support/support.h"

#include "ui/scene/palette.h"
#include "ui/widgets/editor/code-view.h"

/* Its constants are on lines 1 and 10. */
#define KERNEL                                                                                               \
  "#define STEP 4 // apart\n#define OTHER 4\n__global__ void fill(int *out) {\n  __shared__ int s[64];\n"    \
  "  int i = threadIdx.x;\n  s[i] = i * STEP + 1; // a comment\n  __syncthreads();\n  out[i] = s[0];\n}\n"   \
  "// let: N=16 STEP=4 HALF=N/2\n// launch: grid=1 block=N\n// args: out=i32[N]:out\n"

static WgWindow *
open_text (const char *text)
{
  g_autofree char *path = wg_test_write ("pane.cu", text, -1);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  WgWindow *window = wg_window_new (NULL);
  gtk_window_set_default_size (GTK_WINDOW (window), 1366, 768);
  wg_window_open (window, file);
  gtk_window_present (GTK_WINDOW (window));
  driver_settle (window);
  return window;
}

static void
close_discarding (WgWindow *window)
{
  gtk_window_close (GTK_WINDOW (window));
  typist_answer ("Save Changes?", "Discard");
}

static void
assert_text (WgWindow *window, const char *expected)
{
  g_autofree char *text = NULL;
  g_object_get (typist_get_buffer (window), "text", &text, NULL);
  g_assert_cmpstr (text, ==, expected);
}

static void
assert_badges (WgWindow *window, uint32_t line, const char *expected)
{
  g_autofree char *text =
      wg_value_badges_explain (wg_code_view_get_badges (WG_CODE_VIEW (typist_get_view (window))), line);
  g_assert_cmpstr (text, ==, expected);
}

static graphene_rect_t
bounds_of (WgWindow *window, GtkWidget *widget)
{
  graphene_rect_t bounds;
  g_assert_true (gtk_widget_get_mapped (widget));
  g_assert_true (gtk_widget_compute_bounds (widget, GTK_WIDGET (window), &bounds));
  return bounds;
}

static void
test_constants_show_the_values_that_run (void)
{
  WgWindow *window = open_text (KERNEL);
  assert_badges (window, 1, NULL);
  assert_badges (window, 10, "HALF runs as 8. The file says N/2.");

  driver_type (window, "STEP", "32");
  driver_type (window, "N", "20");
  driver_settle (window);
  assert_badges (window, 1, "STEP runs as 32. The file says 4.");
  assert_badges (window, 2, NULL);
  assert_badges (window, 10,
                 "N runs as 20. The file says 16.\nSTEP runs as 32. The file says 4.\n"
                 "HALF runs as 10. The file says N/2.");
  assert_text (window, KERNEL);
  g_assert_false (gtk_text_buffer_get_can_undo (typist_get_buffer (window)));

  driver_activate (window, "launch.reset");
  driver_settle (window);
  assert_badges (window, 1, NULL);

  /* The header's value replaces that of a #define. */
  typist_replace (window, "#define STEP 4", "\n#define STEP 5");
  WAIT_UNTIL (strstr (wg_document_get_source (wg_window_get_document (window)), "STEP 5") != NULL);
  driver_settle (window);
  assert_badges (window, 2, "STEP runs as 4. The file says 5.");
  close_discarding (window);
}

/* The colour that the tags at @iter give to a property, or 0. */
static WgColour
colour_at (const GtkTextIter *iter, const char *property)
{
  g_autofree char *is_set_name = g_strconcat (property, "-set", NULL);
  g_autofree char *rgba_name = g_strconcat (property, "-rgba", NULL);
  g_autoptr (GSList) tags = gtk_text_iter_get_tags (iter);
  WgColour colour = 0;
  for (const GSList *tag = tags; tag != NULL; tag = tag->next) {
    gboolean is_set;
    g_autoptr (GdkRGBA) rgba = NULL;
    g_object_get (tag->data, is_set_name, &is_set, rgba_name, &rgba, NULL);
    if (is_set)
      colour = 0xFF000000U | (uint32_t) lroundf (rgba->red * 255) << 16 |
               (uint32_t) lroundf (rgba->green * 255) << 8 | (uint32_t) lroundf (rgba->blue * 255);
  }
  return colour;
}

static void
test_tinted_lines_can_be_read (void)
{
  static const char *const styles[] = { "win.colour-scheme::force-dark", "win.colour-scheme::force-light" };
  WgWindow *window = open_text (KERNEL);
  WgCodeView *view = WG_CODE_VIEW (typist_get_view (window));

  for (size_t i = 0; i < G_N_ELEMENTS (styles); i++) {
    driver_activate (window, styles[i]);
    driver_settle (window);
    for (WgTint tint = 0; tint < WG_N_TINTS; tint++) {
      for (uint32_t line = 1; line <= 12; line++)
        wg_code_view_tint (view, line, tint);

      uint32_t n_coloured = 0;
      GtkTextIter iter;
      gtk_text_buffer_get_start_iter (typist_get_buffer (window), &iter);
      do {
        WgColour ink = colour_at (&iter, "foreground");
        if (ink == 0 || gtk_text_iter_ends_line (&iter))
          continue;
        n_coloured++;
        g_assert_cmpfloat (wg_colour_contrast (ink, colour_at (&iter, "paragraph-background")), >=, 4.5);
      } while (gtk_text_iter_forward_char (&iter));
      g_assert_cmpuint (n_coloured, >, 100);
      wg_code_view_clear_tint (view, tint);
    }
  }
  driver_activate (window, "win.colour-scheme::default");
  driver_close (window);
}

/* The number of the first line that holds @text. */
static uint32_t
find_line (GtkWidget *view, const char *text, gboolean *is_tinted)
{
  GtkTextIter top;
  GtkTextIter found;
  gtk_text_buffer_get_start_iter (gtk_text_view_get_buffer (GTK_TEXT_VIEW (view)), &top);
  g_assert_true (gtk_text_iter_forward_search (&top, text, 0, &found, NULL, NULL));
  *is_tinted = colour_at (&found, "paragraph-background") != 0;
  return (uint32_t) gtk_text_iter_get_line (&found) + 1;
}

static gboolean
is_tinted (GtkWidget *view, const char *text)
{
  gboolean tinted;
  find_line (view, text, &tinted);
  return tinted;
}

static void
click_line (WgWindow *window, GtkWidget *view, const char *text)
{
  gboolean tinted;
  g_signal_emit_by_name (view, "line-chosen", find_line (view, text, &tinted));
  driver_settle (window);
}

static void
test_the_ptx_stands_beside_the_source (void)
{
  WgWindow *window = open_text (KERNEL);
  GtkWidget *source = typist_get_view (window);
  GtkWidget *ptx = driver_find (window, "ptx");
  driver_activate (window, "win.show-ptx");
  driver_settle (window);
  graphene_rect_t left = bounds_of (window, source);
  g_assert_cmpfloat (bounds_of (window, ptx).origin.x, >=, left.origin.x + left.size.width);

  click_line (window, source, "s[i] = i");
  g_assert_true (is_tinted (ptx, "st.shared"));
  g_assert_false (is_tinted (ptx, "st.global"));
  click_line (window, ptx, "st.global");
  g_assert_true (is_tinted (source, "out[i] = s[0]"));
  g_assert_false (is_tinted (source, "s[i] = i"));

  /* In a narrow column it goes below. */
  gtk_paned_set_position (GTK_PANED (driver_find (window, "panes")), 700);
  driver_settle (window);
  graphene_rect_t upper = bounds_of (window, source);
  g_assert_cmpfloat (bounds_of (window, ptx).origin.y, >=, upper.origin.y + upper.size.height);

  driver_activate (window, "win.show-ptx");
  driver_settle (window);
  g_assert_false (driver_shows (window, "st.global"));
  gtk_stack_set_visible_child_name (GTK_STACK (driver_find (window, "tabs")), "ptx");
  driver_settle (window);
  g_assert_true (driver_shows (window, "st.global"));
  driver_close (window);
}

static void
test_the_inspector_takes_only_what_it_needs (void)
{
  WgWindow *window = open_text (KERNEL);
  GtkPaned *column = GTK_PANED (driver_find (window, "code_column"));
  GtkWidget *inspector = driver_find (window, "WgInspectorPanel");
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (driver_find (inspector, "text")));
  driver_settle (window);
  int32_t brief = gtk_widget_get_height (inspector);
  g_assert_cmpint (brief, <, gtk_widget_get_height (GTK_WIDGET (column)) / 4);
  g_assert_cmpfloat (gtk_adjustment_get_upper (scroll), <=, gtk_adjustment_get_page_size (scroll));

  driver_activate (window, "view.page::tiles");
  driver_settle (window);
  driver_activate (window, "play.seek(0.1)");
  driver_settle (window);
  g_assert_cmpint (gtk_widget_get_height (inspector), >, brief);
  g_assert_cmpfloat (gtk_adjustment_get_upper (scroll), <=, gtk_adjustment_get_page_size (scroll));

  /* A handle that has been dragged stays. */
  gtk_paned_set_position (column, 250);
  driver_settle (window);
  driver_activate (window, "view.page::mapping");
  driver_settle (window);
  g_assert_cmpint (gtk_paned_get_position (column), ==, 250);
  driver_close (window);
}

static void
assert_findings_lie_within (WgWindow *window, GtkWidget *list, const char *holder)
{
  driver_settle (window);
  graphene_rect_t inner = bounds_of (window, list);
  graphene_rect_t outer = bounds_of (window, driver_find (window, holder));
  g_assert_true (graphene_rect_contains_rect (&outer, &inner));
  g_assert_true (driver_shows (list, "Race in shared memory"));
}

static void
test_findings_are_not_cut_off (void)
{
  g_autoptr (GString) racy = g_string_new (KERNEL);
  g_string_replace (racy, "__syncthreads();", "", 1);
  WgWindow *window = open_text (racy->str);
  GtkWidget *list = driver_find (driver_find (window, "WgFindingsPanel"), "list");
  g_assert_nonnull (list);
  assert_findings_lie_within (window, list, "sidebar");

  g_string_append (racy, "// let: A=1 B=1 C=1 D=1 E=1 F=1\n");
  wg_document_set_source (wg_window_get_document (window), racy->str);
  driver_settle (window);
  assert_findings_lie_within (window, list, "findings_tray");
  g_signal_emit_by_name (gtk_list_box_get_row_at_index (GTK_LIST_BOX (list), 0), "activate");
  driver_settle (window);
  g_assert_cmpint (wg_playback_get_view (wg_window_get_playback (window))->selection.finding, ==, 0);

  driver_activate (window, "win.show-source");
  driver_settle (window);
  g_assert_true (driver_shows (driver_find (window, "sidebar"), "Race in shared memory"));
  driver_close (window);
}

static void
type_at_end_of_line (WgWindow *window, int32_t line, const char *keys)
{
  GtkTextIter end;
  gtk_text_buffer_get_iter_at_line (typist_get_buffer (window), &end, line - 1);
  gtk_text_iter_forward_to_line_end (&end);
  gtk_text_buffer_place_cursor (typist_get_buffer (window), &end);
  gtk_widget_grab_focus (typist_get_view (window));
  driver_xdotool (window, "mousemove 600 300");
  driver_xdotool (window, keys);
}

static void
test_one_undo_takes_back_one_enter (void)
{
  if (!driver_needs_xdotool ())
    return;

  g_autoptr (GString) once = g_string_new (KERNEL);
  g_string_replace (once, "threadIdx.x;", "threadIdx.x;\n  ", 1);
  WgWindow *window = open_text (KERNEL);
  type_at_end_of_line (window, 5, "key Return Return ctrl+z");
  assert_text (window, once->str);
  driver_xdotool (window, "key space ctrl+z");
  assert_text (window, once->str);
  driver_xdotool (window, "key ctrl+z");
  assert_text (window, KERNEL);
  driver_xdotool (window, "key ctrl+shift+z space");
  g_string_replace (once, "threadIdx.x;\n", "threadIdx.x;\n ", 1);
  assert_text (window, once->str);
  g_assert_false (wg_playback_is_playing (wg_window_get_playback (window)));
  driver_xdotool (window, "mousemove 2000 1200");
  close_discarding (window);
}

/* The first edit makes the text taller in the frame in which Save appears. Whether GTK has measured the new
 * line by then is a matter of timing, so this tries several times. */
static void
test_the_first_enter_leaves_the_source_in_sight (void)
{
  if (!driver_needs_xdotool ())
    return;

  WgWindow *window = driver_open ("matmul-tiled");
  for (int32_t y = 170; y < 400; y += 30) {
    g_autofree char *click = g_strdup_printf ("mousemove 1220 %d click 1", y);
    driver_xdotool (window, click);
    driver_xdotool (window, "key End Return");
    g_assert_true (driver_shows (window, "Copy of"));

    g_autoptr (GskRenderNode) node = driver_wait_for_drawing (typist_get_view (window));
    g_assert_cmpint (gsk_render_node_get_node_type (node), !=, GSK_NOT_A_RENDER_NODE);
    driver_xdotool (window, "key ctrl+z");
  }
  driver_xdotool (window, "mousemove 2000 1200");
  driver_close (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_autofree char *state = wg_test_scratch_path ("state");
  g_setenv ("XDG_STATE_HOME", state, TRUE);
  if (!driver_init ())
    return driver_skip_all ();

  g_test_add_func ("/source-pane/constants-show-the-values-that-run",
                   test_constants_show_the_values_that_run);
  g_test_add_func ("/source-pane/tinted-lines-can-be-read", test_tinted_lines_can_be_read);
  g_test_add_func ("/source-pane/the-ptx-stands-beside-the-source", test_the_ptx_stands_beside_the_source);
  g_test_add_func ("/source-pane/the-inspector-takes-only-what-it-needs",
                   test_the_inspector_takes_only_what_it_needs);
  g_test_add_func ("/source-pane/findings-are-not-cut-off", test_findings_are_not_cut_off);
  g_test_add_func ("/source-pane/one-undo-takes-back-one-enter", test_one_undo_takes_back_one_enter);
  g_test_add_func ("/source-pane/the-first-enter-leaves-the-source-in-sight",
                   test_the_first_enter_leaves_the_source_in_sight);
  return driver_run_tests ();
}
