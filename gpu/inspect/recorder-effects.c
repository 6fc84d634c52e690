/* Writes effects into a journal, and keeps the variables' current values. */
#include "gpu/inspect/recorder.h"

static WgLaneNumbers
keep_numbers (WgJournal *journal, const uint64_t *numbers, uint32_t lanes)
{
  /* The pool begins with a zero. */
  if (numbers == NULL)
    return (WgLaneNumbers){ 0 };

  WgLaneNumbers kept = { journal->pool->len };
  const uint64_t *first = &numbers[wg_lanes_first (lanes)];
  uint64_t differences = 0;
  WG_FOR_EACH_LANE (lane, lanes)
    differences |= numbers[lane] ^ *first;
  kept.varies = differences != 0;
  g_array_append_vals (journal->pool, kept.varies ? numbers : first, kept.varies ? WG_WARP_LANES : 1);
  return kept;
}

static uint8_t
keep_dependencies (WgJournal *journal, const WgSources *sources, uint32_t lanes)
{
  uint8_t count = 0;
  for (uint32_t i = 0; sources != NULL && i < sources->count; i++) {
    WgDependency item = { sources->items[i].effect, sources->items[i].lanes & lanes };
    g_array_append_vals (journal->dependencies, &item, item.lanes != 0);
    count += item.lanes != 0;
  }
  return count;
}

static gboolean
is_goal (const WgRecorder *self, const WgEffect *effect, uint32_t number)
{
  const WgGoal *goal = &self->goal;
  if (goal->kind == WG_GOAL_EFFECT)
    return number == goal->number;
  if (goal->kind == WG_GOAL_CLOCK)
    return effect->clock >= goal->number;
  /* These two make a value undefined. Any other finding is in the block's log; see recorder.c. */
  if (goal->kind == WG_GOAL_FINDING)
    return (goal->number == WG_FINDING_UNINITIALIZED_READ || goal->number == WG_FINDING_INVALID_SHUFFLE) &&
           wg_lanes_have (effect->undefined, goal->lane) &&
           wg_location_equal (self->step.location, goal->location);
  if (goal->kind != WG_GOAL_ACCESS || effect->kind < WG_EFFECT_LOAD || effect->kind > WG_EFFECT_ATOMIC)
    return FALSE;

  return effect->target == goal->array && wg_lanes_have (effect->lanes, goal->lane) &&
         self->block->log.phase >= goal->phase && wg_location_equal (self->step.location, goal->location) &&
         (uint64_t) goal->offset - wg_journal_get_number (self->journal, effect->offsets, goal->lane) <
             effect->bytes;
}

uint32_t
wg_recorder_add_effect (WgRecorder *self, WgEffect effect, const uint64_t *bits, const uint64_t *offsets,
                        const WgSources *value, const WgSources *address)
{
  WgJournal *journal = self->journal;
  uint32_t number = journal->first_effect + journal->effects->len;

  /* What a kernel's preamble does counts towards its first step. */
  effect.step = MAX (journal->n_steps, 1) - 1;
  effect.clock = self->clock;
  effect.bits = keep_numbers (journal, bits, effect.lanes);
  effect.offsets = keep_numbers (journal, offsets, effect.lanes);
  effect.first_dependency = journal->dependencies->len;
  effect.n_value_dependencies = keep_dependencies (journal, value, effect.lanes);
  effect.n_dependencies = effect.n_value_dependencies + keep_dependencies (journal, address, effect.lanes);
  g_array_append_val (journal->effects, effect);

  if (effect.kind <= WG_EFFECT_FORGET)
    g_array_append_val (((WgInstance *) journal->instances->pdata[effect.target])->effects, number);
  if (journal->goal_step == WG_NO_STEP && is_goal (self, &effect, number))
    journal->goal_step = effect.step;
  return number;
}

