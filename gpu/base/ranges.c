/* Searches and combines sets of bytes. */
#include "gpu/base/ranges.h"

static WgRange
get (const WgRanges *self, guint index)
{
  return g_array_index (self, WgRange, index);
}

WgRanges *
wg_ranges_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (WgRange));
}

void
wg_ranges_append (WgRanges *self, WgRange range)
{
  if (self->len > 0 && get (self, self->len - 1).end == range.start)
    g_array_index (self, WgRange, self->len - 1).end = range.end;
  else if (range.start < range.end)
    g_array_append_val (self, range);
}

/* The index of the first range that ends after @offset, or the length. */
static guint
find_after (const WgRanges *self, uint64_t offset)
{
  guint low = 0;
  for (guint high = self->len; low < high;) {
    guint middle = low + (high - low) / 2;
    if (get (self, middle).end <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

gboolean
wg_ranges_meet (const WgRanges *self, WgRange range, uint64_t *offset)
{
  guint index = find_after (self, range.start);
  if (index == self->len || MAX (get (self, index).start, range.start) >= range.end)
    return FALSE;
  *offset = MAX (get (self, index).start, range.start);
  return TRUE;
}

gboolean
wg_ranges_overlap (const WgRanges *self, const WgRanges *other, uint64_t *offset)
{
  if (other->len > self->len)
    return wg_ranges_overlap (other, self, offset);
  for (guint i = 0; i < other->len; i++) {
    if (wg_ranges_meet (self, get (other, i), offset))
      return TRUE;
  }
  return FALSE;
}

void
wg_ranges_narrow_gap (const WgRanges *self, uint64_t offset, WgRange *gap)
{
  guint index = find_after (self, offset);
  if (index > 0)
    gap->start = MAX (gap->start, get (self, index - 1).end);
  if (index < self->len)
    gap->end = MIN (gap->end, get (self, index).start);
}

void
wg_ranges_subtract (WgRanges **self, const WgRanges *other)
{
  uint64_t offset = 0;
  if (!wg_ranges_overlap (*self, other, &offset))
    return;

  g_autoptr (WgRanges) whole = *self;
  *self = wg_ranges_new ();
  for (guint i = 0; i < whole->len; i++) {
    WgRange rest = get (whole, i);
    for (guint j = find_after (other, rest.start); j < other->len && get (other, j).start < rest.end; j++) {
      wg_ranges_append (*self, (WgRange){ rest.start, MAX (get (other, j).start, rest.start) });
      rest.start = MIN (get (other, j).end, rest.end);
    }
    wg_ranges_append (*self, rest);
  }
}
