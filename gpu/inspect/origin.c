/* Follows a value back through effects. Where it comes from another warp or another page, that is recorded.
 */
#include "gpu/inspect/origin.h"

#include "gpu/engine/sim/block/exchange.h"
#include "gpu/inspect/writer.h"

#include <glib/gi18n.h>

/* Each costs a run of a block, and a journal its memory. A row beyond them shows no inputs. */
#define MAX_RUNS 12
#define MAX_JOURNALS 4
#define NO_PARENT UINT32_MAX

typedef struct {
  WgOriginRow row;
  uint32_t parent;
} Node;

typedef struct {
  WgDebuggee *debuggee;
  GPtrArray *journals; /* the latest few */
  GArray *nodes;       /* breadth first */
  uint32_t n_runs;
  GCancellable *cancellable;
  GError *error;
} Search;

static void
clear_row (void *row)
{
  g_free (((WgOriginRow *) row)->text);
  g_free (((WgOriginRow *) row)->remark);
}

static Search
begin_search (WgDebuggee *debuggee, WgJournal *journal, GCancellable *cancellable)
{
  Search self = { debuggee, g_ptr_array_new_with_free_func ((GDestroyNotify) wg_journal_unref),
                  g_array_new (FALSE, FALSE, sizeof (Node)), .cancellable = cancellable };
  if (journal != NULL)
    g_ptr_array_add (self.journals, wg_journal_ref (journal));
  return self;
}

/* The number of the journal's effect that @goal names, or of the first at its time; or WG_NO_EFFECT. */
static uint32_t
find_goal (const WgJournal *journal, WgGoal goal)
{
  const GArray *effects = journal->effects;
  if (goal.kind == WG_GOAL_EFFECT)
    return wg_journal_get_effect (journal, (uint32_t) goal.number) != NULL ? (uint32_t) goal.number
                                                                           : WG_NO_EFFECT;

  for (guint i = 0; i < effects->len; i++) {
    const WgEffect *effect = &g_array_index (effects, WgEffect, i);
    if (effect->clock == goal.number &&
        (effect->kind == WG_EFFECT_STORE || effect->kind == WG_EFFECT_ATOMIC) &&
        effect->target == goal.array && wg_lanes_have (effect->lanes, goal.lane) &&
        (uint64_t) goal.offset - wg_journal_get_number (journal, effect->offsets, goal.lane) < effect->bytes)
      return journal->first_effect + i;
  }
  return WG_NO_EFFECT;
}

/* A reference to a journal that has @goal, or NULL. */
static WgJournal *
get_journal (Search *self, uint64_t block, uint32_t thread, WgGoal goal)
{
  for (guint i = 0; i < self->journals->len; i++) {
    WgJournal *journal = self->journals->pdata[i];
    if (journal->block == block && journal->warp == thread / WG_WARP_LANES &&
        find_goal (journal, goal) != WG_NO_EFFECT)
      return wg_journal_ref (journal);
  }
  if (self->error != NULL || self->n_runs++ >= MAX_RUNS)
    return NULL;

  g_autoptr (WgJournal) journal = wg_journal_record (self->debuggee, block, thread / WG_WARP_LANES, goal,
                                                     self->cancellable, &self->error);
  if (journal == NULL || find_goal (journal, goal) == WG_NO_EFFECT)
    return NULL;
  if (self->journals->len == MAX_JOURNALS)
    g_ptr_array_remove_index (self->journals, 0);
  g_ptr_array_add (self->journals, wg_journal_ref (journal));
  return g_steal_pointer (&journal);
}

/* Takes @row's texts. */
static void
add_node (Search *self, uint32_t parent, WgOriginRow row)
{
  row.indent = parent == NO_PARENT ? 0 : g_array_index (self->nodes, Node, parent).row.indent + 1;
  g_array_append_vals (self->nodes, (&(Node){ row, parent }), 1);
}

