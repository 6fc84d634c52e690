/* Runs reference kernels and keeps their results, so that a changed block size does not run one again. */
#include "gpu/jobs/reference.h"

#include "gpu/base/error.h"
#include "gpu/jobs/binding.h"
#include "gpu/jobs/verdicts/verdicts.h"

#include <glib/gi18n.h>

/* The latest result stays, however large. */
#define MAX_KEPT_BYTES (128 << 20)
#define MAX_KEPT_RESULTS 32

typedef struct {
  char *hash;
  const WgEngine *engine;
  GArray *buffers;
  uint64_t bytes;
} Result;

static GMutex kept_lock;
static GQueue kept_results = G_QUEUE_INIT; /* the newest first */
static uint64_t kept_bytes;

static GArray *
find_kept (const char *hash, const WgEngine *engine)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&kept_lock);
  for (GList *link = kept_results.head; link != NULL; link = link->next) {
    const Result *result = link->data;
    if (result->engine == engine && g_str_equal (result->hash, hash))
      return g_array_ref (result->buffers);
  }
  return NULL;
}

static void
keep (const char *hash, const WgEngine *engine, GArray *buffers)
{
  Result *result = g_new (Result, 1);
  *result = (Result){ g_strdup (hash), engine, g_array_ref (buffers), 0 };
  for (guint i = 0; i < buffers->len; i++)
    result->bytes += g_array_index (buffers, WgBuffer, i).array.bytes;

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&kept_lock);
  g_queue_push_head (&kept_results, result);
  kept_bytes += result->bytes;
  while (kept_results.length > MAX_KEPT_RESULTS || (kept_results.length > 1 && kept_bytes > MAX_KEPT_BYTES)) {
    g_autofree Result *oldest = g_queue_pop_tail (&kept_results);
    kept_bytes -= oldest->bytes;
    g_array_unref (oldest->buffers);
    g_free (oldest->hash);
  }
}

static void
hash_buffer (GChecksum *hash, const WgLaunchArray *buffer)
{
  const WgArray *array = &buffer->array;
  const WgInitialValues *initial = &buffer->initial;
  const uint64_t figures[] = { array->element, array->bytes, initial->fill, initial->position };
  g_checksum_update (hash, (const guchar *) array->name, (gssize) strlen (array->name) + 1);
  g_checksum_update (hash, (const guchar *) figures, sizeof figures);
  for (uint64_t i = 0; initial->fill == WG_FILL_CONTENTS && i < initial->contents->n_chunks; i++) {
    GBytes *values = initial->contents->chunks[i].values;
    g_checksum_update (hash, g_bytes_get_data (values, NULL), (gssize) g_bytes_get_size (values));
  }
}

static char *
hash_launch (const WgLaunch *launch)
{
  const WgPtxFunction *entry = launch->kernel->entry;
  g_autoptr (GChecksum) hash = g_checksum_new (G_CHECKSUM_MD5);
  const WgDim3 sizes[] = { launch->grid, launch->block, { launch->dynamic_shared_bytes, 0, 0 } };
  g_checksum_update (hash, (const guchar *) launch->kernel->hash, -1);
  g_checksum_update (hash, (const guchar *) sizes, sizeof sizes);
  for (uint32_t i = 0; i < entry->n_parameters; i++)
    g_checksum_update (hash, launch->parameters[i].value, (gssize) entry->parameters[i]->bytes);
  for (uint32_t i = 0; i < launch->n_arrays; i++) {
    if (i < launch->n_buffers || launch->arrays[i].is_filled_by_header)
      hash_buffer (hash, &launch->arrays[i]);
  }
  return g_strdup (g_checksum_get_string (hash));
}

static void
clear_buffer (void *data)
{
  WgBuffer *buffer = data;
  g_free (buffer->array.name);
  wg_contents_unref (buffer->initial.contents);
}

