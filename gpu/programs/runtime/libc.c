/* Stands in for those functions of the C library whose use Warpglass has to know of, and calls the real ones.
 */
#include "link.h"
#include "stand-in.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <time.h>

#define REAL(name)                                                                                           \
  ({                                                                                                         \
    static void *cache;                                                                                      \
    (__typeof__ (stand_in_##name) *) find_real (#name, &cache);                                              \
  })

/* A fault inside one of these stands for all that it was asked to do. */
#define COPIES(name, Source, from_start, from_bytes)                                                         \
  WG_STAND_IN (void *, name, (void *to, Source from, size_t bytes))                                          \
  {                                                                                                          \
    WgHostUse use = { WG_TOUCH_BY_COPY, { { to, bytes, 1 }, { from_start, from_bytes, 0 } } };               \
    wg_begin_use (&use);                                                                                     \
    REAL (name) (to, from, bytes);                                                                           \
    wg_end_use (&use);                                                                                       \
    return to;                                                                                               \
  }

/* These hand the @n_pieces at @pieces to the system, which @fills them or else reads them. */
#define PASSES_PIECES(Result, name, parameters, arguments, pieces, n_pieces, fills)                          \
  WG_STAND_IN (Result, name, parameters)                                                                     \
  {                                                                                                          \
    WgHostUse use = { fills ? WG_TOUCH_BY_INPUT : WG_TOUCH_BY_COPY };                                        \
    wg_begin_use (&use);                                                                                     \
    for (int i = 0; i < (int) (n_pieces); i++)                                                               \
      wg_open_pages (&use, (WgHostRange){ (pieces)[i].iov_base, (pieces)[i].iov_len, fills });               \
    Result result = REAL (name) arguments;                                                                   \
    wg_end_use (&use);                                                                                       \
    return result;                                                                                           \
  }

#define PASSES(Result, name, parameters, arguments, bytes, fills)                                            \
  PASSES_PIECES (Result, name, parameters, arguments, (&(struct iovec){ data, bytes }), 1, fills)

#define READS_CLOCK(Result, name, parameters, arguments)                                                     \
  WG_STAND_IN (Result, name, parameters)                                                                     \
  {                                                                                                          \
    Result result = REAL (name) arguments;                                                                   \
    wg_note_clock_read ();                                                                                   \
    return result;                                                                                           \
  }

/* Before version 2.32 the C library does not have it. */
extern char is_single_threaded __asm__("__libc_single_threaded") __attribute__ ((weak));

int
wg_is_one_thread (void)
{
  return &is_single_threaded != NULL && is_single_threaded;
}

static void *
find_real (const char *name, void **cache)
{
  void *function = __atomic_load_n (cache, __ATOMIC_RELAXED);
  if (function == NULL) {
    /* In a program that was started by itself, the C library may come first. */
    function = dlsym (RTLD_NEXT, name);
    function = function != NULL ? function : dlsym (dlopen (LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), name);
    __atomic_store_n (cache, function, __ATOMIC_RELAXED);
  }
  return function;
}

/* clang-format off */
COPIES (memcpy, const void *, from, bytes)
COPIES (memmove, const void *, from, bytes)
COPIES (memset, int, NULL, 0)

PASSES (ssize_t, read, (int fd, void *data, size_t n), (fd, data, n), n, 1)
PASSES (ssize_t, write, (int fd, void *data, size_t n), (fd, data, n), n, 0)
PASSES (ssize_t, pread, (int fd, void *data, size_t n, off_t at), (fd, data, n, at), n, 1)
PASSES (ssize_t, pwrite, (int fd, void *data, size_t n, off_t at), (fd, data, n, at), n, 0)
PASSES (ssize_t, pread64, (int fd, void *data, size_t n, off_t at), (fd, data, n, at), n, 1)
PASSES (ssize_t, pwrite64, (int fd, void *data, size_t n, off_t at), (fd, data, n, at), n, 0)
PASSES (ssize_t, recv, (int fd, void *data, size_t n, int flags), (fd, data, n, flags), n, 1)
PASSES (ssize_t, send, (int fd, void *data, size_t n, int flags), (fd, data, n, flags), n, 0)
PASSES (ssize_t, recvfrom, (int fd, void *data, size_t n, int flags, void *peer, void *length), (fd, data, n, flags, peer, length), n, 1)
PASSES (ssize_t, sendto, (int fd, void *data, size_t n, int flags, void *peer, socklen_t length), (fd, data, n, flags, peer, length), n, 0)
PASSES (ssize_t, getrandom, (void *data, size_t n, unsigned flags), (data, n, flags), n, 1)
PASSES (int, getentropy, (void *data, size_t n), (data, n), n, 1)
PASSES (size_t, fread, (void *data, size_t size, size_t n, FILE *file), (data, size, n, file), size * n, 1)
PASSES (size_t, fwrite, (void *data, size_t size, size_t n, FILE *file), (data, size, n, file), size * n, 0)
PASSES (size_t, fread_unlocked, (void *data, size_t size, size_t n, FILE *file), (data, size, n, file), size * n, 1)
PASSES (size_t, fwrite_unlocked, (void *data, size_t size, size_t n, FILE *file), (data, size, n, file), size * n, 0)
PASSES_PIECES (ssize_t, readv, (int fd, const struct iovec *list, int n), (fd, list, n), list, n, 1)
PASSES_PIECES (ssize_t, writev, (int fd, const struct iovec *list, int n), (fd, list, n), list, n, 0)
PASSES_PIECES (ssize_t, preadv, (int fd, const struct iovec *list, int n, off_t at), (fd, list, n, at), list, n, 1)
PASSES_PIECES (ssize_t, pwritev, (int fd, const struct iovec *list, int n, off_t at), (fd, list, n, at), list, n, 0)
PASSES_PIECES (ssize_t, recvmsg, (int fd, struct msghdr *all, int flags), (fd, all, flags), all->msg_iov, all->msg_iovlen, 1)
PASSES_PIECES (ssize_t, sendmsg, (int fd, struct msghdr *all, int flags), (fd, all, flags), all->msg_iov, all->msg_iovlen, 0)

/* std::chrono and omp_get_wtime come through the first. */
READS_CLOCK (int, clock_gettime, (clockid_t which, struct timespec *now), (which, now))
READS_CLOCK (int, gettimeofday, (void *now, void *zone), (now, zone))
READS_CLOCK (int, timespec_get, (struct timespec *now, int base), (now, base))
READS_CLOCK (clock_t, clock, (void), ())
/* clang-format on */

/* Pages cannot stay protected in a program that handles or blocks the signals which they cause. */
static void
give_way_for (int number)
{
  if (number == SIGSEGV || number == SIGTRAP)
    wg_stop_watching ();
}

static void
give_way_to_mask (int how, const sigset_t *mask)
{
  if (how != SIG_UNBLOCK && mask != NULL && (sigismember (mask, SIGSEGV) || sigismember (mask, SIGTRAP)))
    wg_stop_watching ();
}

WG_STAND_IN (sighandler_t, signal, (int number, sighandler_t handler))
{
  give_way_for (number);
  return REAL (signal) (number, handler);
}

WG_STAND_IN (int, sigaction, (int number, const struct sigaction *action, struct sigaction *old))
{
  if (action != NULL)
    give_way_for (number);
  return REAL (sigaction) (number, action, old);
}

WG_STAND_IN (int, sigprocmask, (int how, const sigset_t *mask, sigset_t *old))
{
  give_way_to_mask (how, mask);
  return REAL (sigprocmask) (how, mask, old);
}

WG_STAND_IN (int, pthread_sigmask, (int how, const sigset_t *mask, sigset_t *old))
{
  give_way_to_mask (how, mask);
  return REAL (pthread_sigmask) (how, mask, old);
}

/* NULL gives the signal its usual effect. It is not blocked meanwhile, so a handler may be jumped out of. */
void
wg_set_handler (int number, void *handler)
{
  struct sigaction action = { .sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK };
  REAL (sigaction) (number, &action, NULL);
}
