/* Loads, stores and atomics. */
#include "gpu/engine/checks/bounds.h"
#include "gpu/engine/sim/block/locate.h"
#include "gpu/engine/sim/block/tracer.h"
#include "gpu/engine/sim/block/values.h"

/* What a poll counts for against the limit on instructions: it takes that much longer to simulate. */
#define INSTRUCTIONS_A_POLL 64
/* Deeper in a recursion than this, comparing the lanes' calls is slower than taking each lane by itself. */
#define MOST_COMPARED_CALLS 8

/* Makes one lane's access at @memory. Returns whether that changed it. */
static inline gboolean
access_lane (WgWarp *self, const WgOp *op, uint32_t lane, uint8_t *memory, WgSpace space)
{
  gboolean changed = FALSE;
  for (uint32_t part = 0; part < op->parts; part++, memory += op->part_bytes) {
    uint64_t old = wg_bits_read (memory, op->part_bytes, op->is_signed);
    if (op->kind != WG_OP_LOAD) {
      uint64_t bits = op->kind == WG_OP_STORE ? wg_warp_get (self, op, 1 + part, lane)
                                              : op->combine (old, wg_warp_get (self, op, 2, lane),
                                                             wg_warp_get (self, op, 3, lane), space);
      changed |= (bits ^ old) << (64 - 8 * op->part_bytes) != 0;
      wg_bits_write (memory, op->part_bytes, bits);
    }
    if (op->kind != WG_OP_STORE)
      wg_warp_set (self, op, part, lane, old);
  }
  return changed;
}

WG_HOT void
load_narrow (uint32_t *restrict values, const uint8_t *restrict first, const WgPattern *pattern,
             uint32_t bytes, gboolean is_signed)
{
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
    values[lane] = (uint32_t) wg_bits_read (first + pattern->deltas[lane], bytes, is_signed);
}

/* For a whole warp, of which each eight lanes have their words in a row. */
WG_HOT uint32_t
store_rows (const uint8_t *values, uint8_t *first, const WgPattern *pattern)
{
  WgWordVector changes = { 0 };
#pragma GCC unroll 4
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane += 8) {
    WgWordVector words = *(const WgWordVector *) (values + lane * sizeof (uint32_t));
    WgWordVector *row = (WgWordVector *) (first + pattern->deltas[lane]);
    changes |= (WgWordVector) (*row != words) & (WgWordVector){ 1, 2, 4, 8, 16, 32, 64, 128 } << lane;
    *row = words;
  }
  WgVector pairs = (WgVector) changes;
  uint64_t both = pairs[0] | pairs[1] | pairs[2] | pairs[3];
  return (uint32_t) (both | both >> 32);
}

WG_HOT uint32_t
store_words (const uint8_t *restrict values, uint8_t *restrict first, const WgPattern *pattern, size_t bytes)
{
  if (bytes == 4 && pattern->bytes == 4 && pattern->runs_in_eights && pattern->lanes == WG_ALL_LANES)
    return store_rows (values, first, pattern);

  uint32_t changed = 0;
  WG_FOR_EACH_LANE (lane, pattern->lanes) {
    uint64_t word = wg_bits_read (values + lane * bytes, bytes, FALSE);
    changed |= (uint32_t) (wg_bits_read (first + pattern->deltas[lane], bytes, FALSE) != word) << lane;
    wg_bits_write (first + pattern->deltas[lane], bytes, word);
  }
  return changed;
}

