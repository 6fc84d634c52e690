/* Sweeps in the simulator, through the two commands. */
#include "gpu/formats/results.h"
#include "gpu/jobs/sweep-axis.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>
#include <signal.h>

static const char fill[] = "// let: N=64 ROUNDS=1\n"
                           "// launch: grid=2 block=32\n"
                           "// args: out=f32[N]:out n=N rounds=ROUNDS\n"
                           "__global__ void fill(float *out, int n, long long rounds) {\n"
                           "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                           "  float x = i;\n"
                           "  for (long long r = 0; r < rounds; r++) x = x * 0.5f + r;\n"
                           "  for (int k = 0; k < 8; k++) x = x * x + 1;\n"
                           "  if (i < n) out[i] = x;\n"
                           "}\n";

static GPtrArray *
load (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GError) error = NULL;
  GPtrArray *reports = wg_results_load (file, &error);

  g_assert_no_error (error);
  return reports;
}

static GPtrArray *
sweep (const char *kernel, const char *axis, int status)
{
  g_autofree char *path = wg_test_scratch_path ("results.json");
  g_auto (WgTestCommand) command =
      wg_test_command ("sweep", kernel, "--engine", "sim", "--over", axis, "-o", path, NULL);

  g_assert_cmpint (command.status, ==, status);
  return load (path);
}

static const WgReport *
at (const GPtrArray *reports, guint index)
{
  g_assert_cmpuint (index, <, reports->len);
  return reports->pdata[index];
}

static void
test_values_and_ranges_are_read (void)
{
  static const int64_t expected[] = { 7, 1, 2, 4, 8, 0, 5, 10, -1, 0 };
  static const char *const bad[] = {
    "N",        "N=",        "N=1,,2",    "N=8..1",       "N=0..8*2",
    "N=1..8*1", "N=1..9999", "block=16y", "options=-o/x", "N=99999999999999999999"
  };
  g_autoptr (WgSweepAxis) axis = wg_sweep_axis_parse ("M, N = 7, 1..9*2, 0..10+5, -1..0", NULL);

  g_assert_cmpstrv (axis->names, ((const char *[]){ "M", "N", NULL }));
  g_assert_cmpuint (axis->values->len, ==, G_N_ELEMENTS (expected));
  for (guint i = 0; i < G_N_ELEMENTS (expected); i++)
    g_assert_cmpint (g_array_index (axis->values, WgSweepValue, i).number, ==, expected[i]);

  for (guint i = 0; i < G_N_ELEMENTS (bad); i++) {
    g_autoptr (GError) error = NULL;

    g_assert_null (wg_sweep_axis_parse (bad[i], &error));
    g_assert_nonnull (error);
  }
}

static void
test_a_failed_point_does_not_end_the_sweep (void)
{
  g_autoptr (GPtrArray) reports = sweep ("copy-strided", "STRIDE=1,0,8", 1);

  /* 90 ints lie in 12 sectors, or in one each at a stride of 8. */
  g_assert_cmpuint (at (reports, 0)->counters.global_load_sectors, ==, 12);
  wg_assert_contains (at (reports, 1)->failure, "no elements");
  g_assert_cmpint (wg_constant_list_find (at (reports, 1)->constants, "STRIDE")->value, ==, 0);
  g_assert_cmpuint (at (reports, 2)->counters.global_load_sectors, ==, 90);
}

static void
test_other_blocks_cover_the_same_threads (void)
{
  g_autofree char *kernel = wg_test_write ("fill.cu", fill, -1);
  g_autoptr (GPtrArray) reports = sweep (kernel, "block=8,24,2048", 1);

  g_assert_cmpuint (at (reports, 0)->grid.x, ==, 8);
  g_assert_cmpuint (at (reports, 1)->grid.x, ==, 3);
  g_assert_false (wg_report_has_errors (at (reports, 1)));
  g_assert_true (wg_report_has_finding (at (reports, 2), WG_FINDING_INVALID_LAUNCH));
}

static void
test_options_reach_the_compiler (void)
{
  g_autofree char *kernel = wg_test_write ("fill.cu", fill, -1);
  g_autoptr (GPtrArray) reports = sweep (kernel, "options=none,-unroll=1,-G,-dlcm=cg --use_fast_math", 0);

  g_assert_cmpuint (at (reports, 0)->counters.warp_instructions, <,
                    at (reports, 1)->counters.warp_instructions);
  g_assert_cmpuint (at (reports, 1)->counters.warp_instructions, <,
                    at (reports, 2)->counters.warp_instructions);
  g_assert_cmpuint (g_strv_length (at (reports, 3)->options), ==, 2);
}

static void
test_results_survive_ctrl_c (void)
{
  g_autofree char *program = wg_test_find_program ();
  g_autofree char *kernel = wg_test_write ("fill.cu", fill, -1);
  g_autofree char *path = wg_test_scratch_path ("stopped.json");
  g_autoptr (GSubprocess) child = g_subprocess_new (
      G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL, program, "sweep", kernel,
      "--engine", "sim", "--over", "ROUNDS=1,2,1000000000000", "-o", path, NULL);
  g_autoptr (GDataInputStream) lines = g_data_input_stream_new (g_subprocess_get_stdout_pipe (child));

  for (guint i = 0; i < 2; i++) {
    g_autofree char *line = g_data_input_stream_read_line (lines, NULL, NULL, NULL);
    wg_assert_contains (line, "8 sectors");
  }
  g_subprocess_send_signal (child, SIGINT);
  g_subprocess_wait (child, NULL, NULL);

  g_autoptr (GPtrArray) reports = load (path);
  g_assert_cmpint (g_subprocess_get_exit_status (child), ==, 2);
  g_assert_cmpuint (reports->len, ==, 2);
}