static gboolean
find_writer (const WgLaunch *launch, uint32_t buffer, WgMaps *maps, gboolean *is_written, GError **error)
{
  /* Not the buffer's position: that is its namesake's, so that their random fills agree. */
  uint32_t parameter = 0;
  while (launch->parameters[parameter].buffer != buffer)
    parameter++;
  const WgType *type = g_ptr_array_index (launch->kernel->signature, parameter);
  uint64_t n_elements = type->points_to_const ? 0 : wg_array_count (&launch->arrays[buffer].array);
  g_autofree WgWriter *writers = g_new (WgWriter, MIN (n_elements, WG_PIECE_ELEMENTS));
  for (uint64_t first = 0; first < n_elements && !*is_written; first += WG_PIECE_ELEMENTS) {
    WgRegion region = wg_launch_get_piece (launch, buffer, first);
    if (wg_maps_is_untouched (maps, region))
      continue;
    if (!wg_maps_read (maps, WG_MAP_WRITERS, region, writers, error))
      return FALSE;
    for (uint64_t i = 0; i < region.columns; i++)
      *is_written |= writers[i] != 0;
  }
  return TRUE;
}

static gboolean
add_if_written (GArray *buffers, const WgLaunch *launch, uint32_t index, WgMaps *maps, GError **error)
{
  gboolean is_written = FALSE;
  if (!find_writer (launch, index, maps, &is_written, error))
    return FALSE;
  if (!is_written)
    return TRUE;

  WgBuffer buffer = { .array = launch->arrays[index].array, .initial.fill = WG_FILL_CONTENTS };
  uint64_t count = wg_array_count (&buffer.array);
  g_autofree uint8_t *values = g_try_malloc (buffer.array.bytes);
  if (values == NULL) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_LIMIT,
                         _ ("There is not enough memory for the reference’s result."));
    return FALSE;
  }
  if (!wg_maps_read (maps, WG_MAP_VALUES, (WgRegion){ index, 0, count, 1, count }, values, error))
    return FALSE;
  buffer.array.name = g_strdup (buffer.array.name);
  g_autoptr (GBytes) bytes = g_bytes_new_take (g_steal_pointer (&values), buffer.array.bytes);
  buffer.initial.contents = wg_contents_new_from_bytes (bytes);
  g_array_append_val (buffers, buffer);
  return TRUE;
}

static void
relay_progress (WgActivity activity G_GNUC_UNUSED, double fraction, void *user_data)
{
  const WgEngineOptions *options = user_data;
  if (options->progress != NULL)
    options->progress (WG_ACTIVITY_COMPARING, fraction, options->user_data);
}

/* A buffer that the reference leaves wholly alone is merely not compared, nor is one that the job lacks. */
static gboolean
spoils_comparison (const WgJob *job, const WgLaunch *reference, const WgFinding *finding)
{
  if (finding->kind != WG_FINDING_UNWRITTEN_OUTPUT)
    return wg_finding_kind_is_error (finding->kind);
  const WgArray *array = &reference->arrays[finding->array].array;
  return finding->count < wg_array_count (array) &&
         wg_launch_find_buffer (job->launch, array->name) != WG_NO_ARRAY;
}

static gboolean
check_soundness (const WgJob *job, const WgLaunch *reference, const WgReport *report, GError **error)
{
  for (guint i = 0; i < report->findings->len; i++) {
    const WgFinding *finding = &g_array_index (report->findings, WgFinding, i);
    if (spoils_comparison (job, reference, finding)) {
      wg_set_error_at (error, WG_ERROR_LIMIT, finding->locations[0].file, finding->locations[0].line, "%s",
                       finding->message);
      return FALSE;
    }
  }
  if (report->blocks_run == wg_dim3_volume (reference->grid))
    return TRUE;
  g_set_error_literal (error, WG_ERROR, WG_ERROR_LIMIT, _ ("The reference did not run to its end."));
  return FALSE;
}

static gboolean
collect_results (const WgJob *job, const WgExperiment *experiment, WgLaunch *launch, GArray *buffers,
                 GError **error)
{
  const WgEngineOptions *options = &job->options->run;
  WgEngineOptions unchecked = {
    .time_limit_s = options->time_limit_s,
    .n_threads = options->n_threads,
    .unchecked = TRUE,
    .progress = relay_progress,
    .user_data = (void *) options,
  };
  g_autoptr (WgReport) report = wg_experiment_make_report (experiment, job->engine->kind, launch->device);
  gboolean is_legal = wg_judge_launch (launch, report);
  g_autoptr (WgMaps) maps = is_legal ? wg_job_run_engine (job, launch, &unchecked, report, error) : NULL;
  if (is_legal &&
      (maps == NULL || !wg_judge_unwritten_output (launch, maps, report, job->cancellable, error)))
    return FALSE;
  if (!check_soundness (job, launch, report, error))
    return FALSE;

  for (uint32_t i = 0; i < launch->n_buffers; i++) {
    if (!add_if_written (buffers, launch, i, maps, error))
      return FALSE;
  }
  return TRUE;
}

