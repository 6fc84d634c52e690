/* What the Tiles view shows. */
#include "tests/playback/show.h"

#include <math.h>

/* The product's arrays. */
enum {
  A,
  B,
  C,
  TA,
  TB
};

/* The legend has one too. */
static uint32_t
count_unloaded (const Show *show)
{
  return show_count_cells (show, WG_HATCHING_LINES) - 1;
}

static void
select_thread (Show *show, uint64_t block, uint32_t thread)
{
  show->state.selection.block = show->state.playhead.block = block;
  show->state.selection.thread = thread;
}

static void
test_tiles_fill_with_the_values_that_were_read (void)
{
  g_autoptr (Show) show = show_product (12, 4, &wg_tiles_view);

  show->state.playhead.block = 5;
  show_go (show, 0, 0);
  show_draw (show);
  g_assert_nonnull (show_find_label (show, "Shared memory of block 2,1"));
  g_assert_cmpuint (count_unloaded (show), ==, 32);

  show_step (show, WG_STEP_BY_LINE, 1);
  show_draw (show);
  g_assert_cmpuint (count_unloaded (show), ==, 16);

  /* In the second tile, ta[2][2] is a[6][6] and tb[2][2] is b[6][10]. */
  show_go (show, 3, 0);
  show_draw (show);
  g_assert_cmpstr (show_read_element (show, TA, 10), ==, "78");
  g_assert_cmpstr (show_read_element (show, TB, 10), ==, "82");
}

static void
test_a_product_is_laid_out_as_on_a_blackboard (void)
{
  g_autoptr (Show) show = show_product (12, 4, &wg_tiles_view);

  show_draw (show);
  g_assert_cmpfloat (show_find_element (show, A, 60).y, ==, show_find_element (show, C, 60).y);
  g_assert_cmpfloat (show_find_element (show, B, 7).x, ==, show_find_element (show, C, 7).x);
}

static void
test_a_product_keeps_its_cross_on_a_slide (void)
{
  g_autoptr (Show) show = show_file ("resources/kernels/matmul-tiled.cu", &wg_tiles_view);
  const WgViewport slides[] = { { 1280, 720, 1 }, { 1920, 1080, 1.5F }, { 1000, 420, 1 } };

  /* a is 10 × 14, b 14 × 11 and c 10 × 11. */
  for (uint32_t i = 0; i < G_N_ELEMENTS (slides); i++) {
    show->viewport = slides[i];
    show->viewport.titled = i < 2;
    show_go (show, 3, 0.5);
    show_draw (show);
    g_assert_cmpfloat_with_epsilon (show_find_element (show, A, 0).y, show_find_element (show, C, 0).y, 0.01);
    g_assert_cmpfloat_with_epsilon (show_find_element (show, A, 126).y, show_find_element (show, C, 99).y,
                                    0.01);
    g_assert_cmpfloat_with_epsilon (show_find_element (show, B, 0).x, show_find_element (show, C, 0).x, 0.01);
    g_assert_cmpfloat_with_epsilon (show_find_element (show, B, 10).x, show_find_element (show, C, 10).x,
                                    0.01);
    show_assert_legible (show);
  }
}

/* The cells that are on show of an array. */
static const WgHit *
find_pane (const Show *show, uint32_t array)
{
  for (uint32_t i = 0; i < show->scene->hits->len; i++) {
    const WgHit *hit = &g_array_index (show->scene->hits, WgHit, i);

    if (hit->target.kind == WG_PICK_ELEMENT && hit->target.array == array)
      return hit;
  }
  g_assert_not_reached ();
}

