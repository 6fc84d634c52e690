/* What a launch left behind, for the whole grid. It stays in the engine that made it. */
#pragma once

#include "gpu/base/ranges.h"
#include "gpu/model/finding.h"
#include "gpu/model/heap.h"
#include "gpu/model/layer.h"

#include <glib.h>

/* Whoever goes through a whole buffer does so in pieces of this many elements. An engine may note for each
 * piece whether it was written at all. */
#define WG_PIECE_ELEMENTS (1U << 17)

typedef struct WgMaps WgMaps;

typedef enum {
  WG_MAP_VALUES,     /* the buffer's elements after the launch */
  WG_MAP_WRITERS,    /* a WgWriter for each element */
  WG_MAP_READS,      /* a uint32_t for each element; only if has_reads */
  WG_MAP_BLOCK_RUNS, /* a WgBlockRun for each block, whatever the buffer; only if has_block_runs */
} WgMap;

/* @rows runs of @columns entries, which start @stride entries apart. */
typedef struct {
  uint32_t buffer;
  uint64_t first;
  uint64_t columns;
  uint64_t rows;
  uint64_t stride;
} WgRegion;

/* Each engine implements these. Any thread may call them. */
typedef struct {
  /* Packs the region's entries into @destination. The region must lie inside the map. */
  gboolean (*read) (WgMaps *self, WgMap map, WgRegion region, void *destination, GError **error);
  /* Fills width * height @pixels in host memory, top row first. */
  gboolean (*paint) (WgMaps *self, const WgLayer *layer, uint32_t *pixels, GError **error);
  void (*free) (WgMaps *self);
  /* Optional. TRUE if it can tell, without reading it, that no thread wrote in this region of one row. */
  gboolean (*is_untouched) (WgMaps *self, WgRegion region);
  /* Optional. The array's values where they lie on a GPU, or NULL. The maps own them. */
  GBytes *(*get_gpu_values) (WgMaps *self, uint32_t array);
  /* Optional. @flags has one for each of @bytes from @offset on; it sets those in which an undefined value
   * was stored. */
  void (*flag_undefined) (WgMaps *self, uint32_t array, uint64_t offset, uint64_t bytes, uint8_t *flags);
} WgMapsClass;

/* Undefined values that a launch has left in an array. They are a mistake if they are ever taken as a result.
 */
typedef struct {
  uint32_t array;
  WgRanges *ranges;
  gboolean is_computed; /* and not merely copied there */
  WgFinding finding;    /* for the first of them */
} WgLeftover;

/* The first member of each engine's own struct. */
struct WgMaps {
  const WgMapsClass *engine;
  gatomicrefcount references;
  gboolean has_reads;
  gboolean has_block_runs;
  /* Only the simulator can tell these. */
  gboolean blocks_interact; /* a block used a location that another wrote */
  gboolean has_deadlock;    /* it ended with a block's threads all waiting for each other */
  GArray *leftovers;        /* of WgLeftover; or NULL */
  WgHeap *heap;             /* as the launch has left it, if its kernel uses the heap; otherwise NULL */
  GArray *children;         /* of WgChildLaunch; likewise */
  WgMaps *simulated;        /* in a GPU's maps: those of the simulator beside it, if they have leftovers */
};

void wg_maps_init (WgMaps *self, const WgMapsClass *engine);
WgMaps *wg_maps_ref (WgMaps *self);
void wg_maps_unref (WgMaps *self);
/* The maps that know which of the launch's values are undefined. */
WgMaps *wg_maps_get_checked (WgMaps *self);
gboolean wg_maps_read (WgMaps *self, WgMap map, WgRegion region, void *destination, GError **error);
gboolean wg_maps_is_untouched (WgMaps *self, WgRegion region);
gboolean wg_maps_paint (WgMaps *self, const WgLayer *layer, uint32_t *pixels, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgMaps, wg_maps_unref)