uint32_t
wg_recorder_get_instance (WgRecorder *self, const WgSourceVariable *variable, uint32_t depth)
{
  WgJournal *journal = self->journal;
  void *key = wg_instance_key (variable, depth);
  uint32_t number = GPOINTER_TO_UINT (g_hash_table_lookup (journal->instance_numbers, key));
  if (number != 0)
    return number - 1;

  size_t bytes = (size_t) variable->bytes * WG_WARP_LANES;
  WgInstance *instance = g_new (WgInstance, 1);
  *instance = (WgInstance){ variable, depth, .effects = g_array_new (FALSE, FALSE, sizeof (uint32_t)),
                            .values = g_malloc0 (2 * bytes) };
  instance->known = instance->values + bytes;
  g_ptr_array_add (journal->instances, instance);
  g_ptr_array_add (self->current, g_malloc0 (2 * bytes));
  g_hash_table_insert (journal->instance_numbers, key, GUINT_TO_POINTER (journal->instances->len));
  return journal->instances->len - 1;
}

void
wg_recorder_assign (WgRecorder *self, uint32_t instance, uint32_t offset, uint32_t bytes, uint32_t lanes,
                    const uint64_t *bits, WgSources *sources)
{
  const WgSourceVariable *variable =
      ((const WgInstance *) self->journal->instances->pdata[instance])->variable;
  uint8_t *values = (uint8_t *) self->current->pdata[instance] + offset;
  uint8_t *known = values + (size_t) variable->bytes * WG_WARP_LANES;
  gboolean changes = FALSE;
  /* The compiler moves a variable from register to register wherever paths join, even from a loop's last
   * round. */
  gboolean is_moved = variable->storage == WG_STORAGE_REGISTERS && sources->copy_of == variable;

  WG_FOR_EACH_LANE (lane, lanes) {
    size_t at = (size_t) lane * variable->bytes;
    uint8_t is_known = wg_lanes_have (sources->defined, lane) && (!is_moved || known[at]);
    for (uint32_t byte = 0; byte < bytes; byte++) {
      uint8_t value = (uint8_t) (bits[lane] >> 8 * byte);
      changes |= known[at + byte] != is_known || (is_known && values[at + byte] != value);
      values[at + byte] = value;
      known[at + byte] = is_known;
    }
  }
  if (!changes && (is_moved || (sources->defined & lanes) == 0))
    return;

  uint64_t offsets[WG_WARP_LANES];
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
    offsets[lane] = offset;
  WgEffect effect = { WG_EFFECT_ASSIGN, .lanes = lanes, .undefined = lanes & ~sources->defined,
                      .target = instance, .bytes = bytes };
  uint32_t number = wg_recorder_add_effect (self, effect, bits, offset != 0 ? offsets : NULL, sources, NULL);
  wg_sources_replace (sources, &(WgSources){ sources->defined, 1, variable, { { number, lanes } } }, lanes);
  sources->copy_of = variable;
}

void
wg_recorder_forget (WgRecorder *self, const WgSourceVariable *variable, uint32_t lanes)
{
  if (variable->storage != WG_STORAGE_REGISTERS && variable->storage != WG_STORAGE_FRAME)
    return;

  uint32_t instance = wg_recorder_get_instance (self, variable, self->depth);
  uint8_t *known = (uint8_t *) self->current->pdata[instance] + (size_t) variable->bytes * WG_WARP_LANES;
  WG_FOR_EACH_LANE (lane, lanes)
    memset (known + (size_t) lane * variable->bytes, 0, variable->bytes);

  uint32_t start = self->warp->frames[wg_lanes_first (lanes)] + variable->frame_offset;
  for (uint32_t at = 0; variable->storage == WG_STORAGE_FRAME && at + sizeof (uint32_t) <= variable->bytes;
       at += sizeof (uint32_t))
    wg_sources_replace (wg_recorder_get_word (self, start + at), &(WgSources){ 0 }, lanes);
  wg_recorder_add_effect (self, (WgEffect){ WG_EFFECT_FORGET, .lanes = lanes, .target = instance }, NULL,
                          NULL, NULL, NULL);
}