static char *
describe_effect (const WgJournal *journal, const WgEffect *effect, uint32_t lane)
{
  uint32_t partner =
      effect->kind == WG_EFFECT_EXCHANGE
          ? wg_lanes_first ((uint32_t) wg_journal_get_number (journal, effect->offsets, lane) | 1U << 31)
          : lane;
  g_autofree char *target = wg_effect_format_target (journal, effect, lane);
  g_autofree char *value = wg_effect_format_value (
      journal, effect, wg_lanes_have (effect->lanes, partner) ? partner : lane, WG_STYLE_EXACT);

  if (effect->kind == WG_EFFECT_ATOMIC)
    return g_strdup_printf (_ ("%s is updated with %s"), target, value);
  if (effect->kind != WG_EFFECT_EXCHANGE)
    return g_strdup_printf ("%s = %s", target, value);
  if (!wg_exchange_is_shuffle (effect->target))
    return g_strdup (_ ("the warp’s combined values"));
  return g_strdup_printf (_ ("%s from lane %u"), wg_lanes_have (effect->lanes, partner) ? value : "?",
                          partner);
}

static void
add_effect (Search *self, uint32_t parent, uint64_t block, uint32_t thread, WgGoal goal, gboolean is_index)
{
  g_autoptr (WgJournal) journal = get_journal (self, block, thread, goal);
  if (journal == NULL)
    return;

  uint32_t number = find_goal (journal, goal);
  uint32_t lane = thread % WG_WARP_LANES;
  const WgEffect *effect = wg_journal_get_effect (journal, number);
  const WgWarpStep *step = wg_journal_get_step (journal, effect->step);
  gboolean is_argument = step == NULL || number < step->first_effect;
  const char *remark = is_argument                                    ? _ ("the kernel’s argument")
                       : wg_effect_is_outside (journal, effect, lane) ? _ ("outside the array")
                                                                      : NULL;
  /* The element's name already says which array's pointer was used. */
  if (is_argument && is_index && effect->kind == WG_EFFECT_ASSIGN &&
      ((WgInstance *) journal->instances->pdata[effect->target])->variable->type->tag == WG_DWARF_POINTER)
    return;

  add_node (self, parent,
            (WgOriginRow){ 0, describe_effect (journal, effect, lane), g_strdup (remark), is_index, block,
                           is_argument ? WG_NO_THREAD : thread, effect->step, number,
                           is_argument ? WG_NOWHERE : step->location });
}

/* FALSE if no thread of the launch wrote it. */
static gboolean
add_writer (Search *self, uint32_t parent, uint32_t array, uint64_t offset, uint64_t block, uint64_t clock)
{
  WgWrite write = { 0 };
  if (self->error != NULL || self->n_runs >= MAX_RUNS ||
      !wg_writer_find (self->debuggee, array, offset, block, clock, &write, self->cancellable, &self->error))
    return TRUE;
  if (write.thread == WG_NO_THREAD)
    return FALSE;

  WgGoal goal = { WG_GOAL_CLOCK, write.clock, write.thread % WG_WARP_LANES, .array = array,
                  .offset = (int64_t) offset };
  self->n_runs++;
  add_effect (self, parent, write.block, write.thread, goal, FALSE);
  return TRUE;
}

static void
mark_unwritten (Search *self, uint32_t node, uint32_t array, uint64_t offset)
{
  WgOriginRow *row = &g_array_index (self->nodes, Node, node).row;
  const WgLaunchArray *described = &self->debuggee->launch->arrays[array];
  WgElement element = described->array.element;
  uint64_t index = offset / wg_element_bytes (element);
  gboolean is_empty = described->array.space == WG_SPACE_SHARED || described->initial.fill == WG_FILL_OUT;

  row->remark = g_strdup (is_empty ? _ ("nothing has written it") : _ ("there before the launch"));
  if (is_empty)
    return;
  row->address = described->address + index * wg_element_bytes (element);
  wg_initial_values_read (&described->initial, element, index, 1, (uint8_t *) &row->bits);
}

/* The lanes of an atomic take turns in their order. Those before @lane that update the same place. */
static uint32_t
find_earlier_lanes (const WgJournal *journal, const WgEffect *effect, uint32_t lane)
{
  uint64_t offset = wg_journal_get_number (journal, effect->offsets, lane);
  uint32_t earlier = 0;

  WG_FOR_EACH_LANE (other, effect->kind == WG_EFFECT_ATOMIC ? effect->lanes & ((1U << lane) - 1) : 0)
    earlier |= (uint32_t) (wg_journal_get_number (journal, effect->offsets, other) == offset) << other;
  return earlier;
}

