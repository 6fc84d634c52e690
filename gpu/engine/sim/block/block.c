/* Sets a block up, gives its warps their turns, and notices when it will never finish. */
#include "gpu/engine/sim/block/block.h"

#include "gpu/engine/sim/block/values.h"

#define INSTRUCTIONS_BETWEEN_REVIEWS 65536
/* After this many rounds of turns that only polled, the other blocks get to run. */
#define MAX_IDLE_ROUNDS 256

static uint64_t
input_bits (const WgBlock *self, const WgInput *input, uint32_t thread)
{
  const WgLaunch *launch = self->layout->launch;
  uint32_t lane = thread % WG_WARP_LANES;

  switch (input->kind) {
  case WG_INPUT_THREAD_X:
    return wg_dim3_unflatten (thread, launch->block).x;
  case WG_INPUT_THREAD_Y:
    return wg_dim3_unflatten (thread, launch->block).y;
  case WG_INPUT_THREAD_Z:
    return wg_dim3_unflatten (thread, launch->block).z;
  case WG_INPUT_LANE:
    return lane;
  case WG_INPUT_WARP:
    return thread / WG_WARP_LANES;
  case WG_INPUT_LANES_EQUAL:
    return 1U << lane;
  case WG_INPUT_LANES_BELOW:
    return wg_lanes_below (lane);
  case WG_INPUT_LANES_UP_TO:
    return wg_lanes_below (lane + 1);
  case WG_INPUT_LANES_ABOVE:
    return ~wg_lanes_below (lane + 1);
  case WG_INPUT_CONSTANT:
    return input->slot.width == WG_WIDTH_PREDICATE ? input->bits >> lane : input->bits;
  case WG_INPUT_LANES_FROM:
    return ~wg_lanes_below (lane);
  default:
    return input->bits;
  }
}

static void
set_up_warp (WgBlock *self, uint32_t index, uint32_t n_threads)
{
  const WgCode *code = self->code;
  WgWarp *warp = &self->warps[index];
  warp->index = index;
  warp->threads = wg_lanes_below (n_threads - index * WG_WARP_LANES);
  warp->registers = g_aligned_alloc0 (code->register_bytes, 1, WG_CACHE_LINE_BYTES);

  for (uint32_t i = 0; i < code->inputs->len; i++) {
    const WgInput *input = &g_array_index (code->inputs, WgInput, i);
    for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
      wg_slot_set (warp->registers, input->slot, lane,
                   input_bits (self, input, index * WG_WARP_LANES + lane));
  }
}

static gboolean
set_up_target (WgBlock *self, uint32_t index, GError **error)
{
  const WgPlace *place = &self->layout->places[index];
  gboolean is_named = index < self->layout->launch->n_arrays;
  WgTarget *target = &self->targets[index];
  *target = (WgTarget){ place->address, place->bytes, .space_bit = 1U << place->space };

  const WgHeap *heap = self->layout->launch->heap;
  target->space_bit |= heap != NULL && heap->address == place->address ? WG_HEAP_BIT : 0;
  if (place->space != WG_SPACE_SHARED) {
    target->copy = &self->memory->arrays[index];
    target->data = target->copy->data;
    target->shadow = is_named ? &target->copy->shadow : NULL;
    return TRUE;
  }

  target->data = self->shared + place->shared_start;
  if (!is_named)
    return TRUE;
  target->shadow = &target->own_shadow;
  *target->shadow = (WgShadow){ .tracks_reads = TRUE,
                                .tracks_writes = TRUE,
                                .starts_unwritten = !self->plan->follows_values,
                                .keeps_all_reads = self->plan->keeps_all_reads };
  return wg_shadow_reserve (target->shadow, place->bytes, self->plan->arrays[index].granule_bytes,
                            self->code->has_atomics, error);
}

