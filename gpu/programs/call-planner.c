/* Gives each piece of work its length, and books the earliest time at which it fits. */
#include "gpu/programs/call-planner.h"

#include "gpu/model/estimate.h"

/* The host's time for a call, and the least that a copy takes on the GPU. */
#define CALL_MS 0.003
#define LEAST_COPY_MS 0.003
/* As in the round trips that data/recordings/ has of an H100, which has PCIe 5. The driver moves pageable
 * memory through a pinned buffer of its own, so there the host's speed is the limit. */
#define PINNED_BYTES_PER_S 55e9
#define PAGEABLE_UP_BYTES_PER_S 8e9
#define PAGEABLE_DOWN_BYTES_PER_S 13e9
/* A pageable upload up to this size goes along with the call, which then returns at once. */
#define INLINE_UPLOAD_BYTES (64 << 10)
#define SHARE_TOLERANCE 1e-9

typedef enum {
  UNIT_SMS,
  UNIT_UPLOADS,
  UNIT_DOWNLOADS,
  N_UNITS,
} Unit;

/* From this time until the next step, this share of a unit is taken. */
typedef struct {
  double start_ms;
  double share;
} LoadStep;

struct WgCallPlanner {
  const WgWorkOrder *order;
  GPtrArray *ends;        /* for each stream's index, a GArray of double: when each of its tickets is over */
  GArray *loads[N_UNITS]; /* of LoadStep, ascending; the last is empty */
  double host_ms;
};

WgCallPlanner *
wg_call_planner_new (const WgWorkOrder *order)
{
  WgCallPlanner *self = g_new0 (WgCallPlanner, 1);
  self->order = order;
  self->ends = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  for (Unit unit = 0; unit < N_UNITS; unit++)
    self->loads[unit] = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (LoadStep)), 1);
  return self;
}

void
wg_call_planner_free (WgCallPlanner *self)
{
  g_ptr_array_unref (self->ends);
  for (Unit unit = 0; unit < N_UNITS; unit++)
    g_array_unref (self->loads[unit]);
  g_free (self);
}

/* Room */

/* The step that holds @time_ms. New work is mostly near the end. */
static guint
find_step (const GArray *load, double time_ms)
{
  guint index = load->len - 1;
  while (index > 0 && g_array_index (load, LoadStep, index).start_ms > time_ms)
    index--;
  return index;
}

/* Returns the index of the step that now starts at @time_ms. */
static guint
split_step (GArray *load, double time_ms)
{
  guint index = find_step (load, time_ms);
  LoadStep step = g_array_index (load, LoadStep, index);
  if (step.start_ms >= time_ms)
    return index;
  g_array_insert_vals (load, index + 1, &(LoadStep){ time_ms, step.share }, 1);
  return index + 1;
}

static WgSpan
book (GArray *load, double ready_ms, double length_ms, double share)
{
  double start_ms = ready_ms;
  for (guint i = find_step (load, ready_ms); i + 1 < load->len; i++) {
    const LoadStep *step = &g_array_index (load, LoadStep, i);
    if (step->start_ms >= start_ms + length_ms)
      break;
    if (step->share + share > 1 + SHARE_TOLERANCE)
      start_ms = step[1].start_ms;
  }

  guint first = split_step (load, start_ms);
  guint end = split_step (load, start_ms + length_ms);
  for (guint i = first; i < end; i++)
    g_array_index (load, LoadStep, i).share += share;
  return (WgSpan){ start_ms, start_ms + length_ms };
}

/* Order */

static GArray *
get_ends (WgCallPlanner *self, uint32_t stream)
{
  while (self->ends->len <= stream)
    g_ptr_array_add (self->ends, g_array_new (FALSE, FALSE, sizeof (double)));
  return self->ends->pdata[stream];
}

/* When all that @clock covers is over, as far as it has been placed. */
static double
find_end_ms (WgCallPlanner *self, const WgWorkClock *clock)
{
  double end_ms = 0;
  for (uint32_t stream = 0; stream < clock->len; stream++) {
    const GArray *ends = get_ends (self, stream);
    uint64_t number = MIN (g_array_index (clock, uint64_t, stream), ends->len);
    if (number > 0)
      end_ms = MAX (end_ms, g_array_index (ends, double, number - 1));
  }
  return end_ms;
}

static gboolean
has_new_work (WgCallPlanner *self, const WgStreamOrder *stream)
{
  return wg_work_clock_covers (stream->clock,
                               (WgTicket){ stream->index, get_ends (self, stream->index)->len + 1 });
}

static void
end_new_work (WgCallPlanner *self, const WgStreamOrder *stream, double end_ms)
{
  while (has_new_work (self, stream))
    g_array_append_val (get_ends (self, stream->index), end_ms);
}

void
wg_call_planner_pass_over (WgCallPlanner *self, const WgStreamOrder *stream)
{
  if (has_new_work (self, stream))
    end_new_work (self, stream, find_end_ms (self, stream->clock));
}

