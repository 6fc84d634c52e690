/* Says why threads stopped, or parted. */
#include "gpu/engine/checks/halts.h"

#include <glib/gi18n-lib.h>

void
wg_halts_report_unfinished (WgFindingLog *log, WgHalt halt, uint32_t thread, WgLineIndex line)
{
  static const char *const sentences[] = {
    [WG_HALT_REPEATS] = N_ ("%s never leaves the loop on %s: it comes round again with nothing changed"),
    [WG_HALT_SPINS] = N_ ("%s waits on %s for a change that no thread makes"),
    [WG_HALT_NO_ROOM] = N_ (
        "%s waits on %s for another block, but the GPU is full of blocks that wait, so the rest cannot start; use a smaller grid, or a second launch"),
    [WG_HALT_TIME_LIMIT] = N_ ("%s was on %s when the time limit was reached"),
    [WG_HALT_AT_BARRIER] = N_ (
        "%s waits for ever at the barrier on %s: the threads that it needs are waiting elsewhere or have left"),
    [WG_HALT_AT_EXCHANGE] =
        N_ ("%s waits for ever on %s: its mask names lanes of the warp that never come there"),
    [WG_HALT_STACK] = N_ ("%s runs out of stack on %s; does the recursion have an end?"),
    [WG_HALT_BAD_JUMP] = N_ ("%s calls or jumps through a value that leads nowhere on %s"),
  };

  WgFinding *finding = wg_finding_log_note_at (log, WG_FINDING_DID_NOT_FINISH, WG_NO_ARRAY, thread, line, 1);
  if (finding == NULL)
    return;
  g_autofree char *name = wg_finding_log_name_thread (log, finding->moment);
  finding->message =
      g_strdup_printf (_ (sentences[halt]), name, wg_finding_log_name_line (log, finding, finding->moment));
}

void
wg_halts_keep_first (WgFindingLog *log)
{
  uint64_t first = UINT64_MAX;
  for (uint32_t i = 0; i < log->entries->len; i++) {
    WgLoggedFinding *entry = &g_array_index (log->entries, WgLoggedFinding, i);
    if (entry->finding.kind == WG_FINDING_DID_NOT_FINISH) {
      first = MIN (first, entry->position);
      entry->finding.count = 1;
    }
  }
  for (uint32_t i = log->entries->len; i-- > 0;) {
    if (g_array_index (log->entries, WgLoggedFinding, i).position > first)
      g_array_remove_index (log->entries, i);
  }
}

void
wg_halts_report_out_of_time (WgReport *report, const WgLaunch *launch)
{
  if (wg_report_has_finding (report, WG_FINDING_DID_NOT_FINISH))
    return;

  WgFinding finding = wg_finding_make (WG_FINDING_DID_NOT_FINISH, launch->location);
  finding.count = 1;
  finding.message = g_strdup_printf (_ ("the time limit was reached after %.0f of the %.0f blocks"),
                                     (double) report->blocks_run, (double) wg_dim3_volume (launch->grid));
  wg_report_add_finding (report, finding);
}

void
wg_halts_report_barrier (WgFindingLog *log, WgMoment waiting, WgMoment other)
{
  WgFinding *finding = wg_finding_log_note (log, WG_FINDING_BARRIER_DIVERGENCE, WG_NO_ARRAY, waiting.location,
                                            other.location, 1);
  if (finding == NULL)
    return;

  finding->moment = waiting;
  finding->other = other;
  g_autofree char *name = wg_finding_log_name_thread (log, waiting);
  g_autofree char *other_name = wg_finding_log_name_neighbour (log, other.thread);
  const char *line = wg_finding_log_name_line (log, finding, waiting);
  if (other.location.line == 0)
    finding->message = g_strdup_printf (
        _ ("%s waits at the __syncthreads() on %s while %s goes past it; move the barrier out of the condition or loop that parts them"),
        name, line, other_name);
  else
    finding->message = g_strdup_printf (
        _ ("%s waits at the __syncthreads() on %s while %s waits at another, on %s; all threads of a block must reach the same one"),
        name, line, other_name, wg_finding_log_name_line (log, finding, other));
}

void
wg_halts_report_skipped_barrier (WgFindingLog *log, WgMoment waiting, uint32_t other)
{
  WgFinding *finding =
      wg_finding_log_note (log, WG_FINDING_CONDITIONAL_BARRIER, WG_NO_ARRAY, waiting.location, WG_NOWHERE, 1);
  if (finding == NULL)
    return;

  finding->moment = waiting;
  g_autofree char *name = wg_finding_log_name_thread (log, waiting);
  g_autofree char *other_name = wg_finding_log_name_neighbour (log, other);
  finding->message = g_strdup_printf (
      _ ("%s waits at the __syncthreads() on %s, which %s skips; that works only while nothing follows the condition or loop, so move the barrier out of it"),
      name, wg_finding_log_name_line (log, finding, waiting), other_name);
}

