/* Each of the simulator's short cuts gives what the long way does. */
#include "tests/sim/simulate.h"

#include <math.h>

#define VALUES(bytes, Type) ((const Type *) g_bytes_get_data (bytes, NULL))

static void
test_float_atomics_are_made_in_block_order (const void *n_threads)
{
  g_auto (Simulation) simulation = simulate ("// launch: grid=3000 block=64\n"
                                             "// args: in=f32[192000]:random totals=f32[3]:zeros\n"
                                             "__global__ void add(const float *in, float *totals) {\n"
                                             "  int i = blockIdx.x * 64 + threadIdx.x;\n"
                                             "  atomicAdd(&totals[i % 2], in[i]); }\n",
                                             (WgEngineOptions){ .n_threads = GPOINTER_TO_UINT (n_threads) });
  g_autoptr (GBytes) in = simulation_read (&simulation, WG_MAP_VALUES, 0);
  float expected[3] = { 0 };
  for (uint32_t i = 0; i < 192000; i++)
    expected[i % 2] += VALUES (in, float)[i];

  g_autoptr (GBytes) totals = simulation_read (&simulation, WG_MAP_VALUES, 1);
  g_autoptr (GBytes) writers = simulation_read (&simulation, WG_MAP_WRITERS, 1);
  g_assert_cmpmem (VALUES (totals, float), sizeof expected, expected, sizeof expected);
  g_assert_cmpuint (VALUES (writers, WgWriter)[1], ==, wg_writer_make (2999, 63) | 1);
  g_assert_cmpuint (VALUES (writers, WgWriter)[2], ==, 0);
  g_assert_cmpuint (simulation.report->counters.atomic_requests, ==, 6000);
  g_assert_true (simulation.maps->blocks_interact);
}

/* The later blocks get so far ahead that they have to wait. */
static void
test_many_atomics_in_few_blocks (void)
{
  g_auto (Simulation) simulation =
      simulate ("// launch: grid=3 block=1\n"
                "// args: total=u32[1]:zeros\n"
                "__global__ void add(unsigned *total) {\n"
                "  for (int i = 0; i < 130000; i++) atomicAdd(total, i & 1); }\n",
                (WgEngineOptions){ .n_threads = 3 });
  g_autoptr (GBytes) total = simulation_read (&simulation, WG_MAP_VALUES, 0);
  g_assert_cmpuint (VALUES (total, uint32_t)[0], ==, 195000);
}

static void
test_a_late_read_of_a_total_is_a_race (void)
{
  g_auto (Simulation) simulation = simulate ("// launch: grid=500 block=32\n"
                                             "// args: total=u32[1]:zeros out=u32[1]:out\n"
                                             "__global__ void add(unsigned *total, unsigned *out) {\n"
                                             "  if (blockIdx.x < 499) atomicAdd(total, 1);\n"
                                             "  else if (threadIdx.x == 0) *out = *total; }\n",
                                             (WgEngineOptions){ .n_threads = 4 });
  g_autoptr (GBytes) out = simulation_read (&simulation, WG_MAP_VALUES, 1);
  g_assert_cmpuint (VALUES (out, uint32_t)[0], ==, 15968);
  g_assert_true (wg_report_has_finding (simulation.report, WG_FINDING_GLOBAL_RACE));
}

static void
test_an_element_that_is_only_read_has_no_writer (void)
{
  g_auto (Simulation) simulation = simulate ("// launch: grid=4 block=256\n"
                                             "// args: a=i32[1024]:iota\n"
                                             "__global__ void halve(int *a) {\n"
                                             "  int i = blockIdx.x * 256 + threadIdx.x;\n"
                                             "  if (a[i] % 2 == 0) a[i] /= 2; }\n",
                                             (WgEngineOptions){ 0 });
  g_autoptr (GBytes) writers = simulation_read (&simulation, WG_MAP_WRITERS, 0);
  for (uint32_t i = 0; i < 1024; i++)
    g_assert_cmpuint (VALUES (writers, WgWriter)[i], ==, i % 2 == 0 ? wg_writer_make (i / 256, i % 256) : 0);
  g_assert_false (wg_report_has_errors (simulation.report));
}

static char *
make_product (const char *sixth_weight, uint32_t shift, const char *ending)
{
  return g_strdup_printf ("// launch: grid=2 block=32\n"
                          "// args: in=f32[64]:random out=f32[64]:out\n"
                          "__global__ void filter(const float *in, float *out) {\n"
                          "  __shared__ float weights[8], values[40];\n"
                          "  int t = threadIdx.x;\n"
                          "  if (t < 8) weights[t] = t == 5 ? %s : in[t], values[32 + t] = in[32 + t];\n"
                          "  values[t] = in[t];\n"
                          "  __syncthreads();\n"
                          "  float sum = 0;\n"
                          "  for (int k = 0; k < 8; k++) sum += weights[k] * values[t + k + %u];\n"
                          "  %s\n"
                          "  out[blockIdx.x * 32 + t] = sum; }\n",
                          sixth_weight, shift, ending);
}

