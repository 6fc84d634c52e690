/* What `warpglass exec` and a captured launch do when things go wrong, and what they keep. */
#include "gpu/base/text.h"
#include "gpu/formats/results.h"
#include "gpu/programs/building/build.h"
#include "gpu/programs/execution.h"
#include "gpu/programs/shapes.h"
#include "tests/support/fake-gpu.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

typedef struct {
  const char *argument;
  int status;
  const char *words;
} Mishap;

static const char *
find_mishaps (void)
{
  return g_test_get_filename (G_TEST_DIST, "capture", "mishaps.cu", NULL);
}

static void
test_a_mishap_is_told_and_the_launches_are_kept (const void *data)
{
  const Mishap *mishap = data;
  g_autofree char *path = wg_test_scratch_path ("report.json");
  g_auto (WgTestCommand) command = wg_test_command ("exec", find_mishaps (), "--engine", "sim", "--report",
                                                    path, "--", mishap->argument, NULL);
  g_autofree char *all = g_strconcat (command.output, command.errors, NULL);
  wg_assert_contains (all, mishap->words);
  wg_assert_contains (command.errors, "not GPU times");
  g_assert_cmpint (command.status, ==, mishap->status);

  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) reports = wg_results_load (file, &error);
  g_assert_no_error (error);
  g_assert_cmpstr (((const WgReport *) reports->pdata[0])->kernel, ==, "fill");
}

static void
test_a_pointer_made_on_the_device_works (void)
{
  static const Mishap uses[] = {
    { "table", 0, "result 21\n" },  { "data", 0, "result 6\n" },       { "fetched", 0, "result 14\n" },
    { "stored", 0, "result 21\n" }, { "null", 1, "[did-not-finish]" },
  };
  const char *path = g_test_get_filename (G_TEST_DIST, "capture", "pointers.cu", NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (uses); i++) {
    g_auto (WgTestCommand) command =
        wg_test_command ("exec", path, "--engine", "sim", "--", uses[i].argument, NULL);
    g_autofree char *all = g_strconcat (command.output, command.errors, NULL);
    wg_assert_contains (all, uses[i].words);
    g_assert_cmpint (command.status, ==, uses[i].status);
    /* A finding ends with its kind in brackets. */
    g_assert_true (command.status == 1 || strstr (all, "]\n") == NULL);
  }
}

static void
test_the_time_limit_ends_the_host_code_too (void)
{
  g_auto (WgTestCommand) command =
      wg_test_command ("exec", find_mishaps (), "--engine", "sim", "--time-limit", "1", "--", "hang", NULL);
  wg_assert_contains (command.errors, "[did-not-finish]");
  g_assert_cmpint (command.status, ==, 1);
}

static void
test_what_is_missing_is_named (void)
{
  static const char *const cases[][2] = {
    { "#include <absent.h>\nint main() {}", "“absent.h” was not found" },
    { "#include <cuda.h>\nint main() { cuInit(0); }", "CUDA’s driver API (cuInit)" },
    { "int main() { cudaMemcpyPeer(0, 0, 0, 1, 4); }", "several GPUs (cudaMemcpyPeer)" },
    { "extern \"C\" int cufftPlan1d();\nint main() { cufftPlan1d(); }", "cuFFT (cufftPlan1d)" },
    { "__global__ void __cluster_dims__(2) pair() {}\nint main() { pair<<<2, 1>>>(); }", "clusters" },
    { "int main() {\n  return slip;\n}", "missing.cu:2: error: " },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *path = wg_test_write ("missing.cu", cases[i][0], -1);
    g_auto (WgTestCommand) command = wg_test_command ("exec", path, "--engine", "sim", NULL);
    wg_assert_contains (command.errors, cases[i][1]);
    g_assert_cmpint (command.status, ==, 2);
  }
}

static void
test_a_file_beside_the_program_is_not_a_standard_header (void)
{
  g_free (wg_test_write ("vector", "This is what an earlier build left here.", -1));
  g_autofree char *path =
      wg_test_write ("vector.cu", "#include <vector>\nint main() { return std::vector<int>(5).size(); }", -1);
  g_auto (WgTestCommand) command = wg_test_command ("exec", path, "--engine", "sim", NULL);
  g_assert_cmpint (command.status, ==, 5);
}

