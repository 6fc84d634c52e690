/* The flags of `render`. */
#include "gpu/compile/toolkit.h"
#include "tests/support/support.h"

#define PNG_WIDTH_OFFSET 16

/* @flags are separated by spaces, and begin with the kernel. */
static WgTestCommand
render (const char *name, const char *flags)
{
  g_autofree char *path = wg_test_scratch_path (name);
  g_auto (GStrv) words = g_strsplit (flags, " ", -1);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_add_many (builder, "render", "--engine=sim", "--size=640x480", "-o", path, NULL);
  g_strv_builder_addv (builder, (const char **) words);
  g_auto (GStrv) arguments = g_strv_builder_end (builder);
  return wg_test_command_from_list ((const char *const *) arguments);
}

/* NULL if there is no such file. */
static GBytes *
read_picture (const char *name)
{
  g_autofree char *path = wg_test_scratch_path (name);
  g_autoptr (GFile) file = g_file_new_for_path (path);

  return g_file_load_bytes (file, NULL, NULL, NULL);
}

static GBytes *
draw (const char *name, const char *flags)
{
  g_auto (WgTestCommand) command = render (name, flags);

  g_assert_cmpstr (command.errors, ==, "");
  g_assert_cmpint (command.status, ==, 0);
  return read_picture (name);
}

static void
test_the_name_chooses_the_format (void)
{
  g_autoptr (GBytes) png = draw ("format.png", "index-1d --size=800x600 --scale=2");
  g_autoptr (GBytes) svg = draw ("format.svg", "index-1d");
  g_autoptr (GBytes) pdf = draw ("format.pdf", "index-1d");
  const uint8_t sides[] = { 0, 0, 800 >> 8, 800 & 0xFF, 0, 0, 600 >> 8, 600 & 0xFF };

  g_assert_cmpmem (g_bytes_get_region (png, 1, PNG_WIDTH_OFFSET, sizeof sides), sizeof sides, sides,
                   sizeof sides);
  g_assert_true (g_str_has_prefix (g_bytes_get_data (svg, NULL), "<?xml"));
  g_assert_true (g_str_has_prefix (g_bytes_get_data (pdf, NULL), "%PDF-"));
}

static void
test_each_flag_makes_another_picture (void)
{
  static const char *const choices[] = {
    "matrix-add",
    "matrix-add --view=tiles",
    "matrix-add --view=memory",
    "matrix-add --view=why",
    "matrix-add --view=why --dark",
    "matrix-add --dark",
    "matrix-add --high-contrast",
    "matrix-add --scale=1.5",
    "matrix-add --at=0.3",
    "matrix-add --zoom=2",
    "matrix-add --buffer=a",
    "matrix-add --colour=value",
    "matrix-add --select-block=1,0",
    "matrix-add --select-thread=2,1",
    "matrix-add --select-element=4,1",
    "copy-strided",
    "copy-strided --finding=1",
    "matmul-tiled --view=tiles",
    "matmul-tiled --view=tiles --line=35",
    "index-3d",
    "index-3d --slice=1",
    "index-3d --spread=1",
    "index-3d --turn=80",
    "index-3d --tilt=60",
  };
  g_autoptr (GHashTable) seen =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);

  for (uint32_t i = 0; i < G_N_ELEMENTS (choices); i++)
    if (!g_hash_table_add (seen, draw ("flag.png", choices[i])))
      g_test_fail_printf ("%s repeats an earlier picture", choices[i]);

  g_autoptr (GBytes) again = draw ("again.png", choices[0]);
  g_assert_true (g_hash_table_contains (seen, again));
}

static void
test_frames_are_numbered (void)
{
  g_autoptr (GBytes) unnumbered = draw ("film.png", "matrix-add --frames=2");
  g_autoptr (GBytes) first = read_picture ("film-0001.png");
  g_autoptr (GBytes) second = read_picture ("film-0002.png");
  g_autoptr (GBytes) third = read_picture ("film-0003.png");

  g_assert_true (unnumbered == NULL && first != NULL && second != NULL && third == NULL);
  g_assert_false (g_bytes_equal (first, second));
}

