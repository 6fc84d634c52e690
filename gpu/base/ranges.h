/* A set of bytes, as ascending ranges that do not touch. Once it has been built it is not changed. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
  uint64_t start;
  uint64_t end;
} WgRange;

typedef GArray WgRanges; /* of WgRange */

WgRanges *wg_ranges_new (void);
/* @range must not start before the last one ends. */
void wg_ranges_append (WgRanges *self, WgRange range);

/* These set @offset to the first byte that the two have in common. */
gboolean wg_ranges_meet (const WgRanges *self, WgRange range, uint64_t *offset);
gboolean wg_ranges_overlap (const WgRanges *self, const WgRanges *other, uint64_t *offset);

/* Narrows @gap so that it holds none of the set, and still holds @offset, which must not be in the set. */
void wg_ranges_narrow_gap (const WgRanges *self, uint64_t offset, WgRange *gap);
/* Replaces @self by what is left of it without @other. */
void wg_ranges_subtract (WgRanges **self, const WgRanges *other);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgRanges, g_array_unref)
