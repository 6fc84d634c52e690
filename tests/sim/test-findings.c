/* Each kernel in findings/ and erased/ gets exactly the findings on its "// expect:" line, which is
 * model-labelled: "clean", "no-error", or words like "shared-race@9,10". Advice is judged only where there is
 * no error. */
#include "gpu/base/error.h"
#include "gpu/jobs/job.h"
#include "tests/sim/simulate.h"

static char *
describe_findings (const WgReport *report, gboolean with_advice)
{
  GString *words = g_string_new (NULL);
  for (uint32_t i = 0; i < report->findings->len; i++) {
    const WgFinding *finding = &g_array_index (report->findings, WgFinding, i);
    if (!with_advice && !wg_finding_kind_is_error (finding->kind))
      continue;
    g_test_message ("%s", finding->message);
    g_string_append_printf (words, "%s%s", words->len > 0 ? " " : "", wg_finding_kind_name (finding->kind));
    for (uint32_t line = 0; line < finding->n_locations; line++)
      g_string_append_printf (words, "%c%u", line == 0 ? '@' : ',', finding->locations[line].line);
  }
  if (words->len == 0)
    g_string_append (words, with_advice ? "clean" : "no-error");
  return g_string_free (words, FALSE);
}

static WgRun *
run_job (const char *source, WgEngineOptions options, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path ("kernel.cu");
  g_autoptr (WgExperiment) experiment = wg_experiment_parse (file, source, NULL, error);
  return wg_job_run (experiment,
                     &(WgJobOptions){ WG_ENGINE_SIMULATOR, .run = options, .skips_estimate = TRUE }, NULL,
                     error);
}

static void
assert_findings (const char *source, const char *expected, WgEngineOptions options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WgRun) run = run_job (source, options, &error);
  g_assert_no_error (error);
  gboolean with_advice = !g_str_equal (expected, "no-error") && !wg_report_has_errors (run->report);
  g_autofree char *found = describe_findings (run->report, with_advice);
  g_assert_cmpstr (found, ==, expected);
}

static void
test_kernel (const void *name)
{
  g_autofree char *source = read_kernel (name);
  const char *start = strstr (source, "// expect: ") + strlen ("// expect: ");
  g_autofree char *expected = g_strndup (start, strcspn (start, "\n"));
  assert_findings (source, expected, (WgEngineOptions){ 0 });

  g_autofree char *debug = g_strconcat (source, "// options: -G\n", NULL);
  assert_findings (debug, expected, (WgEngineOptions){ 0 });

  assert_findings (source, expected, (WgEngineOptions){ .seed = 7 });
}

static void
test_race_speaks_in_the_users_names (void)
{
  g_autofree char *source = read_kernel ("cases/tile-missing-second-barrier");
  g_auto (Simulation) simulation = simulate (source, (WgEngineOptions){ 0 });

  /* The first warp holds rows 0 and 1. Both read row 0 of tb, and then row 0 loads the next tile into it. */
  const WgFinding *race = &g_array_index (simulation.report->findings, WgFinding, 1);
  g_assert_cmpstr (
      race->message, ==,
      "thread 0,0 of block 0,0 writes tb[0][0] on line 15 while thread 0,1 may be reading it on "
      "line 18; a __syncthreads() is missing between them (even lanes of one warp need not run in step)");
  g_assert_cmpuint (race->moment.thread, ==, 0);
  g_assert_cmpuint (race->moment.phase, ==, 1);
  g_assert_cmpuint (race->other.thread, ==, 16);
  g_assert_cmpuint (race->other.location.line, ==, 18);
}

static void
test_lost_update_is_told_of_atomics (void)
{
  g_autofree char *source = read_kernel ("cases/histogram-without-atomics");
  g_auto (Simulation) simulation = simulate (source, (WgEngineOptions){ 0 });
  g_assert_nonnull (
      strstr (g_array_index (simulation.report->findings, WgFinding, 0).message, "use an atomic"));
}

static void
test_thread_that_overruns_is_not_idle (void)
{
  g_autofree char *source = read_kernel ("cases/missing-bounds-check");
  g_auto (Simulation) simulation = simulate (source, (WgEngineOptions){ 0 });
  g_assert_cmpuint (simulation.report->idle_threads, ==, 0);
}

static void
assert_first_says (const char *kernel, const char *words)
{
  g_autofree char *source = read_kernel (kernel);
  g_autoptr (WgRun) run = run_job (source, (WgEngineOptions){ 0 }, NULL);
  g_assert_cmpuint (run->report->findings->len, >, 0);
  const char *message = g_array_index (run->report->findings, WgFinding, 0).message;
  if (strstr (message, words) == NULL)
    g_error ("“%s” is not in: %s", words, message);
}

static void
test_the_cause_is_named (void)
{
  assert_first_says ("sim/findings/lock-without-first-fence", "needs a fence of its own");
  assert_first_says ("sim/findings/lock-without-second-fence", "before the lock is freed");
  assert_first_says ("sim/findings/lock-without-an-atomic", "take it with atomicCAS");
  assert_first_says ("sim/findings/flag-without-a-fence", "__threadfence()");
  assert_first_says ("sim/findings/block-atomic-meets-device-atomic", "atomicAdd_block");
  assert_first_says ("sim/findings/unrolled-last-warp", "__syncwarp()");
  assert_first_says ("sim/findings/waits-for-a-block-that-cannot-start", "the GPU is full");
  assert_first_says ("sim/findings/index-overflows", "the index overflows 32 bits on line 8");
  assert_first_says ("sim/erased/local-array-overrun-in-a-function",
                     "writes a[8] on line 8, past the end of a (8 int)");
  assert_first_says ("sim/erased/before-the-row", "index -1 in a row of tile");
}