/* a shows the rows of c, level with them, and b shows its columns, above them. */
static void
assert_cross (const Show *show)
{
  const WgHit *a = find_pane (show, A);
  const WgHit *b = find_pane (show, B);
  const WgHit *c = find_pane (show, C);

  g_assert_cmpuint ((uint64_t) a->target.element / a->stride, ==, (uint64_t) c->target.element / c->stride);
  g_assert_cmpuint (a->rows, ==, c->rows);
  g_assert_cmpfloat_with_epsilon (a->rect.y, c->rect.y, 0.01);
  g_assert_cmpfloat_with_epsilon (a->rect.height, c->rect.height, 0.01);
  g_assert_cmpfloat (a->rect.x + a->rect.width, <, c->rect.x);

  g_assert_cmpuint ((uint64_t) b->target.element % b->stride, ==, (uint64_t) c->target.element % c->stride);
  g_assert_cmpuint (b->columns, ==, c->columns);
  g_assert_cmpfloat_with_epsilon (b->rect.x, c->rect.x, 0.01);
  g_assert_cmpfloat_with_epsilon (b->rect.width, c->rect.width, 0.01);
  g_assert_cmpfloat (b->rect.y + b->rect.height, <, c->rect.y);
}

static void
test_a_product_with_large_tiles_has_its_cross_too (void)
{
  const char *paths[] = { "resources/kernels/matmul-warp-tiles.cu", "resources/kernels/matmul-vector.cu",
                          "resources/kernels/matmul-registers.cu",
                          "tests/playback/kernels/product-patches.cu" };
  const WgViewport viewports[] = { { 1200, 900, 1 }, { 1280, 720, 1 }, { 700, 620, 1 }, { 500, 800, 1 } };

  for (uint32_t i = 0; i < G_N_ELEMENTS (paths); i++) {
    g_autoptr (Show) show = show_file (paths[i], &wg_tiles_view);

    /* This thread loads from other rows and columns than those of its results. */
    select_thread (show, 0, 13);
    for (uint32_t j = 0; j < G_N_ELEMENTS (viewports); j++) {
      show->viewport = viewports[j];
      for (uint32_t moment = 0; moment <= 4; moment++) {
        wg_timeline_seek (show->stage, &show->state, moment / 4.0);
        show_settle (show);
        show_draw (show);
        assert_cross (show);
      }
    }
  }
}

/* Thread 200 loads b[6][32], but its results start at c[96][64]. */
static void
test_a_cross_goes_with_the_results_unless_an_input_is_selected (void)
{
  g_autoptr (Show) show = show_file ("tests/playback/kernels/product-patches.cu", &wg_tiles_view);

  select_thread (show, 0, 200);
  show_go (show, 0, 0.5);
  show_draw (show);
  g_assert_cmpfloat_with_epsilon (show_find_element (show, B, 64).x,
                                  show_find_element (show, C, 96 * 128 + 64).x, 0.01);

  show->state.selection.array = B;
  show->state.selection.element = 6 * 128 + 32;
  show_draw (show);
  g_assert_cmpfloat_with_epsilon (show_find_element (show, B, 6 * 128 + 32).x,
                                  show_find_element (show, C, 96 * 128 + 32).x, 0.01);
}

static void
test_an_arrow_from_a_thread_goes_with_it_to_the_barrier (void)
{
  g_autoptr (Show) show = show_source ("__global__ void k(int *out) {\n"
                                       "  __shared__ int s[8];\n"
                                       "  s[threadIdx.x] = threadIdx.x * 3 + out[0] + out[1] + out[2];\n"
                                       "  __syncthreads();\n"
                                       "  out[threadIdx.x + 8] = s[7 - threadIdx.x];\n"
                                       "}\n"
                                       "// launch: grid=1 block=8\n"
                                       "// args: out=i32[16]:ones\n",
                                       &wg_tiles_view);
  uint32_t n_arrows = 0;

  select_thread (show, 0, 2);
  show_go (show, 0, 0.999);
  show_draw (show);
  WgPoint thread = show_find_target (show, WG_PICK_THREAD, 2);
  for (uint32_t i = 0; i < show->scene->items->len; i++) {
    const WgItem *item = &g_array_index (show->scene->items, WgItem, i);
    if (item->kind != WG_ITEM_CURVE)
      continue;

    g_assert_cmpfloat (show_distance (item->curve.points[0], thread), <, 10);
    n_arrows++;
  }
  g_assert_cmpuint (n_arrows, ==, 1);
}

