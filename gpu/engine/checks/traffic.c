/* Counts requests, sectors and bank passes for each line and array; advises uncoalesced and bank-conflict. */
#include "gpu/engine/checks/traffic.h"

#include <glib/gi18n-lib.h>

/* Fewer than this, a request, is a ragged edge or a few stray lanes, and not worth mending. */
#define NOTABLE_WASTED_SECTORS 4

void
wg_traffic_check_init (WgTrafficCheck *self, WgFindingLog *log, uint32_t n_lines)
{
  *self = (WgTrafficCheck){ log, n_lines, g_malloc0_n (n_lines, sizeof *self->lines) };
}

void
wg_traffic_check_clear (WgTrafficCheck *self)
{
  for (WgLineIndex line = 0; line < self->n_lines; line++)
    g_free (self->lines[line]);
  g_free (self->lines);
}

void
wg_traffic_check_open_line (WgTrafficCheck *self, WgLineIndex line)
{
  self->lines[line] = g_malloc0_n (self->log->launch->n_arrays, sizeof **self->lines);
}

void
wg_traffic_check_price (WgPattern *pattern, uint32_t index)
{
  gboolean is_shared = index >= WG_SHARED_LOAD_PRICES;
  int64_t addresses[WG_WARP_LANES];
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
    addresses[lane] = (int64_t) (is_shared ? index % WG_BANK_BYTES : index) + pattern->deltas[lane];

  WgTraffic traffic = is_shared ? wg_traffic_count_passes (addresses, pattern->lanes, pattern->bytes,
                                                           index >= WG_SHARED_STORE_PRICES, NULL)
                                : wg_traffic_count_sectors (addresses, pattern->lanes, pattern->bytes);
  pattern->prices[index] = (WgPrice){ (uint8_t) traffic.cost, (uint8_t) traffic.fewest };
}

static void
merge_tally (WgTally *ours, const WgTally *theirs)
{
  gboolean is_worse =
      theirs->worst_waste > ours->worst_waste ||
      (theirs->worst_waste == ours->worst_waste && theirs->worst_position < ours->worst_position);
  WgTally sum = is_worse ? *theirs : *ours;
  sum.requests = ours->requests + theirs->requests;
  sum.cost = ours->cost + theirs->cost;
  sum.fewest = ours->fewest + theirs->fewest;
  sum.bytes = ours->bytes + theirs->bytes;
  *ours = sum;
}

void
wg_traffic_check_merge (WgTrafficCheck *self, const WgTrafficCheck *other)
{
  for (WgLineIndex line = 0; line < self->n_lines; line++) {
    if (other->lines[line] == NULL)
      continue;
    if (self->lines[line] == NULL)
      wg_traffic_check_open_line (self, line);
    for (uint32_t array = 0; array < self->log->launch->n_arrays; array++) {
      for (uint32_t kind = 0; kind < WG_N_TALLIES; kind++)
        merge_tally (&self->lines[line][array][kind], &other->lines[line][array][kind]);
    }
  }
}

static void
add_to_counters (WgCounters *counters, WgSpace space, const WgTally *tallies)
{
  const WgTally *loads = &tallies[WG_TALLY_LOADS];
  const WgTally *stores = &tallies[WG_TALLY_STORES];
  counters->atomic_requests += tallies[WG_TALLY_ATOMICS].requests;

  if (space == WG_SPACE_SHARED) {
    counters->shared_load_requests += loads->requests;
    counters->shared_store_requests += stores->requests;
    counters->shared_wavefronts += loads->cost + stores->cost;
    counters->shared_excess_wavefronts += loads->cost - loads->fewest + stores->cost - stores->fewest;
  } else if (space == WG_SPACE_GLOBAL) {
    counters->global_load_requests += loads->requests;
    counters->global_load_sectors += loads->cost;
    counters->global_load_fewest_sectors += loads->fewest;
    counters->global_load_bytes += loads->bytes;
    counters->global_store_requests += stores->requests;
    counters->global_store_sectors += stores->cost;
    counters->global_store_fewest_sectors += stores->fewest;
    counters->global_store_bytes += stores->bytes;
  }
}

