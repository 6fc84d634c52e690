/* Goes through journals, page by page and warp by warp, to the next breakpoint. */
#include "gpu/inspect/breakpoint.h"

#include "gpu/inspect/macros.h"
#include "gpu/inspect/revisit.h"

/* The search through one page. */
typedef struct {
  const GArray *breakpoints;
  const WgJournal *page;
  int32_t direction;
  WgConditionMemory memory;
  uint32_t step;  /* that was found */
  uint32_t lanes; /* that stop there; 0 if none was */
  GError *error;
} Scan;

static void
test_step (Scan *self, uint32_t step)
{
  const WgWarpStep *taken = wg_journal_get_step (self->page, step);

  for (guint i = 0; i < self->breakpoints->len; i++) {
    const WgBreakpoint *breakpoint = &g_array_index (self->breakpoints, WgBreakpoint, i);
    uint32_t lanes = wg_location_equal (breakpoint->location, taken->location) ? taken->arrivals : 0;
    if (lanes != 0 && breakpoint->condition != NULL &&
        (!wg_condition_test (breakpoint->condition, self->page, step, &self->memory, &lanes, &self->error) ||
         self->memory.is_missed))
      return;
    if (lanes != 0) {
      self->step = step;
      self->lanes = lanes;
      return;
    }
  }
}

/* A block only runs forwards, so a search backwards takes the last step that it finds. */
static gboolean
test_with_memory (uint32_t step, WgBlock *block, void *user_data)
{
  Scan *self = user_data;

  self->memory = (WgConditionMemory){ block };
  test_step (self, step);
  return self->error == NULL && (self->lanes == 0 || self->direction < 0);
}

/* From @step to the page's edge. The block is run again only if a condition turns out to read memory. */
static gboolean
scan_page (Scan *self, uint32_t step, GCancellable *cancellable, GError **error)
{
  const WgJournal *page = self->page;

  for (; wg_journal_get_step (page, step) != NULL; step += (uint32_t) self->direction) {
    if (g_cancellable_set_error_if_cancelled (cancellable, error))
      return FALSE;
    test_step (self, step);
    if (self->lanes != 0 || self->error != NULL || self->memory.is_missed)
      break;
  }
  if (self->error == NULL && self->memory.is_missed &&
      !wg_revisit_steps (page, self->direction > 0 ? step : page->first_step,
                         self->direction > 0 ? page->first_step + page->steps->len - 1 : step,
                         test_with_memory, self, cancellable, error)) {
    g_clear_error (&self->error);
    return FALSE;
  }
  if (self->error == NULL)
    return TRUE;
  g_propagate_error (error, self->error);
  return FALSE;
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
    WgBreakpoint *breakpoint = &g_array_index (placed, WgBreakpoint, i);
    g_autofree char *condition = breakpoint->condition != NULL
                                     ? wg_macros_expand (debuggee->run->experiment, breakpoint->condition)
                                     : NULL;
    *breakpoint =
        (WgBreakpoint){ wg_debuggee_find_code (debuggee, breakpoint->location), g_intern_string (condition) };
  }

  *stop = (WgStop){ .thread = WG_NO_THREAD };
  for (uint32_t step = from.step + (uint32_t) direction;;) {
    Scan scan = { placed, page, direction };
    if (!scan_page (&scan, step, cancellable, error))
      return FALSE;
    if (scan.lanes != 0) {
      uint32_t lane = wg_lanes_have (scan.lanes, own_lane) ? own_lane : wg_lanes_first (scan.lanes);
      *stop = (WgStop){ page->block, page->warp * WG_WARP_LANES + lane, scan.step };
      return TRUE;
    }
    if (wg_journal_get_step (page, step) != NULL)
      step = direction > 0 ? page->first_step + page->steps->len : page->first_step - 1;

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
