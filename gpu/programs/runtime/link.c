/* Carries requests to Warpglass, and its replies back. */
#include "link.h"

#include "graph.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#define FAILURE_STATUS 2
/* A request about a fault needs no memory for this many, as it may come from inside malloc. */
#define ERRANDS_AT_ONCE 32

WgSharedHead *wg_shared_head;
static pthread_mutex_t link_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static uint64_t n_clock_reads;
static uint32_t wants_clock;
static __thread int is_asking;
static __thread cudaError_t last_error;

void
wg_give_up (const char *variable)
{
  const char *sentence = getenv (variable);
  fprintf (stderr, "warpglass: %s\n", sentence != NULL ? sentence : variable);
  _exit (FAILURE_STATUS);
}

/* A program may have variables of its own called "send" and "recv". */
static void
transfer (void *data, size_t bytes, int sends)
{
  for (char *at = data; bytes > 0;) {
    long done = syscall (sends ? SYS_sendto : SYS_recvfrom, WG_SOCKET_FD, at, bytes, MSG_NOSIGNAL, NULL, 0L);
    if (done < 0 && errno == EINTR)
      continue;
    if (done <= 0)
      wg_give_up (WG_SAY_NO_CONNECTION);
    at += done;
    bytes -= (size_t) done;
  }
}

static char *
receive_text (size_t bytes)
{
  char *text = calloc (bytes + 1, 1);
  if (text == NULL)
    wg_give_up (WG_SAY_NO_MEMORY);
  transfer (text, bytes, 0);
  return text;
}

void
wg_find_frames (uint64_t *frames)
{
  backtrace ((void **) frames, WG_REQUEST_FRAMES);
}

void
wg_lock (void)
{
  pthread_mutex_lock (&link_lock);
}

int
wg_try_lock (void)
{
  return pthread_mutex_trylock (&link_lock) == 0;
}

void
wg_unlock (void)
{
  pthread_mutex_unlock (&link_lock);
}

int
wg_is_asking (void)
{
  return is_asking;
}

/* A program that is started by itself, as by "make run", starts again under Warpglass. */
static void
start_warpglass (int argc, char **argv)
{
  char program[PATH_MAX] = "";
  char warpglass[PATH_MAX] = "";
  Dl_info runtime = { 0 };
  dladdr (&wg_shared_head, &runtime);
  snprintf (warpglass, sizeof warpglass, "%.*s/" WG_LINK_TO_WARPGLASS,
            (int) (strrchr (runtime.dli_fname, '/') - runtime.dli_fname), runtime.dli_fname);

  if (getenv (WG_ONLY_BUILDS) != NULL)
    _exit (0);
  /* Under -pg a timer runs already, and would outlast its handler. */
  setitimer (ITIMER_PROF, &(struct itimerval){ 0 }, NULL);

  char **command = wg_resize (NULL, (size_t) (argc + 4) * sizeof *command);
  memcpy (command, (char *[]){ "warpglass", "exec", program, "--" }, 4 * sizeof *command);
  memcpy (command + 4, argv + 1, (size_t) argc * sizeof *command);
  if (readlink ("/proc/self/exe", program, sizeof program - 1) > 0)
    execv (warpglass, command);
  fprintf (stderr, "warpglass exec %s: %s\n", argv[0], strerror (errno));
  _exit (FAILURE_STATUS);
}

/* The programs that this one starts are not ours. */
static void
leave_environment (void)
{
  const char *preloaded = getenv ("LD_PRELOAD");
  const char *others = preloaded == NULL ? NULL : strchr (preloaded, ':');
  if (others != NULL)
    setenv ("LD_PRELOAD", others + 1, 1);
  else
    unsetenv ("LD_PRELOAD");
  unsetenv (WG_STARTED_BY_WARPGLASS);
  close (WG_RUNTIME_FD);
}

/* It runs before the program's own constructors, which register its kernels. */
__attribute__ ((constructor)) static void
connect_to_warpglass (int argc, char **argv)
{
  const char *needs = getenv (WG_STARTED_BY_WARPGLASS);
  if (needs == NULL)
    start_warpglass (argc, argv);
  int registers_memory = needs != NULL && strcmp (needs, WG_REGISTERS_MEMORY) == 0;
  leave_environment ();

  wg_shared_head = mmap (NULL, sizeof *wg_shared_head, PROT_READ | PROT_WRITE, MAP_SHARED, WG_SHARED_FD, 0);
  if (wg_shared_head == MAP_FAILED)
    wg_give_up (WG_SAY_NO_MAPPING);
  fcntl (WG_SHARED_FD, F_SETFD, FD_CLOEXEC);
  fcntl (WG_SOCKET_FD, F_SETFD, FD_CLOEXEC);
  /* What was printed before a crash or a Stop should be seen. */
  setvbuf (stdout, NULL, _IOLBF, BUFSIZ);
  wg_catch_faults ();
  wg_track_heap (registers_memory);
}

