/* The Lanes view: its steps, its picture and its words. */
#include "tests/playback/show.h"
#include "tests/support/support.h"
#include "ui/views/lanes/lanes.h"

static const char *const source = "// launch: grid=2 block=64\n"
                                  "// args: in=i32[128]:iota out=i32[4]:out\n"
                                  "__device__ int warp_sum(int x) {\n"
                                  "  for (int d = 16; d > 0; d /= 2)\n"
                                  "    x += __shfl_down_sync(~0u, x, d);\n" /* 5 */
                                  "  return x;\n"
                                  "}\n"
                                  "__global__ void k(const int *in, int *out) {\n"
                                  "  int i = blockIdx.x * 64 + threadIdx.x;\n" /* 9 */
                                  "  int sum = warp_sum(in[i]);\n"
                                  "  if (i % 32 == 0)\n"
                                  "    out[i / 32] = sum;\n" /* 12 */
                                  "}\n";

static uint32_t
get_line (Show *show)
{
  show_settle (show);
  return wg_timeline_find_event (show->stage, &show->state)->location.line;
}

static void
go_to_line (Show *show, uint32_t line, uint32_t visit)
{
  wg_lanes_options (&show->state)->visit = visit;
  wg_timeline_go_to_line (show->stage, &show->state, line);
  g_assert_cmpuint (get_line (show), ==, line);
}

static void
assert_inspector_has (Show *show, const char *part)
{
  g_autoptr (GArray) notes = wg_view_describe (show->stage, &show->state);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < notes->len; i++)
    g_string_append_printf (text, "%s\n", g_array_index (notes, WgNote, i).text);
  wg_assert_contains (text->str, part);
}

static void
test_steps_there_and_back (void)
{
  static const uint32_t lines[] = { 9, 10, 4, 5, 4, 5, 4, 5, 4, 5, 4, 5, 4, 6, 10, 11, 12, 13 };
  g_autoptr (Show) show = show_source (source, &wg_lanes_view);

  wg_timeline_seek (show->stage, &show->state, 0);
  for (size_t i = 0; i < G_N_ELEMENTS (lines); i++) {
    g_assert_cmpuint (get_line (show), ==, lines[i]);
    show_draw (show);
    show_assert_legible (show);
    g_assert_cmpint (show_step (show, WG_STEP_BY_LINE, 1), ==, i + 1 < G_N_ELEMENTS (lines));
  }
  for (size_t i = G_N_ELEMENTS (lines); i-- > 0;) {
    g_assert_cmpuint (get_line (show), ==, lines[i]);
    g_assert_cmpint (show_step (show, WG_STEP_BY_LINE, -1), ==, i > 0);
  }
}

static void
test_steps_over_and_out (void)
{
  g_autoptr (Show) show = show_source (source, &wg_lanes_view);

  go_to_line (show, 10, 0);
  g_assert_true (wg_lanes_view_step_over (show->stage, &show->state, 1, FALSE));
  g_assert_cmpuint (get_line (show), ==, 11);
  g_assert_true (wg_lanes_view_step_over (show->stage, &show->state, -1, FALSE));
  g_assert_cmpuint (get_line (show), ==, 10);
  assert_inspector_has (show, "sum = (undefined)\n");

  go_to_line (show, 5, 2);
  g_assert_true (wg_lanes_view_step_over (show->stage, &show->state, 1, TRUE));
  g_assert_cmpuint (get_line (show), ==, 10);
  assert_inspector_has (show, "sum = (undefined) → 496\n");
}

static void
test_reduction_is_a_tree (void)
{
  g_autoptr (Show) show = show_source (source, &wg_lanes_view);
  uint32_t n_arrows = 0;

  show->viewport = (WgViewport){ 1280, 900, 1 };
  go_to_line (show, 5, 5);
  const WgScene *scene = show_draw (show);
  for (guint i = 0; i < scene->items->len; i++)
    n_arrows += g_array_index (scene->items, WgItem, i).kind == WG_ITEM_POLYGON;
  g_assert_cmpuint (n_arrows, ==, 16 + 8 + 4 + 2 + 1);
  g_assert_nonnull (show_find_label (show, "496"));
  show_assert_caption (show, "32 lanes run line 5. Each lane gets the value of the lane 1 to its right.");
}

static void
test_inactive_lanes_say_where_they_wait (void)
{
  g_autoptr (Show) show = show_source (source, &wg_lanes_view);

  wg_lanes_view_select (show->stage, &show->state, 1, 37);
  go_to_line (show, 12, 0);
  show_draw (show);
  g_assert_nonnull (show_find_label (show, "branched off, waiting at line 13"));
  assert_inspector_has (show, "it sits out line 12");
  assert_inspector_has (show, "i = 101\n");
}

static void
test_names_have_values (void)
{
  g_autoptr (Show) show = show_source (source, &wg_lanes_view);
  const char *file = show->run->launch->kernel->file_name;

  go_to_line (show, 5, 2);
  g_autofree char *own =
      wg_lanes_view_explain_name (show->stage, &show->state, "x", wg_location_make (file, 5));
  g_autofree char *outer =
      wg_lanes_view_explain_name (show->stage, &show->state, "sum", wg_location_make (file, 12));
  g_assert_cmpstr (own, ==, "x = 16\nin thread 0, before line 5");
  g_assert_cmpstr (outer, ==, "sum is out of scope at line 5.");
  g_assert_null (wg_lanes_view_explain_name (show->stage, &show->state, "for", wg_location_make (file, 4)));
}

