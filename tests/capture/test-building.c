/* What `warpglass build` and `exec` make of builds that are stale, foreign, or use what is missing. */
#include "gpu/programs/building/project-build.h"
#include "tests/support/support.h"

#define PROGRAM                                                                                              \
  "#include <cstdio>\n"                                                                                      \
  "__global__ void mark(int *out) { out[threadIdx.x] = 7; }\n"                                               \
  "int main(int argc, char **) {\n"                                                                          \
  "  int *out;\n"                                                                                            \
  "  cudaMallocManaged(&out, 4 * sizeof(int));\n"                                                            \
  "  mark<<<1, 3 + argc>>>(out);\n"                                                                          \
  "  cudaDeviceSynchronize();\n"                                                                             \
  "  printf(\"%d\\n\", out[3]);\n"                                                                           \
  "}\n"

/* Runs @script in the scratch folder, where $W is Warpglass. */
static WgTestCommand
run_script (const char *script)
{
  g_autofree char *folder = wg_test_scratch_path (".");
  g_autofree char *program = wg_test_find_program ();
  g_auto (GStrv) environment = g_environ_setenv (g_get_environ (), "W", program, TRUE);
  g_autofree char *whole = g_strconcat ("PATH=$PATH:" WG_TEST_CUDA_PROGRAMS "\n", script, NULL);
  WgTestCommand command = { 0 };
  g_assert_true (g_spawn_sync (folder, (char *[]){ "/bin/sh", "-ec", whole, NULL }, environment,
                               G_SPAWN_DEFAULT, NULL, NULL, &command.output, &command.errors, &command.status,
                               NULL));
  command.status = WEXITSTATUS (command.status);
  g_test_message ("%s", command.errors);
  return command;
}

static void
test_a_built_program_is_checked (void)
{
  g_free (wg_test_write ("mark.cu", PROGRAM, -1));
  g_auto (WgTestCommand) clean = run_script ("\"$W\" build -- nvcc -arch=sm_35 mark.cu -o mark; ./mark");
  g_assert_cmpstr (clean.output, ==, "7\n");
  g_assert_cmpint (clean.status, ==, 0);

  g_auto (WgTestCommand) overrun = run_script ("\"$W\" exec --engine sim ./mark -- more");
  wg_assert_contains (overrun.errors, "mark.cu:2: error: thread 4 writes out[4]");
  g_assert_cmpint (overrun.status, ==, 1);

  g_auto (WgTestCommand) stale = run_script ("touch -d tomorrow mark.cu; \"$W\" exec ./mark");
  wg_assert_contains (stale.errors, "mark.cu: warning: This file has changed since the program was built");
}

static void
test_a_foreign_build_is_told_how_to_rebuild (void)
{
  static const char *const scripts[] = {
    "nvcc -c plain.cu; nvcc plain.o -o plain; \"$W\" exec ./plain",
    "\"$W\" build -- nvcc plain.o -o half-plain; \"$W\" exec ./half-plain",
  };
  g_free (wg_test_write ("plain.cu", PROGRAM, -1));
  for (size_t i = 0; i < G_N_ELEMENTS (scripts); i++) {
    g_auto (WgTestCommand) command = run_script (scripts[i]);
    wg_assert_contains (command.errors, "warpglass build -- make -B");
    g_assert_cmpstr (command.output, ==, "");
    g_assert_cmpint (command.status, ==, 2);
  }
}

static void
test_a_missing_library_is_refused_before_the_start (void)
{
  g_free (wg_test_write ("waves.c",
                         "#include <stdio.h>\nint cufftPlan1d(void);\n"
                         "int main(void) { puts(\"started\"); return cufftPlan1d(); }\n",
                         -1));
  g_auto (WgTestCommand) command =
      run_script ("\"$W\" build -- cc waves.c -lcufft -o waves; echo built; \"$W\" exec ./waves");
  g_assert_cmpstr (command.output, ==, "built\n");
  wg_assert_contains (command.errors, "waves: error: The program uses what Warpglass does not have: cuFFT");
  g_assert_cmpint (command.status, ==, 2);
}

