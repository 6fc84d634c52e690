/* Works out each page's protection, and sends the program those that change. */
#include "gpu/programs/watch.h"

#include "gpu/programs/work.h"

#include <sys/mman.h>
#include <unistd.h>

/* A process may have some 65,000 stretches of pages with different protections. */
#define MAX_WATCHED 4096
#define MAX_STRETCHES 1024
/* The first writes to fresh pages each count for their own. Then they count for ever more pages around them,
 * twice as many after each few, so that to fill a gigabyte takes under a hundred faults. */
#define N_SINGLE_WRITES 8
#define WRITES_A_DOUBLING 4

typedef struct {
  uint8_t current; /* these three are a WgPageAccess */
  uint8_t wanted;
  uint8_t least;
} Page;

struct WgWatch {
  uint64_t first_offset; /* of the first watched page, in the allocation */
  uint64_t n_pages;
  gboolean guards_end;
  uint32_t n_writes;
  WgRange lent; /* pages */
  Page pages[];
};

struct WgWatcher {
  gboolean has_stopped;
  GHashTable *watched; /* these three are sets of WgAllocation */
  GHashTable *stale;
  GHashTable *lending;
  uint64_t n_steps;
};

static const int protections[] = {
  [WG_PAGE_CLOSED] = PROT_NONE,
  [WG_PAGE_READABLE] = PROT_READ,
  [WG_PAGE_OPEN] = PROT_READ | PROT_WRITE,
};

WgWatcher *
wg_watcher_new (void)
{
  WgWatcher *self = g_new (WgWatcher, 1);
  *self = (WgWatcher){ FALSE, g_hash_table_new (NULL, NULL), g_hash_table_new (NULL, NULL),
                       g_hash_table_new (NULL, NULL) };
  return self;
}

void
wg_watcher_free (WgWatcher *self)
{
  g_hash_table_unref (self->watched);
  g_hash_table_unref (self->stale);
  g_hash_table_unref (self->lending);
  g_free (self);
}

static uint64_t
get_page_bytes (void)
{
  return (uint64_t) getpagesize ();
}

static WgWatch *
get_watch (WgAllocation *allocation)
{
  return wg_allocation_get_details (allocation)->watch;
}

/* The watched pages that @range lies on. */
static WgRange
find_pages (const WgWatch *self, WgRange range)
{
  uint64_t start = MAX (range.start, self->first_offset) - self->first_offset;
  uint64_t end = MAX (range.end, self->first_offset) - self->first_offset;
  uint64_t end_page = MIN ((end + get_page_bytes () - 1) / get_page_bytes (), self->n_pages);
  return (WgRange){ MIN (start / get_page_bytes (), end_page), end_page };
}

/* The allocation's bytes that lie on @pages. */
static WgRange
find_bytes (WgAllocation *allocation, WgRange pages)
{
  uint64_t first = get_watch (allocation)->first_offset;
  return (WgRange){ MIN (first + pages.start * get_page_bytes (), allocation->bytes),
                    MIN (first + pages.end * get_page_bytes (), allocation->bytes) };
}

static void
mark_written (WgAllocation *allocation, WgRange bytes)
{
  bytes.end = MIN (bytes.end, allocation->bytes);
  if (bytes.start < bytes.end)
    wg_contents_mark_written (&allocation->contents, bytes.start, bytes.end - bytes.start);
}

static void
protect (WgServer *self, WgAllocation *allocation, WgRange pages, WgPageAccess access)
{
  const WgAllocationDetails *details = wg_allocation_get_details (allocation);
  WgErrand errand = { WG_ERRAND_PROTECT, (uint32_t) protections[access],
                      details->host_address + details->watch->first_offset + pages.start * get_page_bytes (),
                      (pages.end - pages.start) * get_page_bytes () };
  g_array_append_val (self->errands, errand);
}