static void
test_a_misspelt_name_leaves_the_file_alone (void)
{
  g_autofree char *path = wg_test_write ("kept.json", "earlier", -1);
  g_auto (WgTestCommand) command =
      wg_test_command ("sweep", "copy-strided", "--over", "STRID=1,2", "-o", path, NULL);
  g_autofree char *contents = NULL;

  g_assert_cmpint (command.status, ==, 2);
  wg_assert_contains (command.errors, "STRID");
  g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
  g_assert_cmpstr (contents, ==, "earlier");
}

static void
test_a_name_with_a_colon_is_a_path (void)
{
  g_autofree char *home = g_get_current_dir ();
  g_autofree char *scratch = wg_test_scratch_path (".");
  g_assert_no_errno (g_chdir (scratch));
  g_auto (WgTestCommand) swept =
      wg_test_command ("sweep", "copy-strided", "--engine", "sim", "-o", "at-10:30.json", NULL);
  g_auto (WgTestCommand) charted = wg_test_command ("chart", "at-10:30.json", "-o", "at-10:30.csv", NULL);
  g_assert_cmpint (swept.status, ==, 0);
  g_assert_cmpint (charted.status, ==, 0);
  g_assert_true (g_file_test ("at-10:30.csv", G_FILE_TEST_IS_REGULAR));

  g_autoptr (GFile) results = g_file_new_for_path ("at-10:30.json");
  g_autofree char *uri = g_file_get_uri (results);
  g_auto (WgTestCommand) by_uri = wg_test_command ("chart", uri, "-o", "by-uri.csv", NULL);
  g_auto (WgTestCommand) damaged = wg_test_command ("chart", "resource:///a%00b", "-o", "none.csv", NULL);
  g_assert_cmpint (by_uri.status, ==, 0);
  g_assert_cmpint (damaged.status, ==, 2);
  g_assert_no_errno (g_chdir (home));
}

static void
test_charts_are_saved_in_each_format (void)
{
  static const char *const formats[][2] = {
    { "a.png", "\x89PNG" }, { "a.svg", "<?xml" }, { "a.pdf", "%PDF" }, { "a.csv", "name,kernel," }
  };
  g_autoptr (GPtrArray) reports = sweep ("copy-strided", "STRIDE=1..4*2", 0);
  g_autofree char *results = wg_test_scratch_path ("results.json");

  g_assert_cmpuint (reports->len, ==, 3);
  for (guint i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autofree char *path = wg_test_scratch_path (formats[i][0]);
    g_auto (WgTestCommand) command = wg_test_command ("chart", results, "--kind", "sweep", "-o", path, NULL);
    g_autofree char *contents = NULL;

    g_assert_cmpint (command.status, ==, 0);
    g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
    g_assert_true (g_str_has_prefix (contents, formats[i][1]));
  }

  g_autofree char *path = wg_test_scratch_path ("b.png");
  g_auto (WgTestCommand) command = wg_test_command ("chart", results, "--kind", "roofline", "-o", path, NULL);
  g_assert_cmpint (command.status, ==, 2);
  wg_assert_contains (command.errors, "no floating-point operations");
}

static void
test_a_recording_is_charted_by_name (void)
{
  g_autofree char *path = wg_test_scratch_path ("recorded.csv");
  g_auto (WgTestCommand) listed = wg_test_command ("chart", "--list-recordings", NULL);
  g_auto (WgTestCommand) charted = wg_test_command ("chart", "product", "h200/product", "-o", path, NULL);
  g_auto (WgTestCommand) unknown = wg_test_command ("chart", "prodcut", "-o", path, NULL);

  wg_assert_contains (listed.output, "\nh200/strides ");
  g_assert_cmpint (charted.status, ==, 0);
  g_assert_cmpint (unknown.status, ==, 2);
  wg_assert_contains (unknown.errors, "--list-recordings");

  g_autofree char *table = wg_test_read_file (path);
  wg_assert_contains (table, "\"matmul-tiled\",\"gpu\",\"NVIDIA H100");
  wg_assert_contains (table, "\"matmul-tiled\",\"gpu\",\"NVIDIA H200");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sweeps/values-and-ranges-are-read", test_values_and_ranges_are_read);
  g_test_add_func ("/sweeps/a-failed-point-does-not-end-it", test_a_failed_point_does_not_end_the_sweep);
  g_test_add_func ("/sweeps/other-blocks-cover-the-same-threads", test_other_blocks_cover_the_same_threads);
  g_test_add_func ("/sweeps/options-reach-the-compiler", test_options_reach_the_compiler);
  g_test_add_func ("/sweeps/results-survive-ctrl-c", test_results_survive_ctrl_c);
  g_test_add_func ("/sweeps/a-misspelt-name-leaves-the-file-alone",
                   test_a_misspelt_name_leaves_the_file_alone);
  g_test_add_func ("/sweeps/charts-are-saved-in-each-format", test_charts_are_saved_in_each_format);
  g_test_add_func ("/sweeps/a-name-with-a-colon-is-a-path", test_a_name_with_a_colon_is_a_path);
  g_test_add_func ("/sweeps/a-recording-is-charted-by-name", test_a_recording_is_charted_by_name);
  return g_test_run ();
}
