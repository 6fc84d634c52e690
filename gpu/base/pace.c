/* Forecasts from the first report of progress, so that what came before the work does not count. */
#include "gpu/base/pace.h"

#include <glib.h>

void
wg_pace_note (WgPace *self, int64_t now_us, double fraction)
{
  if (fraction <= 0)
    return;
  /* Progress is itself a guess, and may slip back a little without a new start. */
  if (self->first_fraction == 0 || fraction < self->latest_fraction / 2) {
    self->first_us = now_us;
    self->first_fraction = fraction;
  }
  self->latest_us = now_us;
  self->latest_fraction = fraction;
}

double
wg_pace_get_watched_s (const WgPace *self)
{
  return (double) (self->latest_us - self->first_us) / G_USEC_PER_SEC;
}

double
wg_pace_get_left_s (const WgPace *self)
{
  double done = self->latest_fraction - self->first_fraction;
  return done > 0 ? wg_pace_get_watched_s (self) * (1 - self->latest_fraction) / done : 0;
}
