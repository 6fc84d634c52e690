/* How the charts show estimates and keep them apart from measurements; the Roofline; the lengths of bars. */
#include "tests/charts/fixtures.h"

#include "ui/charts/chart-file.h"
#include "ui/charts/csv.h"
#include "ui/scene/palette.h"

#include <math.h>

/* The cells of the first hue, filled or outlined, in the order in which they are drawn. */
static GArray *
list_bars (const WgScene *scene)
{
  GArray *bars = g_array_new (FALSE, FALSE, sizeof (WgCell));
  WgColour hue = wg_palette_get (&(WgViewport){ 0 })->hues[0];

  for (guint i = 0; i < scene->items->len; i++) {
    const WgItem *item = &g_array_index (scene->items, WgItem, i);

    if (item->kind == WG_ITEM_CELL && (item->cell.fill == hue || item->cell.stroke == hue))
      g_array_append_val (bars, item->cell);
  }
  return bars;
}

static const WgCell *
get_bar (const GArray *bars, guint index)
{
  g_assert_cmpuint (index, <, bars->len);
  return &g_array_index (bars, WgCell, index);
}

static const WgHit *
get_hit (const WgScene *scene, guint index)
{
  g_assert_cmpuint (index, <, scene->hits->len);
  return &g_array_index (scene->hits, WgHit, index);
}

static gboolean
has_level_line (const WgScene *scene, float from_x, float to_x)
{
  for (guint i = 0; i < scene->items->len; i++) {
    const WgItem *item = &g_array_index (scene->items, WgItem, i);

    if (item->kind == WG_ITEM_CURVE && fabsf (item->curve.points[0].x - from_x) < 0.1F &&
        fabsf (item->curve.points[3].x - to_x) < 0.1F)
      return TRUE;
  }
  return FALSE;
}

static void
test_estimates_are_the_default_and_are_marked (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  fixture_add_estimated (reports, "Global", 8.04)->estimate->limit = WG_PART_ATOMICS;
  fixture_add_estimated (reports, "Private", 2.01);
  g_autoptr (WgScene) scene = fixture_draw ((WgChart){ .reports = reports, .title = "Mine" });
  g_autoptr (GArray) bars = list_bars (scene);
  WgRect slow = get_bar (bars, 0)->rect;

  g_assert_cmpfloat_with_epsilon (slow.width / get_bar (bars, 1)->rect.width, 4, 0.001);
  g_assert_cmpint (get_bar (bars, 0)->pattern, ==, WG_HATCHING_LINES);
  g_assert_true (has_level_line (scene, slow.x + 0.8F * slow.width, slow.x + 1.25F * slow.width));
  assert_says (scene, "Estimated, not measured");
  assert_says (scene, "≈ 8 ms");
  assert_says (scene, "≈ 4×");
  assert_says (scene, "Limit: Atomics");
  assert_says (scene, "Estimated for the Test GPU");
  assert_never_says (scene, "published figures");
  g_assert_nonnull (strstr (get_hit (scene, 1)->target.tooltip, "Estimated Time: ≈ 2 ms"));
  g_assert_nonnull (strstr (get_hit (scene, 1)->target.tooltip, "1.6 ms to 2.5 ms"));

  g_autoptr (WgScene) counts = fixture_draw ((WgChart){ .reports = reports, .measure = WG_MEASURE_SECTORS });
  assert_says (counts, "counts, not times");
  assert_never_says (counts, "≈");
}

static void
test_every_kind_marks_its_estimates (void)
{
  static const WgChartKind kinds[] = { WG_CHART_COMPARE, WG_CHART_SWEEP, WG_CHART_SHAPES, WG_CHART_ROOFLINE };
  g_autoptr (GPtrArray) reports = fixture_list_new ();

  for (guint i = 1; i <= 2; i++) {
    WgReport *report = fixture_add_estimated (reports, "Add", i);

    report->block.x *= i;
    report->estimate->calibrated = FALSE;
  }

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++) {
    g_autoptr (WgScene) scene = fixture_draw ((WgChart){ .reports = reports, .kind = kinds[i] });

    assert_says (scene, "Estimated, not measured");
    assert_says (scene, kinds[i] == WG_CHART_ROOFLINE ? "≈ 1 TFLOP/s" : "≈ 2 ms");
    assert_says (scene, "scaled from its published figures");
  }

  g_autofree char *emptiness =
      wg_chart_explain_emptiness (&(WgChart){ .reports = reports, .kind = WG_CHART_TIMELINE });
  g_assert_nonnull (strstr (emptiness, "Only a GPU"));
}