/* The cell that has the first array's full hue and a heavy outline; off the scene if there is none. */
static WgPoint
find_followed_flier (const Show *show)
{
  const WgPalette *palette = wg_palette_get (&show->viewport);

  for (uint32_t i = show->scene->items->len; i-- > 0;) {
    const WgItem *item = &g_array_index (show->scene->items, WgItem, i);

    if (item->kind == WG_ITEM_CELL && item->cell.fill == palette->hues[0] &&
        item->cell.stroke == palette->text && item->cell.stroke_width == 2)
      return wg_rect_centre (item->cell.rect);
  }
  return (WgPoint){ -1, -1 };
}

static void
test_an_element_flies_from_its_source_to_its_cell (void)
{
  g_autoptr (Show) show = show_product (12, 4, &wg_tiles_view);
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (WgPoint));

  select_thread (show, 0, 6);
  for (uint32_t frame = 0; frame < 200; frame++) {
    show_go (show, 0, frame / 400.0);
    show_draw (show);

    WgPoint flier = find_followed_flier (show);
    if (flier.x >= 0)
      g_array_append_val (path, flier);
  }

  const WgPoint *points = (const WgPoint *) path->data;
  g_assert_cmpuint (path->len, >, 20);
  g_assert_cmpfloat (show_distance (points[0], show_find_element (show, A, 12 + 2)), <, 3);
  g_assert_cmpfloat (show_distance (points[path->len - 1], show_find_element (show, TA, 6)), <, 3);
  g_assert_cmpfloat (4 * show_distance (points[0], points[1]), <,
                     show_distance (points[path->len / 2], points[path->len / 2 + 1]));
}

static void
test_threads_gather_at_the_barrier (void)
{
  g_autoptr (Show) show = show_product (8, 8, &wg_tiles_view);
  float first[3];
  float last[3];
  const double moments[] = { 0.5, 0.91, 0.9999 };

  for (uint32_t i = 0; i < G_N_ELEMENTS (moments); i++) {
    show_go (show, 0, moments[i]);
    show_draw (show);
    first[i] = show_find_target (show, WG_PICK_THREAD, 0).x;
    last[i] = show_find_target (show, WG_PICK_THREAD, 56).x;
  }
  g_assert_cmpfloat (first[0], ==, last[0]);
  g_assert_cmpfloat (first[1], >, last[1] + 100);
  g_assert_cmpfloat (first[2], ==, last[2]);
  g_assert_cmpfloat (last[2], >, last[0] + 100);
}

static void
test_the_followed_result_grows (void)
{
  g_autoptr (Show) show = show_product (4, 4, &wg_tiles_view);

  /* c[1][2] = 4·2 + 5·6 + 6·10 + 7·14. */
  select_thread (show, 0, 6);
  show_go (show, 1, 0.4);
  show_draw (show);
  g_assert_nonnull (show_find_label (show, "8 + 5 × 6 = 38"));
  show_go (show, 1, 0.8);
  show_draw (show);
  g_assert_nonnull (show_find_label (show, "98 + 7 × 14 = 196"));
  show_go (show, 2, 1);
  show_draw (show);
  g_assert_cmpstr (show_read_element (show, C, 6), ==, "196");
}

static void
test_cells_that_a_ragged_block_never_loads_stay_unloaded (void)
{
  g_autoptr (Show) show = show_file ("tests/cases/reduce-partial-block-unloaded.cu", &wg_tiles_view);

  show->state.playhead.block = 1;
  show_go (show, 0, 0.9);
  show_draw (show);
  g_assert_cmpuint (count_unloaded (show), ==, 256 - 200);
}

static void
test_a_kernel_without_shared_memory_counts_its_rereads (void)
{
  g_autoptr (Show) show = show_file ("tests/cases/matmul-naive.cu", &wg_tiles_view);
  g_autoptr (GString) text = g_string_new (NULL);

  show_draw (show);
  for (uint32_t i = 0; i < show->scene->items->len; i++)
    if (g_array_index (show->scene->items, WgItem, i).kind == WG_ITEM_LABEL)
      g_string_append_printf (text, "%s ", g_array_index (show->scene->items, WgItem, i).label.text);
  g_assert_nonnull (strstr (text->str, "Threads of block 0,0"));
  g_assert_nonnull (strstr (text->str, "the same elements of a[] 16 times over"));
}

