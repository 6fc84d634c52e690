/* An estimate's counts for the whole grid, against those that follow from the kernel's text. */
#include "gpu/formats/results.h"
#include "tests/estimate/estimates.h"

#define MI (1024.0 * 1024)

static void
test_stream (void)
{
  g_autoptr (WgRun) run = wg_test_estimate ("// launch: grid=auto block=256\n"
                                            "// args: a=f32[67108864]:ones out=f32[67108864]:out\n"
                                            "__global__ void k (const float *a, float *out) {\n"
                                            "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                                            "  out[i] = a[i] * 3 + 1;\n"
                                            "}\n",
                                            "h200");
  const WgEstimate *estimate = run->report->estimate;
  wg_assert_near (estimate->flops, 2 * 64 * MI, 1e-9);
  wg_assert_near (estimate->bytes.threads, 512 * MI, 1e-9);
  wg_assert_near (estimate->bytes.l2, 512 * MI, 1e-9);
  /* L2 keeps the last few megabytes of the stores. */
  wg_assert_near (estimate->bytes.device_memory, 512 * MI, 0.05);
  g_assert_cmpfloat (estimate->ms, >, 512 * MI / 4814e6);
  g_assert_cmpfloat (estimate->low_ms, <, estimate->ms);
  g_assert_cmpfloat (estimate->high_ms, >, estimate->ms);
  g_assert_cmpuint (estimate->blocks_sampled, <, 262144 / 10);
  g_assert_true (estimate->calibrated);
  g_assert_null (run->report->timing);
}

/* Each thread uses 4 bytes of a sector of 32, which comes in a piece of 64. */
static void
test_stride (void)
{
  g_autoptr (WgRun) run =
      wg_test_estimate ("// launch: grid=4096 block=256\n"
                        "// args: a=f32[33554432]:zeros out=f32[1]:zeros\n"
                        "__global__ void k (const float *a, float *out) {\n"
                        "  if (a[32 * (blockIdx.x * blockDim.x + threadIdx.x)] != 0) *out = 1;\n"
                        "}\n",
                        "h200");
  const WgLevels *bytes = &run->report->estimate->bytes;
  wg_assert_near (bytes->threads, 4 * MI, 1e-9);
  wg_assert_near (bytes->l1, 32 * MI, 1e-9);
  wg_assert_near (bytes->device_memory, 64 * MI, 0.01);
}

/* Both matrices fit in L2, so each is fetched once, however often it is read. */
static void
test_reuse (void)
{
  g_autoptr (WgRun) run =
      wg_test_estimate ("// launch: grid=auto block=16,16\n"
                        "// args: a=f32[1024,1024]:ones b=f32[1024,1024]:ones c=f32[1024,1024]:out n=1024\n"
                        "__global__ void k (const float *a, const float *b, float *c, int n) {\n"
                        "  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;\n"
                        "  float sum = 0;\n"
                        "  for (int i = 0; i < n; i++)\n"
                        "    sum += a[y * n + i] * b[i * n + x];\n"
                        "  c[y * n + x] = sum;\n"
                        "}\n",
                        "h200");
  const WgEstimate *estimate = run->report->estimate;
  wg_assert_near (estimate->flops, 2 * 1024 * MI, 1e-6);
  wg_assert_near (estimate->bytes.device_memory, 8 * MI, 0.01);
  g_assert_cmpfloat (estimate->bytes.l2, <, estimate->bytes.l1 / 4);
  g_assert_cmpfloat (wg_estimate_find_line (estimate, wg_location_make ("test.cu", 7))->share, >, 0.9);
}

/* Of 2⁴⁰ rounds in all, a few hundred are run. The count must come out whole all the same. */
static void
test_long_loops (void)
{
  g_autoptr (WgRun) run = wg_test_estimate ("// launch: grid=1 block=64\n"
                                            "// args: out=f32[64]:out rows=1000003 columns=999983\n"
                                            "__global__ void k (float *out, int rows, int columns) {\n"
                                            "  float x = threadIdx.x;\n"
                                            "  for (int row = 0; row < rows; row++) {\n"
                                            "    for (int column = columns; column > 0; column--)\n"
                                            "      x = x * 0.5f + 1;\n"
                                            "    __syncthreads ();\n"
                                            "  }\n"
                                            "  out[threadIdx.x] = x;\n"
                                            "}\n",
                                            "h200");
  wg_assert_near (run->report->estimate->flops, 2.0 * 64 * 1000003 * 999983, 1e-6);
}

