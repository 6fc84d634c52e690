/* The Why chart, drawn from made-up estimates. */
#include "tests/charts/fixtures.h"
#include "ui/charts/chart-file.h"
#include "ui/charts/why.h"
#include "ui/render/picture.h"
#include "ui/scene/font.h"

#include <math.h>

static void
add_line (WgReport *report, uint32_t line, double share, const char *note)
{
  WgLineCost cost = { wg_location_make (report->file_name, line), share, WG_PART_ATOMICS, g_strdup (note) };

  g_array_append_val (report->estimate->lines, cost);
}

static WgRemedy *
add_remedy (WgReport *report, uint32_t line, const char *message, double gain)
{
  GArray *remedies = report->estimate->remedies;
  WgRemedy remedy = { WG_REMEDY_COMBINE_ATOMICS, wg_location_make (report->file_name, line),
                      g_strdup (message), gain };

  g_array_append_val (remedies, remedy);
  return &g_array_index (remedies, WgRemedy, remedies->len - 1);
}

/* 8 ms, of which atomics are busy for 6 and L2 for 3. */
static WgReport *
give_estimate (WgReport *report)
{
  WgEstimate *estimate = report->estimate = wg_estimate_new ();

  estimate->device = g_strdup ("Test GPU");
  estimate->calibrated = TRUE;
  estimate->ms = 8;
  estimate->low_ms = 7;
  estimate->high_ms = 10;
  estimate->limit = WG_PART_ATOMICS;
  estimate->busy_ms[WG_PART_INSTRUCTIONS] = 0.5;
  estimate->busy_ms[WG_PART_ATOMICS] = 6;
  estimate->busy_ms[WG_PART_L2] = 3;
  estimate->bytes = (WgLevels){ .threads = 1e9, .l1 = 4e9, .l2 = 3e9, .device_memory = 1.2e9 };
  estimate->peak_bytes_per_s.device_memory = 1e12;
  estimate->active_lanes = 32;
  add_line (report, 7, 0.1, NULL);
  add_line (report, 8, 0.001, NULL);
  add_line (report, 9, 0.85, "All threads update total[0].");
  add_remedy (report, 9, "add up within the warp", 32);

  WgRemedy *launch = add_remedy (report, 0, "launch fewer blocks", 10);
  launch->has_launch = TRUE;
  launch->grid = (WgDim3){ 264, 1, 1 };
  launch->block = (WgDim3){ 128, 2, 1 };
  return report;
}

static WgScene *
draw (const GPtrArray *reports)
{
  return fixture_draw ((WgChart){ .reports = reports, .kind = WG_CHART_WHY });
}

static const WgLabel *
get_label (const WgScene *scene, const char *part)
{
  const WgLabel *label = fixture_find_label (scene, part);

  if (label == NULL)
    g_error ("The chart does not say “%s”", part);
  return label;
}

/* The cell that lies just to the right of the label that reads @name. */
static const WgCell *
get_bar (const WgScene *scene, const char *name)
{
  for (guint i = 0; i + 1 < scene->items->len; i++) {
    const WgItem *item = &g_array_index (scene->items, WgItem, i);

    if (item->kind == WG_ITEM_LABEL && g_str_equal (item->label.text, name) && item[1].kind == WG_ITEM_CELL)
      return &item[1].cell;
  }
  g_error ("The chart has no bar for “%s”", name);
}

static void
test_bars_are_in_proportion (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  give_estimate (fixture_add_counted (reports, "dot.cu"));
  g_autoptr (WgScene) scene = draw (reports);
  const WgCell *whole = get_bar (scene, "In all"), *limit = get_bar (scene, "Atomics"),
               *l2 = get_bar (scene, "L2 cache");

  get_label (scene, "Atomic updates queue behind each other");
  g_assert_cmpfloat_with_epsilon (limit->rect.width, 0.75 * whole->rect.width, 1.5);
  g_assert_cmpfloat_with_epsilon (l2->rect.width, 0.5 * limit->rect.width, 1.5);
  g_assert_cmpfloat (limit->rect.y, <, l2->rect.y);
  g_assert_cmpfloat (l2->rect.y, <, get_bar (scene, "Instructions")->rect.y);
  g_assert_cmpuint (limit->stroke, !=, l2->stroke);
  g_assert_true (whole->pattern == WG_HATCHING_LINES && limit->pattern == WG_HATCHING_LINES);
  g_assert_true (g_str_has_prefix (get_label (scene, "Doubles")->text, "Not used: "));
  g_assert_null (fixture_find_label (scene, "Measured"));
}