static void
test_a_block_that_runs_too_long_is_no_mistake (void)
{
  g_autoptr (GError) error = NULL;
  g_assert_null (run_job ("// launch: grid=1 block=1\n// args: a=u32[1]:zeros\n"
                          "__global__ void count(volatile unsigned *a) {\n"
                          "  while (*a < 100000000) *a = *a + 1;\n}\n",
                          (WgEngineOptions){ 0 }, &error));
  g_assert_error (error, WG_ERROR, WG_ERROR_UNFINISHED);
  g_assert_cmpuint (wg_error_get_line (error), ==, 4);
}

static void
test_blocks_that_meet_give_the_answer_and_can_be_traced (void)
{
  g_autofree char *source = read_kernel ("sim/findings/grid-barrier");
  g_autoptr (WgRun) run = run_job (source, (WgEngineOptions){ 0 }, NULL);
  int32_t out[2560];
  g_assert_true (run->report->complete);
  g_assert_true (wg_maps_read (run->maps, WG_MAP_VALUES, (WgRegion){ 2, 0, 2560, 1, 2560 }, out, NULL));
  for (int32_t i = 0; i < 2560; i++)
    g_assert_cmpint (out[i], ==, 2559 - i);

  /* Each meeting has two barriers. */
  g_autoptr (WgTrace) trace =
      wg_run_trace (run, (WgTraceRequest){ .block = 3, .thread = WG_NO_THREAD }, NULL, NULL);
  g_assert_cmpuint (trace->phases->len, ==, 5);
}

static void
test_a_budget_never_makes_blocks_that_meet_a_mistake (void)
{
  g_autofree char *source = read_kernel ("sim/findings/grid-barrier");
  for (uint32_t i = 0; i < 12; i++) {
    g_autoptr (WgRun) run = run_job (source, (WgEngineOptions){ .budget_s = 1e-4 * (1 << i) }, NULL);
    g_assert_false (wg_report_has_errors (run->report));
  }
}

static void
test_bad_access_is_counted_once_and_skipped (void)
{
  g_auto (Simulation) simulation =
      simulate ("// launch: grid=2 block=8\n"
                "// args: in=i32[10]:ones out=i32[16]:out\n"
                "__global__ void copy(const int *in, int *out)\n"
                "{ int i = blockIdx.x * 8 + threadIdx.x; out[i] = in[i] + 5; }\n",
                (WgEngineOptions){ 0 });
  g_assert_cmpuint (simulation.report->findings->len, ==, 1);
  const WgFinding *finding = &g_array_index (simulation.report->findings, WgFinding, 0);
  g_assert_cmpstr (finding->message, ==,
                   "thread 2 of block 1 reads in[10] on line 4, past the end of in (10 int)");
  g_assert_cmpuint (finding->count, ==, 6);

  g_autoptr (GBytes) out = simulation_read (&simulation, WG_MAP_VALUES, 1);
  for (uint32_t i = 0; i < 16; i++)
    g_assert_cmpint (((const int32_t *) g_bytes_get_data (out, NULL))[i], ==, i < 10 ? 6 : 5);
}

static void
add_kernels (const char *name)
{
  g_autofree char *kernels = g_test_build_filename (G_TEST_DIST, "sim", name, NULL);
  g_autoptr (GDir) folder = g_dir_open (kernels, 0, NULL);
  for (const char *file; (file = g_dir_read_name (folder)) != NULL;) {
    g_autofree char *path = g_strdup_printf ("/sim/%s/%.*s", name, (int) strcspn (file, "."), file);
    g_test_add_data_func_full (path, g_strdup (path + 1), test_kernel, g_free);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_kernels ("findings");
  add_kernels ("erased");
  g_test_add_func ("/sim/messages/race-speaks-in-the-users-names", test_race_speaks_in_the_users_names);
  g_test_add_func ("/sim/messages/lost-update-is-told-of-atomics", test_lost_update_is_told_of_atomics);
  g_test_add_func ("/sim/messages/thread-that-overruns-is-not-idle", test_thread_that_overruns_is_not_idle);
  g_test_add_func ("/sim/messages/bad-access-is-counted-once-and-skipped",
                   test_bad_access_is_counted_once_and_skipped);
  g_test_add_func ("/sim/the-cause-is-named", test_the_cause_is_named);
  g_test_add_func ("/sim/a-block-that-runs-too-long-is-no-mistake",
                   test_a_block_that_runs_too_long_is_no_mistake);
  g_test_add_func ("/sim/blocks-that-meet-give-the-answer-and-can-be-traced",
                   test_blocks_that_meet_give_the_answer_and_can_be_traced);
  g_test_add_func ("/sim/a-budget-never-makes-blocks-that-meet-a-mistake",
                   test_a_budget_never_makes_blocks_that_meet_a_mistake);
  return g_test_run ();
}
