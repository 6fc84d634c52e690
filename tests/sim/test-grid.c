/* Running a whole grid: order, cores, maps, budgets and limits. */
#include "gpu/formats/results.h"
#include "gpu/jobs/job-private.h"
#include "tests/sim/simulate.h"

#define VALUES(bytes, Type) ((const Type *) g_bytes_get_data (bytes, NULL))

static const char tickets[] = "// launch: grid=200 block=1\n"
                              "// args: next=u32[1]:zeros order=u32[200]:out\n"
                              "__global__ void take(unsigned *next, unsigned *order)\n"
                              "{ order[atomicAdd(next, 1)] = blockIdx.x; }\n";

/* Every block but the first counts for far longer than any test lasts. */
static const char slow[] = "// launch: grid=4 block=32\n"
                           "// args: out=u32[4]:out\n"
                           "__global__ void churn(unsigned *out) {\n"
                           "  unsigned v = 1;\n"
                           "  for (unsigned i = 0; i < 1000000000u * blockIdx.x; i++) v = v * v + i;\n"
                           "  out[blockIdx.x] = v; }\n";

static void
test_blocks_that_interact_run_in_order (void)
{
  g_auto (Simulation) simulation = simulate (tickets, (WgEngineOptions){ .n_threads = 8 });
  g_autoptr (GBytes) order = simulation_read (&simulation, WG_MAP_VALUES, 1);
  for (uint32_t i = 0; i < 200; i++)
    g_assert_cmpuint (VALUES (order, uint32_t)[i], ==, i);
  g_assert_true (simulation.maps->blocks_interact);
}

static void
test_seed_shuffles_the_blocks (void)
{
  g_auto (Simulation) simulation = simulate (tickets, (WgEngineOptions){ .seed = 5 });
  g_autoptr (GBytes) order = simulation_read (&simulation, WG_MAP_VALUES, 1);
  gboolean seen[200] = { FALSE };
  uint32_t n_in_place = 0;
  for (uint32_t i = 0; i < 200; i++) {
    g_assert_false (seen[VALUES (order, uint32_t)[i]]);
    seen[VALUES (order, uint32_t)[i]] = TRUE;
    n_in_place += VALUES (order, uint32_t)[i] == i;
  }
  g_assert_cmpuint (n_in_place, <, 10);
}

static void
test_seed_changes_what_a_race_gives (void)
{
  g_autofree char *source = read_kernel ("cases/tile-missing-second-barrier");
  g_auto (Simulation) plain = simulate (source, (WgEngineOptions){ 0 });
  g_auto (Simulation) shuffled = simulate (source, (WgEngineOptions){ .seed = 1 });
  g_autoptr (GBytes) one = simulation_read (&plain, WG_MAP_VALUES, 2);
  g_autoptr (GBytes) other = simulation_read (&shuffled, WG_MAP_VALUES, 2);
  g_assert_false (g_bytes_equal (one, other));
}

static char *
to_json (WgReport *report)
{
  g_autoptr (GPtrArray) reports = g_ptr_array_new ();
  g_ptr_array_add (reports, report);
  return wg_results_to_json (reports);
}

static void
test_cores_change_nothing (const void *name)
{
  g_autofree char *source = read_kernel (name);
  g_auto (Simulation) one = simulate (source, (WgEngineOptions){ .n_threads = 1, .seed = 3 });
  g_auto (Simulation) many = simulate (source, (WgEngineOptions){ .n_threads = 7, .seed = 3 });
  g_autofree char *one_json = to_json (one.report);
  g_autofree char *many_json = to_json (many.report);
  g_assert_cmpstr (one_json, ==, many_json);

  for (uint32_t buffer = 0; buffer < one.launch->n_buffers; buffer++) {
    for (WgMap map = WG_MAP_VALUES; map <= WG_MAP_WRITERS; map++) {
      g_autoptr (GBytes) ours = simulation_read (&one, map, buffer);
      g_autoptr (GBytes) theirs = simulation_read (&many, map, buffer);
      g_assert_true (g_bytes_equal (ours, theirs));
    }
  }
}

static void
test_maps_name_writers_and_count_reads (void)
{
  g_auto (Simulation) simulation = simulate ("// launch: grid=3 block=4\n"
                                             "// args: in=i32[4]:iota out=i32[8]:out\n"
                                             "__global__ void pair(const int *in, int *out) {\n"
                                             "  int i = blockIdx.x * 4 + threadIdx.x;\n"
                                             "  if (i < 11) out[i / 2] = in[i / 4]; }\n",
                                             (WgEngineOptions){ .count_reads = TRUE });
  g_autoptr (GBytes) reads = simulation_read (&simulation, WG_MAP_READS, 0);
  g_assert_cmpmem (VALUES (reads, uint32_t), 16, ((uint32_t[]){ 4, 4, 3, 0 }), 16);

  g_autoptr (GBytes) writers = simulation_read (&simulation, WG_MAP_WRITERS, 1);
  g_assert_cmpuint (VALUES (writers, WgWriter)[2], ==, wg_writer_make (1, 1) | 1);
  g_assert_cmpuint (VALUES (writers, WgWriter)[5], ==, wg_writer_make (2, 2));
  g_assert_cmpuint (VALUES (writers, WgWriter)[6], ==, 0);
  g_assert_cmpuint (simulation.report->idle_threads, ==, 1);
  g_assert_cmpuint (g_array_index (simulation.report->arrays, WgArrayCounters, 0).reads, ==, 11);
}

