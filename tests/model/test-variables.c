/* A header fills __constant__ and __device__ arrays, on both engines. */
#include "tests/support/support.h"

/* Each launch adds to `counts`, so a GPU that runs it several times must fill that again. */
#define CODE                                                                                                 \
  "__constant__ float weights[2][2];\n"                                                                      \
  "__device__ int counts[4] = { 9, 9, 9, 9 };\n"                                                             \
  "__global__ void k(float *out) {\n"                                                                        \
  "  int i = threadIdx.x;\n"                                                                                 \
  "  counts[i] += 10;\n"                                                                                     \
  "  out[i] = weights[i / 2][i % 2] * counts[i];\n"                                                          \
  "}\n"                                                                                                      \
  "// launch: grid=1 block=4\n"

static void
check_filled (const char *source, WgEngineKind engine)
{
  const double expected[] = { 0.5 * 10, -1 * 11, 2 * 12, 0.25 * 13 };
  g_autoptr (WgExperiment) experiment = wg_test_parse (source, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (WgRun) run = wg_job_run (experiment, &(WgJobOptions){ .engine = engine }, NULL, &error);

  g_assert_no_error (error);
  g_assert_null (wg_test_find (run, WG_FINDING_UNFILLED_CONSTANT));
  g_assert_false (wg_report_has_errors (run->report));
  for (uint32_t i = 0; i < G_N_ELEMENTS (expected); i++)
    g_assert_cmpfloat (wg_test_read (run, "out", i), ==, expected[i]);
}

static void
check_both_forms (WgEngineKind engine)
{
  check_filled (CODE "// args: weights=f32[2,2]:{{0.5, -1}, {2, 1.0/4}} out=f32[4]:out counts=i32[4]:iota\n",
                engine);
  check_filled (CODE
                "// args: out=f32[4]:out\n// shape: weights=f32[4]:{0.5,-1,2,0.25} counts=i32[2,2]:iota\n",
                engine);
}

static void
test_in_the_simulator (void)
{
  check_both_forms (WG_ENGINE_SIMULATOR);
}

static void
test_on_the_gpu (void)
{
  if (wg_test_needs_gpu ())
    check_both_forms (WG_ENGINE_GPU);
}

static void
test_a_parameter_hides_its_namesake (void)
{
  g_autoptr (WgRun) run = wg_test_run_source ("__device__ int out[2];\n"
                                              "__global__ void k(int *out) { out[0] = 3; }\n"
                                              "// launch: block=1\n// args: out=i32[1]:out\n",
                                              NULL);
  g_assert_cmpfloat (wg_test_read (run, "out", 0), ==, 3);
}

/* The reference's result is kept from one run to the next, but not past a change to the fill. */
static void
test_the_reference_gets_the_same_fill (void)
{
  g_autofree char *reference = wg_test_write (
      "other.cu", CODE "// args: out=f32[4]:out weights=f32[4]:zeros counts=i32[4]:zeros\n", -1);
  const char *const fills[] = { "ones", "random" };

  for (size_t i = 0; i < G_N_ELEMENTS (fills); i++) {
    g_autofree char *source = g_strdup_printf (
        "%s// args: out=f32[4]:out weights=f32[4]:%s counts=i32[4]:iota\n// reference: \"%s\"\n", CODE,
        fills[i], reference);
    g_autoptr (WgRun) run = wg_test_run_source (source, NULL);
    g_assert_cmpint (run->report->reference, ==, WG_REFERENCE_MATCHES);
  }
}

static void
test_slips_are_refused (void)
{
  const char *const cases[][2] = {
    { CODE "// args: out=f32[4]:out weights=f32[5]:ones\n", "cannot be filled as 5 float" },
    { CODE "// args: out=f32[4]:out weights=f32[4]:{1,2,3}\n", "its list has 3 values" },
    { CODE "// args: out=f32[4]:out counts=i32[4]:{1,2,3,4.5}\n", "4.5, which i32 cannot hold" },
    { CODE "// args: out=f32[4]:out counts=i32[4]:ones counts=i32[4]:ones\n", "given twice" },
    { "__global__ void k(int *out) { __shared__ int s[2]; s[threadIdx.x] = 1; __syncthreads(); *out = s[*out]; }\n"
      "// launch: grid=1 block=2\n// args: out=i32[1]:ones\n// shape: s=i32[2]:ones\n",
      "only the kernel can fill" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GError) error = wg_test_run_error (cases[i][0], NULL);
    wg_assert_contains (error->message, cases[i][1]);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/variables/filled-in-the-simulator", test_in_the_simulator);
  g_test_add_func ("/variables/filled-on-the-gpu", test_on_the_gpu);
  g_test_add_func ("/variables/a-parameter-hides-its-namesake", test_a_parameter_hides_its_namesake);
  g_test_add_func ("/variables/the-reference-gets-the-same-fill", test_the_reference_gets_the_same_fill);
  g_test_add_func ("/variables/slips-are-refused", test_slips_are_refused);
  return g_test_run ();
}
