/* Runs a segment that nothing but the checks watches, for a warp that is in one piece. Most of the
 * simulator's time is spent here. A family of loads is located and shown to the checks once, at its head. */
#include "gpu/engine/sim/block/products.h"

#define WARPS_AHEAD 4

/* It may deny that for a scattered access which has them. */
WG_HOT gboolean
has_pages (const WgArrayCopy *copy, const WgAccess *access)
{
  const WgPattern *pattern = access->pattern;
  gboolean has_all = pattern->runs_in_eights || pattern->repeats_in_eights;
  for (uint32_t lane = 0; has_all && lane < WG_WARP_LANES; lane += 8)
    has_all =
        copy->pages[(uint64_t) (access->base + pattern->deltas[lane]) / WG_PAGE_BYTES] == WG_PAGE_FULL &&
        copy->pages[(uint64_t) (access->base + pattern->deltas[lane + 7]) / WG_PAGE_BYTES] == WG_PAGE_FULL;
  return has_all;
}

/* A buffer that is only read needs no stamps, and no claims. */
WG_HOT gboolean
admit_from_buffer (const WgBlock *block, WgArrayCopy *copy, WgAccess *access, const WgRepeats *repeats)
{
  if (!(wg_array_copy_is_only_read (copy) || block->plan->is_final) || block->memory->maps.has_reads ||
      (copy->watches_unwritten && block->checks != NULL))
    return FALSE;

  gboolean has_empty_pages = atomic_load_explicit (&copy->n_empty, memory_order_acquire) > 0;
  int64_t base = access->base;
  for (uint32_t i = 0; i < repeats->count && (has_empty_pages || block->checks != NULL); i++) {
    access->base = base + repeats->offsets[i];
    if (has_empty_pages && !has_pages (copy, access))
      wg_array_copy_fill_for (copy, access);
    if (block->checks != NULL)
      wg_traffic_check_observe (&block->checks->traffic, access, 1);
  }
  return TRUE;
}

/* Warps that take the rows of a matrix in turn are more than the processor foresees by itself. */
WG_HOT void
prefetch (WgBlock *block, const WgOp *head, const uint8_t *first, const WgPattern *pattern)
{
  uintptr_t *last = &block->last_loads[head->pattern_index];
  uintptr_t ahead = (uintptr_t) first + WARPS_AHEAD * ((uintptr_t) first - *last);
  *last = (uintptr_t) first;
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane += 16)
    __builtin_prefetch ((const void *) (ahead + (uintptr_t) pattern->deltas[lane]));
}

/* The members are all aligned alike, and so meet the banks alike. */
WG_HOT gboolean
admit_from_tile (const WgBlock *block, const WgTarget *target, const WgAccess *access,
                 const WgRepeats *repeats)
{
  if (block->checks == NULL)
    return TRUE;
  if (access->pattern->bytes >> target->shadow->granule_bits == 0 ||
      !wg_races_observe_settled_reads (&block->checks->races, access, repeats))
    return FALSE;
  wg_traffic_check_observe (&block->checks->traffic, access, repeats->count);
  return TRUE;
}

WG_HOT void
open_family (WgFamily *self, WgBlock *block, const WgWarp *warp, const WgOp *head)
{
  WgAccess access;
  self->first = NULL;
  if (!wg_warp_locate (block, warp, head, warp->live, &access))
    return;

  const WgTarget *target = &block->targets[access.array];
  const WgPattern *pattern = access.pattern;
  const WgRepeats *repeats = head->repeats;
  const uint8_t *first = target->data + access.base;
  if (target->shadow == NULL || access.base + repeats->lowest + pattern->lowest < 0 ||
      access.base + repeats->highest + pattern->highest + pattern->bytes > (int64_t) target->bytes ||
      !(target->copy != NULL ? admit_from_buffer (block, target->copy, &access, repeats)
                             : admit_from_tile (block, target, &access, repeats)))
    return;

  if (target->copy != NULL)
    prefetch (block, head, first, pattern);
  if (block->checks != NULL)
    block->checks->busy[warp->index] |= warp->live;
  self->first = first;
  self->offset = head->offset;
  self->words = wg_pattern_find_words (pattern, head);
  memcpy (self->deltas, pattern->deltas, sizeof self->deltas);
}

WG_VECTORIZED void
wg_warp_run_plainly (WgBlock *block, WgWarp *self, const WgSegment *segment)
{
  WgFamily families[WG_MAX_FAMILIES];
  for (size_t i = 0; i < G_N_ELEMENTS (families); i++)
    families[i].first = NULL;
  uint8_t *registers = self->registers;

  for (const WgOp *op = segment->ops, *last = segment->last; op < last; op++) {
    if (op->kind == WG_OP_COMPUTE && op->overwrite != WG_OVERWRITE_NEVER) {
      op->compute (registers, &op->call);
      continue;
    }
    WgFamily *family = &families[op->family];
    if (op->repeats != NULL)
      open_family (family, block, self, op);
    if (op->n_terms > 0 && wg_sum_products (registers, op, families))
      op += WG_TERM_OPS * (size_t) op->n_terms - 1;
    else if (family->first != NULL)
      wg_warp_load_whole (self, op, wg_family_locate (family, op), family->deltas, family->words);
    else
      wg_warp_run_op (block, self, op, self->live);
  }
}