static void
test_rates_follow_from_the_estimate (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  WgReport *report = fixture_add_estimated (reports, "Copy", 2);

  /* 1e8 bytes and 2e9 operations in 2 ms. The operations would take 0.2 ms at their peak. */
  WgReading bandwidth = wg_measure_read_best (WG_MEASURE_BANDWIDTH, report);
  g_assert_true (bandwidth.known && bandwidth.estimated);
  g_assert_cmpfloat_with_epsilon (bandwidth.value, 50e9, 1);
  g_assert_cmpfloat_with_epsilon (bandwidth.low, 40e9, 1);
  g_assert_cmpfloat_with_epsilon (wg_measure_read_best (WG_MEASURE_PEAK_SHARE, report).value, 10, 1e-9);
  g_assert_false (wg_measure_read (WG_MEASURE_BANDWIDTH, report).known);

  WgChart chart = { .reports = reports, .measure = WG_MEASURE_BANDWIDTH };
  g_autoptr (WgScene) counted = fixture_draw (chart);
  assert_says (counted, "≈ 50 GB/s");
  assert_says (counted, "the work that the estimate counts");

  report->work_bytes = 2.468e7;
  g_autoptr (WgScene) declared = fixture_draw (chart);
  assert_says (declared, "≈ 12 GB/s");
  assert_never_says (declared, "the work that the estimate counts");
}

static void
test_an_estimate_is_never_held_against_a_measurement (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  fixture_give_estimate (fixture_add_timed (reports, "Naive", 6), 5);
  fixture_add_timed (reports, "Tiled", 2);
  WgReport *naive = fixture_add_estimated (reports, "Naive", 7);
  g_autoptr (WgScene) one = fixture_draw ((WgChart){ .reports = reports, .baseline = naive });
  g_autoptr (GArray) bars = list_bars (one);

  g_assert_cmpint (get_bar (bars, 0)->pattern, ==, WG_HATCHING_NONE);
  g_assert_cmpint (get_bar (bars, 2)->pattern, ==, WG_HATCHING_LINES);
  assert_says (one, "Partly estimated");
  assert_says (one, "Naive, estimated");
  assert_says (one, "6.00 ms");
  assert_says (one, "3.00×");
  assert_never_says (one, "≈ 5 ms");
  assert_never_says (one, "3.50×");
  assert_never_says (one, "0.86×");
  assert_never_says (one, "amount of work");

  fixture_add_estimated (reports, "Tiled", 1.75);
  g_autoptr (WgScene) two = fixture_draw ((WgChart){ .reports = reports });
  assert_says (two, "≈ 4×");
  assert_says (two, "Estimated speed-up against “Naive, estimated”");

  g_autoptr (WgScene) estimates =
      fixture_draw ((WgChart){ .reports = reports, .measure = WG_MEASURE_ESTIMATE });
  assert_says (estimates, "≈ 5 ms");
  assert_says (estimates, "No estimate");
  assert_never_says (estimates, "6.00 ms");
  assert_never_says (estimates, "CUDA events");
}

static void
test_no_line_joins_an_estimate_to_a_measurement (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  wg_constant_list_set (fixture_add_timed (reports, "Add", 1)->constants, "N", 100);
  wg_constant_list_set (fixture_add_estimated (reports, "Add", 2)->constants, "N", 200);
  g_autoptr (WgScene) scene = fixture_draw ((WgChart){ .reports = reports, .kind = WG_CHART_SWEEP });

  assert_says (scene, "Nothing Swept Yet");
}

static void
test_a_run_without_an_estimate_gets_its_reason (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  fixture_add_counted (reports, "Spinning")->why_no_estimate = g_strdup ("Its blocks wait for each other.");
  g_autoptr (WgScene) alone = fixture_draw ((WgChart){ .reports = reports });
  g_autofree char *emptiness =
      wg_chart_explain_emptiness (&(WgChart){ .reports = reports, .measure = WG_MEASURE_ESTIMATE });
  assert_says (alone, "counts, not times");
  g_assert_cmpstr (emptiness, ==, "Its blocks wait for each other.");

  fixture_add_estimated (reports, "Plain", 1);
  fixture_add_error (fixture_add_estimated (reports, "Racy", 0.25), WG_FINDING_WRONG_RESULT, "c[3] differs");
  fixture_add_error (fixture_add_counted (reports, "Huge"), WG_FINDING_INVALID_LAUNCH, "too many threads");
  g_autoptr (WgScene) scene = fixture_draw ((WgChart){ .reports = reports });
  g_autoptr (GArray) bars = list_bars (scene);

  g_assert_cmpuint (bars->len, ==, 1);
  assert_says (scene, "Its blocks wait for each other.");
  assert_says (scene, "c[3] differs");
  assert_says (scene, "too many threads");
  assert_never_says (scene, "250 µs");
}

