/* No label of Mapping is cut off or lies on another, from a small window to a projector. */
#include "tests/playback/show.h"

static void
assert_legible_at_every_size (Show *show)
{
  const WgViewport viewports[] = { { 450, 430, 1 },      { 760, 620, 1 },     { 1200, 900, 1, TRUE },
                                   { 1280, 480, 1.25F }, { 950, 700, 1.65F }, { 1910, 820, 1.65F } };

  for (uint32_t i = 0; i < G_N_ELEMENTS (viewports); i++) {
    show->viewport = viewports[i];
    show_settle (show);
    show_draw (show);
    show_assert_legible (show);
  }
}

static void
assert_legible_for_every_buffer (Show *show)
{
  wg_timeline_seek (show->stage, &show->state, 1);
  for (uint32_t buffer = 0; buffer < show->run->launch->n_buffers; buffer++) {
    show->state.buffer = buffer;
    assert_legible_at_every_size (show);
  }
}

static void
test_built_in_kernels (void)
{
  g_autofree char *folder = g_test_build_filename (G_TEST_DIST, "..", "resources", "kernels", NULL);
  g_autoptr (GDir) kernels = g_dir_open (folder, 0, NULL);
  uint32_t count = 0;

  for (const char *name = g_dir_read_name (kernels); name != NULL; name = g_dir_read_name (kernels)) {
    if (!g_str_has_suffix (name, ".cu"))
      continue;

    g_autofree char *path = g_build_filename ("resources", "kernels", name, NULL);
    g_autoptr (Show) show = show_file (path, &wg_mapping_view);
    assert_legible_for_every_buffer (show);
    count++;
  }
  g_assert_cmpuint (count, >, 20);
}

static void
test_faulty_kernels (void)
{
  const char *names[] = { "histogram-without-atomics", "missing-bounds-check", "wrong-row-stride",
                          "x-used-as-row" };

  for (uint32_t i = 0; i < G_N_ELEMENTS (names); i++) {
    g_autofree char *path = g_strdup_printf ("tests/cases/%s.cu", names[i]);
    g_autoptr (Show) show = show_file (path, &wg_mapping_view);

    wg_views_go_to_finding (show->stage, &show->state, 0);
    show->state.view = &wg_mapping_view;
    assert_legible_for_every_buffer (show);
  }
}

static void
test_large_buffers_in_every_colouring (void)
{
  const char *names[] = { "copy-stride-64", "matmul-tiled-256", "ok-atomic-histogram", "transpose-naive" };

  for (uint32_t i = 0; i < G_N_ELEMENTS (names); i++) {
    g_autofree char *path = g_strdup_printf ("tests/cases/%s.cu", names[i]);
    g_autoptr (Show) show = show_file (path, &wg_mapping_view);

    for (WgColouring colouring = WG_COLOURING_BLOCK; colouring <= WG_COLOURING_VALUE; colouring++) {
      wg_mapping_edit_options (&show->state)->colouring = colouring;
      assert_legible_for_every_buffer (show);
    }
  }
}

/* With buttons for a few slices, and a slider for many. */
static void
test_solids_and_their_slices (void)
{
  const uint32_t depths[] = { 3, 40 };

  for (uint32_t i = 0; i < G_N_ELEMENTS (depths); i++) {
    g_autofree char *source =
        g_strdup_printf ("__global__ void k(int *out) {\n"
                         "  int x = blockIdx.x * 4 + threadIdx.x;\n"
                         "  int y = blockIdx.y * 3 + threadIdx.y;\n"
                         "  int z = blockIdx.z * 2 + threadIdx.z;\n"
                         "  if (x < 7 && y < 5 && z < %u) out[(z * 5 + y) * 7 + x] = x;\n"
                         "}\n"
                         "// launch: grid=auto block=4,3,2\n"
                         "// args: out=i32[%u,5,7]:out\n",
                         depths[i], depths[i]);
    g_autoptr (Show) show = show_source (source, &wg_mapping_view);

    for (int32_t turn = -3; turn <= 3; turn++) {
      show->state.turn = turn;
      show->state.tilt = turn / 2.0;
      assert_legible_at_every_size (show);
    }
    wg_mapping_edit_options (&show->state)->slice = 2;
    assert_legible_at_every_size (show);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/mapping-labels/built-in-kernels", test_built_in_kernels);
  g_test_add_func ("/mapping-labels/faulty-kernels", test_faulty_kernels);
  g_test_add_func ("/mapping-labels/large-buffers-in-every-colouring", test_large_buffers_in_every_colouring);
  g_test_add_func ("/mapping-labels/solids-and-their-slices", test_solids_and_their_slices);
  return g_test_run ();
}
