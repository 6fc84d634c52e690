/* Answers the runtime's calls that copy and set memory. The bytes pass through the transfer area, where the
 * runtime fetches and stores those of the program's own memory. */
#include "gpu/programs/server.h"

#include "gpu/compile/symbol.h"
#include "gpu/programs/streams.h"
#include "gpu/programs/watch.h"
#include "gpu/programs/work.h"

#include <glib/gi18n.h>

#define LARGEST_ITEM_BYTES 64

/* The destination or the source. */
typedef struct {
  const char *role; /* "the destination" */
  WgRows rows;      /* as the program gave them */
  WgAllocation *allocation;
  uint64_t offset;        /* in that */
  WgRanges *ranges;       /* likewise */
  gboolean is_in_program; /* its bytes are the program's own: pageable, or registered */
  uint64_t n_usable; /* bytes, counted without the gaps; fewer than all if it would overrun host memory */
} End;

typedef struct {
  WgQuestion *question;
  End to;
  End from; /* a memset has none */
  gboolean is_memset;
  gboolean is_async;
} Copy;

static void
clear_copy (Copy *self)
{
  g_clear_pointer (&self->to.ranges, g_array_unref);
  g_clear_pointer (&self->from.ranges, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Copy, clear_copy)

static End
find_end (const WgServer *self, const char *role, WgRows rows)
{
  uint64_t address = rows.address;
  End end = { role, rows, wg_server_find_allocation (self, &address), .is_in_program = TRUE,
              .n_usable = rows.width * rows.rows };
  if (end.allocation == NULL)
    return end;
  const WgAllocationDetails *details = wg_allocation_get_details (end.allocation);
  end.offset = address - end.allocation->address;
  end.is_in_program = details->kind == WG_MEMORY_REGISTERED;
  if (end.is_in_program)
    end.rows.address = details->host_address + end.offset;
  return end;
}

static gboolean
is_of_kind (const End *end, WgMemoryKind kind)
{
  return end->allocation != NULL && wg_allocation_get_details (end->allocation)->kind == kind;
}

static gboolean
is_on_host (const End *end)
{
  return end->is_in_program || is_of_kind (end, WG_MEMORY_PINNED);
}

static double
measure (WgRows rows)
{
  return (double) (rows.rows - 1) * (double) rows.pitch + (double) rows.width;
}

/* Translators: in the reasons why a copy fails, the first %s is "the destination" or "the source". */
static char *
explain_shortage (WgServer *self, const End *end)
{
  const WgAllocationDetails *details = wg_allocation_get_details (end->allocation);
  uint64_t left = end->allocation->bytes - end->offset;
  double needed = measure (end->rows);
  g_autofree char *call = details->call.name == NULL
                              ? NULL
                              : wg_call_site_describe (details->call, wg_server_get_file_name (self));
  if (call != NULL && end->offset == 0 && needed <= (double) left * LARGEST_ITEM_BYTES &&
      (uint64_t) needed % left == 0 && !wg_host_source_counts_bytes (self->source, details->call.location) &&
      details->call.location.line != 0)
    return g_strdup_printf (_ ("%s has %.0f bytes, but the call needs %.0f; does %s lack a sizeof?"),
                            end->role, (double) left, needed, call);
  return g_strdup_printf (_ ("%s has %.0f bytes, but the call needs %.0f"), end->role, (double) left, needed);
}

/* NULL if it may be used, or else why not. */
static char *
check_end (WgServer *self, WgQuestion *question, const End *end, gboolean must_be_device)
{
  uint64_t address = end->rows.address;
  if (end->allocation != NULL && wg_allocation_get_details (end->allocation)->is_heap)
    return g_strdup_printf (
        _ ("%s is memory that a kernel has from malloc or new, which only kernels can use"), end->role);
  if (end->allocation != NULL) {
    if (measure (end->rows) <= (double) (end->allocation->bytes - end->offset))
      return NULL;
    question->is_echo = wg_allocation_get_details (end->allocation)->is_too_small;
    return explain_shortage (self, end);
  }
  if (address == 0) {
    question->has_null = TRUE;
    return g_strdup_printf (_ ("%s is a null pointer"), end->role);
  }
  const WgFreedMemory *freed = wg_server_find_freed (self, address);
  if (freed != NULL) {
    g_autofree char *call = wg_call_site_describe (freed->call, wg_server_get_file_name (self));
    return g_strdup_printf (_ ("%s has been freed by %s"), end->role, call);
  }
  if (wg_address_is_device (address))
    return g_strdup_printf (_ ("%s has been freed, or lies outside its allocation"), end->role);
  if (!must_be_device)
    return NULL;

  g_autofree char *variable = wg_server_name_device_variable (self, address);
  if (variable != NULL)
    return g_strdup_printf (
        _ ("%s is the variable %s, whose address host code cannot take; use cudaMemcpyToSymbol, cudaMemcpyFromSymbol or cudaGetSymbolAddress"),
        end->role, variable);
  return g_strdup_printf (_ ("%s is not device memory; check the order of the pointers, and the direction"),
                          end->role);
}

/* The pitch of a single row may be 0, and a memset does not look at it at all. */
static cudaError_t
check_pitch (const Copy *copy, const End *end)
{
  WgRows rows = end->rows;
  if (rows.width <= rows.pitch || (rows.rows == 1 && (rows.pitch == 0 || copy->is_memset)))
    return cudaSuccess;
  return wg_question_fail (
      copy->question, copy->is_memset || rows.rows == 1 ? cudaErrorInvalidValue : cudaErrorInvalidPitchValue,
      g_strdup_printf (_ ("%s has a pitch of %.0f, which is less than the width of %.0f; both are in bytes"),
                       end->role, (double) rows.pitch, (double) rows.width));
}

static cudaError_t
check_copy (WgServer *self, const Copy *copy)
{
  WgQuestion *question = copy->question;
  uint64_t kind = copy->is_memset ? cudaMemcpyHostToDevice : question->request.numbers[6];
  if (kind > cudaMemcpyDefault)
    return wg_question_fail (
        question, cudaErrorInvalidMemcpyDirection,
        g_strdup_printf (_ ("%.0f is no cudaMemcpyKind; check the order of the arguments"), (double) kind));
  cudaError_t status = check_pitch (copy, &copy->to);
  if (status == cudaSuccess && !copy->is_memset)
    status = check_pitch (copy, &copy->from);
  if (status != cudaSuccess)
    return status;

  char *reason = check_end (self, question, &copy->to,
                            kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice);
  if (reason == NULL && !copy->is_memset)
    reason = check_end (self, question, &copy->from,
                        kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice);
  return reason == NULL ? cudaSuccess : wg_question_refuse (question, reason);
}

static void
spoil (const Copy *copy)
{
  if (copy->to.allocation != NULL)
    wg_allocation_get_details (copy->to.allocation)->is_spoilt = TRUE;
  if (copy->from.allocation != NULL)
    wg_allocation_get_details (copy->from.allocation)->is_spoilt = TRUE;
}

static char *
describe_object (const WgHostObject *object)
{
  if (object->symbol == NULL)
    return g_strdup_printf (_ ("a host allocation of %.0f bytes"), (double) object->bytes);
  if (object->symbol[0] == '\0')
    return g_strdup (_ ("a local array"));
  g_autofree char *name = wg_symbol_format_variable (object->symbol);
  return g_strdup_printf (_ ("%s, which has %.0f bytes"), name, (double) object->bytes);
}

/* CUDA does not notice this. The copy is cut short, so that the program's other data stay whole. */
static void
hold_to_host_object (WgServer *self, const Copy *copy, End *end, const WgHostPlace *place)
{
  WgHostObject object;
  if (end->allocation != NULL || !wg_host_code_find_object (self->host_code, place, &object))
    return;
  WgRows rows = end->rows;
  uint64_t left = object.start + object.bytes - MIN (rows.address, object.start + object.bytes);
  if (measure (rows) <= (double) left)
    return;

  end->n_usable =
      rows.rows == 1 ? left : left / rows.pitch * rows.width + MIN (left % rows.pitch, rows.width);
  /* Where only the frame's end is known, any byte might be another variable's. */
  if (end == &copy->to && g_strcmp0 (object.symbol, "") == 0)
    end->n_usable = 0;
  g_autofree char *name = describe_object (&object);
  wg_server_report (
      self, WG_FINDING_OUT_OF_BOUNDS, copy->question->call.location,
      g_strdup_printf (
          end == &copy->to
              ? _ ("%s writes %.0f bytes to the host, past the end of %s; check both sizes, and the sizeof in each")
              : _ ("%s reads %.0f bytes from the host, past the end of %s; check both sizes, and the sizeof in each"),
          copy->question->call.name, (double) (rows.width * rows.rows), name));
  spoil (copy);
}

static void
list_ranges (End *end)
{
  if (end->allocation == NULL)
    return;
  end->ranges = wg_ranges_new ();
  for (uint64_t row = 0; row < end->rows.rows; row++) {
    uint64_t start = end->offset + row * end->rows.pitch;
    wg_ranges_append (end->ranges, (WgRange){ start, start + end->rows.width });
  }
}

/* The stretch of the allocation that holds byte @first of the rows, counted without their gaps, and at most
 * @bytes. */
static WgRange
find_stretch (const End *end, uint64_t first, uint64_t bytes)
{
  WgRows rows = end->rows;
  uint64_t column = first % rows.width;
  uint64_t start = end->offset + first / rows.width * rows.pitch + column;
  return (WgRange){ start, start + (rows.pitch == rows.width ? bytes : MIN (bytes, rows.width - column)) };
}

/* @is_unwritten is NULL if no byte of the source is. */
static void
read_allocation (const End *end, const WgContents *contents, uint64_t first, uint64_t bytes, uint8_t *values,
                 uint8_t *is_unwritten)
{
  for (uint64_t done = 0; done < bytes;) {
    WgRange stretch = find_stretch (end, first + done, bytes - done);
    uint64_t count = stretch.end - stretch.start;
    if (end->allocation->host_data != NULL)
      memcpy (values + done, end->allocation->host_data + stretch.start, count);
    else
      wg_contents_read (contents, stretch.start, count, values + done);
    if (is_unwritten != NULL)
      wg_contents_flag_unwritten (contents, stretch.start, count, is_unwritten + done);
    done += count;
  }
}

static void
write_allocation (const End *end, uint64_t first, uint64_t bytes, const uint8_t *values,
                  const uint8_t *is_unwritten)
{
  WgAllocation *allocation = end->allocation;
  for (uint64_t done = 0; done < bytes;) {
    WgRange stretch = find_stretch (end, first + done, bytes - done);
    uint64_t count = stretch.end - stretch.start;
    if (allocation->host_data != NULL)
      memcpy (allocation->host_data + stretch.start, values + done, count);
    if (is_unwritten != NULL)
      wg_contents_replace (&allocation->contents, stretch.start, count, values + done, is_unwritten + done);
    else if (allocation->host_data != NULL)
      wg_contents_mark_written (&allocation->contents, stretch.start, count);
    else
      wg_contents_write (&allocation->contents, stretch.start, count, values + done, NULL);
    done += count;
  }
}

/* Bytes that nothing has written stay so wherever we would see them being written later. */
static gboolean
carries_flags (const Copy *copy)
{
  const End *to = &copy->to;
  if (copy->is_memset || copy->from.is_in_program || to->is_in_program ||
      (to->allocation->host_data != NULL && wg_allocation_get_details (to->allocation)->watch == NULL))
    return FALSE;
  for (guint i = 0; i < copy->from.ranges->len; i++) {
    WgRange range = g_array_index (copy->from.ranges, WgRange, i);
    if (wg_contents_has_unwritten (copy->from.allocation->contents, range.start, range.end - range.start))
      return TRUE;
  }
  return FALSE;
}

/* Returns whether the program's memory was there. */
static gboolean
move_in_program (WgServer *self, const Copy *copy, const End *end, uint64_t first, uint64_t bytes)
{
  uint64_t n_usable = MIN (bytes, end->n_usable - MIN (first, end->n_usable));
  gboolean is_source = end == &copy->from;
  if (is_source)
    memset (self->shared_file->head->transfer_area + n_usable, 0, bytes - n_usable);
  if (n_usable == 0 || wg_server_move_host_bytes (self, is_source ? WG_ERRAND_FETCH : WG_ERRAND_STORE,
                                                  end->rows, first, n_usable))
    return TRUE;
  copy->question->reason = g_strdup_printf (
      _ ("%s does not lead to %.0f bytes of host memory that can be used; was the pointer set, and is the size right?"),
      end->role, measure (end->rows));
  return FALSE;
}

static gboolean
move_bytes (WgServer *self, const Copy *copy)
{
  uint8_t *area = self->shared_file->head->transfer_area;
  uint64_t total = copy->to.rows.width * copy->to.rows.rows;
  g_autofree uint8_t *is_unwritten = carries_flags (copy) ? g_malloc (MIN (total, WG_TRANSFER_BYTES)) : NULL;
  /* The two may overlap, so the source is a snapshot. */
  g_autoptr (WgContents) source =
      copy->from.allocation != NULL ? wg_contents_ref (copy->from.allocation->contents) : NULL;
  const uint64_t *numbers = copy->question->request.numbers;
  if (copy->is_memset)
    memset (area, (uint8_t) numbers[6], MIN (total, WG_TRANSFER_BYTES));
  for (uint64_t i = 0; copy->is_memset && numbers[8] > 1 && i < MIN (total, WG_TRANSFER_BYTES); i++)
    area[i] = (uint8_t) (numbers[6] >> 8 * (i % MIN (numbers[8], sizeof (uint32_t))));

  for (uint64_t first = 0; first < total; first += WG_TRANSFER_BYTES) {
    uint64_t bytes = MIN (total - first, WG_TRANSFER_BYTES);
    if (copy->from.is_in_program && !move_in_program (self, copy, &copy->from, first, bytes))
      return FALSE;
    if (!copy->from.is_in_program && !copy->is_memset)
      read_allocation (&copy->from, source, first, bytes, area, is_unwritten);

    if (!copy->to.is_in_program)
      write_allocation (&copy->to, first, bytes, area, is_unwritten);
    else if (!move_in_program (self, copy, &copy->to, first, bytes))
      return FALSE;
  }
  return TRUE;
}

/* By CUDA's "API synchronization behavior". Where that says "might", or has changed, the host waits. */
static gboolean
makes_host_wait (const Copy *copy)
{
  if (copy->is_async)
    return !copy->is_memset &&
           (copy->to.allocation == NULL || (is_on_host (&copy->to) && is_on_host (&copy->from)));
  gboolean host_sees_destination = copy->to.allocation == NULL || copy->to.allocation->host_data != NULL;
  return host_sees_destination ||
         (!copy->is_memset && (copy->from.allocation == NULL || copy->from.allocation->host_data != NULL));
}

static WgGpuTask
find_task (const Copy *copy)
{
  if (copy->is_memset)
    return WG_TASK_MEMSET;
  if (is_on_host (&copy->from))
    return is_on_host (&copy->to) ? WG_TASK_NONE : WG_TASK_UPLOAD;
  return is_on_host (&copy->to) ? WG_TASK_DOWNLOAD : WG_TASK_DEVICE_COPY;
}

static void
queue (WgServer *self, const Copy *copy, gboolean changes_nothing)
{
  WgCallPlacement *placement = &copy->question->call.placement;
  placement->task = find_task (copy);
  placement->is_pageable = copy->to.allocation == NULL || (!copy->is_memset && copy->from.allocation == NULL);

  WgWork *work = wg_server_begin_work (self, copy->question);
  if (copy->from.allocation != NULL)
    wg_work_add_use (work, copy->from.allocation, copy->from.ranges, NULL);
  if (copy->to.allocation != NULL)
    wg_work_add_use (work, copy->to.allocation, NULL, copy->to.ranges)->changes_nothing = changes_nothing;
  wg_server_submit_work (self, work);
  if (makes_host_wait (copy))
    wg_server_wait (self, copy->question->stream->clock);
}

static void
look_for_slips (WgServer *self, const Copy *copy)
{
  WgCallSite call = wg_question_get_site (copy->question);
  const End *to = &copy->to;
  const End *from = &copy->from;
  if (from->allocation != NULL) {
    wg_server_note_fetch (self, call, from->allocation, from->ranges);
    wg_allocation_get_details (from->allocation)->was_used = TRUE;
  }
  if (from->allocation != NULL && is_on_host (to)) {
    wg_server_check_fetched_leftovers (self, from->allocation, from->ranges);
    wg_server_check_fetch (self, call, from->allocation, from->ranges);
  }
  if (to->allocation == NULL)
    return;

  wg_allocation_note_copy (to->allocation, to->ranges, from->allocation, from->ranges);
  wg_server_note_fill (self, call, to->allocation, to->ranges);
  if (copy->is_memset && copy->question->request.numbers[8] == 0)
    wg_server_note_memset (self, call, to->allocation, (uint32_t) copy->question->request.numbers[6]);
  if (from->allocation == NULL)
    return;
  const WgAllocationDetails *source = wg_allocation_get_details (from->allocation);
  WgAllocationDetails *destination = wg_allocation_get_details (to->allocation);
  destination->is_spoilt |= source->is_spoilt;
  if (!is_on_host (to) && source->output.has_writer && !destination->output.has_writer) {
    destination->output = source->output;
    destination->output.swapped_axes = g_strdup (source->output.swapped_axes);
  }
}

static cudaError_t
carry_out (WgServer *self, Copy *copy)
{
  if (!copy->is_memset) {
    WgHostPlace places[2] = { 0 };
    memcpy (places, copy->question->bytes, MIN (sizeof places, copy->question->request.n_bytes));
    hold_to_host_object (self, copy, &copy->to, &places[0]);
    hold_to_host_object (self, copy, &copy->from, &places[1]);
  }
  list_ranges (&copy->to);
  list_ranges (&copy->from);

  /* To hold the old contents costs a copy of them, which only a race makes worth while. */
  WgAllocation *target = copy->to.allocation;
  gboolean may_race = target != NULL && target->host_data == NULL && !wg_streams_are_unused (self->streams) &&
                      wg_allocation_get_details (target)->uses->len > 0;
  g_autoptr (WgContents) before = may_race ? wg_contents_ref (target->contents) : NULL;
  if (!move_bytes (self, copy))
    return cudaErrorInvalidValue;
  queue (self, copy, may_race && target->contents == before);
  look_for_slips (self, copy);
  if (target != NULL)
    wg_allocation_get_details (target)->was_copied_to = TRUE;
  return cudaSuccess;
}

cudaError_t
wg_server_copy (WgServer *self, WgQuestion *question)
{
  const uint64_t *numbers = question->request.numbers;
  if (numbers[4] == 0 || numbers[5] == 0)
    return cudaSuccess;

  g_auto (Copy) copy = { question,
                         find_end (self, _ ("the destination"),
                                   (WgRows){ numbers[0], numbers[1], numbers[4], numbers[5] }),
                         .is_memset = question->request.kind == WG_REQUEST_SET, .is_async = numbers[7] != 0 };
  if (!copy.is_memset)
    copy.from = find_end (self, _ ("the source"), (WgRows){ numbers[2], numbers[3], numbers[4], numbers[5] });
  cudaError_t status = check_copy (self, &copy);
  if (status == cudaSuccess && numbers[5] == 1)
    copy.to.rows.pitch = copy.from.rows.pitch = numbers[4];
  if (status == cudaSuccess)
    status = carry_out (self, &copy);

  if (status == cudaSuccess) {
    question->call.bytes = numbers[4] * numbers[5];
    return cudaSuccess;
  }
  /* What would have been right had the call worked is not held against the program as well. */
  spoil (&copy);
  if (makes_host_wait (&copy))
    wg_server_wait (self, wg_work_order_get_end (&self->order, question->stream));
  return status;
}
