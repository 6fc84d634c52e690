/* Has the server do a whole job, and makes a run of its report. The kernel is compiled here as well, since
 * traces come from the simulator on this side. */
#include "gpu/remote/remote.h"

#include "gpu/base/error.h"
#include "gpu/jobs/binding.h"
#include "gpu/jobs/verdicts/verdicts.h"
#include "gpu/remote/bounds.h"
#include "gpu/remote/remote-maps.h"
#include "gpu/remote/request.h"

#include <glib/gi18n.h>

/* For the picture that is shown while the connection is being made. */
#define PREVIEW_BUDGET_S 0.1

typedef struct {
  WgRemote parent;
  GStrv argv;

  GMutex lock; /* for the rest */
  WgTalkFunction on_talk;
  WgConnection *connection; /* or NULL */
  gboolean gpu_is_lost;     /* to that connection's server */
  const WgDevice *device;   /* of the latest run, or NULL */
} Remote;

#define HOLD_LOCK(self) G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&(self)->lock)

/* What a run's baseline is timed by. */
static const WgEngine remote_gpu = { WG_ENGINE_GPU, .time = wg_remote_maps_time };
static const WgEngine remote_simulator = { WG_ENGINE_SIMULATOR };

/* The connection */

static WgConnection *
dup_connection (Remote *self)
{
  if (self == NULL)
    return NULL;
  HOLD_LOCK (self);
  return self->connection == NULL ? NULL : wg_connection_ref (self->connection);
}

static WgConnection *
connect_if_need_be (Remote *self, GError **error)
{
  /* Letting go of it can take a moment, so that happens after the lock is released. */
  G_GNUC_UNUSED g_autoptr (WgConnection) old = NULL;
  HOLD_LOCK (self);
  if (self->connection != NULL && (self->gpu_is_lost || !wg_connection_is_open (self->connection))) {
    wg_connection_close (self->connection);
    old = g_steal_pointer (&self->connection);
  }
  self->gpu_is_lost = FALSE;
  if (self->connection == NULL)
    self->connection =
        wg_connection_open ((const char *const *) self->argv, self->parent.command, self->on_talk, error);
  return self->connection == NULL ? NULL : wg_connection_ref (self->connection);
}

void
wg_remote_set_talk_function (WgRemote *remote, WgTalkFunction on_talk)
{
  Remote *self = (Remote *) remote;
  HOLD_LOCK (self);
  self->on_talk = on_talk;
}

char *
wg_remote_dup_talk (WgRemote *remote)
{
  g_autoptr (WgConnection) connection = dup_connection ((Remote *) remote);
  return connection == NULL ? NULL : wg_connection_dup_talk (connection);
}

void
wg_remote_stop_waiting (WgRemote *remote)
{
  g_autoptr (WgConnection) connection = dup_connection ((Remote *) remote);
  if (connection != NULL && !wg_connection_is_greeted (connection))
    wg_connection_close (connection);
}

void
wg_remote_disconnect (WgRemote *remote)
{
  g_autoptr (WgConnection) connection = dup_connection ((Remote *) remote);
  if (connection != NULL)
    wg_connection_close (connection);
}

void
wg_remote_finish (WgRemote *remote)
{
  Remote *self = (Remote *) remote;
  if (self == NULL)
    return;
  wg_remote_disconnect (remote);
  HOLD_LOCK (self);
  g_clear_pointer (&self->connection, wg_connection_unref);
}

/* A job */

/* A kernel that does not compile need not wait in a queue to be told so. */
static gboolean
check_here (Remote *self, WgExperiment *experiment, const WgJobOptions *options, GError **error)
{
  g_mutex_lock (&self->lock);
  const WgDevice *device = self->device != NULL ? self->device : options->profile;
  g_mutex_unlock (&self->lock);
  if (options->run.progress != NULL)
    options->run.progress (WG_ACTIVITY_COMPILING, -1, options->run.user_data);
  g_autoptr (WgLaunch) launch = wg_experiment_bind (
      experiment, device != NULL ? device : wg_device_find (WG_DEFAULT_DEVICE, NULL), error);
  return launch != NULL;
}

