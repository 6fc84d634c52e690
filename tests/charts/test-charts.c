/* What the charts show, say and leave out. */
#include "tests/charts/fixtures.h"

#include "ui/charts/axis.h"
#include "ui/charts/csv.h"
#include "ui/charts/factors.h"
#include "ui/scene/font.h"
#include "ui/scene/palette.h"

#include <math.h>

static gboolean
is_round (double number)
{
  double mantissa = number / pow (10, floor (log10 (number) + 1e-9));

  return fabs (mantissa - 1) < 1e-6 || fabs (mantissa - 2) < 1e-6 || fabs (mantissa - 5) < 1e-6;
}

static void
test_ticks_are_round_and_cover_the_data (void)
{
  WgAxis known = wg_axis_new_linear (0, 25.6, 7);
  g_assert_cmpuint (known.n_ticks, ==, 7);
  g_assert_cmpfloat (known.ticks[1], ==, 5);
  g_assert_cmpfloat (known.max, ==, 30);

  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  for (guint i = 0; i < 5000; i++) {
    double min = pow (10, g_rand_double_range (random, -9, 9));
    double max = min * pow (10, g_rand_double_range (random, 0, 9));
    guint most = g_rand_int_range (random, 3, 12);
    WgAxis linear = wg_axis_new_linear (0, max, most), log = wg_axis_new_log (min, max, most);

    g_assert_true (linear.n_ticks >= 2 && linear.n_ticks <= most && log.n_ticks >= 2 && log.n_ticks <= most);
    g_assert_true (linear.max >= max && log.min <= min && log.max >= max);
    g_assert_true (is_round (linear.ticks[1]));
    for (guint tick = 0; tick < log.n_ticks; tick++)
      g_assert_true (is_round (log.ticks[tick]) && log.ticks[tick] >= log.min && log.ticks[tick] <= log.max);
  }
}

