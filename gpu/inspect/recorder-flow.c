/* Follows values through the recorded warp's registers and stack, so that each effect knows the earlier ones
 * that it comes from. */
#include "gpu/engine/sim/block/exchange.h"
#include "gpu/inspect/recorder.h"

static WgSources *
get_operand (const WgRecorder *self, const WgOp *op, uint32_t index)
{
  return wg_recorder_get_register (self, op->call.slots[index]);
}

static void
read_operand (const WgRecorder *self, const WgOp *op, uint32_t index, uint64_t *bits)
{
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
    bits[lane] = wg_warp_get (self->warp, op, index, lane);
}

static void
follow_computation (WgRecorder *self, const WgOp *op, uint32_t lanes)
{
  WgSources all;
  uint32_t chosen =
      op->flow == WG_FLOW_SELECTS ? *(const uint32_t *) (self->warp->registers + op->call.slots[3]) : 0;

  all.defined = WG_ALL_LANES;
  all.count = 0;
  all.copy_of = op->flow == WG_FLOW_COPIES ? get_operand (self, op, 1)->copy_of : NULL;
  for (uint32_t i = op->n_results; i < op->n_operands; i++) {
    uint32_t used = op->flow != WG_FLOW_SELECTS || i == 3 ? lanes : lanes & (i == 1 ? chosen : ~chosen);
    all.defined &= get_operand (self, op, i)->defined | ~used;
    wg_sources_add (&all, get_operand (self, op, i), used);
  }
  /* A matrix instruction takes each lane's result from other lanes. */
  if (op->spread >= WG_SPREAD_ACROSS && (all.defined & lanes) != 0)
    all.defined = WG_ALL_LANES;
  /* A bit field is set by masking a word that may have no value yet. */
  if (op->spread == WG_SPREAD_BY_BIT && op->flow == WG_FLOW_COMPUTES && op->n_operands - op->n_results == 2 &&
      g_str_equal (op->instruction->opcode, "or"))
    all.defined = get_operand (self, op, 1)->defined | get_operand (self, op, 2)->defined;
  for (uint32_t i = 0; i < op->n_results; i++)
    wg_sources_replace (get_operand (self, op, i), &all, lanes);
}

/* The variable that holds the byte at @offset of the lane's stack, as an instance; or -1. */
static int64_t
find_in_stack (WgRecorder *self, uint32_t lane, uint32_t offset, uint32_t *within)
{
  uint32_t depth = self->depth;
  uint32_t frame = self->warp->frames[lane];
  while (depth > 0 && offset < frame)
    frame = self->warp->calls[--depth][lane].frame;

  const GPtrArray *variables = self->scopes->routines[wg_recorder_get_routine (self, lane, depth)].in_frame;
  for (guint i = 0; i < variables->len; i++) {
    const WgSourceVariable *variable = variables->pdata[i];
    *within = offset - frame - variable->frame_offset;
    if (*within < variable->bytes)
      return wg_recorder_get_instance (self, variable, depth);
  }
  return -1;
}

/* All of @lanes have the one @offset. */
static void
follow_stack_access (WgRecorder *self, const WgOp *op, uint32_t offset, uint32_t lanes)
{
  for (uint32_t part = 0; part < op->parts; part++, offset += op->part_bytes) {
    if (op->kind == WG_OP_LOAD) {
      wg_sources_replace (get_operand (self, op, part), wg_recorder_get_word (self, offset), lanes);
      continue;
    }

    WgSources sources = *get_operand (self, op, 1 + part);
    uint32_t within = 0;
    int64_t instance = find_in_stack (self, wg_lanes_first (lanes), offset, &within);
    if (instance >= 0) {
      const WgSourceVariable *variable = ((WgInstance *) self->journal->instances->pdata[instance])->variable;
      uint64_t bits[WG_WARP_LANES];
      read_operand (self, op, 1 + part, bits);
      wg_recorder_assign (self, (uint32_t) instance, within, MIN (op->part_bytes, variable->bytes - within),
                          lanes, bits, &sources);
    }
    for (uint32_t at = 0; at < op->part_bytes; at += sizeof (uint32_t))
      wg_sources_replace (wg_recorder_get_word (self, offset + at), &sources, lanes);
  }
}

/* Those of @lanes that read shared memory which nothing has written, or no memory at all. */
static uint32_t
find_unwritten (const WgRecorder *self, uint32_t place, const uint64_t *offsets, uint32_t lanes)
{
  const WgPlace *where = place != WG_NO_PLACE ? &self->block->layout->places[place] : NULL;
  uint32_t unwritten = 0;

  WG_FOR_EACH_LANE (lane, lanes) {
    if (where == NULL || offsets[lane] >= where->bytes ||
        (where->space == WG_SPACE_SHARED && !self->shared_written[where->shared_start + offsets[lane]]))
      unwritten |= 1U << lane;
  }
  return unwritten;
}

