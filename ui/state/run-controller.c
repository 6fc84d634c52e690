/* Starts and ends jobs, and turns their news into a status. */
#include "ui/state/run-controller.h"

#include "gpu/base/error.h"
#include "gpu/jobs/proposal/proposal.h"
#include "gpu/programs/building/build.h"
#include "gpu/programs/building/project.h"
#include "gpu/remote/remote.h"
#include "ui/base/object.h"
#include "ui/base/task.h"
#include "ui/state/job-task.h"

/* Most jobs end sooner than this, and showing their progress would only flicker. */
#define SLOW_JOB_MS 200
/* A compiler cannot be interrupted, so a cancelled job may linger beside the one that replaced it. A further
 * job waits until one of those two has ended. */
#define MAX_WORKERS 2
#define LONG_WAIT_US (4 * G_TIME_SPAN_SECOND)

struct _WgRunController {
  GObject parent_instance;

  WgDocument *document;
  WgRunStatus status;
  WgPainting painting;

  WgRun *run;
  GFile *run_file; /* the document's, when that run was made */
  WgRun *incoming;
  gboolean incoming_is_preview;

  GCancellable *job; /* NULL until the job has started */
  int *hurries;      /* the latest job's */
  int64_t job_start_us;
  WgRemote *remote; /* the latest job's, or NULL */
  uint32_t n_workers;
  WgExtras wanted_extras;
  WgExtras job_extras;
  guint start_source;
  guint slow_source;
};

G_DEFINE_FINAL_TYPE (WgRunController, wg_run_controller, G_TYPE_OBJECT)

enum {
  PROP_DOCUMENT = 1
};

static void
emit_changed (WgRunController *self)
{
  WgRunStatus *status = &self->status;
  GFile *file = wg_document_get_setup (self->document)->file;

  status->unrelated = file != NULL && (self->run_file == NULL || !g_file_equal (file, self->run_file));
  status->faded = status->outdated && (status->faded || status->slow || !status->busy);
  g_signal_emit_by_name (self, "changed");
}

static void
release_run (WgRun **run)
{
  wg_task_release (g_steal_pointer (run), (GDestroyNotify) wg_run_unref);
}

/* Takes @run, which may be NULL. */
static void
set_incoming (WgRunController *self, WgRun *run, gboolean is_preview)
{
  if (run == NULL && self->incoming == NULL)
    return;

  release_run (&self->incoming);
  self->incoming = run;
  self->incoming_is_preview = is_preview;
  g_signal_emit_by_name (self, "incoming-changed");
}

/* Ending a job */

static void
end_job (WgRunController *self)
{
  wg_task_cancel (&self->job);
  g_clear_handle_id (&self->start_source, g_source_remove);
  g_clear_handle_id (&self->slow_source, g_source_remove);
  g_clear_pointer (&self->hurries, g_atomic_rc_box_release);
  self->status.busy = self->status.slow = self->status.may_hurry = FALSE;
  set_incoming (self, NULL, FALSE);
}

/* @error may be NULL. */
static void
set_error (WgRunController *self, const GError *error)
{
  WgRunStatus *status = &self->status;
  const char *source = wg_document_get_source (self->document);
  const WgSetup *setup = wg_document_get_setup (self->document);

  g_clear_error (&status->error);
  status->error = error != NULL ? g_error_copy (error) : NULL;
  status->needs_header =
      source != NULL && g_error_matches (error, WG_ERROR, WG_ERROR_HEADER) && wg_source_lacks_header (source);
  status->needs_program_run = source != NULL && g_error_matches (error, WG_ERROR, WG_ERROR_USAGE) &&
                              (wg_source_is_program (source) || wg_file_is_folder (setup->file)) &&
                              wg_setup_get_captured (setup, source) == NULL;
}

static void
fail (WgRunController *self, const GError *error)
{
  end_job (self);
  set_error (self, error);
  self->status.outdated = self->run != NULL;
  emit_changed (self);
}

void
wg_run_controller_publish (WgRunController *self)
{
  release_run (&self->run);
  self->run = g_steal_pointer (&self->incoming);
  g_set_object (&self->run_file, wg_document_get_setup (self->document)->file);
  self->status.outdated = FALSE;
  self->status.preview = self->incoming_is_preview;
  if (!self->status.preview)
    end_job (self);
  emit_changed (self);
}

void
wg_run_controller_stop (WgRunController *self)
{
  if (!self->status.busy)
    return;

  end_job (self);
  self->job_extras = 0;
  self->status.stopped = TRUE;
  emit_changed (self);
}

void
wg_run_controller_hurry (WgRunController *self)
{
  if (self->hurries != NULL)
    g_atomic_int_set (self->hurries, TRUE);
  self->status.may_hurry = FALSE;
  emit_changed (self);
}