/* Returns the lanes that changed memory. With @may_overwrite, a load may fill its inactive lanes too. */
WG_HOT uint32_t
move_data (WgWarp *self, const WgOp *op, const WgTarget *target, const WgAccess *access,
           gboolean may_overwrite)
{
  const WgPattern *pattern = access->pattern;
  uint8_t *first = target->data + access->base;
  uint32_t changed = 0;

  if (op->part_bytes >= 4 && op->kind == WG_OP_LOAD && may_overwrite) {
    wg_warp_load_whole (self, op, first, pattern->deltas, wg_pattern_find_words (pattern, op));
  } else if (op->kind == WG_OP_LOAD && may_overwrite && op->parts == 1 && op->widths[0] == WG_WIDTH_32) {
    uint32_t *values = (uint32_t *) (self->registers + op->call.slots[0]);
    if (op->part_bytes == 1)
      load_narrow (values, first, pattern, 1, op->is_signed);
    else
      load_narrow (values, first, pattern, 2, op->is_signed);
  } else if (op->part_bytes >= 4 && op->kind == WG_OP_STORE) {
    for (uint32_t part = 0; part < op->parts; part++, first += op->part_bytes) {
      const uint8_t *values = self->registers + op->call.slots[1 + part];
      changed |= op->part_bytes == 4 ? store_words (values, first, pattern, 4)
                                     : store_words (values, first, pattern, 8);
    }
  } else {
    WgSpace space = target->copy == NULL ? WG_SPACE_SHARED : WG_SPACE_GLOBAL;
    WG_FOR_EACH_LANE (lane, pattern->lanes)
      changed |= (uint32_t) access_lane (self, op, lane, first + pattern->deltas[lane], space) << lane;
  }
  return changed;
}

WG_HOT gboolean
admit (WgBlock *block, const WgTarget *target, WgAccess *access)
{
  uint32_t bytes = access->pattern->bytes;
  if (G_UNLIKELY (bytes >> target->shadow->granule_bits == 0) && block->checks != NULL) {
    block->plan->arrays[access->array].granule_bytes = bytes;
    return FALSE;
  }
  return target->copy == NULL || block->plan->is_final ||
         wg_working_copy_admit (block->memory, access, &block->log, block->plan);
}

WG_HOT void
note_polling (WgBlock *block, WgWarp *self, const WgOp *op, const WgAccess *access)
{
  /* An atomic that changes nothing is a lock that was not free, more often than not. */
  if (op->is_poll || (op->kind == WG_OP_ATOMIC && access->changed != access->pattern->lanes)) {
    self->turn_budget -= self->turn_budget >= 0 ? WG_POLL_COST : 0;
    block->n_instructions += INSTRUCTIONS_A_POLL;
    block->has_polled = TRUE;
    block->polls_host |= access->array < block->layout->launch->n_arrays &&
                         block->layout->launch->arrays[access->array].is_host_visible;
  }
}

/* Each lane's result is what it found, and the lanes have gone one after the other. */
static void
observe_additions (WgBlock *block, const WgWarp *self, const WgOp *op, const WgAccess *access,
                   const uint64_t *addends)
{
  WG_FOR_EACH_LANE (lane, access->pattern->lanes) {
    uint64_t before = wg_warp_get (self, op, 0, lane);
    wg_totals_observe (&block->checks->totals,
                       &(WgAddition){ op->type, access->array, access->base + access->pattern->deltas[lane],
                                      access->warp * WG_WARP_LANES + lane, access->line, before,
                                      addends[lane],
                                      op->combine (before, addends[lane], 0, WG_SPACE_GLOBAL) });
  }
}

/* What most accesses of most launches can do without. */
static void
move_data_carefully (WgBlock *block, WgWarp *self, const WgOp *op, WgAccess *access)
{
  const WgTarget *target = &block->targets[access->array];
  gboolean adds_floats = op->adds_floats && target->shadow != NULL;
  uint64_t addends[WG_WARP_LANES];
  WG_FOR_EACH_LANE (lane, adds_floats ? access->pattern->lanes : 0)
    addends[lane] = wg_warp_get (self, op, 2, lane);

  access->changed = move_data (self, op, target, access, FALSE);
  if (adds_floats)
    observe_additions (block, self, op, access, addends);
  if (block->checks->races.fences != NULL && (op->traits.observes || op->kind != WG_OP_LOAD))
    wg_fences_access (block->checks->races.fences, access, target->copy == NULL);
}

