/* Looks things up in a warp's journal. */
#include "gpu/inspect/journal.h"

static void
clear_journal (void *data)
{
  WgJournal *self = data;
  g_array_unref (self->phase_starts);
  g_array_unref (self->steps);
  g_array_unref (self->waits);
  g_array_unref (self->effects);
  g_array_unref (self->dependencies);
  g_array_unref (self->pool);
  g_ptr_array_unref (self->instances);
  g_hash_table_unref (self->instance_numbers);
  wg_debuggee_unref (self->debuggee);
}

WgJournal *
wg_journal_ref (WgJournal *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
wg_journal_unref (WgJournal *self)
{
  g_atomic_rc_box_release_full (self, clear_journal);
}

const WgWarpStep *
wg_journal_get_step (const WgJournal *self, uint32_t step)
{
  uint32_t index = step - self->first_step;
  return index < self->steps->len ? &g_array_index (self->steps, WgWarpStep, index) : NULL;
}

const WgEffect *
wg_journal_get_effect (const WgJournal *self, uint32_t effect)
{
  uint32_t index = effect - self->first_effect;
  return index < self->effects->len ? &g_array_index (self->effects, WgEffect, index) : NULL;
}

uint32_t
wg_journal_end_effect (const WgJournal *self, uint32_t step)
{
  const WgWarpStep *next = wg_journal_get_step (self, step + 1);
  return next != NULL ? next->first_effect : self->first_effect + self->effects->len;
}

gboolean
wg_journal_is_near_edge (const WgJournal *self, uint32_t step)
{
  uint32_t end = self->first_step + self->steps->len;
  uint32_t goal = MIN (self->goal_step, end);

  if (step < goal)
    return self->first_step > 0 && step < self->first_step + (goal - self->first_step) / 4;
  return end < self->n_steps && step > end - (end - goal) / 4;
}

size_t
wg_journal_measure (const WgJournal *self)
{
  return self->steps->len * sizeof (WgWarpStep) + self->waits->len * sizeof (WgWait) +
         self->effects->len * (sizeof (WgEffect) + sizeof (uint32_t)) +
         self->dependencies->len * sizeof (WgDependency) + self->pool->len * sizeof (uint64_t);
}

const WgInstance *
wg_journal_find_instance (const WgJournal *self, const WgSourceVariable *variable, uint32_t depth)
{
  uint32_t number =
      GPOINTER_TO_UINT (g_hash_table_lookup (self->instance_numbers, wg_instance_key (variable, depth)));
  return number != 0 ? self->instances->pdata[number - 1] : NULL;
}

/* A variable hides its namesake only from the line after its declaration, when it has begun to exist. */
static void
add_visible (const WgScopes *scopes, uint32_t index, uint32_t line, GPtrArray *visible)
{
  const WgSourceScope *scope = wg_scopes_get (scopes, index);
  if (scope->function != index)
    add_visible (scopes, scope->parent, line, visible);

  for (guint i = 0; i < scope->variables->len; i++) {
    WgSourceVariable *variable = scope->variables->pdata[i];
    guint namesake = 0;
    while (namesake < visible->len &&
           !g_str_equal (((WgSourceVariable *) visible->pdata[namesake])->name, variable->name))
      namesake++;

    if (namesake < visible->len && variable->line < line)
      g_ptr_array_remove_index (visible, namesake);
    else if (namesake < visible->len || variable->line > line)
      continue;
    g_ptr_array_add (visible, variable);
  }
}

GPtrArray *
wg_journal_list_variables (const WgJournal *self, uint32_t step)
{
  const WgWarpStep *taken = wg_journal_get_step (self, step);
  GPtrArray *visible = g_ptr_array_new ();

  add_visible (self->debuggee->scopes, taken->scope, taken->location.line, visible);
  return visible;
}
