/* Runs a program as a task, and looks at its progress and output ten times a second. A program can launch and
 * print far more often than that, so the worker does not report each time. */
#include "ui/state/program-session.h"

#include "gpu/base/error.h"
#include "gpu/programs/building/build.h"
#include "gpu/programs/shapes.h"
#include "ui/base/object.h"
#include "ui/base/task.h"

#include <glib/gi18n.h>

#define LOOK_INTERVAL_MS 100
#define LONGEST_CHARACTER_BYTES 4

typedef struct {
  gboolean is_built;
  const char *kernel; /* interned; NULL between launches */
  uint64_t n_launches;
  int64_t launch_start_us;
  double fraction;
} Progress;

/* One run of the program, shared with its worker. It lasts until the task has ended. */
typedef struct {
  WgProgramSession *session;
  WgSetup setup;
  GStrv words;
  char *input;
  GCancellable *cancellable;

  GMutex lock; /* for the two below */
  Progress progress;
  GString *printed;
} ProgramTask;

struct _WgProgramSession {
  GObject parent_instance;

  WgDocument *document;
  WgRunController *runs;
  WgProgramSessionState state;
  GHashTable *trusted; /* the URIs of the files that the user has allowed to run */
  char *arguments;
  char *input;

  char *ran_source;  /* of the latest run, or NULL */
  ProgramTask *task; /* NULL unless it is running */
  guint look_source;
};

G_DEFINE_FINAL_TYPE (WgProgramSession, wg_program_session, G_TYPE_OBJECT)

static void
emit_changed (WgProgramSession *self)
{
  g_signal_emit_by_name (self, "changed");
}

/* The worker */

static void
on_printed (const char *bytes, size_t length, void *user_data)
{
  ProgramTask *task = user_data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&task->lock);
  g_string_append_len (task->printed, bytes, (gssize) length);
}

static void
on_built (const char *warnings, void *user_data)
{
  ProgramTask *task = user_data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&task->lock);
  task->progress.is_built = TRUE;
  if (warnings[0] != '\0')
    g_string_append_printf (task->printed, "%s\n\n", warnings);
}

static void
on_launching (const char *kernel, uint64_t number, void *user_data)
{
  ProgramTask *task = user_data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&task->lock);
  task->progress.kernel = g_intern_string (kernel);
  task->progress.n_launches = number;
  task->progress.launch_start_us = g_get_monotonic_time ();
  task->progress.fraction = -1;
}

static void
on_launched (void *user_data)
{
  on_launching (NULL, 0, user_data);
}

static void
on_progress (WgActivity activity G_GNUC_UNUSED, double fraction, void *user_data)
{
  ProgramTask *task = user_data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&task->lock);
  task->progress.fraction = fraction;
}

static void *
work (void *data, GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
  ProgramTask *task = data;
  const WgSetup *setup = &task->setup;
  g_auto (WgSettings) settings = { 0 };
  wg_setup_get_settings (setup, &settings);
  WgExecutionOptions options = {
    setup->file,
    setup->source,
    (const char *const *) settings.options,
    (const char *const *) task->words,
    task->input,
    /* The launch that is chosen afterwards is timed then. */
    .job = { .engine = setup->engine,
             .profile = setup->profile,
             .skip_timing = TRUE,
             .run = { .time_limit_s = setup->time_limit_s,
                      .seed = setup->seed,
                      .n_threads = setup->n_threads,
                      .progress = on_progress,
                      .user_data = task } },
    .observer = { on_built, on_launching, on_launched, on_printed },
  };
  return wg_execution_run (&options, task->cancellable, error);
}

/* The main thread */

static char *
describe_progress (const Progress *progress)
{
  if (!progress->is_built)
    return g_strdup (_ ("Building with nvcc…"));
  if (progress->kernel == NULL)
    return g_strdup (_ ("Running the host code…"));
  if (progress->fraction <= 0)
    return g_strdup_printf (_ ("Launch %.0f: %s"), (double) progress->n_launches, progress->kernel);
  double elapsed_s = (double) (g_get_monotonic_time () - progress->launch_start_us) / G_USEC_PER_SEC;
  return g_strdup_printf (_ ("Launch %.0f, about %.0f s left: %s"), (double) progress->n_launches,
                          ceil (elapsed_s * (1 - progress->fraction) / progress->fraction), progress->kernel);
}

