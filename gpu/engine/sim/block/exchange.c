/* Shuffles, votes, matches, reductions and __syncwarp. Lanes meet at these by their masks, and may come from
 * different places in the code. */
#include "gpu/engine/sim/block/exchange.h"

#include "gpu/engine/sim/block/values.h"

enum {
  RESULT,
  PREDICATE,
  MEMBERS,
  VALUE = WG_EXCHANGE_VALUE,
  SOURCE,
  CLAMP
};

typedef struct {
  const WgOp *ops[WG_WARP_LANES];
  uint32_t members[WG_WARP_LANES]; /* that have not exited */
  uint64_t values[WG_WARP_LANES];  /* 0 for a lane that takes no part */
  uint32_t masks[WG_WARP_LANES];   /* as they were given */
  uint8_t sources[WG_WARP_LANES];  /* of a shuffle */
  uint32_t agreed;                 /* the lanes whose members all name the same ones */
} Meeting;

static inline gboolean
find_source (const WgWarp *self, const WgOp *op, uint32_t lane, uint8_t *found)
{
  int32_t operand = (int32_t) wg_warp_get (self, op, SOURCE, lane) & 31;
  int32_t clamp = (int32_t) wg_warp_get (self, op, CLAMP, lane);
  int32_t fixed_bits = clamp >> 8 & 31;
  int32_t group = (int32_t) lane & fixed_bits;
  int32_t bound = group | (clamp & 31 & ~fixed_bits);

  int32_t source = group | (operand & ~fixed_bits);
  if (op->variant == WG_EXCHANGE_SHUFFLE_UP)
    source = (int32_t) lane - operand;
  else if (op->variant == WG_EXCHANGE_SHUFFLE_DOWN)
    source = (int32_t) lane + operand;
  else if (op->variant == WG_EXCHANGE_SHUFFLE_BUTTERFLY)
    source = (int32_t) lane ^ operand;

  gboolean is_in_range = op->variant == WG_EXCHANGE_SHUFFLE_UP ? source >= bound : source <= bound;
  *found = is_in_range ? (uint8_t) source : (uint8_t) lane;
  return is_in_range;
}

uint32_t
wg_exchange_find_partners (const WgWarp *warp, const WgOp *op, uint32_t lane)
{
  uint8_t source = 0;
  if (!wg_exchange_is_shuffle (op->variant))
    return (uint32_t) wg_warp_get (warp, op, MEMBERS, lane) & warp->live;
  find_source (warp, op, lane, &source);
  return 1U << source;
}

static uint64_t
shuffle (WgWarp *self, Meeting *meeting, uint32_t lane)
{
  const WgOp *op = meeting->ops[lane];
  wg_warp_set (self, op, PREDICATE, lane, find_source (self, op, lane, &meeting->sources[lane]));
  return meeting->values[meeting->sources[lane]];
}

static uint32_t
members_with_value (const Meeting *meeting, uint32_t members, uint64_t value)
{
  uint32_t found = 0;
  WG_FOR_EACH_LANE (lane, members)
    found |= (uint32_t) (meeting->values[lane] == value) << lane;
  return found;
}

static uint64_t
reduce (const Meeting *meeting, const WgOp *op, uint32_t members)
{
  /* Flipping the sign bit makes signed numbers compare as unsigned ones. */
  uint64_t flip = op->is_signed ? 1U << 31 : 0;
  uint64_t result = meeting->values[wg_lanes_first (members)];

  WG_FOR_EACH_LANE (lane, members & (members - 1)) {
    uint64_t value = meeting->values[lane];
    if (op->variant == WG_EXCHANGE_ADD)
      result += value;
    else if (op->variant == WG_EXCHANGE_AND)
      result &= value;
    else if (op->variant == WG_EXCHANGE_OR)
      result |= value;
    else if (op->variant == WG_EXCHANGE_XOR)
      result ^= value;
    else if (((value ^ flip) < (result ^ flip)) == (op->variant == WG_EXCHANGE_MINIMUM))
      result = value;
  }
  return result;
}

static uint64_t
exchange_lane (WgWarp *self, Meeting *meeting, uint32_t lane)
{
  const WgOp *op = meeting->ops[lane];
  uint32_t members = meeting->members[lane];

  switch (op->variant) {
  case WG_EXCHANGE_SYNC:
    return 0;
  case WG_EXCHANGE_SHUFFLE_UP ... WG_EXCHANGE_SHUFFLE_INDEX:
    return shuffle (self, meeting, lane);
  case WG_EXCHANGE_VOTE_ALL:
    return members_with_value (meeting, members, TRUE) == members;
  case WG_EXCHANGE_VOTE_ANY:
    return members_with_value (meeting, members, TRUE) != 0;
  case WG_EXCHANGE_VOTE_UNIFORM:
    return members_with_value (meeting, members, meeting->values[lane]) == members;
  case WG_EXCHANGE_BALLOT:
    return members_with_value (meeting, members, TRUE);
  case WG_EXCHANGE_MATCH_ANY:
    return members_with_value (meeting, members, meeting->values[lane]);
  case WG_EXCHANGE_MATCH_ALL: {
    gboolean all_match = members_with_value (meeting, members, meeting->values[lane]) == members;
    wg_warp_set (self, op, PREDICATE, lane, all_match);
    return all_match ? members : 0;
  }
  default:
    return reduce (meeting, op, members);
  }
}