/* A job's news */

/* Once it is offered it stays, so that the button does not go from under the pointer. */
static gboolean
is_worth_hurrying (const WgRunController *self)
{
  /* The flag cannot reach another computer. A whole program's launches run here in any case. */
  if (self->remote != NULL && wg_document_get_setup (self->document)->captured == NULL)
    return FALSE;

  const WgRunStatus *status = &self->status;
  double elapsed_us = (double) (g_get_monotonic_time () - self->job_start_us);
  return status->activity == WG_ACTIVITY_SIMULATING && !g_atomic_int_get (self->hurries) &&
         (status->may_hurry || (elapsed_us > G_TIME_SPAN_SECOND &&
                                elapsed_us * (1 - status->fraction) > LONG_WAIT_US * status->fraction));
}

static void
on_news (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *user_data)
{
  WgRunController *self = user_data;
  g_autoptr (WgJobNews) news = wg_task_finish (result, NULL);
  if (news == NULL)
    return;

  switch (news->kind) {
  case WG_JOB_NEWS_READ:
    wg_document_set_what_was_read (self->document, news->source, news->experiment);
    break;
  case WG_JOB_NEWS_PROGRESS:
    self->status.activity = news->activity;
    self->status.fraction = news->fraction;
    self->status.may_hurry = is_worth_hurrying (self);
    emit_changed (self);
    break;
  case WG_JOB_NEWS_PREVIEW:
    if (news->run->maps != NULL)
      set_incoming (self, g_steal_pointer (&news->run), TRUE);
    break;
  case WG_JOB_NEWS_GPU_LOST:
    if (self->status.gpu_loss == NULL)
      self->status.gpu_loss = g_strdup (news->error->message);
    emit_changed (self);
    break;
  }
}

static void start_job_if_due (WgRunController *self);

static void
on_ended (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *user_data)
{
  g_autoptr (WgRunController) self = user_data;
  g_autoptr (GError) error = NULL;
  WgRun *run = wg_task_finish (result, &error);

  self->n_workers--;
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
    start_job_if_due (self);
  } else if (run == NULL) {
    fail (self, error);
  } else if (run->maps != NULL) {
    set_incoming (self, run, FALSE);
  } else {
    end_job (self);
    self->status.refusal = wg_report_ref (run->report);
    self->status.outdated = self->run != NULL;
    release_run (&run);
    emit_changed (self);
  }
}

/* Starting a job */

static void
start_job_if_due (WgRunController *self)
{
  if (!self->status.busy || self->job != NULL || self->start_source != 0 || self->n_workers == MAX_WORKERS)
    return;

  /* On a cluster an idle connection holds a GPU that others wait for. */
  WgRemote *remote = wg_document_get_setup (self->document)->remote;
  if (self->remote != remote)
    wg_remote_disconnect (self->remote);
  self->remote = remote;

  self->n_workers++;
  self->job = g_cancellable_new ();
  self->job_extras = self->wanted_extras;
  self->job_start_us = g_get_monotonic_time ();
  self->hurries = g_atomic_rc_box_new0 (int);
  wg_job_task_start (wg_document_get_setup (self->document), self->job_extras, self->hurries, self->job,
                     on_news, on_ended, g_object_ref (self));
}

static gboolean
on_edits_over (void *data)
{
  WgRunController *self = data;
  self->start_source = 0;
  start_job_if_due (self);
  return G_SOURCE_REMOVE;
}

static void
on_slow (void *data)
{
  WgRunController *self = data;
  self->slow_source = 0;
  self->status.slow = TRUE;
  emit_changed (self);
}

/* Replaces the job by one that starts on the main loop's next turn. */
static void
queue_job (WgRunController *self)
{
  if (wg_document_get_setup (self->document)->file == NULL)
    return;

  /* Jobs that replace each other count as one wait, or quick changes would keep an old picture from fading.
   */
  gboolean slow = self->status.slow;
  guint slow_source = self->slow_source;
  self->slow_source = 0;
  end_job (self);
  set_error (self, NULL);
  g_clear_pointer (&self->status.refusal, wg_report_unref);
  self->status.busy = TRUE;
  self->status.slow = slow;
  self->status.stopped = FALSE;
  self->status.activity = WG_ACTIVITY_COMPILING;
  self->status.fraction = -1;

  /* Above the priority of drawing, which would starve it while something plays. */
  self->start_source = g_idle_add_full (G_PRIORITY_DEFAULT, on_edits_over, self, NULL);
  self->slow_source = slow_source != 0 ? slow_source : g_timeout_add_once (SLOW_JOB_MS, on_slow, self);
  emit_changed (self);
}

void
wg_run_controller_run (WgRunController *self)
{
  self->status.outdated = self->run != NULL;
  queue_job (self);
}

