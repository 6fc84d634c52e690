/* Keeps a journal within its size. Pages overlap, so that the goal has a margin of steps on either side. */
#include "gpu/inspect/recorder.h"

#define PAGE_BYTES ((size_t) 24 << 20)
#define MARGIN_BYTES ((size_t) 4 << 20)

static size_t
measure_values (const WgInstance *instance)
{
  return (size_t) 2 * instance->variable->bytes * WG_WARP_LANES;
}

static void
mark_break (WgRecorder *self)
{
  const WgJournal *journal = self->journal;

  self->page_break = (WgPageBreak){ journal->steps->len,   journal->waits->len,
                                    journal->effects->len, journal->dependencies->len,
                                    journal->pool->len,    g_ptr_array_new_with_free_func (g_free) };
  for (guint i = 0; i < journal->instances->len; i++)
    g_ptr_array_add (self->page_break.values,
                     g_memdup2 (self->current->pdata[i], measure_values (journal->instances->pdata[i])));
}

/* The zero that begins the pool stays where it is. */
static void
move_numbers (WgLaneNumbers *numbers, uint32_t n_dropped)
{
  numbers->first -= numbers->first != 0 ? n_dropped : 0;
}

/* Drops what comes before the break. */
static void
turn_page (WgRecorder *self)
{
  WgJournal *journal = self->journal;
  WgPageBreak *at = &self->page_break;

  journal->first_step += at->n_steps;
  journal->first_effect += at->n_effects;
  g_array_remove_range (journal->steps, 0, at->n_steps);
  g_array_remove_range (journal->waits, 0, at->n_waits);
  g_array_remove_range (journal->effects, 0, at->n_effects);
  g_array_remove_range (journal->dependencies, 0, at->n_dependencies);
  g_array_remove_range (journal->pool, 1, at->n_numbers - 1);

  for (guint i = 0; i < journal->steps->len; i++)
    g_array_index (journal->steps, WgWarpStep, i).first_wait -= at->n_waits;
  for (guint i = 0; i < journal->effects->len; i++) {
    WgEffect *effect = &g_array_index (journal->effects, WgEffect, i);
    effect->first_dependency -= at->n_dependencies;
    move_numbers (&effect->bits, at->n_numbers - 1);
    move_numbers (&effect->offsets, at->n_numbers - 1);
  }
  for (guint i = 0; i < at->values->len; i++) {
    WgInstance *instance = journal->instances->pdata[i];
    guint n_dropped = instance->effects->len;
    while (n_dropped > 0 &&
           g_array_index (instance->effects, uint32_t, n_dropped - 1) >= journal->first_effect)
      n_dropped--;
    g_array_remove_range (instance->effects, 0, n_dropped);
    memcpy (instance->values, at->values->pdata[i], measure_values (instance));
  }
  g_clear_pointer (&at->values, g_ptr_array_unref);
}

void
wg_recorder_make_room (WgRecorder *self)
{
  size_t bytes = wg_journal_measure (self->journal);

  if (self->journal->goal_step != WG_NO_STEP) {
    if (self->last_bytes == 0)
      self->last_bytes = MAX (PAGE_BYTES, bytes + MARGIN_BYTES);
    if (bytes > self->last_bytes)
      wg_recorder_finish_page (self, FALSE);
    return;
  }
  if (bytes > PAGE_BYTES - MARGIN_BYTES && self->page_break.values == NULL)
    mark_break (self);
  if (bytes > PAGE_BYTES)
    turn_page (self);
}

/* Goes back from the stores and branches, and marks what they use. */
void
wg_recorder_finish_page (WgRecorder *self, gboolean is_last)
{
  WgJournal *journal = self->journal;

  self->is_writing = FALSE;
  g_clear_pointer (&self->page_break.values, g_ptr_array_unref);
  for (guint i = journal->effects->len; i-- > 0;) {
    WgEffect *effect = &g_array_index (journal->effects, WgEffect, i);
    if (!is_last || effect->kind == WG_EFFECT_STORE || effect->kind == WG_EFFECT_ATOMIC)
      effect->used = effect->lanes;

    uint32_t needed = effect->kind == WG_EFFECT_EXCHANGE ? 0 : effect->used;
    WG_FOR_EACH_LANE (lane, effect->kind == WG_EFFECT_EXCHANGE ? effect->used : 0)
      needed |= (uint32_t) wg_journal_get_number (journal, effect->offsets, lane);
    for (uint32_t j = 0; j < effect->n_dependencies; j++) {
      const WgDependency *dependency = wg_journal_get_dependency (journal, effect, j);
      WgEffect *earlier = (WgEffect *) wg_journal_get_effect (journal, dependency->effect);
      if (earlier != NULL)
        earlier->used |= dependency->lanes & needed;
    }
  }
}