static void
test_each_level_says_what_it_finds (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  give_estimate (fixture_add_counted (reports, "dot.cu"));
  g_autoptr (WgScene) scene = draw (reports);

  /* L1 passes on 3 GB of 4, and L2 1.2 of 3. In 8 ms, device memory could move 8 GB. */
  g_assert_cmpfloat (get_label (scene, "25 % found")->at.x, <, get_label (scene, "60 % found")->at.x);
  get_label (scene, "15 % of its peak");
  get_label (scene, "4.0 × the bytes");
}

static void
test_a_measured_time_heads_the_page (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  WgReport *report = give_estimate (fixture_add_timed (reports, "dot.cu", 9));
  g_autoptr (WgScene) scene = draw (reports);
  const WgLabel *measured = get_label (scene, "Measured: 9.00 ms"),
                *headline = get_label (scene, "Atomic updates");

  g_assert_cmpfloat (measured->at.y, <, headline->at.y);
  g_assert_cmpfloat (measured->size, >, headline->size);
  g_assert_cmpint (get_bar (scene, "Measured")->pattern, ==, WG_HATCHING_NONE);
  g_assert_cmpint (get_bar (scene, "Estimated")->pattern, ==, WG_HATCHING_LINES);
  g_assert_cmpfloat_with_epsilon (get_bar (scene, "Measured")->rect.width * 8 / 9,
                                  get_bar (scene, "Estimated")->rect.width, 1.5);
  g_assert_null (fixture_find_label (scene, "lies outside"));

  report->timing->median_ms = 20;
  g_autoptr (WgScene) doubtful = draw (reports);
  get_label (doubtful, "lies outside");
}

static void
test_a_picture_lists_the_costliest_lines (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  give_estimate (fixture_add_counted (reports, "dot.cu"));
  g_autoptr (WgScene) scene = fixture_draw (
      (WgChart){ .reports = reports, .kind = WG_CHART_WHY, .quotes = { "atomicAdd(total, s);" } });

  g_assert_cmpfloat (get_label (scene, "85 %")->at.y, ==, get_label (scene, "atomicAdd(total, s);")->at.y);
  g_assert_cmpfloat (get_label (scene, "85 %")->at.y, <, get_label (scene, "All threads update")->at.y);
  g_assert_cmpfloat (get_label (scene, "All threads update")->at.y, <, get_label (scene, "Line 7")->at.y);
  g_assert_null (fixture_find_label (scene, "Line 8"));
}

static void
test_only_the_costliest_lines_are_ranked (void)
{
  static const double shares[] = { 0.05, 0.3, 0.04, 0.1, 0.25, 0.03, 0.2 };
  static const uint32_t expected[] = { 2, 5, 7, 4 };
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  WgReport *report = fixture_add_counted (reports, "dot.cu");
  const WgLineCost *lines[WG_CHART_MAX_QUOTES];

  report->estimate = wg_estimate_new ();
  for (uint32_t i = 0; i < G_N_ELEMENTS (shares); i++)
    add_line (report, i + 1, shares[i], NULL);
  g_assert_cmpuint (wg_why_rank_lines (report->estimate, lines), ==, G_N_ELEMENTS (expected));
  for (size_t i = 0; i < G_N_ELEMENTS (expected); i++)
    g_assert_cmpuint (lines[i]->location.line, ==, expected[i]);
}