/* Makes an access that is aligned and in bounds, and shows it to whoever watches. */
WG_HOT void
perform (WgBlock *block, WgWarp *self, const WgOp *op, WgAccess *access, gboolean may_overwrite)
{
  const WgTarget *target = &block->targets[access->array];
  access->waits =
      op->can_wait && block->updates != NULL && target->copy != NULL && target->copy->lets_updates_wait;
  if (target->shadow != NULL && !admit (block, target, access)) {
    block->state = WG_BLOCK_REPLANNED;
    return;
  }
  if (target->copy != NULL && atomic_load_explicit (&target->copy->n_empty, memory_order_acquire) > 0)
    wg_array_copy_fill_for (target->copy, access);

  if (G_UNLIKELY (target->copy != NULL && target->copy->watches_unwritten) && block->checks != NULL &&
      wg_array_copy_reads_unwritten (target->copy, access)) {
    wg_block_meet_need (block, WG_NEEDS_VALUES);
    return;
  }

  if (G_UNLIKELY (access->waits)) {
    wg_updates_add (block->updates, op, access, self->registers + op->call.slots[2], &block->log);
    access->changed = access->pattern->lanes;
  } else if (G_UNLIKELY (op->traits.is_strong) && block->checks != NULL) {
    move_data_carefully (block, self, op, access);
  } else {
    access->changed = move_data (self, op, target, access, may_overwrite);
  }
  block->has_changed_memory |= access->changed != 0;
  note_polling (block, self, op, access);
  if (target->shadow == NULL)
    return;

  if (target->copy != NULL && !block->plan->is_final &&
      (op->kind != WG_OP_LOAD || block->memory->maps.has_reads))
    wg_working_copy_record (block->memory, access, block->log.block);
  if (block->checks != NULL) {
    wg_checks_observe (block->checks, access);
    if (G_UNLIKELY (block->values != NULL))
      wg_values_access (block->values, self, op, access);
    if (G_UNLIKELY (block->checks->races.need != WG_NEEDS_NOTHING))
      wg_block_meet_need (block, block->checks->races.need);
  }
  if (G_UNLIKELY (block->tracer != NULL))
    wg_tracer_access (block->tracer, self, op, access, target->data);
}

static WgPattern *
classify (WgBlock *block, const int32_t *deltas, uint32_t lanes, uint32_t bytes)
{
  WgPattern *pattern = wg_patterns_find (block->patterns, deltas, lanes, bytes);
  if (pattern != NULL)
    return pattern;

  if (block->checks != NULL)
    wg_races_forget_patterns (&block->checks->races);
  memset (block->last_patterns, 0, block->code->ops->len * sizeof (WgPattern *));
  wg_patterns_clear (block->patterns);
  return wg_patterns_find (block->patterns, deltas, lanes, bytes);
}

/* Sets the deltas of those of @lanes that are within a pattern's reach of the first, and returns them. */
static uint32_t
find_deltas (const uint64_t *addresses, uint32_t lanes, int32_t *deltas)
{
  uint32_t near = 0;
  memset (deltas, 0, WG_WARP_LANES * sizeof *deltas);
  WG_FOR_EACH_LANE (lane, lanes) {
    uint64_t delta = addresses[lane] - addresses[wg_lanes_first (lanes)];
    if (delta + WG_PATTERN_REACH < 2 * WG_PATTERN_REACH) {
      deltas[lane] = (int32_t) delta;
      near |= 1U << lane;
    }
  }
  return near;
}

static inline gboolean
is_inside (uint64_t offset, uint64_t bytes, uint64_t size)
{
  return offset <= size && bytes <= size - offset;
}

/* The variable that a local @address is tagged with, or NULL. The tag is taken out of it. */
static const WgLocal *
take_tag (const WgBlock *block, uint64_t *address)
{
  const GArray *locals = block->code->locals;
  uint64_t tag = (*address - WG_STACK_ADDRESS + INT32_MAX) >> WG_LOCAL_TAG_SHIFT;
  if (tag - 1 >= locals->len)
    return NULL;
  *address -= tag << WG_LOCAL_TAG_SHIFT;
  return &g_array_index (locals, WgLocal, tag - 1);
}

/* The offset into @local of the byte at @offset in the stack. In a recursion, any call's variable will do. */
static int64_t
find_in_variable (const WgBlock *block, const WgWarp *self, uint32_t lane, const WgLocal *local,
                  uint64_t offset)
{
  int64_t innermost = INT64_MAX;
  for (uint32_t depth = self->depth + 1; depth-- > 0;) {
    uint32_t routine = depth == 0 ? (uint32_t) (block->code->entry - block->code->routines)
                                  : self->calls[depth - 1][lane].routine;
    if (routine != local->routine)
      continue;
    uint32_t frame = depth == self->depth ? self->frames[lane] : self->calls[depth][lane].frame;
    uint64_t within = offset - frame - local->offset;
    if (within < local->variable->array.bytes)
      return (int64_t) within;
    innermost = innermost == INT64_MAX ? (int64_t) within : innermost;
  }
  return innermost;
}

