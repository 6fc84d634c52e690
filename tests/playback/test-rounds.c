/* The table of rounds that Tiles finds in a reduction, a scan or a sort, and its picture. */
#include "tests/playback/show.h"
#include "ui/views/script/rounds.h"

#include <math.h>

static Show *
show_kernel (const char *name)
{
  g_autofree char *path = g_strdup_printf ("tests/playback/kernels/%s.cu", name);

  return show_file (path, &wg_tiles_view);
}

static void
assert_names (const Show *show, const char *expected)
{
  const WgRounds *rounds = show->stage->script->rounds;
  g_autoptr (GString) names = g_string_new (NULL);

  g_assert_nonnull (rounds);
  for (uint32_t i = 0; i < rounds->rows->len; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", wg_rounds_get (rounds, i)->name);
  g_assert_cmpstr (names->str, ==, expected);
}

/* @columns has a bit for each column of the round above that the cell must come from. */
static void
assert_sources (const Show *show, uint32_t round, uint32_t column, uint32_t columns)
{
  const WgRoundCell *cell = &wg_rounds_get (show->stage->script->rounds, round)->cells[column];
  uint32_t found = 0;

  for (uint32_t i = 0; i < cell->n_sources; i++) {
    g_assert_cmpuint (cell->sources[i].round, ==, round - 1);
    found |= 1U << cell->sources[i].column;
  }
  g_assert_cmphex (found, ==, columns);
}

static void
test_rounds_are_named_by_their_loop_variable (void)
{
  static const char *const cases[][2] = {
    { "scan-in-place", "load, stride = 1, stride = 2, stride = 4, stride = 8, store" },
    { "scan-two-halves", "load, offset = 1, offset = 2, offset = 4, store" },
    { "scan-two-arrays", "load, step = 1, step = 2, step = 4, store" },
    { "scan-up-and-down",
      "load, offset = 1, offset = 2, offset = 4, offset = 8, fill, offset = 8, offset = 4, offset = 2, offset = 1, store" },
    { "sort-bitonic", "load, j = 1, j = 2, j = 1, j = 4, j = 2, j = 1, j = 8, j = 4, j = 2, j = 1, store" },
    { "reduce-global", "at first, stride = 1, stride = 2, stride = 4, stride = 8, store" },
    { "reduce-unrolled", "load, half = 8, half = 4, 2 apart, 1 apart, store" },
  };

  for (uint32_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Show) show = show_kernel (cases[i][0]);

    assert_names (show, cases[i][1]);
    for (uint32_t moment = 0; moment <= 10; moment++) {
      show->viewport = moment % 2 == 0 ? (WgViewport){ 450, 430, 1 } : (WgViewport){ 1280, 600, 1 };
      wg_timeline_seek (show->stage, &show->state, moment / 10.0);
      show_settle (show);
      show_draw (show);
      show_assert_legible (show);
    }
  }
}

static void
test_a_variable_that_is_not_the_distance_names_no_round (void)
{
  g_autoptr (Show) show = show_source ("__global__ void k(int *out) {\n"
                                       "  __shared__ int s[8];\n"
                                       "  int t = threadIdx.x;\n"
                                       "  s[t] = t;\n"
                                       "  for (int d = 2; d > 0; d--) {\n"
                                       "    __syncthreads();\n"
                                       "    if (t < 2 * d) s[t] += s[t + 2 * d];\n"
                                       "  }\n"
                                       "  __syncthreads();\n"
                                       "  out[t] = s[t];\n"
                                       "}\n"
                                       "// launch: grid=1 block=8\n"
                                       "// args: out=i32[8]:out\n",
                                       &wg_tiles_view);

  assert_names (show, "fill, 4 apart, 2 apart, store");
}

static void
test_a_scan_adds_the_element_one_stride_back (void)
{
  const char *names[] = { "scan-in-place", "scan-two-halves", "scan-two-arrays" };

  for (uint32_t i = 0; i < G_N_ELEMENTS (names); i++) {
    g_autoptr (Show) show = show_kernel (names[i]);

    for (uint32_t round = 1, stride = 1; stride < 8; round++, stride *= 2)
      for (uint32_t column = stride; column < 8; column++)
        assert_sources (show, round, column, 1U << column | 1U << (column - stride));
  }
}

