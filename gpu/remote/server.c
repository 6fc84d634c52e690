/* One thread reads the requests, and others work on them, so that a job can be stopped and an earlier run's
 * picture be fetched while it runs. */
#include "gpu/remote/server.h"

#include "gpu/base/error.h"
#include "gpu/engine/cuda/cuda.h"
#include "gpu/formats/results.h"
#include "gpu/model/profile.h"
#include "gpu/remote/bounds.h"
#include "gpu/remote/lines.h"
#include "gpu/remote/request.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

#define MAX_JOBS 4
#define MAX_FETCHES 2
#define MAX_OPEN_REQUESTS 4096

typedef struct {
  const WgEngine *gpu;
  int output;
  GMutex output_lock;
  GMutex lock;          /* for the next one, and the runs in it */
  GHashTable *requests; /* from a number to its Request, until the client has it forgotten */
} Server;

/* Reference-counted. */
typedef struct {
  Server *server;
  WgMessage *message;
  GCancellable *cancellable;
  WgRun *run; /* once it has made one */
} Request;

static void
clear_request (void *request)
{
  Request *self = request;
  g_clear_pointer (&self->message, wg_message_free);
  g_object_unref (self->cancellable);
  g_clear_pointer (&self->run, wg_run_unref);
}

static void
unref_request (void *request)
{
  g_atomic_rc_box_release_full (request, clear_request);
}

static void
forget_request (void *request)
{
  g_cancellable_cancel (((Request *) request)->cancellable);
  unref_request (request);
}

/* Replying */

/* A failure needs no handling: the input ends as well when the client has gone. */
static void
write_line (Server *self, const char *line, size_t length)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->output_lock);
  while (length > 0) {
    ssize_t written = write (self->output, line, length);
    if (written < 0 && errno != EINTR)
      return;
    line += MAX (written, 0);
    length -= MAX (written, 0);
  }
}

static gboolean
reply (const Request *request, WgMessageKind kind, GVariant *body, GError **error)
{
  g_autoptr (GBytes) line = wg_message_format (kind, request->message->number, body, error);
  if (line != NULL)
    write_line (request->server, g_bytes_get_data (line, NULL), g_bytes_get_size (line));
  return line != NULL;
}

static void
on_progress (WgActivity activity, double fraction, void *request)
{
  reply (request, WG_MESSAGE_PROGRESS, g_variant_new ("(ud)", activity, fraction), NULL);
}

static char *
format_report (WgReport *report)
{
  g_autoptr (GPtrArray) reports = g_ptr_array_new ();
  g_ptr_array_add (reports, report);
  g_autofree char *json = wg_results_to_json (reports);
  return g_utf8_make_valid (json, -1);
}

/* The requests */

static gboolean
refuse (GError **error)
{
  g_set_error_literal (error, WG_ERROR, WG_ERROR_FORMAT, _ ("The request makes no sense."));
  return FALSE;
}

/* The run that the request's first member names, as a new reference; or NULL. */
static WgRun *
find_run (const Request *request)
{
  uint32_t number = 0;
  g_variant_get_child (request->message->body, 0, "u", &number);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&request->server->lock);
  const Request *maker = g_hash_table_lookup (request->server->requests, GUINT_TO_POINTER (number));
  return maker == NULL || maker->run == NULL ? NULL : wg_run_ref (maker->run);
}

/* They are the request's last member. */
static gboolean
read_options (Request *request, WgJobOptions *options, GError **error)
{
  GVariant *body = request->message->body;
  g_autoptr (GVariant) given = g_variant_get_child_value (body, g_variant_n_children (body) - 1);
  *options =
      (WgJobOptions){ .gpu = request->server->gpu, .run = { .progress = on_progress, .user_data = request } };
  return wg_request_read_options (given, options, error);
}

static WgResultFlags
find_flags (const WgRun *run, const WgJobOptions *options)
{
  g_autoptr (GError) loss = NULL;
  if (options->engine != WG_ENGINE_SIMULATOR)
    options->gpu->get_device (options->gpu, &loss);
  const WgMaps *maps = run->maps;
  return (maps != NULL ? WG_RESULT_HAS_MAPS : 0) |
         (maps != NULL && maps->has_reads ? WG_RESULT_HAS_READS : 0) |
         (maps != NULL && maps->has_block_runs ? WG_RESULT_HAS_BLOCK_RUNS : 0) |
         (run->blocks_interact ? WG_RESULT_BLOCKS_INTERACT : 0) |
         (g_error_matches (loss, WG_ERROR, WG_ERROR_CONTEXT_LOST) ? WG_RESULT_GPU_IS_LOST : 0);
}

static gboolean
answer_run (Request *request, GError **error)
{
  WgJobOptions options;
  if (!read_options (request, &options, error))
    return FALSE;
  g_autoptr (WgExperiment) experiment = wg_request_read_experiment (request->message->body, error);
  WgRun *run = experiment == NULL ? NULL : wg_job_run (experiment, &options, request->cancellable, error);
  if (run == NULL)
    return FALSE;

  g_mutex_lock (&request->server->lock);
  request->run = run;
  g_mutex_unlock (&request->server->lock);
  g_autofree char *json = format_report (run->report);
  g_autofree char *profile = wg_profile_format (run->launch->device);
  return reply (request, WG_MESSAGE_RESULT,
                g_variant_new ("(ssmsu)", json, profile, run->why_no_gpu, find_flags (run, &options)), error);
}

