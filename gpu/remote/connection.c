/* A thread of its own does all of a connection's reading and writing. So a caller only ever waits for a
 * condition, and can be stopped however stuck the link is. */
#include "gpu/remote/connection.h"

#include "gpu/base/error.h"
#include "gpu/base/json.h"
#include "gpu/formats/results.h"
#include "gpu/remote/lines.h"

#include <errno.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/wait.h>

#define TICK_US (50 * G_TIME_SPAN_MILLISECOND)
#define MAX_TALK_BYTES 65536
#define MAX_TALK_CHARACTERS 300
#define KEPT_TALK_LINES 6
/* How long the process gets to end by itself, and then after SIGTERM. */
#define GRACE_MS 1000
#define REAP_STEP_MS 2
/* What shells and srun exit with, for a program that they cannot find. */
#define STATUS_NOT_FOUND 127
#define SLURM_NOT_FOUND "execve(): warpglass"

typedef struct {
  WgActivity activity;
  double fraction;
  WgMessage *reply;
} Waiter;

struct WgConnection {
  char *name;
  WgTalkFunction on_talk;
  GThread *thread;
  int wake_up; /* tells the thread of a new line to send, or to close */
  GPid process;

  /* Only the thread uses these. */
  int input;
  size_t sent_bytes; /* of the first outgoing line */
  WgLines output;
  WgLines errors;

  GMutex lock; /* for the rest */
  GCond changed;
  GQueue outgoing;     /* of GBytes */
  GQueue talk;         /* the last few lines */
  GHashTable *waiters; /* from a request's number to its Waiter */
  uint32_t last_number;
  gboolean is_greeted;
  gboolean is_closing;
  gboolean is_urgent;
  gboolean has_ended;
  char *failure; /* why it is of no more use, or NULL */
};

#define HOLD_LOCK(self) G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&(self)->lock)

/* With the lock held. It takes @failure, and the first one stays. */
static void
fail (WgConnection *self, char *failure)
{
  if (self->failure == NULL)
    self->failure = g_steal_pointer (&failure);
  g_free (failure);
  self->is_closing = TRUE;
  eventfd_write (self->wake_up, 1);
  g_cond_broadcast (&self->changed);
}

static char *
describe_nonsense (const WgConnection *self)
{
  return g_strdup_printf (_ ("What came from “%s” makes no sense, so the connection was closed."),
                          self->name);
}

/* The thread */

static void
hear_talk (WgConnection *self, const char *line)
{
  g_autofree char *clean = g_strstrip (wg_message_clean_text (line));
  if (clean[0] == '\0')
    return;
  if (g_utf8_strlen (clean, -1) > MAX_TALK_CHARACTERS)
    *g_utf8_offset_to_pointer (clean, MAX_TALK_CHARACTERS) = '\0';
  if (self->on_talk != NULL)
    self->on_talk (clean);

  HOLD_LOCK (self);
  g_queue_push_tail (&self->talk, g_steal_pointer (&clean));
  if (self->talk.length > KEPT_TALK_LINES)
    g_free (g_queue_pop_head (&self->talk));
}

static void
hear_greeting (WgConnection *self, const char *line)
{
  g_autofree char *start = g_strndup (line + strlen (WG_GREETING_START), MAX_TALK_CHARACTERS);
  g_autofree char *theirs = wg_message_clean_text (start);
  HOLD_LOCK (self);
  self->is_greeted = g_str_equal (line, WG_GREETING);
  g_queue_clear_full (&self->talk, g_free);
  if (!self->is_greeted)
    fail (self,
          g_strdup_printf (
              _ ("“%s” reaches Warpglass %s, but this is %s. Install the same version on both computers."),
              self->name, theirs, &WG_GREETING[strlen (WG_GREETING_START)]));
}

