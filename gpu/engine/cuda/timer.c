/* Takes samples with CUDA events until their median is known well enough. docs/timing.md has the method. */
#include "gpu/engine/cuda/timer.h"

#include "gpu/engine/cuda/workload.h"

#include <glib/gi18n.h>

#define DEFAULT_BUDGET_S 0.5
/* Long enough for an idle GPU to raise its clocks. */
#define WARM_UP_US 20000
#define FEWEST_SAMPLES 3
#define FEWEST_SETTLED_SAMPLES 11
#define MOST_SAMPLES 1001
#define EMPTY_SAMPLES 7
#define SETTLED_SHARE 0.002
#define SETTLED_MS 0.00005
/* For normal noise, the median's standard error is this times the interquartile range over root n. */
#define MEDIAN_ERROR_FACTOR 0.93
#define FLUSHED_L2_SIZES 2
#define FLUSH_PIECE_BYTES 16
#define LAUNCH_BOUND_FACTOR 3
#define NEAR_WATCHDOG_MS 500

typedef struct {
  WgTurn *turn;
  cudaEvent_t start;
  cudaEvent_t end;
  void *zeros; /* NULL if L2 stays warm */
  uint64_t n_zero_pieces;
} Timer;

static void
clear_timer (Timer *self)
{
  g_atomic_int_set (&self->turn->gpu->is_timing, FALSE);
  if (self->start != NULL)
    wg_cuda_check (cudaEventDestroy (self->start), NULL);
  if (self->end != NULL)
    wg_cuda_check (cudaEventDestroy (self->end), NULL);
  wg_gpu_free (self->zeros);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Timer, clear_timer)

static gboolean
prepare (Timer *self, gboolean warm_cache, GError **error)
{
  g_atomic_int_set (&self->turn->gpu->is_timing, TRUE);
  if (!wg_cuda_check (cudaEventCreate (&self->start), error) ||
      !wg_cuda_check (cudaEventCreate (&self->end), error))
    return FALSE;
  if (warm_cache)
    return TRUE;

  self->n_zero_pieces = FLUSHED_L2_SIZES * self->turn->gpu->device->l2_bytes / FLUSH_PIECE_BYTES;
  self->zeros = wg_gpu_allocate_zeros (self->n_zero_pieces * FLUSH_PIECE_BYTES, error);
  return self->zeros != NULL;
}

/* With no workload, it is the empty kernel. */
static gboolean
launch (const Timer *self, const WgWorkload *workload, GError **error)
{
  if (workload == NULL)
    return wg_gpu_launch (WG_SERVICE_NOTHING, self->turn->gpu->job_stream, 1, NULL, error);
  return workload->queue (workload, workload->buffers, error);
}

static gboolean
wait_for_run (const Timer *self, GError **error)
{
  wg_turn_start_clock (self->turn);
  return wg_turn_wait (self->turn, error) &&
         !g_cancellable_set_error_if_cancelled (self->turn->cancellable, error);
}

/* The stream is not held here: a first launch loads code, which would wait for the kernel that holds it. */
static gboolean
warm_up (const Timer *self, const WgWorkload *workload, GError **error)
{
  int64_t start_us = g_get_monotonic_time ();

  do {
    if (!wg_workload_restore (workload, error) || !launch (self, workload, error) ||
        !wait_for_run (self, error))
      return FALSE;
  } while (g_get_monotonic_time () - start_us < WARM_UP_US);
  return TRUE;
}

/* The GPU meets both events and the launch already queued, so none of the host's delays lie between them. */
static gboolean
queue_behind_hold (const Timer *self, const WgWorkload *workload, GError **error)
{
  WgGpu *gpu = self->turn->gpu;
  volatile uint32_t *released = &gpu->signals->released;
  void *arguments[] = { (void *) &released };

  *released = 0;
  gboolean queued = wg_gpu_launch (WG_SERVICE_HOLD, gpu->job_stream, 1, arguments, error) &&
                    wg_cuda_check (cudaEventRecord (self->start, gpu->job_stream), error) &&
                    launch (self, workload, error) &&
                    wg_cuda_check (cudaEventRecord (self->end, gpu->job_stream), error);
  *released = 1;
  return queued;
}

static gboolean
take_sample (Timer *self, const WgWorkload *workload, WgTiming *timing, GError **error)
{
  void *arguments[] = { &self->zeros, &self->n_zero_pieces };
  float elapsed_ms = 0;

  if (workload != NULL && !wg_workload_restore (workload, error))
    return FALSE;
  if (self->zeros != NULL &&
      !wg_gpu_launch (WG_SERVICE_FLUSH, self->turn->gpu->job_stream, self->n_zero_pieces, arguments, error))
    return FALSE;
  if (!queue_behind_hold (self, workload, error) || !wait_for_run (self, error) ||
      !wg_cuda_check (cudaEventElapsedTime (&elapsed_ms, self->start, self->end), error))
    return FALSE;

  double sample_ms = elapsed_ms;
  g_array_append_val (timing->samples_ms, sample_ms);
  wg_timing_summarize (timing);
  return TRUE;
}

