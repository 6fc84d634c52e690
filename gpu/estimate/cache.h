/* The lines of memory that one SM's blocks have touched: which are still in its L1, and who touched them.
 *
 * A line stays until as many others have come in as L1 holds. That needs no sets or ways. */
#pragma once

#include <glib.h>
#include <stdint.h>

#define WG_LINE_BYTES 128
/* Device memory moves no less than this at once, which is half a line. */
#define WG_PIECE_BYTES 64
/* A block, and the next along each axis. */
#define WG_N_NEIGHBOURS 4

typedef struct {
  uint64_t number; /* its address over its size; 0 for an empty entry */
  uint32_t array;
  uint32_t l1_stamp; /* the cache's counts when it came into L1, and when it last went through L2 */
  uint32_t l2_stamp;
  uint32_t sectors; /* that L1 has, unless it has dropped the line since */
  float ready_ns;   /* when the last of those arrived */
  /* For loads and for stores. */
  union {
    uint32_t blocks[2][2]; /* for each half, a bit for each resident block that has touched it */
    uint32_t words[2]
                  [WG_N_NEIGHBOURS]; /* or while neighbours are compared, a bit for each word that each has */
  };
} WgCacheLine;

typedef struct {
  WgCacheLine *lines;
  uint32_t n_entries; /* a power of two */
  uint32_t n_used;
  uint32_t capacity; /* of L1, in lines */
  uint32_t n_filled; /* lines that have come into L1 */
  uint32_t n_moved;  /* pieces that have gone to or come from L2 */
} WgCache;

void wg_cache_init (WgCache *self, uint32_t capacity);
void wg_cache_clear (WgCache *self);
/* For the next blocks. With @stays_warm, they find in L1 what the last left there. */
void wg_cache_renew (WgCache *self, gboolean stays_warm);
/* The entry is made if there is none, and is good until the next call. */
WgCacheLine *wg_cache_find (WgCache *self, uint64_t number);

static inline gboolean
wg_cache_holds (const WgCache *self, const WgCacheLine *line)
{
  return line->sectors != 0 && self->n_filled - line->l1_stamp < self->capacity;
}
