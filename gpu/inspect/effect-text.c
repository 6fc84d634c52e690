/* Names what an effect changed or read, and writes its value. */
#include "gpu/inspect/origin.h"

static const WgSourceVariable *
get_variable (const WgJournal *journal, const WgEffect *effect)
{
  return ((const WgInstance *) journal->instances->pdata[effect->target])->variable;
}

static gboolean
is_access (const WgEffect *effect)
{
  return effect->kind >= WG_EFFECT_LOAD && effect->kind <= WG_EFFECT_ATOMIC;
}

char *
wg_effect_format_target (const WgJournal *journal, const WgEffect *effect, uint32_t lane)
{
  uint64_t offset = wg_journal_get_number (journal, effect->offsets, lane);

  if (is_access (effect) && effect->target != WG_NO_ARRAY)
    return wg_array_format_element (&journal->debuggee->launch->arrays[effect->target].array,
                                    (int64_t) offset);
  if (effect->kind != WG_EFFECT_ASSIGN)
    return g_strdup (is_access (effect) ? "*" : "");

  g_autofree char *path = wg_leaf_find (get_variable (journal, effect), (uint32_t) offset).path;
  return g_strconcat (get_variable (journal, effect)->name, path, NULL);
}

char *
wg_effect_format_value (const WgJournal *journal, const WgEffect *effect, uint32_t lane, WgValueStyle style)
{
  uint64_t bits = wg_journal_get_number (journal, effect->bits, lane);
  if (wg_lanes_have (effect->undefined, lane))
    return g_strdup ("?");

  if (effect->kind == WG_EFFECT_ASSIGN) {
    WgLeaf leaf = wg_leaf_find (get_variable (journal, effect),
                                (uint32_t) wg_journal_get_number (journal, effect->offsets, lane));
    g_free (g_steal_pointer (&leaf.path));
    return wg_leaf_format (&leaf, journal, bits, style);
  }

  /* A shuffle moves bits, which have the type of what it was given. */
  WgEffect typed = *effect;
  const WgEffect *given =
      effect->kind == WG_EFFECT_EXCHANGE && effect->n_dependencies > 0
          ? wg_journal_get_effect (journal, wg_journal_get_dependency (journal, effect, 0)->effect)
          : NULL;
  if (given != NULL && given->bytes == effect->bytes && effect->target <= WG_EXCHANGE_SHUFFLE_INDEX) {
    typed = *given;
    typed.bits = effect->bits;
    typed.undefined = 0;
    typed.offsets = given->offsets.varies ? (WgLaneNumbers){ 0 } : given->offsets;
    return wg_effect_format_value (journal, &typed, lane, style);
  }
  bits &= typed.bytes < sizeof bits ? ((uint64_t) 1 << 8 * typed.bytes) - 1 : UINT64_MAX;
  return style == WG_STYLE_SHORT ? wg_element_format (typed.element, bits)
                                 : wg_element_format_exactly (typed.element, bits);
}

gboolean
wg_effect_is_outside (const WgJournal *journal, const WgEffect *effect, uint32_t lane)
{
  return is_access (effect) && effect->target != WG_NO_ARRAY &&
         wg_journal_get_number (journal, effect->offsets, lane) >=
             journal->debuggee->layout->places[effect->target].bytes;
}