static void
test_a_changed_header_is_built_again (void)
{
  g_autofree char *path =
      wg_test_write ("it's a $sum.cu", "#include \"link.h\"\nint main() { return FIRST + SECOND; }", -1);
  for (int first = 3; first <= 30; first *= 10) {
    g_autofree char *text = g_strdup_printf ("#define FIRST %d\n", first);
    g_free (wg_test_write ("link.h", text, -1));
    g_auto (WgTestCommand) command =
        wg_test_command ("exec", path, "--engine", "sim", "-D", "SECOND=4", "--option", "-DTHIRD", NULL);
    g_assert_cmpint (command.status, ==, first + 4);
  }
}

static void
count_bytes (const char *bytes G_GNUC_UNUSED, size_t length, void *total)
{
  *(size_t *) total += length;
}

static WgRun *
run_captured (const WgExecutionOptions *program, const WgLaunch *captured, const WgSettings *settings)
{
  g_autoptr (WgExperiment) experiment =
      wg_job_make_experiment (program->file, program->source, captured, settings, NULL);
  return wg_job_run_captured (experiment, captured, &(WgJobOptions){ .engine = WG_ENGINE_SIMULATOR }, NULL,
                              NULL);
}

static void
append_bytes (const char *bytes, size_t length, void *text)
{
  g_string_append_len (text, bytes, (gssize) length);
}

static void
test_a_program_goes_on_in_the_simulator_when_its_gpu_is_lost (void)
{
  g_autoptr (GFile) file =
      g_file_new_for_path (g_test_get_filename (G_TEST_DIST, "capture", "programs", "memory.cu", NULL));
  g_autofree char *source = wg_text_load (file, WG_MAX_SOURCE_BYTES, NULL);
  g_autoptr (GString) printed = g_string_new (NULL);
  WgFakeGpu gpu = wg_fake_gpu_make ();
  gpu.loses_after = 2;
  WgExecutionOptions options = { file, source, .job = { .gpu = &gpu.engine, .run.user_data = printed },
                                 .observer.printed = append_bytes };
  g_autoptr (WgExecution) execution = wg_execution_run (&options, NULL, NULL);

  g_autofree char *expected =
      wg_test_read_file (g_test_get_filename (G_TEST_DIST, "capture", "programs", "memory.expected", NULL));
  g_assert_cmpstr (printed->str, ==, expected);
  g_assert_cmpint (((const WgLaunchGroup *) execution->launches->pdata[1])->report->engine, ==,
                   WG_ENGINE_GPU);
  g_assert_cmpint (((const WgLaunchGroup *) execution->launches->pdata[2])->report->engine, ==,
                   WG_ENGINE_SIMULATOR);

  /* The second launch was kept with memory as it found it: it appends after one entry, not after three. */
  g_autoptr (WgRun) again =
      run_captured (&options, ((const WgLaunchGroup *) execution->launches->pdata[1])->launch, NULL);
  int32_t entries[4];
  g_assert_cmpstr (again->launch->arrays[0].array.name, ==, "entries");
  g_assert_true (wg_maps_read (again->maps, WG_MAP_VALUES, (WgRegion){ 0, 0, 4, 1, 4 }, entries, NULL));
  g_assert_cmpmem (entries, sizeof entries, ((const int32_t[]){ 1, 2, 0, 0 }), sizeof entries);
}

static void
test_it_runs_with_few_addresses (void)
{
#ifdef __SANITIZE_ADDRESS__
  g_test_skip ("AddressSanitizer reserves terabytes of addresses.");
  return;
#endif
  const char *path = g_test_get_filename (G_TEST_DIST, "capture", "programs", "managed.cu", NULL);
  g_auto (WgTestCommand) command =
      wg_test_command_capped ((WgTestCaps){ .address_bytes = (uint64_t) 8000000 * 1024 },
                              (const char *[]){ "exec", path, "--engine", "sim", "--", "1003", "96", NULL });
  g_assert_cmpint (command.status, ==, 0);
}

static void
test_findings_in_a_header_name_it (void)
{
  g_free (wg_test_write ("parts/steps.cuh",
                         "__global__ void fill(float *a) {\n  a[threadIdx.x + 1] = 1;\n}\n"
                         "inline void go(float *a) {\n  fill<<<1, 32>>>(a);\n  cudaFree(a + 1);\n}\n",
                         -1));
  g_autofree char *path = wg_test_write (
      "steps.cu",
      "#include \"parts/../parts/steps.cuh\"\nint main() { float *a; cudaMalloc(&a, 128); go(a); }", -1);
  g_auto (WgTestCommand) command = wg_test_command ("exec", path, "--engine", "sim", NULL);
  wg_assert_contains (command.errors, "fill, line 5 of steps.cuh: grid 1");
  wg_assert_contains (command.errors,
                      "/parts/steps.cuh:2: error: thread 31 writes a[32] on line 2 of steps.cuh");
  wg_assert_contains (command.errors, "/parts/steps.cuh:6: error: cudaFree fails");
}