static WgChecks *
new_checks (WgBlock *self)
{
  uint32_t n_arrays = self->layout->launch->n_arrays;
  g_autofree WgShadow **shadows = g_new (WgShadow *, n_arrays);
  for (uint32_t i = 0; i < n_arrays; i++)
    shadows[i] = self->targets[i].shadow;

  const WgCode *code = self->code;
  WgRacesSetup races = { shadows, code->has_fences, code->has_fences || code->has_partial_barriers,
                         self->memory->signals };
  return wg_checks_new (&self->log, &(WgChecksSetup){ races, code->n_lines, code->segments->len });
}

WgBlock *
wg_block_new (const WgBlockSetup *setup, GError **error)
{
  const WgCode *code = setup->code;
  const WgLayout *layout = code->layout;
  g_autoptr (WgBlock) self = g_new0 (WgBlock, 1);
  *self = (WgBlock){ *setup, code, layout, setup->memory, setup->plan };
  wg_finding_log_init (&self->log, layout->launch, setup->seed);
  self->log.sample = setup->sample;
  self->output = g_string_new (NULL);
  self->join_visits = g_new0 (WgJoinVisit, code->segments->len);
  self->targets = g_new0 (WgTarget, layout->n_places);
  self->shared = g_aligned_alloc (layout->shared_bytes, 1, WG_CACHE_LINE_BYTES);
  self->patterns = g_new0 (WgPatterns, 1);
  self->last_patterns = g_new0 (WgPattern *, code->ops->len);
  self->last_places = g_new0 (uint32_t, code->ops->len);
  self->last_loads = g_new0 (uintptr_t, code->ops->len);

  for (uint32_t i = 0; i < layout->n_places; i++) {
    if (!set_up_target (self, i, error))
      return NULL;
  }

  uint32_t n_threads = (uint32_t) wg_dim3_volume (layout->launch->block);
  self->n_warps = (n_threads + WG_WARP_LANES - 1) / WG_WARP_LANES;
  for (uint32_t i = 0; i < self->n_warps; i++)
    set_up_warp (self, i, n_threads);
  if (setup->updates != NULL)
    self->updates = g_memdup2 (&(WgUpdates){ setup->updates }, sizeof (WgUpdates));
  if (setup->is_checked)
    self->checks = new_checks (self);
  if (setup->is_checked && self->plan->follows_values)
    self->values = wg_values_new (self);
  return g_steal_pointer (&self);
}

void
wg_block_free (WgBlock *self)
{
  g_clear_pointer (&self->values, wg_values_free);
  for (uint32_t i = 0; i < self->n_warps; i++) {
    g_aligned_free (self->warps[i].registers);
    g_free (self->warps[i].stacks);
    g_free (self->warps[i].calls);
  }
  for (uint32_t i = 0; i < self->layout->n_places; i++)
    wg_shadow_clear (&self->targets[i].own_shadow);
  g_clear_pointer (&self->checks, wg_checks_free);
  g_clear_pointer (&self->stopped_checks, wg_checks_free);
  g_free (self->updates);
  wg_finding_log_clear (&self->log);
  g_string_free (self->output, TRUE);
  g_free (self->join_visits);
  g_free (self->targets);
  g_aligned_free (self->shared);
  g_free (self->patterns);
  g_free (self->last_patterns);
  g_free (self->last_places);
  g_free (self->last_loads);
  g_free (self);
}

static void
set_block_index (WgBlock *self)
{
  WgDim3 index = wg_dim3_unflatten (self->log.block, self->layout->launch->grid);
  const uint64_t parts[] = { index.x, index.y, index.z };

  for (uint32_t i = 0; i < self->code->inputs->len; i++) {
    const WgInput *input = &g_array_index (self->code->inputs, WgInput, i);
    if (input->kind < WG_INPUT_BLOCK_X || input->kind > WG_INPUT_BLOCK_Z)
      continue;
    const uint8_t *first = self->warps[0].registers + input->slot.slot;
    for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
      wg_slot_set (self->warps[0].registers, input->slot, lane, parts[input->kind - WG_INPUT_BLOCK_X]);
    for (uint32_t warp = 1; warp < self->n_warps; warp++)
      memcpy (self->warps[warp].registers + input->slot.slot, first, wg_width_bytes (input->slot.width));
  }
}

