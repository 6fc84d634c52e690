/* Runs a block op by op, and cuts what one of its warps does into steps. */
#include "gpu/inspect/recorder.h"

/* Steps */

/* The first line of the user's that @group will run, or else the line of its call. */
static WgLocation
locate_group (const WgRecorder *self, WgLaneGroup group)
{
  const WgRoutineScopes *routine =
      &self->scopes->routines[wg_recorder_get_routine (self, wg_lanes_first (group.lanes), group.depth)];
  const WgSegment *segment = wg_block_segment (self->block, group.segment);
  const WgPtxInstruction *first = routine->function->instructions;

  for (uint32_t i = 0; group.state < WG_LANES_AT_BARRIER && i < segment->n_instructions; i++) {
    if (routine->instructions[segment->instructions + i - first].has_line)
      return segment->instructions[i].location;
  }
  return wg_launch_locate (self->block->layout->launch,
                           wg_warp_group_line (self->warp, group, segment->last));
}

static void
write_step (WgRecorder *self)
{
  WgJournal *journal = self->journal;
  WgWarpStep *step = &self->step;

  step->first_effect = journal->first_effect + journal->effects->len;
  step->first_wait = journal->waits->len;
  step->n_waits = self->warp->n_groups;
  for (const WgLaneGroup *group = self->warp->groups; group < self->warp->groups + step->n_waits; group++)
    g_array_append_vals (journal->waits,
                         (&(WgWait){ group->lanes, group->state, locate_group (self, *group) }), 1);
  g_array_append_val (journal->steps, *step);
}

/* Call it when a step is over. */
static void
look_for_finding (WgRecorder *self)
{
  WgJournal *journal = self->journal;
  const GArray *entries = self->block->log.entries;
  if (self->goal.kind != WG_GOAL_FINDING || journal->goal_step != WG_NO_STEP || journal->n_steps == 0)
    return;

  for (guint i = 0; i < entries->len; i++) {
    const WgFinding *finding = &g_array_index (entries, WgLoggedFinding, i).finding;
    if (finding->kind == self->goal.number && finding->moment.block == journal->block &&
        finding->moment.thread == journal->warp * WG_WARP_LANES + self->goal.lane &&
        wg_location_equal (finding->moment.location, self->goal.location))
      journal->goal_step = journal->n_steps - 1;
  }
}

static void
begin_step (WgRecorder *self, WgWarpStep step)
{
  WgJournal *journal = self->journal;
  const WgGoal *goal = &self->goal;

  look_for_finding (self);
  if (self->is_writing)
    wg_recorder_make_room (self);
  while (journal->phase_starts->len <= step.phase)
    g_array_append_val (journal->phase_starts, journal->n_steps);

  gboolean visits = wg_lanes_have (step.arrivals, goal->lane) && step.phase >= goal->phase &&
                    wg_location_equal (step.location, goal->location);
  journal->n_visits += visits;
  if ((goal->kind == WG_GOAL_STEP && journal->n_steps == goal->number) ||
      (goal->kind == WG_GOAL_VISIT && visits && journal->n_visits == goal->number))
    journal->goal_step = journal->n_steps;

  WG_FOR_EACH_LANE (lane, self->step.lanes & ~step.lanes)
    self->lane_steps[lane] = self->step;
  self->step = step;
  if (self->is_writing)
    write_step (self);
  journal->n_steps++;
}

/* Row @row of a table that has an entry for each of @columns, and grows as it is used. */
static void *
get_row (GArray *table, uint32_t row, uint32_t columns)
{
  if (table->len < (row + 1) * columns)
    g_array_set_size (table, (row + 1) * columns);
  return table->data + (size_t) row * columns * g_array_get_element_size (table);
}

/* A lane arrives at a line when it comes from another, or goes round a loop that lies within the line. Coming
 * back from a call is no arrival. */