static void
test_uneven_blocks (void)
{
  g_autoptr (WgRun) run = wg_test_estimate ("// launch: grid=2000 block=32\n"
                                            "// args: out=f32[64000]:out\n"
                                            "__global__ void k (float *out) {\n"
                                            "  float x = threadIdx.x;\n"
                                            "  for (int i = 0; i < blockIdx.x; i++)\n"
                                            "    x = x * 0.5f + 1;\n"
                                            "  out[blockIdx.x * 32 + threadIdx.x] = x;\n"
                                            "}\n",
                                            "h200");
  wg_assert_near (run->report->estimate->flops, 2.0 * 32 * 2000 * 1999 / 2, 0.02);
}

static double
count_flops (const char *launch, const char *body)
{
  g_autofree char *source = g_strdup_printf ("// launch: %s\n"
                                             "// args: out=f32[65536]:zeros n=1000000\n"
                                             "__global__ void k (float *out, int n) {\n"
                                             "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                                             "  float x = out[i %% 65536];\n"
                                             "  %s\n"
                                             "  if (i < 65536) out[i] = x;\n"
                                             "}\n",
                                             launch, body);
  g_autoptr (WgRun) run = wg_test_estimate (source, "h200");
  return run->report->estimate->flops;
}

static void
test_loop_that_its_data_end (void)
{
  wg_assert_near (count_flops ("grid=256 block=256", "for (int j = 0; j < n && x < 9000; j++) x += 1;"),
                  65536.0 * 9000, 0.01);
}

static void
test_triangle_of_rounds (void)
{
  wg_assert_near (
      count_flops ("grid=256 block=256",
                   "for (int a = 0; a < n; a += 250) for (int b = 0; b < a; b++) x = x * 0.5f + 1;"),
      2 * 65536.0 * 250 * 4000 * 3999 / 2, 0.05);
}

static void
test_oversized_grid (void)
{
  wg_assert_near (count_flops ("grid=1000000 block=256",
                               "if (i >= 65536) return; for (int j = 0; j < n; j++) x = x * 0.5f + 1;"),
                  2 * 65536.0 * 1000000, 0.01);
}

static char *
format_estimate (const WgReport *report)
{
  g_autoptr (GPtrArray) reports = g_ptr_array_new ();
  g_ptr_array_add (reports, (void *) report);
  g_autofree char *json = wg_results_to_json (reports);
  return g_strdup (strstr (json, "\"estimate\""));
}

static void
test_same_each_time_and_when_saved (void)
{
  const char *source = "// launch: grid=9999 block=1\n"
                       "// args: total=f32[1]:zeros\n"
                       "__global__ void k (float *total) { atomicAdd (total, blockDim.x + threadIdx.x); }\n";
  g_autoptr (WgRun) quick = wg_test_estimate (source, WG_DEFAULT_DEVICE);
  g_autoptr (WgRun) whole = wg_test_run_source (source, NULL);
  g_autoptr (GPtrArray) reports = g_ptr_array_new ();
  g_ptr_array_add (reports, whole->report);
  g_autofree char *json = wg_results_to_json (reports);
  g_autoptr (GPtrArray) saved = wg_results_parse (json, "saved.json", NULL);

  g_autofree char *first = format_estimate (quick->report);
  g_autofree char *second = format_estimate (whole->report);
  g_autofree char *third = format_estimate (saved->pdata[0]);
  wg_assert_contains (first, "\"atomics\"");
  g_assert_cmpstr (first, ==, second);
  g_assert_cmpstr (first, ==, third);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/figures/stream", test_stream);
  g_test_add_func ("/figures/stride", test_stride);
  g_test_add_func ("/figures/reuse", test_reuse);
  g_test_add_func ("/figures/long-loops", test_long_loops);
  g_test_add_func ("/figures/uneven-blocks", test_uneven_blocks);
  g_test_add_func ("/figures/loop-that-its-data-end", test_loop_that_its_data_end);
  g_test_add_func ("/figures/triangle-of-rounds", test_triangle_of_rounds);
  g_test_add_func ("/figures/oversized-grid", test_oversized_grid);
  g_test_add_func ("/figures/same-each-time-and-when-saved", test_same_each_time_and_when_saved);
  return g_test_run ();
}
