/* Chooses an exercise's sizes from the teacher's files alone, so that all submissions get the same. */
#include "gpu/marking/exercise.h"

#include "gpu/base/error.h"
#include "gpu/jobs/awkward.h"
#include "gpu/remote/request.h"

#include <glib/gi18n.h>

#define DEFAULT_TIME_LIMIT_S 20

static void
free_size (void *data)
{
  g_autofree WgExerciseSize *size = data;
  g_free (size->label);
  wg_settings_clear (&size->settings);
  g_variant_unref (size->header);
}

static gboolean
check_reference (const WgExercise *self, const WgExperiment *experiment, GCancellable *cancellable,
                 GError **error)
{
  const WgReference *reference = experiment->reference;
  if (reference != NULL && reference->failure != NULL) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_HEADER, reference->failure);
    return FALSE;
  }
  if (reference == NULL || reference->file == NULL)
    return TRUE;

  WgJobOptions options = { .engine = WG_ENGINE_SIMULATOR,
                           .profile = self->options.profile,
                           .run = { .time_limit_s = self->options.run.time_limit_s, .unchecked = TRUE } };
  g_autoptr (WgExperiment) other = wg_experiment_load_reference (experiment, error);
  g_autoptr (WgRun) run = other == NULL ? NULL : wg_job_run (other, &options, cancellable, error);
  if (run == NULL || !wg_report_has_errors (run->report))
    return run != NULL;

  const WgFinding *mistake = &g_array_index (run->report->findings, WgFinding, 0);
  wg_set_error_at (error, WG_ERROR_HEADER, other->file_name, 0, _ ("The reference has a mistake: %s"),
                   mistake->message);
  return FALSE;
}

static char *
format_constants (const WgExperiment *experiment)
{
  GString *text = g_string_new (NULL);
  for (uint32_t i = 0; i < experiment->n_constants; i++)
    g_string_append_printf (text, "%s%s=%" G_GINT64_FORMAT, i == 0 ? "" : " ", experiment->constants[i].name,
                            experiment->constants[i].value);
  return g_string_free (text, FALSE);
}

/* A header gives no type to a number. */
static char *
format_parameters (const WgExperiment *experiment)
{
  GString *text = g_string_new (NULL);
  for (uint32_t i = 0; i < experiment->n_arguments; i++) {
    const WgArgument *argument = &experiment->arguments[i];
    g_string_append (text, i == 0 ? "" : ", ");
    if (argument->buffer != WG_NO_ARRAY)
      g_string_append_printf (text, "%s *",
                              wg_element_c_name (experiment->buffers[argument->buffer].array.element));
    g_string_append (text, argument->name);
  }
  return g_string_free (text, FALSE);
}

static gboolean
add_size (WgExercise *self, const WgSettings *settings, gboolean is_awkward, GCancellable *cancellable,
          GError **error)
{
  g_autoptr (WgExperiment) experiment =
      wg_experiment_parse (settings->header_file, settings->header_text, settings, error);
  if (experiment == NULL || !check_reference (self, experiment, cancellable, error))
    return FALSE;

  WgExerciseSize *size = g_new0 (WgExerciseSize, 1);
  size->label = format_constants (experiment);
  size->is_awkward = is_awkward;
  wg_settings_copy (settings, &size->settings);
  size->header = g_variant_ref_sink (wg_request_pack_header (experiment));
  g_ptr_array_add (self->sizes, size);
  if (self->experiment == NULL)
    self->experiment = g_steal_pointer (&experiment);
  return TRUE;
}

gboolean
wg_exercise_add_size (WgExercise *self, const WgSettings *settings, GCancellable *cancellable, GError **error)
{
  return add_size (self, settings, FALSE, cancellable, error);
}

void
wg_exercise_add_awkward_sizes (WgExercise *self, GStrvBuilder *notes, GCancellable *cancellable)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) trials =
      wg_plan_awkward_sizes (self->experiment, &self->experiment->settings, &error);
  if (trials == NULL)
    g_strv_builder_add (notes, error->message);

  for (guint i = 0; trials != NULL && i < trials->len && !g_cancellable_is_cancelled (cancellable); i++) {
    const WgTrial *trial = trials->pdata[i];
    g_autoptr (GError) cause = NULL;
    if (add_size (self, &trial->settings, TRUE, cancellable, &cause))
      continue;
    g_autofree char *note = g_strdup_printf (_ ("%s is left out. %s"), trial->sizes, cause->message);
    g_strv_builder_add (notes, note);
  }
}

WgExercise *
wg_exercise_new (const WgSettings *settings, const WgJobOptions *options, uint64_t max_memory_bytes,
                 GCancellable *cancellable, GError **error)
{
  g_autoptr (WgExercise) self = g_new0 (WgExercise, 1);
  self->options = *options;
  self->options.engine = WG_ENGINE_SIMULATOR;
  if (self->options.run.time_limit_s == 0)
    self->options.run.time_limit_s = DEFAULT_TIME_LIMIT_S;
  self->max_memory_bytes = max_memory_bytes;
  self->sizes = g_ptr_array_new_with_free_func (free_size);
  if (!wg_exercise_add_size (self, settings, cancellable, error))
    return NULL;
  self->parameters = format_parameters (self->experiment);
  return g_steal_pointer (&self);
}

void
wg_exercise_free (WgExercise *self)
{
  g_clear_pointer (&self->experiment, wg_experiment_unref);
  g_free (self->parameters);
  g_ptr_array_unref (self->sizes);
  g_free (self);
}
