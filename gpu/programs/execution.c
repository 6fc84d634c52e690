/* Starts a program, carries its requests to the server, and sees it to its end. */
#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/inspect/earlier.h"
#include "gpu/jobs/engine-choice.h"
#include "gpu/programs/building/child.h"
#include "gpu/programs/building/runtime-folder.h"
#include "gpu/programs/server.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>

#define POLL_MS 50
#define MAX_REQUEST_BYTES (1 << 20)
#define SIGNAL_STATUS 128

typedef struct {
  WgServer *server;
  GSubprocess *process;
  pid_t group;
  int socket;
} Child;

static void
free_group (void *data)
{
  g_autofree WgLaunchGroup *group = data;
  g_clear_pointer (&group->launch, wg_launch_unref);
  g_clear_pointer (&group->writers, g_ptr_array_unref);
  wg_report_unref (group->report);
}

GArray *
wg_execution_list_writers (const WgExecution *self, uint32_t index, uint64_t address)
{
  const WgLaunchGroup *group = self->launches->pdata[index];
  uint32_t buffer = wg_earlier_find_buffer (group->launch, address);
  const GArray *writers = buffer != WG_NO_ARRAY ? group->writers->pdata[buffer] : NULL;
  GArray *launches = wg_earlier_launches_new ();

  for (guint i = 0; writers != NULL && i < writers->len; i++) {
    uint32_t writer = g_array_index (writers, uint32_t, i);
    WgLaunch *launch = ((const WgLaunchGroup *) self->launches->pdata[writer])->launch;
    if (writer < index)
      g_array_append_vals (launches, (&(WgEarlierLaunch){ writer, wg_launch_ref (launch) }), 1);
    else
      g_array_set_size (launches, 0);
  }
  return launches;
}

void
wg_execution_free (WgExecution *self)
{
  wg_report_unref (self->host);
  g_ptr_array_unref (self->launches);
  g_array_unref (self->calls);
  g_ptr_array_unref (self->notes);
  g_clear_pointer (&self->sources, g_ptr_array_unref);
  g_clear_error (&self->error);
  g_free (self);
}

static WgExecution *
new_execution (GFile *file, const char *source, WgEngineKind engine, const WgDevice *device)
{
  g_autofree char *file_name = wg_file_describe (file);
  g_autofree char *name = g_path_get_basename (file_name);
  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, source != NULL ? source : "", -1);
  WgExperiment host = { name, name, file_name, .source_sha256 = hash, .kernel = "main" };
  WgExecution *self = g_new0 (WgExecution, 1);
  self->host = wg_experiment_make_report (&host, engine, device);
  self->n_early_errors = G_MAXUINT;
  self->launches = g_ptr_array_new_with_free_func (free_group);
  self->calls = g_array_new (FALSE, FALSE, sizeof (WgRuntimeCall));
  self->notes = g_ptr_array_new_with_free_func (g_free);
  return self;
}

/* A file rather than a pipe, so that a program which reads none of it holds nobody up. */
static int
open_input (const char *text)
{
  int fd = memfd_create ("warpglass-input", MFD_CLOEXEC);
  if (fd >= 0 && text != NULL && pwrite (fd, text, strlen (text), 0) < 0)
    g_debug ("The program’s input could not be written: %s", g_strerror (errno));
  return fd;
}

static void
hand_over_sentences (GSubprocessLauncher *launcher)
{
  /* clang-format off */
  static const char *const sentences[][2] = {
    { WG_SAY_NO_CONNECTION, N_("The program lost its connection to Warpglass. It must leave file descriptor 3 open.") },
    { WG_SAY_NO_MEMORY, N_("The program has no memory left. Make its buffers smaller.") },
    { WG_SAY_NO_MAPPING, N_("Device memory could not be mapped into the program. Check “ulimit -v”.") },
    { WG_SAY_NO_OUTPUT, N_("The program’s output could not be written. Check that the disk has room.") },
  };
  /* clang-format on */
  for (size_t i = 0; i < G_N_ELEMENTS (sentences); i++)
    g_subprocess_launcher_setenv (launcher, sentences[i][0], _ (sentences[i][1]), TRUE);
}