/* Few programs look at what printf returns, and a full disk would pass for success. */
__attribute__ ((destructor)) static void
check_output (void)
{
  if (fflush (stdout) != 0 || ferror (stdout))
    wg_give_up (WG_SAY_NO_OUTPUT);
}

static void
receive_reply (WgReply *reply)
{
  do {
    transfer (reply, sizeof *reply, 0);
    uint32_t has_succeeded = 1;
    for (uint64_t done = 0; done < reply->n_errands; done += ERRANDS_AT_ONCE) {
      WgErrand errands[ERRANDS_AT_ONCE];
      uint64_t count = reply->n_errands - done < ERRANDS_AT_ONCE ? reply->n_errands - done : ERRANDS_AT_ONCE;
      transfer (errands, count * sizeof *errands, 0);
      for (uint64_t i = 0; i < count; i++)
        has_succeeded &= (uint32_t) wg_run_errand (&errands[i]);
    }
    if (reply->is_interim)
      transfer (&has_succeeded, sizeof has_succeeded, 1);
  } while (reply->is_interim);
}

/* With a default stream for each thread, CUDA's header ends the names of calls with "_ptsz" or "_ptds". */
cudaStream_t
wg_resolve_stream (const char *call, cudaStream_t stream)
{
  if (stream != NULL)
    return stream;
  return call != NULL && strstr (call, "_pt") != NULL ? cudaStreamPerThread : cudaStreamLegacy;
}

static void
complete_request (WgRequest *request, const char *call)
{
  request->stream = (uint64_t) wg_resolve_stream (call, (cudaStream_t) request->stream);
  if (call == NULL)
    return;

  for (size_t i = 0; i < sizeof request->call - 1 && call[i] != '\0' && call[i] != '_'; i++)
    request->call[i] = call[i];
  if (request->frames[0] == 0)
    wg_find_frames (request->frames);
}

static void
stamp_request (WgRequest *request)
{
  static uint32_t n_threads;
  static __thread uint32_t thread;
  if (thread == 0)
    thread = __atomic_add_fetch (&n_threads, 1, __ATOMIC_RELAXED);
  request->thread = thread;
  request->n_clock_reads = __atomic_load_n (&n_clock_reads, __ATOMIC_RELAXED);
}

cudaError_t
wg_ask (const char *call, WgMessage *message)
{
  int saved_errno = errno;
  cudaError_t status = cudaSuccess;
  complete_request (&message->request, call);
  if (call == NULL || !wg_capture_take (call, message, &status))
    status = wg_send (message);
  errno = saved_errno;
  return status;
}

cudaError_t
wg_send (WgMessage *message)
{
  WgRequest *request = &message->request;
  WgReply *reply = &message->reply;
  stamp_request (request);

  wg_lock ();
  is_asking = 1;
  if (request->kind != WG_REQUEST_TOUCH)
    wg_forget_steps (0, UINT64_MAX);
  transfer (request, sizeof *request, 1);
  transfer ((void *) message->bytes, request->n_bytes, 1);
  receive_reply (reply);
  char *answer = message->answer != NULL || reply->n_bytes > 0 ? receive_text (reply->n_bytes) : NULL;
  char *printed = reply->n_printed > 0 ? receive_text (reply->n_printed) : NULL;
  __atomic_store_n (&wants_clock, reply->wants_clock, __ATOMIC_RELAXED);
  is_asking = 0;
  wg_unlock ();

  if (printed != NULL)
    fwrite (printed, 1, reply->n_printed, stdout);
  free (printed);
  if (message->answer != NULL)
    *message->answer = answer;
  else
    free (answer);

  cudaError_t status = (cudaError_t) reply->status;
  if (request->call[0] != '\0' && status != cudaSuccess && status != cudaErrorNotReady)
    last_error = status;
  return status;
}

cudaError_t
wg_note (const char *call)
{
  return wg_ask (call, &(WgMessage){ { WG_REQUEST_NOTE } });
}

cudaError_t
wg_refuse (const char *call, WgRefusal refusal, int64_t number)
{
  return wg_ask (call, &(WgMessage){ { WG_REQUEST_REFUSE, .numbers = { refusal, (uint64_t) number } } });
}

cudaError_t
wg_last_error (int clears)
{
  cudaError_t status = last_error;
  if (clears)
    last_error = cudaSuccess;
  return status;
}

void
wg_set_last_error (cudaError_t status)
{
  last_error = status;
}

void
wg_note_clock_read (void)
{
  __atomic_add_fetch (&n_clock_reads, 1, __ATOMIC_RELAXED);
  if (is_asking || !__atomic_exchange_n (&wants_clock, 0, __ATOMIC_RELAXED))
    return;
  WgMessage message = { { WG_REQUEST_CLOCK } };
  wg_find_frames (message.request.frames);
  wg_ask (NULL, &message);
}
