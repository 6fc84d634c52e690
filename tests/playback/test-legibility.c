/* No label of Tiles or Memory is cut off or covered, at any moment of many kernels. */
#include "tests/playback/show.h"

static void
assert_legible_throughout (Show *show)
{
  const WgViewport viewports[] = { { 450, 430, 1 }, { 1200, 900, 1, TRUE }, { 1280, 600, 1 } };

  for (uint32_t i = 0; i < 2 * G_N_ELEMENTS (viewports); i++) {
    show->viewport = viewports[i / 2];
    show->state.view = i % 2 == 0 ? &wg_tiles_view : &wg_memory_view;
    for (uint32_t moment = 0; moment <= 8; moment++) {
      wg_timeline_seek (show->stage, &show->state, moment / 8.0);
      show_settle (show);
      show_draw (show);
      show_assert_legible (show);
    }
  }

  /* A sliver of a window has no picture to speak of, but it must not go wrong. */
  show->viewport = (WgViewport){ 30, 20, 2 };
  for (uint32_t i = 0; i < 2; i++) {
    show->state.view = i == 0 ? &wg_tiles_view : &wg_memory_view;
    g_assert_cmpuint (show_draw (show)->items->len, <, 20000);
  }
}

static void
test_no_label_of_a_built_in_kernel_is_cut_off_or_covered (void)
{
  g_autofree char *folder = g_test_build_filename (G_TEST_DIST, "..", "resources", "kernels", NULL);
  g_autoptr (GDir) kernels = g_dir_open (folder, 0, NULL);
  uint32_t count = 0;

  for (const char *name = g_dir_read_name (kernels); name != NULL; name = g_dir_read_name (kernels)) {
    if (!g_str_has_suffix (name, ".cu"))
      continue;

    g_autofree char *path = g_build_filename ("resources", "kernels", name, NULL);
    g_autoptr (Show) show = show_file (path, &wg_tiles_view);
    assert_legible_throughout (show);
    count++;
  }
  g_assert_cmpuint (count, >, 20);
}

static void
test_no_label_of_a_faulty_kernel_is_cut_off_or_covered (void)
{
  const char *names[] = { "barrier-inside-branch",       "float4-odd-row-length",
                          "histogram-without-atomics",   "missing-bounds-check",
                          "reduce-assumes-lockstep",     "tile-index-past-array",
                          "tile-missing-second-barrier", "wrong-row-stride" };

  for (uint32_t i = 0; i < G_N_ELEMENTS (names); i++) {
    g_autofree char *path = g_strdup_printf ("tests/cases/%s.cu", names[i]);
    g_autoptr (Show) show = show_file (path, &wg_tiles_view);

    wg_views_go_to_finding (show->stage, &show->state, 0);
    assert_legible_throughout (show);
  }
}

static const WgItem *
item_at (const Show *show, uint32_t index)
{
  return &g_array_index (show->scene->items, WgItem, index);
}

/* A flying cell is a filled square with a rim, and corners of a sixth of its side. In a table of rounds it is
 * a dot without a rim. */
static gboolean
is_flying (const WgItem *item)
{
  const WgCell *cell = &item->cell;
  if (item->kind != WG_ITEM_CELL || cell->fill == 0 || cell->rect.width != cell->rect.height)
    return FALSE;

  return cell->stroke_width > 0 ? cell->radius == cell->rect.width / 6
                                : cell->radius == cell->rect.width / 2 && cell->rect.width <= 10;
}

/* Whether an opaque cell from @first on hides all of @rect. */
static gboolean
is_hidden (const Show *show, WgRect rect, uint32_t first)
{
  for (uint32_t i = first; i < show->scene->items->len; i++) {
    const WgItem *item = item_at (show, i);
    if (item->kind != WG_ITEM_CELL || item->cell.fill >> 24 != 0xFF)
      continue;

    WgRect hidden = wg_rect_intersect (rect, item->cell.rect);
    if (hidden.width > rect.width - 0.01F && hidden.height > rect.height - 0.01F)
      return TRUE;
  }
  return FALSE;
}

/* Returns how many cells are in flight. Labels lie over everything, so a cell would show between the letters.
 */