static uint32_t
find_arrivals (WgRecorder *self, const WgPtxInstruction *instruction, uint32_t level, uint32_t lanes)
{
  WgLanePlace *places = get_row (self->places, level, WG_WARP_LANES);
  uint32_t arrivals = 0;

  WG_FOR_EACH_LANE (lane, lanes) {
    WgLanePlace *place = &places[lane];
    uint32_t here = instruction->span.start;
    if (level > self->levels[lane] || place->line != instruction->line_index ||
        (place->start <= here && here <= place->latest)) {
      *place = (WgLanePlace){ instruction->line_index, here };
      arrivals |= 1U << lane;
    }
    place->latest = here;
    self->levels[lane] = level;
  }
  return arrivals;
}

/* Variables lose their values when their scope is left, so that a loop's next round finds none. With NULL for
 * @instruction, the whole function is left. */
static void
leave_scopes (WgRecorder *self, const WgRoutineScopes *routine, const WgPtxInstruction *instruction,
              uint32_t lanes)
{
  uint32_t *entered = get_row (self->entered, self->depth, self->scopes->scopes->len);

  for (uint32_t i = routine->first_scope; i < routine->end_scope; i++) {
    const WgSourceScope *scope = wg_scopes_get (self->scopes, i);
    gboolean is_inside = instruction != NULL && wg_scope_holds (scope, instruction);
    for (guint j = 0; !is_inside && (entered[i] & lanes) != 0 && j < scope->variables->len; j++)
      wg_recorder_forget (self, scope->variables->pdata[j], entered[i] & lanes);
    entered[i] = is_inside ? entered[i] | lanes : entered[i] & ~lanes;
  }
}

static void
reach_line (WgRecorder *self, const WgPtxInstruction *instruction, uint32_t scope, uint32_t lanes)
{
  const uint32_t *base_levels = get_row (self->base_levels, self->depth, WG_WARP_LANES);
  uint32_t level = base_levels[wg_lanes_first (lanes)] + wg_scopes_get (self->scopes, scope)->level;
  uint32_t arrivals = find_arrivals (self, instruction, level, lanes);

  if (arrivals != 0 || self->step_line != instruction->line_index || self->step.level != level ||
      (lanes & ~self->step.lanes) != 0)
    begin_step (self, (WgWarpStep){ instruction->location, self->clock, instruction->ptx_line, lanes,
                                    arrivals, self->block->log.phase, scope, self->depth, level });
  self->step_line = instruction->line_index;
}

/* Lanes that have waited in a library's function, while others took steps, go on with the line that called
 * it. */
static void
take_up_line (WgRecorder *self, uint32_t lanes)
{
  WgWarpStep step = self->lane_steps[wg_lanes_first (lanes & ~self->step.lanes)];
  if (step.lanes == 0)
    return;

  step.clock = self->clock;
  step.lanes = lanes;
  step.arrivals = 0;
  step.phase = self->block->log.phase;
  begin_step (self, step);
  self->step_line = self->warp->caller_line;
}

/* Segments */

static const WgInstructionScope *
get_info (const WgRoutineScopes *routine, const WgPtxInstruction *instruction)
{
  return &routine->instructions[instruction - routine->function->instructions];
}

/* A barrier or an exchange has its results only when the lanes go on. */
static void
resume (WgRecorder *self, const WgRoutineScopes *routine, uint32_t lanes)
{
  for (uint32_t together = 0, rest = lanes; rest != 0; rest &= ~together) {
    const WgOp *op = self->unfinished[wg_lanes_first (rest)];
    together = 0;
    WG_FOR_EACH_LANE (lane, rest)
      together |= (uint32_t) (self->unfinished[lane] == op) << lane;
    if (op != NULL && op->kind >= WG_OP_BARRIER) {
      wg_recorder_finish_last_op (self, op, together);
      wg_recorder_bind (self, get_info (routine, op->instruction)->bindings, FALSE, together);
    }
  }
}

static gboolean
begins_call (const WgRecorder *self, WgLaneGroup group, uint32_t routine)
{
  const WgOp *before = self->unfinished[wg_lanes_first (group.lanes)];
  return group.segment == self->block->code->routines[routine].first_segment &&
         (before == NULL || before->kind == WG_OP_CALL);
}

