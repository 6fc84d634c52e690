/* What the Memory view shows, and the figures for the source's gutter. */
#include "tests/playback/show.h"
#include "ui/views/memory/waste.h"

static Show *
show_strided_read (uint32_t stride)
{
  g_autofree char *source = g_strdup_printf ("__global__ void k(const int *in, int *out, int stride) {\n"
                                             "  int value = in[threadIdx.x * stride];\n"
                                             "  out[threadIdx.x] = value;\n"
                                             "}\n"
                                             "// launch: grid=1 block=64\n"
                                             "// args: in=i32[4096]:iota out=i32[64]:out stride=%u\n",
                                             stride);
  Show *show = show_source (source, &wg_memory_view);

  show_step (show, WG_STEP_BY_ACCESS, 1);
  show_draw (show);
  return show;
}

/* At line 5, where lane i reads word i * @stride. */
static Show *
show_shared_read (uint32_t stride)
{
  g_autofree char *source = g_strdup_printf ("__global__ void k(int *out, int stride) {\n"
                                             "  __shared__ int s[1056];\n"
                                             "  s[threadIdx.x * stride] = 1;\n"
                                             "  __syncthreads();\n"
                                             "  out[threadIdx.x] = s[threadIdx.x * stride];\n"
                                             "}\n"
                                             "// launch: grid=1 block=32\n"
                                             "// args: out=i32[32]:out stride=%u\n",
                                             stride);
  Show *show = show_source (source, &wg_memory_view);

  wg_timeline_go_to_line (show->stage, &show->state, 5);
  show_draw (show);
  return show;
}

static gboolean
lies_on_matrix (const Show *show, WgRect rect)
{
  for (uint32_t i = 0; i < show->scene->hits->len; i++) {
    const WgHit *hit = &g_array_index (show->scene->hits, WgHit, i);

    if (hit->target.kind == WG_PICK_ELEMENT && wg_rect_contains (hit->rect, wg_rect_centre (rect)))
      return TRUE;
  }
  return FALSE;
}

/* Those among the banks or sectors: above their close-up and the legend, which have some, and so above the
 * table too. */
static uint32_t
count_wasted (const Show *show)
{
  const WgLabel *close_up = show_find_label (show, "close up");
  float end = close_up != NULL ? close_up->at.y - 16 : show_find_label (show, "inactive lane")->at.y - 10;
  uint32_t count = 0;

  for (uint32_t i = 0; i < show->scene->items->len; i++) {
    const WgItem *item = &g_array_index (show->scene->items, WgItem, i);

    count += item->kind == WG_ITEM_CELL && item->cell.pattern == WG_HATCHING_LINES &&
             item->cell.rect.y < end && !lies_on_matrix (show, item->cell.rect);
  }
  /* The meter lies on waste too. It comes after a close-up. */
  return close_up != NULL ? count : count - 1;
}

static void
test_bytes_used_are_set_against_bytes_fetched (void)
{
  const struct {
    uint32_t stride;
    const char *total;
    uint32_t wasted_words;
  } cases[] = {
    { 0, "4 bytes used of 32 fetched (12%)", 7 },
    { 1, "128 bytes used of 128 fetched (100%)", 0 },
    { 2, "128 bytes used of 256 fetched (50%)", 32 },
    { 64, "128 bytes used of 1024 fetched (12%)", 32 * 7 },
  };

  for (uint32_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Show) show = show_strided_read (cases[i].stride);

    g_assert_nonnull (show_find_label (show, "Warp 0 reads in[] on line 2"));
    g_assert_nonnull (show_find_label (show, cases[i].total));
    g_assert_cmpuint (count_wasted (show), ==, cases[i].wasted_words);
  }
}

