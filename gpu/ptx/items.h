/* Cuts PTX into what stands at its top level, without parsing those. */
#pragma once

#include "gpu/ptx/lexer.h"

typedef enum {
  WG_PTX_ITEM_HEADING, /* .version, .target or .address_size */
  WG_PTX_ITEM_PROTOTYPE,
  WG_PTX_ITEM_VARIABLE,
  WG_PTX_ITEM_POINTING_VARIABLE, /* its initialiser names something */
  WG_PTX_ITEM_FUNCTION,
  WG_PTX_ITEM_FILE,
  WG_PTX_ITEM_SECTION,
  WG_N_PTX_ITEM_KINDS,
} WgPtxItemKind;

typedef struct {
  WgPtxItemKind kind;
  const char *linkage; /* ".visible", ".weak", ".common", ".extern" or ""; interned */
  const char *start;   /* after that */
  const char *end;
  char *name; /* NULL for a heading or a file */
  gboolean is_shared;
} WgPtxItem;

/* A list of WgPtxItem, which point into @text. */
GArray *wg_ptx_list_items (const char *text);
/* Adds the names of the labels and variables that are declared inside a function or a section. */
void wg_ptx_item_list_inner_names (const WgPtxItem *self, GHashTable *names);
