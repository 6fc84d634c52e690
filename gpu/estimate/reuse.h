/* How much of what blocks ask L2 for has to come from device memory, or go there.
 *
 * A sample cannot show that by itself, since it depends on what the other blocks use. So one block is
 * compared with the next along each axis, and the whole grid is taken to overlap in the same way. */
#pragma once

#include "gpu/estimate/meter.h"

/* Of one stream. */
typedef struct {
  double
      shared_pieces[WG_N_NEIGHBOURS]; /* the share of a block's that each neighbour has too; [0] is unused */
  double shared_words[WG_N_NEIGHBOURS];
  double filling;    /* of the pieces that a block touches, the share that it uses */
  double step_bytes; /* from a block's lowest address to that of the next along x */
  double near_bytes; /* from the lowest address that the neighbours touch to the highest */
} WgOverlap;

typedef struct {
  double pieces;
  double busy_ns;
} WgStreamTraffic;

/* For each stream, from the lines that a block and its neighbours have left in @sm's cache. */
WgOverlap *wg_sm_find_overlaps (const WgSm *sm);

/* @streams are for the whole grid. Returns the traffic of each, and tells @sm how likely loads are to miss.
 * With
 * @has_ends, its streams have seen the first and the last block, and so show how much of each array is used.
 */
WgStreamTraffic *wg_sm_find_traffic (WgSm *sm, const WgDemand *demand, const WgOverlap *overlaps,
                                     const WgStreamFigures *streams, gboolean has_ends);