static void
test_a_broadcast_is_told_from_a_conflict (void)
{
  g_autoptr (Show) broadcast = show_shared_read (0);
  g_autoptr (Show) two_way = show_shared_read (2);
  g_autoptr (Show) column = show_shared_read (32);
  g_autoptr (Show) padded = show_shared_read (33);
  g_autofree char *caption = show_caption (column);

  g_assert_nonnull (show_find_label (broadcast, "×32"));
  g_assert_cmpuint (count_wasted (broadcast), ==, 0);
  g_assert_cmpuint (count_wasted (two_way), ==, 16);
  g_assert_cmpuint (count_wasted (column), ==, 31);
  g_assert_cmpuint (count_wasted (padded), ==, 0);
  g_assert_nonnull (show_find_label (two_way, "2 passes; the fewest possible is 1"));
  g_assert_cmpstr (
      caption, ==,
      "Warp 0 reads s[] on line 5. Lanes want different words of one bank, so it takes 32 passes instead of 1.");
}

static void
test_passes_play_one_after_another (void)
{
  g_autoptr (Show) show = show_shared_read (2);
  double end = show->state.playhead.within;

  show_go (show, 1, end * 0.1);
  show_draw (show);
  g_assert_nonnull (show_find_label (show, "Pass 1 of 2; the fewest possible is 1"));
  show_go (show, 1, end * 0.7);
  show_draw (show);
  g_assert_nonnull (show_find_label (show, "Pass 2 of 2; the fewest possible is 1"));
}

static void
assert_figure (const Show *show, uint32_t rank, uint32_t line, const char *expected)
{
  g_autoptr (GArray) lines = wg_waste_rank_lines (show->run->report);
  g_autofree char *figure = wg_waste_format_figure (&g_array_index (lines, WgLineWaste, rank));

  g_assert_cmpuint (g_array_index (lines, WgLineWaste, rank).location.line, ==, line);
  g_assert_cmpstr (figure, ==, expected);
}

static void
test_lines_are_ranked_by_waste (void)
{
  g_autoptr (Show) strided = show_strided_read (8);
  g_autoptr (Show) transpose = show_file ("tests/cases/transpose-tile.cu", &wg_memory_view);
  g_autoptr (GArray) lines = wg_waste_rank_lines (strided->run->report);
  g_autofree char *tooltip = wg_waste_format_tooltip (&g_array_index (lines, WgLineWaste, 0));

  assert_figure (strided, 0, 2, "8× sectors");
  assert_figure (strided, 1, 3, "✓");
  assert_figure (transpose, 0, 12, "32× passes");
  g_assert_true (g_str_has_prefix (tooltip, "Global loads: 2. Sectors: 64. Fewest possible: 8.\n"));
}

/* One side of each copy takes 32 sectors for the 4 that the other takes. */
static void
test_a_good_access_does_not_hide_a_bad_one (void)
{
  g_autoptr (Show) show = show_source ("__global__ void k(const int *in, int *a, int *b) {\n"
                                       "  a[threadIdx.x] = in[threadIdx.x * 8];\n"
                                       "  b[threadIdx.x * 8] = in[threadIdx.x];\n"
                                       "}\n"
                                       "// launch: grid=1 block=32\n"
                                       "// args: in=i32[256]:iota a=i32[32]:out b=i32[256]:zeros\n",
                                       &wg_memory_view);

  assert_figure (show, 0, 2, "8× sectors");
  assert_figure (show, 1, 3, "8× sectors");
}

static void
test_a_click_on_a_line_goes_to_its_access (void)
{
  g_autoptr (Show) show = show_strided_read (8);

  wg_view_click (show->stage, &show->state, show->scene, show_find_target (show, WG_PICK_LINE, 3));
  show_draw (show);
  g_assert_cmpuint (show->state.selection.location.line, ==, 3);
  g_assert_nonnull (show_find_label (show, "Warp 0 writes out[] on line 3"));
}

static void
test_lanes_are_selected_by_pointer_and_keys (void)
{
  g_autoptr (Show) show = show_strided_read (8);

  wg_view_click (show->stage, &show->state, show->scene, show_find_target (show, WG_PICK_THREAD, 5));
  g_assert_cmpuint (show->state.selection.thread, ==, 5);
  g_assert_cmpint (show->state.selection.element, ==, 40);
  wg_view_move_selection (show->stage, &show->state, 1, 1);
  show_draw (show);
  g_assert_cmpuint (show->state.selection.thread, ==, 38);
  g_assert_nonnull (show_find_label (show, "Warp 1 reads in[] on line 2"));
}