/* The runtime must come before the C library, and its path may have spaces, which LD_PRELOAD cannot take. */
static void
preload_runtime (GSubprocessLauncher *launcher, const WgBuild *build)
{
  g_autofree char *path = g_build_filename (build->runtime_folder, WG_RUNTIME_LIBRARY, NULL);
  g_autofree char *preloaded =
      g_strjoin (":", "/proc/self/fd/" G_STRINGIFY (WG_RUNTIME_FD), g_getenv ("LD_PRELOAD"), NULL);
  g_autofree char *folders = wg_build_list_library_folders (build);
  g_subprocess_launcher_take_fd (launcher, open (path, O_RDONLY | O_CLOEXEC), WG_RUNTIME_FD);
  g_subprocess_launcher_setenv (launcher, "LD_PRELOAD", preloaded, TRUE);
  g_subprocess_launcher_setenv (launcher, "LD_LIBRARY_PATH", folders, TRUE);
  /* A program with AddressSanitizer would insist that its library comes first. */
  g_autofree char *options = g_strjoin (":", "verify_asan_link_order=0", g_getenv ("ASAN_OPTIONS"), NULL);
  g_subprocess_launcher_setenv (launcher, "ASAN_OPTIONS", options, TRUE);
  g_subprocess_launcher_setenv (launcher, WG_STARTED_BY_WARPGLASS,
                                build->registers_memory ? WG_REGISTERS_MEMORY : "", TRUE);
}

static gboolean
spawn (Child *self, GError **error)
{
  const WgExecutionOptions *options = self->server->options;
  int ends[2];
  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    g_set_error (error, WG_ERROR, WG_ERROR_LIMIT, _ ("The program could not be started: %s."),
                 g_strerror (errno));
    return FALSE;
  }
  gboolean is_watched = options->observer.printed != NULL;
  gboolean own_group = is_watched || !isatty (STDIN_FILENO);
  g_autoptr (GSubprocessLauncher) launcher =
      wg_child_launcher_new (is_watched ? G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE
                                        : G_SUBPROCESS_FLAGS_STDIN_INHERIT,
                             own_group);
  hand_over_sentences (launcher);
  preload_runtime (launcher, self->server->build);
  g_subprocess_launcher_take_fd (launcher, ends[1], WG_SOCKET_FD);
  g_subprocess_launcher_take_fd (launcher, dup (self->server->shared_file->fd), WG_SHARED_FD);
  if (is_watched) {
    g_autoptr (GFile) folder =
        options->folder != NULL ? g_file_new_for_path (options->folder) : g_file_get_parent (options->file);
    g_subprocess_launcher_take_stdin_fd (launcher, open_input (options->input));
    if (folder != NULL && g_file_peek_path (folder) != NULL && g_file_query_exists (folder, NULL))
      g_subprocess_launcher_set_cwd (launcher, g_file_peek_path (folder));
  }

  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_strv_builder_add (builder, self->server->build->executable);
  if (options->arguments != NULL)
    g_strv_builder_addv (builder, (const char **) options->arguments);
  g_auto (GStrv) command = g_strv_builder_end (builder);
  self->process = g_subprocess_launcher_spawnv (launcher, (const char *const *) command, error);
  if (self->process == NULL) {
    close (ends[0]);
    return FALSE;
  }
  g_autofree char *identifier = g_strdup (g_subprocess_get_identifier (self->process));
  pid_t id = identifier != NULL ? (pid_t) g_ascii_strtoll (identifier, NULL, 10) : 0;
  self->group = own_group ? id : 0;
  self->server->host_code = wg_host_code_new (id, self->server->execution->sources);
  self->socket = ends[0];
  return TRUE;
}

static gboolean
is_running (const Child *self)
{
  return g_subprocess_get_identifier (self->process) != NULL;
}

