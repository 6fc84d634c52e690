/* How Memory draws an access to global memory: on its buffer, and in the order of its addresses. */
#include "tests/playback/show.h"

/* At the first warp's read of in[@index]. @buffer is as in a header. */
static Show *
show_read (const char *index, const char *buffer, const char *block)
{
  g_autofree char *source = g_strdup_printf ("__global__ void k(const int *in, int *out) {\n"
                                             "  int x = threadIdx.x, y = threadIdx.y;\n"
                                             "  int value = in[%s];\n"
                                             "  out[y * blockDim.x + x] = value;\n"
                                             "}\n"
                                             "// launch: grid=1 block=%s\n"
                                             "// args: in=i32[%s]:iota out=i32[256]:zeros\n",
                                             index, block, buffer);
  Show *show = show_source (source, &wg_memory_view);

  show_step (show, WG_STEP_BY_ACCESS, 1);
  show_draw (show);
  show_assert_legible (show);
  return show;
}

static WgPoint
cell_of (const Show *show, int64_t element)
{
  return show_find_element (show, 0, element);
}

static void
assert_lane_is_at (const Show *show, uint32_t lane, int64_t element)
{
  WgPick pick = wg_scene_pick (show->scene, cell_of (show, element));

  g_assert_cmpint (pick.kind, ==, WG_PICK_THREAD);
  g_assert_cmpuint (pick.thread, ==, lane);
}

static gboolean
is_hatched (const Show *show, int64_t element)
{
  WgPoint point = cell_of (show, element);

  for (uint32_t i = 0; i < show->scene->items->len; i++) {
    const WgItem *item = &g_array_index (show->scene->items, WgItem, i);

    if (item->kind == WG_ITEM_CELL && item->cell.pattern == WG_HATCHING_LINES &&
        wg_rect_contains (item->cell.rect, point))
      return TRUE;
  }
  return FALSE;
}

/* Where a lane's word lies among the sectors, which are drawn before the lanes and the matrix. */
static float
sector_x (const Show *show, uint32_t lane)
{
  return show_find_target (show, WG_PICK_THREAD, lane).x;
}

static void
test_a_warp_goes_along_a_row_or_down_a_column (void)
{
  g_autoptr (Show) row = show_read ("y * 64 + x", "64,64", "32,2");
  g_autoptr (Show) column = show_read ("x * 64 + y", "64,64", "32,2");

  g_assert_nonnull (show_find_label (row, "Along a row"));
  g_assert_nonnull (show_find_label (column, "Down a column"));
  for (uint32_t lane = 0; lane < 32; lane++) {
    assert_lane_is_at (row, lane, lane);
    assert_lane_is_at (column, lane, (int64_t) lane * 64);
    g_assert_true (is_hatched (column, lane * 64 + 7));
    g_assert_false (is_hatched (column, lane * 64 + 8));
  }
  g_assert_false (is_hatched (row, 32));
  g_assert_false (is_hatched (row, 64));

  /* Both have one scale. */
  g_assert_cmpfloat (show_distance (cell_of (row, 31 * 64 + 31), cell_of (column, 31 * 64 + 31)), <, 1);
}

static void
test_a_flat_buffer_gets_the_rows_that_its_indices_imply (void)
{
  g_autoptr (Show) row = show_read ("y * 50 + x", "2500", "32,2");
  g_autoptr (Show) column = show_read ("x * 50 + y", "2500", "32,2");
  g_autoptr (Show) plain = show_read ("x", "2500", "32");

  g_assert_nonnull (show_find_label (row, "Along a row"));
  g_assert_nonnull (show_find_label (row, "2500 int, in rows of 50"));
  g_assert_nonnull (show_find_label (column, "Down a column"));
  g_assert_cmpfloat (cell_of (column, 0).x, ==, cell_of (column, 1550).x);
  g_assert_nonnull (show_find_label (plain, "2500 int, in rows of 32"));
}

static void
test_each_pattern_is_named (void)
{
  const char *cases[][4] = {
    { "x + 3", "100", "32", "Consecutive" },
    { "31 - x", "100", "32", "Consecutive" },
    { "y + 5", "100", "32", "At one address" },
    { "3 * x", "100", "32", "At a stride of 3" },
    { "64 * x", "4096", "32", "At a stride of 64" },
    { "4 * x + 1", "45,4", "32", "Down a column" },
    { "y * 40 + x", "40,40", "16,16", "Along 2 rows" },
    { "(y * 64 + x) * 3", "48,64,3", "16,16", "Along 2 rows" },
    { "x * 40 + y", "40,40", "16,16", "Down 2 columns" },
    { "x * 900 + y", "40,30,30", "32", "Down a column" },
    { "x * x * 7 % 1000", "1000", "32", "Unevenly spaced" },
  };

  for (uint32_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Show) show = show_read (cases[i][0], cases[i][1], cases[i][2]);

    if (show_find_label (show, cases[i][3]) == NULL)
      g_test_fail_printf ("in[%s] is not called “%s”", cases[i][0], cases[i][3]);
  }
}