/* Everything starts as zeros, so that not even a faulty kernel can tell which worker ran it. */
void
wg_block_begin (WgBlock *self, uint64_t position)
{
  WgFindingLog *log = &self->log;
  log->position = position;
  log->block = wg_finding_log_find_block (log, position);
  log->phase = 0;

  self->state = WG_BLOCK_RUNNING;
  self->n_runs++;
  self->is_out_of_step = self->polls_host = FALSE;
  self->review = (WgReview){ INSTRUCTIONS_BETWEEN_REVIEWS };
  self->n_live_warps = self->n_warps;
  self->n_instructions = 0;
  self->clock = (WgDeviceClock){ 0 };
  self->outer_loop = 0;
  self->looping_thread = self->looping_line = 0;
  memset (self->shared, 0, self->layout->shared_bytes);
  for (uint32_t i = 0; i < WG_N_BARRIERS; i++) {
    if (self->barriers[i].n_warps > 0)
      self->barriers[i] = (WgBarrierState){ 0 };
  }

  for (uint32_t i = 0; i < self->n_warps; i++) {
    WgWarp *warp = &self->warps[i];
    memset (warp->registers, 0, self->code->lasting_bytes);
    warp->live = warp->threads;
    warp->groups[0] = (WgLaneGroup){ self->code->entry->first_segment, warp->live };
    warp->n_groups = 1;
    wg_warp_begin_stacks (warp, self->code);
  }

  uint32_t seed = log->seed == 0 ? 0 : (log->seed + 2 * (uint32_t) position) * 2 + 1;
  for (uint32_t i = 0; i < self->n_warps; i++)
    self->turns[i] = &self->warps[wg_shuffle (i, self->n_warps, seed, FALSE)];
  set_block_index (self);
  if (self->checks != NULL)
    wg_checks_begin_block (self->checks);
  if (self->values != NULL)
    wg_values_begin_block (self->values);
}

void
wg_block_stop_checks (WgBlock *self)
{
  g_clear_pointer (&self->values, wg_values_free);
  if (self->checks != NULL)
    self->stopped_checks = g_steal_pointer (&self->checks);
}

void
wg_block_meet_need (WgBlock *self, WgNeed need)
{
  if (need == WG_NEEDS_VALUES)
    self->plan->wants_values = TRUE;
  else
    self->plan->wants_all_reads = TRUE;
  self->state = WG_BLOCK_REPLANNED;
}

void
wg_block_halt (WgBlock *self, WgHalt halt, uint32_t thread, WgLineIndex line)
{
  if (self->state != WG_BLOCK_RUNNING)
    return;
  self->state = WG_BLOCK_HALTED;
  wg_halts_report_unfinished (&self->log, halt, thread, line);
}

void
wg_block_halt_in_loop (WgBlock *self, WgHalt halt)
{
  wg_block_halt (self, halt, self->looping_thread, self->looping_line);
}

/* Lanes that wait within their warp keep it from a barrier, so they are the cause if there are any. */
static void
halt_deadlock (WgBlock *self)
{
  self->memory->has_deadlock = TRUE;
  for (WgLaneGroupState state = WG_LANES_AT_EXCHANGE; state >= WG_LANES_AT_BARRIER; state--) {
    for (const WgWarp *warp = self->warps; warp < self->warps + self->n_warps; warp++) {
      for (const WgLaneGroup *group = warp->groups; group < warp->groups + warp->n_groups; group++) {
        if (group->state == state)
          wg_block_halt (self, state == WG_LANES_AT_BARRIER ? WG_HALT_AT_BARRIER : WG_HALT_AT_EXCHANGE,
                         wg_warp_thread (warp, group->lanes),
                         wg_warp_group_line (warp, *group, wg_block_segment (self, group->segment)->last));
      }
    }
  }
}

static uint64_t
mix (uint64_t hash, const void *data, size_t bytes)
{
  for (size_t at = 0; at < bytes; at += sizeof hash) {
    hash = (hash ^ wg_bits_read ((const uint8_t *) data + at, sizeof hash, FALSE)) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 29;
  }
  return hash;
}