static const char *
choose_sentence (gboolean is_shared, WgTallyKind kind)
{
  if (is_shared)
    return kind == WG_TALLY_LOADS
               ? _ ("reading %s on %s takes a warp %.3g passes over the banks on average, where %.3g would do, as its lanes meet in one bank; pad the rows, or let neighbouring threads take neighbouring elements")
               : _ ("writing %s on %s takes a warp %.3g passes over the banks on average, where %.3g would do, as its lanes meet in one bank; pad the rows, or let neighbouring threads take neighbouring elements");
  return kind == WG_TALLY_LOADS
             ? _ ("reading %s on %s fetches %.3g sectors a warp on average, where %.3g would hold the data; let threads that are neighbours in x read neighbouring elements")
             : _ ("writing %s on %s touches %.3g sectors a warp on average, where %.3g would hold the data; let threads that are neighbours in x write neighbouring elements");
}

/* There it is not the program that says which lane takes which element. */
static gboolean
moves_fragments (const WgReach *reach, WgLineIndex line)
{
  for (guint i = 0; i < reach->functions->len; i++) {
    const WgPtxFunction *function = reach->functions->pdata[i];
    for (uint32_t j = 0; j < function->n_instructions; j++) {
      if (function->instructions[j].line_index == line &&
          g_str_equal (function->instructions[j].opcode, "wmma"))
        return TRUE;
    }
  }
  return FALSE;
}

static void
advise (WgFindingLog *log, WgLineIndex line, uint32_t index, WgTallyKind kind, const WgTally *tally)
{
  const WgArray *array = wg_finding_log_array (log, index);
  gboolean is_shared = array->space == WG_SPACE_SHARED;
  if (tally->requests == 0 || tally->cost < 2 * tally->fewest || array->space == WG_SPACE_CONSTANT ||
      log->launch->arrays[index].is_sampled)
    return;
  if (!is_shared && (tally->cost - tally->fewest < NOTABLE_WASTED_SECTORS * tally->requests ||
                     moves_fragments (log->launch->kernel->reach, line)))
    return;

  WgFinding *finding =
      wg_finding_log_note (log, is_shared ? WG_FINDING_BANK_CONFLICT : WG_FINDING_UNCOALESCED, index,
                           wg_launch_locate (log->launch, line), WG_NOWHERE, tally->requests);
  if (finding == NULL)
    return;
  finding->moment = tally->worst;
  finding->offset = tally->worst_offset;
  finding->message = g_strdup_printf (choose_sentence (is_shared, kind), array->name,
                                      wg_finding_log_name_line (log, finding, finding->moment),
                                      (double) tally->cost / (double) tally->requests,
                                      (double) tally->fewest / (double) tally->requests);
}

void
wg_traffic_check_finish (WgTrafficCheck *self, WgCounters *lines, WgReport *report)
{
  for (uint32_t index = 0; index < self->log->launch->n_arrays; index++) {
    const WgArray *array = wg_finding_log_array (self->log, index);
    uint64_t bytes[WG_N_TALLIES] = { 0 };

    for (WgLineIndex line = 0; line < self->n_lines; line++) {
      if (self->lines[line] == NULL)
        continue;
      const WgTally *tallies = self->lines[line][index];
      add_to_counters (&lines[line], array->space, tallies);
      add_to_counters (&report->counters, array->space, tallies);
      advise (self->log, line, index, WG_TALLY_LOADS, &tallies[WG_TALLY_LOADS]);
      advise (self->log, line, index, WG_TALLY_STORES, &tallies[WG_TALLY_STORES]);
      for (uint32_t kind = 0; kind < WG_N_TALLIES; kind++)
        bytes[kind] += tallies[kind].bytes;
    }

    uint32_t element_bytes = wg_element_bytes (array->element);
    WgArrayCounters counters = {
      .name = g_strdup (array->name),
      .elements = wg_array_count (array),
      .reads = bytes[WG_TALLY_LOADS] / element_bytes,
      .writes = (bytes[WG_TALLY_STORES] + bytes[WG_TALLY_ATOMICS]) / element_bytes,
    };
    g_array_append_val (report->arrays, counters);
  }
}
