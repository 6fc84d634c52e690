/* What a lesson's PDF says, and the headings and questions that it shares with the window. */
#include "tests/support/support.h"
#include "ui/charts/why.h"
#include "ui/lessons/givens.h"
#include "ui/lessons/pair.h"
#include "ui/render/export.h"

static char *
find_format_2 (void)
{
  return g_test_build_filename (G_TEST_DIST, "released", "format-2.lesson", NULL);
}

/* @option may be NULL. */
static char *
read_pdf (const char *option)
{
  g_autofree char *lesson = find_format_2 ();
  g_autofree char *pdf = wg_test_scratch_path ("handout.pdf");
  g_auto (WgTestCommand) command = wg_test_command ("render", lesson, "-o", pdf, option, NULL);
  const char *reader[] = { "pdftotext", pdf, "-", NULL };
  char *text = NULL;

  g_assert_cmpint (command.status, ==, 0);
  g_assert_true (
      g_spawn_sync (NULL, (char **) reader, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &text, NULL, NULL, NULL));
  return text;
}

static void
test_answers_can_be_left_out (void)
{
  g_autofree char *reader = g_find_program_in_path ("pdftotext");
  if (reader == NULL) {
    g_test_skip ("pdftotext is not installed");
    return;
  }

  g_autofree char *whole = read_pdf (NULL);
  g_autofree char *questions = read_pdf ("--no-answers");
  const char *const in_both[] = { "link (https://example.org/?a=1&b=2)", "How many sectors is that?",
                                  "__global__ void gather", "return lane * stride;" };
  const char *const answers[] = { "Exactly", "32 sectors", "Sectors loaded: 4", "Close together" };

  for (size_t i = 0; i < G_N_ELEMENTS (in_both); i++) {
    wg_assert_contains (whole, in_both[i]);
    wg_assert_contains (questions, in_both[i]);
  }
  for (size_t i = 0; i < G_N_ELEMENTS (answers); i++) {
    wg_assert_contains (whole, answers[i]);
    g_assert_null (strstr (questions, answers[i]));
  }
}

/* Lane L asks for element 8 L, and the 256 elements are folded into rows of 32. */
static void
test_question_shows_where_lanes_read (void)
{
  g_autofree char *path = find_format_2 ();
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (WgLesson) lesson = wg_lesson_load (file, NULL);
  const WgLessonStep *step = lesson->steps->pdata[1];
  g_autoptr (WgStepRuns) step_runs = wg_lesson_step_run (step, NULL, NULL);
  const WgViewport viewport = { 1200, 800, 1 };
  WgViewState state = step->bookmark.view;
  g_autoptr (WgStage) stage = wg_export_load_stage (step_runs->runs[0], &state, &viewport, NULL, NULL, NULL);

  wg_lesson_step_place (step, state.view, FALSE, stage, &state);
  g_autoptr (WgScene) scene = wg_givens_draw (step, stage->run->report, stage, &state, &viewport);
  g_autoptr (GArray) cells = g_array_new (FALSE, FALSE, sizeof (WgRect));
  uint32_t lane = 0;

  for (guint i = 0; i < scene->items->len; i++) {
    const WgItem *item = &g_array_index (scene->items, WgItem, i);
    if (item->kind == WG_ITEM_CELL)
      g_array_append_val (cells, item->cell.rect);
    if (item->kind != WG_ITEM_LABEL || cells->len <= 256)
      continue;

    g_assert_cmpuint (g_ascii_strtoull (item->label.text, NULL, 10), ==, lane);
    g_assert_true (wg_rect_contains (g_array_index (cells, WgRect, (size_t) 8 * lane), item->label.at));
    lane++;
  }
  g_assert_cmpuint (lane, ==, 32);
}

