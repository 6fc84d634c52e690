/* The rows or the columns of a matrix that are shown. Those that an access touches always are. So is what
 * lies between them, unless that is too long; then the ruler has a break there. */
#pragma once

#include "gpu/model/dim3.h"

/* A break is as long as this many cells. */
#define WG_RULER_BREAK 0.6F

typedef struct {
  int64_t first;
  int64_t end;
} WgRulerPart;

typedef struct {
  int64_t extent; /* the matrix's rows or columns */
  /* Ascending, with a break between each two. A sector that runs over the end of a row needs two. */
  WgRulerPart parts[2 * WG_WARP_LANES];
  uint32_t n_parts;
} WgRuler;

/* Shows the cells from @first up to @end. */
void wg_ruler_add (WgRuler *self, int64_t first, int64_t end);
/* Closes breaks, the shortest first, while the ruler stays within @length. */
void wg_ruler_join (WgRuler *self, float length);
/* Shows more cells around those that it has, up to @length. */
void wg_ruler_widen (WgRuler *self, float length);

/* These are in cells from the ruler's start. @index must be shown. */
float wg_ruler_length (const WgRuler *self);
float wg_ruler_place (const WgRuler *self, int64_t index);
