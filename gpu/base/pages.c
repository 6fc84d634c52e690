/* Large zeroed tables that take memory only where they are touched. */
#include "gpu/base/pages.h"

#include "gpu/base/error.h"
#include "gpu/base/host-memory.h"

#include <glib/gi18n-lib.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Before each table lies its size. A cache line's worth keeps the table aligned. */
#define HEADER_BYTES 64
/* Up to this a table comes from the heap, and its header holds 0. A launch may have thousands of tiny arrays.
 */
#define MAX_SMALL_BYTES 4096

void *
wg_pages_reserve (uint64_t count, uint64_t entry_bytes, GError **error)
{
  size_t bytes = 0;
  gboolean fits = !__builtin_mul_overflow (count, entry_bytes, &bytes) &&
                  !__builtin_add_overflow (bytes, HEADER_BYTES, &bytes);
  /* With one byte more, even an empty table points into its block, where a check for leaks looks for it. */
  if (fits && bytes <= MAX_SMALL_BYTES)
    return (uint8_t *) g_aligned_alloc0 (bytes + 1, 1, HEADER_BYTES) + HEADER_BYTES;

  void *pages =
      fits ? mmap (NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
           : MAP_FAILED;
  if (pages == MAP_FAILED) {
    struct rlimit limit = { RLIM_INFINITY };
    getrlimit (RLIMIT_AS, &limit);
    g_set_error_literal (
        error, WG_ERROR, WG_ERROR_LIMIT,
        limit.rlim_cur == RLIM_INFINITY
            ? _ ("The buffers are too large for the simulator on this computer. Make them smaller.")
            : _ ("The buffers and the simulator’s records of them need more addresses than “ulimit -v” allows. Raise that, or make them smaller."));
    return NULL;
  }

  /* A block touches a little of many rows. With huge pages that would fill them all. */
  madvise (pages, bytes, MADV_NOHUGEPAGE);
  *(size_t *) pages = bytes;
  return (uint8_t *) pages + HEADER_BYTES;
}

void
wg_pages_make_huge (void *table)
{
  void *pages = (uint8_t *) table - HEADER_BYTES;
  if (*(size_t *) pages != 0)
    madvise (pages, *(size_t *) pages, MADV_HUGEPAGE);
}

void
wg_pages_release (void *table)
{
  if (table == NULL)
    return;
  void *pages = (uint8_t *) table - HEADER_BYTES;
  if (*(size_t *) pages == 0)
    g_aligned_free (pages);
  else
    munmap (pages, *(size_t *) pages);
}

gboolean
wg_pages_check_room (GError **error)
{
  /* The file gives the pages mapped, then the pages held. */
  g_autofree char *figures = NULL;
  if (!g_file_get_contents ("/proc/self/statm", &figures, NULL, NULL))
    return TRUE;

  char *rest = NULL;
  g_ascii_strtoull (figures, &rest, 10);
  uint64_t held = g_ascii_strtoull (rest, NULL, 10) * (uint64_t) sysconf (_SC_PAGESIZE);
  if (held < wg_host_memory_get_bytes () / 5 * 3)
    return TRUE;

  g_autofree char *size = g_format_size (held);
  g_set_error (
      error, WG_ERROR, WG_ERROR_LIMIT,
      _ ("The simulator stopped at %s, before this computer ran out of memory. Make the buffers smaller."),
      size);
  return FALSE;
}

void
wg_pages_return_spare (void)
{
  malloc_trim (0);
}