static void
enter_call (WgRecorder *self, uint32_t lanes)
{
  uint32_t *base_levels = get_row (self->base_levels, self->depth, WG_WARP_LANES);
  WG_FOR_EACH_LANE (lane, self->depth > 0 ? lanes : 0)
    base_levels[lane] = self->levels[lane] + 1;
  if (self->is_writing)
    wg_recorder_enter_call (self, lanes);
}

static void
leave_call (WgRecorder *self, const WgRoutineScopes *routine, uint32_t lanes)
{
  const uint32_t *base_levels = get_row (self->base_levels, self->depth, WG_WARP_LANES);
  WG_FOR_EACH_LANE (lane, lanes)
    self->levels[lane] = base_levels[lane] - 1;
  if (self->is_writing)
    leave_scopes (self, routine, NULL, lanes);
}

static void
record_segment (WgRecorder *self, WgLaneGroup group, const WgSegment *segment)
{
  uint32_t index = wg_recorder_get_routine (self, wg_lanes_first (group.lanes), group.depth);
  const WgRoutineScopes *routine = &self->scopes->routines[index];
  const WgOp *told = NULL; /* the latest op with a line */

  self->depth = group.depth;
  self->clock = wg_debuggee_read_clock (self->block, segment);
  if ((group.lanes & ~self->step.lanes) != 0 && segment->ops->line == 0)
    take_up_line (self, group.lanes);
  if (begins_call (self, group, index))
    enter_call (self, group.lanes);
  else if (self->is_writing)
    resume (self, routine, group.lanes);

  for (const WgOp *op = segment->ops; op <= segment->last; op++, self->clock++) {
    const WgInstructionScope *info = op->instruction != NULL ? get_info (routine, op->instruction) : NULL;
    gboolean is_first = info != NULL && (op == segment->ops || op[-1].instruction != op->instruction);
    if (is_first && self->is_writing)
      wg_recorder_bind (self, info->bindings, TRUE, group.lanes);
    if (is_first && info->has_line &&
        (told == NULL || told->line != op->line ||
         get_info (routine, told->instruction)->scope != info->scope)) {
      if (self->is_writing)
        leave_scopes (self, routine, op->instruction, group.lanes);
      reach_line (self, op->instruction, info->scope, group.lanes);
      told = op;
    }
    if (op == segment->last)
      break;
    if (!self->is_writing) {
      wg_warp_run_op (self->block, self->warp, op, group.lanes);
      continue;
    }

    uint32_t active = wg_warp_guard (self->warp, op, group.lanes);
    if (op->kind == WG_OP_STORE || op->kind == WG_OP_ATOMIC)
      wg_recorder_note_shared_store (self, self->warp, op, group.lanes);
    wg_recorder_run_op (self, op, group.lanes);
    if (info != NULL && op[1].instruction != op->instruction)
      wg_recorder_bind (self, info->bindings, FALSE, active);
  }

  uint32_t taken = wg_warp_guard (self->warp, segment->last, group.lanes);
  if (self->is_writing)
    wg_recorder_begin_last_op (self, segment->last, group.lanes);
  if (segment->last->kind == WG_OP_RETURN && group.depth > 0 && taken != 0)
    leave_call (self, routine, taken);
  WG_FOR_EACH_LANE (lane, group.lanes)
    self->unfinished[lane] = wg_lanes_have (taken, lane) ? segment->last : NULL;
}

static void
run_segment (WgBlock *block, WgWarp *warp, WgLaneGroup group)
{
  WgRecorder *self = wg_replay_get_user_data (block);
  const WgSegment *segment = wg_block_segment (block, group.segment);

  if (warp == self->warp) {
    record_segment (self, group, segment);
    return;
  }
  if (self->warp->live == 0)
    block->state = WG_BLOCK_ABANDONED;
  for (const WgOp *op = segment->ops; op < segment->last; op++) {
    if ((op->kind == WG_OP_STORE || op->kind == WG_OP_ATOMIC) && self->is_writing &&
        block->layout->shared_bytes > 0)
      wg_recorder_note_shared_store (self, warp, op, group.lanes);
    wg_warp_run_op (block, warp, op, group.lanes);
  }
}

