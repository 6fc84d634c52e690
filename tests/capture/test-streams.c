/* Where a program's calls are placed in time, and what its output says of its own test. */
#include "gpu/base/text.h"
#include "gpu/programs/execution.h"
#include "gpu/programs/own-test.h"
#include "tests/support/support.h"

#include <json-glib/json-glib.h>

#define N_PARTS 3
#define PART_BYTES (4 << 20)

/* The upload, the kernel and the download of each part of overlap.cu. */
typedef struct {
  WgCallPlacement up[N_PARTS];
  WgCallPlacement kernel[N_PARTS];
  WgCallPlacement down[N_PARTS];
  WgCallPlacement wait; /* cudaDeviceSynchronize */
} Parts;

static void
ignore_output (const char *bytes G_GNUC_UNUSED, size_t length G_GNUC_UNUSED, void *user_data G_GNUC_UNUSED)
{
}

static WgExecution *
run_overlap (const char *way, const WgDevice *device)
{
  g_autoptr (GFile) file =
      g_file_new_for_path (g_test_get_filename (G_TEST_DIST, "capture", "overlap.cu", NULL));
  g_autofree char *source = wg_text_load (file, WG_MAX_SOURCE_BYTES, NULL);
  g_autoptr (GError) error = NULL;
  WgExecution *execution = wg_execution_run (
      &(WgExecutionOptions){ file, source, .arguments = (const char *[]){ way, NULL },
                             .job = { WG_ENGINE_SIMULATOR, .profile = device, .skips_closer_look = TRUE },
                             .observer.printed = ignore_output },
      NULL, &error);
  g_assert_no_error (error);
  return execution;
}

static Parts
place_parts (const char *way, const WgDevice *device)
{
  g_autoptr (WgExecution) execution = run_overlap (way, device);
  Parts parts = { 0 };
  uint32_t part = 0;
  for (guint i = 0; i < execution->calls->len; i++) {
    const WgRuntimeCall *call = &g_array_index (execution->calls, WgRuntimeCall, i);
    if (call->placement.task == WG_TASK_UPLOAD)
      parts.up[part] = call->placement;
    else if (call->placement.task == WG_TASK_KERNEL)
      parts.kernel[part] = call->placement;
    else if (call->placement.task == WG_TASK_DOWNLOAD)
      parts.down[part++] = call->placement;
    else if (g_str_equal (call->name, "cudaDeviceSynchronize"))
      parts.wait = call->placement;
  }
  g_assert_cmpuint (part, ==, N_PARTS);
  for (part = 0; part < N_PARTS; part++) {
    g_assert_cmpfloat (parts.kernel[part].gpu.start_ms, >=, parts.up[part].gpu.end_ms);
    g_assert_cmpfloat (parts.down[part].gpu.start_ms, >=, parts.kernel[part].gpu.end_ms);
  }
  return parts;
}

static gboolean
overlap (WgCallPlacement a, WgCallPlacement b)
{
  return a.gpu.start_ms < b.gpu.end_ms && b.gpu.start_ms < a.gpu.end_ms;
}

static void
test_pinned_copies_overlap_but_share_their_engine (void)
{
  Parts parts = place_parts ("pinned", NULL);
  g_assert_cmpuint (parts.kernel[2].stream, ==, 3);
  g_assert_cmpint (parts.kernel[0].source, ==, WG_TIME_ESTIMATED);
  g_assert_cmpfloat (parts.up[1].gpu.start_ms, ==, parts.up[0].gpu.end_ms);
  g_assert_false (overlap (parts.down[0], parts.down[1]));
  g_assert_true (overlap (parts.kernel[0], parts.up[1]));
  g_assert_true (overlap (parts.kernel[0], parts.kernel[1]));
  g_assert_true (overlap (parts.down[0], parts.up[2]));
  g_assert_false (parts.down[2].host_waits);
  g_assert_cmpfloat (parts.wait.host.end_ms, ==, parts.down[2].gpu.end_ms);
}

static void
test_kernels_that_fill_the_gpu_take_turns (void)
{
  static WgDevice tiny;
  tiny = *wg_device_find (WG_DEFAULT_DEVICE, NULL);
  tiny.peak_f32_flops_per_s /= tiny.n_sms;
  tiny.n_sms = 1;
  tiny.max_sm_threads = 64;
  Parts parts = place_parts ("pinned", &tiny);
  g_assert_cmpfloat (parts.kernel[1].gpu.start_ms, ==, parts.kernel[0].gpu.end_ms);
  g_assert_true (overlap (parts.kernel[0], parts.up[1]));
}

static void
test_pageable_copies_hold_the_host_up (void)
{
  Parts parts = place_parts ("pageable", NULL);
  g_assert_true (parts.up[0].is_pageable && parts.up[0].host_waits);
  g_assert_cmpfloat (parts.up[1].gpu.start_ms, >=, parts.down[0].gpu.end_ms);
  double bytes_per_s = PART_BYTES / (parts.up[0].gpu.end_ms - parts.up[0].gpu.start_ms) * 1000;
  g_assert_cmpfloat (bytes_per_s, <, 20e9);
}