void
wg_server_watch (WgServer *self, WgAllocation *allocation, gboolean owns_last_page)
{
  WgAllocationDetails *details = wg_allocation_get_details (allocation);
  uint64_t first = -details->host_address % get_page_bytes ();
  uint64_t bytes = allocation->bytes - MIN (first, allocation->bytes);
  uint64_t n_pages = (bytes + (owns_last_page ? get_page_bytes () - 1 : 0)) / get_page_bytes ();
  if (self->watcher->has_stopped || n_pages == 0 ||
      g_hash_table_size (self->watcher->watched) >= MAX_WATCHED) {
    mark_written (allocation, (WgRange){ 0, allocation->bytes });
    details->has_unseen_reads = TRUE;
    return;
  }

  WgWatch *watch = details->watch = g_malloc0 (sizeof (WgWatch) + n_pages * sizeof (Page));
  watch->first_offset = first;
  watch->n_pages = n_pages;
  /* A __managed__ variable is mostly one number, which the host may use all the time. */
  watch->guards_end = details->kind != WG_MEMORY_REGISTERED && allocation->variable == NULL &&
                      allocation->bytes % get_page_bytes () != 0;
  for (uint64_t i = 0; i < n_pages; i++)
    watch->pages[i].current = WG_PAGE_OPEN;
  g_hash_table_add (self->watcher->watched, allocation);
  wg_server_review_pages (self, allocation);
}

void
wg_server_unwatch (WgServer *self, WgAllocation *allocation)
{
  WgAllocationDetails *details = wg_allocation_get_details (allocation);
  if (details->watch == NULL)
    return;
  protect (self, allocation, (WgRange){ 0, details->watch->n_pages }, WG_PAGE_OPEN);
  g_clear_pointer (&details->watch, g_free);
  g_hash_table_remove (self->watcher->watched, allocation);
  g_hash_table_remove (self->watcher->stale, allocation);
  g_hash_table_remove (self->watcher->lending, allocation);
}

cudaError_t
wg_server_stop_watching (WgServer *self, WgQuestion *question G_GNUC_UNUSED)
{
  self->watcher->has_stopped = TRUE;
  g_autofree void **all = g_hash_table_get_keys_as_array (self->watcher->watched, NULL);
  for (WgAllocation **allocation = (WgAllocation **) all; *allocation != NULL; allocation++) {
    mark_written (*allocation, (WgRange){ 0, (*allocation)->bytes });
    wg_allocation_get_details (*allocation)->has_unseen_reads = TRUE;
    wg_server_unwatch (self, *allocation);
  }
  return cudaSuccess;
}

WgAllocation *
wg_server_find_watched (const WgServer *self, uint64_t address)
{
  uint64_t page = address - address % get_page_bytes ();
  WgAllocation *allocation = wg_server_find_allocation (self, &(uint64_t){ page });
  const WgAllocationDetails *details = allocation == NULL ? NULL : wg_allocation_get_details (allocation);
  if (details == NULL || details->watch == NULL)
    return NULL;
  uint64_t index = (page - details->host_address - details->watch->first_offset) / get_page_bytes ();
  return index < details->watch->n_pages ? allocation : NULL;
}

void
wg_server_review_pages (WgServer *self, WgAllocation *allocation)
{
  if (get_watch (allocation) != NULL)
    g_hash_table_add (self->watcher->stale, allocation);
}

static void
restrict_pages (WgWatch *self, WgRange pages, WgPageAccess access)
{
  for (uint64_t i = pages.start; i < pages.end; i++)
    self->pages[i].wanted = MIN (self->pages[i].wanted, access);
}

/* While @ranges are not known they may be anywhere. */
static void
restrict_ranges (WgWatch *self, const WgRanges *ranges, WgPageAccess access)
{
  if (ranges == NULL)
    restrict_pages (self, (WgRange){ 0, self->n_pages }, access);
  for (guint i = 0; ranges != NULL && i < ranges->len; i++)
    restrict_pages (self, find_pages (self, g_array_index (ranges, WgRange, i)), access);
}

static gboolean
has_unwritten (WgAllocation *allocation, WgRange pages)
{
  WgRange bytes = find_bytes (allocation, pages);
  return wg_contents_has_unwritten (allocation->contents, bytes.start, bytes.end - bytes.start);
}

