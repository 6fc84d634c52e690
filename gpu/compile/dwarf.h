/* The tree of debugging entries in PTX that was compiled with -G. */
#pragma once

#include "gpu/ptx/module.h"

/* The numbers are the DWARF standard's. */
typedef enum {
  WG_DWARF_ARRAY = 0x01,
  WG_DWARF_CLASS = 0x02,
  WG_DWARF_ENUMERATION = 0x04,
  WG_DWARF_PARAMETER = 0x05,
  WG_DWARF_MEMBER = 0x0D,
  WG_DWARF_POINTER = 0x0F,
  WG_DWARF_STRUCT = 0x13,
  WG_DWARF_TYPEDEF = 0x16,
  WG_DWARF_UNION = 0x17,
  WG_DWARF_INHERITANCE = 0x1C,
  WG_DWARF_SUBRANGE = 0x21,
  WG_DWARF_BASE_TYPE = 0x24,
  WG_DWARF_CONST = 0x26,
  WG_DWARF_FUNCTION = 0x2E,
  WG_DWARF_VARIABLE = 0x34,
  WG_DWARF_VOLATILE = 0x35,
  WG_DWARF_RESTRICT = 0x37,
} WgDwarfTag;

typedef struct WgDwarfEntry WgDwarfEntry;
struct WgDwarfEntry {
  WgDwarfTag tag;
  const char *name; /* or NULL */
  const char *symbol;
  uint64_t bytes;
  uint64_t count; /* of a subrange */
  uint64_t encoding;
  uint64_t member_offset; /* also of a local variable, in its depot */
  uint64_t depot;         /* 1 + the index, among the module's variables, of the one that holds it; or 0 */
  gboolean is_static;
  gboolean is_bit_field;
  uint64_t position; /* in .debug_info */
  uint64_t type_position;
  const WgDwarfEntry *type;
  WgDwarfEntry *parent;
  WgDwarfEntry *first_child;
  WgDwarfEntry *last_child;
  WgDwarfEntry *next;
};

typedef struct WgDwarf WgDwarf;

/* What cannot be read is left out, so this never fails. */
WgDwarf *wg_dwarf_read (const WgPtxModule *module);
void wg_dwarf_free (WgDwarf *self);

/* The variable or function that PTX calls @symbol, or NULL. */
const WgDwarfEntry *wg_dwarf_find (const WgDwarf *self, const char *symbol);

/* Every WgDwarfEntry that is a named variable, local ones too. */
const GPtrArray *wg_dwarf_list_variables (const WgDwarf *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgDwarf, wg_dwarf_free)