/* Elements 3 to 34 lie in the sectors of elements 0 to 39. */
static void
test_an_offset_drags_in_both_ends (void)
{
  g_autoptr (Show) show = show_read ("x + 3", "100", "32");

  g_assert_true (is_hatched (show, 0));
  g_assert_true (is_hatched (show, 39));
  g_assert_false (is_hatched (show, 40));
  assert_lane_is_at (show, 31, 34);
}

/* Row 1 starts at element 4099, in the sector of elements 4096 to 4103. */
static void
test_a_sector_runs_on_from_the_end_of_a_long_row (void)
{
  g_autoptr (Show) show = show_read ("x * 4099", "4099,4099", "32");

  assert_lane_is_at (show, 1, 4099);
  g_assert_false (is_hatched (show, 4095));
  g_assert_true (is_hatched (show, 4096));
  g_assert_true (is_hatched (show, 4103));
  g_assert_false (is_hatched (show, 4104));
  g_assert_cmpuint (show->scene->items->len, <, 1500);
}

static void
test_a_gather_in_a_huge_buffer_shows_every_lane (void)
{
  g_autoptr (Show) show = show_read ("x * x * 100003", "100000000", "32");

  for (uint32_t lane = 0; lane < 32; lane++)
    assert_lane_is_at (show, lane, (int64_t) lane * lane * 100003);
  g_assert_cmpuint (show->scene->items->len, <, 1500);
}

static void
test_gaps_between_sectors_are_kept (void)
{
  /* Sectors 0, 1, 4 and 9, with one lane to each. */
  g_autoptr (Show) near = show_read ("x * x * 8", "1000", "4");
  float pitch = (sector_x (near, 3) - sector_x (near, 0)) / 9;

  g_assert_cmpfloat_with_epsilon (sector_x (near, 1) - sector_x (near, 0), pitch, 1.5);
  g_assert_cmpfloat_with_epsilon (sector_x (near, 2) - sector_x (near, 1), 3 * pitch, 1.5);

  /* Sectors 0, 100 and 400: the gaps are of 99 and 299 sectors. */
  g_autoptr (Show) far = show_read ("x * x * 800", "4000", "3");
  g_assert_cmpfloat (sector_x (far, 2) - sector_x (far, 1), >, 2 * (sector_x (far, 1) - sector_x (far, 0)));
  g_assert_nonnull (show_find_label (far, "3168 B"));
  g_assert_nonnull (show_find_label (far, "9568 B"));
}

/* Where a lane's word lies in the close-up, which is drawn after the sectors. */
static WgRect
find_in_close_up (const Show *show, uint32_t lane)
{
  const WgLabel *name = show_find_label (show, "close up");

  g_assert_nonnull (name);
  for (uint32_t i = 0; i < show->scene->hits->len; i++) {
    const WgHit *hit = &g_array_index (show->scene->hits, WgHit, i);

    if (hit->target.kind == WG_PICK_THREAD && hit->target.thread == lane && hit->rect.x > name->at.x &&
        wg_rect_contains (hit->rect, (WgPoint){ hit->rect.x + 1, name->at.y }))
      return hit->rect;
  }
  g_error ("lane %u is not in the close-up", lane);
}

static void
test_a_close_up_shows_how_long_a_gap_is (void)
{
  static const struct {
    const char *index;
    uint32_t lane; /* the last before the first gap */
    const char *gap;
    float words; /* from that lane's to the next one's, as drawn */
  } cases[] = {
    { "x * 16", 0, "32 B skipped", 16 },
    { "x * 32", 0, "96 B skipped", 32 },
    { "x * 1024", 0, "4064 B skipped", 32 },
    { "x / 16 * 32 + x % 16", 15, "64 B skipped", 17 },
  };
  const WgViewport viewports[] = { { 1200, 900, 1 }, { 1280, 600, 1 } };

  for (uint32_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Show) show = show_read (cases[i].index, "32768", "32");

    for (uint32_t j = 0; j < G_N_ELEMENTS (viewports); j++) {
      show->viewport = viewports[j];
      show_draw (show);

      WgRect before = find_in_close_up (show, cases[i].lane);
      WgRect after = find_in_close_up (show, cases[i].lane + 1);
      const WgLabel *gap = show_find_label (show, cases[i].gap);
      g_assert_nonnull (gap);
      g_assert_cmpfloat (before.x, <, gap->at.x);
      g_assert_cmpfloat (gap->at.x, <, after.x);
      g_assert_cmpfloat (before.width, >=, 10);
      /* A word is drawn a pixel narrower than its place, to the nearest pixel. */
      g_assert_cmpfloat_with_epsilon ((after.x - before.x) / cases[i].words, before.width + 1, 1);
    }
  }
}

