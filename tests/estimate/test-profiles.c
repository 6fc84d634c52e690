/* Device profiles as files, and the fit of their costs. */
#include "gpu/jobs/calibration.h"
#include "gpu/model/profile.h"
#include "tests/estimate/estimates.h"

static char *
write_changed (const char *name, const char *old, const char *new)
{
  g_autofree char *clean = wg_profile_format (wg_device_find ("h200", NULL));
  g_autoptr (GString) text = g_string_new (clean);
  g_assert_cmpuint (g_string_replace (text, old, new, 0), >, 0);
  return wg_test_write (name, text->str, -1);
}

static void
assert_reads_as_built_in (const char *path)
{
  g_autoptr (GError) error = NULL;
  const WgDevice *device = wg_device_find (path, &error);
  g_assert_no_error (error);
  g_autofree char *found = wg_profile_format (device);
  g_autofree char *expected = wg_profile_format (wg_device_find ("h200", NULL));
  g_assert_cmpstr (found, ==, expected);
}

static void
test_as_people_save_it (void)
{
  g_autofree char *windows = write_changed ("windows.ini", "\n", " \r\n");
  g_autofree char *marked = write_changed ("marked.ini", "[Device]", "\xEF\xBB\xBF[Device]");
  assert_reads_as_built_in (windows);
  assert_reads_as_built_in (marked);
}

static void
test_damage_is_named (void)
{
  static const char *const changes[][3] = {
    { "SMs=132", "SMs=0", "“SMs”" },
    { "SMs=132", "SMs=many", "“SMs”" },
    { "Block=1024;1024;64;", "Block=1024;", "“Block”" },
    { "\nPass=", "\nPass=-", "“Pass”" },
    { "\nL2Latency=", "\nOther=", "“L2Latency”" },
    { "[Device]", "Device", "no device profile" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (changes); i++) {
    g_autoptr (GError) error = NULL;
    g_autofree char *path = write_changed ("damaged.ini", changes[i][0], changes[i][1]);
    g_assert_null (wg_device_find (path, &error));
    wg_assert_contains (error->message, changes[i][2]);
  }
}

/* Half as many SMs take twice as long over arithmetic. */
static void
test_profile_decides (void)
{
  const char *source = "// launch: grid=10560 block=256\n"
                       "// args: out=f32[2703360]:out n=4096\n"
                       "__global__ void k (float *out, int n) {\n"
                       "  float x = threadIdx.x;\n"
                       "  for (int i = 0; i < n; i++) x = x * x + 0.25f;\n"
                       "  out[blockIdx.x * 256 + threadIdx.x] = x;\n"
                       "}\n";
  g_autofree char *path = write_changed ("half.ini", "SMs=132", "SMs=66");
  g_autoptr (WgRun) half = wg_test_estimate (source, path);
  g_autoptr (WgRun) whole = wg_test_estimate (source, "h200");
  g_assert_true (half->report->estimate->calibrated);
  wg_assert_near (half->report->estimate->ms, 2 * whole->report->estimate->ms, 0.03);
}

/* After a change to the model, "warpglass calibrate --refit" makes them agree again. */
static void
test_costs_fit_their_benchmarks (void)
{
  const WgDevice *device = wg_device_find ("h200", NULL);
  WgCosts costs = *device->costs;
  g_assert_true (wg_calibration_fit (&costs, device, &(WgEngineOptions){ 0 }, NULL, NULL));
  for (WgCost cost = 0; cost < WG_N_COSTS; cost++) {
    g_test_message ("%s", wg_cost_get_key (cost));
    wg_assert_near (costs.of[cost], device->costs->of[cost], 0.05);
  }
}

static void
test_calibrate_refuses (void)
{
  g_autofree char *path = wg_test_write ("kept.ini", "kept", -1);
  g_auto (WgTestCommand) unnamed = wg_test_command ("calibrate", NULL);
  g_auto (WgTestCommand) unmeasured = wg_test_command ("calibrate", "--refit", "t4", "-o", path, NULL);
  g_autofree char *text = wg_test_read_file (path);
  g_assert_cmpint (unnamed.status, ==, 2);
  g_assert_cmpint (unmeasured.status, ==, 2);
  wg_assert_contains (unmeasured.errors, "no measured times");
  g_assert_cmpstr (text, ==, "kept");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/profiles/as-people-save-it", test_as_people_save_it);
  g_test_add_func ("/profiles/damage-is-named", test_damage_is_named);
  g_test_add_func ("/profiles/profile-decides", test_profile_decides);
  g_test_add_func ("/profiles/costs-fit-their-benchmarks", test_costs_fit_their_benchmarks);
  g_test_add_func ("/profiles/calibrate-refuses", test_calibrate_refuses);
  return g_test_run ();
}