static uint32_t
assert_flights_clear_of_labels (const Show *show)
{
  g_autoptr (GArray) flying = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (uint32_t i = 0; i < show->scene->items->len; i++)
    if (is_flying (item_at (show, i)))
      g_array_append_val (flying, i);
  for (uint32_t i = 0; i < show->scene->items->len; i++) {
    if (item_at (show, i)->kind != WG_ITEM_LABEL)
      continue;

    const WgLabel *label = &item_at (show, i)->label;
    WgRect ink = show_measure_ink (label);
    for (uint32_t j = 0; j < flying->len; j++) {
      uint32_t index = g_array_index (flying, uint32_t, j);
      WgRect cell = item_at (show, index)->cell.rect;
      WgRect overlap = wg_rect_intersect (ink, cell);
      gboolean is_its_value = index + 1 == i;

      if (overlap.width > 0 && overlap.height > 0 && !is_its_value && !is_hidden (show, overlap, index + 1))
        g_test_fail_printf ("%s: a cell flies through “%s”", show->run->report->name, label->text);
    }
  }
  return flying->len;
}

static void
test_no_cell_flies_through_a_label (void)
{
  const char *names[] = { "matmul-tiled", "matmul-naive", "matmul-registers", "histogram",
                          "stencil",      "vector-add",   "reduce-shuffle",   "reduce-sequential" };
  const WgViewport viewports[] = { { 560, 480, 1 }, { 1280, 600, 1 } };
  const uint32_t n_moments = 150;

  for (uint32_t i = 0; i < G_N_ELEMENTS (names); i++) {
    g_autofree char *path = g_strdup_printf ("resources/kernels/%s.cu", names[i]);
    g_autoptr (Show) show = show_file (path, &wg_tiles_view);
    uint32_t n_flights = 0;

    for (uint32_t moment = 0; moment < n_moments; moment++) {
      wg_timeline_seek (show->stage, &show->state, (double) moment / n_moments);
      for (uint32_t j = 0; j < G_N_ELEMENTS (viewports); j++) {
        show->viewport = viewports[j];
        show_settle (show);
        show_draw (show);
        show_assert_legible (show);
        n_flights += assert_flights_clear_of_labels (show);
      }
    }
    g_assert_cmpuint (n_flights, >, 0);
  }
}

static WgPoint
point_along (WgCurve curve, float share)
{
  for (uint32_t count = 3; count > 0; count--) {
    for (uint32_t i = 0; i < count; i++) {
      curve.points[i].x += (curve.points[i + 1].x - curve.points[i].x) * share;
      curve.points[i].y += (curve.points[i + 1].y - curve.points[i].y) * share;
    }
  }
  return curve.points[0];
}

/* Returns at how many points the curve that is item number @curve passes a label. */
static uint32_t
assert_curve_behind_labels (const Show *show, uint32_t curve)
{
  uint32_t count = 0;

  for (uint32_t i = 0; i < show->scene->items->len; i++) {
    if (item_at (show, i)->kind != WG_ITEM_LABEL)
      continue;

    WgRect ink = show_measure_ink (&item_at (show, i)->label);
    for (uint32_t step = 0; step <= 200; step++) {
      WgPoint at = point_along (item_at (show, curve)->curve, (float) step / 200);
      if (!wg_rect_contains (ink, at))
        continue;

      count++;
      if (!is_hidden (show, (WgRect){ at.x, at.y, 0.1F, 0.1F }, curve + 1))
        g_test_fail_printf ("an arrow strikes out “%s”", item_at (show, i)->label.text);
    }
  }
  return count;
}

/* Both tiles are loaded, and the arrows to them cross a title and other cells. */
static void
test_no_arrow_strikes_out_a_label (void)
{
  g_autoptr (Show) show = show_product (12, 4, &wg_tiles_view);
  uint32_t n_crossings = 0;

  for (uint32_t thread = 0; thread < 16; thread++) {
    show->state.selection.block = 0;
    show->state.selection.thread = thread;
    show_go (show, 0, 0.9);
    show_draw (show);
    for (uint32_t i = 0; i < show->scene->items->len; i++)
      if (item_at (show, i)->kind == WG_ITEM_CURVE)
        n_crossings += assert_curve_behind_labels (show, i);
  }
  g_assert_cmpuint (n_crossings, >, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/legibility/no-label-of-a-built-in-kernel-is-cut-off-or-covered",
                   test_no_label_of_a_built_in_kernel_is_cut_off_or_covered);
  g_test_add_func ("/legibility/no-label-of-a-faulty-kernel-is-cut-off-or-covered",
                   test_no_label_of_a_faulty_kernel_is_cut_off_or_covered);
  g_test_add_func ("/legibility/no-cell-flies-through-a-label", test_no_cell_flies_through_a_label);
  g_test_add_func ("/legibility/no-arrow-strikes-out-a-label", test_no_arrow_strikes_out_a_label);
  return g_test_run ();
}
