/* What `warpglass doctor` advises on computers that we make up, and what it finds on this one. */
#include "app/doctor/advice.h"
#include "gpu/engine/cuda/cuda.h"
#include "tests/support/support.h"

/* A desktop on which everything works. Each test takes something away. */
static WgFacts
make_whole (void)
{
  return (WgFacts){ .has_nvidia_card = TRUE,
                    .driver_release = "580.65",
                    .driver_version = 13000,
                    .n_gpus = 1,
                    .gpu_name = "RTX 3080",
                    .compute_capability = 86,
                    .gpu_run.worked = TRUE,
                    .built_major = 13,
                    .nvrtc_version = 13000,
                    .nvrtc_folder = "/cuda/lib",
                    .compiling.worked = TRUE,
                    .has_headers = TRUE,
                    .has_cublas = TRUE,
                    .nvcc_path = "/cuda/bin/nvcc",
                    .nvcc_version = 13000,
                    .has_host_compiler = TRUE,
                    .ffmpeg_path = "/usr/bin/ffmpeg",
                    .graphics = WG_GRAPHICS_HARDWARE,
                    .gl_description = "GeForce; 4.6",
                    .gl_is_nvidia = TRUE,
                    .interop.worked = TRUE };
}

static WgFacts
make_without_gpu (void)
{
  WgFacts facts = make_whole ();
  facts.has_nvidia_card = facts.gpu_run.worked = facts.interop.worked = facts.has_cublas = FALSE;
  facts.driver_version = facts.n_gpus = 0;
  facts.driver_release = NULL;
  return facts;
}

static void
expect (const WgFacts *facts, WgTopic topic, WgHealth health, const char *words)
{
  g_auto (WgDiagnosis) diagnosis = wg_diagnose (facts, topic);
  g_autofree char *all = g_strjoin ("\n", diagnosis.finding, diagnosis.advice, diagnosis.commands, NULL);
  wg_assert_contains (all, words);
  g_assert_cmpint (diagnosis.health, ==, health);
  if (health >= WG_HEALTH_GAP)
    g_assert_nonnull (diagnosis.advice);
}

static void
test_a_whole_computer_needs_no_advice (void)
{
  WgFacts facts = make_whole ();
  g_autofree char *text = wg_advice_format (&facts);
  g_assert_cmpstr (text, ==,
                   "✓ Driver   NVIDIA 580.65, for CUDA up to 13.0.\n"
                   "✓ GPU      RTX 3080, compute capability 8.6.\n"
                   "✓ NVRTC    13.0, in /cuda/lib.\n"
                   "✓ nvcc     13.0, in /cuda/bin.\n"
                   "✓ cuBLAS   It is installed.\n"
                   "✓ OpenGL   GeForce; 4.6\n"
                   "✓ Interop  CUDA paints straight into OpenGL’s textures.\n"
                   "✓ ffmpeg   /usr/bin/ffmpeg\n"
                   "\nKernels run on the GPU, and in the simulator.\n");
}

static void
test_having_no_gpu_is_no_fault (void)
{
  WgFacts facts = make_without_gpu ();
  expect (&facts, WG_TOPIC_DRIVER, WG_HEALTH_ABSENT, "none is needed");
  expect (&facts, WG_TOPIC_GPU, WG_HEALTH_ABSENT, "No NVIDIA GPU");
  expect (&facts, WG_TOPIC_CUBLAS, WG_HEALTH_ABSENT, "run on a GPU");
  expect (&facts, WG_TOPIC_INTEROP, WG_HEALTH_ABSENT, "needs both");
  g_autofree char *text = wg_advice_format (&facts);
  wg_assert_contains (text, "Kernels run in the simulator");
}

static void
test_a_missing_driver_is_explained_for_each_system (void)
{
  WgFacts facts = make_without_gpu ();
  facts.has_nvidia_card = TRUE;
  expect (&facts, WG_TOPIC_DRIVER, WG_HEALTH_GAP, "driver, 580 or later");
  expect (&facts, WG_TOPIC_GPU, WG_HEALTH_ABSENT, "needs a working driver");
  facts.built_major = 12;
  expect (&facts, WG_TOPIC_DRIVER, WG_HEALTH_GAP, "driver, 525 or later");
  facts.driver_release = "580.65";
  expect (&facts, WG_TOPIC_DRIVER, WG_HEALTH_GAP, "--gpus all");
  facts.platform = WG_PLATFORM_WSL2;
  expect (&facts, WG_TOPIC_DRIVER, WG_HEALTH_GAP, "Do not install a driver in Linux");
  facts.platform = WG_PLATFORM_WSL1;
  expect (&facts, WG_TOPIC_DRIVER, WG_HEALTH_GAP, "wsl --set-version");
}

