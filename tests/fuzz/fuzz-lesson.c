/* From the bytes of a lesson to its steps, whose sentences must all make valid markup. */
#include "tests/fuzz/harness.h"
#include "ui/lessons/prose.h"
#include "ui/lessons/step-keys.h"

#include <pango/pango.h>

static void
check_passage (const char *passage, const WgLessonStep *step)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *markup = wg_prose_format (passage, step, NULL, &(WgProseSources){ 0 }, &error);
  g_assert_no_error (error);
  pango_parse_markup (markup, -1, 0, NULL, NULL, NULL, &error);
  g_assert_no_error (error);

  g_autofree char *html = wg_prose_to_html (passage, step, NULL, &(WgProseSources){ 0 }, NULL);
  g_assert_null (strstr (html, "<script"));
}

static void
check_step (const WgLessonStep *step)
{
  g_assert_true (!step->has_mended || !wg_lesson_step_is_text_alone (step));
  g_assert_true (step->has_mended == (step->launches[WG_SIDE_MENDED].file != NULL));
  check_passage (step->text, step);
  check_passage (step->question, step);
  check_passage (step->answer, step);

  g_autoptr (GString) settings = g_string_new (step->title);
  wg_step_keys_write (step, settings);
  g_assert_true (g_utf8_validate (settings->str, -1, NULL));
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t length)
{
  g_autofree char *text = wg_fuzz_decode (data, length);
  if (text == NULL)
    return 0;

  g_autoptr (GFile) file = wg_fuzz_new_file ("course.lesson");
  g_autoptr (GError) error = NULL;
  g_autoptr (WgLesson) lesson = wg_lesson_parse (file, text, &error);
  if (!wg_fuzz_check_answer (lesson, error))
    return 0;

  g_assert_cmpuint (lesson->steps->len, >, 0);
  for (guint i = 0; i < lesson->steps->len; i++)
    check_step (g_ptr_array_index (lesson->steps, i));
  return 0;
}