static void
preview_here (WgExperiment *experiment, const WgJobOptions *options, GCancellable *cancellable)
{
  WgJobOptions here = { .engine = WG_ENGINE_SIMULATOR,
                        .profile = options->profile,
                        .run = options->run,
                        .skips_closer_look = TRUE,
                        .skips_estimate = TRUE };
  here.run.budget_s = PREVIEW_BUDGET_S;
  here.run.progress = NULL;
  g_autoptr (WgRun) run = wg_job_run (experiment, &here, cancellable, NULL);
  if (run != NULL)
    options->preview (run, options->run.user_data);
}

static char *
say_where (const Remote *self, const char *text)
{
  g_autofree char *clean = wg_message_clean_text (text);
  return g_strdup_printf (_ ("Through “%s”: %s"), self->parent.command, clean);
}

/* The window takes a lost context for its own, and a message about "the GPU" must say whose. */
static void
pass_on_failure (Remote *self, const WgExperiment *experiment, GError *cause, GError **error)
{
  gboolean is_loss = g_error_matches (cause, WG_ERROR, WG_ERROR_CONTEXT_LOST);
  if (is_loss || g_error_matches (cause, WG_ERROR, WG_ERROR_NO_GPU) ||
      g_error_matches (cause, WG_ERROR, WG_ERROR_CUDA)) {
    g_autofree char *message = say_where (self, cause->message);
    g_set_error_literal (error, WG_ERROR, is_loss ? WG_ERROR_CUDA : cause->code, message);
    HOLD_LOCK (self);
    self->gpu_is_lost |= is_loss;
    return;
  }
  g_autofree char *place = g_strdup_printf ("%s:%u:", experiment->file_name, wg_error_get_line (cause));
  if (cause->domain == WG_ERROR)
    wg_error_set_place (cause, experiment->file_name,
                        g_str_has_prefix (cause->message, place) ? wg_error_get_line (cause) : 0);
  g_propagate_error (error, g_error_copy (cause));
}

/* The other compiler may have kept other variables, so only the buffers are sure to be numbered alike. */
static void
match_arrays (const WgLaunch *launch, WgReport *report)
{
  gboolean is_alike = report->arrays->len <= launch->n_arrays;
  for (guint i = 0; is_alike && i < report->arrays->len; i++)
    is_alike =
        g_str_equal (g_array_index (report->arrays, WgArrayCounters, i).name, launch->arrays[i].array.name);
  if (!is_alike)
    g_array_set_size (report->arrays, MIN (report->arrays->len, launch->n_buffers));

  for (guint i = 0; i < report->findings->len; i++) {
    WgFinding *finding = &g_array_index (report->findings, WgFinding, i);
    if (finding->array >= (is_alike ? launch->n_arrays : launch->n_buffers))
      finding->array = WG_NO_ARRAY;
  }
}

static gboolean
is_answer_to (const WgExperiment *experiment, const WgLaunch *launch, const WgReport *report,
              WgResultFlags flags)
{
  g_autoptr (WgReport) asked = wg_experiment_make_report (experiment, report->engine, launch->device);
  gboolean is_legal = wg_judge_launch (launch, asked);
  gboolean has_run = (flags & WG_RESULT_HAS_MAPS) != 0;
  g_free (asked->kernel);
  asked->kernel = g_strdup (report->kernel);
  return wg_report_same_experiment (asked, report) && wg_bounds_admit_report (launch, report) &&
         (has_run ? is_legal : wg_report_has_errors (report)) &&
         (report->engine == WG_ENGINE_GPU ? has_run || report->timing == NULL : report->timing == NULL) &&
         ((flags & WG_RESULT_HAS_BLOCK_RUNS) == 0 ||
          wg_dim3_volume (launch->grid) <= WG_MAX_BODY_BYTES / sizeof (WgBlockRun));
}

