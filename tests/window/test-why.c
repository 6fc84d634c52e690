/* The Why page, in the real window, with real estimates. */
#include "gpu/model/estimate-words.h"
#include "tests/charts/fixtures.h"
#include "tests/support/support.h"
#include "tests/window/driver.h"
#include "ui/charts/why.h"
#include "ui/views/base/timeline.h"
#include "ui/widgets/device-menu.h"
#include "ui/widgets/editor/code-view.h"
#include "ui/widgets/editor/cost-gutter.h"
#include "ui/widgets/timing/chart-card.h"

#define ATOMIC_LINE 4

/* Every thread updates one of two addresses. */
static const char queueing[] = "__global__ void sum(const int *in, int *total)\n"
                               "{\n"
                               "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                               "  atomicAdd(total + (in[i] & 1), in[i] < 5 ? 1 : in[i]);\n"
                               "}\n"
                               "// launch: grid=256 block=256\n"
                               "// args: in=i32[65536]:random total=i32[2]:zeros\n";

/* One block does it all, in a loop that works with any grid. */
static const char lonely[] = "__global__ void twice(const float *in, float *out, int n)\n"
                             "{\n"
                             "  int step = gridDim.x * blockDim.x;\n"
                             "  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += step)\n"
                             "    out[i] = 2 * in[i];\n"
                             "}\n"
                             "// launch: grid=1 block=128\n"
                             "// args: in=f32[131072]:random out=f32[131072]:out n=131072\n";

static const char sized[] = "__global__ void fill(int *out) { out[blockIdx.x * 32 + threadIdx.x] = 1; }\n"
                            "// let: N=32\n"
                            "// launch: grid=N/32 block=32\n"
                            "// args: out=i32[N]:out\n"
                            "// sizes: N=4096\n";

static WgChartView *
get_view (WgWindow *window)
{
  return wg_chart_card_get_view (WG_CHART_CARD (driver_find (window, "own_card")));
}

static const WgReport *
get_report (WgWindow *window)
{
  return wg_run_controller_get_fresh_report (wg_window_get_runs (window));
}

static gboolean
says (WgWindow *window, const char *part)
{
  driver_settle (window);
  driver_settle (window);
  return fixture_find_label (wg_chart_view_get_scene (get_view (window)), part) != NULL;
}

/* @source, unless it is NULL, takes the place of the kernel's text. */
static WgWindow *
open_why (const char *kernel, const char *source)
{
  WgWindow *window = driver_open (kernel);

  if (source != NULL) {
    g_autofree char *path = wg_test_write ("mine.cu", source, -1);
    g_autoptr (GFile) file = g_file_new_for_path (path);

    wg_window_open (window, file);
  }
  driver_activate (window, "launch.engine::sim");
  driver_activate (window, "view.page::timing");
  g_assert_true (says (window, ""));
  return window;
}

static void
press (WgWindow *window, const char *label)
{
  GtkWidget *button = gtk_widget_get_first_child (GTK_WIDGET (get_view (window)));

  while (button != NULL &&
         !(gtk_widget_get_mapped (button) && g_str_equal (gtk_button_get_label (GTK_BUTTON (button)), label)))
    button = gtk_widget_get_next_sibling (button);
  g_assert_nonnull (button);
  g_signal_emit_by_name (button, "clicked");
  driver_settle (window);
}

static double
get_share (WgWindow *window, uint32_t line)
{
  GtkWidget *source = driver_find (driver_find (window, "WgSourcePane"), "source");

  return wg_cost_gutter_get_share (WG_COST_GUTTER (driver_find (source, "WgCostGutter")), line);
}

static void
test_timing_opens_on_the_limit (void)
{
  WgWindow *window = open_why ("vector-add", queueing);
  g_autofree char *time = wg_estimate_format_ms (get_report (window)->estimate->ms);
  g_autofree char *marked = g_strconcat ("≈ ", time, NULL);

  g_assert_true (says (window, "Atomic updates queue"));
  g_assert_true (says (window, "atomicAdd(total"));
  g_assert_true (says (window, marked));
  g_assert_true (driver_shows (driver_find (window, "WgSummaryPanel"), marked));

  driver_activate (window, "win.copy-image");
  WAIT_UNTIL (driver_shows (window, "Image copied"));
  driver_close (window);
}

static void
test_costs_are_beside_the_source_only_here (void)
{
  WgWindow *window = open_why ("vector-add", queueing);
  WgCodeView *source = WG_CODE_VIEW (driver_find (driver_find (window, "WgSourcePane"), "source"));

  g_assert_true (driver_shows (window, "__global__"));
  g_assert_true (driver_shows (window, "estimated share of the time"));
  g_assert_cmpfloat (get_share (window, ATOMIC_LINE), >, 0.5);
  wg_assert_contains (wg_code_view_get_note (source, ATOMIC_LINE), "an estimated");

  g_signal_emit_by_name (source, "line-chosen", ATOMIC_LINE);
  WAIT_UNTIL (driver_shows (window, "Line 4: an estimated"));

  driver_activate (window, "win.show-source");
  driver_settle (window);
  g_assert_false (driver_shows (window, "__global__"));
  driver_activate (window, "source.show");
  g_assert_true (says (window, "Atomic updates queue"));
  g_assert_true (gtk_widget_is_focus (GTK_WIDGET (source)));

  g_object_set (driver_find (window, "WgTimingPage"), "kind", "compare", NULL);
  driver_settle (window);
  g_assert_false (driver_shows (window, "__global__"));

  driver_activate (window, "view.page::mapping");
  driver_settle (window);
  g_assert_true (driver_shows (window, "__global__"));
  g_assert_false (driver_shows (window, "estimated share of the time"));
  g_assert_cmpfloat (get_share (window, ATOMIC_LINE), ==, 0);
  driver_close (window);
}

