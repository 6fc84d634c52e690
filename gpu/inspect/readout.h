/* A variable's value in every lane at one moment, and how it is written. */
#pragma once

#include "gpu/inspect/journal.h"

#include <json-glib/json-glib.h>

/* A number or a pointer in a variable. */
typedef struct {
  char *path; /* from the variable's name: "", ".x" or "[2].y" */
  uint32_t offset;
  uint32_t bytes;
  const WgDwarfEntry *type;
  const WgDwarfDetails *bit_field; /* or NULL */
} WgLeaf;

/* It borrows the journal. */
typedef struct {
  const WgJournal *journal;
  const WgSourceVariable *variable;
  uint32_t depth;
  uint8_t *values; /* the variable's bytes, lane after lane */
  uint8_t *known;  /* a flag for each of those */
} WgReadout;

typedef enum {
  WG_STYLE_EXACT,
  WG_STYLE_SHORT, /* for a cell; a pointer is only its index */
} WgValueStyle;

/* Just before effect number @moment, which is in the journal's page or follows it. */
WgReadout *wg_readout_new (const WgJournal *journal, const WgSourceVariable *variable, uint32_t depth,
                           uint32_t moment);
/* Just before a step. */
WgReadout *wg_readout_new_at_step (const WgJournal *journal, const WgSourceVariable *variable, uint32_t step);
void wg_readout_free (WgReadout *self);

/* The first @most WgLeaf of a variable, in the order of its declaration. */
GArray *wg_leaves_list (const WgSourceVariable *variable, uint32_t most);
/* The leaf that holds the byte at @offset. The caller frees its path. */
WgLeaf wg_leaf_find (const WgSourceVariable *variable, uint32_t offset);
gboolean wg_leaf_is_pointer (const WgLeaf *self);
WgElement wg_leaf_get_element (const WgLeaf *self);
/* Makes the leaf's @bits those of the element that it returns, which has the same value. */
WgElement wg_leaf_normalise (const WgLeaf *self, uint64_t *bits);
/* "1.5", "true" or "&in[64]". */
char *wg_leaf_format (const WgLeaf *self, const WgJournal *journal, uint64_t bits, WgValueStyle style);

/* FALSE if it has no value. */
gboolean wg_readout_get (const WgReadout *self, const WgLeaf *leaf, uint32_t lane, uint64_t *bits);
/* "37", "{x = 1, y = 2}" or "[1, 2, ?]", or why there is no value. It stops after @most numbers. */
char *wg_readout_format (const WgReadout *self, uint32_t lane, uint32_t most);
/* What has no value is null. */
JsonNode *wg_readout_to_json (const WgReadout *self, uint32_t lane);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgReadout, wg_readout_free)
