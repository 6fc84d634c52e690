/* Builds a folder if there is one, runs the program, and keeps what they say under a lock. */
#include "ui/state/program-task.h"

#include "gpu/base/pace.h"
#include "gpu/base/text.h"
#include "gpu/jobs/engine-choice.h"
#include "gpu/programs/building/project-build.h"
#include "ui/base/task.h"

#include <glib/gi18n.h>

#define LONGEST_CHARACTER_BYTES 4
/* For each group of launches on a GPU. The one that is chosen afterwards is timed in full then. */
#define PATIENCE_US (2 * G_TIME_SPAN_SECOND)
#define TIMING_BUDGET_S 0.02

typedef struct {
  gboolean is_built;
  const char *kernel; /* interned; NULL between launches */
  uint64_t n_launches;
  double fraction;
  WgPace pace; /* of the launch */
} Progress;

struct WgProgramTask {
  WgSetup setup;
  WgProject *project;
  char *wanted_program;
  GStrv arguments;
  char *input;
  GCancellable *cancellable;
  void (*ended) (WgProgramTask *task, WgProgramOutcome *outcome, void *user_data);
  void *user_data;
  WgProgramOutcome outcome; /* the worker's, until it has ended */
  size_t build_log_bytes;
  int hurries; /* atomic */

  GMutex lock; /* for the rest */
  Progress progress;
  GString *unread;
  GString *output;
  int64_t first_launch_us; /* 0 before it */
};

/* The worker */

static void
on_build_line (const char *line, void *user_data)
{
  WgProgramTask *self = user_data;
  g_autofree char *per_cent = wg_text_find_match (line, "^\\[ *(\\d+)%%\\]");
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  if (per_cent != NULL)
    self->progress.fraction = MIN (g_ascii_strtod (per_cent, NULL) / 100, 1);
  self->build_log_bytes += strlen (line) + 1;
  if (self->build_log_bytes < WG_MAX_PROGRAM_OUTPUT_BYTES)
    g_string_append_printf (self->unread, "%s\n", line);
}

static void
on_printed (const char *bytes, size_t length, void *user_data)
{
  WgProgramTask *self = user_data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_string_append_len (self->unread, bytes, (gssize) length);
  g_string_append_len (self->output, bytes, (gssize) length);
}

static void
on_built (const char *warnings, void *user_data)
{
  WgProgramTask *self = user_data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  self->progress = (Progress){ .is_built = TRUE, .fraction = -1 };
  if (warnings[0] != '\0')
    g_string_append_printf (self->unread, "%s\n", warnings);
  if (warnings[0] != '\0' || self->build_log_bytes > 0)
    g_string_append_c (self->unread, '\n');
}

static void
on_launching (const char *kernel, uint64_t number, void *user_data)
{
  WgProgramTask *self = user_data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  self->progress = (Progress){ TRUE, g_intern_string (kernel), number, .fraction = -1 };
  if (number == 1)
    self->first_launch_us = g_get_monotonic_time ();
}

static void
on_launched (void *user_data)
{
  on_launching (NULL, 0, user_data);
}

static void
on_progress (WgActivity activity G_GNUC_UNUSED, double fraction, void *user_data)
{
  WgProgramTask *self = user_data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  if (self->progress.kernel == NULL)
    return;
  self->progress.fraction = fraction;
  wg_pace_note (&self->progress.pace, g_get_monotonic_time (), fraction);
}

static void
build_folder (WgProgramTask *self, const WgJobOptions *job)
{
  WgProgramOutcome *outcome = &self->outcome;
  g_auto (WgEngineChoice) choice = { 0 };
  if (wg_engine_choice_init (&choice, job, &outcome->error))
    outcome->programs = wg_project_build (self->project, choice.device->compute_capability, on_build_line,
                                          self, self->cancellable, &outcome->error);
  for (char **path = outcome->programs; path != NULL && *path != NULL; path++) {
    if (outcome->programs[1] == NULL || g_strcmp0 (*path, self->wanted_program) == 0)
      outcome->program = g_strdup (*path);
  }
}

static void
run_folder (WgProgramTask *self, WgExecutionOptions options)
{
  WgProgramOutcome *outcome = &self->outcome;
  g_autoptr (GFile) file = g_file_new_for_path (outcome->program);
  gboolean is_source = self->project->kind == WG_PROJECT_SOURCES;
  g_autofree char *source = is_source ? wg_text_load (file, WG_MAX_SOURCE_BYTES, &outcome->error) : NULL;
  g_auto (GStrv) more_sources = is_source ? wg_project_list_shared_sources (self->project) : NULL;
  g_auto (GStrv) includes = wg_project_list_include_options (self->project);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_strv_builder_addv (builder, (const char **) includes);
  if (options.compiler_options != NULL)
    g_strv_builder_addv (builder, (const char **) options.compiler_options);
  g_auto (GStrv) compiler_options = g_strv_builder_end (builder);

  options.file = file;
  options.source = source;
  options.more_sources = (const char *const *) more_sources;
  options.compiler_options = is_source ? (const char *const *) compiler_options : NULL;
  options.folder = self->project->folder;
  if (outcome->error == NULL)
    outcome->execution = wg_execution_run (&options, self->cancellable, &outcome->error);
}