static void
add_inputs (Search *self, uint32_t parent)
{
  WgOriginRow row = g_array_index (self->nodes, Node, parent).row;
  g_autoptr (WgJournal) journal =
      row.thread != WG_NO_THREAD
          ? get_journal (self, row.block, row.thread, (WgGoal){ WG_GOAL_EFFECT, row.effect })
          : NULL;
  if (journal == NULL)
    return;

  const WgEffect *effect = wg_journal_get_effect (journal, row.effect);
  uint32_t lane = row.thread % WG_WARP_LANES;
  uint64_t offset = wg_journal_get_number (journal, effect->offsets, lane);
  uint32_t earlier = find_earlier_lanes (journal, effect, lane);
  if (earlier != 0)
    add_effect (self, parent, row.block, row.thread - lane + g_bit_storage (earlier) - 1,
                (WgGoal){ WG_GOAL_EFFECT, row.effect }, FALSE);
  else if ((effect->kind == WG_EFFECT_LOAD || effect->kind == WG_EFFECT_ATOMIC) &&
           effect->target != WG_NO_ARRAY && row.remark == NULL &&
           !add_writer (self, parent, effect->target, offset, row.block, effect->clock))
    mark_unwritten (self, parent, effect->target, offset);

  WG_FOR_EACH_LANE (giver, effect->kind == WG_EFFECT_EXCHANGE ? (uint32_t) offset : 1U << lane) {
    for (uint32_t i = 0; i < effect->n_dependencies; i++) {
      const WgDependency *dependency = wg_journal_get_dependency (journal, effect, i);
      if (wg_lanes_have (dependency->lanes, giver))
        add_effect (self, parent, row.block, row.thread - lane + giver,
                    (WgGoal){ WG_GOAL_EFFECT, dependency->effect }, i >= effect->n_value_dependencies);
    }
  }
}

/* Moves the rows out of the nodes, each before its inputs. */
static void
take_rows (GArray *nodes, uint32_t parent, uint32_t most, GArray *rows)
{
  for (guint i = 0; i < MIN (nodes->len, most); i++) {
    Node *node = &g_array_index (nodes, Node, i);
    if (node->parent != parent)
      continue;
    g_array_append_val (rows, node->row);
    node->row.text = node->row.remark = NULL;
    take_rows (nodes, i, most, rows);
  }
}

static GArray *
finish_search (Search *self, uint32_t most_rows, GError **error)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (WgOriginRow));

  for (guint i = 0; i < self->nodes->len && self->nodes->len < most_rows; i++)
    add_inputs (self, i);
  g_array_set_clear_func (rows, clear_row);
  take_rows (self->nodes, NO_PARENT, most_rows, rows);
  g_array_set_clear_func (self->nodes, clear_row);
  g_array_unref (self->nodes);
  g_ptr_array_unref (self->journals);
  if (self->error == NULL)
    return g_steal_pointer (&rows);
  g_propagate_error (error, self->error);
  return NULL;
}

GArray *
wg_origin_trace_effect (WgJournal *journal, uint32_t effect, uint32_t lane, uint32_t most_rows,
                        GCancellable *cancellable, GError **error)
{
  Search self = begin_search (journal->debuggee, journal, cancellable);

  add_effect (&self, NO_PARENT, journal->block, journal->warp * WG_WARP_LANES + lane,
              (WgGoal){ WG_GOAL_EFFECT, effect }, FALSE);
  return finish_search (&self, most_rows, error);
}

/* The page's last effect before @moment that set or dropped the byte, or WG_NO_EFFECT. */
static uint32_t
find_assignment (const WgJournal *journal, const WgInstance *instance, uint32_t offset, uint32_t lane,
                 uint32_t moment)
{
  for (guint i = instance != NULL ? instance->effects->len : 0; i-- > 0;) {
    uint32_t number = g_array_index (instance->effects, uint32_t, i);
    const WgEffect *effect = wg_journal_get_effect (journal, number);
    if (number < moment && wg_lanes_have (effect->lanes, lane) &&
        (effect->kind == WG_EFFECT_FORGET ||
         offset - wg_journal_get_number (journal, effect->offsets, lane) < effect->bytes))
      return number;
  }
  return WG_NO_EFFECT;
}