static void
test_the_strip_shows_a_warp_thinning_out (void)
{
  g_autoptr (Show) show = show_file ("tests/cases/reduce-modulo.cu", &wg_memory_view);
  g_autoptr (GString) counts = g_string_new (NULL);

  show_draw (show);
  for (uint32_t i = 0; i < show->scene->hits->len; i++) {
    const WgHit *hit = &g_array_index (show->scene->hits, WgHit, i);
    const WgEvent *event =
        hit->target.kind == WG_PICK_EVENT ? wg_script_event (show->stage->script, hit->target.index) : NULL;
    if (event == NULL || event->kind != WG_EVENT_STORE || event->location.line != 13)
      continue;

    uint32_t n_runs = 0;
    for (uint32_t j = 0; j < show->scene->items->len; j++) {
      const WgItem *item = &g_array_index (show->scene->items, WgItem, j);
      n_runs += item->kind == WG_ITEM_CELL && item->cell.rect.x == hit->rect.x &&
                item->cell.rect.y >= hit->rect.y && item->cell.fill != 0;
    }
    g_string_append_printf (counts, "%u ", n_runs);
  }
  g_assert_cmpstr (counts->str, ==, "16 8 4 2 1 1 1 1 ");
}

static uint32_t
count_triangles (const Show *show)
{
  uint32_t count = 0;

  for (uint32_t i = 0; i < show->scene->items->len; i++) {
    const WgItem *item = &g_array_index (show->scene->items, WgItem, i);

    count += item->kind == WG_ITEM_POLYGON && item->polygon.fill == wg_palette_get (&show->viewport)->warning;
  }
  return count;
}

static void
test_the_strip_names_accesses_and_marks_the_wasteful (void)
{
  g_autoptr (Show) strided = show_strided_read (8);
  g_autoptr (Show) plain = show_strided_read (1);

  g_assert_cmpuint (count_triangles (strided), ==, 1);
  g_assert_cmpuint (count_triangles (plain), ==, 0);
  g_assert_cmpfloat (show_find_label (plain, "in")->at.x, <, show_find_label (plain, "out")->at.x);
}

static void
test_the_strip_has_only_the_lanes_that_have_threads (void)
{
  g_autoptr (Show) show = show_product (4, 4, &wg_memory_view);

  show_draw (show);
  g_assert_nonnull (show_find_label (show, "lane 15"));
  g_assert_null (show_find_label (show, "lane 31"));
}

static void
test_each_lane_has_its_index_above_it (void)
{
  g_autoptr (Show) show = show_strided_read (100);

  /* The lanes have a tall sheet's whole width. */
  show->viewport = (WgViewport){ .width = 1000, .height = 1800, .text_scale = 1 };
  show_draw (show);
  WgPoint below = { show_find_label (show, "300")->at.x, show_find_label (show, "lane")->at.y };
  g_assert_cmpint (wg_scene_pick (show->scene, below).kind, ==, WG_PICK_THREAD);
  g_assert_cmpuint (wg_scene_pick (show->scene, below).thread, ==, 3);
}

static void
test_a_line_opens_at_its_most_wasteful_access (void)
{
  g_autoptr (Show) show = show_source ("__global__ void k(const int *in, int *out) {\n"
                                       "  out[8 * threadIdx.x] = in[threadIdx.x];\n"
                                       "}\n"
                                       "// launch: grid=1 block=32\n"
                                       "// args: in=i32[32]:iota out=i32[256]:zeros\n",
                                       &wg_memory_view);

  wg_timeline_go_to_line (show->stage, &show->state, 2);
  show_draw (show);
  g_assert_nonnull (show_find_label (show, "Warp 0 writes out[] on line 2"));
}

