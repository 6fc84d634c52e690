/* A launch's global and constant memory, filled page by page. */
#include "gpu/engine/sim/memory/working-copy.h"

#include "gpu/base/pages.h"
#include "gpu/engine/checks/fences.h"

#define SMALL_ARRAY_BYTES (256U << 10)
/* A grid that has a thread for every so many bytes of an array is likely to use it all. */
#define DENSE_BYTES_A_THREAD 256

void
wg_plan_init (WgPlan *self, const WgLaunch *launch)
{
  *self = (WgPlan){ .arrays = g_new0 (WgArrayPlan, launch->n_arrays) };
  const WgReach *reach = launch->kernel->reach;
  self->in_order = reach->uses_heap || (reach->uses_grid_barrier && launch->is_cooperative);
  for (uint32_t i = 0; i < launch->n_arrays; i++) {
    /* A granule must not straddle an aligned access, wherever a shared array starts. */
    uint32_t sizes = wg_element_bytes (launch->arrays[i].array.element) | launch->arrays[i].shared_offset;
    self->arrays[i].granule_bytes = 1U << wg_log2 (sizes);
  }
}

void
wg_plan_watch_small_arrays (WgPlan *self, const WgLaunch *launch)
{
  for (uint32_t i = 0; i < launch->n_arrays; i++)
    if (launch->arrays[i].array.bytes <= SMALL_ARRAY_BYTES &&
        launch->arrays[i].array.space == WG_SPACE_GLOBAL)
      self->arrays[i].is_mixed = self->arrays[i].tracks_writes = TRUE;
}

void
wg_plan_clear (WgPlan *self)
{
  g_clear_pointer (&self->arrays, g_free);
}

static gboolean
set_up_data (WgWorkingCopy *self, uint32_t index, GError **error)
{
  const WgPlace *place = &self->layout->places[index];
  WgArrayCopy *copy = &self->arrays[index];
  copy->data = wg_pages_reserve (place->bytes, 1, error);
  if (copy->data == NULL)
    return FALSE;
  if (place->value != NULL) {
    memcpy (copy->data, place->value, place->bytes);
    return TRUE;
  }

  const WgLaunchArray *source = &self->layout->launch->arrays[index];
  if (source->initial.fill == WG_FILL_ZEROS || source->initial.fill == WG_FILL_OUT)
    return TRUE;
  copy->source = source;
  copy->n_empty = (place->bytes + WG_PAGE_BYTES - 1) / WG_PAGE_BYTES;
  copy->pages = wg_pages_reserve (copy->n_empty, sizeof *copy->pages, error);
  return copy->pages != NULL;
}

/* Only the tables that the plan needs are reserved, since even addresses are rationed under “ulimit -v”. */
static gboolean
set_up_maps (WgWorkingCopy *self, uint32_t index, const WgPlan *plan, GError **error)
{
  const WgLaunchArray *array = &self->layout->launch->arrays[index];
  const WgArrayPlan *wanted = &plan->arrays[index];
  WgArrayCopy *copy = &self->arrays[index];
  copy->element_bits = wg_log2 (wg_element_bytes (array->array.element));
  copy->shadow.tracks_reads = wanted->is_mixed && wanted->tracks_writes;
  copy->shadow.tracks_writes = wanted->tracks_writes;
  copy->has_owners = wanted->is_mixed && !wanted->tracks_writes;
  copy->shadow.starts_unwritten = array->initial.fill == WG_FILL_OUT && !plan->follows_values;
  copy->shadow.keeps_all_reads = plan->keeps_all_reads;

  copy->initial = &array->initial;
  gboolean is_partly_written = array->initial.fill == WG_FILL_CONTENTS && plan->is_checked &&
                               wg_contents_has_unwritten (array->initial.contents, 0, array->array.bytes);
  copy->has_unwritten = is_partly_written || array->initial.fill == WG_FILL_OUT;
  copy->watches_unwritten = is_partly_written && !plan->follows_values;
  copy->lets_updates_wait = !wanted->is_mixed && !wanted->tracks_writes && !copy->has_unwritten;
  if (plan->follows_values && !wg_definedness_reserve (&copy->definedness, array->array.bytes, error))
    return FALSE;

  uint64_t count = plan->is_final ? 0 : (array->array.bytes >> copy->element_bits) + 1;
  gboolean needs_claims = copy->shadow.tracks_writes && !plan->in_order;
  copy->written_pieces =
      wg_pages_reserve (count / WG_PIECE_ELEMENTS + 1, sizeof *copy->written_pieces, error);
  if (copy->written_pieces != NULL)
    copy->writers = wg_pages_reserve (count, sizeof *copy->writers, error);
  if (copy->writers != NULL)
    copy->marked_runs = wg_pages_reserve (count / WG_MARKED_RUN + 1, sizeof *copy->marked_runs, error);
  if (copy->marked_runs != NULL)
    copy->claims = wg_pages_reserve (needs_claims ? count : 0, sizeof *copy->claims, error);
  if (copy->claims != NULL)
    copy->reads = wg_pages_reserve (plan->count_reads ? count : 0, sizeof *copy->reads, error);
  return copy->reads != NULL && wg_shadow_reserve (&copy->shadow, array->array.bytes, wanted->granule_bytes,
                                                   plan->has_atomics, error);
}