static void
test_an_older_driver_needs_cuda_12 (void)
{
  WgFacts facts = make_whole ();
  facts.driver_version = 12020;
  facts.gpu_run = (WgAttempt){ .failure = "too old" };
  expect (&facts, WG_TOPIC_DRIVER, WG_HEALTH_GAP, "-cu12'==12.9.*'\nWARPGLASS_CUDA_ROOT=");
  expect (&facts, WG_TOPIC_GPU, WG_HEALTH_ABSENT, "RTX 3080");
  facts.built_major = 12;
  expect (&facts, WG_TOPIC_DRIVER, WG_HEALTH_GOOD, "up to 12.2");
  facts.driver_version = 11040;
  expect (&facts, WG_TOPIC_DRIVER, WG_HEALTH_GAP, "Update the driver to 525 or later.");
  facts.driver_failure = "version mismatch";
  expect (&facts, WG_TOPIC_DRIVER, WG_HEALTH_GAP, "version mismatch.\nIf it was just updated, restart");
}

static void
test_an_older_gpu_needs_cuda_12 (void)
{
  WgFacts facts = make_whole ();
  facts.compute_capability = 75;
  expect (&facts, WG_TOPIC_GPU, WG_HEALTH_GOOD, "7.5");
  facts.compute_capability = 70;
  expect (&facts, WG_TOPIC_GPU, WG_HEALTH_GAP, "needs CUDA 12");
  facts.built_major = 12;
  facts.compute_capability = 50;
  expect (&facts, WG_TOPIC_GPU, WG_HEALTH_GOOD, "5.0");
  facts.compute_capability = 37;
  expect (&facts, WG_TOPIC_GPU, WG_HEALTH_GAP, "No CUDA that Warpglass can use");
}

static void
test_a_gpu_that_is_hidden_busy_or_one_of_many_is_told (void)
{
  WgFacts facts = make_whole ();
  facts.n_gpus = 4;
  expect (&facts, WG_TOPIC_GPU, WG_HEALTH_GOOD, "first of 4 GPUs");
  facts.gpu_run = (WgAttempt){ .failure = "The GPU is out of memory." };
  expect (&facts, WG_TOPIC_GPU, WG_HEALTH_GAP, "out of memory");
  facts.n_gpus = 0;
  expect (&facts, WG_TOPIC_GPU, WG_HEALTH_GAP, "switched off");
  facts.visible_devices = "-1";
  expect (&facts, WG_TOPIC_GPU, WG_HEALTH_GAP, "is “-1”");
}

static void
test_each_missing_part_of_cuda_is_told (void)
{
  WgFacts facts = make_whole ();
  facts.has_cublas = facts.has_headers = facts.has_host_compiler = FALSE;
  expect (&facts, WG_TOPIC_CUBLAS, WG_HEALTH_GAP, "Install it");
  expect (&facts, WG_TOPIC_NVRTC, WG_HEALTH_GAP, "cuda_fp16.h");
  expect (&facts, WG_TOPIC_NVCC, WG_HEALTH_GAP, "g++");
  facts.nvcc_version = 11080;
  expect (&facts, WG_TOPIC_NVCC, WG_HEALTH_GAP, "11.8, in /cuda/bin.\nOnly whole programs");
  facts.nvcc_version = 0;
  expect (&facts, WG_TOPIC_NVCC, WG_HEALTH_GAP, "does not run");
  facts.nvcc_path = NULL;
  expect (&facts, WG_TOPIC_NVCC, WG_HEALTH_GAP, "not found");

  facts.compiling = (WgAttempt){ .failure = "no builtins" };
  expect (&facts, WG_TOPIC_NVRTC, WG_HEALTH_BROKEN, "It said: no builtins");
  facts.nvrtc_version = 0;
  expect (&facts, WG_TOPIC_NVRTC, WG_HEALTH_BROKEN, "'nvidia-nvvm==13.0.*'");
  facts.built_major = 12;
  expect (&facts, WG_TOPIC_NVRTC, WG_HEALTH_BROKEN, "-cu12");
  g_autofree char *text = wg_advice_format (&facts);
  wg_assert_contains (text, "No kernel can run");
}