static void
test_remedies_come_with_their_gains (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  WgReport *report = give_estimate (fixture_add_counted (reports, "dot.cu"));
  g_autoptr (WgScene) scene = draw (reports);
  WgChart live = { .reports = reports, .kind = WG_CHART_WHY, .is_live = TRUE, .has_large_size = TRUE };

  g_assert_cmpfloat (get_label (scene, "up to 32")->at.y, <, get_label (scene, "up to 10")->at.y);
  get_label (scene, "Line 9: add up within the warp");
  get_label (scene, "grid 264 and block 128");
  g_assert_null (fixture_find_label (scene, "Try It"));

  g_assert_cmpstr (wg_why_get_button_label (&live, 0), ==, "Show Me");
  g_assert_cmpstr (wg_why_get_button_label (&live, 1), ==, "Try It");
  g_assert_null (wg_why_get_button_label (&live, 2));
  g_assert_null (wg_why_get_button_label (&live, WG_WHY_LARGE_SIZE_ROW));
  report->estimate->limit = WG_PART_LAUNCH;
  g_assert_cmpstr (wg_why_get_button_label (&live, WG_WHY_LARGE_SIZE_ROW), ==, "Try It");
}

static void
assert_is_empty (WgChart chart, const char *heading, const char *reason)
{
  chart.kind = WG_CHART_WHY;
  g_autoptr (WgScene) scene = fixture_draw (chart);
  g_autofree char *emptiness = wg_chart_explain_emptiness (&chart);

  get_label (scene, heading);
  g_assert_nonnull (strstr (emptiness, reason));
  g_assert_null (fixture_find_label (scene, "≈"));
}

static void
test_no_estimate_gives_the_reason (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  assert_is_empty ((WgChart){ reports }, "No Run to Explain", "Once a kernel has run");
  assert_is_empty ((WgChart){ reports, .awaits_run = TRUE }, "Working It Out", "when the run has finished");

  WgReport *refused = fixture_add_counted (reports, "refused");
  refused->why_no_estimate = g_strdup ("Its blocks wait for each other.");
  assert_is_empty ((WgChart){ reports }, "No Estimate", "Its blocks wait for each other.");

  WgReport *timed = fixture_add_timed (reports, "timed", 2.5);
  timed->why_no_estimate = g_strdup ("Only a GPU can run it.");
  assert_is_empty ((WgChart){ reports, .current = timed }, "Measured: 2.50 ms", "Only a GPU can run it.");

  WgReport *wrong = give_estimate (fixture_add_counted (reports, "wrong"));
  fixture_add_error (wrong, WG_FINDING_INVALID_LAUNCH, "too large");
  assert_is_empty ((WgChart){ reports, .current = wrong }, "Mistakes Come First", "Mend it");

  /* Unless a run is chosen, it is the first that can be explained. */
  give_estimate (fixture_add_counted (reports, "right"));
  g_autoptr (WgScene) scene = draw (reports);
  g_assert_true (g_str_has_prefix (get_label (scene, "grid 8")->text, "right"));
}

static void
assert_labels_are_apart (const WgScene *scene)
{
  g_autoptr (GArray) taken = g_array_new (FALSE, FALSE, sizeof (WgRect));

  for (guint i = 0; i < scene->items->len; i++) {
    const WgItem *item = &g_array_index (scene->items, WgItem, i);
    if (item->kind != WG_ITEM_LABEL)
      continue;

    WgRect bounds = wg_font_label_bounds (&item->label);
    if (bounds.x < 0 || bounds.y < 0 || bounds.x + bounds.width > scene->width ||
        bounds.y + bounds.height > scene->height)
      g_error ("“%s” leaves a chart of %g × %g", item->label.text, scene->width, scene->height);
    for (guint k = 0; k < taken->len; k++) {
      WgRect overlap = wg_rect_intersect (bounds, g_array_index (taken, WgRect, k));

      if (overlap.width > 0.5F && overlap.height > 0.5F)
        g_error ("“%s” meets a label in a chart of %g × %g", item->label.text, scene->width, scene->height);
    }
    g_array_append_val (taken, bounds);
  }
  get_label (scene, "The solid bar");
}

