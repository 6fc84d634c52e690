/* A finding comes from the optimised build, so its moment is looked for by what happens at it. */
#include "gpu/inspect/moment.h"

#include "gpu/inspect/writer.h"

/* For a thread that is known only to have gone on, as past a barrier. */
static WgJournal *
record_last_step (WgDebuggee *debuggee, WgMoment moment, GCancellable *cancellable, GError **error)
{
  uint32_t warp = moment.thread / WG_WARP_LANES;
  WgGoal goal = { WG_GOAL_STEP, WG_NO_STEP, moment.thread % WG_WARP_LANES };
  g_autoptr (WgJournal) last = wg_journal_record (debuggee, moment.block, warp, goal, cancellable, error);

  for (guint i = last != NULL ? last->steps->len : 0; i-- > 0;) {
    goal.number = last->first_step + i;
    if (wg_lanes_have (g_array_index (last->steps, WgWarpStep, i).lanes, goal.lane))
      return wg_journal_record (debuggee, moment.block, warp, goal, cancellable, error);
  }
  return g_steal_pointer (&last);
}

WgJournal *
wg_moment_record (WgDebuggee *debuggee, const WgFinding *finding, WgMoment moment, GCancellable *cancellable,
                  GError **error)
{
  uint32_t warp = moment.thread / WG_WARP_LANES;
  gboolean has_array = finding->array < debuggee->launch->n_arrays;
  WgGoal goal = {
    WG_GOAL_ACCESS, 1, moment.thread % WG_WARP_LANES, moment.location, moment.phase, finding->array,
    finding->offset
  };

  if (moment.location.line == 0 && !has_array)
    return record_last_step (debuggee, moment, cancellable, error);
  if (has_array && finding->kind == WG_FINDING_WRONG_RESULT) {
    WgWrite write = { 0 };
    if (!wg_writer_find (debuggee, finding->array, (uint64_t) finding->offset, moment.block, UINT64_MAX,
                         &write, cancellable, error))
      return NULL;
    if (write.thread == moment.thread)
      goal = (WgGoal){ WG_GOAL_CLOCK, write.clock };
  }
  if (!has_array)
    goal = (WgGoal){ WG_GOAL_FINDING, finding->kind, goal.lane, moment.location };
  if (finding->kind != WG_FINDING_DID_NOT_FINISH) {
    g_autoptr (WgJournal) journal =
        wg_journal_record (debuggee, moment.block, warp, goal, cancellable, error);
    if (journal == NULL || journal->goal_step != WG_NO_STEP)
      return g_steal_pointer (&journal);
  }

  goal = (WgGoal){ WG_GOAL_VISIT, 1, moment.thread % WG_WARP_LANES,
                   wg_debuggee_find_code (debuggee, moment.location), moment.phase };
  g_autoptr (WgJournal) journal = wg_journal_record (debuggee, moment.block, warp, goal, cancellable, error);
  /* The line may have begun before a barrier that lies in it. */
  if (journal != NULL && journal->n_visits == 0 && goal.phase > 0) {
    goal.phase--;
    g_clear_pointer (&journal, wg_journal_unref);
    journal = wg_journal_record (debuggee, moment.block, warp, goal, cancellable, error);
  }
  /* An endless loop is given up at another time in each build, and any of its rounds will do. */
  if (journal != NULL && journal->n_visits == 0 && finding->kind == WG_FINDING_DID_NOT_FINISH) {
    goal.phase = 0;
    return wg_journal_record (debuggee, moment.block, warp, goal, cancellable, error);
  }
  return g_steal_pointer (&journal);
}