static void
test_the_tile_of_a_huge_buffer_has_cells_and_a_tinted_layer (void)
{
  g_autoptr (Show) show = show_product (16384, 16, &wg_tiles_view);
  uint32_t n_overviews = 0;

  show->state.playhead.block = 500 * 1024 + 7;
  show_go (show, 2 * 300, 0.5);
  show_draw (show);
  g_assert_cmpfloat (show_distance (show_find_element (show, A, 8000 * 16384 + 4800),
                                    show_find_element (show, A, 8000 * 16384 + 4815)),
                     >, 100);

  for (uint32_t i = 0; i < show->scene->items->len; i++) {
    const WgItem *item = &g_array_index (show->scene->items, WgItem, i);
    if (item->kind != WG_ITEM_RASTER || item->raster.layer->buffer != A ||
        item->raster.layer->columns_per_pixel < 1)
      continue;

    const WgLayerBox *tile = &item->raster.layer->boxes[item->raster.layer->n_boxes - 1];
    g_assert_cmpuint (tile->top + tile->bottom, ==, 8000 + 8015);
    g_assert_cmpuint (tile->left + tile->right, ==, 4800 + 4815);
    g_assert_cmpfloat_with_epsilon (
        (double) (tile->right - tile->left) / item->raster.layer->columns_per_pixel, 4, 0.1);
    n_overviews++;
  }
  g_assert_cmpuint (n_overviews, ==, 1);
  g_assert_cmpuint (show->scene->items->len, <, 3000);
}

static void
test_a_cell_tells_its_story_and_selects_its_thread (void)
{
  g_autoptr (Show) show = show_product (12, 4, &wg_tiles_view);

  show_go (show, 1, 0);
  show_draw (show);
  WgPoint cell = show_find_element (show, TB, 7);
  g_autofree char *tooltip = wg_view_tooltip (show->stage, &show->state, show->scene, cell);
  g_assert_cmpstr (tooltip, ==, "tb[1][3] = 15\nThread 3,1 copied it from b[1][3] on line 8.");

  wg_view_click (show->stage, &show->state, show->scene, cell);
  g_assert_cmpuint (show->state.selection.thread, ==, 7);
  wg_view_move_selection (show->stage, &show->state, -1, 1);
  g_assert_cmpuint (show->state.selection.thread, ==, 10);
}

static void
test_a_click_on_another_tile_of_the_output_turns_to_its_block (void)
{
  g_autoptr (Show) show = show_product (12, 4, &wg_tiles_view);

  show_draw (show);
  wg_view_click (show->stage, &show->state, show->scene, show_find_element (show, C, 6 * 12 + 9));
  show_settle (show);
  g_assert_cmpuint (show->stage->trace->request.block, ==, 5);
  g_assert_cmpuint (show->stage->script->followed, ==, 2 * 4 + 1);
}

static void
test_zooming_in_makes_values_appear (void)
{
  g_autoptr (Show) show = show_product (32, 32, &wg_tiles_view);

  show->viewport = (WgViewport){ .width = 520, .height = 440, .text_scale = 1 };
  show_go (show, 1, 0);
  show_draw (show);
  g_assert_null (show_read_element (show, TA, 330));
  wg_view_zoom (&show->state, show->scene, show_find_element (show, TA, 330), 12);
  show_draw (show);
  g_assert_cmpstr (show_read_element (show, TA, 330), ==, "330");
}

static void
test_long_shared_rows_get_a_close_up (void)
{
  enum {
    B_TILE = 4
  };
  g_autoptr (Show) show = show_file ("resources/kernels/matmul-warp-tiles.cu", &wg_tiles_view);

  show->viewport = (WgViewport){ .width = 450, .height = 430, .text_scale = 1 };
  select_thread (show, 0, 0);
  show_go (show, 1, 0);
  show_draw (show);
  g_assert_cmpfloat (show_distance (show_find_element (show, B_TILE, 0), show_find_element (show, B_TILE, 1)),
                     >=, 5);
  g_assert_nonnull (show_find_label (show, "[1]"));
}

