/* The simulator's address space. Arrays lie far apart in it, so an address tells which array its pointer came
 * from, and an overrun cannot land in another.
 *
 * Global and constant arrays have their addresses in device memory. Below those, local memory, the parameters
 * and shared memory each have a window. The shared arrays are spread over the low 32 bits of theirs, because
 * kernels hold shared addresses in 32 bits. Each keeps the low bits of its real address, which decide
 * alignment and banks. */
#pragma once

#include "gpu/engine/launch.h"

#define WG_WINDOW_BITS 40
#define WG_SHARED_WINDOW ((uint64_t) 1 << WG_WINDOW_BITS)
#define WG_LOCAL_WINDOW ((uint64_t) 2 << WG_WINDOW_BITS)
#define WG_PARAMETER_WINDOW ((uint64_t) 4 << WG_WINDOW_BITS)
/* Where a thread's stack starts. It is not the window's start, since 0 is a null pointer in 32 bits. */
#define WG_STACK_ADDRESS (WG_LOCAL_WINDOW + ((uint64_t) 1 << 30))

/* What the driver sets aside for a cooperative launch's barrier. */
#define WG_GRID_BARRIER_ADDRESS ((uint64_t) 5 << WG_WINDOW_BITS)

#define WG_CACHE_LINE_BYTES 64
#define WG_NO_PLACE UINT32_MAX

/* The launch's arrays come first, with the same indices. After them are those that no user named: the
 * kernel's parameters, the shared memory that the system reserves, and a cooperative launch's barrier. */
typedef struct {
  WgSpace space;
  uint64_t address; /* generic */
  uint64_t bytes;
  uint32_t shared_start; /* in the memory that the simulator holds for a block */
  const WgPtxVariable *variable;
  const uint8_t *value; /* what one that no user named starts with */
} WgPlace;

typedef struct {
  WgLaunch *launch;
  WgPlace *places;
  uint32_t n_places;
  uint32_t reserved_shared; /* its place */
  uint32_t shared_bytes;
  uint32_t shared_shift;
  uint32_t *shared_places; /* by the top bits of a shared address */
  GHashTable *by_variable;
  GPtrArray *by_address;    /* the places that are not shared */
  gboolean keeps_registers; /* for a debugger: its code gives each PTX register a slot of its own */
} WgLayout;

WgLayout *wg_layout_new (WgLaunch *launch);
WgLayout *wg_layout_ref (WgLayout *self);
void wg_layout_unref (WgLayout *self);

/* NULL for a variable that lives in a thread's frame. */
const WgPlace *wg_layout_find_variable (const WgLayout *self, const WgPtxVariable *variable);
/* What a pointer to @place holds in its own space, as against the generic one. */
uint64_t wg_place_get_own_address (const WgPlace *place);
/* The place nearest to a generic @address, which may lie outside it; or WG_NO_PLACE. */
uint32_t wg_layout_find_address (const WgLayout *self, uint64_t address);

static inline uint64_t
wg_window_of (uint64_t address)
{
  return (address + ((uint64_t) 1 << (WG_WINDOW_BITS - 1))) >> WG_WINDOW_BITS;
}

static inline gboolean
wg_address_is_in (uint64_t address, uint64_t window)
{
  return wg_window_of (address) == window >> WG_WINDOW_BITS;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgLayout, wg_layout_unref)