static void
test_a_missing_call_in_a_kernel_is_refused_before_the_start (void)
{
  g_free (wg_test_write ("clear.cu",
                         "#include <cstdio>\n__global__ void clear(int *p) { cudaMemsetAsync(p, 0, 4); }\n"
                         "__host__ __device__ void unused(int *n) { cudaGetDeviceCount(n); }\n"
                         "int main() { puts(\"started\"); clear<<<1, 1>>>(nullptr); }\n",
                         -1));
  g_auto (WgTestCommand) command =
      run_script ("\"$W\" build -- nvcc -rdc=true clear.cu -o clear; \"$W\" exec ./clear");
  g_assert_cmpstr (command.output, ==, "");
  wg_assert_contains (command.errors, "these calls inside a kernel (cudaMemsetAsync)");
  g_assert_cmpint (command.status, ==, 2);
}

/* CUB chooses its kernels by the first number. Old labs ask for an old dialect too. */
static void
test_a_kernel_tells_what_it_was_compiled_for (void)
{
  g_free (wg_test_write ("old.cu",
                         "#include <cooperative_groups.h>\n#include <cstdio>\n__global__ void idle() {}\n"
                         "int main() { cudaFuncAttributes facts; cudaFuncGetAttributes(&facts, idle);\n"
                         "  printf(\"%d\\n\", facts.ptxVersion); }\n",
                         -1));
  g_auto (WgTestCommand) command = run_script (
      "\"$W\" build --device h100 -- nvcc -arch=sm_80 --std=c++11 old.cu -o old; \"$W\" exec --engine sim ./old");
  g_assert_cmpstr (command.output, ==, "80\n");
}

static void
keep_line (const char *line, void *log)
{
  g_string_append_printf (log, "%s\n", line);
}

static void
test_a_folders_build_does_not_run_its_program (void)
{
  g_autofree char *folder = wg_test_scratch_path ("lab");
  g_autofree char *program = wg_test_find_program ();
  g_mkdir_with_parents (folder, 0700);
  g_free (wg_test_write ("lab/mark.cu", PROGRAM, -1));
  g_free (wg_test_write (
      "lab/Makefile",
      "test: mark\n\t./mark too far\n\tabsent-profiler ./mark\nmark: mark.cu\n\tsleep 1; nvcc mark.cu -o mark\n",
      -1));
  g_setenv ("WARPGLASS_LAUNCHER", program, TRUE);

  g_autoptr (WgProject) project = wg_project_new (folder);
  g_autoptr (GString) log = g_string_new (NULL);
  g_auto (GStrv) programs = wg_project_build (project, 90, keep_line, log, NULL, NULL);
  g_assert_nonnull (programs);
  wg_assert_contains (log->str, "absent-profiler");
  g_assert_null (strstr (log->str, "out-of-bounds"));
}

static void
test_the_status_is_the_commands (void)
{
  g_auto (WgTestCommand) command = run_script ("\"$W\" build -- sh -c 'exit 42'");
  g_assert_cmpint (command.status, ==, 42);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/building/checked", test_a_built_program_is_checked);
  g_test_add_func ("/building/foreign", test_a_foreign_build_is_told_how_to_rebuild);
  g_test_add_func ("/building/missing-library", test_a_missing_library_is_refused_before_the_start);
  g_test_add_func ("/building/compiled-for", test_a_kernel_tells_what_it_was_compiled_for);
  g_test_add_func ("/building/folder", test_a_folders_build_does_not_run_its_program);
  g_test_add_func ("/building/status", test_the_status_is_the_commands);
  g_test_add_func ("/building/missing-call-in-a-kernel",
                   test_a_missing_call_in_a_kernel_is_refused_before_the_start);
  return g_test_run ();
}
