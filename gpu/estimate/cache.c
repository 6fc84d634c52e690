/* An open hash table of lines. It is asked for every line of every access, which GHashTable is too slow for.
 */
#include "gpu/estimate/cache.h"

#define FEWEST_ENTRIES 4096

void
wg_cache_init (WgCache *self, uint32_t capacity)
{
  *self = (WgCache){ g_new0 (WgCacheLine, FEWEST_ENTRIES), FEWEST_ENTRIES, .capacity = capacity };
}

void
wg_cache_clear (WgCache *self)
{
  g_clear_pointer (&self->lines, g_free);
}

static WgCacheLine *
find_entry (const WgCache *self, uint64_t number)
{
  uint32_t at = (uint32_t) (number * 0x9E3779B97F4A7C15U >> 32) & (self->n_entries - 1);
  while (self->lines[at].number != number && self->lines[at].number != 0)
    at = (at + 1) & (self->n_entries - 1);
  return &self->lines[at];
}

/* Returns the old entries. */
static WgCacheLine *
replace_table (WgCache *self, uint32_t n_entries)
{
  WgCacheLine *old = self->lines;
  self->lines = g_new0 (WgCacheLine, n_entries);
  self->n_entries = n_entries;
  return old;
}

void
wg_cache_renew (WgCache *self, gboolean stays_warm)
{
  uint32_t n_old = self->n_entries;
  uint32_t n_entries = FEWEST_ENTRIES;
  while (n_entries < 2 * self->capacity)
    n_entries *= 2;

  g_autofree WgCacheLine *old = replace_table (self, n_entries);
  self->n_used = 0;
  for (const WgCacheLine *line = old; stays_warm && line < old + n_old; line++) {
    if (wg_cache_holds (self, line))
      *wg_cache_find (self, line->number) =
          (WgCacheLine){ line->number, line->array, line->l1_stamp, .sectors = line->sectors };
  }
}

WgCacheLine *
wg_cache_find (WgCache *self, uint64_t number)
{
  if (2 * self->n_used >= self->n_entries) {
    uint32_t n_old = self->n_entries;
    g_autofree WgCacheLine *old = replace_table (self, 4 * n_old);
    for (const WgCacheLine *line = old; line < old + n_old; line++) {
      if (line->number != 0)
        *find_entry (self, line->number) = *line;
    }
  }

  WgCacheLine *line = find_entry (self, number);
  self->n_used += line->number == 0;
  line->number = number;
  return line;
}
