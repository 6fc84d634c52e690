/* How long some work has yet to run, from how fast its progress grows. */
#pragma once

#include <stdint.h>

/* It starts as all zeros. */
typedef struct {
  int64_t first_us;
  double first_fraction;
  int64_t latest_us;
  double latest_fraction;
} WgPace;

/* A @fraction that is not above 0 says nothing. Work that has begun again is timed afresh. */
void wg_pace_note (WgPace *self, int64_t now_us, double fraction);
/* For how long it has been watched. */
double wg_pace_get_watched_s (const WgPace *self);
/* 0 while there is nothing to go by. */
double wg_pace_get_left_s (const WgPace *self);