static void
test_one_tall_buffer_does_not_shrink_the_rest (void)
{
  g_autoptr (Show) show = show_file ("resources/kernels/array-of-structs.cu", &wg_tiles_view);

  show->viewport = (WgViewport){ .width = 474, .height = 430, .text_scale = 1 };
  show_draw (show);
  g_assert_cmpfloat (show_distance (show_find_element (show, 1, 0), show_find_element (show, 1, 1)), >,
                     2 * show_distance (show_find_element (show, 0, 0), show_find_element (show, 0, 1)));
}

static void
test_a_close_up_stays_on_the_tile_that_is_being_used (void)
{
  g_autoptr (Show) show = show_file ("tests/cases/tile-missing-second-barrier.cu", &wg_tiles_view);

  /* This phase uses columns 16 to 31, and then loads from 32 on. A close-up has one more on each side. */
  show->viewport = (WgViewport){ .width = 600, .height = 430, .text_scale = 1 };
  show_go (show, 2, 0.2);
  show_draw (show);
  g_assert_nonnull (show_find_label (show, "64 × 64 float, from [0][15]"));
  show_go (show, 2, 0.8);
  show_draw (show);
  g_assert_nonnull (show_find_label (show, "64 × 64 float, from [0][31]"));
}

/* The last cell to be drawn around the middle of an element that is, or is not, a heavy outline alone. */
static const WgCell *
find_cell (const Show *show, uint32_t array, int64_t element, gboolean is_outline)
{
  WgPoint middle = show_find_element (show, array, element);

  for (uint32_t i = show->scene->items->len; i-- > 0;) {
    const WgItem *item = &g_array_index (show->scene->items, WgItem, i);
    if (item->kind != WG_ITEM_CELL || show_distance (wg_rect_centre (item->cell.rect), middle) > 1.5F)
      continue;

    if (is_outline ? item->cell.fill == 0 && item->cell.stroke == wg_palette_get (&show->viewport)->text
                   : item->cell.fill != 0)
      return &item->cell;
  }
  return NULL;
}

/* The block stores whole vectors, long after the phases that its trace holds. */
static void
test_a_long_product_shows_what_is_loaded_and_where_results_will_go (void)
{
  g_autofree char *path =
      g_test_build_filename (G_TEST_DIST, "..", "resources", "kernels", "matmul-warp-tiles.cu", NULL);
  g_autofree char *text = NULL;
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_autoptr (GString) source = g_string_new (text);
  g_assert_cmpuint (g_string_replace (source, "M=140 N=280 K=24", "M=128 N=256 K=512", 1), ==, 1);
  g_string_replace (source, "// reference: reference/matmul.cu tolerance=1e-4\n", "", 1);
  g_autoptr (Show) show = show_source (source->str, &wg_tiles_view);
  const WgPalette *palette = wg_palette_get (&show->viewport);

  /* Thread 200 loads from row 100 of a and column 32 of b. */
  select_thread (show, 0, 200);
  show->viewport.titled = TRUE;
  show_go (show, 0, 0.5);
  g_assert_false (wg_script_has_phase (show->stage->script, show->stage->script->phases->len - 1));
  show_draw (show);
  assert_cross (show);
  g_assert_cmphex (find_cell (show, C, 100 * 256 + 32, FALSE)->fill, !=, palette->neutral);
}