/* All of @lanes reach one place. The op has run. */
static void
follow_memory_access (WgRecorder *self, const WgOp *op, uint32_t place, const uint64_t *addresses,
                      uint32_t lanes)
{
  const WgLaunch *launch = self->block->layout->launch;
  const WgArray *array = place < launch->n_arrays ? &launch->arrays[place].array : NULL;
  gboolean has_element = array != NULL && wg_element_bytes (array->element) == op->part_bytes;
  uint64_t start = place != WG_NO_PLACE ? self->block->layout->places[place].address : 0;
  WgSources address = *get_operand (self, op, op->n_results);

  for (uint32_t part = 0; part < op->parts; part++) {
    uint32_t operand = op->kind == WG_OP_LOAD ? part : op->kind == WG_OP_STORE ? 1 + part : 2;
    const WgSources *value = op->kind == WG_OP_LOAD ? NULL : get_operand (self, op, operand);
    uint64_t offsets[WG_WARP_LANES], bits[WG_WARP_LANES];
    read_operand (self, op, operand, bits);
    for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
      offsets[lane] = addresses[lane] - start + (uint64_t) part * op->part_bytes;

    WgEffect effect = {
      WG_EFFECT_LOAD + (op->kind - WG_OP_LOAD),
      .lanes = lanes,
      .undefined = value != NULL ? lanes & ~value->defined : find_unwritten (self, place, offsets, lanes),
      .target = array != NULL ? place : WG_NO_ARRAY,
      .bytes = op->part_bytes,
      .element = has_element ? array->element : wg_element_from_ptx_type (op->type),
    };
    uint32_t number = wg_recorder_add_effect (self, effect, bits, offsets, value, &address);
    if (op->kind != WG_OP_STORE)
      wg_sources_replace (get_operand (self, op, part),
                          &(WgSources){ ~effect.undefined, 1, NULL, { { number, lanes } } }, lanes);
  }
}

static void
follow_access (WgRecorder *self, const WgOp *op, const uint64_t *addresses, uint32_t lanes)
{
  const WgLayout *layout = self->block->layout;

  for (uint32_t together = 0; lanes != 0; lanes &= ~together) {
    uint32_t first = wg_lanes_first (lanes);
    gboolean is_local = wg_address_is_in (addresses[first], WG_LOCAL_WINDOW);
    uint32_t place = is_local ? WG_NO_PLACE : wg_layout_find_address (layout, addresses[first]);
    const WgPlace *where = place != WG_NO_PLACE ? &layout->places[place] : NULL;

    together = 0;
    WG_FOR_EACH_LANE (lane, lanes) {
      if (addresses[lane] == addresses[first] ||
          (where != NULL && (addresses[lane] - where->address < where->bytes ||
                             wg_layout_find_address (layout, addresses[lane]) == place)))
        together |= 1U << lane;
    }

    int64_t offset = is_local ? wg_warp_find_local (self->block, self->warp, first, addresses[first],
                                                    op->parts * op->part_bytes)
                              : -1;
    if (offset >= 0 && op->kind != WG_OP_ATOMIC)
      follow_stack_access (self, op, (uint32_t) offset, together);
    else
      follow_memory_access (self, op, place, addresses, together);
  }
}

void
wg_recorder_note_shared_store (WgRecorder *self, const WgWarp *warp, const WgOp *op, uint32_t lanes)
{
  const WgLayout *layout = self->block->layout;
  uint64_t addresses[WG_WARP_LANES];

  lanes = wg_warp_guard (warp, op, lanes);
  wg_warp_list_addresses (warp, op, addresses);
  WG_FOR_EACH_LANE (lane, lanes) {
    uint32_t place = wg_address_is_in (addresses[lane], WG_SHARED_WINDOW)
                         ? wg_layout_find_address (layout, addresses[lane])
                         : WG_NO_PLACE;
    uint64_t offset = place != WG_NO_PLACE ? addresses[lane] - layout->places[place].address : 0;
    if (place != WG_NO_PLACE && offset < layout->places[place].bytes)
      memset (self->shared_written + layout->places[place].shared_start + offset, 1,
              MIN ((uint64_t) op->parts * op->part_bytes, layout->places[place].bytes - offset));
  }
}