static void
test_figures_have_three_digits_and_a_unit (void)
{
  static const struct {
    WgMeasure measure;
    double value;
    const char *text;
  } cases[] = {
    { WG_MEASURE_TIME, 0.0152399, "15.2 ms" },     { WG_MEASURE_TIME, 3.2e-6, "3.20 µs" },
    { WG_MEASURE_TIME, 0.9997, "1.00 s" },         { WG_MEASURE_TIME, 0.009996, "10.0 ms" },
    { WG_MEASURE_FLOPS, 51.7e12, "51.7 TFLOP/s" }, { WG_MEASURE_BANDWIDTH, 3.005e12, "3005 GB/s" },
    { WG_MEASURE_SECTORS, 9999, "9999" },          { WG_MEASURE_SECTORS, 1234567, "1.23 M" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *text = wg_measure_format (cases[i].measure, cases[i].value);
    g_assert_cmpstr (text, ==, cases[i].text);
  }
}

static void
test_runs_are_named_by_what_differs (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();

  wg_constant_list_set (fixture_add_counted (reports, "Product, naive")->constants, "N", 64);
  for (uint64_t tile = 16; tile <= 32; tile *= 2) {
    WgReport *report = fixture_add_counted (reports, "Product, tiled");

    wg_constant_list_set (report->constants, "N", 64);
    wg_constant_list_set (report->constants, "TILE", (int64_t) tile);
    report->block = (WgDim3){ tile, tile, 1 };
  }
  g_ptr_array_add (reports, wg_report_copy (reports->pdata[0]));

  g_autoptr (WgFactors) factors = wg_factors_new (reports);
  g_auto (GStrv) names = wg_factors_name_runs (factors);
  g_autofree char *shared = wg_factors_describe_shared (factors);
  g_assert_cmpstrv (
      names, ((const char *[]){ "Naive", "Tiled, TILE = 16", "Tiled, TILE = 32", "Naive, run 2", NULL }));
  g_assert_cmpstr (shared, ==, "N = 64");
}

static guint
list_bars (const WgScene *scene, float *lengths)
{
  guint count = 0;

  for (guint i = 0; i < scene->items->len; i++) {
    const WgItem *item = &g_array_index (scene->items, WgItem, i);

    if (item->kind == WG_ITEM_CELL && item->cell.fill == wg_palette_get (&(WgViewport){ 0 })->hues[0])
      lengths[count++] = item->cell.rect.width;
  }
  return count;
}

static void
test_bars_give_times_rates_and_speed_ups (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  WgReport *fast = fixture_add_timed (reports, "Fast", 0.5);
  WgReport *slow = fixture_add_timed (reports, "Slow", 2);
  fast->timing->fits_in_l2 = TRUE;
  g_autoptr (WgScene) scene = fixture_draw ((WgChart){ .reports = reports, .baseline = slow });
  float lengths[2];

  g_assert_cmpuint (list_bars (scene, lengths), ==, 2);
  g_assert_cmpfloat_with_epsilon (lengths[1] / lengths[0], 4, 0.001);
  assert_says (scene, "500 µs");
  assert_says (scene, "4.00× †");
  assert_says (scene, "† The buffers fit in the L2");
  assert_says (scene, "4.00 TFLOP/s, 40 % of peak");
  assert_says (scene, "Test GPU · CUDA 13.0 · CUDA events, L2 flushed, median of 3");
}

static void
test_only_equal_work_gets_a_speed_up (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  fixture_add_timed (reports, "Small", 1)->work_flops = 1e6;
  fixture_add_timed (reports, "Slow", 8);
  WgReport *fast = fixture_add_timed (reports, "Fast", 2);
  g_autoptr (WgScene) times = fixture_draw ((WgChart){ .reports = reports, .current = fast });

  assert_says (times, "Speed-up against “Slow”");
  assert_says (times, "4.00×");
  assert_never_says (times, "8.00×");
  assert_says (times, "another amount of work");

  fixture_add_timed (reports, "Slow", 3)->work_flops = 1e6;
  g_autoptr (WgScene) sizes = fixture_draw ((WgChart){ .reports = reports, .current = fast });
  assert_says (sizes, "3.00×");
  assert_says (sizes, "at its own size");

  g_autoptr (WgScene) rates = fixture_draw ((WgChart){ .reports = reports, .measure = WG_MEASURE_BANDWIDTH });
  assert_says (rates, "0.50×");
}

static void
test_undeclared_work_goes_by_the_constants (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  WgReport *first = fixture_add_counted (reports, "Mine");
  WgReport *second = fixture_add_counted (reports, "Mine");
  wg_constant_list_set (first->constants, "TILE", 16);
  wg_constant_list_set (second->constants, "TILE", 32);
  second->block = (WgDim3){ 32, 32, 1 };
  second->counters.global_load_sectors = 50;
  g_autoptr (WgScene) tiles = fixture_draw ((WgChart){ .reports = reports });
  assert_says (tiles, "0.50×");

  wg_constant_list_set (first->constants, "N", 100);
  wg_constant_list_set (second->constants, "N", 200);
  g_autoptr (WgScene) sizes = fixture_draw ((WgChart){ .reports = reports });
  assert_never_says (sizes, "0.50×");
  assert_never_says (sizes, "Ratio to");
  assert_says (sizes, "they get no ratios");
}

static void
test_the_count_shown_tells_kernels_apart (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  fixture_add_counted (reports, "Conflicting")->counters.shared_wavefronts = 640;
  fixture_add_counted (reports, "Padded")->counters.shared_wavefronts = 20;
  g_autoptr (WgScene) scene = fixture_draw ((WgChart){ .reports = reports });

  assert_says (scene, "Passes over the banks");
  assert_says (scene, "All counts");
  assert_says (scene, "Sectors a Request");
}

static void
test_a_faulty_run_gets_its_reason_and_no_bar (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  fixture_add_timed (reports, "Good", 1);
  fixture_add_error (fixture_add_timed (reports, "Bad", 0.125), WG_FINDING_WRONG_RESULT, "c[3] differs");
  fixture_add_error (fixture_add_timed (reports, "Huge", 0), WG_FINDING_INVALID_LAUNCH, "too many threads");
  fixture_add_timed (reports, "Broken", 0)->failure = g_strdup ("no such type");
  g_autoptr (WgScene) scene = fixture_draw ((WgChart){ .reports = reports });
  float lengths[4];

  g_assert_cmpuint (list_bars (scene, lengths), ==, 1);
  assert_says (scene, "c[3] differs");
  assert_says (scene, "too many threads");
  assert_says (scene, "no such type");
  assert_never_says (scene, "125 µs");
}

static void
test_counts_never_pass_for_times_or_for_whole (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  WgReport *part = fixture_add_counted (reports, "Simulated");
  part->complete = FALSE;
  part->blocks_checked = 2;

  g_autoptr (WgScene) counts = fixture_draw ((WgChart){ .reports = reports });
  assert_says (counts, "counts, not times");
  assert_says (counts, "≈ 400");
  assert_says (counts, "only partly checked");

  fixture_add_timed (reports, "Measured", 1);
  g_autoptr (WgScene) times = fixture_draw ((WgChart){ .reports = reports });
  assert_never_says (times, "Simulated");
  assert_says (times, "1 run of the simulator is left out");
}

static void
test_the_timeline_tells_what_a_host_timer_would_claim (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  WgReport *chosen = fixture_add_timed (reports, "Chosen", 3);
  fixture_add_timed (reports, "Later", 8);
  g_autoptr (WgScene) scene =
      fixture_draw ((WgChart){ .reports = reports, .kind = WG_CHART_TIMELINE, .current = chosen });

  assert_says (scene, "would claim 4.00 µs");
  assert_says (scene, "events measure 3.00 ms");
  assert_says (scene, "Pageable memory: 10.0 ms in all");
}

static void
test_a_cell_stands_for_its_run (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  fixture_add_timed (reports, "Add", 1);
  WgReport *wide = fixture_add_timed (reports, "Add", 7);
  wide->block = (WgDim3){ 32, 8, 1 };
  fixture_add_timed (reports, "Add", 3)->block = (WgDim3){ 8, 8, 1 };
  WgChart chart = { .reports = reports, .kind = WG_CHART_SHAPES };
  g_autoptr (WgScene) scene = fixture_draw (chart);

  WgPoint cell = { 0 };
  for (guint i = 0; i < scene->items->len; i++) {
    const WgItem *item = &g_array_index (scene->items, WgItem, i);

    if (item->kind == WG_ITEM_LABEL && g_str_equal (item->label.text, "7.00 ms"))
      cell = item->label.at;
  }
  WgHit hit = { .target = wg_scene_pick (scene, cell) };
  g_assert_true (wg_chart_get_report (&chart, &hit) == wide);
  g_assert_nonnull (strstr (hit.target.tooltip, "Time: 7.00 ms"));
}

static void
assert_labels_are_apart (const WgScene *scene)
{
  g_autoptr (GPtrArray) labels = g_ptr_array_new ();

  for (guint i = 0; i < scene->items->len; i++)
    if (g_array_index (scene->items, WgItem, i).kind == WG_ITEM_LABEL)
      g_ptr_array_add (labels, &g_array_index (scene->items, WgItem, i).label);

  for (guint i = 0; i < labels->len; i++) {
    const WgLabel *label = labels->pdata[i];
    WgRect bounds = wg_font_label_bounds (label);

    if (bounds.x < 0 || bounds.y < 0 || bounds.x + bounds.width > scene->width ||
        bounds.y + bounds.height > scene->height)
      g_error ("“%s” leaves a chart of %g × %g", label->text, scene->width, scene->height);
    for (guint j = 0; j < i; j++) {
      WgRect overlap = wg_rect_intersect (bounds, wg_font_label_bounds (labels->pdata[j]));

      if (overlap.width > 0.5F && overlap.height > 0.5F)
        g_error ("“%s” meets “%s” in a chart of %g × %g", label->text,
                 ((const WgLabel *) labels->pdata[j])->text, scene->width, scene->height);
    }
  }
}

static GPtrArray *
make_crowd (GRand *random, guint count)
{
  static const char *const titles[] = { "A", "Product, with a very long title that goes on and on and on" };
  GPtrArray *reports = fixture_list_new ();

  for (guint i = 0; i < count; i++) {
    WgReport *report = fixture_add_timed (reports, titles[g_rand_boolean (random)],
                                          pow (10, g_rand_double_range (random, -3, 3)));

    wg_constant_list_set (report->constants, "N", 100 << g_rand_int_range (random, 0, 3));
    report->block =
        (WgDim3){ 1u << g_rand_int_range (random, 0, 8), 1u << g_rand_int_range (random, 0, 4), 1 };
    report->timing->launch_bound = i % 5 == 0;
    report->device_name[0] = g_rand_boolean (random) ? 'B' : 'T';
    if (i % 3 != 2)
      fixture_give_estimate (report, report->timing->median_ms * 1.1);
    if (i % 3 == 1) {
      report->engine = WG_ENGINE_SIMULATOR;
      g_clear_pointer (&report->timing, wg_timing_free);
    }
    if (i % 7 == 6)
      fixture_add_error (report, WG_FINDING_INVALID_LAUNCH, titles[1]);
  }
  return reports;
}

static void
test_labels_never_collide (void)
{
  static const guint counts[] = { 0, 1, 2, 5, 12, 40, 300 };
  static const float widths[] = { 480, 760, 1600 };
  g_autoptr (GRand) random = g_rand_new_with_seed (2);

  for (guint i = 0; i < G_N_ELEMENTS (counts); i++) {
    g_autoptr (GPtrArray) reports = make_crowd (random, counts[i]);

    for (guint j = 0; j < G_N_ELEMENTS (widths) * WG_N_CHART_KINDS; j++) {
      WgChart chart = { .reports = reports, .kind = j % WG_N_CHART_KINDS };
      float width = widths[j / WG_N_CHART_KINDS];
      g_autoptr (WgScene) scene = wg_chart_build (
          &chart, &(WgViewport){ .width = width, .height = wg_chart_get_height (&chart, width) });

      assert_labels_are_apart (scene);

      chart.measure = WG_MEASURE_ESTIMATE;
      g_autoptr (WgScene) estimates = wg_chart_build (
          &chart, &(WgViewport){ .width = width, .height = wg_chart_get_height (&chart, width) + 300 });
      assert_labels_are_apart (estimates);

      chart.measure = WG_MEASURE_SECTORS;
      g_autoptr (WgScene) tall = wg_chart_build (
          &chart, &(WgViewport){ .width = width, .height = wg_chart_get_height (&chart, width) + 600 });
      assert_labels_are_apart (tall);
    }
  }
}

static void
test_a_name_is_never_markup_or_a_formula (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  fixture_add_timed (reports, "k", 1.5)->label = g_strdup ("=SUM(A1), \"b\"");
  fixture_add_counted (reports, "k")->label = g_strdup (" @x");
  fixture_add_timed (reports, "k", 2)->label = g_strdup ("<b>%s &amp;");
  wg_constant_list_set (((WgReport *) reports->pdata[0])->constants, "N", -4);

  g_autoptr (WgScene) scene = fixture_draw ((WgChart){ .reports = reports });
  assert_says (scene, "<b>%s &amp;");

  g_autoptr (GString) table = wg_csv_format (reports);
  g_auto (GStrv) rows = g_strsplit (table->str, "\r\n", -1);
  g_assert_cmpuint (g_strv_length (rows), ==, 5);
  g_assert_cmpstr (
      rows[1], ==,
      "\"'=SUM(A1), \"\"b\"\"\",\"k\",\"gpu\",\"Test GPU\",\"ok\",,,8,1,1,16,16,1,\"k\","
      "1.5,1.485,1.515,66.66667,1333.333,13.33333,3,\"flushed\",\"13.0\",\"yes\",8,0,100,0,0,0,0,0,-4");
  g_assert_true (
      g_str_has_prefix (rows[2], "\"' @x\",\"k\",\"sim\",\"Test GPU\",\"ok\",,,8,1,1,16,16,1,\"k\",,,,"));
}

static void
test_equal_bars_get_the_count_that_tells_them_apart (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  fixture_add_counted (reports, "Naive")->counters.global_store_sectors += 300;
  fixture_add_counted (reports, "Conflicting")->counters.shared_wavefronts = 640;
  g_autoptr (WgScene) unequal = fixture_draw ((WgChart){ .reports = reports });
  assert_never_says (unequal, "Bank Passes:");

  fixture_add_counted (reports, "Padded")->counters.shared_wavefronts = 20;
  g_autoptr (WgScene) scene = fixture_draw ((WgChart){ .reports = reports });
  assert_says (scene, "Sectors of global memory");
  assert_says (scene, "Bank Passes: 640");
  assert_says (scene, "Bank Passes: 20");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/charts/ticks-are-round-and-cover-the-data", test_ticks_are_round_and_cover_the_data);
  g_test_add_func ("/charts/figures-have-three-digits", test_figures_have_three_digits_and_a_unit);
  g_test_add_func ("/charts/runs-are-named-by-what-differs", test_runs_are_named_by_what_differs);
  g_test_add_func ("/charts/bars-give-times-rates-and-speed-ups", test_bars_give_times_rates_and_speed_ups);
  g_test_add_func ("/charts/only-equal-work-gets-a-speed-up", test_only_equal_work_gets_a_speed_up);
  g_test_add_func ("/charts/undeclared-work-goes-by-the-constants",
                   test_undeclared_work_goes_by_the_constants);
  g_test_add_func ("/charts/the-count-shown-tells-kernels-apart", test_the_count_shown_tells_kernels_apart);
  g_test_add_func ("/charts/a-faulty-run-gets-no-bar", test_a_faulty_run_gets_its_reason_and_no_bar);
  g_test_add_func ("/charts/counts-never-pass-for-times", test_counts_never_pass_for_times_or_for_whole);
  g_test_add_func ("/charts/the-timeline-tells-the-claim",
                   test_the_timeline_tells_what_a_host_timer_would_claim);
  g_test_add_func ("/charts/a-cell-stands-for-its-run", test_a_cell_stands_for_its_run);
  g_test_add_func ("/charts/a-name-is-never-markup-or-a-formula", test_a_name_is_never_markup_or_a_formula);
  g_test_add_func ("/charts/labels-never-collide", test_labels_never_collide);
  g_test_add_func ("/charts/equal-bars-get-the-count-that-tells-them-apart",
                   test_equal_bars_get_the_count_that_tells_them_apart);
  return g_test_run ();
}
