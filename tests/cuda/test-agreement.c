/* The GPU and the simulator leave the same maps, and paint the same pixels. */
#include "gpu/engine/sim/sim.h"
#include "gpu/jobs/library.h"
#include "tests/cuda/support.h"

/* Beyond this the simulator would make the test slow. */
#define MOST_THREADS (1U << 18)

static void
assert_same_map (const Outcome *real, const Outcome *simulated, WgMap map, uint32_t buffer)
{
  g_autoptr (GBytes) found = read_map (real, map, buffer);
  g_autoptr (GBytes) expected = read_map (simulated, map, buffer);

  if (!g_bytes_equal (found, expected))
    g_test_fail_printf ("map %d of %s differs", map, real->launch->arrays[buffer].array.name);
}

/* PTX leaves open the last bits of approximate functions, and the order of atomics. */
static void
assert_close_values (const Outcome *real, const Outcome *simulated, uint32_t buffer)
{
  const WgArray *array = &real->launch->arrays[buffer].array;
  g_autoptr (GBytes) found = read_map (real, WG_MAP_VALUES, buffer);
  g_autoptr (GBytes) expected = read_map (simulated, WG_MAP_VALUES, buffer);
  uint32_t bytes = wg_element_bytes (array->element);

  for (uint64_t i = 0; i < wg_array_count (array); i++) {
    uint64_t bits[2] = { 0 };
    memcpy (&bits[0], (const uint8_t *) g_bytes_get_data (found, NULL) + i * bytes, bytes);
    memcpy (&bits[1], (const uint8_t *) g_bytes_get_data (expected, NULL) + i * bytes, bytes);
    double a = wg_element_to_double (array->element, bits[0]);
    double b = wg_element_to_double (array->element, bits[1]);

    if (bits[0] != bits[1] && !(wg_element_is_float (array->element) && fabs (a - b) <= 1e-5 * fabs (b))) {
      g_test_fail_printf ("element %" G_GUINT64_FORMAT " of %s is %g, not %g", i, array->name, a, b);
      return;
    }
  }
}

static void
assert_same_errors (const WgReport *real, const WgReport *simulated)
{
  for (WgFindingKind kind = WG_FINDING_OUT_OF_BOUNDS; kind <= WG_FINDING_MISALIGNED; kind++)
    g_assert_cmpint (wg_report_has_finding (real, kind), ==, wg_report_has_finding (simulated, kind));

  for (uint32_t i = 0; i < real->findings->len; i++) {
    const WgFinding *finding = &g_array_index (real->findings, WgFinding, i);
    gboolean is_shared = FALSE;

    for (uint32_t j = 0; j < simulated->findings->len; j++) {
      const WgFinding *other = &g_array_index (simulated->findings, WgFinding, j);
      is_shared |= other->kind == finding->kind && other->array == finding->array &&
                   other->locations[0].line == finding->locations[0].line && other->count == finding->count;
    }
    if (!is_shared)
      g_test_fail_printf ("only the GPU says, %" G_GUINT64_FORMAT " times: %s", finding->count,
                          finding->message);
  }
}

static gboolean
depends_on_luck (const WgReport *report)
{
  for (WgFindingKind kind = WG_FINDING_SHARED_RACE; kind <= WG_FINDING_UNINITIALIZED_READ; kind++)
    if (wg_report_has_finding (report, kind))
      return TRUE;
  return FALSE;
}

static void
compare_engines (const char *kernel, const char *setting)
{
  g_autoptr (WgLaunch) launch = make_launch (kernel, setting);
  WgEngineOptions options = { .count_reads = TRUE, .time_limit_s = 30 };

  if (wg_dim3_volume (launch->block) > launch->device->max_block_threads)
    return;

  g_auto (Outcome) real = run_on (&wg_cuda, wg_launch_ref (launch), options);
  if (wg_dim3_volume (launch->grid) * wg_dim3_volume (launch->block) > MOST_THREADS)
    return;

  g_auto (Outcome) simulated = run_on (&wg_simulator, wg_launch_ref (launch), options);
  assert_same_errors (real.report, simulated.report);
  for (uint32_t i = 0; i < launch->n_buffers; i++) {
    assert_same_map (&real, &simulated, WG_MAP_WRITERS, i);
    assert_same_map (&real, &simulated, WG_MAP_READS, i);
    if (!depends_on_luck (simulated.report))
      assert_close_values (&real, &simulated, i);
  }
}

