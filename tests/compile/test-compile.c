/* Compiling, choosing a kernel, and fitting arguments to it. */
#include "gpu/base/error.h"
#include "gpu/compile/nvrtc.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

#define ONE_THREAD "// launch: grid=1 block=1\n"

static void
assert_shape (const WgRun *run, const char *name, const char *expected)
{
  for (uint32_t i = 0; i < run->launch->n_arrays; i++) {
    g_autofree char *shape = wg_array_format_shape (&run->launch->arrays[i].array);
    if (g_str_equal (run->launch->arrays[i].array.name, name)) {
      g_assert_cmpstr (shape, ==, expected);
      return;
    }
  }
  g_error ("There is no array %s", name);
}

static void
test_a_constant_replaces_its_define_and_moves_no_line (void)
{
  g_autoptr (WgRun) run = wg_test_run_source (
      "// let: TILE=-3 N=5\n" ONE_THREAD "// args: c=i32[3]:out n=N\n"
      "#  define TILE 1 + \\\n  2\n"
      "#define TILES 9\n"
      "__global__ void k(int *c, int N) { c[0] = -TILE * N; c[1] = __LINE__; c[2] = TILES; }",
      NULL);
  g_assert_cmpfloat (wg_test_read (run, "c", 0), ==, 15);
  g_assert_cmpfloat (wg_test_read (run, "c", 1), ==, 7);
  g_assert_cmpfloat (wg_test_read (run, "c", 2), ==, 9);
}

static void
test_arrays_keep_their_declared_shapes (void)
{
  g_autoptr (WgRun) run = wg_test_run_source (
      "// let: T=4\n// launch: grid=1 block=1 shared=48 kernel=maths::k<double,T>\n// args: c=f64[1]:out i=0\n"
      "// shape: flat=i32[2,3]\n"
      "__constant__ short table[3][5];\n__device__ int total;\n__device__ int unused[7];\n"
      "__device__ float other(int i) { __shared__ float tile[5][8]; tile[i][i] = i; return tile[i / 2][0]; }\n"
      "namespace maths { template <class V, int N> __global__ void k(V *c, int i) {\n"
      "  static __shared__ V tile[N][N + 1]; __shared__ float2 pairs[6]; __shared__ int flat[6];\n"
      "  extern __shared__ unsigned rest[][4];\n"
      "  tile[i][i] = pairs[i].x = flat[i] = rest[i][i] = 1; __syncthreads();\n"
      "  *c = tile[i / 2][0] + pairs[i / 2].x + flat[i / 2] + rest[i / 2][0] + table[i][i] + total + other(i); } }",
      NULL);
  g_assert_cmpstr (run->report->kernel, ==, "maths::k<double, 4>");
  g_assert_cmpuint (run->launch->n_arrays, ==, 8);
  assert_shape (run, "table", "3 × 5 short");
  assert_shape (run, "total", "int");
  assert_shape (run, "pairs", "6 × 2 float");
  assert_shape (run, "flat", "2 × 3 int");
  assert_shape (run, "rest", "3 × 4 unsigned");

  /* The two tiles have one name and one size. */
  for (uint32_t i = 0; i < run->launch->n_arrays; i++) {
    const WgLaunchArray *array = &run->launch->arrays[i];
    if (g_str_equal (array->array.name, "tile"))
      g_assert_cmpuint (array->array.shape[2], ==, strstr (array->variable->name, "other") != NULL ? 8 : 5);
  }
}

static void
test_scalars_and_structs_arrive_as_written (void)
{
  g_autoptr (WgRun) run = wg_test_run_source (
      "// let: N=4\n" ONE_THREAD
      "// args: c=f64[8]:out p={-1, 2.5, {N, 7}} big=18446744073709551615 x=1.0f/N yes=true e=2 none=nullptr\n"
      "struct P { char tag; double weight; short pair[2]; };\nenum E { A, B, C };\n"
      "extern \"C\" __global__ void k(double *c, P p, size_t big, float x, bool yes, E e, int *none) {\n"
      "  c[0] = p.tag; c[1] = p.weight; c[2] = p.pair[0] * 10 + p.pair[1]; c[3] = big % 1000;\n"
      "  c[4] = x; c[5] = yes; c[6] = e == C; c[7] = none == nullptr; }",
      NULL);
  const double expected[] = { -1, 2.5, 47, 615, 0.25, 1, 1, 1 };
  for (size_t i = 0; i < G_N_ELEMENTS (expected); i++)
    g_assert_cmpfloat (wg_test_read (run, "c", i), ==, expected[i]);
}