static void
test_the_default_stream_takes_turns_with_the_others (void)
{
  Parts parts = place_parts ("default", NULL);
  g_assert_cmpuint (parts.kernel[1].stream, ==, 0);
  g_assert_cmpfloat (parts.up[1].gpu.start_ms, ==, parts.kernel[0].gpu.end_ms);
  g_assert_cmpfloat (parts.kernel[1].gpu.start_ms, >=, parts.down[0].gpu.end_ms);
}

static void
test_a_stream_waits_for_an_event (void)
{
  Parts parts = place_parts ("events", NULL);
  g_assert_cmpfloat (parts.up[1].gpu.start_ms, ==, parts.down[0].gpu.end_ms);
  g_assert_false (parts.up[1].host_waits);
}

static void
test_the_report_has_the_placement (void)
{
  g_autoptr (WgExecution) execution = run_overlap ("pinned", NULL);
  g_autofree char *text = wg_execution_to_json (execution);
  g_autoptr (JsonNode) root = json_from_string (text, NULL);
  JsonArray *calls = json_object_get_array_member (json_node_get_object (root), "calls");
  guint index = 0;
  while (!json_object_has_member (json_array_get_object_element (calls, index), "gpu"))
    index++;

  JsonObject *call = json_array_get_object_element (calls, index);
  JsonObject *gpu = json_object_get_object_member (call, "gpu");
  g_assert_cmpint (json_object_get_int_member (call, "stream"), ==, 1);
  g_assert_cmpstr (json_object_get_string_member (gpu, "task"), ==, "upload");
  g_assert_cmpstr (json_object_get_string_member (gpu, "length"), ==, "estimated");
  g_assert_false (json_object_get_boolean_member (gpu, "pageable"));
  g_assert_cmpfloat (json_object_get_double_member (gpu, "start_ms"), ==,
                     json_object_get_double_member (json_object_get_object_member (call, "host"), "end_ms"));
}

static void
test_words_of_failure_are_told_from_their_denial (void)
{
  static const char *const failures[] = {
    "Test FAILED",
    "Result = FAIL",
    "Mismatch at index 0: 1 != 2",
    "mismatch: 0 != 1",
    "10 errors",
    "Errors: 100",
    "Test 0 failed",
    "0 passed, 3 failed",
    "0 passed 3 failed",
    "Results do not match!",
    "The solution is NOT correct",
    "[0] wrong value",
    "ERROR: arrays differ",
    "CUDA error: invalid argument",
    "Verification failure",
    "0 errors, 2 mismatches",
  };
  static const char *const others[] = {
    "Test PASSED",
    "0 errors",
    "12 passed, 0 failed",
    "No mismatches found",
    "Mismatches: 0",
    "failures = 0, skipped = 1",
    "0 of 12 tests failed",
    "0/12 failed",
    "Max error: 0.000012",
    "Error: 1.5e-07",
    "step 3 error: 0.5",
    "Completed without errors",
    "CUDA error: no error",
    "Failed: 0",
    "Failed tests: 0 of 4",
    "Number of incorrect elements: 0",
    "errors: 0 (0.00%)",
    "failsafe on",
    "Mismatched elements = 0 / 1024",
    "Checking for mismatches...",
  };
  for (size_t i = 0; i < G_N_ELEMENTS (failures); i++) {
    g_autofree char *output = g_strdup_printf ("0 errors\n  \033[31m%s\033[0m\r\nDone\n", failures[i]);
    g_autofree char *line = wg_output_find_failure (output);
    g_assert_cmpstr (line, ==, failures[i]);
  }
  for (size_t i = 0; i < G_N_ELEMENTS (others); i++) {
    g_autofree char *line = wg_output_find_failure (others[i]);
    g_assert_cmpstr (line, ==, NULL);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/streams/pinned-copies-overlap", test_pinned_copies_overlap_but_share_their_engine);
  g_test_add_func ("/streams/full-kernels-take-turns", test_kernels_that_fill_the_gpu_take_turns);
  g_test_add_func ("/streams/pageable-copies-hold-the-host-up", test_pageable_copies_hold_the_host_up);
  g_test_add_func ("/streams/the-default-stream-takes-turns",
                   test_the_default_stream_takes_turns_with_the_others);
  g_test_add_func ("/streams/a-stream-waits-for-an-event", test_a_stream_waits_for_an_event);
  g_test_add_func ("/streams/the-report-has-the-placement", test_the_report_has_the_placement);
  g_test_add_func ("/own-test/failure-is-told-from-its-denial",
                   test_words_of_failure_are_told_from_their_denial);
  return g_test_run ();
}
