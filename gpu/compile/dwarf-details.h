/* What a debugger needs of the debugging entries, beyond names and types: scopes, and where values lie. Code
 * is given as spans of the module's text. */
#pragma once

#include "gpu/compile/dwarf.h"

/* More of the standard's tags. */
#define WG_DWARF_BLOCK ((WgDwarfTag) 0x0B)
#define WG_DWARF_REFERENCE ((WgDwarfTag) 0x10)
#define WG_DWARF_INLINED_CALL ((WgDwarfTag) 0x1D)
#define WG_DWARF_ENUMERATOR ((WgDwarfTag) 0x28)
#define WG_DWARF_RVALUE_REFERENCE ((WgDwarfTag) 0x42)

/* Every entry is the start of one of these. */
typedef struct {
  WgDwarfEntry entry;
  WgPtxSpan code; /* of a function, a block or an inlined call */
  uint32_t line;  /* of its declaration */
  gboolean has_constant;
  uint64_t constant;
  uint32_t bits;       /* of a bit field */
  uint32_t bits_above; /* it, in its word */

  uint64_t original_position;
  const uint8_t *expression; /* that says where a variable lies */
  const uint8_t *expression_end;
  uint64_t place_list; /* 1 + its offset in .debug_loc, if that differs along the code; or 0 */
} WgDwarfDetails;

/* A register or a constant that holds a variable, or a piece of one, in some of the code. */
typedef struct {
  WgPtxSpan code;
  char register_name[9]; /* "%r12", or "" for the constant */
  uint64_t constant;
  uint32_t offset;
  uint32_t bytes; /* 0 for the whole variable */
} WgDwarfPlace;

/* NULL if it has no entry. */
const WgDwarfEntry *wg_dwarf_find_function (const WgDwarf *self, const WgPtxFunction *function);

/* An array of WgDwarfPlace. It is empty for a variable that lies in memory. */
GArray *wg_dwarf_list_places (const WgDwarf *self, const WgDwarfEntry *variable);

static inline const WgDwarfDetails *
wg_dwarf_get_details (const WgDwarfEntry *entry)
{
  return (const WgDwarfDetails *) entry;
}