/* It ends with the pipe, or else once the program is gone and nothing more comes. */
static void *
relay_output (void *data)
{
  const Child *self = data;
  const WgExecutionOptions *options = self->server->options;
  GPollableInputStream *pipe = G_POLLABLE_INPUT_STREAM (g_subprocess_get_stdout_pipe (self->process));
  char bytes[1 << 16];
  for (size_t total = 0;;) {
    g_autoptr (GError) error = NULL;
    gboolean was_running = is_running (self);
    gssize length = g_pollable_input_stream_read_nonblocking (pipe, bytes, sizeof bytes, NULL, &error);
    if (length < 0 && was_running && g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK)) {
      g_usleep (10 * G_TIME_SPAN_MILLISECOND);
      continue;
    }
    if (length <= 0 || (!was_running && total > WG_MAX_PROGRAM_OUTPUT_BYTES))
      return GINT_TO_POINTER (total > WG_MAX_PROGRAM_OUTPUT_BYTES);
    if (total < WG_MAX_PROGRAM_OUTPUT_BYTES)
      options->observer.printed (bytes, MIN ((size_t) length, WG_MAX_PROGRAM_OUTPUT_BYTES - total),
                                 options->job.run.user_data);
    total += (size_t) length;
  }
}

static gboolean
may_go_on (const Child *self)
{
  WgServer *server = self->server;
  return server->execution->error == NULL && g_get_monotonic_time () < server->deadline_us &&
         !g_cancellable_set_error_if_cancelled (server->cancellable, &server->execution->error);
}

static gboolean
transfer (const Child *self, void *data, size_t bytes, gboolean sends)
{
  for (char *at = data; bytes > 0;) {
    struct pollfd wanted = { self->socket, sends ? POLLOUT : POLLIN };
    if (!may_go_on (self))
      return FALSE;
    if (poll (&wanted, 1, POLL_MS) <= 0) {
      if (!is_running (self))
        return FALSE;
      continue;
    }
    ssize_t done = sends ? send (self->socket, at, bytes, MSG_NOSIGNAL | MSG_DONTWAIT)
                         : recv (self->socket, at, bytes, 0);
    if (done == 0 || (done < 0 && errno != EINTR && errno != EAGAIN))
      return FALSE;
    at += MAX (done, 0);
    bytes -= (size_t) MAX (done, 0);
  }
  return TRUE;
}

static void
add_errands (GByteArray *message, const GArray *errands)
{
  g_byte_array_append (message, (const uint8_t *) errands->data, errands->len * sizeof (WgErrand));
}

static gboolean
run_errands (const GArray *errands, void *child)
{
  const Child *self = child;
  WgReply reply = { .is_interim = TRUE, .n_errands = errands->len };
  g_autoptr (GByteArray) message = g_byte_array_new ();
  add_errands (g_byte_array_append (message, (const uint8_t *) &reply, sizeof reply), errands);
  uint32_t has_succeeded = FALSE;
  self->server->is_cut_off = self->server->is_cut_off ||
                             !transfer (self, message->data, message->len, TRUE) ||
                             !transfer (self, &has_succeeded, sizeof has_succeeded, FALSE);
  return has_succeeded != 0;
}

static gboolean
serve_request (const Child *self)
{
  WgQuestion question = { 0 };
  if (!transfer (self, &question.request, sizeof question.request, FALSE) ||
      question.request.n_bytes > MAX_REQUEST_BYTES)
    return FALSE;
  g_autofree char *bytes = g_malloc0 (question.request.n_bytes + 1);
  g_autoptr (GByteArray) answer = g_byte_array_new ();
  question.bytes = bytes;
  question.answer = answer;
  if (!transfer (self, bytes, question.request.n_bytes, FALSE))
    return FALSE;
  wg_server_answer (self->server, &question);

  GString *printed = self->server->printed;
  WgReply *reply = &question.reply;
  reply->n_errands = self->server->errands->len;
  reply->n_bytes = answer->len;
  reply->n_printed = question.request.waits ? printed->len : 0;
  g_autoptr (GByteArray) message = g_byte_array_new ();
  add_errands (g_byte_array_append (message, (const uint8_t *) reply, sizeof *reply), self->server->errands);
  g_byte_array_append (message, answer->data, answer->len);
  g_byte_array_append (message, (const uint8_t *) printed->str, reply->n_printed);
  g_array_set_size (self->server->errands, 0);
  g_string_erase (printed, 0, (gssize) reply->n_printed);
  return !self->server->is_cut_off && transfer (self, message->data, message->len, TRUE);
}