static void
test_a_sum_in_a_register_comes_from_the_cell_that_holds_it (void)
{
  g_autoptr (Show) show = show_kernel ("reduce-unrolled");

  for (uint32_t round = 1, half = 8; half > 0; round++, half /= 2)
    for (uint32_t column = 0; column < 16; column++)
      assert_sources (show, round, column, column < half ? 1U << column | 1U << (column + half) : 0);
}

/* The values in the row that is called @name, from left to right. */
static char *
read_row (const Show *show, const char *name)
{
  const WgLabel *heading = show_find_label (show, name);
  GString *values = g_string_new (NULL);

  for (uint32_t i = 0; i < show->scene->items->len; i++) {
    const WgItem *item = &g_array_index (show->scene->items, WgItem, i);

    if (item->kind == WG_ITEM_LABEL && item->label.at.x > heading->at.x &&
        fabsf (item->label.at.y - heading->at.y) < 12)
      g_string_append_printf (values, "%s%s", values->len > 0 ? " " : "", item->label.text);
  }
  return g_string_free (values, FALSE);
}

static void
test_rows_get_their_values_as_they_are_played (void)
{
  g_autoptr (Show) show = show_kernel ("scan-two-arrays");

  show_go (show, 2, 0.9);
  show_draw (show);
  g_autofree char *first = read_row (show, "step = 1");
  g_autofree char *second = read_row (show, "step = 2");
  g_autofree char *third = read_row (show, "step = 4");
  g_assert_cmpstr (first, ==, "0 1 3 5 7 9 11 13");
  g_assert_cmpstr (second, ==, "0 1 3 6 10 14 18 22");
  g_assert_cmpstr (third, ==, "");
  g_assert_cmpuint (show_find_label (show, "step = 2")->font, ==, WG_FONT_BOLD);
}

static void
test_a_cell_tells_of_its_own_round_and_selects_its_writer (void)
{
  g_autoptr (Show) show = show_kernel ("reduce-global");

  /* The first round makes input[8] 8 + 9. Later ones overwrite it. */
  show_go (show, 3, 0.9);
  show_draw (show);
  WgPoint cell = show_find_label (show, "17")->at;
  g_autofree char *tooltip = wg_view_tooltip (show->stage, &show->state, show->scene, cell);
  g_assert_cmpstr (tooltip, ==, "input[8] = 17\nThread 4 wrote it on line 6.");

  wg_view_click (show->stage, &show->state, show->scene, cell);
  g_assert_cmpuint (show->state.selection.thread, ==, 4);
}

static void
test_every_arrow_joins_two_cells (void)
{
  g_autoptr (Show) show = show_kernel ("reduce-global");
  uint32_t n_arrows = 0;

  show_go (show, 1, 0.9);
  show->state.selection.block = 0;
  show->state.selection.thread = 1;
  show_settle (show);
  show_draw (show);
  for (uint32_t i = 0; i < show->scene->items->len; i++) {
    const WgItem *item = &g_array_index (show->scene->items, WgItem, i);
    if (item->kind != WG_ITEM_POLYGON)
      continue;

    WgPoint tail = item[-1].curve.points[0];
    WgPoint tip = item->polygon.corners[2];
    g_assert_cmpint (wg_scene_pick (show->scene, (WgPoint){ tail.x, tail.y - 1 }).kind, !=, WG_PICK_NONE);
    g_assert_cmpint (wg_scene_pick (show->scene, (WgPoint){ tip.x, tip.y + 1 }).kind, !=, WG_PICK_NONE);
    n_arrows++;
  }
  /* Two for each of 15 additions, and one to the output. */
  g_assert_cmpuint (n_arrows, ==, 31);
}

static void
test_kernels_that_rework_nothing_have_no_rounds (void)
{
  const char *names[] = { "matmul-tiled", "matmul-warp-tiles", "histogram",
                          "stencil",      "transpose-tiled",   "reduce-shuffle" };

  for (uint32_t i = 0; i < G_N_ELEMENTS (names); i++) {
    g_autofree char *path = g_strdup_printf ("resources/kernels/%s.cu", names[i]);
    g_autoptr (Show) show = show_file (path, &wg_tiles_view);

    g_assert_null (show->stage->script->rounds);
  }
}