static void
test_lines_have_their_own_counters (void)
{
  g_autofree char *source = read_kernel ("cases/transpose-tile");
  g_auto (Simulation) simulation = simulate (source, (WgEngineOptions){ 0 });
  WgCounters by_line[16] = { 0 };
  for (uint32_t i = 0; i < simulation.report->lines->len; i++) {
    const WgLineCounters *line = &g_array_index (simulation.report->lines, WgLineCounters, i);
    by_line[line->location.line] = line->counters;
  }

  /* 128 × 128 elements are 512 requests. Line 12 reads down a column, all in one bank. */
  g_assert_cmpuint (by_line[9].global_load_sectors, ==, 2048);
  g_assert_cmpuint (by_line[9].global_load_fewest_sectors, ==, 2048);
  g_assert_cmpuint (by_line[9].shared_wavefronts, ==, 512);
  g_assert_cmpuint (by_line[12].shared_wavefronts, ==, 16384);
  g_assert_cmpuint (by_line[12].global_load_requests, ==, 0);
  g_assert_cmpuint (by_line[12].active_lanes, ==, 32 * by_line[12].warp_instructions);
}

static void
test_output_is_in_the_order_of_blocks (void)
{
  g_auto (Simulation) simulation = simulate (
      "// launch: grid=3 block=2\n"
      "// args: in=f32[3]:iota\n"
      "__global__ void say(const float *in) {\n"
      "  printf(\"%d.%u %-5.2f|%s %lld%% %c%n\\n\", blockIdx.x, threadIdx.x, in[blockIdx.x] / 4, \"é\",\n"
      "         -(1ll << 40), 'a' + threadIdx.x); }\n",
      (WgEngineOptions){ .n_threads = 3 });
  g_assert_cmpstr (simulation.report->output->str, ==,
                   "0.0 0.00 |é -1099511627776% a%n\n0.1 0.00 |é -1099511627776% b%n\n"
                   "1.0 0.25 |é -1099511627776% a%n\n1.1 0.25 |é -1099511627776% b%n\n"
                   "2.0 0.50 |é -1099511627776% a%n\n2.1 0.50 |é -1099511627776% b%n\n");
}

static void
test_budget_leaves_whole_blocks (void)
{
  g_auto (Simulation) simulation = simulate (slow, (WgEngineOptions){ .budget_s = 0.05, .n_threads = 4 });
  g_assert_false (simulation.report->complete);
  g_assert_cmpuint (simulation.report->blocks_checked, ==, 1);
  g_assert_cmpuint (simulation.report->counters.global_store_requests, ==, 1);
  g_assert_cmpuint (simulation.report->counters.warp_instructions, <, 100);
  g_assert_false (wg_report_has_errors (simulation.report));
}

static void
test_time_limit_names_the_loop (void)
{
  /* Every block loops, as only the first is sure to begin before the limit on a busy machine. */
  g_autoptr (GString) source = g_string_new (slow);
  g_assert_cmpuint (g_string_replace (source, "* blockIdx.x", "* gridDim.x", 0), ==, 1);
  g_auto (Simulation) simulation =
      simulate (source->str, (WgEngineOptions){ .time_limit_s = 0.5, .n_threads = 4 });
  g_assert_cmpuint (simulation.report->findings->len, ==, 1);
  const WgFinding *finding = &g_array_index (simulation.report->findings, WgFinding, 0);
  g_assert_cmpint (finding->kind, ==, WG_FINDING_DID_NOT_FINISH);
  g_assert_cmpuint (finding->locations[0].line, ==, 5);
  g_assert_cmpuint (finding->moment.block, ==, 0);
}

static void
test_time_limit_names_a_recursion (void)
{
  g_auto (Simulation) simulation =
      simulate ("// launch: grid=1 block=32\n"
                "// args: out=i32[32]:out n=28\n"
                "__device__ int grow(int n) { return n < 2 ? n : grow(n - 1) * grow(n - 2) * grow(n - 1); }\n"
                "__global__ void start(int *out, int n) { out[threadIdx.x] = grow(n); }\n",
                (WgEngineOptions){ .time_limit_s = 0.2 });
  const WgFinding *finding = &g_array_index (simulation.report->findings, WgFinding, 0);
  g_assert_cmpint (finding->kind, ==, WG_FINDING_DID_NOT_FINISH);
  g_assert_cmpuint (finding->locations[0].line, ==, 3);
}

