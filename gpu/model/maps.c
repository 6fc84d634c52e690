/* The calls that both engines' maps answer. */
#include "gpu/model/maps.h"

void
wg_maps_init (WgMaps *self, const WgMapsClass *engine)
{
  self->engine = engine;
  g_atomic_ref_count_init (&self->references);
}

WgMaps *
wg_maps_ref (WgMaps *self)
{
  g_atomic_ref_count_inc (&self->references);
  return self;
}

void
wg_maps_unref (WgMaps *self)
{
  if (!g_atomic_ref_count_dec (&self->references))
    return;
  g_clear_pointer (&self->leftovers, g_array_unref);
  g_clear_pointer (&self->heap, wg_heap_unref);
  g_clear_pointer (&self->children, g_array_unref);
  g_clear_pointer (&self->simulated, wg_maps_unref);
  self->engine->free (self);
}

WgMaps *
wg_maps_get_checked (WgMaps *self)
{
  return self->simulated != NULL ? self->simulated : self;
}

gboolean
wg_maps_read (WgMaps *self, WgMap map, WgRegion region, void *destination, GError **error)
{
  return self->engine->read (self, map, region, destination, error);
}

gboolean
wg_maps_is_untouched (WgMaps *self, WgRegion region)
{
  return self->engine->is_untouched != NULL && self->engine->is_untouched (self, region);
}

gboolean
wg_maps_paint (WgMaps *self, const WgLayer *layer, uint32_t *pixels, GError **error)
{
  return self->engine->paint (self, layer, pixels, error);
}