static void
test_show_me_leads_to_the_line (void)
{
  WgWindow *window = open_why ("vector-add", queueing);
  WgPlayback *playback = wg_window_get_playback (window);

  press (window, "Show Me");
  g_assert_cmpuint (wg_playback_get_page (playback), ==, wg_memory_view.page);
  g_assert_cmpuint (wg_playback_get_view (playback)->selection.location.line, ==, ATOMIC_LINE);
  g_assert_cmpint (
      wg_timeline_find_event (wg_playback_get_stage (playback), wg_playback_get_view (playback))->kind, ==,
      WG_EVENT_ATOMIC);
  driver_close (window);
}

static void
test_try_it_sets_a_faster_launch (void)
{
  WgWindow *window = open_why ("vector-add", lonely);
  g_autoptr (WgEstimate) before = wg_estimate_ref (get_report (window)->estimate);
  const WgRemedy *remedy = &g_array_index (before->remedies, WgRemedy, 0);

  g_assert_cmpuint (before->remedies->len, >, 0);
  g_assert_true (remedy->has_launch);
  press (window, "Try It");
  g_assert_true (wg_dim3_equal (get_report (window)->grid, remedy->grid));
  g_assert_true (wg_dim3_equal (get_report (window)->block, remedy->block));
  g_assert_cmpfloat (get_report (window)->estimate->ms, <, before->ms / 2);
  g_assert_true (says (window, wg_estimate_get_headline (get_report (window)->estimate)));
  driver_close (window);
}

static void
test_a_small_launch_offers_the_large_size (void)
{
  WgWindow *window = open_why ("vector-add", sized);

  g_assert_true (says (window, "The launch takes longer"));
  press (window, "Try It");
  g_assert_cmpuint (get_report (window)->grid.x, ==, 128);
  g_assert_false (says (window, "made for pictures"));
  driver_close (window);
}

static void
test_mistakes_come_first (void)
{
  WgWindow *window = open_why ("cases/tile-missing-second-barrier.cu", NULL);

  g_assert_true (says (window, "Mistakes Come First"));
  g_assert_false (driver_shows (window, "Estimated time"));
  g_assert_false (driver_shows (window, "estimated share"));

  wg_document_set_source (wg_window_get_document (window), "this does not compile");
  g_assert_true (says (window, "No Run to Explain"));
  driver_close (window);
}

static void
test_a_profile_sets_the_device_while_its_file_lasts (void)
{
  g_autoptr (GBytes) builtin = g_resources_lookup_data ("/org/warpglass/devices/t4", 0, NULL);
  g_autoptr (GString) text = g_string_new (g_bytes_get_data (builtin, NULL));
  g_assert_cmpuint (g_string_replace (text, "NVIDIA T4", "GPU of the <lab>", 0), >, 0);
  g_autofree char *path = wg_test_write ("lab.ini", text->str, -1);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GKeyFile) work = g_key_file_new ();
  WgWindow *window = open_why ("vector-add", NULL);

  wg_device_menu_open_profile (GTK_WIDGET (window), file);
  g_assert_true (says (window, "An estimate for the GPU of the <lab>"));

  wg_window_capture (window, work);
  driver_activate (window, "launch.device::a100");
  g_assert_true (wg_window_restore (window, work, NULL));
  g_assert_true (says (window, "GPU of the <lab>"));

  g_assert_true (g_file_delete (file, NULL, NULL));
  g_assert_true (wg_window_restore (window, work, NULL));
  g_assert_true (says (window, "An estimate for the NVIDIA H100"));
  driver_close (window);
}

static void
test_a_file_that_is_no_profile_changes_nothing (void)
{
  WgWindow *window = driver_open ("vector-add");
  g_autofree char *path = wg_test_write ("notes.ini", "These are no limits.\n", -1);
  g_autoptr (GFile) file = g_file_new_for_path (path);

  wg_device_menu_open_profile (GTK_WIDGET (window), file);
  WAIT_UNTIL (driver_shows (window, "notes.ini"));
  g_assert_null (wg_document_get_setup (wg_window_get_document (window))->profile);
  driver_close (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  if (!driver_init ())
    return driver_skip_all ();

  g_test_add_func ("/why/timing-opens-on-the-limit", test_timing_opens_on_the_limit);
  g_test_add_func ("/why/costs-are-beside-the-source-only-here", test_costs_are_beside_the_source_only_here);
  g_test_add_func ("/why/show-me-leads-to-the-line", test_show_me_leads_to_the_line);
  g_test_add_func ("/why/try-it-sets-a-faster-launch", test_try_it_sets_a_faster_launch);
  g_test_add_func ("/why/a-small-launch-offers-the-large-size", test_a_small_launch_offers_the_large_size);
  g_test_add_func ("/why/mistakes-come-first", test_mistakes_come_first);
  g_test_add_func ("/why/a-profile-sets-the-device-while-its-file-lasts",
                   test_a_profile_sets_the_device_while_its_file_lasts);
  g_test_add_func ("/why/a-file-that-is-no-profile-changes-nothing",
                   test_a_file_that_is_no_profile_changes_nothing);
  return driver_run_tests ();
}