static void
test_only_operands_of_one_product_stand_out_together (void)
{
  g_autoptr (Show) show = show_product (4, 4, &wg_tiles_view);
  uint32_t n_pairs = 0;

  /* Thread 2,1 multiplies ta[1][i] by tb[i][2]. Others read ta[3][i] and tb[i][0] in the same turn. */
  select_thread (show, 0, 6);
  for (uint32_t moment = 0; moment < 40; moment++) {
    show_go (show, 1, moment / 50.0);
    show_draw (show);

    WgColour hues[] = { wg_palette_get (&show->viewport)->hues[A],
                        wg_palette_get (&show->viewport)->hues[B] };
    WgColour background = wg_palette_get (&show->viewport)->background;
    double tint = wg_palette_get (&show->viewport)->tint;
    for (int64_t i = 0; i < 4; i++) {
      for (int64_t j = 0; j < 4; j++) {
        gboolean are_outlined =
            find_cell (show, TA, 4 + i, TRUE) != NULL && find_cell (show, TB, 4 * j + 2, TRUE) != NULL;
        gboolean are_dark =
            find_cell (show, TA, 12 + i, FALSE)->fill != wg_colour_mix (background, hues[0], tint) &&
            find_cell (show, TB, 4 * j, FALSE)->fill != wg_colour_mix (background, hues[1], tint);

        g_assert_true (i == j || !(are_outlined || are_dark));
        n_pairs += are_outlined && are_dark;
      }
    }
  }
  g_assert_cmpuint (n_pairs, >=, 4);
}

static void
test_a_narrow_legend_keeps_what_the_picture_shows (void)
{
  g_autoptr (Show) show = show_file ("resources/kernels/matmul-tiled.cu", &wg_tiles_view);
  static const struct {
    uint32_t phase;
    const char *kept;
    const char *dropped;
  } cases[] = {
    { 0, "not loaded", "padding" },
    { 3, "earlier", "not loaded" },
    /* K is 14, so half of the fourth tile of 4 is padding. */
    { 7, "padding", "not loaded" },
  };
  float first_top = 0;

  /* A line has room for six entries of the seven. */
  show->viewport = (WgViewport){ .width = 470, .height = 430, .text_scale = 1 };
  for (uint32_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    show_go (show, cases[i].phase, 0);
    show_draw (show);
    g_assert_nonnull (show_find_label (show, cases[i].kept));
    g_assert_null (show_find_label (show, cases[i].dropped));
    g_assert_nonnull (show_find_label (show, "untouched"));

    first_top = i == 0 ? show_find_element (show, A, 0).y : first_top;
    g_assert_cmpfloat (show_find_element (show, A, 0).y, ==, first_top);
  }
}

static void
test_only_the_followed_threads_elements_have_the_full_hue (void)
{
  g_autoptr (Show) show = show_product (12, 4, &wg_tiles_view);
  const WgPalette *palette = wg_palette_get (&show->viewport);
  uint32_t n_full = 0;
  uint32_t n_rimmed = 0;

  /* Most of the 16 elements of the first tile of a are in flight. */
  select_thread (show, 0, 6);
  show_go (show, 0, 0);
  const WgScriptStep *store = wg_script_step (show->stage->script, 1);
  g_assert_cmpuint (store->array, ==, TA);
  show_go (show, 0, (store->start + store->end) / 2);
  show_draw (show);

  for (uint32_t i = 0; i < show->scene->items->len; i++) {
    const WgItem *item = &g_array_index (show->scene->items, WgItem, i);
    if (item->kind != WG_ITEM_CELL || item->cell.rect.width < 20)
      continue;

    n_full += item->cell.fill == palette->hues[A];
    n_rimmed += item->cell.fill != 0 && item->cell.stroke == palette->hues[A];
  }
  /* The cell that it read, and its flier. */
  g_assert_cmpuint (n_full, ==, 2);
  g_assert_cmpuint (n_rimmed, >=, 8);
}

static void
test_an_index_worked_out_from_data_is_called_one (void)
{
  enum {
    BINS = 2
  };
  g_autoptr (Show) show = show_file ("resources/kernels/histogram.cu", &wg_tiles_view);

  /* Thread 0 reads 178 second, and 178 × 8 / 256 is 5. */
  select_thread (show, 0, 0);
  show_go (show, 1, 0.4);
  show_draw (show);
  g_assert_nonnull (show_find_label (show, "178 → index 5 of bins[]"));

  WgPoint bin = show_find_element (show, BINS, 5);
  float side = show_distance (show_find_element (show, BINS, 4), bin);
  gboolean is_numbered = FALSE;
  for (uint32_t i = 0; i < show->scene->items->len; i++) {
    const WgItem *item = &g_array_index (show->scene->items, WgItem, i);

    is_numbered |= item->kind == WG_ITEM_LABEL && g_str_equal (item->label.text, "[5]") &&
                   fabsf (item->label.at.x - bin.x) < side / 2 && fabsf (item->label.at.y - bin.y) < side / 2;
  }
  g_assert_true (is_numbered);
}