static gboolean
answer_baseline (Request *request, GError **error)
{
  WgJobOptions options;
  if (!read_options (request, &options, error))
    return FALSE;
  g_autoptr (WgRun) run = find_run (request);
  g_autoptr (WgReport) report =
      run == NULL ? NULL : wg_run_time_baseline (run, &options, request->cancellable);
  if (report == NULL)
    return refuse (error);
  g_autofree char *json = format_report (report);
  return reply (request, WG_MESSAGE_REPORT, g_variant_new_string (json), error);
}

static gboolean
answer_read (Request *request, GError **error)
{
  uint32_t map = 0;
  WgRegion region = { 0 };
  g_variant_get (request->message->body, "(uu(utttt))", NULL, &map, &region.buffer, &region.first,
                 &region.columns, &region.rows, &region.stride);
  g_autoptr (WgRun) run = find_run (request);
  if (run == NULL || run->maps == NULL || !wg_bounds_admit_region (run->launch, run->maps, map, region))
    return refuse (error);

  size_t bytes = region.rows * region.columns * wg_bounds_get_entry_bytes (run->launch, map, region.buffer);
  g_autofree void *entries = g_malloc0 (bytes);
  return wg_maps_read (run->maps, map, region, entries, error) &&
         reply (request, WG_MESSAGE_BYTES, wg_message_wrap_bytes (entries, bytes), error);
}

static gboolean
answer_paint (Request *request, GError **error)
{
  WgLayer layer;
  g_autoptr (GVariant) given = g_variant_get_child_value (request->message->body, 1);
  g_autoptr (WgRun) run = find_run (request);
  if (run == NULL || run->maps == NULL || g_variant_get_size (given) != sizeof layer)
    return refuse (error);
  memcpy (&layer, g_variant_get_data (given), sizeof layer);
  if (!wg_bounds_admit_layer (run->launch, &layer))
    return refuse (error);

  size_t bytes = sizeof (uint32_t) * layer.width * layer.height;
  g_autofree uint32_t *pixels = g_malloc0 (bytes);
  return wg_maps_paint (run->maps, &layer, pixels, error) &&
         reply (request, WG_MESSAGE_BYTES, wg_message_wrap_bytes (pixels, bytes), error);
}

static void
answer (void *data, void *unused G_GNUC_UNUSED)
{
  static gboolean (*const functions[]) (Request *, GError **) = {
    [WG_MESSAGE_RUN] = answer_run,
    [WG_MESSAGE_BASELINE] = answer_baseline,
    [WG_MESSAGE_READ] = answer_read,
    [WG_MESSAGE_PAINT] = answer_paint,
  };
  Request *request = data;
  g_autoptr (GError) error = NULL;
  if (!g_cancellable_is_cancelled (request->cancellable) &&
      !functions[request->message->kind](request, &error)) {
    g_autofree char *text = g_utf8_make_valid (error->message, -1);
    uint32_t code = error->domain == WG_ERROR ? (uint32_t) error->code : WG_ERROR_FORMAT;
    reply (request, WG_MESSAGE_FAILURE, g_variant_new ("(usu)", code, text, wg_error_get_line (error)), NULL);
  }
  unref_request (request);
}

/* Listening */

/* Takes @message. FALSE if no client of ours would have sent it. */
static gboolean
accept_message (Server *self, WgMessage *message, GThreadPool *jobs, GThreadPool *fetches)
{
  g_autoptr (WgMessage) owned = message;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  if (message == NULL || message->kind > WG_MESSAGE_FORGET)
    return FALSE;
  g_hash_table_remove (self->requests, GUINT_TO_POINTER (message->number));
  if (message->kind == WG_MESSAGE_FORGET)
    return TRUE;
  if (g_hash_table_size (self->requests) == MAX_OPEN_REQUESTS)
    return FALSE;

  Request *request = g_atomic_rc_box_new0 (Request);
  *request = (Request){ self, g_steal_pointer (&owned), g_cancellable_new () };
  g_hash_table_insert (self->requests, GUINT_TO_POINTER (message->number), g_atomic_rc_box_acquire (request));
  return g_thread_pool_push (message->kind <= WG_MESSAGE_BASELINE ? jobs : fetches, request, NULL);
}

gboolean
wg_serve (int input, int output, const WgEngine *gpu, GError **error)
{
  g_autoptr (GHashTable) requests = g_hash_table_new_full (NULL, NULL, NULL, forget_request);
  Server self = { gpu != NULL ? gpu : &wg_cuda, output, .requests = requests };
  GThreadPool *jobs = g_thread_pool_new (answer, NULL, MAX_JOBS, FALSE, NULL);
  GThreadPool *fetches = g_thread_pool_new (answer, NULL, MAX_FETCHES, FALSE, NULL);
  /* A banner may have left its last line open. */
  write_line (&self, "\n" WG_GREETING "\n", strlen ("\n" WG_GREETING "\n"));

  g_auto (WgLines) lines = { input, WG_MAX_LINE_BYTES };
  gboolean is_sound = TRUE;
  while (is_sound && wg_lines_read (&lines)) {
    for (char *line; is_sound && (line = wg_lines_next (&lines)) != NULL;)
      is_sound =
          wg_message_recognise (line) && accept_message (&self, wg_message_parse (line), jobs, fetches);
  }

  g_mutex_lock (&self.lock);
  g_hash_table_remove_all (requests);
  g_mutex_unlock (&self.lock);
  g_thread_pool_free (jobs, FALSE, TRUE);
  g_thread_pool_free (fetches, FALSE, TRUE);
  g_mutex_clear (&self.lock);
  g_mutex_clear (&self.output_lock);
  return (is_sound && !lines.is_overlong) || refuse (error);
}