static void
test_a_wait_on_the_clock_is_cut_short (void)
{
  g_auto (Simulation) simulation = simulate ("// launch: grid=1 block=1\n"
                                             "// args: out=u32[1]:out\n"
                                             "__global__ void nap(unsigned *out) {\n"
                                             "  long long start = clock64(), now;\n"
                                             "  do now = clock64(); while (now - start < 2000000000);\n"
                                             "  *out = (now - start) / 1000000; }\n",
                                             (WgEngineOptions){ 0 });
  g_autoptr (GBytes) millions = simulation_read (&simulation, WG_MAP_VALUES, 0);
  g_assert_cmpuint (*(const uint32_t *) g_bytes_get_data (millions, NULL), ==, 2000);
  g_assert_cmpuint (simulation.report->counters.warp_instructions, <, 1000000);
}

static void
test_deadlock_is_told_from_an_endless_loop (void)
{
  g_autofree char *deadlock = read_kernel ("sim/findings/shuffle-mask-too-wide");
  g_autofree char *loop = read_kernel ("sim/findings/endless-loop");
  g_auto (Simulation) waiting = simulate (deadlock, (WgEngineOptions){ .unchecked = TRUE });
  g_auto (Simulation) looping = simulate (loop, (WgEngineOptions){ .unchecked = TRUE });
  g_assert_true (waiting.maps->has_deadlock);
  g_assert_false (looping.maps->has_deadlock);

  WgJob job = { .launch = waiting.launch, .report = waiting.report };
  g_assert_true (wg_job_foresees_deadlock (&job));
  g_autofree char *right = read_kernel ("cases/ok-shuffle-reduce");
  g_auto (Simulation) finishing = simulate (right, (WgEngineOptions){ 0 });
  job = (WgJob){ .launch = finishing.launch, .report = finishing.report };
  g_assert_false (wg_job_foresees_deadlock (&job));
}

static void
cancel (WgActivity activity G_GNUC_UNUSED, double fraction G_GNUC_UNUSED, void *cancellable)
{
  g_cancellable_cancel (cancellable);
}

static void
test_stop_ends_a_long_block (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (WgLaunch) launch = launch_source (slow, FALSE);
  g_autoptr (WgReport) report = wg_report_new ();
  g_autoptr (GError) error = NULL;
  WgEngineOptions options = { .progress = cancel, .user_data = cancellable };
  g_assert_null (wg_simulator.run (&wg_simulator, launch, &options, report, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_untouched_pages_read_as_their_fill (void)
{
  g_auto (Simulation) simulation = simulate ("// launch: grid=1 block=1\n"
                                             "// args: data=u64[65536,65536]:iota\n"
                                             "__global__ void far(unsigned long long *data)\n"
                                             "{ data[3000000001] += data[4000000000]; }\n",
                                             (WgEngineOptions){ 0 });
  uint64_t values[2][2];
  WgRegion region = { 0, 3000000000, 2, 2, 1000000 };
  g_assert_true (wg_maps_read (simulation.maps, WG_MAP_VALUES, region, values, NULL));
  g_assert_cmpmem (values, 32, ((uint64_t[]){ 3000000000, 7000000001, 3001000000, 3001000001 }), 32);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sim/grid/blocks-that-interact-run-in-order", test_blocks_that_interact_run_in_order);
  g_test_add_func ("/sim/grid/seed-shuffles-the-blocks", test_seed_shuffles_the_blocks);
  g_test_add_func ("/sim/grid/seed-changes-what-a-race-gives", test_seed_changes_what_a_race_gives);
  const char *const cases[] = { "cases/tile-missing-second-barrier",
                                "cases/histogram-without-atomics",
                                "cases/wrong-row-stride",
                                "cases/reduce-modulo",
                                "cases/transpose-naive",
                                "sim/findings/update-in-place" };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *path = g_strconcat ("/sim/grid/cores-change-nothing/", cases[i], NULL);
    g_test_add_data_func (path, cases[i], test_cores_change_nothing);
  }
  g_test_add_func ("/sim/grid/maps-name-writers-and-count-reads", test_maps_name_writers_and_count_reads);
  g_test_add_func ("/sim/grid/lines-have-their-own-counters", test_lines_have_their_own_counters);
  g_test_add_func ("/sim/grid/output-is-in-the-order-of-blocks", test_output_is_in_the_order_of_blocks);
  g_test_add_func ("/sim/grid/budget-leaves-whole-blocks", test_budget_leaves_whole_blocks);
  g_test_add_func ("/sim/grid/time-limit-names-the-loop", test_time_limit_names_the_loop);
  g_test_add_func ("/sim/grid/time-limit-names-a-recursion", test_time_limit_names_a_recursion);
  g_test_add_func ("/sim/grid/a-wait-on-the-clock-is-cut-short", test_a_wait_on_the_clock_is_cut_short);
  g_test_add_func ("/sim/grid/deadlock-is-told-from-an-endless-loop",
                   test_deadlock_is_told_from_an_endless_loop);
  g_test_add_func ("/sim/grid/stop-ends-a-long-block", test_stop_ends_a_long_block);
  g_test_add_func ("/sim/grid/untouched-pages-read-as-their-fill", test_untouched_pages_read_as_their_fill);
  return g_test_run ();
}