static void
test_estimates_have_columns_of_their_own (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  fixture_add_estimated (reports, "a", 2);
  fixture_add_counted (reports, "b")->why_no_estimate = g_strdup ("=1, \"x\"");
  g_autoptr (GString) table = wg_csv_format (reports);
  g_auto (GStrv) rows = g_strsplit (table->str, "\r\n", -1);

  g_assert_true (g_str_has_suffix (
      rows[0],
      ",warps_per_sm,estimate_ms,estimate_low_ms,estimate_high_ms,estimate_gb_per_s,estimate_gflop_per_s,"
      "estimate_percent_of_peak,estimate_limit,estimate_device,estimate_calibrated,why_no_estimate"));
  g_assert_cmpstr (
      rows[1], ==,
      "\"a\",\"a\",\"sim\",\"Test GPU\",\"ok\",,,8,1,1,16,16,1,\"a\",,,,,,,,,,\"yes\",8,0,100,0,0,0,0,0,"
      "2,1.6,2.5,50,1000,10,\"device-memory\",\"Test GPU\",\"yes\",");
  g_assert_true (g_str_has_suffix (rows[2], ",0,,,,,,,,,,\"'=1, \"\"x\"\"\""));
}

static void
test_tiling_moves_a_kernel_to_the_right (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  fixture_add_estimated (reports, "Naive", 2);
  WgReport *tiled = fixture_add_timed (reports, "Tiled", 0.5);
  fixture_give_estimate (tiled, 1)->bytes.l1 = 2.5e8;
  tiled->work_flops = tiled->work_bytes = 0;
  fixture_add_estimated (reports, "Copy", 1)->estimate->flops = 0;
  g_autoptr (WgScene) scene = fixture_draw ((WgChart){ .reports = reports, .kind = WG_CHART_ROOFLINE });

  g_assert_cmpuint (scene->hits->len, ==, 2);
  g_assert_true (g_str_has_suffix (get_hit (scene, 0)->target.tooltip, "Operations a byte: 0.5"));
  g_assert_true (g_str_has_suffix (get_hit (scene, 1)->target.tooltip, "Operations a byte: 8"));
  g_assert_cmpfloat (get_hit (scene, 1)->rect.x, >, get_hit (scene, 0)->rect.x + 100);
  assert_says (scene, "Naive, estimated: ≈ 1 TFLOP/s");
  assert_says (scene, "Tiled: 4.00 TFLOP/s");
  assert_says (scene, "Device memory, 1000 GB/s");
  assert_says (scene, "L2 cache, 2000 GB/s");
  assert_says (scene, "L1 cache, 8000 GB/s");
  assert_says (scene, "from the caches");
  assert_says (scene, "no floating-point operations");
  assert_never_says (scene, "declared work");
}

static void
test_a_roof_between_close_ones_has_its_label (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  fixture_add_estimated (reports, "Naive", 2)->estimate->peak_bytes_per_s.l1 = 3e12;
  g_autoptr (WgScene) scene = fixture_draw ((WgChart){ .reports = reports, .kind = WG_CHART_ROOFLINE });

  assert_says (scene, "L2 cache, 2000 GB/s");
}

static void
test_a_roofline_without_estimates_says_what_is_declared (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  fixture_add_timed (reports, "Library", 1)->blocks_checked = 0;
  WgReport *sampled = fixture_add_timed (reports, "Sampled", 2);
  sampled->complete = FALSE;
  sampled->blocks_checked = 2;
  sampled->counters.global_load_sectors =
      7812500; /* of 32 bytes, in a quarter of the blocks: 1e9 bytes in all */
  g_autoptr (WgScene) scene = fixture_draw ((WgChart){ .reports = reports, .kind = WG_CHART_ROOFLINE });

  g_assert_true (g_str_has_suffix (get_hit (scene, 0)->target.tooltip, "Operations a byte: 20"));
  g_assert_true (g_str_has_suffix (get_hit (scene, 1)->target.tooltip, "Operations a byte: 2"));
  assert_says (scene, "“Library” is placed by its declared work");
  assert_says (scene, "In 1 run the operations are declared work");
  assert_never_says (scene, "L2 cache,");
  assert_never_says (scene, "≈");
}