int64_t
wg_warp_find_local (const WgBlock *block, const WgWarp *self, uint32_t lane, uint64_t address, uint32_t bytes)
{
  const WgLocal *local = take_tag (block, &address);
  uint64_t offset = address - WG_STACK_ADDRESS;
  if (local != NULL && !is_inside ((uint64_t) find_in_variable (block, self, lane, local, offset), bytes,
                                   local->variable->array.bytes))
    return -1;
  return is_inside (offset, bytes, self->stack_tops[lane]) ? (int64_t) offset : -1;
}

static void
name_local (const WgBlock *block, const WgWarp *self, uint32_t lane, WgBadAccess *access)
{
  uint64_t address = access->address;
  const WgLocal *local = take_tag (block, &address);
  int64_t offset =
      local == NULL ? INT64_MAX : find_in_variable (block, self, lane, local, address - WG_STACK_ADDRESS);
  if (offset != INT64_MAX) {
    access->local = &local->variable->array;
    access->offset = offset;
  }
}

static void
skip_lane (WgBlock *block, WgWarp *self, const WgOp *op, uint32_t lane, const WgBadAccess *access)
{
  for (uint32_t i = 0; i < op->n_results; i++)
    wg_warp_set (self, op, i, lane, 0);
  wg_bounds_report (&block->log, access);
  if (block->checks != NULL)
    block->checks->busy[self->index] |= 1U << lane;
  if (block->tracer != NULL && access->array != WG_NO_ARRAY)
    wg_tracer_skip (block->tracer, self, op, access);
}

/* Returns whether the access lies in a block from malloc, and skips it otherwise. */
static gboolean
hold_to_block (WgBlock *block, WgWarp *self, const WgOp *op, uint32_t lane, uint32_t place, uint64_t address)
{
  const WgHeap *heap =
      block->memory->maps.heap != NULL ? block->memory->maps.heap : block->layout->launch->heap;
  WgRange held = wg_heap_find (heap, address);
  if (address + (uint64_t) op->parts * op->part_bytes <= held.end)
    return TRUE;

  for (uint32_t i = 0; i < op->n_results; i++)
    wg_warp_set (self, op, i, lane, 0);
  WgBadAccess bad = {
    op->variant, wg_warp_thread (self, 1U << lane),  wg_warp_line (self, op), .address = address,
    place,       (int64_t) (address - heap->address)
  };
  wg_bounds_report_heap (&block->log, &bad, wg_heap_is_just_past (held, address) ? held : (WgRange){ 0 });
  return FALSE;
}

/* Deals with a lane whose address is local or bad. For any other it returns the place. */
static inline uint32_t
sort_lane (WgBlock *block, WgWarp *self, const WgOp *op, uint32_t lane, uint64_t address)
{
  uint32_t bytes = op->parts * op->part_bytes;
  gboolean is_aligned = (address & (bytes - 1)) == 0;
  gboolean is_local = wg_address_is_in (address, WG_LOCAL_WINDOW);
  int64_t local = is_local ? wg_warp_find_local (block, self, lane, address, bytes) : -1;
  if (local >= 0 && is_aligned && (op->banned_spaces & 1U << WG_SPACE_LOCAL) == 0) {
    access_lane (self, op, lane, wg_warp_stack (self, lane) + local, WG_SPACE_LOCAL);
    if (block->values != NULL)
      wg_values_access_local (block->values, self, op, lane, (uint32_t) local);
    return WG_NO_PLACE;
  }

  uint32_t place = wg_block_find_place (block, op, address);
  uint64_t offset = place == WG_NO_PLACE ? 0 : address - block->targets[place].address;
  uint32_t space_bit =
      place != WG_NO_PLACE ? block->targets[place].space_bit : (uint32_t) is_local << WG_SPACE_LOCAL;
  gboolean is_banned = (op->banned_spaces & space_bit & ~WG_HEAP_BIT) != 0;
  if (place != WG_NO_PLACE && is_aligned && !is_banned &&
      is_inside (offset, bytes, block->targets[place].bytes))
    return !(space_bit & WG_HEAP_BIT) || hold_to_block (block, self, op, lane, place, address) ? place
                                                                                               : WG_NO_PLACE;

  uint32_t array = place < block->layout->launch->n_arrays ? place : WG_NO_ARRAY;
  gboolean starts_inside = local >= 0 || (array != WG_NO_ARRAY && offset < block->targets[place].bytes);
  WgBadAccess bad = {
    .kind = op->variant,
    .thread = wg_warp_thread (self, 1U << lane),
    .line = wg_warp_line (self, op),
    .bytes = bytes,
    .address = address,
    .array = array,
    .offset = (int64_t) offset,
    .is_local = is_local,
    .is_misaligned = starts_inside && !is_aligned,
    .is_in_wrong_space = starts_inside && is_banned,
    .overflow = block->values != NULL ? block->values->overflows[lane] : 0,
  };
  if (is_local)
    name_local (block, self, lane, &bad);
  skip_lane (block, self, op, lane, &bad);
  return WG_NO_PLACE;
}