static void
test_a_captured_launch_runs_again_with_other_dims (void)
{
  g_autoptr (GFile) file = g_file_new_for_path (find_mishaps ());
  g_autofree char *source = wg_text_load (file, WG_MAX_SOURCE_BYTES, NULL);
  size_t n_printed = 0;
  WgExecutionOptions options = { file, source, .arguments = (const char *[]){ "flood", NULL },
                                 .job = { .engine = WG_ENGINE_SIMULATOR, .run.user_data = &n_printed },
                                 .observer.printed = count_bytes };
  g_autoptr (WgExecution) execution = wg_execution_run (&options, NULL, NULL);
  g_assert_cmpuint (n_printed, ==, WG_MAX_PROGRAM_OUTPUT_BYTES);
  g_assert_cmpuint (execution->launches->len, ==, 1);
  const WgLaunchGroup *group = execution->launches->pdata[0];
  g_assert_cmpuint (group->count, ==, 5);
  g_assert_cmpuint (group->location.line, ==, 17);

  g_autoptr (WgRun) run =
      run_captured (&options, group->launch, &(WgSettings){ .has_block = TRUE, .block = { 6, 2, 1 } });
  g_assert_true (wg_dim3_equal (run->report->grid, (WgDim3){ 2, 3, 1 }));
  g_assert_cmpfloat (wg_test_read (run, "out", 2 * 12 + 7), ==, 207);
  g_autofree char *shape = wg_array_format_shape (&run->launch->arrays[0].array);
  g_assert_cmpstr (shape, ==, "6 × 12 float");

  g_assert_null (wg_launch_reshape (group->launch, 0, "7x12", NULL));
  g_autoptr (WgLaunch) reshaped = wg_launch_reshape (group->launch, 0, "i32[2,3,12]", NULL);
  g_autoptr (WgRun) small =
      run_captured (&options, reshaped, &(WgSettings){ .has_grid = TRUE, .grid = { 1, 1, 1 } });
  g_assert_cmpuint (small->launch->arrays[0].array.rank, ==, 3);
  g_assert_nonnull (wg_test_find (small, WG_FINDING_UNWRITTEN_OUTPUT));
}

static void
test_images_get_their_shapes (void)
{
  static const char *const expected[][2] = {
    { "20 × 36 × 3 unsigned char", "20 × 36 unsigned char" },
    { "20 × 36 × 4 unsigned char", "20 × 36 × 4 unsigned char" },
    { "20 × 36 × 3 unsigned char", "20 × 36 × 3 unsigned char" },
    { "20 × 36 unsigned char", "20 × 36 unsigned char" },
  };
  const char *path = g_test_get_filename (G_TEST_DIST, "capture", "images.cu", NULL);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *source = wg_test_read_file (path);
  WgExecutionOptions options = { file, source, .job.engine = WG_ENGINE_SIMULATOR };
  g_autoptr (WgExecution) execution = wg_execution_run (&options, NULL, NULL);

  g_assert_cmpuint (execution->launches->len, ==, G_N_ELEMENTS (expected));
  for (uint32_t i = 0; i < G_N_ELEMENTS (expected); i++) {
    const WgLaunch *launch = ((const WgLaunchGroup *) execution->launches->pdata[i])->launch;
    for (uint32_t buffer = 0; buffer < 2; buffer++) {
      g_autofree char *shape = wg_array_format_shape (&launch->arrays[buffer].array);
      g_assert_cmpstr (shape, ==, expected[i][buffer]);
      g_assert_cmpuint (wg_launch_find_image (launch, buffer).columns, ==, 36);
    }
  }
}

/* What the last launch of the scenario @name of unwritten.cu found in its first buffer: a "w" for each int
 * that is written, and a "." for each that is not. */