static void
test_a_shared_close_up_turns_to_the_followed_access (void)
{
  g_autoptr (Show) show = show_source ("__global__ void k(int *out) {\n"
                                       "  __shared__ volatile int s[2][256];\n"
                                       "  s[0][threadIdx.x] = s[1][threadIdx.x] = 1;\n"
                                       "  __syncthreads();\n"
                                       "  int sum = s[1][threadIdx.x];\n"
                                       "  sum += s[1][(threadIdx.x + 100) % 256];\n"
                                       "  out[threadIdx.x] = sum;\n"
                                       "}\n"
                                       "// launch: grid=1 block=256\n"
                                       "// args: out=i32[256]:out\n",
                                       &wg_tiles_view);

  select_thread (show, 0, 0);
  show_settle (show);
  wg_timeline_go_to_line (show->stage, &show->state, 5);
  show_draw (show);
  g_assert_nonnull (show_find_label (show, "2 × 256 int, from [0][0]"));

  /* Pages of 32 columns: 100 is on the fourth. */
  wg_timeline_go_to_line (show->stage, &show->state, 6);
  show_draw (show);
  g_assert_nonnull (show_find_label (show, "2 × 256 int, from [0][96]"));
  g_assert_nonnull (find_cell (show, 1, 256 + 100, TRUE));
}

static const WgLayer *
find_layer (const Show *show, uint32_t buffer)
{
  for (uint32_t i = 0; i < show->scene->items->len; i++) {
    const WgItem *item = &g_array_index (show->scene->items, WgItem, i);
    if (item->kind == WG_ITEM_RASTER && item->raster.layer->buffer == buffer)
      return item->raster.layer;
  }
  return NULL;
}

static WgColour
paint_element (const Show *show, WgLayer layer, uint64_t row, uint64_t column)
{
  WgColour pixel = 0;

  layer.width = layer.height = 1;
  layer.gap = 0;
  layer.top = (double) row;
  layer.left = (double) column;
  layer.columns_per_pixel = layer.rows_per_pixel = 1;
  g_assert_true (wg_maps_paint (show->run->maps, &layer, &pixel, NULL));
  return pixel;
}

/* Block 0 touches only the first four rows of a, whose values rise from row to row. */
static void
test_untouched_cells_are_plain_when_painted_and_exported (void)
{
  g_autoptr (Show) show = show_product (12, 4, &wg_tiles_view);

  show_draw (show);
  WgLayer layer = *find_layer (show, A);
  WgColour middling = paint_element (show, layer, 6, 0);
  WgColour greatest = paint_element (show, layer, 11, 11);
  g_assert_cmphex (middling, ==, wg_palette_get (&show->viewport)->neutral);
  g_assert_cmphex (greatest, ==, middling);

  show->viewport.titled = TRUE;
  show_draw (show);
  for (uint32_t buffer = 0; buffer < show->run->launch->n_buffers; buffer++)
    g_assert_null (find_layer (show, buffer));
  g_assert_cmphex (find_cell (show, A, 6 * 12, FALSE)->fill, ==, middling);
  g_assert_cmphex (find_cell (show, A, 11 * 12 + 11, FALSE)->fill, ==, greatest);
}