static void
test_coalesced_lanes_converge_and_strided_ones_do_not (void)
{
  g_autoptr (Show) plain = show_read ("x", "4096", "32");
  g_autoptr (Show) strided = show_read ("x * 64", "4096", "32");

  g_assert_cmpfloat (sector_x (plain, 0), ==, sector_x (plain, 7));
  g_assert_cmpfloat (sector_x (strided, 31) - sector_x (strided, 0), >,
                     8 * (sector_x (plain, 31) - sector_x (plain, 0)));
  g_assert_nonnull (show_find_label (strided, "lanes are 256 B apart"));
}

static void
draw_beside (Show *show, const Show *other)
{
  g_clear_pointer (&show->scene, wg_scene_free);
  show->scene = wg_view_draw_beside (show->stage, &show->state, &show->viewport, other->stage, &other->state);
}

static void
test_pictures_side_by_side_share_their_layout (void)
{
  g_autoptr (Show) plain = show_read ("x", "96", "32");
  g_autoptr (Show) strided = show_read ("x * 8", "768", "32");

  draw_beside (plain, strided);
  draw_beside (strided, plain);
  g_assert_cmpfloat (show_find_label (plain, "By address")->at.x, ==,
                     show_find_label (strided, "By address")->at.x);
  g_assert_cmpfloat_with_epsilon (cell_of (plain, 31).x - cell_of (plain, 0).x,
                                  cell_of (strided, 31).x - cell_of (strided, 0).x, 16);
}

static void
test_no_label_is_covered_from_a_small_window_to_a_projector (void)
{
  const WgViewport viewports[] = {
    { 400, 330, 1 }, { 700, 620, 1 }, { 630, 400, 1.3F }, { 950, 700, 1.65F }, { 1910, 820, 1.65F }
  };
  const char *cases[][3] = {
    { "x * 1001 + y", "1001,1001", "32,2" },
    { "x * x * 100003", "100000000", "32" },
    { "x * 3", "45,70,3", "32" },
    { "x * 900 + y", "40,30,30", "32" },
    { "x * x * 7919 % 1000000", "1000,1000", "32" },
    { "y", "1", "32" },
  };

  for (uint32_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Show) show = show_read (cases[i][0], cases[i][1], cases[i][2]);

    for (uint32_t j = 0; j < G_N_ELEMENTS (viewports); j++) {
      show->viewport = viewports[j];
      show_draw (show);
      show_assert_legible (show);
      draw_beside (show, show);
      show_assert_legible (show);
    }
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/matrix/a-warp-goes-along-a-row-or-down-a-column",
                   test_a_warp_goes_along_a_row_or_down_a_column);
  g_test_add_func ("/matrix/a-flat-buffer-gets-the-rows-that-its-indices-imply",
                   test_a_flat_buffer_gets_the_rows_that_its_indices_imply);
  g_test_add_func ("/matrix/each-pattern-is-named", test_each_pattern_is_named);
  g_test_add_func ("/matrix/an-offset-drags-in-both-ends", test_an_offset_drags_in_both_ends);
  g_test_add_func ("/matrix/a-sector-runs-on-from-the-end-of-a-long-row",
                   test_a_sector_runs_on_from_the_end_of_a_long_row);
  g_test_add_func ("/matrix/a-gather-in-a-huge-buffer-shows-every-lane",
                   test_a_gather_in_a_huge_buffer_shows_every_lane);
  g_test_add_func ("/matrix/gaps-between-sectors-are-kept", test_gaps_between_sectors_are_kept);
  g_test_add_func ("/matrix/a-close-up-shows-how-long-a-gap-is", test_a_close_up_shows_how_long_a_gap_is);
  g_test_add_func ("/matrix/coalesced-lanes-converge-and-strided-ones-do-not",
                   test_coalesced_lanes_converge_and_strided_ones_do_not);
  g_test_add_func ("/matrix/pictures-side-by-side-share-their-layout",
                   test_pictures_side_by_side_share_their_layout);
  g_test_add_func ("/matrix/no-label-is-covered-from-a-small-window-to-a-projector",
                   test_no_label_is_covered_from_a_small_window_to_a_projector);
  return g_test_run ();
}