/* The output so far, as UTF-8. A character whose bytes have not all arrived is left for the next time. */
static char *
take_printed (GString *printed, gboolean takes_all)
{
  const char *end = NULL;
  g_utf8_validate_len (printed->str, printed->len, &end);
  size_t length = (size_t) (end - printed->str);
  if (takes_all || printed->len - length >= LONGEST_CHARACTER_BYTES)
    length = printed->len;
  char *text = g_utf8_make_valid (printed->str, (gssize) length);
  g_string_erase (printed, 0, (gssize) length);
  return text;
}

static void
take_news (WgProgramSession *self, gboolean has_ended)
{
  ProgramTask *task = self->task;

  g_mutex_lock (&task->lock);
  Progress progress = task->progress;
  g_autofree char *text = take_printed (task->printed, has_ended);
  g_mutex_unlock (&task->lock);
  if (text[0] != '\0')
    g_signal_emit_by_name (self, "printed", text);

  g_free (self->state.progress);
  self->state.progress = describe_progress (&progress);
  self->state.fraction = progress.kernel == NULL ? -1 : progress.fraction;
}

static gboolean
look (void *self)
{
  take_news (self, FALSE);
  emit_changed (self);
  return G_SOURCE_CONTINUE;
}

static void
leave_task (WgProgramSession *self)
{
  g_clear_handle_id (&self->look_source, g_source_remove);
  self->task = NULL;
  self->state.is_running = FALSE;
}

static void
on_ended (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *user_data)
{
  g_autofree ProgramTask *task = user_data;
  g_autoptr (WgProgramSession) self = task->session;

  if (task == self->task) {
    take_news (self, TRUE);
    leave_task (self);
    self->state.execution = wg_task_finish (result, &self->state.error);
    if (self->state.execution != NULL)
      wg_program_session_choose (self, wg_execution_find_most_telling (self->state.execution));
    emit_changed (self);
  }
  wg_setup_clear (&task->setup);
  g_strfreev (task->words);
  g_free (task->input);
  g_object_unref (task->cancellable);
  g_mutex_clear (&task->lock);
  g_string_free (task->printed, TRUE);
}

void
wg_program_session_close (WgProgramSession *self)
{
  wg_program_session_stop (self);
  leave_task (self);
  g_clear_pointer (&self->state.execution, wg_execution_free);
  g_clear_error (&self->state.error);
  g_clear_pointer (&self->ran_source, g_free);
  self->state.is_asking = self->state.is_stale = FALSE;
}

static void
start (WgProgramSession *self)
{
  wg_program_session_close (self);
  g_autoptr (GError) error = NULL;
  GStrv words = NULL;
  if (self->arguments != NULL && !g_shell_parse_argv (self->arguments, NULL, &words, &error) &&
      !g_error_matches (error, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING)) {
    g_set_error (&self->state.error, WG_ERROR, WG_ERROR_USAGE, _ ("The arguments could not be read: %s"),
                 error->message);
    return;
  }
  WgSetup setup = *wg_document_get_setup (self->document);
  if (setup.source == NULL)
    setup.source = (char *) wg_document_get_source (self->document);
  self->ran_source = g_strdup (setup.source);

  ProgramTask *task = self->task = g_new (ProgramTask, 1);
  *task = (ProgramTask){ g_object_ref (self), .words = words, g_strdup (self->input), g_cancellable_new (),
                         .printed = g_string_new (NULL) };
  wg_setup_copy (&setup, &task->setup);
  g_mutex_init (&task->lock);

  wg_run_controller_stop (self->runs);
  self->state.is_running = TRUE;
  take_news (self, FALSE);
  /* The task itself is not cancellable, since a program that is stopped still has a result. */
  wg_task_start (work, task, NULL, (GDestroyNotify) wg_execution_free, NULL, on_ended, task);
  self->look_source = g_timeout_add (LOOK_INTERVAL_MS, look, self);
}

void
wg_program_session_run (WgProgramSession *self)
{
  if (!self->state.is_program || self->state.is_running)
    return;
  g_autofree char *uri = g_file_get_uri (self->state.file);
  if (g_hash_table_contains (self->trusted, uri))
    start (self);
  else
    self->state.is_asking = TRUE;
  emit_changed (self);
}

void
wg_program_session_answer (WgProgramSession *self, gboolean may_run)
{
  if (self->state.is_asking && may_run) {
    g_hash_table_add (self->trusted, g_file_get_uri (self->state.file));
    wg_program_session_run (self);
  }
  self->state.is_asking = FALSE;
  emit_changed (self);
}

void
wg_program_session_stop (WgProgramSession *self)
{
  if (self->task != NULL)
    g_cancellable_cancel (self->task->cancellable);
}

