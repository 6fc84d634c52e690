/* Jobs on another computer, which is this program again with the fake GPU. */
#include "gpu/base/error.h"
#include "gpu/remote/bounds.h"
#include "gpu/remote/remote.h"
#include "gpu/remote/request.h"
#include "gpu/remote/server.h"
#include "tests/support/fake-gpu.h"
#include "tests/support/support.h"

#include <unistd.h>

#define SERVER_OPTION "--be-the-server"
#define SIDE 64

#define RAMP                                                                                                 \
  "// let: N=1000\n// launch: grid=auto block=128\n// args: out=i32[N]:out n=N\n"                            \
  "__global__ void ramp(int *out, int n)\n"                                                                  \
  "{ int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) out[i] = 3 * i; }\n"

static WgJobOptions
get_options (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *quoted = g_shell_quote (program);
  g_autofree char *command = g_strconcat (quoted, " " SERVER_OPTION, NULL);
  return (WgJobOptions){ .skips_closer_look = TRUE,
                         .skips_estimate = TRUE,
                         .remote = wg_remote_get (command, NULL) };
}

static WgRun *
run_there (WgExperiment *experiment, WgJobOptions options)
{
  g_autoptr (GError) error = NULL;
  WgRun *run = wg_job_run (experiment, &options, NULL, &error);
  g_assert_no_error (error);
  return run;
}

static void
test_times_come_back (void)
{
  WgJobOptions options = get_options ();
  options.baseline = TRUE;
  g_autoptr (WgExperiment) experiment = wg_test_load ("matmul-tiled", NULL);
  g_autoptr (WgRun) run = run_there (experiment, options);

  g_assert_cmpint (run->report->engine, ==, WG_ENGINE_GPU);
  g_assert_cmpstr (run->launch->device->name, ==, "Fake GPU");
  g_assert_cmpint (run->report->reference, ==, WG_REFERENCE_MATCHES);
  g_assert_cmpfloat (run->report->timing->median_ms, ==, WG_FAKE_GPU_MEDIAN_MS);
  g_assert_cmpfloat (run->baseline->timing->median_ms, ==, WG_FAKE_GPU_MEDIAN_MS / 2);
}

static WgLayer
make_layer (const WgLaunch *launch, WgColouring colouring)
{
  uint64_t count = wg_array_count (&launch->arrays[0].array);
  return (WgLayer){ .width = SIDE,
                    .height = SIDE,
                    .colouring = colouring,
                    .count = count,
                    .columns = 100,
                    .columns_per_pixel = 100.0 / SIDE,
                    .rows_per_pixel = (double) count / 100 / SIDE,
                    .colours = { { 1, 2, 3, 4, 5, 6 }, { 0x10, 0x2000, 0x300000, 0x40, 0x5000 } },
                    .grid = { launch->grid.x, 1, 1 },
                    .high = 3.0 * (double) count };
}

/* A small buffer is copied and painted here, and a large one stays there. */
static void
test_maps_are_those_of_a_run_here (const void *size)
{
  uint32_t count = GPOINTER_TO_UINT (size);
  g_auto (WgSettings) settings = { 0 };
  wg_settings_set_constant (&settings, "N", count);
  g_autoptr (WgExperiment) experiment = wg_test_parse (RAMP, &settings);
  g_autoptr (WgRun) there = run_there (experiment, get_options ());
  g_autoptr (WgRun) here = wg_test_run_source (RAMP, &settings);

  int32_t values[4];
  g_assert_true (wg_maps_read (there->maps, WG_MAP_VALUES, (WgRegion){ 0, 5, 2, 2, 900 }, values, NULL));
  g_assert_cmpmem (values, sizeof values, ((int32_t[]){ 15, 18, 2715, 2718 }), sizeof values);
  g_assert_cmpfloat (wg_test_read (there, "out", count - 1), ==, 3.0 * (count - 1));

  for (WgColouring colouring = WG_COLOURING_BLOCK; colouring <= WG_COLOURING_VALUE; colouring++) {
    WgLayer layer = make_layer (here->launch, colouring);
    uint32_t expected[SIDE * SIDE];
    uint32_t painted[SIDE * SIDE];
    g_assert_true (wg_maps_paint (here->maps, &layer, expected, NULL));
    g_assert_true (wg_maps_paint (there->maps, &layer, painted, NULL));
    g_assert_cmpmem (painted, sizeof painted, expected, sizeof expected);
  }
}

static void
cancel_once_running (WgActivity activity, double fraction G_GNUC_UNUSED, void *cancellable)
{
  if (activity == WG_ACTIVITY_SIMULATING)
    g_cancellable_cancel (cancellable);
}