static void *
work (void *data, GCancellable *cancellable G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
  WgProgramTask *self = data;
  const WgSetup *setup = &self->setup;
  g_auto (WgSettings) settings = { 0 };
  wg_setup_get_settings (setup, &settings);
  WgExecutionOptions options = {
    setup->file,
    setup->source,
    (const char *const *) settings.options,
    (const char *const *) self->arguments,
    self->input,
    .job = { .engine = setup->engine,
             .profile = setup->profile,
             .timing = { .budget_s = TIMING_BUDGET_S },
             .skip_timing = setup->skip_timing,
             .run = { .time_limit_s = setup->time_limit_s,
                      .seed = setup->seed,
                      .n_threads = setup->n_threads,
                      .hurries = &self->hurries,
                      .progress = on_progress,
                      .user_data = self } },
    .observer = { on_built, on_launching, on_launched, on_printed },
  };
  if (self->project == NULL)
    self->outcome.execution = wg_execution_run (&options, self->cancellable, &self->outcome.error);
  else
    build_folder (self, &options.job);
  if (self->outcome.program != NULL)
    run_folder (self, options);
  return self;
}

/* The main thread */

static void
on_ended (GObject *source G_GNUC_UNUSED, GAsyncResult *result G_GNUC_UNUSED, void *user_data)
{
  g_autofree WgProgramTask *self = user_data;
  WgProgramOutcome *outcome = &self->outcome;
  outcome->output = g_utf8_make_valid (self->output->str, (gssize) self->output->len);
  self->ended (self, outcome, self->user_data);

  g_strfreev (outcome->programs);
  g_free (outcome->program);
  g_clear_pointer (&outcome->execution, wg_execution_free);
  g_free (outcome->output);
  g_clear_error (&outcome->error);
  wg_setup_clear (&self->setup);
  g_clear_pointer (&self->project, wg_project_unref);
  g_free (self->wanted_program);
  g_strfreev (self->arguments);
  g_free (self->input);
  g_object_unref (self->cancellable);
  g_mutex_clear (&self->lock);
  g_string_free (self->unread, TRUE);
  g_string_free (self->output, TRUE);
}

WgProgramTask *
wg_program_task_start (const WgProgramRequest *request,
                       void (*ended) (WgProgramTask *task, WgProgramOutcome *outcome, void *user_data),
                       void *user_data)
{
  WgProgramTask *self = g_new (WgProgramTask, 1);
  *self = (WgProgramTask){ .project = request->project != NULL ? wg_project_ref (request->project) : NULL,
                           g_strdup (request->program),
                           g_strdupv ((char **) request->arguments),
                           g_strdup (request->input),
                           g_cancellable_new (),
                           ended,
                           user_data,
                           .progress = { .fraction = -1 },
                           g_string_new (NULL),
                           g_string_new (NULL) };
  wg_setup_copy (request->setup, &self->setup);
  g_mutex_init (&self->lock);
  wg_task_start (work, self, NULL, NULL, NULL, on_ended, self);
  return self;
}

void
wg_program_task_stop (WgProgramTask *self)
{
  g_cancellable_cancel (self->cancellable);
}

void
wg_program_task_hurry (WgProgramTask *self)
{
  g_atomic_int_set (&self->hurries, TRUE);
}

gboolean
wg_program_task_may_hurry (WgProgramTask *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  return self->first_launch_us != 0 && g_get_monotonic_time () - self->first_launch_us > PATIENCE_US &&
         !g_atomic_int_get (&self->hurries);
}

/* A character whose bytes have not all arrived is left for the next time. */
char *
wg_program_task_take_printed (WgProgramTask *self, gboolean has_ended)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GString *unread = self->unread;
  const char *end = NULL;
  g_utf8_validate_len (unread->str, unread->len, &end);
  size_t length = (size_t) (end - unread->str);
  if (has_ended || unread->len - length >= LONGEST_CHARACTER_BYTES)
    length = unread->len;
  char *text = g_utf8_make_valid (unread->str, (gssize) length);
  g_string_erase (unread, 0, (gssize) length);
  return text;
}

char *
wg_program_task_describe_progress (WgProgramTask *self, double *fraction)
{
  g_mutex_lock (&self->lock);
  Progress progress = self->progress;
  g_mutex_unlock (&self->lock);

  WgProjectKind kind = self->project != NULL ? self->project->kind : WG_PROJECT_SOURCES;
  *fraction = progress.fraction;
  if (!progress.is_built)
    return g_strdup (kind == WG_PROJECT_MAKE    ? _ ("Building with make…")
                     : kind == WG_PROJECT_CMAKE ? _ ("Building with CMake…")
                                                : _ ("Building with nvcc…"));
  if (progress.kernel == NULL)
    return g_strdup (_ ("Running the host code…"));
  double left_s = wg_pace_get_left_s (&progress.pace);
  if (left_s <= 0)
    return g_strdup_printf (_ ("Launch %.0f: %s"), (double) progress.n_launches, progress.kernel);
  return g_strdup_printf (_ ("Launch %.0f, about %.0f s left: %s"), (double) progress.n_launches,
                          ceil (left_s), progress.kernel);
}
