/* Chooses the rows or columns to show, and where each goes. */
#include "ui/views/memory/ruler.h"

#include <string.h>

static int64_t
gap_before (const WgRuler *self, uint32_t part)
{
  return self->parts[part].first - self->parts[part - 1].end;
}

static void
close_gaps (WgRuler *self, int64_t longest)
{
  uint32_t kept = 0;

  for (uint32_t i = 1; i < self->n_parts; i++)
    if (self->parts[i].first - self->parts[kept].end <= longest)
      self->parts[kept].end = MAX (self->parts[kept].end, self->parts[i].end);
    else
      self->parts[++kept] = self->parts[i];
  self->n_parts = kept + 1;
}

void
wg_ruler_add (WgRuler *self, int64_t first, int64_t end)
{
  uint32_t i = 0;

  g_assert (self->n_parts < G_N_ELEMENTS (self->parts));
  while (i < self->n_parts && self->parts[i].first < first)
    i++;
  memmove (self->parts + i + 1, self->parts + i, (self->n_parts - i) * sizeof self->parts[0]);
  self->parts[i] = (WgRulerPart){ first, end };
  self->n_parts++;
  close_gaps (self, 0);
}

void
wg_ruler_join (WgRuler *self, float length)
{
  while (self->n_parts > 1) {
    WgRuler joined = *self;
    int64_t shortest = INT64_MAX;

    for (uint32_t i = 1; i < self->n_parts; i++)
      shortest = MIN (shortest, gap_before (self, i));
    /* Equal gaps close together, so that an even stride looks even. */
    close_gaps (&joined, shortest);
    if (wg_ruler_length (&joined) > length)
      return;
    *self = joined;
  }
}

/* One part becomes a page. Pages start at multiples of their length where they can, so that the matrix holds
 * still while one access after another moves across it. */
static void
widen_to_page (WgRuler *self, int64_t length)
{
  WgRulerPart *part = &self->parts[0];
  int64_t first = part->first / length * length;

  if (first + length < part->end)
    first = (part->first + part->end - length + 1) / 2;
  first = CLAMP (first, 0, self->extent - length);
  *part = (WgRulerPart){ first, first + length };
}

void
wg_ruler_widen (WgRuler *self, float length)
{
  /* It makes up for the rounding of a length that was meant to be whole. */
  const float slack = 0.01F;

  length += slack;
  wg_ruler_join (self, length);
  if (wg_ruler_length (self) >= length)
    return;
  if (self->n_parts == 1) {
    widen_to_page (self, MIN ((int64_t) length, self->extent));
    return;
  }

  /* A part at the matrix's edge grows on one side only. */
  int64_t n_sides = 2 * (int64_t) self->n_parts - (self->parts[0].first == 0) -
                    (self->parts[self->n_parts - 1].end == self->extent);
  int64_t margin = (int64_t) (length - wg_ruler_length (self)) / n_sides;
  for (uint32_t i = 0; i < self->n_parts; i++)
    self->parts[i] = (WgRulerPart){ MAX (self->parts[i].first - margin, 0),
                                    MIN (self->parts[i].end + margin, self->extent) };
  close_gaps (self, 0);
}

float
wg_ruler_place (const WgRuler *self, int64_t index)
{
  float place = 0;
  uint32_t i = 0;

  for (; index >= self->parts[i].end; i++)
    place += (float) (self->parts[i].end - self->parts[i].first) + WG_RULER_BREAK;
  return place + (float) (index - self->parts[i].first);
}

float
wg_ruler_length (const WgRuler *self)
{
  return wg_ruler_place (self, self->parts[self->n_parts - 1].end - 1) + 1;
}