static void
test_arguments_that_do_not_fit_are_explained (void)
{
  const char *const slips[][2] = {
    { "c=f32[1]:out", "k(float*, unsigned char, int2) takes 3 arguments, but the header gives 1" },
    { "c=1 n=1 p={1,2}", "“c” is a number, but the parameter in its place is a pointer" },
    { "c=f32[1]:out n=f32[1]:ones p={1,2}", "“n” is a buffer" },
    { "c=f32[1]:out n=256 p={1,2}", "given 256, which the type unsigned char cannot hold" },
    { "c=f32[1]:out n=-1 p={1,2}", "given -1" },
    { "c=f32[1]:out n=1 p={1,2.5}", "given 2.5" },
    { "c=f32[1]:out n=1 p=3", "takes 2 numbers" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (slips); i++) {
    g_autofree char *source = g_strconcat (ONE_THREAD "// args: ", slips[i][0],
                                           "\n__global__ void k(float *c, unsigned char n, int2 p) {}", NULL);
    g_autoptr (GError) error = wg_test_run_error (source, NULL);
    g_assert_error (error, WG_ERROR, WG_ERROR_ARGUMENTS);
    g_assert_cmpuint (wg_error_get_line (error), ==, 2);
    wg_assert_contains (error->message, slips[i][1]);
  }
}

static void
test_what_does_not_compile_is_explained (void)
{
  const struct {
    const char *source;
    uint32_t line;
    const char *words;
  } slips[] = {
    { ONE_THREAD "__global__ void k() {\n  missing = 1;\n}", 3,
      "test.cu:3: error: identifier \"missing\" is undefined" },
    { ONE_THREAD "void f() {}\n__global__ void k() { f(); }", 2, "marked __device__" },
    { ONE_THREAD "#include \"absent.h\"", 2, "beside the kernel" },
    { ONE_THREAD "__global__ void a() {}\n__global__ void b() {}", 1, "several kernels: a, b" },
    { ONE_THREAD "template <int N> __global__ void k() {}", 1, "template is not a kernel" },
    { ONE_THREAD "// launch: kernel=scael\n__global__ void scale() {}", 2, "Did you mean “scale”?" },
    { ONE_THREAD "// launch: kernel=j<3>\ntemplate <int N> __global__ void k() {}", 2, "names no kernel" },
    { ONE_THREAD "// shape: tiles=f32[4]\n__global__ void k() {}", 2, "no shared, constant or device array" },
    { ONE_THREAD "__global__ void k() { __shared__ volatile float s[20000]; s[threadIdx.x] = 1; }", 0,
      "48 KiB" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (slips); i++) {
    g_autoptr (GError) error = wg_test_run_error (slips[i].source, NULL);
    wg_assert_contains (error->message, slips[i].words);
    g_assert_cmpuint (wg_error_get_line (error), ==, slips[i].line);
  }
}

static void
test_the_usual_headers_and_options_work (void)
{
  g_autoptr (WgRun) run = wg_test_run_source (
      ONE_THREAD
      "// args: c=f32[1]:out\n// options: -DEXTRA=3 -dlcm=cg --use_fast_math -maxrregcount=32 -fmad=false\n"
      "#include <stdio.h>\n#include <stdint.h>\n#include <math.h>\n#include <cmath>\n#include <float.h>\n"
      "#include \"cuda_runtime.h\"\n#include <cuda_fp16.h>\n"
      "__global__ void k(float *c) {\u00A0uint8_t x = UINT8_MAX; *c = std::floor(M_PI) + x + EXTRA + (FLT_MAX < INFINITY); }",
      NULL);
  g_assert_cmpfloat (wg_test_read (run, "c", 0), ==, 262);
  g_assert_cmpstr (run->launch->kernel->warnings, ==, "");
}

static void
test_a_changed_local_header_is_compiled_again (void)
{
  g_autofree char *kernel = wg_test_write ("été 2/k é.cu",
                                           ONE_THREAD "// args: c=i32[1]:out\n#include \"parts/outer.h\"\n"
                                                      "__global__ void k(int *c) { *c = VALUE; }",
                                           -1);
  g_free (wg_test_write ("été 2/parts/outer.h", "#include \"inner.h\"\r\n", -1));
  for (int value = 1; value <= 2; value++) {
    g_autofree char *inner = g_strdup_printf ("#define VALUE %d", value);
    g_free (wg_test_write ("été 2/parts/inner.h", inner, -1));
    g_autoptr (WgRun) run = wg_test_run (kernel, NULL);
    g_assert_cmpfloat (wg_test_read (run, "c", 0), ==, value);
    g_assert_cmpuint (run->launch->kernel->entry->instructions[0].location.line, ==, 4);
  }
}

static void
test_a_new_launch_reuses_the_program (void)
{
  WgSettings settings = { .has_block = TRUE, .block = { 2, 2, 1 } };
  g_autoptr (WgRun) first = wg_test_run ("cases/add-4x3.cu", NULL);
  g_autoptr (WgRun) second = wg_test_run ("cases/add-4x3.cu", &settings);
  g_assert_true (first->launch->kernel == second->launch->kernel);
}

static void
test_a_damaged_cache_is_only_a_miss (void)
{
  WgNvrtcRequest request = { .name = "k.cu", .source = "__global__ void k() {}", .architecture = 90 };
  g_autoptr (WgNvrtcOutput) first = wg_nvrtc_compile (&request, NULL);
  g_autofree char *hash = wg_nvrtc_request_hash (&request);
  g_autofree char *path = g_build_filename (g_get_user_cache_dir (), "warpglass", "kernels", hash, NULL);
  g_assert_no_errno (truncate (path, 100));

  for (uint32_t round = 0; round < 2; round++) {
    g_autoptr (WgNvrtcOutput) again = wg_nvrtc_compile (&request, NULL);
    g_assert_cmpstr (again->ptx, ==, first->ptx);
    g_assert_true (g_bytes_equal (again->cubin, first->cubin));
    wg_assert_contains (again->log, "registers");
  }
}

static void
test_a_pipe_is_never_waited_for (void)
{
  g_autofree char *header = wg_test_scratch_path ("pipe.cu");
  g_autofree char *array = wg_test_scratch_path ("pipe.npy");
  g_autofree char *folder = g_path_get_dirname (header);
  g_assert_no_errno (mkfifo (header, S_IRUSR | S_IWUSR));
  g_assert_no_errno (mkfifo (array, S_IRUSR | S_IWUSR));

  const char *const targets[] = { header, folder, "/dev/zero" };
  const char *const forms[][2] = { { "#include \"", "\"" },
                                   { "#include <", ">" },
                                   { "#define NAME \"", "\"\n#include NAME" } };
  for (size_t i = 0; i < G_N_ELEMENTS (targets); i++) {
    for (size_t j = 0; j < G_N_ELEMENTS (forms); j++) {
      g_autofree char *source = g_strconcat (ONE_THREAD, forms[j][0], targets[i], forms[j][1], NULL);
      g_autoptr (GError) error = wg_test_run_error (source, NULL);
      wg_assert_contains (error->message, "must be a plain file");
    }
  }

  g_autofree char *filled = g_strconcat (ONE_THREAD "// args: c=i32[1]:", array, NULL);
  g_autoptr (GError) error = wg_test_run_error (filled, NULL);
  wg_assert_contains (error->message, "is a pipe");
  const char *const references[][2] = { { "", header }, { "c=", array } };
  for (size_t i = 0; i < G_N_ELEMENTS (references); i++) {
    g_autofree char *source = g_strconcat (
        ONE_THREAD "__global__ void k(int *c) {}\n// args: c=i32[1]:ones\n// reference: ", references[i][0],
        references[i][1], NULL);
    g_autoptr (WgRun) run = wg_test_run_source (source, NULL);
    wg_assert_contains (run->report->reference_note, "is a pipe");
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/compile/a-constant-replaces-its-define-and-moves-no-line",
                   test_a_constant_replaces_its_define_and_moves_no_line);
  g_test_add_func ("/compile/arrays-keep-their-declared-shapes", test_arrays_keep_their_declared_shapes);
  g_test_add_func ("/compile/scalars-and-structs-arrive-as-written",
                   test_scalars_and_structs_arrive_as_written);
  g_test_add_func ("/compile/arguments-that-do-not-fit-are-explained",
                   test_arguments_that_do_not_fit_are_explained);
  g_test_add_func ("/compile/what-does-not-compile-is-explained", test_what_does_not_compile_is_explained);
  g_test_add_func ("/compile/the-usual-headers-and-options-work", test_the_usual_headers_and_options_work);
  g_test_add_func ("/compile/a-changed-local-header-is-compiled-again",
                   test_a_changed_local_header_is_compiled_again);
  g_test_add_func ("/compile/a-new-launch-reuses-the-program", test_a_new_launch_reuses_the_program);
  g_test_add_func ("/compile/a-damaged-cache-is-only-a-miss", test_a_damaged_cache_is_only_a_miss);
  g_test_add_func ("/compile/a-pipe-is-never-waited-for", test_a_pipe_is_never_waited_for);
  return g_test_run ();
}