static gboolean
has_timed_out_launch (const WgExecution *execution)
{
  for (guint i = 0; i < execution->launches->len; i++) {
    if (wg_report_has_finding (((const WgLaunchGroup *) execution->launches->pdata[i])->report,
                               WG_FINDING_DID_NOT_FINISH))
      return TRUE;
  }
  return FALSE;
}

static void
finish (const Child *self)
{
  WgExecution *execution = self->server->execution;
  while (is_running (self) && may_go_on (self))
    g_usleep (2 * G_TIME_SPAN_MILLISECOND);
  gboolean is_ended_by_us = is_running (self);
  wg_child_kill (self->process);
  if (self->group != 0)
    kill (-self->group, SIGKILL);

  if (is_ended_by_us) {
    if (execution->error == NULL && !has_timed_out_launch (execution))
      wg_report_add_host_finding (execution->host, WG_FINDING_DID_NOT_FINISH, WG_NOWHERE,
                                  g_strdup (_ ("the program was stopped at the time limit")));
  } else if (g_subprocess_get_if_signaled (self->process)) {
    int number = g_subprocess_get_term_sig (self->process);
    execution->status = SIGNAL_STATUS + number;
    g_ptr_array_add (execution->notes,
                     g_strdup_printf (_ ("The program was ended by a signal: %s."), g_strsignal (number)));
  } else {
    execution->status = g_subprocess_get_exit_status (self->process);
  }
  wg_server_finish (self->server, !is_ended_by_us && !g_subprocess_get_if_signaled (self->process));
}

/* A program that only asks about the device has no times to mistake. CMake reads all that such a one prints.
 */
static gboolean
has_given_work (const WgExecution *execution)
{
  for (guint i = 0; i < execution->calls->len; i++) {
    if (!g_str_has_prefix (g_array_index (execution->calls, WgRuntimeCall, i).name, "cudaGetDevice"))
      return TRUE;
  }
  return FALSE;
}

static gboolean
is_partly_checked (const WgExecution *execution)
{
  for (guint i = 0; i < execution->launches->len; i++) {
    const WgLaunchGroup *group = execution->launches->pdata[i];
    if (group->has_run && group->report->engine == WG_ENGINE_SIMULATOR && !group->report->complete &&
        !wg_report_has_errors (group->report))
      return TRUE;
  }
  return FALSE;
}

static void
add_notes (const WgServer *server, gboolean output_was_cut)
{
  GPtrArray *notes = server->execution->notes;
  if (output_was_cut)
    g_ptr_array_add (notes, g_strdup (_ ("The program printed more than is shown.")));
  if (server->has_cut_printing)
    g_ptr_array_add (notes, g_strdup (_ ("The kernels printed more than is kept, so their output was cut.")));
  if (server->printed->len > 0 && server->execution->error == NULL)
    g_ptr_array_add (
        notes,
        g_strdup (_ (
            "What a kernel printed was lost, as the program never waited for it. Call cudaDeviceSynchronize after the launch.")));
  if (is_partly_checked (server->execution))
    g_ptr_array_add (
        notes,
        g_strdup (
            _ ("Partly checked: in some blocks only bounds were checked, so races may have been missed.")));
  if (!has_given_work (server->execution))
    return;
  if (server->execution->host->engine == WG_ENGINE_SIMULATOR)
    g_ptr_array_add (
        notes,
        g_strdup (
            _ ("The kernels ran in the simulator: any times that the program prints are not GPU times.")));
  else
    g_ptr_array_add (
        notes,
        g_strdup (
            _ ("Times that the program prints include Warpglass’s own work. Each launch is timed apart.")));
}