/* A -G build keeps much in local memory, and a sample of it should end as soon as any other. */
static inline void
charge_for_lanes (WgBlock *block, WgWarp *self, uint32_t lanes)
{
  if (block->plan->is_strict) {
    block->n_instructions += wg_lanes_count (lanes);
    self->turn_budget -= self->turn_budget >= 0 ? WG_POLL_COST / 64 : 0;
  }
}

/* Whether @lanes have one address and the same calls, so that what holds for one's stack holds for all. */
WG_HOT gboolean
have_one_local (const WgBlock *block, const WgWarp *self, const uint64_t *addresses, uint32_t lanes)
{
  uint32_t first = wg_lanes_first (lanes);
  uint32_t others = 0;
  /* Only a variable's address depends on the calls. */
  uint64_t address = addresses[first];
  uint32_t n_calls = take_tag (block, &address) != NULL ? self->depth : 0;
  if (n_calls > MOST_COMPARED_CALLS)
    return FALSE;

  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
    others |=
        (uint32_t) ((addresses[lane] != addresses[first]) | (self->frames[lane] != self->frames[first]) |
                    (self->stack_tops[lane] != self->stack_tops[first]))
        << lane;
  for (uint32_t depth = 0; depth < n_calls; depth++) {
    const WgCallFrame *calls = self->calls[depth];
    WG_FOR_EACH_LANE (lane, lanes)
      others |=
          (uint32_t) (calls[lane].routine != calls[first].routine || calls[lane].frame != calls[first].frame)
          << lane;
  }
  return (others & lanes) == 0;
}

/* Moves a word of @bytes between each lane's stack and its register. */
WG_HOT void
move_stack_words (uint8_t *restrict values, uint8_t *restrict memory, size_t stride, uint32_t lanes,
                  gboolean loads, size_t bytes)
{
  WG_FOR_EACH_LANE (lane, lanes) {
    if (loads)
      memcpy (values + lane * bytes, memory + lane * stride, bytes);
    else
      memcpy (memory + lane * stride, values + lane * bytes, bytes);
  }
}

/* The usual local access: one legal offset in every lane's stack. FALSE, with nothing done, for any other. */
WG_HOT gboolean
access_stacks (WgBlock *block, WgWarp *self, const WgOp *op, const uint64_t *addresses, uint32_t lanes)
{
  uint32_t first = wg_lanes_first (lanes);
  uint32_t bytes = op->parts * op->part_bytes;
  if (!wg_address_is_in (addresses[first], WG_LOCAL_WINDOW) || (addresses[first] & (bytes - 1)) != 0 ||
      (op->banned_spaces & 1U << WG_SPACE_LOCAL) != 0 || op->kind == WG_OP_ATOMIC || op->part_bytes < 4 ||
      block->values != NULL || !have_one_local (block, self, addresses, lanes))
    return FALSE;
  int64_t offset = wg_warp_find_local (block, self, first, addresses[first], bytes);
  if (offset < 0)
    return FALSE;

  gboolean loads = op->kind == WG_OP_LOAD;
  uint8_t *memory = self->stacks + offset;
  for (uint32_t part = 0; part < op->parts; part++, memory += op->part_bytes) {
    uint8_t *values = self->registers + op->call.slots[loads ? part : 1 + part];
    if (op->part_bytes == 4)
      move_stack_words (values, memory, self->stack_bytes, lanes, loads, 4);
    else
      move_stack_words (values, memory, self->stack_bytes, lanes, loads, 8);
  }
  charge_for_lanes (block, self, lanes);
  return TRUE;
}

