/* The simulator's address space. */
#include "gpu/engine/sim/memory/layout.h"

#define RESERVED_SHARED_BYTES 1024
#define PARAMETER_STEP ((uint64_t) 1 << 26)

static void
add_place (WgLayout *self, WgPlace described)
{
  WgPlace *place = &self->places[self->n_places++];
  *place = described;
  if (place->variable != NULL)
    g_hash_table_insert (self->by_variable, (void *) place->variable, place);
  if (place->space != WG_SPACE_SHARED)
    g_ptr_array_add (self->by_address, place);
}

static void
spread_shared_places (WgLayout *self)
{
  uint32_t n_shared = 0;
  for (uint32_t i = 0; i < self->n_places; i++)
    n_shared += self->places[i].space == WG_SPACE_SHARED;

  /* They stay below 2^31, so it does not matter how a kernel widens their addresses. */
  self->shared_shift = 31 - g_bit_storage (n_shared);
  uint32_t n_parts = 1U << (32 - self->shared_shift);
  self->shared_places = g_new (uint32_t, n_parts);
  for (uint32_t part = 0; part < n_parts; part++)
    self->shared_places[part] = WG_NO_PLACE;

  WgPlace *dynamic = NULL;
  for (uint32_t i = 0, part = 1; i < self->n_places; i++) {
    WgPlace *place = &self->places[i];
    if (place->space != WG_SPACE_SHARED)
      continue;

    gboolean is_dynamic = place->variable != NULL && place->variable->is_extern;
    if (is_dynamic && dynamic != NULL) {
      /* All extern arrays are the same bytes, so the first stands for them. */
      g_hash_table_insert (self->by_variable, (void *) place->variable, dynamic);
      place->bytes = 0;
      continue;
    }
    if (is_dynamic)
      dynamic = place;

    uint32_t real_offset = i < self->launch->n_arrays ? self->launch->arrays[i].shared_offset : 0;
    place->address = WG_SHARED_WINDOW + ((uint64_t) part << self->shared_shift) + real_offset;
    place->shared_start = self->shared_bytes;
    self->shared_bytes += (uint32_t) (place->bytes / WG_CACHE_LINE_BYTES + 1) * WG_CACHE_LINE_BYTES;
    self->shared_places[part++] = i;
  }
}

static int
compare_addresses (const void *first, const void *second)
{
  const WgPlace *a = *(const WgPlace *const *) first;
  const WgPlace *b = *(const WgPlace *const *) second;
  return (a->address > b->address) - (a->address < b->address);
}

WgLayout *
wg_layout_new (WgLaunch *launch)
{
  const WgPtxFunction *entry = launch->kernel->entry;
  WgLayout *self = g_atomic_rc_box_new0 (WgLayout);
  self->launch = wg_launch_ref (launch);
  self->by_variable = g_hash_table_new (NULL, NULL);
  self->by_address = g_ptr_array_new ();
  self->places = g_new (WgPlace, launch->n_arrays + entry->n_parameters + 2);

  for (const WgLaunchArray *array = launch->arrays; self->n_places < launch->n_arrays; array++)
    add_place (self, (WgPlace){ array->array.space, array->address, array->array.bytes,
                                .variable = array->variable });
  for (uint32_t i = 0; i < entry->n_parameters; i++)
    add_place (self, (WgPlace){ WG_SPACE_PARAMETER, WG_PARAMETER_WINDOW + i * PARAMETER_STEP,
                                entry->parameters[i]->bytes, .variable = entry->parameters[i],
                                .value = launch->parameters[i].value });
  self->reserved_shared = self->n_places;
  add_place (self, (WgPlace){ WG_SPACE_SHARED, .bytes = RESERVED_SHARED_BYTES });

  static const uint8_t fresh_barrier[WG_CACHE_LINE_BYTES];
  if (launch->is_cooperative)
    add_place (self, (WgPlace){ WG_SPACE_GLOBAL, WG_GRID_BARRIER_ADDRESS, sizeof fresh_barrier,
                                .value = fresh_barrier });

  spread_shared_places (self);
  g_ptr_array_sort (self->by_address, compare_addresses);
  return self;
}

WgLayout *
wg_layout_ref (WgLayout *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (WgLayout *self)
{
  wg_launch_unref (self->launch);
  g_hash_table_unref (self->by_variable);
  g_ptr_array_unref (self->by_address);
  g_free (self->shared_places);
  g_free (self->places);
}

void
wg_layout_unref (WgLayout *self)
{
  g_atomic_rc_box_release_full (self, (GDestroyNotify) clear);
}

const WgPlace *
wg_layout_find_variable (const WgLayout *self, const WgPtxVariable *variable)
{
  return g_hash_table_lookup (self->by_variable, variable);
}

uint64_t
wg_place_get_own_address (const WgPlace *place)
{
  return place->space == WG_SPACE_SHARED ? place->address - WG_SHARED_WINDOW : place->address;
}

uint32_t
wg_layout_find_address (const WgLayout *self, uint64_t address)
{
  if (wg_address_is_in (address, WG_SHARED_WINDOW))
    return self->shared_places[((uint32_t) address + (1U << (self->shared_shift - 1))) >> self->shared_shift];
  if (wg_address_is_in (address, WG_LOCAL_WINDOW))
    return WG_NO_PLACE;

  const WgPlace *const *places = (const WgPlace *const *) self->by_address->pdata;
  guint after = 0;
  for (guint end = self->by_address->len; after < end;) {
    guint middle = (after + end) / 2;
    if (places[middle]->address <= address)
      after = middle + 1;
    else
      end = middle;
  }

  uint32_t nearest = WG_NO_PLACE;
  uint64_t least = WG_FARTHEST_OVERRUN;
  for (guint i = MAX (after, 1) - 1; i < MIN (after + 1, self->by_address->len); i++) {
    if (wg_address_distance (address, places[i]->address, places[i]->bytes) < least) {
      least = wg_address_distance (address, places[i]->address, places[i]->bytes);
      nearest = (uint32_t) (places[i] - self->places);
    }
  }
  return nearest;
}
