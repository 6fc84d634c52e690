/* Runs a step of a lesson with no window, and finds what it shows. */
#include "ui/lessons/step-picture.h"

#include "gpu/base/error.h"
#include "gpu/base/file.h"
#include "ui/charts/why.h"
#include "ui/lessons/figure.h"
#include "ui/lessons/prose.h"
#include "ui/render/export.h"

#include <glib/gi18n.h>

static gboolean
check_references (const WgStepRuns *step_runs, GError **error)
{
  for (WgSide side = 0; side < WG_N_SIDES && step_runs->runs[side] != NULL; side++) {
    const char *note = step_runs->runs[side]->report->reference_note;
    if (note != NULL) {
      g_set_error (error, WG_ERROR, WG_ERROR_HEADER, "%s\n%s", _ ("The reference cannot be used."), note);
      return FALSE;
    }
  }
  return TRUE;
}

static void
complain (const WgLesson *lesson, uint32_t line, const char *message, GString *complaints)
{
  g_autofree char *file_name = wg_file_describe (lesson->file);
  g_autoptr (GError) complaint = NULL;

  wg_set_error_at (&complaint, WG_ERROR_FORMAT, file_name, line, "%s", message);
  g_string_append_printf (complaints, "%s\n", complaint->message);
}

static void
check_images (const WgLesson *lesson, const WgLessonStep *step, const char *passage, GString *complaints)
{
  g_auto (GStrv) addresses = wg_prose_list_images (passage != NULL ? passage : "");

  for (char **address = addresses; *address != NULL; address++) {
    const WgLessonImage *image = g_hash_table_lookup (lesson->images, *address);
    if (image->problem != NULL)
      complain (lesson, step->line, image->problem, complaints);
  }
}

WgStepRuns *
wg_step_picture_run (const WgLesson *lesson, uint32_t index, GString *complaints, GCancellable *cancellable,
                     GError **error)
{
  const WgLessonStep *step = lesson->steps->pdata[index];
  g_autofree char *file_name = wg_file_describe (lesson->file);
  g_autoptr (WgStepRuns) step_runs = wg_lesson_step_run (step, cancellable, error);
  if (step_runs == NULL || !check_references (step_runs, error)) {
    g_prefix_error (error, "%s:%u: ", file_name, step->line);
    return NULL;
  }

  check_images (lesson, step, step->text, complaints);
  check_images (lesson, step, step->question, complaints);
  check_images (lesson, step, step->answer, complaints);
  for (guint i = 0; i < step->claims->len; i++) {
    const WgClaim *claim = &g_array_index (step->claims, WgClaim, i);
    g_autoptr (GError) failure = NULL;
    if (!wg_claim_check (claim->text, step, step_runs, &failure))
      complain (lesson, claim->line, failure->message, complaints);
  }
  return g_steal_pointer (&step_runs);
}

gboolean
wg_step_picture_is_pair (const WgLessonStep *step)
{
  return step->side_by_side && (step->bookmark.page != WG_PAGE_TIMING || step->chart == WG_CHART_WHY);
}

WgStage *
wg_step_picture_load_stage (const WgLessonStep *step, WgRun *run, const WgViewport *viewport,
                            WgViewState *state, GCancellable *cancellable, GError **error)
{
  *state = wg_views_initial_state ();
  state->view = step->bookmark.view.view;
  g_autoptr (WgStage) first = wg_export_load_stage (run, state, viewport, NULL, cancellable, error);
  if (first == NULL)
    return NULL;

  wg_lesson_step_place (step, state->view, FALSE, first, state);
  return wg_export_load_stage (run, state, viewport, first, cancellable, error);
}

WgChart
wg_step_picture_get_chart (const WgLessonStep *step, const WgStepRuns *step_runs, WgSide shown,
                           GPtrArray *own)
{
  const WgRecording *recording = wg_recording_find_by_name (step->recording);
  WgChart chart = { recording != NULL ? recording->reports : step->results, step->chart, step->measure,
                    .recorded = TRUE };

  for (WgSide side = 0; side < WG_N_SIDES && step_runs->runs[side] != NULL; side++)
    g_ptr_array_add (own, step_runs->runs[side]->report);
  if (chart.reports == NULL || chart.kind == WG_CHART_WHY)
    chart.reports = own;
  if (chart.kind == WG_CHART_WHY) {
    chart.current = step_runs->runs[shown]->report;
    chart.beside = step->side_by_side ? step_runs->runs[1 - shown]->report : NULL;
    wg_why_quote_lines (&chart, step_runs->runs[shown]);
  }
  return chart;
}