void
wg_halts_report_mask (WgFindingLog *log, uint32_t thread, WgLineIndex line, uint32_t mask, uint32_t other)
{
  WgFinding *finding = wg_finding_log_note_at (log, WG_FINDING_INVALID_SHUFFLE, WG_NO_ARRAY, thread, line, 1);
  if (finding == NULL)
    return;

  g_autofree char *name = wg_finding_log_name_thread (log, finding->moment);
  finding->message = g_strdup_printf (
      other == thread % WG_WARP_LANES
          ? _ ("%s gives the mask 0x%x on %s, which leaves out its own lane, %u; a mask must name every lane that makes the call")
          : _ ("%s gives the mask 0x%x on %s, but lane %u, which it names, gives another; all must give the same"),
      name, mask, wg_finding_log_name_line (log, finding, finding->moment), other);
}

void
wg_halts_report_division (WgFindingLog *log, uint32_t thread, WgLineIndex line, uint64_t count)
{
  WgFinding *finding =
      wg_finding_log_note_at (log, WG_FINDING_DIVISION_BY_ZERO, WG_NO_ARRAY, thread, line, count);
  if (finding == NULL)
    return;

  g_autofree char *name = wg_finding_log_name_thread (log, finding->moment);
  finding->message = g_strdup_printf (
      _ ("%s divides a whole number by zero on %s; a GPU does not stop, but the result means nothing"), name,
      wg_finding_log_name_line (log, finding, finding->moment));
}

void
wg_halts_report_stack (WgFindingLog *log, uint32_t thread, WgLineIndex line, uint32_t depth,
                       uint64_t limit_bytes)
{
  WgFinding *finding = wg_finding_log_note_at (log, WG_FINDING_STACK_OVERFLOW, WG_NO_ARRAY, thread, line, 1);
  if (finding == NULL)
    return;

  g_autofree char *name = wg_finding_log_name_thread (log, finding->moment);
  finding->message = g_strdup_printf (
      _ ("%s fills its stack of %.0f bytes with %u nested calls on %s; use a loop, or raise cudaLimitStackSize with cudaDeviceSetLimit"),
      name, (double) limit_bytes, depth, wg_finding_log_name_line (log, finding, finding->moment));
}

void
wg_halts_report_assertion (WgFindingLog *log, uint32_t warp, uint32_t lanes, WgLineIndex line,
                           const char *condition)
{
  WgFinding *finding =
      wg_finding_log_note_at (log, WG_FINDING_ASSERTION, WG_NO_ARRAY,
                              warp * WG_WARP_LANES + wg_lanes_first (lanes), line, wg_lanes_count (lanes));
  if (finding == NULL)
    return;

  const char *place = wg_finding_log_name_line (log, finding, finding->moment);
  g_autofree char *name = wg_finding_log_name_thread (log, finding->moment);
  finding->is_trap = condition == NULL;
  if (condition == NULL && log->launch->kernel->reach->uses_grid_barrier && !log->launch->is_cooperative)
    finding->message = g_strdup_printf (
        _ ("%s stops the kernel with a trap on %s; a kernel that calls grid.sync() must be launched by cudaLaunchCooperativeKernel"),
        name, place);
  else if (condition == NULL)
    finding->message = g_strdup_printf (_ ("%s stops the kernel with a trap on %s"), name, place);
  else
    finding->message = g_strdup_printf (_ ("assert(%s) fails for %s on %s"), condition, name, place);
}

void
wg_halts_report_partial_warp (WgFindingLog *log, uint32_t warp, uint32_t lanes, WgLineIndex line)
{
  WgFinding *finding = wg_finding_log_note_at (log, WG_FINDING_BARRIER_DIVERGENCE, WG_NO_ARRAY,
                                               warp * WG_WARP_LANES + wg_lanes_first (lanes), line, 1);
  if (finding == NULL)
    return;

  g_autofree char *name = wg_finding_log_name_thread (log, finding->moment);
  finding->message = g_strdup_printf (
      _ ("%s uses the tensor cores on %s with %u lanes of its warp, but all 32 must do that together; make the block a multiple of 32, and the condition the same for a whole warp"),
      name, wg_finding_log_name_line (log, finding, finding->moment), wg_lanes_count (lanes));
}