static void
test_a_stopped_job_leaves_the_connection (void)
{
  g_autoptr (WgExperiment) ramp = wg_test_parse (RAMP, NULL);
  g_autoptr (WgRun) before = run_there (ramp, get_options ());
  g_autoptr (WgExperiment) endless = wg_test_parse (
      "// launch: grid=2000000000 block=1024\n__global__ void wait() { for (volatile int i = 0; i < 99; i = i + 1); }",
      NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  WgJobOptions options = get_options ();
  options.engine = WG_ENGINE_SIMULATOR;
  options.run = (WgEngineOptions){ .progress = cancel_once_running, .user_data = cancellable };
  g_assert_null (wg_job_run (endless, &options, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpfloat (wg_test_read (before, "out", 7), ==, 21);
}

static void
test_the_next_job_connects_again (void)
{
  g_autoptr (WgExperiment) ramp = wg_test_parse (RAMP, NULL);
  g_autoptr (WgRun) before = run_there (ramp, get_options ());
  wg_remote_disconnect (get_options ().remote);

  g_autoptr (GError) error = NULL;
  g_assert_false (
      wg_maps_read (before->maps, WG_MAP_VALUES, (WgRegion){ 0, 0, 1, 1, 1 }, &(int32_t){ 0 }, &error));
  g_assert_error (error, WG_ERROR, WG_ERROR_CONNECTION);
  g_autoptr (WgRun) after = run_there (ramp, get_options ());
  g_assert_cmpfloat (wg_test_read (after, "out", 7), ==, 21);
}

static void
test_a_request_reads_no_file_of_the_servers (void)
{
  g_autofree char *header = wg_test_write ("private.cuh", RAMP, -1);
  g_autofree char *image = wg_test_write ("private.pgm", "P5 1 1 255\nx", -1);
  g_autofree char *path = wg_test_scratch_path ("sent.cu");
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *absolute =
      g_strdup_printf ("// launch: block=1\n// args: out=i32[1]:out n=1\n#include \"%s\"\n", header);
  g_autofree char *fill = g_strdup_printf (
      "// launch: grid=1 block=1\n// args: in=u8[1]:%s\n__global__ void k(char *in) {}", image);
  const char *sources[] = { absolute, fill };

  for (size_t i = 0; i < G_N_ELEMENTS (sources); i++) {
    g_autoptr (WgRun) allowed = wg_test_run_source (sources[i], NULL);
    g_autoptr (WgPack) pack = wg_pack_new ();
    wg_pack_add_text (pack, file, NULL, sources[i]);
    WgJobOptions options = { WG_ENGINE_SIMULATOR };
    g_autoptr (GVariant) request = g_variant_ref_sink (
        wg_request_make (wg_request_make_source (file, pack), NULL, &(WgSettings){ 0 }, &options));
    g_autoptr (GError) error = NULL;
    g_autoptr (WgExperiment) experiment = wg_request_read_experiment (request, &error);
    g_assert_null (experiment == NULL ? NULL : wg_job_run (experiment, &options, NULL, &error));
    wg_assert_contains (error->message, "came with");
  }
}

static void
test_indices_are_held_against_the_launch (void)
{
  g_autoptr (WgRun) run = wg_test_run_source (RAMP, NULL);
  const WgLaunch *launch = run->launch;
  const WgRegion outside[] = { { 1, 0, 1, 1, 1 },
                               { 0, 999, 2, 1, 2 },
                               { 0, 0, 1, 2, 1000 },
                               { 0, UINT64_MAX, 2, 1, 2 },
                               { 0, 0, 1, 3, (uint64_t) 1 << 63 },
                               { 0, 0, 1, UINT64_MAX, 0 } };
  g_assert_true (wg_bounds_admit_region (launch, run->maps, WG_MAP_VALUES, (WgRegion){ 0, 0, 1, 2, 999 }));
  g_assert_false (wg_bounds_admit_region (launch, run->maps, WG_MAP_BLOCK_RUNS, (WgRegion){ 0, 0, 1, 1, 1 }));
  for (size_t i = 0; i < G_N_ELEMENTS (outside); i++)
    g_assert_false (wg_bounds_admit_region (launch, run->maps, WG_MAP_VALUES, outside[i]));

  WgLayer layers[6];
  for (size_t i = 0; i < G_N_ELEMENTS (layers); i++)
    layers[i] = make_layer (launch, WG_COLOURING_BLOCK);
  layers[1].first = 1;
  layers[2].grid[0] = 0;
  layers[3].top = NAN;
  layers[4].n_boxes = WG_LAYER_MAX_BOXES + 1;
  layers[5].channels = layers[5].pixel_step = 3;
  for (size_t i = 0; i < G_N_ELEMENTS (layers); i++)
    g_assert_cmpint (wg_bounds_admit_layer (launch, &layers[i]), ==, i == 0);

  const WgWriter writers[] = { wg_writer_make (7, 127), wg_writer_make (8, 0), wg_writer_make (0, 128) };
  for (size_t i = 0; i < G_N_ELEMENTS (writers); i++)
    g_assert_cmpint (wg_bounds_admit_entries (launch, WG_MAP_WRITERS, &writers[i], 1), ==, i == 0);
  g_assert_false (wg_bounds_admit_entries (launch, WG_MAP_BLOCK_RUNS, &(WgBlockRun){ .start_rank = 8 }, 1));
}

int
main (int argc, char **argv)
{
  if (argc > 1 && g_str_equal (argv[1], SERVER_OPTION)) {
    WgFakeGpu gpu = wg_fake_gpu_make ();
    return wg_serve (STDIN_FILENO, STDOUT_FILENO, &gpu.engine, NULL) ? 0 : 1;
  }

  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/remote/times-come-back", test_times_come_back);
  g_test_add_data_func ("/remote/small-maps", GUINT_TO_POINTER (1000), test_maps_are_those_of_a_run_here);
  g_test_add_data_func ("/remote/large-maps", GUINT_TO_POINTER (600000), test_maps_are_those_of_a_run_here);
  g_test_add_func ("/remote/a-stopped-job-leaves-the-connection", test_a_stopped_job_leaves_the_connection);
  g_test_add_func ("/remote/the-next-job-connects-again", test_the_next_job_connects_again);
  g_test_add_func ("/remote/a-request-reads-no-file-of-the-servers",
                   test_a_request_reads_no_file_of_the_servers);
  g_test_add_func ("/remote/indices-are-held-against-the-launch", test_indices_are_held_against_the_launch);
  int status = g_test_run ();
  wg_remote_finish (get_options ().remote);
  return status;
}
