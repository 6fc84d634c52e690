/* Lesson files: the built-in ones and their claims, files as people save and damage them, and PDFs. */
#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "tests/support/support.h"
#include "ui/lessons/catalogue.h"
#include "ui/lessons/figure.h"
#include "ui/lessons/prose.h"

#define HEAD "warpglass-lesson: 1\n\n## One\n"
#define STEP HEAD "kernel: matrix-add\n"

static WgLesson *
load (GFile *file)
{
  g_autoptr (GError) error = NULL;
  WgLesson *lesson = wg_lesson_load (file, &error);

  g_assert_no_error (error);
  return lesson;
}

static WgLesson *
load_builtin (const char *name, const char *language)
{
  g_autoptr (GFile) file = wg_catalogue_find (name, (const char *const[]){ language, "C", NULL });
  return load (file);
}

static WgStepRuns *
play (const WgLessonStep *step)
{
  g_autoptr (GError) error = NULL;
  WgStepRuns *step_runs = wg_lesson_step_run (step, NULL, &error);

  g_assert_no_error (error);
  for (guint i = 0; i < step->claims->len; i++) {
    wg_claim_check (g_array_index (step->claims, WgClaim, i).text, step, step_runs, &error);
    g_assert_no_error (error);
  }
  return step_runs;
}

static char *
list_figures (const WgLessonStep *step)
{
  g_autofree char *text = g_strjoin (" ", step->text, step->question, step->answer, NULL);
  g_autoptr (GRegex) between = g_regex_new ("(^|\\})[^{]*", 0, 0, NULL);

  return g_regex_replace_literal (between, text, -1, 0, "", 0, NULL);
}

static void
test_builtin_holds_its_claims (const void *name)
{
  g_autoptr (WgLesson) english = load_builtin (name, "fr");
  g_autoptr (WgLesson) german = load_builtin (name, "de");

  g_assert_null (english->note);
  g_assert_cmpuint (english->format, ==, WG_LESSON_FORMAT);
  g_assert_cmpuint (german->format, ==, WG_LESSON_FORMAT);
  wg_assert_contains (german->note, "Sprachmodell");
  g_assert_cmpuint (german->steps->len, ==, english->steps->len);
  for (guint i = 0; i < english->steps->len; i++) {
    const WgLessonStep *step = english->steps->pdata[i];
    g_autoptr (WgStepRuns) step_runs = play (step);
    g_autofree char *figures = list_figures (step);
    g_autofree char *german_figures = list_figures (german->steps->pdata[i]);
    const char *const passages[] = { step->text, step->question, step->answer };
    const WgRecording *recording = wg_recording_find_by_name (step->recording);
    WgProseSources sources = { 0 };

    g_assert_cmpuint (step->claims->len, >, 0);
    g_assert_true (step->has_mended == (step->names[WG_SIDE_MENDED] != NULL));
    g_assert_cmpstr (german_figures, ==, figures);
    for (size_t k = 0; k < G_N_ELEMENTS (passages); k++)
      g_free (wg_prose_format (passages[k], step, step_runs, &sources, NULL));
    g_assert_cmpuint (sources.n_unknown, ==, 0);

    const WgReport *report = step_runs->runs[WG_SIDE_ORIGINAL]->report;
    g_assert_true (step->destination.finding == WG_N_FINDING_KINDS ||
                   wg_report_has_finding (report, step->destination.finding));
    if (step->chart == WG_CHART_WHY)
      g_assert_nonnull (step_runs->runs[step->side]->report->estimate);
    else
      g_assert_true (step->bookmark.page != WG_PAGE_TIMING ||
                     (recording != NULL && wg_recording_covers (recording, report->source_sha256)));
  }
}

static void
check_format_1 (GFile *file)
{
  g_autoptr (WgLesson) lesson = load (file);
  const WgLessonStep *step = lesson->steps->pdata[0];
  g_autoptr (WgStepRuns) step_runs = play (step);
  g_autofree char *text = wg_prose_format (step->text, step, step_runs, &(WgProseSources){ 0 }, NULL);

  g_assert_cmpuint (lesson->steps->len, ==, 3);
  g_assert_cmpstr (
      text, ==,
      "A grid of <b>1\u00a0×\u00a02</b> has <b>16</b> threads, <b>not</b> <tt>{24}</tt> {sic}.\n<tt>    out[i] = i;</tt>");
  g_assert_true (step->side_by_side);
  g_assert_cmpint (step->destination.element, ==, 21);
  g_assert_cmpfloat (step->bookmark.view.playhead.within, ==, 0.5);
  g_assert_cmpstr (step->launches[WG_SIDE_MENDED].profile->id, ==, "gtx670");
  wg_step_runs_free (play (lesson->steps->pdata[1]));
}