/* The recording */

static void
on_begin (WgBlock *block, void *user_data)
{
  WgRecorder *self = user_data;

  block->run_segment = block->log.block == self->journal->block ? run_segment : NULL;
  if (block->run_segment == NULL)
    return;
  self->block = block;
  self->warp = &block->warps[self->journal->warp];
  self->journal->threads = self->warp->threads;
}

static void
on_end (WgBlock *block G_GNUC_UNUSED, void *user_data)
{
  WgRecorder *self = user_data;

  look_for_finding (self);
  self->journal->finished = self->warp->live == 0;
  if (self->is_writing)
    wg_recorder_finish_page (self, self->journal->finished);
}

static void
free_instance (void *data)
{
  WgInstance *instance = data;
  g_array_unref (instance->effects);
  g_free (instance->values);
  g_free (instance);
}

static WgJournal *
new_journal (WgDebuggee *debuggee, uint64_t block, uint32_t warp)
{
  WgJournal *self = g_atomic_rc_box_new0 (WgJournal);

  *self = (WgJournal){
    wg_debuggee_ref (debuggee),
    block,
    warp,
    .phase_starts = g_array_new (FALSE, FALSE, sizeof (uint32_t)),
    .goal_step = WG_NO_STEP,
    .steps = g_array_new (FALSE, FALSE, sizeof (WgWarpStep)),
    .waits = g_array_new (FALSE, FALSE, sizeof (WgWait)),
    .effects = g_array_new (FALSE, FALSE, sizeof (WgEffect)),
    .dependencies = g_array_new (FALSE, FALSE, sizeof (WgDependency)),
    .pool = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (uint64_t)), 1),
    .instances = g_ptr_array_new_with_free_func (free_instance),
    .instance_numbers = g_hash_table_new (NULL, NULL),
  };
  return self;
}

WgJournal *
wg_journal_record (WgDebuggee *debuggee, uint64_t block, uint32_t warp, WgGoal goal,
                   GCancellable *cancellable, GError **error)
{
  const WgCode *code = debuggee->code;
  g_autoptr (WgJournal) journal = new_journal (debuggee, block, warp);
  g_autoptr (GArray) places = g_array_new (FALSE, TRUE, sizeof (WgLanePlace));
  g_autoptr (GArray) base_levels = g_array_new (FALSE, TRUE, sizeof (uint32_t));
  g_autoptr (GArray) entered = g_array_new (FALSE, TRUE, sizeof (uint32_t));
  g_autoptr (GArray) stack = g_array_new (FALSE, TRUE, sizeof (WgSources));
  g_autoptr (GHashTable) saved = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GPtrArray) current = g_ptr_array_new_with_free_func (g_free);
  g_autofree WgSources *registers = g_new0 (WgSources, code->register_bytes / WG_CACHE_LINE_BYTES);
  g_autofree uint8_t *shared_written = g_malloc0 (code->layout->shared_bytes);
  WgRecorder self = { journal,
                      debuggee->scopes,
                      goal,
                      TRUE,
                      .places = places,
                      .base_levels = base_levels,
                      .entered = entered,
                      .registers = registers,
                      .stack = stack,
                      .saved = saved,
                      .current = current,
                      .shared_written = shared_written };

  for (guint i = 0; i < code->inputs->len; i++)
    wg_recorder_get_register (&self, g_array_index (code->inputs, WgInput, i).slot.slot)->defined =
        WG_ALL_LANES;
  if (!wg_debuggee_replay (debuggee, block, on_begin, on_end, &self, cancellable, error))
    return NULL;
  return g_steal_pointer (&journal);
}
