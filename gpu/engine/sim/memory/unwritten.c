/* The bytes of global memory that hold no value: before a launch, and after it. */
#include "gpu/engine/sim/memory/working-copy.h"

/* Lanes that are this near each other are first tried all at once. */
#define NEAR_BYTES 1024
/* This many runs of undefined bytes in an array get a finding each. The rest share the last one. */
#define MAX_DESCRIBED_RUNS 64

gboolean
wg_array_copy_starts_unwritten (const WgArrayCopy *self, uint64_t offset, uint64_t bytes)
{
  return self->has_unwritten && (self->initial->fill == WG_FILL_OUT ||
                                 wg_contents_count_unwritten (self->initial->contents, offset, bytes) > 0);
}

gboolean
wg_array_copy_reads_unwritten (const WgArrayCopy *self, const WgAccess *access)
{
  const WgPattern *pattern = access->pattern;
  uint64_t span = (uint64_t) ((int64_t) pattern->highest - pattern->lowest) + pattern->bytes;
  if (!wg_access_kind_reads (access->kind) ||
      (span <= NEAR_BYTES &&
       !wg_array_copy_starts_unwritten (self, (uint64_t) (access->base + pattern->lowest), span)))
    return FALSE;

  /* The mark of a read makes an entry of the writer map negative. */
  uint32_t step = MIN (1U << self->element_bits, pattern->bytes);
  WG_FOR_EACH_LANE (lane, pattern->representatives) {
    for (uint32_t at = 0; at < pattern->bytes; at += step) {
      uint64_t offset = (uint64_t) (access->base + pattern->deltas[lane]) + at;
      gboolean is_used = (~(uint32_t) access->traits.unused_bytes >> at & ((1U << step) - 1)) != 0;
      if (is_used && wg_array_copy_starts_unwritten (self, offset, step) &&
          (int64_t) __atomic_load_n (&self->writers[offset >> self->element_bits], __ATOMIC_RELAXED) <= 0)
        return TRUE;
    }
  }
  return FALSE;
}

static WgCause
get_cause (const WgArrayCopy *copy, uint64_t offset)
{
  return copy->definedness.causes[offset / WG_CAUSE_BYTES];
}

static gboolean
is_left_over (const WgWorkingCopy *self, uint32_t array, uint64_t offset)
{
  const WgArrayCopy *copy = &self->arrays[array];
  return (uint8_t) copy->definedness.bytes[offset] != 0 && get_cause (copy, offset).kind != WG_CAUSE_NONE &&
         get_cause (copy, offset).kind != WG_CAUSE_OVERFLOW &&
         !wg_launch_is_padding (self->layout->launch, array, offset);
}

/* The next run of undefined bytes from @offset on. It is empty if there is none. */
static WgRange
find_run (const WgWorkingCopy *self, uint32_t array, uint64_t offset)
{
  const WgArrayCopy *copy = &self->arrays[array];
  uint64_t piece_bytes = (uint64_t) WG_PIECE_ELEMENTS << copy->element_bits;
  uint64_t bytes = self->layout->launch->arrays[array].array.bytes;

  while (offset < bytes && !is_left_over (self, array, offset))
    offset += offset % piece_bytes == 0 && !copy->written_pieces[offset / piece_bytes] ? piece_bytes : 1;
  WgRange run = { offset, offset };
  while (run.end < bytes && is_left_over (self, array, run.end))
    run.end++;
  return run;
}

static void
clear_leftover (void *leftover)
{
  g_free (((WgLeftover *) leftover)->finding.message);
  g_array_unref (((WgLeftover *) leftover)->ranges);
}

static void
list_array_leftovers (WgWorkingCopy *self, const WgFindingLog *log, uint32_t array)
{
  GArray *leftovers = self->maps.leftovers;
  guint most = leftovers->len + MAX_DESCRIBED_RUNS;
  for (WgRange run = find_run (self, array, 0); run.start < run.end; run = find_run (self, array, run.end)) {
    WgCause cause = get_cause (&self->arrays[array], run.start);
    if (leftovers->len < most)
      g_array_append_vals (
          leftovers,
          &(WgLeftover){ array, wg_ranges_new (), cause.is_computed,
                         wg_undefined_describe_result (log, cause, array, (int64_t) run.start) },
          1);
    wg_ranges_append (g_array_index (leftovers, WgLeftover, leftovers->len - 1).ranges, run);
  }
}

void
wg_working_copy_list_leftovers (WgWorkingCopy *self, const WgFindingLog *log)
{
  self->maps.leftovers = g_array_new (FALSE, FALSE, sizeof (WgLeftover));
  g_array_set_clear_func (self->maps.leftovers, clear_leftover);

  for (uint32_t i = 0; i < self->layout->launch->n_arrays; i++) {
    if (self->arrays[i].holds_undefined)
      list_array_leftovers (self, log, i);
  }
}

void
wg_working_copy_flag_undefined (WgMaps *maps, uint32_t array, uint64_t offset, uint64_t bytes, uint8_t *flags)
{
  const WgArrayCopy *copy = &((WgWorkingCopy *) maps)->arrays[array];
  for (uint64_t i = 0; copy->holds_undefined && i < bytes; i++) {
    uint8_t bits = (uint8_t) copy->definedness.bytes[offset + i];
    flags[i] |= bits == UINT8_MAX || (bits != 0 && get_cause (copy, offset + i).is_computed);
  }
}
