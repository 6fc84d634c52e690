/* Small sets of the effects that a value comes from. */
#include "gpu/inspect/recorder.h"

void
wg_sources_add (WgSources *self, const WgSources *more, uint32_t lanes)
{
  for (const WgDependency *item = more->items; item < more->items + more->count; item++) {
    uint32_t place = 0;
    while (place < self->count && self->items[place].effect != item->effect)
      place++;
    if ((item->lanes & lanes) == 0 || place == WG_MAX_DEPENDENCIES)
      continue;
    if (place == self->count)
      self->items[self->count++] = (WgDependency){ item->effect };
    self->items[place].lanes |= item->lanes & lanes;
  }
}

void
wg_sources_replace (WgSources *self, const WgSources *with, uint32_t lanes)
{
  uint32_t n_kept = 0;
  for (uint32_t i = 0; i < self->count; i++) {
    self->items[i].lanes &= ~lanes;
    if (self->items[i].lanes != 0)
      self->items[n_kept++] = self->items[i];
  }

  self->count = n_kept;
  self->copy_of = n_kept == 0 || self->copy_of == with->copy_of ? with->copy_of : NULL;
  self->defined = (self->defined & ~lanes) | (with->defined & lanes);
  wg_sources_add (self, with, lanes);
}