/* The caller still gets a result, so that a report is written whenever the stop comes. */
static WgExecution *
stop_in_build (const WgExecutionOptions *options, const WgEngineChoice *choice, GCancellable *cancellable,
               GError **error)
{
  WgExecution *self = new_execution (options->file, options->source, choice->engine->kind, choice->device);
  g_clear_error (error);
  g_cancellable_set_error_if_cancelled (cancellable, &self->error);
  return self;
}

/* Finding that out only at its launch would leave the program half done. */
static gboolean
refuse_clusters (const WgBuild *build, GError **error)
{
  const GPtrArray *functions = build->code.module->functions;
  for (guint i = 0; i < functions->len; i++) {
    const WgPtxFunction *function = functions->pdata[i];
    WgLocation location = function->n_instructions > 0 ? function->instructions[0].location : WG_NOWHERE;
    if (function->has_clusters && location.line != 0) {
      wg_set_error_at (error, WG_ERROR_UNSUPPORTED, location.file, location.line, "%s",
                       wg_describe_lack_of_clusters ());
      return TRUE;
    }
  }
  return FALSE;
}

WgExecution *
wg_execution_run (const WgExecutionOptions *options, GCancellable *cancellable, GError **error)
{
  const WgEngineOptions *run = &options->job.run;
  if (run->progress != NULL)
    run->progress (WG_ACTIVITY_COMPILING, -1, run->user_data);
  g_auto (WgEngineChoice) choice = { 0 };
  if (!wg_engine_choice_init (&choice, &options->job, error))
    return NULL;
  g_autoptr (WgBuild) build = wg_build_new (
      &(WgBuildInputs){ options->file, options->source, options->more_sources, options->compiler_options },
      choice.device, cancellable, error);
  if (build != NULL && choice.engine->kind == WG_ENGINE_SIMULATOR && refuse_clusters (build, error))
    return NULL;
  if (build == NULL && g_cancellable_is_cancelled (cancellable))
    return stop_in_build (options, &choice, cancellable, error);
  g_autoptr (WgSharedFile) shared_file = build == NULL ? NULL : wg_shared_file_new (error);
  if (shared_file == NULL)
    return NULL;
  if (options->observer.built != NULL)
    options->observer.built (build->warnings, run->user_data);

  const WgSourceFile *main_file = build->code.module->sources->pdata[0];
  g_autoptr (WgExecution) self =
      new_execution (main_file->file, main_file->text, choice.engine->kind, choice.device);
  self->sources = g_ptr_array_ref (build->code.module->sources);
  Child child = { 0 };
  g_auto (WgServer)
      server = { options, cancellable, self, build, choice.device, shared_file, run_errands, &child };
  wg_server_init (&server);
  child.server = &server;
  if (!spawn (&child, error))
    return NULL;

  GThread *relay =
      options->observer.printed == NULL ? NULL : g_thread_new ("program-output", relay_output, &child);
  while (serve_request (&child))
    continue;
  /* A program that is to be killed should not complain of its connection first. */
  if (may_go_on (&child))
    shutdown (child.socket, SHUT_RDWR);
  finish (&child);
  add_notes (&server, relay != NULL && g_thread_join (relay) != NULL);
  close (child.socket);
  g_object_unref (child.process);
  return g_steal_pointer (&self);
}

uint32_t
wg_execution_find_most_telling (const WgExecution *self)
{
  uint32_t first = WG_NO_LAUNCH;
  for (guint i = 0; i < self->launches->len; i++) {
    const WgLaunchGroup *group = self->launches->pdata[i];
    if (group->launch != NULL && (!group->has_run || wg_report_has_errors (group->report)))
      return i;
    if (group->launch != NULL)
      first = MIN (first, i);
  }
  return first;
}

gboolean
wg_execution_has_errors (const WgExecution *self)
{
  for (guint i = 0; i < self->launches->len; i++) {
    if (wg_report_has_errors (((const WgLaunchGroup *) self->launches->pdata[i])->report))
      return TRUE;
  }
  return wg_report_has_errors (self->host);
}