static void
test_pair_is_headed_by_what_differs (void)
{
  /* A warp that reads every eighth int needs 32 sectors, and 4 for neighbours. 10 threads in blocks of 2 are
   * 5 blocks, and 2 in blocks of 5. Half a grid leaves output unwritten. */
  static const char *const cases[][3] = {
    { "kernel: copy-strided\nlet: N=32 STRIDE=8\nmended-let: STRIDE=1\nview: memory", "Sectors a load: 32",
      "Sectors a load: 4" },
    { "kernel: vector-add\nlet: N=10\nblock: 2\nmended-block: 5", "Blocks: 5", "Blocks: 2" },
    { "kernel: vector-add\nlet: N=16\nblock: 8\ngrid: 1\nmended-grid: 2", "1 mistake", "No mistakes found" },
    { "kernel: vector-add\nlet: N=16\nblock: 8\ngrid: 1\nmended-grid: 2\ncompare: writes c",
      "Writes to c: 8 · 1 mistake", "Writes to c: 16" },
    { "kernel: vector-add\nmended-shuffle: 1", NULL, NULL },
  };
  g_autoptr (GFile) file = g_file_new_for_path ("pair.lesson");

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *text = g_strconcat ("warpglass-lesson: 2\n## Pair\n", cases[i][0], NULL);
    g_autoptr (WgLesson) lesson = wg_lesson_parse (file, text, NULL);
    const WgLessonStep *step = lesson->steps->pdata[0];
    g_autoptr (WgStepRuns) step_runs = wg_lesson_step_run (step, NULL, NULL);

    for (WgSide side = 0; side < WG_N_SIDES; side++) {
      g_autofree char *heading = wg_pair_describe (step, step_runs, step->bookmark.page, side);
      g_assert_cmpstr (heading, ==, cases[i][1 + side]);
    }
  }
}

static float
measure_whole_bar (GPtrArray *reports, WgReport *own, WgReport *other)
{
  WgChart chart = { reports, WG_CHART_WHY, .current = own, .beside = other };
  g_autoptr (WgScene) scene = wg_chart_build (&chart, &(WgViewport){ 600, 700, 1 });

  for (guint i = 0; i < scene->items->len; i++) {
    const WgItem *item = &g_array_index (scene->items, WgItem, i);
    if (item->kind == WG_ITEM_CELL && item->cell.pattern != WG_HATCHING_NONE)
      return item->cell.rect.width;
  }
  g_assert_not_reached ();
}

static void
test_two_why_charts_share_a_scale (void)
{
  g_autoptr (GFile) file = g_file_new_for_path ("pair.lesson");
  g_autoptr (WgLesson) lesson = wg_lesson_parse (
      file, "warpglass-lesson: 2\n## Pair\nkernel: vector-add\nlet: N=65536\nblock: 4\nmended-block: 256",
      NULL);
  g_autoptr (WgStepRuns) step_runs = wg_lesson_step_run (lesson->steps->pdata[0], NULL, NULL);
  WgReport *slow = step_runs->runs[WG_SIDE_ORIGINAL]->report;
  WgReport *fast = step_runs->runs[WG_SIDE_MENDED]->report;
  g_autoptr (GPtrArray) reports = g_ptr_array_new ();

  g_ptr_array_add (reports, slow);
  g_ptr_array_add (reports, fast);
  g_assert_cmpfloat (slow->estimate->ms, >, 2 * fast->estimate->ms);
  g_assert_cmpfloat_with_epsilon (
      measure_whole_bar (reports, fast, slow),
      measure_whole_bar (reports, slow, fast) * fast->estimate->ms / slow->estimate->ms, 1.5);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/handout/answers-can-be-left-out", test_answers_can_be_left_out);
  g_test_add_func ("/handout/question-shows-where-lanes-read", test_question_shows_where_lanes_read);
  g_test_add_func ("/handout/pair-is-headed-by-what-differs", test_pair_is_headed_by_what_differs);
  g_test_add_func ("/handout/two-why-charts-share-a-scale", test_two_why_charts_share_a_scale);
  return g_test_run ();
}
