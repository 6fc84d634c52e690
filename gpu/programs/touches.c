/* Judges what host code does on a protected page, by the byte, and then lets it go on. */
#include "gpu/programs/watch.h"

#include "gpu/base/error.h"
#include "gpu/programs/streams.h"
#include "gpu/programs/work.h"

#include <glib/gi18n.h>
#include <unistd.h>

/* To step over an instruction takes tens of microseconds, and a request several times that. A program pays
 * for only so many: first the ends of allocations are left alone, and later all pages that are partly in use.
 */
#define STEPS_A_REQUEST 4
#define MAX_ROUTINE_STEPS 6400
#define MAX_STEPS 30000

typedef struct {
  const WgQuestion *question;
  WgAllocation *allocation;
  WgRange range; /* from the allocation's start */
  gboolean writes;
  WgTouchSource source;
} Touch;

static void
report_overrun (WgServer *self, WgAllocation *allocation, WgLocation location, const char *sentence,
                uint64_t offset)
{
  wg_allocation_get_details (allocation)->is_overrun = TRUE;
  wg_server_unguard_end (self, allocation);
  g_autofree char *place = wg_allocation_describe_byte (allocation, offset, wg_server_get_file_name (self));
  wg_server_report (self, WG_FINDING_OUT_OF_BOUNDS, location,
                    g_strdup_printf (sentence, place, (double) allocation->bytes));
}

static void
check_end (WgServer *self, const Touch *touch)
{
  WgAllocation *allocation = touch->allocation;
  const WgAllocationDetails *details = wg_allocation_get_details (allocation);
  if (touch->range.end <= allocation->bytes || details->kind == WG_MEMORY_REGISTERED || details->is_overrun ||
      (touch->source != WG_TOUCH_BY_PROGRAM && touch->source != WG_TOUCH_BY_COPY))
    return;
  report_overrun (self, allocation, wg_server_locate (self, touch->question),
                  touch->writes ? _ ("the host code writes %s, past the end of its %.0f bytes")
                                : _ ("the host code reads %s, past the end of its %.0f bytes"),
                  MAX (touch->range.start, allocation->bytes));
}

void
wg_server_check_overrun (WgServer *self, WgAllocation *allocation)
{
  const WgAllocationDetails *details = wg_allocation_get_details (allocation);
  uint64_t offset = 0;
  if (!details->is_overrun && wg_allocation_find_overrun (allocation, &offset))
    report_overrun (
        self, allocation, details->call.location,
        _ ("the host code has written %s, past the end of the %.0f bytes that are allocated here"), offset);
}

static void
report_missing_wait (WgServer *self, const Touch *touch, const WgUse *use, gboolean use_writes,
                     uint64_t offset)
{
  const char *sentence =
      _ ("the host code reads %s while %s may still be writing it; wait for that first, with %s");
  if (touch->writes)
    sentence =
        use_writes
            ? _ ("the host code writes %s while %s may still be writing it; wait for that first, with %s")
            : _ ("the host code writes %s while %s may still be reading it; wait for that first, with %s");
  const char *file_name = wg_server_get_file_name (self);
  g_autofree char *place = wg_allocation_describe_byte (touch->allocation, offset, file_name);
  g_autofree char *work = wg_call_site_describe (use->work->call, file_name);
  wg_server_report (self, WG_FINDING_MISSING_WAIT, wg_server_locate (self, touch->question),
                    g_strdup_printf (sentence, place, work,
                                     use->work->stream_kind == WG_STREAM_LEGACY ? "cudaDeviceSynchronize"
                                                                                : "cudaStreamSynchronize"));
}