static WgRun *
make_run (Remote *self, WgConnection *connection, WgExperiment *experiment, const WgMessage *result,
          GError **error)
{
  const char *json = NULL;
  const char *profile = NULL;
  const char *why_no_gpu = NULL;
  uint32_t flags = 0;
  g_variant_get (result->body, "(&s&sm&su)", &json, &profile, &why_no_gpu, &flags);
  const WgDevice *device = wg_request_read_device (profile, NULL);
  g_autoptr (WgReport) report = device == NULL ? NULL : wg_connection_read_report (connection, json, NULL);
  g_autoptr (WgLaunch) launch = report == NULL ? NULL : wg_experiment_bind (experiment, device, error);
  if (report != NULL && launch == NULL)
    return NULL;
  if (report == NULL || !is_answer_to (experiment, launch, report, flags)) {
    wg_connection_reject (connection, error);
    return NULL;
  }

  match_arrays (launch, report);
  g_autoptr (WgMaps) maps = (flags & WG_RESULT_HAS_MAPS) == 0
                                ? NULL
                                : wg_remote_maps_new (connection, result->number, launch, flags);
  WgRun *run = wg_run_new (experiment, launch, report, maps);
  run->engine = report->engine == WG_ENGINE_GPU ? &remote_gpu : &remote_simulator;
  run->blocks_interact = (flags & WG_RESULT_BLOCKS_INTERACT) != 0;
  run->why_no_gpu = why_no_gpu == NULL ? NULL : say_where (self, why_no_gpu);
  run->via = self->parent.command;

  HOLD_LOCK (self);
  self->device = device;
  self->gpu_is_lost |= (flags & WG_RESULT_GPU_IS_LOST) != 0;
  return run;
}

static WgRun *
run_job (WgRemote *remote, WgExperiment *experiment, const WgJobOptions *options, GCancellable *cancellable,
         GError **error)
{
  Remote *self = (Remote *) remote;
  if (!check_here (self, experiment, options, error) ||
      g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  g_autoptr (WgConnection) connection = connect_if_need_be (self, error);
  if (connection == NULL)
    return NULL;
  if (options->preview != NULL && !wg_connection_is_greeted (connection))
    preview_here (experiment, options, cancellable);

  WgCall call = { WG_MESSAGE_RUN, wg_request_make_for (experiment, options), WG_MESSAGE_RESULT,
                  .progress = options->run.progress, options->run.user_data };
  g_autoptr (GError) cause = NULL;
  g_autoptr (WgMessage) result = wg_connection_call (connection, call, cancellable, &cause);
  if (result == NULL) {
    pass_on_failure (self, experiment, cause, error);
    return NULL;
  }
  g_autoptr (WgRun) run = make_run (self, connection, experiment, result, error);
  if (run == NULL || run->maps == NULL) {
    wg_connection_forget (connection, result->number);
    return g_steal_pointer (&run);
  }

  run->seed = options->run.seed;
  if (options->preview != NULL && !wg_remote_maps_fetch_small (run->maps, cancellable, error))
    return NULL;
  if (options->baseline)
    run->baseline = wg_run_time_baseline (run, options, cancellable);
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&run);
}

WgRemote *
wg_remote_get (const char *command, GError **error)
{
  static GMutex lock;
  static GHashTable *remotes;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  remotes = remotes != NULL ? remotes : g_hash_table_new (g_str_hash, g_str_equal);
  Remote *self = g_hash_table_lookup (remotes, command);
  if (self != NULL)
    return &self->parent;

  g_auto (GStrv) words = NULL;
  if (!g_utf8_validate (command, -1, NULL) || !g_shell_parse_argv (command, NULL, &words, NULL)) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_USAGE,
                         _ ("Give a whole command, such as “ssh lab”, and close each quote in it."));
    return NULL;
  }
  g_autoptr (GStrvBuilder) argv = g_strv_builder_new ();
  g_strv_builder_addv (argv, (const char **) words);
  g_strv_builder_add_many (argv, "warpglass", "serve", NULL);

  self = g_new0 (Remote, 1);
  self->parent = (WgRemote){ g_intern_string (command), run_job };
  self->argv = g_strv_builder_end (argv);
  g_hash_table_insert (remotes, (char *) self->parent.command, self);
  return &self->parent;
}