void
wg_recorder_run_op (WgRecorder *self, const WgOp *op, uint32_t lanes)
{
  uint32_t active = wg_warp_guard (self->warp, op, lanes);
  gboolean is_access = op->kind >= WG_OP_LOAD && op->kind <= WG_OP_ATOMIC;
  uint64_t addresses[WG_WARP_LANES];

  if (op->bound != NULL && self->goal.kind == WG_GOAL_FINDING)
    wg_warp_watch_strictly (self->block, self->warp, op, lanes, active);
  if (is_access)
    wg_warp_list_addresses (self->warp, op, addresses);
  else if (active != 0)
    follow_computation (self, op, active);
  wg_warp_run_op (self->block, self->warp, op, lanes);
  if (is_access)
    follow_access (self, op, addresses, active);
}

void
wg_recorder_bind (WgRecorder *self, const GArray *bindings, gboolean is_before, uint32_t lanes)
{
  for (guint i = 0; bindings != NULL && lanes != 0 && i < bindings->len; i++) {
    const WgBinding *binding = &g_array_index (bindings, WgBinding, i);
    if (binding->is_before != is_before)
      continue;

    gboolean is_constant = binding->slot.slot == WG_NO_SLOT;
    WgSources constant = { WG_ALL_LANES };
    WgSources *sources = is_constant ? &constant : wg_recorder_get_register (self, binding->slot.slot);
    uint64_t bits[WG_WARP_LANES];
    for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
      bits[lane] = is_constant ? binding->constant : wg_slot_get (self->warp->registers, binding->slot, lane);
    wg_recorder_assign (self, wg_recorder_get_instance (self, binding->variable, self->depth),
                        binding->offset, binding->bytes, lanes, bits, sources);
  }
}

/* Calls */

static void
copy_frame_parts (WgRecorder *self, uint32_t to_frame, const WgFramePart *to, uint32_t from_frame,
                  const WgFramePart *from, uint32_t count, uint32_t lanes)
{
  for (uint32_t i = 0; i < count; i++) {
    for (uint32_t at = 0; at < MIN (to[i].bytes, from[i].bytes); at += sizeof (uint32_t)) {
      WgSources sources = *wg_recorder_get_word (self, from_frame + from[i].offset + at);
      sources.copy_of = NULL;
      wg_sources_replace (wg_recorder_get_word (self, to_frame + to[i].offset + at), &sources, lanes);
    }
  }
}

/* A recursion puts a function's registers aside, and takes them back. */
static void
move_saved_registers (WgRecorder *self, const WgCallFrame *call, gboolean restores, uint32_t lanes)
{
  const GArray *slots = self->block->code->routines[call->routine].registers;
  void *key = GSIZE_TO_POINTER ((size_t) call->routine << 16 | self->depth);
  WgSources *saved = g_hash_table_lookup (self->saved, key);

  if (saved == NULL) {
    saved = g_new0 (WgSources, slots->len);
    g_hash_table_insert (self->saved, key, saved);
  }
  for (guint i = 0; i < slots->len; i++) {
    WgSources *live = wg_recorder_get_register (self, g_array_index (slots, WgSlot, i).slot);
    wg_sources_replace (restores ? live : &saved[i], restores ? &saved[i] : live, lanes);
  }
}

/* Lanes in one function may have been called from different places. */
static void
pass_values (WgRecorder *self, gboolean returns, uint32_t lanes)
{
  const WgCallFrame *calls = self->warp->calls[self->depth - 1];

  for (uint32_t together = 0; lanes != 0; lanes &= ~together) {
    const WgCallFrame *call = &calls[wg_lanes_first (lanes)];
    const WgRoutine *routine = &self->block->code->routines[call->routine];
    const WgOp *op = wg_block_segment (self->block, call->caller)->last;
    uint32_t frame = self->warp->frames[wg_lanes_first (lanes)];

    together = 0;
    WG_FOR_EACH_LANE (lane, lanes)
      together |= (uint32_t) (calls[lane].caller == call->caller && calls[lane].frame == call->frame) << lane;
    if (call->saved_registers)
      move_saved_registers (self, call, returns, together);
    if (returns) {
      copy_frame_parts (self, call->frame, op->arguments + op->n_arguments, frame,
                        routine->parameters + routine->n_parameters, MIN (op->n_returns, routine->n_returns),
                        together);
      continue;
    }

    for (uint32_t at = 0; at < routine->frame_bytes; at += sizeof (uint32_t))
      wg_sources_replace (wg_recorder_get_word (self, frame + at), &(WgSources){ 0 }, together);
    copy_frame_parts (self, frame, routine->parameters, call->frame, op->arguments,
                      MIN (op->n_arguments, routine->n_parameters), together);
  }
}