static void
test_a_sum_is_not_written_as_a_product (void)
{
  g_autoptr (Show) show = show_kernel ("reduce-pairs");

  /* The thread's result before this one is 1, and 1 + 1 × 5 is 6 as well. */
  show_go (show, 2, 0.95);
  show_draw (show);
  g_assert_true (show_find_label (show, "1 + 5 = 6") != NULL || show_find_label (show, "5 + 1 = 6") != NULL);
}

static void
test_a_loop_on_one_line_names_its_rounds (void)
{
  g_autoptr (Show) show =
      show_source ("__global__ void k(int *out) {\n"
                   "  __shared__ int s[4];\n"
                   "  int t = threadIdx.x;\n"
                   "  s[t] = t;\n"
                   "  for (int d = 1; d < 4; d *= 2) { __syncthreads(); int i = (t + 1) * 2 * d - 1; "
                   "if (i < 4) s[i] += s[i - d]; }\n"
                   "  __syncthreads();\n"
                   "  out[t] = s[t];\n"
                   "}\n"
                   "// launch: grid=1 block=4\n"
                   "// args: out=i32[4]:out\n",
                   &wg_tiles_view);

  assert_names (show, "fill, d = 1, d = 2, store");
}

static void
test_the_bar_names_a_round_that_ends_in_a_store (void)
{
  g_autoptr (Show) show = show_kernel ("reduce-pairs");

  show->scene = wg_timeline_draw (show->stage, &show->state, &(WgViewport){ 1280, 40, 1 });
  g_assert_nonnull (show_find_label (show, "step = 4, store"));
}

static void
test_the_followed_value_stands_out_in_the_dark (void)
{
  g_autoptr (Show) show = show_kernel ("reduce-pairs");
  uint32_t n_found = 0;

  show->viewport = (WgViewport){ 1280, 720, 1, .dark = TRUE };
  show_go (show, 2, 0.95);
  const GArray *items = show_draw (show)->items;
  /* A value is drawn straight after its cell. Only the followed thread's is both 6 and in dark ink. */
  for (uint32_t i = 1; i < items->len; i++) {
    const WgItem *item = &g_array_index (items, WgItem, i);

    n_found += item->kind == WG_ITEM_LABEL && g_str_equal (item->label.text, "6") &&
               item[-1].kind == WG_ITEM_CELL && wg_colour_contrast (item[-1].cell.fill, 0xFF000000) > 10 &&
               wg_colour_contrast (item[-1].cell.fill, item->label.colour) >= 7;
  }
  g_assert_cmpuint (n_found, ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/rounds/rounds-are-named-by-their-loop-variable",
                   test_rounds_are_named_by_their_loop_variable);
  g_test_add_func ("/rounds/a-variable-that-is-not-the-distance-names-no-round",
                   test_a_variable_that_is_not_the_distance_names_no_round);
  g_test_add_func ("/rounds/a-scan-adds-the-element-one-stride-back",
                   test_a_scan_adds_the_element_one_stride_back);
  g_test_add_func ("/rounds/a-sum-in-a-register-comes-from-the-cell-that-holds-it",
                   test_a_sum_in_a_register_comes_from_the_cell_that_holds_it);
  g_test_add_func ("/rounds/rows-get-their-values-as-they-are-played",
                   test_rows_get_their_values_as_they_are_played);
  g_test_add_func ("/rounds/a-cell-tells-of-its-own-round-and-selects-its-writer",
                   test_a_cell_tells_of_its_own_round_and_selects_its_writer);
  g_test_add_func ("/rounds/every-arrow-joins-two-cells", test_every_arrow_joins_two_cells);
  g_test_add_func ("/rounds/kernels-that-rework-nothing-have-no-rounds",
                   test_kernels_that_rework_nothing_have_no_rounds);
  g_test_add_func ("/rounds/a-sum-is-not-written-as-a-product", test_a_sum_is_not_written_as_a_product);
  g_test_add_func ("/rounds/a-loop-on-one-line-names-its-rounds", test_a_loop_on_one_line_names_its_rounds);
  g_test_add_func ("/rounds/the-bar-names-a-round-that-ends-in-a-store",
                   test_the_bar_names_a_round_that_ends_in_a_store);
  g_test_add_func ("/rounds/the-followed-value-stands-out-in-the-dark",
                   test_the_followed_value_stands_out_in_the_dark);
  return g_test_run ();
}