/* Returns the lanes that wait at an exchange of this @variant. */
static uint32_t
gather (const WgBlock *block, const WgWarp *self, WgExchangeKind variant, Meeting *meeting)
{
  uint32_t waiting = 0;
  for (const WgLaneGroup *group = self->groups; group < self->groups + self->n_groups; group++) {
    const WgOp *op = wg_block_segment (block, group->segment)->last;
    if (group->state != WG_LANES_AT_EXCHANGE || op->variant != variant)
      continue;

    waiting |= group->lanes;
    WG_FOR_EACH_LANE (lane, group->lanes) {
      meeting->ops[lane] = op;
      meeting->masks[lane] = (uint32_t) wg_warp_get (self, op, MEMBERS, lane);
      meeting->members[lane] = (meeting->masks[lane] | 1U << lane) & self->live;
      meeting->values[lane] = op->n_operands > VALUE ? wg_warp_get (self, op, VALUE, lane) : 0;
    }
  }
  return waiting;
}

/* A member that names other lanes than @lane does, or else @lane. */
static uint32_t
find_dissenter (const Meeting *meeting, uint32_t lane)
{
  WG_FOR_EACH_LANE (member, wg_lanes_have (meeting->agreed, lane) ? 0 : meeting->members[lane]) {
    if (meeting->members[member] != meeting->members[lane])
      return member;
  }
  return lane;
}

/* So that a tile's members are compared once, and not once for each of them. */
static void
find_agreement (Meeting *meeting, uint32_t waiting)
{
  for (uint32_t rest = waiting; rest != 0; rest &= (rest - 1) & ~meeting->agreed) {
    uint32_t lane = wg_lanes_first (rest);
    meeting->agreed |= find_dissenter (meeting, lane) == lane ? meeting->members[lane] : 0;
  }
}

static gboolean
have_one_mask (const Meeting *meeting, uint32_t lanes)
{
  uint32_t differences = 0;
  WG_FOR_EACH_LANE (lane, lanes)
    differences |= meeting->masks[lane] ^ lanes;
  return differences == 0;
}

/* The lanes whose members are all waiting, and can all go too. A member that waits elsewhere, for other
 * lanes, is on its way. */
static uint32_t
find_ready (Meeting *meeting, uint32_t waiting)
{
  uint32_t before = meeting->agreed = have_one_mask (meeting, waiting) ? waiting : 0;
  find_agreement (meeting, waiting & ~before);
  while (waiting != before) {
    before = waiting;
    WG_FOR_EACH_LANE (lane, before) {
      if ((meeting->members[lane] & ~waiting) != 0 ||
          meeting->ops[find_dissenter (meeting, lane)] != meeting->ops[lane])
        waiting &= ~(1U << lane);
    }
  }
  return waiting;
}

static void
check_masks (WgBlock *block, const WgWarp *self, const Meeting *meeting, uint32_t ready)
{
  uint32_t outsiders = 0;
  WG_FOR_EACH_LANE (lane, ready)
    outsiders |= ~meeting->masks[lane] & 1U << lane;

  WG_FOR_EACH_LANE (lane, outsiders != 0 ? outsiders : ready) {
    uint32_t other = outsiders != 0 ? lane : find_dissenter (meeting, lane);
    if (outsiders != 0 || other != lane) {
      wg_halts_report_mask (&block->log, wg_warp_thread (self, 1U << lane),
                            wg_warp_line (self, meeting->ops[lane]), meeting->masks[lane], other);
      return;
    }
  }
}