static void
test_one_slow_bar_does_not_flatten_the_rest (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  fixture_add_timed (reports, "Slow", 300);
  fixture_add_timed (reports, "Good", 4);
  g_autoptr (WgScene) pair = fixture_draw ((WgChart){ .reports = reports });
  assert_never_says (pair, "broken bar");

  fixture_add_timed (reports, "Best", 2);
  g_autoptr (WgScene) scene = fixture_draw ((WgChart){ .reports = reports });
  g_autoptr (GArray) bars = list_bars (scene);
  g_assert_cmpfloat (get_bar (bars, 0)->rect.width, >, get_bar (bars, 1)->rect.width);
  g_assert_cmpfloat (get_bar (bars, 1)->rect.width, >, WG_SLIDE_WIDTH / 4);
  g_assert_cmpfloat_with_epsilon (get_bar (bars, 1)->rect.width / get_bar (bars, 2)->rect.width, 2, 0.001);
  assert_says (scene, "300 ms");
  assert_says (scene, "broken bar");

  g_autoptr (WgScene) linear = fixture_draw ((WgChart){ .reports = reports, .scale = WG_SCALE_LINEAR });
  g_autoptr (GArray) whole = list_bars (linear);
  g_assert_cmpfloat_with_epsilon (get_bar (whole, 0)->rect.width / get_bar (whole, 1)->rect.width, 75, 0.01);
}

static void
test_few_runs_fill_the_slide (void)
{
  static const WgChartKind kinds[] = { WG_CHART_COMPARE, WG_CHART_SHAPES };
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  fixture_add_estimated (reports, "Add", 1);
  fixture_add_estimated (reports, "Add", 2)->block.x = 32;

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++) {
    WgChartKind kind = kinds[i];
    g_autoptr (WgScene) scene = fixture_draw ((WgChart){ .reports = reports, .kind = kind });
    WgRect last = get_hit (scene, kind == WG_CHART_COMPARE ? 1 : 0)->rect;

    g_assert_cmpfloat (scene->height, ==, WG_SLIDE_HEIGHT);
    g_assert_cmpfloat (last.y + last.height, >, 0.75 * WG_SLIDE_HEIGHT);
    g_assert_cmpfloat (last.x + last.width, >, 0.9 * WG_SLIDE_WIDTH);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/estimates/estimates-are-the-default-and-are-marked",
                   test_estimates_are_the_default_and_are_marked);
  g_test_add_func ("/estimates/every-kind-marks-its-estimates", test_every_kind_marks_its_estimates);
  g_test_add_func ("/estimates/rates-follow-from-the-estimate", test_rates_follow_from_the_estimate);
  g_test_add_func ("/estimates/an-estimate-is-never-held-against-a-measurement",
                   test_an_estimate_is_never_held_against_a_measurement);
  g_test_add_func ("/estimates/no-line-joins-an-estimate-to-a-measurement",
                   test_no_line_joins_an_estimate_to_a_measurement);
  g_test_add_func ("/estimates/a-run-without-an-estimate-gets-its-reason",
                   test_a_run_without_an_estimate_gets_its_reason);
  g_test_add_func ("/estimates/estimates-have-columns-of-their-own",
                   test_estimates_have_columns_of_their_own);
  g_test_add_func ("/estimates/tiling-moves-a-kernel-to-the-right", test_tiling_moves_a_kernel_to_the_right);
  g_test_add_func ("/estimates/a-roofline-without-estimates-says-what-is-declared",
                   test_a_roofline_without_estimates_says_what_is_declared);
  g_test_add_func ("/estimates/one-slow-bar-does-not-flatten-the-rest",
                   test_one_slow_bar_does_not_flatten_the_rest);
  g_test_add_func ("/estimates/few-runs-fill-the-slide", test_few_runs_fill_the_slide);
  g_test_add_func ("/estimates/a-roof-between-close-ones-has-its-label",
                   test_a_roof_between_close_ones_has_its_label);
  return g_test_run ();
}