/* The general case: lanes may be local, bad, or in different arrays. */
static void
access_lane_by_lane (WgBlock *block, WgWarp *self, const WgOp *op, const uint64_t *addresses, uint32_t lanes)
{
  uint32_t places[WG_WARP_LANES];
  uint32_t rest = 0;
  WG_FOR_EACH_LANE (lane, lanes) {
    places[lane] = sort_lane (block, self, op, lane, addresses[lane]);
    rest |= (uint32_t) (places[lane] != WG_NO_PLACE) << lane;
  }
  charge_for_lanes (block, self, lanes & ~rest);

  for (gboolean continues = FALSE; rest != 0; continues = TRUE) {
    uint32_t first = wg_lanes_first (rest);
    uint32_t together = 0;
    WG_FOR_EACH_LANE (lane, rest)
      together |= (uint32_t) (places[lane] == places[first]) << lane;

    int32_t deltas[WG_WARP_LANES];
    together = find_deltas (addresses, together, deltas);
    rest &= ~together;
    WgAccess access = {
      .kind = op->variant,
      .array = places[first],
      .line = wg_warp_line (self, op),
      .warp = self->index,
      .base = (int64_t) (addresses[first] - block->targets[places[first]].address),
      .pattern = classify (block, deltas, together, op->parts * op->part_bytes),
      .traits = op->traits,
      .continues = continues,
    };
    perform (block, self, op, &access, FALSE);
  }
}

WG_VECTORIZED void
wg_warp_list_addresses (const WgWarp *self, const WgOp *op, uint64_t *addresses)
{
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
    addresses[lane] = wg_op_make_address (op, wg_warp_get (self, op, op->n_results, lane));
}

WgPattern *
wg_warp_learn_pattern (WgBlock *block, const WgWarp *self, const WgOp *op, uint32_t lanes)
{
  uint64_t addresses[WG_WARP_LANES];
  int32_t deltas[WG_WARP_LANES];
  wg_warp_list_addresses (self, op, addresses);
  if (find_deltas (addresses, lanes, deltas) != lanes)
    return NULL;
  return classify (block, deltas, lanes, op->parts * op->part_bytes);
}

WG_VECTORIZED void
wg_warp_access (WgBlock *block, WgWarp *self, const WgOp *op, uint32_t lanes)
{
  WgAccess access;
  if (G_LIKELY (wg_warp_locate (block, self, op, lanes, &access))) {
    const WgTarget *target = &block->targets[access.array];
    /* Shared memory has no maps, so only a check or a trace cares about a store to it. */
    if (op->kind == WG_OP_STORE && target->copy == NULL && block->checks == NULL && block->tracer == NULL)
      block->has_changed_memory |= move_data (self, op, target, &access, FALSE) != 0;
    else
      perform (block, self, op, &access, op->overwrite == WG_OVERWRITE_ALWAYS || lanes == self->live);
    return;
  }

  uint64_t addresses[WG_WARP_LANES];
  wg_warp_list_addresses (self, op, addresses);
  if (!access_stacks (block, self, op, addresses, lanes))
    access_lane_by_lane (block, self, op, addresses, lanes);
}

gboolean
wg_warp_peek (WgBlock *block, WgWarp *self, uint32_t lane, uint64_t address, uint32_t bytes, uint64_t *bits)
{
  int64_t local = wg_warp_find_local (block, self, lane, address, bytes);
  const uint8_t *memory = local >= 0 ? wg_warp_stack (self, lane) + local : NULL;
  uint32_t place = wg_layout_find_address (block->layout, address);
  if (place != WG_NO_PLACE) {
    const WgTarget *target = &block->targets[place];
    uint64_t offset = address - target->address;
    if (!is_inside (offset, bytes, target->bytes))
      return FALSE;
    if (target->copy != NULL)
      wg_array_copy_fill (target->copy, offset, offset + bytes - 1);
    memory = target->data + offset;
  }

  if (memory != NULL)
    *bits = wg_bits_read (memory, bytes, FALSE);
  return memory != NULL;
}