static char *
find_format_1 (void)
{
  return g_test_build_filename (G_TEST_DIST, "released", "format-1.lesson", NULL);
}

static void
test_format_1_opens_however_it_is_saved (void)
{
  g_autofree char *path = find_format_1 ();
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *plain = wg_text_load (file, WG_LESSON_MAX_BYTES, NULL);
  g_autoptr (GString) text = g_string_new (plain);
  const char *const encodings[] = { "UTF-8", "UTF-16LE", "UTF-16BE" };

  check_format_1 (file);
  g_string_replace (text, "\n", " \r\n", 0);
  g_string_replace (text, "i; \r\n", "i;\r\n", 0);
  g_string_replace (text, "block: 4,2,1", "Block :\u00a0(4, 2)", 0);
  g_string_replace (text, "A grid of {grid} has {threads}", "A grid\r\nof {\r\ngrid} has {threads}", 0);
  g_string_prepend (text, "\ufeff");
  for (size_t i = 0; i < G_N_ELEMENTS (encodings); i++) {
    size_t length;
    g_autofree char *bytes = g_convert (text->str, -1, encodings[i], "UTF-8", NULL, &length, NULL);
    g_autofree char *saved = wg_test_write ("saved.lesson", bytes, (gssize) length);
    g_autoptr (GFile) copy = g_file_new_for_path (saved);
    check_format_1 (copy);
  }
}

static void
test_damage_is_reported_with_its_line (void)
{
  static const struct {
    const char *text;
    uint32_t line;
    const char *words;
  } cases[] = {
    { "", 1, "not a lesson" },
    { "\nwarpglass-lesson: 3\nanything", 2, "newer Warpglass" },
    { "warpglass-lesson: 1\ntitle: Empty", 2, "no step" },
    { "warpglass-lesson: 1\ntranslates: nothing\n## One", 2, "built-in lesson" },
    { HEAD "block: 4\n", 3, "no kernel" },
    { HEAD "kernel: /etc/hostname\n", 4, "holds no kernel" },
    { STEP "blok: 4\n", 5, "“block”" },
    { STEP "block: four\n", 5, "block: 4,3" },
    { STEP "device: /etc/hostname\n", 5, "Choose one of: h100" },
    { STEP "\n{estimate busy l3}\n", 6, "“estimate busy l2”" },
    { STEP "let: N\n", 5, "ROWS=3" },
    { STEP "playhead: nan\n", 5, "playhead: 0.5" },
    { STEP "show: both\n", 3, "no mended launch" },
    { STEP "expect: blocks=3\n", 5, "spaces" },
    { STEP "Some words\n", 5, "empty line" },
    { STEP "\nOne\ntwo {blokcs}\n", 7, "“blocks”" },
    { STEP "\nAsk: Why?\n\nReveal: So.\n{mended blocks}\n", 9, "no mended launch" },
    { STEP "\nAsk: Why?\nAsk: How?\n", 7, "one “Ask:”" },
    { STEP "\n```cut.cu\n__global__ void", 6, "cut short" },
    { STEP "\n```../up.cu\n```\n", 6, "plain name" },
  };
  g_autoptr (GFile) file = g_file_new_for_path ("damaged.lesson");

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GError) error = NULL;
    g_assert_null (wg_lesson_parse (file, cases[i].text, &error));
    g_assert_error (error, WG_ERROR, WG_ERROR_FORMAT);
    wg_assert_contains (error->message, cases[i].words);
    g_assert_cmpuint (wg_error_get_line (error), ==, cases[i].line);
  }
}

static void
test_every_truncation_is_read_or_refused (void)
{
  g_autofree char *path = find_format_1 ();
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *text = wg_text_load (file, WG_LESSON_MAX_BYTES, NULL);

  for (size_t length = strlen (text); length-- > 0;) {
    g_autoptr (GError) error = NULL;
    text[length] = '\0';
    g_autoptr (WgLesson) lesson = wg_lesson_parse (file, text, &error);
    g_assert_true (lesson != NULL ? error == NULL : wg_error_get_line (error) > 0);
  }
}

static void
test_kernels_of_one_name_are_told_apart (void)
{
  g_autoptr (GFile) one = wg_lesson_kernel_file ("main.cu", "int main() { return 0; }");
  g_autoptr (GFile) other = wg_lesson_kernel_file ("main.cu", "int main() { return 1; }");
  g_autofree char *name = wg_file_describe (one);

  g_assert_false (g_file_equal (one, other));
  g_assert_cmpstr (name, ==, "main.cu");
}