/* Host code that polls a flag until the work has set it has waited for that work. */
static void
check_uses (WgServer *self, const Touch *touch)
{
  const GPtrArray *uses = wg_allocation_get_details (touch->allocation)->uses;
  g_autoptr (GArray) seen = NULL;
  for (guint i = uses->len; i-- > 0;) {
    WgUse *use = uses->pdata[i];
    uint64_t offset = 0;
    if (!wg_server_is_in_use (self, use))
      continue;
    gboolean use_writes = wg_ranges_meet (wg_server_get_bytes (self, use, TRUE), touch->range, &offset);
    if (!use_writes &&
        !(touch->writes && wg_ranges_meet (wg_server_get_bytes (self, use, FALSE), touch->range, &offset)))
      continue;

    use->ignores_host = TRUE;
    if (!wg_host_source_polls (self->source, wg_server_locate (self, touch->question)))
      report_missing_wait (self, touch, use, use_writes, offset);
    else if (!touch->writes && seen == NULL)
      seen = g_array_copy (use->work->clock);
  }
  if (seen != NULL)
    wg_server_wait (self, seen);
}

static void
check_leftovers (WgServer *self, const Touch *touch)
{
  WgAllocationDetails *details = wg_allocation_get_details (touch->allocation);
  if (touch->writes || details->leftovers == NULL)
    return;
  g_autoptr (WgRanges) read = wg_ranges_new ();
  wg_ranges_append (read, touch->range);
  details->was_used = TRUE;
  wg_server_check_fetched_leftovers (self, touch->allocation, read);
}

/* The part of its page around the touch where the same would be no mistake either. */
static WgRange
find_free_part (WgServer *self, const Touch *touch)
{
  const WgAllocationDetails *details = wg_allocation_get_details (touch->allocation);
  uint64_t offset = touch->range.start;
  uint64_t page_start = offset - (details->host_address + offset) % (uint64_t) getpagesize ();
  WgRange part = { page_start, page_start + (uint64_t) getpagesize () };
  if (offset < touch->allocation->bytes)
    part.end = MIN (part.end, touch->allocation->bytes);
  for (guint i = 0; i < details->uses->len; i++) {
    WgUse *use = details->uses->pdata[i];
    if (!wg_server_is_in_use (self, use))
      continue;
    wg_ranges_narrow_gap (wg_server_get_bytes (self, use, TRUE), offset, &part);
    if (touch->writes)
      wg_ranges_narrow_gap (wg_server_get_bytes (self, use, FALSE), offset, &part);
  }
  for (guint i = 0; !touch->writes && details->leftovers != NULL && i < details->leftovers->len; i++) {
    const WgRanges *ranges = g_array_index (details->leftovers, WgHeldLeftover, i).ranges;
    if (!wg_ranges_meet (ranges, (WgRange){ offset, offset + 1 }, &(uint64_t){ 0 }))
      wg_ranges_narrow_gap (ranges, offset, &part);
  }
  return (WgRange){ details->host_address + part.start, details->host_address + part.end };
}

static WgTouchAnswer
let_through (WgServer *self, const Touch *touch)
{
  const uint64_t *numbers = touch->question->request.numbers;
  uint64_t n_steps = wg_server_count_steps (self, numbers[WG_TOUCH_N_STEPS] + STEPS_A_REQUEST);
  gboolean may_reclose = numbers[WG_TOUCH_CAN_RECLOSE] && n_steps < MAX_STEPS;
  if (n_steps >= MAX_ROUTINE_STEPS)
    wg_server_unguard_end (self, touch->allocation);
  if (touch->writes)
    wg_server_note_host_write (self, touch->allocation, touch->range,
                               may_reclose && numbers[WG_TOUCH_IS_ONE_THREAD] && n_steps < MAX_ROUTINE_STEPS);

  WgPageAccess access = touch->writes ? WG_PAGE_OPEN : WG_PAGE_READABLE;
  if (wg_server_will_allow (self, touch->allocation, touch->range, access))
    return WG_TOUCH_OPENED;
  if (!may_reclose) {
    wg_server_exempt_pages (self, touch->allocation, touch->range, access);
    return WG_TOUCH_OPENED;
  }
  if (touch->source == WG_TOUCH_BY_PROGRAM)
    return WG_TOUCH_STEP;
  wg_server_lend_pages (self, touch->allocation, touch->range);
  return WG_TOUCH_LENT;
}