/* The faulty cases run in this one process among the good ones, so each shows that the last did no harm. */
static void
test_engines_agree (const void *kernel)
{
  if (!have_gpu ())
    return;

  compare_engines (kernel, NULL);
  if (g_path_is_absolute (kernel) || g_test_thorough ())
    compare_engines (kernel, "-G");
}

static void
assert_same_pixels (const Outcome *real, const Outcome *simulated, const WgLayer *layer)
{
  size_t count = (size_t) layer->width * layer->height;
  g_autofree uint32_t *found = g_new0 (uint32_t, count);
  g_autofree uint32_t *expected = g_new0 (uint32_t, count);
  g_autoptr (GError) error = NULL;

  wg_maps_paint (real->maps, layer, found, &error);
  g_assert_no_error (error);
  g_assert_true (wg_maps_paint (simulated->maps, layer, expected, NULL));
  g_assert_cmphex (expected[count / 2 + layer->width / 3], !=, 0);
  g_assert_cmpmem (found, count * sizeof *found, expected, count * sizeof *expected);
}

static void
test_pixels_agree (void)
{
  if (!have_gpu ())
    return;

  WgEngineOptions options = { .count_reads = TRUE };
  g_auto (Outcome) real = run_on (&wg_cuda, make_launch ("add", "N=203"), options);
  g_auto (Outcome) simulated = run_on (&wg_simulator, make_launch ("add", "N=203"), options);

  for (WgColouring colouring = WG_COLOURING_BLOCK; colouring <= WG_COLOURING_READS; colouring++) {
    for (uint32_t buffer = 0; buffer < 3; buffer++) {
      WgLayer dense = make_layer (&real, buffer, colouring, 77, 50);
      dense.shows_initial_values = TRUE;
      assert_same_pixels (&real, &simulated, &dense);

      WgLayer playing = make_layer (&real, buffer, colouring, 700, 500);
      playing.gap = 20;
      playing.plays = TRUE;
      playing.played = 60;
      playing.seed = 5;
      playing.boxes[playing.n_boxes++] = (WgLayerBox){ 10, 20, 30, 40, 0x80123456 };
      assert_same_pixels (&real, &simulated, &playing);
    }
  }

  WgLayer banded = make_layer (&real, 2, WG_COLOURING_BLOCK, 2500, 2000);
  assert_same_pixels (&real, &simulated, &banded);

  WgLayer patches = make_layer (&real, 2, WG_COLOURING_THREAD, 300, 200);
  patches.sample_bits = 3;
  assert_same_pixels (&real, &simulated, &patches);
}

static void
test_images_agree (void)
{
  if (!have_gpu ())
    return;

  g_auto (Outcome) real = run_on (&wg_cuda, make_launch ("image-blur", NULL), (WgEngineOptions){ 0 });
  g_auto (Outcome) simulated =
      run_on (&wg_simulator, make_launch ("image-blur", NULL), (WgEngineOptions){ 0 });

  for (uint32_t buffer = 0; buffer < 2; buffer++) {
    WgLayer layer = { .buffer = buffer,
                      .width = 480,
                      .height = 304,
                      .shows_initial_values = buffer == 0,
                      .count = (uint64_t) 76 * 120,
                      .columns = 120,
                      .columns_per_pixel = 0.25,
                      .rows_per_pixel = 0.25,
                      .colours.neutral = 0xFF808080,
                      .grid = { 8, 5, 1 },
                      .channels = 3,
                      .pixel_step = 3,
                      .channel_step = 1,
                      .high = 255,
                      .plays = TRUE,
                      .played = 21,
                      .progress = 100,
                      .marks_unwritten = buffer == 1 };
    assert_same_pixels (&real, &simulated, &layer);
  }
}

static void
add_kernel (const char *group, const char *kernel)
{
  g_autofree char *name = g_path_get_basename (kernel);
  g_autofree char *path = g_strdup_printf ("/cuda/engines-agree/%s/%s", group, name);

  g_test_add_data_func_full (path, g_strdup (kernel), test_engines_agree, g_free);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_autoptr (GPtrArray) cases = list_kernels ("cases");
  for (uint32_t i = 0; i < cases->len; i++)
    add_kernel ("cases", cases->pdata[i]);

  uint32_t n_builtins = 0;
  const WgBuiltin *builtins = wg_library_list (&n_builtins);
  for (uint32_t i = 0; i < n_builtins; i++)
    add_kernel ("built-in", builtins[i].name);

  g_test_add_func ("/cuda/pixels-agree", test_pixels_agree);
  g_test_add_func ("/cuda/images-agree", test_images_agree);
  return g_test_run ();
}