static void
hear_message (WgConnection *self, const char *line)
{
  g_autoptr (WgMessage) message = wg_message_parse (line);
  HOLD_LOCK (self);
  if (message == NULL) {
    fail (self, describe_nonsense (self));
    return;
  }
  if (message->kind < WG_MESSAGE_PROGRESS) {
    fail (self, g_strdup_printf (
                    _ ("“%s” sends back what it is sent, as a terminal does. Leave out “-t” or “--pty”."),
                    self->name));
    return;
  }
  /* A request that was stopped may still get its reply. */
  Waiter *waiter = g_hash_table_lookup (self->waiters, GUINT_TO_POINTER (message->number));
  if (waiter == NULL || waiter->reply != NULL)
    return;

  if (message->kind != WG_MESSAGE_PROGRESS) {
    waiter->reply = g_steal_pointer (&message);
    g_cond_broadcast (&self->changed);
    return;
  }
  uint32_t activity = 0;
  double fraction = 0;
  g_variant_get (message->body, "(ud)", &activity, &fraction);
  waiter->activity = MIN (activity, WG_ACTIVITY_TIMING);
  waiter->fraction = fraction >= 0 && fraction <= 1 ? fraction : -1;
}

/* Reads once from the process's output or its errors, and closes that at its end. */
static void
listen_to (WgConnection *self, WgLines *lines)
{
  gboolean goes_on = wg_lines_read (lines);
  for (char *line; (line = wg_lines_next (lines)) != NULL;) {
    if (lines == &self->output && g_str_has_prefix (line, WG_GREETING_START))
      hear_greeting (self, line);
    else if (lines == &self->output && wg_message_recognise (line))
      hear_message (self, line);
    else
      hear_talk (self, line);
  }
  if (lines == &self->output && wg_connection_is_greeted (self))
    lines->max_line_bytes = WG_MAX_LINE_BYTES;
  if (goes_on)
    return;

  close (lines->descriptor);
  lines->descriptor = -1;
  if (lines->is_overlong)
    wg_connection_reject (self, NULL);
  else if (!wg_message_recognise (wg_lines_get_rest (lines)))
    hear_talk (self, wg_lines_get_rest (lines));
}

/* Nothing is sent before the greeting, since a login script might read it. */
static GBytes *
peek_outgoing (WgConnection *self)
{
  HOLD_LOCK (self);
  return self->is_greeted ? g_queue_peek_head (&self->outgoing) : NULL;
}

static gboolean
send_some (WgConnection *self, GBytes *line)
{
  size_t length = 0;
  const char *bytes = g_bytes_get_data (line, &length);
  ssize_t written = write (self->input, bytes + self->sent_bytes, length - self->sent_bytes);
  if (written < 0)
    return errno == EAGAIN || errno == EINTR;

  self->sent_bytes += written;
  if (self->sent_bytes == length) {
    HOLD_LOCK (self);
    g_bytes_unref (g_queue_pop_head (&self->outgoing));
    self->sent_bytes = 0;
  }
  return TRUE;
}

static void
converse (WgConnection *self)
{
  while (self->output.descriptor >= 0 && wg_connection_is_open (self)) {
    GBytes *line = peek_outgoing (self);
    struct pollfd watched[] = { { self->errors.descriptor, POLLIN },
                                { self->output.descriptor, POLLIN },
                                { line != NULL ? self->input : -1, POLLOUT },
                                { self->wake_up, POLLIN } };
    if (poll (watched, G_N_ELEMENTS (watched), -1) < 0)
      continue;
    if (watched[0].revents != 0)
      listen_to (self, &self->errors);
    if (watched[1].revents != 0)
      listen_to (self, &self->output);
    if (watched[2].revents != 0 && !send_some (self, line))
      return;
    if (watched[3].revents != 0)
      eventfd_read (self->wake_up, &(eventfd_t){ 0 });
  }
}