static void
test_each_lack_of_gl_is_told (void)
{
  WgFacts facts = make_whole ();
  facts.graphics = WG_GRAPHICS_NOT_BUILT;
  expect (&facts, WG_TOPIC_GL, WG_HEALTH_ABSENT, "without its window");
  facts.graphics = WG_GRAPHICS_FAILED;
  expect (&facts, WG_TOPIC_GL, WG_HEALTH_GAP, "draws without OpenGL");
  facts.graphics = WG_GRAPHICS_SOFTWARE;
  expect (&facts, WG_TOPIC_GL, WG_HEALTH_GAP, "The processor does the drawing");
  facts.graphics = WG_GRAPHICS_NO_DISPLAY;
  expect (&facts, WG_TOPIC_GL, WG_HEALTH_GAP, "ssh -X");
  facts.platform = WG_PLATFORM_WSL2;
  expect (&facts, WG_TOPIC_GL, WG_HEALTH_GAP, "WSLg");
}

static void
test_failed_interop_is_put_down_to_its_cause (void)
{
  WgFacts facts = make_whole ();
  facts.interop = (WgAttempt){ .failure = "another device" };
  expect (&facts, WG_TOPIC_INTEROP, WG_HEALTH_GAP, "several NVIDIA GPUs");
  facts.gl_is_nvidia = FALSE;
  facts.has_other_card = TRUE;
  expect (&facts, WG_TOPIC_INTEROP, WG_HEALTH_GAP, "__NV_PRIME_RENDER_OFFLOAD=1");
  facts.graphics = WG_GRAPHICS_SOFTWARE;
  expect (&facts, WG_TOPIC_INTEROP, WG_HEALTH_GAP, "use a display that the NVIDIA GPU drives");
  facts.platform = WG_PLATFORM_WSL2;
  expect (&facts, WG_TOPIC_INTEROP, WG_HEALTH_GAP, "WSL 2 has no interop");
}

static void
test_missing_ffmpeg_is_told (void)
{
  WgFacts facts = make_whole ();
  facts.ffmpeg_path = NULL;
  expect (&facts, WG_TOPIC_FFMPEG, WG_HEALTH_GAP, "apt install ffmpeg");
}

static void
test_this_computer_is_found_as_it_is (void)
{
  g_auto (WgTestCommand) command = wg_test_command ("doctor", NULL);
  g_assert_cmpint (command.status, ==, 0);
  wg_assert_contains (command.output, "✓ NVRTC");
  wg_assert_contains (command.output, WG_HAS_WINDOW ? "There is no display." : "without its window");
  wg_assert_contains (command.output,
                      wg_cuda_get_device (NULL) != NULL ? "✓ GPU" : "Kernels run in the simulator");
}

int
main (int argc, char **argv)
{
  g_unsetenv ("DISPLAY");
  g_setenv ("GDK_BACKEND", "x11", TRUE);
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/doctor/a-whole-computer-needs-no-advice", test_a_whole_computer_needs_no_advice);
  g_test_add_func ("/doctor/having-no-gpu-is-no-fault", test_having_no_gpu_is_no_fault);
  g_test_add_func ("/doctor/a-missing-driver-is-explained-for-each-system",
                   test_a_missing_driver_is_explained_for_each_system);
  g_test_add_func ("/doctor/an-older-driver-needs-cuda-12", test_an_older_driver_needs_cuda_12);
  g_test_add_func ("/doctor/an-older-gpu-needs-cuda-12", test_an_older_gpu_needs_cuda_12);
  g_test_add_func ("/doctor/a-gpu-that-is-hidden-busy-or-one-of-many-is-told",
                   test_a_gpu_that_is_hidden_busy_or_one_of_many_is_told);
  g_test_add_func ("/doctor/each-missing-part-of-cuda-is-told", test_each_missing_part_of_cuda_is_told);
  g_test_add_func ("/doctor/each-lack-of-gl-is-told", test_each_lack_of_gl_is_told);
  g_test_add_func ("/doctor/failed-interop-is-put-down-to-its-cause",
                   test_failed_interop_is_put_down_to_its_cause);
  g_test_add_func ("/doctor/missing-ffmpeg-is-told", test_missing_ffmpeg_is_told);
  g_test_add_func ("/doctor/this-computer-is-found-as-it-is", test_this_computer_is_found_as_it_is);
  return g_test_run ();
}