static void
test_a_crowded_page_fits_every_size (void)
{
  static const char wordy[] =
      "a sentence that goes on for much longer than any that an estimate would have, "
      "with a_name_that_is_very_long_and_has_no_space_in_it_at_which_a_line_could_be_broken";
  static const float widths[] = { 360, 430, 600, 760, 900, 1600 };
  static const WgViewport pictures[] = {
    { 1920, 1080 }, { 1200, 900 }, { 960, 540 }, { 600, 1200 }, { 500, 400 }
  };
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  WgReport *report = give_estimate (fixture_add_timed (reports, wordy, 30));
  WgChart chart = { .reports = reports, .kind = WG_CHART_WHY, .quotes = { wordy, wordy } };

  for (WgPart part = 0; part < WG_N_PARTS; part++)
    report->estimate->busy_ms[part] = 8 / pow (2, part);
  report->estimate->limit = WG_PART_LATENCY;
  report->estimate->bytes.shared_memory = 1e15;
  add_line (report, 12345, 0.9, wordy);
  for (uint32_t i = 0; i < WG_WHY_MAX_REMEDIES; i++)
    add_remedy (report, 9, wordy, 2);

  for (size_t i = 0; i < G_N_ELEMENTS (pictures); i++) {
    g_autoptr (WgScene) scene = wg_chart_build (&chart, &pictures[i]);
    assert_labels_are_apart (scene);
  }

  chart.is_live = TRUE;
  for (size_t i = 0; i < G_N_ELEMENTS (widths); i++) {
    g_autoptr (WgScene) scene =
        wg_chart_build (&chart, &(WgViewport){ widths[i], wg_chart_get_height (&chart, widths[i]) });
    assert_labels_are_apart (scene);
  }
}

static void
test_a_usual_page_is_one_slide (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  WgReport *report = give_estimate (fixture_add_timed (reports, "dot.cu", 9));

  for (WgPart part = 0; part < WG_N_PARTS; part++)
    report->estimate->busy_ms[part] += part != WG_PART_DOUBLES && part != WG_PART_TENSOR_CORES;

  g_autoptr (WgScene) scene = draw (reports);
  g_assert_cmpfloat (scene->height, ==, WG_SLIDE_HEIGHT);
  g_assert_cmpfloat (get_label (scene, "The solid bar")->at.y, >, 0.85 * WG_SLIDE_HEIGHT);
}

static void
test_source_text_stays_text (void)
{
  g_autoptr (GPtrArray) reports = fixture_list_new ();
  WgReport *report = give_estimate (fixture_add_counted (reports, "<b>%s"));
  add_remedy (report, 3, "<script>&amp; %n", 2);
  g_autoptr (WgScene) scene =
      fixture_draw ((WgChart){ .reports = reports, .kind = WG_CHART_WHY, .quotes = { "a<i>b && c" } });
  g_autoptr (GBytes) svg = wg_picture_encode (scene, 1, WG_PICTURE_SVG, NULL);

  get_label (scene, "<b>%s");
  get_label (scene, "a<i>b && c");
  get_label (scene, "<script>&amp; %n");
  g_assert_null (g_strstr_len (g_bytes_get_data (svg, NULL), (gssize) g_bytes_get_size (svg), "<script>"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/why/bars-are-in-proportion", test_bars_are_in_proportion);
  g_test_add_func ("/why/each-level-says-what-it-finds", test_each_level_says_what_it_finds);
  g_test_add_func ("/why/a-measured-time-heads-the-page", test_a_measured_time_heads_the_page);
  g_test_add_func ("/why/a-picture-lists-the-costliest-lines", test_a_picture_lists_the_costliest_lines);
  g_test_add_func ("/why/only-the-costliest-lines-are-ranked", test_only_the_costliest_lines_are_ranked);
  g_test_add_func ("/why/remedies-come-with-their-gains", test_remedies_come_with_their_gains);
  g_test_add_func ("/why/no-estimate-gives-the-reason", test_no_estimate_gives_the_reason);
  g_test_add_func ("/why/a-crowded-page-fits-every-size", test_a_crowded_page_fits_every_size);
  g_test_add_func ("/why/a-usual-page-is-one-slide", test_a_usual_page_is_one_slide);
  g_test_add_func ("/why/source-text-stays-text", test_source_text_stays_text);
  return g_test_run ();
}
