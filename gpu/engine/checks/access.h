/* One warp's access to one array, as the checks are told of it. */
#pragma once

#include "gpu/model/lanes.h"
#include "gpu/model/traffic.h"
#include "gpu/ptx/module.h"

#include <string.h>

#define WG_MAX_ACCESS_BYTES 16

typedef enum {
  WG_ACCESS_LOAD,
  WG_ACCESS_STORE,
  /* The rest are atomic, and do not race with each other. */
  WG_ACCESS_ORDERED_LOAD,
  WG_ACCESS_ORDERED_STORE,
  WG_ACCESS_ATOMIC,
  WG_ACCESS_EXCHANGE,
  WG_ACCESS_CAS,
} WgAccessKind;

/* What an access is for, as far as the code around it shows. That decides which others it may meet unharmed.
 */
typedef enum {
  WG_ROLE_DATA,

  WG_ROLE_TESTS = 1, /* a plain load whose value only decides a branch */
  WG_ROLE_POLLS,     /* a volatile load that decides a branch; or a test that an atomic there then repeats */
  WG_ROLE_SPINS,     /* a volatile load that decides a branch, in a loop that stores nothing */

  WG_ROLE_SETS = 1, /* a store of one value for all threads, to a location that the thread has just tested */
  WG_ROLE_VOLATILE, /* any other volatile store */
  WG_ROLE_SIGNALS,  /* a volatile store after a fence */

  /* Atomics have these as flags. */
  WG_ROLE_OBSERVES = 1,
  WG_ROLE_BLOCK_SCOPED = 2,
} WgRole;

#define WG_MAX_ALIAS 7

/* What the checks are told of the instruction that makes an access. */
typedef struct {
  /* A bit for each byte of a load that nothing uses, as when the compiler widened it. */
  uint32_t unused_bytes : 16;
  uint32_t role : 2;
  /* A bit for each of threadIdx's and blockIdx's axes along which a store's data may differ, but not its
   * address. */
  uint32_t data_axes : 6;
  uint32_t alias : 3;     /* which of several extern shared arrays it names, from 1; or 0 */
  uint32_t is_strong : 1; /* volatile or atomic; for a load, also one that goes past L1 */
  uint32_t observes : 1;  /* a strong read whose value decides something */
  uint32_t acquires : 1;
  uint32_t releases : 1;
  uint32_t is_block_scoped : 1;
  uint32_t may_put_back : 1; /* a store of what it found or something else, as in d = min (d, e) */
  uint32_t takes_lock : 1;   /* a write that marks a lock as taken, after a separate read has found it free */
} WgTraits;

/* What one request costs, and the least that its bytes could: sectors of global memory, or passes over shared
 * memory's banks. Both are 0 until they are known. A pattern has one price for each offset of its first lane
 * in a sector; and for shared loads and for shared stores, one for each offset in a bank's word. */
typedef struct {
  uint8_t cost;
  uint8_t fewest;
} WgPrice;

#define WG_SHARED_LOAD_PRICES WG_SECTOR_BYTES
#define WG_SHARED_STORE_PRICES (WG_SHARED_LOAD_PRICES + WG_BANK_BYTES)
#define WG_N_PRICES (WG_SHARED_STORE_PRICES + WG_BANK_BYTES)

/* How a warp's addresses lie relative to its first lane's. An instruction nearly always has the same pattern
 * as the last time that it ran, so whatever follows from the pattern alone is worked out once. */
typedef struct {
  int32_t deltas[WG_WARP_LANES];  /* 0 for an inactive lane */
  int32_t enabled[WG_WARP_LANES]; /* -1 for an active lane, else 0 */
  uint32_t lanes;                 /* a bit for each that is active */
  uint32_t bytes;                 /* a lane */
  uint32_t all_bytes;
  uint32_t representatives; /* the first and the last lane at each address */
  int32_t lowest;
  int32_t highest;
  uint32_t all_bits;          /* the deltas ORed together, for alignment */
  gboolean runs_in_eights;    /* each eight lanes have consecutive addresses */
  gboolean repeats_in_eights; /* each eight lanes have one address */

  WgPrice prices[WG_N_PRICES];
} WgPattern;

#define WG_MAX_REPEATS 32

/* Further loads like one, each so many bytes from it. It is the first itself. */
typedef struct {
  uint32_t count;
  int32_t lowest;
  int32_t highest;
  int32_t offsets[WG_MAX_REPEATS];
} WgRepeats;

/* Every lane of it is aligned and in bounds. */
typedef struct {
  WgAccessKind kind;
  uint32_t array; /* index into the launch's */
  WgLineIndex line;
  uint32_t warp;
  int64_t base; /* a lane's offset into the array is this plus its delta */
  WgPattern *pattern;
  WgTraits traits;
  uint32_t changed;    /* the lanes that left another value than they found */
  uint32_t unwritable; /* those whose location several workers read; a write to it restarts the launch, so
                          they need no stamps */
  gboolean continues;  /* the same request's other lanes went to another array */
  gboolean waits;      /* an atomic that is made later, in the order of the blocks */
} WgAccess;

static inline gboolean
wg_access_kind_writes (WgAccessKind kind)
{
  return kind != WG_ACCESS_LOAD && kind != WG_ACCESS_ORDERED_LOAD;
}

/* Whether its result depends on what was there. */
static inline gboolean
wg_access_kind_reads (WgAccessKind kind)
{
  return kind != WG_ACCESS_STORE && kind != WG_ACCESS_ORDERED_STORE && kind != WG_ACCESS_EXCHANGE;
}

static inline gboolean
wg_access_kind_is_atomic (WgAccessKind kind)
{
  return kind >= WG_ACCESS_ORDERED_LOAD;
}

/* A number of 1, 2, 4 or 8 bytes, extended to 64 bits. */
WG_HOT uint64_t
wg_bits_read (const uint8_t *memory, uint32_t bytes, gboolean is_signed)
{
  /* With a constant size, each memcpy is one instruction. */
  uint64_t bits = *memory;
  if (bytes == 4)
    memcpy (&bits, memory, 4);
  else if (bytes == 8)
    memcpy (&bits, memory, 8);
  else if (bytes == 2)
    memcpy (&bits, memory, 2);
  uint32_t spare = 64 - 8 * bytes;
  return is_signed ? (uint64_t) ((int64_t) (bits << spare) >> spare) : bits;
}

WG_HOT void
wg_bits_write (uint8_t *memory, uint32_t bytes, uint64_t bits)
{
  if (bytes == 4)
    memcpy (memory, &bits, 4);
  else if (bytes == 8)
    memcpy (memory, &bits, 8);
  else if (bytes == 2)
    memcpy (memory, &bits, 2);
  else
    *memory = (uint8_t) bits;
}