void
wg_recorder_enter_call (WgRecorder *self, uint32_t lanes)
{
  uint32_t first = wg_lanes_first (lanes);
  const GPtrArray *variables =
      self->scopes->routines[wg_recorder_get_routine (self, first, self->depth)].in_frame;

  for (guint i = 0; i < variables->len; i++) {
    const WgSourceVariable *variable = variables->pdata[i];
    uint32_t instance = wg_recorder_get_instance (self, variable, self->depth);
    ((WgInstance *) self->journal->instances->pdata[instance])->stack_offset =
        self->warp->frames[first] + variable->frame_offset;
  }
  if (self->depth > 0)
    pass_values (self, FALSE, lanes);
}

/* The ops that end a segment */

static void
mark_as_used (WgRecorder *self, const WgSources *sources, uint32_t lanes)
{
  for (uint32_t i = 0; i < sources->count; i++) {
    WgEffect *effect = (WgEffect *) wg_journal_get_effect (self->journal, sources->items[i].effect);
    if (effect != NULL)
      effect->used |= sources->items[i].lanes & lanes;
  }
}

static void
begin_exchange (WgRecorder *self, const WgOp *op, uint32_t lanes)
{
  const WgSources *value =
      op->n_operands > WG_EXCHANGE_VALUE ? get_operand (self, op, WG_EXCHANGE_VALUE) : NULL;
  uint64_t bits[WG_WARP_LANES] = { 0 };
  uint64_t partners[WG_WARP_LANES] = { 0 };

  if (value != NULL)
    read_operand (self, op, WG_EXCHANGE_VALUE, bits);
  WG_FOR_EACH_LANE (lane, lanes)
    partners[lane] = wg_exchange_find_partners (self->warp, op, lane);

  WgEffect effect = { WG_EFFECT_EXCHANGE,
                      .lanes = lanes,
                      .undefined = value != NULL ? lanes & ~value->defined : 0,
                      .target = op->variant,
                      .bytes = sizeof (uint32_t),
                      .element = WG_ELEMENT_I32 };
  uint32_t number = wg_recorder_add_effect (self, effect, bits, partners, value, NULL);
  WG_FOR_EACH_LANE (lane, lanes)
    self->exchanges[lane] = number;
}

void
wg_recorder_begin_last_op (WgRecorder *self, const WgOp *op, uint32_t lanes)
{
  if (op->guard != WG_NO_SLOT)
    mark_as_used (self, wg_recorder_get_register (self, op->guard), lanes);
  lanes = wg_warp_guard (self->warp, op, lanes);
  if (lanes == 0)
    return;

  if (op->kind == WG_OP_EXCHANGE)
    begin_exchange (self, op, lanes);
  else if (op->kind == WG_OP_BARRIER)
    wg_recorder_add_effect (self, (WgEffect){ WG_EFFECT_BARRIER, .lanes = lanes }, NULL, NULL, NULL, NULL);
  else if (op->kind == WG_OP_RETURN && self->depth > 0)
    pass_values (self, TRUE, lanes);

  /* printf and malloc have no code that would set their results. */
  WG_FOR_EACH_LANE (lane, op->kind == WG_OP_CALL && op->n_returns > 0 ? lanes : 0)
    wg_recorder_get_word (self, self->warp->frames[lane] + op->arguments[op->n_arguments].offset)->defined |=
        1U << lane;
}

void
wg_recorder_finish_last_op (WgRecorder *self, const WgOp *op, uint32_t lanes)
{
  if (op->kind != WG_OP_EXCHANGE) {
    follow_computation (self, op, lanes);
    return;
  }

  /* A shuffle gives nothing from a lane that took no part, or that had nothing to give. */
  uint32_t offered = 0;
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++) {
    const WgEffect *effect = wg_journal_get_effect (self->journal, self->exchanges[lane]);
    gboolean takes_part = self->unfinished[lane] != NULL && self->unfinished[lane]->kind == WG_OP_EXCHANGE;
    offered |= effect != NULL && takes_part ? ~effect->undefined & 1U << lane : 0;
  }

  WG_FOR_EACH_LANE (lane, lanes) {
    const WgEffect *effect = wg_journal_get_effect (self->journal, self->exchanges[lane]);
    gboolean is_defined = effect == NULL || !wg_exchange_is_shuffle (op->variant) ||
                          (wg_journal_get_number (self->journal, effect->offsets, lane) &
                           (offered | (effect->lanes & ~effect->undefined))) != 0;
    WgSources result = {
      is_defined ? WG_ALL_LANES : 0, 1, NULL, { { self->exchanges[lane], WG_ALL_LANES } }
    };
    for (uint32_t i = 0; i < op->n_results; i++)
      wg_sources_replace (get_operand (self, op, i), &result, 1U << lane);
  }
}
