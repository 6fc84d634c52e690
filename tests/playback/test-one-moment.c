/* While the grid plays, everything that names a block names the same one. */
#include "tests/playback/show.h"

/* Six blocks of 4 × 4 threads, in two rows of three. */
static Show *
show_six_blocks (const WgView *view)
{
  return show_source ("__global__ void k(int *out) {\n"
                      "  int x = blockIdx.x * 4 + threadIdx.x, y = blockIdx.y * 4 + threadIdx.y;\n"
                      "  out[y * 12 + x] = x;\n"
                      "}\n"
                      "// launch: grid=3,2 block=4,4\n"
                      "// args: out=i32[8,12]:out\n",
                      view);
}

static void
assert_inspector_names (const Show *show, const char *block)
{
  g_autoptr (GArray) notes = wg_view_describe (show->stage, &show->state);
  g_autofree char *ending = g_strconcat ("lock ", block, NULL);

  g_assert_true (g_str_has_suffix (g_array_index (notes, WgNote, 0).text, ending));
}

/* The block whose outline is the heaviest, by its place among the blocks' outlines. */
static char *
find_outlined_block (const Show *show)
{
  WgRect heaviest = { 0 };
  float width = 0;

  for (uint32_t i = 0; i < show->scene->items->len; i++) {
    const WgItem *item = &g_array_index (show->scene->items, WgItem, i);

    if (item->kind == WG_ITEM_CELL && item->cell.rect.height > 100 && item->cell.stroke_width > width) {
      heaviest = item->cell.rect;
      width = item->cell.stroke_width;
    }
  }

  g_autofree char *tooltip =
      wg_view_tooltip (show->stage, &show->state, show->scene, wg_rect_centre (heaviest));
  return g_strndup (strstr (tooltip, "block ") + strlen ("block "), strlen ("0,0"));
}

/* It draws from the stage that it has, as a frame of the window does. */
static void
assert_all_name (Show *show, const char *block)
{
  g_autofree char *caption = wg_view_caption (show->stage, &show->state);
  g_autofree char *sentence = g_strdup_printf ("Block %s writes 16 elements of out.", block);
  g_autofree char *strip = g_strdup_printf ("Block %s as the hardware runs it", block);

  g_clear_pointer (&show->scene, wg_scene_free);
  show->scene = wg_view_draw (show->stage, &show->state, &show->viewport);

  g_autofree char *outlined = find_outlined_block (show);
  g_assert_cmpstr (caption, ==, sentence);
  g_assert_nonnull (show_find_label (show, strip));
  g_assert_cmpstr (outlined, ==, block);
  assert_inspector_names (show, block);
}

static void
play_on (Show *show, double blocks)
{
  wg_timeline_advance (show->stage, &show->state,
                       wg_timeline_duration_s (show->stage, &show->state) * blocks / 6);
}

static void
test_all_wait_together_for_the_next_blocks_trace (void)
{
  g_autoptr (Show) show = show_six_blocks (&wg_mapping_view);

  play_on (show, 0.5);
  assert_all_name (show, "0,0");
  play_on (show, 4);
  assert_all_name (show, "0,0");
  show_settle (show);
  assert_all_name (show, "1,1");
}

static void
test_a_selection_has_the_caption_until_the_grid_moves_on (void)
{
  g_autoptr (Show) show = show_six_blocks (&wg_mapping_view);

  play_on (show, 0.5);
  show->state.selection.block = 5;
  show->state.selection.thread = 3;
  show_settle (show);
  assert_all_name (show, "2,1");

  play_on (show, 1);
  show_settle (show);
  assert_all_name (show, "1,0");

  show->state.selection.block = 5;
  show_step (show, WG_STEP_BY_BLOCK, 1);
  show_step (show, WG_STEP_BY_BLOCK, 1);
  assert_all_name (show, "2,0");
}

static void
test_the_inspector_names_the_block_that_a_view_draws (void)
{
  const WgView *views[] = { &wg_tiles_view, &wg_memory_view };

  for (uint32_t i = 0; i < G_N_ELEMENTS (views); i++) {
    g_autoptr (Show) show = show_six_blocks (views[i]);

    show->state.playhead.block = 4;
    assert_inspector_names (show, "0,0");
    show_settle (show);
    assert_inspector_names (show, "1,1");
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/one-moment/all-wait-together-for-the-next-blocks-trace",
                   test_all_wait_together_for_the_next_blocks_trace);
  g_test_add_func ("/one-moment/a-selection-has-the-caption-until-the-grid-moves-on",
                   test_a_selection_has_the_caption_until_the_grid_moves_on);
  g_test_add_func ("/one-moment/the-inspector-names-the-block-that-a-view-draws",
                   test_the_inspector_names_the_block_that_a_view_draws);
  return g_test_run ();
}