cudaError_t
wg_server_judge_touch (WgServer *self, WgQuestion *question)
{
  const uint64_t *numbers = question->request.numbers;
  uint64_t *answer = question->reply.numbers;
  WgAllocation *allocation = wg_server_find_watched (self, numbers[WG_TOUCH_ADDRESS]);
  answer[0] = WG_TOUCH_NOT_OURS;
  if (allocation == NULL)
    return cudaSuccess;

  uint64_t base = wg_allocation_get_details (allocation)->host_address;
  uint64_t start = numbers[WG_TOUCH_START];
  uint64_t end = start + MIN (numbers[WG_TOUCH_BYTES], UINT64_MAX / 2);
  Touch touch = { question,
                  allocation,
                  { MAX (start, base) - base, MAX (end, base) - base },
                  numbers[WG_TOUCH_WRITES] != 0,
                  (WgTouchSource) numbers[WG_TOUCH_SOURCE] };
  check_end (self, &touch);
  check_uses (self, &touch);
  check_leftovers (self, &touch);
  answer[0] = let_through (self, &touch);
  if (answer[0] == WG_TOUCH_STEP) {
    WgRange part = find_free_part (self, &touch);
    answer[1] = part.start;
    answer[2] = part.end;
  }
  answer[3] = (uint64_t) wg_server_restate_page (self, allocation, numbers[WG_TOUCH_ADDRESS] - base);
  return cudaSuccess;
}

static char *
describe_crash (WgServer *self, uint64_t address)
{
  const WgFreedMemory *freed = wg_server_find_freed (self, address);
  WgAllocation *allocation = wg_device_memory_find (self->memory, address, WG_ALLOCATION_STEP / 4);
  const char *file_name = wg_server_get_file_name (self);
  if (allocation == NULL && freed != NULL) {
    g_autofree char *call = wg_call_site_describe (freed->call, file_name);
    return g_strdup_printf (_ ("the host code uses CUDA memory that %s has freed"), call);
  }
  if (allocation == NULL)
    return g_strdup (_ ("the host code uses CUDA memory that has been freed, or goes past its end"));
  if (allocation->host_data == NULL)
    return g_strdup (_ (
        "the host code uses a device pointer; copy the data with cudaMemcpy, or allocate it with cudaMallocManaged"));
  if (wg_allocation_get_details (allocation)->is_overrun)
    return NULL;

  wg_allocation_get_details (allocation)->is_overrun = TRUE;
  g_autofree char *name = wg_allocation_describe (allocation, file_name);
  return g_strdup_printf (address < allocation->address
                              ? _ ("the host code goes before the start of %s, which has %.0f bytes")
                              : _ ("the host code goes past the end of %s, which has %.0f bytes"),
                          name, (double) allocation->bytes);
}

cudaError_t
wg_server_note_crash (WgServer *self, WgQuestion *question)
{
  uint64_t address = question->request.numbers[0];
  WgLocation location = wg_server_locate (self, question);
  WgAllocation *allocation = wg_device_memory_find (self->memory, address, 0);
  if (allocation != NULL && wg_allocation_get_details (allocation)->kind == WG_MEMORY_REGISTERED) {
    wg_set_error_at (
        &self->execution->error, WG_ERROR_UNSUPPORTED,
        location.line != 0 ? location.file : wg_server_get_file_name (self), location.line,
        _ ("Warpglass cannot let host code use the pointer that cudaHostGetDevicePointer gives for registered memory. Use the pointer that was registered."));
    return cudaSuccess;
  }

  char *message = wg_address_is_device (address) ? describe_crash (self, address) : NULL;
  if (message != NULL)
    wg_server_report (self, WG_FINDING_OUT_OF_BOUNDS, location, message);
  else if (location.line != 0)
    g_ptr_array_add (self->execution->notes,
                     g_strdup_printf (_ ("The host code crashed on %s."),
                                      wg_location_describe (location, wg_server_get_file_name (self))));
  return cudaSuccess;
}