static void
test_a_part_of_the_animation_goes_to_a_new_folder (void)
{
  g_autoptr (GBytes) middle = draw ("middle.png", "matrix-add --at=0.5");
  g_autoptr (GBytes) unnumbered = draw ("new/folder/part.png", "matrix-add --frames=3 --from=0.25 --to=0.75");
  g_autoptr (GBytes) second = read_picture ("new/folder/part-0002.png");

  g_assert_null (unnumbered);
  g_assert_true (g_bytes_equal (second, middle));
}

static void
test_a_launch_of_a_program_is_drawn (void)
{
  g_autofree char *nvcc = wg_toolkit_find_nvcc ();
  if (nvcc == NULL) {
    g_test_skip ("There is no nvcc.");
    return;
  }

  g_autofree char *program = wg_test_write ("twice.cu",
                                            "__global__ void fill(int *out) { out[threadIdx.x] = 1; }\n"
                                            "int main(int argc, char **argv) {\n"
                                            "  int *out;\n"
                                            "  cudaMalloc(&out, 8 * sizeof(int));\n"
                                            "  fill<<<1, 8>>>(out);\n"
                                            "  fill<<<1, atoi(argv[1])>>>(out);\n"
                                            "  cudaDeviceSynchronize();\n"
                                            "}\n",
                                            -1);
  static const struct {
    const char *flags;
    int status;
    const char *words;
  } cases[] = {
    { "-- 4", 0, "launch 1 of 2" },          { "--launch=2 -- 4", 0, "" },
    { "-- 9", 1, "launch 2 of 2" },          { "--launch=1 -- 9", 1, "mistakes outside this launch" },
    { "--launch=3 -- 4", 2, "from 1 to 2" },
  };
  g_autoptr (GPtrArray) pictures = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);

  for (uint32_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *flags = g_strjoin (" ", program, cases[i].flags, NULL);
    g_auto (WgTestCommand) command = render ("launch.png", flags);

    wg_assert_contains (command.errors, cases[i].words);
    g_assert_cmpint (command.status, ==, cases[i].status);
    g_ptr_array_add (pictures, read_picture ("launch.png"));
  }
  /* The first launch does not depend on the argument, and the second does. */
  g_assert_true (g_bytes_equal (pictures->pdata[0], pictures->pdata[3]));
  g_assert_false (g_bytes_equal (pictures->pdata[0], pictures->pdata[1]));
  g_assert_false (g_bytes_equal (pictures->pdata[1], pictures->pdata[2]));
}

static void
test_a_bad_value_is_explained_and_nothing_is_written (void)
{
  static const char *const slips[][2] = {
    { "--view=timing", "mapping, tiles, memory, lanes, why" },
    { "--view=why --frames=2", "no animation" },
    { "--size=10x10", "such as 1920x1080" },
    { "--at=2", "from 0 to 1" },
    { "--frames=-1", "--frames takes" },
    { "--from=0.5", "are for an animation" },
    { "--frames=2 --from=0.5 --to=0.5", "must be the smaller" },
    { "--frames=2 --to=nan", "from 0 to 1" },
    { "--launch=1", "whole program" },
    { "--colour=sm", "Only a GPU" },
    { "--buffer=d", "a, b, c" },
    { "--select-block=3,0", "up to 2,1" },
    { "--select-element=5,0", "no element of c" },
    { "--finding=1", "no findings" },
  };

  for (uint32_t i = 0; i < G_N_ELEMENTS (slips); i++) {
    g_autofree char *flags = g_strconcat ("matrix-add ", slips[i][0], NULL);
    g_auto (WgTestCommand) command = render ("slip.png", flags);
    g_autoptr (GBytes) picture = read_picture ("slip.png");

    g_assert_cmpint (command.status, ==, 2);
    wg_assert_contains (command.errors, slips[i][1]);
    g_assert_null (picture);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/render/the-name-chooses-the-format", test_the_name_chooses_the_format);
  g_test_add_func ("/render/each-flag-makes-another-picture", test_each_flag_makes_another_picture);
  g_test_add_func ("/render/frames-are-numbered", test_frames_are_numbered);
  g_test_add_func ("/render/a-part-of-the-animation-goes-to-a-new-folder",
                   test_a_part_of_the_animation_goes_to_a_new_folder);
  g_test_add_func ("/render/a-launch-of-a-program-is-drawn", test_a_launch_of_a_program_is_drawn);
  g_test_add_func ("/render/a-bad-value-is-explained-and-nothing-is-written",
                   test_a_bad_value_is_explained_and_nothing_is_written);
  return g_test_run ();
}