static void
test_appending_keeps_what_is_there (void)
{
  g_autofree char *original = find_format_1 ();
  g_autoptr (GFile) original_file = g_file_new_for_path (original);
  g_autoptr (WgLesson) source = load (original_file);
  g_autofree char *before = wg_text_load (original_file, WG_LESSON_MAX_BYTES, NULL);
  g_autofree char *path = wg_test_write ("grown.lesson", before, -1);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  WgLessonStep step = *(WgLessonStep *) source->steps->pdata[0];
  g_autofree char *edited = g_strconcat (step.launches[0].source, "/*\n```\n## no step\n*/\n", NULL);
  g_autoptr (GError) error = NULL;

  step.text = "## <i> & if (x) { y; } in {blocks}";
  g_assert_true (wg_lesson_append (file, &step, &error));
  step.launches[0].source = edited;
  g_assert_true (wg_lesson_append (file, &step, &error));
  step.launches[0].source = "#include \"beside.h\"\n__global__ void fill() {}\n// launch: grid=1 block=1\n";
  g_assert_false (wg_lesson_append (file, &step, &error));

  g_autofree char *after = wg_text_load (file, WG_LESSON_MAX_BYTES, NULL);
  g_autoptr (WgLesson) lesson = load (file);
  g_assert_true (g_str_has_prefix (after, before));
  g_assert_cmpuint (lesson->steps->len, ==, 5);
  g_assert_cmpuint (g_hash_table_size (lesson->files), ==, 2);

  const WgLessonStep *added = lesson->steps->pdata[4];
  g_autofree char *text = wg_prose_format (added->text, added, NULL, &(WgProseSources){ 0 }, NULL);
  g_assert_cmpstr (added->launches[0].source, ==, edited);
  g_assert_cmpstr (text, ==, "## &lt;i&gt; &amp; if (x) { y; } in <b>…</b>");
  g_assert_true (wg_view_state_equal (&added->bookmark.view, &step.bookmark.view));

  g_clear_error (&error);
  g_autofree char *newer = wg_test_write ("grown.lesson", "warpglass-lesson: 9\n", -1);
  g_assert_false (wg_lesson_append (file, source->steps->pdata[1], &error));
  g_autofree char *untouched = wg_text_load (file, WG_LESSON_MAX_BYTES, NULL);
  g_assert_cmpstr (untouched, ==, "warpglass-lesson: 9\n");
}

static void
test_render_gives_a_page_for_each_step (void)
{
  g_autofree char *lesson = find_format_1 ();
  g_autofree char *pdf = wg_test_scratch_path ("lesson.pdf");
  g_auto (WgTestCommand) command = wg_test_command ("render", lesson, "-o", pdf, NULL);
  g_autofree char *bytes = NULL;
  size_t length;

  g_assert_cmpint (command.status, ==, 0);
  g_assert_true (g_file_get_contents (pdf, &bytes, &length, NULL));
  g_assert_true (g_str_has_prefix (bytes, "%PDF"));
  /* Three steps, and two short sources on one page. From 1.17 cairo compresses the list of pages. */
  if (memmem (bytes, length, "/ObjStm", strlen ("/ObjStm")) == NULL)
    g_assert_nonnull (memmem (bytes, length, "/Count 4", strlen ("/Count 4")));

  g_autofree char *untrue = wg_test_write ("untrue.lesson", STEP "expect: blocks = 7\n", -1);
  g_auto (WgTestCommand) complaint = wg_test_command ("render", untrue, "-o", pdf, NULL);
  g_assert_cmpint (complaint.status, ==, 1);
  wg_assert_contains (complaint.output, "untrue.lesson:5: error: “blocks = 7” does not hold");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_auto (GStrv) names = wg_catalogue_list ();

  for (char **name = names; *name != NULL; name++) {
    g_autofree char *path = g_strconcat ("/lessons/claims-hold/", *name, NULL);
    g_test_add_data_func (path, *name, test_builtin_holds_its_claims);
  }
  g_test_add_func ("/lessons/format-1-opens-however-it-is-saved", test_format_1_opens_however_it_is_saved);
  g_test_add_func ("/lessons/damage-is-reported-with-its-line", test_damage_is_reported_with_its_line);
  g_test_add_func ("/lessons/every-truncation-is-read-or-refused", test_every_truncation_is_read_or_refused);
  g_test_add_func ("/lessons/kernels-of-one-name-are-told-apart", test_kernels_of_one_name_are_told_apart);
  g_test_add_func ("/lessons/appending-keeps-what-is-there", test_appending_keeps_what_is_there);
  g_test_add_func ("/lessons/render-gives-a-page-for-each-step", test_render_gives_a_page_for_each_step);
  return g_test_run ();
}