static void
test_element_leads_to_its_writer (void)
{
  g_autoptr (Show) show = show_source (source, &wg_lanes_view);

  show->state.selection.array = 1;
  show->state.selection.element = 3;
  wg_lanes_options (&show->state)->shows_origin = TRUE;
  g_assert_cmpuint (get_line (show), ==, 12);
  g_assert_cmpuint (show->state.selection.block, ==, 1);
  g_assert_cmpuint (show->state.selection.thread, ==, 32);
  show_draw (show);
  show_assert_legible (show);

  /* 96 + 97 + … + 127, and a click on the input goes to the moment that made it. */
  g_assert_nonnull (show_find_label (show, "out[3] = 3568"));
  wg_view_click (show->stage, &show->state, show->scene, show_find_label (show, "sum = 3568")->at);
  g_assert_cmpuint (get_line (show), ==, 10);
}

static void
test_finding_opens_at_its_round (void)
{
  g_autoptr (Show) show = show_source ("// launch: grid=1 block=32\n// args: out=i32[100]:zeros\n"
                                       "__global__ void k(int *out) {\n  for (int k = 0; k < 4; k++)\n"
                                       "    out[32 * k + threadIdx.x] = 1;\n}\n",
                                       &wg_lanes_view);

  show_go_to_finding (show, WG_FINDING_OUT_OF_BOUNDS);
  g_assert_true (show->state.view == &wg_lanes_view);
  g_assert_cmpuint (get_line (show), ==, 5);
  assert_inspector_has (show, "k = 3\n");
}

/* Its journal takes two pages. The sum before round k is 3 × k in thread 2. */
static const char *const long_source =
    "// launch: grid=1 block=32\n// args: out=i32[32]:zeros\n"
    "__global__ void k(int *out) {\n  int first = threadIdx.x + 1;\n  for (int k = 0, sum = 0; k < 25000; k++)\n"
    "    out[threadIdx.x] = sum += first;\n}\n";

/* As in the window, a step is drawn from the stage that there is, and only then is another loaded. */
static void
test_no_step_waits_for_a_page (void)
{
  g_autoptr (Show) show = show_source (long_source, &wg_lanes_view);
  WgStop place = { 0 };

  wg_lanes_view_select (show->stage, &show->state, 0, 2);
  for (int32_t direction = 1; direction >= -1; direction -= 2) {
    uint32_t n_loads = 0;
    while (wg_timeline_step (show->stage, &show->state, WG_STEP_BY_LINE, direction)) {
      const WgJournal *journal = wg_lanes_view_get_place (show->stage, &show->state, &place);
      g_assert_nonnull (wg_journal_get_step (journal, place.step));
      if (!wg_views_stage_covers (show->stage, &show->state, &show->viewport)) {
        show_settle (show);
        n_loads++;
      }
      /* Round k's line 6 is step 2 k + 2. */
      if (place.step % 1000 == 502) {
        g_autofree char *sum = g_strdup_printf ("sum = %u → ", 3 * (place.step / 2 - 1));
        assert_inspector_has (show, sum);
      }
    }
    g_assert_cmpuint (n_loads, >, 0);
    g_assert_cmpuint (n_loads, <, 8);
  }
}

static void
test_condition_reads_memory_backwards (void)
{
  g_autoptr (Show) show = show_source (long_source, &wg_lanes_view);
  g_autoptr (GArray) breakpoints = g_array_new (FALSE, FALSE, sizeof (WgBreakpoint));
  WgBreakpoint breakpoint = { wg_location_make (show->run->launch->kernel->file_name, 6), "out[2] <= 30" };
  WgStop place = { 0 };

  g_array_append_val (breakpoints, breakpoint);
  wg_timeline_seek (show->stage, &show->state, 1);
  show_settle (show);
  WgJournal *journal = wg_lanes_view_get_place (show->stage, &show->state, &place);
  g_assert_true (wg_breakpoints_find (breakpoints, journal, place, -1, &place, NULL, NULL));
  wg_lanes_view_go_to (show->stage, &show->state, place);
  show_settle (show);
  assert_inspector_has (show, "k = 10\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/lanes/steps-there-and-back", test_steps_there_and_back);
  g_test_add_func ("/lanes/steps-over-and-out", test_steps_over_and_out);
  g_test_add_func ("/lanes/reduction-is-a-tree", test_reduction_is_a_tree);
  g_test_add_func ("/lanes/inactive-lanes-say-where-they-wait", test_inactive_lanes_say_where_they_wait);
  g_test_add_func ("/lanes/names-have-values", test_names_have_values);
  g_test_add_func ("/lanes/element-leads-to-its-writer", test_element_leads_to_its_writer);
  g_test_add_func ("/lanes/finding-opens-at-its-round", test_finding_opens_at_its_round);
  g_test_add_func ("/lanes/no-step-waits-for-a-page", test_no_step_waits_for_a_page);
  g_test_add_func ("/lanes/condition-reads-memory-backwards", test_condition_reads_memory_backwards);
  return g_test_run ();
}
