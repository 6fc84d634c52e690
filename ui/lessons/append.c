/* Adds a step to the end of a lesson file, and leaves what is there as its author wrote it. */
#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/formats/results.h"
#include "gpu/jobs/binding.h"
#include "ui/lessons/step-keys.h"
#include "ui/lessons/typed-text.h"

#include <glib/gi18n.h>

/* Students get only the lesson, so the kernel must do without the files that lie beside it now. */
static gboolean
check_stands_alone (const WgSetup *launch, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (WgExperiment) experiment = wg_setup_load_experiment (launch, &failure);
  g_autoptr (WgLaunch) compiled =
      experiment != NULL ? wg_experiment_bind (experiment, wg_device_find ("h100", NULL), &failure) : NULL;
  gboolean has_reference =
      compiled != NULL && experiment->reference != NULL && experiment->reference->file != NULL;
  g_autoptr (WgExperiment) reference =
      has_reference ? wg_experiment_load_reference (experiment, &failure) : NULL;
  if (failure == NULL && experiment->reference != NULL && experiment->reference->failure != NULL)
    g_set_error_literal (&failure, WG_ERROR, WG_ERROR_HEADER, experiment->reference->failure);

  if (failure != NULL)
    g_set_error (
        error, WG_ERROR, WG_ERROR_USAGE,
        _ ("A lesson holds only the kernel’s own file, and this kernel needs others. Move what it includes or is compared with into it.\n%s"),
        failure->message);
  return failure == NULL;
}

/* Gives the name that the lesson holds @content under, and adds it to @tail unless it is there already. */
static char *
hold_file (const WgLesson *lesson, const char *stem, const char *ending, const char *content, GString *tail)
{
  g_autofree char *text = g_strconcat (content, g_str_has_suffix (content, "\n") ? "" : "\n", NULL);
  g_autofree char *name = g_strconcat (stem, ending, NULL);

  for (uint32_t number = 2; lesson != NULL && g_hash_table_contains (lesson->files, name); number++) {
    if (g_str_equal (g_hash_table_lookup (lesson->files, name), text))
      return g_steal_pointer (&name);
    g_free (name);
    name = g_strdup_printf ("%s-%u%s", stem, number, ending);
  }

  g_autoptr (GString) fence = g_string_new ("```");
  while (strstr (text, fence->str) != NULL)
    g_string_append_c (fence, '`');
  g_string_append_printf (tail, "\n%s%s\n%s%s\n", fence->str, name, text, fence->str);
  return g_steal_pointer (&name);
}

static void
write_passage (GString *text, const char *label, const char *passage, const WgLessonStep *step,
               uint32_t format)
{
  g_autofree char *escaped = wg_typed_text_escape (passage != NULL ? passage : "", step, format);

  if (*escaped != '\0')
    g_string_append_printf (text, "\n%s%s\n", label, escaped);
}

static void
write_step (const WgLesson *lesson, const WgLessonStep *step, uint32_t format, GString *text)
{
  const WgSetup *launch = &step->launches[WG_SIDE_ORIGINAL];
  g_autoptr (GString) tail = g_string_new (NULL);
  g_autofree char *stem = g_strcanon (wg_file_dup_stem (launch->file), WG_NAME_CHARACTERS "-", '_');
  g_autofree char *kernel =
      launch->source != NULL ? hold_file (lesson, stem, ".cu", launch->source, tail) : g_strdup (stem);
  g_autofree char *title = g_strdelimit (g_strdup (step->title), "\n\r", ' ');

  g_string_append_printf (text, "\n## %s\nkernel: %s\n", title, kernel);
  wg_step_keys_write (step, text);
  if (step->results != NULL) {
    g_autofree char *json = wg_results_to_json (step->results);
    g_autofree char *name = hold_file (lesson, "runs", ".json", json, tail);
    g_string_append_printf (text, "results: %s\n", name);
  }
  write_passage (text, "", step->text, step, format);
  write_passage (text, "Ask: ", step->question, step, format);
  write_passage (text, "Reveal: ", step->answer, step, format);
  g_string_append (text, tail->str);
}

gboolean
wg_lesson_append (GFile *file, const WgLessonStep *step, GError **error)
{
  const WgSetup *launch = &step->launches[WG_SIDE_ORIGINAL];
  g_autofree char *before =
      g_file_query_exists (file, NULL) ? wg_text_load (file, WG_LESSON_MAX_BYTES, error) : g_strdup ("");
  if (before == NULL || (launch->source != NULL && !check_stands_alone (launch, error)))
    return FALSE;

  g_autoptr (GString) text = g_string_new (g_strchomp (before));
  g_autoptr (WgLesson) lesson = NULL;
  if (text->len == 0) {
    g_autofree char *title = g_strdelimit (wg_file_dup_stem (file), "\n\r", ' ');
    g_string_printf (text, "%s: %d\ntitle: %s", WG_LESSON_SIGNATURE, WG_LESSON_FORMAT, title);
  } else {
    /* Any step will do to make a lesson of a file that has none yet. If this fails, so does the check below.
     */
    g_autofree char *whole = g_strconcat (before, "\n## Any\nkernel: vector-add\n", NULL);
    lesson = wg_lesson_parse (file, whole, NULL);
  }
  g_string_append_c (text, '\n');
  /* The file keeps its format, so that older releases still open it. */
  write_step (lesson, step, lesson != NULL ? lesson->format : WG_LESSON_FORMAT, text);
  if (text->len > WG_LESSON_MAX_BYTES) {
    wg_file_set_too_large (file, WG_LESSON_MAX_BYTES, error);
    return FALSE;
  }

  g_autoptr (WgLesson) after = wg_lesson_parse (file, text->str, error);
  WgTextFormat format = wg_text_format_of_file (file);
  return after != NULL && wg_text_save (file, text->str, &format, error);
}