/* Reads on meanwhile, so that the process is not held up and its last words are heard. */
static gboolean
await_end (WgConnection *self, int *status)
{
  int64_t deadline_us = g_get_monotonic_time () + GRACE_MS * G_TIME_SPAN_MILLISECOND;
  gboolean has_ended = FALSE;
  while (g_get_monotonic_time () < deadline_us) {
    has_ended = has_ended || waitpid (self->process, status, WNOHANG) != 0;
    struct pollfd watched[] = { { self->errors.descriptor, POLLIN }, { self->output.descriptor, POLLIN } };
    if (poll (watched, G_N_ELEMENTS (watched), has_ended ? 0 : REAP_STEP_MS) == 0 && has_ended)
      break;
    if (watched[0].revents != 0)
      listen_to (self, &self->errors);
    if (watched[1].revents != 0)
      listen_to (self, &self->output);
  }
  return has_ended;
}

/* A server ends when its input does. A process that still waits in a queue reads nothing, and is told. */
static int
end_process (WgConnection *self)
{
  int status = 0;
  close (self->input);
  g_mutex_lock (&self->lock);
  gboolean may_end_by_itself = !self->is_urgent && (self->is_greeted || !self->is_closing);
  g_mutex_unlock (&self->lock);
  if (may_end_by_itself && await_end (self, &status))
    return status;
  kill (self->process, SIGTERM);
  if (await_end (self, &status))
    return status;
  kill (self->process, SIGKILL);
  waitpid (self->process, &status, 0);
  return status;
}

/* With the lock held. */
static char *
explain_end (WgConnection *self, int status)
{
  g_autoptr (GString) talk = g_string_new (NULL);
  for (GList *line = self->talk.head; self->on_talk == NULL && line != NULL; line = line->next)
    g_string_append_printf (talk, "\n%s%s", line->prev == NULL ? "\n" : "", (const char *) line->data);

  gboolean is_missing = WIFEXITED (status) && WEXITSTATUS (status) == STATUS_NOT_FOUND;
  for (GList *line = self->talk.head; line != NULL; line = line->next)
    is_missing |= strstr (line->data, SLURM_NOT_FOUND) != NULL;
  g_autofree char *what = g_strdup_printf (
      self->is_greeted ? _ ("The connection through “%s” was lost. Run again to make a new one.")
      : is_missing
          ? _ ("“%s” finds no warpglass. Install it there, on the PATH that a command has without a login shell.")
          : _ ("“%s” ended before Warpglass answered. Check that it works in a terminal with “warpglass --version” after it, and that the version is this one."),
      self->name);
  return g_strconcat (what, talk->str, NULL);
}

static void *
run_thread (void *connection)
{
  WgConnection *self = connection;
  sigset_t broken_pipe;
  sigemptyset (&broken_pipe);
  sigaddset (&broken_pipe, SIGPIPE);
  pthread_sigmask (SIG_BLOCK, &broken_pipe, NULL);

  converse (self);
  int status = end_process (self);
  WgLines *streams[] = { &self->output, &self->errors };
  for (size_t i = 0; i < G_N_ELEMENTS (streams); i++) {
    if (streams[i]->descriptor >= 0)
      close (streams[i]->descriptor);
    wg_lines_clear (streams[i]);
  }
  HOLD_LOCK (self);
  self->has_ended = TRUE;
  fail (self, explain_end (self, status));
  return NULL;
}

/* Its life */

static void
clear_connection (void *connection)
{
  WgConnection *self = connection;
  if (self->thread != NULL) {
    wg_connection_close (self);
    g_thread_join (self->thread);
  }
  if (self->wake_up >= 0)
    close (self->wake_up);
  g_queue_clear_full (&self->outgoing, (GDestroyNotify) g_bytes_unref);
  g_queue_clear_full (&self->talk, g_free);
  g_hash_table_unref (self->waiters);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->changed);
  g_free (self->failure);
  g_free (self->name);
}

