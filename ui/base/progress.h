/* How slow work tells how far it has come. */
#pragma once

#include <stddef.h>

/* All zeros tells nobody. */
typedef struct {
  void (*report) (double fraction, void *user_data); /* called on the thread that does the work */
  void *user_data;
  double skipped_before; /* the shares of the whole work that lie before and after this part of it */
  double skipped_after;
} WgProgress;

/* @fraction is of this part, from 0 to 1. */
static inline void
wg_progress_report (WgProgress self, double fraction)
{
  if (self.report != NULL)
    self.report (self.skipped_before + fraction * (1 - self.skipped_before - self.skipped_after),
                 self.user_data);
}

/* For the one at @index of @count equal parts of the work. */
static inline WgProgress
wg_progress_part (WgProgress self, size_t index, size_t count)
{
  double share = (1 - self.skipped_before - self.skipped_after) / (double) count;

  self.skipped_before += share * (double) index;
  self.skipped_after += share * (double) (count - 1 - index);
  return self;
}
