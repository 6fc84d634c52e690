/* How a block reworks an array again and again, as a reduction, a scan or a sort does: a table with a row for
 * each round and a column for each element, in which a cell knows the cells that it was worked out from.
 *
 * A round is the stores of one phase that do not depend on each other. A block that goes back and forth
 * between two arrays, or between the halves of one, has two "buffers" that share the columns. */
#pragma once

#include "ui/views/script/history.h"

#define WG_NO_ROUND UINT32_MAX

typedef struct {
  uint32_t round;
  uint32_t column;
} WgRoundPlace;

typedef struct {
  WgLaneMove write; /* the latest by the end of the round; its move is WG_NO_MOVE if there has been none */
  int64_t element;
  gboolean is_written; /* in this round; otherwise it keeps its value from an earlier one */
  gboolean is_needed;  /* a later round makes use of the value */
  gboolean is_loaded;
  gboolean has_value;
  uint64_t bits;
  uint32_t n_sources;
  WgRoundPlace sources[WG_MAX_INPUTS];
} WgRoundCell;

typedef enum {
  WG_ROUND_START,  /* what a buffer holds before the block writes to it */
  WG_ROUND_FILL,   /* stores that take nothing from the table */
  WG_ROUND_REWORK, /* stores that do */
  WG_ROUND_OUTPUT, /* results on their way to another array, each in the column that it comes from */
} WgRoundKind;

typedef struct {
  WgRoundKind kind;
  uint32_t array;
  int64_t first_element; /* in column 0; with the array, it tells the buffers apart */
  uint32_t first_phase;  /* it may read in one phase and write in the next */
  uint32_t phase;
  uint32_t first_move;
  uint32_t end_move;
  uint32_t n_threads; /* that write */
  uint32_t distance;  /* in columns from a result to a source, if all that move go equally far; or 0 */
  char *name;         /* "stride = 4" */
  char *short_name;   /* "4" */
  WgRoundCell *cells;
} WgRound;

struct WgRounds {
  uint32_t n_columns;
  gboolean has_two_buffers;
  GArray *rows; /* of WgRound */
};

/* NULL if the block reworks no array, or if the trace does not hold all of the block. */
WgRounds *wg_rounds_find (const WgScript *script);
void wg_rounds_free (WgRounds *self);

/* The round that is under way at @cursor, or has just been done; WG_NO_ROUND in a phase outside the table. */
uint32_t wg_rounds_locate (const WgRounds *self, const WgCursor *cursor);
/* The first round of the kind WG_ROUND_REWORK that reads or writes in @phase, or NULL. */
const WgRound *wg_rounds_find_rework (const WgRounds *self, uint32_t phase);
/* Whether another round of the kind WG_ROUND_REWORK follows @round before the next barrier. */
gboolean wg_rounds_has_next_in_phase (const WgRounds *self, const WgRound *round);

/* round-names.c: gives every round its names. */
void wg_rounds_name (WgRounds *self, const WgScript *script);

static inline WgRound *
wg_rounds_get (const WgRounds *self, uint32_t round)
{
  return &g_array_index (self->rows, WgRound, round);
}

static inline gboolean
wg_round_shares_buffer (const WgRound *self, const WgRound *other)
{
  return self->array == other->array && self->first_element == other->first_element;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgRounds, wg_rounds_free)