WgConnection *
wg_connection_open (const char *const *argv, const char *name, WgTalkFunction on_talk, GError **error)
{
  g_autoptr (WgConnection) self = g_atomic_rc_box_new0 (WgConnection);
  self->name = g_strdup (name);
  self->on_talk = on_talk;
  self->waiters = g_hash_table_new (NULL, NULL);
  self->output.max_line_bytes = self->errors.max_line_bytes = MAX_TALK_BYTES;
  self->wake_up = eventfd (0, EFD_CLOEXEC | EFD_NONBLOCK);

  g_autoptr (GError) cause = NULL;
  if (self->wake_up < 0 ||
      !g_spawn_async_with_pipes (NULL, (char **) argv, NULL,
                                 G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES,
                                 NULL, NULL, &self->process, &self->input, &self->output.descriptor,
                                 &self->errors.descriptor, &cause)) {
    g_set_error (error, WG_ERROR, WG_ERROR_CONNECTION, _ ("“%s” could not be started: %s"), name,
                 cause != NULL ? cause->message : g_strerror (errno));
    return NULL;
  }
  g_unix_set_fd_nonblocking (self->input, TRUE, NULL);
  self->thread = g_thread_new ("connection", run_thread, self);
  return g_steal_pointer (&self);
}

WgConnection *
wg_connection_ref (WgConnection *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
wg_connection_unref (WgConnection *self)
{
  g_atomic_rc_box_release_full (self, clear_connection);
}

void
wg_connection_close (WgConnection *self)
{
  HOLD_LOCK (self);
  fail (self, g_strdup_printf (_ ("The connection through “%s” was closed."), self->name));
}

void
wg_connection_kill (WgConnection *self)
{
  g_mutex_lock (&self->lock);
  self->is_urgent = TRUE;
  g_mutex_unlock (&self->lock);
  wg_connection_close (self);
}

void
wg_connection_reject (WgConnection *self, GError **error)
{
  g_autofree char *failure = describe_nonsense (self);
  g_set_error_literal (error, WG_ERROR, WG_ERROR_CONNECTION, failure);
  HOLD_LOCK (self);
  fail (self, g_steal_pointer (&failure));
}

gboolean
wg_connection_is_open (WgConnection *self)
{
  HOLD_LOCK (self);
  return !self->is_closing;
}

gboolean
wg_connection_is_greeted (WgConnection *self)
{
  HOLD_LOCK (self);
  return self->is_greeted;
}

char *
wg_connection_dup_talk (WgConnection *self)
{
  HOLD_LOCK (self);
  return g_strdup (g_queue_peek_tail (&self->talk));
}

uint64_t
wg_connection_measure_memory (WgConnection *self)
{
  HOLD_LOCK (self);
  g_autofree char *path = g_strdup_printf ("/proc/%d/statm", self->process);
  g_autofree char *text = NULL;
  /* Its second number is the pages that are resident. */
  if (self->has_ended || !g_file_get_contents (path, &text, NULL, NULL))
    return 0;
  return g_ascii_strtoull (text + strcspn (text, " "), NULL, 10) * (uint64_t) sysconf (_SC_PAGESIZE);
}

/* Requests */

static gboolean
send_message (WgConnection *self, WgMessageKind kind, uint32_t number, GVariant *body, GError **error)
{
  GBytes *line = wg_message_format (kind, number, body, error);
  if (line == NULL)
    return FALSE;
  HOLD_LOCK (self);
  g_queue_push_tail (&self->outgoing, line);
  eventfd_write (self->wake_up, 1);
  return TRUE;
}

void
wg_connection_forget (WgConnection *self, uint32_t number)
{
  send_message (self, WG_MESSAGE_FORGET, number, g_variant_new ("()"), NULL);
}

static gboolean
await_reply (WgConnection *self, const WgCall *call, const Waiter *waiter, GCancellable *cancellable,
             GError **error)
{
  int64_t start_us = g_get_monotonic_time ();
  while (!g_cancellable_set_error_if_cancelled (cancellable, error)) {
    g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
    if (waiter->reply == NULL && self->failure == NULL)
      g_cond_wait_until (&self->changed, &self->lock, g_get_monotonic_time () + TICK_US);
    if (waiter->reply != NULL)
      return TRUE;
    if (call->timeout_s > 0 &&
        (double) (g_get_monotonic_time () - start_us) > call->timeout_s * G_USEC_PER_SEC)
      fail (self,
            g_strdup_printf (_ ("“%s” no longer answers. Run again to make a new connection."), self->name));
    if (self->failure != NULL) {
      /* Ctrl-C reaches the process too. */
      if (!g_cancellable_set_error_if_cancelled (cancellable, error))
        g_set_error_literal (error, WG_ERROR, WG_ERROR_CONNECTION, self->failure);
      return FALSE;
    }

    Waiter news = self->is_greeted ? *waiter : (Waiter){ WG_ACTIVITY_WAITING, -1 };
    g_clear_pointer (&locker, g_mutex_locker_free);
    if (call->progress != NULL)
      call->progress (news.activity, news.fraction, call->user_data);
  }
  return FALSE;
}

static void
read_failure (GVariant *body, GError **error)
{
  uint32_t code = 0;
  uint32_t line = 0;
  const char *text = NULL;
  g_variant_get (body, "(u&su)", &code, &text, &line);
  g_autofree char *message = wg_message_clean_text (text);
  /* The window takes the message of WG_ERROR_UNFINISHED apart. */
  gboolean is_known =
      code < WG_ERROR_CONNECTION && (code != WG_ERROR_UNFINISHED || strstr (message, ": ") != NULL);
  g_set_error_literal (error, WG_ERROR, is_known ? (int) code : WG_ERROR_FORMAT, message);
  if (error != NULL)
    wg_error_set_place (*error, NULL, line);
}

WgMessage *
wg_connection_call (WgConnection *self, WgCall call, GCancellable *cancellable, GError **error)
{
  Waiter waiter = { WG_ACTIVITY_COMPILING, -1 };
  g_mutex_lock (&self->lock);
  uint32_t number = ++self->last_number;
  g_hash_table_insert (self->waiters, GUINT_TO_POINTER (number), &waiter);
  g_mutex_unlock (&self->lock);

  gboolean has_reply = send_message (self, call.kind, number, call.body, error) &&
                       await_reply (self, &call, &waiter, cancellable, error);
  g_mutex_lock (&self->lock);
  g_hash_table_remove (self->waiters, GUINT_TO_POINTER (number));
  g_mutex_unlock (&self->lock);

  g_autoptr (WgMessage) reply = waiter.reply;
  if (!has_reply || reply->kind != WG_MESSAGE_RESULT)
    wg_connection_forget (self, number);
  if (has_reply && reply->kind == call.reply_kind)
    return g_steal_pointer (&reply);
  if (has_reply && reply->kind == WG_MESSAGE_FAILURE)
    read_failure (reply->body, error);
  else if (has_reply)
    wg_connection_reject (self, error);
  return NULL;
}

static void
clean_strings (JsonNode *node)
{
  g_autoptr (GList) children =
      JSON_NODE_HOLDS_OBJECT (node)  ? json_object_get_values (json_node_get_object (node))
      : JSON_NODE_HOLDS_ARRAY (node) ? json_array_get_elements (json_node_get_array (node))
                                     : NULL;
  for (GList *child = children; child != NULL; child = child->next)
    clean_strings (child->data);
  if (json_node_get_value_type (node) == G_TYPE_STRING) {
    g_autofree char *clean = wg_message_clean_text (json_node_get_string (node));
    json_node_set_string (node, clean);
  }
}

WgReport *
wg_connection_read_report (WgConnection *self, const char *json, GError **error)
{
  g_autoptr (JsonNode) root = wg_json_parse (json, self->name, NULL);
  if (root != NULL)
    clean_strings (root);
  g_autofree char *clean = root == NULL ? NULL : wg_json_format (root);
  g_autoptr (GPtrArray) reports = clean == NULL ? NULL : wg_results_parse (clean, self->name, NULL);
  if (reports != NULL && reports->len == 1)
    return wg_report_ref (reports->pdata[0]);
  wg_connection_reject (self, error);
  return NULL;
}
