/* `list` and `run`, as a user or a script meets them. */
#include "gpu/engine/cuda/cuda.h"
#include "gpu/formats/results.h"
#include "tests/support/support.h"

#include <json-glib/json-glib.h>
#include <sys/stat.h>

static WgReport *
read_report (const WgTestCommand *command)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) reports = wg_results_parse (command->output, "output", &error);
  g_assert_no_error (error);
  return wg_report_ref (g_ptr_array_index (reports, 0));
}

static void
test_list_names_the_promised_kernels (void)
{
  g_auto (WgTestCommand) command = wg_test_command ("list", "--json", NULL);
  g_autoptr (JsonNode) root = json_from_string (command.output, NULL);
  g_assert_true (
      json_object_has_member (json_array_get_object_element (json_node_get_array (root), 0), "title"));
  wg_assert_contains (command.output, "\"name\": \"matrix-add\"");
  wg_assert_contains (command.output, "\"name\": \"copy-strided\"");

  g_auto (WgTestCommand) table = wg_test_command ("list", NULL);
  wg_assert_contains (table.output, "\n  matmul-tiled ");
}

static void
test_options_change_the_launch (void)
{
  g_auto (WgTestCommand) command =
      wg_test_command ("run", "matrix-add", "--json", "--device", "t4", "--set", "ROWS=9", "--set=COLUMNS=33",
                       "--block", "8x2", "--no-optimise", "--option=-DX=1", "--seed", "3", NULL);
  g_autoptr (WgReport) report = read_report (&command);
  g_assert_cmpint (command.status, ==, 0);
  g_assert_cmpstr (report->device_name, ==, "NVIDIA T4");
  g_assert_true (wg_dim3_equal (report->grid, (WgDim3){ 5, 5, 1 }));
  g_assert_cmpstrv (report->options, ((const char *[]){ "-G", "-DX=1", NULL }));
  g_assert_cmpint (report->reference, ==, WG_REFERENCE_MATCHES);
}

static void
test_the_verdict_is_one_of_three (void)
{
  g_auto (WgTestCommand) clean = wg_test_command ("run", "matrix-add", "--engine", "sim", NULL);
  g_assert_cmpint (clean.status, ==, 0);
  g_assert_cmpstr (clean.errors, ==, "");
  wg_assert_contains (clean.output, "\nNo mistakes found.");

  g_auto (WgTestCommand) partial =
      wg_test_command ("run", "matrix-add", "--engine=sim", "--grid=200000000,2", "--budget=0.1", NULL);
  g_assert_cmpint (partial.status, ==, 0);
  wg_assert_contains (partial.output, "\nPartly checked");

  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "cases", "missing-bounds-check.cu", NULL);
  g_auto (WgTestCommand) faulty = wg_test_command ("run", path, NULL);
  g_assert_cmpint (faulty.status, ==, 1);
  wg_assert_contains (faulty.output, "missing-bounds-check.cu:9: error: ");
  wg_assert_contains (faulty.output, "\n1 mistake found.");
}

static void
test_the_time_limit_is_a_finding (void)
{
  g_auto (WgTestCommand) command = wg_test_command ("run", "matrix-add", "--engine=sim", "--grid=2147483647",
                                                    "--time-limit=0.1", "--json", NULL);
  g_autoptr (WgReport) report = read_report (&command);
  g_assert_cmpint (command.status, ==, 1);
  g_assert_true (wg_report_has_finding (report, WG_FINDING_DID_NOT_FINISH));
  g_assert_false (report->complete || wg_report_has_finding (report, WG_FINDING_UNWRITTEN_OUTPUT));
}