/* A list of WgBuffer: those that the reference kernel writes. */
static GArray *
run_reference (const WgJob *job, GError **error)
{
  g_autoptr (WgExperiment) experiment = wg_experiment_load_reference (job->experiment, error);
  g_autoptr (WgLaunch) reference =
      experiment == NULL ? NULL : wg_experiment_bind (experiment, job->launch->device, error);
  if (reference == NULL)
    return NULL;

  g_autofree char *hash = hash_launch (reference);
  GArray *kept = find_kept (hash, job->engine);
  if (kept != NULL)
    return kept;

  g_autoptr (GArray) buffers = g_array_new (FALSE, FALSE, sizeof (WgBuffer));
  g_array_set_clear_func (buffers, clear_buffer);
  if (!collect_results (job, experiment, reference, buffers, error))
    return NULL;
  keep (hash, job->engine, buffers);
  return g_steal_pointer (&buffers);
}

static gboolean
compare_buffers (WgJob *job, const GArray *expected, GError **error)
{
  for (guint i = 0; i < expected->len; i++) {
    if (!wg_judge_buffer (job->launch, job->maps, job->experiment->reference,
                          &g_array_index (expected, WgBuffer, i), job->report, job->cancellable, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
has_namesake (const WgLaunch *launch, const GArray *buffers)
{
  for (guint i = 0; i < buffers->len; i++) {
    if (wg_launch_find_buffer (launch, g_array_index (buffers, WgBuffer, i).array.name) != WG_NO_ARRAY)
      return TRUE;
  }
  return FALSE;
}

/* A header's buffer becomes a variable if the kernel declares one of its name, and variables are not
 * compared. A kernel that is held to another's header must not escape the comparison in that way. */
static const char *
find_escaped_buffer (const WgExperiment *experiment, const GArray *written)
{
  for (guint i = 0; experiment->settings.header_file != NULL && i < experiment->shapes->len; i++) {
    const WgDeclaredShape *shape = &g_array_index (experiment->shapes, WgDeclaredShape, i);
    for (guint j = 0; shape->is_filled && j < written->len; j++) {
      if (g_str_equal (shape->array.name, g_array_index (written, WgBuffer, j).array.name))
        return shape->array.name;
    }
  }
  return NULL;
}

/* Takes @note. */
static void
give_up (WgReport *report, char *note)
{
  report->reference_note = note;
  if (report->reference == WG_REFERENCE_MATCHES)
    report->reference = WG_REFERENCE_NOT_CHECKED;
}

static gboolean
compare_with_kernel (WgJob *job, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GArray) written = run_reference (job, &cause);
  const char *escaped = written == NULL ? NULL : find_escaped_buffer (job->experiment, written);
  if (escaped != NULL) {
    wg_set_error_at (error, WG_ERROR_ARGUMENTS, job->experiment->file_name, 0,
                     _ ("“%s” holds a result, so it must be a parameter of the kernel."), escaped);
    return FALSE;
  }
  if (written != NULL && has_namesake (job->launch, written))
    return compare_buffers (job, written, error);
  if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_CANCELLED) ||
      g_error_matches (cause, WG_ERROR, WG_ERROR_CONTEXT_LOST)) {
    g_propagate_error (error, g_steal_pointer (&cause));
    return FALSE;
  }
  give_up (job->report, cause != NULL
                            ? wg_format_as_note (cause)
                            : g_strdup (_ ("The reference writes no buffer with the name of one here.")));
  return TRUE;
}

gboolean
wg_reference_compare (WgJob *job, GError **error)
{
  const WgReference *reference = job->experiment->reference;
  WgReport *report = job->report;
  if (reference == NULL)
    return TRUE;
  if (reference->failure != NULL) {
    give_up (report, g_strdup (reference->failure));
    return TRUE;
  }
  if (wg_report_has_errors (report) || report->blocks_run < wg_dim3_volume (report->grid))
    return TRUE;
  return compare_buffers (job, reference->expected, error) &&
         (reference->file == NULL || compare_with_kernel (job, error));
}