WgWorkingCopy *
wg_working_copy_new (WgLayout *layout, const WgPlan *plan, GError **error)
{
  WgWorkingCopy *self = g_new0 (WgWorkingCopy, 1);
  wg_maps_init (&self->maps, &wg_working_copy_maps_class);
  self->maps.has_reads = plan->count_reads;
  self->layout = wg_layout_ref (layout);
  self->maps.blocks_interact = plan->in_order;
  self->signals = plan->in_order ? wg_signals_new () : NULL;
  self->arrays = g_new0 (WgArrayCopy, layout->n_places);
  if (layout->launch->heap != NULL && layout->launch->kernel->reach->uses_heap) {
    self->maps.heap = wg_heap_copy (layout->launch->heap);
    self->maps.children = g_array_new (FALSE, FALSE, sizeof (WgChildLaunch));
  }

  for (uint32_t i = 0; i < layout->n_places; i++) {
    if (layout->places[i].space == WG_SPACE_SHARED)
      continue;
    if (!set_up_data (self, i, error) ||
        (i < layout->launch->n_arrays && !set_up_maps (self, i, plan, error))) {
      wg_working_copy_unref (self);
      return NULL;
    }
    double n_threads =
        (double) wg_dim3_volume (layout->launch->grid) * (double) wg_dim3_volume (layout->launch->block);
    if (plan->runs_all && (double) layout->places[i].bytes <= DENSE_BYTES_A_THREAD * n_threads)
      wg_pages_make_huge (self->arrays[i].data);
  }
  return self;
}

static void
drop_shadows (WgWorkingCopy *self)
{
  g_clear_pointer (&self->signals, g_hash_table_unref);
  for (uint32_t i = 0; i < self->layout->n_places; i++) {
    wg_shadow_clear (&self->arrays[i].shadow);
    wg_pages_release ((void *) g_steal_pointer (&self->arrays[i].claims));
  }
}

void
wg_working_copy_finish (WgWorkingCopy *self)
{
  drop_shadows (self);
  self->maps.has_deadlock = self->has_deadlock;
  for (uint32_t i = 0; i < self->layout->launch->n_arrays; i++) {
    WgArrayCopy *copy = &self->arrays[i];
    self->maps.blocks_interact |= (copy->uses & WG_USED_BY_UPDATES) != 0;
    if (copy->has_owners)
      wg_array_copy_forget_readers (copy, self->layout->places[i].bytes >> copy->element_bits);
  }
}

void
wg_working_copy_unref (WgWorkingCopy *self)
{
  wg_maps_unref (&self->maps);
}

void
wg_working_copy_free (WgWorkingCopy *self)
{
  drop_shadows (self);
  for (uint32_t i = 0; i < self->layout->n_places; i++) {
    WgArrayCopy *copy = &self->arrays[i];
    wg_definedness_release (&copy->definedness);
    wg_pages_release (copy->data);
    wg_pages_release ((void *) copy->pages);
    wg_pages_release (copy->writers);
    wg_pages_release ((void *) copy->marked_runs);
    wg_pages_release ((void *) copy->written_pieces);
    wg_pages_release ((void *) copy->reads);
  }
  g_free (self->arrays);
  wg_layout_unref (self->layout);
  g_free (self);
}

static void
fill_page (WgArrayCopy *self, uint64_t page)
{
  uint8_t expected = WG_PAGE_EMPTY;
  if (!atomic_compare_exchange_strong (&self->pages[page], &expected, WG_PAGE_FILLING)) {
    while (self->pages[page] != WG_PAGE_FULL)
      g_thread_yield ();
    return;
  }

  uint64_t start = page * WG_PAGE_BYTES;
  uint64_t bytes = MIN (WG_PAGE_BYTES, self->source->array.bytes - start);
  wg_initial_values_read (&self->source->initial, self->source->array.element, start >> self->element_bits,
                          bytes >> self->element_bits, self->data + start);
  self->pages[page] = WG_PAGE_FULL;
  self->n_empty--;
}

void
wg_array_copy_fill (WgArrayCopy *self, uint64_t first_byte, uint64_t last_byte)
{
  for (uint64_t page = first_byte / WG_PAGE_BYTES; page <= last_byte / WG_PAGE_BYTES; page++) {
    if (!wg_array_copy_has_page (self, page))
      fill_page (self, page);
  }
}

void
wg_array_copy_fill_for (WgArrayCopy *self, const WgAccess *access)
{
  const WgPattern *pattern = access->pattern;
  if (pattern->highest - pattern->lowest < 4 * WG_PAGE_BYTES) {
    wg_array_copy_fill (self, (uint64_t) (access->base + pattern->lowest),
                        (uint64_t) (access->base + pattern->highest));
    return;
  }
  uint64_t latest = UINT64_MAX;
  WG_FOR_EACH_LANE (lane, pattern->representatives) {
    uint64_t page = (uint64_t) (access->base + pattern->deltas[lane]) / WG_PAGE_BYTES;
    if (page != latest && !wg_array_copy_has_page (self, page))
      fill_page (self, page);
    latest = page;
  }
}