/* Lengths */

/* Each generation of PCIe has twice the speed of the one before. A profile does not name its own, so it is
 * taken to be the usual one for its compute capability. */
static double
find_copy_bytes_per_s (const WgDevice *device, WgGpuTask task, gboolean is_pageable)
{
  uint32_t capability = device->compute_capability;
  double pinned = PINNED_BYTES_PER_S / (capability >= 90   ? 1
                                        : capability >= 80 ? 2
                                        : capability >= 30 ? 4
                                                           : 8);
  double pageable = task == WG_TASK_UPLOAD ? PAGEABLE_UP_BYTES_PER_S : PAGEABLE_DOWN_BYTES_PER_S;
  return is_pageable ? MIN (pageable, pinned) : pinned;
}

/* A kernel keeps others out by the room that its blocks take, or by keeping some part of the GPU busy. */
static double
find_kernel_share (const WgReport *report, const WgDevice *device)
{
  const WgEstimate *estimate = report->estimate;
  double resident_blocks = (double) MAX (report->occupancy.blocks_per_sm, 1) * MAX (device->n_sms, 1);
  double share = (double) wg_dim3_volume (report->grid) / resident_blocks;
  for (WgPart part = WG_PART_INSTRUCTIONS; estimate != NULL && part < WG_N_PARTS; part++) {
    double sms =
        part < WG_PART_ATOMICS || part == WG_PART_L1 ? (double) estimate->busy_sms / estimate->sms : 1;
    share = MAX (share, sms * estimate->busy_ms[part] / estimate->ms);
  }
  return MIN (share, 1);
}

static double
find_kernel_ms (const WgRuntimeCall *call, const WgReport *report, WgTimeSource *source)
{
  *source = WG_TIME_MEASURED;
  if (report == NULL && call->library_ms > 0)
    return call->library_ms;
  if (report != NULL && report->timing != NULL)
    return report->timing->median_ms;
  *source = report != NULL && report->estimate != NULL ? WG_TIME_ESTIMATED : WG_TIME_UNKNOWN;
  return *source == WG_TIME_ESTIMATED ? report->estimate->ms : 0;
}

static void
place_task (WgCallPlanner *self, WgRuntimeCall *call, double ready_ms, const WgReport *report,
            const WgDevice *device)
{
  WgCallPlacement *placement = &call->placement;
  WgGpuTask task = placement->task;
  if (task == WG_TASK_KERNEL) {
    double length_ms = find_kernel_ms (call, report, &placement->source);
    placement->gpu = book (self->loads[UNIT_SMS], ready_ms, length_ms,
                           report != NULL ? find_kernel_share (report, device) : 1);
    return;
  }

  Unit unit = task == WG_TASK_UPLOAD ? UNIT_UPLOADS : task == WG_TASK_DOWNLOAD ? UNIT_DOWNLOADS : UNIT_SMS;
  /* A copy inside the GPU both reads and writes each byte. */
  double bytes_per_s = unit != UNIT_SMS ? find_copy_bytes_per_s (device, task, placement->is_pageable)
                                        : device->peak_bytes_per_s / (task == WG_TASK_DEVICE_COPY ? 2 : 1);
  if (task == WG_TASK_EVENT || bytes_per_s <= 0) {
    placement->gpu = (WgSpan){ ready_ms, ready_ms };
    return;
  }
  double moving_ms = (double) call->bytes / bytes_per_s * 1000;
  double length_ms = LEAST_COPY_MS + moving_ms;
  placement->source = WG_TIME_ESTIMATED;
  placement->gpu =
      book (self->loads[unit], ready_ms, length_ms, unit == UNIT_SMS ? moving_ms / length_ms : 1);
}

void
wg_call_planner_place (WgCallPlanner *self, WgRuntimeCall *call, const WgStreamOrder *stream,
                       const WgReport *report, const WgDevice *device)
{
  WgCallPlacement *placement = &call->placement;
  double queued_ms = self->host_ms + CALL_MS;
  double returned_ms = queued_ms;
  if (stream == NULL || !has_new_work (self, stream))
    placement->task = WG_TASK_NONE;
  else if (call->launch != WG_NO_LAUNCH)
    placement->task = WG_TASK_KERNEL;

  if (placement->task != WG_TASK_NONE) {
    place_task (self, call, MAX (queued_ms, find_end_ms (self, stream->clock)), report, device);
    end_new_work (self, stream, placement->gpu.end_ms);
    if (placement->is_pageable && call->bytes > INLINE_UPLOAD_BYTES)
      returned_ms = placement->gpu.end_ms;
  } else if (stream != NULL) {
    wg_call_planner_pass_over (self, stream);
  }

  returned_ms = MAX (returned_ms, find_end_ms (self, self->order->host));
  placement->host = (WgSpan){ self->host_ms, returned_ms };
  placement->host_waits = returned_ms > queued_ms;
  self->host_ms = returned_ms;
}