static uint64_t
hash_state (const WgBlock *self)
{
  uint64_t hash = 1;
  for (const WgWarp *warp = self->warps; warp < self->warps + self->n_warps; warp++) {
    hash = mix (hash, warp->registers, self->code->lasting_bytes);
    hash = mix (hash, warp->groups, warp->n_groups * sizeof (WgLaneGroup));
    hash = mix (hash, warp->stacks, (size_t) warp->stack_bytes * WG_WARP_LANES);
  }
  return hash;
}

/* What has happened since the block's last review, and in its rounds of turns. */
typedef struct {
  gboolean has_moved_on;
  gboolean has_polled;
  uint32_t n_idle_rounds; /* that only polled, in a row */
  uint64_t idle_state;    /* after the latest of them */
} Progress;

static void
review (WgBlock *self, Progress *progress)
{
  WgReview *state = &self->review;
  state->due = self->n_instructions + INSTRUCTIONS_BETWEEN_REVIEWS;
  state->n_quiet =
      progress->has_moved_on || self->has_changed_memory || self->has_read_clock ? 0 : state->n_quiet + 1;

  uint64_t hash = state->n_quiet > 0 ? hash_state (self) : 0;
  if (state->n_quiet > 1 && hash == state->kept && (progress->has_polled || self->has_polled))
    self->state = WG_BLOCK_STUCK;
  else if (state->n_quiet > 1 && hash == state->kept)
    wg_block_halt_in_loop (self, WG_HALT_REPEATS);
  if ((state->n_quiet & (state->n_quiet - 1)) == 0)
    state->kept = hash;

  if (self->state == WG_BLOCK_RUNNING)
    self->setup.supervisor (self, self->setup.user_data);
  progress->has_moved_on = progress->has_polled = FALSE;
  self->outer_loop = 0;
}

/* Two rounds that poll and end in one state prove that the block waits for another. */
static void
end_round (WgBlock *self, Progress *progress)
{
  gboolean is_idle = self->has_polled && !self->has_changed_memory && self->state == WG_BLOCK_RUNNING &&
                     self->n_live_warps > 0;
  uint64_t state = is_idle && !self->has_read_clock && progress->n_idle_rounds < 2 ? hash_state (self) : 0;

  progress->n_idle_rounds = is_idle ? progress->n_idle_rounds + 1 : 0;
  if (state != 0 && state == progress->idle_state)
    self->state = WG_BLOCK_STUCK;
  else if (progress->n_idle_rounds == MAX_IDLE_ROUNDS)
    self->state = WG_BLOCK_WAITING;

  progress->idle_state = state;
  progress->has_moved_on |= self->has_changed_memory || self->has_read_clock;
  progress->has_polled |= self->has_polled;
  self->has_had_effect |= self->has_changed_memory;
  self->has_changed_memory = self->has_polled = self->has_read_clock = FALSE;
}

void
wg_block_run (WgBlock *self)
{
  Progress progress = { 0 };
  self->state = WG_BLOCK_RUNNING;
  self->has_had_effect = FALSE;
  /* Memory may have changed while it waited, so the states that it was in before prove nothing. */
  self->review.n_quiet = 0;

  while (self->state == WG_BLOCK_RUNNING && self->n_live_warps > 0) {
    gboolean any_ran = FALSE;
    for (uint32_t i = 0; i < self->n_warps && self->state == WG_BLOCK_RUNNING; i++) {
      if (!wg_warp_run (self, self->turns[i]))
        continue;
      any_ran = TRUE;
      wg_block_update_barriers (self, self->turns[i]);
      if (self->n_instructions >= self->review.due && self->n_live_warps > 0 &&
          self->state == WG_BLOCK_RUNNING)
        review (self, &progress);
    }
    if (!any_ran)
      halt_deadlock (self);
    end_round (self, &progress);
  }

  if (self->state == WG_BLOCK_RUNNING)
    self->state = WG_BLOCK_DONE;
  if (self->state == WG_BLOCK_DONE && self->checks != NULL)
    wg_checks_end_block (self->checks);
}