static void
test_bad_usage_says_what_to_do (void)
{
  const char *const slips[][3] = {
    { "matrix-ad", NULL, "Did you mean “matrix-add”?" },
    { "--json", NULL, "Name one kernel" },
    { "matrix-add", "--engine=cpu", "Did you mean “gpu”?" },
    { "matrix-add", "--device=h1", "h100, h200, a100" },
    { "matrix-add", "--block=a", "--block: “a” is not a number" },
    { "matrix-add", "--set=ROWS", "NAME=VALUE" },
    { "matrix-add", "--set=ROW=3", "Did you mean “ROWS”?" },
    { "matrix-add", "--time-limit=-1", "seconds above 0" },
    { "matrix-add", "--option=-I/", "cannot be used" },
    { "matrix-add", "--save=d=d.npy", "a, b, c" },
    { "matrix-add", "--save=c=mine.CU", "“mine.CU” is the name of a source file" },
    { "matrix-add", "--unheard-of", "--unheard-of" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (slips); i++) {
    g_auto (WgTestCommand) command = wg_test_command ("run", slips[i][0], slips[i][1], NULL);
    g_assert_cmpint (command.status, ==, 2);
    g_assert_cmpstr (command.output, ==, "");
    wg_assert_contains (command.errors, slips[i][2]);
  }
}

static void
test_asking_for_a_missing_gpu_fails (void)
{
  g_autoptr (GError) error = NULL;
  if (wg_cuda_get_device (&error) != NULL) {
    g_test_skip ("There is a GPU.");
    return;
  }
  g_auto (WgTestCommand) command = wg_test_command ("run", "matrix-add", "--engine=gpu", NULL);
  g_assert_cmpint (command.status, ==, 2);
  wg_assert_contains (command.errors, error->message);
}

static void
test_a_saved_buffer_serves_as_fill_and_as_reference (void)
{
  g_autofree char *saved = wg_test_scratch_path ("sum é.npy");
  g_autofree char *request = g_strconcat ("c=", saved, NULL);
  g_auto (WgTestCommand) saving =
      wg_test_command ("run", "matrix-add", "--set=ROWS=2", "--set=COLUMNS=3", "--save", request, NULL);
  g_assert_cmpint (saving.status, ==, 0);

  g_autofree char *kernel = wg_test_write (
      "copy.cu",
      "// launch: grid=1 block=6\n// args: in=i32[2,3]:sum é.npy out=f64[6]:out\n// reference: out=\"sum é.npy\"\n"
      "__global__ void k(int *in, double *out) { out[threadIdx.x] = in[threadIdx.x] + (threadIdx.x == 4); }",
      -1);
  g_auto (WgTestCommand) command = wg_test_command ("run", kernel, NULL);
  g_assert_cmpint (command.status, ==, 1);
  wg_assert_contains (command.output, "out[4] is 6, but the reference has 5; 1 of the 6 elements");
}

static void
test_a_full_disk_is_a_failure (void)
{
  g_auto (WgTestCommand) command = wg_test_command ("run", "matrix-add", "--save", "c=/dev/full", NULL);
  g_assert_cmpint (command.status, ==, 2);
  wg_assert_contains (command.errors, "was not saved");
}

static void
test_output_that_is_lost_is_a_failure (void)
{
  static const char *const lines[] = { "--version",
                                       "--help",
                                       "run --help",
                                       "list",
                                       "doctor",
                                       "run matrix-add",
                                       "run matrix-add --json",
                                       "sweep matrix-add -o /dev/null" };
  g_autofree char *program = wg_test_find_program ();
  for (size_t i = 0; i < G_N_ELEMENTS (lines); i++) {
    g_autofree char *script = g_strdup_printf ("exec \"$0\" %s >/dev/full", lines[i]);
    g_autoptr (GSubprocess) process =
        g_subprocess_new (G_SUBPROCESS_FLAGS_STDERR_PIPE, NULL, "sh", "-c", script, program, NULL);
    g_autofree char *errors = NULL;
    g_assert_true (g_subprocess_communicate_utf8 (process, NULL, NULL, NULL, &errors, NULL));
    wg_assert_contains (errors, "warpglass: The output could not be written: No space left on device.\n");
    g_assert_cmpint (g_subprocess_get_exit_status (process), ==, 2);
  }
}

/* @launcher runs the program in its own place, as env and nohup do. */
static GSubprocess *
start_long_run (const char *launcher, int awaited_signal)
{
  g_autofree char *program = wg_test_find_program ();
  GSubprocess *process = g_subprocess_new (G_SUBPROCESS_FLAGS_STDERR_PIPE | G_SUBPROCESS_FLAGS_STDOUT_SILENCE,
                                           NULL, launcher, program, "run", "matrix-add", "--engine=sim",
                                           "--grid=2147483647", "--time-limit=60", NULL);
  wg_test_wait_for_handler (process, awaited_signal);
  return process;
}

static void
assert_stops (GSubprocess *process, int signal_number)
{
  g_subprocess_send_signal (process, signal_number);
  g_autofree char *errors = NULL;
  g_assert_true (g_subprocess_communicate_utf8 (process, NULL, NULL, NULL, &errors, NULL));
  g_assert_cmpstr (errors, ==, "warpglass: Stopped.\n");
  g_assert_cmpint (g_subprocess_get_exit_status (process), ==, 2);
}

static void
test_each_signal_stops_a_run (void)
{
  /* The tests themselves may run under nohup. */
  g_assert_no_errno (sigaction (SIGHUP, &(struct sigaction){ .sa_handler = SIG_DFL }, NULL));
  const int signals[] = { SIGINT, SIGTERM, SIGHUP };
  for (size_t i = 0; i < G_N_ELEMENTS (signals); i++) {
    g_autoptr (GSubprocess) process = start_long_run ("env", signals[i]);
    assert_stops (process, signals[i]);
  }
}

static void
test_nohup_keeps_a_run_going (void)
{
  g_autoptr (GSubprocess) process = start_long_run ("nohup", SIGTERM);
  g_assert_false (wg_test_catches_signal (process, SIGHUP));
  g_subprocess_send_signal (process, SIGHUP);
  assert_stops (process, SIGTERM);
}

static void
test_a_reference_that_cannot_be_used_is_a_failure (void)
{
#define FILLS(header)                                                                                        \
  "// launch: block=4\n" header                                                                              \
  "\n__global__ void k(int *out, int n) { int i = blockIdx.x * 4 + threadIdx.x; if (i < n) out[i] = i; }\n"
  g_autofree char *small = wg_test_write ("small.cu", FILLS ("// args: out=i32[6]:out n=6"), -1);
  g_free (wg_test_write ("renamed.cu", FILLS ("// args: result=i32[8]:out n=8"), -1));
  g_free (wg_test_write ("overrun.cu", FILLS ("// args: result=i32[7]:out n=8"), -1));
  g_free (wg_test_write ("broken.cu", FILLS ("// args: out=i32[8]:out n=8\nnonsense"), -1));
  g_autofree char *array = wg_test_scratch_path ("small.npy");
  g_autofree char *request = g_strconcat ("--save=out=", array, NULL);
  g_auto (WgTestCommand) saving = wg_test_command ("run", small, request, NULL);
  g_assert_cmpint (saving.status, ==, 0);

  g_autofree char *picture = wg_test_scratch_path ("uncompared.svg");
  g_autofree char *results = wg_test_scratch_path ("uncompared.json");
  const char *const commands[][3] = {
    { "run" },
    { "run", "--json" },
    { "run", "--awkward-sizes" },
    { "render", "-o", picture },
    { "sweep", "-o", results },
  };
  const char *const references[] = { "small.cu",  "renamed.cu",    "overrun.cu",
                                     "broken.cu", "out=small.npy", "out=absent.npy" };
  for (size_t i = 0; i < G_N_ELEMENTS (references); i++) {
    g_autofree char *source = g_strconcat (
        FILLS ("// let: N=8\n// args: out=i32[N]:out n=N") "// reference: ", references[i], NULL);
    g_autofree char *kernel = wg_test_write ("uncompared.cu", source, -1);
    for (size_t j = 0; j < G_N_ELEMENTS (commands); j++) {
      g_auto (WgTestCommand) command =
          wg_test_command (commands[j][0], kernel, "--engine=sim", commands[j][1], commands[j][2], NULL);
      g_assert_cmpint (command.status, ==, 2);
      wg_assert_contains (command.errors, "uncompared.cu: error: The reference cannot be used.");
      g_assert_null (strstr (command.output, "No mistakes found."));
    }
    g_assert_no_errno (unlink (picture));
  }
}

static void
test_warnings_come_back_from_the_cache (void)
{
  g_free (wg_test_write ("above.h", "__device__ int one() { int idle; return 1; }", -1));
  g_autofree char *kernel =
      wg_test_write ("below/warned.cu",
                     "// launch: grid=1 block=1\n// args: out=i32[1]:out\n#include \"../above.h\"\n"
                     "__global__ void k(int *out) { int unused; *out = one(); }",
                     -1);
  g_autofree char *picture = wg_test_scratch_path ("warned.svg");
  const char *const commands[][3] = { { "run" }, { "run", "--json" }, { "render", "-o", picture } };
  for (size_t i = 0; i < G_N_ELEMENTS (commands); i++) {
    g_auto (WgTestCommand) command =
        wg_test_command (commands[i][0], kernel, "--engine=sim", commands[i][1], commands[i][2], NULL);
    wg_assert_contains (command.errors, "warned.cu:4: warning: variable \"unused\"");
    wg_assert_contains (command.errors, "above.h:1: warning: variable \"idle\"");
  }

  g_autoptr (WgRun) first = wg_test_run (kernel, NULL);
  g_autoptr (WgRun) again = wg_test_run (kernel, NULL);
  wg_assert_contains (again->launch->kernel->warnings, "\"unused\"");
}

static void
test_launches_never_block (void)
{
  /* The driver reads the process's environment. A child sees the same, and can tell. */
  g_autofree char *seen = wg_test_scratch_path ("nvcc.seen");
  g_autofree char *nvcc =
      wg_test_write ("nvcc", "#!/bin/sh\necho \"${CUDA_LAUNCH_BLOCKING-unset}\" > \"$0.seen\"\n", -1);
  g_assert_no_errno (chmod (nvcc, S_IRWXU));
  g_setenv ("WARPGLASS_NVCC", nvcc, TRUE);
  g_setenv ("CUDA_LAUNCH_BLOCKING", "1", TRUE);
  g_auto (WgTestCommand) command = wg_test_command ("doctor", NULL);
  g_unsetenv ("CUDA_LAUNCH_BLOCKING");
  g_unsetenv ("WARPGLASS_NVCC");
  g_autofree char *value = wg_test_read_file (seen);
  g_assert_cmpstr (value, ==, "unset\n");
}

static void
test_a_name_may_begin_with_a_dash (void)
{
  g_autofree char *kernel =
      wg_test_write ("-g.cu", "// launch: grid=1 block=1\n__global__ void k() { assert(0); }", -1);
  g_autofree char *folder = g_path_get_dirname (kernel);
  g_autofree char *home = g_get_current_dir ();
  g_assert_no_errno (chdir (folder));
  g_auto (WgTestCommand) by_path = wg_test_command ("run", "--engine=sim", "./-g.cu", NULL);
  g_auto (WgTestCommand) run = wg_test_command ("run", "--engine=sim", "--", "-g.cu", NULL);
  g_auto (WgTestCommand) sweep =
      wg_test_command ("sweep", "--engine=sim", "-o", "-g.json", "matrix-add", "--", "-g.cu", NULL);
  g_auto (WgTestCommand) chart = wg_test_command ("chart", "-o", "-g.csv", "--", "-g.json", NULL);
  g_assert_no_errno (chdir (home));
  g_assert_cmpint (by_path.status, ==, 1);
  wg_assert_contains (run.output, "\n-g.cu:2: error: ");
  g_assert_cmpstr (run.output, ==, by_path.output);
  wg_assert_contains (sweep.output, "[2/2] -g");
  g_assert_cmpint (chart.status, ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/commands/list-names-the-promised-kernels", test_list_names_the_promised_kernels);
  g_test_add_func ("/commands/options-change-the-launch", test_options_change_the_launch);
  g_test_add_func ("/commands/the-verdict-is-one-of-three", test_the_verdict_is_one_of_three);
  g_test_add_func ("/commands/the-time-limit-is-a-finding", test_the_time_limit_is_a_finding);
  g_test_add_func ("/commands/bad-usage-says-what-to-do", test_bad_usage_says_what_to_do);
  g_test_add_func ("/commands/asking-for-a-missing-gpu-fails", test_asking_for_a_missing_gpu_fails);
  g_test_add_func ("/commands/a-saved-buffer-serves-as-fill-and-as-reference",
                   test_a_saved_buffer_serves_as_fill_and_as_reference);
  g_test_add_func ("/commands/a-full-disk-is-a-failure", test_a_full_disk_is_a_failure);
  g_test_add_func ("/commands/output-that-is-lost-is-a-failure", test_output_that_is_lost_is_a_failure);
  g_test_add_func ("/commands/each-signal-stops-a-run", test_each_signal_stops_a_run);
  g_test_add_func ("/commands/nohup-keeps-a-run-going", test_nohup_keeps_a_run_going);
  g_test_add_func ("/commands/a-reference-that-cannot-be-used-is-a-failure",
                   test_a_reference_that_cannot_be_used_is_a_failure);
  g_test_add_func ("/commands/warnings-come-back-from-the-cache", test_warnings_come_back_from_the_cache);
  g_test_add_func ("/commands/launches-never-block", test_launches_never_block);
  g_test_add_func ("/commands/a-name-may-begin-with-a-dash", test_a_name_may_begin_with_a_dash);
  return g_test_run ();
}