static char *
draw_written (const char *name)
{
  const char *path = g_test_get_filename (G_TEST_DIST, "capture", "unwritten.cu", NULL);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *source = wg_test_read_file (path);
  WgExecutionOptions options = { file, source, .arguments = (const char *[]){ name, NULL },
                                 .job.engine = WG_ENGINE_SIMULATOR };
  g_autoptr (WgExecution) execution = wg_execution_run (&options, NULL, NULL);
  const WgLaunchGroup *group = execution->launches->pdata[execution->launches->len - 1];
  const WgContents *contents = group->launch->arrays[0].initial.contents;
  GString *picture = g_string_new (NULL);
  for (uint64_t offset = 0; offset < contents->bytes; offset += sizeof (int32_t))
    g_string_append_c (picture, wg_contents_has_unwritten (contents, offset, sizeof (int32_t)) ? '.' : 'w');
  return g_string_free (picture, FALSE);
}

static void
test_a_launch_knows_which_bytes_are_unwritten (void)
{
  static const char *const cases[][2] = {
    { "copy_and_set_parts", "^ww\\.\\.www\\.$" },
    { "fill_rows", "^(www\\.{125}){2}$" },
    { "copy_on_the_device", "^ww\\.\\.wwww$" },
    { "fill_by_a_kernel", "^wwww\\.{4}$" },
    { "leave_most_pages", "^w{1000,}\\.{40000,}$" },
    { "fill_in_threads", "^w{64}$" },
    { "stop_watching", "^w{8}$" },
#ifdef __x86_64__
    { "store_zeros_in_managed_memory", "^w\\.w\\.ww\\.\\.$" },
    { "store_after_a_kernel", "^wwww\\.\\.w\\.$" },
    { "upload_pinned_memory", "^www\\.{5}$" },
    { "stop_one_short", "^w{4999}\\.$" },
#endif
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *picture = draw_written (cases[i][0]);
    if (!g_regex_match_simple (cases[i][1], picture, 0, 0))
      g_test_fail_printf ("%s: %.100s", cases[i][0], picture);
  }
}

static void
test_warnings_come_back_from_the_cache (void)
{
  g_autofree char *path = wg_test_write ("-g.cu", "int main() {\n  int idle;\n}", -1);
  for (int round = 0; round < 2; round++) {
    g_auto (WgTestCommand) command = wg_test_command ("exec", "--engine", "sim", "--", path, NULL);
    wg_assert_contains (command.errors, "-g.cu:2: warning: variable \"idle\"");
    g_assert_cmpint (command.status, ==, 0);
  }
}

static void
test_a_header_that_is_a_pipe_is_refused (void)
{
  static const char *const sources[] = { "#include \"pipe.h\"", "#include \"leads-to-pipe.h\"",
                                         "#define NAME \"pipe.h\"\n#include NAME" };
  g_free (wg_test_write ("leads-to-pipe.h", "  #  include \"pipe.h\"\n", -1));
  g_autofree char *pipe = wg_test_scratch_path ("pipe.h");
  g_assert_cmpint (mkfifo (pipe, 0600), ==, 0);
  for (size_t i = 0; i < G_N_ELEMENTS (sources); i++) {
    g_autofree char *source = g_strconcat (sources[i], "\nint main() {}", NULL);
    g_autofree char *path = wg_test_write ("piped.cu", source, -1);
    g_auto (WgTestCommand) command = wg_test_command ("exec", path, "--engine", "sim", NULL);
    wg_assert_contains (command.errors, "pipe.h” is a pipe");
    g_assert_cmpint (command.status, ==, 2);
  }
}

static void
test_an_interrupted_program_leaves_its_report (void)
{
  g_autofree char *path = wg_test_scratch_path ("interrupted.json");
  g_auto (WgTestCommand) command =
      wg_test_command ("exec", find_mishaps (), "--engine", "sim", "--report", path, "--", "interrupt", NULL);
  g_assert_cmpint (command.status, !=, 0);
  g_autofree char *report = wg_test_read_file (path);
  wg_assert_contains (report, "\"fill\"");

  /* The program's own child had left its process group. Nothing may have reaped it yet. */
  g_autofree char *status_path =
      g_strdup_printf ("/proc/%d/cmdline", (int) strtol (strrchr (command.output, ' '), NULL, 10));
  g_autofree char *arguments = NULL;
  gsize length = 0;
  g_file_get_contents (status_path, &arguments, &length, NULL);
  g_assert_cmpuint (length, ==, 0);
}

