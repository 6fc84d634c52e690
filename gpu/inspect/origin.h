/* Answers "Where did this come from?": which thread made a value on which line, and from what. */
#pragma once

#include "gpu/inspect/readout.h"

/* A value, and the moment at which it was made. It stands alone, and owns its text. */
typedef struct {
  uint32_t indent;   /* how many inputs lie between it and the value that was asked about */
  char *text;        /* "x = 24" or "in[37] = 5" */
  char *remark;      /* or NULL */
  gboolean is_index; /* it decided an address, and not a value */
  uint64_t block;
  uint32_t thread; /* WG_NO_THREAD if no thread of this launch made it */
  uint32_t step;
  uint32_t effect;
  WgLocation location;

  /* If it was in device memory before the launch began: where, and what it was. Otherwise the address is 0.
   */
  uint64_t address;
  uint64_t bits;
} WgOriginRow;

/* All of these block. Each gives an array of WgOriginRow: the value, and under each row its inputs, as far as
 * @most_rows allow. Nearer inputs come before further ones in that. */
GArray *wg_origin_trace_effect (WgJournal *journal, uint32_t effect, uint32_t lane, uint32_t most_rows,
                                GCancellable *cancellable, GError **error);
/* The piece at @offset of a variable, just before a step. */
GArray *wg_origin_trace_variable (WgJournal *journal, uint32_t step, const WgSourceVariable *variable,
                                  uint32_t offset, uint32_t lane, uint32_t most_rows,
                                  GCancellable *cancellable, GError **error);
/* An element as the launch left it. For a shared array, @block says whose. */
GArray *wg_origin_trace_element (WgDebuggee *debuggee, uint32_t array, uint64_t element, uint64_t block,
                                 uint32_t most_rows, GCancellable *cancellable, GError **error);

/* "line 7, thread 4": where row @index was made. It names a thread only if the row that uses it has another.
 */
char *wg_origin_describe_place (const GArray *rows, uint32_t index, const WgLaunch *launch);

/* "x", "acc[1][2]" or "in[37]"; or "" for what has no name. */
char *wg_effect_format_target (const WgJournal *journal, const WgEffect *effect, uint32_t lane);
/* "?" if it is undefined. For an exchange it is what the lane gave. */
char *wg_effect_format_value (const WgJournal *journal, const WgEffect *effect, uint32_t lane,
                              WgValueStyle style);
/* Whether the lane's access misses its array. */
gboolean wg_effect_is_outside (const WgJournal *journal, const WgEffect *effect, uint32_t lane);