static WgTaint
find_taint (const WgBlock *block, const WgWarp *self, const Meeting *meeting, uint32_t lane)
{
  const WgOp *op = meeting->ops[lane];
  uint32_t source = meeting->sources[lane];
  if (wg_exchange_is_shuffle (op->variant) && !wg_lanes_have (meeting->members[lane], source)) {
    WgCause cause = wg_cause_make (&block->log, WG_CAUSE_SHUFFLE, wg_warp_thread (self, 1U << lane),
                                   wg_warp_line (self, op));
    cause.element = source;
    return (WgTaint){ UINT32_MAX, cause };
  }
  if (wg_exchange_is_shuffle (op->variant))
    return wg_values_get (block->values, self, meeting->ops[source]->call.slots[VALUE], source);

  /* Each lane has its own bit of a ballot. */
  WgTaint all = { 0 };
  WG_FOR_EACH_LANE (member, op->n_operands > VALUE ? meeting->members[lane] : 0) {
    WgTaint taint = wg_values_get (block->values, self, meeting->ops[member]->call.slots[VALUE], member);
    if (taint.bits != 0)
      wg_taint_add (&all,
                    (WgTaint){ op->variant == WG_EXCHANGE_BALLOT ? 1U << member
                                                                 : wg_width_get_mask (op->widths[RESULT]),
                               taint.cause });
  }
  all.cause.is_computed = TRUE;
  return all;
}

static void
pass_on_taints (WgBlock *block, const WgWarp *self, const Meeting *meeting, uint32_t ready)
{
  WgTaint taints[WG_WARP_LANES];
  WG_FOR_EACH_LANE (lane, ready)
    taints[lane] = find_taint (block, self, meeting, lane);
  WG_FOR_EACH_LANE (lane, ready) {
    wg_values_set (block->values, self, meeting->ops[lane]->call.slots[RESULT], lane, taints[lane]);
    wg_values_set (block->values, self, meeting->ops[lane]->call.slots[PREDICATE], lane, (WgTaint){ 0 });
  }
}

static void
check_meeting (WgBlock *block, const WgWarp *self, WgExchangeKind variant, const Meeting *meeting,
               uint32_t ready)
{
  WgRaces *races = &block->checks->races;
  gboolean is_whole = ready == WG_ALL_LANES && have_one_mask (meeting, ready);
  if (!is_whole)
    check_masks (block, self, meeting, ready);
  if (block->values != NULL)
    pass_on_taints (block, self, meeting, ready);
  WG_FOR_EACH_LANE (lane,
                    block->values == NULL && wg_exchange_is_shuffle (variant) && !is_whole ? ready : 0) {
    if (!wg_lanes_have (meeting->members[lane], meeting->sources[lane]))
      wg_block_meet_need (block, WG_NEEDS_VALUES);
  }

  /* Only __syncwarp orders memory. */
  for (uint32_t rest = ready; rest != 0; rest &= ~meeting->members[wg_lanes_first (rest)]) {
    uint32_t members = meeting->members[wg_lanes_first (rest)];
    if (variant == WG_EXCHANGE_SYNC)
      wg_order_sync_lanes (&races->order, self->index, members, self->live);
    if (races->fences != NULL)
      wg_fences_meet_lanes (races->fences, self->index, members, variant == WG_EXCHANGE_SYNC);
  }
}

/* Whether @lane gets what @other does, as all the members of a vote or a reduction do. */
static inline gboolean
has_same_result (const Meeting *meeting, uint32_t lane, uint32_t other)
{
  WgExchangeKind variant = meeting->ops[lane]->variant;
  return !wg_exchange_is_shuffle (variant) && variant != WG_EXCHANGE_VOTE_UNIFORM &&
         variant != WG_EXCHANGE_MATCH_ANY && variant != WG_EXCHANGE_MATCH_ALL &&
         meeting->members[lane] == meeting->members[other] && meeting->ops[lane] == meeting->ops[other];
}

static gboolean
meet (WgBlock *block, WgWarp *self, WgExchangeKind variant)
{
  Meeting meeting = { 0 };
  uint32_t ready = find_ready (&meeting, gather (block, self, variant, &meeting));
  uint32_t latest = WG_WARP_LANES;
  uint64_t result = 0;
  WG_FOR_EACH_LANE (lane, ready) {
    if (latest == WG_WARP_LANES || !has_same_result (&meeting, lane, latest))
      result = exchange_lane (self, &meeting, lane);
    wg_warp_set (self, meeting.ops[lane], RESULT, lane, result);
    latest = lane;
  }

  if (block->checks != NULL && ready != 0)
    check_meeting (block, self, variant, &meeting, ready);

  for (uint32_t i = self->n_groups; i-- > 0;) {
    if (self->groups[i].state == WG_LANES_AT_EXCHANGE && (self->groups[i].lanes & ready) != 0)
      wg_warp_release (block, self, i, ready);
  }
  return ready != 0;
}

void
wg_warp_exchange (WgBlock *block, WgWarp *self)
{
  for (uint32_t i = 0; i < self->n_groups;) {
    const WgLaneGroup *group = &self->groups[i];
    gboolean has_met = group->state == WG_LANES_AT_EXCHANGE &&
                       meet (block, self, wg_block_segment (block, group->segment)->last->variant);
    i = has_met ? 0 : i + 1;
  }
}