/* What the host writes on a page that is open for good cannot be seen, so it all counts as written. */
static void
restrict_unwritten (WgAllocation *allocation)
{
  WgWatch *watch = get_watch (allocation);
  uint64_t step = MAX (WG_CHUNK_BYTES / get_page_bytes (), 1);
  for (uint64_t first = 0; first < watch->n_pages; first += step) {
    WgRange chunk = { first, MIN (first + step, watch->n_pages) };
    if (!has_unwritten (allocation, chunk))
      continue;
    for (WgRange page = { first, first + 1 }; page.start < chunk.end; page.start++, page.end++) {
      if (watch->pages[page.start].least == WG_PAGE_OPEN)
        mark_written (allocation, find_bytes (allocation, page));
      else if (has_unwritten (allocation, page))
        restrict_pages (watch, page, WG_PAGE_READABLE);
    }
  }
}

/* So that the host's reading of an undefined result is seen. What it reads on other pages is not. */
static void
restrict_leftovers (WgAllocation *allocation)
{
  WgAllocationDetails *details = wg_allocation_get_details (allocation);
  if (details->leftovers == NULL || details->leftovers->len == 0 || details->is_spoilt)
    return;

  WgWatch *watch = details->watch;
  for (guint i = 0; i < details->leftovers->len; i++)
    restrict_ranges (watch, g_array_index (details->leftovers, WgHeldLeftover, i).ranges, WG_PAGE_CLOSED);
  for (uint64_t i = 0; i < watch->n_pages; i++) {
    details->was_used |= watch->pages[i].wanted != WG_PAGE_CLOSED;
    details->has_unseen_reads |= watch->pages[i].wanted < watch->pages[i].least;
  }
}

static void
plan (WgServer *self, WgAllocation *allocation)
{
  const WgAllocationDetails *details = wg_allocation_get_details (allocation);
  WgWatch *watch = details->watch;
  for (uint64_t i = 0; i < watch->n_pages; i++)
    watch->pages[i].wanted = WG_PAGE_OPEN;
  for (guint i = 0; i < details->uses->len; i++) {
    WgUse *use = details->uses->pdata[i];
    if (wg_server_is_in_use (self, use)) {
      restrict_ranges (watch, wg_use_peek (use, FALSE), WG_PAGE_READABLE);
      restrict_ranges (watch, wg_use_peek (use, TRUE), WG_PAGE_CLOSED);
    }
  }
  restrict_unwritten (allocation);
  restrict_leftovers (allocation);
  if (watch->guards_end)
    watch->pages[watch->n_pages - 1].wanted = WG_PAGE_CLOSED;

  uint64_t n_stretches = 0;
  for (uint64_t i = 0; i < watch->n_pages; i++) {
    Page *page = &watch->pages[i];
    page->wanted =
        i >= watch->lent.start && i < watch->lent.end ? WG_PAGE_OPEN : MAX (page->wanted, page->least);
    n_stretches += i > 0 && page->wanted != page[-1].wanted;
  }
  if (n_stretches > MAX_STRETCHES) {
    for (uint64_t i = 0; i < watch->n_pages; i++)
      watch->pages[i].least = watch->pages[i].wanted = WG_PAGE_OPEN;
    wg_allocation_get_details (allocation)->has_unseen_reads = TRUE;
    mark_written (allocation, (WgRange){ 0, allocation->bytes });
  }
}

static gboolean
update_pages (void *key, void *value G_GNUC_UNUSED, void *server)
{
  WgAllocation *allocation = key;
  WgWatch *watch = get_watch (allocation);
  plan (server, allocation);
  for (uint64_t first = 0, end = 0; first < watch->n_pages; first = end) {
    WgPageAccess wanted = watch->pages[first].wanted;
    gboolean changes = watch->pages[first].current != wanted;
    for (end = first; end < watch->n_pages && watch->pages[end].wanted == wanted &&
                      (watch->pages[end].current != wanted) == changes;)
      watch->pages[end++].current = wanted;
    if (changes)
      protect (server, allocation, (WgRange){ first, end }, wanted);
  }
  return TRUE;
}

void
wg_server_protect_pages (WgServer *self)
{
  g_hash_table_foreach_remove (self->watcher->stale, update_pages, self);
}

