/* The kinds of finding, and the names that reports give them. */
#include "gpu/model/finding.h"

#include "gpu/model/array.h"

static const char *const kind_names[WG_N_FINDING_KINDS] = {
  [WG_FINDING_INVALID_LAUNCH] = "invalid-launch",
  [WG_FINDING_OUT_OF_BOUNDS] = "out-of-bounds",
  [WG_FINDING_MISALIGNED] = "misaligned",
  [WG_FINDING_SHARED_RACE] = "shared-race",
  [WG_FINDING_GLOBAL_RACE] = "global-race",
  [WG_FINDING_BARRIER_DIVERGENCE] = "barrier-divergence",
  [WG_FINDING_UNINITIALIZED_READ] = "uninitialized-read",
  [WG_FINDING_UNWRITTEN_OUTPUT] = "unwritten-output",
  [WG_FINDING_WRONG_RESULT] = "wrong-result",
  [WG_FINDING_ASSERTION] = "assertion",
  [WG_FINDING_DID_NOT_FINISH] = "did-not-finish",
  [WG_FINDING_FAILED_CALL] = "failed-call",
  [WG_FINDING_MISSING_WAIT] = "missing-wait",
  [WG_FINDING_INVALID_SHUFFLE] = "invalid-shuffle",
  [WG_FINDING_DIVISION_BY_ZERO] = "division-by-zero",
  [WG_FINDING_WRONG_ADDRESS_SPACE] = "wrong-address-space",
  [WG_FINDING_STACK_OVERFLOW] = "stack-overflow",
  [WG_FINDING_POSSIBLE_RACE] = "possible-race",
  [WG_FINDING_INNER_OVERRUN] = "inner-overrun",
  [WG_FINDING_CONDITIONAL_BARRIER] = "conditional-barrier",
  [WG_FINDING_SHARED_ALIAS] = "shared-alias",
  [WG_FINDING_LOST_ADDENDS] = "lost-addends",
  [WG_FINDING_TYPE_MISMATCH] = "type-mismatch",
  [WG_FINDING_UNFILLED_CONSTANT] = "unfilled-constant",
  [WG_FINDING_PARTIAL_OUTPUT] = "partial-output",
  [WG_FINDING_UNREAD_OUTPUT] = "unread-output",
  [WG_FINDING_SHORT_COPY] = "short-copy",
  [WG_FINDING_MEMSET_VALUE] = "memset-value",
  [WG_FINDING_EARLY_CLOCK] = "early-clock",
  [WG_FINDING_HANDLED_FAILURE] = "handled-failure",
  [WG_FINDING_UNCOALESCED] = "uncoalesced",
  [WG_FINDING_BANK_CONFLICT] = "bank-conflict",
  [WG_FINDING_DIVERGENCE] = "divergence",
  [WG_FINDING_SMALL_BLOCKS] = "small-blocks",
  [WG_FINDING_FEW_BLOCKS] = "few-blocks",
  [WG_FINDING_IDLE_LANES] = "idle-lanes",
  [WG_FINDING_LOCAL_MEMORY] = "local-memory",
  [WG_FINDING_DOUBLE_PRECISION] = "double-precision",
  [WG_FINDING_ATOMIC_CONTENTION] = "atomic-contention",
};

WgFinding
wg_finding_make (WgFindingKind kind, WgLocation location)
{
  return (WgFinding){
    .kind = kind,
    .locations = { location },
    .n_locations = location.line != 0,
    .count = 1,
    .array = WG_NO_ARRAY,
    .moment.thread = WG_NO_THREAD,
    .other.thread = WG_NO_THREAD,
  };
}

gboolean
wg_finding_is_like (const WgFinding *self, const WgFinding *other)
{
  return self->kind == other->kind && self->array == other->array &&
         wg_location_equal (self->locations[0], other->locations[0]) &&
         wg_location_equal (self->locations[1], other->locations[1]);
}

const char *
wg_finding_kind_name (WgFindingKind kind)
{
  return kind_names[kind];
}

gboolean
wg_finding_kind_is_error (WgFindingKind kind)
{
  return kind < WG_FINDING_POSSIBLE_RACE;
}

gboolean
wg_finding_kind_is_race (WgFindingKind kind)
{
  return kind == WG_FINDING_SHARED_RACE || kind == WG_FINDING_GLOBAL_RACE;
}

gboolean
wg_finding_kind_from_name (const char *name, WgFindingKind *kind)
{
  for (*kind = 0; *kind < WG_N_FINDING_KINDS; (*kind)++) {
    if (g_strcmp0 (name, kind_names[*kind]) == 0)
      return TRUE;
  }
  return FALSE;
}
