/* Tells ThreadSanitizer about GLib's locks and reference counts, which are built on futexes and atomics that
 * it cannot see. These definitions come before GLib's own, and are linked only with -Db_sanitize=thread. */
#include <dlfcn.h>
#include <glib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer chose these names. */
void __tsan_acquire (void *address);
void __tsan_release (void *address);
/* NOLINTEND(bugprone-reserved-identifier) */

#define GLIB(function) ((__typeof__ (&(function))) dlsym (RTLD_NEXT, #function))

void
g_mutex_lock (GMutex *mutex)
{
  GLIB (g_mutex_lock) (mutex);
  __tsan_acquire (mutex);
}

gboolean
g_mutex_trylock (GMutex *mutex)
{
  gboolean is_locked = GLIB (g_mutex_trylock) (mutex);
  if (is_locked)
    __tsan_acquire (mutex);
  return is_locked;
}

void
g_mutex_unlock (GMutex *mutex)
{
  __tsan_release (mutex);
  GLIB (g_mutex_unlock) (mutex);
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  GLIB (g_cond_wait) (cond, mutex);
  __tsan_acquire (mutex);
}

gboolean
g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end_time)
{
  __tsan_release (mutex);
  gboolean was_signalled = GLIB (g_cond_wait_until) (cond, mutex, end_time);
  __tsan_acquire (mutex);
  return was_signalled;
}

gboolean (g_once_init_enter) (volatile void *location)
{
  gboolean is_first = GLIB (g_once_init_enter) (location);
  __tsan_acquire ((void *) location);
  return is_first;
}

void (g_once_init_leave) (volatile void *location, gsize result)
{
  __tsan_release ((void *) location);
  GLIB (g_once_init_leave) (location, result);
}

gboolean
g_atomic_ref_count_dec (gatomicrefcount *arc)
{
  __tsan_release (arc);
  gboolean was_last = GLIB (g_atomic_ref_count_dec) (arc);
  if (was_last)
    __tsan_acquire (arc);
  return was_last;
}

static _Thread_local GDestroyNotify pending_clear;

static void
acquire_and_clear (void *box)
{
  __tsan_acquire (box);
  pending_clear (box);
}

void
g_atomic_rc_box_release_full (gpointer mem_block, GDestroyNotify clear_func)
{
  pending_clear = clear_func;
  __tsan_release (mem_block);
  GLIB (g_atomic_rc_box_release_full) (mem_block, clear_func == NULL ? NULL : acquire_and_clear);
}