static gboolean
has_settled (const WgTiming *timing)
{
  uint32_t count = timing->samples_ms->len;
  double error_ms = MEDIAN_ERROR_FACTOR * (timing->high_ms - timing->low_ms) / sqrt (count);

  return count >= FEWEST_SETTLED_SAMPLES && error_ms <= MAX (SETTLED_SHARE * timing->median_ms, SETTLED_MS);
}

static gboolean
take_samples (Timer *self, const WgWorkload *workload, double budget_s, WgTiming *timing, GError **error)
{
  int64_t start_us = g_get_monotonic_time ();

  for (uint32_t count = 1; count <= MOST_SAMPLES; count++) {
    if (!take_sample (self, workload, timing, error))
      return FALSE;

    double spent = (double) (g_get_monotonic_time () - start_us) / G_USEC_PER_SEC / budget_s;
    self->turn->fraction = MIN (MIN (spent, (double) count / FEWEST_SAMPLES), 1);
    timing->settled = has_settled (timing);
    if (timing->settled || (spent >= 1 && count >= FEWEST_SAMPLES))
      break;
  }
  return TRUE;
}

static gboolean
time_empty_kernel (Timer *self, WgTiming *timing, GError **error)
{
  g_autoptr (WgTiming) empty = wg_timing_new ();

  for (uint32_t i = 0; i < EMPTY_SAMPLES; i++)
    if (!take_sample (self, NULL, empty, error))
      return FALSE;

  timing->empty_kernel_ms = empty->median_ms;
  return TRUE;
}

static void
add_notes (WgTiming *timing, const WgLaunch *launch, const WgGpu *gpu)
{
  uint64_t bytes = 0;
  gboolean has_doubles = FALSE;

  for (uint32_t i = 0; i < launch->n_buffers; i++) {
    bytes += launch->arrays[i].array.bytes;
    has_doubles |= launch->arrays[i].array.element == WG_ELEMENT_F64;
  }

  timing->launch_bound = timing->median_ms < LAUNCH_BOUND_FACTOR * timing->empty_kernel_ms;
  timing->fits_in_l2 = bytes <= gpu->device->l2_bytes;
  timing->near_watchdog = gpu->has_watchdog && timing->median_ms > NEAR_WATCHDOG_MS;
  timing->cuda_version = wg_cuda_format_version (CUDART_VERSION);
  timing->peak_bytes_per_s = gpu->device->peak_bytes_per_s;
  timing->peak_flops_per_s =
      has_doubles ? gpu->device->peak_f64_flops_per_s : gpu->device->peak_f32_flops_per_s;
}

static WgTiming *
time_workload (WgTurn *turn, const WgWorkload *workload, const WgTimingOptions *options, gboolean runs_once,
               GError **error)
{
  g_auto (Timer) timer = { .turn = turn };
  g_autoptr (WgTiming) timing = wg_timing_new ();
  double budget_s = options->budget_s > 0 ? options->budget_s : DEFAULT_BUDGET_S;

  timing->warm_cache = options->warm_cache;
  if (!prepare (&timer, options->warm_cache, error) ||
      !(runs_once ? take_sample (&timer, workload, timing, error)
                  : warm_up (&timer, workload, error) &&
                        take_samples (&timer, workload, budget_s, timing, error)) ||
      !time_empty_kernel (&timer, timing, error))
    return NULL;
  if (options->round_trip &&
      (!wg_workload_measure_round_trip (workload, turn, FALSE, &timing->pageable, error) ||
       !wg_workload_measure_round_trip (workload, turn, TRUE, &timing->pinned, error)))
    return NULL;

  add_notes (timing, workload->launch, turn->gpu);
  return g_steal_pointer (&timing);
}

WgTiming *
wg_cuda_time (const WgEngine *engine G_GNUC_UNUSED, WgMaps *maps, const WgBaseline *baseline,
              const WgTimingOptions *timing, const WgEngineOptions *options, GCancellable *cancellable,
              GError **error)
{
  const WgCudaMaps *self = wg_cuda_maps_from (maps);
  g_return_val_if_fail (self != NULL, NULL);
  if (!self->is_clean) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_USAGE,
                         _ ("A kernel is timed only after it has run without an error. Mend that first."));
    return NULL;
  }

  g_autoptr (WgTurn) turn = wg_turn_begin (WG_ACTIVITY_TIMING, options, cancellable, error);
  if (turn == NULL)
    return NULL;
  g_autoptr (WgWorkload) workload = baseline != NULL ? wg_workload_new_baseline (self, baseline, error)
                                                     : wg_workload_new_kernel (self, error);
  WgTimingOptions chosen = *timing;
  chosen.round_trip &= baseline == NULL && !options->times_once;
  return workload != NULL ? time_workload (turn, workload, &chosen, options->times_once, error) : NULL;
}
