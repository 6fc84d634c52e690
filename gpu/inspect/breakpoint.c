/* Goes through journals, page by page and warp by warp, to the next breakpoint. */
#include "gpu/inspect/breakpoint.h"

/* Sets @lanes to those that stop at the step. */
static gboolean
test_step (const GArray *breakpoints, const WgJournal *journal, uint32_t step, uint32_t *lanes,
           GError **error)
{
  const WgWarpStep *taken = wg_journal_get_step (journal, step);

  *lanes = 0;
  for (guint i = 0; i < breakpoints->len && *lanes == 0; i++) {
    const WgBreakpoint *breakpoint = &g_array_index (breakpoints, WgBreakpoint, i);
    *lanes = wg_location_equal (breakpoint->location, taken->location) ? taken->arrivals : 0;
    if (*lanes != 0 && breakpoint->condition != NULL &&
        !wg_condition_test (breakpoint->condition, journal, step, lanes, error))
      return FALSE;
  }
  return TRUE;
}

/* Moves @block and @warp on. FALSE at the grid's ends. */
static gboolean
find_next_warp (const WgLaunch *launch, int32_t direction, uint64_t *block, uint32_t *warp)
{
  uint32_t last = (uint32_t) (wg_dim3_volume (launch->block) - 1) / WG_WARP_LANES;
  if (*warp != (direction > 0 ? last : 0)) {
    *warp += (uint32_t) direction;
    return TRUE;
  }
  *warp = direction > 0 ? 0 : last;
  *block += (uint64_t) direction;
  return *block < wg_dim3_volume (launch->grid);
}

gboolean
wg_breakpoints_find (const GArray *breakpoints, WgJournal *journal, WgStop from, int32_t direction,
                     WgStop *stop, GCancellable *cancellable, GError **error)
{
  WgDebuggee *debuggee = journal->debuggee;
  g_autoptr (WgJournal) page = wg_journal_ref (journal);
  g_autoptr (GArray) placed = g_array_copy ((GArray *) breakpoints);
  uint32_t own_lane = from.thread % WG_WARP_LANES;

  for (guint i = 0; i < placed->len; i++) {
    WgLocation *location = &g_array_index (placed, WgBreakpoint, i).location;
    *location = wg_debuggee_find_code (debuggee, *location);
  }

  *stop = (WgStop){ .thread = WG_NO_THREAD };
  for (uint32_t step = from.step + (uint32_t) direction;;) {
    for (; wg_journal_get_step (page, step) != NULL; step += (uint32_t) direction) {
      uint32_t lanes = 0;
      if (g_cancellable_set_error_if_cancelled (cancellable, error) ||
          !test_step (placed, page, step, &lanes, error))
        return FALSE;
      if (lanes != 0) {
        uint32_t lane = wg_lanes_have (lanes, own_lane) ? own_lane : wg_lanes_first (lanes);
        *stop = (WgStop){ page->block, page->warp * WG_WARP_LANES + lane, step };
        return TRUE;
      }
    }

    uint64_t block = page->block;
    uint32_t warp = page->warp;
    gboolean turns_warp = step >= page->n_steps;
    if (turns_warp && !find_next_warp (debuggee->launch, direction, &block, &warp))
      return TRUE;
    step = !turns_warp ? step : direction > 0 ? 0 : WG_NO_STEP;
    g_clear_pointer (&page, wg_journal_unref);
    page = wg_journal_record (debuggee, block, warp, (WgGoal){ WG_GOAL_STEP, step }, cancellable, error);
    if (page == NULL)
      return FALSE;
    step = MIN (step, page->n_steps - 1);
  }
}