static void
test_a_cause_comes_before_what_follows_it (void)
{
  g_autofree char *path = wg_test_scratch_path ("cause.json");
  g_auto (WgTestCommand) command =
      wg_test_command ("exec", find_mishaps (), "--engine", "sim", "--report", path, "--", "both", NULL);
  g_autofree char *report = wg_test_read_file (path);
  const char *const texts[] = { command.errors, report };
  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++) {
    wg_assert_contains (texts[i], "failed-call");
    wg_assert_contains (strstr (texts[i], "failed-call"), "out-of-bounds");
  }
}

static void
test_only_a_real_main_makes_a_program (void)
{
  g_assert_true (wg_source_is_program ("int\nmain (void) {}"));
  g_assert_true (wg_source_is_program ("const char *s = \"//\"; int main() {}"));
  g_assert_true (wg_source_is_program ("int n = 1'000; char c = '\"'; int main() {}"));
  g_assert_false (wg_source_is_program ("const char *s = R\"x(\n)\" int main() {}\n)x\";"));
  g_assert_false (wg_source_is_program ("// int main() {}\n/* int main()\n*/ __device__ int domain(int);"));
}

int
main (int argc, char **argv)
{
  static const Mishap mishaps[] = {
    { "none", 0, "corner 511\n" },
    { "old", 0, "1 0 0 0\n" },
    { "close", 2, "warpglass: The program lost its connection" },
    { "full", 2, "warpglass: The program’s output could not be written" },
    { "status", 42, "5 launches" },
    { "ignore", 1, "mishaps.cu:23: error: cudaMemcpy fails with cudaErrorInvalidValue" },
    { "host", 1, "mishaps.cu:21: error: fill is given a host pointer for “out”" },
    { "crash", 128 + SIGSEGV, "mishaps.cu:22: error: the host code uses a device pointer" },
    /* 4 of the 12 columns, in 6 rows of floats. */
    { "short", 0, "advice: cudaMemcpy fetches 288 bytes of out, but nothing wrote 96" },
  };
  g_test_init (&argc, &argv, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (mishaps); i++) {
    g_autofree char *name = g_strconcat ("/exec/a-mishap-is-told/", mishaps[i].argument, NULL);
    g_test_add_data_func (name, &mishaps[i], test_a_mishap_is_told_and_the_launches_are_kept);
  }
  g_test_add_func ("/exec/the-time-limit-ends-the-host-code-too", test_the_time_limit_ends_the_host_code_too);
  g_test_add_func ("/exec/a-pointer-made-on-the-device-works", test_a_pointer_made_on_the_device_works);
  g_test_add_func ("/exec/what-is-missing-is-named", test_what_is_missing_is_named);
  g_test_add_func ("/exec/a-changed-header-is-built-again", test_a_changed_header_is_built_again);
  g_test_add_func ("/exec/a-captured-launch-runs-again", test_a_captured_launch_runs_again_with_other_dims);
  g_test_add_func ("/exec/only-a-real-main-makes-a-program", test_only_a_real_main_makes_a_program);
  g_test_add_func ("/exec/a-file-beside-the-program-is-not-a-standard-header",
                   test_a_file_beside_the_program_is_not_a_standard_header);
  g_test_add_func ("/exec/a-program-goes-on-in-the-simulator-when-its-gpu-is-lost",
                   test_a_program_goes_on_in_the_simulator_when_its_gpu_is_lost);
  g_test_add_func ("/exec/it-runs-with-few-addresses", test_it_runs_with_few_addresses);
  g_test_add_func ("/exec/findings-in-a-header-name-it", test_findings_in_a_header_name_it);
  g_test_add_func ("/exec/a-launch-knows-which-bytes-are-unwritten",
                   test_a_launch_knows_which_bytes_are_unwritten);
  g_test_add_func ("/exec/warnings-come-back-from-the-cache", test_warnings_come_back_from_the_cache);
  g_test_add_func ("/exec/a-header-that-is-a-pipe-is-refused", test_a_header_that_is_a_pipe_is_refused);
  g_test_add_func ("/exec/an-interrupted-program-leaves-its-report",
                   test_an_interrupted_program_leaves_its_report);
  g_test_add_func ("/exec/a-cause-comes-before-what-follows-it", test_a_cause_comes_before_what_follows_it);
  g_test_add_func ("/exec/images-get-their-shapes", test_images_get_their_shapes);
  return g_test_run ();
}