static void
test_a_loop_of_stores_counts_its_turns (void)
{
  g_autoptr (Show) show = show_source ("__global__ void k(const int *in, int *out) {\n"
                                       "  for (int i = threadIdx.x; i < 96; i += 32)\n"
                                       "    out[i] = in[i];\n"
                                       "}\n"
                                       "// launch: grid=1 block=32\n"
                                       "// args: in=i32[96]:iota out=i32[96]:out\n",
                                       &wg_tiles_view);

  show_step (show, WG_STEP_BY_LINE, 1);
  show_step (show, WG_STEP_BY_LINE, 1);
  show_assert_caption (show, "32 threads each copy one element of in[] into out[]. This is turn 2 of 3.");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/tiles/tiles-fill-with-the-values-that-were-read",
                   test_tiles_fill_with_the_values_that_were_read);
  g_test_add_func ("/tiles/a-product-is-laid-out-as-on-a-blackboard",
                   test_a_product_is_laid_out_as_on_a_blackboard);
  g_test_add_func ("/tiles/an-element-flies-from-its-source-to-its-cell",
                   test_an_element_flies_from_its_source_to_its_cell);
  g_test_add_func ("/tiles/a-product-keeps-its-cross-on-a-slide", test_a_product_keeps_its_cross_on_a_slide);
  g_test_add_func ("/tiles/a-product-with-large-tiles-has-its-cross-too",
                   test_a_product_with_large_tiles_has_its_cross_too);
  g_test_add_func ("/tiles/a-cross-goes-with-the-results-unless-an-input-is-selected",
                   test_a_cross_goes_with_the_results_unless_an_input_is_selected);
  g_test_add_func ("/tiles/an-arrow-from-a-thread-goes-with-it-to-the-barrier",
                   test_an_arrow_from_a_thread_goes_with_it_to_the_barrier);
  g_test_add_func ("/tiles/threads-gather-at-the-barrier", test_threads_gather_at_the_barrier);
  g_test_add_func ("/tiles/the-followed-result-grows", test_the_followed_result_grows);
  g_test_add_func ("/tiles/cells-that-a-ragged-block-never-loads-stay-unloaded",
                   test_cells_that_a_ragged_block_never_loads_stay_unloaded);
  g_test_add_func ("/tiles/a-kernel-without-shared-memory-counts-its-rereads",
                   test_a_kernel_without_shared_memory_counts_its_rereads);
  g_test_add_func ("/tiles/the-tile-of-a-huge-buffer-has-cells-and-a-tinted-layer",
                   test_the_tile_of_a_huge_buffer_has_cells_and_a_tinted_layer);
  g_test_add_func ("/tiles/a-cell-tells-its-story-and-selects-its-thread",
                   test_a_cell_tells_its_story_and_selects_its_thread);
  g_test_add_func ("/tiles/a-click-on-another-tile-of-the-output-turns-to-its-block",
                   test_a_click_on_another_tile_of_the_output_turns_to_its_block);
  g_test_add_func ("/tiles/zooming-in-makes-values-appear", test_zooming_in_makes_values_appear);
  g_test_add_func ("/tiles/long-shared-rows-get-a-close-up", test_long_shared_rows_get_a_close_up);
  g_test_add_func ("/tiles/one-tall-buffer-does-not-shrink-the-rest",
                   test_one_tall_buffer_does_not_shrink_the_rest);
  g_test_add_func ("/tiles/a-close-up-stays-on-the-tile-that-is-being-used",
                   test_a_close_up_stays_on_the_tile_that_is_being_used);
  g_test_add_func ("/tiles/a-long-product-shows-what-is-loaded-and-where-results-will-go",
                   test_a_long_product_shows_what_is_loaded_and_where_results_will_go);
  g_test_add_func ("/tiles/only-operands-of-one-product-stand-out-together",
                   test_only_operands_of_one_product_stand_out_together);
  g_test_add_func ("/tiles/a-narrow-legend-keeps-what-the-picture-shows",
                   test_a_narrow_legend_keeps_what_the_picture_shows);
  g_test_add_func ("/tiles/only-the-followed-threads-elements-have-the-full-hue",
                   test_only_the_followed_threads_elements_have_the_full_hue);
  g_test_add_func ("/tiles/an-index-worked-out-from-data-is-called-one",
                   test_an_index_worked_out_from_data_is_called_one);
  g_test_add_func ("/tiles/a-shared-close-up-turns-to-the-followed-access",
                   test_a_shared_close_up_turns_to_the_followed_access);
  g_test_add_func ("/tiles/untouched-cells-are-plain-when-painted-and-exported",
                   test_untouched_cells_are_plain_when_painted_and_exported);
  g_test_add_func ("/tiles/a-loop-of-stores-counts-its-turns", test_a_loop_of_stores_counts_its_turns);
  return g_test_run ();
}
