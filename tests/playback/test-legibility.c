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

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/legibility/no-label-of-a-built-in-kernel-is-cut-off-or-covered",
                   test_no_label_of_a_built_in_kernel_is_cut_off_or_covered);
  g_test_add_func ("/legibility/no-label-of-a-faulty-kernel-is-cut-off-or-covered",
                   test_no_label_of_a_faulty_kernel_is_cut_off_or_covered);
  return g_test_run ();
}