void
wg_server_take_stores (WgServer *self)
{
  WgSharedHead *head = self->shared_file->head;
  uint64_t n_stores = MIN (head->n_stores, WG_MAX_NOTED_STORES);
  for (uint64_t i = 0; i < n_stores;) {
    WgNotedStore store = head->stores[i++];
    for (; i < n_stores && head->stores[i].address == store.address + store.bytes; i++)
      store.bytes += head->stores[i].bytes;
    WgAllocation *allocation = wg_server_find_watched (self, store.address);
    if (allocation == NULL)
      continue;
    uint64_t offset = store.address - wg_allocation_get_details (allocation)->host_address;
    mark_written (allocation, (WgRange){ offset, offset + store.bytes });
    wg_server_review_pages (self, allocation);
  }
  head->n_stores = 0;
}

gboolean
wg_server_will_allow (WgServer *self, WgAllocation *allocation, WgRange range, WgPageAccess access)
{
  const WgWatch *watch = get_watch (allocation);
  plan (self, allocation);
  WgRange pages = find_pages (watch, range);
  while (pages.start < pages.end && watch->pages[pages.start].wanted >= access)
    pages.start++;
  return pages.start == pages.end;
}

void
wg_server_exempt_pages (WgServer *self, WgAllocation *allocation, WgRange range, WgPageAccess access)
{
  WgWatch *watch = get_watch (allocation);
  WgRange pages = find_pages (watch, range);
  if (pages.end == watch->n_pages)
    watch->guards_end = FALSE;
  plan (self, allocation);
  for (uint64_t i = pages.start; i < pages.end; i++) {
    if (watch->pages[i].wanted < access)
      watch->pages[i].least = access;
  }
  wg_server_review_pages (self, allocation);
}

void
wg_server_lend_pages (WgServer *self, WgAllocation *allocation, WgRange range)
{
  WgWatch *watch = get_watch (allocation);
  if (watch == NULL)
    return;
  WgRange pages = find_pages (watch, range);
  watch->lent = g_hash_table_add (self->watcher->lending, allocation)
                    ? pages
                    : (WgRange){ MIN (watch->lent.start, pages.start), MAX (watch->lent.end, pages.end) };
  wg_server_review_pages (self, allocation);
}

static gboolean
end_loan (void *allocation, void *value G_GNUC_UNUSED, void *server)
{
  get_watch (allocation)->lent = (WgRange){ 0 };
  wg_server_review_pages (server, allocation);
  return TRUE;
}

void
wg_server_end_loans (WgServer *self)
{
  g_hash_table_foreach_remove (self->watcher->lending, end_loan, self);
}

void
wg_server_note_host_write (WgServer *self, WgAllocation *allocation, WgRange range, gboolean is_exact)
{
  WgWatch *watch = get_watch (allocation);
  WgRange pages = find_pages (watch, range);
  uint64_t last = watch->n_pages - 1;
  wg_server_review_pages (self, allocation);
  mark_written (allocation, range);
  if (pages.end > last && !is_exact)
    mark_written (allocation, find_bytes (allocation, (WgRange){ last, last + 1 }));
  if (pages.start >= last || !has_unwritten (allocation, (WgRange){ pages.start, MIN (pages.end, last) }))
    return;

  uint32_t n_late = MAX (watch->n_writes, N_SINGLE_WRITES) - N_SINGLE_WRITES;
  watch->n_writes++;
  uint64_t n_around = ((uint64_t) 1 << MIN (n_late / WRITES_A_DOUBLING, 32)) - 1;
  WgRange around = { pages.start - MIN (n_around, pages.start), MIN (pages.end + n_around, last) };
  mark_written (allocation, find_bytes (allocation, around));
}

void
wg_server_unguard_end (WgServer *self, WgAllocation *allocation)
{
  if (get_watch (allocation) != NULL)
    get_watch (allocation)->guards_end = FALSE;
  wg_server_review_pages (self, allocation);
}

int
wg_server_restate_page (WgServer *self, WgAllocation *allocation, uint64_t offset)
{
  const WgWatch *watch = get_watch (allocation);
  WgRange page = find_pages (watch, (WgRange){ offset, offset + 1 });
  wg_server_review_pages (self, allocation);
  wg_server_protect_pages (self);
  protect (self, allocation, page, watch->pages[page.start].current);
  return protections[watch->pages[page.start].current];
}

uint64_t
wg_server_count_steps (WgServer *self, uint64_t n_steps)
{
  return self->watcher->n_steps += n_steps;
}