void
wg_run_controller_set_extras (WgRunController *self, WgExtras extras)
{
  WgExtras missing = extras & ~self->wanted_extras & ~self->job_extras;

  self->wanted_extras = extras;
  if (missing != 0 && self->status.error == NULL && self->status.refusal == NULL)
    queue_job (self);
}

void
wg_run_controller_set_program_verdict (WgRunController *self, const WgVerdict *verdict)
{
  WgVerdict *own = &self->status.program;
  if (g_strcmp0 (own->title, verdict->title) == 0 && g_strcmp0 (own->detail, verdict->detail) == 0)
    return;

  wg_verdict_clear (own);
  *own = (WgVerdict){ verdict->kind, g_strdup (verdict->title), g_strdup (verdict->detail) };
  emit_changed (self);
}

/* Painting */

void
wg_run_controller_report_failure (WgRunController *self, const GError *error)
{
  gboolean is_gpu_loss = g_error_matches (error, WG_ERROR, WG_ERROR_CONTEXT_LOST);

  /* A failure of the current run no longer matters if a job is about to replace that. */
  if (is_gpu_loss && self->status.gpu_loss == NULL) {
    self->status.gpu_loss = g_strdup (error->message);
    wg_run_controller_run (self);
  } else if (self->incoming != NULL || (!is_gpu_loss && !self->status.busy)) {
    fail (self, error);
  }
}

void
wg_run_controller_set_painting (WgRunController *self, const WgPainting *painting)
{
  WgPainting before = self->painting;
  if (before.path == painting->path && g_strcmp0 (before.why_no_gl, painting->why_no_gl) == 0)
    return;

  self->painting =
      (WgPainting){ painting->path, g_strdup (painting->why_no_interop), g_strdup (painting->why_no_gl) };
  g_free (before.why_no_interop);
  g_free (before.why_no_gl);
  emit_changed (self);
}

/* Getters */

const WgPainting *
wg_run_controller_get_painting (WgRunController *self)
{
  return &self->painting;
}

const WgRunStatus *
wg_run_controller_get_status (WgRunController *self)
{
  return &self->status;
}

WgRun *
wg_run_controller_get_run (WgRunController *self)
{
  return self->run;
}

WgRun *
wg_run_controller_get_incoming (WgRunController *self)
{
  return self->incoming;
}

gboolean
wg_run_controller_has_picture (WgRunController *self)
{
  return self->run != NULL && (!self->status.unrelated || self->status.busy);
}

WgReport *
wg_run_controller_get_fresh_report (WgRunController *self)
{
  if (self->status.refusal != NULL)
    return self->status.refusal;
  return self->run == NULL || self->status.outdated ? NULL : self->run->report;
}

/* The object */

static void
on_opened (WgRunController *self)
{
  g_signal_emit_by_name (self, "opened");
}

static void
wg_run_controller_set_property (GObject *object, guint id G_GNUC_UNUSED, const GValue *value,
                                GParamSpec *spec G_GNUC_UNUSED)
{
  WgRunController *self = WG_RUN_CONTROLLER (object);

  self->document = g_value_dup_object (value);
  g_signal_connect_object (self->document, "opened", G_CALLBACK (on_opened), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->document, "edited", G_CALLBACK (wg_run_controller_run), self,
                           G_CONNECT_SWAPPED);
}

static void
wg_run_controller_finalize (GObject *object)
{
  WgRunController *self = WG_RUN_CONTROLLER (object);
  release_run (&self->incoming);
  end_job (self);
  release_run (&self->run);
  g_clear_object (&self->run_file);
  g_clear_error (&self->status.error);
  g_clear_pointer (&self->status.refusal, wg_report_unref);
  g_free (self->status.gpu_loss);
  wg_verdict_clear (&self->status.program);
  g_free (self->painting.why_no_interop);
  g_free (self->painting.why_no_gl);
  g_object_unref (self->document);
  G_OBJECT_CLASS (wg_run_controller_parent_class)->finalize (object);
}

static void
wg_run_controller_class_init (WgRunControllerClass *class)
{
  G_OBJECT_CLASS (class)->set_property = wg_run_controller_set_property;
  G_OBJECT_CLASS (class)->finalize = wg_run_controller_finalize;
  wg_object_add_link (class, PROP_DOCUMENT, "document", WG_TYPE_DOCUMENT);
  wg_object_add_signal (class, "changed", G_TYPE_NONE);
  wg_object_add_signal (class, "incoming-changed", G_TYPE_NONE);
  wg_object_add_signal (class, "computer-wanted", G_TYPE_NONE);
  wg_object_add_signal (class, "opened", G_TYPE_NONE);
}

static void
wg_run_controller_init (WgRunController *self G_GNUC_UNUSED)
{
}