static void
test_a_sum_of_products_has_the_bits_of_its_terms (void)
{
  g_autofree char *source = make_product ("in[5]", 0, "");
  g_auto (Simulation) simulation = simulate (source, (WgEngineOptions){ 0 });
  g_autoptr (GBytes) in = simulation_read (&simulation, WG_MAP_VALUES, 0);
  g_autoptr (GBytes) out = simulation_read (&simulation, WG_MAP_VALUES, 1);
  for (uint32_t t = 0; t < 32; t++) {
    float sum = 0;
    for (uint32_t k = 0; k < 8; k++)
      sum = fmaf (VALUES (in, float)[k], VALUES (in, float)[t + k], sum);
    g_assert_cmpmem (&VALUES (out, float)[t], sizeof sum, &sum, sizeof sum);
  }
  g_assert_cmpuint (simulation.report->counters.shared_load_requests, ==, 32);

  g_autofree char *with_nan = make_product ("__int_as_float(0xFFC00123)", 0, "");
  g_auto (Simulation) spoilt = simulate (with_nan, (WgEngineOptions){ 0 });
  g_autoptr (GBytes) nans = simulation_read (&spoilt, WG_MAP_VALUES, 1);
  g_assert_cmphex (VALUES (nans, uint32_t)[7], ==, 0x7FFFFFFF);
}

static void
test_each_load_of_a_family_is_checked (void)
{
  g_autofree char *too_far = make_product ("1", 2, "");
  g_auto (Simulation) overrun = simulate (too_far, (WgEngineOptions){ 0 });
  g_assert_true (wg_report_has_finding (overrun.report, WG_FINDING_OUT_OF_BOUNDS));

  /* Only the last term reads that weight. */
  g_autofree char *too_soon = make_product ("1", 0, "if (t == 3) weights[7] = sum;");
  g_auto (Simulation) race = simulate (too_soon, (WgEngineOptions){ 0 });
  g_assert_true (wg_report_has_finding (race.report, WG_FINDING_SHARED_RACE));
}

static void
test_unchecked_blocks_keep_their_results_and_bounds (void)
{
  static const int is_set = TRUE;
  const WgEngineOptions ways[] = { { .check_for_s = 1e-9 }, { .hurries = &is_set } };
  for (size_t i = 0; i < G_N_ELEMENTS (ways); i++) {
    g_auto (Simulation) simulation = simulate ("// launch: grid=4 block=64\n"
                                               "// args: out=i32[255]:out\n"
                                               "__global__ void fill(int *out) {\n"
                                               "  __shared__ volatile int last;\n"
                                               "  last = threadIdx.x;\n"
                                               "  out[blockIdx.x * 64 + threadIdx.x] = blockIdx.x; }\n",
                                               ways[i]);
    g_autoptr (GBytes) out = simulation_read (&simulation, WG_MAP_VALUES, 0);
    g_assert_cmpint (VALUES (out, int)[254], ==, 3);
    g_assert_cmpuint (simulation.report->blocks_run, ==, 4);
    g_assert_cmpuint (simulation.report->blocks_checked, ==, 0);
    g_assert_false (simulation.report->complete);
    g_assert_true (wg_report_has_finding (simulation.report, WG_FINDING_OUT_OF_BOUNDS));
    g_assert_false (wg_report_has_finding (simulation.report, WG_FINDING_SHARED_RACE));
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/sim/atomics/one-core", GUINT_TO_POINTER (1),
                        test_float_atomics_are_made_in_block_order);
  g_test_add_data_func ("/sim/atomics/seven-cores", GUINT_TO_POINTER (7),
                        test_float_atomics_are_made_in_block_order);
  g_test_add_func ("/sim/atomics/few-blocks", test_many_atomics_in_few_blocks);
  g_test_add_func ("/sim/atomics/late-read", test_a_late_read_of_a_total_is_a_race);
  g_test_add_func ("/sim/owners/only-read", test_an_element_that_is_only_read_has_no_writer);
  g_test_add_func ("/sim/families/bits", test_a_sum_of_products_has_the_bits_of_its_terms);
  g_test_add_func ("/sim/families/checked", test_each_load_of_a_family_is_checked);
  g_test_add_func ("/sim/check-for", test_unchecked_blocks_keep_their_results_and_bounds);
  return g_test_run ();
}