static void
test_a_short_table_keeps_the_line_that_is_playing (void)
{
  g_autoptr (Show) show = show_product (12, 4, &wg_memory_view);

  show->viewport = (WgViewport){ .width = 480, .height = 430, .text_scale = 1 };
  show_go (show, 1, 0.5);
  show_draw (show);
  g_assert_nonnull (show_find_label (show, "3 of 4 lines, in 9 blocks"));
  g_assert_nonnull (show_find_label (show, "sum += ta[y][k] * tb[k][x];"));
}

static void
test_atomics_are_not_said_to_waste_nothing (void)
{
  g_autoptr (Show) show = show_source ("__global__ void k(int *counts) {\n"
                                       "  atomicAdd(&counts[8 * threadIdx.x], 1);\n"
                                       "}\n"
                                       "// launch: grid=1 block=32\n"
                                       "// args: counts=i32[256]:zeros\n",
                                       &wg_memory_view);

  assert_figure (show, 0, 2, "atomic");
}

static void
test_advice_says_that_its_figures_are_averages (void)
{
  /* A whole warp and half a one: 32 and 16 sectors or passes. Their bytes would fit in 4 and 2 sectors. */
  g_autoptr (Show) show = show_source ("__global__ void k(int *out) {\n"
                                       "  __shared__ volatile int s[1536];\n"
                                       "  s[threadIdx.x * 32] = 1;\n"
                                       "  out[threadIdx.x * 8] = 1;\n"
                                       "}\n"
                                       "// launch: grid=1 block=48\n"
                                       "// args: out=i32[384]:zeros\n",
                                       &wg_memory_view);
  const GArray *findings = show->run->report->findings;

  g_assert_cmpuint (findings->len, ==, 2);
  for (uint32_t i = 0; i < findings->len; i++) {
    const WgFinding *finding = &g_array_index (findings, WgFinding, i);

    g_assert_nonnull (strstr (finding->message, finding->kind == WG_FINDING_UNCOALESCED
                                                    ? "24 sectors a warp on average, where 3 would"
                                                    : "24 passes over the banks on average, where 1 would"));
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/memory/bytes-used-are-set-against-bytes-fetched",
                   test_bytes_used_are_set_against_bytes_fetched);
  g_test_add_func ("/memory/a-broadcast-is-told-from-a-conflict", test_a_broadcast_is_told_from_a_conflict);
  g_test_add_func ("/memory/passes-play-one-after-another", test_passes_play_one_after_another);
  g_test_add_func ("/memory/lines-are-ranked-by-waste", test_lines_are_ranked_by_waste);
  g_test_add_func ("/memory/a-good-access-does-not-hide-a-bad-one",
                   test_a_good_access_does_not_hide_a_bad_one);
  g_test_add_func ("/memory/a-click-on-a-line-goes-to-its-access", test_a_click_on_a_line_goes_to_its_access);
  g_test_add_func ("/memory/lanes-are-selected-by-pointer-and-keys",
                   test_lanes_are_selected_by_pointer_and_keys);
  g_test_add_func ("/memory/the-strip-shows-a-warp-thinning-out", test_the_strip_shows_a_warp_thinning_out);
  g_test_add_func ("/memory/the-strip-names-accesses-and-marks-the-wasteful",
                   test_the_strip_names_accesses_and_marks_the_wasteful);
  g_test_add_func ("/memory/the-strip-has-only-the-lanes-that-have-threads",
                   test_the_strip_has_only_the_lanes_that_have_threads);
  g_test_add_func ("/memory/each-lane-has-its-index-above-it", test_each_lane_has_its_index_above_it);
  g_test_add_func ("/memory/a-line-opens-at-its-most-wasteful-access",
                   test_a_line_opens_at_its_most_wasteful_access);
  g_test_add_func ("/memory/a-short-table-keeps-the-line-that-is-playing",
                   test_a_short_table_keeps_the_line_that_is_playing);
  g_test_add_func ("/memory/atomics-are-not-said-to-waste-nothing",
                   test_atomics_are_not_said_to_waste_nothing);
  g_test_add_func ("/memory/advice-says-that-its-figures-are-averages",
                   test_advice_says_that_its_figures_are_averages);
  return g_test_run ();
}
