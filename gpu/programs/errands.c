/* Reaches the program's own memory, by having its runtime move the bytes. */
#include "gpu/programs/server.h"

#include "gpu/compile/symbol.h"
#include "gpu/programs/watch.h"

/* The runtime's own moves are no touches of the program's. */
static void
lend_registered (WgServer *self, WgRange addresses)
{
  for (guint i = 0; i < self->registered->len; i++) {
    WgAllocation *allocation = self->registered->pdata[i];
    uint64_t base = wg_allocation_get_details (allocation)->host_address;
    if (addresses.start < base + allocation->bytes && addresses.end > base)
      wg_server_lend_pages (self, allocation,
                            (WgRange){ MAX (addresses.start, base) - base, addresses.end - base });
  }
}

gboolean
wg_server_move_host_bytes (WgServer *self, WgErrandKind kind, WgRows rows, uint64_t first, uint64_t bytes)
{
  if (first == 0) {
    lend_registered (self,
                     (WgRange){ rows.address, rows.address + (rows.rows - 1) * rows.pitch + rows.width });
    wg_server_protect_pages (self);
  }
  WgErrand errand = { kind, 0, rows.address, bytes, first, rows.width, rows.pitch };
  g_array_append_val (self->errands, errand);
  gboolean has_succeeded = self->run_errands (self->errands, self->connection);
  g_array_set_size (self->errands, 0);
  return has_succeeded;
}

gboolean
wg_server_is_host_memory (WgServer *self, uint64_t address)
{
  return !wg_address_is_device (address) &&
         wg_server_move_host_bytes (self, WG_ERRAND_FETCH, (WgRows){ address, 1, 1, 1 }, 0, 1);
}

/* nvcc gives each a twin in host code, whose address is no use to the GPU. */
char *
wg_server_name_device_variable (WgServer *self, uint64_t address)
{
  WgHostObject object;
  if (!wg_host_code_find_object (self->host_code, &(WgHostPlace){ address }, &object))
    return NULL;
  g_autofree char *name = wg_symbol_format_variable (object.symbol);
  const GPtrArray *variables = self->memory->module->variables;
  for (guint i = 0; i < variables->len; i++) {
    const WgPtxVariable *variable = variables->pdata[i];
    if (variable->owner != NULL || variable->bytes != object.bytes)
      continue;
    g_autofree char *own_name = wg_symbol_format_variable (variable->name);
    if (g_str_equal (own_name, name))
      return g_steal_pointer (&name);
  }
  return NULL;
}