void
wg_program_session_set_inputs (WgProgramSession *self, const char *arguments, const char *input)
{
  g_free (self->arguments);
  g_free (self->input);
  self->arguments = g_strdup (arguments);
  self->input = g_strdup (input);
}

const WgProgramSessionState *
wg_program_session_get_state (WgProgramSession *self)
{
  return &self->state;
}

static WgLaunchGroup *
get_group (WgProgramSession *self, uint32_t launch)
{
  const WgExecution *execution = self->state.execution;
  return execution == NULL || launch >= execution->launches->len ? NULL : execution->launches->pdata[launch];
}

uint32_t
wg_program_session_get_chosen (WgProgramSession *self)
{
  const WgLaunch *shown =
      self->state.execution == NULL || self->state.is_stale
          ? NULL
          : wg_setup_get_captured (wg_document_get_setup (self->document), self->ran_source);
  for (uint32_t i = 0; shown != NULL && get_group (self, i) != NULL; i++) {
    if (get_group (self, i)->launch == shown)
      return i;
  }
  return WG_NO_LAUNCH;
}

static void
show (WgProgramSession *self, WgLaunch *captured, gboolean keeps_dims)
{
  WgSetup setup = *wg_document_get_setup (self->document);
  setup.captured = captured;
  if (!keeps_dims)
    setup.settings = (WgSettings){ .options = setup.settings.options };
  wg_document_set_setup (self->document, &setup);
}

void
wg_program_session_choose (WgProgramSession *self, uint32_t launch)
{
  const WgLaunchGroup *group = get_group (self, launch);
  if (group == NULL || self->state.is_stale)
    return;
  if (group->launch != NULL) {
    show (self, group->launch, FALSE);
    return;
  }
  g_autofree char *budget = g_format_size_full (WG_CAPTURE_BUDGET_BYTES, G_FORMAT_SIZE_IEC_UNITS);
  wg_document_announce (self->document, _ ("This launch was not kept: earlier ones had filled %s."), budget);
  emit_changed (self);
}

gboolean
wg_program_session_reshape (WgProgramSession *self, uint32_t buffer, const char *text, GError **error)
{
  WgLaunchGroup *group = get_group (self, wg_program_session_get_chosen (self));
  g_return_val_if_fail (group != NULL && buffer < group->launch->n_buffers, FALSE);
  WgLaunch *reshaped = wg_launch_reshape (group->launch, buffer, text, error);
  if (reshaped == NULL)
    return FALSE;
  wg_launch_unref (group->launch);
  group->launch = reshaped;
  show (self, reshaped, TRUE);
  return TRUE;
}

static void
on_setup_changed (WgProgramSession *self)
{
  const WgSetup *setup = wg_document_get_setup (self->document);
  const char *source = setup->source != NULL ? setup->source : wg_document_get_source (self->document);
  if (setup->file != NULL && (self->state.file == NULL || !g_file_equal (self->state.file, setup->file))) {
    wg_program_session_close (self);
    g_clear_object (&self->state.file);
    self->state.file = g_file_dup (setup->file);
  }
  self->state.is_program = source != NULL && wg_source_is_program (source);
  self->state.is_stale = self->ran_source != NULL && g_strcmp0 (source, self->ran_source) != 0;
  emit_changed (self);
}

WgProgramSession *
wg_program_session_new (WgDocument *document, WgRunController *runs)
{
  WgProgramSession *self = g_object_new (WG_TYPE_PROGRAM_SESSION, NULL);

  self->document = g_object_ref (document);
  self->runs = g_object_ref (runs);
  g_signal_connect_object (document, "changed", G_CALLBACK (on_setup_changed), self, G_CONNECT_SWAPPED);
  on_setup_changed (self);
  return self;
}

static void
wg_program_session_finalize (GObject *object)
{
  WgProgramSession *self = WG_PROGRAM_SESSION (object);
  wg_program_session_close (self);
  wg_program_session_set_inputs (self, NULL, NULL);
  g_free (self->state.progress);
  g_clear_object (&self->state.file);
  g_hash_table_unref (self->trusted);
  g_object_unref (self->document);
  g_object_unref (self->runs);
  G_OBJECT_CLASS (wg_program_session_parent_class)->finalize (object);
}

static void
wg_program_session_class_init (WgProgramSessionClass *class)
{
  G_OBJECT_CLASS (class)->finalize = wg_program_session_finalize;
  wg_object_add_signal (class, "changed", G_TYPE_NONE);
  wg_object_add_signal (class, "printed", G_TYPE_STRING);
}

static void
wg_program_session_init (WgProgramSession *self)
{
  self->trusted = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}