GArray *
wg_origin_trace_variable (WgJournal *journal, uint32_t step, const WgSourceVariable *variable,
                          uint32_t offset, uint32_t lane, uint32_t most_rows, GCancellable *cancellable,
                          GError **error)
{
  const WgWarpStep *taken = wg_journal_get_step (journal, step);
  g_autoptr (WgJournal) page = wg_journal_ref (journal);
  uint32_t found = WG_NO_EFFECT;

  for (;;) {
    const WgInstance *instance = wg_journal_find_instance (page, variable, taken->depth);
    found = find_assignment (page, instance, offset, lane, taken->first_effect);
    if (found != WG_NO_EFFECT || instance == NULL || page->first_step == 0)
      break;
    g_autoptr (WgJournal) later = page;
    page = wg_journal_record (later->debuggee, later->block, later->warp,
                              (WgGoal){ WG_GOAL_STEP, later->first_step - 1 }, cancellable, error);
    if (page == NULL)
      return NULL;
  }
  if (found != WG_NO_EFFECT && wg_journal_get_effect (page, found)->kind == WG_EFFECT_ASSIGN)
    return wg_origin_trace_effect (page, found, lane, most_rows, cancellable, error);

  Search self = begin_search (journal->debuggee, NULL, cancellable);
  g_autoptr (WgReadout) readout = wg_readout_new_at_step (journal, variable, step);
  g_autofree char *value = wg_readout_format (readout, lane, 1);
  const char *remark = variable->storage != WG_STORAGE_CONSTANT ? _ ("nothing has written it")
                       : variable->line == 0                    ? _ ("the kernel’s argument")
                                                                : _ ("a constant");
  add_node (&self, NO_PARENT,
            (WgOriginRow){ 0, g_strdup_printf ("%s = %s", variable->name, value), g_strdup (remark),
                           .thread = WG_NO_THREAD });
  return finish_search (&self, most_rows, error);
}

GArray *
wg_origin_trace_element (WgDebuggee *debuggee, uint32_t array, uint64_t element, uint64_t block,
                         uint32_t most_rows, GCancellable *cancellable, GError **error)
{
  const WgArray *described = &debuggee->launch->arrays[array].array;
  uint64_t offset = element * wg_element_bytes (described->element);
  gboolean has_map = array < debuggee->launch->n_buffers;
  WgWriter writer = 0;
  if (has_map && !wg_maps_read (debuggee->run->maps, WG_MAP_WRITERS, (WgRegion){ array, element, 1, 1, 1 },
                                &writer, error))
    return NULL;

  Search self = begin_search (debuggee, NULL, cancellable);
  if ((has_map && writer == 0) ||
      !add_writer (&self, NO_PARENT, array, offset, has_map ? wg_writer_block (writer) : block, UINT64_MAX)) {
    add_node (
        &self, NO_PARENT,
        (WgOriginRow){ 0, wg_array_format_element (described, (int64_t) offset), .thread = WG_NO_THREAD });
    mark_unwritten (&self, 0, array, offset);
  }
  return finish_search (&self, most_rows, error);
}

char *
wg_origin_describe_place (const GArray *rows, uint32_t index, const WgLaunch *launch)
{
  const WgOriginRow *row = &g_array_index (rows, WgOriginRow, index);
  const WgOriginRow *user = row;
  if (row->thread == WG_NO_THREAD)
    return g_strdup (row->remark);
  while (row->indent > 0 && user->indent >= row->indent)
    user--;

  g_autofree char *thread = wg_dim3_format_index (row->thread, launch->block);
  g_autofree char *block = wg_dim3_format_index (row->block, launch->grid);
  g_autofree char *who = user == row || user->block != row->block
                             ? g_strdup_printf (_ ("thread %s of block %s"), thread, block)
                         : user->thread != row->thread ? g_strdup_printf (_ ("thread %s"), thread)
                                                       : NULL;
  const char *parts[] = { row->is_index ? _ ("for the index") : NULL,
                          wg_location_describe (row->location, launch->kernel->file_name), who, row->remark };
  GString *text = g_string_new (NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (parts); i++) {
    if (parts[i] != NULL)
      g_string_append_printf (text, text->len > 0 ? ", %s" : "%s", parts[i]);
  }
  return g_string_free (text, FALSE);
}
