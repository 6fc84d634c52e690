/* Which blocks and threads have used each element: to tell whether blocks interact, and for the maps. */
#include "gpu/engine/sim/memory/working-copy.h"

/* A claim is 0, or one block's position + 1 shifted left, with this bit if it wrote; or MANY_READERS. */
#define WRITTEN 1U
#define MANY_READERS (UINT32_MAX - 1)

/* Returns the claim as it now stands, or 0 if the block may not have it. */
static inline uint32_t
claim (_Atomic uint32_t *entry, uint32_t wanted)
{
  /* Guessing that it is free saves a fault on a page that was only read. */
  uint32_t held = wanted & WRITTEN ? 0 : atomic_load_explicit (entry, memory_order_relaxed);
  for (;;) {
    uint32_t next = held | wanted;
    if (held != 0 && (held ^ wanted) > WRITTEN) {
      if (next & WRITTEN)
        return 0;
      next = MANY_READERS;
    }
    if (next == held || atomic_compare_exchange_weak (entry, &held, next))
      return next;
  }
}

static inline uint64_t
first_element (const WgArrayCopy *copy, const WgAccess *access, uint32_t lane)
{
  return (uint64_t) (access->base + access->pattern->deltas[lane]) >> copy->element_bits;
}

static inline uint32_t
elements_a_lane (const WgArrayCopy *copy, const WgAccess *access)
{
  return MAX (1, access->pattern->bytes >> copy->element_bits);
}

static gboolean
claim_elements (WgArrayCopy *copy, WgAccess *access, uint64_t position)
{
  uint32_t wanted = (uint32_t) (position + 1) << 1 | (wg_access_kind_writes (access->kind) ? WRITTEN : 0);
  uint32_t count = elements_a_lane (copy, access);

  WG_FOR_EACH_LANE (lane, access->pattern->representatives) {
    _Atomic uint32_t *entries = &copy->claims[first_element (copy, access, lane)];
    uint32_t n_common = 0;
    for (uint32_t i = 0; i < count; i++) {
      uint32_t held = claim (&entries[i], wanted);
      if (held == 0)
        return FALSE;
      n_common += held == MANY_READERS;
    }
    /* A wide read that is only partly in common needs its stamps, and others must not be stamping there. */
    if (n_common != 0 && n_common != count)
      return FALSE;
    access->unwritable |= (uint32_t) (n_common != 0) << lane;
  }
  return TRUE;
}

static void
mark_pieces (WgArrayCopy *copy, const WgAccess *access)
{
  uint64_t first = (uint64_t) (access->base + access->pattern->lowest) >> copy->element_bits;
  uint64_t last = (uint64_t) (access->base + access->pattern->highest) >> copy->element_bits;
  for (uint64_t piece = first / WG_PIECE_ELEMENTS; piece <= last / WG_PIECE_ELEMENTS; piece++) {
    if (!copy->written_pieces[piece])
      copy->written_pieces[piece] = TRUE;
  }
}

/* Returns what the entry holds, or 0 if the thread has it now. @wanted may have the mark of a read. */
static inline WgWriter
take_element (WgWriter *entry, WgWriter wanted, gboolean is_likely_free)
{
  WgWriter held = is_likely_free ? 0 : __atomic_load_n (entry, __ATOMIC_RELAXED);
  if (held == 0 &&
      __atomic_compare_exchange_n (entry, &held, wanted, FALSE, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    return 0;
  if ((held ^ wanted) & ~WG_ONLY_READ)
    return held;
  __atomic_store_n (entry, held & wanted, __ATOMIC_RELAXED);
  return 0;
}

/* Mostly each element is one thread's own, and then nothing can race. The writer map alone shows that, at a
 * fifth of the memory of stamps. */
static gboolean
take_elements (WgArrayCopy *copy, const WgAccess *access, uint64_t block, WgPlan *plan)
{
  uint32_t count = elements_a_lane (copy, access);
  gboolean writes = access->kind == WG_ACCESS_STORE;
  gboolean watches_reads = copy->has_owners && copy->shadow.starts_unwritten;
  if (wg_access_kind_is_atomic (access->kind) || (copy->has_owners && access->traits.is_strong) ||
      (watches_reads && access->pattern->bytes >> copy->element_bits == 0))
    return FALSE;

  if (writes)
    mark_pieces (copy, access);
  WG_FOR_EACH_LANE (lane, access->pattern->lanes) {
    uint64_t first = first_element (copy, access, lane);
    WgWriter *entries = &copy->writers[first];
    if (!writes && !copy->marked_runs[first / WG_MARKED_RUN])
      copy->marked_runs[first / WG_MARKED_RUN] = TRUE;
    WgWriter wanted =
        wg_writer_make (block, access->warp * WG_WARP_LANES + lane) | (writes ? 0 : WG_ONLY_READ);
    for (uint32_t i = 0; i < count; i++) {
      if (watches_reads && !writes && __atomic_load_n (&entries[i], __ATOMIC_RELAXED) == 0)
        return FALSE;
      /* Guessing that it is free saves a fault on a page that was only read. */
      WgWriter held = take_element (&entries[i], wanted, lane == 0 && i == 0);
      if (held == 0)
        continue;
      /* The next attempt would only get as far as this, and learn the same. */
      if (wg_writer_block (held & ~WG_ONLY_READ) != block && !(held & wanted & WG_ONLY_READ))
        plan->in_order = TRUE;
      return FALSE;
    }
  }
  return TRUE;
}

void
wg_array_copy_forget_readers (WgArrayCopy *self, uint64_t n_elements)
{
  const uint8_t *runs = (const uint8_t *) self->marked_runs;
  const uint8_t *last = runs + n_elements / WG_MARKED_RUN;
  for (const uint8_t *run = runs;
       run <= last && (run = memchr (run, TRUE, (size_t) (last - run) + 1)) != NULL; run++) {
    uint64_t first = (uint64_t) (run - runs) * WG_MARKED_RUN;
    uint64_t end = MIN (first + WG_MARKED_RUN, n_elements);
    for (WgWriter *entry = self->writers + first; entry < self->writers + end; entry++)
      *entry = *entry & WG_ONLY_READ ? 0 : *entry;
  }
}

/* Whether the array still has only one kind of use. Of two workers that add different ones, one sees both. */
static gboolean
keeps_to_one_use (WgArrayCopy *copy, uint32_t use, WgArrayPlan *plan)
{
  uint32_t uses = copy->uses & use ? copy->uses : atomic_fetch_or (&copy->uses, use) | use;
  if (uses == use && (use != WG_USED_BY_LOADS || !copy->shadow.starts_unwritten))
    return TRUE;
  if (uses & WG_USED_BY_LOADS)
    plan->is_mixed = TRUE;
  if (uses & WG_USED_BY_UPDATES)
    plan->tracks_writes = TRUE;
  return FALSE;
}

gboolean
wg_working_copy_admit (WgWorkingCopy *self, WgAccess *access, const WgFindingLog *log, WgPlan *plan)
{
  WgArrayCopy *copy = &self->arrays[access->array];
  if (!copy->shadow.tracks_reads && !copy->has_owners) {
    uint32_t use = access->waits                          ? WG_USED_BY_UPDATES
                   : wg_access_kind_writes (access->kind) ? WG_USED_BY_STORES
                                                          : WG_USED_BY_LOADS;
    if (!keeps_to_one_use (copy, use, &plan->arrays[access->array]))
      return FALSE;
    if (use != WG_USED_BY_STORES)
      return TRUE;
  }

  if (!copy->shadow.tracks_writes) {
    if (take_elements (copy, access, log->block, plan))
      return TRUE;
    plan->arrays[access->array].tracks_writes = TRUE;
    return FALSE;
  }

  if (self->maps.blocks_interact || claim_elements (copy, access, log->position))
    return TRUE;
  plan->in_order = TRUE;
  return FALSE;
}

void
wg_working_copy_record (WgWorkingCopy *self, const WgAccess *access, uint64_t block)
{
  WgArrayCopy *copy = &self->arrays[access->array];
  gboolean writes = wg_access_kind_writes (access->kind);
  uint32_t count = elements_a_lane (copy, access);
  if (writes && (copy->shadow.tracks_writes || access->waits))
    mark_pieces (copy, access);
  if (writes && !copy->shadow.tracks_writes)
    return; /* It was entered when it was admitted, or will be when it is made. */

  WG_FOR_EACH_LANE (lane, access->pattern->lanes) {
    uint64_t first = first_element (copy, access, lane);
    if (writes)
      wg_array_copy_add_writer (copy, first << copy->element_bits, access->pattern->bytes,
                                wg_writer_make (block, access->warp * WG_WARP_LANES + lane));
    for (uint64_t element = first; !writes && element < first + count; element++)
      atomic_fetch_add_explicit (&copy->reads[element], 1, memory_order_relaxed);
  }
}
